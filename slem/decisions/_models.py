"""Ask any fitted classifier for probabilities, and give labels back in the form of its own."""

import inspect
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from slem._core.dependence.overlap import TrainingRows
from slem._core.frames import is_polars
from slem._core.labels import GAP, Targets
from slem._core.members import group_arguments
from slem._core.rows import refuse_other_order
from slem._core.types import Codes, Features, Labels, Matrix
from slem._preprocessing import TablePreprocessor

_SUM_TOLERANCE = 1e-3  # loose enough for single precision


def _steps(model: BaseEstimator) -> list[BaseEstimator]:
    """List the transformers inside pipelines and searches, and last the classifier."""
    if hasattr(model, "best_estimator_"):
        return _steps(model.best_estimator_)
    if hasattr(model, "steps"):
        active = [step for _, step in model.steps if step not in (None, "passthrough")]
        return [inner for step in active for inner in _steps(step)]
    return [model]


def fitted_clone(model: BaseEstimator, X: Features, y: Labels, groups: Codes | None) -> Any:
    """Fit a clone of a classifier, pipeline or search, with `groups` if it takes them."""
    classifier = copy = clone(model)
    while isinstance(classifier, Pipeline):
        classifier = classifier[-1]
    if isinstance(classifier, FrozenEstimator):
        raise ValueError("With cv, Triage must fit the model, and this one is frozen.")
    return copy.fit(X, y, **group_arguments(copy, groups))


def _targets_with(classes: list[NDArray[np.generic]], *, flat: bool) -> Targets:
    """Describe the targets of a model that answers in arrays, from labels that hold each class."""
    if len({one.dtype.kind for one in classes}) > 1:
        classes = [one.astype(object) for one in classes]
    n_rows = max(map(len, classes))
    labels = np.column_stack([np.resize(one, n_rows) for one in classes])
    return Targets(labels[:, 0] if flat else labels)


def _nullable(column: pd.Series) -> pd.Series:
    """Let whole numbers and booleans hold a gap without turning into floats or objects."""
    is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "iub"
    return column.convert_dtypes() if is_plain else column


class FittedModel:
    """A fitted classifier or pipeline, slem's or not, with each target's classes numbered."""

    def __init__(self, model: BaseEstimator) -> None:
        *steps, classifier = _steps(model)
        self.model, self.classifier = model, classifier
        self._transformers = [step for step in steps if hasattr(step, "transform")]  # no sampler
        self.name = type(classifier).__name__
        if not hasattr(model, "predict_proba"):
            raise TypeError(
                f"{self.name} has no predict_proba, and a decision needs probabilities. "
                "SLEMClassifierCV gives them."
            )
        if not hasattr(model, "classes_"):
            raise NotFittedError(f"{self.name} has no classes_. Fit the model first.")
        flat = not isinstance(model.classes_, list | tuple) or np.ndim(model.classes_[0]) == 0
        classes = [np.asarray(one) for one in ([model.classes_] if flat else model.classes_)]
        self._sorting = [np.argsort(one) for one in classes]
        # Only slem's classifiers remember their rows, and their targets' names, types and order.
        own: Targets | None = getattr(classifier, "_targets", None)
        self.training_rows: TrainingRows | None = getattr(classifier, "_training_rows", None)
        self.targets = own or _targets_with(classes, flat=flat)

    def features(self, X: Features) -> Features:
        """Return what the classifier gets for X."""
        for transformer in self._transformers:
            X = transformer.transform(X)
        return X

    @property
    def preprocessor(self) -> TablePreprocessor | None:
        """The model's first step, if `make_preprocessor` made it."""
        first = next(iter(self._transformers), None)
        return first if isinstance(first, TablePreprocessor) else None

    def probabilities(self, X: Features, given: Labels = None) -> list[Matrix]:
        """Return an array (n, K) for each target, whose columns are its classes in sorted order."""
        refuse_other_order(X=X, given=given)
        if given is None:
            answer = self.model.predict_proba(X)
        elif "given" in inspect.signature(self.classifier.predict_proba).parameters:
            # A search would not pass it on.
            answer = self.classifier.predict_proba(self.features(X), given=given)
        else:
            raise TypeError(f"{self.name} cannot use given labels. SLEMClassifierCV can.")
        parts = answer if isinstance(answer, list | tuple) else [answer]
        arrays = [np.asarray(part, dtype=float) for part in parts]
        widths = [p.shape[1:] for p in arrays]
        expected = [(count,) for count in self.targets.class_counts]
        if widths != expected or not all(map(_rows_sum_to_one, arrays)):
            raise ValueError(
                f"{self.name}.predict_proba must give one array a target, with a column for each "
                "class and rows that sum to 1. For several targets, wrap a classifier of one in "
                "sklearn.multioutput.MultiOutputClassifier."
            )
        return [p[:, order] for p, order in zip(arrays, self._sorting, strict=True)]

    def labels(self, Y: Codes, X: Features, given: Labels = None) -> Labels:
        """Return class numbers (n, q) as `predict` would for X, with `given` labels unchanged."""
        if given is not None:
            known = self.targets.encode_partial(given, len(Y))
            Y = np.where(known == GAP, Y, known)
        return self.targets.decode(Y, like=X)

    def labels_where(self, accepted: NDArray[np.bool_], Y: Codes, X: Features) -> Labels:
        """Return labels with a gap wherever `accepted`, (n, q) or (n, 1), is False."""
        labels, gaps = self.labels(Y, X), np.broadcast_to(~accepted, Y.shape)
        if is_polars(labels):
            columns = zip(labels.get_columns(), gaps.T, strict=True)
            return labels.with_columns(c.scatter(np.flatnonzero(at), None) for c, at in columns)
        if isinstance(labels, pd.DataFrame):
            for (name, column), at in zip(labels.items(), gaps.T, strict=True):
                labels[name] = _nullable(column).mask(at)
            return labels
        labels = labels.astype(object)
        labels[gaps.reshape(labels.shape)] = None
        return labels


def _rows_sum_to_one(p: Matrix) -> bool:
    totals = p @ np.ones(p.shape[1])
    return bool((np.abs(totals - 1) <= _SUM_TOLERANCE).all())
