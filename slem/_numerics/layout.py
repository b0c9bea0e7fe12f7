"""Work on all targets' classes at once, side by side in one array."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from slem._core.types import Codes, Matrix


def normalised(A: Matrix) -> Matrix:
    """Scale the last axis to sum to 1. A product adds up a short axis faster than `sum` does."""
    return np.asarray(A / (A @ np.ones(A.shape[-1]))[..., None])


class Layout:
    """Where each target's classes lie among s columns: the targets' blocks stand side by side."""

    def __init__(self, sizes: Sequence[int] | Codes) -> None:
        self.sizes = np.asarray(sizes, dtype=np.intp)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.width = int(self.sizes.sum())

    def block(self, target: int) -> slice:
        """Return one target's columns."""
        return slice(self.starts[target], self.starts[target] + self.sizes[target])

    def split(self, A: Any) -> list[Matrix]:
        """Cut (..., s) into one array a target."""
        return np.split(A, self.starts[1:], axis=-1)

    def sums(self, A: Any) -> Matrix:
        """Add up each target's block: (..., s) to (..., q)."""
        return np.add.reduceat(A, self.starts, axis=-1)

    def spread(self, A: Any) -> Any:
        """Repeat each target's value for all its classes: (..., q) to (..., s)."""
        return np.repeat(A, self.sizes, axis=-1)

    def log_softmax(self, scores: Matrix) -> Matrix:
        """Turn each block of scores (n, s) into the logarithms of probabilities."""
        # With the rows along the fast axis, NumPy makes a few long passes and not many short ones.
        columns = np.array(scores.T, order="C")
        edges = np.flatnonzero(np.diff(self.sizes, prepend=0, append=0))
        for first, last in zip(edges[:-1], edges[1:] - 1, strict=True):  # targets of one size
            run = columns[self.starts[first] : self.block(last).stop]
            run = run.reshape(last - first + 1, self.sizes[first], len(scores))
            run -= run.max(axis=1, keepdims=True)
            run -= np.log(np.exp(run).sum(axis=1, keepdims=True))
        return columns.T

    def one_hot(self, Y: Codes) -> Any:
        """Return class numbers (n, q) as a sparse (n, s), with an empty block for a gap (-1)."""
        known = Y >= 0
        ends = np.append(0, np.cumsum(known.sum(axis=1)))
        parts = np.ones(ends[-1], np.float32), (Y + self.starts)[known], ends
        return sparse.csr_matrix(parts, shape=(len(Y), self.width))

    def pick(self, A: Matrix, Y: Codes) -> Matrix:
        """Return the entry of A (n, s) for each label of Y (n, q), and 0 for a gap."""
        return np.where(Y >= 0, np.take_along_axis(A, self.starts + Y.clip(0), axis=1), 0)

    def by_gaps(self, Y: Codes) -> Iterator[tuple[Codes, Codes]]:
        """Yield the rows that know a target, and the columns of all targets that just they know."""
        alike: dict[bytes, list[int]] = {}
        for target, known in enumerate(Y.T >= 0):
            if known.any():
                alike.setdefault(known.tobytes(), []).append(target)
        for targets in alike.values():
            yield np.flatnonzero(Y[:, targets[0]] >= 0), self.columns(targets)

    def columns(self, targets: Sequence[int] | Codes) -> Codes:
        """Return the columns of some targets, in rising order."""
        return np.flatnonzero(self.spread(np.isin(np.arange(len(self.sizes)), targets)))
