"""Put features of any units and any tails on one scale."""

from typing import Any

import numpy as np
from scipy import sparse

from slem._core.types import Codes, Features, Matrix

_KNOTS = 256
_WIDE, _THIN = 1000, 0.05  # more columns than this, with fewer entries filled, are kept sparse


class Columns:
    """Keep the columns that vary, as an array or, if they are many and mostly zero, as CSR.

    The choice rests on the training values and not on their container, so that an array and its
    sparse copy give one model. Each column is divided by its largest size, to lie in [-1, 1].
    """

    def __init__(self, X: Features) -> None:
        self.n_features = X.shape[1]
        low, high = _flat(X.min(axis=0)), _flat(X.max(axis=0))
        self.kept = np.flatnonzero(low < high) if (low < high).any() else np.zeros(1, np.intp)
        size = np.maximum(-low, high)[self.kept]
        self.size = np.where(size > 0, size, 1.0)
        self.low, self.high = low[self.kept], high[self.kept]
        filled = _flat((X != 0).sum(axis=0))[self.kept].mean() / X.shape[0]
        self.sparse = len(self.kept) > _WIDE and filled < _THIN

    def __call__(self, X: Features) -> Features:
        """Return a copy of the kept columns, with values beyond the training range at its ends."""
        X = X[:, self.kept]
        if not self.sparse:
            X = X.toarray() if sparse.issparse(X) else X
            return X.clip(self.low, self.high) / self.size
        X = sparse.csr_matrix(X)
        X.eliminate_zeros()
        X.sort_indices()
        at = X.indices
        return _refilled(X, X.data.clip(self.low[at], self.high[at]) / self.size[at])

    def widened(self, values: Matrix) -> Matrix:
        """Return a value for every feature, from one for each kept column: 0 for the others."""
        wide = np.zeros(self.n_features)
        wide[self.kept] = values
        return wide


def _flat(values: Any) -> Matrix:
    return np.asarray(values.toarray() if sparse.issparse(values) else values).ravel()


def _refilled(X: Any, values: Matrix) -> Any:
    """Return a CSR matrix like X with other values, in the types that scikit-learn's trees need."""
    parts = values.astype(np.float32), X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return sparse.csr_matrix(parts, shape=X.shape)


def _knots(values: Matrix) -> tuple[Matrix, Matrix]:
    """Return some of a column's distinct values, and the height in [0, 1] of each."""
    knots, counts = np.unique(values, return_counts=True)
    rank = np.cumsum(counts) - counts / 2
    heights = sum((part - part[0]) / (np.ptp(part) or 1.0) for part in (rank, knots)) / 2
    keep = np.unique(np.linspace(0, len(knots) - 1, _KNOTS).round().astype(int))
    return knots[keep], np.asarray(heights)[keep]


class RankScale:
    """Map each feature to the mean of its rank and its place in the range, both from 0 to 1.

    The rank keeps a few huge values from squeezing the rest together, and the range keeps wide gaps
    wide. Columns that stay sparse are only divided by their largest size.
    """

    def __init__(self, X: Features) -> None:
        self.columns = Columns(X)
        self.maps = [] if self.columns.sparse else list(map(_knots, self.columns(X).T))

    def __call__(self, X: Features) -> Features:
        """Return a scaled float32 copy of the columns that vary."""
        X = self.columns(X)
        if self.columns.sparse:
            return X
        scaled = np.empty(X.shape, dtype=np.float32)
        for column, (knots, heights) in enumerate(self.maps):
            scaled[:, column] = np.interp(X[:, column], knots, heights)
        return scaled


class LinearScale:
    """Give the features like sizes and keep straight lines straight, for a linear model.

    A column is centred and divided by twice its standard deviation, which would leave an even 0/1
    column as it is. One that is mostly zero keeps its range of 1: a rare word or category should
    not be blown up. Last, the axes are turned to the principal ones. That changes no ridge fit, and
    makes it quicker to find.
    """

    def __init__(self, X: Features) -> None:
        self.columns = Columns(X)
        X = self.columns(X)
        if self.columns.sparse:
            return
        self.mean = X.mean(axis=0)
        mostly_zero = np.mean(X == 0, axis=0) > 0.5
        self.unit = np.where(
            mostly_zero, np.maximum(2 * X.std(axis=0), np.ptp(X, axis=0)), 2 * X.std(axis=0)
        )
        self.unit[self.unit == 0] = 1
        X = self._standard(X)
        self.axes = np.linalg.eigh(X.T @ X)[1] if X.shape[1] <= min(_WIDE, len(X)) else None

    def _standard(self, X: Matrix) -> Matrix:
        return np.asarray(((X - self.mean) / self.unit).clip(-3, 3))

    def __call__(self, X: Features) -> Features:
        """Return a scaled copy. Values beyond six standard deviations are cut off."""
        X = self.columns(X)
        if self.columns.sparse:
            return X
        return self._standard(X) if self.axes is None else self._standard(X) @ self.axes


def weigh_columns(X: Features, weights: Matrix) -> Features:
    """Multiply each column of X, an array or a CSR matrix, by its weight."""
    if sparse.issparse(X):
        return _refilled(X, X.data * weights[X.indices])
    return X * weights.astype(X.dtype)


def fullest_columns(X: Features) -> tuple[Codes, Matrix]:
    """Return the positions and the values of an array's columns, or a CSR matrix's 200 fullest."""
    if not sparse.issparse(X):
        return np.arange(X.shape[1]), X
    columns = np.argsort(-X.getnnz(axis=0), kind="stable")[:200]
    return columns, X[:, columns].toarray()
