"""Fit kernel ridge to rows that have weights and gaps."""

from collections.abc import Callable
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from scipy import linalg
from sklearn.linear_model import Ridge

from slem._core.blocks import row_blocks
from slem._core.factors import factor_with_ridge
from slem._core.types import Codes, Features, Matrix
from slem._released.format_2.models import KernelSum
from slem._released.format_2.scales import weigh_columns
from slem.tuning._threads import in_threads

_EXACT_ROWS = 3000
Kernel = Callable[[Features, Features], Matrix]
# From some of the rows, their targets and their weights, to dual weights and an intercept.
Solver = Callable[[Codes, Matrix, Matrix], tuple[Matrix, Matrix]]


def fit_dual(
    kernel_ridge: Callable[..., Any],
    X: Features,
    rows: Any,
    kernel: Kernel,
    alpha: float,
    feature_weights: Matrix,
    n_jobs: int | None,
) -> KernelSum:
    """Fit kernel ridge on weighted features, once for each pattern of gaps.

    A small X is solved by `kernel_ridge`. A large one must be shuffled: its first rows become the
    landmarks. A target without a label gets the intercept NaN.
    """
    (m, s), X = rows.V.shape, weigh_columns(X, feature_weights)
    if m <= _EXACT_ROWS:
        landmarks = X.astype(float)
        solve = _exact(
            kernel_ridge,
            _by_blocks(lambda rows: kernel(rows, landmarks), landmarks, m, float, n_jobs),
            alpha,
        )
    else:
        landmarks = X[: min(2000, 16_000_000 // m) if m <= 10_000 else 1000].copy()
        solve = _through_landmarks(kernel, X, landmarks, alpha, n_jobs)
    B, b = np.zeros((landmarks.shape[0], s)), np.full(s, np.nan)

    def fit(pattern: tuple[Codes, Codes]) -> None:
        known, columns = pattern
        T = rows.V[known][:, columns].toarray()
        B[:, columns], b[columns] = solve(known, T, rows.weights[known])

    in_threads(
        fit, rows.layout.by_gaps(rows.Y), min(2, effective_n_jobs(n_jobs)), m
    )  # each copies K
    return KernelSum(kernel, feature_weights, landmarks, B, b)


def _by_blocks(function: Any, X: Features, width: int, dtype: Any, n_jobs: int | None) -> Matrix:
    """Fill an array (m, width) with a function of X's rows, a block of them at a time."""
    filled = np.empty((X.shape[0], width), dtype)

    def fill(block: slice) -> None:
        filled[block] = function(X[block])

    in_threads(fill, row_blocks(len(filled), width, entries=2**19), n_jobs, len(filled))
    return filled


def _exact(kernel_ridge: Callable[..., Any], K: Matrix, alpha: float) -> Solver:
    def solve(rows: Codes, T: Matrix, weights: Matrix) -> tuple[Matrix, Matrix]:
        own = K[np.ix_(rows, rows)]
        own[np.diag_indices_from(own)] += alpha / weights - alpha  # each row's ridge is alpha / w
        fit, B = kernel_ridge(own, alpha)(T.astype(float)), np.zeros((len(K), T.shape[1]))
        B[rows] = fit.weights
        return B, fit.intercept

    return solve


def _through_landmarks(
    kernel: Kernel, X: Features, landmarks: Features, alpha: float, n_jobs: int | None
) -> Solver:
    """Hand the Nyström features of equation 8.8, in single precision, to scikit-learn's ridge."""
    # Any R with RRᵀ = K⁻¹ will do, and a triangular one is the quickest to find. The slight ridge
    # lets two landmarks be equal.
    upper, _ = factor_with_ridge(kernel(landmarks, landmarks).astype(float), 1e-4)
    R = np.triu(linalg.lapack.dtrtri(upper, overwrite_c=True)[0]).astype(np.float32)
    F = _by_blocks(
        lambda rows: kernel(rows, landmarks).astype(R.dtype) @ R, X, len(R), R.dtype, n_jobs
    )

    def solve(rows: Codes, T: Matrix, weights: Matrix) -> tuple[Matrix, Matrix]:
        least = 2e-6 * weights.sum()  # a smaller ridge weight would be lost in single precision
        ridge = Ridge(max(alpha, least), copy_X=False, solver="cholesky")
        ridge.fit(F[rows], T, sample_weight=weights if np.ptp(weights) else None)
        return R @ ridge.coef_.reshape(T.shape[1], -1).T, ridge.intercept_

    return solve
