"""SLEMClassifierCV warns of rows beyond its training range, and of no others."""

import numpy as np
import pandas as pd
import pytest

from slem import SLEMClassifierCV
from slem._core.exceptions import ExtrapolationWarning

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def fit(X, Y):
    return SLEMClassifierCV(random_state=0, n_jobs=1, learners=["linear"]).fit(X, Y)


def test_rows_beyond_the_training_range_are_counted_and_their_features_named():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((400, 3)), columns=["income", "cost", "age"])
    model = fit(X, X["income"] > X["cost"])
    later = X[:100].copy()
    later.loc[:29, ["income", "cost"]] += 1.2
    later.loc[:29, "income"] = later.loc[:29, "income"].clip(upper=1.9)
    with pytest.warns(
        ExtrapolationWarning, match="30 of 100 rows .* 2 feature.*'income', 'cost'"
    ) as caught:
        predicted = model.predict(later)
    assert caught[0].filename == __file__
    assert np.mean(predicted[:30] == (later["income"] > later["cost"])[:30]) > 0.85


@pytest.mark.parametrize("m", [50, 1000])
def test_new_rows_from_the_same_heavy_tails_draw_none(m):
    X = np.random.default_rng(0).lognormal(size=(m + 2000, 5))
    assert len(fit(X[:m], X[:m, 0] > 1).predict(X[m:])) == 2000
