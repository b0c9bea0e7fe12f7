"""The ensemble of super-classes: merge the targets whose errors go together."""

from itertools import combinations
from typing import Any, ClassVar

import numpy as np
from scipy import stats

from slem._core.base import MultiTargetClassifier
from slem._core.options import COUNT, MEMBER_RULES, NONE, generator
from slem._core.types import Codes, Features, Groups, Matrix, Seed
from slem.baselines._class_powerset import GroupedClassifier
from slem.decoding import from_one_hot
from slem.grouping import choose_groups
from slem.onehot import one_hot


def error_gains(wrong: Any) -> Matrix:
    """Return χ² less its 5% critical value for the errors of each two targets (equation 11.1).

    `wrong` (n, q) is True where a prediction was wrong. The result (q, q) has a zero diagonal.
    """
    n, q = wrong.shape
    gains = np.zeros((q, q))
    rate, critical = wrong.mean(axis=0), stats.chi2.isf(0.05, df=1)
    for a, b in combinations(range(q), 2):
        covariance = np.mean(wrong[:, a] & wrong[:, b]) - rate[a] * rate[b]
        variances = rate[a] * (1 - rate[a]) * rate[b] * (1 - rate[b])
        chi_squared = n * covariance**2 / variances if variances else 0.0
        gains[a, b] = gains[b, a] = chi_squared - critical
    return gains


def anneal_partition(gains: Matrix, rng: np.random.Generator, n_steps: int = 1000) -> Groups:
    """Search for the groups with the largest sum of gains inside them (equation 11.2)."""
    q = len(gains)
    group_of, score = np.arange(q), 0.0  # every target starts alone
    best, best_score = group_of.copy(), score
    for temperature in np.abs(gains).mean() * np.geomspace(1, 1e-3, n_steps):
        target, group = rng.integers(q, size=2)
        joined, left = group_of == group, group_of == group_of[target]
        change = gains[target] @ joined - gains[target] @ left
        if change >= -temperature * rng.exponential():  # so a drop may pass too
            group_of[target], score = group, score + change
            if score > best_score:
                best, best_score = group_of.copy(), score
    return sorted(tuple(np.flatnonzero(best == group).tolist()) for group in np.unique(best))


class SuperClassEnsemble(MultiTargetClassifier):
    """ESC: a vote among members that each merge the targets whose errors go together.

    Each member takes a random half of the rows, finds groups from BR's errors, and fits CP in each.
    A reconstruction of the method of Read, Bielza and Larrañaga (TKDE 2014), not their program.

    Parameters
    ----------
    estimator : classifier or None, default=None
        Copied for each target and each group. None is a linear SVM, as in `BinaryRelevance`.
        A `class_weight` dict is read as in `ClassPowerset`.
    n_estimators : int, default=10
        The number of members.
    max_classes : int or None, default=1000
        `fit` refuses a group with more combinations of classes than this.
    random_state : int, random generator or None, default=None
        Seeds the samples, the search, and an `estimator` that has no seed of its own.

    Attributes
    ----------
    partitions_ : list of lists of tuples
        For each member, the positions of the targets in each of its groups.
    """

    _rules: ClassVar = {**MEMBER_RULES, "n_estimators": COUNT, "max_classes": NONE | COUNT}

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 10,
        max_classes: int | None = 1000,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_classes = max_classes
        self.random_state = random_state

    def _fit_groups(
        self, X: Features, Y: Codes, groups: Groups, limit: int | None, rng: np.random.Generator
    ) -> GroupedClassifier:
        return GroupedClassifier(self.estimator, X, Y, groups, limit, rng, self._targets.classes)

    def _find_groups(self, X: Features, Y: Codes, rng: np.random.Generator) -> Groups:
        alone, cut = choose_groups("none", Y), 2 * len(Y) // 3
        if cut == 0 or len(alone) == 1:
            return alone
        separate = self._fit_groups(X[:cut], Y[:cut], alone, None, rng)
        return anneal_partition(error_gains(separate.predict(X[cut:]) != Y[cut:]), rng)

    def _fit(self, X: Features, Y: Codes) -> None:
        rng = generator(self.random_state)
        self._members = []
        for _ in range(self.n_estimators):
            rows = rng.permutation(len(Y))[: (len(Y) + 1) // 2]
            groups = self._find_groups(X[rows], Y[rows], rng)
            self._members.append(self._fit_groups(X[rows], Y[rows], groups, self.max_classes, rng))
        self.partitions_ = [member.groups for member in self._members]

    def _predict(self, X: Features) -> Codes:
        counts = self._targets.class_counts
        votes = sum(one_hot(member.predict(X), counts) for member in self._members)
        return from_one_hot(np.asarray(votes), counts)
