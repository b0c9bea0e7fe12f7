"""The forms of dates and times that are known, and the choice of one reading for a column.

A general parser would make a date of nearly anything, and guess whatever the cell leaves open.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import NamedTuple

import numpy as np

from slem._core.cells import SAMPLE, Unreadable
from slem._core.spelling import listing
from slem._core.types import Matrix

DAY = 86_400  # seconds

_MONTHS = [
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
]
_MONTH_NUMBERS = {name[:n]: at for at, name in enumerate(_MONTHS, 1) for n in (3, 4, None)}
_PARTS = {
    "YEAR": r"(?P<year>\d{4})",
    "YY": r"(?P<year>\d{4}|\d\d)",
    "MM": r"(?P<month>\d\d?)",
    "NAME": r"(?P<month>[a-z]{3,9})\.?",
    "DD": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
}
_DATES = [
    re.compile(re.sub("[A-Z]{2,}", lambda part: _PARTS[part[0]], form), re.IGNORECASE)
    for form in (
        r"YEAR[-/.年년] ?MM[-/.月월] ?DD[.日일]?",  # 2024/05/03
        r"(?P<day>\d\d?)(?P<mark>[-/.]) ?MM(?P=mark) ?YY",  # 03/05/2024, where the two may swap
        r"DD(?: of |\. |[-/ ])?NAME(?:, |[-/ ])?YY",  # 3 May 2024
        r"NAME[- ]DD(?:, ?|[- ])YY",  # May 3, 2024
        r"YEAR[-/年]MM月?",  # 2024-05
        r"MM[-/.]YEAR",  # 05/2024
        r"NAME,? YEAR",  # May 2024
        r"NAME-YY",  # May-24, as a spreadsheet writes a month
    )
]
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:$|[T ]\d\d:)|\d{8}T")
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thur?s?|fri|sat(?:ur)?|sun)(?:day)?\b\.?", re.I)
_TIME = re.compile(
    r"(?:^|T|,? (?:at |um |à |@ )?)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d(?:\.\d+)?))?(?: ?(?P<half>[aApP])\.? ?[mM]\b\.?| Uhr)?"
    r"(?: ?(?P<utc>GMT|UTC)? ?(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>\d\d))?"
    r"(?: \([\w ]+\))?| ?(?P<zone>[A-Z]\w+/[\w/]+|UTC|MSK|[A-Z]{0,4}[TZ])\b)?"
)
_SHORT_YEARS = {year % 100: year for year in range(1970, 2040)}  # those that leave no doubt
_DOTTED = re.compile(r"\d\d\.\d\d\.\d\d|\d\d?\. ?\d\d?\. ?\d{4}")  # by custom, the day is first
_DAY_NUMBER = re.compile(r"[2-5]\d{4}(?:[.,]\d+)?")  # a spreadsheet's count of days from 1900
# Like 03.05.24, but so are versions, school years and lap times, of which only some pass for dates.
_CODE = re.compile(r"(?=.{,8}$)\d+(?:[-/.:]\d+)+")
_MOST_CODES = 0.05  # for each date
# A day, a month and a year, or a time, in a form that is not known: 3 de mayo de 2024, 10.05 AM.
_LIKE_A_DATE = re.compile(
    r"(?:\w+,? )?\d\d?\.?[-/. ](?:de )?[\w.]+[-/. ](?:de )?(?:19|20)\d\d\b.{0,20}"
    r"|(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?:[ T_].{0,20})?|\d\d?\.\d\d ?(?i:[ap]m|uhr)"
)
_CONVERT = "convert the column with pandas.to_datetime and a format"


class DateForm(NamedTuple):
    """What the cells of a column must agree on."""

    order: str = ""  # "day" or "month": which comes first in 03/05/2024, if that is known
    zone: str = ""  # "UTC" for offsets from it, or the one name that all cells carry
    only_times: bool = False  # of day, with no date

    @property
    def reference(self) -> str:
        """Describe what the column's seconds are counted from."""
        what = "times of day" if self.only_times else "dates"
        return f"{what} in the zone {self.zone}" if self.zone else f"{what} with no zone"


class _Written(NamedTuple):
    """A cell taken apart."""

    cell: str
    instants: dict[str, float]  # seconds from 1970, under each order that gives a real date
    zone: str = ""
    only_time: bool = False
    date: str = ""  # as written, if it is in one of `_DATES`
    parts: Mapping[str, str] = {}  # that form's groups; with a "mark", the day and month may swap


def look_like_dates(cells: Sequence[str]) -> bool:
    """Say whether most of a column's different cells are dates or times, in any form."""
    sample = cells[:SAMPLE]
    dates = {cell for cell in sample if _take_apart(cell)}
    others = [cell for cell in sample if cell not in dates]
    n_codes = sum(bool(_CODE.fullmatch(cell)) for cell in others)
    if dates and all(map(_CODE.fullmatch, dates)) and n_codes > _MOST_CODES * len(dates):
        return False
    likes = [_LIKE_A_DATE, _DAY_NUMBER] if dates else [_LIKE_A_DATE]
    n_alike = sum(any(like.fullmatch(cell) for like in likes) for cell in others)
    return len(dates) + n_alike > len(sample) / 2


def read_dates(cells: Sequence[str], known: DateForm) -> tuple[Matrix, DateForm]:
    """Return each cell's seconds from 1970, and their form. Keep the `known` order, if any."""
    written = list(filter(None, map(_take_apart, cells)))
    if len(written) < len(cells):
        raise _no_date([cell for cell in cells if not _take_apart(cell)])
    if not written:
        return np.empty(0), known
    forms = [known._replace(zone=w.zone, only_times=w.only_time) for w in written]
    ((form, _),) = Counter(forms).most_common(1)
    for odd, its_form in zip(written, forms, strict=True):
        if its_form != form:
            raise Unreadable(
                odd.cell,
                f"among {form.reference}. Write them alike, and several zones as offsets (+02:00)",
            )
    order = _choose_order([w for w in written if "mark" in w.parts], known)
    instants = np.array([w.instants[order or "day"] for w in written])
    if np.isnan(instants).any():
        cell = cells[np.isnan(instants).argmax()]
        raise Unreadable(cell, f"whose century is unclear. Write the year out, or {_CONVERT}")
    return instants, form._replace(order=order)


def refuse_unclear_years(cells: Sequence[str]) -> None:
    """Refuse two-digit years that vary as days do, as in 23-01-31 or Jan-31."""
    short = [w for w in map(_take_apart, cells) if w and len(w.parts.get("year", "")) == 2]
    dates = [w for w in short if "mark" in w.parts or "day" not in w.parts]
    lasts = {int(w.parts["year"]) for w in dates}
    firsts = {w.parts.get("day", w.parts["month"]) for w in dates}
    middles_are_months = all(int(w.parts["month"]) <= 12 for w in dates if "mark" in w.parts)
    if len(lasts) > len(firsts) and max(lasts) <= 31 and middles_are_months:
        raise Unreadable(
            dates[0].date,
            "whose last number may be the year or the day. If it is the year, pass dayfirst=True "
            f"or False to make_preprocessor. If not, {_CONVERT}",
        )


def _no_date(cells: list[str]) -> Unreadable:
    if _DAY_NUMBER.fullmatch(cells[0]):
        return Unreadable(
            cells[0], "which may be a spreadsheet's number for a day. Format those cells as dates"
        )
    return Unreadable(
        cells[0],
        f"which is no date in a known form. Correct it, or {_CONVERT}, or pass "
        f"missing_values=[{listing(cells[:3])}] to load if that marks a gap",
    )


def _choose_order(dates: list[_Written], known: DateForm) -> str:
    """Return which of the day and the month comes first, or "" if it makes no difference."""
    orders = [known.order] if known.order else ["day", "month"]
    misfits = {order: [w.cell for w in dates if order not in w.instants] for order in orders}
    best = min(orders, key=lambda order: len(misfits[order]))
    if misfits[best]:
        raise Unreadable(misfits[best][0], f"among dates with the {best} first. Write them alike")
    if sum(not cells for cells in misfits.values()) == 1:
        return best
    unclear = [w for w in dates if w.instants["day"] != w.instants["month"]]
    for w in unclear:
        if not _DOTTED.fullmatch(w.date):
            raise Unreadable(
                w.cell,
                "where the day or the month may come first. Pass dayfirst=True or dayfirst=False "
                "to make_preprocessor",
            )
    return "day" if unclear else ""


def _take_apart(cell: str) -> _Written | None:
    """Return None for a cell that is in no known form, or names no real date."""
    if _ISO.match(cell):
        with suppress(ValueError):  # it may still be known, with "PM" or the name of a zone
            time = datetime.fromisoformat(cell)
            instant = time.replace(tzinfo=time.tzinfo or UTC).timestamp()
            return _Written(cell, {"day": instant, "month": instant}, "UTC" if time.tzinfo else "")
    text, elapsed, zone = " ".join(unicodedata.normalize("NFKC", cell).split()), 0.0, ""
    if clock := _TIME.search(text):
        text = text[: clock.start()] + text[clock.end() :]
        elapsed, zone = _time_of_day(clock)
        is_span = clock["sign"] == "-" and not (clock["second"] or clock["utc"])  # 9:00-12:00
        if not text and not is_span:
            return _Written(cell, {"day": elapsed, "month": elapsed}, zone, only_time=True)
    text = _WEEKDAY.sub("", text).strip(" ,")
    match = next(filter(None, (form.fullmatch(text) for form in _DATES)), None)
    if not match or not (days := _days(match.groupdict())):
        return None
    instants = {order: DAY * day + elapsed for order, day in days.items()}
    return _Written(cell, instants, zone, date=text, parts=match.groupdict())


def _time_of_day(clock: re.Match[str]) -> tuple[float, str]:
    """Return the seconds since midnight, in UTC if there is an offset, and the zone."""
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"] in "pP")
    minutes = 60 * hour + int(clock["minute"])
    if clock["sign"]:
        offset = 60 * int(clock["hours"]) + int(clock["minutes"] or 0)
        minutes += offset if clock["sign"] == "-" else -offset
    is_utc = clock["sign"] or clock["zone"] in ("Z", "GMT")
    return 60 * minutes + float(clock["second"] or 0), "UTC" if is_utc else clock["zone"] or ""


def _days(parts: dict[str, str]) -> dict[str, float]:
    """Count the days from 1970 under each order that gives a date. An unclear century gives NaN."""
    day, name, year = int(parts.get("day", 1)), parts["month"].lower(), int(parts["year"])
    month = int(name) if name.isdigit() else _MONTH_NUMBERS.get(name, 0)
    readings = {"day": (month, day), "month": (day, month) if "mark" in parts else (month, day)}
    is_clear = len(parts["year"]) == 4 or year in _SHORT_YEARS
    if len(parts["year"]) == 2:
        year = _SHORT_YEARS.get(year, 2000 + year)
    days = {}
    for order, month_and_day in readings.items():
        with suppress(ValueError):
            elapsed = date(year, *month_and_day) - date(1970, 1, 1)
            days[order] = elapsed.days if is_clear else np.nan
    return days
