"""Decide what each column of a table holds, and warn of the doubtful."""

import re

import numpy as np
import pandas as pd

from slem._cells.numbers import means_no_number, readings
from slem._preprocessing.categories import Categories
from slem._preprocessing.dates import MONTH_AND_YEAR, TIME, Dates, order_of
from slem._preprocessing.numbers import Empty, Numbers, warn
from slem._preprocessing.text import Text, count_words

_NUMERIC = {"boolean", "decimal", "floating", "integer", "mixed-integer-float", "timedelta"}
_CALLED_ID = re.compile(r"(?i:(^|[\W_])id)$|[a-z]I[dD]$")
_SAMPLE = 500  # different values that are enough to judge a column by
_NEARLY_ALL = 0.9
_AS_CATEGORY = "with .astype('category') if its values are categories"
# Like 03.05.24, but so are versions, school years and lap times, of which only some pass for dates.
_CODE = re.compile(r"(?=.{,8}$)\d+(?:[-/.:]\d+)+")
_MOST_CODES = 0.05  # for each date
_YEAR_AND_TIME = r"(?=.*(?:19|20)\d\d)(?=.*\d[:.hT_]\d\d).{12,40}"
_LIKE_A_DATE = re.compile(rf"{_YEAR_AND_TIME}|(?:\S+ )?\d\d?\.? (?:de )?\S+ (?:de )?(?:19|20)\d\d")


def kind_of(column: pd.Series) -> Numbers | Categories | Text:
    """Choose how to read a training column. One of categorical dtype always holds categories."""
    if column.isna().all():
        return Empty()
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return Dates()
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Categories.learn(column)
    if column.dtype.kind in "biufm" or pd.api.types.infer_dtype(column) in _NUMERIC:
        if column.dtype.kind in "iuf" and _numbers_rows(Numbers().read(column), column.name):
            warn(column, "numbers the rows, so it looks like an identifier. If it is, drop it.")
        return Numbers()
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
    """Take a column for dates, or for times of day, if most of its different values are."""
    cells = [cell for cell in counts.index if cell and not means_no_number(cell)]
    sample = cells[:_SAMPLE]
    only_times = sum(bool(TIME.fullmatch(cell)) for cell in sample) > len(sample) / 2
    is_date = np.isfinite(Dates(only_times=only_times).instants(sample))
    is_code = np.array([_CODE.fullmatch(cell) for cell in sample], dtype=bool)
    are_codes = is_code[is_date].all() and is_code[~is_date].sum() > _MOST_CODES * is_date.sum()
    if are_codes or is_date.sum() <= len(sample) / 2:
        return None
    months = list(filter(None, map(MONTH_AND_YEAR.fullmatch, cells)))
    if months and all(int(month[1]) <= 31 for month in months):
        warn(
            column,
            f"holds dates such as {months[0][0]!r}, which are read as a month and a year. If the "
            "number is a day, add the year.",
        )
    return Dates(order=order_of(column, cells), only_times=only_times)


def _as_words(column: pd.Series, counts: pd.Series) -> Text | Categories:
    sample = list(counts.index[:_SAMPLE])
    words = np.mean([count_words(cell) for cell in sample])
    unique = (counts == 1).sum() / counts.sum()  # about the chance that a new row's value is new
    wordy = words >= 1.5 and len(counts) >= 10 and unique >= 0.25
    if len(counts) >= 20 and (doubt := _misread(sample)):
        warn(column, doubt)
    elif (wordy or (words >= 3 and len(counts) > 100)) and (text := Text.learn(column)):
        return text
    elif len(counts) >= 20 and unique > _NEARLY_ALL:
        warn(
            column,
            f"has {len(counts):,} different values in {counts.sum():,} rows, so it looks like an "
            "identifier, which says nothing about a new row. Drop it, or convert it "
            f"{_AS_CATEGORY}.",
        )
    return Categories.learn(column)


def _misread(cells: list[str]) -> str | None:
    """Describe a column of numbers or dates that a "?", a unit or a language has left as text."""
    if sum(bool(readings(cell)) for cell in cells) >= _NEARLY_ALL * len(cells):
        stray = next((f", with {cell!r} among them" for cell in cells if not readings(cell)), "")
        found, way_out = f"numbers as text{stray}", "slem.datasets.load and its missing_values"
    elif sum(bool(_LIKE_A_DATE.fullmatch(cell)) for cell in cells) >= _NEARLY_ALL * len(cells):
        found, way_out = f"unknown dates such as {cells[0]!r}", "pandas.to_datetime and a format"
    else:
        return None
    return (
        f"holds {found}, so each of its values becomes a category. Convert it with {way_out}, or "
        f"{_AS_CATEGORY}."
    )
