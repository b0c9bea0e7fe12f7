"""Put features of any units and any tails on one scale."""

from collections.abc import Callable
from copy import copy

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.sparsefuncs import mean_variance_axis

from slem._core.matrices import as_array
from slem._core.types import Codes, Features, Matrix, Sparse

Scale = Callable[[Features], Features]

# A table with more columns or entries than these, and a smaller share of them filled, stays sparse.
_WIDE = 1000
_HUGE = 2**25
_THIN = 0.1
_FEWEST_FULL_COLUMNS = 32  # that trees and kernels get from a sparse table
_REACH = 1  # ranges past either end, up to which the linear learner extrapolates
_KNOTS = 256  # points of the line through a column's ranks; more would only enlarge the model
_LINEAR_UNIT = 2  # standard deviations, which leaves an even 0/1 column as it is
_LINEAR_REACH = 3  # units from the mean; one wild value must not decide a linear model's answer
_MOSTLY = 0.5
_MOST_SPARSE_SPREAD = 0.05  # about that of a common word, or of an entry of an embedding
_MOST_COLUMNS_TO_TURN = 1000  # finding the principal axes takes the cube of their number


class Columns:
    """Keep the columns that vary, as an array or, if they are many and mostly zero, as CSR.

    The choice rests on the training values and not on their container, so that an array and its
    sparse copy give one model. Each column is divided by its largest size, to lie in [-1, 1]. A
    sparse table is not scaled up, since its small values, such as TF-IDF weights, are meant so.
    """

    def __init__(self, X: Features) -> None:
        self.n_features = X.shape[1]
        low = _flat(X.min(axis=0))
        high = _flat(X.max(axis=0))
        varies = low < high
        self.kept = np.flatnonzero(varies) if varies.any() else np.zeros(1, np.intp)
        self.low = low[self.kept]
        self.high = high[self.kept]
        size = np.maximum(-self.low, self.high)
        self.size = np.where(size > 0, size, 1.0)
        self.share_filled = _flat((X != 0).sum(axis=0))[self.kept] / X.shape[0]
        is_big = len(self.kept) > _WIDE or X.shape[0] * len(self.kept) > _HUGE
        self.sparse = is_big and self.share_filled.mean() < _THIN
        if self.sparse:
            self.size = self.size.clip(min=min(1, self.size.max()))

    def fullest(self) -> "Columns":
        """Keep those columns of a sparse table that are full enough to be worth an array."""
        if not self.sparse:
            return self
        n_full = max(_FEWEST_FULL_COLUMNS, np.count_nonzero(self.share_filled >= _THIN))
        chosen = np.sort(np.argsort(-self.share_filled, kind="stable")[:n_full])
        fullest = copy(self)
        fullest.sparse = False
        for field in ("kept", "low", "high", "size", "share_filled"):
            setattr(fullest, field, getattr(self, field)[chosen])
        return fullest

    def __call__(self, X: Features) -> Features:
        """Return a copy of the kept columns, with values far beyond the training range drawn in."""
        reach = _REACH * (self.high - self.low)
        low = self.low - reach
        high = self.high + reach
        X = X[:, self.kept]
        if not self.sparse:
            return as_array(X).clip(low, high) / self.size
        X = sparse.csr_matrix(X)
        X.eliminate_zeros()
        X.sort_indices()
        at = X.indices
        values = X.data.clip(low[at], high[at]) / self.size[at]
        parts = values.astype(np.float32), at.astype(np.int32), X.indptr.astype(np.int32)
        return sparse.csr_matrix(parts, shape=X.shape)

    def widened(self, values: Matrix) -> Matrix:
        """Return a value for every feature, from one for each kept column: 0 for the others."""
        wide = np.zeros(self.n_features)
        wide[self.kept] = values
        return wide


def _flat(values: Features) -> Matrix:
    return as_array(values).ravel()


class RankScale:
    """Map each feature to the mean of its rank and its place in the range, both from 0 to 1.

    The rank keeps a few huge values from squeezing the rest together, and the range keeps wide gaps
    wide.
    """

    def __init__(self, columns: Columns, X: Features) -> None:
        self.columns = columns
        self.lines = [_rank_line(values) for values in columns(X).T]

    def __call__(self, X: Features) -> Matrix:
        """Return a scaled float32 copy of the columns."""
        X = self.columns(X)
        scaled = np.empty(X.shape, dtype=np.float32)
        for column, (knots, heights) in enumerate(self.lines):
            scaled[:, column] = np.interp(X[:, column], knots, heights)
        return scaled


def _rank_line(values: Matrix) -> tuple[Matrix, Matrix]:
    """Return some of a column's distinct values, and the height in [0, 1] of each."""
    knots, counts = np.unique(values, return_counts=True)
    ranks = np.cumsum(counts) - counts / 2
    heights = (_from_0_to_1(ranks) + _from_0_to_1(knots)) / 2
    kept = np.unique(np.linspace(0, len(knots) - 1, _KNOTS).round().astype(int))
    return knots[kept], heights[kept]


def _from_0_to_1(rising: Matrix) -> Matrix:
    return (rising - rising[0]) / (np.ptp(rising) or 1.0)


class LinearScale:
    """Give dense features like sizes and keep straight lines straight, for a linear model.

    A column is centred and divided by a multiple of its standard deviation, both found without its
    wild values. One that is mostly zero keeps its range of 1: a rare word or category should not be
    blown up. Last, the axes are turned to the principal ones. That changes no ridge fit, and makes
    it quicker to find.
    """

    def __init__(self, columns: Columns, X: Features) -> None:
        self.columns = columns
        X = columns(X)
        is_usual = np.abs(X - X.mean(axis=0)) <= _LINEAR_REACH * _LINEAR_UNIT * X.std(axis=0)
        self.mean = X.mean(axis=0, where=is_usual)
        usual_unit = _LINEAR_UNIT * X.std(axis=0, where=is_usual)
        mostly_zero = np.mean(X == 0, axis=0) > _MOSTLY
        self.unit = np.where(mostly_zero, np.maximum(usual_unit, np.ptp(X, axis=0)), usual_unit)
        self.unit[self.unit == 0] = 1
        self.axes = None
        if X.shape[1] <= min(_MOST_COLUMNS_TO_TURN, len(X)):
            X = self._standardised(X)
            _, self.axes = np.linalg.eigh(X.T @ X)

    def _standardised(self, X: Matrix) -> Matrix:
        return np.clip((X - self.mean) / self.unit, -_LINEAR_REACH, _LINEAR_REACH)

    def __call__(self, X: Features) -> Matrix:
        """Return a scaled copy of the columns."""
        X = self._standardised(self.columns(X))
        return X if self.axes is None else X @ self.axes


class SparseScale:
    """Prepare sparse features, such as words beside a few ordinary columns, for a linear model.

    Rare words need a light ridge, under which a full column would fit noise. So no column keeps
    more than a small standard deviation.

    The columns that only one training row fills are merged into one for that row. Ridge regression
    would give them coefficients in proportion to its values, so this saves time and changes no fit.
    """

    def __init__(self, columns: Columns, X: Features) -> None:
        self.columns = columns
        X = columns(X)
        spread = np.sqrt(mean_variance_axis(X, axis=0)[1])
        shrink = sparse.diags(_MOST_SPARSE_SPREAD / spread.clip(_MOST_SPARSE_SPREAD), format="csc")
        is_single = X.getnnz(axis=0) == 1
        singles = X @ sparse.diags(is_single.astype(X.dtype))
        merged = normalize(singles)[singles.getnnz(axis=1) > 0].T
        self.axes = sparse.hstack([shrink[:, ~is_single], merged], format="csr", dtype=X.dtype)

    def __call__(self, X: Features) -> Sparse:
        """Return a scaled copy of the columns, as CSR."""
        return self.columns(X) @ self.axes


def unscaled(X: Features) -> Features:
    """Return the features as they came."""
    return X


def dense_columns(X: Features, columns: Codes) -> Matrix:
    """Return some columns of an array or a CSR matrix, as an array."""
    return X[:, columns].toarray() if sparse.issparse(X) else X.take(columns, axis=1)
