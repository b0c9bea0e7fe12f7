"""The class powerset: one classifier for all targets, or for each group of them."""

from collections.abc import Sequence
from math import prod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from slem._core.base import MultiTargetClassifier
from slem._core.members import Member, class_weights, fit_member, options_naming_classes
from slem._core.options import COUNT, MEMBER_RULES, NONE, generator
from slem._core.types import Codes, Features, Groups, Seed
from slem.decoding import from_groups
from slem.grouping import group_classes, to_groups


class GroupedClassifier:
    """One classifier for each group of targets, over the combinations of classes seen in Y.

    `classes` lists what each target's numbers stand for, since `estimator` may name them.
    """

    def __init__(
        self,
        estimator: Any,
        X: Features,
        Y: Codes,
        groups: Groups,
        max_classes: int | None,
        rng: np.random.Generator,
        classes: Sequence[NDArray[Any]],
    ) -> None:
        _refuse_unknown_weights(estimator, classes)
        self.groups, self.tables = groups, group_classes(Y, groups)
        if (count := max(map(len, self.tables))) > (max_classes or count):
            raise ValueError(
                f"Infeasible: the powerset has {count:,} classes, and max_classes is "
                f"{max_classes:,}. Raise max_classes, or use a method that keeps the targets apart "
                "or in pairs."
            )
        U = to_groups(Y, groups, self.tables)
        self.members = [
            _fit_group_member(estimator, X, u, rng, table, [classes[j] for j in group])
            for u, group, table in zip(U.T, groups, self.tables, strict=True)
        ]

    def predict(self, X: Features) -> Codes:
        """Predict each group's class, and read the class vectors (n, q) from the tables."""
        U = np.column_stack([member.predict(X) for member in self.members])
        return from_groups(U, self.groups, self.tables)


class ClassPowerset(MultiTargetClassifier):
    """CP: one classifier whose classes are the class vectors seen in training.

    Parameters
    ----------
    estimator : classifier or None, default=None
        None is a linear SVM, as in `BinaryRelevance`. In its `class_weight` dict, a class vector
        weighs the product of its classes' weights.
    max_classes : int or None, default=1000
        `fit` refuses more distinct class vectors than this, since each costs a binary SVM.
    random_state : int, random generator or None, default=None
        Seeds an `estimator` that has no seed of its own.

    Attributes
    ----------
    n_class_vectors_ : int
        The number of distinct class vectors in training. No other is ever predicted.
    """

    _rules: ClassVar = {**MEMBER_RULES, "max_classes": NONE | COUNT}

    def __init__(
        self, estimator: Any = None, *, max_classes: int | None = 1000, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.max_classes = max_classes
        self.random_state = random_state

    def _fit(self, X: Features, Y: Codes) -> None:
        everything, rng = [tuple(range(Y.shape[1]))], generator(self.random_state)
        self._model = GroupedClassifier(
            self.estimator, X, Y, everything, self.max_classes, rng, self._targets.classes
        )
        self.n_class_vectors_ = len(self._model.tables[0])

    def _predict(self, X: Features) -> Codes:
        return self._model.predict(X)


def _fit_group_member(
    estimator: Any,
    X: Features,
    u: Codes,
    rng: np.random.Generator,
    table: Codes,
    classes: Sequence[NDArray[Any]],
) -> Member:
    """Fit a member to a group's classes u, each a row of `table`, for targets with `classes`.

    In a `class_weight` dict, a combination of classes weighs the product of their weights.
    """
    if estimator is None:
        return fit_member(estimator, X, u, rng)
    if len(classes) == 1 and not class_weights(estimator):
        return fit_member(estimator, X, u, rng, classes[0][table[:, 0]])
    combinations = [[c[number] for c, number in zip(classes, row, strict=True)] for row in table]
    weighted = {
        name: {n: prod(weights.get(c, 1) for c in row) for n, row in enumerate(combinations)}
        for name, weights in class_weights(estimator).items()
    }
    if others := options_naming_classes(clone(estimator).set_params(**dict.fromkeys(weighted))):
        innermost = max(others, key=len)
        raise ValueError(
            f"The option {innermost} of {type(estimator).__name__} names classes, but here it "
            "learns combinations of classes. Only a class_weight dict can be carried over."
        )
    return fit_member(clone(estimator).set_params(**weighted), X, u, rng)


def _refuse_unknown_weights(estimator: Any, classes: Sequence[NDArray[Any]]) -> None:
    """Raise a ValueError if a `class_weight` dict has a key that is no class of any target."""
    known = {label for labels in classes for label in labels}
    for name, weights in ({} if estimator is None else class_weights(estimator)).items():
        if unknown := [label for label in weights if label not in known]:
            raise ValueError(f"{name} names the class {unknown[0]!r}, which no target has.")
