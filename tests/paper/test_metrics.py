import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score, hamming_loss

from slem import SCORERS, exact_match, hamming_score, sub_exact_match

METRICS = (hamming_score, exact_match, sub_exact_match)
TRUE = pd.DataFrame({"a": list("xyxy"), "b": [1, 2, 3, 1], "c": [True, False, True, True]})
# The rows have 0, 1, 1 and 3 errors.
PREDICTED = pd.DataFrame({"a": list("xxxz"), "b": [1, 2, 2, 2], "c": [True, False, True, False]})


@pytest.mark.parametrize(
    "form",
    [
        lambda table: table,
        lambda table: table[["c", "a", "b"]],
        lambda table: table.set_axis([9, 8, 7, 6]),
        lambda table: table.astype("category"),
        lambda table: table.convert_dtypes(),
        lambda table: table.astype({"b": float, "c": int}),
        lambda table: table.to_numpy(),
        lambda table: table.to_numpy().tolist(),
    ],
)
def test_the_hand_worked_case_in_every_form(form):
    for pair in ((TRUE, form(PREDICTED)), (form(TRUE), PREDICTED)):
        assert [metric(*pair) for metric in METRICS] == pytest.approx([7 / 12, 1 / 4, 3 / 4])


@given(st.integers(0, 1000), st.integers(2, 6))
def test_binary_targets_agree_with_scikit_learn(seed, q):
    true, predicted = np.random.default_rng(seed).integers(2, size=(2, 30, q))
    assert hamming_score(true, predicted) == pytest.approx(1 - hamming_loss(true, predicted))
    assert exact_match(true, predicted) == pytest.approx(accuracy_score(true, predicted))


def test_one_target_may_be_flat_or_a_column():
    assert hamming_score(["a", "b"], [["a"], ["c"]]) == 0.5


def test_large_integers_stay_apart():
    assert exact_match([2**60, 2**60 + 1], [2**60, 2**60]) == 0.5


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (PREDICTED.astype({"b": str}), "'b' holds numbers in Y_true but text in Y_pred"),
        (PREDICTED.rename(columns={"b": "B"}), "names differ"),
        (PREDICTED.to_numpy()[:, :2], "numbers of targets differ: 3 against 2"),
        (PREDICTED[:3], "4 rows but Y_pred has 3"),
        (PREDICTED.assign(b=[1, 2, None, 1]), "'b' is missing"),
        (PREDICTED.assign(b=[0.2, 0.9, 0.1, 0.5]), "'b' is continuous"),
        (PREDICTED[:0], "empty"),
        ([["x", 1, True], ["x", 1]] * 2, "different lengths"),
    ],
)
def test_labels_that_cannot_be_compared_are_refused(metric, predicted, message):
    with pytest.raises(ValueError, match=message):
        metric(TRUE, predicted)


def test_scorers_survive_pickling_and_score_any_estimator():
    X, Y = np.zeros((4, 1)), np.array([[0, 0], [0, 0], [0, 1], [1, 2]])
    model = DummyClassifier().fit(X, Y)
    scores = {name: pickle.loads(pickle.dumps(s))(model, X, Y) for name, s in SCORERS.items()}
    assert scores == {"hamming_score": 5 / 8, "exact_match": 1 / 2, "sub_exact_match": 3 / 4}


def test_gaps_in_the_truth_are_not_judged():
    true = TRUE.assign(a=["x", None, "x", None], b=[1, 2, 3, None], c=[None, False, True, None])
    assert [metric(true, PREDICTED) for metric in METRICS] == pytest.approx([6 / 7, 2 / 3, 1])
    assert hamming_score(TRUE.assign(a=None, c=np.nan), PREDICTED) == 1 / 2
    with pytest.raises(ValueError, match="no known label"):
        exact_match(true, PREDICTED, sample_weight=[0, 0, 0, 1])


@given(st.integers(0, 1000))
def test_a_whole_weight_repeats_its_row(seed):
    rng = np.random.default_rng(seed)
    true, predicted = rng.integers(2, size=(2, 20, 3))
    true, times = np.where(rng.random((20, 3)) < 0.3, np.nan, true), rng.integers(4, size=20)
    for metric in METRICS:
        repeated = metric(true.repeat(times, axis=0), predicted.repeat(times, axis=0))
        assert metric(true, predicted, sample_weight=1e307 * times) == pytest.approx(repeated)
