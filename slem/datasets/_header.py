"""Find the row that names a table's columns."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import mode

import numpy as np

from slem._core.numerals import is_number, readings
from slem._core.spelling import means_no_number, simplify
from slem._core.types import Matrix
from slem.datasets._table import Rows, used_width

HEADER_WITHIN = 200  # lines
COMPARED_ROWS = 30  # below a header that holds numbers
OTHER_SCALE = 3  # times as large or as small
SELDOM = 0.1  # of the rows


def find_header(cuts: Mapping[str, Rows], targets: Sequence[str], noun: str) -> tuple[str, int]:
    """Return the separator and the line of the row that names the most targets.

    `cuts` has the first rows as each separator cuts them. Ties go to the separator that cuts the
    most rows alike, then to a row as wide as the table (for a title may name the targets too),
    then to the first. Commas come last, as they may be decimal.
    """
    wanted = {simplify(name) for name in targets}
    ranks = {}
    for separator, rows in cuts.items():
        # A table has two rows at least, so a separator in only one is part of a text.
        is_cut = sum(len(row) > 1 for row in rows.values()) > 1
        usual_width = mode(map(used_width, reversed(rows.values()))) if is_cut else 1
        n_alike = max(Counter(map(len, rows.values())).values()) if usual_width > 1 else 0
        is_no_comma = n_alike > 0 and separator != ","
        for line, n_named in _count_names(rows, wanted, usual_width):
            width = min(used_width(rows[line]), usual_width)
            ranks[separator, line] = n_named, n_alike, width, -line, is_no_comma
    if not ranks:
        raise ValueError("the table is empty.")
    separator, header_line = max(ranks, key=ranks.__getitem__)
    rows, width = cuts[separator], ranks[separator, header_line][2]
    for line, row in rows.items():
        is_full = sum(map(bool, row)) >= max(width, 3)
        if line < header_line and is_full and sum(map(is_number, row)) > width / 3:
            raise ValueError(
                f"{noun} {line} looks like data, but is above the column names on {noun} "
                f"{header_line}. Move the names to the top."
            )
    # With no names to look for, a file that has no header could lose its first row to one.
    header, below = rows[header_line], [row for line, row in rows.items() if line > header_line]
    if not targets and any(map(is_number, header)) and not _are_names(header, below):
        raise ValueError(
            f"{noun} {header_line} holds numbers where the column names should be, and they look "
            "like the rows below. Add a header. If that is one, read the file with pandas."
        )
    return separator, header_line


def _count_names(rows: Rows, wanted: set[str], width: int) -> Iterator[tuple[int, int]]:
    """Yield each line with the number of targets that it names.

    A class asked for by mistake must not turn its row into the header. So below a full row, one
    that holds numbers, or whose "names" occur elsewhere too, counts for nothing.
    """
    found = {line: wanted and wanted.intersection(map(simplify, row)) for line, row in rows.items()}
    occurrences = Counter(name for names in found.values() for name in names)
    below_full_row = False
    for line, row in rows.items():
        recurs = any(occurrences[name] > 1 for name in found[line])
        is_data = below_full_row and (recurs or any(map(is_number, row)))
        yield line, 0 if is_data else len(found[line])
        if not below_full_row:
            below_full_row = sum(map(bool, row)) >= width and not any(map(is_number, row))


def _are_names(header: list[str], below: list[list[str]]) -> bool:
    """Say whether a row with numbers, such as wavelengths, is unlike the rows of data below it."""
    rows = [
        row[: len(header)] for row in [header, *below[:COMPARED_ROWS]] if len(row) >= len(header)
    ]
    values = np.array([[min(readings(cell), default=np.nan) for cell in row] for row in rows])
    values[np.isinf(values)] = np.nan
    numeric = np.isfinite(values[0])
    if len(rows) == 1 or not numeric.any():
        return False
    words = [j for j, name in enumerate(header) if name and name[0].isalpha()]
    if any(np.isfinite(values[1:, j]).all() and not means_no_number(header[j]) for j in words):
        return True
    numbers = values[:, numeric]
    return _differ_in_size(numbers[0], numbers[1:]) or _only_first_is_in_order(numbers)


def _differ_in_size(names: Matrix, data: Matrix) -> bool:
    """Say whether names are on another scale than their values, or only one side has fractions."""
    names, data = np.abs(names), np.nan_to_num(np.abs(data))
    is_apart = (names / OTHER_SCALE > data.max(axis=0)) | (names < data.min(axis=0) / OTHER_SCALE)
    is_whole = names % 1 == 0
    is_other_kind = len(set(is_whole)) == 1 and ((data % 1 == 0) != is_whole).all()
    return bool(is_apart.all() or (is_other_kind and data.size > 3))


def _only_first_is_in_order(rows: Matrix) -> bool:
    """Say whether the first row is sorted, or evenly spaced too, where the others seldom are."""
    steps = np.diff(rows)
    is_sorted = np.logical_or((steps > 0).all(axis=1), (steps < 0).all(axis=1))
    is_even = is_sorted & np.isclose(steps, steps[:, :1]).all(axis=1)
    stands_out = (marks[0] and marks[1:].mean() < SELDOM for marks in (is_sorted, is_even))
    return rows.shape[1] > 2 and any(stands_out)
