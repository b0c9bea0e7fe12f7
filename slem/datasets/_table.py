"""What every reader hands back, and how its columns are found by name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Folds = list[tuple[NDArray[np.intp], NDArray[np.intp]]]

MANY = 20  # distinct values, above which a column stops looking like a list of classes
UNKNOWN = re.compile(r"n/?a|null|-|#[a-z/0]+[!?]", re.IGNORECASE)  # the last is #REF! and its kin
# Roughly, how a date or a time begins. Reading it is left to make_preprocessor.
DATE = re.compile(
    r"\d{1,4}([-/.])\w{1,9}\1\d{1,4}|\d{4}(-\d\d$|年)|\d\d?:\d\d"
    r"|\d*[- ]?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-. ]*\d\d",
    re.IGNORECASE,
)


@dataclass
class Table:
    """A file's cells, before they are split into features and targets."""

    cells: pd.DataFrame  # indexed by the line (or row) on which a reader would find each row
    unit: str = "line"
    targets: list[str] | None = None  # those that the file itself declares
    strings: list[str] = field(default_factory=list)  # the columns that it declares as text
    folds: Folds | None = None
    separator: str | None = None  # set for delimited text, whose cells are all still strings
    doubts: list[str] = field(default_factory=list)  # each becomes a warning


def simplify(text: str) -> str:
    """Remove what a person would not count as a difference: case, spacing, character width."""
    return re.sub(r"[\s_\u200b]", "", unicodedata.normalize("NFKC", text).casefold())


def listing(items: Iterable[object], limit: int = 60) -> str:
    """Join items for a message, keeping both ends of a long list and the start of a long item."""
    shown = [text if len(text) <= 100 else text[:80] + "..." for text in map(repr, items)]
    if len(shown) > limit:
        half = limit // 2
        shown[half:-half] = [f"... {len(shown) - 2 * half} more ..."]
    return ", ".join(shown)


def repeated(names: Iterable[str]) -> list[str]:
    """Return the names that occur more than once."""
    return [name for name, count in Counter(names).items() if count > 1]


def find_columns(names: Sequence[str], columns: Sequence[str], argument: str) -> list[str]:
    """Return the column that each name means. An exact match wins over a loose one."""
    found = []
    exact = set(columns)
    for name in names:
        matches = [name] if name in exact else [c for c in columns if simplify(c) == simplify(name)]
        if not matches:
            raise ValueError(
                f"{argument} names {name!r}, which is not a column. "
                f"The columns are {listing(columns)}."
            )
        if len(matches) > 1:
            raise ValueError(
                f"{name!r} could mean any of {listing(matches)}. Spell it exactly in {argument}."
            )
        found += matches
    if twice := repeated(found):
        raise ValueError(f"{argument} names {listing(twice)} more than once.")
    return found
