"""Decide which rows are copies of one another, and so must be held out together."""

import warnings

import numpy as np

from slem._core.types import Codes, Features
from slem.tuning._equal_rows import log_chance_of_equal_rows, number_rows, share_of_equal_pairs

_FEWEST_CASES = 10  # fewer could not fill the folds
_BEYOND_CHANCE = 3  # times the equal pairs that independent columns would give
_MOST_DISAGREEMENT = 0.2  # the share of repeated cases whose labels may differ, among copies
# Related columns make equal rows likelier than independent ones do, but they seldom take half of
# the surprise, which is the negative logarithm of that chance.
_FAR_BEYOND_CHANCE = 1.9
_WORTH_A_WARNING = 0.25  # the share of rows that repeat an earlier one
_SHORT_CATALOGUE = 30  # cases
_MOST_NEW_CASES = 0.1  # the share of rows whose case occurs once, in draws from a catalogue


def find_copies(X: Features, Y: Codes) -> Codes:
    """Number the rows so that a row and its copies, and no others, share a number.

    The table cannot tell whether new rows will be new cases or the old ones again. So where that
    matters, a warning says which was assumed.
    """
    each_alone = np.arange(len(Y))
    cases = number_rows(X)
    counts = np.bincount(cases)
    if not _FEWEST_CASES <= len(counts) < len(Y) or _recur_by_nature(X, Y, cases):
        return each_alone
    if len(Y) - len(counts) < _WORTH_A_WARNING * len(Y):
        return cases
    found = f"The {len(Y)} rows hold only {len(counts)} different cases, and new rows are taken to "
    if _is_catalogue(counts):
        warnings.warn(
            f"{found}be those cases again. If they will be new cases, best_score_ and the "
            "probabilities are too confident: name each row's case, as in fit(X, y, groups=case).",
            stacklevel=5,
        )
        return each_alone
    warnings.warn(
        f"{found}be new cases, so equal rows are held out together. If the same cases will come "
        "again, let the model learn them by heart with fit(X, y, groups=range(len(y))). To agree, "
        "name each row's case in groups.",
        stacklevel=5,
    )
    return cases


def _recur_by_nature(X: Features, Y: Codes, cases: Codes) -> bool:
    """Tell whether the features have so few values that unrelated rows would be equal as often."""
    surprise = -np.log(share_of_equal_pairs(cases))
    surprise_if_independent = -log_chance_of_equal_rows(X)
    if surprise_if_independent > _FAR_BEYOND_CHANCE * surprise:
        return False
    disagreements = number_rows(np.column_stack([cases, Y])).max() - cases.max()
    labels_differ = disagreements > _MOST_DISAGREEMENT * np.sum(np.bincount(cases) > 1)
    return bool(labels_differ or surprise_if_independent <= surprise + np.log(_BEYOND_CHANCE))


def _is_catalogue(counts: Codes) -> bool:
    """Tell draws from a catalogue, whose counts vary by about their mean, from even copies.

    The share of rows whose case occurs once estimates how many new rows will be new cases (Good).
    """
    is_uneven = counts.var() > counts.mean() / 2
    few_are_new = np.sum(counts == 1) < _MOST_NEW_CASES * counts.sum()
    return bool(few_are_new and (is_uneven or len(counts) < _SHORT_CATALOGUE))
