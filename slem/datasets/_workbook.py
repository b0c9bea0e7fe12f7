"""Read one sheet of a workbook (.xlsx, .xls, .ods) as a table of strings, like a CSV file."""

import io
import unicodedata
import zipfile
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from slem._core.spelling import listing, simplify
from slem.datasets._files import TEXT_CELL, require_content, require_table
from slem.datasets._header import HEADER_WITHIN, find_header
from slem.datasets._table import Table, tabulate

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DIGITS = 15  # that a spreadsheet shows and saves; any more are the noise of its arithmetic


def is_workbook(content: bytes) -> bool:
    """Say whether the content opens as a workbook does."""
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(
    content: bytes, targets: Sequence[str], skip_rows: int, sheet: str | int | None
) -> Table:
    """Read the values that the sheet stores, whatever format it shows them in."""
    try:
        if content.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                require_content(sum(member.file_size for member in archive.infolist()))
        found = _choose(CalamineWorkbook.from_filelike(io.BytesIO(content)), sheet, targets)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"the file is a truncated, damaged or locked workbook, or another kind of archive "
            f"({error}). Unpack it, or save it again as .xlsx or CSV."
        ) from error
    last_row, last_column = found.end or (0, 0)
    require_table(last_row + 1, last_column + 1, TEXT_CELL)
    grid = found.to_python(skip_empty_area=False)
    filled = [number for number, row in enumerate(grid, 1) if any(map(_as_text, row))]
    # A merged cell is stored at its top, and stands for each of its rows.
    for (top, left), (bottom, _) in found.merged_cell_ranges or ():
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    rows = {number: list(map(_as_text, grid[number - 1])) for number in filled}
    _, header = find_header({"": dict(islice(rows.items(), HEADER_WITHIN))}, targets, "row")
    cells = tabulate(rows, header, targets, skip_rows, "row")
    fractions = {v for row in grid for v in row if isinstance(v, float) and not v.is_integer()}
    return Table(cells, is_typed=False, stored={_as_text(v): _without_mark(v) for v in fractions})


def _choose(
    workbook: CalamineWorkbook, sheet: str | int | None, targets: Sequence[str]
) -> CalamineSheet:
    """Return the sheet asked for, or else the only one that could hold the table."""
    names = workbook.sheet_names
    if sheet is not None:
        by_key: dict[object, str] = dict(enumerate(names)) | {name: name for name in names}
        if sheet not in by_key:
            raise ValueError(f"there is no sheet {sheet!r}. The sheets are {listing(names)}.")
        return workbook.get_sheet_by_name(by_key[sheet])
    shown = [m.name for m in workbook.sheets_metadata if m.visible == SheetVisibleEnum.Visible]
    filled = [found for found in map(workbook.get_sheet_by_name, shown) if found.height]
    fitting = [found for found in filled if _has_header(found, targets)] or filled
    if not fitting:
        raise ValueError("the workbook is empty.")
    if len(fitting) > 1:
        choices = listing(found.name for found in fitting)
        raise ValueError(f"the table may be on any of {choices}. Name one with sheet=...")
    return fitting[0]


def _has_header(sheet: CalamineSheet, targets: Sequence[str]) -> bool:
    wanted = set(map(simplify, targets))
    top = sheet.to_python(nrows=HEADER_WITHIN)
    return any(wanted <= {simplify(str(value)) for value in row} for row in top)


def _as_text(value: object) -> str:
    """Write a value as a CSV file would hold it. Dates are in ISO form, and durations seconds."""
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.{_DIGITS}g}"
    return unicodedata.normalize("NFC", str(value).strip())


def _without_mark(fraction: float) -> str:
    """Write 1.234 as 1234e-3, which is the same number under either decimal mark."""
    sign, digits, exponent = Decimal(_as_text(fraction)).as_tuple()
    return f"{'-' * sign}{''.join(map(str, digits))}e{exponent:+}"
