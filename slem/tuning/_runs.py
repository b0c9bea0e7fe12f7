"""Warn of rows that come in runs, such as the steps of a track or the days of a series.

Shuffled folds then score each row beside its own neighbours, which new rows will not have.
"""

import warnings

import numpy as np
from scipy.spatial.distance import cdist

from slem._core.types import Codes, Features, Matrix
from slem.tuning._equal_rows import number_rows
from slem.tuning._learners.screening import fullest_columns
from slem.tuning._rows import Rows
from slem.tuning._scales import dense_columns

_STRETCH = 2000  # consecutive rows that are looked at
_PROBES = 300  # of those, whose nearest rows are found
_MOST_COLUMNS = 30  # the slowest to change
_NEXT_DOOR = 3  # places in the table
_BLOCKS = 10  # a row within half a block is of the same run
_LEAST_EXCESS = 0.2  # the share of probes whose nearest row is next door, beyond luck
_LEAST_DROP = 0.03  # in the share of labels that the nearest row gets right, without the run
_LEAST_Z = 3  # standard errors of that drop


def warn_of_runs(X: Features, rows: Rows, rng: np.random.Generator) -> None:
    """Warn if rows resemble those next to them, and their labels are harder to tell without those.

    X is on the rank scale. A table that is merely sorted, by a label or a feature, passes.
    """
    rows = rows[:_STRETCH]
    X = _slow_columns(X[:_STRETCH])
    probes = rng.permutation(len(rows))[:_PROBES]
    distances = cdist(X[probes], X, "sqeuclidean")
    distances += rng.random(len(rows)) * np.finfo(np.float32).eps  # or ties would go to early rows
    distances[rows.subjects[probes, None] == rows.subjects] = np.inf
    nearest = distances.argmin(axis=1)
    if _excess_next_door(probes, nearest, rows.Y, rng) < _LEAST_EXCESS:
        return
    distances[np.abs(probes[:, None] - np.arange(len(rows))) < len(rows) / _BLOCKS / 2] = np.inf
    with_run = _share_right(rows.Y[probes], rows.Y[nearest])
    drops = with_run - _share_right(rows.Y[probes], rows.Y[distances.argmin(axis=1)])
    if drops.mean() > max(_LEAST_DROP, _LEAST_Z * drops.std() / np.sqrt(len(drops))):
        warnings.warn(
            "The rows come in runs: a row's features and labels resemble those next to it in the "
            "table. On rows from new runs or later times, best_score_ and the probabilities will "
            "be too confident. Name each row's run, as in fit(X, y, groups=track), or cut a series "
            f"into blocks with groups=np.arange(len(y)) * {_BLOCKS} // len(y).",
            stacklevel=4,
        )


def _slow_columns(X: Features) -> Matrix:
    """Keep the columns that change least from row to row, weighted by that, unless it is sorted."""
    X = dense_columns(X, fullest_columns(X))
    steps = np.diff(X, axis=0)
    is_sorted = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)
    X = X[:, ~is_sorted]
    autocorrelation = 1 - np.mean(steps[:, ~is_sorted] ** 2, axis=0) / (2 * X.var(axis=0))
    slowest = np.argsort(-autocorrelation, kind="stable")[:_MOST_COLUMNS]
    return np.asarray(X[:, slowest] * autocorrelation[slowest].clip(min=0))


def _excess_next_door(probes: Codes, nearest: Codes, Y: Codes, rng: np.random.Generator) -> float:
    """Compare with the same table, shuffled only among rows of equal labels."""
    vectors = number_rows(Y)
    place = np.empty(len(Y), np.intp)
    place[np.lexsort([rng.random(len(Y)), vectors])] = np.argsort(vectors, kind="stable")
    in_fact = np.abs(probes - nearest) <= _NEXT_DOOR
    by_luck = np.abs(place[probes] - place[nearest]) <= _NEXT_DOOR
    return float(in_fact.mean() - by_luck.mean())


def _share_right(Y: Codes, guessed: Codes) -> Matrix:
    return np.asarray(np.mean((guessed == Y) & (Y >= 0), axis=1))
