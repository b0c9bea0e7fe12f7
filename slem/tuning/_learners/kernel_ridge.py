"""Fit kernel ridge regression to the one-hot labels of rows that have weights and gaps."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import DTypeLike
from scipy import linalg
from sklearn.linear_model import Ridge

from slem._core.matrices import factor_with_ridge, row_blocks
from slem._core.types import Codes, Features, Matrix
from slem.kernels import Kernel, kernel_ridge
from slem.tuning._rows import Rows
from slem.tuning._scales import weigh_columns
from slem.tuning._threads import in_threads

_MOST_EXACT_ROWS = 3000  # the exact fit takes the cube of their number
_KERNEL_ENTRIES = 16_000_000  # rows times landmarks
_LANDMARKS = (1000, 2000)  # at least, and at most
_MOST_SOLVERS = 2  # at one time, since each holds a copy of the kernel
_JITTER = 1e-4  # a ridge that lets two landmarks be equal
_LEAST_RIDGE = 2e-6  # for each row; a smaller one would be lost in single precision
_CACHED_ENTRIES = 2**19  # a block of the kernel that stays in the processor's cache

# From some of the rows, their one-hot labels and their weights, to dual weights and an intercept.
_Solver = Callable[[Codes, Matrix, Matrix], tuple[Matrix, Matrix]]


@dataclass(frozen=True)
class KernelSetting:
    """All that there is to choose for kernel ridge."""

    kernel: Kernel
    alpha: float  # the ridge weight
    feature_weights: Matrix


@dataclass(frozen=True)
class KernelSum:
    """A fitted kernel regression, computed a block of rows at a time."""

    setting: KernelSetting
    landmarks: Features  # with the feature weights applied
    B: Matrix  # the dual weights, one row a landmark
    intercept: Matrix

    def __call__(self, X: Features) -> Matrix:
        X = weigh_columns(X, self.setting.feature_weights)
        blocks = row_blocks(X.shape[0], len(self.B), entries=_CACHED_ENTRIES)
        parts = [self.setting.kernel(X[rows], self.landmarks) @ self.B for rows in blocks]
        return np.vstack(parts) + self.intercept


def fit_kernel_ridge(
    X: Features, rows: Rows, setting: KernelSetting, n_jobs: int | None = 1
) -> KernelSum:
    """Fit kernel ridge once for each pattern of gaps. A target without a label scores NaN.

    A large X must be shuffled: its first rows become the landmarks.
    """
    X = weigh_columns(X, setting.feature_weights)
    if len(rows) <= _MOST_EXACT_ROWS:
        landmarks = X.astype(float)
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


def _exact_solver(X: Features, setting: KernelSetting, n_jobs: int | None) -> _Solver:
    alpha = setting.alpha
    K = _by_blocks(lambda block: setting.kernel(block, X), X, X.shape[0], float, n_jobs)

    def solve(known: Codes, V: Matrix, weights: Matrix) -> tuple[Matrix, Matrix]:
        own = K[np.ix_(known, known)]
        own[np.diag_indices_from(own)] += alpha / weights - alpha  # each row's ridge is alpha / w
        fit = kernel_ridge(own, alpha)(V.astype(float))
        B = np.zeros((len(K), V.shape[1]))
        B[known] = fit.weights
        return B, fit.intercept

    return solve


def _landmark_solver(
    X: Features, landmarks: Features, setting: KernelSetting, n_jobs: int | None
) -> _Solver:
    """Hand the Nyström features of equation 8.8, in single precision, to scikit-learn's ridge."""
    # Any R with RRᵀ = K⁻¹ will do, and a triangular one is the quickest to find.
    upper, _ = factor_with_ridge(setting.kernel(landmarks, landmarks).astype(float), _JITTER)
    inverse, _ = linalg.lapack.dtrtri(upper, overwrite_c=True)
    R = np.triu(inverse).astype(np.float32)

    def features(block: Features) -> Matrix:
        return setting.kernel(block, landmarks).astype(R.dtype) @ R

    F = _by_blocks(features, X, len(R), R.dtype, n_jobs)

    def solve(known: Codes, V: Matrix, weights: Matrix) -> tuple[Matrix, Matrix]:
        alpha = max(setting.alpha, _LEAST_RIDGE * weights.sum())
        ridge = Ridge(alpha, copy_X=False, solver="cholesky")
        ridge.fit(F[known], V, sample_weight=weights if np.ptp(weights) else None)
        return R @ ridge.coef_.reshape(V.shape[1], -1).T, ridge.intercept_

    return solve


def _by_blocks(
    function: Callable[[Features], Matrix],
    X: Features,
    width: int,
    dtype: DTypeLike,
    n_jobs: int | None,
) -> Matrix:
    """Fill an array (m, width) with a function of X's rows, a block of them at a time."""
    filled = np.empty((X.shape[0], width), dtype)

    def fill(block: slice) -> None:
        filled[block] = function(X[block])

    blocks = row_blocks(len(filled), width, entries=2 * _CACHED_ENTRIES)
    in_threads(fill, blocks, n_jobs, len(filled))
    return filled
