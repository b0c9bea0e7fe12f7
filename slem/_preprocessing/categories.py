"""Spell a column's categories as they were spelt in training."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd

from slem._cells.notation import recorded
from slem._cells.numbers import means_no_number, readings
from slem._preprocessing.numbers import MISSING, TRUTHS


def _factorised(column: pd.Series) -> tuple[Any, Any]:
    try:
        return pd.factorize(column)
    except TypeError as error:
        raise TypeError(
            f"Column {column.name!r} holds several values in one cell ({error}). Give each its "
            "own column, or join a list of tags into text with .str.join(' ')."
        ) from None


def _ambiguity(column: object, value: str, words: Iterable[str]) -> str:
    return (
        f"Column {column!r} held text in fit, and its {value} could be "
        f"{' or '.join(map(repr, sorted(words)))}. Read the column as text, for example with "
        f"load(..., categorical=[{column!r}])."
    )


@dataclass
class Categories:
    """A column to one-hot encode.

    A reader types each file by itself, so the categories "1.10" and "NA" of one file come as 1.1
    and NaN from another that has no word in the column. `spellings` and `gaps` lead back.
    """

    spellings: dict[float, list[str]] = field(default_factory=dict)
    gaps: tuple[str, ...] = ()  # the categories that would be NaN among numbers

    @classmethod
    def learn(cls, column: pd.Series) -> Self:
        """Note which of the column's words a reader could take for a number, or for a gap."""
        categories = cls()
        words = [value for value in _factorised(column)[1] if isinstance(value, str)]
        for word in words:
            for number in [TRUTHS[word.lower()]] if word.lower() in TRUTHS else readings(word):
                categories.spellings.setdefault(number, []).append(word)
        categories.gaps = (*filter(means_no_number, words), *[MISSING] * column.hasnans)
        return categories

    def read(self, column: pd.Series) -> Any:
        """Return each row's category as text."""
        codes, seen = _factorised(column)
        names = [self._name(value, column.name) for value in seen]
        gap = self._gap(column) if column.dtype.kind in "fiu" and column.hasnans else MISSING
        return np.array([*names, gap], dtype=object)[codes]

    def _gap(self, column: pd.Series) -> str:
        """Return the category that NaN stands for in a column that was read as numbers."""
        notation = recorded(column.to_frame()).get(column.name)
        if notation is None:
            meant = set(self.gaps)
        else:
            meant = {word if word in self.gaps else MISSING for word in notation.gaps}
        if len(meant) <= 1:
            return next(iter(meant), MISSING)
        doubt = _ambiguity(column.name, "NaN", meant)
        if notation is not None:  # the file did hold several of them
            raise ValueError(doubt)
        warnings.warn(f"{doubt} It is taken for a gap.", stacklevel=5)
        return MISSING

    def _name(self, value: Any, column: object) -> str:
        if isinstance(value, str) and value.lower() in TRUTHS:  # Excel writes true as TRUE
            known = self.spellings.get(TRUTHS[value.lower()], [])
            alike = [word for word in known if word.lower() == value.lower()]
            return alike[0] if alike and value not in alike else value
        is_number = isinstance(value, Real | np.bool_)
        words = self.spellings.get(value, []) if is_number else []
        if len(words) > 1:
            raise ValueError(_ambiguity(column, f"number {value}", words))
        if isinstance(value, float) and value.is_integer():
            value = int(value)  # a gap in its column turns 2 into 2.0
        return words[0] if words else str(value)
