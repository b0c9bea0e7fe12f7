"""The bookkeeping of walks along a chain of targets.

A walk holds w beginnings of class vectors for each of n rows, as Y (n, w, q). While all the rows
have the same beginnings, Y is (1, w, q).
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from slem._core.blocks import row_blocks
from slem._core.types import Codes, Matrix

EXACT = 2**15  # with up to this many ways to fill in a row's labels, a walk misses none
BEAM, SAMPLE = 64, 256  # with more, the number of beginnings kept for a ranking, and for a sum


def start(given: Codes) -> Any:
    """Return the one empty beginning that all rows share."""
    return np.zeros((1, 1, given.shape[1]), np.int32)


def largest(values: Matrix, width: int, nothing: float) -> tuple[Codes, Matrix]:
    """Return the positions of each row's `width` largest values, and the largest of the rest."""
    if values.shape[1] <= width:
        return np.arange(values.shape[1])[None], np.full((len(values), 1), nothing)
    order = np.argpartition(-values, width, axis=1)
    return np.sort(order[:, :width]), np.take_along_axis(values, order[:, width, None], axis=1)


def extended(Y: Codes, target: int, n_classes: int, kept: Codes) -> Codes:
    """Give each beginning each class of one more target, and return those at positions `kept`."""
    Y = Y[np.arange(len(Y))[:, None], kept // n_classes]
    Y[..., target] = kept % n_classes
    return Y


def tally(classes: Codes, weights: Matrix, n_classes: int) -> Matrix:
    """Add up each row's weights (n, w) by their classes (n, w), as (n, K)."""
    cells = classes + n_classes * np.arange(len(weights))[:, None]
    sums = np.bincount(cells.ravel(), weights.ravel(), n_classes * len(weights))
    return np.asarray(sums.reshape(-1, n_classes))


def _ways(given: Codes, sizes: Codes) -> Matrix:
    """Count, for each row, the ways to fill in the unknown labels of targets of these sizes."""
    return np.asarray(np.exp(((given < 0) @ np.log(sizes)).clip(max=40)).round())


def _blocks(rows: Codes, sizes: Codes, width: int) -> Iterator[Codes]:
    each = width * int(sizes.max() + len(sizes) // 4)
    return (rows[block] for block in row_blocks(len(rows), each, entries=2**18))


def by_width(given: Codes, sizes: Codes) -> Iterator[tuple[Codes, int]]:
    """Yield blocks of rows, each with the number of beginnings that its sums need."""
    ways = _ways(given, sizes)
    widths = np.where(ways <= EXACT, 2 ** np.ceil(np.log2(ways)), SAMPLE).astype(int)
    for width in np.unique(widths).tolist():
        for rows in _blocks(np.flatnonzero(widths == width), sizes, width):
            yield rows, width


def widen(
    beam: Callable[[Codes, int], tuple[Codes, Matrix, Matrix]], given: Codes, sizes: Codes, k: int
) -> tuple[Codes, Matrix]:
    """Call `beam(rows, width)` ever wider, until it left behind none of a row's k best vectors.

    `beam` returns vectors, their log probabilities, and a bound on those that it left behind.
    """
    ways = _ways(given, sizes)
    k = int(min(k, ways.max()))
    best, log_best = np.zeros((len(given), k, len(sizes)), np.intp), np.zeros((len(given), k))
    unsure, width = np.ones(len(given), dtype=bool), 8
    while width < k:
        width *= 8
    while unsure.any():
        for rows in _blocks(np.flatnonzero(unsure), sizes, width):
            Y, logs, bound = beam(rows, width)
            order = np.argsort(-logs, axis=1, kind="stable")[:, :k]
            best[rows] = Y[np.arange(len(Y))[:, None], order]
            log_best[rows] = np.take_along_axis(logs, order, axis=1)
            unsure[rows] = log_best[rows, -1] <= bound[:, 0]
        unsure &= (width < ways) & ((ways <= EXACT) | (width < BEAM))
        width *= 8
    return best, log_best


def merge_rankings(
    rankings: Iterable[tuple[Codes, Codes, Matrix]], shape: tuple[int, ...], k: int
) -> tuple[Codes, Matrix]:
    """Find the k best class vectors, from the targets, vectors and logs of each independent group.

    If there are fewer than k, the best is repeated with probability 0.
    """
    n, q = shape
    Y, logs, rows = np.zeros((n, k, q), np.intp), np.full((n, k), -np.inf), np.arange(n)[:, None]
    logs[:, 0] = 0
    for group, part, part_logs in rankings:
        # The a-th best so far, with this group's b-th best, has a b - 1 better pairs before it.
        pairs = [(a, b) for a in range(k) for b in range(min(part.shape[1], k // (a + 1)))]
        a, b = np.transpose(pairs)
        sums = logs[:, a] + part_logs[:, b]
        order = np.argsort(-sums, axis=1, kind="stable")[:, :k]
        Y, logs = Y[rows, a[order]], sums[rows, order]
        Y[..., group] = part[rows, b[order]]
    return np.where(np.isneginf(logs)[..., None], Y[:, :1], Y), logs
