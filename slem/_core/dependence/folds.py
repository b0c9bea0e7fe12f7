"""Deal whole groups into folds, and tell groups that no fold could be scored on."""

import numpy as np

from slem._core.dependence.equal_rows import number_rows
from slem._core.types import Codes

FEWEST_GROUPS = 10  # fewer could not fill the folds
_MOST_HIDDEN = 0.5  # the share of a row's class that may be held out with it, on average
_FULL_GRID = 0.9  # the share of two targets' pairs of classes that occur, if all are meant to


def deal(groups: Codes, Y: Codes, n_folds: int, rng: np.random.Generator) -> Codes:
    """Return each row's fold (m,), from 0. There are fewer folds if there are fewer groups.

    The groups are sorted by their first rows' labels and dealt in turn, which spreads the classes.
    """
    _, first_rows, groups = np.unique(groups, return_index=True, return_inverse=True)
    if len(first_rows) < 2:
        raise ValueError("groups has a single value, so no group is left to hold out.")
    fewest_classes_first = np.argsort(Y.max(axis=0), kind="stable")
    tie_breaker = rng.random(len(first_rows))
    order = np.lexsort([tie_breaker, *Y[first_rows].T[fewest_classes_first]])  # the last key leads
    return np.asarray(np.argsort(order)[groups] % n_folds)


def hides_classes(groups: Codes, Y: Codes) -> bool:
    """Tell whether holding out a row's group takes most of its class out of training.

    New rows are taken to have the known classes. So such a group is no subject or stretch of time:
    it is the class itself, and a model must see some of it.
    """
    return any(_share_in_own_group(groups, y) > _MOST_HIDDEN for y in [*Y.T, _crossed(Y)])


def _share_in_own_group(groups: Codes, y: Codes) -> float:
    """Return the share of a row's classmates that are in its group, averaged over the rows."""
    groups, y = groups[y >= 0], y[y >= 0]
    cells = number_rows(np.column_stack([groups, y]))
    in_group, in_class = np.bincount(cells)[cells] - 1, np.bincount(y)[y] - 1
    return float(np.sum(in_group / in_class.clip(min=1)) / max(len(y), 1))


def _crossed(Y: Codes) -> Codes:
    """Join the targets whose classes occur in every combination, as city and month do, into one.

    Those that change least from row to row go first, since a run hides those.
    """
    joined = np.zeros(len(Y), dtype=np.intp)
    for y in Y.T[np.argsort(np.sum(Y[1:] != Y[:-1], axis=0), kind="stable")]:
        pairs = number_rows(np.column_stack([joined, y]))
        if pairs.max() + 1 >= _FULL_GRID * (joined.max() + 1) * len(np.unique(y)):
            joined = pairs
    return joined
