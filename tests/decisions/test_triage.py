"""`Triage` keeps its promise, with any model, and says why when it cannot make one."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from slem.decisions import Triage
from slem.decisions._thresholds import Candidates, fallback_procedure


class Echo:
    """Each column of X is one binary target's probability of the class 1."""

    def __init__(self, n_targets=1):
        self.classes_ = [np.arange(2)] * n_targets

    def predict_proba(self, X):
        return [np.column_stack([1 - p, p]) for p in np.asarray(X).T]


def falling(n_rows):
    return np.linspace(0.99, 0.6, n_rows)[:, None]


def labels_wrong_at(n_rows, *positions):
    y = np.ones((n_rows, 1), dtype=int)
    y[list(positions)] = 0
    return y


# What the model says of its answer, and the true chance that it is wrong, for doubt from 0 to 1.
MODELS = {
    "calibrated": (lambda u: 1 - 0.45 * u, lambda u: 0.45 * u),
    "overconfident": (lambda u: 1 - 0.001 * u, lambda u: 0.5 * u**2),
    "five levels": (lambda u: 1 - 0.1 * np.floor(5 * u), lambda u: 0.05 + 0.2 * u),
    "worst when surest": (lambda u: 1 - 0.4 * u, lambda u: 0.13 - 0.05 * u),
    "always just too bad": (lambda u: 1 - 0.4 * u, lambda u: 0.101 + 0 * u),
}
EVERY_ROW = np.linspace(0, 1, 10_000, endpoint=False)


def simulate(says, risk, n_rows, repeats):
    """Return the share of all rows accepted and their true error, for many sets of checked rows."""
    rng, outcomes = np.random.default_rng(0), []
    for _ in range(repeats):
        doubt = rng.random(n_rows)
        candidates = Candidates.of(says(doubt), rng.random(n_rows) < risk(doubt), np.arange(n_rows))
        threshold = fallback_procedure(candidates, error=0.1, confidence=0.9)
        passed = says(EVERY_ROW) >= threshold
        outcomes.append((passed.mean(), risk(EVERY_ROW[passed]).mean() if passed.any() else 0))
    return np.transpose(outcomes)


@pytest.mark.parametrize("n_rows", [60, 600])
@pytest.mark.parametrize("name", MODELS)
def test_the_promise_is_broken_no_more_often_than_allowed(name, n_rows):
    _, errors = simulate(*MODELS[name], n_rows, repeats=250)
    assert np.mean(errors > 0.1) <= 0.1


def test_stray_mistakes_among_the_surest_rows_do_not_stop_the_search():
    # Up to 76% could be accepted. A search that ends at its first failure often accepts nothing.
    shares, _ = simulate(lambda u: 1 - 0.4 * u, lambda u: 0.035 + 0.6 * u**3, 2000, repeats=50)
    assert shares.min() > 0.5


def test_the_chapters_four_thresholds():
    X = np.repeat([0.9, 0.8, 0.7, 0.6], 50)[:, None]
    y = labels_wrong_at(200, 0, 1, 50, *range(100, 105), *range(150, 167))
    triage = Triage(Echo(), error=0.1).fit(X, y)
    assert (triage.thresholds_.tolist(), triage.accepted_.tolist()) == ([0.7], [0.75])
    assert triage.predict([[0.7], [0.69]]).tolist() == [[1], [None]]


def test_a_failure_loses_its_part_of_the_budget():
    # 6 wrong of 100 has a p-value of 0.12, and 14 of 200 one of 0.093: under 0.1 but not 0.05.
    X = np.repeat([0.9, 0.8], 100)[:, None]
    with pytest.warns(UserWarning, match="accepts nothing"):
        Triage(Echo(), error=0.1).fit(X, labels_wrong_at(200, *range(6), *range(100, 108)))
    # With those 14 all in the second half, the first passes and hands its part on.
    triage = Triage(Echo(), error=0.1).fit(X, labels_wrong_at(200, *range(100, 114)))
    assert triage.accepted_ == 1


@pytest.mark.parametrize(("error", "confidence", "fewest"), [(0.05, 0.9, 45), (0.1, 0.99, 44)])
def test_too_few_rows_accept_nothing_and_say_how_many_would_do(error, confidence, fewest):
    triage = Triage(Echo(), error=error, confidence=confidence)
    with pytest.warns(UserWarning, match=f"at least {fewest} checked rows.*has {fewest - 1}"):
        triage.fit(falling(fewest - 1), labels_wrong_at(fewest - 1))
    assert (triage.thresholds_, triage.accepted_) == (np.inf, 0)
    assert triage.predict([[1.0]]).tolist() == [[None]]
    for n_rows in range(fewest, fewest + 30):
        assert triage.fit(falling(n_rows), labels_wrong_at(n_rows)).accepted_ == 1


def test_the_rows_that_it_asks_for_are_about_what_it_takes():
    def fit(n_rows):  # one answer in twenty is wrong
        y = labels_wrong_at(n_rows, *range(0, n_rows, 20))
        return Triage(Echo(), error=0.1).fit(np.full((n_rows, 1), 0.9), y)

    with pytest.warns(UserWarning, match="needs about") as caught:
        fit(40)
    needed = int(re.search(r"about (\d+)", str(caught[0].message))[1])
    assert fit(needed).accepted_ == 1
    with pytest.warns(UserWarning, match="needs about"):
        fit(needed * 3 // 4)


def test_a_target_that_is_too_often_wrong_is_named_and_the_other_accepted():
    y = np.hstack([labels_wrong_at(400), labels_wrong_at(400, *range(0, 400, 4))])
    with pytest.warns(UserWarning, match=r"confidence.\nTarget 1: at best 25.0%.*would not help"):
        triage = Triage(Echo(2)).fit(np.tile(falling(400), 2), y)
    assert triage.accepted_.tolist() == [1, 0]


def test_a_row_is_wrong_if_any_label_is():
    X = np.tile(falling(2000), 2)
    y = np.hstack([labels_wrong_at(2000, *range(at, 2000, 16)) for at in (1, 2)])
    assert Triage(Echo(2), error=0.1).fit(X, y).accepted_.tolist() == [1, 1]
    with pytest.warns(UserWarning, match="Whole rows: at best 12"):
        Triage(Echo(2), error=0.1, per="row").fit(X, y)


def test_rows_are_accepted_whole_by_the_product_of_their_probabilities():
    X = np.repeat([[0.9, 0.8], [0.6, 0.9]], 100, axis=0)
    y = np.repeat([[1, 1], [0, 1]], 100, axis=0)
    triage = Triage(Echo(2), per="row").fit(X, y)
    np.testing.assert_allclose(triage.thresholds_, [0.72])
    assert triage.predict([[0.85, 0.85], [0.8, 0.85]]).tolist() == [[1, 1], [None, None]]


@pytest.mark.parametrize("per", ["target", "row"])
def test_a_gap_is_no_evidence_and_an_unknown_class_is_a_mistake(per):
    X, y = np.tile(falling(100), 2), pd.DataFrame(np.ones((100, 2)))
    y.iloc[30:, 1] = np.nan
    with pytest.warns(UserWarning, match="has 30"):
        Triage(Echo(2), per=per).fit(X, y)
    with pytest.warns(UserWarning, match="has 0"):
        Triage(Echo(2), per=per).fit(X, y[[0]])
    y.iloc[:, 1] = 7
    with pytest.warns(UserWarning, match="at best 100.0%"):
        Triage(Echo(2), per=per).fit(X, y)


def test_clones_and_pickles_answer_alike():
    X, y = falling(200), labels_wrong_at(200, *range(150, 200))
    triage = Triage(Echo(), error=0.1, confidence=0.8).fit(X, y)
    expected = triage.predict(X).tolist()
    assert [None] in expected and [1] in expected
    assert pickle.loads(pickle.dumps(triage)).predict(X).tolist() == expected
    copy = clone(triage)
    with pytest.raises(NotFittedError):
        copy.predict(X)
    assert copy.fit(X, y).predict(X).tolist() == expected


@pytest.mark.parametrize(
    "option",
    [{"error": 5}, {"error": 0}, {"error": "5%"}, {"confidence": 1}, {"per": "label"}, {"cv": 1}],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=f"Triage: {next(iter(option))} must be"):
        Triage(Echo(), **option).fit(falling(50), labels_wrong_at(50))


def test_labels_that_do_not_fit_the_model_are_refused():
    with pytest.raises(ValueError, match="X has 50 rows but y has 49"):
        Triage(Echo()).fit(falling(50), labels_wrong_at(49))
    with pytest.raises(ValueError, match="numbers in fit but text in y"):
        Triage(Echo()).fit(falling(50), ["1"] * 50)
