"""Read from the residuals which targets are a regression's parents, and how their classes lie."""

import numpy as np

from slem._core.types import Codes, Mask, Matrix
from slem.tuning._layout import Layout

_MOST_PARENTS = 10  # bounds the time of a walk
_LEAST_Z = 2  # standard errors; lenient, as a needless parent costs little and a missed one much
_MOST_ENTRIES_A_ROW = 20  # of one Theta; a larger one is beyond learning
_FEW_ROWS = 5  # added to each class, so that a rare one does not get a wild position by chance
_TINY = 1e-9


def choose_parents(R: Matrix, layout: Layout, order: Codes, n_rows: int) -> Mask:
    """Mark (parent, child) where the two targets' residuals R (n, s) go together.

    A parent comes before its child in `order`.
    """
    q = len(layout.sizes)
    allowed = np.zeros((q, q), dtype=bool)
    allowed[np.ix_(order, order)] = np.tri(len(order), k=-1, dtype=bool).T
    allowed &= np.outer(layout.sizes, layout.sizes) <= _MOST_ENTRIES_A_ROW * n_rows
    z = np.where(allowed, dependence(R, layout), 0)
    weakest_kept = np.sort(z, axis=0)[-_MOST_PARENTS:][0]
    return (z > _LEAST_Z) & (z >= weakest_kept)


def dependence(R: Matrix, layout: Layout) -> Matrix:
    """Say how far each two targets' residuals go together, in standard errors (q, q).

    For targets a and b, add up the squares of the table RₐᵀR_b, less what each row gives by itself.
    If they are independent that has the mean 0, and a variance that their own two sums tell.
    """
    squared_lengths = layout.sums(R**2)
    squared_table = layout.sums(layout.sums((R.T @ R) ** 2).T)
    shared = squared_table - squared_lengths.T @ squared_lengths
    own = shared.diagonal()
    standard_error = np.sqrt(2 * np.outer(own, own).clip(min=0)) / max(1, len(R))
    return np.asarray(shared / (standard_error + _TINY))


def class_positions(R: Matrix, layout: Layout, is_parent: Mask) -> Matrix:
    """Place each target's classes on the axis along which they most go with linked targets', (s,).

    This is correspondence analysis. It finds the order of a rating's steps whatever their names.
    A target's positions have the mean 0 and a mean square of 1, or are all 0 if it has no link.
    """
    spread = np.sqrt(np.sum(R**2, axis=0) + _FEW_ROWS)
    correlations = (R.T @ R) / np.outer(spread, spread)
    is_linked = is_parent | is_parent.T
    positions = np.zeros(layout.width)
    for target in np.flatnonzero(is_linked.any(axis=0)).tolist():
        columns = layout.block(target)
        with_others = correlations[columns, layout.spread(is_linked[target])]
        _, axes = np.linalg.eigh(with_others @ with_others.T)
        own = axes[:, -1] / spread[columns]
        positions[columns] = (own - own.mean()) / (own.std() + _TINY)
    return positions
