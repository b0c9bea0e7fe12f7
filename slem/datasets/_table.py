"""What every reader hands back, and how rows of text under a header become that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import mode

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slem._core.spelling import is_blank, listing, simplify

Folds = list[tuple[NDArray[np.intp], NDArray[np.intp]]]
Rows = dict[int, list[str]]  # those that are not blank, by the line on which each starts


@dataclass
class Table:
    """A file's cells, before they are split into features and targets."""

    cells: pd.DataFrame  # the index, named "line" or "row", says where each row is in the file
    targets: list[str] | None = None  # those that the file itself declares
    folds: Folds | None = None
    is_typed: bool = True  # False if the file declares no types, so that every cell is text
    separator: str = ""
    # Each fraction that a workbook stores as a number, from its text to a form without a mark.
    stored: dict[str, str] = field(default_factory=dict)


def first_place(marks: pd.Series) -> str:
    """Say where the first marked cell of a column is in the file: "line 7", or "row 7"."""
    return f"{marks.index.name} {marks.idxmax()}"


def used_width(row: list[str]) -> int:
    """Count a row's cells up to the last that is filled."""
    return next(width for width in range(len(row), 0, -1) if row[width - 1])


def tabulate(
    rows: Rows, header_line: int, targets: Sequence[str], skip_rows: int, noun: str
) -> pd.DataFrame:
    """Return the rows below the header and the skipped ones, with None for a blank.

    `noun` is what messages call a row of this file: "line" or "row".
    """
    header = rows[header_line]
    rows = {line: row for line, row in rows.items() if line > header_line}
    if not rows:
        raise ValueError("the table is empty: it has a header and no rows.")
    if skip_rows >= len(rows):
        raise ValueError(f"skip_rows={skip_rows} leaves none of the table's {len(rows)} row(s).")
    rows = dict(islice(rows.items(), skip_rows, None))
    width = _common_width(header, rows, header_line, noun)
    grid = np.array(list(rows.values()), dtype=object)
    for column in grid.T:
        codes, values = pd.factorize(column)
        column[np.array([is_blank(value) for value in values])[codes]] = None
    cells = pd.DataFrame(grid, pd.Index(list(rows), name=noun), dtype=object, copy=False)
    headings = (header + [""] * width)[:width]
    used = {j: name for j, name in enumerate(headings) if name or cells[j].notna().any()}
    return cells[list(used)].set_axis(_unique_names(used, targets), axis=1)


def _common_width(header: list[str], rows: Rows, header_line: int, noun: str) -> int:
    """Return the number of cells that every row has, or name the row that breaks the pattern."""
    # Separators may trail the header, or all rows. One row with an extra cell is refused even if
    # that cell is empty, for a stray separator further left would have shifted its values.
    usual = mode(map(len, rows.values()))
    spare_is_empty = not any(any(row[len(header) :]) for row in rows.values() if len(row) == usual)
    width = usual if usual >= used_width(header) and spare_is_empty else len(header)
    names = [name for name in header if name]
    leave_out = "remove it (skip_rows does that for the first rows)"
    for line, row in rows.items():
        if names[0] in row and list(filter(None, row)) == names:
            raise ValueError(f"{noun} {line} repeats the header: {leave_out}.")
        if len(row) == width:
            continue
        if len(row) > width:
            advice = "Put quotes around a cell that holds the separator, or name every column."
        elif line == max(rows):
            advice = "The file is truncated, or ends in a note that must be removed."
        else:
            advice = f"Complete the row, or if it is a note, {leave_out}."
        raise ValueError(
            f"line {line} ({listing(row, 4)[:120]}) has {len(row)} cell(s), but the table that "
            f"starts on line {header_line} has {width}. {advice}"
        )
    return width


def _unique_names(headings: dict[int, str], targets: Sequence[str]) -> list[str]:
    """Name empty and repeated headings as pandas does: "Unnamed: 2", "Complete?.1"."""
    counts, wanted = Counter(headings.values()), set(map(simplify, targets))
    names: dict[str, None] = {}
    for position, heading in headings.items():
        if counts[heading] > 1 and simplify(heading) in wanted:
            raise ValueError(f"more than one column is called {heading!r}, so rename the target.")
        name = stem = heading or f"Unnamed: {position}"
        repeats = 0
        while name in names or (name != heading and name in counts):
            repeats += 1
            name = f"{stem}.{repeats}"
        names[name] = None
    return list(names)
