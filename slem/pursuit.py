"""Local orthogonal matching pursuit (LOMP), the paper's Algorithm 2: recover a one-hot vector from
a noisy code by picking one column of A at a time, and never two from the same group.

Exported from notebooks/06_omp_to_lomp.py: edit that chapter, then run `make chapters`.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from slem._codes import check_pursuit
from slem._features import row_blocks
from slem._types import Codes, Matrix


def pursue(C: Matrix, gram: Matrix, group_sizes: Sequence[int]) -> Codes:
    """Run LOMP on all rows of C = ZA (n, s) together, given gram = AᵀA; return the picks (n, k)."""
    n, k = len(C), len(group_sizes)
    rows = np.arange(n)
    group_of = np.repeat(np.arange(k), group_sizes)
    blocked_by_group = np.where(group_of == np.arange(k)[:, None], np.inf, 0.0)
    blocked = np.zeros_like(C)
    picks = np.empty((n, k), dtype=np.intp)
    P = np.empty((n, k - 1, len(gram)))  # P[i, t] is Aᵀq for row i's direction q of step t
    for t in range(k):
        picks[:, t] = j = (np.abs(C) - blocked).argmax(axis=1)
        if t == k - 1:
            break
        blocked += blocked_by_group[group_of[j]]
        p = gram[j] - (P[rows, None, :t, j] @ P[:, :t])[:, 0]  # equation 6.4
        squared_length = p[rows, j]
        # A column that the earlier picks already span adds no direction, and changes nothing.
        is_new = squared_length > 1e-12 * gram[j, j]
        P[:, t] = p = p / np.sqrt(np.where(is_new, squared_length, np.inf))[:, None]
        C = C - p * (C[rows, j] / np.where(is_new, p[rows, j], np.inf))[:, None]  # equation 6.5
    return picks


def lomp(Z: ArrayLike, A: ArrayLike, group_sizes: Sequence[int]) -> Matrix:
    """Recover one-hot vectors from their codes by local orthogonal matching pursuit.

    Parameters
    ----------
    Z : array of shape (n, s')
        One code in each row, exact or predicted.
    A : array of shape (s', s)
        The encoding matrix. Columns are compared as they are, so give them equal lengths.
    group_sizes : sequence of k integers
        The number of columns of A in each group. They add up to s.

    Returns
    -------
    V : array of shape (n, s)
        Zeros and ones, with exactly one 1 in each group of each row.

    Examples
    --------
    >>> lomp([[0.9, 0.8, 0.1, 0.3]], np.eye(4), [2, 2])
    array([[1., 0., 0., 1.]])
    """
    Z, A = check_pursuit(Z, A, group_sizes)
    gram = A.T @ A
    V = np.zeros((len(Z), len(gram)))
    for rows in row_blocks(len(Z), len(group_sizes) * len(gram), entries=2**17):
        np.put_along_axis(V[rows], pursue(Z[rows] @ A, gram, group_sizes), 1.0, axis=1)
    return V
