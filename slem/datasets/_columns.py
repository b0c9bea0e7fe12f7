"""Give each target its type, and look for columns that are not what they seem."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from slem._cells.numbers import readings
from slem.datasets._table import DATE, MANY, UNKNOWN, listing, simplify

WHOLE = re.compile(r"(0|-?[1-9]\d{0,17})(?:[.,]0{1,2})?", re.ASCII)
TOTAL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


def as_labels(column: pd.Series, categorical: bool) -> pd.Series:
    """Return integers if that keeps every class apart and recognisable, and text otherwise.

    A declared target has one type, whichever rows the file holds: a nominal attribute goes by its
    list of classes, and text that is ``categorical`` stays text.
    """
    nominal = isinstance(column.dtype, pd.CategoricalDtype)
    codes, classes = (column.cat.codes, column.cat.categories) if nominal else pd.factorize(column)
    texts = [str(value) for value in classes]
    integers = [int(match[1]) for match in map(WHOLE.fullmatch, texts) if match]
    stays_text = categorical and not nominal and column.dtype.kind != "f"
    if len(set(integers)) == len(texts) and not stays_text:
        labels = pd.array([*integers, None], dtype="Int64")[np.asarray(codes)]
        return pd.Series(labels, column.index, dtype="Int64" if column.hasnans else "int64")
    fractions = [text for text in texts if re.search(r"[.,]0*[1-9]", text)]
    declared = nominal or categorical
    if not declared and fractions and len(texts) > MANY and all(map(readings, texts)):
        raise ValueError(
            f"target {column.name!r} looks continuous: it has {len(texts)} different numbers, "
            f"such as {fractions[0]}. Cut it into classes first, or pass "
            f"categorical=[{column.name!r}] if each number is a class."
        )
    return pd.Series(np.array([*texts, np.nan], dtype=object)[codes], column.index)


def refuse_infinity(X: pd.DataFrame, unit: str) -> None:
    """Name the first cell that is infinite, or too large for a float."""
    infinite = np.isinf(X.select_dtypes("number"))
    for name in infinite.columns[infinite.any()]:
        raise ValueError(f"column {name!r} is infinite on {unit} {infinite[name].idxmax()}.")


def doubts_about(X: pd.DataFrame, Y: pd.DataFrame, vouched: Collection[str]) -> Iterator[str]:
    """Describe what was read as written, but may not be what the writer meant."""
    texts = X.select_dtypes(exclude=["number", "category"])
    for name, column in [*Y.select_dtypes(exclude="number").items(), *texts.items()]:
        values = column.dropna().unique().tolist()
        is_prose = name not in Y and _is_prose(values)
        mostly_differ = len(values) > max(MANY, column.count() / 2)
        if not is_prose and (alike := _look_alikes(values)):
            yield (
                f"column {name!r} has values that differ only in case, spacing or punctuation: "
                f"{listing(alike, 6)}. They are kept apart."
            )
        if name in vouched:
            continue
        last = column.iloc[-1]
        if TOTAL.fullmatch(str(last)) and (column == last).sum() == 1:
            yield f"the last row has {last!r} in column {name!r}. Remove it if it is a summary."
        if name in Y:
            unknown = [value for value in values if UNKNOWN.fullmatch(value)]
            if unknown:
                yield (
                    f"{listing(unknown)} is kept as a class of {name!r}. If it means unknown, "
                    f"pass missing_values={unknown}; if not, categorical=[{name!r}] ends this "
                    "warning."
                )
        elif mostly_differ and not is_prose and not _are_dates(values):
            yield (
                f"column {name!r} is text with {len(values)} different values, such as "
                f"{values[0][:40]!r}. If these are names or identifiers, drop the column from "
                "data."
            )


def _is_prose(values: list[str]) -> bool:
    """Say whether a column is free text: many different values, of several words on average."""
    return len(values) > MANY and sum(value.count(" ") for value in values) >= 2 * len(values)


def _are_dates(values: list[str]) -> bool:
    return sum(bool(DATE.match(value)) for value in values) > len(values) / 2


def _look_alikes(values: list[str]) -> list[str]:
    groups = defaultdict(list)
    for value in values:
        groups[re.sub(r"\.0*$", "", simplify(value))].append(value)
    return [value for group in groups.values() if len(group) > 1 for value in group]
