"""Learn then Test: choose a threshold on a score so that the answers above it are seldom wrong.

Each candidate threshold is a null hypothesis, that its answers are wrong more often than `error`.
The hypotheses are tested so that the chance of rejecting any true one is at most 1 - `confidence`.
Rows of one group tend to be wrong together, so their counts are divided by Kish's design effect.

References
----------
Angelopoulos, Bates, Candès, Jordan and Lei (2021). Learn then Test: calibrating predictive
algorithms to achieve risk control. arXiv:2110.01052.

Kish (1965). Survey Sampling. Wiley.

Wiens (2003). A fixed sequence Bonferroni procedure for testing multiple endpoints. Pharmaceutical
Statistics 2(3).
"""

from bisect import bisect_left
from math import ceil, log
from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from slem._core.types import Codes, Mask, Matrix

_N_CANDIDATES = 20  # more would step more finely, and leave each a lower significance level
_MOST_ROWS = 10**7  # that anyone would be advised to check


class Candidates(NamedTuple):
    """Thresholds from the strictest down, and the checked rows and mistakes that each accepts."""

    thresholds: Matrix
    accepted: Codes
    mistakes: Codes
    design_effects: Matrix  # how many of those rows are worth one independent row

    @classmethod
    def of(cls, scores: Matrix, wrong: Mask, groups: Codes) -> "Candidates":
        """Put a threshold under each twentieth of the checked rows, and count what it accepts."""
        bands = np.array_split(np.sort(scores[np.isfinite(scores)])[::-1], _N_CANDIDATES)
        thresholds = np.array([band[-1] for band in bands if len(band)])
        passed = scores >= thresholds[:, None]
        # A few mistakes cannot show how they cluster, so all the checked rows set a lower bound.
        least = _intraclass_correlation(wrong, groups)
        effects = [
            1 + _n_others(groups[at]) * max(least, _intraclass_correlation(wrong[at], groups[at]))
            for at in passed
        ]
        return cls(thresholds, passed.sum(axis=1), (passed & wrong).sum(axis=1), np.array(effects))


def _n_others(groups: Codes) -> float:
    """Return the mean number of other rows in a row's group."""
    return float(np.mean(np.bincount(groups)[groups] - 1))


def _intraclass_correlation(wrong: Mask, groups: Codes) -> float:
    """Return the correlation between the mistakes of two rows of one group, from 0 to 1."""
    if not wrong.any() or wrong.all() or not (n_others := _n_others(groups)):
        return 0.0
    residuals = wrong - wrong.mean()
    ratio = np.sum(np.bincount(groups, residuals) ** 2) / np.sum(residuals**2)
    return float(np.clip((ratio - 1) / n_others, 0, 1))


def fallback_procedure(candidates: Candidates, error: float, confidence: float) -> float:
    """Return the lowest threshold whose null hypothesis is rejected, or inf if there is none.

    The significance level is shared out in proportion to the rows that each candidate adds. One
    that is rejected, or has too few rows to be, hands its share on to the next.
    """
    thresholds, accepted, mistakes, design_effects = candidates
    n, k = accepted / design_effects, mistakes / design_effects
    p_values = np.where(k < n, betainc(n - k, k + 1, 1 - error), 1)  # the binomial P(K <= k)
    levels_so_far = (1 - confidence) * accepted / accepted.max(initial=1)
    is_testable = (1 - error) ** n <= levels_so_far
    best, spent = np.inf, 0.0
    for at in np.flatnonzero(is_testable):
        if p_values[at] <= levels_so_far[at] - spent:
            best = thresholds[at]
        else:
            spent = levels_so_far[at]
    return best


def shortfall(candidates: Candidates, error: float, confidence: float) -> str:
    """Say what it would take for some threshold to pass, where none does."""
    thresholds, accepted, mistakes, design_effects = candidates
    n_rows = int(accepted.max(initial=0))
    fewest = ceil(log(1 - confidence) / log(1 - error))
    if n_rows < fewest:
        return f"needs at least {fewest} checked rows even if all are right, and has {n_rows}."

    def would_pass(n_larger: int) -> bool:
        more_accepted = accepted * n_larger // n_rows
        more_mistakes = np.ceil(mistakes * n_larger / n_rows).astype(np.intp)
        larger = Candidates(thresholds, more_accepted, more_mistakes, design_effects)
        return fallback_procedure(larger, error, confidence) < np.inf

    if not would_pass(_MOST_ROWS):
        return (
            f"at best {(mistakes / accepted).min():.1%} of its answers were wrong in {n_rows:,} "
            "checked rows. At that rate more rows would not help."
        )
    needed = bisect_left(range(_MOST_ROWS), True, lo=n_rows + 1, key=would_pass)
    return f"needs about {needed:,} checked rows at the error rates seen, and has {n_rows:,}."
