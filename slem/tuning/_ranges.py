"""Warn of new rows that lie beyond the training range, where trees and kernels only guess."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slem._core.exceptions import ExtrapolationWarning
from slem._core.matrices import row_blocks
from slem._core.types import Codes, Features, Matrix
from slem.tuning._scales import Columns, dense_columns

# Rows from the same source pass the ends too, and further if few rows set them. So a value must
# pass by this share of the range, plus `_FEW_ROWS` over the number of training rows.
_MARGIN = 0.1
_FEW_ROWS = 10
_MOST_BEYOND = 0.05  # the share of new rows that may pass one feature's ends without a warning
_MOSTLY = 0.5  # a column that is mostly zero, such as a word, has no ends to speak of
_MOST_NAMED = 5


class Ranges(NamedTuple):
    """The values that each feature may take before the model is extrapolating."""

    features: Codes
    low: Matrix
    high: Matrix

    @classmethod
    def of(cls, columns: Columns, n_rows: int) -> "Ranges":
        """Widen the range of the training rows by a margin."""
        is_watched = columns.share_filled > _MOSTLY
        low = columns.low[is_watched]
        high = columns.high[is_watched]
        margin = (_MARGIN + _FEW_ROWS / n_rows) * (high - low)
        return cls(columns.kept[is_watched], low - margin, high + margin)

    def warn_if_beyond(self, X: Features, names: Sequence[str] | None) -> None:
        """Say how many rows of X are out of range, and in which features."""
        n = X.shape[0]
        beyond = np.zeros((n, len(self.features)), dtype=bool)
        for rows in row_blocks(n, X.shape[1]):
            values = dense_columns(X[rows], self.features)
            beyond[rows] = (values < self.low) | (values > self.high)
        is_passed = beyond.mean(axis=0) > _MOST_BEYOND
        if not is_passed.any():
            return
        passed = [str(j) if names is None else repr(names[j]) for j in self.features[is_passed]]
        listed = ", ".join(passed[:_MOST_NAMED]) + ", ..." * (len(passed) > _MOST_NAMED)
        warnings.warn(
            f"{beyond[:, is_passed].any(axis=1).sum():,} of {n:,} rows lie beyond the training "
            f"range in {len(passed)} feature(s): {listed}. Their answers are guesses, however sure "
            "they look. Use features that do not drift, such as ratios, or fit on newer rows. Of "
            'the learners, only "linear" extrapolates.',
            ExtrapolationWarning,
            stacklevel=4,
        )
