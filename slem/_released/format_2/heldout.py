"""Which rows may judge a choice: folds of whole subjects, leave-one-out in closed form, and the
calibration of held-out scores. Rows may have weights, and their labels may have gaps.

Kept for the notebooks that import it and the stored models that name it. `fit` no longer runs it.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, optimize

from slem._core.types import Codes, Features, Matrix
from slem._released.format_2.repeats import by_size, number_rows, pairs_by_chance
from slem.tuning._layout import Layout


@dataclass(frozen=True)
class Rows:
    """The labels of some rows, with what is needed to judge on them."""

    Y: Codes  # (m, q) class numbers, and -1 for a gap
    weights: Matrix  # (m,) how much each row counts
    subjects: Codes  # (m,) rows with one number are held out together
    layout: Layout  # where each target's classes lie among s columns

    @classmethod
    def of(cls, Y: Codes, weights: Matrix | None = None, subjects: Codes | None = None) -> "Rows":
        """Describe Y. By default each row has weight 1, and is a subject of its own."""
        weights = np.ones(len(Y)) if weights is None else weights
        # Uneven weights tell us less, so they are scaled to sum to the effective number of rows.
        weights = (weights * weights.sum() / (weights @ weights)).clip(1e-6)
        subjects = np.arange(len(Y)) if subjects is None else subjects
        return cls(Y, weights, subjects, Layout(Y.max(axis=0) + 1))

    def __getitem__(self, rows: Any) -> "Rows":
        return Rows(self.Y[rows], self.weights[rows], self.subjects[rows], self.layout)

    def only(self, targets: Any) -> "Rows":
        """Keep some of the targets."""
        layout = Layout(self.layout.sizes[targets])
        return Rows(self.Y[:, targets], self.weights, self.subjects, layout)

    @cached_property
    def V(self) -> Any:
        """The one-hot form of Y, as a sparse (m, s). A gap leaves its block empty."""
        return self.layout.one_hot(self.Y)

    @cached_property
    def prior(self) -> Matrix:
        """Each class's share of its target, (s,), as if one more row had been spread evenly."""
        counts = self.V.T @ self.weights + 1 / self.layout.spread(self.layout.sizes)
        return np.asarray(counts / self.layout.spread(self.layout.sums(counts)))

    def losses(self, log_p: Matrix) -> Matrix:
        """Return each label's weighted log loss (equation 15.4), as (m, q), and 0 for a gap."""
        return -self.weights[:, None] * self.layout.pick(log_p, self.Y)

    def slopes(self, log_p: Matrix) -> Matrix:
        """Return the gradient of the summed losses in the softmax's inputs: w (p - v), (m, s)."""
        slopes = np.exp(log_p)
        slopes *= self._counted
        slopes -= self._wanted
        return slopes

    @cached_property
    def _counted(self) -> Any:
        known = self.layout.spread((self.Y >= 0) * self.weights[:, None])
        return np.asfortranarray(known, np.float32)  # the order that log_softmax returns

    @cached_property
    def _wanted(self) -> Matrix:
        return self._counted * self.V.toarray(order="F")


class Fold(NamedTuple):
    """The rows that a model may learn from, and the rows that then judge it."""

    train: Codes
    judges: Codes


def deal_folds(rows: Rows, rng: np.random.Generator) -> list[Fold]:
    """Deal whole subjects into five folds, or ten if labels are few, spreading classes evenly.

    A large table yields only as many folds as it takes to have 3,000 judges, and 1,000 known labels
    of each target among them.
    """
    _, first, subjects = np.unique(rows.subjects, return_index=True, return_inverse=True)
    if len(first) < 2:
        raise ValueError("groups has a single value, so no group is left to hold out.")
    if np.bincount(subjects).max() > 0.7 * len(subjects):
        message = "One group holds most of the rows, so too few others are left to judge it fairly."
        warnings.warn(message, stacklevel=4)
    n_folds = min(len(first), max(10 if rows.Y.size < 2500 else 5, len(subjects) // 6000))
    by_size = np.argsort(rows.layout.sizes, kind="stable")
    order = np.lexsort([rng.random(len(first)), *rows.Y[first].T[by_size]])
    pile = np.argsort(order)[subjects] % n_folds
    folds = []
    for number in range(n_folds):
        folds.append(Fold(np.flatnonzero(pile != number), np.flatnonzero(pile == number)))
        judged = rows.Y[pile <= number]
        if len(judged) >= 3000 and ((judged >= 0).sum(axis=0).min() >= 1000 or number >= 4):
            break
    return folds


def all_judges(folds: Sequence[Fold]) -> Codes:
    """List the judges of all the folds, in the order that their held-out scores have."""
    return np.concatenate([fold.judges for fold in folds])


def held_out_prior(rows: Rows, folds: Sequence[Fold]) -> Matrix:
    """Give each judge the class shares of its fold's training rows, as (n, s)."""
    return np.vstack([np.tile(rows[train].prior, (len(judges), 1)) for train, judges in folds])


def find_copies(X: Features, Y: Codes) -> Codes:
    """Number the rows so that a row and its copies, and no others, share a number.

    Equal rows count as copies unless they seem to recur by nature, as new rows then will too.
    """
    alone, same_features = np.arange(len(Y)), number_rows(X)
    counts = np.bincount(same_features)
    if not 10 <= len(counts) < len(Y):
        return alone
    same_rows = number_rows(np.column_stack([same_features, Y]))
    labels_differ = same_rows.max() - same_features.max() > 0.2 * np.sum(counts > 1)
    if labels_differ or counts @ (counts - 1) / 2 <= 3 * pairs_by_chance(X):
        return alone
    if counts.mean() > 6 and (len(counts) < 30 or counts.var() > counts.mean() / 2):
        warnings.warn(
            f"The {len(Y)} rows hold only {len(counts)} different cases, and new rows are taken to "
            "be those cases again. If they will be new cases, best_score_ and the probabilities "
            "are too confident: drop the repeats, or name each row's case in groups.",
            stacklevel=4,
        )
        return alone
    return same_rows


def leave_out_errors(K: Matrix, V: Matrix, alphas: Matrix, rows: Rows) -> Matrix:
    """Return kernel ridge's mean squared error on each subject left out in turn, for each alpha.

    K is (m, m) and V is (m, s). One eigendecomposition serves them all (equations 15.2 and 15.3).
    """
    root = np.sqrt(rows.weights)  # a weighted fit is a plain one on rows scaled by this
    values, Q = linalg.eigh(root[:, None] * K * root, driver="evd")
    V = root[:, None] * V
    turned_V, turned_root = Q.T @ V, Q.T @ root
    errors = np.zeros(len(alphas))
    for at, alpha in enumerate(alphas):
        scaled = Q / (values + alpha)
        g = scaled @ turned_root
        B = scaled @ turned_V - np.outer(g, g @ V) / (g @ root)
        for own in by_size(rows.subjects):  # each row of `own` lists one subject's rows
            C = scaled[own] @ Q[own].mT - g[own][..., None] * g[own][:, None] / (g @ root)
            errors[at] += np.sum((np.linalg.inv(C) @ B[own]) ** 2)
    return errors / rows.weights.sum()


def evidence(scores: Matrix, prior: Matrix, softness: float, layout: Layout) -> Matrix:
    """Say how far scores (n, s) favour each class over its prior share (equation 15.5).

    A score of NaN stands for no opinion.
    """
    noise = softness * np.sqrt(layout.spread(layout.sizes) * prior)
    return np.nan_to_num(np.arcsinh(scores / noise) - np.arcsinh(prior / noise), copy=False)


class Calibration(NamedTuple):
    """The two numbers of equation 15.6, and the log loss that they reach."""

    loss: float
    softness: float
    sharpness: float


def calibrate(scores: Matrix, prior: Matrix, rows: Rows) -> Calibration:
    """Find the softness and sharpness that give held-out scores (n, s) the least log loss."""

    def best_with(softness: float) -> Calibration:
        start, push = np.log(prior), evidence(scores, prior, softness, rows.layout)
        found = optimize.minimize_scalar(
            lambda sharpness: rows.losses(rows.layout.log_softmax(start + sharpness * push)).sum(),
            bounds=(0, 8),
            options={"xatol": 0.05},
        )
        return Calibration(float(found.fun), softness, float(found.x))

    return min(map(best_with, (1e-4, 0.003, 0.02, 0.08, 0.3)))


def total_and_error(gains: Matrix, subjects: Codes) -> tuple[Matrix, Matrix]:
    """Add up each column of the rows' gains (n, ...): return the totals and standard errors."""
    _, subjects = np.unique(subjects, return_inverse=True)
    each = np.zeros((subjects.max() + 1, *gains.shape[1:]))
    np.add.at(each, subjects, gains)
    return each.sum(axis=0), each.std(axis=0) * np.sqrt(len(each))
