"""Lay the coefficients of all the regression links in one vector, for the search."""

from typing import NamedTuple

import numpy as np

from slem._core.types import Mask, Matrix
from slem.tuning._layout import Layout

_POWER_RIDGE = 20.0  # draws the power towards 1: the blend is calibrated already
_TRUST_RIDGE = 5.0  # draws the trust towards 0
_MOST_SLOPE_RIDGE = 40.0  # a heavier one, which the many entries may need, flattens a weak tie


class Coefficients(NamedTuple):
    """The links' coefficients, or a derivative with respect to each."""

    factors: Matrix  # (2, q) the powers, and the trusts
    intercepts: Matrix  # (s,)
    Thetas: Matrix  # one matrix of blocks, with only the parents' rows and the children's columns


class Unknowns:
    """The vector holds q changes of power, q trusts, s intercepts, the slopes and the entries.

    Each Theta is its entries, plus one slope times the outer product of the parent's and the
    child's class positions. The ridge holds a slope back no more than a single entry. So a tie
    along the targets' main axes, as between two ratings, is hardly shrunk.
    """

    def __init__(self, layout: Layout, is_parent: Mask, positions: Matrix) -> None:
        self.q = len(is_parent)
        in_block = layout.spread(layout.spread(is_parent).T).T
        self.parent_columns = np.flatnonzero(in_block.any(axis=1))
        self.child_columns = np.flatnonzero(in_block.any(axis=0))
        self.in_block = in_block[np.ix_(self.parent_columns, self.child_columns)]

        targets = np.arange(self.q)
        target_of_class = layout.spread(targets)
        parent_class, child_class = in_block.nonzero()  # of each entry
        child_of_entry = target_of_class[child_class]
        pair_of_entry = self.q * target_of_class[parent_class] + child_of_entry
        pairs, self.slope_of_entry = np.unique(pair_of_entry, return_inverse=True)
        self.products = positions[parent_class] * positions[child_class]

        targets_by_part = [targets, targets, target_of_class, pairs % self.q, child_of_entry]
        self.target_of = np.concatenate(targets_by_part)
        self._ends = np.cumsum([len(part) for part in targets_by_part])[:-1]
        # Evidence never counts against its class: a negative factor could only read a leak.
        self.lowest = np.full(len(self.target_of), -np.inf)
        self.lowest[: 2 * self.q] = np.repeat([-1, 0], self.q)

    def ridges(self, by_target: Matrix) -> Matrix:
        """Return each unknown's ridge weight, from one for each target's intercepts and Thetas."""
        ridges = by_target[self.target_of]
        powers, trusts, _, slopes, _ = np.split(ridges, self._ends)  # views
        powers[:] = _POWER_RIDGE
        trusts[:] = _TRUST_RIDGE
        slopes.clip(max=_MOST_SLOPE_RIDGE, out=slopes)
        return ridges

    def coefficients(self, vector: Matrix) -> Coefficients:
        """Return what a vector of unknowns stands for."""
        power_changes, trusts, intercepts, slopes, entries = np.split(vector, self._ends)
        Thetas: Matrix = np.zeros(self.in_block.shape, np.float32)
        Thetas[self.in_block] = entries + slopes[self.slope_of_entry] * self.products
        return Coefficients(np.array([1 + power_changes, trusts]), intercepts, Thetas)

    def derivative(self, by_coefficient: Coefficients, order: int) -> Matrix:
        """Carry a first or second derivative from the coefficients back to the unknowns."""
        by_factor, by_intercept, by_Theta = by_coefficient
        by_entry = by_Theta[self.in_block]
        by_slope = np.bincount(self.slope_of_entry, by_entry * self.products**order)
        return np.concatenate([by_factor.ravel(), by_intercept, by_slope, by_entry])
