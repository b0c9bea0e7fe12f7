"""Keep fitted trees small, and query them in compiled code."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn import config_context

from slem._core.types import Features, Matrix
from slem.tuning._layout import Layout
from slem.tuning._learners.forest import error_removed


class Tree(NamedTuple):
    """A fitted tree's splits, and for each node the mean one-hot vector of the rows that end there.

    The means are sparse: only leaves have one, and that of a few one-hot vectors is mostly zeros.
    """

    splits: Any
    means: Any
    importances: Matrix  # how much of the squared error each feature removed


def fit_tree(tree: Any, X: Features, Z: Matrix, V: Any, weights: Matrix) -> Tree:
    """Fit a scikit-learn tree to Z, and keep the weighted means of a sparse V (m, s) in its leaves.

    X is a float32 array or CSR matrix. A leaf that weighs less than 1 gets less of a say.
    """
    with config_context(skip_parameter_validation=True):  # the checks take longer than a small fit
        columns = X.tocsc() if sparse.issparse(X) else X
        tree.fit(columns, Z, sample_weight=weights, check_input=False)
    leaf = tree.apply(X)
    share = (weights / np.bincount(leaf, weights).clip(1)[leaf]).astype(np.float32)
    parts = share, leaf, np.arange(len(leaf) + 1)
    members = sparse.csc_matrix(parts, shape=(tree.tree_.node_count, len(leaf)))
    return Tree(copy(tree), members.tocsr() @ V, error_removed(tree))


def importances(trees: Iterable[Tree]) -> Matrix:
    """Return how much of the trees' fit is owed to each feature, with the largest scaled to 1."""
    total = np.sum([tree.importances for tree in trees], axis=0)
    return total / total.max() if total.max() > 0 else np.ones_like(total)


class Forest:
    """The mean prediction of some trees. Where no leaf knows a target, its scores are NaN."""

    def __init__(self, trees: Sequence[Tree], layout: Layout) -> None:
        self.splits, self.layout = [tree.splits for tree in trees], layout
        self.means = sparse.vstack([tree.means for tree in trees], format="csr")
        self.starts = np.cumsum([0] + [tree.means.shape[0] for tree in trees[:-1]])

    def __call__(self, X: Features) -> Matrix:
        """Return the scores (n, s) of float32 rows X (n, d)."""
        leaves = np.column_stack([splits.apply(X) for splits in self.splits]) + self.starts
        n, n_trees = leaves.shape
        parts = np.ones(leaves.size, np.float32), leaves.ravel(), n_trees * np.arange(n + 1)
        visits = sparse.csr_matrix(parts, shape=(n, self.means.shape[0]))
        sums = (visits @ self.means).toarray().astype(float)
        with np.errstate(invalid="ignore"):
            return np.asarray(sums / self.layout.spread(self.layout.sums(sums)))
