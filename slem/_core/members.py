"""Fit other libraries' classifiers, with the classes, weights and groups that they take."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context, get_config
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from slem._core.options import seeded_clone
from slem._core.types import Codes, Features, Matrix


@dataclass(frozen=True)
class Member:
    """A fitted classifier, and what it calls the classes numbered 0, 1, 2 and so on."""

    estimator: Any
    labels: NDArray[Any]

    def predict(self, X: Features) -> Codes:
        """Predict class numbers."""
        number_of = {label: number for number, label in enumerate(self.labels)}
        predicted, rows = np.unique(np.ravel(self.estimator.predict(X)), return_inverse=True)
        if unknown := [label for label in predicted if label not in number_of]:
            raise ValueError(
                f"{type(self.estimator).__name__} predicted {unknown[0]!r}, which is none of the "
                "classes that it was fitted on."
            )
        return np.array([number_of[label] for label in predicted], dtype=np.intp)[rows]


def fit_member(
    estimator: Any,
    X: Features,
    y: Codes,
    rng: np.random.Generator,
    classes: NDArray[Any] | None = None,
    sample_weight: Matrix | None = None,
) -> Member:
    """Fit a seeded copy of `estimator`, or a linear SVM if it is None, to one column of numbers.

    The copy sees the `classes` that the numbers stand for, since its options may name them. One
    that refuses them, as XGBoost does, gets numbers instead, unless its options do name classes.
    `sample_weight` goes to the classifier's `fit`; in a pipeline, to that of the last step.
    """
    if (y == y[0]).all():
        estimator = DummyClassifier()  # most classifiers refuse a single class
    elif estimator is None:
        estimator = LinearSVC(dual=False, tol=0.01)  # scikit-learn's 1e-4 is several times slower
    copy = seeded_clone(estimator, rng)
    labels = np.arange(y.max() + 1) if classes is None else _typed(classes)
    present = np.unique(y)
    absent = np.delete(labels, present).tolist()  # from a sample of the rows
    for name, weights in class_weights(copy).items():
        copy.set_params(**{name: {c: w for c, w in weights.items() if c not in absent}})
    try:
        return Member(_fit(clone(copy), X, labels[y], sample_weight), labels)
    except (TypeError, ValueError):
        if options_naming_classes(copy):
            raise
    labels = -1 - np.arange(len(labels))  # an absent class keeps a label that is never predicted
    labels[present] = np.arange(len(present))
    return Member(_fit(copy, X, labels[y], sample_weight), labels)


def _fit(estimator: Any, X: Features, y: NDArray[Any], sample_weight: Matrix | None) -> Any:
    if sample_weight is None:
        return estimator.fit(X.copy(), y)
    weights = {_weight_argument(estimator): sample_weight.copy()}
    with config_context(enable_metadata_routing=False):  # routing refuses a step's name
        return estimator.fit(X.copy(), y, **weights)


def _weight_argument(estimator: Any) -> str:
    """Name the argument of `fit` that weighs the rows, or raise a ValueError if there is none."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return f"{name}__{_weight_argument(last)}"
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):  # a search passes them on
        return _weight_argument(estimator.estimator)
    arguments = inspect.signature(estimator.fit).parameters.values()
    if any(a.name == "sample_weight" or a.kind is a.VAR_KEYWORD for a in arguments):
        return "sample_weight"
    raise ValueError(
        f"{type(estimator).__name__} takes no sample_weight. Fit without weights, or use a "
        "classifier that takes them."
    )


def group_arguments(model: Any, groups: Codes | None) -> dict[str, Codes]:
    """Return the arguments of `fit` that bring the groups to each part that takes them.

    Under metadata routing those parts are made to ask for them, so pass a copy of the model.
    """
    if groups is None:
        return {}
    if get_config()["enable_metadata_routing"]:
        for part in parts_of(model):
            if has_fit_parameter(part, "groups") and hasattr(part, "set_fit_request"):
                part.set_fit_request(groups=True)
        if get_routing_for_object(model).consumes("fit", ["groups"]):
            return {"groups": groups}
    elif isinstance(model, Pipeline):
        steps = [(name, step) for name, step in model.steps if hasattr(step, "fit")]
        return {f"{name}__{key}": groups for name, s in steps for key in group_arguments(s, groups)}
    splitter = get_routing_for_object(getattr(model, "cv", None))
    wanted = has_fit_parameter(model, "groups") or splitter.consumes("split", ["groups"])
    return {"groups": groups} if wanted else {}


def parts_of(model: Any) -> list[Any]:
    """List a model and all the estimators inside it."""
    return [model, *(part for part in model.get_params().values() if hasattr(part, "fit"))]


def _typed(classes: NDArray[Any]) -> NDArray[Any]:
    """Unbox numbers and booleans: scikit-learn takes an array of objects only if they are text."""
    if classes.dtype != object:
        return classes
    return np.asarray(pd.Series(classes, dtype=object).infer_objects())


def class_weights(estimator: Any) -> dict[str, Mapping[Any, float]]:
    """Find the `class_weight` dicts among an estimator's options, also in its parts."""
    return {
        name: value
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "class_weight" and isinstance(value, Mapping)
    }


def options_naming_classes(estimator: Any) -> list[str]:
    """List the options that refer to particular classes, also in a part, a grid or a scorer."""
    return [name for name, value in estimator.get_params().items() if _names_class(name, value)]


def _names_class(name: object, value: Any) -> bool:
    option = str(name).rpartition("__")[2]
    if option in ("constant", "pos_label"):
        return value is not None
    if isinstance(value, Mapping):
        return option == "class_weight" or any(_names_class(*item) for item in value.items())
    if isinstance(value, BaseEstimator):  # `get_params` does not open one in a grid or a list
        return bool(options_naming_classes(value))
    if isinstance(value, list | tuple):
        return any(_names_class(name, item) for item in value)
    # A scorer shows the arguments of its metric only in its repr.
    return option == "scoring" and re.search(r"\bpos_label=(?!None)", repr(value)) is not None
