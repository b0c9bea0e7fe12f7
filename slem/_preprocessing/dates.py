"""Turn dates and times, typed or as text, into numbers. dateutil reads the text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Literal

import numpy as np
import pandas as pd
from dateutil import parser

from slem._cells.numbers import means_no_number
from slem._core.types import Matrix
from slem._preprocessing.numbers import Numbers, seconds, warn

Order = Literal["day", "month"] | None  # which comes first in 03/05/2024, if that is known

_DAY = 86_400
_PERIODS = {"year": 365.2425 * _DAY, "week": 7 * _DAY, "day": _DAY}
_NO_YEAR = datetime(2, 1, 1)  # fills in what a cell leaves out, where dateutil would use today
_DAY_AND_MONTH = re.compile(r"(?<![-/.\d])(\d\d?)([-/.]) ?(\d\d?)\2 ?(?:\d\d){1,2}(?!\.?\d)")
_DOTTED = re.compile(r"\d\d\.\d\d\.\d\d|.*\. ?\d{4}")  # by custom, the day is first
_YEAR_FIRST = re.compile(r"\d{4}(?:(?:[-/.] ?\d\d?){2}|-\d\d?$|[年년])")
_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
# dateutil reads GMT+1 as an hour behind, and refuses "(Central European Time)" or "Europe/Oslo".
_ZONE_NAME = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)| \([A-Z][a-z ][^(]*\)$|[ \[][A-Z]\w+/[A-Z]\S+$")
MONTH_AND_YEAR = re.compile(r"[A-Za-z]+-(\d\d)")  # as a spreadsheet writes it: Jan-20
TIME = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s?(?:[ap]\.?m\.?)?", re.IGNORECASE)


class _Words(parser.parserinfo):
    """dateutil's vocabulary, with more words to pass over."""

    JUMP = (*parser.parserinfo.JUMP, "tues", "thur", "thurs", "um", "uhr", "à", *"@年月日년월일")

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Follow POSIX, in which 69 is 1969. dateutil's own choice moves with today's date."""
        is_whole = century_specified or year >= 100
        return year if is_whole else datetime.strptime(f"{year:02}", "%y").year


_PARSER = parser.parser(_Words())


def _instant(cell: str, order: Order = None) -> float:
    """Return the seconds from 1970 to a date, or NaN. A zone counts if it is an offset."""
    numeric = _DAY_AND_MONTH.search(cell)
    if not (numeric or _YEAR_FIRST.search(cell) or _MONTH.search(cell)):
        return np.nan  # dateutil would make a date of 7, or of 1,3,5
    try:
        time = _parse(cell, day_first=bool(numeric) and order == "day")
        elapsed = time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return np.nan
    # dateutil tries the other order, unasked, where ours gives no date.
    swapped = numeric and order and getattr(time, order) != int(numeric[1])
    return np.nan if swapped or time.year == _NO_YEAR.year else elapsed


def _parse(cell: str, day_first: bool) -> datetime:
    try:
        return datetime.fromisoformat(cell)  # the commonest form, read far faster
    except ValueError:
        text = f"1-{cell}" if MONTH_AND_YEAR.fullmatch(cell) else _ZONE_NAME.sub(" ", cell)
        return _PARSER.parse(text, _NO_YEAR, dayfirst=day_first, tzinfos=lambda _, offset: offset)


def order_of(column: pd.Series, cells: Iterable[str]) -> Order:
    """Let numbers above 12 tell the day from the month. If none does, warn and guess the day."""
    dates = list(filter(None, map(_DAY_AND_MONTH.search, cells)))
    day_first = sum(int(date[1]) > 12 >= int(date[3]) for date in dates)
    month_first = sum(int(date[3]) > 12 >= int(date[1]) for date in dates)
    if month_first > day_first:
        return "month"
    unclear = [d[0] for d in dates if int(d[1]) != int(d[3]) and not _DOTTED.fullmatch(d[0])]
    if unclear and not day_first:
        warn(
            column,
            f"holds dates such as {unclear[0]!r}, which are read with the day first. If the month "
            "comes first, convert it with pandas.to_datetime(..., format='mixed').",
        )
    return "day" if dates else None


@dataclass
class Dates(Numbers):
    """A column that gives the time elapsed, and its place in the year, the week and the day."""

    order: Order = None
    only_times: bool = False  # of day, with no date
    zone: tzinfo | None = None
    cycles: tuple[str, ...] = ()

    def learn(self, column: pd.Series) -> Matrix:
        """Keep the cycles that the column covers most of, and in which it takes several places."""
        numbers = super().learn(column)
        self.zone = getattr(column.dtype, "tz", None)
        known = self._on_the_clock(numbers[~np.isnan(numbers)])
        self.cycles = tuple(
            name
            for name, period in _PERIODS.items()
            if np.ptp(known) >= 0.75 * period and np.ptp(known % period) > 0
        )
        return numbers

    def read(self, column: pd.Series) -> Matrix:
        if isinstance(column.dtype, pd.PeriodDtype):
            column = column.dt.to_timestamp()
        if column.dtype.kind == "M":
            return seconds(column)
        codes, seen = pd.factorize(column)
        cells = [str(cell).strip() for cell in seen]
        order = self.order or order_of(column, cells)
        times = self.instants(cells, order)
        unread = (cells[at] for at in np.flatnonzero(np.isnan(times)))
        if strays := [cell for cell in unread if cell and not means_no_number(cell)]:
            held = f"dates with the {order} first" if order else "dates"
            others = f"{len(strays):,} other value(s), such as {strays[0][:80]!r}"
            warn(column, f"holds {held}, but also {others}. These are taken for gaps.")
        return np.append(times, np.nan)[codes]

    def instants(self, cells: list[str], order: Order = None) -> Matrix:
        """Return each text's seconds from 1970, or NaN."""
        if self.only_times:
            cells = [f"1900-01-01 {cell}" if TIME.fullmatch(cell) else "" for cell in cells]
        return np.array([_instant(cell, order) for cell in cells])

    def extras(self, numbers: Matrix) -> dict[str, Matrix]:
        """Put each cycle on a circle, so that December lies beside January. A gap is its centre."""
        columns, local = {}, self._on_the_clock(numbers)
        for name in self.cycles:
            angle = 2 * np.pi * (local / _PERIODS[name] % 1)
            for wave in (np.sin, np.cos):
                columns[f":{name}_{wave.__name__}"] = (1 + np.nan_to_num(wave(angle))) / 2
        return columns | super().extras(numbers)

    def _on_the_clock(self, numbers: Matrix) -> Matrix:
        if self.zone is None:
            return numbers
        times = pd.to_datetime(pd.Series(numbers).round(), unit="s", utc=True)
        return seconds(times.dt.tz_convert(self.zone).dt.tz_localize(None))
