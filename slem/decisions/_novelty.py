"""Tell the rows that are unlike all the checked rows, of which the promise says nothing."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from slem._core.frames import as_pandas
from slem._core.types import Features, Mask
from slem._preprocessing import TablePreprocessor

_OFTEN = 0.05  # the share of the checked rows, from which a gap or a new value is nothing unusual
_MARGIN = 0.25  # of a feature's range; rows from the same source seldom pass its ends by more


@dataclass(frozen=True)
class CheckedRows:
    """What the checked rows had in each column, before any preprocessing.

    slem's preprocessor says which columns it reads, and which categories and words it knows. For
    any other model, the checked rows' own values stand in.
    """

    names: list[Hashable]
    filled: list[Hashable]  # the columns that were seldom empty
    ranges: dict[Hashable, tuple[float, float]]  # of the numbers, with a margin
    categories: dict[Hashable, pd.Index]

    @classmethod
    def of(cls, X: Features, labelled: Mask, preprocessor: TablePreprocessor | None) -> Self:
        """Describe the labelled rows of X."""
        table = _as_table(X, list(preprocessor.kinds_) if preprocessor else None)
        filled, ranges, categories = [], {}, {}
        for name, column in table[labelled].items():
            kind = preprocessor.kinds_[name] if preprocessor else _plain_kind(column)
            if kind != "ignore" and _is_empty(column).mean() < _OFTEN:
                filled.append(name)
            if kind == "number":
                low, high = _numbers(column).min(), _numbers(column).max()
                if low < high:
                    ranges[name] = low - _MARGIN * (high - low), high + _MARGIN * (high - low)
            elif kind == "category" and not preprocessor:
                categories[name] = pd.Index(column.astype(str).unique())
        return cls(list(table.columns), filled, ranges, categories)

    def are_unlike(self, X: Features, preprocessor: TablePreprocessor | None) -> Mask:
        """Mark the rows that lack a feature, or hold an unknown value or a far one."""
        table = _as_table(X, self.names)
        marks = [np.zeros(len(table), dtype=bool)]
        marks += [_is_empty(table[name]) for name in self.filled]
        if preprocessor:
            for name, is_unknown in preprocessor.unknown_cells(X).items():
                marks.append(is_unknown.to_numpy() & ~_is_empty(table[name]))
        for name, known in self.categories.items():
            marks.append(~table[name].astype(str).isin(known).to_numpy())
        for name, (low, high) in self.ranges.items():
            numbers = _numbers(table[name]).to_numpy()
            marks.append((numbers < low) | (numbers > high))
        return np.asarray(np.any(marks, axis=0))


def _as_table(X: Features, names: list[Hashable] | None) -> pd.DataFrame:
    """Return X with these columns. A sparse row is only its largest size, or a gap if empty."""
    if sparse.issparse(X):
        sizes = abs(sparse.csr_matrix(X)).max(axis=1).toarray()
        return pd.DataFrame(np.where(sizes > 0, sizes, np.nan))
    table = pd.DataFrame(as_pandas(X)).infer_objects()
    if names is None:
        return table
    by_name = isinstance(names[0], str) and isinstance(table.columns[0], str)
    return table.reindex(columns=names) if by_name else table.set_axis(names, axis=1)


def _plain_kind(column: pd.Series) -> str:
    """Tell numbers, categories and the rest, in which a new value is common."""
    if column.dtype.kind in "fiu":
        return "number"
    # The share of rows whose value occurs once is the chance of a new one (Good and Turing).
    n_once = np.sum(column.astype(str).value_counts() == 1)
    return "category" if n_once < _OFTEN * len(column) else "text"


def _is_empty(column: pd.Series) -> Mask:
    is_empty = column.isna()
    if column.dtype.kind == "O":
        is_empty |= column.astype(str).str.strip() == ""
    return np.asarray(is_empty)


def _numbers(column: pd.Series) -> pd.Series:
    return pd.to_numeric(column, errors="coerce").astype(float)
