# Generated from notebooks/03_one_hot.py: edit that, then run `make chapters`.
"""One-hot conversion, the second stage of SLEM: write each group's class as a block of zeros with
a single 1. The resulting vectors V are locally sparse, with exactly one 1 in every block.
"""

from collections.abc import Sequence

import numpy as np

from slem._core.types import Codes, Matrix

__all__ = ["group_starts", "one_hot", "split_groups"]


def group_starts(group_sizes: Sequence[int]) -> Codes:
    """Return the position at which each group's block begins (equation 3.1)."""
    return np.cumsum([0, *group_sizes[:-1]])


def one_hot(U: Codes, group_sizes: Sequence[int]) -> Matrix:
    """Turn group classes U (n, k) into vectors V (n, s) with one 1 a group (equation 3.2)."""
    V = np.zeros((len(U), sum(group_sizes)))
    np.put_along_axis(V, group_starts(group_sizes) + U, 1.0, axis=1)
    return V


def split_groups(V: Matrix, group_sizes: Sequence[int]) -> list[Matrix]:
    """Cut V (n, s) into its k blocks, of shapes (n, s_1), ..., (n, s_k)."""
    return np.split(V, group_starts(group_sizes)[1:], axis=1)
