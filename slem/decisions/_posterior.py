"""Bayesian softmax regression for `impute`: its predictors, and draws of its coefficients.

Every coefficient has a standard normal prior, so the size of a column says how much it may matter.
The priors are fixed and weakly informative. Tuning them for prediction would shrink weak
associations to nothing, and bias the statistics that the completed tables are for.
"""

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy import optimize, stats
from sklearn.decomposition import TruncatedSVD
from sklearn.kernel_approximation import Nystroem

from slem._core.matrices import as_array
from slem._core.types import Codes, Features, Matrix
from slem.onehot import one_hot

# The prior standard deviation of what each kind of term adds to a class's score, in all.
_INTERCEPT_SD = 5.0
_DEGREE_SDS = np.array([2, 1, 1 / 2, 1 / 3])  # polynomials in one feature, from straight lines up
_PRODUCTS_SD = 1.0  # products of two features
_OTHER_TARGETS_SD = 3.0

_MOST_COLUMNS = 60  # from the features; the directions in which the prior is narrowest are dropped
_MOST_FEATURES = 300  # more are replaced by their leading singular vectors
_TOLERANCE = 1e-3  # far below the spread of the draws


def feature_columns(X: Features, rng: np.random.Generator) -> Matrix:
    """Return an intercept, and columns that span curves and products of the features (m, d).

    They are made from ranks, so neither a feature's unit nor a far value matters.
    """
    intercept = np.full((X.shape[0], 1), _INTERCEPT_SD)
    seed = int(rng.integers(2**31))
    if X.shape[1] > _MOST_FEATURES:
        X = TruncatedSVD(_MOST_COLUMNS, random_state=seed).fit_transform(X)
    X = as_array(X)
    X = X[:, np.ptp(X, axis=0) > 0]
    m, d = X.shape
    if d == 0:
        return intercept

    ranks = (2 * stats.rankdata(X, axis=0) - 1) / m - 1  # from -1 to 1
    degrees = np.arange(1, len(_DEGREE_SDS) + 1)
    curves = legvander(ranks, degrees[-1])[..., 1:] * np.sqrt((2 * degrees + 1) / d)
    squared_dot_product = Nystroem(
        "poly", degree=2, gamma=1, coef0=0, n_components=min(m, _MOST_COLUMNS), random_state=seed
    )
    products = squared_dot_product.fit_transform(curves[..., 0])
    columns = np.hstack([(curves * _DEGREE_SDS).reshape(m, -1), _PRODUCTS_SD * products])
    columns -= columns.mean(axis=0)
    _, axes = np.linalg.eigh(columns.T @ columns)  # turning the axes leaves the prior as it is
    return np.hstack([intercept, columns @ axes[:, -_MOST_COLUMNS:]])


def target_columns(Y: Codes, class_counts: Codes) -> Matrix:
    """Return the centred one-hot columns of some targets (m, q)."""
    V = one_hot(Y, class_counts.tolist())
    return np.asarray((V - V.mean(axis=0)) * _OTHER_TARGETS_SD / np.sqrt(max(1, Y.shape[1])))


class PosteriorDraw:
    """One draw of a regression's coefficients (K, p), from about their posterior.

    This is the weighted likelihood bootstrap with a randomised prior: the m rows get random
    weights, the prior gets a random centre, and the draw is the mode of that posterior.
    """

    def __init__(self, y: Codes, n_columns: int, rng: np.random.Generator) -> None:
        self.weights = rng.standard_exponential(len(y), np.float32)
        self.V = self.weights * (y == np.arange(y.max() + 1)[:, None])  # weighted one-hot, (K, m)
        self.centre = rng.normal(size=(len(self.V), n_columns))
        self.W = np.zeros(self.centre.shape)

    def fit(self, D: Matrix) -> Matrix:
        """Return the coefficients for predictors D (m, p). The search starts from the last ones."""
        D, weights, V = D.astype(np.float32), self.weights, self.V
        shares = V.sum(axis=1) / weights.sum()
        unit = (1 + np.outer(shares * (1 - shares), weights @ D**2)) ** -0.5  # speeds the search

        def objective(point: Matrix) -> tuple[float, Matrix]:
            W = point.reshape(unit.shape) * unit
            scores = np.ascontiguousarray((D @ W.T.astype(D.dtype)).T)
            scores -= scores.max(axis=0)
            odds = np.exp(scores)
            totals = odds.sum(axis=0)
            log_loss = weights @ np.log(totals) - np.vdot(V, scores)
            gradient = (odds * (weights / totals) - V) @ D + (W - self.centre)
            return log_loss + np.sum((W - self.centre) ** 2) / 2, (gradient * unit).ravel()

        start = (self.W / unit).ravel()
        found = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", tol=_TOLERANCE)
        self.W = found.x.reshape(unit.shape) * unit
        return self.W
