"""Deal the rows into folds, each with training rows and validation rows."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slem._core.types import Codes
from slem.tuning._rows import Rows

_USUAL_FOLDS = 5
MOST_VALIDATION_ROWS = 6000  # in one fold, roughly; more would take time and settle nothing
_ENOUGH_VALIDATION_ROWS = 2500  # for the few numbers that the blend and the chain fit
_ENOUGH_KNOWN_LABELS = 1000  # of each target, among those rows
_OVERSIZED_GROUP = 0.7  # as a share of the rows


class Fold(NamedTuple):
    """The rows that a model may learn from, and the rows that it is then scored on."""

    number: int
    train: Codes
    validation: Codes


def deal_folds(rows: Rows, rng: np.random.Generator) -> list[Fold]:
    """Deal whole subjects into folds, spreading the classes evenly.

    A large table yields only as many of its folds as it takes to have enough validation rows.
    """
    _, first_rows, subjects = np.unique(rows.subjects, return_index=True, return_inverse=True)
    _check_subjects(subjects)
    n_folds = max(_USUAL_FOLDS, len(rows) // MOST_VALIDATION_ROWS)
    n_folds = min(n_folds, len(first_rows))
    fold_of_row = _place_by_labels(rows[first_rows], rng)[subjects] % n_folds

    folds = []
    for number in range(n_folds):
        held_out = fold_of_row == number
        folds.append(Fold(number, np.flatnonzero(~held_out), np.flatnonzero(held_out)))
        if _are_enough(rows.Y[fold_of_row <= number], len(folds)):
            break
    return folds


def _check_subjects(subjects: Codes) -> None:
    sizes = np.bincount(subjects)
    if len(sizes) < 2:
        raise ValueError("groups has a single value, so no group is left to hold out.")
    if sizes.max() > _OVERSIZED_GROUP * len(subjects):
        message = "One group holds most of the rows, so too few others are left to judge it fairly."
        warnings.warn(message, stacklevel=5)


def _place_by_labels(rows: Rows, rng: np.random.Generator) -> Codes:
    """Return each row's place when sorted by its labels, the target of most classes first."""
    fewest_classes_first = np.argsort(rows.layout.sizes, kind="stable")
    tie_breaker = rng.random(len(rows))
    order = np.lexsort([tie_breaker, *rows.Y.T[fewest_classes_first]])  # the last key leads
    return np.argsort(order)


def _are_enough(Y: Codes, n_folds: int) -> bool:
    """Tell whether these validation labels suffice, or more folds should be made."""
    fewest_known = (Y >= 0).sum(axis=0).min()
    every_target_served = fewest_known >= _ENOUGH_KNOWN_LABELS or n_folds >= _USUAL_FOLDS
    return len(Y) >= _ENOUGH_VALIDATION_ROWS and every_target_served


def validation_rows(folds: Sequence[Fold]) -> Codes:
    """List the validation rows of all the folds, in the order of their out-of-fold scores."""
    return np.concatenate([fold.validation for fold in folds])
