"""A few far values cannot squeeze the rest of a scaled column."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import minmax_scale

from slem import SLEMClassifier, make_preprocessor
from tests.preprocessing.columns import prepared

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

RNG = np.random.default_rng(0)
N = 600
DAYS = pd.Series(pd.Timestamp("2019-01-01") + pd.to_timedelta(RNG.integers(2000, size=N), "D"))
FAR = {
    "no end": (DAYS.dt.strftime("%Y-%m-%d"), "9999-12-31"),
    "no start": (DAYS.dt.strftime("%d/%m/%Y"), "01/01/1900"),
    "typed": (DAYS, pd.Timestamp("1970-01-01")),
    "age": (RNG.integers(18, 90, N), 999),
    "rating": (RNG.integers(1, 6, N), 99),
    "measurement": (RNG.normal(size=N), -999.0),
}


@pytest.mark.parametrize("one_in", [N, 33, 2])
@pytest.mark.parametrize(("column", "code"), FAR.values(), ids=FAR)
def test_the_others_keep_their_spacing_and_most_of_the_range(column, code, one_in):
    is_code = np.arange(N) % one_in == 0
    found = prepared(pd.Series(column).mask(is_code, code))["c"]
    alone = prepared(column[~is_code])["c"]
    assert (found.min(), found.max()) == pytest.approx((0, 1))
    assert np.ptp(found[~is_code]) > 0.9
    np.testing.assert_allclose(minmax_scale(found[~is_code]), alone, atol=1e-9)


def test_a_far_value_by_hand():
    found = prepared([*range(11), 1010], [0, 5, 10, 110, 1010])["c"]
    expected = np.array([0, 5, 10, 10 + np.log(11) / np.log(101), 11]) / 11
    np.testing.assert_allclose(found, expected)


def test_a_code_in_a_rare_flag_is_far():
    rows = np.arange(N)
    assert prepared(np.where(rows % 33, rows % 17 == 1, 999), [1])["c"].item() > 0.9


@pytest.mark.parametrize("seed", range(5))
def test_long_tails_keep_their_order_also_beyond_training(seed):
    training, later = np.random.default_rng(seed).standard_cauchy((2, N))
    assert np.subtract(*np.quantile(prepared(training)["c"], [0.9, 0.1])) > 0.09
    assert (np.diff(prepared(training, np.sort([*training, *10 * later]))["c"]) > 0).all()


def test_without_far_values_the_scaling_is_by_the_range():
    rng = np.random.default_rng(2)
    mostly_zero = np.where(rng.random(N) < 0.08, rng.integers(1, 500, N), 0)
    for column in (rng.lognormal(size=N), rng.poisson(0.3, N), mostly_zero, np.ones(N)):
        np.testing.assert_array_equal(prepared(column)["c"], minmax_scale(column))


def test_a_date_for_no_end_costs_no_accuracy():
    no_end = np.arange(N) % 33 == 0
    X = pd.DataFrame({"end": DAYS.dt.strftime("%Y-%m-%d").mask(no_end, "9999-12-31")})
    late = no_end | (DAYS > "2021-09-01")
    model = make_pipeline(make_preprocessor(), SLEMClassifier(random_state=0))
    assert model.fit(X[:400], late[:400]).score(X[400:], late[400:]) > 0.9
