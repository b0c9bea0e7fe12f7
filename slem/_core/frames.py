"""Read polars and Arrow tables as pandas ones, without needing either."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

# Marks, in `attrs`, predictions whose index only counts their rows because X had none.
NO_INDEX = "rows_by_position"


def _library(data: object) -> str:
    return type(data).__module__.partition(".")[0]


def is_polars(data: object) -> bool:
    """Tell whether `data` is a polars DataFrame or Series."""
    return _library(data) == "polars"


def as_pandas(data: Any) -> Any:
    """Return another library's table or column in pandas, with its names and types.

    Anything else comes back as it is.
    """
    if _library(data) == "pyarrow":
        return data.to_pandas()
    if not is_polars(data):
        return data
    if hasattr(data, "collect"):
        raise ValueError("A polars LazyFrame holds no values yet. Call .collect() on it.")
    if hasattr(data, "get_columns"):
        return pd.DataFrame({column.name: _from_polars(column) for column in data.get_columns()})
    return _from_polars(data)


def _from_polars(column: Any) -> pd.Series:
    """Convert one column. Its own `to_pandas` would need pyarrow."""
    kind, name = column.dtype.base_type().__name__, column.name or None
    if kind == "Enum":
        dtype = pd.CategoricalDtype(column.dtype.categories.to_list(), ordered=True)
        return pd.Series(column.to_list(), dtype=dtype, name=name)
    if kind == "Categorical":
        return pd.Series(column.to_list(), dtype="category", name=name)
    if column.null_count() and (kind == "Boolean" or column.dtype.is_integer()):
        return pd.Series(pd.array(column.to_list()), name=name)  # NumPy would make floats
    return pd.Series(column.to_numpy(), name=name)


def to_polars(columns: Sequence[Any], schema: Any) -> Any:
    """Make a polars DataFrame of NumPy columns, with the names and types of a polars schema."""
    import polars

    series = []
    for values, (name, dtype) in zip(columns, schema.items(), strict=True):
        cells = values if values.dtype.kind in "biuf" else pd.Series(values).tolist()
        series.append(polars.Series(name, cells).cast(dtype))
    return polars.DataFrame(series)


def row_index(X: Any) -> pd.Index | None:
    """Return the user's pandas index, which `make_preprocessor` also leaves on a sparse matrix."""
    if not isinstance(X, pd.DataFrame | pd.Series):
        return getattr(X, "row_index", None)
    only_counts = X.attrs.get(NO_INDEX) and X.index.equals(pd.RangeIndex(len(X)))
    return None if only_counts else X.index


def take_rows(table: Any, rows: Any) -> Any:
    """Copy rows by position from a list, an array, a CSR matrix or a frame. None stays None."""
    if table is None:
        return None
    if isinstance(table, list | tuple):
        return [table[row] for row in rows]
    return table.iloc[rows] if hasattr(table, "iloc") else table[rows]
