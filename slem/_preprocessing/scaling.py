"""Scale a column of numbers to [0, 1], so that a few far values cannot squeeze the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from slem._core.types import Matrix

_MIDDLE = [0.1, 0.9]  # the quantiles whose distance is a column's width
_FAR = 4  # widths; beside such a value, a kernel on the scaled column has lost most of its use
_TAIL = 0.1  # the room for each tail of far values, where the others have 1


def near_values(known: Matrix) -> Matrix:
    """Return the values but for those that lie far out, and stretch the range `_FAR`-fold."""
    for by_rows in (True, False):  # a few of the rows, or one code in many of them
        distinct = np.unique(known)
        low, high = np.quantile(known if by_rows else distinct, _MIDDLE, method="nearest")
        width = high - low or np.diff(distinct).min(initial=np.inf)  # if most rows are alike
        is_near = np.maximum(low - distinct, distinct - high) <= _FAR * width
        near = distinct[is_near]
        if is_near.mean() >= 0.5 and 0 < _FAR * np.ptp(near) < np.ptp(known):
            known = known[(near[0] <= known) & (known <= near[-1])]
    return known


@dataclass
class Scale:
    """Min-max scaling that fills gaps with the median, and is logarithmic in a far tail."""

    median: float
    factor: float = 1.0
    offset: float = 0.0
    near: tuple[float, float] = (-np.inf, np.inf)  # the range that is scaled linearly
    extremes: tuple[float, float] = (-np.inf, np.inf)  # of the training values

    @classmethod
    def learn(cls, known: Matrix, near: Matrix) -> Self:
        """Make the `known` values span [0, 1], with most of that for the `near` ones."""
        scale = cls(float(np.median(known)))
        if len(near) < len(known):
            scale.near, scale.extremes = (near.min(), near.max()), (known.min(), known.max())
        low, high = scale.apply(np.array([known.min(), known.max()]))
        is_constant = high - low < 10 * np.finfo(float).eps  # as scikit-learn's scalers have it
        scale.factor = 1.0 if is_constant else 1 / (high - low)
        scale.offset = -low * scale.factor
        return scale

    def apply(self, numbers: Matrix) -> Matrix:
        """Return the scaled numbers, in the same order of size."""
        numbers = np.where(np.isnan(numbers), self.median, numbers)
        width = self.near[1] - self.near[0]
        for side, edge, extreme in zip((-1, 1), self.near, self.extremes, strict=True):
            if edge != extreme:
                beyond = side * (numbers - edge) > 0
                depth = np.log1p(np.abs(numbers[beyond] - edge) / width)
                deepest = max(np.log1p(abs(extreme - edge) / width), _TAIL)  # never stretch
                numbers[beyond] = edge + side * _TAIL * width * depth / deepest
        return numbers * self.factor + self.offset
