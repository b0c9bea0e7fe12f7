"""Tell the rows that are unlike all the checked rows, of which the promise says nothing."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from slem._core.cells import MANY
from slem._core.exceptions import NoPromiseWarning
from slem._core.frames import as_pandas
from slem._core.spelling import listing
from slem._core.types import Features, Mask
from slem._preprocessing import TablePreprocessor

_OFTEN = 0.05  # the share of the checked rows, from which a gap or a new value is nothing unusual
_MARGIN = 0.25  # of a feature's range; rows from the same source seldom pass its ends by more


@dataclass(frozen=True)
class CheckedRows:
    """What the checked rows had in each column, before any preprocessing.

    slem's preprocessor says which columns it uses, what their cells mean, and which categories and
    words it knows. For any other model, the checked rows' own values stand in.
    """

    names: list[Hashable]
    filled: list[Hashable]  # the columns that were seldom empty
    ranges: dict[Hashable, tuple[float, float]]  # of the numbers, with a margin
    categories: dict[Hashable, pd.Index]

    @classmethod
    def of(cls, X: Features, labelled: Mask, preprocessor: TablePreprocessor | None) -> Self:
        """Describe the labelled rows of X."""
        table = preprocessor.read_cells(X) if preprocessor else _as_table(X)
        kinds = preprocessor.kinds_ if preprocessor else {}
        filled, ranges, categories = [], {}, {}
        for name, column in table[labelled].items():
            kind = kinds[name] if isinstance(kinds.get(name), str) else _plain_kind(column)
            if _is_empty(column).mean() < _OFTEN:
                filled.append(name)
            if kind == "number":
                low, high = _numbers(column).min(), _numbers(column).max()
                if low < high:  # or a rare flag that these rows lack would be far
                    ranges[name] = low - _MARGIN * (high - low), high + _MARGIN * (high - low)
            elif kind == "category" and not preprocessor:
                categories[name] = pd.Index(column.astype(str).unique())
        return cls(list(kinds or table.columns), filled, ranges, categories)

    def unlike(self, X: Features, preprocessor: TablePreprocessor | None) -> Mask:
        """Mark the cells (n, len(names)) that are missing, unknown or far."""
        table = self._read(X, preprocessor)
        unknown = preprocessor.unknown_cells(X) if preprocessor else {}
        marks = {name: np.zeros(len(table), dtype=bool) for name in self.names}
        for name, column in table.items():  # a fold's preprocessor may use other columns
            is_empty = _is_empty(column)
            if name in self.filled:
                marks[name] |= is_empty
            if name in unknown:
                marks[name] |= unknown[name].to_numpy() & ~is_empty
            if name in self.categories:
                marks[name] |= ~column.astype(str).isin(self.categories[name]).to_numpy()
            if name in self.ranges:
                numbers, (low, high) = _numbers(column).to_numpy(), self.ranges[name]
                marks[name] |= (numbers < low) | (numbers > high)
        return np.column_stack(list(marks.values()))

    def warn_if_most_are(self, unlike: Mask) -> None:
        """Name the columns that send most rows to a person, such as a rising record number."""
        is_cause = unlike.sum(axis=0) > max(MANY, len(unlike) / 2)
        if names := list(compress(self.names, is_cause)):
            warnings.warn(
                f"{unlike.any(axis=1).sum():,} of {len(unlike):,} rows go to a person, since their "
                f"{listing(names)} is missing, new to the model or beyond the checked rows' range. "
                "If it will always be so, leave that column out.",
                NoPromiseWarning,
                stacklevel=3,
            )

    def _read(self, X: Features, preprocessor: TablePreprocessor | None) -> pd.DataFrame:
        if preprocessor:
            return preprocessor.read_cells(X)
        table = _as_table(X)
        by_name = isinstance(self.names[0], str) and isinstance(table.columns[0], str)
        return table.reindex(columns=self.names) if by_name else table.set_axis(self.names, axis=1)


def _as_table(X: Features) -> pd.DataFrame:
    """A sparse row is only its largest size, or a gap if it is empty."""
    if sparse.issparse(X):
        sizes = abs(sparse.csr_matrix(X)).max(axis=1).toarray()
        return pd.DataFrame(np.where(sizes > 0, sizes, np.nan))
    return pd.DataFrame(as_pandas(X)).infer_objects()


def _plain_kind(column: pd.Series) -> str:
    """Tell numbers, dates, categories and the rest, in which a new value is common."""
    if column.dtype.kind in "fiuM":
        return "date" if column.dtype.kind == "M" else "number"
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
