"""Give each feature its type: decide which columns of text are numbers, and read them."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from slem._core.cells import Unreadable
from slem._core.numerals import Notation, Numerals, record
from slem._core.spelling import listing
from slem.datasets._gaps import Gaps
from slem.datasets._table import Table, first_place


def type_features(
    table: Table,
    names: list[str],
    categorical: Collection[str],
    decimal: str | None,
    gaps: Gaps,
    new_rows: bool,
) -> tuple[pd.DataFrame, list[str]]:
    """Return the features, and a description of each column that cannot be read.

    In `new_rows`, what may be a category stays text, for only the training file can tell.
    """
    cells = table.cells
    columns: dict[str, Any] = {
        name: cells[name].astype("category") if name in categorical else cells[name].infer_objects()
        for name in names
    }
    untyped = [] if table.is_typed else [name for name in names if name not in categorical]
    found = ((name, Numerals(cells[name])) for name in untyped)
    numeric = {name: n for name, n in found if n.are_numbers() or not cells[name].count()}
    # A workbook's stored fractions have no decimal mark, whatever the text beside them has.
    spelt = {
        name: cells[name].map(lambda cell: table.stored.get(cell, cell))
        for name, numerals in numeric.items()
        if not table.stored.keys().isdisjoint(numerals.cells.texts)
    }
    numeric |= {name: Numerals(column) for name, column in spelt.items()}
    # What may be ticked options proves no decimal mark.
    marks = {mark for n in numeric.values() if not n.ticks() for mark in n.marks}
    # A spreadsheet separates by semicolons where the comma is the decimal mark.
    comma_is_decimal = "," in marks or (table.separator == ";" and not marks)
    usual = next(iter(marks)) if len(marks) == 1 else ""
    # In a comma-separated file a bare 1.234 is what every program writes for a fraction.
    bare_point = table.separator == "," and not marks

    # A column that stays text gets an empty notation, which tells the preprocessor so.
    notations = {name: Notation() for name in untyped if name not in numeric}
    units: dict[str, str] = {}
    faults = []
    for name, numerals in numeric.items():
        as_read = spelt.get(name, cells[name])
        if doubt := numerals.doubt(decimal, comma_is_decimal):
            if not new_rows:
                faults.append(_describe(doubt, cells[name], as_read))
            continue
        try:
            numbers, notation = numerals.read(decimal, usual, bare_point)
        except Unreadable as error:
            faults.append(_describe(error, cells[name], as_read))
            continue
        columns[name] = gaps.mask(numbers, notation.unit)
        notations[name] = notation._replace(is_stored=name in spelt)
        units |= {name: numerals.written_unit} if notation.unit else {}

    X = pd.DataFrame(columns, index=cells.index)
    if units:
        X.attrs["units"] = units
    record(X, notations)
    return X, faults


def _describe(error: Unreadable, column: pd.Series, as_read: pd.Series) -> str:
    at = as_read == error.cell
    return (
        f"column {column.name!r} has {listing(column[at][:1])} on {first_place(at)}, "
        f"{error.reason}. If the column holds categories, pass categorical=[{column.name!r}]."
    )
