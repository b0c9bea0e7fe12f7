"""What the preprocessor asks of each column's encoder."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MISSING = "<missing>"


class Encoder:
    """What was learned from one training column. This base learns nothing, and gives zeros."""

    kind: Any = "ignore"  # as `kinds_` shows it

    def transform(self, column: pd.Series) -> Any:
        """Return a matrix, dense or sparse, with a row for each cell."""
        return np.zeros((len(column), len(self.endings())))

    def endings(self) -> list[str]:
        """Return what follows the column's name in the name of each output."""
        return []

    def unknown(self, column: pd.Series) -> NDArray[np.bool_]:
        """Mark the gaps, and the cells that are like nothing in training."""
        return np.asarray(column.isna())


class Identifier(Encoder):
    """A column that is left out because it names the rows."""


class Empty(Encoder):
    """A column with no value in training, which gives zeros whatever comes later."""

    def endings(self) -> list[str]:
        return [""]
