"""Put features of any units and any tails on one scale."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from slem._core.types import Features, Matrix

_KNOTS = 256
_DENSE_ENTRIES = 2**25  # a sparse X up to this size is faster dense, and still small


def stored_columns(X: Features) -> Iterator[Matrix]:
    """Yield a view of each column's stored values, for an array or a CSC matrix."""
    if sparse.issparse(X):
        return iter(np.split(X.data, X.indptr[1:-1]))
    return iter(X.T)


def _knots(values: Matrix, n_zeros: int) -> tuple[Matrix, Matrix]:
    """Return some of a column's distinct values, and the height in [0, 1] of each."""
    knots, counts = np.unique(np.append(values, 0.0), return_counts=True)
    counts[knots == 0] += n_zeros - 1
    knots, counts = knots[counts > 0], counts[counts > 0]
    if len(knots) == 1:
        return knots, np.zeros(1)
    rank = np.cumsum(counts) - counts / 2
    halves = knots / 2  # the range of the values themselves can overflow
    heights = ((rank - rank[0]) / np.ptp(rank) + (halves - halves[0]) / np.ptp(halves)) / 2
    keep = np.unique(np.linspace(0, len(knots) - 1, _KNOTS).round().astype(int))
    return knots[keep], heights[keep]


class RankScaler:
    """Map each feature to the mean of its rank and its place in the range, both from 0 to 1.

    The rank keeps a few huge values from squeezing the rest together, and the range keeps wide gaps
    wide. A value beyond the training range counts as the end of that range. Each column is then
    shifted so that 0 stays 0, which changes no distance and keeps a sparse matrix sparse.
    """

    def __init__(self, X: Features) -> None:
        m, d = X.shape
        self.dense = not sparse.issparse(X) or m * d <= max(_DENSE_ENTRIES, 4 * X.nnz)
        self.maps = []
        for values in stored_columns(X.tocsc() if sparse.issparse(X) else X):
            knots, heights = _knots(values, m - len(values))
            self.maps.append((knots, heights - np.interp(0.0, knots, heights)))

    def __call__(self, X: Features) -> Features:
        """Return a scaled float32 copy of X, sparse only if the training rows had to stay so."""
        if sparse.issparse(X) or not self.dense:
            scaled = sparse.csc_matrix(X, copy=True)
            for values, (knots, heights) in zip(stored_columns(scaled), self.maps, strict=True):
                values[:] = np.interp(values, knots, heights)
            # Built from its parts, it gets the 32-bit indices that scikit-learn's trees need.
            parts = scaled.data.astype(np.float32), scaled.indices, scaled.indptr
            scaled = sparse.csc_matrix(parts, shape=X.shape).tocsr()
            scaled.eliminate_zeros()
            return scaled.toarray() if self.dense else scaled
        scaled = np.empty(X.shape, dtype=np.float32)
        for column, (knots, heights) in enumerate(self.maps):
            scaled[:, column] = np.interp(X[:, column], knots, heights)
        return scaled


def weigh_columns(X: Features, weights: Matrix) -> Features:
    """Multiply each column of X, an array or a CSR matrix, by its weight."""
    weights = weights.astype(X.dtype)
    return X.multiply(weights).tocsr() if sparse.issparse(X) else X * weights
