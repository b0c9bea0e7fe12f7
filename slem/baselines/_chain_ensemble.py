"""The ensemble of classifier chains, a standard rival that the paper lacks."""

from typing import Any, ClassVar

import numpy as np

from slem._core.base import MultiTargetClassifier
from slem._core.members import Member, fit_member
from slem._core.options import COUNT, MEMBER_RULES, generator
from slem._core.types import Codes, Features, Seed
from slem.baselines._bayesian_chain import with_class
from slem.decoding import from_one_hot
from slem.onehot import one_hot


class ChainEnsemble(MultiTargetClassifier):
    """ECC: a vote on each target among classifier chains in random orders.

    After Read, Pfahringer, Holmes and Frank (Machine Learning, 2011). Each chain follows equation
    10.3 on a bootstrap sample. A tied vote goes to the class that comes first in `classes_`.

    Parameters
    ----------
    estimator : classifier or None, default=None
        Copied for each target of each chain. None is a linear SVM, as in `BinaryRelevance`.
    n_estimators : int, default=10
        The number of chains.
    random_state : int, random generator or None, default=None
        Seeds the orders, the samples, and an `estimator` that has no seed of its own.

    Attributes
    ----------
    orders_ : list of lists
        For each chain, the positions of the targets in the order of prediction.
    """

    _rules: ClassVar = {**MEMBER_RULES, "n_estimators": COUNT}

    def __init__(
        self, estimator: Any = None, *, n_estimators: int = 10, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.random_state = random_state

    def _fit_chain(self, X: Features, Y: Codes, rng: np.random.Generator) -> dict[int, Member]:
        chain = {}
        for j in rng.permutation(Y.shape[1]).tolist():
            chain[j] = fit_member(self.estimator, X, Y[:, j], rng, self._targets.classes[j])
            X = with_class(X, Y[:, j], self._targets.class_counts[j])  # the true class
        return chain

    def _fit(self, X: Features, Y: Codes) -> None:
        rng = generator(self.random_state)
        samples = (rng.integers(len(Y), size=len(Y)) for _ in range(self.n_estimators))
        self._chains = [self._fit_chain(X[rows], Y[rows], rng) for rows in samples]
        self.orders_ = [list(chain) for chain in self._chains]

    def _follow(self, chain: dict[int, Member], X: Features) -> Codes:
        Y = np.empty((X.shape[0], len(chain)), dtype=np.intp)
        for j, member in chain.items():
            Y[:, j] = member.predict(X)
            X = with_class(X, Y[:, j], self._targets.class_counts[j])  # the predicted class
        return Y

    def _predict(self, X: Features) -> Codes:
        counts = self._targets.class_counts
        votes = sum(one_hot(self._follow(chain, X), counts) for chain in self._chains)
        return from_one_hot(np.asarray(votes), counts)
