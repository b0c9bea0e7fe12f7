"""The link for a hierarchy: a coarse target's class follows from that of a fine one."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from slem._core.types import Codes, Matrix
from slem.tuning._chain.links.base import Link
from slem.tuning._layout import smoothed

_DOUBT = 1e-4  # in rows: a pair of classes that never met is unlikely, and not impossible
_TINY = 1e-300


@dataclass(frozen=True)
class Lookup(Link):
    """Read the target's class from how often it met each class of one parent."""

    columns: slice  # the target's
    parent: int
    parent_columns: slice
    counts: Matrix  # (the parent's classes, the target's)
    say: float = 0.0  # how far the target's own probabilities move the parent's, from 0 to 1

    @property
    def parents(self) -> list[int]:
        return [self.parent]

    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        return smoothed(self.counts[Y[..., self.parent]], log_p[:, self.columns], _DOUBT)

    def inform_parents(self, log_p: Matrix) -> Matrix:
        """Move the sums of the fine classes part of the way to the coarse target's own view."""
        belongs = self.counts > 0
        fine = log_p[:, self.parent_columns]
        implied = np.log(np.exp(fine) @ belongs + _TINY)
        shortfall = log_p[:, self.columns] - implied
        informed = log_p.copy()
        moved = fine + self.say * shortfall @ belongs.T
        informed[:, self.parent_columns] = special.log_softmax(moved, axis=1)
        return informed
