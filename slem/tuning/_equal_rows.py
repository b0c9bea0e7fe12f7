"""Find equal rows, and say how many to expect by chance."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from slem._core.types import Codes, Features, Matrix


def hash_classes(Y: Codes) -> Codes:
    """Hash the last axis of some class numbers, by a random sum that wraps around."""
    multipliers = np.random.default_rng(0).integers(2**63, size=Y.shape[-1])
    return np.asarray(Y @ multipliers)


def number_rows(X: Features) -> Codes:
    """Number the rows of an array or a CSR matrix from 0, so that equal rows share a number."""
    if sparse.issparse(X):
        keys = np.array(list(map(_hash_sparse_row, *_stored_rows(X))))
    elif X.dtype.kind == "i":
        keys = hash_classes(X)
    else:
        keys = np.array([hash((row + 0).tobytes()) for row in X])  # adding 0 turns -0.0 into 0.0
    return np.asarray(pd.factorize(keys)[0])


def _stored_rows(X: Features) -> tuple[list[Codes], list[Matrix]]:
    row_starts = X.indptr[1:-1]
    return np.split(X.indices, row_starts), np.split(X.data, row_starts)


def _hash_sparse_row(columns: Codes, values: Matrix) -> int:
    filled = values != 0
    return hash((columns[filled].tobytes(), values[filled].tobytes()))


def find_rows(rows: Codes, table: Codes) -> Codes:
    """Return each row's position in a table of distinct rows, or the table's length if absent."""
    numbers = number_rows(np.vstack([table, rows]))
    return numbers[len(table) :].clip(max=len(table))


def equal_pairs(numbers: Codes) -> float:
    """Count the pairs of rows that share a number."""
    counts = np.bincount(numbers)
    return float(counts @ (counts - 1) / 2)


def pairs_by_chance(X: Features) -> float:
    """Return how many pairs of equal rows to expect if the columns were independent."""
    m = X.shape[0]
    pairs = m * (m - 1) / 2
    for values in _stored_columns(X):
        _, counts = np.unique(values[values != 0], return_counts=True)
        n_zeros = m - counts.sum()
        counts = np.append(counts, n_zeros)
        pairs *= (counts @ (counts - 1)) / (m * (m - 1))
    return float(pairs)


def _stored_columns(X: Features) -> Iterator[Matrix]:
    if not sparse.issparse(X):
        return iter(X.T)
    X = X.tocsc()
    filled = np.flatnonzero(np.diff(X.indptr))
    return (X.data[X.indptr[j] : X.indptr[j + 1]] for j in filled)
