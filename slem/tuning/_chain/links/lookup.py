"""The link for a rule, such as a hierarchy: a table of how often the classes met."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from slem._core.types import Codes, Matrix
from slem.tuning._chain.links.base import Link
from slem.tuning._layout import above_zero, normalised

_TINY = 1e-150


@dataclass(frozen=True)
class Lookup(Link):
    """Choose among the classes that the parents' classes have met, but leave room for doubt.

    Each count is multiplied by how far the features favour that class over its share. So where a
    coarse class has met several fine ones, the features choose among those.
    """

    columns: slice  # the target's
    parent_columns: dict[int, slice]  # of one parent, or two
    counts: Matrix  # an axis for each parent's classes, and the last for the target's
    doubt: float  # the table is ignored as often as if this many more rows had broken its rule
    say: float = 0.0  # how far the target's own probabilities move a single parent's, from 0 to 1

    @property
    def parents(self) -> list[int]:
        return list(self.parent_columns)

    @cached_property
    def _class_counts(self) -> Matrix:
        return np.asarray(self.counts.reshape(-1, self.counts.shape[-1]).sum(axis=0) + _TINY)

    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        own = above_zero(log_p[:, None, self.columns])
        counts = self.counts[tuple(Y[..., parent] for parent in self.parents)]
        by_table = normalised(counts / self._class_counts * own + _TINY)
        n_rows = counts.sum(axis=2, keepdims=True)
        return np.asarray((n_rows * by_table + self.doubt * own) / (n_rows + self.doubt))

    def inform_parents(self, log_p: Matrix) -> Matrix:
        """Move the parent's probabilities part of the way to those that the target's imply."""
        if self.say == 0:
            return log_p
        (parent_columns,) = self.parent_columns.values()
        theirs = log_p[:, parent_columns]
        table = normalised(self.counts + _TINY)
        implied = above_zero(theirs) @ table
        shortfall = above_zero(log_p[:, self.columns]) / implied
        informed = log_p.copy()
        moved = theirs + self.say * np.log(shortfall @ table.T)
        informed[:, parent_columns] = special.log_softmax(moved, axis=1)
        return informed
