"""Find rows that come in runs, such as the days of a series or the years of one person.

Three things must hold. Some features are autocorrelated, beyond what sorting explains. By those
features, a row's nearest row often stands next to it. And a row's run gives its labels away.
"""

from itertools import dropwhile

import numpy as np

from slem._core.dependence.equal_rows import number_rows
from slem._core.dependence.folds import FEWEST_GROUPS, hides_classes
from slem._core.dependence.points import Probes, is_clearly_above
from slem._core.types import Codes, Mask, Matrix

_ENOUGH_RUNS = 80  # to make the folds alike; more would only cut more subjects in two
_N_PARTS = 5  # with more, a slow series would pass for a trend; with fewer, a curve for a series
_SHORTEST_RUN = 4  # rows
_LEAST_AUTOCORRELATION = 0.2
_AUTOCORRELATION_Z = 4  # standard errors; there are many columns to try
_FEWEST_STEPS = 10  # that all go one way, before a column is taken for sorted
_LAGS = range(1, 33)  # above 1 for series that take turns, such as each day's cities
_NEXT_DOOR = (1, 4, 16, 64)  # places in the table
_LEAST_NEXT_DOOR = 0.05  # the share of rows whose nearest row is next door, beyond chance
_LEAK_STOPPED = 0.9  # shorter runs are taken while they stop this share of the leak
_TINY = 1e-9


def find_runs(points: Matrix, Y: Codes, rng: np.random.Generator) -> Codes | None:
    """Cut the rows into runs of one length, or return None if their order says nothing.

    A run is long enough that a held-out row has no telling neighbour in training, and short enough
    that its classes occur in other runs.
    """
    m = len(Y)
    if m < FEWEST_GROUPS * _SHORTEST_RUN:
        return None
    is_key, classes = _sort_keys(points, Y)
    # Sorting makes distant parts of a table differ, and leaves the rows of a part in any order.
    parts = classes + np.arange(m) * _N_PARTS // m
    keys = np.column_stack([np.ones(m), points[:, is_key]])
    weights = _autocorrelations(points - keys @ np.linalg.lstsq(keys, points)[0], parts)
    if not weights.any():
        return None
    probes = Probes(points * weights, rng)
    if not _nearest_is_next_door(probes, parts, rng):
        return None

    n_doublings = int(np.log2(m / FEWEST_GROUPS / _SHORTEST_RUN))
    cuts = (np.arange(m) * FEWEST_GROUPS * 2**k // m for k in range(n_doublings + 1))
    best, whole_leak = None, 0.0
    for runs in dropwhile(lambda runs: hides_classes(runs, Y), cuts):
        leak = probes.leak(runs[probes.rows, None] == runs, Y)
        if leak <= _LEAK_STOPPED * whole_leak:
            break
        best, whole_leak = runs, max(leak, whole_leak)
        if runs[-1] + 1 >= _ENOUGH_RUNS:
            break
    return best


def _autocorrelations(points: Matrix, parts: Codes) -> Matrix:
    """Return the columns' autocorrelations at the first lag that has any, and 0 for mere chance.

    They are those of the residuals about a straight line through each part of the table.
    """
    _, starts, parts, sizes = np.unique(
        parts, return_index=True, return_inverse=True, return_counts=True
    )
    place = (np.arange(len(parts)) - (starts + (sizes - 1) / 2)[parts])[:, None]
    means = np.add.reduceat(points, starts, dtype=float) / sizes[:, None]
    slopes = np.add.reduceat(points * place, starts) / (np.add.reduceat(place**2, starts) + _TINY)
    residuals = points - means[parts] - slopes[parts] * place
    squares = np.sum(residuals**2, axis=0) + _TINY
    least = max(_LEAST_AUTOCORRELATION, _AUTOCORRELATION_Z / np.sqrt(len(parts)))
    for lag in _LAGS:
        found = np.einsum("ij,ij->j", residuals[lag:], residuals[:-lag]) / squares
        if (found > least).any():
            break
    return np.asarray(found * (found > least), dtype=np.float32)


def _nearest_is_next_door(probes: Probes, parts: Codes, rng: np.random.Generator) -> bool:
    """Tell whether the nearest row stands close by more often than if each part were shuffled."""
    place = np.lexsort([rng.random(len(parts)), parts])
    in_fact = np.abs(probes.rows - probes.nearest)
    by_chance = np.abs(place[probes.rows] - place[probes.nearest])
    excesses = [(in_fact <= reach) * 1.0 - (by_chance <= reach) for reach in _NEXT_DOOR]
    return any(is_clearly_above(excess, _LEAST_NEXT_DOOR) for excess in excesses)


def _sort_keys(points: Matrix, Y: Codes) -> tuple[Mask, Codes]:
    """Mark the features that the table is sorted by, and number its blocks of sorted labels."""
    columns = [*Y.T, *points.T]
    is_key = np.zeros(len(columns), dtype=bool)
    blocks = np.zeros(len(Y), dtype=np.intp)  # of rows that tie on the keys so far
    classes = blocks
    while keys := [j for j in np.flatnonzero(~is_key) if _is_sorted(columns[j], blocks)]:
        is_key[keys] = True
        for j in keys:
            changes = np.append(0, np.diff(columns[j]) != 0).cumsum()
            blocks = blocks + changes
            classes = classes + changes * (j < Y.shape[1])
    return is_key[Y.shape[1] :], classes


def _is_sorted(values: Matrix, blocks: Codes) -> bool:
    """Tell whether, within blocks, a feature goes one way or a target keeps its classes apart."""
    steps = np.diff(values)[np.diff(blocks) == 0]
    if len(steps) < _FEWEST_STEPS or not steps.any():
        return False
    if values.dtype.kind == "f":
        return bool((steps >= 0).all() or (steps <= 0).all())
    n_stretches = len(values) - np.sum(steps == 0)
    return bool(n_stretches == number_rows(np.column_stack([blocks, values])).max() + 1)
