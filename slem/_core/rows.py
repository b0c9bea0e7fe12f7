"""Check what a user says about each row: its place, its weight and its group."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from slem._core.frames import as_pandas, row_index
from slem._core.types import Codes, Mask, Matrix


def refuse_other_order(**inputs: Any) -> None:
    """Refuse two pandas inputs whose indexes hold the same labels in different orders.

    Rows are matched by position, so one input was sorted or shuffled without the other. Inputs
    without an index pass, and the columns in a dict are checked one by one.
    """
    indexes = {}
    for name, data in inputs.items():
        columns = data.items() if isinstance(data, Mapping) else [(None, data)]
        for key, column in columns:
            if (index := row_index(column)) is not None:
                indexes[name if key is None else f"{name}[{key!r}]"] = index
    for (first, a), (second, b) in combinations(indexes.items(), 2):
        if _is_reordered(a, b):
            raise ValueError(
                f"{first} and {second} have the same index in different orders, and rows are "
                f"matched by position. To match them by index, pass {second}.loc[{first}.index]. "
                "If the positions are right, pass arrays, as with .to_numpy()."
            )


def _is_reordered(a: pd.Index, b: pd.Index) -> bool:
    if len(a) != len(b) or a.equals(b):
        return False
    both = a.to_flat_index().astype(object).append(b.to_flat_index().astype(object))
    in_a, in_b = np.split(both.factorize()[0], 2)
    return bool((in_a != in_b).any() and (np.sort(in_a) == np.sort(in_b)).all())


def refuse_rows(broken: Mask, fault: str, way_out: str = "") -> None:
    """Say how many rows have a fault, and which is the first, if any has it."""
    if broken.any():
        where = f"in {broken.sum()} of {len(broken)} rows, first at position {broken.argmax()}"
        raise ValueError(f"{fault} {where}. {way_out}".strip())


def _one_a_row(values: Any, n_rows: int, what: str) -> pd.Series:
    values = as_pandas(values)
    if not isinstance(values, list | tuple | range | pd.Series):  # a list may hold tuples
        values = np.asarray(values)
        if values.shape[1:] == (1,):
            values = values[:, 0]
        if values.ndim != 1:
            raise ValueError(f"{what} must hold one value a row, but has shape {values.shape}.")
    column = pd.Series(values)
    if len(column) != n_rows:
        raise ValueError(f"{what} has {len(column)} values, but there are {n_rows} rows.")
    refuse_rows(column.isna().to_numpy(), f"{what} is missing (NaN)")
    return column


def check_weights(sample_weight: Any, n_rows: int) -> Matrix:
    """Return a weight for each row, scaled so that the largest is 1. None gives all ones."""
    if sample_weight is None:
        return np.ones(n_rows)
    column = _one_a_row(sample_weight, n_rows, "sample_weight")
    try:
        weights = column.to_numpy(dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must hold numbers: {error}.") from None
    refuse_rows(weights < 0, "sample_weight is negative")
    refuse_rows(np.isinf(weights), "sample_weight is infinite")
    if not weights.any():
        raise ValueError("sample_weight is zero in every row: at least one weight must be above 0.")
    return np.asarray(weights / weights.max())


def relative_weights(weights: Matrix) -> Matrix | None:
    """Scale positive weights to a mean of 1, or return None if they are all equal."""
    # A change of unit moves the last bits, which is enough to break a tree's ties another way.
    fraction, exponent = np.frexp(weights / weights.max())
    weights = np.ldexp(np.round(fraction * 2**32) / 2**32, exponent)
    return None if (weights == 1).all() else weights / weights.mean()


def check_groups(groups: Any, n_rows: int) -> Codes:
    """Number the rows' groups from 0, in the order in which they first appear."""
    column = _one_a_row(groups, n_rows, "groups")
    try:
        return np.asarray(pd.factorize(column)[0], dtype=np.intp)
    except TypeError as error:
        raise ValueError(f"groups must hold one name or number a row: {error}.") from None
