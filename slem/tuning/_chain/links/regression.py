"""The usual link: a softmax regression on the parents' residuals."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from slem._core.types import Codes, Matrix
from slem.tuning._chain.links.base import Link
from slem.tuning._chain.votes import VectorVote
from slem.tuning._layout import normalised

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
