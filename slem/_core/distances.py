"""L1 distances, fast on the one-hot columns of an ordinary table."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import manhattan_distances

from slem._core.types import Features, Matrix


def l1_distances(A: Features, B: Features) -> Matrix:
    """Return the L1 distance of each row of A (n1, d) from each row of B (n2, d), as (n1, n2).

    Where a column of B holds only its lowest and highest value, the sign of b - a is known from b
    alone for any a between the two. The sum over such columns is then a matrix product.
    """
    if sparse.issparse(A) or sparse.issparse(B):
        return np.asarray(manhattan_distances(A.astype(float), B.astype(float)))
    low, high = B.min(axis=0), B.max(axis=0)
    ends = np.all(np.equal(B, low) | np.equal(B, high), axis=0)
    if ends.sum() < 8:
        return np.asarray(cdist(A, B, "cityblock"))
    a, b = A[:, ends].astype(float), B[:, ends].astype(float)
    inside = np.clip(a, low[ends], high[ends])
    sign = np.where(b == high[ends], 1.0, -1.0)
    left = np.column_stack([-inside, np.ones(len(a)), np.abs(a - inside).sum(axis=1)])
    distances = left @ np.column_stack([sign, (sign * b).sum(axis=1), np.ones(len(b))]).T
    if not ends.all():
        distances += cdist(A.compress(~ends, axis=1), B.compress(~ends, axis=1), "cityblock")
    return np.asarray(distances)
