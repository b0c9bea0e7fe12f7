"""Deal the rows into folds, each with training rows and validation rows."""

import warnings
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from slem._core.dependence import deal
from slem._core.exceptions import DependenceWarning
from slem._core.labels import GAP
from slem._core.spelling import listing
from slem._core.types import Codes
from slem.tuning._rows import Rows

_USUAL_FOLDS = 5
MOST_VALIDATION_ROWS = 6000  # in one fold, roughly; more would take time and settle nothing
_ENOUGH_VALIDATION_ROWS = 1500  # for the few numbers that the blend and the chain fit
_ENOUGH_KNOWN_LABELS = 1000  # of each target, among those rows
_ENOUGH_SUBJECTS = 10  # among those rows; one or two long runs would not speak for the table
_OVERSIZED_GROUP = 0.7  # as a share of the rows
_EPISODE = 10  # rows; fewer of a rare class may share a fold by chance


class Fold(NamedTuple):
    """The rows that a model may learn from, and the rows that it is then scored on."""

    number: int
    train: Codes
    validation: Codes


def deal_folds(rows: Rows, rng: np.random.Generator) -> list[Fold]:
    """Deal whole subjects into folds, spreading the classes evenly.

    A large table yields only as many of its folds as it takes to have enough validation rows.
    """
    n_folds = max(_USUAL_FOLDS, len(rows) // MOST_VALIDATION_ROWS)
    fold_of_row = deal(rows.subjects, rows.Y, n_folds, rng)
    if np.bincount(rows.subjects).max() > _OVERSIZED_GROUP * len(rows):
        message = "One group holds most of the rows, so too few others are left to judge it fairly."
        warnings.warn(message, DependenceWarning, stacklevel=4)

    folds = []
    for number in range(fold_of_row.max() + 1):
        held_out = fold_of_row == number
        folds.append(Fold(number, np.flatnonzero(~held_out), np.flatnonzero(held_out)))
        if _are_enough(rows[fold_of_row <= number], len(folds)):
            break
    return folds


def _are_enough(validation: Rows, n_folds: int) -> bool:
    """Tell whether these validation rows suffice, or more folds should be made."""
    fewest_known = (validation.Y >= 0).sum(axis=0).min()
    n_subjects = len(np.unique(validation.subjects))
    is_varied = fewest_known >= _ENOUGH_KNOWN_LABELS and n_subjects >= _ENOUGH_SUBJECTS
    return len(validation) >= _ENOUGH_VALIDATION_ROWS and (is_varied or n_folds >= _USUAL_FOLDS)


def warn_of_single_episodes(rows: Rows, folds: Sequence[Fold], names: Iterable[Hashable]) -> None:
    """Name the targets that vary only within one fold, where no learner can earn a weight."""

    def varies_only_in(y: Codes, fold: Fold) -> bool:
        seen = np.setdiff1d(y[fold.train], GAP)
        return len(seen) == 1 and np.sum((y != GAP) & (y != seen[0])) >= _EPISODE

    targets = zip(names, rows.Y.T, strict=True)
    if found := [name for name, y in targets if any(varies_only_in(y, fold) for fold in folds)]:
        warnings.warn(
            f"Target {listing(found)} varies only within rows that are held out together, as in "
            "one episode or at one site. That cannot show what predicts it, so expect its "
            "commonest class. If the rows are independent cases, pass groups=range(len(y)).",
            DependenceWarning,
            stacklevel=4,
        )


def validation_rows(folds: Sequence[Fold]) -> Codes:
    """List the validation rows of all the folds, in the order of their out-of-fold scores."""
    return np.concatenate([fold.validation for fold in folds])
