"""Stacking: weigh the learners' evidence on the validation rows, target by target.

A target's log probabilities are its log prior plus the weighted evidence, through a softmax. They
are then calibrated.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from slem._core.types import Features, Matrix
from slem.tuning._calibration import beta_calibrated, evidence, fit_beta, fit_logits
from slem.tuning._layout import Layout
from slem.tuning._learners.base import Learner, Model
from slem.tuning._rows import Rows
from slem.tuning._scales import Scale

_RIDGE_TOGETHER = 10  # draws a learner's weights for the targets towards their mean
_RIDGE_TO_EVEN = 20  # draws those means together: a few rows cannot pick a winner
_RIDGE_TO_ZERO = 2  # on those means: a few rows should not make a learner certain
_NEGLIGIBLE = 0.003  # a learner that saves less of the log loss than this is not worth its time


class Term(NamedTuple):
    """One learner in a blend."""

    scale: Scale
    model: Model
    softness: float
    weights: Matrix  # one a target


@dataclass(frozen=True)
class Blend:
    """The learners that earned a weight, fitted to all the rows. Call it for log p, (n, s)."""

    terms: list[Term]
    prior: Matrix
    layout: Layout
    beta: Matrix | None = None  # the weights of `beta_calibrated`

    def __call__(self, X: Features) -> Matrix:
        scaled = {scale: scale(X) for scale in {term.scale for term in self.terms}}
        total = np.tile(np.log(self.prior), (X.shape[0], 1))
        for term in self.terms:
            scores = term.model(scaled[term.scale])
            logits = evidence(scores, self.prior, term.softness, self.layout)
            total += self.layout.spread(term.weights) * logits
        log_p = self.layout.log_softmax(total)
        return log_p if self.beta is None else beta_calibrated(log_p, self.beta, self.layout)


class Stack(NamedTuple):
    """What the validation rows say about L learners."""

    weights: Matrix  # (L, q)
    beta: Matrix  # (2, q)
    log_p: Matrix  # (n, s) the blend's out-of-fold log probabilities


def stack(logits: Matrix, prior: Matrix, rows: Rows) -> Stack:
    """Weigh L learners' out-of-fold evidence (L, n, s). One that adds next to nothing gets 0."""
    weights, log_p = weigh_without_idle(logits, prior, rows, n_errors=1)
    beta = fit_beta(log_p, rows)
    return Stack(weights, beta, beta_calibrated(log_p, beta, rows.layout))


def weigh_without_idle(
    logits: Matrix, prior: Matrix, rows: Rows, n_errors: float
) -> tuple[Matrix, Matrix]:
    """Fit the weights, then do without the lightest learners for as long as they are idle.

    A learner is idle if what it saves is negligible even with `n_errors` standard errors added.
    """
    even = np.full((len(logits), len(rows.layout.sizes)), 1 / max(1, len(logits)))
    weights, log_p = fit_weights(logits, prior, rows, even)
    full_losses = rows.losses(log_p).sum(axis=1)
    kept = np.ones(len(logits), dtype=bool)
    for learner in np.argsort(weights.sum(axis=1), kind="stable"):
        others = kept & (np.arange(len(kept)) != learner)
        other_weights, other_log_p = fit_weights(logits[others], prior, rows, weights[others])
        rise, error = rows.total_and_error(rows.losses(other_log_p).sum(axis=1) - full_losses)
        if rise + n_errors * error >= _NEGLIGIBLE * full_losses.sum():
            break
        kept = others
        log_p = other_log_p
        weights[learner] = 0
        weights[others] = other_weights
    return weights, log_p


def fit_weights(logits: Matrix, prior: Matrix, rows: Rows, start: Matrix) -> tuple[Matrix, Matrix]:
    """Weigh L learners' evidence (L, n, s). Return the weights (L, q), and log p (n, s)."""
    return fit_logits(logits, np.log(prior), rows, start, _ridges)


def _ridges(weights: Matrix) -> tuple[float, Matrix]:
    """Return the penalty on the weights (L, q), and its gradient."""
    means = weights.mean(axis=1, keepdims=True)
    on_means = _RIDGE_TO_EVEN * (means - means.sum() / max(1, len(means))) + _RIDGE_TO_ZERO * means
    gradient = _RIDGE_TOGETHER * (weights - means) + on_means / weights.shape[1]
    return float(np.vdot(gradient, weights)) / 2, gradient


def fit_blend(learners: Sequence[Learner], stacked: Stack, rows: Rows) -> Blend:
    """Fit each learner that earned a weight to all the rows."""
    terms = []
    for learner, weights in zip(learners, stacked.weights, strict=True):
        learner.drop(weights == 0)
        learner.weight = weights.mean()
        if len(learner.targets):
            terms.append(Term(learner.scale, learner.fit_all(), learner.softness, weights))
    return Blend(terms, rows.prior, rows.layout, stacked.beta)
