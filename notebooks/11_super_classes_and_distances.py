# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 11. Super-classes and distances
#
# BR keeps every target apart, and CP merges them all. Could the data say which are worth merging? Or
# could their dependence decide how predictions are *read*? The last two baselines take those two roads.
#
# **After this chapter you can**
#
# - tell the dependence that the features explain from the dependence that is left over;
# - read a matrix as an ellipse, and learn a distance from two clouds of points;
# - say exactly what the paper's two ablations take away from SLEM.
#
# **ESC, gMML and DeV2 are our reconstructions**, and may be weaker than the originals.
#
# We finish `slem.baselines`:

# %% [markdown] tags=["synopsis"]
# Then come three more reconstructions: an ensemble of super-classes, gMML, and SLEM with a separate
# code for each group.

# %% tags=["export"]
from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
from scipy import linalg, stats
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neighbors import NearestNeighbors

from slem._core.base import MultiTargetClassifier
from slem._core.matrices import row_blocks
from slem._core.members import refuse_unknown_weights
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
from slem.baselines import GroupedClassifier
from slem.decoding import SparseLabelEncoder, from_one_hot
from slem.grouping import choose_groups, pairwise_information
from slem.kernels import choose_ridge, kernel_for
from slem.objective import alternate, linear_ridge, ridge_weight
from slem.onehot import one_hot

# %%
import pandas as pd

from figures import baselines as draw
from figures.slider import slider
from slem import SCORERS, SLEMClassifier
from slem.baselines import BayesianChain, BinaryRelevance, ClassPowerset
from slem.datasets import make_mdc


def scores(models, X, Y):
    """Train on the first 1,000 rows, and test on the rest."""
    fitted = {name: model.fit(X[:1000], Y[:1000]) for name, model in models.items()}
    rows = {
        metric: [SCORERS[metric](model, X[1000:], Y[1000:]) for model in fitted.values()]
        for metric in ("hamming_score", "exact_match")
    }
    return pd.DataFrame(rows, list(models)).T.round(3)


# %% [markdown]
# ## ESC: merge only what belongs together
#
# The *ensemble of super-classes* splits the targets into groups of any size, and uses CP inside each.
# Which belong together? Two targets can share [information](glossary.md#mutual-information) merely
# because both follow from $x$, and BR already handles that. What BR misses is the dependence that is
# left once $x$ is known. It shows in BR's **errors**: if a hidden cause moves two targets, their
# classifiers go wrong on the same rows.
#
# So fit BR on two thirds of the rows, and mark its errors on the other $n$. Say that $n = 20$, and:
#
# | | $b$ wrong | $b$ right |
# |---|---|---|
# | **$a$ wrong** | 8 | 2 |
# | **$a$ right** | 2 | 8 |
#
# Each target is wrong half the time, so independent errors would put 5 rows in every cell. Pearson's
# [χ² statistic](glossary.md#chi-squared-test) sums (observed − expected)² / expected over the cells:
# here $4 \cdot 3^2 / 5 = 7.2$.
#
# The table's totals are fixed, so all four cells are always off by the same amount. With error rates
# $\mathrm{err}_a$ and $\mathrm{err}_b$, and a share $\mathrm{err}_{ab}$ of rows with both wrong, the sum
# collapses to
#
# $$ \chi^2_{ab} = \frac{n \, (\mathrm{err}_{ab} - \mathrm{err}_a \mathrm{err}_b)^2}
#    {\mathrm{err}_a (1 - \mathrm{err}_a)\, \mathrm{err}_b (1 - \mathrm{err}_b)} . \tag{11.1} $$
#
# Independent errors exceed the *critical value* 3.84 only one time in twenty. We call
# $\mathrm{gain}_{ab} = \chi^2_{ab} - 3.84$ the *gain* of putting the two targets together.


# %% tags=["export"]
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


# %%
wrong = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [8, 2, 2, 8], axis=0).astype(bool)
chi_squared = stats.chi2_contingency([[8, 2], [2, 8]], correction=False).statistic
critical = stats.chi2.isf(0.05, df=1)
assert np.isclose(error_gains(wrong)[0, 1], chi_squared - critical)
print(f"chi squared {chi_squared:.1f}, critical value {critical:.2f}")

# %% [markdown]
# SciPy agrees. We want the partition with the most gain inside its groups:
#
# $$ \sum_{a, b \text{ in one group}} \mathrm{gain}_{ab} . \tag{11.2} $$
#
# There are far too many partitions to try them all, so we use
# [simulated annealing](glossary.md#simulated-annealing). Move a random target to a random group, and
# keep the move if it helps. To escape dead ends, keep a bad move too, with probability
# $\exp(-\mathrm{drop} / \mathrm{temp})$. The *temperature* falls until only improvements pass.


# %% tags=["export"]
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


# %% [markdown]
# Plant both kinds of dependence among six targets. Targets 0 and 1 follow the first feature, each with
# slips of its own. Targets 2 and 4 are the nest and diet of one of chapter 10's twenty birds, drawn at
# random. Targets 3 and 5 are those of a second bird.

# %%
rng = np.random.default_rng(0)
X = rng.normal(size=(5000, 5))
Y = np.empty((5000, 6), dtype=int)
Y[:, [0, 1]] = (X[:, [0]] > 0) ^ (rng.random((5000, 2)) < 0.05)
counts = np.array([[0, 5, 4], [6, 0, 0], [3, 1, 1]])  # nests by diets
birds = np.repeat(list(np.ndindex(3, 3)), counts.ravel(), axis=0)
Y[:, [2, 4]], Y[:, [3, 5]] = rng.choice(birds, size=(2, 5000))

wrong = BinaryRelevance().fit(X[:1000], Y[:1000]).predict(X[1000:1500]) != Y[1000:1500]
gains = error_gains(wrong)
print("groups:", anneal_partition(gains, rng))
draw.labels_and_errors(pairwise_information(Y), gains)


# %% [markdown]
# On the left, all three pairs look dependent. On the right, the pair of targets 0 and 1 is gone: the
# features explain it, and merging it would only waste rows. The search keeps the other two.
#
# One search on one sample is noisy. ESC is therefore an [ensemble](glossary.md#ensemble): it repeats
# all of it on ten random halves of the rows, and lets the ten members vote on each target.


# %% tags=["export"]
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


# %%
models = {"BR": BinaryRelevance(), "CP": ClassPowerset(), "BCC": BayesianChain()}
models["ESC"] = SuperClassEnsemble(random_state=0)
table = scores(models, X, Y)
found = models["ESC"].partitions_.count([(0,), (1,), (2, 4), (3, 5)])
print(found, "of 10 members found the partition")
table


# %% [markdown]
# BR falls for the beach bird that eats fish, and almost never has a whole row right. The other three
# give up some Hamming score and win a similar exact match, ESC without CP's many classes.
#
# ## gMML: learn the distance
#
# The last baseline (Ma and Chen, Neurocomputing 2018) is SLEM's nearest relative. We could not check
# its details against a source, so trust it least.
#
# Write each target in [one-hot](glossary.md#one-hot) form, without pairing, and join the blocks into a
# vector $v$. A [ridge regression](glossary.md#ridge-regression) $h$ predicts $v$. Then answer with the
# training class vector whose $v$ is nearest to $h(x)$. What is new is the meaning of "nearest".
#
# ### A distance is an ellipse
#
# Pretend that $v$ has only two entries. The cross below is a prediction, and a, b and c are class
# vectors. The grey cloud shows where the truth has lain, relative to the prediction, on the training
# rows. Which of the three would you choose?

# %%
candidates = {"a": (-1.2, 0.0), "b": (0.3, 0.9), "c": (0.9, -0.8)}
errors = np.random.default_rng(0).normal(size=(200, 2)) * [0.75, 0.25]
shapes = {"ordinary distance": np.eye(2), "forgiving sideways": np.diag([2 / 3, 2])}
draw.nearest_under(shapes, candidates, errors)

# %% [markdown]
# On the left we grow a circle until it touches a point, and it touches b. But this regression often
# errs sideways, and hardly ever as far up as b. On the right we grow an *ellipse* that is wide where
# the errors are wide, and it touches a.
#
# An ellipse is a circle with a price on each direction. For a difference $e = (e_1, e_2)$, the squared
# distance on the right is $\frac23 e_1^2 + 2 e_2^2$: a cheap direction is a long axis. We write it as
# $e^\top M e$, with the two prices on the diagonal of a matrix $M$. Choosing $M$ from data is
# [metric learning](glossary.md#metric-learning).
#
# ### One price at a time
#
# gMML has two wishes. A prediction $h_i$ should be near its own $v_i$. And it should be far from the
# $v_j$ of the rows that it might be confused with: row $i$'s nearest neighbours in $x$ that have another
# class vector. Each wish gives a cloud of differences, and each cloud has a *scatter matrix*:
#
# $$ \begin{aligned} S &= \sum_i (h_i - v_i)(h_i - v_i)^\top, \\
#    D &= \sum_i \sum_{\text{such } j} (h_i - v_j)(h_i - v_j)^\top . \end{aligned} \tag{11.3} $$
#
# $S_{11}$ sums the squared errors along the first axis. The entries off the diagonal give the tilt.


# %% tags=["export"]
def scatter_matrices(X: Features, H: Matrix, V: Matrix, n_neighbors: int) -> tuple[Matrix, Matrix]:
    """Return S and D (equation 11.3) for one-hot labels V and their estimates H, both (m, s)."""
    S, D = (H - V).T @ (H - V), np.zeros((V.shape[1], V.shape[1]))
    if n_neighbors := min(n_neighbors, len(V) - 1):
        search = NearestNeighbors(n_neighbors=n_neighbors, algorithm="brute").fit(X)
        for neighbour in search.kneighbors(return_distance=False).T:  # the nearest, the second, ...
            apart = (H - V[neighbour])[(V[neighbour] != V).any(axis=1)]
            D += apart.T @ apart
    return S, D


# %% [markdown]
# Suppose first that neither cloud is tilted. Then each axis is a problem of its own. Along the first,
# the distances that should be small add up to $M_{11} S_{11}$, which asks for a low price. To ask for
# large distances in the other cloud, charge $D_{11} / M_{11}$, which falls as the price rises. The total
#
# $$ M_{11} S_{11} + D_{11} / M_{11} \tag{11.4} $$
#
# has the derivative $S_{11} - D_{11} / M_{11}^2$, so it is least at $M_{11} = \sqrt{D_{11} / S_{11}}$.
# **An axis is dear if it tells rows apart, and cheap if the regression is noisy along it.**
#
# The ellipse that we drew has $S = \operatorname{diag}(9, 1)$ and $D = \operatorname{diag}(4, 4)$: check its prices.
#
# That square root is the *geometric mean* of $1 / S_{11}$ and $D_{11}$, and gives gMML its g. To favour
# one wish, weigh the mean with a number $t_\text{geo}$ from 0 to 1:
#
# $$ M_{11} = (1 / S_{11})^{1 - t_\text{geo}} \; D_{11}^{\,t_\text{geo}} . \tag{11.5} $$
#
# At 0 only the errors count, and at 1 only the neighbours. Our default is the plain mean, 0.5.
#
# ### Tilted clouds (optional)
#
# The function `geodesic` applies equation 11.5 to clouds of any tilt. Nothing later depends on how, so
# you may run this section's cells without reading it.
#
# Each wish alone has its ellipse, with the prices $S^{-1}$ or $D$, and we want one in between. Equation
# 11.5 works axis by axis, but now the two ellipses have different axes. The way out is to squeeze the
# plane until the first is a circle, for which any axes will do.

# %%
S, D = np.diag([4.0, 1.0]), np.array([[1.25, 2.0], [2.0, 5.0]])
draw.between_ellipses(S, D, t=0.5)

# %% tags=["slider", "nbval-ignore-output"]
slider(lambda t: draw.between_ellipses(S, D, t), "t", [0, 0.25, 0.5, 0.75, 1], start=0.5)

# %% [markdown]
# The blue ellipse travels from one wish to the other, along their *geodesic*. Its midpoint, in numbers:
#
# 1. **Squeeze** the plane sideways by 2. That multiplies the first row and the first column of each
#    matrix of prices by 2. So $S^{-1}$ becomes the identity, and $D$ becomes
#    $\left(\begin{smallmatrix} 5 & 4 \\ 4 & 5 \end{smallmatrix}\right)$.
# 2. **Take the mean along each axis.** That ellipse's axes, its [eigenvectors](glossary.md#eigenvector),
#    are the two diagonals. Its prices there are 9 and 1, and the circle's are 1 and 1. The geometric
#    means are 3 and 1, which makes $\left(\begin{smallmatrix} 2 & 1 \\ 1 & 2 \end{smallmatrix}\right)$.
# 3. **Stretch back.** Halve the first row and the first column:
#    $M = \left(\begin{smallmatrix} 0.5 & 0.5 \\ 0.5 & 2 \end{smallmatrix}\right)$.
#
# A power of a matrix means just what step 2 did: that power of the price along each of its axes. So the
# three steps, from the inside out, are
#
# $$ M = S^{-1/2} \big( S^{1/2} D \, S^{1/2} \big)^{t_\text{geo}} S^{-1/2} . \tag{11.6} $$


# %% tags=["export"]
def matrix_power(P: Matrix, exponent: float) -> Matrix:
    """Raise a symmetric positive definite matrix to any power, through its eigenvalues."""
    values, vectors = linalg.eigh(P)
    values = np.maximum(values, np.finfo(float).eps * values[-1])  # rounding can leave some below 0
    return vectors * values**exponent @ vectors.T


def geodesic(P: Matrix, Q: Matrix, t: float) -> Matrix:
    """Return the weighted geometric mean that is P at t = 0 and Q at t = 1 (equation 11.6)."""
    root, inverse_root = matrix_power(P, 0.5), matrix_power(P, -0.5)
    return root @ matrix_power(inverse_root @ Q @ inverse_root, t) @ root


# %% [markdown]
# It should give our answer. And equation 11.4 is least where $M_{11} S_{11} M_{11} = D_{11}$,
# so we expect $MSM = D$.

# %%
M = geodesic(np.linalg.inv(S), D, 0.5)
assert np.allclose(M, [[0.5, 0.5], [0.5, 2]])
assert np.allclose(M @ S @ M, D)

# %% [markdown]
# ### The estimator
#
# Each one-hot block sums to 1, and so do its predictions. So both clouds are flat in some directions,
# and $S$ has no inverse. The estimator adds a small $\gamma_\text{geo}$ to both diagonals.


# %% tags=["export"]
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


# %% [markdown]
# ## DeV1 and DeV2: SLEM with a part removed
#
# An [ablation](glossary.md#ablation) removes one part of a method to see what it was worth.
#
# - **DeV1** leaves out the pairing. That is `SLEMClassifier(grouping="none")`.
# - **DeV2** keeps the pairs but does not blend them. Each group gets its own matrix, its own objective
#   and its own decoder. Its options are chapter 9's, and all that is new is the loop over the groups.


# %% tags=["export"]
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


# %% [markdown]
# Put DeV2's small matrices along a diagonal, and the three differ only in $A$.

# %%
options = {"kernel": "linear", "random_state": 0}
shape = {"n_features": 5, "n_classes": [3] * 4}
X, Y = make_mdc(4000, **shape, dependence=0.9, noise=2, random_state=0)
whole = SLEMClassifier(**options).fit(X, Y).encoder_
unpaired = SLEMClassifier(grouping="none", **options).fit(X, Y).encoder_
apart = PerGroupSLEM(**options).fit(X, Y).encoders_
draw.three_matrices(whole, unpaired, apart)

# %% [markdown]
# SLEM's matrix lets every entry of the code depend on every group. DeV2's is zero outside its blocks.
# DeV1 has four groups for LOMP to untangle in place of two, and needs the longest code to lose no label.
#
# Chapter 7 showed that the regression estimates $A$ times the class probabilities. If $A$ is orthogonal
# it can be undone exactly, and then it should not matter which orthogonal matrix we took. Without the
# $\hat V$ term, that makes two predictions: DeV2 *is* SLEM, and DeV1 *is* BR with a ridge regression as
# its classifier.

# %%
from sklearn.linear_model import RidgeClassifier

exact = {"kernel": "linear", "encoding": "orthogonal", "decoding": "joint", "gamma1": 0}
models = {
    "SLEM": SLEMClassifier(**exact, random_state=0),
    "DeV2": PerGroupSLEM(**exact, random_state=1),
    "DeV1": SLEMClassifier(**exact, grouping="none", random_state=2),
    "BR, ridge": BinaryRelevance(RidgeClassifier(alpha=ridge_weight(lam=1, gamma1=0))),
}
table = scores(models, X, Y)
assert np.array_equal(models["SLEM"].predict(X), models["DeV2"].predict(X))
assert np.array_equal(models["DeV1"].predict(X), models["BR, ridge"].predict(X))
table


# %% [markdown]
# Both hold for every row. So pairing is a real change of model: here it trades Hamming score for exact
# match, like a small dose of CP. Blending the groups is not. Whatever separates SLEM from DeV2 in an
# experiment must come from the random $A$, its decoder LOMP, or the $\hat V$ term.
#
# ## Where it fails: a distance that stresses the noise
#
# Can a distance capture dependence? Take targets that share all their noise, and vary $t_\text{geo}$.

# %%
X, Y = make_mdc(4000, **shape, dependence=1, noise=2, random_state=0)
models = {"BR": BinaryRelevance(), "CP": ClassPowerset()}
scores(models | {f"gMML, t = {t}": GMML(t=t) for t in (0, 0.5, 0.7)}, X, Y)

# %% [markdown]
# At 0 it matches CP, with one regression. The shared noise pushes all targets towards the same class.
# $S$ records that, and $M = S^{-1}$ forgives it, so class vectors whose targets agree come closer.
#
# But close neighbours have nearly the same $h$, so $h_i - v_j$ is nearly row $j$'s own error. In noisy
# data, $D$ is then close to a multiple of $S$, and by equation 11.5, $M$ to a multiple of
# $S^{2 t_\text{geo} - 1}$. At 0.5 that is the ordinary distance, and gMML scores like BR. Above it the
# shared noise is *stressed*, and exact match collapses.
#
# One careless default can make a rival a straw man. So check each against its own simplest part.
#
# ## What you learned
#
# - The dependence that matters is what remains once the features are known. ESC finds it in BR's errors.
# - A matrix $M$ is a price on each direction. gMML lowers it where the regression errs, and raises it
#   where neighbours differ. Much depends on the balance between the two.
# - With an orthogonal code and no $\hat V$ term, DeV1 is BR with a ridge classifier, and DeV2 is SLEM.
#
# ## Quick questions
#
# **Q11.1** Two targets are both exact functions of the features, and BR gets both right. Does ESC
# merge them?
#
# <details class="choice"><summary>Yes, if their mutual information is high</summary>
#
# **Wrong.** ESC never looks at that. Dependence that the features explain needs no merging.
#
# </details>
#
# <details class="choice"><summary>Yes, since their errors agree on every row</summary>
#
# **Wrong.** Never being wrong is no evidence of a shared cause. χ² is 0, so the gain is negative.
#
# </details>
#
# <details class="choice"><summary>No, merging has a negative gain</summary>
#
# **Right.** No dependence is left in the errors, and merging would only make more classes.
#
# </details>
#
# **Q11.2** The regression errs a lot along one axis, and $D$ is the same along all. What does gMML
# do with that axis?
#
# <details class="choice"><summary>It lowers the price, so the ellipse is long there</summary>
#
# **Right.** The price is $\sqrt{D_{11} / S_{11}}$. A large difference where errors are usual says
# little.
#
# </details>
#
# <details class="choice"><summary>It raises the price, to punish the errors</summary>
#
# **Wrong.** $M$ is learnt after the regression and cannot improve it. It only says how far to trust
# each direction.
#
# </details>
#
# <details class="choice"><summary>It drops the axis</summary>
#
# **Wrong.** The price is small but never zero: the term $D_{11} / M_{11}$ would be infinite.
#
# </details>
#
# **Q11.3** SLEM beats DeV2 on some data set. What can be the cause?
#
# <details class="choice"><summary>One code lets the groups share what they learn</summary>
#
# **Wrong.** With an orthogonal code and no $\hat V$ term the two predict the same on every row. The
# regression shares nothing between outputs.
#
# </details>
#
# <details class="choice"><summary>The random matrix, LOMP or the second loss</summary>
#
# **Right.** Take those away and the two are the same model.
#
# </details>
#
# <details class="choice"><summary>DeV2 has no pairs</summary>
#
# **Wrong.** That is DeV1. DeV2 keeps the pairs, and gives each its own code.
#
# </details>
#
# ## Exercises
#
# **11.1** Equation 11.1 treats dependent errors as a sign of a hidden cause. Can two targets have
# dependent errors although they are independent given $x$? Try two targets that follow the same
# feature, each with noise of its own.
#
# <details><summary>Answer</summary>
#
# Yes. Both classifiers are unsure near the same boundary and sure far from it, so their errors fall on
# the same rows. ESC then merges targets that gain nothing from it.
#
# ```python
# rng = np.random.default_rng(0)
# x = rng.normal(size=(4000, 1))
# twins = x + 0.3 * rng.normal(size=(4000, 2)) > 0
# wrong = BinaryRelevance().fit(x[:2000], twins[:2000]).predict(x[2000:]) != twins[2000:]
# print(f"gain: {error_gains(wrong)[0, 1]:.0f}")
# ```
#
# </details>
#
# **11.2** With $S = \operatorname{diag}(16, 1)$ and $D = \operatorname{diag}(4, 9)$, find $M$ at the
# midpoint with a pencil. Which is nearer to a prediction at the origin, $(2, 0)$ or $(0, 1)$?
#
# <details><summary>Answer</summary>
#
# The prices are $\sqrt{4/16} = 0.5$ and $\sqrt{9/1} = 3$. The squared distances are 2 and 3, so $(2, 0)$
# is nearer, although by ordinary distance it is twice as far.
#
# </details>
#
# ## Further reading
#
# - Read, Bielza and Larrañaga, "Multi-dimensional classification with super-classes", *IEEE
#   Transactions on Knowledge and Data Engineering*, 2014. The source of ESC.
# - Zadeh, Hosseini and Sra, "Geometric mean metric learning", ICML 2016. Equation 11.4 for whole
#   matrices, and the proof that equation 11.6 solves it.
#
# ## Next
#
# We have all the contestants. [Chapter 12](12_a_fair_comparison.ipynb) sets the rules of the race.
