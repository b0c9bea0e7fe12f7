"""Fit kernel ridge regression to the one-hot labels of rows that have weights and gaps."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from joblib import effective_n_jobs
from scipy import linalg
from sklearn.linear_model import Ridge

from slem._core.matrices import factor_with_ridge, l1_distances, row_blocks
from slem._core.types import Codes, Matrix
from slem.kernels import Kernel
from slem.tuning._rows import Rows
from slem.tuning._threads import in_threads

_MOST_EXACT_ROWS = 5000  # the exact fit takes the cube of their number
_KERNEL_ENTRIES = 12_000_000  # rows times landmarks
_LANDMARKS = (1000, 2000)  # at least, and at most
_MOST_SOLVERS = 2  # at one time, since each holds a copy of the kernel
_JITTER = 1e-4  # a ridge that lets two landmarks be equal
_LEAST_RIDGE = 2e-6  # for each row; a smaller one would be lost in single precision
_CACHED_ENTRIES = 2**18  # a block of the kernel that stays in the processor's cache

# From some of the rows, their one-hot labels and their weights, to dual weights and an intercept.
_Solver = Callable[[Codes, Matrix, Matrix], tuple[Matrix, Matrix]]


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
        blocks = row_blocks(X.shape[0], len(self.B), entries=_CACHED_ENTRIES)
        parts = [self.setting.between(X[rows], self.landmarks) @ self.B for rows in blocks]
        return np.vstack(parts) + self.intercept


def fit_kernel_ridge(
    X: Matrix, rows: Rows, setting: KernelSetting, n_jobs: int | None = 1
) -> KernelSum:
    """Fit kernel ridge once for each pattern of gaps. A target without a label scores NaN.

    A large X must be shuffled: its first rows become the landmarks.
    """
    X = setting.weighted(X)
    if len(rows) <= _MOST_EXACT_ROWS:
        landmarks = X
        solve = _exact_solver(landmarks, setting, n_jobs)
    else:
        landmarks = X[: np.clip(_KERNEL_ENTRIES // len(rows), *_LANDMARKS)].copy()
        solve = _landmark_solver(X, landmarks, setting, n_jobs)
    B = np.zeros((landmarks.shape[0], rows.layout.width))
    intercept = np.full(rows.layout.width, np.nan)

    def fit(pattern: tuple[Codes, Codes]) -> None:
        known, columns = pattern
        V = rows.V[known][:, columns].toarray()
        B[:, columns], intercept[columns] = solve(known, V, rows.weights[known])

    n_solvers = min(_MOST_SOLVERS, effective_n_jobs(n_jobs))
    in_threads(fit, rows.layout.by_gaps(rows.Y), n_solvers, len(rows))
    return KernelSum(setting, landmarks, B, intercept)


def _exact_solver(X: Matrix, setting: KernelSetting, n_jobs: int | None) -> _Solver:
    """Solve equation 8.3 in single precision. Cholesky reads only one triangle of the kernel."""
    K = np.zeros((len(X), len(X)), np.float32)

    def fill(block: slice) -> None:
        K[block, block.start :] = setting.between(X[block], X[block.start :])

    in_threads(fill, row_blocks(len(X), len(X), _CACHED_ENTRIES), n_jobs, len(X))

    def solve(known: Codes, V: Matrix, weights: Matrix) -> tuple[Matrix, Matrix]:
        own = K.copy() if len(known) == len(K) else K[known].take(known, axis=1)
        own[np.diag_indices_from(own)] += _ridge(setting, weights) / weights
        lower = linalg.cholesky(own.T, lower=True, overwrite_a=True, check_finite=False)
        ones_and_V = np.column_stack([np.ones(len(V), V.dtype), V])
        solved = linalg.cho_solve((lower, True), ones_and_V, check_finite=False).astype(float)
        g = solved[:, 0]
        intercept = solved[:, 1:].sum(axis=0) / g.sum()
        B = np.zeros((len(K), V.shape[1]))
        B[known] = solved[:, 1:] - np.outer(g, intercept)
        return B, intercept

    return solve


def _landmark_solver(
    X: Matrix, landmarks: Matrix, setting: KernelSetting, n_jobs: int | None
) -> _Solver:
    """Hand the Nyström features of equation 8.8, in single precision, to scikit-learn's ridge."""
    # Any R with RRᵀ = K⁻¹ will do, and a triangular one is the quickest to find.
    upper, _ = factor_with_ridge(setting.between(landmarks, landmarks).astype(float), _JITTER)
    inverse, _ = linalg.lapack.dtrtri(upper, overwrite_c=True)
    R = np.triu(inverse).astype(np.float32)
    F = np.empty((len(X), len(R)), R.dtype)

    def fill(block: slice) -> None:
        F[block] = setting.between(X[block], landmarks) @ R

    in_threads(fill, row_blocks(len(X), len(R), _CACHED_ENTRIES), n_jobs, len(X))

    def solve(known: Codes, V: Matrix, weights: Matrix) -> tuple[Matrix, Matrix]:
        ridge = Ridge(_ridge(setting, weights), copy_X=False, solver="cholesky")
        ridge.fit(F[known], V, sample_weight=weights if np.ptp(weights) else None)
        return R @ ridge.coef_.reshape(V.shape[1], -1).T, ridge.intercept_

    return solve


def _ridge(setting: KernelSetting, weights: Matrix) -> float:
    return max(setting.alpha, _LEAST_RIDGE * weights.sum())
