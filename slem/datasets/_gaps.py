"""The gaps that a caller declares with ``missing_values``."""

import re
import unicodedata
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from slem._core.numerals import TWO_READINGS
from slem._core.types import Matrix

PLAIN = re.compile(r"-?(?:0|[1-9]\d*+)(?:[.,]\d++)?")


class Gaps:
    """The caller's ``missing_values``. A cell is `in` them if it has the same text or number."""

    def __init__(self, values: Any) -> None:
        is_list = isinstance(values, Iterable) and not isinstance(values, str | bytes | dict)
        listed = list(values) if is_list else [values]
        if any(isinstance(value, bool) or not isinstance(value, str | Real) for value in listed):
            raise TypeError(f"missing_values must be a list of text or numbers; got {values!r}.")
        self._texts = {unicodedata.normalize("NFC", str(value).strip()) for value in listed}
        self._numbers = {number for number in map(_number, listed) if number is not None}

    def __contains__(self, cell: str | float) -> bool:
        return cell in self._texts or (bool(self._numbers) and _number(cell) in self._numbers)

    def mark(self, cells: pd.DataFrame) -> pd.DataFrame:
        """Return the cells with NaN in place of each declared value."""
        return cells.apply(self._mark) if self._texts else cells

    def mask(self, numbers: Matrix, unit: str) -> Matrix:
        """Do the same for numbers that were written in any notation, such as -9.99e2 or -999%."""
        declared = [float(f"{n:f}e-2") if unit == "%" else n for n in self._numbers]
        return np.where(np.isin(numbers, declared), np.nan, numbers)

    def _mark(self, column: pd.Series) -> pd.Series:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return column.cat.set_categories([c for c in column.cat.categories if c not in self])
        return column.mask(column.isin([cell for cell in column.dropna().unique() if cell in self]))


def _number(cell: str | float) -> float | None:
    """Return the number that a cell plainly is. Neither 00 nor 1.000 says which it stands for."""
    if not isinstance(cell, str):
        return float(cell)
    is_plain = PLAIN.fullmatch(cell.strip()) and not TWO_READINGS.fullmatch(cell.strip())
    return float(cell.replace(",", ".")) if is_plain else None
