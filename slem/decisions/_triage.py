"""`Triage`: selective classification with a promised error rate."""

import warnings
from copy import deepcopy
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.model_selection import PredefinedSplit
from sklearn.utils import indexable
from sklearn.utils.validation import check_is_fitted

from slem._core.dependence import deal, find_dependence
from slem._core.exceptions import ExtrapolationWarning, NoPromiseWarning
from slem._core.features import as_numbers
from slem._core.frames import take_rows
from slem._core.labels import GAP, Targets, as_table
from slem._core.options import NONE, PROPER_FRACTION, check_options, one_of, whole_number
from slem._core.rows import check_groups, refuse_other_order
from slem._core.stamp import Stamped
from slem._core.types import Codes, Features, Labels, Mask, Matrix
from slem.decisions._models import FittedModel, fitted_clone
from slem.decisions._novelty import CheckedRows
from slem.decisions._thresholds import Candidates, fallback_procedure, shortfall

_Folds = list[tuple[Codes, Codes]]

_RULES = {
    "error": PROPER_FRACTION,
    "confidence": PROPER_FRACTION,
    "per": one_of("target", "row"),
    "cv": NONE | whole_number(2),
}
_USE_CV = (
    "Pass all the labelled rows to Triage(model, cv=5), which holds them out by itself, or split "
    "them by subject."
)


class _Marks(NamedTuple):
    """The answers for the checked rows, as (n, q), or as (n, 1) for whole rows."""

    scores: Matrix  # -inf for a row that goes to a person in any case
    known: Mask
    wrong: Mask
    unlike: Mask  # (n, the table's columns): the cells that send their rows to a person


class Triage(Stamped, BaseEstimator):
    """Accept the answers for which an error rate can be promised, and leave the rest to a person.

    The promise is for each target by itself, and for new rows like those given to `fit`. A row
    that is plainly unlike them is never accepted.

    Parameters
    ----------
    model : classifier or pipeline
        Its `predict_proba` gives one array a target. It must be fitted, unless `cv` is set.
    error : float, default=0.05
        The largest share of the accepted answers that may be wrong.
    confidence : float, default=0.9
        The least chance that the threshold found keeps that promise.
    per : {"target", "row"}, default="target"
        Whether to accept single labels, or whole rows, which one wrong label makes wrong.
    cv : int or None, default=None
        With a number of folds, the thresholds come from out-of-fold answers for all the rows, and
        a clone of the model is fitted to all of them. The promise is then approximate.

    Attributes
    ----------
    model_ : classifier or pipeline
        The model that answers: that clone, or else a copy of `model` as it was in `fit`.
    thresholds_ : array of shape (q,), or (1,) for the row
        The least probability that is accepted; for a row, the least product of its labels'
        probabilities. It is inf where nothing can be promised, and `fit` then warns.
    accepted_ : array of the same shape
        The share of the labelled rows in `fit` that passed each threshold.
    held_out_together_ : {"nothing", "copies", "near copies", "runs", "groups"}
        Which checked rows depend on each other. They share a fold, and count for fewer rows.
    folds_ : list of (train, test) positions, or None without `cv`
        The folds, in the form that scikit-learn's `cv` takes.

    References
    ----------
    Angelopoulos, Bates, Candès, Jordan and Lei (2021). Learn then Test: calibrating predictive
    algorithms to achieve risk control. arXiv:2110.01052.
    """

    folds_: _Folds | None
    _checked: CheckedRows | None

    def __init__(
        self,
        model: BaseEstimator,
        *,
        error: float = 0.05,
        confidence: float = 0.9,
        per: str = "target",
        cv: int | None = None,
    ) -> None:
        self.model = model
        self.error = error
        self.confidence = confidence
        self.per = per
        self.cv = cv

    def fit(self, X: Features, y: Labels, groups: ArrayLike | None = None) -> Self:
        """Set the thresholds from checked rows: without `cv`, rows that the model has never seen.

        y may have gaps. `groups` names each row's subject, as in `SLEMClassifierCV.fit`.
        """
        self.__dict__.pop("thresholds_", None)  # a fit that fails must leave no promise
        self.folds_ = None
        check_options(self, _RULES)
        refuse_other_order(X=X, y=y, groups=groups)
        subjects = None if groups is None else check_groups(groups, len(as_table(y)[0]))
        self.model_ = fitted_clone(self.model, X, y, subjects) if self.cv else deepcopy(self.model)
        model = FittedModel(self.model_)
        features = as_numbers(model.features(X))
        Y = model.targets.encode_partial(y, features.shape[0], what="y", allow_unseen=True)
        if not self.cv:
            _refuse_seen_rows(model, features, Y, subjects)
        subjects, self.held_out_together_ = find_dependence(features, Y.clip(min=GAP), subjects)
        labelled = (Y != GAP).any(axis=1)
        self._checked = CheckedRows.of(X, labelled, model.preprocessor)

        if self.cv:
            fold_of_row = deal(subjects, Y, self.cv, np.random.default_rng(0))
            self.folds_ = list(PredefinedSplit(fold_of_row).split())
            marks = self._out_of_fold_marks(X, y, self.folds_, subjects)
        else:
            marks = self._marks(model, X, y)
        by_target = zip(marks.scores.T, marks.known.T, marks.wrong.T, strict=True)
        tried = [
            Candidates.of(scores[known], wrong[known], subjects[known])
            for scores, known, wrong in by_target
        ]
        promise = self.error, self.confidence
        self.thresholds_ = np.array([fallback_procedure(own, *promise) for own in tried])
        passed = marks.scores[labelled] >= self.thresholds_
        self.accepted_ = passed.sum(axis=0) / max(len(passed), 1)
        self._checked.warn_if_most_are(marks.unlike[labelled])
        self._warn_of_no_promise(tried, model.targets)
        return self

    def predict(self, X: Features) -> Labels:
        """Return the likeliest classes in the model's form, with gaps where a person decides."""
        check_is_fitted(self, "thresholds_")
        model = FittedModel(self.model_)
        Y, scores, unlike = self._answers(model, X)
        if self._checked:
            self._checked.warn_if_most_are(unlike)
        return model.labels_where(scores >= self.thresholds_, Y, X)

    def _answers(self, model: FittedModel, X: Features) -> tuple[Codes, Matrix, Mask]:
        with warnings.catch_warnings(action="ignore", category=ExtrapolationWarning):
            probabilities = model.probabilities(X)  # far rows are deferred below
        Y = np.column_stack([p.argmax(axis=1) for p in probabilities])
        scores = np.column_stack([p.max(axis=1) for p in probabilities])
        if self.per == "row":
            scores = scores.prod(axis=1, keepdims=True)
        unlike = np.zeros((len(Y), 0), dtype=bool)
        if self._checked:
            unlike = self._checked.unlike(X, model.preprocessor)
        scores[unlike.any(axis=1)] = -np.inf
        return Y, scores, unlike

    def _marks(self, model: FittedModel, X: Features, y: Labels) -> _Marks:
        """Judge a model's answers. A class that it has never seen makes an answer wrong."""
        Y, scores, unlike = self._answers(model, X)
        truth = model.targets.encode_partial(y, len(Y), what="y", allow_unseen=True)
        known, wrong = truth != GAP, truth != Y
        if self.per == "row":  # it needs every label, since a mistake could hide in a gap
            known, wrong = known.all(axis=1, keepdims=True), wrong.any(axis=1, keepdims=True)
        return _Marks(scores, known, wrong, unlike)

    def _out_of_fold_marks(self, X: Features, y: Labels, folds: _Folds, groups: Codes) -> _Marks:
        parts = []
        for train, test in folds:
            model = fitted_clone(self.model, *_take(train, X, y), groups[train])
            parts.append(self._marks(FittedModel(model), *_take(test, X, y)))
        place = np.argsort(np.concatenate([test for _, test in folds]))
        return _Marks(*(np.vstack(arrays)[place] for arrays in zip(*parts, strict=True)))

    def _warn_of_no_promise(self, tried: list[Candidates], targets: Targets) -> None:
        names = ["Whole rows"] if self.per == "row" else [f"Target {n!r}" for n in targets.columns]
        lines = [
            f"{name}: {shortfall(candidates, self.error, self.confidence)}"
            for name, candidates, threshold in zip(names, tried, self.thresholds_, strict=True)
            if threshold == np.inf
        ]
        if not lines:
            return
        if self.held_out_together_ != "nothing":
            lines.append(f"The rows come in {self.held_out_together_}, and so count for fewer.")
        heading = (
            f"Triage accepts nothing where it cannot promise at most {100 * self.error:g}% wrong "
            f"with {100 * self.confidence:g}% confidence."
        )
        warnings.warn("\n".join([heading, *lines]), NoPromiseWarning, stacklevel=3)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "thresholds_")

    def __sklearn_clone__(self) -> Self:
        if self.cv:
            return super().__sklearn_clone__()
        return type(self)(**self.get_params(deep=False))  # a clone of the model would be unfitted


def _take(rows: Codes, X: Features, y: Labels) -> tuple[Features, Labels]:
    X, y = indexable(X, y)
    return take_rows(X, rows), take_rows(y, rows)


def _refuse_seen_rows(model: FittedModel, X: Features, Y: Codes, groups: Codes | None) -> None:
    if model.training_rows is None:
        return
    if model.training_rows.are_among(X):
        raise ValueError(
            "The model was trained on some of these rows, so it is right about them more often "
            f"than it will be about new ones. {_USE_CV}"
        )
    are_independent = groups is not None and groups.max() + 1 == len(groups)
    if not are_independent and model.training_rows.have_copies_in(X, Y):
        raise ValueError(
            "Many of these rows are copies or near copies of the model's training rows, such as "
            f"other visits of the same subjects. {_USE_CV} If new rows will be just as close to "
            "the training rows, say so with groups=range(len(y))."
        )
