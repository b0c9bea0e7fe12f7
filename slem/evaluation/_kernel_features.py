"""SLEM's kernel as features, so that any baseline can be given it."""

from typing import Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_array

from slem._core.options import generator
from slem._core.stamp import Stamped
from slem._core.types import Features, Labels, Matrix, Seed
from slem.kernels import Kernel, default_bandwidth, inverse_root, kernel_product


class KernelFeatures(Stamped, TransformerMixin, BaseEstimator):
    """Features on which a linear model has SLEM's kernel, and for one seed its landmarks too."""

    def __init__(self, n_landmarks: int = 2000, random_state: Seed = None) -> None:
        self.n_landmarks = n_landmarks
        self.random_state = random_state

    def fit(self, X: Features, y: Labels = None) -> Self:
        """Measure the bandwidth and choose the landmarks, for X (m, d), dense or sparse."""
        X = check_array(X, accept_sparse="csr", dtype=float, copy=True)
        self.kernel_ = Kernel("linear+rbf", default_bandwidth("linear+rbf", X))
        if (m := X.shape[0]) > self.n_landmarks:
            X = X[generator(self.random_state).choice(m, self.n_landmarks, replace=False)]
        self.landmarks_, self.root_ = X, inverse_root(self.kernel_(X, X))
        return self

    def transform(self, X: Features) -> Matrix:
        """Return the Nyström features of chapter 8."""
        X = check_array(X, accept_sparse="csr", dtype=float)
        return kernel_product(self.kernel_, X, self.landmarks_, self.root_)
