"""Check `Triage`'s options and labels, and say what a promise that it cannot make would take."""

import warnings
from bisect import bisect_left
from collections.abc import Callable
from math import ceil, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slem._core.labels import GAP, Targets
from slem._core.options import FRACTION, Rule, one_of
from slem._core.types import Codes, Labels, Matrix

_PROPER_FRACTION = Rule("a number above 0 and below 1", lambda v: FRACTION.accepts(v) and 0 < v < 1)
TRIAGE_RULES = {
    "error": _PROPER_FRACTION,
    "confidence": _PROPER_FRACTION,
    "per": one_of("target", "row"),
}
_MOST_ROWS = 10**7  # that anyone would be advised to check


class Candidates(NamedTuple):
    """Thresholds from the strictest down, and the checked rows and mistakes that each accepts."""

    thresholds: Matrix
    accepted: Codes
    mistakes: Codes


Choice = Callable[[Candidates, float, float], float]


def mark(
    Y: Codes, y: Labels, targets: Targets, per: str
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Tell which of the answers Y (n, q) the labels y can judge, and which are wrong.

    A class that the model has never seen makes an answer wrong. A row is judged as a whole only if
    it has every label, since a mistake could hide in a gap.
    """
    truth = targets.encode_partial(y, len(Y), what="y", allow_unseen=True)
    known, wrong = truth != GAP, truth != Y
    if per == "row":
        return known.all(axis=1, keepdims=True), wrong.any(axis=1, keepdims=True)
    return known, wrong


def warn_of_refusals(
    tried: list[Candidates], targets: Targets, choose: Choice, error: float, confidence: float
) -> None:
    """Name each target, or the row, for which `choose` finds no threshold, and what it lacks."""
    names = [f"Target {name!r}" for name in targets.columns]
    if len(tried) < len(names):
        names = ["Whole rows"]
    lines = [
        f"{name}: {_shortfall(candidates, choose, error, confidence)}"
        for name, candidates in zip(names, tried, strict=True)
        if choose(candidates, error, confidence) == np.inf
    ]
    if lines:
        promise = f"at most {100 * error:g}% wrong with {100 * confidence:g}% confidence"
        heading = f"Triage accepts nothing where it cannot promise {promise}."
        warnings.warn("\n".join([heading, *lines]), stacklevel=3)


def _shortfall(candidates: Candidates, choose: Choice, error: float, confidence: float) -> str:
    thresholds, accepted, mistakes = candidates
    n_rows = int(accepted.max(initial=0))
    fewest = ceil(log(1 - confidence) / log(1 - error))
    if n_rows < fewest:
        return f"needs at least {fewest} checked rows even if all are right, and has {n_rows}."

    def would_pass(n_larger: int) -> bool:
        more_accepted = accepted * n_larger // n_rows
        more_mistakes = np.ceil(mistakes * n_larger / n_rows).astype(np.intp)
        larger = Candidates(thresholds, more_accepted, more_mistakes)
        return choose(larger, error, confidence) < np.inf

    if not would_pass(_MOST_ROWS):
        return (
            f"at best {(mistakes / accepted).min():.1%} of its answers were wrong in {n_rows:,} "
            "checked rows. At that rate more rows would not help."
        )
    needed = bisect_left(range(_MOST_ROWS), True, lo=n_rows + 1, key=would_pass)
    return f"needs about {needed:,} checked rows at the error rates seen, and has {n_rows:,}."
