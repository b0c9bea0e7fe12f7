"""Decide what each column of a table holds, and warn of the doubtful."""

import re
import warnings

import numpy as np
import pandas as pd

from slem._cells.numbers import means_no_number, readings
from slem._preprocessing.categories import Categories
from slem._preprocessing.dates import MONTH_AND_YEAR, Dates, formats_of, parse
from slem._preprocessing.numbers import Empty, Numbers
from slem._preprocessing.text import Text, count_words

Kind = Numbers | Categories | Text

_NUMERIC = {"boolean", "decimal", "floating", "integer", "mixed-integer-float", "timedelta"}
_CALLED_ID = re.compile(r"(?i:(^|[\W_])id)$|[a-z]I[dD]$")
_SAMPLE = 500  # different values that are enough to judge a column by
_AS_CATEGORY = "with .astype('category') if its values are categories"


def _warn(column: pd.Series, doubt: str) -> None:
    warnings.warn(f"Column {column.name!r} {doubt}", stacklevel=4)


def kind_of(column: pd.Series) -> Kind:
    """Learn how to read a training column. One of categorical dtype always holds categories."""
    gaps = column.isna().to_numpy()
    if gaps.all():
        return Empty()
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return Dates.learn(column)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Categories.learn(column)
    if column.dtype.kind in "biufm" or pd.api.types.infer_dtype(column) in _NUMERIC:
        kind = Numbers(has_gaps=bool(gaps.any()))
        if column.dtype.kind in "iuf" and _numbers_rows(kind.read(column), column.name):
            _warn(column, "numbers the rows, so it looks like an identifier. If it is, drop it.")
        return kind
    counts = column.dropna().astype(str).str.strip().value_counts(sort=False)
    return _as_dates(column, counts) or _as_words(column, counts)


def _numbers_rows(numbers: np.ndarray, name: object) -> bool:
    """Tell whether these are different whole numbers, called an ID or nearly consecutive."""
    n = len(numbers)
    if n < 20 or (numbers % 1).any():
        return False
    consecutive = n >= 50 and np.ptp(numbers) < 2 * n  # a fold leaves some out
    return bool((consecutive or _CALLED_ID.search(str(name))) and len(np.unique(numbers)) == n)


def _as_dates(column: pd.Series, counts: pd.Series) -> Dates | None:
    cells = pd.Series([c for c in counts.index if c and not means_no_number(c)], dtype=object)
    formats = dict.fromkeys(name for cell in cells[:3] for name in formats_of(cell))
    times = {name: parse(cells, name) for name in formats}
    fitting = [name for name in formats if not np.isnan(times[name]).any()]
    if not fitting:
        return None
    if any((times[name] != times[fitting[0]]).any() for name in fitting):
        _warn(
            column,
            f"holds dates such as {cells[0]!r}, which are read with the day first. If the month "
            "comes first, convert it with pandas.to_datetime.",
        )
    if fitting[0] == MONTH_AND_YEAR and all(int(cell[-2:]) <= 31 for cell in cells):
        _warn(
            column,
            f"holds dates such as {cells[0]!r}, which are read as a month and a year. If the "
            "number is a day, convert it with pandas.to_datetime.",
        )
    return Dates.learn(column, fitting[0])


def _as_words(column: pd.Series, counts: pd.Series) -> Text | Categories:
    sample = list(counts.index[:_SAMPLE])
    words = np.mean([count_words(cell) for cell in sample])
    unique = (counts == 1).sum() / counts.sum()  # about the chance that a new row's value is new
    wordy = words >= 1.5 and len(counts) >= 10 and unique >= 0.25
    if len(counts) >= 20 and (doubt := _misread(sample)):
        _warn(column, doubt)
    elif (wordy or (words >= 3 and len(counts) > 100)) and (text := Text.learn(column)):
        return text
    elif len(counts) >= 20 and unique > 0.9:
        _warn(
            column,
            f"has {len(counts):,} different values in {counts.sum():,} rows, so it looks like an "
            "identifier, which says nothing about a new row. Drop it, or convert it "
            f"{_AS_CATEGORY}.",
        )
    return Categories.learn(column)


def _misread(cells: list[str]) -> str | None:
    """Describe a column of numbers or dates that a "?" or a unit has turned into text."""
    kinds = {
        "numbers": (readings, "slem.datasets.load or pandas.to_numeric(errors='coerce')"),
        "dates": (formats_of, "pandas.to_datetime(errors='coerce')"),
    }
    for what, (read, way_out) in kinds.items():
        others = []
        for cell in cells:
            if not read(cell):
                others.append(cell)
            if len(others) > len(cells) / 10:
                break
        else:
            stray = f", with {others[0]!r} among them" if others else ""
            return (
                f"holds {what} as text{stray}, so each of its values becomes a category. "
                f"Convert it with {way_out}, or {_AS_CATEGORY}."
            )
    return None
