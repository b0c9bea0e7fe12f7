"""Act on any fitted classifier's probabilities. `Triage` accepts only the answers for which it can
promise an error rate, and `least_cost` chooses the answers whose mistakes cost least.

Exported from notebooks/20_decisions.py: edit that chapter, then run `make chapters`.
"""

from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from slem._core.options import check_options
from slem._core.stamp import Stamped
from slem._core.types import Codes, Features, Labels, Matrix
from slem._decisions.costs import Costs, cost_matrices
from slem._decisions.models import FittedModel
from slem._decisions.triage import TRIAGE_RULES, Candidates, mark, warn_of_refusals

__all__ = ["Triage", "least_cost"]

_N_CANDIDATES = 20  # more would step more finely, and leave each less of the budget


def _candidates(sureness: Matrix, wrong: NDArray[np.bool_]) -> Candidates:
    """Put a threshold under each twentieth of the checked rows, and count what it accepts."""
    bands = np.array_split(np.sort(sureness)[::-1], _N_CANDIDATES)
    thresholds = np.array([band[-1] for band in bands if len(band)])
    passed = sureness >= thresholds[:, None]
    return Candidates(thresholds, passed.sum(axis=1), (passed & wrong).sum(axis=1))


def _last_to_pass(candidates: Candidates, error: float, confidence: float) -> float:
    """Return the lowest threshold that the fallback procedure passes, or inf if there is none."""
    thresholds, accepted, mistakes = candidates
    p_values = binom.cdf(mistakes, accepted, error)  # equation 20.1
    dealt_so_far = (1 - confidence) * accepted / accepted.max(initial=1)
    could_pass = (1 - error) ** accepted <= dealt_so_far
    best, lost = np.inf, 0.0
    for at in np.flatnonzero(could_pass):
        if p_values[at] <= dealt_so_far[at] - lost:
            best = thresholds[at]
        else:
            lost = dealt_so_far[at]
    return best


class Triage(Stamped, BaseEstimator):
    """Accept the answers for which an error rate can be promised, and leave the rest to a person.

    The promise is for new rows like those given to `fit`, and for each target by itself.

    Parameters
    ----------
    model : fitted classifier or pipeline
        Its `predict_proba` gives one array a target. It is never fitted again, nor cloned.
    error : float, default=0.05
        The largest share of the accepted answers that may be wrong.
    confidence : float, default=0.9
        The least chance that the threshold found keeps that promise.
    per : {"target", "row"}, default="target"
        Whether to accept single labels, or whole rows, which one wrong label makes wrong.

    Attributes
    ----------
    thresholds_ : array of shape (q,), or (1,) for the row
        The least probability that is accepted; for a row, the least product of its labels'
        probabilities. It is inf where nothing can be promised, and `fit` then warns.
    accepted_ : array of the same shape
        The share of the rows in `fit` that passed each threshold.
    """

    def __init__(
        self,
        model: BaseEstimator,
        *,
        error: float = 0.05,
        confidence: float = 0.9,
        per: str = "target",
    ) -> None:
        self.model = model
        self.error = error
        self.confidence = confidence
        self.per = per

    def fit(self, X: Features, y: Labels) -> Self:
        """Set the thresholds from checked rows that the model has never seen. y may have gaps."""
        check_options(self, TRIAGE_RULES)
        model = FittedModel(self.model)
        Y, sureness = self._likeliest(model.probabilities(X))
        known, wrong = mark(Y, y, model.targets, self.per)
        tried = [_candidates(sureness[rows, j], wrong[rows, j]) for j, rows in enumerate(known.T)]
        promise = self.error, self.confidence
        self.thresholds_ = np.array([_last_to_pass(candidates, *promise) for candidates in tried])
        self.accepted_ = (sureness >= self.thresholds_).mean(axis=0)
        warn_of_refusals(tried, model.targets, _last_to_pass, *promise)
        return self

    def predict(self, X: Features) -> Labels:
        """Return the likeliest classes in the model's form, with gaps where a person decides."""
        check_is_fitted(self)
        model = FittedModel(self.model)
        Y, sureness = self._likeliest(model.probabilities(X))
        return model.labels_where(sureness >= self.thresholds_, Y, X)

    def _likeliest(self, probabilities: list[Matrix]) -> tuple[Codes, Matrix]:
        Y = np.column_stack([p.argmax(axis=1) for p in probabilities])
        sureness = np.column_stack([p.max(axis=1) for p in probabilities])
        return Y, sureness.prod(axis=1, keepdims=True) if self.per == "row" else sureness

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params(deep=False))  # a clone of the model would be unfitted


def least_cost(model: BaseEstimator, X: Features, costs: Costs, *, given: Labels = None) -> Labels:
    """Choose each target's class of least expected cost (equation 20.2).

    Parameters
    ----------
    model : fitted classifier or pipeline
        Its `predict_proba` gives one array a target.
    X : array, sparse matrix or DataFrame of shape (n, d)
    costs : "ordinal", DataFrame or dict
        "ordinal" counts the steps between two classes, which must be numbers or ordered categories.
        A DataFrame has a row for each true class and a column for each predicted one. A dict gives
        either for each target, by name or position; one that is left out gets its likeliest class.
    given : labels with gaps, optional
        As in `SLEMClassifierCV.predict`. They come back unchanged.

    Returns
    -------
    array or DataFrame of shape (n, q) or (n,)
        Labels in the form that the model's `predict` gives.
    """
    fitted = FittedModel(model)
    pairs = zip(cost_matrices(costs, fitted.targets), fitted.probabilities(X, given), strict=True)
    Y = np.column_stack([(p @ C).argmin(axis=1) for C, p in pairs])
    return fitted.labels(Y, X, given)
