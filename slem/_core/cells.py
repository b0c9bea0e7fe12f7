"""What the readers of numbers and of dates share: a column's different cells, and the refusal."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slem._core.spelling import means_no_number
from slem._core.types import Matrix

MANY = 20  # different values, above which a column stops looking like a list of choices
SAMPLE = 500  # different values that are enough to judge a column by


class Unreadable(ValueError):
    """A cell has several readings, or none. Whoever catches this says where the cell is."""

    def __init__(self, cell: str, reason: str) -> None:
        super().__init__(cell, reason)
        self.cell, self.reason = cell, reason


class Cells:
    """The different cells of a column that may hold numbers or dates, to read each only once."""

    def __init__(self, column: pd.Series) -> None:
        codes, values = pd.factorize(column)
        cells = [str(value).strip() for value in values.tolist()]
        # The words that stand for a gap, and "" if there are blanks too.
        gaps = {cell for cell in cells if means_no_number(cell)}
        self.gaps = sorted(gaps) + [""] * bool((codes < 0).any())
        filled = np.array([None if cell in gaps else cell for cell in [*cells, None]], dtype=object)
        positions, texts = pd.factorize(filled)
        self.texts: list[str] = texts.tolist()
        self._positions = positions[codes]  # -1 at a gap
        self.counts = np.bincount(self._positions + 1, minlength=len(self.texts) + 1)[1:]

    def spread(self, numbers: ArrayLike) -> Matrix:
        """Turn a number for each of `texts` into one for each row, with NaN at the gaps."""
        return np.append(numbers, np.nan)[self._positions]
