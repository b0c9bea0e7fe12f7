# Generated from notebooks/06_omp_to_lomp.py: edit that, then run `make chapters`.
"""Local orthogonal matching pursuit (LOMP), the paper's Algorithm 2: recover a one-hot vector from
a noisy code by picking one column of A at a time, and never two from the same group.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from slem._core.matrices import row_blocks
from slem._core.published import check_pursuit
from slem._core.types import Codes, Matrix

__all__ = ["algorithm_2", "lomp", "pursue", "residual"]


def residual(z: Matrix, A: Matrix, picks: list[int]) -> Matrix:
    """Return what is left of z (s',) after least squares on some columns of A (equation 6.2)."""
    coefficients = np.linalg.lstsq(A[:, picks], z, rcond=None)[0]
    return z - A[:, picks] @ coefficients


def algorithm_2(z: Matrix, A: Matrix, group_sizes: Sequence[int]) -> tuple[Matrix, list[int]]:
    """Run LOMP on one code z (s',), line by line as the paper does. `lomp` is the fast form.

    Returns the one-hot vector v (s,), and the columns J in the order of their picking. The paper
    retires a column by setting it to zero, which fails for a zero residual, so we mark it instead.
    """
    v = np.zeros(A.shape[1])  # 1: start from the zero vector
    r, J, retired = z, [], np.zeros(len(v), dtype=bool)  # 2: nothing is explained or picked yet
    for _ in group_sizes:  # 3: one step for each group
        j = int(np.where(retired, -1, np.abs(A.T @ r)).argmax())  # 4: equation 6.1
        v[j] = 1  # 5: a 1, whatever the coefficient
        J.append(j)  # 6
        r = residual(z, A, J)  # 7: equation 6.2
        for group, size in enumerate(group_sizes):  # 8: look for j's group
            end = sum(group_sizes[: group + 1])  # 9
            if j < end:  # 10
                retired[end - size : end] = True  # 11 to 13
                break  # 14
    return v, J  # 18


def pursue(C: Matrix, gram: Matrix, group_sizes: Sequence[int]) -> Codes:
    """Run LOMP on all rows of C = ZA (n, s) together, given gram = AᵀA; return the picks (n, k).

    C is overwritten.
    """
    (n, s), k = C.shape, len(group_sizes)
    group_of = np.repeat(np.arange(k), group_sizes)
    masked_gram = np.where(group_of[:, None] == group_of, np.nan, gram)
    floor, scratch, row_starts = np.full((n, s), -1.0), np.empty((n, s)), np.arange(n) * s
    picks = np.empty((n, k), dtype=np.intp)
    P = np.empty((k - 1, n, s))  # Aᵀã for each step's direction ã, in every row
    squared_lengths = np.empty((k - 1, n))  # ‖ã‖²
    for t in range(k):
        strength = np.fmax(np.abs(C, out=scratch), floor, out=scratch)  # fmax turns NaN into -1
        picks[:, t] = j = strength.argmax(axis=1)
        if t == k - 1:
            break
        at_j, G_jj = row_starts + j, gram.diagonal()[j]
        overlaps = P[:t].reshape(t, n * s).take(at_j, axis=1)
        weights = overlaps / squared_lengths[:t]
        masked_gram.take(j, axis=0, out=P[t], mode="clip")  # equation 6.4, here and below
        if t > 0:
            P[t] -= np.einsum("tn,tns->ns", weights, P[:t], out=scratch)
        squared = G_jj - (weights * overlaps).sum(axis=0)
        # A column that the earlier picks already span adds no direction, so it must change nothing.
        squared_lengths[t] = np.where(squared > 1e-12 * G_jj, squared, np.inf)
        C -= np.multiply((C.take(at_j) / squared_lengths[t])[:, None], P[t], out=scratch)  # 6.5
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
    for rows in row_blocks(len(Z), len(gram), entries=2**15):
        np.put_along_axis(V[rows], pursue(Z[rows] @ A, gram, group_sizes), 1.0, axis=1)
    return V
