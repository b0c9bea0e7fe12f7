"""The ways in which a column of text can spell numbers: marks, signs and units."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from slem._core.cells import MANY, Cells, Unreadable
from slem._core.spelling import listing
from slem._core.types import Matrix


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d++|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})++)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{decimal}]\d*+)?|[{decimal}]\d++)(?:[eE][+-]?\d++)?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_PLAIN = re.compile(r"-?[0-9]++(?:[.,][0-9]++)?(?:e[+-][0-9]++)?")
_TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

_CURRENCY = re.compile(r"[A-Z]{0,2}[$£¥\u20a0-\u20c0]|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)")
# How accountants write a negative, and a zero. A whole number before a dash may be a grade.
_IN_BRACKETS = re.compile(r"([^()\d]*+)\(([^()]++)\)([^()\d]*+)")
_MINUS_LAST = re.compile(r"(\D*+[\d.,'’ ]*[.,]\d++)-( \D++)?")
_DASH_FOR_ZERO = re.compile(rf"({_CURRENCY.pattern}) *+-|- *+({_CURRENCY.pattern})")
_QUANTITY = re.compile(
    rf"(?P<sign>[+-]?)(?P<before>{_CURRENCY.pattern})? ?"
    r"(?P<digits>[+-]?(?:[\d.,'’]| (?=\d))++(?:[eE][+-]?\d++)?)"
    r"(?P<space> ?)(?P<after>(?:(?:sq|cu|fl)\.? )?\S{0,12})"
)
# What follows the number in a rank, a time, a code (2019 Q1) or a date.
_NOT_A_UNIT = re.compile(
    r"st|nd|rd|th|[ap]\.?m\.?|(?!m[23])[a-z]\d+|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?",
    re.IGNORECASE,
)
# Without a space only these are units, for 12A, 3f2 and 5k are more often codes.
_ATTACHED_UNIT = re.compile(r"[gmshlLVW]|m[23]|[^\x00-\x7f]|[%‰°/][^\d]*|[^\W\d_][^\d+-]+[23]?")
# Units that multiply the number, so that a bare number is on another scale.
_SCALE = re.compile(
    rf"[%‰k]|k[$£€]|(?:{_CURRENCY.pattern})(?:[kKmMB]|mn|bn)|.*(?:thousand|illion).*"
)

_PADDED_OR_LONG = re.compile(r"0\d+|\d{16,}")  # a float would lose the zeros, or the last digits
_MONTH_AND_YEAR = re.compile(r"(?:0?[1-9]|1[0-2])\.(?:19|20)\d\d")
_BOUND = re.compile(r"[<>≤≥]=? ?\d+\D*|\d+ ?(?:\+|or |-\d+)\D*")  # < 1 year, 3+, 5 or more, 6-10
_OPTION = re.compile(r"0|[1-9]\d{0,3}")
_NO_ANSWER = re.compile(r"-\d+|99+\d")  # as surveys code it: -1, -99, 998, 9999
_NOTATION = "slem.notation"  # the key in a table's attrs
_MOST_OPTIONS = 100
_MOST_UNITS = 5
_OUTNUMBER = 5  # times as many numbers as words make the words slips, however else they compare


class Notation(NamedTuple):
    """How a column wrote its numbers, which their values no longer show."""

    unit: str = ""
    mark: str = ""  # the decimal mark, if anything tells it
    unclear: bool = False  # a cell such as 1.200 has two readings, and the caller chose neither
    assumed: bool = False  # nor does another cell of the column settle it
    gaps: Sequence[str] = ()  # the words that became NaN, with "" if blanks stand beside them

    def conflict(self, later: "Notation") -> str | None:
        """Say why the numbers of a later table cannot be set beside these, if they cannot."""
        units = {self.unit, later.unit}
        if len(units) > 1 and ("" not in units or any(map(_SCALE.fullmatch, units))):
            return f"had the unit {self.unit!r} in fit, and now has {later.unit!r}. Convert it."
        if later.unclear and self.mark not in ("", later.mark) and (self.assumed or later.assumed):
            return (
                f"was read with decimal={self.mark!r} in fit, and now with {later.mark!r}, so a "
                "cell such as 1.200 differs 1,000-fold. Pass each file's decimal mark to load."
            )
        return None


def record(X: pd.DataFrame, notations: Mapping[str, Notation]) -> None:
    """Store the notations as one string, for pandas copies ``attrs`` deeply at every step."""
    X.attrs[_NOTATION] = json.dumps(notations)


def noted_columns(X: pd.DataFrame) -> list[pd.Series]:
    """Return a table's columns, each with only its own notation in ``attrs``."""
    stored, bare = json.loads(X.attrs.get(_NOTATION, "{}")), X.copy(deep=False)
    bare.attrs = {}
    columns = [column for _, column in bare.items()]
    for column in columns:
        column.attrs = {_NOTATION: stored[column.name]} if column.name in stored else {}
    return columns


def notation_of(column: pd.Series) -> Notation | None:
    """Return how one of the `noted_columns` was written, if it came from ``load``."""
    return Notation(*column.attrs[_NOTATION]) if column.attrs else None


class Quantity(NamedTuple):
    """A cell taken apart: ``($1,200.00)`` has the number ``-1,200.00`` and the unit ``$``."""

    number: str
    unit: str


def is_number(cell: str) -> bool:
    """Say whether a cell is a bare number under either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def as_quantity(cell: str) -> Quantity | None:
    """Split a cell into its number and its unit, which may be empty. Return None for a word."""
    if _PLAIN.fullmatch(cell):
        return Quantity(cell, "")
    cell, minus = _in_ascii(cell), ""
    if zero := _DASH_FOR_ZERO.fullmatch(cell):
        return Quantity("0", zero[1] or zero[2])
    if negative := _IN_BRACKETS.fullmatch(cell) or _MINUS_LAST.fullmatch(cell):
        cell, minus = "".join(negative.groups("")).strip(), "-"
    match = _QUANTITY.fullmatch(cell)
    if not match or not is_number(number := minus + match["sign"] + match["digits"]):
        return None
    after, attached = match["after"], not (match["space"] or match["before"])
    if after and (number.endswith(".") or not _is_unit(after, attached)):  # 1. White is a label
        return None
    singular = after.removesuffix("s") if len(after) > 2 else after  # 1 day, 2 days; not m, ms
    return Quantity(number, (match["before"] or "") + singular)


def _in_ascii(cell: str) -> str:
    """Replace no-break spaces, full-width digits and the typographic minus or dash."""
    if cell.isascii():
        return cell
    # Not NFKC on everything, which would read 10² as 102.
    return "".join(
        c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c)
        for c in re.sub("[−–]", "-", cell)
    )


def _is_unit(text: str, attached: bool) -> bool:
    if _CURRENCY.fullmatch(text):
        return True
    if _NOT_A_UNIT.fullmatch(text) or not (text[0].isalpha() or text[0] in "%‰°/"):
        return False
    return not attached or bool(_ATTACHED_UNIT.fullmatch(text))


def _to_floats(numbers: Sequence[str], mark: str, unit: str = "") -> Matrix:
    """Convert numbers under a decimal mark. A percentage becomes a fraction."""
    plain = "\n".join(numbers).translate(_TO_PYTHON[mark]).split()
    if unit != "%":
        return np.array(plain, dtype=np.float64)
    # Move the decimal point, for in floats 1.1 / 100 is not 0.011.
    return np.array([float(n) / 100 if "e" in n.lower() else float(f"{n}e-2") for n in plain])


def readings(cell: str) -> set[float]:
    """Return every number that a cell could be read as: none, one, or two for ``1,200``."""
    quantity = as_quantity(cell)
    if quantity is None:
        return set()
    marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(quantity.number)]
    return {_to_floats([quantity.number], mark, quantity.unit).item() for mark in marks}


class Numerals:
    """A column of text, taken apart once to tell whether it holds numbers, and to read them."""

    def __init__(self, column: pd.Series) -> None:
        self.cells = Cells(column)
        self._quantities: dict[str, Quantity] = {}
        self._words: list[str] = []
        for cell in self.cells.texts:
            if quantity := as_quantity(cell):
                self._quantities[cell] = quantity
            else:
                self._words.append(cell)
        self._units = {unit: cell for cell, (_, unit) in self._quantities.items() if unit}

    def are_numbers(self) -> bool:
        """Say whether the column is meant as numbers, even if some cells cannot be read."""
        texts = self.cells.texts
        if not self._quantities or any(map(_PADDED_OR_LONG.fullmatch, texts)):
            return False
        if all(map(_MONTH_AND_YEAR.fullmatch, self._quantities)):
            return False
        if not self._words and len(self._units) <= 1:
            return True
        if self._are_choices() or len(self._tick_lists()) > 1:
            return False
        # A few units measure one thing. With many, they are words: 12 Elm, 3 Oak, 2.1 Clerks.
        are_units = len(self._units) <= min(_MOST_UNITS, max(2, len(self._quantities) / 2))
        is_word = np.array(
            [
                (q := self._quantities.get(c)) is None or bool(q.unit and not are_units)
                for c in texts
            ]
        )
        words, numbers = self.cells.counts[is_word], self.cells.counts[~is_word]
        # One word such as "unknown" may fill most of a column whose other cells are measurements.
        shares = len(numbers) / max(len(words), 1), numbers.sum() / max(words.sum(), 1)
        return bool(min(shares) >= 1 or max(shares) > _OUTNUMBER)

    def _are_choices(self) -> bool:
        """Say whether a few whole numbers are worded as answers: 1, 2, 3+, or 6 months, 1 year."""
        if len(self._quantities) > MANY or not all(
            n.isdigit() for n, _ in self._quantities.values()
        ):
            return False
        in_plural = {cell.endswith("s") for cell, (_, unit) in self._quantities.items() if unit}
        return len(in_plural) == 2 or all(map(_BOUND.fullmatch, self._words))

    def _tick_lists(self) -> dict[str, list[int]]:
        """Return the cells that list several options, if every cell could be ticked options."""
        answers = {}
        for cell in self.cells.texts:
            if not _NO_ANSWER.fullmatch(cell):
                parts = re.split(r"[,;|] ?", cell)
                if not all(map(_OPTION.fullmatch, parts)) or len(set(parts)) < len(parts):
                    return {}
                answers[cell] = [int(part) for part in parts]
        lists = {cell: answer for cell, answer in answers.items() if len(answer) > 1}
        if not lists:
            return {}
        firsts = {answer[0] for answer in answers.values()}
        # The options that never come first are what may be decimals: 39,1 or 1,82 or 0,5.
        others = [(a[0], a[-1]) for a in lists.values() if a[-1] not in firsts]
        n_far = sum(last - first > MANY for first, last in others)
        are_decimals = (
            any(first > last for first, last in others)
            or n_far >= len(lists) / 2  # a few may be codes, such as 97 for "other"
            or (0 in firsts and "0" not in answers)
            or max(firsts) - min(firsts) > _MOST_OPTIONS
        )
        return {} if are_decimals else lists

    def ticks(self, comma_is_decimal: bool = False) -> str | None:
        """Return a cell such as 1,3, if it may be two ticked options and not a number.

        Where the comma is known as a decimal mark, each option must also come first in some cell.
        """
        lists = self._tick_lists()
        if lists and comma_is_decimal:
            firsts = {cell.split(",")[0] for cell in self.cells.texts}
            if not all(str(answer[-1]) in firsts for answer in lists.values()):
                return None
        return next(iter(lists), None)

    def refuse_ticks(self, comma_is_decimal: bool = False) -> None:
        """Refuse a column that may hold ticked options."""
        if cell := self.ticks(comma_is_decimal):
            raise Unreadable(
                cell,
                "which may be a number or a list of ticked options. For a number, name the "
                "decimal mark to load, with decimal=',' or decimal='.'",
            )

    def refuse_strays(self) -> None:
        """Refuse a word among the numbers, a second unit, or 4 beside 39 mm."""
        if self._words:
            raise Unreadable(
                self._words[0],
                f"among numbers. Correct it, or pass missing_values=[{listing(self._words[:5])}] "
                "to load if that marks a gap",
            )
        for unit, example in self._units.items():
            for cell, quantity in self._quantities.items():
                may_be_bare = _CURRENCY.fullmatch(unit) or not quantity.number.strip("0.,")
                if quantity.unit != unit and (quantity.unit or not may_be_bare):
                    raise Unreadable(cell, f"beside {example!r}. Write them in one unit")

    def marks(self) -> dict[str, str]:
        """Return each decimal mark that some cell proves, with such a cell."""
        found = {}
        for mark, other in (".,", ",."):
            proofs = (c for c, q in self._quantities.items() if not _NUMBER[other].fullmatch(q[0]))
            if cell := next(proofs, None):
                found[mark] = cell
        return found

    def read(
        self,
        decimal: str | None = None,
        usual: str = "",
        *,
        bare_point: bool = True,
        gaps: Sequence[float] = (),
    ) -> tuple[Matrix, Notation]:
        """Return each row's number, and how the column wrote them.

        The mark is `decimal`, or else the one that a cell proves, or else the `usual` one of the
        table. Failing those, 1.234 is a fraction if `bare_point`. A number in `gaps` becomes NaN.
        """
        self.refuse_strays()
        unit, proven = next(iter(self._units), ""), self.marks()
        numbers = [quantity.number for quantity in self._quantities.values()]
        mark = decimal or next(iter(proven), "") or usual
        for other, cell in proven.items():
            if other != mark:
                cause = f"decimal={mark!r}" if decimal else f"the mark of {proven[mark]!r}"
                raise Unreadable(cell, f"which is no number with {cause}. Use one decimal mark")
        unclear = [] if decimal else list(filter(_TWO_READINGS.fullmatch, numbers))
        assumed = bool(unclear) and not proven
        if assumed:
            mark = self._assume_mark(unclear, unit, usual or "." * bare_point, bool(usual))
        values = _to_floats(numbers, mark or ".", unit)
        if len(gaps):
            values[np.isin(_to_floats(numbers, mark or "."), gaps)] = np.nan
        notation = Notation(unit, mark, bool(unclear), assumed, self.cells.gaps)
        return self.cells.spread(values), notation

    def _assume_mark(self, unclear: list[str], unit: str, likely: str, is_shown: bool) -> str:
        """Take the likely mark for cells such as 1.200, unless it leaves a doubt."""
        written = {number[-4] for number in unclear}
        if unit in ("$", "£") and not is_shown:
            likely, is_shown = ".", True
        is_odd_money = likely in written and _CURRENCY.fullmatch(unit)  # with three decimals
        if len(written) == 1 and (is_shown or likely in written) and not is_odd_money:
            return likely
        raise Unreadable(
            next(cell for cell, (number, _) in self._quantities.items() if number == unclear[0]),
            "where the mark may separate decimals or thousands. Name the decimal mark to load, "
            "with decimal='.' or decimal=','",
        )
