# Generated from notebooks/09_estimator.py: edit that, then run `make chapters`.
"""`SLEMClassifier`, the whole method as a scikit-learn estimator: encode the labels, learn the
codes, and decode the predictions.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from slem._core.base import MultiTargetClassifier
from slem._core.matrices import row_blocks
from slem._core.options import SLEM_RULES, generator
from slem._core.published import check_fit, fit_regressor
from slem._core.types import Codes, Features, Matrix, Seed
from slem.decoding import SparseLabelEncoder, group_scores, marginal_scores
from slem.grouping import choose_groups
from slem.kernels import choose_ridge, kernel_for, kernel_product
from slem.objective import alternate, ridge_weight

__all__ = ["SLEMClassifier"]


@dataclass(kw_only=True, eq=False, repr=False)
class _CodeRegression:
    """The regression h from features to codes. `SLEMClassifier` documents the hyperparameters."""

    kernel: str = "linear+rbf"
    bandwidth: float | None = None
    n_landmarks: int | None = 2000
    lam: float = 1.0
    gamma1: float = 1.0
    gamma2: float | str = "auto"
    max_iter: int = 50
    tol: float = 1e-3
    regressor: Any = None

    def _fit_codes(self, X: Features, Z: Matrix, A: Matrix, rng: np.random.Generator) -> None:
        if self.regressor is not None:
            self.regressor_ = fit_regressor(self.regressor, X, Z, rng)
            return
        self._kernel = kernel_for(X, self.kernel, self.bandwidth)
        alpha = ridge_weight(self.lam, self.gamma1)
        ridge, landmarks = choose_ridge(self._kernel, X, alpha, self.n_landmarks, rng)
        gamma2 = 2 / A.shape[1] if self.gamma2 == "auto" else float(self.gamma2)
        strengths = {"lam": self.lam, "gamma1": self.gamma1, "gamma2": gamma2}
        fit, history = alternate(ridge, Z, A, **strengths, max_iter=self.max_iter, tol=self.tol)
        self.objective_, self.n_iter_ = np.array(history), len(history)
        if self.kernel == "linear":
            W = fit.weights if landmarks is None else X.T @ fit.weights  # equation 8.1
            self.coef_, self.intercept_ = W.T, fit.intercept
        else:
            self._landmarks, self._weights, self._intercept = landmarks, fit.weights, fit.intercept

    def _predict_codes(self, X: Features) -> Matrix:
        if hasattr(self, "regressor_"):
            return np.reshape(self.regressor_.predict(X), (X.shape[0], -1))
        if hasattr(self, "coef_"):
            return X @ self.coef_.T + self.intercept_
        return kernel_product(self._kernel, X, self._landmarks, self._weights) + self._intercept


@dataclass(kw_only=True, eq=False, repr=False)
class SLEMClassifier(_CodeRegression, MultiTargetClassifier):
    """Predict several multi-class targets by sparse label encoding (Jia and Zhang, ICML 2021).

    The defaults are the published method with two safeguards, which `n_components="published",
    n_landmarks=None` turns off. Features should lie in about [0, 1]: see `make_preprocessor`.

    Parameters
    ----------
    grouping, encoding, n_components, decoding
        How labels become codes and codes labels. See `SparseLabelEncoder`.
    kernel : {"linear+rbf", "linear", "rbf", "laplacian"}, default="linear+rbf"
        "linear" is the method of the authors' slides, "linear+rbf" that of their program.
    bandwidth : float or None, default=None
        The kernel's length scale. None measures one from the first 2,000 training rows.
    n_landmarks : int or None, default=2000
        A kernel is exact up to this many rows, and uses this many landmarks above. None is exact.
    lam, gamma1, gamma2 : float, default=1.0, 1.0, "auto"
        The weights in equation 5.1. A smaller `lam` regularises more, `gamma1=0` leaves plain
        ridge regression, and "auto" is 2 / s.
    max_iter, tol : int and float, default=50, 1e-3
        Stop after this many rounds, or when one lowers the objective by at most this share.
    regressor : multi-output regressor or None, default=None
        Learns the codes in place of the joint objective. Leave `kernel` to `tol` unset with it.
    random_state : int, random generator or None, default=None
        Seeds A, the landmarks, and a `regressor` that has no seed of its own.

    Attributes
    ----------
    classes_, encoder_
        The sorted classes of each target, and the fitted `SparseLabelEncoder`.
    objective_, n_iter_
        The objective after each round, and their number. With a `regressor`, `regressor_` instead.
    coef_, intercept_ : arrays of shapes (s', d) and (s',)
        The regression's Wᵀ and b. Only with the linear kernel.

    Examples
    --------
    >>> X, y = [[0.0], [1.0]], [["low", "no"], ["high", "yes"]]
    >>> SLEMClassifier(random_state=0).fit(X, y).predict([[0.95]]).tolist()
    [['high', 'yes']]
    """

    grouping: Any = "size"
    encoding: str = "gaussian"
    n_components: int | str = "auto"
    decoding: str = "lomp"
    random_state: Seed = None

    _rules = SLEM_RULES

    def _fit(self, X: Features, Y: Codes) -> None:
        check_fit(self, Y, choose_groups(self.grouping, Y, self._targets.columns))
        options = {name: getattr(self, name) for name in SparseLabelEncoder().get_params()}
        self.encoder_ = SparseLabelEncoder(**options)._fit_numbered(Y, self._targets)
        Z = self.encoder_._encode(Y)
        self._fit_codes(X, Z, self.encoder_.matrix_, generator(self.random_state))

    def _predict(self, X: Features) -> Codes:
        blocks = row_blocks(X.shape[0], max(self.encoder_.matrix_.shape))
        return np.vstack([self.encoder_._decode(self._predict_codes(X[rows])) for rows in blocks])

    def decision_function(self, X: Features) -> Any:
        """Return each target's marginal scores (n, K_j), which estimate its class probabilities.

        Columns follow `classes_`. Scores may leave [0, 1], and `predict` follows the highest only
        with `decoding="marginal"`. A 1-D y gets one array, which for two classes has shape (n,)
        and holds the second score less the first, as scikit-learn expects.
        """
        Z, encoder = self._predict_codes(self._checked(X)), self.encoder_
        by_group = group_scores(Z, encoder.matrix_, encoder.group_sizes_)
        by_target = marginal_scores(by_group, encoder.groups_, encoder._tables)
        scores = self._targets.per_target(by_target)
        binary = self._targets.flat and len(self.classes_) == 2
        return scores[:, 1] - scores[:, 0] if binary else scores
