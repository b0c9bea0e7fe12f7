"""Decide which columns of text are numbers, and which mark is the decimal one.

Hand-written plumbing, not exported from a chapter.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import filterfalse

import numpy as np
import pandas as pd

# Among numbers these mean "no value". Among words they are categories.
MISSING_NUMBERS = frozenset({"na", "n/a", "n.a.", "nan", "null", "none", "."})


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
SIMPLE = re.compile(r"-?[0-9]++[.,]?[0-9]*+")
TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
# A number with a currency before it or a unit after it, but not a date such as 02.11.2009.
QUANTITY = re.compile(r"(?!\d+\.\d\d?\.\d+$)[+-]?([$€£¥]?) ?[+-]?\d[\d.,]* ?([^\d\s.,]{0,8})")
TO_PYTHON = {
    ".": str.maketrans("", "", ", '’"),
    ",": str.maketrans(",", ".", ". '’"),
}


def _plain(cell: str) -> str:
    """Replace no-break spaces, full-width digits and the typographic minus."""
    if cell.isascii():
        return cell
    # Not NFKC on everything, which would read 10² as 102.
    return "".join(
        c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in cell
    ).replace("−", "-")


def is_number(cell: str) -> bool:
    """Say whether a cell is a number under either decimal mark."""
    cell = _plain(cell)
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def parse_numbers(
    cells: pd.DataFrame,
    categorical: Collection[str],
    decimal: str | None,
    separator: str,
    doubts: list[str],
) -> pd.DataFrame:
    """Turn the columns that hold numbers into floats, and leave the others as text."""
    numeric = {}
    for name in cells:
        if name not in categorical and (numbers := _numbers_in(cells[name])) is not None:
            numeric[name] = numbers
    proven = {name: _proven_marks(numbers) for name, numbers in numeric.items()}
    in_file = set().union(*proven.values())
    if not in_file and separator == ",":
        in_file = {"plain"}

    columns = {name: cells[name].infer_objects() for name in cells if name not in numeric}
    for name, numbers in numeric.items():
        mark = decimal or _choose_mark(name, numbers, proven[name], in_file)
        if other := proven[name].get("," if mark == "." else "."):
            raise ValueError(
                f"{_locate(name, numbers, other)}, which is no number with decimal={mark!r}. "
                f"Correct it, or pass categorical=[{name!r}] if the column holds categories."
            )
        if padded := next((n for n in numbers.tolist() if n[0] == "0" and n[1:].isdigit()), None):
            doubts.append(
                f"{_locate(name, numbers, padded)}, which is read as {int(padded)}. If these are "
                f"codes, pass categorical=[{name!r}]."
            )
        values = map(float, "\n".join(numbers.tolist()).translate(TO_PYTHON[mark]).split())
        columns[name] = pd.Series(list(values), index=numbers.index, dtype=np.float64)
    return pd.DataFrame(columns, index=cells.index, columns=cells.columns)


def _numbers_in(column: pd.Series) -> pd.Series | None:
    """Return a numeric column's filled cells, or None for a column of categories."""
    present = column.dropna()
    filled = present[[cell.lower() not in MISSING_NUMBERS for cell in present.tolist()]]
    if not "".join(filled.tolist()).isascii():
        filled = filled.map(_plain).astype(object)
    # Most cells are settled by the first test, at a fraction of the second's cost.
    words = [cell for cell in filterfalse(SIMPLE.fullmatch, filled.tolist()) if not is_number(cell)]
    if not words:
        return None if filled.empty and not present.empty else filled

    name = column.name
    way_out = f"or pass categorical=[{name!r}] if the column holds categories."
    # One word such as "unknown" may fill most of a column whose other cells are measurements.
    n_numbers = filled.nunique() - len(set(words))
    if len(words) <= len(filled) / 2 or n_numbers > 5 * len(set(words)):
        raise ValueError(
            f"{_locate(name, filled, words[0])}, among numbers. Correct or empty the cell, "
            f"{way_out}"
        )
    quantities = [match for word in words if (match := QUANTITY.fullmatch(word))]
    units = Counter(match.groups() for match in quantities)
    if len(units) == 1 and len(quantities) > len(filled) / 2:
        example = next(word for word in words if QUANTITY.fullmatch(word))
        raise ValueError(
            f"{_locate(name, filled, example)}, a number with a unit or in an unknown notation. "
            f"Leave only the numbers, {way_out}"
        )
    return None


def _proven_marks(numbers: pd.Series) -> dict[str, str]:
    """Map each decimal mark to a cell that can be read with no other."""
    proofs = {}
    for mark, other in (".,", ",."):
        candidates = (n for n in numbers.tolist() if mark in n or n.count(other) > 1)
        if proof := next((n for n in candidates if not NUMBER[other].fullmatch(n)), None):
            proofs[mark] = proof
    return proofs


def _choose_mark(name: str, numbers: pd.Series, proven: dict[str, str], in_file: set[str]) -> str:
    """Take the decimal mark from the column if it tells, else from the rest of the file."""
    if len(proven) == 2:
        raise ValueError(
            f"{_locate(name, numbers, proven['.'])}, and {_locate(name, numbers, proven[','])}. "
            f"Use one decimal mark, or pass categorical=[{name!r}] if these are categories."
        )
    unclear = list(filter(None, map(TWO_READINGS.fullmatch, numbers.tolist())))
    marks_seen = {match[1] for match in unclear}
    evidence = set(proven) or in_file
    if not unclear:
        return next(iter(proven), ".")
    if evidence == {"plain"}:
        # In a comma-separated file a bare 1.234 is what every program writes for a fraction.
        if marks_seen == {"."}:
            return "."
    elif len(evidence) == 1 and len(marks_seen) == 1:
        return next(iter(evidence))
    raise ValueError(
        f"{_locate(name, numbers, unclear[0][0])}, where the mark may separate decimals or "
        "thousands. Name the file's decimal mark with decimal='.' or decimal=','."
    )


def _locate(name: str, column: pd.Series, cell: str) -> str:
    return f"column {name!r} has {cell!r} on line {(column == cell).idxmax()}"
