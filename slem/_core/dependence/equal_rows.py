"""Find equal rows, by hashing."""

import numpy as np
import pandas as pd
from scipy import sparse

from slem._core.matrices import row_blocks
from slem._core.types import Codes, Features


def hash_classes(Y: Features) -> Codes:
    """Hash the last axis of some whole numbers, by a random sum that wraps around."""
    multipliers = np.random.default_rng(0).integers(2**63, size=Y.shape[-1])
    return np.asarray(Y @ multipliers)


def hash_rows(X: Features) -> Codes:
    """Hash each row of floats, alike in every process, and for an array and its sparse copy."""
    if sparse.issparse(X):
        X = sparse.csr_matrix(X)
        return hash_classes(sparse.csr_matrix((_hash_cells(X.data), X.indices, X.indptr), X.shape))
    return np.concatenate([hash_classes(_hash_cells(X[rows])) for rows in row_blocks(*X.shape)])


def _hash_cells(values: Features) -> Codes:
    hashes = pd.util.hash_array(values.astype(float, copy=False).ravel()).view(np.int64)
    return np.asarray(hashes.reshape(values.shape) * (values != 0))


def number_rows(X: Features) -> Codes:
    """Number the rows of an array or a sparse matrix from 0, so that equal rows share a number."""
    keys = hash_classes(X) if X.dtype.kind == "i" else hash_rows(X)
    return np.asarray(pd.factorize(keys)[0])


def find_rows(rows: Codes, table: Codes) -> Codes:
    """Return each row's position in a table of distinct rows, or the table's length if absent."""
    numbers = number_rows(np.vstack([table, rows]))
    return numbers[len(table) :].clip(max=len(table))
