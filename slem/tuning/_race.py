"""Score the learners fold by fold, and drop each from the targets on which it has clearly lost."""

from collections.abc import Iterable, Sequence

import numpy as np

from slem._core.types import Matrix
from slem.tuning._blend import Stack, stack, weigh_without_idle
from slem.tuning._calibration import evidence
from slem.tuning._folds import Fold, validation_rows
from slem.tuning._learners.base import Learner, Task
from slem.tuning._rows import Rows

# A learner that moves a target's scores by less than this share of what the leader does has lost.
# On few rows the blend's ridge spreads the weights, so it takes evidence to fall this far behind.
_LEAST_INFLUENCE = 0.1
_ROUNDING = 1e-6  # the influence of every learner, on a target that no fold has taught yet
_RACED_FOLDS = 2  # a learner that leaves later saves less time than it takes to judge them all
_N_ERRORS = 2  # the benefit of the doubt for an idle learner, which is looked at after every fold


def race(
    learners: Sequence[Learner], task: Task, folds: Iterable[Fold]
) -> tuple[list[Learner], Stack]:
    """Return the learners that stayed in to the end, and their blend.

    `folds` yields the task's folds, perhaps through a progress bar.
    """
    prior = task.rows.prior
    logits: dict[Learner, list[Matrix]] = {learner: [] for learner in learners}
    for fold in folds:
        if 0 < fold.number <= _RACED_FOLDS:
            _drop_losers(logits, task, task.folds[: fold.number])
        logits = {learner: own for learner, own in logits.items() if len(learner.targets)}
        for learner, own in logits.items():
            scores = _with_shares_of_all_rows(learner.out_of_fold_scores(fold), task.rows, fold)
            own.append(evidence(scores, prior, learner.softness, task.rows.layout))
    return list(logits), stack(_joined(logits), prior, task.rows[validation_rows(task.folds)])


def _with_shares_of_all_rows(scores: Matrix, rows: Rows, fold: Fold) -> Matrix:
    """Rescale a fold's scores (n, s) as if its training rows had the class shares of all the rows.

    A class that is rare among those rows is common among the fold's validation rows. Left in the
    scores, that mirror image would pass for skill. A class that the fold never saw scores 0.
    """
    train = rows[fold.train]
    is_seen = train.V.getnnz(axis=0) > 0
    return np.asarray(scores * (is_seen * rows.prior / train.prior))


def _joined(logits: dict[Learner, list[Matrix]]) -> Matrix:
    """Join each learner's folds as (L, n, s), with no evidence on a target that it has lost."""
    joined = []
    for learner, own in logits.items():
        layout = learner.task.rows.layout
        is_in = layout.spread(np.isin(np.arange(len(layout.sizes)), learner.targets))
        joined.append(is_in * np.vstack(own))
    return np.array(joined)


def _drop_losers(logits: dict[Learner, list[Matrix]], task: Task, done: Sequence[Fold]) -> None:
    """Judge the learners by a blend of the folds that are done."""
    if len(logits) < 2:
        return
    prior = task.rows.prior
    joined = _joined(logits)
    weights, _ = weigh_without_idle(joined, prior, task.rows[validation_rows(done)], _N_ERRORS)
    influence = weights * np.sqrt(task.rows.layout.sums(prior * joined.var(axis=1)))
    has_lost = influence + _ROUNDING < _LEAST_INFLUENCE * influence.max(axis=0)
    for learner, lost in zip(logits, has_lost, strict=True):
        learner.drop(lost)
