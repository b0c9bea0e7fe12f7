"""``load``: choose a reader, then apply the same rules to whatever it read."""

import os
import warnings
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from slem._cells.notation import Notation, record
from slem.datasets._arff import is_arff, read_arff
from slem.datasets._columns import as_labels, doubts_about, refuse_infinity
from slem.datasets._csv import read_csv
from slem.datasets._files import decode, read_bytes
from slem.datasets._gaps import Gaps, rows_to_keep
from slem.datasets._headings import count_headings, describe_headings
from slem.datasets._limits import long_cells
from slem.datasets._mat import is_mat, read_mat
from slem.datasets._numeric_columns import parse_numbers
from slem.datasets._table import Table, find_columns, listing


def load(
    path: str | os.PathLike[str],
    targets: str | Iterable[str] | None = None,
    *,
    missing_targets: Literal["error", "drop", "keep"] = "error",
    missing_values: str | float | Iterable[str | float] = (),
    categorical: str | Iterable[str] = (),
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    skip_rows: int = 0,
) -> Bunch:
    """Read a CSV, TSV, ARFF or MATLAB file, gzipped or not.

    The format, the separator, the header's line, the decimal mark and the encoding are worked
    out from the content. Where it allows two readings, the error names the argument to set.

    Parameters
    ----------
    path : str or path-like
        A local file. ``~`` stands for your home folder.
    targets : str or list of str, optional
        The columns to predict; all others are features. Letter case, spaces and underscores
        need not match the file's. The default is what the file declares: MEKA's ``-C`` option
        in ARFF, or ``target`` in a .mat file. Pass ``[]`` for new rows: the targets that the file
        declares are then left out, and a CSV column with a word among numbers stays text.
    missing_targets : {"error", "drop", "keep"}, default="error"
        What to do about rows in which a target has no value. ``SLEMClassifierCV`` can learn from
        those that are kept.
    missing_values : list of str or numbers, default=()
        Cells that mean "no value" in any column, such as ``["-", "unknown", -999]``.
    categorical : str or list of str, default=()
        Columns that hold categories although they look like numbers, such as postcodes. In
        a CSV file they stay text, targets too, whichever rows the file holds.
    decimal : {".", ","}, optional
        The decimal mark of a CSV or TSV file. The other mark then separates thousands.
    encoding : str, optional
        The encoding of a text file, if it is not UTF-8, UTF-16, UTF-32 or Windows-1252.
    skip_rows : int, default=0
        How many rows under the header of a CSV or TSV file are not data, such as the question
        text and import codes of a survey tool. Blank rows are not counted.

    Returns
    -------
    Bunch
        ``data`` : DataFrame of shape (n_samples, n_features)
            Floats, text and (from ARFF) categories, with NaN where a value is missing. The
            index counts the rows of data from 0, so dropped rows leave gaps. Numbers that share
            a unit lose it: ``$1,200.00`` is 1200, ``(810)`` is -810 and ``6%`` is 0.06.
            ``data.attrs["units"]`` then holds each such column's unit.
            ``data.attrs["notation"]`` is for ``make_preprocessor``, which compares files by it.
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

    Warns
    -----
    UserWarning
        If something was read as written but looks like a slip, such as ``Male`` beside ``male``.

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
    if missing_targets not in ("error", "drop", "keep"):
        raise ValueError(
            f"missing_targets must be 'error', 'drop' or 'keep'; got {missing_targets!r}."
        )
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.', ',' or None; got {decimal!r}.")
    if isinstance(skip_rows, bool) or not isinstance(skip_rows, Integral) or skip_rows < 0:
        raise ValueError(f"skip_rows must be a number of rows, 0 or more; got {skip_rows!r}.")
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be the path of a file; got a {type(path).__name__}.")
    # Path.expanduser would raise on a file called ~draft.csv.
    path = Path(os.path.expanduser(path))  # noqa: PTH111
    names = None if targets is None else _as_names(targets, "targets")
    categorical = _as_names(categorical, "categorical")
    gaps = Gaps(missing_values)

    try:
        with long_cells():
            table = _read(path, names, gaps, decimal, encoding, skip_rows)
        bunch = _assemble(table, names, missing_targets, gaps, categorical, decimal, skip_rows)
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from error.__cause__
    for doubt in table.doubts:
        warnings.warn(f"{path.name}: {doubt}", UserWarning, stacklevel=2)
    return bunch


def _as_names(value: str | Iterable[str], argument: str) -> list[str]:
    if isinstance(value, set | frozenset):
        value = sorted(value)  # a set's order changes from one run to the next
    names = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"{argument} must be a list of column names; got {value!r}.")
    return [str(name) for name in names]


def _read(
    path: Path,
    targets: list[str] | None,
    gaps: Gaps,
    decimal: str | None,
    encoding: str | None,
    skip_rows: int,
) -> Table:
    content = read_bytes(path)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if is_mat(content) or suffix == ".mat":
        if encoding or decimal or skip_rows:
            raise ValueError("encoding, decimal and skip_rows do not apply to a .mat file.")
        return read_mat(content, needs_targets=targets != [])
    text = decode(content, encoding)
    if is_arff(text) or suffix == ".arff":
        if decimal == ",":
            raise ValueError("decimal=',' does not apply to ARFF, which always has a point.")
        if skip_rows:
            raise ValueError("skip_rows does not apply to ARFF, in which @data marks the start.")
        return read_arff(text, gaps.spellings)
    return read_csv(text, targets or [], skip_rows)


def _assemble(
    table: Table,
    names: list[str] | None,
    missing_targets: str,
    gaps: Gaps,
    categorical: list[str],
    decimal: str | None,
    skip_rows: int,
) -> Bunch:
    columns = list(table.cells)
    names = table.targets if names is None else names
    if names is None:
        raise ValueError(
            "the file does not declare its targets (in ARFF, as in 'name: -C 2', leaving some "
            f"features). Pass targets=[...], chosen from {listing(columns)}."
        )
    targets = find_columns(names, columns, "targets")
    categorical = find_columns(categorical, columns, "categorical")
    if len(targets) == len(columns):
        raise ValueError("every column is a target, which leaves no features.")

    # Rows go first, so that a dropped line of units or totals has no say in the columns' types.
    table.cells = gaps.mark(table.cells)
    n_headings = count_headings(table.cells) if table.separator else 0
    try:
        keep = rows_to_keep(table, targets, missing_targets)
        cells = table.cells if keep.all() else table.cells[keep]
        # In new rows, the targets that the file declares are placeholders, not features.
        X = cells.drop(columns=targets or table.targets or [])
        X = _typed(X, table, categorical, decimal, gaps, new_rows=not targets)
    except ValueError as error:
        if n_headings:  # the likelier cause of a gap in a target, or of a word among numbers
            raise ValueError(describe_headings(table.cells.head(n_headings), skip_rows)) from error
        raise
    if keep[:n_headings].any():
        table.doubts.append(describe_headings(table.cells.head(n_headings), skip_rows))
    refuse_infinity(X, table.unit)
    refuse_infinity(cells[targets], table.unit)
    declared = {*categorical, *table.strings}
    Y = pd.DataFrame({name: as_labels(cells[name], name in declared) for name in targets}, X.index)
    table.doubts.extend(doubts_about(X, Y, {*categorical, *cells.select_dtypes("category")}))

    Y.columns = names
    X.index = Y.index = pd.RangeIndex(len(keep)) if keep.all() else np.flatnonzero(keep)
    position = np.cumsum(keep) - 1
    folds = table.folds and [
        (position[train[keep[train]]], position[test[keep[test]]]) for train, test in table.folds
    ]
    return Bunch(data=X, target=Y, folds=folds)


def _typed(
    X: pd.DataFrame,
    table: Table,
    categorical: list[str],
    decimal: str | None,
    gaps: Gaps,
    new_rows: bool,
) -> pd.DataFrame:
    """Give each feature its type. Only delimited text has yet to be read as numbers."""
    if table.separator:
        return parse_numbers(
            X, categorical, decimal, table.separator, gaps.numbers, table.doubts, new_rows
        )
    X = X.astype({name: "category" for name in categorical if name in X})
    record(X, dict.fromkeys(X.select_dtypes("number"), Notation()))
    return X
