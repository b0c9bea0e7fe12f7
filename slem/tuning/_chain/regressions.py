"""The usual link: a softmax regression on the parents' residuals.

The regressions of all the targets are fitted as one problem, which saves q - 1 searches.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from slem._core.types import Codes, Mask, Matrix
from slem.tuning._chain.chain import Link
from slem.tuning._chain.unknowns import Coefficients, Unknowns
from slem.tuning._chain.votes import VectorVote
from slem.tuning._descent import minimise
from slem.tuning._layout import normalised
from slem.tuning._rows import Rows

RIDGES = 200 / 8.0 ** np.arange(5)  # from next to no effect, to a rule without exception
_LEAST_GAIN = 0.1  # in log loss, for a lighter ridge to be worth another round
_TOLERANCE = 1e-4
_LARGEST_SCORE = 100  # keeps every probability above 0, and exp from overflowing


class Effect(NamedTuple):
    """How one parent moves the target's scores."""

    parent: int
    columns: slice  # the parent's
    Theta: Matrix  # (the parent's classes, the target's)


@dataclass(frozen=True)
class Regression(Link):
    """softmax(intercepts + power log p + trust vote + Σ r Theta), with a residual r a parent.

    The residual is the parent's one-hot class less its p. Only the unexpected part of a label is
    news: a parent that the features predict moves nothing.
    Without effects or a vote, the link gives the blend's probabilities.
    """

    columns: slice  # the target's
    effects: tuple[Effect, ...] = ()
    intercepts: Matrix | float = 0.0
    power: float = 1.0
    trust: float = 0.0
    vote: VectorVote | None = None

    @property
    def parents(self) -> list[int]:
        voters = self.vote.earlier.tolist() if self.vote else []
        return sorted({*voters, *(effect.parent for effect in self.effects)})

    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        by_row = self.intercepts + self.power * log_p[:, self.columns]
        by_prefix = np.zeros((*Y.shape[:2], 1))
        for parent, columns, Theta in self.effects:
            by_row = by_row - np.exp(log_p[:, columns]) @ Theta
            by_prefix = by_prefix + Theta.take(Y[..., parent], axis=0)
        by_row = by_row - by_row.max(axis=1, keepdims=True)
        scores = by_row[:, None] + by_prefix
        if self.vote:
            scores += self.trust * self.vote(log_p, Y)
        return normalised(np.exp(scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE)))


class Inputs(NamedTuple):
    """Some rows' labels, and what the links read on those rows."""

    rows: Rows
    terms: Matrix  # (2, n, s) log p, which the power multiplies, and the vote, which the trust does
    R: Matrix  # the residuals

    @classmethod
    def of(cls, rows: Rows, log_p: Matrix, votes: Mapping[int, VectorVote]) -> "Inputs":
        """Gather them from the blend's log_p, which also has columns for the listed vectors."""
        own = log_p[:, : rows.layout.width]
        terms: Matrix = np.array([own, np.zeros_like(own)], np.float32)
        for vote in votes.values():
            terms[1, :, vote.columns] = vote(log_p, rows.Y[:, None])[:, 0]
        return cls(rows, terms, rows.residuals(np.exp(own)))

    def pick(self, rows: Mask, unknowns: Unknowns) -> "Inputs":
        """Keep some rows, and the parents' residuals alone."""
        R: Matrix = self.R[np.ix_(rows, unknowns.parent_columns)].astype(np.float32)
        return Inputs(self.rows[rows], self.terms[:, rows], R)


class Regressions:
    """Every target's `Regression`, learned from the rows that are not set `aside`."""

    def __init__(self, inputs: Inputs, aside: Mask, is_parent: Mask, positions: Matrix) -> None:
        self.layout = inputs.rows.layout
        self.aside = aside
        self.is_parent = is_parent
        self.positions = positions
        self.unknowns = Unknowns(self.layout, is_parent, positions)
        self.training = inputs.pick(~aside, self.unknowns)
        self.validation = inputs.pick(aside, self.unknowns)
        self.latest = np.zeros(len(self.unknowns.target_of))
        self.kept = np.zeros(len(self.unknowns.target_of))

    def fit(self, ridges: Matrix) -> None:
        """Fit with a ridge weight for each target, starting from the latest fit."""
        rows, terms, R = self.training
        ridge = self.unknowns.ridges(ridges)

        def objective(vector: Matrix) -> tuple[float, Matrix]:
            log_p = self._log_p(vector, self.training)
            shrinkage = ridge * vector
            value = rows.total_loss(log_p) + float(shrinkage @ vector) / 2
            by_coefficient = self._by_coefficient(rows.loss_gradient(log_p), terms, R)
            return value, self.unknowns.derivative(by_coefficient, order=1) + shrinkage

        p = np.exp(terms[0])
        variance = p * (1 - p) * rows.weights[:, None].astype(np.float32)
        by_coefficient = self._by_coefficient(variance, terms**2, R**2)
        curvature = self.unknowns.derivative(by_coefficient, order=2) + ridge
        lowest = self.unknowns.lowest
        self.latest = minimise(objective, self.latest, curvature, lowest=lowest, tol=_TOLERANCE)

    def losses(self) -> Matrix:
        """Return the latest fit's losses, (n, q): those of the rows aside, and 0 for the others."""
        losses = np.zeros((len(self.aside), len(self.is_parent)))
        losses[self.aside] = self.validation.rows.losses(self._log_p(self.latest, self.validation))
        return losses

    def keep(self, targets: Mask) -> None:
        """Keep the latest fit of some targets."""
        self.kept = np.where(targets[self.unknowns.target_of], self.latest, self.kept)

    def links(self, targets: Mask, votes: Mapping[int, VectorVote]) -> dict[int, Regression]:
        """Return the fits that were kept for some targets."""
        (powers, trusts), intercepts, Thetas = self.unknowns.coefficients(self.kept)
        links = {}
        for target in np.flatnonzero(targets).tolist():
            columns = self.layout.block(target)
            vote = votes.get(target) if trusts[target] > 0 else None
            effects = self._effects(target, Thetas)
            links[target] = Regression(
                columns, effects, intercepts[columns], powers[target], trusts[target], vote
            )
        return links

    def _effects(self, target: int, Thetas: Matrix) -> tuple[Effect, ...]:
        own = _among(self.layout.block(target), self.unknowns.child_columns)
        effects = []
        for parent in np.flatnonzero(self.is_parent[:, target]).tolist():
            columns = self.layout.block(parent)
            theirs = _among(columns, self.unknowns.parent_columns)
            effects.append(Effect(parent, columns, Thetas[theirs, own].astype(float)))
        return tuple(effects)

    def _log_p(self, vector: Matrix, inputs: Inputs) -> Matrix:
        factors, intercepts, Thetas = self.unknowns.coefficients(vector)
        factors = self.layout.spread(factors).astype(np.float32)
        scores = np.einsum("ls,lns->ns", factors, inputs.terms) + intercepts.astype(np.float32)
        scores[:, self.unknowns.child_columns] += inputs.R @ Thetas
        return self.layout.log_softmax(scores)

    def _by_coefficient(self, by_score: Matrix, terms: Matrix, R: Matrix) -> Coefficients:
        """Carry a derivative in the scores (n, s) back to the coefficients."""
        by_factor = self.layout.sums(np.einsum("ns,lns->ls", by_score, terms))
        by_Theta = R.T @ by_score[:, self.unknowns.child_columns]
        return Coefficients(by_factor, by_score.sum(axis=0), by_Theta)


def _among(block: slice, columns: Codes) -> slice:
    """Say where a block of columns lies among some sorted ones."""
    return slice(*np.searchsorted(columns, [block.start, block.stop]))


def cross_validate(trials: Sequence[Regressions]) -> tuple[Matrix, Matrix]:
    """Lower each target's ridge weight while the rows that the trials set aside gain by it.

    Return the weights chosen (q,), and each label's loss (n, q) while its row was aside.
    """
    q = len(trials[0].is_parent)
    least = np.full((len(trials[0].aside), q), np.inf)
    chosen = np.zeros(q)
    searching = np.ones(q, dtype=bool)
    for ridge in RIDGES:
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
    return chosen, least
