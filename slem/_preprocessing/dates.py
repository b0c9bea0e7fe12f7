"""Turn dates and times, typed or as text, into numbers."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Self

import numpy as np
import pandas as pd

from slem._cells.numbers import means_no_number
from slem._core.types import Matrix
from slem._preprocessing.numbers import Numbers, seconds

ISO = "ISO8601"
MONTH_AND_YEAR = "%b-%y"  # as a spreadsheet writes it: Jan-20
_DAY = 86_400
_PERIODS = {"year": 365.2425 * _DAY, "week": 7 * _DAY, "day": _DAY}

# Where a column fits two formats, the earlier one wins.
_DATES = (
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y"),
    *("%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%Y年%m月%d日", "%d-%b-%Y", "%d-%b-%y"),
    *("%d %b %Y", "%d %b, %Y", "%b %d, %Y", "%b %d %Y", "%b %Y", "%b-%Y", MONTH_AND_YEAR),
)
_TIMES = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
_WITH_TIMES = (*_TIMES, *(f"{date} {time}" for date in _DATES for time in _TIMES))
# Only before a whole date, for in "Mon 12:30" the weekday is all that tells the day.
_WEEKDAY = re.compile(
    r"^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\.?,? +"
    r"(?=\d+[-/.]\w+[-/.]\d|\w+,? \w+,? \d{4})",
    re.IGNORECASE,
)
_LONG_MONTH = re.compile(
    r"\b(?:january|february|march|april|june|july|august|sept(?:ember)?|october|november|december)"
    r"\b",
    re.IGNORECASE,
)


def _shortened(cell: str) -> str:
    """Drop the weekday and cut the month's name to three letters, so that one format reads all."""
    return _LONG_MONTH.sub(lambda month: month[0][:3], _WEEKDAY.sub("", cell))


def formats_of(cell: str) -> list[str]:
    """List the formats in which a piece of text is a date or a time."""
    cell = _shortened(cell)
    if len(cell) > 40 or not re.search(r"\d\d", cell):
        return []
    if re.match(r"\d{4}-(0?[1-9]|1[0-2])-[0-3]?\d(?!\d)", cell):
        return [ISO]
    formats = []
    for candidate in _WITH_TIMES if re.search(r":\d\d", cell) else _DATES:
        with suppress(ValueError):
            datetime.strptime(cell, candidate)
            formats.append(candidate)
    return formats


def parse(cells: pd.Series, date_format: str) -> Matrix:
    """Return each text's seconds since 1970, or NaN if it is not in the format."""
    cells = cells.map(_shortened)
    times = seconds(pd.to_datetime(cells, format=date_format, errors="coerce", utc=True)).copy()
    for at in np.flatnonzero(np.isnan(times)):  # pandas 2 reads only the years 1678 to 2261
        with suppress(ValueError):
            cell = cells.iloc[at]
            time = (
                datetime.fromisoformat(cell)
                if date_format == ISO
                else datetime.strptime(cell, date_format)
            )
            times[at] = time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return times


@dataclass
class Dates(Numbers):
    """A column that gives the time elapsed, and its place in the year, the week and the day."""

    date_format: str = ISO
    zone: tzinfo | None = None
    cycles: tuple[str, ...] = ()

    @classmethod
    def learn(cls, column: pd.Series, date_format: str = ISO) -> Self:
        """Keep the cycles that the column covers most of, and in which it takes several places."""
        dates = cls(date_format=date_format, zone=getattr(column.dtype, "tz", None))
        local = dates._on_the_clock(dates.read(column))
        known = local[~np.isnan(local)]
        dates.has_gaps = len(known) < len(local)
        dates.cycles = tuple(
            name
            for name, period in _PERIODS.items()
            if np.ptp(known) >= 0.75 * period and np.ptp(known % period) > 0
        )
        return dates

    def read(self, column: pd.Series) -> Matrix:
        if isinstance(column.dtype, pd.PeriodDtype):
            column = column.dt.to_timestamp()
        if column.dtype.kind == "M":
            return seconds(column)
        codes, seen = pd.factorize(column)
        cells = pd.Series([str(cell).strip() for cell in seen], dtype=object)
        times = parse(cells, self.date_format)
        for at in np.flatnonzero(np.isnan(times)):
            if formats_of(cells[at]) == [ISO]:  # as a program writes a date that it has read
                times[at] = parse(cells[[at]], ISO)[0]
            if np.isnan(times[at]) and cells[at] and not means_no_number(cells[at]):
                raise ValueError(
                    f"Column {column.name!r} held dates in fit, in the format "
                    f"{self.date_format!r}, but now holds {cells[at]!r}. Convert it with "
                    "pandas.to_datetime, for fit too."
                )
        return np.append(times, np.nan)[codes]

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
