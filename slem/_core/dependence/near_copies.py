"""Find near copies, such as the visits of one patient, wherever they stand in the table.

Three things must hold. The rows lie in tight clusters. Those are tighter than chance would make
them, which the cells of a few categories are not. And a row's cluster gives its labels away.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet
from scipy.signal import find_peaks
from sklearn.neighbors import kneighbors_graph

from slem._core.dependence.chance import RANDOM_PAIRS, log_chance
from slem._core.dependence.equal_rows import number_rows
from slem._core.dependence.folds import FEWEST_GROUPS, hides_classes
from slem._core.dependence.points import Probes
from slem._core.types import Codes, Mask, Matrix

_FEWEST_ROWS = 30
_WEIGHING_ROUNDS = 3
_CANDIDATES = 20  # nearest rows, among which the nearest without one column is sought
_LEAST_CORRELATION = 0.1  # a smaller one is noise, which must not rank the columns
_FEWEST_CLUSTERS = 18  # a few large ones are kinds of row, such as species, which will recur
_LARGEST_CLUSTER = 200  # rows
_FEWEST_PAIRS = 20  # within the smallest radius that is tried
_GROWTH = 1.5  # of the number of pairs, from one radius to the next
_LEAST_DIP = 1.5  # the dimension beyond the clusters, over that at their edge
_DIP_Z = 3  # standard errors
_TOLERANCE_QUANTILE = 0.9  # of the differences between near copies, which count as agreement
_BEYOND_CHANCE = 3  # times as many close pairs as chance would give
_LEAST_ISOLATION = 0.25  # of the way from a near copy's agreement to a random row's
_LINKS = 10  # from each row to its nearest, which is enough to join up a cluster
_TINY = 1e-4  # a distance that is only rounding


class NearCopies(NamedTuple):
    """Clusters of rows, and the space in which they are tight."""

    clusters: Codes  # (m,) numbered from 0
    weights: Matrix  # of the points' columns


def find_near_copies(points: Matrix, Y: Codes, rng: np.random.Generator) -> NearCopies | None:
    """Find the clusters of near copies, or return None if there are none."""
    cases = number_rows(points)
    _, distinct = np.unique(cases, return_index=True)
    if len(distinct) < _FEWEST_ROWS:
        return None
    points = points[distinct]
    weights: Matrix = np.ones_like(points[0])
    for _ in range(_WEIGHING_ROUNDS):
        weights = _column_weights(points, weights, rng)
    probes = Probes(points * weights, rng)
    fewest = min(_FEWEST_CLUSTERS, np.sqrt(len(points)))
    for radius in _edges_of_clusters(probes):
        is_close = probes.distances <= radius
        if not 0 < is_close.mean() < 1 / fewest or not probes.leak(is_close, Y[distinct]):
            continue
        if _is_beyond_chance(points, probes, is_close, rng):
            clusters = pd.factorize(_clusters(points * weights, radius)[cases])[0]
            if not hides_classes(clusters, Y):
                return NearCopies(clusters, weights)
    return None


def _column_weights(points: Matrix, weights: Matrix, rng: np.random.Generator) -> Matrix:
    """Weigh each column by its correlation between rows that the other columns show to be nearest.

    What stays with a patient then counts, and what is measured afresh at each visit does not.
    """
    probes = Probes(points * weights, rng)
    candidates = np.array(
        [d.argpartition(_CANDIDATES)[:_CANDIDATES].copy() for d in probes.distances]
    )
    squares = (points[probes.rows, None] - points[candidates]) ** 2  # (probe, candidate, column)
    without_each = (squares @ weights**2)[..., None] - squares * weights**2
    nearest = np.take_along_axis(squares, without_each.argmin(axis=1, keepdims=True), axis=1)
    correlations = 1 - nearest.mean(axis=(0, 1)) / (2 * points.var(axis=0) + _TINY)
    correlations = correlations.clip(min=_LEAST_CORRELATION)
    return np.asarray(correlations / correlations.max())


def _edges_of_clusters(probes: Probes) -> Matrix:
    """Return the radii at which clusters end, the largest first: none for rows spread smoothly.

    The number of pairs within a radius r grows as r^D, where D is the correlation dimension
    (Grassberger and Procaccia). Among smoothly spread rows, D only falls as r grows. Around
    clusters it dips, in the empty space beyond a row's own cluster, and rises again.
    """
    n_probes, m = probes.distances.shape
    most_pairs = int(n_probes * _GROWTH**2 * min(_LARGEST_CLUSTER, m / FEWEST_GROUPS))
    closest = np.sort(np.partition(probes.distances, most_pairs, axis=None)[:most_pairs])
    n_radii = int(np.log(most_pairs / _FEWEST_PAIRS) / np.log(_GROWTH))
    n_pairs = (most_pairs / _GROWTH ** np.arange(n_radii, -1, -1)).astype(int)
    log_radii = np.log(closest[n_pairs - 1].clip(min=_TINY))
    widths = np.diff(log_radii)  # each is proportional to 1 / D
    narrowest_later = np.minimum.accumulate(widths[::-1])[::-1]
    dips = widths / (narrowest_later + _TINY)
    errors = np.sqrt(2 / np.diff(n_pairs))  # of a dip's logarithm; a pair may be counted twice
    is_edge = dips > np.maximum(_LEAST_DIP, np.exp(_DIP_Z * errors))
    peaks, _ = find_peaks(np.pad(dips * is_edge, (1, 0)))
    return np.asarray(np.exp((log_radii[peaks - 1] + log_radii[peaks]) / 2)[::-1])


def _is_beyond_chance(
    points: Matrix, probes: Probes, is_close: Mask, rng: np.random.Generator
) -> bool:
    """Tell whether the clusters are more than the cells of a few coarse or redundant columns.

    Many more pairs must be close than would agree so well by chance. And the nearest row outside a
    cluster must differ in a good part of the columns, where the next cell differs in one or two.
    """

    def differences(pairs: Codes) -> Matrix:
        at, others = np.unravel_index(pairs, is_close.shape)
        return np.asarray(np.abs(points[probes.rows[at]] - points[others]))

    within = differences(rng.choice(np.flatnonzero(is_close), RANDOM_PAIRS))
    tolerance = np.quantile(within, _TOLERANCE_QUANTILE, axis=0)
    pairs = rng.integers(is_close.size, size=RANDOM_PAIRS)
    agree_if_close, agree_at_random = within <= tolerance, differences(pairs) <= tolerance
    by_chance = log_chance(agree_at_random.T, ~is_close.flat[pairs])
    if_close = log_chance(agree_if_close.T, np.ones(RANDOM_PAIRS, dtype=bool))
    excess = np.log(is_close.mean()) + if_close - by_chance

    outsiders = np.where(is_close, np.inf, probes.distances).argmin(axis=1)
    agree_outside = np.abs(points[probes.rows] - points[outsiders]) <= tolerance
    close, outside, at_random = agree_if_close.mean(), agree_outside.mean(), agree_at_random.mean()
    is_isolated = close - outside > _LEAST_ISOLATION * (close - at_random)
    return bool(excess > np.log(_BEYOND_CHANCE) and is_isolated)


def _clusters(points: Matrix, radius: float) -> Codes:
    """Join rows within the radius, the closest first, but into no cluster that fills a fold."""
    links = kneighbors_graph(points, _LINKS, mode="distance").tocoo()
    closest = np.argsort(links.data, kind="stable")[: np.count_nonzero(links.data <= radius)]
    clusters = DisjointSet(range(len(points)))
    for a, b in zip(links.row[closest].tolist(), links.col[closest].tolist(), strict=True):
        if clusters.subset_size(a) + clusters.subset_size(b) <= len(points) / FEWEST_GROUPS:
            clusters.merge(a, b)
    return np.array([clusters[row] for row in range(len(points))])
