"""The ways in which one cell can spell a number: marks, signs and units."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d++|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})++)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{decimal}]\d*+)?|[{decimal}]\d++)(?:[eE][+-]?\d++)?")


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
TO_PYTHON = {
    ".": str.maketrans("", "", ", '’"),
    ",": str.maketrans(",", ".", ". '’"),
}

CURRENCY = re.compile(r"[A-Z]{0,2}[$£¥\u20a0-\u20c0]|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)")
# How accountants write a negative, and a zero. A whole number before a dash may be a grade.
IN_BRACKETS = re.compile(r"([^()\d]*+)\(([^()]++)\)([^()\d]*+)")
MINUS_LAST = re.compile(r"(\D*+[\d.,'’ ]*[.,]\d++)-( \D++)?")
DASH_FOR_ZERO = re.compile(rf"({CURRENCY.pattern}) *+-|- *+({CURRENCY.pattern})")
QUANTITY = re.compile(
    rf"(?P<sign>[+-]?)(?P<before>{CURRENCY.pattern})? ?"
    r"(?P<digits>[+-]?(?:[\d.,'’]| (?=\d))++(?:[eE][+-]?\d++)?)"
    r"(?P<space> ?)(?P<after>(?:(?:sq|cu|fl)\.? )?\S{0,12})"
)
# What follows the number in a rank, a time, a code (2019 Q1) or a date.
NOT_A_UNIT = re.compile(
    r"st|nd|rd|th|[ap]\.?m\.?|(?!m[23])[a-z]\d+|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?",
    re.IGNORECASE,
)
# Without a space only these are units, for 12A, 3f2 and 5k are more often codes.
ATTACHED_UNIT = re.compile(r"[gmshlLVW]|m[23]|[^\x00-\x7f]|[%‰°/][^\d]*|[^\W\d_][^\d+-]+[23]?")


class Quantity(NamedTuple):
    """A cell taken apart: ``($1,200.00)`` has the number ``-1,200.00`` and the unit ``$``."""

    number: str
    unit: str


def _plain(cell: str) -> str:
    """Replace no-break spaces, full-width digits and the typographic minus or dash."""
    if cell.isascii():
        return cell
    # Not NFKC on everything, which would read 10² as 102.
    return "".join(
        c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c)
        for c in re.sub("[−–]", "-", cell)
    )


def is_number(cell: str) -> bool:
    """Say whether a cell is a bare number under either decimal mark."""
    cell = _plain(cell)
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def means_no_number(cell: str) -> bool:
    """Say whether a cell is a gap among numbers. Among words the same cell is a category."""
    return cell.lower() in {"na", "n/a", "n.a.", "nan", "null", "none", "."}


def as_quantity(cell: str) -> Quantity | None:
    """Split a cell into its number and its unit, which may be empty. Return None for a word."""
    cell, minus = _plain(cell), ""
    if zero := DASH_FOR_ZERO.fullmatch(cell):
        return Quantity("0", zero[1] or zero[2])
    if negative := IN_BRACKETS.fullmatch(cell) or MINUS_LAST.fullmatch(cell):
        cell, minus = "".join(negative.groups("")).strip(), "-"
    match = QUANTITY.fullmatch(cell)
    if not match or not is_number(number := minus + match["sign"] + match["digits"]):
        return None
    after = match["after"]
    if after and not _is_unit(after, attached=not (match["space"] or match["before"])):
        return None
    singular = after.removesuffix("s") if len(after) > 2 else after  # 1 day, 2 days; not m, ms
    return Quantity(number, (match["before"] or "") + singular)


def _is_unit(text: str, attached: bool) -> bool:
    if CURRENCY.fullmatch(text):
        return True
    if NOT_A_UNIT.fullmatch(text) or not (text[0].isalpha() or text[0] in "%‰°/"):
        return False
    return not attached or bool(ATTACHED_UNIT.fullmatch(text))


def to_floats(lines: str, mark: str, unit: str = "") -> NDArray[np.float64]:
    """Convert one number a line, under a decimal mark. A percentage becomes a fraction."""
    numbers = lines.translate(TO_PYTHON[mark]).split()
    return np.array(list(map(_hundredth, numbers)) if unit == "%" else numbers, dtype=np.float64)


def _hundredth(number: str) -> float:
    """Move the decimal point, for in floats 1.1 / 100 is not 0.011."""
    is_plain = number != "nan" and "e" not in number.lower()
    return float(f"{number}e-2") if is_plain else float(number) / 100


def readings(cell: str) -> set[float]:
    """Return every number that a cell could be read as: none, one, or two for ``1,200``."""
    quantity = as_quantity(cell)
    if quantity is None:
        return set()
    marks = [mark for mark, pattern in NUMBER.items() if pattern.fullmatch(quantity.number)]
    return {to_floats(quantity.number, mark, quantity.unit).item() for mark in marks}
