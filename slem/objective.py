# Generated from notebooks/05_joint_objective.py: edit that, then run `make chapters`.
"""Training, the fourth stage of SLEM: learn a regression h from features to codes by minimising
the paper's joint objective. Two steps alternate, a ridge regression for h and a small lasso for
each row's recovered sparse vector.
"""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import linalg
from sklearn.exceptions import ConvergenceWarning

from slem._core.matrices import centred_gram, column_means, factor_with_ridge, row_blocks
from slem._core.types import Features, Matrix

__all__ = [
    "RidgeFit",
    "RidgeSolver",
    "alternate",
    "lasso_steps",
    "linear_ridge",
    "ridge_weight",
    "soft_threshold",
]


def ridge_weight(lam: float, gamma1: float) -> float:
    """Return alpha, the regularisation strength of the ridge step (equation 5.2)."""
    return 1 / (2 * lam * (1 + gamma1))


def soft_threshold(values: Matrix, threshold: float) -> Matrix:
    """Move each value towards 0 by `threshold`, stopping at 0 (equation 5.6)."""
    return values - np.clip(values, -threshold, threshold)


_CACHED_ENTRIES = 2**14  # a block of rows with this many numbers stays in the processor's cache


def lasso_steps(E: Matrix, A: Matrix, gamma2: float, start: Matrix, n_steps: int = 10) -> Matrix:
    """Lower ‖e - AΔ‖² + gamma2 ‖Δ‖₁ for each row e of E, by accelerated proximal gradient.

    `start` (m, s) holds the first Δ of each row. The result is never worse than it.
    """
    gram = A.T @ A
    eta = 1 / (2 * linalg.eigvalsh(gram)[-1])
    keep = np.eye(len(gram)) - 2 * eta * gram
    Delta = np.empty_like(start)
    for rows in row_blocks(len(E), len(gram), entries=_CACHED_ENTRIES):
        pull = E[rows] @ A * (2 * eta)
        current = ahead = start[rows]
        theta = 1.0
        for _ in range(n_steps):
            new = soft_threshold(ahead @ keep + pull, eta * gamma2)  # equation 5.8
            theta, old_theta = (1 + np.sqrt(1 + 4 * theta**2)) / 2, theta
            ahead = new + (old_theta - 1) / theta * (new - current)  # equation 5.9
            current = new
        Delta[rows] = current
    return Delta


class RidgeFit(NamedTuple):
    """One solved ridge regression."""

    weights: Matrix  # W
    intercept: Matrix  # b
    fitted: Matrix  # H, the predictions for the training rows
    squared_norm: float  # ‖W‖²


RidgeSolver = Callable[[Matrix], RidgeFit]


def linear_ridge(X: Features, alpha: float) -> RidgeSolver:
    """Factor the ridge problem for X (m, d) once, and return a function that solves it for any T.

    The function minimises ‖XW + b - T‖² + alpha ‖W‖² (equations 5.3 and 5.4).
    """
    x_mean = column_means(X)
    factor = factor_with_ridge(centred_gram(X), alpha)

    def solve(T: Matrix) -> RidgeFit:
        t_mean = T.mean(axis=0)
        centred = T - t_mean
        # The second term is zero on paper; it cancels rounding errors when X is far from 0.
        W = linalg.cho_solve(factor, X.T @ centred - np.outer(x_mean, centred.sum(axis=0)))
        b = t_mean - x_mean @ W
        return RidgeFit(W, b, X @ W + b, float(np.vdot(W, W)))

    return solve


def alternate(
    ridge: RidgeSolver,
    Z: Matrix,
    A: Matrix,
    *,
    lam: float,
    gamma1: float,
    gamma2: float,
    max_iter: int,
    tol: float,
) -> tuple[RidgeFit, list[float]]:
    """Minimise the joint objective (equation 5.1); return the fit and the objective of each round.

    `ridge` must use the weight `ridge_weight(lam, gamma1)`. The rounds stop when one lowers the
    objective by at most `tol` times its value.
    """
    Delta = np.zeros((len(Z), A.shape[1]))  # V̂ - V
    shift = np.zeros_like(Z)  # A(v̂ - v) for each row
    history: list[float] = []
    for _ in range(max_iter):
        fit = ridge(Z + gamma1 / (1 + gamma1) * shift)
        E = fit.fitted - Z
        if gamma1 > 0:
            Delta = lasso_steps(E, A, gamma2, start=Delta)
            shift = Delta @ A.T
        left = E - shift
        loss = np.vdot(E, E) + gamma1 * (np.vdot(left, left) + gamma2 * np.abs(Delta).sum())
        history.append(float(fit.squared_norm / 2 + lam * loss))
        if gamma1 == 0 or (len(history) > 1 and history[-2] - history[-1] <= tol * history[-1]):
            return fit, history
    message = f"The objective had not settled after {max_iter} rounds. Raise max_iter or tol."
    warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return fit, history
