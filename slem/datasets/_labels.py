"""Read the targets: which labels are gaps, which spellings are one class, and of which type."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd

from slem._core.cells import MANY
from slem._core.numerals import Numerals, readings
from slem._core.spelling import GENOTYPE, is_no_answer, listing, look_alikes, means_no_number
from slem._core.types import Mask
from slem.datasets._table import Table, first_place

WHOLE = re.compile(r"(0|-?[1-9]\d{0,17})(?:[.,]0{1,2})?", re.ASCII)
MAY_BE_A_GAP = re.compile(r"n/?a|n\.a\.|null|[-–—.]+", re.IGNORECASE)  # "None" is a usual answer


def mark_gap_words(table: Table, targets: list[str]) -> None:
    """Make a gap of a blank label, and of one such as NA if the file has it among numbers."""
    cells = table.cells
    if table.is_typed:
        for name in targets:
            if _is_declared_text(table, name):
                cells[name] = cells[name].mask(cells[name].fillna("").map(is_no_answer))
        return
    doubtful = {label for name in targets for label in _doubtful(cells[name])}
    for word in sorted(filter(means_no_number, doubtful)):
        if any(Numerals(cells[name]).are_numbers() for name in cells if word in set(cells[name])):
            cells[targets] = cells[targets].where(cells[targets] != word)


def _is_declared_text(table: Table, name: str) -> bool:
    return table.is_typed and pd.api.types.is_string_dtype(table.cells[name].dtype)


def _doubtful(column: pd.Series) -> list[str]:
    """Return the labels that may be gaps. Beside a plus, dashes are the other end of a scale."""
    labels = list(map(str, column.dropna().unique()))
    doubtful = filter(MAY_BE_A_GAP.fullmatch, labels)
    return [label for label in doubtful if label.strip("-–—") or "+" not in labels]


def rows_to_keep(labels: pd.DataFrame, missing_targets: str) -> Mask:
    """Mark the rows that stay, or refuse the gaps in their targets."""
    missing = labels.isna()
    if empty := [name for name in labels if missing[name].all()]:
        raise ValueError(
            f"target {listing(empty)} has no label in any row, so no row has all of its targets. "
            "Leave it out of targets, or pass targets=[] for new rows."
        )
    complete = ~missing.any(axis=1).to_numpy()
    if missing_targets == "keep" or complete.all():
        return np.ones_like(complete)
    gaps = "; ".join(
        f"target {name!r} is missing in {column.sum()} row(s), first on {first_place(column)}"
        for name, column in missing.items()
        if column.any()
    )
    keep = "missing_targets='keep' to learn from the known labels with SLEMClassifierCV"
    if not complete.any():
        raise ValueError(f"no row has all of its targets: {gaps}. Pass {keep}.")
    if missing_targets == "error":
        raise ValueError(
            f"{gaps}. Pass {keep}, or missing_targets='drop' to leave out {(~complete).sum()} of "
            f"the {len(complete)} rows."
        )
    return complete


def type_labels(
    table: Table, targets: list[str], categorical: Collection[str]
) -> tuple[pd.DataFrame, list[str]]:
    """Return the targets, and a description of each that cannot be read."""
    columns, faults = {}, []
    for name in targets:
        column = table.cells[name]
        is_declared = name in categorical or isinstance(column.dtype, pd.CategoricalDtype)
        try:
            if not is_declared:
                column = _settled(column)
            columns[name] = _typed(column, name in categorical or _is_declared_text(table, name))
        except ValueError as error:
            faults.append(f"target {name!r} {error}, or pass categorical=[{name!r}] to keep it so.")
    return pd.DataFrame(columns, table.cells.index), faults


def _settled(column: pd.Series) -> pd.Series:
    """Give each word its commonest spelling, and refuse the labels that have two readings."""
    labels = [str(label) for label, _ in Counter(column.dropna()).most_common()]
    if doubtful := _doubtful(column):
        raise ValueError(
            f"has {doubtful[0]!r} on {first_place(column == doubtful[0])}, which may be a gap "
            f"or a class. Pass missing_values={doubtful} for a gap"
        )
    fractions = [label for label in labels if re.search(r"[.,]0*[1-9]", label)]
    if fractions and len(labels) > MANY and all(map(readings, labels)):
        raise ValueError(
            f"looks continuous: it has {len(labels)} different numbers, such as {fractions[0]}. "
            "Cut it into classes"
        )
    for group in look_alikes(labels):
        column = column.mask(column.isin(group), group[0])
    # What still differs only in case is a code or a slip. Only a genotype is surely a code.
    spellings: dict[str, str] = {}
    for label in map(str, column.dropna().unique()):
        first = spellings.setdefault(label.lower(), label)
        if first != label and not GENOTYPE.fullmatch(label):
            raise ValueError(
                f"has {first!r} and {label!r}, which may be one class or two. Spell each class in "
                "one way"
            )
    return column


def _typed(column: pd.Series, stays_text: bool) -> pd.Series:
    """Return integers if that keeps every class apart and recognisable, and text otherwise.

    A declared target has one type, whichever rows the file holds: a nominal attribute goes by its
    list of classes, and declared text `stays_text`.
    """
    nominal = isinstance(column.dtype, pd.CategoricalDtype)
    codes, classes = (column.cat.codes, column.cat.categories) if nominal else pd.factorize(column)
    texts = [str(value) for value in classes]
    integers = [int(match[1]) for match in map(WHOLE.fullmatch, texts) if match]
    may_be_integers = nominal or column.dtype.kind == "f" or not stays_text
    if may_be_integers and len(set(integers)) == len(texts):
        numbers = pd.array([*integers, None], dtype="Int64")[np.asarray(codes)]
        return pd.Series(numbers, column.index, dtype="Int64" if column.hasnans else "int64")
    labels = pd.Series(np.array([*texts, np.nan], dtype=object)[codes], column.index)
    # A classifier takes classes that differ only in case from a categorical column alone.
    return labels.astype("category") if look_alikes(texts) else labels
