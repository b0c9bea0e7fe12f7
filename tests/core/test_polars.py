"""Names and types count in polars frames as they do in pandas ones."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline

from slem import (
    SLEMClassifier,
    SLEMClassifierCV,
    SparseLabelEncoder,
    hamming_score,
    make_preprocessor,
)
from slem._core.labels import Targets
from tests.classifiers import seeded

pl = pytest.importorskip("polars")

ROWS = np.arange(30) % 3
X = pl.DataFrame(np.eye(3)[ROWS], schema=["a", "b", "c"])
Y = pl.DataFrame(
    {
        "text": ["01", "1", "x"],
        "integer": pl.Series([3, -1, 7], dtype=pl.Int8),
        "flag": [True, False, True],
        "grade": pl.Series(["low", "high", "low"], dtype=pl.Enum(["low", "mid", "high"])),
        "kind": pl.Series(["p", "q", "q"], dtype=pl.Categorical),
    }
)[ROWS]


@pytest.mark.parametrize("kind", [SLEMClassifier, SLEMClassifierCV])
def test_targets_come_back_as_they_went_in_and_features_keep_their_order(kind):
    model = seeded(kind).fit(X, Y)
    predicted = model.predict(X)
    assert predicted.schema == Y.schema
    assert predicted.equals(Y)
    with pytest.raises(ValueError, match="feature names should match"):
        model.predict(X.select("b", "a", "c"))


def test_dates_can_be_classes():
    days = pl.DataFrame({"day": [date(2020, 1, 1 + row) for row in ROWS]})
    assert SLEMClassifier(random_state=0).fit(X, days).predict(X).equals(days)


def test_metrics_and_the_encoder_match_columns_by_name():
    backwards = Y.select(Y.columns[::-1])
    assert hamming_score(Y, backwards) == hamming_score(pd.DataFrame(Y.to_dict()), backwards) == 1
    encoder = SparseLabelEncoder(random_state=0).fit(Y)
    assert encoder.inverse_transform(encoder.transform(backwards)).equals(Y)
    with pytest.raises(ValueError, match="numbers in Y_true but text"):
        hamming_score(Y, Y.cast({"integer": pl.String}))


def test_a_null_is_a_gap():
    given = pl.DataFrame({"flag": [None, True], "integer": [7, None], "text": [None, None]})
    expected = [[-1, 2, -1, -1, -1], [-1, -1, 1, -1, -1]]
    assert Targets(Y).encode_partial(given, 2).tolist() == expected


def test_the_preprocessor_reads_it_as_it_reads_pandas():
    columns = {
        "eggs": [1, None, 3],
        "code": ["7", "07", None],
        "tagged": [True, None, False],
        "seen": [date(2020, 1, 1), None, date(2020, 3, 1)],
    }
    prepare = make_preprocessor().fit(pl.DataFrame(columns))
    expected = make_preprocessor().fit_transform(pd.DataFrame(columns))
    np.testing.assert_allclose(prepare.transform(pl.DataFrame(columns)), expected)
    named = prepare.set_output(transform="polars").transform(pl.DataFrame(columns))
    assert named.columns == list(expected)
    assert prepare.transform(pl.DataFrame(columns).select(list(columns)[::-1])).equals(named)


def test_a_pipeline_cross_validates_and_text_without_one_is_refused_by_name():
    features = X.with_columns(Y["kind"])
    model = make_pipeline(make_preprocessor(), SLEMClassifier(random_state=0))
    assert cross_val_score(model, features, Y, cv=KFold(2)).tolist() == [1, 1]
    with pytest.raises(ValueError, match="'kind' of X holds text"):
        SLEMClassifier().fit(features, Y)
