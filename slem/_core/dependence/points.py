"""Place the rows in a space where distances mean something, whatever the features' units."""

import numpy as np
from scipy import sparse
from scipy.stats import rankdata
from sklearn.metrics import euclidean_distances

from slem._core.matrices import as_array
from slem._core.types import Codes, Features, Mask, Matrix

_MOST_COLUMNS = 100  # enough to tell rows apart; more would only take time
_MOST_CELLS = 3_000_000  # a longer table gets fewer columns, to bound the memory
_FEWEST_COLUMNS = 15
_MOST_PROBES = 500
_MOST_DISTANCES = 15_000_000  # from the probes to all the rows
_FEWEST_PROBES = 100
_LEAST_LEAK = 0.025  # in the share of labels that are right
_LEAST_Z = 3  # standard errors
_TIE_BREAKER = 1e-5  # or ties would go to early rows


def fullest_columns(X: Features) -> Codes:
    """List the columns that vary and have the fewest zeros, in the table's order."""
    low, high, n_filled = (
        as_array(values).ravel() for values in (X.min(axis=0), X.max(axis=0), (X != 0).sum(axis=0))
    )
    varying = np.flatnonzero(low != high)
    n_columns = np.clip(_MOST_CELLS // X.shape[0], _FEWEST_COLUMNS, _MOST_COLUMNS)
    return np.sort(varying[np.argsort(-n_filled[varying], kind="stable")[:n_columns]])


def as_points(X: Features) -> Matrix:
    """Return the fullest columns as ranks from 0 to 1."""
    X = X[:, fullest_columns(X)]
    points = np.empty(X.shape, dtype=np.float32)
    for j, values in enumerate(X.toarray().T if sparse.issparse(X) else X.T):
        points[:, j] = rankdata(values) / len(values)
    return points


class Probes:
    """Some of the rows, with their distances to every other row, and the nearest of those."""

    def __init__(self, points: Matrix, rng: np.random.Generator) -> None:
        n_probes = np.clip(_MOST_DISTANCES // len(points), _FEWEST_PROBES, _MOST_PROBES)
        self.rows = rng.permutation(len(points))[:n_probes]
        points = points + _TIE_BREAKER * rng.random(points.shape, dtype=np.float32)
        self.distances = euclidean_distances(points[self.rows], points)
        self.distances[np.arange(len(self.rows)), self.rows] = np.inf
        self.nearest = self.distances.argmin(axis=1)

    def leak(self, related: Mask, Y: Codes) -> float:
        """Return what a nearest-neighbour model gains by seeing related rows, or 0 if not clearly.

        `related` has the shape of `distances`. The gain is in the share of labels that are right.
        """
        own, outside = Y[self.rows], np.where(related, np.inf, self.distances).argmin(axis=1)
        gains = np.mean((own >= 0) * ((Y[self.nearest] == own) * 1 - (Y[outside] == own)), axis=1)
        return float(gains.mean()) if is_clearly_above(gains, _LEAST_LEAK) else 0.0


def is_clearly_above(values: Matrix, least: float) -> bool:
    """Tell whether a sample's mean is above `least`, and too far above 0 to be chance."""
    return bool(values.mean() > max(least, _LEAST_Z * values.std() / np.sqrt(len(values))))
