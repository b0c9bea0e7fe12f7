"""Work on all targets' classes at once, side by side in one array."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from slem._core.types import Codes, Mask, Matrix, Sparse

_LEAST_LOG = -100  # keeps a probability from rounding to 0


def normalised(A: Matrix) -> Matrix:
    """Scale the last axis to sum to 1. A product adds up a short axis faster than `sum` does."""
    totals = A @ np.ones(A.shape[-1])
    return np.asarray(A / totals[..., None])


def above_zero(log_p: Matrix) -> Matrix:
    """Turn logarithms into probabilities that are safe to divide by."""
    return np.exp(log_p.clip(min=_LEAST_LOG), dtype=float)


class Layout:
    """Where each target's classes lie among s columns: the targets' blocks stand side by side."""

    def __init__(self, sizes: Sequence[int] | Codes) -> None:
        self.sizes = np.asarray(sizes, dtype=np.intp)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.width = int(self.sizes.sum())

    def block(self, target: int) -> slice:
        """Return one target's columns."""
        return slice(self.starts[target], self.starts[target] + self.sizes[target])

    def columns(self, targets: Sequence[int] | Codes) -> Codes:
        """Return the columns of some targets, in rising order."""
        is_chosen = np.isin(np.arange(len(self.sizes)), targets)
        return np.flatnonzero(self.spread(is_chosen))

    def split(self, A: Matrix) -> list[Matrix]:
        """Cut (..., s) into one array a target. Any further columns are left out."""
        return np.split(A[..., : self.width], self.starts[1:], axis=-1)

    def sums(self, A: NDArray) -> Matrix:
        """Add up each target's block: (..., s) to (..., q)."""
        return np.add.reduceat(A, self.starts, axis=-1)

    def spread(self, A: NDArray) -> NDArray:
        """Repeat each target's value for all its classes: (..., q) to (..., s)."""
        return np.repeat(A, self.sizes, axis=-1)

    def log_softmax(self, scores: Matrix) -> Matrix:
        """Turn each block of scores (n, s) into the logarithms of probabilities."""
        # With the rows along the fast axis, NumPy makes a few long passes and not many short ones.
        columns = np.array(scores.T, order="C")
        size_changes = np.flatnonzero(np.diff(self.sizes, prepend=0, append=0))
        for first, last in zip(size_changes[:-1], size_changes[1:] - 1, strict=True):
            # Neighbouring targets of one size are done together, in place.
            run = columns[self.starts[first] : self.block(last).stop]
            run = run.reshape(last - first + 1, self.sizes[first], len(scores))
            run -= run.max(axis=1, keepdims=True)
            run -= np.log(np.exp(run).sum(axis=1, keepdims=True))
        return columns.T

    def one_hot(self, Y: Codes) -> Sparse:
        """Return class numbers (n, q) as a sparse (n, s), with an empty block for a gap (-1)."""
        known = Y >= 0
        row_ends = np.append(0, np.cumsum(known.sum(axis=1)))
        ones = np.ones(row_ends[-1], np.float32)
        columns = (Y + self.starts)[known]
        return sparse.csr_matrix((ones, columns, row_ends), shape=(len(Y), self.width))

    def pick(self, A: Matrix, Y: Codes) -> Matrix:
        """Return the entry of A (n, s) for each label of Y (n, q), and 0 for a gap."""
        entries = np.take_along_axis(A, self.starts + Y.clip(0), axis=1)
        return np.where(Y >= 0, entries, 0)

    def by_gaps(self, Y: Codes) -> Iterator[tuple[Mask, Codes]]:
        """Yield the rows that know a target, and the columns of all targets that just they know."""
        alike: dict[bytes, list[int]] = {}
        for target, known in enumerate(Y.T >= 0):
            if known.any():
                alike.setdefault(known.tobytes(), []).append(target)
        for targets in alike.values():
            yield Y[:, targets[0]] >= 0, self.columns(targets)
