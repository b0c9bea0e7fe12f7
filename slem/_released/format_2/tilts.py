"""Solve the regressions of all of a chain's links as one problem.

Chapter 17 states the regression, and fits one link by itself. One problem for all of them finds the
same answers without a call of the optimiser for each target.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from slem._core.types import Matrix
from slem.tuning._descent import minimise

_POWER_RIDGE, _TRUST_RIDGE = 20.0, 5.0


class Tilts:
    """Softmax regressions with the scores: power log_p + trust opinion + R Theta, all (n, s).

    Theta has a block for each pair of targets (parent, child) that `linked` (q, q) marks. They
    learn from the `rows` that are not set `aside`. The unknowns lie in one vector: q changes of
    power, q trusts, and the entries of Theta's blocks. `owner` names the target of each.
    """

    def __init__(
        self, rows: Any, aside: Any, log_p: Matrix, opinion: Matrix, R: Matrix, linked: Any
    ) -> None:
        self.layout, self.aside, self.linked = rows.layout, aside, linked
        targets = np.arange(len(linked))
        used = self.layout.spread(self.layout.spread(linked).T).T
        self.sources, self.sinks = (np.flatnonzero(used.any(axis=axis)) for axis in (1, 0))
        self.used = used[np.ix_(self.sources, self.sinks)]
        children = self.layout.spread(targets)[self.sinks][self.used.nonzero()[1]]
        self.owner = np.concatenate([targets, targets, children])
        logs, R = np.array([log_p, opinion], np.float32), R[:, self.sources].astype(np.float32)
        self.learn, self.judge = ((rows[at], logs[:, at], R[at]) for at in (~aside, aside))
        self.latest, self.kept = np.zeros(len(self.owner)), np.zeros(len(self.owner))

    def _unpack(self, unknowns: Matrix) -> tuple[Matrix, Matrix]:
        q = len(self.linked)
        Theta = np.zeros(self.used.shape, np.float32)
        Theta[self.used] = unknowns[2 * q :]
        return np.array([1 + unknowns[:q], unknowns[q : 2 * q]]), Theta

    def _log_p(self, unknowns: Matrix, logs: Any, R: Any) -> Matrix:
        factors, Theta = self._unpack(unknowns)
        scores = np.einsum("ls,lns->ns", self.layout.spread(factors).astype(np.float32), logs)
        scores[:, self.sinks] += R @ Theta
        return np.asarray(self.layout.log_softmax(scores))

    def losses(self) -> Matrix:
        """Return the latest fit's losses, (n, q): those of the rows aside, and 0 for the others."""
        (rows, *inputs), losses = self.judge, np.zeros((len(self.aside), len(self.linked)))
        losses[self.aside] = rows.losses(self._log_p(self.latest, *inputs))
        return losses

    def fit(self, ridges: Matrix) -> None:
        """Fit with a ridge weight for each target's Theta."""
        (rows, logs, R), q = self.learn, len(self.linked)
        ridge = np.append(np.repeat([_POWER_RIDGE, _TRUST_RIDGE], q), ridges[self.owner[2 * q :]])

        def by_unknown(slopes: Matrix, logs: Any, R: Any) -> Matrix:
            by_factor = self.layout.sums(np.einsum("ns,lns->ls", slopes, logs))
            return np.append(by_factor, (R.T @ slopes[:, self.sinks])[self.used])

        def objective(unknowns: Matrix) -> tuple[float, Matrix]:
            log_p, pull = self._log_p(unknowns, logs, R), ridge * unknowns
            value = rows.losses(log_p).sum() + pull @ unknowns / 2
            return value, by_unknown(rows.slopes(log_p), logs, R) + pull

        p = np.exp(logs[0])
        spread = p * (1 - p) * rows.weights[:, None].astype(np.float32)
        curvature = by_unknown(spread, logs**2, R**2) + ridge
        self.latest = minimise(objective, self.latest, curvature, tol=3e-5)

    def keep(self, targets: Any) -> None:
        """Keep the latest fit for the targets in a mask."""
        self.kept = np.where(targets[self.owner], self.latest, self.kept)

    def links(self) -> list[tuple[dict[int, tuple[slice, Matrix]], float, float]]:
        """Return what each target kept: its parents' columns and blocks, its power and trust."""
        (powers, trusts), Theta = self._unpack(self.kept)
        starts, sizes = self.layout.starts, self.layout.sizes
        tops, lefts = np.searchsorted(self.sources, starts), np.searchsorted(self.sinks, starts)
        parents: list[dict[int, tuple[slice, Matrix]]] = [{} for _ in sizes]
        for a, j in np.argwhere(self.linked).tolist():
            block = Theta[tops[a] : tops[a] + sizes[a], lefts[j] : lefts[j] + sizes[j]]
            parents[j][a] = self.layout.block(a), block.astype(float)
        return list(zip(parents, powers.tolist(), trusts.tolist(), strict=True))


def fit_on_thirds(problems: Sequence[Tilts], ridges: Matrix) -> Matrix:
    """Lower each target's ridge weight for as long as the rows set aside gain by it.

    The last problem sets none aside, and is fitted with the weights chosen. Return how much of each
    label's loss (n, q) the regressions removed while its row was aside.
    """
    *trials, final = problems
    plain = np.sum([trial.losses() for trial in trials], axis=0)
    least, chosen = np.full(plain.shape, np.inf), np.zeros(plain.shape[1])
    going = np.ones(len(chosen), dtype=bool)
    for ridge in ridges:
        for trial in trials:
            trial.fit(np.where(going, ridge, chosen))
        losses = np.sum([trial.losses() for trial in trials], axis=0)
        going &= losses.sum(axis=0) < least.sum(axis=0) - 0.1
        least[:, going], chosen[going] = losses[:, going], ridge
        for trial in trials:
            trial.keep(going)
        if not going.any():
            break
    final.fit(chosen)
    final.keep(chosen > 0)
    return np.asarray(plain - least)
