"""The compared methods, against independent implementations and planted structure."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse, stats
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import GridSearchCV
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from slem import SLEMClassifier, exact_match, hamming_score, make_preprocessor
from slem._core.members import fit_member
from slem.baselines import (
    GMML,
    BayesianChain,
    BinaryRelevance,
    ChainEnsemble,
    ClassPowerset,
    PerGroupSLEM,
    SuperClassEnsemble,
    geodesic,
    spanning_tree,
)
from slem.baselines._super_classes import anneal_partition, error_gains
from slem.datasets import load_adult, make_mdc
from tests.classifiers import logistic

WRAPPERS = [BinaryRelevance, ClassPowerset, BayesianChain, ChainEnsemble, SuperClassEnsemble]
ALL = [*WRAPPERS, GMML, PerGroupSLEM]


def seeded(kind, *estimator):
    """Make a method with a fixed seed, and an ensemble with few members."""
    model = kind(*estimator)
    options = {"random_state": 0, "n_estimators": 3}
    return model.set_params(**{name: options[name] for name in options.keys() & model.get_params()})


@pytest.fixture(scope="module")
def data():
    X, Y = make_mdc(400, n_features=5, n_classes=(3, 2, 4), random_state=0)
    return X[:250], Y[:250], X[250:]


def symmetric(rng, q):
    upper = np.triu(rng.normal(size=(q, q)), 1)
    return upper + upper.T


@pytest.mark.parametrize("base", [None, LogisticRegression()])
def test_br_agrees_with_multi_output_classifier(data, base):
    X, Y, new = data
    peer = MultiOutputClassifier(base or LinearSVC(dual=False, tol=0.01)).fit(X, Y)
    np.testing.assert_array_equal(BinaryRelevance(base).fit(X, Y).predict(new), peer.predict(new))


def weighted(label):
    return LogisticRegression(class_weight={label: 20})


@pytest.mark.parametrize("names", [[1, 2], [2, 1], ["yes", "no"], [True, False]])
@pytest.mark.parametrize(
    "make",
    [
        weighted,
        lambda label: make_pipeline(StandardScaler(), weighted(label)),
        lambda label: DummyClassifier(strategy="constant", constant=np.array([label])),
        lambda label: GridSearchCV(
            LogisticRegression(),
            {"class_weight": [None, {label: 20}]},
            scoring=make_scorer(recall_score, pos_label=label),
            cv=2,
        ),
    ],
)
def test_options_that_name_a_class_mean_what_they_do_in_scikit_learn(data, names, make):
    X, Y, new = data
    labels = np.array(names)[Y[:, :2] % 2]
    expected = MultiOutputClassifier(make(names[0])).fit(X, labels).predict(new)
    np.testing.assert_array_equal(
        BinaryRelevance(make(names[0])).fit(X, labels).predict(new), expected
    )
    root = BayesianChain(make(names[0])).fit(X, labels).predict(new)[:, 0]
    np.testing.assert_array_equal(root, expected[:, 0])


@pytest.mark.parametrize("kind", WRAPPERS)
def test_class_weights_follow_the_class_under_any_name(data, kind):
    X, Y, new = data
    Y = Y[:, :2] % 2
    plain = seeded(kind, LogisticRegression()).fit(X, Y).predict(new)
    boosted = seeded(kind, weighted(0)).fit(X, Y).predict(new)
    assert (boosted == 0).mean() > (plain == 0).mean() + 0.1
    for names in (np.array([1, 2]), np.array(["a", "b"])):
        model = seeded(kind, weighted(names[0].item())).fit(X, names[Y])
        np.testing.assert_array_equal(model.predict(new), names[boosted])
    with pytest.raises(ValueError, match="class_weight"):
        seeded(kind, weighted(0)).fit(X, Y + 1)


def test_a_class_vector_weighs_the_product_of_its_classes_weights(data):
    X, Y, new = data
    model = ClassPowerset(RidgeClassifier(class_weight={1: 3, 2: 0.5})).fit(X, Y)
    weights = np.array([1, 3, 0.5, 1])[Y].prod(axis=1)
    peer = RidgeClassifier().fit(X, Y @ [100, 10, 1], sample_weight=weights)
    np.testing.assert_array_equal(model.predict(new) @ [100, 10, 1], peer.predict(new))
    with pytest.raises(ValueError, match="constant of DummyClassifier names classes"):
        ClassPowerset(DummyClassifier(strategy="constant", constant=1)).fit(X, Y)
    in_a_pipeline = ClassPowerset(make_pipeline(model.estimator)).fit(X, Y)
    np.testing.assert_array_equal(in_a_pipeline.predict(new), model.predict(new))
    search = GridSearchCV(make_pipeline(RidgeClassifier()), {"ridgeclassifier": [model.estimator]})
    with pytest.raises(ValueError, match="param_grid of GridSearchCV names classes"):
        ClassPowerset(search).fit(X, Y)


@pytest.mark.parametrize("kind", [ChainEnsemble, SuperClassEnsemble])
def test_a_weighted_class_may_be_absent_from_a_members_sample(data, kind):
    X, Y, new = data
    y = np.append("rare", np.array(["a", "b"])[Y[1:, 1]])
    assert {"a", "b"} <= set(kind(weighted("rare"), random_state=0).fit(X, y).predict(new))


@pytest.mark.parametrize("kind", WRAPPERS)
def test_a_classifier_that_wants_numbers_gets_them(data, kind):
    booster = pytest.importorskip("xgboost").XGBClassifier(n_estimators=2, n_jobs=1)
    X, Y, new = data
    labels = pd.DataFrame({"text": np.array(["p", "q", "r"])[Y[:, 0]], "flag": Y[:, 1] > 0})
    model = seeded(kind, booster)
    predicted, expected = model.fit(X, labels).predict(new), model.fit(X, Y[:, :2]).predict(new)
    np.testing.assert_array_equal(predicted == ["p", False], expected == 0)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: model,
        lambda model: make_pipeline("passthrough", make_pipeline(model)),
        lambda model: VotingClassifier([("only", model)], voting="soft"),
        lambda model: GridSearchCV(make_pipeline(model), {}, cv=2),
    ],
)
@pytest.mark.filterwarnings("ignore:The scoring .* does not support sample_weight")
def test_a_member_is_fitted_with_the_rows_weights(data, wrap, routing):
    X, Y, new = data
    y, weights, rng = Y[:, 0], 1.0 + 9 * Y[:, 1], np.random.default_rng(0)
    with config_context(enable_metadata_routing=routing):
        member = fit_member(wrap(LogisticRegression()), X, y, rng, sample_weight=weights)
    expected = LogisticRegression().fit(X, y, sample_weight=weights).predict_proba(new)
    np.testing.assert_allclose(member.estimator.predict_proba(new), expected)
    with pytest.raises(ValueError, match="KNeighborsClassifier takes no sample_weight"):
        fit_member(make_pipeline(KNeighborsClassifier()), X, y, rng, sample_weight=weights)


def test_br_has_its_members_probabilities(data):
    X, Y, new = data
    labels = pd.DataFrame(
        {"a": np.array(["z", "y", "x"])[Y[:, 0]], "b": np.where(Y[:, 1], "u", "t")}
    )
    expected = MultiOutputClassifier(LogisticRegression()).fit(X, labels).predict_proba(new)
    model = BinaryRelevance(LogisticRegression()).fit(X, labels.assign(c=1))
    for ours, theirs in zip(model.predict_proba(new), [*expected, np.ones((150, 1))], strict=True):
        np.testing.assert_allclose(ours, theirs, strict=True)
    np.testing.assert_allclose(model.fit(X, labels["a"]).predict_proba(new), expected[0])
    assert not hasattr(BinaryRelevance(), "predict_proba")
    assert not hasattr(BinaryRelevance(RidgeClassifier()), "predict_proba")


def test_ecc_is_a_vote_among_scikit_learns_chains():
    X, Y = make_mdc(300, n_classes=(2, 2, 2), dependence=0.7, noise=2, random_state=0)
    base = RidgeClassifier(1e-8, random_state=0)  # unpenalised, so one-hot and 0/1 classes agree
    model = ChainEnsemble(base, n_estimators=5, random_state=0).fit(X, Y)
    rng, votes = np.random.default_rng(0), []
    for order in model.orders_:
        rows = rng.integers(300, size=300)
        assert rng.permutation(3).tolist() == order
        votes.append(ClassifierChain(base, order=order).fit(X[rows], Y[rows]).predict(X))
    np.testing.assert_array_equal(model.predict(X), np.median(votes, axis=0))


def test_cp_is_one_classifier_on_joined_labels(data):
    X, Y, new = data
    joined = ["".join(map(str, row)) for row in Y]
    expected = [list(map(int, text)) for text in RidgeClassifier().fit(X, joined).predict(new)]
    model = ClassPowerset(RidgeClassifier()).fit(X, Y)
    assert model.predict(new).tolist() == expected
    assert model.n_class_vectors_ == len(set(joined))


def test_bcc_of_two_targets_is_a_classifier_chain():
    X, Y = make_mdc(500, n_classes=(2, 2), dependence=1, noise=2, random_state=0)
    base = logistic(1e-9, tol=1e-10)  # unpenalised, so one-hot and 0/1 parents agree
    ours = BayesianChain(base).fit(X, Y).predict(X)
    np.testing.assert_array_equal(ours, ClassifierChain(base).fit(X, Y).predict(X))
    assert (ours != BinaryRelevance(base).fit(X, Y).predict(X)).any()


@pytest.mark.parametrize(
    ("kind", "expected"),
    [(BinaryRelevance, [0, 0]), (ClassPowerset, [1, 0]), (BayesianChain, [0, 1])],
)
def test_each_method_reads_a_table_of_counts_in_its_own_way(kind, expected):
    Y = np.repeat(list(product(range(3), repeat=2)), [0, 5, 4, 6, 0, 0, 3, 1, 1], axis=0)
    model = kind(DecisionTreeClassifier()).fit(np.zeros((20, 1)), Y)
    assert model.predict([[0]]).tolist() == [expected]


@pytest.mark.parametrize("q", [1, 2, 5, 9])
def test_spanning_tree_agrees_with_scipy(q):
    weights = np.abs(symmetric(np.random.default_rng(q), q))
    parents = spanning_tree(weights)
    edges = {frozenset(edge) for edge in parents.items() if edge[1] is not None}
    assert edges == set(
        map(frozenset, zip(*minimum_spanning_tree(-weights).nonzero(), strict=True))
    )
    order = list(parents)
    assert all(order.index(parents[child]) < order.index(child) for child in order[1:])


def test_bcc_finds_a_planted_tree_and_predicts_parents_first():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 2))
    Y = np.repeat(np.digitize(X[:, [0]], [-0.5, 0.5]), 4, axis=1)
    for child, parent in [(3, 0), (1, 3), (2, 1)]:
        Y[:, child] = np.where(rng.random(1500) < 0.8, Y[:, parent], rng.integers(3, size=1500))
    model = BayesianChain().fit(X, Y)
    assert model.parents_ == {0: None, 3: 0, 1: 3, 2: 1}
    assert model.predict([[-2, 0], [2, 0]]).tolist() == [[0] * 4, [2] * 4]


def test_error_gains_agree_with_scipy_and_survive_a_perfect_classifier():
    rng = np.random.default_rng(0)
    wrong = rng.random((80, 1)) + rng.random((80, 3)) < [0.7, 1.2, 0]
    statistic = stats.chi2_contingency(pd.crosstab(wrong[:, 0], wrong[:, 1]), correction=False)[0]
    np.testing.assert_allclose(
        error_gains(wrong)[0], [0, statistic - 3.841459, -3.841459], atol=1e-6
    )


@pytest.mark.parametrize("seed", range(6))
def test_annealing_finds_the_best_partition_of_five(seed):
    rng = np.random.default_rng(seed)
    gains = symmetric(rng, 5)
    every = np.array(list(product(range(5), repeat=5)))
    best = ((every[:, :, None] == every[:, None, :]) * gains).sum(axis=(1, 2)).max()
    groups = anneal_partition(gains, rng)
    assert sorted(sum(groups, ())) == list(range(5))
    assert sum(gains[np.ix_(group, group)].sum() for group in groups) == pytest.approx(best)


def test_esc_merges_by_hidden_causes_and_not_by_shared_features():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 2))
    followers = (X[:, [0]] > 0) ^ (rng.random((2000, 2)) < 0.1)
    hidden = np.array([[0, 1], [0, 2], [1, 0], [2, 0]])[
        rng.choice(4, 2000, p=[0.2, 0.2, 0.45, 0.15])
    ]
    model = SuperClassEnsemble(random_state=0).fit(X, np.hstack([followers, hidden]))
    assert all(any({2, 3} <= set(group) for group in groups) for groups in model.partitions_)
    assert model.partitions_.count([(0,), (1,), (2, 3)]) >= 5
    assert model.predict([[2, 0]]).tolist() == [[1, 1, 1, 0]]


def test_geodesic_has_the_right_ends_and_its_middle_solves_the_riccati_equation():
    rng = np.random.default_rng(0)
    S, D = (np.cov(rng.normal(size=(4, 9))) for _ in range(2))
    np.testing.assert_allclose(geodesic(S, D, 0), S)
    np.testing.assert_allclose(geodesic(S, D, 1), D)
    M = geodesic(np.linalg.inv(S), D, 0.5)
    np.testing.assert_allclose(M @ S @ M, D)


def test_gmml_equals_its_definition_written_with_loops(data):
    X, Y, new = data
    encoder = OneHotEncoder(sparse_output=False)
    V = encoder.fit_transform(Y)
    ridge = Ridge(alpha=10).fit(X, V)
    S, D = 0.1 * np.eye(9), 0.1 * np.eye(9)
    for i, h in enumerate(ridge.predict(X)):
        S += np.outer(h - V[i], h - V[i])
        for j in np.argsort(np.linalg.norm(X - X[i], axis=1))[1:21]:
            if (Y[j] != Y[i]).any():
                D += np.outer(h - V[j], h - V[j])
    M = np.linalg.solve(S, linalg.fractional_matrix_power(S @ D, 0.5).real)
    model = GMML().fit(X, Y)
    np.testing.assert_allclose(model.metric_, M, atol=1e-6)
    nearest = cdist(ridge.predict(new), V, "mahalanobis", VI=M).argmin(axis=1)
    np.testing.assert_array_equal(model.predict(new), Y[nearest])


@pytest.fixture(scope="module")
def adult():
    X, Y = load_adult(return_X_y=True)
    X = make_preprocessor().fit(X[:2000]).transform(X[:5000])
    return X[:2000], Y[:2000], X[2000:], Y[2000:5000]


@pytest.mark.parametrize(
    ("model", "part"),
    [
        (BinaryRelevance(), BinaryRelevance(RidgeClassifier())),
        (ClassPowerset(), BinaryRelevance()),
        (BayesianChain(), BinaryRelevance()),
        (ChainEnsemble(random_state=0), BinaryRelevance()),
        (SuperClassEnsemble(random_state=0), BinaryRelevance()),
        (GMML(), BinaryRelevance(RidgeClassifier(alpha=10))),
        (PerGroupSLEM(kernel="linear", random_state=0), BinaryRelevance(RidgeClassifier())),
    ],
    ids=lambda model: type(model).__name__,
)
def test_no_baseline_falls_far_below_its_own_simplest_part(adult, model, part):
    X, Y, new, truth = adult
    whole, simple = (m.fit(X, Y).predict(new) for m in (model, part))
    for metric in (hamming_score, exact_match):
        assert metric(truth, whole) > metric(truth, simple) - 0.04


@pytest.mark.parametrize(
    "model",
    [
        ClassPowerset(),
        BayesianChain(),
        ChainEnsemble(random_state=0),
        GMML(t=0),
        PerGroupSLEM(grouping=[[0, 1, 2, 3]], kernel="linear", decoding="joint", random_state=0),
    ],
    ids=lambda model: type(model).__name__,
)
def test_planted_shared_noise_is_turned_into_exact_matches(model):
    X, Y = make_mdc(3000, n_features=5, n_classes=[3] * 4, dependence=1, noise=2, random_state=0)
    alone, joint = (
        exact_match(Y[1000:], m.fit(X[:1000], Y[:1000]).predict(X[1000:]))
        for m in (BinaryRelevance(), model)
    )
    assert joint > alone + 0.05


@pytest.mark.parametrize(
    "options", [{"kernel": "linear"}, {"kernel": "rbf"}, {"kernel": "laplacian", "n_landmarks": 40}]
)
def test_dev2_is_slem_when_the_code_is_orthogonal(data, options):
    X, Y, new = data
    options = options | {"encoding": "orthogonal", "gamma1": 0, "random_state": 0}
    expected = SLEMClassifier(**options).fit(X, Y).predict(new)
    np.testing.assert_array_equal(PerGroupSLEM(**options).fit(X, Y).predict(new), expected)


def test_dev2_equals_a_separate_slem_for_each_group(data):
    X, Y, new = data
    model = PerGroupSLEM(random_state=0).fit(X, Y)
    assert model.groups_ == [(1, 0), (2,)]
    for group, encoder in zip(model.groups_, model.encoders_, strict=True):
        alone = SLEMClassifier(**encoder.get_params()).fit(X, Y[:, group])
        np.testing.assert_array_equal(model.predict(new)[:, group], alone.predict(new))


@pytest.mark.parametrize("kind", ALL)
def test_sparse_features_with_wide_indices_give_the_dense_result(data, kind):
    X, Y, new = data
    wide = sparse.csr_array(X)
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    expected = seeded(kind).fit(X, Y).predict(new)
    np.testing.assert_array_equal(
        seeded(kind).fit(wide, Y).predict(sparse.coo_array(new)), expected
    )


@pytest.mark.parametrize("kind", ALL)
@pytest.mark.parametrize("rows", [1, 2, 30])
def test_constant_targets_and_tiny_samples(data, kind, rows):
    X, Y, new = data
    table = pd.DataFrame({"varies": Y[:rows, 0], "fixed": "same"})
    predicted = seeded(kind).fit(X[:rows], table).predict(new)
    assert set(predicted["fixed"]) == {"same"}
    assert set(predicted["varies"]) <= set(table["varies"])


@pytest.mark.parametrize("kind", [BinaryRelevance, BayesianChain, ClassPowerset])
def test_a_base_classifier_that_overwrites_its_input_cannot_change_x(data, kind):
    X, Y, _ = data
    given = X + 5
    kind(RidgeClassifier(copy_X=False)).fit(given, Y)
    np.testing.assert_array_equal(given, X + 5)


def test_too_many_classes_are_refused_with_their_number(data):
    X, Y, _ = data
    count = len(set(map(tuple, Y)))
    ClassPowerset(max_classes=count).fit(X, Y)
    with pytest.raises(ValueError, match=f"{count} classes, and max_classes is {count - 1}"):
        ClassPowerset(max_classes=count - 1).fit(X, Y)
    with pytest.raises(ValueError, match="max_classes is 3"):
        SuperClassEnsemble(max_classes=3, random_state=0).fit(X, Y)


@pytest.mark.parametrize(
    ("model", "option"),
    [
        (BinaryRelevance(Ridge()), "estimator"),
        (BayesianChain(LinearSVC), "estimator"),
        (ClassPowerset("svm"), "estimator"),
        (SuperClassEnsemble(n_estimators=0), "n_estimators"),
        (GMML(t=2), "t"),
        (GMML(gamma=0), "gamma"),
        (PerGroupSLEM(kernel="cubic"), "kernel"),
    ],
)
def test_bad_options_are_refused_by_name(data, model, option):
    with pytest.raises(ValueError, match=f": {option} must be"):
        model.fit(*data[:2])


def test_a_configuration_for_pandas_output_changes_no_tree():
    X, Y = make_mdc(100, random_state=0)
    with config_context(transform_output="pandas"):
        parents = BayesianChain().fit(X, Y).parents_
    assert parents == BayesianChain().fit(X, Y).parents_
