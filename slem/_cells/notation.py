"""Record how a file wrote its numbers, so that a preprocessor can compare it with another file."""

import json
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd


class Notation(NamedTuple):
    """What the values of a loaded column no longer show."""

    mark: str = ""  # the decimal mark, if anything tells it
    unclear: bool = False  # a cell such as 1.200 has two readings, and the caller chose neither
    guessed: bool = False  # nor does another cell of the column settle it
    gaps: Sequence[str] = ()  # the words that became NaN, with "" if blanks stand beside them
    stray: str = ""  # a word among numbers, for which the column stays text
    unit: str = ""  # that was taken off the numbers


def record(X: pd.DataFrame, notations: Mapping[str, Notation]) -> None:
    """Store the notations as one string, for pandas copies ``attrs`` deeply at every step."""
    X.attrs["notation"] = json.dumps(notations)


def recorded(X: pd.DataFrame) -> dict[Hashable, Notation]:
    """Return the notations of those columns that came from ``load`` under their present names."""
    try:
        stored = json.loads(X.attrs.get("notation", "{}"))
        return {name: Notation(*stored[name]) for name in X.columns if name in stored}
    except (TypeError, ValueError):  # the caller's own use of that name
        return {}
