"""gMML: the nearest class vector in a learned Mahalanobis distance."""

from typing import ClassVar

import numpy as np
from scipy import linalg
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neighbors import NearestNeighbors

from slem._core.base import MultiTargetClassifier
from slem._core.memory import require_memory
from slem._core.options import COUNT, FRACTION, POSITIVE
from slem._core.types import Codes, Features, Matrix
from slem.objective import linear_ridge
from slem.onehot import one_hot


def scatter_matrices(X: Features, H: Matrix, V: Matrix, n_neighbors: int) -> tuple[Matrix, Matrix]:
    """Return S and D (equation 11.4) for one-hot labels V and their estimates H, both (m, s)."""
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
