"""The bookkeeping of a walk along a chain.

A walk holds w prefixes of class vectors for each of n rows, as Y (n, w, q). While all the rows have
the same prefixes, Y is (1, w, q).
"""

from collections.abc import Iterator

import numpy as np

from slem._core.matrices import row_blocks
from slem._core.types import Codes, Matrix

MOST_EXACT_WAYS = 2**15  # with up to this many ways to fill in a row's labels, a walk misses none
_LARGEST_LOG_COUNT = 40  # keeps a count of ways from overflowing
CACHED_ENTRIES = 2**18  # of a walk's arrays, which then stay in the processor's cache


def empty_prefix(q: int) -> Codes:
    """Return the one prefix that all rows begin with."""
    return np.zeros((1, 1, q), np.int32)  # type: ignore[arg-type]


def largest(values: Matrix, width: int, nothing: float) -> tuple[Codes, Matrix]:
    """Return the positions of each row's `width` largest values, and the largest of the rest."""
    if values.shape[1] <= width:
        return np.arange(values.shape[1])[None], np.full((len(values), 1), nothing)
    order = np.argpartition(-values, width, axis=1)
    runner_up = np.take_along_axis(values, order[:, width, None], axis=1)
    return np.sort(order[:, :width]), runner_up


def extended(Y: Codes, target: int, n_classes: int, kept: Codes) -> Codes:
    """Give each prefix each class of one more target, and return those at positions `kept`."""
    Y = Y[np.arange(len(Y))[:, None], kept // n_classes]
    Y[..., target] = kept % n_classes
    return Y


def count_ways(given: Codes, sizes: Codes) -> Matrix:
    """Count, for each row, the ways to fill in the unknown labels of targets of these sizes."""
    logs = (given < 0) @ np.log(sizes)
    return np.asarray(np.exp(logs.clip(max=_LARGEST_LOG_COUNT)).round())


def in_blocks(rows: Codes, sizes: Codes, width: int) -> Iterator[Codes]:
    """Cut rows into blocks for a walk with `width` prefixes along targets of these sizes."""
    entries_a_row = width * int(sizes.max() + len(sizes) // 4)
    return (rows[block] for block in row_blocks(len(rows), entries_a_row, CACHED_ENTRIES))
