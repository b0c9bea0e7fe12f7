"""Decide which rows are copies of one another, and so must be held out together."""

import warnings

import numpy as np

from slem._core.types import Codes, Features
from slem.tuning._equal_rows import equal_pairs, number_rows, pairs_by_chance

_FEWEST_CASES = 10  # fewer could not fill the folds
_MOST_DISAGREEMENT = 0.2  # the share of repeated cases whose labels may differ
_BEYOND_CHANCE = 3  # times the equal pairs that independent columns would give
_CATALOGUE_REPEATS = 6  # rows a case, above which a table may be draws from a catalogue
_SHORT_CATALOGUE = 30  # cases


def find_copies(X: Features, Y: Codes) -> Codes:
    """Number the rows so that a row and its copies, and no others, share a number.

    Equal rows count as copies unless they seem to recur by nature, as new rows then will too.
    """
    each_alone = np.arange(len(Y))
    cases = number_rows(X)
    counts = np.bincount(cases)
    if not _FEWEST_CASES <= len(counts) < len(Y):
        return each_alone
    labelled_cases = number_rows(np.column_stack([cases, Y]))
    disagreements = labelled_cases.max() - cases.max()
    if disagreements > _MOST_DISAGREEMENT * np.sum(counts > 1):
        return each_alone
    if equal_pairs(cases) <= _BEYOND_CHANCE * pairs_by_chance(X):
        return each_alone
    if _is_catalogue(counts):
        warnings.warn(
            f"The {len(Y)} rows hold only {len(counts)} different cases, and new rows are taken to "
            "be those cases again. If they will be new cases, best_score_ and the probabilities "
            "are too confident: drop the repeats, or name each row's case in groups.",
            stacklevel=4,
        )
        return each_alone
    return labelled_cases


def _is_catalogue(counts: Codes) -> bool:
    """Tell draws from a catalogue, whose counts vary by about their mean, from even copies."""
    uneven = counts.var() > counts.mean() / 2
    return counts.mean() > _CATALOGUE_REPEATS and (len(counts) < _SHORT_CATALOGUE or uneven)
