"""Choose the answers whose mistakes cost least: the Bayes decision under a matrix of costs."""

from collections.abc import Hashable, Mapping
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from slem._core.labels import Targets, declared_order, kind_of
from slem._core.options import target_position
from slem._core.types import Features, Labels, Matrix
from slem.decisions._models import FittedModel

Cost: TypeAlias = Literal["ordinal"] | pd.DataFrame
Costs: TypeAlias = Cost | Mapping[Hashable, Cost]


def least_cost(model: BaseEstimator, X: Features, costs: Costs, *, given: Labels = None) -> Labels:
    """Choose each target's class of least expected cost.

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
    pairs = zip(_cost_matrices(costs, fitted.targets), fitted.probabilities(X, given), strict=True)
    Y = np.column_stack([(p @ C).argmin(axis=1) for C, p in pairs])
    return fitted.labels(Y, X, given)


def _cost_matrices(costs: Costs, targets: Targets) -> list[Matrix]:
    """Return a matrix (true, predicted) for each target, over its classes in sorted order."""
    names = list(targets.columns)
    if not isinstance(costs, Mapping):
        costs = dict.fromkeys(names, costs)
    # A reward for the right class picks the likeliest, and adds up no probabilities to blur a tie.
    matrices = [-np.eye(count) for count in targets.class_counts]
    seen = set()
    for key, cost in costs.items():
        j = target_position(key, names, "costs")
        if j in seen:
            raise ValueError(f"costs has the target {names[j]!r} twice, by name and by position.")
        seen.add(j)
        classes = list(pd.Index(targets.classes[j]))
        if isinstance(cost, pd.DataFrame):
            matrices[j] = _from_table(cost, names[j], classes)
        elif isinstance(cost, str) and cost == "ordinal":
            matrices[j] = _steps(names[j], classes, declared_order(targets.dtypes[j]))
        else:
            found = repr(cost) if isinstance(cost, str) else f"a {type(cost).__name__}"
            raise ValueError(
                f"The costs of target {names[j]!r} must be 'ordinal' or a pandas DataFrame with "
                f"the true classes as its index and the predicted ones as columns, not {found}."
            )
    return matrices


def _steps(name: Hashable, classes: list[Hashable], order: list[Hashable]) -> Matrix:
    """Count the steps between each two classes, along a declared order or else the sorted one."""
    if not order and kind_of(classes[0]) == "text":
        raise ValueError(
            f"Target {name!r} holds words in no declared order, so 'ordinal' cannot count steps. "
            "Give a table of costs, or fit SLEMClassifierCV on a column of the type "
            "pandas.CategoricalDtype([lowest, ..., highest], ordered=True)."
        )
    places = np.array([(order or classes).index(label) for label in classes], dtype=float)
    return np.abs(places[:, None] - places)


def _from_table(table: pd.DataFrame, name: Hashable, classes: list[Hashable]) -> Matrix:
    where = f"The table of costs for target {name!r}"
    positions = []
    for side, labels in (("row", list(table.index)), ("column", list(table.columns))):
        for label in classes:
            if (count := labels.count(label)) != 1:
                raise ValueError(
                    f"{where} has {count or 'no'} {side}s for the class {label!r}, and needs one. "
                    f"Its {side}s are {labels}."
                )
        positions.append([labels.index(label) for label in classes])
    cells = table.iloc[positions[0], positions[1]]
    matrix: Matrix = cells.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise ValueError(
            f"{where} has {cells.iloc[row, column]} in row {classes[row]!r}, column "
            f"{classes[column]!r}. Every cost must be a finite number."
        )
    return matrix
