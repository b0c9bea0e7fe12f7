"""The Bayesian classifier chain: classifiers along the targets' Chow-Liu tree."""

from typing import Any

import numpy as np
from scipy import sparse

from slem._core.base import MultiTargetClassifier
from slem._core.members import fit_member
from slem._core.options import MEMBER_RULES, generator
from slem._core.types import Codes, Features, Matrix, Seed
from slem.grouping import pairwise_information
from slem.onehot import one_hot


def spanning_tree(weights: Matrix) -> dict[int, int | None]:
    """Grow the heaviest tree from node 0, by Prim's algorithm, for symmetric weights (q, q).

    The result maps each node to its parent, and lists every parent before its children.
    """
    parents: dict[int, int | None] = {0: None}
    while outside := [node for node in range(len(weights)) if node not in parents]:
        edges = [(parent, child) for parent in parents for child in outside]
        parent, child = max(edges, key=lambda edge: weights[edge])
        parents[child] = parent
    return parents


def with_class(X: Features, y: Codes, n_classes: int) -> Features:
    """Append the one-hot form of one target's classes to X, which stays sparse if it is."""
    columns = one_hot(y[:, None], [n_classes])
    if sparse.issparse(X):
        return sparse.hstack([X, sparse.csr_matrix(columns)], format="csr")
    return np.hstack([X, columns])


class BayesianChain(MultiTargetClassifier):
    """BCC: a tree of classifiers, each of which sees the features and its parent's class.

    The tree maximises the mutual information along its edges (equation 10.5), and its root is the
    first target. A reconstruction of the method of Zaragoza et al. (IJCAI 2011), not their program.

    Parameters
    ----------
    estimator : classifier or None, default=None
        Copied for each target. None is a linear SVM, as in `BinaryRelevance`.
    random_state : int, random generator or None, default=None
        Seeds an `estimator` that has no seed of its own.

    Attributes
    ----------
    parents_ : dict
        From each target's position to its parent's, in the order of prediction. None for the root.
    """

    _rules = MEMBER_RULES

    def __init__(self, estimator: Any = None, *, random_state: Seed = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def _inputs(self, X: Features, Y: Codes, target: int) -> Features:
        if (parent := self.parents_[target]) is None:
            return X
        return with_class(X, Y[:, parent], self._targets.class_counts[parent])

    def _fit(self, X: Features, Y: Codes) -> None:
        rng = generator(self.random_state)
        self.parents_ = spanning_tree(pairwise_information(Y))
        self._members = {}
        for j in self.parents_:
            inputs, classes = self._inputs(X, Y, j), self._targets.classes[j]  # the true parent
            self._members[j] = fit_member(self.estimator, inputs, Y[:, j], rng, classes)

    def _predict(self, X: Features) -> Codes:
        Y = np.zeros((X.shape[0], len(self.parents_)), dtype=np.intp)
        for j, member in self._members.items():
            Y[:, j] = member.predict(self._inputs(X, Y, j))  # the predicted parent
        return Y
