"""The gaps that a caller declares with ``missing_values``."""

import re
import unicodedata
from collections.abc import Iterable
from numbers import Real
from typing import cast

import numpy as np
import pandas as pd

from slem._core.numerals import readings
from slem._core.types import Matrix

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
        return cells.apply(self._mark) if self.spellings else cells

    def mask(self, numbers: Matrix, unit: str) -> Matrix:
        """Do the same for numbers that were written in any notation, such as -9.99e2 or -999%."""
        declared = [float(f"{n:f}e-2") if unit == "%" else n for n in self.numbers]
        return np.where(np.isin(numbers, declared), np.nan, numbers)

    def _mark(self, column: pd.Series) -> pd.Series:
        if column.dtype.kind == "f":
            return column.mask(column.isin(self.numbers))
        padded = filter(PADDED.fullmatch, column.dropna().unique() if self.numbers else ())
        gaps = self.spellings | {cell for cell in padded if readings(cell) <= self.numbers}
        if isinstance(column.dtype, pd.CategoricalDtype):
            return column.cat.set_categories([c for c in column.cat.categories if c not in gaps])
        return column.mask(column.isin(gaps))
