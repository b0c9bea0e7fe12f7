"""Find equal rows, and say how many to expect by chance."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from slem._core.types import Codes, Features


def number_rows(X: Features) -> Codes:
    """Number the rows of an array or a CSR matrix from 0, so that equal rows share a number."""
    keys: Any
    if sparse.issparse(X):
        rows = zip(*(np.split(part, X.indptr[1:-1]) for part in (X.indices, X.data)), strict=True)
        keys = [
            hash((at[values != 0].tobytes(), values[values != 0].tobytes())) for at, values in rows
        ]
    elif X.dtype.kind == "i":  # a quicker hash, whose sums wrap around
        keys = X @ np.random.default_rng(0).integers(2**63, size=X.shape[1])
    else:
        keys = [hash((row + 0).tobytes()) for row in X]  # adding 0 turns -0.0 into 0.0
    return np.asarray(pd.factorize(np.array(keys))[0])


def pairs_by_chance(X: Features) -> float:
    """Return how many pairs of equal rows to expect if the columns were independent."""
    m = X.shape[0]
    if sparse.issparse(X):
        X = X.tocsc()
        filled = np.flatnonzero(np.diff(X.indptr))
        columns = (X.data[X.indptr[j] : X.indptr[j + 1]] for j in filled)
    else:
        columns = iter(X.T)
    pairs = m * (m - 1) / 2
    for values in columns:
        counts = np.unique(values[values != 0], return_counts=True)[1]
        counts = np.append(counts, m - counts.sum())
        pairs *= (counts @ (counts - 1)) / (m * (m - 1))
    return float(pairs)


def by_size(numbers: Codes) -> Iterator[Codes]:
    """Gather the positions that share a number: one array (how many, size) for each size of set."""
    order = np.argsort(numbers, kind="stable")
    _, starts, sizes = np.unique(numbers[order], return_index=True, return_counts=True)
    for size in np.unique(sizes):
        yield order[starts[sizes == size, None] + np.arange(size)]


def find_rows(rows: Codes, table: Codes) -> Codes:
    """Return each row's position in a table of distinct rows, or the table's length if absent."""
    return number_rows(np.vstack([table, rows]))[len(table) :].clip(max=len(table))
