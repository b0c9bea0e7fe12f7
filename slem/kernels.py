# Generated from notebooks/08_kernels.py: edit that, then run `make chapters`.
"""Kernel ridge regression with an intercept, as a replacement for the linear ridge step: exact for
small training sets, and through Nyström landmarks for large ones.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg
from sklearn.metrics.pairwise import euclidean_distances, manhattan_distances
from sklearn.utils import check_array
from sklearn.utils.extmath import safe_sparse_dot

from slem._core.matrices import factor_with_ridge, l1_distances, row_blocks
from slem._core.memory import require_memory
from slem._core.types import Features, Matrix
from slem.objective import RidgeFit, RidgeSolver, linear_ridge

__all__ = [
    "Kernel",
    "choose_ridge",
    "default_bandwidth",
    "inverse_root",
    "kernel_for",
    "kernel_product",
    "kernel_ridge",
    "landmark_ridge",
]


def kernel_ridge(K: Matrix, alpha: float) -> RidgeSolver:
    """Factor the ridge problem for a kernel matrix K (m, m), and return its solver.

    A fit's weights are the dual weights B (m, s'), one row for each training row (equation 8.3).
    """
    factor = factor_with_ridge(K, alpha)
    g = linalg.cho_solve(factor, np.ones(len(K)))

    def solve(T: Matrix) -> RidgeFit:
        b = g @ T / g.sum()
        B = linalg.cho_solve(factor, T - b, check_finite=False)
        fitted = T - alpha * B  # equation 8.1 says so, which saves a product with K
        return RidgeFit(B, b, fitted, float(np.vdot(B, fitted - b)))

    return solve


@dataclass(frozen=True)
class Kernel:
    """The "linear", "rbf", "linear+rbf" or "laplacian" kernel (equations 8.4 to 8.6)."""

    name: str
    bandwidth: float = 1.0

    def __call__(self, X1: Features, X2: Features) -> Matrix:
        """Return the kernel of each row of X1 (n1, d) with each of X2 (n2, d), as (n1, n2)."""
        if self.name == "linear":
            return safe_sparse_dot(X1, X2.T, dense_output=True)
        if self.name == "laplacian":
            X1, X2 = (check_array(X, accept_sparse="csr") for X in (X1, X2))
            return np.exp(l1_distances(X1, X2) / -self.bandwidth)
        rbf = np.exp(euclidean_distances(X1, X2, squared=True) / (-2 * self.bandwidth**2))
        return rbf if self.name == "rbf" else (Kernel("linear")(X1, X2) + rbf) / 2


_BANDWIDTH_ROWS = 2000


def default_bandwidth(name: str, X: Features) -> float:
    """Measure a bandwidth from the distances between the first 2,000 rows of X.

    It is the median L1 distance between unequal rows for the Laplacian kernel, else the standard
    deviation of the Euclidean distances. Where the rows give no such scale it is 1.
    """
    sample = X[:_BANDWIDTH_ROWS]
    distances = (manhattan_distances if name == "laplacian" else euclidean_distances)(sample)
    distances = distances[np.tri(len(distances), k=-1, dtype=bool)]  # each pair once
    if not distances.any():
        return 1.0
    scale = np.median(distances[distances > 0]) if name == "laplacian" else distances.std()
    return float(scale) if scale > 1e-9 * distances.max() else 1.0


def kernel_for(X: Features, name: str, bandwidth: float | None) -> Kernel:
    """Return the named kernel, measuring a bandwidth from X if it needs one and none is given."""
    if name == "linear":
        return Kernel(name)
    return Kernel(name, bandwidth or default_bandwidth(name, X))


def kernel_product(kernel: Kernel, X: Features, landmarks: Features, weights: Matrix) -> Matrix:
    """Return kernel(X, landmarks) @ weights, holding only a block of the kernel at a time."""
    product = np.empty((X.shape[0], weights.shape[1]))
    for rows in row_blocks(X.shape[0], landmarks.shape[0]):
        product[rows] = kernel(X[rows], landmarks) @ weights
    return product


def inverse_root(K: Matrix) -> Matrix:
    """Return an R with RRᵀ = K⁻¹, leaving out the directions in which K is only rounding noise."""
    values, vectors = linalg.eigh(K, driver="evd")
    keep = values > 1e-13 * values[-1]
    keep[-1] = True  # even an all-zero kernel leaves one feature, a constant one
    return vectors[:, keep] / np.sqrt(np.maximum(values[keep], np.finfo(float).eps))


def landmark_ridge(kernel: Kernel, X: Features, landmarks: Features, alpha: float) -> RidgeSolver:
    """Return the solver of ridge regression on the Nyström features of X (equation 8.8).

    A fit's weights are dual weights again, one row for each landmark.
    """
    R = inverse_root(kernel(landmarks, landmarks))
    solve_linear = linear_ridge(kernel_product(kernel, X, landmarks, R), alpha)

    def solve(T: Matrix) -> RidgeFit:
        fit = solve_linear(T)
        return fit._replace(weights=R @ fit.weights)

    return solve


def choose_ridge(
    kernel: Kernel, X: Features, alpha: float, n_landmarks: int | None, rng: np.random.Generator
) -> tuple[RidgeSolver, Features | None]:
    """Pick the form of ridge regression that suits X; return its solver and its landmarks.

    The exact kernel form has every row as a landmark. The linear form has none.
    """
    m, d = X.shape
    if kernel.name == "linear" and d <= m:
        return linear_ridge(X, alpha), None
    if kernel.name == "linear" or n_landmarks is None or m <= n_landmarks:
        way_out = "Use kernel='linear+rbf' or another non-linear one with n_landmarks=2000."
        require_memory(4 * m * m, f"An exact kernel on {m:,} rows", way_out)
        return kernel_ridge(kernel(X, X), alpha), X.copy()
    what = f"A kernel between {m:,} rows and {n_landmarks:,} landmarks"
    require_memory((m + 5 * n_landmarks) * n_landmarks, what, "Lower n_landmarks.")
    landmarks = X[rng.choice(m, n_landmarks, replace=False)]
    return landmark_ridge(kernel, X, landmarks, alpha), landmarks
