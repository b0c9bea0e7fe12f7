"""Read delimited text as a table of strings.

The standard library's tokenizer is used because ``pandas.read_csv`` pads a short row without a
word, and keeps no line numbers.
"""

import csv
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, pairwise

from slem._core.numerals import is_number
from slem._core.spelling import listing
from slem.datasets._files import TEXT_CELL, require_table
from slem.datasets._header import HEADER_WITHIN, find_header
from slem.datasets._table import Rows, Table, tabulate

SEPARATORS = ",;\t|"
_LIMIT_LOCK = threading.Lock()


def read_csv(text: str, targets: Sequence[str], skip_rows: int) -> Table:
    """Find the separator and the header, and read the rows below."""
    n_lines = text.count("\n") + 1
    require_table(n_lines, round(max(map(text.count, SEPARATORS)) / n_lines) + 1, TEXT_CELL)
    top = "".join(islice(lines_of(text), HEADER_WITHIN))
    if not top.strip(SEPARATORS + '" \n'):
        raise ValueError("the table is empty.")
    hint = re.match(rf'"?sep=([{SEPARATORS}])"?[,;\t ]*\n', top, re.IGNORECASE)
    cuts = {s: _split(top, s, 2 if hint else 1) for s in (hint[1] if hint else SEPARATORS)}
    separator, header_line = find_header(cuts, targets, "line")
    rows = _split(text, separator, header_line, strict=True)
    if header_line not in rows:
        raise ValueError(f"line {header_line} has a stray quote where the column names should be.")
    if len(rows[header_line]) == 1 and targets:
        raise ValueError(
            f"line {header_line} has a single column, {listing(rows[header_line])}. Columns must "
            "be separated by commas, semicolons, tabs or vertical bars."
        )
    cells = tabulate(rows, header_line, targets, skip_rows, "line")
    _refuse_swallowed_rows(text, {line: rows[line] for line in cells.index}, separator)
    if not text.endswith("\n"):
        _refuse_cut_cell([rows[line][-1] for line in cells.index])
    return Table(cells, is_typed=False, separator=separator)


def lines_of(text: str) -> Iterator[str]:
    """Yield each line with its end, without copying the whole text."""
    return (match[0] for match in re.finditer(r".*\n|.+", text))


@contextmanager
def _long_cells() -> Iterator[None]:
    """Lift the csv module's limit of 131,072 characters, which the whole process shares."""
    with _LIMIT_LOCK:
        before = csv.field_size_limit(2**31 - 1)
        try:
            yield
        finally:
            csv.field_size_limit(before)


@_long_cells()
def _split(text: str, separator: str, first_line: int, strict: bool = False) -> Rows:
    """Return the rows that are not blank, without padding."""
    text = text.split("\n", first_line - 1)[-1]
    if '" ' in text:
        # The tokenizer allows padding before a quoted cell, but not after it.
        quoted_cell = rf'(?<![^{separator}\n]) *+("(?:[^"]++|"")*+") *+(?![^{separator}\n])'
        text = re.sub(quoted_cell, r"\1", text)
    reader = csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True, strict=strict)
    rows = {}
    line = first_line
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells):
                rows[line] = cells
            line = first_line + reader.line_num
    except csv.Error as error:
        if strict:
            raise ValueError(
                f"a quoted cell on line {line} does not end properly ({error}). The file is "
                "truncated, or has a stray quote."
            ) from error
    return rows


def _refuse_swallowed_rows(text: str, rows: Rows, separator: str) -> None:
    """Refuse a quoted cell whose lines are whole rows, with cells like those of the table."""
    if '"' not in text:
        return
    lines = text.split("\n")
    known: list[set[str]] = []  # each column's cells, collected only if needed
    for start, end in pairwise([*rows, len(lines) + 1]):
        row, width = rows[start], len(rows[start])
        parts = [line.split(separator) for line in lines[start - 1 : end - 1] if line.strip()]
        if len(parts) < 2 or width < 2 or any(len(part) != width for part in parts):
            continue
        known = known or [set(map(_shape, column)) for column in zip(*rows.values(), strict=True)]
        quoted = next((j for j, cell in enumerate(row) if separator in cell), 0)
        # Leave out the row's own cells: the first line's before the quote, and the last's after.
        inside = [(j, cell) for part in parts for j, cell in enumerate(part)][
            quoted : quoted - width
        ]
        fits = [_shape(cell) in known[j] for j, cell in inside if j != quoted]
        if sum(fits) >= len(fits) / 2:
            raise ValueError(
                f"a quote on line {start} swallows the rows below it into one cell, "
                f"{listing([row[quoted]])}. Remove the quote, or write it twice within quotes."
            )


def _shape(cell: str) -> str:
    """Make all numbers alike."""
    return "0" if is_number(cell.strip()) else cell.strip()


def _refuse_cut_cell(column: list[str]) -> None:
    *earlier, last = column
    is_new_word = last and last not in earlier and not is_number(last)
    if is_new_word and any(cell.startswith(last) for cell in earlier):
        raise ValueError(
            f"the file ends on {listing([last])}, which looks truncated. If that cell is whole, "
            "end its line."
        )
