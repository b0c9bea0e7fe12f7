"""SLEMClassifierCV: its answers against each other, its options, and its scores on real data."""

import itertools
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from slem import SLEMClassifier, SLEMClassifierCV, exact_match, hamming_score, make_preprocessor
from slem.datasets import load, load_adult, load_penguins, make_mdc


def fit(X, Y, sample_weight=None, **options):
    model = SLEMClassifierCV(**{"random_state": 0, "n_jobs": 1, **options})
    return model.fit(X, Y, sample_weight)


def most_probable(model, X):
    pairs = zip(model.classes_, model.predict_proba(X), strict=True)
    return np.column_stack([classes[p.argmax(axis=1)] for classes, p in pairs])


def accuracy_given_the_others(model, X, Y):
    answers = [model.predict(X, given=Y.drop(columns=name))[name] == Y[name] for name in Y]
    return np.mean(answers)


@pytest.fixture(scope="module")
def penguins():
    X, Y = load_penguins(return_X_y=True)
    return fit(X[::2], Y[::2]), X[1::20], Y[1::20]


def test_all_the_answers_come_from_one_distribution(penguins):
    model, X, Y = penguins
    every = pd.DataFrame(itertools.product(*model.classes_), columns=Y.columns)
    table = np.exp([model.log_likelihood(X, every.iloc[[v] * len(X)]) for v in every.index]).T
    assert table.min() > 0
    assert_allclose(table.sum(axis=1), 1)
    for given in (None, Y[["island"]]):
        agrees = 1 if given is None else given.to_numpy() == every["island"].to_numpy()
        p = table * agrees / np.sum(table * agrees, axis=1, keepdims=True)
        for name, ours in zip(Y, model.predict_proba(X, given=given), strict=True):
            assert_allclose(ours, p @ pd.get_dummies(every[name]).to_numpy(), atol=1e-12)
        answers, claimed = model.predict_top(X, k=4, given=given)
        assert_allclose(claimed, -np.sort(-p)[:, :4])
        assert_array_equal(answers[0], every.iloc[p.argmax(axis=1)])
        pd.testing.assert_frame_equal(answers[0], model.predict(X, given=given))
    assert_allclose(np.exp(model.log_likelihood(X, Y[["island"]])), (table * agrees).sum(axis=1))


def test_known_labels_come_back_even_if_they_never_met(penguins):
    model, X, Y = penguins
    given = Y.assign(species="Gentoo", island="Dream", sex=None)
    answers, p = model.predict_top(X, k=3, given=given)
    for answer in answers:
        assert_array_equal(answer[["species", "island"]], given[["species", "island"]])
    assert_allclose(p[:, :2].sum(axis=1), 1)
    assert (p[:, 2] == 0).all()


def test_an_unseen_class_is_impossible_and_cannot_be_given(penguins):
    model, X, Y = penguins
    odd = Y.astype(object).assign(sex=["other", *Y["sex"][1:]])
    assert np.isneginf(model.log_likelihood(X, odd)).tolist() == [True] + [False] * (len(X) - 1)
    with pytest.raises(ValueError, match="'sex' has the class 'other'"):
        model.predict(X, given=odd)


@pytest.mark.parametrize(("k", "message"), [(0, "k must"), (1.5, "k must"), (10**12, "Lower k")])
def test_a_bad_k_is_refused(penguins, k, message):
    model, X, _ = penguins
    with pytest.raises(ValueError, match=message):
        model.predict_top(X, k)


def test_draws_are_shaped_like_predictions_and_follow_predict_top(penguins):
    model, X, Y = penguins
    given = Y[["island"]]
    draws = model.sample(X, n=400, given=given, random_state=0)
    (best,), p = model.predict_top(X, k=1, given=given)
    assert draws[0].dtypes.equals(best.dtypes)
    assert all(drawn["island"].equals(best["island"]) for drawn in draws)
    hits = np.mean([(drawn == best).all(axis=1) for drawn in draws], axis=0)
    assert_allclose(hits, p[:, 0], atol=0.08)
    again = model.sample(X, n=400, given=given, random_state=0)
    pd.testing.assert_frame_equal(pd.concat(again), pd.concat(draws))


@pytest.mark.parametrize(("name", "value"), [("n", 0), ("n", 2.5), ("random_state", "0")])
def test_a_bad_option_of_sample_is_refused(penguins, name, value):
    model, X, _ = penguins
    with pytest.raises(ValueError, match=f"{name} must be"):
        model.sample(X, **{name: value})


def test_a_huge_sparse_table_is_never_made_dense(monkeypatch):
    monkeypatch.setattr("slem.tuning._scales._HUGE", 10**6)
    rng = np.random.default_rng(0)
    parts = rng.random(20_000), (np.arange(20_000), rng.integers(900, size=20_000))
    X = sparse.csr_array(parts)
    tracemalloc.start()
    model = SLEMClassifierCV(learners=["linear"], random_state=0, n_jobs=1)
    model.fit(X, X.indices % 2, groups=range(20_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 900
    assert model.best_score_ > 0.95


def test_scoring_picks_the_answer_that_suits_it_from_the_same_probabilities():
    # The likeliest pair is (1, 1), but the likeliest first class is 0.
    Y = np.array([[1, 1]] * 4 + [[0, 0]] * 3 + [[0, 2]] * 3).repeat(60, axis=0)
    X = np.random.default_rng(0).integers(2, size=(600, 1))
    exact = fit(X, Y, learners=["linear"])
    hamming = fit(X, Y, learners=["linear"], scoring="hamming_score")
    assert exact.predict([[0]]).tolist() == [[1, 1]]
    assert hamming.predict([[0]])[0, 0] == 0
    assert_array_equal(hamming.predict(X), most_probable(exact, X))
    assert exact.best_score_ == pytest.approx(0.4, abs=0.05)


def test_useless_features_get_little_weight():
    X, Y = make_mdc(400, n_features=3, noise=0.3, random_state=0)
    model = fit(np.column_stack([X, np.random.default_rng(0).normal(size=(400, 40))]), Y)
    assert model.feature_weights_[3:].max() < model.feature_weights_[:3].min() / 2


class Counted(DummyClassifier):
    calls = []  # noqa: RUF012

    def fit(self, X, y):
        self.calls.append(len(X))
        return super().fit(X, y)

    def predict_proba(self, X):
        self.calls.append("asked")
        return super().predict_proba(X)


def test_a_learner_that_earns_no_weight_is_neither_fitted_in_full_nor_asked():
    X, Y = make_mdc(600, random_state=0)
    model = fit(X, Y, learners=["linear", Counted(strategy="stratified")])
    assert "asked" in Counted.calls
    assert 600 not in Counted.calls
    Counted.calls.clear()
    model.predict(X)
    assert Counted.calls == []
    assert model.kernel_weight_ == 0


def test_a_listed_classifier_is_used_and_left_unfitted():
    X = np.random.default_rng(0).random((600, 2))
    Y = pd.DataFrame({"ring": np.hypot(*(X.T - 0.5)) < 0.35, "odd one": ["a"] + ["b"] * 599})
    neighbours = KNeighborsClassifier()
    assert fit(X[:300], Y[:300], learners=["linear", neighbours]).score(X[300:], Y[300:]) > 0.9
    assert not hasattr(neighbours, "classes_")
    with pytest.raises(ValueError, match="KNeighborsClassifier takes no sample_weight"):
        fit(X, Y, X[:, 0], learners=[neighbours])


@pytest.mark.parametrize("learner", ["linear", "kernel", "trees", LogisticRegression()], ids=str)
def test_light_rows_have_little_weight_in_any_learner(learner):
    X = np.random.default_rng(0).random((700, 2))
    light = np.arange(400) % 3 > 0
    y = (X[:, 0] > 0.5) ^ np.append(light, np.zeros(300, bool))
    model = fit(X[:400], y[:400], np.where(light, 1, 1000), learners=[learner])
    assert model.score(X[400:], y[400:]) > 0.9
    assert model.best_score_ > 0.85


def test_units_threads_and_containers_do_not_change_the_model():
    X, Y = make_mdc(300, n_features=3, n_classes=(3, 2), random_state=0)
    rescaled = sparse.csr_array(X * [2.0**-300, 1, 2.0**300])
    expected = np.hstack(fit(X, Y).predict_proba(X))
    assert_allclose(np.hstack(fit(rescaled, Y, n_jobs=2).predict_proba(rescaled)), expected)


def test_the_order_of_the_learners_does_not_change_the_model():
    X, Y = make_mdc(100, n_features=3, n_classes=(3, 2), random_state=0)
    listed = ["trees", KNeighborsClassifier(), "kernel", LogisticRegression(), "linear"]
    forwards, backwards = fit(X, Y, learners=listed), fit(X, Y, learners=listed[::-1])
    assert_array_equal(np.hstack(forwards.predict_proba(X)), np.hstack(backwards.predict_proba(X)))


def test_empty_columns_add_next_to_nothing_to_the_stored_model():
    X, Y = make_mdc(100, random_state=0)
    wide = sparse.hstack([sparse.csr_array(X), sparse.csr_array((100, 2**17))], format="csr")
    narrow, model = fit(X, Y), fit(wide, Y)
    assert_array_equal(model.predict(wide), narrow.predict(X))
    assert len(pickle.dumps(model)) - len(pickle.dumps(narrow)) < 9 * 2**17


@pytest.mark.parametrize(
    ("model", "change"),
    [
        (SLEMClassifierCV(learners=["kernel"], random_state=0), {"learners": ["linear"]}),
        (SLEMClassifier(random_state=0), {"kernel": "linear"}),
    ],
)
def test_a_refit_keeps_nothing_of_the_last_fit(model, change):
    X, Y = make_mdc(200, random_state=0)
    model.fit(X, Y).set_params(**change).fit(X[:50], Y[:50])
    fresh = type(model)(**model.get_params()).fit(X[:50], Y[:50])
    assert len(pickle.dumps(model)) == pytest.approx(len(pickle.dumps(fresh)), abs=200)


def test_probabilities_follow_classes_and_work_through_cross_val_predict():
    X, Y = load_penguins(return_X_y=True)
    model, folds = (
        SLEMClassifierCV(random_state=0, learners=["linear"]),
        KFold(2, shuffle=True, random_state=0),
    )
    probabilities = cross_val_predict(model, X, Y, cv=folds, method="predict_proba")
    assert [p.shape for p in probabilities] == [(333, 3), (333, 3), (333, 2)]
    assert np.mean(np.unique(Y["species"])[probabilities[0].argmax(axis=1)] == Y["species"]) > 0.95


def test_a_class_seen_once_and_a_separable_target_leave_room_for_doubt():
    X = np.arange(20.0)[:, None]
    Y = pd.DataFrame({"side": X[:, 0] > 9, "odd one": ["rare"] + ["usual"] * 19})
    side, odd_one = fit(X, Y).predict_proba([[19.0], [15.0]])
    assert np.all((side[:, 1] > 0.8) & (side[:, 1] < 0.99999))
    assert np.all((odd_one[:, 0] > 1e-5) & (odd_one[:, 0] < 0.2))


def test_prediction_never_holds_rows_by_landmarks():
    X, Y = make_mdc(31_000, n_features=2, n_classes=(2, 2), noise=0, random_state=0)
    model = fit(X[:1000], Y[:1000], learners=["kernel"])
    tracemalloc.start()
    model.predict(X[1000:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 30_000 * 1000 / 4


def test_progress_is_shown_only_on_request(capsys):
    X, Y = make_mdc(30, random_state=0)
    fit(X, Y, learners=["linear"])
    assert capsys.readouterr() == ("", "")
    fit(X, Y, learners=["linear"], verbose=1)
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("scoring", "accuracy"),
        ("n_jobs", 0),
        ("n_jobs", 1.5),
        ("verbose", "yes"),
        ("learners", []),
        ("learners", ["boosting"]),
        ("learners", [LinearSVC()]),
        ("class_weight", {0: 2}),
    ],
)
def test_a_bad_option_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        fit(*make_mdc(30, random_state=0), **{name: value})


def test_too_many_classes_for_the_memory_are_refused(monkeypatch):
    monkeypatch.setenv("SLEM_MEMORY_GB", "0.05")
    with pytest.raises(ValueError, match=r"900 classes.*Merge rare classes"):
        fit(np.zeros((1800, 1)), np.arange(1800) // 2)


def test_on_adult_the_claims_hold_and_known_labels_help():
    X, Y = load_adult(return_X_y=True)
    test = np.arange(len(X)) % 5 == 0
    X = make_preprocessor().fit(X[~test]).transform(X)
    model, X, Y = fit(X[~test], Y[~test]), X[test], Y[test]
    answers, p = model.predict_top(X, k=5)
    hits = np.column_stack([(answer == Y).all(axis=1) for answer in answers])
    assert p[:, 0].mean() == pytest.approx(hits[:, 0].mean(), abs=0.03)
    assert p.sum(axis=1).mean() == pytest.approx(hits.any(axis=1).mean(), abs=0.03)
    assert hits[:, 0].mean() >= 0.32
    assert accuracy_given_the_others(model, X, Y) >= 0.78


def test_on_a_survey_of_nineteen_questions_known_labels_help(benchmark_file):
    table = pd.read_csv(benchmark_file("Drugs.csv"))
    X, Y, test = table.iloc[:, :12], table.iloc[:, 12:], table.index % 4 == 0
    seen = Y[test].apply(lambda y: y.isin(Y.loc[~test, y.name])).all(axis=1)
    model = fit(X[~test], Y[~test])
    assert accuracy_given_the_others(model, X[test][seen], Y[test][seen]) >= 0.67


def test_scores_on_jura(benchmark_file):
    bunch = load(benchmark_file("Jura.mat"))
    X, Y = bunch.data.to_numpy(), bunch.target.to_numpy(dtype=int)
    by_target, whole = np.empty_like(Y), np.empty_like(Y)
    for train, test in bunch.folds:
        model = fit(X[train], Y[train])
        by_target[test], whole[test] = most_probable(model, X[test]), model.predict(X[test])
    assert hamming_score(Y, by_target) >= 0.75
    assert exact_match(Y, whole) >= 0.61
