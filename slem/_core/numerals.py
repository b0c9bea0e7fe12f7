"""The ways in which a column of text can spell numbers: marks, signs and units."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
import pandas as pd

from slem._core.cells import MANY, Cells, Unreadable
from slem._core.spelling import listing
from slem._core.types import Matrix


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    lakhs = r"(?:(?:,\d\d)+(?=,))?" if thousands == "," else ""  # as in India: 12,34,567
    whole = rf"(?:\d++|[1-9]\d{{0,2}}{lakhs}(?:[{thousands} '’]\d{{3}})++)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{decimal}]\d*+)?|[{decimal}]\d++)(?:[eE][+-]?\d++)?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_PLAIN = re.compile(r"-?[0-9]++(?:[.,][0-9]++)?(?:e[+-][0-9]++)?")
TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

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

_PADDED_OR_LONG = re.compile(r"0\d+|\d{16,}")  # a float would lose the zeros, or the last digits
_MONTH_AND_YEAR = re.compile(r"(?:0?[1-9]|1[0-2])\.(?:19|20)\d\d")
# A number that is worded as an answer: < 1 year, 3+, 5 or more, 6-10, 1 - Poor.
_WORDED = re.compile(r"[<>≤≥]=? ?\d+\D*|\d+ ?(?:\+|or |-\d+|[-=(.:] ?[^\W\d])\D*")
_OPTION = re.compile(r"0|[1-9]\d{0,3}")
_NO_ANSWER = re.compile(r"-\d+|99+\d")  # as surveys code it: -1, -99, 998, 9999
_NOTATION = "slem.notation"  # the key in a table's attrs
_NAME_THE_MARK = "pass decimal=',' or decimal='.' to load"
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
    is_stored: bool = False  # as numbers in a workbook, which may show 0.06 as 6%

    def conflict(self, later: "Notation") -> str | None:
        """Say why the numbers of a later table cannot be set beside these, if they cannot."""
        units = self.unit + later.unit  # a sum of money may go without its sign
        is_shown = units == "%" and (self.is_stored or later.is_stored)
        if self.unit != later.unit and not (is_shown or _CURRENCY.fullmatch(units)):
            return (
                f"had the unit {self.unit!r} in fit, and now {later.unit!r}. Write both files "
                "alike, or convert the numbers and clear the table's attrs."
            )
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
    written_unit: str

    @property
    def unit(self) -> str:
        """One spelling for 1 day and 2 days, though not for m and ms."""
        unit = self.written_unit
        return unit.removesuffix("s") if len(_CURRENCY.sub("", unit)) > 2 else unit


def is_number(cell: str) -> bool:
    """Say whether a cell is a bare number under either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def as_quantity(cell: str) -> Quantity | None:
    """Split a cell into its number and its unit, which may be empty. Return None for a word."""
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
    return Quantity(number, (match["before"] or "") + after)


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


def _to_floats(numbers: Iterable[str], mark: str, unit: str = "") -> Matrix:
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
        self._numbers: dict[str, str] = {}  # by cell, without the unit
        self._units: dict[str, str] = {}  # of the cells that have one
        self._words: list[str] = []
        self.written_unit = ""
        for cell in self.cells.texts:
            if _PLAIN.fullmatch(cell):
                self._numbers[cell] = cell
            elif quantity := as_quantity(cell):
                self._numbers[cell] = quantity.number
                self._units |= {cell: quantity.unit} if quantity.unit else {}
                self.written_unit = self.written_unit or quantity.written_unit
            else:
                self._words.append(cell)

    def are_numbers(self) -> bool:
        """Say whether the column is meant as numbers, even if some cells cannot be read."""
        numbers, n_units = self._numbers, len(set(self._units.values()))
        are_whole = all(map(str.isdigit, numbers.values()))
        are_codes = are_whole and any(map(_PADDED_OR_LONG.fullmatch, numbers))
        if are_codes or all(map(_MONTH_AND_YEAR.fullmatch, numbers)):
            return False
        if not self._words and n_units <= 1:
            return True
        # A few whole numbers may be worded as answers: 1, 2, 3+, or 1 year, 2 years, never.
        has_plurals = len({cell.endswith("s") for cell in self._units}) == 2
        are_answers = has_plurals or not self._words or any(map(_WORDED.fullmatch, self._words))
        if (are_whole and len(numbers) <= MANY and are_answers) or len(self.ticks()) > 1:
            return False
        return self._outweigh_words(n_units)

    def _outweigh_words(self, n_units: int) -> bool:
        """Say whether the words are slips among numbers, and not the numbers among categories."""
        # A few units measure one thing. With many, they are words: 12 Elm, 3 Oak, 2.1 Clerks.
        are_units = n_units <= min(_MOST_UNITS, max(2, len(self._numbers) / 2))
        words = self._words if are_units else [*self._words, *self._units]
        is_word = pd.Index(self.cells.texts).isin(words)
        of_words, of_numbers = self.cells.counts[is_word], self.cells.counts[~is_word]
        by_values = len(of_numbers) / max(len(of_words), 1)
        by_rows = of_numbers.sum() / max(of_words.sum(), 1)
        are_most = by_values >= 1 and by_rows >= 1 and len(of_words) <= MANY
        # One word such as "unknown" may fill most of a column whose other cells are measurements.
        return bool(are_most or by_values > _OUTNUMBER or by_rows > _OUTNUMBER)

    def ticks(self, comma_is_decimal: bool = False) -> list[str]:
        """Return the cells such as 1,3 that list options, if every cell could be ticked options.

        Where the comma is known as a decimal mark, each option must also come first in some cell.
        """
        answers = {}
        for cell in filterfalse(_NO_ANSWER.fullmatch, self.cells.texts):
            parts = re.split(r"[,;|] ?", cell)
            if not all(map(_OPTION.fullmatch, parts)) or len(set(parts)) < len(parts):
                return []
            answers[cell] = [int(part) for part in parts]
        lists = [cell for cell, answer in answers.items() if len(answer) > 1]
        firsts = {answer[0] for answer in answers.values()}
        # An option that never comes first may be a decimal, as in 39,1 or 1,82.
        steps = [answer[-1] - answer[0] for answer in answers.values() if answer[-1] not in firsts]
        are_decimals = (
            any(comma_is_decimal or step < 0 for step in steps)
            or sum(step > MANY for step in steps) >= len(lists) / 2  # a few may be 97, for "other"
            or (0 in firsts and "0" not in answers)
            or max(firsts) - min(firsts) > _MOST_OPTIONS
        )
        return [] if are_decimals else lists

    def doubt(
        self, decimal: str | None = None, comma_is_decimal: bool = False
    ) -> Unreadable | None:
        """Return a reason to think that the column holds categories after all, if there is one."""
        if not decimal and (ticks := self.ticks(comma_is_decimal)):
            reason = "which may be a number or a list of ticked options. For a number"
            return Unreadable(ticks[0], f"{reason}, {_NAME_THE_MARK}")
        return self._stray()

    def _stray(self) -> Unreadable | None:
        """Find a word among the numbers, a second unit, or 4 beside 39 mm."""
        if self._words:
            gap = f"pass missing_values=[{listing(self._words[:5])}] to load if that marks a gap"
            return Unreadable(self._words[0], f"among numbers. Correct it, or {gap}")
        if self._units:
            example, unit = next(iter(self._units.items()))
            for cell, number in self._numbers.items():
                may_be_bare = _CURRENCY.fullmatch(unit) or not number.strip("0.,")
                if self._units.get(cell, unit if may_be_bare else "") != unit:
                    return Unreadable(cell, f"beside {example!r}. Write them in one unit")
        return None

    @cached_property
    def marks(self) -> dict[str, str]:
        """Each decimal mark that some cell proves, with such a cell."""
        marked = {cell: n for cell, n in self._numbers.items() if "." in n or "," in n}
        proofs = {
            mark: next((cell for cell, n in marked.items() if not _NUMBER[other].fullmatch(n)), "")
            for mark, other in (".,", ",.")
        }
        return {mark: cell for mark, cell in proofs.items() if cell}

    def read(
        self, decimal: str | None = None, usual: str = "", bare_point: bool = True
    ) -> tuple[Matrix, Notation]:
        """Return each row's number, and how the column wrote them.

        The mark is `decimal`, or else the one that a cell proves, or else as in `_assume_mark`.
        """
        if stray := self._stray():
            raise stray
        unit = next(iter(self._units.values()), "")
        mark = decimal or next(iter(self.marks), usual)
        for other in self.marks.keys() - {mark}:
            cause = f"decimal={mark!r}" if decimal else f"the mark of {self.marks[mark]!r}"
            raise Unreadable(self.marks[other], f"which is no number with {cause}. Use one mark")
        unclear = {cell: n for cell, n in self._numbers.items() if TWO_READINGS.fullmatch(n)}
        is_assumed = bool(unclear) and not (decimal or self.marks)
        if is_assumed:
            mark = _assume_mark(unclear, unit, usual, bare_point)
        values = _to_floats(self._numbers.values(), mark or ".", unit)
        notation = Notation(unit, mark, bool(unclear and not decimal), is_assumed, self.cells.gaps)
        return self.cells.spread(values), notation


def _assume_mark(unclear: dict[str, str], unit: str, usual: str, bare_point: bool) -> str:
    """Choose the decimal mark for cells such as 1.234, where nothing in their column proves one.

    It is the table's `usual` one. Failing that, $1,200 is in thousands, and 1.234 is a fraction if
    `bare_point`. Money with three decimals is never assumed.
    """
    written = {number[-4] for number in unclear.values()}
    is_point = unit in ("$", "£") or (bare_point and "." in written)
    mark = usual or ("." if is_point else "")
    if not mark or len(written) > 1 or (mark in written and _CURRENCY.fullmatch(unit)):
        reason = f"where the mark may separate decimals or thousands, so {_NAME_THE_MARK}"
        raise Unreadable(next(iter(unclear)), reason)
    return mark
