"""Fit a chain to the blend's out-of-fold probabilities.

The links learn from the validation rows, where the residuals are as large as on new rows. Each
target gets no link, a regression or a lookup: whichever does clearly best on rows set aside.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from slem._core.types import Codes, Mask, Matrix
from slem.tuning._chain.chain import Chain, Link
from slem.tuning._chain.common_vectors import VectorList, without_unlisted_vectors
from slem.tuning._chain.gaps import refit_with_gaps_filled
from slem.tuning._chain.lookups import Lookup, candidate_parents, fit_lookups, with_best_pooling
from slem.tuning._chain.parents import choose_parents, class_positions
from slem.tuning._chain.regressions import Inputs, Regression, Regressions, cross_validate
from slem.tuning._chain.votes import VectorVote, make_votes
from slem.tuning._folds import Fold, validation_rows
from slem.tuning._rows import Rows

_PARTS = 3  # of the validation rows, each of which is set aside once
# By how many standard errors a link must lower the loss of the rows aside.
_REGRESSION_Z = 0.5
_LOOKUP_Z = 2  # it has to beat the regression, and it shuts out all other parents
_LEAST_GAIN = 0.1  # in log loss, so that rounding alone keeps no link


class Trial(NamedTuple):
    """Some of the validation rows, and a chain whose coefficients were fitted without them."""

    aside: Mask
    chain: Chain
    log_p: Matrix


def fit_chain(
    rows: Rows,
    folds: Sequence[Fold],
    log_p: Matrix,
    lists: Sequence[VectorList],
    rng: np.random.Generator,
) -> tuple[Chain, list[Trial]]:
    """Fit a chain to the out-of-fold log_p, which also has columns for the listed vectors."""
    log_p = without_unlisted_vectors(rows, folds, log_p, lists)
    held_out = validation_rows(folds)
    validation = rows[held_out]
    asides = _set_aside(validation)
    order = _order(rows)
    votes = make_votes(lists, order, rows.layout)
    choice = _Choice(order, asides, log_p, validation)

    inputs = Inputs.of(validation, log_p, votes)
    problems = [_regressions(inputs, order, aside) for aside in asides]
    *with_rows_aside, final = problems
    ridges, losses = cross_validate(with_rows_aside)
    final.fit(ridges)
    final.keep(np.ones(len(ridges), dtype=bool))
    choice.offer_regressions(problems, losses, votes)
    for target, parents in candidate_parents(rows, order, rng):
        choice.offer_lookups(target, *fit_lookups(target, parents, rows, held_out, asides, log_p))

    *trials, (_, chain, _) = (choice.trial(number) for number in range(len(asides)))
    if (validation.Y < 0).any():
        chain = refit_with_gaps_filled(
            chain, validation, log_p, votes, ridges, final.positions, rng
        )
    return chain, [trial for trial in trials if trial.aside.any()]


def _set_aside(validation: Rows) -> Mask:
    """Mark the subjects that each split sets aside. The last split is the final one, with none."""
    _, subjects = np.unique(validation.subjects, return_inverse=True)
    return np.asarray(subjects % _PARTS == np.arange(_PARTS + 1)[:, None])


def _order(rows: Rows) -> Codes:
    """Put the targets with the fewest gaps first, and among those the ones with most classes.

    A question that is skipped after some answer then learns from that answer, not the reverse.
    """
    n_gaps = (rows.Y < 0).sum(axis=0)
    return np.lexsort([-rows.layout.sizes, n_gaps])


def _regressions(inputs: Inputs, order: Codes, aside: Mask) -> Regressions:
    layout = inputs.rows.layout
    R = (inputs.R * np.sqrt(inputs.rows.weights)[:, None])[~aside]
    is_parent = choose_parents(R, layout, order, len(aside))
    return Regressions(inputs, aside, is_parent, class_positions(R, layout, is_parent))


class _Choice:
    """The best links so far, for every split, and the losses of the labels while aside."""

    def __init__(self, order: Codes, asides: Mask, log_p: Matrix, validation: Rows) -> None:
        self.asides = asides
        self.log_p = log_p
        self.validation = validation
        self.losses = validation.losses(log_p)
        unlinked = {j: Regression(validation.layout.block(j)) for j in order.tolist()}
        self.links: list[dict[int, Link]] = [dict(unlinked) for _ in asides]

    def _is_clearly_better(self, gains: Matrix, least_z: float) -> Mask:
        gain, error = self.validation.total_and_error(gains)
        return gain > least_z * error + _LEAST_GAIN

    def offer_regressions(
        self, problems: Sequence[Regressions], losses: Matrix, votes: Mapping[int, VectorVote]
    ) -> None:
        is_better = self._is_clearly_better(self.losses - losses, _REGRESSION_Z)
        self.losses[:, is_better] = losses[:, is_better]
        for links, problem in zip(self.links, problems, strict=True):
            links.update(problem.links(is_better, votes))

    def offer_lookups(self, target: int, lookups: Sequence[Lookup], losses: Matrix) -> None:
        if self._is_clearly_better(self.losses[:, target] - losses, _LOOKUP_Z):
            self.losses[:, target] = losses
            for links, lookup in zip(self.links, lookups, strict=True):
                links[target] = lookup

    def trial(self, number: int) -> Trial:
        """Make one split's chain, and let each lookup inform its parent."""
        links = self.links[number]
        aside = self.asides[number]
        log_p = self.log_p[~aside]
        for target, link in reversed(links.items()):
            if isinstance(link, Lookup):
                links[target] = with_best_pooling(link, log_p, self.validation[~aside])
                log_p = links[target].inform_parents(log_p)
        return Trial(aside, Chain(links, self.validation.layout), self.log_p[aside])
