"""Say how often two unrelated rows would agree in every column."""

from collections.abc import Iterable

import numpy as np

from slem._core.types import Mask

RANDOM_PAIRS = 4000
_FEWEST_PAIRS = 40  # of those, to estimate a chance from


def log_chance(agreements: Iterable[Mask], counted: Mask) -> float:
    """Estimate the log of that chance, from whether some random pairs agree in each column.

    By the chain rule, each column's chance is taken among the pairs that have agreed so far. So
    related columns, such as the one-hot columns of a category, count once. When too few of the
    `counted` pairs are left, we go on with all, as if the next columns were independent of the
    last. Suspected copies must not be counted, since they never drop out.
    """
    total, left = 0.0, np.ones(len(counted), dtype=bool)
    fewest = max(_FEWEST_PAIRS, int(np.sum(~counted)))
    for agrees in agreements:
        if np.count_nonzero(left & agrees & counted) < fewest:
            total += _log_share(left)
            left = agrees
        else:
            left = left & agrees
    return total + _log_share(left)


def _log_share(pairs: Mask) -> float:
    return float(np.log(max(pairs.sum(), 1) / len(pairs)))
