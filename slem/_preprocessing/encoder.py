"""What the preprocessor asks of each column's encoder."""

from typing import Any

import numpy as np
import pandas as pd

from slem._core.spelling import is_blank
from slem._core.types import Mask

MISSING = "<missing>"


class Encoder:
    """What was learned from one training column. This base is for one that is ignored."""

    kind: Any = "ignore"  # as `kinds_` shows it

    def transform(self, column: pd.Series) -> Any:
        """Return a matrix, dense or sparse, with a row for each cell."""
        raise NotImplementedError  # an ignored column is never read, and may be absent

    def endings(self) -> list[str]:
        """Return what follows the column's name in the name of each output."""
        return []

    def cells(self, column: pd.Series) -> Any:
        """Return an array of the cells as they are understood, with NaN for each gap."""
        blanks = [cell for cell in column.unique() if is_blank(str(cell).strip())]
        return column.mask(column.isin(blanks)).array

    def unknown(self, column: pd.Series) -> Mask:
        """Mark the gaps, and the cells that are like nothing in training."""
        return np.asarray(column.isna())


class Identifier(Encoder):
    """A column that is left out because it names the rows."""


class Empty(Encoder):
    """A column with no value in training, which gives zeros whatever comes later."""

    def endings(self) -> list[str]:
        return [""]
