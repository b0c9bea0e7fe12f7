"""Fit all targets' softmax regressions as one problem.

Chapter 16 states the objective, and checks this solver against scikit-learn's.
"""

from typing import Any

import numpy as np
from scipy import sparse

from slem._core.types import Features, Matrix
from slem._released.format_2.models import Softmax
from slem.tuning._descent import minimise


def fit_softmax(X: Features, rows: Any, alphas: Matrix, start: Matrix) -> Matrix:
    """Minimise the rows' log loss plus alpha ‖W‖² / 2, with one alpha for each target.

    The search begins at `start` (d + 1, s), whose last row is the intercept. That has no penalty.
    """
    ridge = np.append(np.ones(X.shape[1]), 0)[:, None] * rows.layout.spread(alphas)

    def objective(W: Matrix) -> tuple[float, Matrix]:
        log_p = Softmax(W.astype(X.dtype), rows.layout).log_p(X)
        slopes, pull = rows.slopes(log_p), ridge * W
        gradient = np.vstack([X.T @ slopes, slopes.sum(axis=0)]) + pull
        return rows.losses(log_p).sum() + np.vdot(pull, W) / 2, gradient

    squares = (X.power(2) if sparse.issparse(X) else X**2).T @ rows.weights
    spread = rows.prior * (1 - rows.prior) / 2 + 1e-6
    curvature = np.outer(np.append(squares, rows.weights.sum()), spread) + ridge
    return minimise(objective, start, curvature, tol=2e-4)
