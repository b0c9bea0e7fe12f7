"""Let the learners tell the common class vectors apart, and let the links ask what they found.

Where targets merely describe a few kinds of row, the kind is easier to learn than the labels one by
one. So the learners get one more target: which of the common vectors a row has, or "another".
"""

from dataclasses import replace

import numpy as np

from slem._core.types import Codes, Matrix
from slem.tuning._equal_rows import find_rows, hash_classes
from slem.tuning._layout import Layout, smoothed
from slem.tuning._rows import Rows

_LEAST_SHARE = 0.003  # of the rows, for a vector to be common
_MOST_VECTORS = 100  # each is one more class for every learner
_MOST_IF_LOOSELY_TIED = 32
_TIGHT = 1  # mean log of a vector's share over what independent targets would give it
_LEAST_COVERAGE = 0.3  # the share of rows that have a listed vector
_DOUBT = 0.02  # the probability below which listed vectors no longer outvote the target's own


def commonest(Y: Codes, most: int) -> tuple[Codes, Codes, float]:
    """Return up to `most` common vectors, their counts, and the count that they all exceed."""
    complete = Y[(Y >= 0).all(axis=1)]
    vectors, counts = np.unique(complete, return_counts=True, axis=0)
    first_left_out = np.sort(counts)[-most - 1] if len(counts) > most else 0
    bar = max(_LEAST_SHARE * len(Y), first_left_out)
    return vectors[counts > bar], counts[counts > bar], bar


def list_vectors(rows: Rows) -> Codes:
    """List the class vectors (T, q) that are worth a target of their own. T may be 0."""
    vectors, counts, _ = commonest(rows.Y, _MOST_VECTORS)
    one_target_names_them = any(len(np.unique(column)) == len(vectors) for column in vectors.T)
    if counts.sum() < _LEAST_COVERAGE * len(rows) or one_target_names_them:
        return vectors[:0]
    if_independent = np.log(rows.prior)[vectors + rows.layout.starts].sum(axis=1)
    tightness = np.average(np.log(counts / len(rows)) - if_independent, weights=counts)
    if len(vectors) > _MOST_IF_LOOSELY_TIED and tightness < _TIGHT:
        vectors, _, _ = commonest(rows.Y, _MOST_IF_LOOSELY_TIED)
    return vectors


def with_vector_target(rows: Rows, vectors: Codes) -> Rows:
    """Add the target "which of these vectors, or another?", if any are listed."""
    if len(vectors) == 0:
        return rows
    is_complete = (rows.Y >= 0).all(axis=1)
    which = np.where(is_complete, find_rows(rows.Y, vectors), -1)
    layout = Layout([*rows.layout.sizes, len(vectors) + 1])
    return replace(rows, Y=np.column_stack([rows.Y, which]), layout=layout)


class VectorVote:
    """What the listed vectors that begin with a prefix say about the next target's class."""

    def __init__(self, vectors: Codes, earlier: Codes, target: int, layout: Layout) -> None:
        self.earlier = earlier
        self.columns = layout.block(target)
        self.vector_columns = slice(layout.width, layout.width + len(vectors))
        self.prefixes, prefix = np.unique(hash_classes(vectors[:, earlier]), return_inverse=True)
        # A cell is a prefix with a class of the target. One more cell, which is empty, serves the
        # pairs that no vector has, and one more row of `cell_of` the prefixes that none has.
        n_classes = layout.sizes[target]
        cells, cell = np.unique(prefix * n_classes + vectors[:, target], return_inverse=True)
        self.members = np.eye(len(cells) + 1)[cell]
        self.cell_of = np.full((len(self.prefixes) + 1, n_classes), len(cells))
        self.cell_of.flat[cells] = np.arange(len(cells))

    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        """Say, in logs (n, w, K), how far they favour each class over the target's own p."""
        masses = self.masses(np.exp(log_p[:, self.vector_columns]), Y)
        own = log_p[:, self.columns]
        return np.log(smoothed(masses, own, _DOUBT)) - own[:, None]

    def masses(self, p: Matrix, Y: Codes) -> Matrix:
        """Sum p (n, T) over the vectors that begin as Y (n, w, q) does, by class: (n, w, K)."""
        hashes = hash_classes(Y[..., self.earlier])
        nearest = np.searchsorted(self.prefixes, hashes).clip(max=len(self.prefixes) - 1)
        prefix = np.where(self.prefixes[nearest] == hashes, nearest, -1)
        by_cell = p @ self.members
        row_starts = by_cell.shape[1] * np.arange(len(p))[:, None, None]
        return np.asarray(by_cell.take(row_starts + self.cell_of[prefix]))
