"""``load``: choose a reader, then apply the same rules to whatever it read."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from slem._core.options import NONE, one_of, whole_number
from slem._core.spelling import find_columns, listing
from slem._core.types import Mask
from slem.datasets._arff import is_arff, read_arff
from slem.datasets._csv import read_csv
from slem.datasets._features import type_features
from slem.datasets._files import decode, read_bytes
from slem.datasets._gaps import Gaps
from slem.datasets._labels import mark_gap_words, rows_to_keep, type_labels
from slem.datasets._mat import is_mat, read_mat
from slem.datasets._rows import refuse_headings, refuse_named_total, refuse_summaries
from slem.datasets._table import Table, first_place
from slem.datasets._workbook import is_workbook, read_workbook


def load(
    path: str | os.PathLike[str],
    targets: str | Iterable[str] | None = None,
    *,
    missing_targets: Literal["error", "drop", "keep"] = "error",
    missing_values: str | float | Iterable[str | float] = (),
    categorical: str | Iterable[str] = (),
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    skip_rows: int | None = None,
    sheet: str | int | None = None,
) -> Bunch:
    """Read a CSV, TSV, Excel, ARFF or MATLAB file, gzipped or not.

    The format, the separator, the header's line and the decimal mark are worked out from the
    content. Where it allows two readings, the error quotes a cell and names the argument to set.

    Parameters
    ----------
    path : str or path-like
        A local file. ``~`` stands for your home folder.
    targets : str or list of str, optional
        The columns to predict; all others are features. Letter case, spaces and underscores
        need not match the file's. The default is what the file declares: MEKA's ``-C`` option
        in ARFF, or ``target`` in a .mat file. Pass ``[]`` for new rows: the targets that the file
        declares are then left out, and a word among numbers is left to the fitted preprocessor.
    missing_targets : {"error", "drop", "keep"}, default="error"
        What to do about rows in which a target has no value. ``SLEMClassifierCV`` can learn from
        those that are kept.
    missing_values : list of str or numbers, default=()
        Cells that mean "no value" in any column, such as ``["-", "unknown", -999]``.
    categorical : str or list of str, default=()
        Columns that hold categories, whatever they look like. Such a feature gets pandas'
        categorical type, and such a target keeps each class as it is written.
    decimal : {".", ","}, optional
        The decimal mark of numbers that are written as text. The other then separates thousands.
    encoding : str, optional
        The encoding of a text file, if it is not UTF-8, such as "cp1252" or "utf-16".
    skip_rows : int, optional
        How many rows under the header are not data, such as the question text and import codes
        of a survey tool. Blank rows are not counted. With 0, rows that look so are read as data.
    sheet : str or int, optional
        A workbook's sheet, by name or by position from 0. It is needed if several could be meant.

    Returns
    -------
    Bunch
        ``data`` : DataFrame of shape (n_samples, n_features)
            Floats, text and categories, with NaN where a value is missing. The
            index counts the rows of data from 0, so dropped rows leave gaps. Numbers that share
            a unit lose it: ``$1,200.00`` is 1200, ``(810)`` is -810 and ``6%`` is 0.06.
            ``data.attrs["units"]`` then holds each such column's unit.
            Codes with leading zeros or with over 15 digits stay text.
        ``target`` : DataFrame of shape (n_samples, n_targets)
            Integers or text, with the same index. The columns are spelled and ordered as in
            ``targets``. Integers with gaps have pandas' type ``Int64``.
        ``folds`` : list of (train, test) arrays, or None
            A .mat file's own folds, as positions from 0. Use it as ``cv`` in scikit-learn.

    Raises
    ------
    ValueError
        If the file is empty, truncated, damaged, ragged, ambiguous or too large, or lacks a
        target.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "birds.csv")
    ...     _ = path.write_text("Bill;Species;Sex\\n39,1;Adelie;male\\nNA;Gentoo;female\\n")
    ...     birds = load(path, targets=["species", "sex"])
    >>> birds.data["Bill"].tolist(), birds.target["sex"].tolist()
    ([39.1, nan], ['male', 'female'])
    """
    one_of("error", "drop", "keep").check("missing_targets", missing_targets)
    (NONE | whole_number(0)).check("skip_rows", skip_rows)
    (one_of(".", ",") | NONE).check("decimal", decimal)
    # Path.expanduser would raise on a file called ~draft.csv.
    path = Path(os.path.expanduser(path))  # noqa: PTH111
    names = None if targets is None else _as_names(targets, "targets")
    categorical = _as_names(categorical, "categorical")
    gaps = Gaps(missing_values)

    try:
        options = {"decimal": decimal, "encoding": encoding, "skip_rows": skip_rows, "sheet": sheet}
        table = _read(path, names, gaps, options)
        table.cells = gaps.mark(table.cells)
        names = table.targets if names is None else names
        if names is None:
            raise ValueError(
                "the file does not declare its targets (in ARFF, as in 'name: -C 2', leaving some "
                f"features). Pass targets=[...], chosen from {listing(table.cells)}."
            )
        targets = find_columns(names, list(table.cells), "targets")
        categorical = find_columns(categorical, list(table.cells), "categorical")
        # Rows go first, so that a dropped line of units or totals has no say in the columns' types.
        keep = _drop_rows(table, targets, categorical, missing_targets, skip_rows)
        X, Y = _type_columns(table, targets, categorical, decimal, gaps)
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from error.__cause__

    Y.columns = names
    X.index = Y.index = pd.RangeIndex(len(keep)) if keep.all() else np.flatnonzero(keep)
    position = np.cumsum(keep) - 1
    folds = table.folds and [
        (position[train[keep[train]]], position[test[keep[test]]]) for train, test in table.folds
    ]
    return Bunch(data=X, target=Y, folds=folds)


def _as_names(value: str | Iterable[str], argument: str) -> list[str]:
    if isinstance(value, set | frozenset):
        value = sorted(value)  # a set's order changes from one run to the next
    names = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"{argument} must be a list of column names; got {value!r}.")
    return [str(name) for name in names]


def _read(path: Path, targets: list[str] | None, gaps: Gaps, options: dict[str, Any]) -> Table:
    def refuse(kind: str, *names: str) -> None:
        harmless = {"decimal": ".", "skip_rows": 0}
        for name in names:
            if options[name] not in (None, harmless.get(name)):
                raise ValueError(f"{name}={options[name]!r} does not apply to {kind}.")

    content, skip_rows = read_bytes(path), options["skip_rows"] or 0
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if is_workbook(content):
        refuse("a workbook", "encoding")
        return read_workbook(content, targets or [], skip_rows, options["sheet"])
    if is_mat(content) or suffix == ".mat":
        refuse("a .mat file", *options)
        return read_mat(content, needs_targets=targets != [])
    refuse("a text file", "sheet")
    text = decode(content, options["encoding"])
    if is_arff(text) or suffix == ".arff":
        refuse("ARFF", "decimal", "skip_rows")
        return read_arff(text, gaps)
    return read_csv(text, targets or [], skip_rows)


def _drop_rows(
    table: Table, targets: list[str], categorical: list[str], missing: str, skip_rows: int | None
) -> Mask:
    """Refuse the rows that are not data, drop those without labels, and mark those that stay."""
    mark_gap_words(table, [name for name in targets if name not in categorical])
    if not table.is_typed and skip_rows != 0:
        refuse_headings(table.cells, targets if missing == "drop" else [], skip_rows or 0)
    keep = rows_to_keep(table.cells[targets], missing)
    if not keep.all():
        table.cells = table.cells[keep]
    if not table.is_typed:
        refuse_named_total(table.cells, categorical)
    return keep


def _type_columns(
    table: Table, targets: list[str], categorical: list[str], decimal: str | None, gaps: Gaps
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the features and the targets, or name every column that cannot be read."""
    # In new rows, the targets that the file declares are placeholders, not features.
    features = [name for name in table.cells if name not in (targets or table.targets or [])]
    if not features:
        raise ValueError("every column is a target, which leaves no features.")
    X, faults = type_features(table, features, categorical, decimal, gaps, new_rows=not targets)
    Y, label_faults = type_labels(table, targets, categorical)
    faults += _describe_infinity(X) + _describe_infinity(table.cells[targets]) + label_faults
    if faults:
        raise ValueError("\n".join(faults))
    if not table.is_typed:
        refuse_summaries(X)
    return X, Y


def _describe_infinity(cells: pd.DataFrame) -> list[str]:
    """Name each column's first cell that is infinite, or too large for a float."""
    infinite = np.isinf(cells.select_dtypes(float))
    names = infinite.columns[infinite.any()]
    return [f"column {name!r} is infinite on {first_place(infinite[name])}." for name in names]
