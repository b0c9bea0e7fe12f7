"""Fit any library's model on a fold, in a form that it accepts."""

from collections.abc import Callable
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.multioutput import ClassifierChain
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if

from slem._core.base import MultiTargetClassifier
from slem._core.labels import Targets, aligned_codes, as_table
from slem._core.members import group_arguments, options_naming_classes, parts_of
from slem._core.types import Codes, Features, Labels
from slem._preprocessing import TablePreprocessor


def needs_raw_table(model: Any) -> bool:
    """Tell whether a model would take a prepared table for the user's own, and so read it wrongly.

    Preparing moves columns and adds some, such as `refund=<missing>` for one that the model drops.
    That is harmless only to a `ColumnTransformer` that names all the columns that it takes.
    """
    if isinstance(model, MultiTargetClassifier | ClassifierChain):  # they take only numbers
        return False
    if isinstance(model, ColumnTransformer):
        picks = [pick for *_, columns in model.transformers for pick in np.ravel(columns)]
        by_name = all(isinstance(pick, str) or callable(pick) for pick in picks)
        return not (by_name and model.remainder == "drop")
    if isinstance(model, Pipeline):
        return any(needs_raw_table(step) for _, step in model.steps)
    if hasattr(model, "estimator"):  # a search, or another wrapper
        return needs_raw_table(model.estimator)
    return isinstance(model, TablePreprocessor)


def fit_and_predict(
    model: Any, X: Features, Y: Labels, groups: Codes | None, X_test: Features, Y_test: Labels
) -> tuple[Any, Labels]:
    """Return a fitted copy of the model, and its predictions for X_test in the classes of Y.

    The model gets the data as they are if it can take them. Failing that, it gets features named by
    their positions, or numbers for the classes, or both. If all fails, the first error is raised,
    with any different ones as its notes.
    """
    errors: dict[str, Exception] = {}
    for rename, renumber in product(_namings(model, X), _numberings(model, Y)):
        copy = clone(model)
        options = group_arguments(copy, groups)
        if rename or renumber:
            copy = Adapted(copy, rename, renumber)
        try:
            copy.fit(X, Y, **options)
            predicted = copy.predict(X_test)
            aligned_codes(Y_test, predicted, gaps=True)  # mixed types may have come back as text
            return copy, predicted
        except MemoryError:
            raise
        except Exception as error:  # each library refuses in its own way
            errors.setdefault(f"{type(error).__name__}: {error}", error)
    first, *others = errors
    for text in others:
        errors[first].add_note(f"With other names or numbered classes, {text}")
    raise errors[first]


def _numberings(model: Any, Y: Labels) -> list[bool]:
    """List whether to number the classes. An option that names one would then name another."""
    if isinstance(model, MultiTargetClassifier) or options_naming_classes(model):
        return [False]
    return [False] if as_table(Y)[0].isna().any(axis=None) else [False, True]  # a gap has no number


def _namings(model: Any, X: Features) -> list[bool]:
    """List whether to rename the features, in the order in which to try."""
    if not hasattr(X, "columns") or isinstance(model, MultiTargetClassifier):
        return [False]
    parts = parts_of(model)
    selectors = [columns for part in parts for *_, columns in getattr(part, "transformers", ())]
    if any(getattr(selector, "pattern", None) for selector in selectors):
        return [False]  # under new names, a pattern would silently pick other columns
    # LightGBM prints its refusal as well as raising it. So it is spared the first try, unless a
    # transformer may pick its columns by their names.
    loud = any(type(part).__module__.startswith("lightgbm") for part in parts)
    if loud and not any(hasattr(part, "transform") for part in parts):
        return [True, False]
    return [False, True]


def _model_has(method: str) -> Callable[[Any], bool]:
    return lambda adapted: hasattr(adapted.model, method)


class Adapted(ClassifierMixin, BaseEstimator):
    """A model that sees plain feature names or class numbers, while its caller sees neither."""

    def __init__(self, model: Any, rename: bool, renumber: bool) -> None:
        self.model = model
        self.rename = rename
        self.renumber = renumber

    def _features(self, X: Features) -> Features:
        if not self.rename:
            return X
        return X.set_axis([f"x{place}" for place in range(X.shape[1])], axis=1)

    def fit(self, X: Features, y: Labels, **options: Any) -> Self:
        """Fit the model itself, not a copy."""
        self.targets_ = Targets(y, gaps=True)
        self.classes_ = self.targets_.per_target(self.targets_.classes)
        if self.renumber:
            y = self.targets_.encode(y)
            y = y[:, 0] if self.targets_.flat else y
            self.numbers_ = Targets(y)
        self.model.fit(self._features(X), y, **options)
        return self

    def predict(self, X: Features) -> Labels:
        """Predict in the caller's classes."""
        predicted = self.model.predict(self._features(X))
        if not self.renumber:
            return predicted
        return self.targets_.decode(self.numbers_.encode(predicted), like=X)

    @available_if(_model_has("predict_proba"))
    def predict_proba(self, X: Features) -> Any:
        """Return the model's probabilities, in the order of `classes_`."""
        return self.model.predict_proba(self._features(X))

    @available_if(_model_has("decision_function"))
    def decision_function(self, X: Features) -> Any:
        """Return the model's scores, in the order of `classes_`."""
        return self.model.decision_function(self._features(X))
