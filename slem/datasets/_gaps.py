"""The gaps that a caller declares with ``missing_values``."""

import re
import unicodedata
from collections.abc import Iterable
from numbers import Real
from typing import cast

import numpy as np
import pandas as pd

from slem._core.numerals import readings

PADDED = re.compile(r"-?(?:0|[1-9]\d*+)[.,]\d*0")


class Gaps:
    """The caller's ``missing_values``, as they would be written and as numbers."""

    def __init__(self, values: str | float | Iterable[str | float]) -> None:
        self.spellings: set[str] = set()
        self.numbers: set[float] = set()
        several = isinstance(values, Iterable) and not isinstance(values, str | bytes | dict)
        for value in cast(Iterable[object], values if several else [values]):
            if isinstance(value, str):
                text = unicodedata.normalize("NFC", value.strip())
                self.spellings.add(text)
                # Neither 00 nor 1.000 says which number it stands for.
                if re.fullmatch(r"-?(0|[1-9]\d*)([.,]\d+)?", text) and len(readings(text)) == 1:
                    self.numbers |= readings(text)
            elif isinstance(value, Real) and not isinstance(value, bool):
                self.spellings.add(str(value))
                self.numbers.add(float(value))
            else:
                raise TypeError(
                    f"missing_values must be a list of text or numbers; got {values!r}."
                )
        self.spellings |= {f"{whole:.0f}" for whole in filter(float.is_integer, self.numbers)}

    def mark(self, cells: pd.DataFrame) -> pd.DataFrame:
        """Return the cells with NaN in place of each declared value."""
        if not self.spellings:
            return cells
        numbers, others = cells.select_dtypes(float), cells.select_dtypes(exclude=float)
        values = np.where(np.isin(numbers, list(self.numbers)), np.nan, numbers)
        marked = [self._mark_text(column) for _, column in others.items()]
        return pd.concat([pd.DataFrame(values, cells.index, numbers.columns), *marked], axis=1)[
            cells.columns
        ]

    def _spellings_in(self, column: pd.Series) -> set[str]:
        """Add the declared numbers as this column pads them, such as -999.0000."""
        if not self.numbers:
            return self.spellings
        padded = filter(PADDED.fullmatch, column.dropna().unique())
        return self.spellings | {cell for cell in padded if readings(cell) <= self.numbers}

    def _mark_text(self, column: pd.Series) -> pd.Series:
        gaps = self._spellings_in(column)
        if isinstance(column.dtype, pd.CategoricalDtype):
            return column.cat.set_categories([c for c in column.cat.categories if c not in gaps])
        values = np.where(column.isin(gaps), np.nan, column)
        return pd.Series(values, column.index, column.dtype, column.name)
