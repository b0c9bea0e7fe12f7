"""Learn then Test: choose a threshold on a score so that the answers above it are seldom wrong.

Each candidate threshold is a null hypothesis, that its answers are wrong more often than `error`.
The hypotheses are tested so that the chance of rejecting any true one is at most 1 - `confidence`.

References
----------
Angelopoulos, Bates, Candès, Jordan and Lei (2021). Learn then Test: calibrating predictive
algorithms to achieve risk control. arXiv:2110.01052.

Wiens (2003). A fixed sequence Bonferroni procedure for testing multiple endpoints. Pharmaceutical
Statistics 2(3).
"""

from bisect import bisect_left
from math import ceil, log
from typing import NamedTuple

import numpy as np
from scipy.stats import binom

from slem._core.types import Codes, Mask, Matrix

_N_CANDIDATES = 20  # more would step more finely, and leave each a lower significance level
_MOST_ROWS = 10**7  # that anyone would be advised to check


class Candidates(NamedTuple):
    """Thresholds from the strictest down, and the checked rows and mistakes that each accepts."""

    thresholds: Matrix
    accepted: Codes
    mistakes: Codes

    @classmethod
    def of(cls, scores: Matrix, wrong: Mask) -> "Candidates":
        """Put a threshold under each twentieth of the checked rows, and count what it accepts."""
        bands = np.array_split(np.sort(scores)[::-1], _N_CANDIDATES)
        thresholds = np.array([band[-1] for band in bands if len(band)])
        passed = scores >= thresholds[:, None]
        return cls(thresholds, passed.sum(axis=1), (passed & wrong).sum(axis=1))


def fallback_procedure(candidates: Candidates, error: float, confidence: float) -> float:
    """Return the lowest threshold whose null hypothesis is rejected, or inf if there is none.

    The significance level is shared out in proportion to the rows that each candidate adds. One
    that is rejected, or has too few rows to be, hands its share on to the next.
    """
    thresholds, accepted, mistakes = candidates
    p_values = binom.cdf(mistakes, accepted, error)
    levels_so_far = (1 - confidence) * accepted / accepted.max(initial=1)
    is_testable = (1 - error) ** accepted <= levels_so_far
    best, spent = np.inf, 0.0
    for at in np.flatnonzero(is_testable):
        if p_values[at] <= levels_so_far[at] - spent:
            best = thresholds[at]
        else:
            spent = levels_so_far[at]
    return best


def shortfall(candidates: Candidates, error: float, confidence: float) -> str:
    """Say what it would take for some threshold to pass, where none does."""
    thresholds, accepted, mistakes = candidates
    n_rows = int(accepted.max(initial=0))
    fewest = ceil(log(1 - confidence) / log(1 - error))
    if n_rows < fewest:
        return f"needs at least {fewest} checked rows even if all are right, and has {n_rows}."

    def would_pass(n_larger: int) -> bool:
        more_accepted = accepted * n_larger // n_rows
        more_mistakes = np.ceil(mistakes * n_larger / n_rows).astype(np.intp)
        larger = Candidates(thresholds, more_accepted, more_mistakes)
        return fallback_procedure(larger, error, confidence) < np.inf

    if not would_pass(_MOST_ROWS):
        return (
            f"at best {(mistakes / accepted).min():.1%} of its answers were wrong in {n_rows:,} "
            "checked rows. At that rate more rows would not help."
        )
    needed = bisect_left(range(_MOST_ROWS), True, lo=n_rows + 1, key=would_pass)
    return f"needs about {needed:,} checked rows at the error rates seen, and has {n_rows:,}."
