# Generated from notebooks/01_many_class_variables.py: edit that, then run `make chapters`.
"""Three ways to score a prediction of several class variables: the Hamming score, exact match and
sub-exact match. All three start from the number of targets that each row has right.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from slem._core.labels import GAP, aligned_codes
from slem._core.routing import TakesWeights
from slem._core.rows import check_weights, refuse_other_order
from slem._core.types import Features, Labels

__all__ = [
    "SCORERS",
    "Scorer",
    "correct_per_row",
    "exact_match",
    "hamming_score",
    "sub_exact_match",
]


def correct_per_row(Y_true: Labels, Y_pred: Labels) -> tuple[Any, int]:
    """Return the number of targets right in each row (equation 1.1), and the number of targets."""
    true, predicted = aligned_codes(Y_true, Y_pred)
    return (true == predicted).sum(axis=1), true.shape[1]


def _judged_rows(Y_true: Labels, Y_pred: Labels, sample_weight: Any) -> tuple[Any, ...]:
    """Return r, q and w of equation 1.5, for the rows that have a known label."""
    refuse_other_order(Y_true=Y_true, Y_pred=Y_pred, sample_weight=sample_weight)
    true, predicted = aligned_codes(Y_true, Y_pred, gaps=True)
    r, q = (true == predicted).sum(axis=1), (true != GAP).sum(axis=1)
    w = check_weights(sample_weight, len(true))
    if not w[q > 0].any():
        raise ValueError("Y_true has no known label in any row that counts.")
    return r[q > 0], q[q > 0], w[q > 0]


def hamming_score(Y_true: Labels, Y_pred: Labels, *, sample_weight: Any = None) -> float:
    """Return the share of the known labels that are right (equations 1.2 and 1.5).

    Parameters
    ----------
    Y_true, Y_pred : array, list or DataFrame of shape (n, q) or (n,)
        Classes of any type. Two DataFrames' columns are matched by name. Rows are matched by
        position, so pandas indexes in different orders are refused. A gap (None, NaN, NA or blank
        text) in Y_true is not judged. Y_pred may have none.
    sample_weight : array of shape (n,) or None, default=None
        How much each row counts, in any unit.

    Examples
    --------
    >>> hamming_score([["a", 1], ["b", 2]], [["a", 1], ["b", 3]])
    0.75
    """
    r, q, w = _judged_rows(Y_true, Y_pred, sample_weight)
    return float(np.sum(w * r) / np.sum(w * q))


def exact_match(Y_true: Labels, Y_pred: Labels, *, sample_weight: Any = None) -> float:
    """Return the share of rows with every known label right (equations 1.3 and 1.5).

    The arguments are those of `hamming_score`.
    """
    r, q, w = _judged_rows(Y_true, Y_pred, sample_weight)
    return float(np.average(r == q, weights=w))


def sub_exact_match(Y_true: Labels, Y_pred: Labels, *, sample_weight: Any = None) -> float:
    """Return the share of rows with at most one known label wrong (equation 1.4).

    The arguments are those of `hamming_score`. A single target always scores 1.
    """
    r, q, w = _judged_rows(Y_true, Y_pred, sample_weight)
    return float(np.average(r >= q - 1, weights=w))


@dataclass(frozen=True)
class Scorer(TakesWeights):
    """A metric in the form that scikit-learn's `scoring` arguments take."""

    metric: Callable[..., float]

    def __call__(self, estimator: Any, X: Features, y: Labels, sample_weight: Any = None) -> float:
        refuse_other_order(X=X, y=y)
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return self.metric(y, estimator.predict(X), **weights)


SCORERS = {
    metric.__name__: Scorer(metric) for metric in (hamming_score, exact_match, sub_exact_match)
}
