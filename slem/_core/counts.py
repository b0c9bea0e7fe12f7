"""Count how often each two classes meet, in bounded memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from slem._core.blocks import row_blocks
from slem._core.types import Codes, Matrix

_DENSE_FROM = 0.1  # the share of ones above which a dense product is the quicker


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
