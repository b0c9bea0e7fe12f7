"""SLEMClassifierCV speaks up when its held-out score cannot hold, and only then."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from slem import SLEMClassifierCV

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def fit(X, Y, groups=None):
    return SLEMClassifierCV(random_state=0, n_jobs=1, learners=["linear"]).fit(X, Y, groups=groups)


def slow_series(rng):
    series = lfilter([1], [1, -0.97], rng.normal(size=(1200, 6)), axis=0)
    return np.column_stack([series[:, :4], rng.normal(size=(1200, 40))]), series[:, 4:] > 0


def tracks(rng):
    track = np.arange(40).repeat(25)
    steps = 0.05 * rng.normal(size=(40, 25, 3)).cumsum(axis=1).reshape(-1, 3)
    return rng.normal(size=(40, 3))[track] + steps, rng.integers(4, size=(40, 2))[track]


def visits(rng):
    person = np.arange(200).repeat(4)
    X = rng.normal(size=(200, 6))[person] + 0.1 * rng.normal(size=(800, 6))
    return X, rng.integers(2, size=200)[person]


@pytest.mark.parametrize("make", [slow_series, tracks, visits])
def test_rows_in_runs_draw_a_warning_whose_advice_silences_it(make):
    X, Y = make(np.random.default_rng(0))
    with pytest.warns(UserWarning, match=r"come in runs.*groups=np.arange") as caught:
        fit(X, Y)
    assert caught[0].filename == __file__
    assert fit(X, Y, groups=np.arange(len(Y)) * 10 // len(Y)).best_score_ < 0.6


@pytest.mark.parametrize("d", [1, 2, 8])
@pytest.mark.parametrize("n_classes", [2, 60])
@pytest.mark.parametrize("key", ["label", "feature"])
def test_a_table_that_is_merely_sorted_draws_none(d, n_classes, key):
    rng = np.random.default_rng(0)
    y = np.arange(300) % n_classes
    X = 10 * rng.normal(size=(n_classes, d))[y] + rng.normal(size=(300, d))
    Y = np.column_stack([y, rng.integers(2, size=300)])
    order = np.argsort(y if key == "label" else X[:, 0], kind="stable")
    assert fit(X[order], Y[order]).classes_[0].size == n_classes


def test_rows_beyond_the_training_range_are_counted_and_their_features_named():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((400, 3)), columns=["income", "cost", "age"])
    model = fit(X, X["income"] > X["cost"])
    later = X[:100].copy()
    later.loc[:29, ["income", "cost"]] += 1.2
    later.loc[:29, "income"] = later.loc[:29, "income"].clip(upper=1.9)
    with pytest.warns(UserWarning, match="30 of 100 rows .* 2 feature.*'income', 'cost'") as caught:
        predicted = model.predict(later)
    assert caught[0].filename == __file__
    assert np.mean(predicted[:30] == (later["income"] > later["cost"])[:30]) > 0.85


@pytest.mark.parametrize("m", [50, 1000])
def test_new_rows_from_the_same_heavy_tails_draw_none(m):
    X = np.random.default_rng(0).lognormal(size=(m + 2000, 5))
    assert len(fit(X[:m], X[:m, 0] > 1).predict(X[m:])) == 2000
