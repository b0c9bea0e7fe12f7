"""Let a link ask what the learners found out about the common class vectors."""

from collections.abc import Sequence

import numpy as np

from slem._core.dependence.equal_rows import hash_classes
from slem._core.types import Codes, Matrix
from slem.tuning._chain.common_vectors import VectorList, vector_columns
from slem.tuning._layout import Layout, above_zero, normalised

_DOUBT_RANGE = (1e-6, 0.02)  # a probability; see `VectorVote.__call__`


class VectorVote:
    """What the listed vectors that begin with a prefix say about the next target's class."""

    def __init__(
        self, listed: VectorList, list_columns: slice, earlier: Codes, target: int, layout: Layout
    ) -> None:
        self.earlier = earlier
        self.columns = layout.block(target)
        self.list_columns = list_columns
        prefixes = listed.vectors[:, np.searchsorted(listed.targets, earlier)]
        classes = listed.vectors[:, np.searchsorted(listed.targets, target)]
        self.prefixes, prefix = np.unique(hash_classes(prefixes), return_inverse=True)
        # A cell is a prefix with a class of the target. One more cell, which is empty, serves the
        # pairs that no vector has, and one more row of `cell_of` the prefixes that none has.
        n_classes = layout.sizes[target]
        cells, cell = np.unique(prefix * n_classes + classes, return_inverse=True)
        self.members = np.eye(len(cells) + 1)[cell]
        self.cell_of = np.full((len(self.prefixes) + 1, n_classes), len(cells))
        self.cell_of.flat[cells] = np.arange(len(cells))

    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        """Say, in logs (n, w, K), how far they favour each class over the target's own p.

        The row may have none of them. So the target's own p is mixed in, with the probability of
        "another" as its weight, held within `_DOUBT_RANGE`. It decides where no vector fits.
        """
        p = np.exp(log_p[:, self.list_columns])
        doubt = p[:, -1, None, None].clip(*_DOUBT_RANGE)
        own = above_zero(log_p[:, None, self.columns])
        return np.log(normalised(self.masses(p[:, :-1], Y) + doubt * own) / own)

    def masses(self, p: Matrix, Y: Codes) -> Matrix:
        """Sum p (n, T) over the vectors that begin as Y (n, w, q) does, by class: (n, w, K)."""
        hashes = hash_classes(Y[..., self.earlier])
        nearest = np.searchsorted(self.prefixes, hashes).clip(max=len(self.prefixes) - 1)
        prefix = np.where(self.prefixes[nearest] == hashes, nearest, -1)
        by_cell = p @ self.members
        row_starts = by_cell.shape[1] * np.arange(len(p))[:, None, None]
        return np.asarray(by_cell.take(row_starts + self.cell_of[prefix]))


def make_votes(lists: Sequence[VectorList], order: Codes, layout: Layout) -> dict[int, VectorVote]:
    """Give each target the vote of the first list that has it, if any does."""
    votes = {}
    for listed, columns in zip(lists, vector_columns(layout, lists), strict=True):
        own_order = order[np.isin(order, listed.targets)]
        for place, target in enumerate(own_order.tolist()):
            if target not in votes:
                votes[target] = VectorVote(listed, columns, own_order[:place], target, layout)
    return votes
