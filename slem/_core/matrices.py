"""Matrix computations, dense or sparse, whose memory does not grow with the rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import manhattan_distances

from slem._core.features import WAY_OUT
from slem._core.memory import require_memory
from slem._core.types import Codes, Features, Matrix

_DENSE_FROM = 0.1  # the share of ones above which a dense product is the quicker
_FEWEST_BINARY_COLUMNS = 8  # for which a matrix product beats subtracting


def as_array(X: Features) -> Matrix:
    """Return an array or a sparse matrix as an array."""
    return np.asarray(X.toarray() if sparse.issparse(X) else X)


def row_blocks(n_rows: int, width: int, entries: int = 2**21) -> Iterator[slice]:
    """Cut rows into blocks that hold about `entries` numbers each."""
    step = max(1, entries // max(1, width))
    return (slice(start, start + step) for start in range(0, n_rows, step))


def occupied_cells(indicators: Any) -> Iterator[tuple[Codes, Codes, Matrix]]:
    """Yield the non-zero entries of `indicators.T @ indicators` as (rows, columns, counts).

    `indicators` is a sparse matrix of zeros and ones. The product is made a band at a time.
    """
    indicators = sparse.csr_array(indicators)
    m, width = indicators.shape
    for band in row_blocks(width, width, entries=2**20):
        if indicators.nnz < _DENSE_FROM * m * width:
            counts = indicators[:, band].T @ indicators
        else:
            parts = (indicators[rows].toarray() for rows in row_blocks(m, width))
            counts = sum(part[:, band].T @ part for part in parts)
        cells = sparse.coo_array(counts)
        yield cells.row.astype(np.intp) + band.start, cells.col.astype(np.intp), cells.data


def l1_distances(A: Features, B: Features) -> Matrix:
    """Return the L1 distance of each row of A (n1, d) from each row of B (n2, d), as (n1, n2).

    Where a column of B holds only its lowest and highest value, the sign of b - a is known from b
    alone for any a between the two. The sum over such columns is then a matrix product.
    """
    if sparse.issparse(A) or sparse.issparse(B):
        return np.asarray(manhattan_distances(A.astype(float), B.astype(float)))
    low, high = B.min(axis=0), B.max(axis=0)
    ends = np.all(np.equal(B, low) | np.equal(B, high), axis=0)
    if ends.sum() < _FEWEST_BINARY_COLUMNS:
        return np.asarray(cdist(A, B, "cityblock"))
    a, b = A[:, ends].astype(float), B[:, ends].astype(float)
    inside = np.clip(a, low[ends], high[ends])
    sign = np.where(b == high[ends], 1.0, -1.0)
    left = np.column_stack([-inside, np.ones(len(a)), np.abs(a - inside).sum(axis=1)])
    distances = left @ np.column_stack([sign, (sign * b).sum(axis=1), np.ones(len(b))]).T
    if not ends.all():
        distances += cdist(A.compress(~ends, axis=1), B.compress(~ends, axis=1), "cityblock")
    return np.asarray(distances)


def column_means(X: Features) -> Matrix:
    """Return the mean of each column as a flat array."""
    return np.asarray(X.mean(axis=0)).ravel()


def centred_gram(X: Features) -> Matrix:
    """Return XcᵀXc, where Xc is X less its column means, without a centred copy of all of X."""
    m, d = X.shape
    require_memory(
        3 * d * d,
        f"Linear regression on {d:,} features",
        "Use another kernel or model, or reduce the features, as with sklearn's TruncatedSVD.",
    )
    mean = column_means(X)
    if sparse.issparse(X):
        return np.asarray((X.T @ X).toarray() - m * np.outer(mean, mean))
    gram = np.zeros((d, d))
    for rows in row_blocks(m, d):
        block = X[rows] - mean
        gram += block.T @ block
    return gram


def factor_with_ridge(gram: Matrix, alpha: float) -> tuple[Matrix, bool]:
    """Return the Cholesky factor of gram + alpha I, in the form that `cho_solve` takes."""
    ridged = np.array(gram, order="F")
    ridged[np.diag_indices_from(ridged)] += alpha
    try:
        factor, lower = linalg.cho_factor(ridged, overwrite_a=True)
    except (linalg.LinAlgError, ValueError):
        raise ValueError(
            f"The ridge weight ({alpha:.3g}) is lost in rounding beside products of features as "
            f"large as {np.abs(gram).max():.3g}. {WAY_OUT} to scale them, or lower lam."
        ) from None
    return factor, lower
