"""Fit the regressions of all of a chain's links as one problem, which saves q - 1 searches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slem._core.types import Mask, Matrix
from slem.tuning._chain.common_vectors import VectorVote
from slem.tuning._chain.links.regression import Effect, Regression
from slem.tuning._descent import minimise
from slem.tuning._rows import Rows

_POWER_RIDGE = 20.0  # draws the power towards 1: the blend is calibrated already
_TRUST_RIDGE = 5.0  # draws the trust towards 0
_THETA_RIDGES = 100 / 5.0 ** np.arange(6)  # from next to no effect, to a rule without exception
_LEAST_GAIN = 0.1  # in log loss, for a lighter ridge to be worth another round
_TOLERANCE = 3e-5


class Inputs(NamedTuple):
    """Some rows' labels, and what the links read on those rows."""

    rows: Rows
    terms: Matrix  # (2, n, s) log p, which the power multiplies, and the vote, which the trust does
    R: Matrix  # the residuals, in the parents' columns


class Regressions:
    """Every target's `Regression`, learned from the rows that are not set `aside`.

    The unknowns lie in one vector: q changes of power, q trusts, and the entries of each Theta.
    """

    def __init__(
        self, rows: Rows, aside: Mask, log_p: Matrix, votes: Matrix, R: Matrix, is_parent: Mask
    ) -> None:
        self.layout = rows.layout
        self.aside = aside
        self.is_parent = is_parent
        self.q = len(is_parent)

        # All the Thetas are blocks of one matrix, which has only the rows and columns in use.
        in_block = self.layout.spread(self.layout.spread(is_parent).T).T
        self.parent_columns = np.flatnonzero(in_block.any(axis=1))
        self.child_columns = np.flatnonzero(in_block.any(axis=0))
        self.in_block = in_block[np.ix_(self.parent_columns, self.child_columns)]

        targets = np.arange(self.q)
        child_of_column = self.layout.spread(targets)[self.child_columns]
        self.child_of_entry = child_of_column[self.in_block.nonzero()[1]]
        self.target_of_unknown = np.concatenate([targets, targets, self.child_of_entry])

        terms: Matrix = np.array([log_p, votes], np.float32)
        R = R[:, self.parent_columns].astype(np.float32)
        self.training = Inputs(rows[~aside], terms[:, ~aside], R[~aside])
        self.validation = Inputs(rows[aside], terms[:, aside], R[aside])
        self.latest = np.zeros(len(self.target_of_unknown))
        self.kept = np.zeros(len(self.target_of_unknown))

    def fit(self, ridges: Matrix) -> None:
        """Fit with a ridge weight for each target's Thetas, starting from the latest fit."""
        rows, terms, R = self.training
        factor_ridges = np.repeat([_POWER_RIDGE, _TRUST_RIDGE], self.q)
        ridge = np.append(factor_ridges, ridges[self.child_of_entry])

        def objective(unknowns: Matrix) -> tuple[float, Matrix]:
            log_p = self._log_p(unknowns, self.training)
            pull = ridge * unknowns
            value = rows.losses(log_p).sum() + pull @ unknowns / 2
            return value, self._by_unknown(rows.loss_gradient(log_p), terms, R) + pull

        p = np.exp(terms[0])
        variance = p * (1 - p) * rows.weights[:, None].astype(np.float32)
        curvature = self._by_unknown(variance, terms**2, R**2) + ridge
        self.latest = minimise(objective, self.latest, curvature, tol=_TOLERANCE)

    def losses(self) -> Matrix:
        """Return the latest fit's losses, (n, q): those of the rows aside, and 0 for the others."""
        losses = np.zeros((len(self.aside), self.q))
        losses[self.aside] = self.validation.rows.losses(self._log_p(self.latest, self.validation))
        return losses

    def keep(self, targets: Mask) -> None:
        """Keep the latest fit of some targets."""
        self.kept = np.where(targets[self.target_of_unknown], self.latest, self.kept)

    def link(self, target: int, vote: VectorVote | None) -> Regression:
        """Return the fit that was kept for a target."""
        (powers, trusts), Thetas = self._unpack(self.kept)
        columns = self.layout.block(target)
        own = np.isin(self.child_columns, self.layout.columns([target]))
        effects = []
        for parent in np.flatnonzero(self.is_parent[:, target]).tolist():
            theirs = np.isin(self.parent_columns, self.layout.columns([parent]))
            Theta = Thetas[np.ix_(theirs, own)].astype(float)
            effects.append(Effect(parent, self.layout.block(parent), Theta))
        return Regression(columns, tuple(effects), powers[target], trusts[target], vote)

    def _unpack(self, unknowns: Matrix) -> tuple[Matrix, Matrix]:
        """Return the powers and trusts (2, q), and the matrix of Thetas."""
        power_changes, trusts, entries = np.split(unknowns, [self.q, 2 * self.q])
        Thetas: Matrix = np.zeros(self.in_block.shape, np.float32)
        Thetas[self.in_block] = entries
        return np.array([1 + power_changes, trusts]), Thetas

    def _log_p(self, unknowns: Matrix, inputs: Inputs) -> Matrix:
        factors, Thetas = self._unpack(unknowns)
        factors = self.layout.spread(factors).astype(np.float32)
        scores = np.einsum("ls,lns->ns", factors, inputs.terms)
        scores[:, self.child_columns] += inputs.R @ Thetas
        return self.layout.log_softmax(scores)

    def _by_unknown(self, by_score: Matrix, terms: Matrix, R: Matrix) -> Matrix:
        """Carry a derivative in the scores (n, s) back to the unknowns."""
        by_factor = self.layout.sums(np.einsum("ns,lns->ls", by_score, terms))
        by_entry = (R.T @ by_score[:, self.child_columns])[self.in_block]
        return np.append(by_factor, by_entry)


def cross_validate(trials: Sequence[Regressions], final: Regressions) -> Matrix:
    """Lower each target's ridge weight while the rows that the trials set aside gain by it.

    Then fit `final` with the weights chosen. Return how much of each label's loss (n, q) the
    regressions removed while its row was aside.
    """
    unlinked = np.sum([trial.losses() for trial in trials], axis=0)
    least = np.full(unlinked.shape, np.inf)
    chosen = np.zeros(final.q)
    searching = np.ones(final.q, dtype=bool)
    for ridge in _THETA_RIDGES:
        for trial in trials:
            trial.fit(np.where(searching, ridge, chosen))
        losses = np.sum([trial.losses() for trial in trials], axis=0)
        searching &= losses.sum(axis=0) < least.sum(axis=0) - _LEAST_GAIN
        least[:, searching] = losses[:, searching]
        chosen[searching] = ridge
        for trial in trials:
            trial.keep(searching)
        if not searching.any():
            break
    final.fit(chosen)
    final.keep(chosen > 0)
    return np.asarray(unlinked - least)
