"""Decide which columns of text are numbers, and which mark is the decimal one."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import filterfalse

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slem._cells.notation import Notation, record
from slem._cells.numbers import (
    CURRENCY,
    NUMBER,
    Quantity,
    as_quantity,
    is_number,
    means_no_number,
    to_floats,
)
from slem.datasets._table import MANY, UNKNOWN, listing
from slem.datasets._ticks import count_tick_lists

SIMPLE = re.compile(r"-?[0-9]++[.,]?[0-9]*+")
# These search a whole column at once, and match at the line break before a number.
PADDED = re.compile(r"\n0\d++\n")
TWO_READINGS = {mark: re.compile(rf"\n[+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}\n") for mark in ".,"}
ONE_READING = {
    mark: re.compile(rf"\n(?!nan\n|{NUMBER[other].pattern}\n).") for mark, other in (".,", ",.")
}


@dataclass
class _Column:
    """A column's different cells, so that each is looked at once."""

    name: str
    lines: pd.Index
    codes: NDArray[np.intp]  # each row's position in cells, or -1 for a gap
    cells: list[str]
    numbers: str = ""  # a line for each cell, without its unit, or "nan" if it means no number
    unit: str = ""
    gaps: tuple[str, ...] = ()  # the cells that mean no number
    stray: int | None = None  # the position of a word among the numbers

    def locate(self, position: int) -> str:
        line = self.lines[np.argmax(self.codes == position)]
        return f"column {self.name!r} has {listing([self.cells[position]])} on line {line}"

    def search(self, pattern: re.Pattern[str]) -> int | None:
        text = f"\n{self.numbers}\n"
        match = pattern.search(text)
        return text.count("\n", 0, match.start()) if match else None

    def search_marks(self, patterns: dict[str, re.Pattern[str]]) -> dict[str, int]:
        found = {mark: self.search(pattern) for mark, pattern in patterns.items()}
        return {mark: position for mark, position in found.items() if position is not None}

    @property
    def way_out(self) -> str:
        return f"pass categorical=[{self.name!r}] if the column holds categories."


def parse_numbers(
    cells: pd.DataFrame,
    categorical: Collection[str],
    decimal: str | None,
    separator: str,
    gaps: Collection[float],
    doubts: list[str],
    new_rows: bool,
) -> pd.DataFrame:
    """Turn the columns that hold numbers into floats, and leave the others as text.

    A number that is written as one of `gaps` becomes NaN, whatever its notation and its unit.
    In `new_rows` a word among numbers may be a category, which only the training file can tell.
    """
    found = (_as_numeric(cells[n], doubts, new_rows) for n in cells if n not in categorical)
    numeric, notations = {}, {}
    for column in filter(None, found):
        if column.stray is None:
            numeric[column.name] = column
        else:
            notations[column.name] = Notation(stray=column.cells[column.stray])
    proven = {name: column.search_marks(ONE_READING) for name, column in numeric.items()}
    if not decimal and (doubt := _doubt_ticks(numeric, proven, separator)):
        if not new_rows:
            raise ValueError(doubt)
        doubts.append(f"{doubt} It is read as a number.")  # which a preprocessor can undo
    in_file = set().union(*proven.values())
    if not in_file and separator == ",":
        in_file = {"plain"}

    parsed = {name: cells[name].infer_objects() for name in cells if name not in numeric}
    for name, column in numeric.items():
        unclear = {} if decimal else column.search_marks(TWO_READINGS)
        known = decimal or _choose_mark(column, proven[name], unclear, in_file)
        mark = known or "."
        if (other := proven[name].get("," if mark == "." else ".")) is not None:
            raise ValueError(
                f"{column.locate(other)}, which is no number with decimal={mark!r}. Correct it, "
                f"or {column.way_out}"
            )
        if (padded := column.search(PADDED)) is not None:
            doubts.append(
                f"{column.locate(padded)}, which is read without its leading zeros. If these are "
                f"codes, pass categorical=[{name!r}]."
            )
        lines = f"{column.numbers}\nnan"
        values = to_floats(lines, mark, column.unit)
        if gaps:
            values[np.isin(to_floats(lines, mark), list(gaps))] = np.nan
        parsed[name] = values[column.codes]
        words = column.gaps
        if words and ((column.codes < 0).any() or np.isnan(values[:-1]).sum() > len(words)):
            words += ("",)
        guessed = bool(unclear) and not proven[name]
        notations[name] = Notation(known, bool(unclear), guessed, words, unit=column.unit)
    X = pd.DataFrame({name: parsed[name] for name in cells}, index=cells.index)
    if units := {name: column.unit for name, column in numeric.items() if column.unit}:
        X.attrs["units"] = units
    record(X, notations)
    return X


def _doubt_ticks(
    numeric: dict[str, _Column], proven: dict[str, dict[str, int]], separator: str
) -> str | None:
    """Describe the columns in which 1,3 may be two ticks, unless the file has decimal commas."""
    ticks = [
        name
        for name, column in numeric.items()
        if "," in proven[name] and count_tick_lists(set(column.cells) - set(column.gaps))
    ]
    marks = {mark for name in numeric if name not in ticks for mark in proven[name]}
    # A spreadsheet separates by semicolons where the comma is the decimal mark.
    if not ticks or "," in marks or (separator == ";" and not marks):
        return None
    first = ticks[0]
    return (
        f"{numeric[first].locate(proven[first][','])}, which may be a decimal or a list of ticked "
        f"options. Pass decimal=',' for a decimal, or categorical={ticks} for a list."
    )


def _as_numeric(series: pd.Series, doubts: list[str], new_rows: bool) -> _Column | None:
    """Take a column of numbers apart. Return None for a column of categories."""
    codes, cells = pd.factorize(series.to_numpy())
    cells = cells.tolist()
    column = _Column(series.name, series.index, codes, cells)
    # Most columns are settled by this test, at a fraction of the cost of those below.
    odd = list(filterfalse(SIMPLE.fullmatch, cells))
    gaps = set(filter(means_no_number, odd))
    if gaps and len(gaps) == len(cells):
        return None
    column.gaps = tuple(sorted(gaps))
    if all(cell in gaps or (cell.isascii() and is_number(cell)) for cell in odd):
        column.numbers = "\n".join(
            ["nan" if cell in gaps else cell for cell in cells] if gaps else cells
        )
        return column

    filled = {i: as_quantity(cell) for i, cell in enumerate(cells) if cell not in gaps}
    quantities = {i: quantity for i, quantity in filled.items() if quantity}
    units = {quantity.unit for quantity in quantities.values()} - {""}
    if not quantities:
        return None
    if len(units) > 1:
        if len(quantities) == len(filled):
            _report_mixed_units(column, quantities, doubts)
        quantities = {i: quantity for i, quantity in quantities.items() if not quantity.unit}
    if words := [i for i in filled if i not in quantities]:
        if count_tick_lists(set(cells) - gaps) > 1:  # and one of them, such as 1,2,4, is no number
            return None
        if _are_choices(column, quantities) or not _are_strays(column, words, list(quantities)):
            return None
        if not new_rows:
            shown = listing(column.cells[i] for i in words[:5])
            raise ValueError(
                f"{column.locate(words[0])}, among numbers. Correct the cell, pass "
                f"missing_values=[{shown}] if that marks a gap, or {column.way_out}"
            )
        column.stray = words[0]
        return column

    column.unit = units.pop() if units else ""
    _refuse_lost_units(column, quantities)
    column.numbers = "\n".join(
        quantities[i].number if i in filled else "nan" for i in range(len(cells))
    )
    return column


def _are_choices(column: _Column, quantities: dict[int, Quantity]) -> bool:
    """Say whether a few counts are worded like answers: 1 year, 2 years, 10+ years, never."""
    are_counts = all(number.isdigit() and unit for number, unit in quantities.values())
    plurals = {column.cells[i].endswith("s") for i in quantities}
    has_gap = any(UNKNOWN.fullmatch(cell) and not means_no_number(cell) for cell in column.cells)
    return are_counts and len(plurals) == 2 and len(quantities) <= MANY and not has_gap


def _are_strays(column: _Column, words: list[int], numbers: list[int]) -> bool:
    """Say whether words look like slips among measurements, not like categories."""
    rows_of_words, rows_of_numbers = (np.isin(column.codes, of).sum() for of in (words, numbers))
    mostly_numbers = rows_of_numbers >= rows_of_words and len(numbers) >= len(words)
    # One word such as "unknown" may fill most of a column whose other cells are measurements.
    return bool(
        mostly_numbers or len(numbers) > 5 * len(words) or rows_of_numbers > 5 * rows_of_words
    )


def _report_mixed_units(
    column: _Column, quantities: dict[int, Quantity], doubts: list[str]
) -> None:
    """Refuse measurements in several units, and doubt a few round ones, which may be choices."""
    examples = {quantity.unit: i for i, quantity in quantities.items()}
    numbers = {quantity.number for quantity in quantities.values()}
    first, second, *_ = sorted(examples.values())
    message = (
        f"{column.locate(first)}, and {column.locate(second)}. Convert them to one unit, or "
        f"{column.way_out}"
    )
    has_fractions = not all(number.lstrip("+-").isdigit() for number in numbers)
    if has_fractions or len(numbers) > max(MANY, 2 * len(examples)):
        raise ValueError(message)
    if len(quantities) > len(examples):  # not so in "1 low", "2 medium", "3 high"
        doubts.append(f"{message} It is kept as text.")


def _refuse_lost_units(column: _Column, quantities: dict[int, Quantity]) -> None:
    """Refuse 0.5 beside 6%, or 4 beside 39 mm. Zero and a sum of money can do without a unit."""
    if not column.unit or CURRENCY.fullmatch(column.unit):
        return
    for i, (number, unit) in quantities.items():
        if not unit and number.strip("0.,"):
            other = next(j for j, quantity in quantities.items() if quantity.unit)
            raise ValueError(
                f"{column.locate(i)}, with no unit, but {column.locate(other)}. Write them alike, "
                f"pass missing_values=[...] for one that marks a gap, or {column.way_out}"
            )


def _choose_mark(
    column: _Column, proven: dict[str, int], unclear: dict[str, int], in_file: set[str]
) -> str:
    """Take the decimal mark from the column if it tells, else from the rest of the file.

    Return "" if nothing tells, and no cell depends on it.
    """
    if len(proven) == 2:
        raise ValueError(
            f"{column.locate(proven['.'])}, and {column.locate(proven[','])}. Use one decimal "
            f"mark, or {column.way_out}"
        )
    evidence = set(proven) or in_file
    mark = next(iter(evidence)) if evidence in ({"."}, {","}) else ""
    if not unclear:
        return mark
    # In a comma-separated file a bare 1.234 is what every program writes for a fraction.
    is_plain = "." in unclear and evidence == {"plain"}
    if not mark and (is_plain or ("," in unclear and column.unit in ("$", "£"))):
        mark = "."
    # Money seldom has three decimals, so only its own column can vouch for them.
    is_odd_money = mark in unclear and not proven and CURRENCY.fullmatch(column.unit)
    if mark and len(unclear) == 1 and not is_odd_money:
        return mark
    raise ValueError(
        f"{column.locate(min(unclear.values()))}, where the mark may separate decimals or "
        "thousands. Name the file's decimal mark with decimal='.' or decimal=',', or "
        f"{column.way_out}"
    )
