"""pandas inputs whose rows are the same, but in another order, are refused."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from slem import SCORERS, SLEMClassifier, SLEMClassifierCV, exact_match, hamming_score
from slem.evaluation import report

X = pd.DataFrame({"x": np.arange(20.0) / 20})
Y = pd.DataFrame({"high": X["x"] >= 0.5, "low": X["x"] < 0.5})
ONES = pd.Series(np.ones(20))


@pytest.fixture(scope="module")
def model():
    return SLEMClassifierCV(learners=["linear"], random_state=0).fit(X, Y)


CALLS = {
    "y": lambda model: SLEMClassifier().fit(X, Y[::-1]),
    "weights": lambda model: SLEMClassifierCV().fit(X, Y, sample_weight=ONES[::-1]),
    "groups": lambda model: SLEMClassifierCV().fit(X.to_numpy(), Y, groups=X["x"][::-1]),
    "score": lambda model: model.score(X, Y[::-1]),
    "scorer": lambda model: SCORERS["exact_match"](model, X[::-1], Y),
    "scorer, one target": lambda model: SCORERS["exact_match"](
        SLEMClassifier().fit(X, Y["low"]), X[::-1], Y["low"]
    ),
    "given": lambda model: model.predict(X, given=Y[["low"]][::-1]),
    "given in a dict": lambda model: model.predict_proba(X, given={"low": Y["low"][::-1]}),
    "likelihood": lambda model: model.log_likelihood(X, Y[::-1]),
    "metric": lambda model: hamming_score(Y, Y[::-1]),
    "metric's weights": lambda model: hamming_score(Y, Y, sample_weight=ONES[::-1]),
    "report": lambda model: report(Y, Y[::-1]),
    "report's weights": lambda model: report(Y, Y, sample_weight=ONES[::-1]),
    "sorted predictions": lambda model: exact_match(Y, model.predict(X).sort_values("low")),
}


@pytest.mark.parametrize("call", CALLS)
def test_every_way_in_refuses(call, model):
    with pytest.raises(ValueError, match="same index in different orders"):
        CALLS[call](model)


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(list("aabbc") * 4),
        pd.date_range("2020-01-01", periods=20),
        pd.MultiIndex.from_product([range(4), list("abcde")]),
    ],
)
def test_any_kind_of_index_is_compared(index):
    labels = Y.set_axis(index)
    with pytest.raises(ValueError, match=r"Y_pred\.loc\[Y_true\.index\]"):
        exact_match(labels, labels[::-1])


def test_rows_with_other_labels_or_none_are_matched_by_position():
    assert exact_match(Y, Y.set_axis(Y.index[::-1] + 1)) == 1
    assert exact_match(Y, Y[::-1].to_numpy()) == 0


def test_predictions_that_lost_the_index_on_the_way_are_matched_by_position():
    model = make_pipeline(StandardScaler(), SLEMClassifier(random_state=0)).fit(X, Y)
    assert exact_match(Y[::-1], model.predict(X[::-1])) == model.score(X[::-1], Y[::-1]) == 1
