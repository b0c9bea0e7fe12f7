"""The methods that the paper compares SLEM with, as scikit-learn estimators that take the same
features and labels as `SLEMClassifier`. First come binary relevance, the class powerset, a
reconstruction of the Bayesian classifier chain, and an ensemble of chains, which the paper
lacks.

Then come three more reconstructions: an ensemble of super-classes, gMML, and SLEM with a
separate code for each group.

Exported from notebooks/10_compared_methods.py, notebooks/11_super_classes_and_distances.py:
edit those chapters, then run `make chapters`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
from scipy import linalg, stats
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.metaestimators import available_if

from slem._core.base import MultiTargetClassifier
from slem._core.matrices import row_blocks
from slem._core.members import (
    Member,
    append_columns,
    fit_group_member,
    fit_member,
    members_have_proba,
    refuse_many_classes,
    refuse_unknown_weights,
)
from slem._core.memory import require_memory
from slem._core.options import (
    COUNT,
    FRACTION,
    MEMBER_RULES,
    NONE,
    POSITIVE,
    SLEM_RULES,
    generator,
)
from slem._core.types import Codes, Features, Groups, Matrix, Seed
from slem.decoding import SparseLabelEncoder, from_groups, from_one_hot
from slem.grouping import choose_groups, group_classes, pairwise_information, to_groups
from slem.kernels import choose_ridge, kernel_for
from slem.objective import alternate, linear_ridge, ridge_weight
from slem.onehot import one_hot

__all__ = [
    "GMML",
    "BayesianChain",
    "BinaryRelevance",
    "ChainEnsemble",
    "ClassPowerset",
    "PerGroupSLEM",
    "SuperClassEnsemble",
]


class BinaryRelevance(MultiTargetClassifier):
    """BR: one classifier for each target, none of which knows of the others.

    Parameters
    ----------
    estimator : classifier or None, default=None
        Copied for each target. None is a linear SVM, `LinearSVC(dual=False, tol=0.01)`.
    random_state : int, random generator or None, default=None
        Seeds an `estimator` that has no seed of its own.

    Attributes
    ----------
    estimators_ : list of q classifiers
        They predict the classes themselves, or their positions in `classes_` if they refuse those.
    """

    _rules = MEMBER_RULES

    def __init__(self, estimator: Any = None, *, random_state: Seed = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def _fit(self, X: Features, Y: Codes) -> None:
        rng = generator(self.random_state)
        targets = zip(Y.T, self._targets.classes, strict=True)
        self._members = [fit_member(self.estimator, X, y, rng, classes) for y, classes in targets]
        self.estimators_ = [member.estimator for member in self._members]

    def _predict(self, X: Features) -> Codes:
        return np.column_stack([member.predict(X) for member in self._members])

    @available_if(members_have_proba)
    def predict_proba(self, X: Features) -> Any:
        """Return a list of q arrays (n, K_j) that follow `classes_`; for a 1-D y, the one array."""
        X = self._checked(X)
        return self._targets.per_target([member.predict_proba(X) for member in self.estimators_])


class GroupedClassifier:
    """One classifier for each group of targets, over the combinations of classes seen in Y.

    `classes` lists what each target's numbers stand for. With it, a `class_weight` dict gives a
    combination the product of its classes' weights.
    """

    def __init__(
        self,
        estimator: Any,
        X: Features,
        Y: Codes,
        groups: Groups,
        max_classes: int | None,
        rng: np.random.Generator,
        classes: Sequence[Any] | None = None,
    ) -> None:
        self.groups, self.tables = groups, group_classes(Y, groups)
        refuse_many_classes(max(map(len, self.tables)), max_classes)
        U = to_groups(Y, groups, self.tables)
        self.members = [
            fit_group_member(estimator, X, u, rng, table, classes and [classes[j] for j in group])
            for u, group, table in zip(U.T, groups, self.tables, strict=True)
        ]

    def predict(self, X: Features) -> Codes:
        """Predict each group's class, and read the class vectors (n, q) from the tables."""
        U = np.column_stack([member.predict(X) for member in self.members])
        return from_groups(U, self.groups, self.tables)


class ClassPowerset(MultiTargetClassifier):
    """CP: one classifier whose classes are the class vectors seen in training.

    Parameters
    ----------
    estimator : classifier or None, default=None
        None is a linear SVM, as in `BinaryRelevance`. In its `class_weight` dict, a class vector
        weighs the product of its classes' weights.
    max_classes : int or None, default=1000
        `fit` refuses more distinct class vectors than this, since each costs a binary SVM.
    random_state : int, random generator or None, default=None
        Seeds an `estimator` that has no seed of its own.

    Attributes
    ----------
    n_class_vectors_ : int
        The number of distinct class vectors in training. No other is ever predicted.
    """

    _rules: ClassVar = {**MEMBER_RULES, "max_classes": NONE | COUNT}

    def __init__(
        self, estimator: Any = None, *, max_classes: int | None = 1000, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.max_classes = max_classes
        self.random_state = random_state

    def _fit(self, X: Features, Y: Codes) -> None:
        everything, rng = [tuple(range(Y.shape[1]))], generator(self.random_state)
        refuse_unknown_weights(self.estimator, self._targets.classes)
        self._model = GroupedClassifier(
            self.estimator, X, Y, everything, self.max_classes, rng, self._targets.classes
        )
        self.n_class_vectors_ = len(self._model.tables[0])

    def _predict(self, X: Features) -> Codes:
        return self._model.predict(X)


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
        return append_columns(X, one_hot(Y[:, [parent]], [self._targets.class_counts[parent]]))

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

    def _extend(self, X: Features, y: Codes, target: int) -> Features:
        return append_columns(X, one_hot(y[:, None], [self._targets.class_counts[target]]))

    def _fit_chain(self, X: Features, Y: Codes, rng: np.random.Generator) -> dict[int, Member]:
        chain = {}
        for j in rng.permutation(Y.shape[1]).tolist():
            chain[j] = fit_member(self.estimator, X, Y[:, j], rng, self._targets.classes[j])
            X = self._extend(X, Y[:, j], j)  # the true class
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
            X = self._extend(X, Y[:, j], j)  # the predicted class
        return Y

    def _predict(self, X: Features) -> Codes:
        counts = self._targets.class_counts
        votes = sum(one_hot(self._follow(chain, X), counts) for chain in self._chains)
        return from_one_hot(np.asarray(votes), counts)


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
        refuse_unknown_weights(self.estimator, self._targets.classes)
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


def scatter_matrices(X: Features, H: Matrix, V: Matrix, n_neighbors: int) -> tuple[Matrix, Matrix]:
    """Return S and D (equation 11.3) for one-hot labels V and their estimates H, both (m, s)."""
    S, D = (H - V).T @ (H - V), np.zeros((V.shape[1], V.shape[1]))
    if n_neighbors := min(n_neighbors, len(V) - 1):
        search = NearestNeighbors(n_neighbors=n_neighbors, algorithm="brute").fit(X)
        for neighbour in search.kneighbors(return_distance=False).T:  # the nearest, the second, ...
            apart = (H - V[neighbour])[(V[neighbour] != V).any(axis=1)]
            D += apart.T @ apart
    return S, D


def matrix_power(P: Matrix, exponent: float) -> Matrix:
    """Raise a symmetric positive definite matrix to any power, through its eigenvalues."""
    values, vectors = linalg.eigh(P)
    values = np.maximum(values, np.finfo(float).eps * values[-1])  # rounding can leave some below 0
    return vectors * values**exponent @ vectors.T


def geodesic(P: Matrix, Q: Matrix, t: float) -> Matrix:
    """Return the weighted geometric mean that is P at t = 0 and Q at t = 1 (equation 11.6)."""
    root, inverse_root = matrix_power(P, 0.5), matrix_power(P, -0.5)
    return root @ matrix_power(inverse_root @ Q @ inverse_root, t) @ root


class GMML(MultiTargetClassifier):
    """gMML: regress on the one-hot labels, then pick the nearest class vector in a learned metric.

    A reconstruction of the method of Ma and Chen (Neurocomputing 2018). Neither its details nor
    its defaults were checked against their paper or their program.

    Parameters
    ----------
    alpha : float, default=10.0
        The ridge weight of the regression.
    t : float in [0, 1], default=0.5
        At 0 the metric only discounts the regression's errors; at 1 it only stresses what tells a
        row from its neighbours.
    gamma : float, default=0.1
        Added to the diagonals of S and D, which are singular without it.
    n_neighbors : int, default=20
        The number of neighbours of each training row, or all other rows if there are fewer.

    Attributes
    ----------
    metric_ : array of shape (K_1 + ... + K_q, K_1 + ... + K_q)
        The matrix M of the distance.
    """

    _rules: ClassVar = {"alpha": POSITIVE, "t": FRACTION, "gamma": POSITIVE, "n_neighbors": COUNT}

    def __init__(
        self, *, alpha: float = 10.0, t: float = 0.5, gamma: float = 0.1, n_neighbors: int = 20
    ) -> None:
        self.alpha = alpha
        self.t = t
        self.gamma = gamma
        self.n_neighbors = n_neighbors

    def _fit(self, X: Features, Y: Codes) -> None:
        counts = self._targets.class_counts
        s = sum(counts)
        require_memory((5 * len(Y) + 10 * s) * s, f"gMML on {s:,} classes", "Merge rare classes.")
        V = one_hot(Y, counts)
        fit = linear_ridge(X, self.alpha)(V)
        S, D = scatter_matrices(X, fit.fitted, V, self.n_neighbors)
        ridge = self.gamma * np.eye(s)
        self.metric_ = geodesic(matrix_power(S + ridge, -1), D + ridge, self.t)
        # The distance under M is the ordinary one after multiplying by the square root of M.
        root = matrix_power(self.metric_, 0.5)
        self._weights, self._intercept = fit.weights @ root, fit.intercept @ root
        self._vectors = np.unique(Y, axis=0)
        self._points = one_hot(self._vectors, counts) @ root

    def _predict(self, X: Features) -> Codes:
        nearest = pairwise_distances_argmin(X @ self._weights + self._intercept, self._points)
        return self._vectors[nearest]


@dataclass(kw_only=True, eq=False, repr=False)  # writes an __init__ that stores the options
class PerGroupSLEM(MultiTargetClassifier):
    """DeV2: SLEM with a separate matrix A, objective and decoder for each group.

    A reconstruction of the paper's second ablation. The first is `SLEMClassifier(grouping="none")`.

    Parameters
    ----------
    grouping, encoding, n_components, decoding, kernel, bandwidth, n_landmarks, lam, gamma1, \
gamma2, max_iter, tol, random_state
        As in `SLEMClassifier`. `n_components` and `gamma2` apply to each group by itself.

    Attributes
    ----------
    groups_ : list of k tuples
        The positions of the targets in each group.
    encoders_ : list of k SparseLabelEncoder
        The label code of each group.
    n_iter_ : int
        The most rounds that any group's alternation took.
    """

    _rules = SLEM_RULES

    grouping: Any = "size"
    encoding: str = "gaussian"
    n_components: int | str = "auto"
    decoding: str = "lomp"
    kernel: str = "linear+rbf"
    bandwidth: float | None = None
    n_landmarks: int | None = 2000
    lam: float = 1.0
    gamma1: float = 1.0
    gamma2: float | str = "auto"
    max_iter: int = 50
    tol: float = 1e-3
    random_state: Seed = None

    def _fit(self, X: Features, Y: Codes) -> None:
        self.groups_ = choose_groups(self.grouping, Y, list(self._targets.columns))
        self._kernel = kernel_for(X, self.kernel, self.bandwidth)
        rng = generator(self.random_state)
        # The ridge step's matrix depends on X alone, so one factorisation serves every group.
        alpha = ridge_weight(self.lam, self.gamma1)
        ridge, self._landmarks = choose_ridge(self._kernel, X, alpha, self.n_landmarks, rng)
        self.encoders_, self._fits, self.n_iter_ = [], [], 0
        for group in self.groups_:
            encoder = SparseLabelEncoder(
                grouping=[list(range(len(group)))],
                encoding=self.encoding,
                n_components=self.n_components,
                decoding=self.decoding,
                random_state=int(rng.integers(2**31 - 1)),
            )
            Z, A = encoder.fit_transform(Y[:, group]), encoder.matrix_
            fit, history = alternate(
                ridge,
                Z,
                A,
                lam=self.lam,
                gamma1=self.gamma1,
                gamma2=2 / A.shape[1] if self.gamma2 == "auto" else float(self.gamma2),
                max_iter=self.max_iter,
                tol=self.tol,
            )
            self.encoders_.append(encoder)
            self._fits.append((fit.weights, fit.intercept))
            self.n_iter_ = max(self.n_iter_, len(history))

    def _predict(self, X: Features) -> Codes:
        Y = np.empty((X.shape[0], len(self._targets.columns)), dtype=np.intp)
        width = X.shape[1] if self._landmarks is None else self._landmarks.shape[0]
        for rows in row_blocks(len(Y), width):
            inputs = X[rows] if self._landmarks is None else self._kernel(X[rows], self._landmarks)
            for group, encoder, (W, b) in zip(
                self.groups_, self.encoders_, self._fits, strict=True
            ):
                Y[rows, group] = encoder.inverse_transform(inputs @ W + b)
        return Y
