"""Remember enough of a model's training rows to tell whether other rows are new to it."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.stats import fisher_exact
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.neighbors import NearestNeighbors

from slem._core.dependence.copies import find_copies
from slem._core.dependence.equal_rows import hash_rows
from slem._core.dependence.near_copies import find_near_copies
from slem._core.dependence.points import as_points, fullest_columns
from slem._core.matrices import as_array
from slem._core.types import Codes, Features, Matrix

_MOST_ROWS = 2000
_MOST_CELLS = 2**16
_SIGNIFICANCE = 1e-6  # strict, since a false alarm refuses good rows
_LEAST_EQUAL = 0.02  # the share of rows that equal a training row, beyond what is natural
_LEAST_CLOSE = 0.1  # the share that are as close to one as most near copies are to each other
_MOST_NEAR_COPIES = 0.75
_FEWEST_CLOSE = 5  # rows
_ROUNDING = 1e-3  # a distance


class _Sample(NamedTuple):
    """The fullest columns, and the labels, of some training rows."""

    columns: Codes
    X: Matrix
    Y: Codes


@dataclass(frozen=True)
class TrainingRows:
    """A hash of every training row, and a sample of the rows that is never stored in a pickle."""

    hashes: Codes
    sample: _Sample | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.hashes,)  # whoever shares a model must not share its rows

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @classmethod
    def of(cls, X: Features, Y: Codes) -> Self:
        """Describe checked features (m, d) and their class numbers (m, q)."""
        rows = _some_rows(len(Y))
        columns = fullest_columns(X[rows])
        rows = rows[: _MOST_CELLS // (len(columns) + Y.shape[1])]
        return cls(np.sort(hash_rows(X)), _Sample(columns, as_array(X[rows][:, columns]), Y[rows]))

    def are_among(self, X: Features) -> bool:
        """Tell whether X holds training rows.

        Where features are coarse, new rows equal old ones too, but only as often as the old ones
        equal each other.
        """
        hashes = hash_rows(X)
        if np.array_equal(np.sort(hashes), self.hashes):
            return True
        _, counts = np.unique(self.hashes, return_counts=True)
        n_equal = np.array([np.isin(hashes, self.hashes).sum(), counts[counts > 1].sum()])
        n_rows = np.array([len(hashes), len(self.hashes)])
        theirs, natural = n_equal / n_rows
        p = fisher_exact([n_equal, n_rows - n_equal], alternative="greater").pvalue
        return bool(theirs > natural + _LEAST_EQUAL and p < _SIGNIFICANCE)

    def have_copies_in(self, X: Features, Y: Codes) -> bool:
        """Tell whether X holds copies or near copies of training rows, as after a random split."""
        if (old := self.sample) is None:
            return False
        rng, rows, n_old = np.random.default_rng(0), _some_rows(len(Y)), len(old.Y)
        X = np.vstack([old.X, as_array(X[rows][:, old.columns])])
        Y = np.vstack([old.Y, Y[rows]]).clip(min=-1)
        points, reach = as_points(X), _ROUNDING
        if (found := find_near_copies(points, Y, rng)) is not None:
            points = points * found.weights
            nearest, _ = NearestNeighbors(n_neighbors=1).fit(points).kneighbors()
            is_clustered = np.bincount(found.clusters)[found.clusters] > 1
            reach += np.quantile(nearest[is_clustered], _MOST_NEAR_COPIES)
        elif find_copies(X, Y, rng) is None:
            return False
        _, distances = pairwise_distances_argmin_min(points[n_old:], points[:n_old])
        least = _LEAST_CLOSE * len(rows) * n_old / len(self.hashes)
        return bool(np.sum(distances <= reach) >= max(least, _FEWEST_CLOSE))


def _some_rows(n_rows: int) -> Codes:
    return np.random.default_rng(0).permutation(n_rows)[:_MOST_ROWS]
