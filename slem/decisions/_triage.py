"""`Triage`: selective classification with a promised error rate."""

import warnings
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from slem._core.exceptions import NoPromiseWarning
from slem._core.labels import GAP, Targets
from slem._core.options import FRACTION, Rule, check_options, one_of
from slem._core.rows import refuse_other_order
from slem._core.stamp import Stamped
from slem._core.types import Codes, Features, Labels, Matrix
from slem.decisions._models import FittedModel
from slem.decisions._thresholds import Candidates, fallback_procedure, shortfall

_PROPER_FRACTION = Rule("a number above 0 and below 1", lambda v: FRACTION.accepts(v) and 0 < v < 1)
_RULES = {"error": _PROPER_FRACTION, "confidence": _PROPER_FRACTION, "per": one_of("target", "row")}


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
        check_options(self, _RULES)
        refuse_other_order(X=X, y=y)
        model = FittedModel(self.model)
        Y, scores = self._likeliest(model.probabilities(X))
        truth = model.targets.encode_partial(y, len(Y), what="y", allow_unseen=True)
        known, wrong = truth != GAP, truth != Y
        if self.per == "row":
            known, wrong = known.all(axis=1, keepdims=True), wrong.any(axis=1, keepdims=True)
        tried = [Candidates.of(scores[rows, j], wrong[rows, j]) for j, rows in enumerate(known.T)]
        promise = self.error, self.confidence
        self.thresholds_ = np.array([fallback_procedure(own, *promise) for own in tried])
        self.accepted_ = (scores >= self.thresholds_).mean(axis=0)
        self._warn_of_no_promise(tried, model.targets)
        return self

    def predict(self, X: Features) -> Labels:
        """Return the likeliest classes in the model's form, with gaps where a person decides."""
        check_is_fitted(self)
        model = FittedModel(self.model)
        Y, scores = self._likeliest(model.probabilities(X))
        return model.labels_where(scores >= self.thresholds_, Y, X)

    def _likeliest(self, probabilities: list[Matrix]) -> tuple[Codes, Matrix]:
        Y = np.column_stack([p.argmax(axis=1) for p in probabilities])
        scores = np.column_stack([p.max(axis=1) for p in probabilities])
        return Y, scores.prod(axis=1, keepdims=True) if self.per == "row" else scores

    def _warn_of_no_promise(self, tried: list[Candidates], targets: Targets) -> None:
        names = ["Whole rows"] if self.per == "row" else [f"Target {n!r}" for n in targets.columns]
        lines = [
            f"{name}: {shortfall(candidates, self.error, self.confidence)}"
            for name, candidates, threshold in zip(names, tried, self.thresholds_, strict=True)
            if threshold == np.inf
        ]
        if lines:
            heading = (
                f"Triage accepts nothing where it cannot promise at most {100 * self.error:g}% "
                f"wrong with {100 * self.confidence:g}% confidence."
            )
            warnings.warn("\n".join([heading, *lines]), NoPromiseWarning, stacklevel=3)

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params(deep=False))  # a clone of the model would be unfitted
