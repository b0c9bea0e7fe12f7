# Generated from notebooks/09_estimator.py: edit that, then run `make chapters`.
"""`SLEMClassifier`, the whole method as a scikit-learn estimator: encode the labels, learn the
codes, and decode the predictions.
"""

from typing import Any

import numpy as np

from slem._core.base import MultiTargetClassifier
from slem._core.effort import warn_if_slow
from slem._core.matrices import row_blocks
from slem._core.options import SLEM_RULES, check_regressor, fit_regressor, generator
from slem._core.types import Codes, Features, Matrix, Seed
from slem.decoding import SparseLabelEncoder
from slem.grouping import choose_groups
from slem.kernels import choose_ridge, kernel_for, kernel_product
from slem.objective import alternate, ridge_weight

__all__ = ["SLEMClassifier"]


class SLEMClassifier(MultiTargetClassifier):
    """Predict several multi-class targets by sparse label encoding (Jia and Zhang, ICML 2021).

    The defaults are the published method with two safeguards, a code that loses no training label
    and landmarks for large training sets. `n_components="published", n_landmarks=None` turns both
    off. Features should lie in about [0, 1], as `make_preprocessor` leaves them.

    Parameters
    ----------
    grouping, encoding, n_components, decoding
        How labels become codes and codes labels. See `SparseLabelEncoder`.
    kernel : {"linear+rbf", "linear", "rbf", "laplacian"}, default="linear+rbf"
        "linear" is the method of the authors' slides, "linear+rbf" that of their program.
    bandwidth : float or None, default=None
        The kernel's length scale. None measures one from the first 2,000 training rows.
    n_landmarks : int or None, default=2000
        A non-linear kernel is exact up to this many training rows. Above that it goes through this
        many random rows. None is always exact, and needs memory for 4 m² numbers.
    lam : float, default=1.0
        The weight of the loss against ‖W‖². Larger values fit the training rows more closely.
    gamma1 : float, default=1.0
        The weight of the sparse-recovery term. 0 leaves plain ridge regression.
    gamma2 : float or "auto", default="auto"
        The weight of the L1 penalty inside that term. "auto" is 2 / s.
    max_iter : int, default=50
        The most rounds of the alternation.
    tol : float, default=1e-3
        Stop when a round lowers the objective by at most this share of it.
    regressor : multi-output regressor or None, default=None
        Learns the codes in place of the joint objective. The options from `kernel` to `tol` must
        then keep their defaults.
    random_state : int, random generator or None, default=None
        Seeds A, the landmarks, and a `regressor` that has no seed of its own.

    Attributes
    ----------
    classes_ : list of q arrays, or one array for a 1-D y
        The sorted classes of each target.
    encoder_ : SparseLabelEncoder
        The fitted label code.
    objective_ : array of shape (n_iter_,)
        The objective after each round. Not with a `regressor`.
    n_iter_ : int
        The number of rounds. Not with a `regressor`.
    coef_, intercept_ : arrays of shapes (s', d) and (s',)
        The regression's Wᵀ and b. Only with the linear kernel.
    regressor_ : regressor
        The fitted copy of `regressor`, if there is one.

    Examples
    --------
    >>> X = [[0.0], [0.1], [0.9], [1.0]]
    >>> y = [["low", "no"], ["low", "no"], ["high", "yes"], ["high", "yes"]]
    >>> SLEMClassifier(random_state=0).fit(X, y).predict([[0.95]]).tolist()
    [['high', 'yes']]
    """

    _rules = SLEM_RULES

    def __init__(
        self,
        *,
        grouping: Any = "size",
        encoding: str = "gaussian",
        n_components: int | str = "auto",
        decoding: str = "lomp",
        kernel: str = "linear+rbf",
        bandwidth: float | None = None,
        n_landmarks: int | None = 2000,
        lam: float = 1.0,
        gamma1: float = 1.0,
        gamma2: float | str = "auto",
        max_iter: int = 50,
        tol: float = 1e-3,
        regressor: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.grouping = grouping
        self.encoding = encoding
        self.n_components = n_components
        self.decoding = decoding
        self.kernel = kernel
        self.bandwidth = bandwidth
        self.n_landmarks = n_landmarks
        self.lam = lam
        self.gamma1 = gamma1
        self.gamma2 = gamma2
        self.max_iter = max_iter
        self.tol = tol
        self.regressor = regressor
        self.random_state = random_state

    def _fit(self, X: Features, Y: Codes) -> None:
        if self.regressor is not None:
            check_regressor(self)
        warn_if_slow(self, Y, choose_groups(self.grouping, Y, self._targets.columns))
        self.encoder_ = SparseLabelEncoder(
            grouping=self.grouping,
            encoding=self.encoding,
            n_components=self.n_components,
            decoding=self.decoding,
            random_state=self.random_state,
        )
        Z = self.encoder_._fit_numbered(Y, self._targets)
        rng = generator(self.random_state)
        if self.regressor is None:
            self._minimise_objective(X, Z, rng)
        else:
            self.regressor_ = fit_regressor(self.regressor, X, Z, rng)

    def _minimise_objective(self, X: Features, Z: Matrix, rng: np.random.Generator) -> None:
        A = self.encoder_.matrix_
        self._kernel = kernel_for(X, self.kernel, self.bandwidth)
        alpha = ridge_weight(self.lam, self.gamma1)
        ridge, landmarks = choose_ridge(self._kernel, X, alpha, self.n_landmarks, rng)
        gamma2 = 2 / A.shape[1] if self.gamma2 == "auto" else float(self.gamma2)
        prices = {"lam": self.lam, "gamma1": self.gamma1, "gamma2": gamma2}
        fit, history = alternate(ridge, Z, A, **prices, max_iter=self.max_iter, tol=self.tol)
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

    def _predict(self, X: Features) -> Codes:
        blocks = row_blocks(X.shape[0], max(self.encoder_.matrix_.shape))
        return np.vstack([self.encoder_._decode(self._predict_codes(X[rows])) for rows in blocks])

    def decision_function(self, X: Features) -> Any:
        """Return each target's marginal scores, estimates of its class probabilities.

        A row of scores sums to 1 but may leave [0, 1]. `predict` follows the highest score only
        with `decoding="marginal"`.

        Returns
        -------
        list of q arrays of shape (n, K_j)
            Columns follow `classes_`. A 1-D y gets one array; if it has two classes, that array has
            shape (n,) and holds the second score less the first, as scikit-learn expects.
        """
        Z = self._predict_codes(self._checked(X))
        scores = self._targets.per_target(self.encoder_._marginal_scores(Z))
        if self._targets.flat and len(self.classes_) == 2:
            return scores[:, 1] - scores[:, 0]
        return scores
