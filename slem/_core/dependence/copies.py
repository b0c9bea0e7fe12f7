"""Find copies of rows.

Independent rows are often equal too: a few categories, or a few words, allow only so many different
rows. So equal rows count as copies only if they are far commoner than chance would make them.
New rows may be the same cases again, but a table cannot show that, and to assume it could flatter.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from slem._core.dependence.chance import RANDOM_PAIRS, log_chance
from slem._core.dependence.equal_rows import number_rows
from slem._core.dependence.folds import FEWEST_GROUPS, hides_classes
from slem._core.types import Codes, Features, Mask

_LEAST_REPEATS = 0.02  # the share of rows that repeat an earlier one; fewer cannot move a score
_BEYOND_CHANCE = 10  # times as many equal pairs as chance would give
_BEYOND_CHANCE_IF_EVEN = 3  # independent draws seldom bring every case up equally often


def find_copies(X: Features, Y: Codes, rng: np.random.Generator) -> Codes | None:
    """Number the rows so that copies share a number, or return None if there are none."""
    cases = number_rows(X)
    counts, m = np.bincount(cases), len(cases)
    if not FEWEST_GROUPS <= len(counts) <= (1 - _LEAST_REPEATS) * m:
        return None
    first = rng.integers(m, size=RANDOM_PAIRS)
    second = (first + rng.integers(1, m, size=RANDOM_PAIRS)) % m
    chance = log_chance(_columns_equal(X[first], X[second]), cases[first] != cases[second])
    excess = np.log(counts @ (counts - 1) / (m * (m - 1))) - chance
    # The counts of independent draws vary by their mean or more.
    is_even = np.median(counts) > 1 and counts.var() < counts.mean() / 2
    least = _BEYOND_CHANCE_IF_EVEN if is_even else _BEYOND_CHANCE
    return None if excess < np.log(least) or hides_classes(cases, Y) else cases


def _columns_equal(A: Features, B: Features) -> Iterator[Mask]:
    """Yield, for each column in which A and B differ at all, the rows in which they do not."""
    differ = sparse.csc_matrix(A != B)
    for j in np.flatnonzero(np.diff(differ.indptr)):
        equal = np.ones(A.shape[0], dtype=bool)
        equal[differ.indices[differ.indptr[j] : differ.indptr[j + 1]]] = False
        yield equal
