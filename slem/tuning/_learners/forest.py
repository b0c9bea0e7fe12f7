"""Regression trees that split on a short code of the labels, and predict their one-hot form."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from slem._core.types import Codes, Features, Matrix
from slem.tuning._rows import Rows

_CODE_LENGTH = 8  # a tree's time and size grow with it, and each tree draws a code of its own
_GRID = 4096  # sums of multiples of 1 / _GRID are exact, so rounding cannot break a tie of splits


class Tree(NamedTuple):
    """A fitted tree, and the training rows that end in each of its leaves."""

    splits: DecisionTreeRegressor
    rows: Codes
    leaves: Codes  # of each of those rows
    shares: Matrix  # of each row in its leaf's mean
    importances: Matrix


def short_code(rows: Rows, width: int, rng: np.random.Generator) -> Matrix:
    """Encode the first `width` one-hot columns in a few numbers, centred so that a gap is 0."""
    fits = width <= _CODE_LENGTH
    A = np.eye(width) if fits else rng.choice([-1.0, 1.0], (width, _CODE_LENGTH))
    A = np.pad(A, [(0, rows.layout.width - width), (0, 0)])
    mean_codes = rows.layout.sums(A.T * rows.prior).T  # one a target
    mean_codes = np.round(_GRID * mean_codes) / _GRID
    return np.asarray(rows.V @ A - (rows.Y >= 0) @ mean_codes)


def fit_tree(
    splits: DecisionTreeRegressor, X: Matrix, Z: Matrix, weights: Matrix, rows: Codes
) -> Tree:
    """Fit a tree from float32 X to codes Z. `rows` numbers these rows among the forest's.

    A leaf that weighs less than one row counts for less in a forest.
    """
    with config_context(skip_parameter_validation=True):  # the checks take longer than a small fit
        splits.fit(np.asfortranarray(X), Z, sample_weight=weights, check_input=False)
    leaves = splits.apply(X, check_input=False)
    shares = weights / np.bincount(leaves, weights).clip(min=1)[leaves]
    return Tree(splits, rows, leaves, shares.astype(np.float32), error_removed(splits))


def error_removed(splits: DecisionTreeRegressor) -> Matrix:
    """Return how much of the mean squared error the splits on each feature removed.

    This is `feature_importances_` before it is scaled, so a tree that found little counts little.
    """
    nodes = splits.tree_
    error = nodes.weighted_n_node_samples * nodes.impurity
    inner = nodes.children_left >= 0
    removed = error[inner] - error[nodes.children_left[inner]] - error[nodes.children_right[inner]]
    by_feature = np.bincount(nodes.feature[inner], removed, minlength=splits.n_features_in_)
    return (by_feature / nodes.weighted_n_node_samples[0]).clip(min=0)


def importances(trees: Iterable[Tree]) -> Matrix:
    """Return how much of the trees' fit is owed to each feature, with the largest scaled to 1."""
    total = np.sum([tree.importances for tree in trees], axis=0)
    return total / total.max() if total.max() > 0 else np.ones_like(total)


class Forest:
    """The mean prediction of some trees. Where no leaf knows a target, its scores are NaN.

    Each node keeps the mean one-hot vector of the rows that end there. These means are sparse: only
    leaves have one, and that of a few one-hot vectors is mostly zeros.
    """

    def __init__(self, trees: Sequence[Tree], rows: Rows) -> None:
        self.layout = rows.layout
        self.splits = [tree.splits for tree in trees]
        sizes = [splits.tree_.node_count for splits in self.splits]
        self.first_nodes = np.cumsum(sizes) - sizes
        pairs = zip(trees, self.first_nodes, strict=True)
        nodes = np.concatenate([tree.leaves + first for tree, first in pairs])
        members = np.concatenate([tree.rows for tree in trees])
        shares = np.concatenate([tree.shares for tree in trees])
        shape = sum(sizes), len(rows)
        self.means = sparse.csr_matrix((shares, (nodes, members)), shape=shape) @ rows.V

    def __call__(self, X: Features) -> Matrix:
        """Return the scores (n, s) of float32 rows X (n, d)."""
        leaves = np.column_stack([splits.apply(X, check_input=False) for splits in self.splits])
        leaves += self.first_nodes
        n, n_trees = leaves.shape
        parts = np.ones(leaves.size, np.float32), leaves.ravel(), n_trees * np.arange(n + 1)
        visits = sparse.csr_matrix(parts, shape=(n, self.means.shape[0]))
        sums = (visits @ self.means).toarray().astype(float)
        with np.errstate(invalid="ignore"):
            return np.asarray(sums / self.layout.spread(self.layout.sums(sums)))
