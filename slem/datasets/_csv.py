"""Read delimited text as a table of strings, with every row as wide as the header."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import mode

import numpy as np
import pandas as pd

from slem._cells.numbers import is_number
from slem.datasets._header import find_header
from slem.datasets._limits import PER_TEXT_CELL, require_table
from slem.datasets._rows import SEPARATORS, Rows, split_rows, used_width
from slem.datasets._table import Table, listing, repeated

# These mean "no value" in any column. NA and None do not: they may be classes.
BLANKS = ["", "?", "NaN", "nan", "<NA>", "#N/A"]


def read_csv(text: str, targets: Sequence[str], skip_rows: int) -> Table:
    """Read the rows below the header and the skipped ones as strings, with None for a blank."""
    cut_off = not text.endswith("\n")
    n_lines = text.count("\n") + cut_off
    require_table(n_lines, round(max(map(text.count, SEPARATORS)) / n_lines) + 1, PER_TEXT_CELL)
    doubts: list[str] = []
    separator, header_line = find_header(text, targets, doubts)
    rows = split_rows(text, separator, first_line=header_line, strict=True)
    header = rows.pop(header_line, [])
    if not header:
        raise ValueError(f"line {header_line} has a stray quote where the column names should be.")
    if not rows:
        raise ValueError("the table is empty: it has a header and no rows.")
    if skip_rows >= len(rows):
        raise ValueError(f"skip_rows={skip_rows} leaves none of the table's {len(rows)} row(s).")
    rows = dict(islice(rows.items(), skip_rows, None))
    if len(header) == 1 and targets:
        raise ValueError(
            f"line {header_line} has a single column, {header[0][:80]!r}. Columns must be "
            "separated by commas, semicolons, tabs or vertical bars."
        )
    width = _common_width(header, rows, header_line, cut_off)
    cells = np.array(list(rows.values()), dtype=object)
    cells[pd.DataFrame(cells, dtype=object, copy=False).isin(BLANKS).to_numpy()] = None
    table = Table(pd.DataFrame(cells, list(rows), dtype=object, copy=False), separator=separator)
    _name_columns(table, (header + [""] * width)[:width], header_line)
    table.doubts += [*doubts, *_doubts(rows, separator, cut_off)]
    return table


def _doubts(rows: Rows, separator: str, cut_off: bool) -> Iterator[str]:
    """Describe the signs of lost rows."""
    for line, row in rows.items():
        tall = [cell for cell in row if "\n" in cell] if "\n" in "".join(row) else []
        # Unlike prose, swallowed rows bring one row's separators for each line break.
        if any(c.count(separator) == (len(row) - 1) * len(re.findall("\n+", c)) for c in tall):
            yield f"a quote on line {line} may have swallowed the rows below it."
            break
    if cut_off:
        *earlier, last = (row[-1] for row in rows.values())
        is_new_word = last and last not in earlier and not is_number(last)
        if is_new_word and any(cell.startswith(last) for cell in earlier):
            yield f"the file ends on {listing([last])}, which looks truncated."


def _common_width(header: list[str], rows: Rows, header_line: int, cut_off: bool) -> int:
    """Return the number of cells that every row has, or name the row that breaks the pattern."""
    # Separators may trail the header, or all rows. One row with an extra cell is refused even if
    # that cell is empty, for a stray separator further left would have shifted its values.
    usual = mode(map(len, rows.values()))
    spare_is_empty = not any(any(row[len(header) :]) for row in rows.values() if len(row) == usual)
    width = usual if usual >= used_width(header) and spare_is_empty else len(header)
    names = [name for name in header if name]
    for line, row in rows.items():
        if names[0] in row and list(filter(None, row)) == names:
            raise ValueError(f"line {line} repeats the header: {_leave_out(line, rows)}.")
        if len(row) == width:
            continue
        if len(row) > width:
            advice = "Put quotes around a cell that holds the separator, or name every column."
        elif line == max(rows):
            advice = (
                "The file is truncated."
                if cut_off and len(row) > 1
                else ("The file is truncated, or ends in a note that must be removed.")
            )
        else:
            advice = f"Complete the row, or if it is a note, {_leave_out(line, rows)}."
        raise ValueError(
            f"line {line} ({listing(row, 4)[:120]}) has {len(row)} cell(s), but the table that "
            f"starts on line {header_line} has {width}. {advice}"
        )
    return width


def _leave_out(line: int, rows: Rows) -> str:
    return "count it in skip_rows" if line == min(rows) else "remove it"


def _name_columns(table: Table, header: list[str], header_line: int) -> None:
    names = {position: name for position, name in enumerate(header) if name}
    for position in sorted(set(table.cells) - set(names)):
        line = table.cells[position].first_valid_index()
        if line is None:
            continue
        if position > 0:
            raise ValueError(
                f"column {position + 1} has a value on line {line}, but no name on line "
                f"{header_line}. Name the column or remove it."
            )
        names = {0: "Unnamed: 0"} | names
        table.doubts.append(
            "the first column has no name, and is kept as the feature 'Unnamed: 0'. If it numbers "
            "the rows, drop it from data: row order can give the targets away."
        )
    if twice := repeated(names.values()):
        raise ValueError(f"line {header_line} names more than one column {listing(twice)}.")
    table.cells = table.cells[list(names)].rename(columns=names)
