"""The labels of some rows, with their weights and subjects, and the log loss on them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slem._core.types import Codes, Mask, Matrix, Sparse
from slem.tuning._layout import Layout

_LEAST_WEIGHT = 1e-6  # a kernel divides by each row's weight


@dataclass(frozen=True)
class Rows:
    """The labels of some rows. Index it to pick rows."""

    Y: Codes  # (m, q) class numbers, and -1 for a gap
    weights: Matrix  # (m,) how much each row counts
    subjects: Codes  # (m,) rows with one number are held out together
    layout: Layout

    @classmethod
    def of(cls, Y: Codes, weights: Matrix | None = None, subjects: Codes | None = None) -> "Rows":
        """Describe Y. By default each row has weight 1, and is a subject of its own."""
        weights = np.ones(len(Y)) if weights is None else weights
        # Uneven weights tell us less, so they are scaled to sum to the effective number of rows.
        weights = weights * weights.sum() / (weights @ weights)
        subjects = np.arange(len(Y)) if subjects is None else subjects
        return cls(Y, weights.clip(_LEAST_WEIGHT), subjects, Layout(Y.max(axis=0) + 1))

    def __len__(self) -> int:
        return len(self.Y)

    def __getitem__(self, rows: Codes | Mask | slice) -> "Rows":
        return Rows(self.Y[rows], self.weights[rows], self.subjects[rows], self.layout)

    def only(self, targets: Codes | list[int] | slice) -> "Rows":
        """Keep some of the targets."""
        layout = Layout(self.layout.sizes[targets])
        return Rows(self.Y[:, targets], self.weights, self.subjects, layout)

    @cached_property
    def V(self) -> Sparse:
        """The one-hot form of Y, (m, s). A gap leaves its block empty."""
        return self.layout.one_hot(self.Y)

    @cached_property
    def prior(self) -> Matrix:
        """Each class's share of its target, (s,), as if one more row had been spread evenly."""
        counts = self.V.T @ self.weights + 1 / self.layout.spread(self.layout.sizes)
        totals = self.layout.spread(self.layout.sums(counts))
        return np.asarray(counts / totals)

    def residuals(self, p: Matrix) -> Matrix:
        """Return the one-hot labels less the probabilities p, as (m, s), and 0 for a gap."""
        return np.asarray(self.V.toarray() - self.layout.spread(self.Y >= 0) * p)

    def losses(self, log_p: Matrix) -> Matrix:
        """Return each label's weighted log loss, as (m, q), and 0 for a gap."""
        return -self.weights[:, None] * self.layout.pick(log_p, self.Y)

    def total_loss(self, log_p: Matrix) -> float:
        """Return the sum of `losses` for finite log_p, in one quick product."""
        return -float(np.vdot(self._weighted_labels.T, log_p.T))

    def loss_gradient(self, log_p: Matrix) -> Matrix:
        """Return the gradient of the summed losses in the softmax's inputs: w (p - v), (m, s)."""
        gradient = np.exp(log_p)
        gradient *= self._label_weights
        gradient -= self._weighted_labels
        return gradient

    @cached_property
    def _label_weights(self) -> Matrix:
        weights = self.layout.spread((self.Y >= 0) * self.weights[:, None])
        return np.asfortranarray(weights, np.float32)  # the order that log_softmax returns

    @cached_property
    def _weighted_labels(self) -> Matrix:
        return self._label_weights * self.V.toarray(order="F")

    def total_and_error(self, gains: Matrix) -> tuple[Matrix, Matrix]:
        """Add up each column of the rows' gains (m, ...): return the totals and standard errors.

        The rows of one subject are a single witness.
        """
        _, subjects = np.unique(self.subjects, return_inverse=True)
        by_subject = np.zeros((subjects.max() + 1, *gains.shape[1:]))
        np.add.at(by_subject, subjects, gains)
        return by_subject.sum(axis=0), by_subject.std(axis=0) * np.sqrt(len(by_subject))
