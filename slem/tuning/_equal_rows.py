"""Find equal rows, and say how many to expect by chance."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from slem._core.types import Codes, Features, Matrix


def hash_classes(Y: Features) -> Codes:
    """Hash the last axis of some class numbers, by a random sum that wraps around."""
    multipliers = np.random.default_rng(0).integers(2**63, size=Y.shape[-1])
    return np.asarray(Y @ multipliers)


def number_rows(X: Features) -> Codes:
    """Number the rows of an array or a CSR matrix from 0, so that equal rows share a number."""
    if sparse.issparse(X):
        keys = _hash_sparse_rows(X)
    elif X.dtype.kind == "i":
        keys = hash_classes(X)
    else:
        keys = np.array([hash((row + 0).tobytes()) for row in X])  # adding 0 turns -0.0 into 0.0
    return np.asarray(pd.factorize(keys)[0])


def _hash_sparse_rows(X: Features) -> Codes:
    hashes = pd.util.hash_array(X.data).view(np.int64) * (X.data != 0)
    hashed = sparse.csr_matrix((hashes, X.indices, X.indptr), shape=X.shape)
    return hash_classes(hashed)


def find_rows(rows: Codes, table: Codes) -> Codes:
    """Return each row's position in a table of distinct rows, or the table's length if absent."""
    numbers = number_rows(np.vstack([table, rows]))
    return numbers[len(table) :].clip(max=len(table))


def share_of_equal_pairs(numbers: Codes) -> float:
    """Return the share of all pairs of rows that have the same number."""
    return _share_within(np.bincount(numbers))


def log_chance_of_equal_rows(X: Features) -> float:
    """Return the logarithm of the chance that two rows are equal, were the columns independent."""
    total = 0.0
    for values in _stored_columns(X):
        _, counts = np.unique(values[values != 0], return_counts=True)
        n_zeros = X.shape[0] - counts.sum()
        total += np.log(_share_within(np.append(counts, n_zeros)))
    return total


def _share_within(counts: Codes) -> float:
    m = counts.sum()
    return float(counts @ (counts - 1) / (m * (m - 1)))


def _stored_columns(X: Features) -> Iterator[Matrix]:
    if not sparse.issparse(X):
        return iter(X.T)
    X = X.tocsc()
    filled = np.flatnonzero(np.diff(X.indptr))
    return (X.data[X.indptr[j] : X.indptr[j + 1]] for j in filled)
