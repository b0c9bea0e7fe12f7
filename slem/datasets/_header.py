"""Find the row that names a table's columns."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import mode

import numpy as np

from slem._core.numerals import is_number, readings
from slem._core.spelling import means_no_number, simplify
from slem.datasets._table import Rows, used_width

HEADER_WITHIN = 200  # lines


def find_header(
    cuts: Mapping[str, Rows], targets: Sequence[str], unit: str = "line"
) -> tuple[str, int]:
    """Return the separator and the line of the row that names the most targets.

    `cuts` has the first rows as each separator cuts them. Ties go to the separator that cuts the
    most rows alike, then to a row as wide as the table (for a title may name the targets too),
    then to the first. Commas come last, as they may be decimal.
    """
    wanted = {simplify(name) for name in targets}
    ranks = {}
    for separator, rows in cuts.items():
        usual = mode(map(used_width, reversed(rows.values()))) if rows else 0
        alike = max(Counter(map(len, rows.values())).values()) if usual > 1 else 0
        for line, named in _count_names(rows, wanted, usual):
            width = min(used_width(rows[line]), usual)
            ranks[separator, line] = named, alike, width, -line, alike > 0 and separator != ","
    if not ranks:
        raise ValueError("the table is empty.")
    separator, header_line = max(ranks, key=ranks.__getitem__)
    rows, width = cuts[separator], ranks[separator, header_line][2]
    for line, row in rows.items():
        is_full = sum(map(bool, row)) >= max(width, 3)
        if line < header_line and is_full and sum(map(is_number, row)) > width / 3:
            raise ValueError(
                f"{unit} {line} looks like data, but is above the column names on {unit} "
                f"{header_line}. Move the names to the top."
            )
    # With no names to look for, a file that has no header could lose its first row to one.
    header, below = rows[header_line], [row for line, row in rows.items() if line > header_line]
    if not targets and any(map(is_number, header)) and not _are_names(header, below):
        raise ValueError(
            f"{unit} {header_line} holds numbers where the column names should be, and they look "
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
    rows = [row[: len(header)] for row in [header, *below[:30]] if len(row) >= len(header)]
    values = np.array([[min(readings(cell), default=np.nan) for cell in row] for row in rows])
    values[np.isinf(values)] = np.nan
    numeric = np.isfinite(values[0])
    if len(rows) == 1 or not numeric.any():
        return False
    words = [j for j, name in enumerate(header) if name and name[0].isalpha()]
    if any(np.isfinite(values[1:, j]).all() and not means_no_number(header[j]) for j in words):
        return True
    names, data = values[0, numeric], values[1:, numeric]
    # Names are on another scale than their values, or only one of the two has fractions.
    sizes = np.nan_to_num(np.abs(data))
    apart = (np.abs(names) / 3 > sizes.max(axis=0)) | (np.abs(names) < sizes.min(axis=0) / 3)
    whole_names, whole_data = names % 1 == 0, sizes % 1 == 0
    other_kind = (whole_names.all() and not whole_data.any()) or (
        whole_data.all() and not whole_names.any()
    )
    if apart.all() or (other_kind and data.size > 3):
        return True
    # Or they are in order, or evenly spaced, where the values are not.
    steps = np.diff(values[:, numeric])
    in_order = np.abs(np.sign(steps).sum(axis=1)) == len(names) - 1
    even = in_order & np.isclose(steps, steps[:, :1]).all(axis=1)
    return len(names) > 2 and any(rule[0] and rule[1:].mean() < 0.1 for rule in (in_order, even))
