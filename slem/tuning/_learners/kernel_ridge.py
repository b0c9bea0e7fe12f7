"""Fit kernel ridge regression to the one-hot labels of rows that have weights and gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from joblib import effective_n_jobs
from scipy import linalg
from sklearn.linear_model import Ridge
from sklearn.utils import gen_batches

from slem._core.matrices import factor_with_ridge, l1_distances
from slem._core.threads import in_threads
from slem._core.types import Codes, Mask, Matrix
from slem.kernels import Kernel
from slem.tuning._rows import Rows

_MOST_EXACT_WORK = 10_000**3  # the rows cubed, for each pattern of gaps
_KERNEL_ENTRIES = 12_000_000  # rows times landmarks
_LANDMARKS = (1000, 2000)  # at least, and at most
_MOST_SOLVERS = 2  # at one time, since each holds a copy of the kernel
_JITTER = 1e-4  # a ridge that lets two landmarks be equal
_LEAST_RIDGE = 2e-6  # for each row; a smaller one would be lost in single precision
_GAP_WEIGHT = 1e-9  # of a row without the label: it teaches nothing, and is still scored
_BLOCK_ROWS = 256  # of the kernel at a time; with fewer, looking the landmarks over takes longest


@dataclass(frozen=True)
class KernelSetting:
    """All that there is to choose for kernel ridge."""

    kernel: Kernel
    alpha: float  # the ridge weight
    feature_weights: Matrix

    def weighted(self, X: Matrix) -> Matrix:
        """Multiply each column of X by its weight."""
        return X * self.feature_weights.astype(X.dtype)

    def between(self, A: Matrix, B: Matrix) -> Matrix:
        """Return the Laplacian kernel of two sets of weighted rows, in single precision."""
        K: Matrix = l1_distances(A, B).astype(np.float32)
        K /= -self.kernel.bandwidth
        return np.exp(K, out=K)


@dataclass(frozen=True)
class KernelSum:
    """A fitted kernel regression, computed a block of rows at a time."""

    setting: KernelSetting
    landmarks: Matrix  # with the feature weights applied
    B: Matrix  # the dual weights, one row a landmark
    intercept: Matrix

    def __call__(self, X: Matrix) -> Matrix:
        X = self.setting.weighted(X)
        blocks = gen_batches(X.shape[0], _BLOCK_ROWS)
        parts = [self.setting.between(X[rows], self.landmarks) @ self.B for rows in blocks]
        return np.vstack(parts) + self.intercept


class _Solution(NamedTuple):
    """A fit to all the rows, and each fold's scores by a fit to those outside the fold."""

    B: Matrix
    intercept: Matrix
    out_of_fold: list[Matrix]


def fit_kernel_ridge(
    X: Matrix,
    rows: Rows,
    setting: KernelSetting,
    fold_sizes: Sequence[int] = (),
    n_jobs: int | None = 1,
) -> tuple[KernelSum, Matrix]:
    """Fit kernel ridge once for each pattern of gaps. A target without a label scores NaN.

    X may end in folds of the given sizes. Return the fit to all the rows, and the scores (n, s)
    that each fold gets from a fit without it.
    """
    weighted = setting.weighted(X)
    patterns = list(rows.layout.by_gaps(rows.Y))
    is_small = len(patterns) * len(rows) ** 3 <= _MOST_EXACT_WORK
    solver: _ExactSolver | _LandmarkSolver = (
        _ExactSolver(weighted, setting, n_jobs, is_used_once=len(patterns) == 1)
        if is_small
        else _LandmarkSolver(weighted, setting, n_jobs)
    )
    edges = len(rows) - sum(fold_sizes) + np.cumsum([0, *fold_sizes])
    folds = [slice(start, stop) for start, stop in pairwise(edges)]
    B = np.zeros((len(solver.landmarks), rows.layout.width))
    intercept = np.full(rows.layout.width, np.nan)
    scores = np.full((sum(fold_sizes), rows.layout.width), np.nan)

    def fit(pattern: tuple[Mask, Codes]) -> None:
        is_known, columns = pattern
        weights = np.where(is_known, rows.weights, _GAP_WEIGHT)
        learnable = [fold for fold in folds if is_known[fold].sum() < is_known.sum()]
        solution = solver.solve(rows.V[:, columns].toarray(), weights, learnable)
        B[:, columns] = solution.B
        intercept[columns] = solution.intercept
        for fold, own in zip(learnable, solution.out_of_fold, strict=True):
            scores[fold.start - edges[0] : fold.stop - edges[0], columns] = own

    in_threads(fit, patterns, min(_MOST_SOLVERS, effective_n_jobs(n_jobs)), len(rows))
    return KernelSum(setting, solver.landmarks, B, intercept), scores


class _ExactSolver:
    """Solve equation 8.3 in single precision, and hold out each fold without a second fit.

    `leave_out_errors` in `shared_kernel` gives the formula. It needs a fold's block of the inverse,
    which for the last rows follows from the last corner of the Cholesky factor.
    """

    def __init__(
        self, X: Matrix, setting: KernelSetting, n_jobs: int | None, *, is_used_once: bool
    ) -> None:
        self.is_used_once = is_used_once  # and so may overwrite its kernel
        self.landmarks = X
        self.setting = setting
        self.K = np.zeros((len(X), len(X)), np.float32)  # Cholesky reads only one triangle

        def fill(block: slice) -> None:
            self.K[block, block.start :] = setting.between(X[block], X[block.start :])

        in_threads(fill, gen_batches(len(X), _BLOCK_ROWS), n_jobs, len(X))

    def solve(self, V: Matrix, weights: Matrix, folds: list[slice]) -> _Solution:
        own = self.K if self.is_used_once else self.K.copy()
        own[np.diag_indices_from(own)] += _ridge(self.setting, weights) / weights
        lower, _ = linalg.cho_factor(own.T, lower=True, overwrite_a=True, check_finite=False)
        ones_and_V = np.column_stack([np.ones(len(V), V.dtype), V])
        solved = linalg.cho_solve((lower, True), ones_and_V, check_finite=False)
        g = solved[:, 0]
        intercept = solved[:, 1:].sum(axis=0) / g.sum()
        B = solved[:, 1:] - np.outer(g, intercept)
        if not folds:
            return _Solution(B, intercept, [])

        first = folds[0].start
        root, _ = linalg.lapack.strtri(np.tril(lower[first:, first:]), lower=True)
        out_of_fold = []
        for S in folds:
            part = root[S.start - first :, S.start - first : S.stop - first]
            C_SS = part.T @ part - np.outer(g[S], g[S]) / g.sum()
            out_of_fold.append(V[S] - np.linalg.solve(C_SS, B[S]))
        return _Solution(B, intercept, out_of_fold)


class _LandmarkSolver:
    """Hand the Nyström features of equation 8.8, in single precision, to scikit-learn's ridge."""

    def __init__(self, X: Matrix, setting: KernelSetting, n_jobs: int | None) -> None:
        n_landmarks = np.clip(_KERNEL_ENTRIES // len(X), *_LANDMARKS)
        self.landmarks = X[np.unique(np.arange(n_landmarks) * len(X) // n_landmarks)]
        self.setting = setting
        # Any R with RRᵀ = K⁻¹ will do, and a triangular one is the quickest to find.
        K = setting.between(self.landmarks, self.landmarks).astype(float)
        upper, _ = factor_with_ridge(K, _JITTER)
        inverse, _ = linalg.lapack.dtrtri(upper, overwrite_c=True)
        self.R = np.triu(inverse).astype(np.float32)
        self.F = np.empty((len(X), len(K)), np.float32)

        def fill(block: slice) -> None:
            self.F[block] = setting.between(X[block], self.landmarks) @ self.R

        in_threads(fill, gen_batches(len(X), _BLOCK_ROWS), n_jobs, len(X))

    def solve(self, V: Matrix, weights: Matrix, folds: list[slice]) -> _Solution:
        def fit_without(fold: slice) -> tuple[Matrix, Matrix]:
            is_used = weights > _GAP_WEIGHT
            is_used[fold] = False
            own_weights = weights[is_used] if np.ptp(weights[is_used]) else None
            ridge = Ridge(_ridge(self.setting, weights), copy_X=False, solver="cholesky")
            ridge.fit(self.F[is_used], V[is_used], own_weights)
            return ridge.coef_.reshape(V.shape[1], -1).T, ridge.intercept_

        out_of_fold = []
        for fold in folds:
            W, intercept = fit_without(fold)
            out_of_fold.append(self.F[fold] @ W + intercept)
        W, intercept = fit_without(slice(0))
        return _Solution(self.R @ W, intercept, out_of_fold)


def _ridge(setting: KernelSetting, weights: Matrix) -> float:
    return max(setting.alpha, _LEAST_RIDGE * weights.sum())
