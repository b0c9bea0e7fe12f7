"""Gaps, weights, repeated subjects, rare classes and text, from a user's table to the answers."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, cross_validate, train_test_split
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline

from slem import DependenceWarning, SLEMClassifierCV, exact_match, hamming_score, make_preprocessor
from slem.datasets import load, load_penguins, make_mdc
from slem.evaluation import report
from tests.classifiers import logistic

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def model(**options):
    return SLEMClassifierCV(random_state=0, n_jobs=1, **options)


def pipeline(**options):
    return make_pipeline(make_preprocessor(), model(**options))


def assert_same_model(first, second, X):
    assert first.best_score_ == pytest.approx(second.best_score_)
    np.testing.assert_array_equal(first.predict(X), second.predict(X))
    for a, b in zip(first.predict_proba(X), second.predict_proba(X), strict=True):
        np.testing.assert_allclose(a, b, atol=1e-6)


@pytest.fixture(scope="module")
def penguins():
    X, Y = load_penguins(return_X_y=True)
    return train_test_split(make_preprocessor().fit_transform(X), Y, random_state=0)


def test_with_labels_hidden_it_keeps_up_with_one_forest_a_target():
    X, Y = make_mdc(2400, random_state=0)
    X, Y = np.asarray(X), pd.DataFrame(np.asarray(Y))
    holed = Y[:400].mask(np.random.default_rng(0).random(Y[:400].shape) < 0.4)
    ours = pipeline(missing_targets="keep").fit(X[:400], holed).predict(X[400:])
    forest = RandomForestClassifier(random_state=0)
    theirs = np.column_stack(
        [forest.fit(X[:400][y.notna()], y.dropna()).predict(X[400:]) for _, y in holed.items()]
    )
    for metric in (hamming_score, exact_match):
        assert metric(Y[400:], ours) >= metric(Y[400:], theirs)


def test_no_row_is_complete(penguins):
    X, X_test, Y, Y_test = penguins
    known = (np.arange(len(Y))[:, None] + np.arange(3)) % 3 < 1 + np.arange(len(Y))[:, None] % 2
    fitted = model(missing_targets="keep").fit(X, Y.where(known))
    assert hamming_score(Y_test, fitted.predict(X_test)) > 0.8
    filled = fitted.predict(X, given=Y.where(known))
    pd.testing.assert_frame_equal(filled.where(known), Y.where(known))
    assert hamming_score(Y.mask(known), filled) > 0.8


def test_gaps_are_refused_by_default_and_a_target_of_nothing_but_gaps_always(penguins):
    X, _, Y, _ = penguins
    with pytest.raises(ValueError, match=r"'sex'.*missing_targets=\"keep\""):
        model().fit(X, Y.assign(sex=Y["sex"].shift()))
    with pytest.raises(ValueError, match="'sex' is missing in every row"):
        model(missing_targets="keep").fit(X, Y.assign(sex=None))


def test_a_weight_of_zero_drops_the_row_and_the_unit_does_not_matter(penguins):
    X, X_test, Y, _ = penguins
    weights = np.random.default_rng(0).choice([0, 0.3, 1, 7], len(X)) * (Y["island"] != "Dream")
    kept = weights > 0
    whole = model().fit(X, Y, sample_weight=weights)
    assert_same_model(whole, model().fit(X[kept], Y[kept], sample_weight=weights[kept]), X_test)
    assert_same_model(whole, model().fit(X, Y, sample_weight=3170 * weights), X_test)


@pytest.mark.parametrize("learners", [["linear"], ["kernel"], ["trees"]])
def test_weights_reach_the_probabilities_the_joint_model_and_the_score(learners):
    """The features are noise. Two targets agree in half of the rows, which get weight 9."""
    rng = np.random.default_rng(0)
    X, Y = rng.random((600, 2)), rng.integers(2, size=(600, 3))
    weights = np.where(Y[:, 0] == Y[:, 1], 9, 1) * np.where(Y[:, 2] == 1, 4, 1)
    fitted = model(learners=learners).fit(X, Y, sample_weight=weights)
    new = rng.random((300, 2))
    assert fitted.predict_proba(new)[2][:, 1].mean() == pytest.approx(0.8, abs=0.05)
    agreeing = fitted.predict_proba(new, given=[[1, None, None]] * 300)[1][:, 1]
    assert agreeing.mean() == pytest.approx(0.9, abs=0.06)
    assert fitted.best_score_ == pytest.approx(0.9 / 2 * 0.8, abs=0.09)


def panel(n_people, seed):
    """Make six visits a person. Five features tell people apart, and one bears on the targets."""
    rng = np.random.default_rng(seed)
    traits = rng.random((n_people, 6))
    Y = (traits[:, :1] + 0.3 * rng.normal(size=(n_people, 2)) > 0.5).astype(int)
    person = rng.permutation(np.arange(n_people).repeat(6))
    return traits[person] + 0.01 * rng.normal(size=(len(person), 6)), Y[person], person


def test_with_groups_the_score_is_that_of_new_subjects():
    (X, Y, person), (X_new, Y_new, _) = panel(100, 0), panel(600, 1)
    leaky = model().fit(X, Y, groups=range(len(Y)))
    grouped = model().fit(X, Y, groups=[f"p{p}" for p in person])
    assert leaky.best_score_ > leaky.score(X_new, Y_new) + 0.3
    assert grouped.best_score_ == pytest.approx(grouped.score(X_new, Y_new), abs=0.08)
    found = model().fit(X, Y)
    assert found.held_out_together_ == "near copies"
    assert found.best_score_ == pytest.approx(found.score(X_new, Y_new), abs=0.08)
    assert grouped.score(X_new, Y_new) > leaky.score(X_new, Y_new)
    assert grouped.log_likelihood(X_new, Y_new).mean() > 2 * np.log(0.5)


def test_routing_takes_weights_and_groups_through_a_pipeline():
    X, Y, person = panel(40, 0)
    weights = 1.0 + person % 5
    with sklearn.config_context(enable_metadata_routing=True):
        routed = pipeline(learners=["linear"])
        routed[-1].set_fit_request(sample_weight=True, groups=True)
        routed[-1].set_score_request(sample_weight=True)
        routed.set_score_request(sample_weight=True)  # scikit-learn 1.6 asks the pipeline too
        params = {"sample_weight": weights, "groups": person}
        found = cross_validate(routed, X, Y, cv=GroupKFold(2), params=params, return_estimator=True)
    train, test = next(GroupKFold(2).split(X, groups=person))
    prepare = make_preprocessor().fit(X[train])
    direct = model(learners=["linear"]).fit(
        prepare.transform(X[train]), Y[train], weights[train], person[train]
    )
    X_test = prepare.transform(X[test])
    assert_same_model(found["estimator"][0][-1], direct, X_test)
    right = (direct.predict(X_test) == Y[test]).all(axis=1)
    assert found["test_score"][0] == pytest.approx(np.average(right, weights=weights[test]))


@pytest.mark.parametrize("scoring", ["exact_match", "hamming_score", "sub_exact_match"])
def test_balancing_finds_rare_classes_and_leaves_the_probabilities(scoring):
    rng = np.random.default_rng(0)
    Y = rng.choice(3, p=[0.88, 0.08, 0.04], size=(3600, 2))
    X = np.eye(3)[Y].reshape(-1, 6) + rng.normal(size=(3600, 6))
    plain, balanced = (
        pipeline(scoring=scoring, class_weight=weight, learners=["linear"]).fit(X[:600], Y[:600])
        for weight in (None, "balanced")
    )
    X, Y = X[600:], Y[600:]
    np.testing.assert_allclose(plain.predict_proba(X), balanced.predict_proba(X))
    assert report(Y, plain.predict(X))["recall"].min() < 0.15
    assert report(Y, balanced.predict(X))["recall"].min() > 0.35
    before, after = (
        balanced_accuracy_score(Y[:, 0], m.predict(X)[:, 0]) for m in (plain, balanced)
    )
    assert after > before + 0.1


@pytest.mark.parametrize("values", [[0, 1], [1, 2, 3, 4, 5]])
def test_an_empty_cell_can_be_the_answer(values):
    rng = np.random.default_rng(0)
    empty = rng.random(400) < 0.4
    X = pd.DataFrame({"answer": rng.choice(values, 400), "noise": rng.random(400)})
    X["answer"] = X["answer"].mask(empty)
    assert pipeline().fit(X[:200], empty[:200]).score(X[200:], empty[200:]) == 1


def test_on_free_text_it_beats_a_plain_pipeline_and_knows_how_often_it_is_right(benchmark_file):
    table = load(benchmark_file("Packages.csv.gz"), ["section", "architecture", "multi_arch"])
    X, X_test, Y, Y_test = train_test_split(
        table.data, table.target, train_size=1200, test_size=4000, random_state=0
    )
    ours = pipeline().fit(X, Y)
    (best,), p = ours[-1].predict_top(ours[:-1].transform(X_test), k=1)
    assert best.index.equals(Y_test.index)
    by_hand = make_pipeline(TfidfVectorizer(), MultiOutputClassifier(logistic(0.1)))
    theirs = by_hand.fit(X["description"], Y).predict(X_test["description"])
    assert exact_match(Y_test, best) >= exact_match(Y_test, theirs) > 0.3

    likeliest = p[:, 0] > np.quantile(p, 0.75)
    is_right = (np.asarray(best) == np.asarray(Y_test)).all(axis=1)
    assert p[likeliest].mean() == pytest.approx(is_right[likeliest].mean(), abs=0.06)


def test_a_target_that_varies_in_one_episode_is_named_and_learned_from_independent_rows():
    X, _ = make_mdc(600, n_features=4, random_state=0)
    fault = np.arange(600) // 30 == 14
    X[fault, 0] += 10
    Y = pd.DataFrame({"high": X[:, 1] > 0, "fault": fault})
    with pytest.warns(DependenceWarning, match=r"Target 'fault' varies only.*groups=range"):
        model().fit(X, Y, groups=np.arange(600) // 60)
    assert (model().fit(X, Y, groups=range(600)).predict(X)["fault"] == fault).all()


@pytest.mark.parametrize("seed", [0, 3])
def test_a_question_that_one_site_asked_is_learned(seed):
    X, new = np.random.default_rng(seed).normal(size=(2, 600, 4))
    Y = (X[:, :2] > 0).astype(float)
    Y[100:, 1] = np.nan
    fitted = SLEMClassifierCV(missing_targets="keep", random_state=seed)
    fitted.fit(X, Y, groups=np.arange(600) // 100)
    assert np.mean(fitted.predict(new)[:, 1] == (new[:, 1] > 0)) > 0.9


def test_balancing_leaves_an_even_target_even_where_one_class_skips_the_question():
    rng = np.random.default_rng(0)
    first = rng.random(1400) < 0.5
    second = first ^ (rng.random(1400) < 0.1)
    X = rng.normal(size=(1400, 3)) + np.outer(second, [0.8, 0, 0])
    Y = np.column_stack([first, second]).astype(float)
    Y[~first & (rng.random(1400) < 0.9), 1] = np.nan
    balanced = model(learners=["linear"], missing_targets="keep", class_weight="balanced")
    assert balanced.fit(X, Y).predict(X)[:, 1].mean() == pytest.approx(0.5, abs=0.1)


def test_a_pipeline_passes_given_labels_on_under_metadata_routing():
    X, Y = load_penguins(return_X_y=True)
    given = {"island": "Dream"}
    with sklearn.config_context(enable_metadata_routing=True):
        fitted = pipeline(learners=["linear"]).fit(X, Y)
        assert (fitted.predict(X, given=given)["island"] == "Dream").all()
        assert fitted.predict_proba(X, given=given)[1][:, 1] == pytest.approx(1)
