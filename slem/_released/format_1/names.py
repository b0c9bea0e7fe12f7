"""The functions and classes that `slem.tuning` had in format 1.

Readers' notebooks import them, and stored models name them. Today's estimator uses none.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from scipy import linalg, optimize, special
from sklearn.tree import ExtraTreeRegressor

from slem._core.blocks import row_blocks
from slem._core.distances import l1_distances
from slem._core.factors import factor_with_ridge
from slem._core.types import Codes, Features, Groups, Matrix
from slem._released.format_1.scaling import weigh_columns
from slem._released.format_1.trees import PackedTree
from slem.grouping import pairwise_information


def held_out(V: Matrix, residuals: Matrix, leverage: Matrix, copies: Any = 1) -> Matrix:
    """Return what ridge regression would predict for each row if fitted without it.

    A row that occurs `copies` times is left out together with its copies.
    """
    return V - residuals / (1 - copies * leverage)[:, None]


def leave_one_out_errors(K: Matrix, V: Matrix, alphas: Matrix, copies: Any = 1) -> Matrix:
    """Return kernel ridge's squared leave-one-out error a row, for each ridge weight.

    K is (m, m) and V is (m, s). One eigendecomposition serves them all.
    """
    values, Q = linalg.eigh(K, driver="evd")
    rotated_V, rotated_ones, squares = Q.T @ V, Q.sum(axis=0), Q**2
    errors = []
    for alpha in alphas:
        inverse = 1 / (values + alpha)
        g = Q @ (inverse * rotated_ones)
        B = Q @ (inverse[:, None] * rotated_V) - np.outer(g, g @ V) / g.sum()
        leverage = 1 - alpha * (squares @ inverse - g**2 / g.sum())
        errors.append(np.sum((V - held_out(V, alpha * B, leverage, copies)) ** 2) / len(V))
    return np.array(errors)


BANDWIDTHS = 2.0 ** np.arange(-2, 3)  # as multiples of the median distance
ALPHAS = np.logspace(-3, 2, 11)


class Setting(NamedTuple):
    """A Laplacian kernel's bandwidth and ridge weight, and their leave-one-out error."""

    error: float
    bandwidth: float
    alpha: float


def tune_kernel(X: Features, V: Matrix, copies: Any = 1) -> Setting:
    """Return the setting on the grid with the least leave-one-out error for X (m, d), V (m, s)."""
    D = l1_distances(X, X)
    apart = D[D > 1e-9]
    bandwidths = BANDWIDTHS * (np.median(apart) if len(apart) else 1.0)
    errors = np.array([leave_one_out_errors(np.exp(D / -b), V, ALPHAS, copies) for b in bandwidths])
    row, column = np.unravel_index(errors.argmin(), errors.shape)
    return Setting(float(errors.min()), float(bandwidths[row]), float(ALPHAS[column]))


def laplacian(X: Features, landmarks: Features, bandwidth: float) -> Matrix:
    """Return chapter 8's Laplacian kernel, (n, l), by a route that is faster on one-hot columns."""
    K = l1_distances(X, landmarks)
    K /= -bandwidth
    return np.exp(K, out=K)


@dataclass
class KernelModel:
    """A fitted kernel ridge regression: l landmarks, dual weights (l, s) and an intercept (s,)."""

    landmarks: Features
    bandwidth: float
    weights: Matrix
    intercept: Matrix

    def predict(self, X: Features) -> Matrix:
        """Return the scores (n, s) of X (n, d), holding a block of the kernel at a time."""
        blocks = row_blocks(X.shape[0], len(self.weights))
        parts = [laplacian(X[r], self.landmarks, self.bandwidth) @ self.weights for r in blocks]
        return np.vstack(parts) + self.intercept


def fit_exact(X: Features, V: Any, setting: Setting) -> tuple[KernelModel, Matrix]:
    """Fit kernel ridge to a sparse V (m, s). Return it and each row's leverage."""
    factor = factor_with_ridge(laplacian(X, X, setting.bandwidth), setting.alpha)
    g = linalg.cho_solve(factor, np.ones(X.shape[0]))
    b = g @ V / g.sum()
    B = linalg.cho_solve(factor, V.toarray() - b)
    diagonal = linalg.lapack.dpotri(*factor, overwrite_c=True)[0].diagonal()  # that of G
    leverage = 1 - setting.alpha * (diagonal - g**2 / g.sum())
    return KernelModel(X, setting.bandwidth, B, b), leverage


def fit_landmarks(
    X: Features, V: Any, setting: Setting, landmarks: Features, judges: Codes
) -> tuple[KernelModel, Matrix]:
    """Fit kernel ridge through landmarks. Return it and the judges' leverage."""
    m, n = X.shape[0], landmarks.shape[0]

    def features(rows: Features) -> Matrix:
        kernel = laplacian(rows, landmarks, setting.bandwidth)
        return np.column_stack([kernel, np.ones(len(kernel))])

    M, right = np.zeros((n + 1, n + 1)), np.zeros((n + 1, V.shape[1]))
    M[:n, :n] = setting.alpha * laplacian(landmarks, landmarks, setting.bandwidth)
    for rows in row_blocks(m, n, entries=2**22):
        F = features(X[rows])
        M += F.T @ F
        right += F.T @ V[rows]
    factor = factor_with_ridge(M, 1e-11 * m)  # two equal landmarks would make M singular
    W = linalg.cho_solve(factor, right)
    roots = linalg.solve_triangular(factor[0], features(X[judges]).T, trans="T", overwrite_b=True)
    leverage = np.einsum("ij,ij->j", roots, roots)
    return KernelModel(landmarks, setting.bandwidth, W[:n], W[n]), leverage


N_TREES, N_FOLDS, TREE_CODE_LENGTH = 80, 4, 8


def grow_tree(X: Features, V: Any, plain: Any, rows: Codes, seed: int) -> PackedTree:
    """Grow an extra tree on some rows, and store in each leaf the mean of its rows of V.

    The splits are judged on a short random code of `plain`, the one-hot form of the lone targets.
    """
    rng = np.random.default_rng(seed)
    width = plain.shape[1]
    A = (
        np.eye(width)
        if width <= TREE_CODE_LENGTH
        else rng.choice([-1.0, 1.0], (TREE_CODE_LENGTH, width))
    )
    tried = min(X.shape[1], max(32, int(2 * X.shape[1] ** 0.5)))
    tree = ExtraTreeRegressor(max_features=tried, random_state=seed)
    tree.fit(X, plain @ A.T, sample_weight=np.bincount(rows, minlength=X.shape[0]))
    return PackedTree(tree, X, V, rows)


def grow_forest(
    X: Features, V: Any, plain: Any, folds: Codes, rng: np.random.Generator, n_jobs: int | None = 1
) -> Iterator[PackedTree]:
    """Yield the trees in turn. Tree t never sees the rows whose fold is t % N_FOLDS."""
    most = min(100_000, 400_000 // V[0].nnz)  # rows a tree, which bounds its memory

    def grow(t: int, seed: int) -> PackedTree:
        rows = np.random.default_rng(seed).permutation(np.flatnonzero(folds != t % N_FOLDS))
        return grow_tree(X, V, plain, rows[:most], seed)

    jobs = (delayed(grow)(*job) for job in enumerate(rng.integers(2**31, size=N_TREES).tolist()))
    yield from Parallel(n_jobs, require="sharedmem", return_as="generator")(jobs)


def forest_scores(trees: list[PackedTree], X: Features) -> Matrix:
    """Average the trees' predictions for X (n, d), as (n, s)."""
    return np.asarray(sum(tree.predict(X) for tree in trees) / len(trees))


def held_out_by_trees(trees: list[PackedTree], X: Features, folds: Codes) -> Matrix:
    """Predict each of some training rows by the trees that left out its fold."""
    scores = np.empty((len(folds), trees[0].means.shape[1]))
    for fold in np.unique(folds):
        scores[folds == fold] = forest_scores(trees[fold::N_FOLDS], X[folds == fold])
    return scores


def blend_weight(first: Matrix, second: Matrix, V: Matrix) -> float:
    """Return the w in [0, 1] that brings w first + (1 - w) second nearest to V."""
    gap = first - second
    return float(np.clip(np.vdot(gap, V - second) / max(float(np.vdot(gap, gap)), 1e-12), 0, 1))


def importances(trees: list[PackedTree]) -> Matrix:
    """Return how much of the trees' fit is owed to each feature, with the largest scaled to 1."""
    total = np.sum([tree.importances for tree in trees], axis=0, dtype=float)
    return total / total.max() if total.max() > 0 else np.ones_like(total)


def held_out_when_weighted(
    trees: list[PackedTree], X: Features, V: Any, folds: Codes, setting: Setting, copies: Any = 1
) -> Matrix:
    """Return the kernel's leave-one-out scores, each under weights that never saw its row."""
    truth = V.toarray()
    scores = np.empty(truth.shape)
    for fold in np.unique(folds):
        weighted = weigh_columns(X, importances(trees[fold::N_FOLDS]))
        model, leverage = fit_exact(weighted, V, setting)
        residuals = setting.alpha * model.weights
        scores[folds == fold] = held_out(truth, residuals, leverage, copies)[folds == fold]
    return scores


class Calibration(NamedTuple):
    """The map from one target's scores to its probabilities."""

    sharpness: float
    softness: Matrix  # one value a class

    def log_proba(self, scores: Matrix) -> Matrix:
        """Return the logarithms of the probabilities for scores (n, K)."""
        # This is log(v + sqrt(v² + t²)), in a form that stays exact for negative v.
        positive = np.arcsinh(scores / self.softness) + np.log(self.softness)
        return np.asarray(special.log_softmax(self.sharpness * positive, axis=1))


def calibrate(scores: Matrix, y: Codes) -> Calibration:
    """Fit the two numbers of the map to held-out scores (n, K) and their classes y (n,)."""
    n, K = scores.shape
    truth = (n * (y[:, None] == np.arange(K)) + 1 / K) / (n + 1)  # n rows never prove certainty
    spread, start = np.sqrt(K * truth.mean(axis=0)), np.array([0.0, -3.0])

    def calibration(logs: Matrix) -> Calibration:
        return Calibration(float(np.exp(logs[0])), np.exp(logs[1]) * spread)

    def loss(logs: Matrix) -> float:
        doubt = np.dot([2.0, 0.5], (logs - start) ** 2)  # a few rows should move the map little
        return float(doubt - np.vdot(truth, calibration(logs).log_proba(scores)))

    return calibration(optimize.minimize(loss, start, bounds=[(-2, 3), (-8, 1)], tol=1e-7).x)


def merge_by_dependence(Y: Codes, most_classes: int) -> Groups:
    """Join the groups of the two targets that share most information, then of the next two, ...

    Two groups stay apart if together they would have more than `most_classes` classes.
    """
    information = pairwise_information(Y)
    group_of: Groups = [(target,) for target in range(Y.shape[1])]
    refused = set()
    for a, b in sorted(combinations(range(Y.shape[1]), 2), key=lambda pair: -information[pair]):
        merged = tuple(sorted({*group_of[a], *group_of[b]}))
        if merged == group_of[a] or merged in refused:
            continue
        if len(np.unique(Y[:, merged], axis=0)) > most_classes:
            refused.add(merged)
        else:
            group_of = [merged if group[0] in merged else group for group in group_of]
    return sorted(set(group_of))


def as_if_independent(probabilities: list[Matrix], group: tuple[int, ...], table: Codes) -> Matrix:
    """Multiply the targets' probabilities for each of a group's classes; scale to sum to 1."""
    logs = sum(
        np.log(probabilities[j])[:, classes] for j, classes in zip(group, table.T, strict=True)
    )
    return np.asarray(special.softmax(logs, axis=1))


N_PILOTS, N_JUDGES, N_LANDMARKS = 600, 4000, 2000
