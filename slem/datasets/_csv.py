"""Find the table in delimited text, and cut it into cells.

Hand-written plumbing, not exported from a chapter. The standard library's tokenizer is used
because ``pandas.read_csv`` pads a short row without a word, and keeps no line numbers.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import mode

import pandas as pd

from slem.datasets._numbers import is_number
from slem.datasets._table import Table, listing, repeated, simplify

SEPARATORS = ",;\t|"
HEADER_WITHIN = 200  # lines

# These mean "no value" in any column. NA and None do not: they may be classes.
BLANKS = frozenset({"", "?", "NaN", "nan", "<NA>", "#N/A"})

Rows = dict[int, list[str]]  # by the line on which each starts


def read_csv(text: str, targets: Sequence[str]) -> Table:
    """Read the rows below the header as strings, with None for a blank."""
    separator, header_line = _find_header(text, targets)
    rows = dict(_split(text, separator, first_line=header_line, strict=True))
    header = rows.pop(header_line)
    if not rows:
        raise ValueError("the table is empty: it has a header and no rows.")
    if len(header) == 1 and targets:
        raise ValueError(
            f"line {header_line} has a single column, {header[0][:80]!r}. Columns must be "
            "separated by commas, semicolons, tabs or vertical bars."
        )
    cut_off = not text.endswith("\n")
    width = _common_width(header, rows, header_line, cut_off)
    cells = pd.DataFrame(
        [[None if cell in BLANKS else cell for cell in row] for row in rows.values()],
        index=list(rows),
        dtype=object,
    )
    table = Table(cells, separator=separator)
    _name_columns(table, (header + [""] * width)[:width], header_line)
    for line, row in rows.items():
        if "\n" in "".join(row) and any(c.count(separator) >= width - 1 for c in row if "\n" in c):
            table.doubts.append(f"a quote on line {line} may have swallowed the rows below it.")
            break
    if cut_off:
        *earlier, last = (row[-1] for row in rows.values())
        is_new_word = last and last not in earlier and not is_number(last)
        if is_new_word and any(cell.startswith(last) for cell in earlier):
            table.doubts.append(f"the file ends on {last!r}, which looks truncated.")
    return table


def _split(
    text: str, separator: str, *, first_line: int = 1, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not blank, with its line number and without padding."""
    # The tokenizer allows padding before a quoted cell, but not after it.
    quoted_cell = rf'(?<![^{separator}\n]) *("(?:[^"]++|"")*+") *(?![^{separator}\n])'
    lines = io.StringIO(re.sub(quoted_cell, r"\1", text.split("\n", first_line - 1)[-1]))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = first_line
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        if strict:
            raise ValueError(
                f"a quoted cell on line {line} does not end properly ({error}). The file is "
                "truncated, or has a stray quote."
            ) from error


def _find_header(text: str, targets: Sequence[str]) -> tuple[str, int]:
    """Return the separator and the line of the row that names the most targets.

    Ties go to the separator that cuts the most rows alike, then to a row as wide as the table (for
    a title may name the targets too), then to the first.
    """
    top = "".join(islice(io.StringIO(text), HEADER_WITHIN))
    hint = re.match(r'"?sep=(.)"?[,;\t ]*\n', top, re.IGNORECASE)
    wanted = {simplify(name) for name in targets}
    candidates = []
    tables = {}
    for separator in hint[1] if hint and hint[1] in SEPARATORS else SEPARATORS:
        rows = tables[separator] = dict(_split(top, separator, first_line=2 if hint else 1))
        if not rows:
            continue
        usual = mode(map(_used_width, reversed(rows.values())))
        alike = max(Counter(map(len, rows.values())).values()) if usual > 1 else 0
        for line, named in _count_names(rows, wanted, usual):
            rank = (named, alike, min(_used_width(rows[line]), usual), -line)
            candidates.append((rank, separator))
    if not candidates or not top.strip(SEPARATORS + '" \n'):
        raise ValueError("the table is empty.")
    (_, _, width, line), separator = max(candidates, key=lambda candidate: candidate[0])
    header_line, rows = -line, tables[separator]
    for line, row in rows.items():
        is_full = sum(map(bool, row)) >= max(width, 3)
        if line < header_line and is_full and sum(map(is_number, row)) > width / 3:
            raise ValueError(
                f"line {line} looks like data, but is above the column names on line "
                f"{header_line}. Move the names to the top."
            )
    # With no names to look for, numbers pass as names only if they are whole and on the first row.
    numbers = list(filter(is_number, rows[header_line]))
    if not targets and numbers and not (header_line == min(rows) and "".join(numbers).isdigit()):
        raise ValueError(f"line {header_line} holds numbers where the column names should be.")
    return separator, header_line


def _count_names(rows: Rows, wanted: set[str], width: int) -> Iterator[tuple[int, int]]:
    """Yield each line with the number of targets that it names.

    A class asked for by mistake must not turn its row into the header. So below a full row, one
    that holds numbers, or whose "names" occur elsewhere too, counts for nothing.
    """
    found = {line: wanted.intersection(map(simplify, row)) for line, row in rows.items()}
    occurrences = Counter(name for names in found.values() for name in names)
    below_full_row = False
    for line, row in rows.items():
        recurs = any(occurrences[name] > 1 for name in found[line])
        is_data = below_full_row and (recurs or any(map(is_number, row)))
        yield line, 0 if is_data else len(found[line])
        below_full_row |= sum(map(bool, row)) >= width and not any(map(is_number, row))


def _used_width(row: list[str]) -> int:
    return max(position for position, cell in enumerate(row, 1) if cell)


def _common_width(header: list[str], rows: Rows, header_line: int, cut_off: bool) -> int:
    """Return the number of cells that every row has, or name the row that breaks the pattern."""
    # Separators may trail the header, or all rows. One row with an extra cell is refused even if
    # that cell is empty, for a stray separator further left would have shifted its values.
    usual = mode(map(len, rows.values()))
    spare_is_empty = not any(any(row[len(header) :]) for row in rows.values() if len(row) == usual)
    width = usual if usual >= _used_width(header) and spare_is_empty else len(header)
    names = [name for name in header if name]
    for line, row in rows.items():
        if list(filter(None, row)) == names:
            raise ValueError(f"line {line} repeats the header. Remove it.")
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
            advice = "Complete the row, or remove it if it is a note."
        raise ValueError(
            f"line {line} ({listing(row, 4)[:120]}) has {len(row)} cell(s), but the table that "
            f"starts on line {header_line} has {width}. {advice}"
        )
    return width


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
