"""Keep fitted trees in a quarter of the memory that scikit-learn uses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from slem._core.types import Codes, Features, Matrix
from slem.tuning._layout import Layout


class PackedTree:
    """The splits of a fitted tree, and the mean of V over its training `rows` in each leaf.

    scikit-learn stores a dense vector of outputs at every node. The mean of a few one-hot vectors
    is mostly zeros, and only a leaf's is ever used.
    """

    def __init__(self, tree: Any, X: Features, V: Any, rows: Codes) -> None:
        nodes = tree.tree_
        is_leaf = nodes.children_left < 0
        # A child that is a leaf is written as ~(its row of `means`), so it is negative.
        name = np.where(is_leaf, -np.cumsum(is_leaf), np.cumsum(~is_leaf) - 1).astype(np.int32)
        self.importances = tree.feature_importances_.astype(np.float32)
        self.root = name[0]
        children = np.column_stack([nodes.children_left, nodes.children_right])
        self.children = name[children[~is_leaf]].ravel()
        self.feature = nodes.feature[~is_leaf].astype(np.int32)
        self.threshold = nodes.threshold[~is_leaf]
        leaf = ~name[tree.apply(X)[rows]]
        share = (1 / np.bincount(leaf)[leaf]).astype(np.float32)
        members = sparse.csr_matrix((share, (leaf, rows)), shape=(is_leaf.sum(), X.shape[0]))
        self.means = members @ V

    def predict(self, X: Features) -> Matrix:
        """Return the mean in the leaf of each row of X (n, d), as (n, s)."""
        node = np.full(X.shape[0], self.root)
        rows = np.flatnonzero(node >= 0)
        while len(rows):
            at = node[rows]
            right = np.asarray(X[rows, self.feature[at]]).ravel() > self.threshold[at]
            node[rows] = at = self.children[2 * at + right]
            rows = rows[at >= 0]
        return np.asarray(self.means[~node].toarray())


def sparse_one_hot(U: Codes, group_sizes: Sequence[int]) -> Any:
    """Return what `one_hot` does, as a CSR matrix: m k numbers in place of m s."""
    return Layout(group_sizes).one_hot(U)
