"""Add up the probabilities of listed class vectors that begin alike."""

import numpy as np
from scipy import sparse

from slem._core.types import Codes, Matrix


class Prefixes:
    """Index T class vectors (T, q) by their classes of the `earlier` targets, and of one more."""

    def __init__(self, vectors: Codes, earlier: Codes, target: int, n_classes: int) -> None:
        self.earlier, self.n_vectors = earlier, len(vectors)
        self.salt = np.random.default_rng(0).integers(2**63, size=len(earlier))
        self.keys, prefix = np.unique(self._keys(vectors), return_inverse=True)
        cells, cell = np.unique(prefix * n_classes + vectors[:, target], return_inverse=True)
        parts = np.ones(len(cell)), (np.arange(len(cell)), cell)
        self.members = sparse.csr_array(parts, shape=(len(cell), len(cells) + 1)).toarray()
        # The last cell has no member, and the last row is for a beginning that no vector has.
        self.cell_of = np.full((len(self.keys) + 1, n_classes), len(cells))
        self.cell_of.flat[cells] = np.arange(len(cells))

    def _keys(self, Y: Codes) -> Codes:
        return np.asarray(Y[..., self.earlier] @ self.salt)  # a hash: the sums wrap around

    def masses(self, t: Matrix, Y: Codes) -> Matrix:
        """Sum t (n, T) over the vectors that begin as Y (n, w, q) does, by class: (n, w, K)."""
        keys = self._keys(Y)
        prefix = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        cells = self.cell_of[np.where(self.keys[prefix] == keys, prefix, -1)]
        sums = t @ self.members
        return np.asarray(sums.take(cells + sums.shape[1] * np.arange(len(t))[:, None, None]))
