"""A few far values squeeze the rest of a scaled column, and the user is told."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from slem import SLEMClassifier, make_preprocessor
from slem.datasets import load, load_adult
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
def test_a_far_value_is_named(column, code, one_in):
    prepared(column)
    is_code = np.arange(N) % one_in == 0
    shown = str(code).removesuffix(" 00:00:00")
    with pytest.warns(UserWarning, match=f"'c' has {shown} far from the rest, in {is_code.sum()} "):
        prepared(pd.Series(column).mask(is_code, code))


def test_a_code_in_a_rare_flag_is_far():
    rows = np.arange(N)
    with pytest.warns(UserWarning, match="'c' has 999 far"):
        prepared(np.where(rows % 33, rows % 17 == 1, 999))


def test_a_few_rows_in_another_unit_are_far():
    metres = np.random.default_rng(1).normal(size=N)
    with pytest.warns(UserWarning, match="far from the rest"):
        prepared(np.where(np.arange(N) % 33, metres, 1000 * metres))


def test_ordinary_skew_and_rare_flags_draw_no_warning():
    rng = np.random.default_rng(2)
    for column in (rng.lognormal(size=N), rng.poisson(0.3, N), rng.random(N) < 0.01, np.ones(N)):
        assert prepared(column)["c"].between(0, 1 + 1e-9).all()
    make_preprocessor().fit(load_adult().data)


def test_the_advice_wins_back_the_accuracy(tmp_path):
    no_end = np.arange(N) % 33 == 0
    ends = DAYS.dt.strftime("%Y-%m-%d").mask(no_end, "9999-12-31")
    table = pd.DataFrame({"end": ends, "late": no_end | (DAYS > "2021-09-01")})
    table.to_csv(tmp_path / "contracts.csv", index=False)

    def score(**options):
        found = load(tmp_path / "contracts.csv", "late", **options)
        model = make_pipeline(make_preprocessor(), SLEMClassifier(random_state=0))
        model.fit(found.data[:400], found.target[:400])
        return model.score(found.data[400:], found.target[400:])

    with pytest.warns(UserWarning, match="9999-12-31.*missing_values"):
        assert score() < 0.7
    assert score(missing_values="9999-12-31") > 0.9
