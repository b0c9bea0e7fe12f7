"""One distribution over class vectors: a chain in which each target's probabilities are moved by
the classes of the targets before it. It ranks whole vectors, and sums over unknown labels.

Kept for the notebooks that import it and the stored models that name it. `fit` no longer runs it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import special
from scipy.sparse.csgraph import connected_components

from slem._core.types import Codes, Matrix
from slem._released.format_2 import walks
from slem._released.format_2.heldout import Fold, Rows, all_judges, total_and_error
from slem._released.format_2.prefixes import Prefixes
from slem._released.format_2.repeats import find_rows, number_rows
from slem._released.format_2.tilts import Tilts, fit_on_thirds
from slem.tuning._layout import Layout, normalised


def _common(Y: Codes, most: int) -> tuple[Codes, Codes, float]:
    """Return up to `most` vectors that over 0.3% of rows have, their counts, and that bar."""
    vectors, counts = np.unique(Y[(Y >= 0).all(axis=1)], return_counts=True, axis=0)
    bar = max([0.003 * len(Y), *np.sort(counts)[-most - 1 : -most]])
    return vectors[counts > bar], counts[counts > bar], bar


def common_vectors(rows: Rows) -> tuple[Codes, Rows]:
    """List the common class vectors, and add a target: which of them a row has, or "another"."""
    (vectors, counts, _), m = _common(rows.Y, 100), len(rows.Y)
    named = any(len(np.unique(column)) == len(vectors) for column in vectors.T)
    if counts.sum() < 0.3 * m or named:  # few rows are common, or one target tells them apart
        return vectors[:0], rows
    lift = np.log(counts / m) - np.log(rows.prior)[vectors + rows.layout.starts].sum(axis=1)
    if len(vectors) > 32 and np.average(lift, weights=counts) < 1:
        vectors = _common(rows.Y, 32)[0]  # a long list is slow, and pays only for tied targets
    if len(vectors) == 0:  # the counts were all equal
        return vectors, rows
    which = np.where((rows.Y >= 0).all(axis=1), find_rows(rows.Y, vectors), -1)
    layout = Layout([*rows.layout.sizes, len(vectors) + 1])
    return vectors, replace(rows, Y=np.column_stack([rows.Y, which]), layout=layout)


def _smoothed(counts: Matrix, log_p: Matrix, doubt: float) -> Matrix:
    """Turn counts (n, w, K) into probabilities that fall back on p (n, K): equation 17.4."""
    return normalised(counts + doubt * np.exp(log_p.clip(-100))[:, None])


def _opinion(common: Prefixes, log_p: Matrix, own: slice, Y: Codes) -> Matrix:
    """Say, in logs, how far the common vectors that begin as Y does favour each class over p."""
    masses = common.masses(np.exp(log_p[:, -common.n_vectors - 1 : -1]), Y)
    return np.log(_smoothed(masses, log_p[:, own], 0.02)) - log_p[:, None, own]


@dataclass(frozen=True)
class Tilt:
    """A link that moves a target's probabilities by its parents' surprises (equation 17.3)."""

    own: slice  # the target's columns
    parents: dict[int, tuple[slice, Matrix]]  # each one's columns, and its Theta
    power: float = 1.0  # the sharpness
    trust: float = 0.0
    common: Prefixes | None = None

    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        """Return the target's probabilities (n, w, K) after each of w beginnings Y (n, w, q)."""
        base, push = self.power * log_p[:, self.own], np.zeros((*Y.shape[:2], 1))
        for parent, (columns, Theta) in self.parents.items():
            base = base - np.exp(log_p[:, columns]) @ Theta
            push = push + Theta.take(Y[..., parent], axis=0)
        scores = (base - base.max(axis=1, keepdims=True))[:, None] + push
        if self.common:
            scores += self.trust * _opinion(self.common, log_p, self.own, Y)
        return normalised(np.exp(scores.clip(-100, 100)))


@dataclass(frozen=True)
class Lookup:
    """A link for a coarse target, whose class follows from that of a fine one."""

    own: slice
    parents: dict[int, tuple[slice, Matrix]]  # the fine target's columns, and the pairs' counts
    share: float = 0.0

    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        ((fine, (_, counts)),) = self.parents.items()
        return _smoothed(counts[Y[..., fine]], log_p[:, self.own], 1e-4)

    def lend(self, log_p: Matrix) -> Matrix:
        """Move the sums of the fine classes part of the way to the coarse target's own view."""
        ((fine, counts),), log_p = self.parents.values(), log_p.copy()
        gaps = log_p[:, self.own] - np.log(np.exp(log_p[:, fine]) @ (counts > 0) + 1e-300)
        moved = log_p[:, fine] + self.share * gaps @ (counts > 0).T
        log_p[:, fine] = special.log_softmax(moved, axis=1)
        return log_p


@dataclass(frozen=True)
class Chain:
    """A distribution over class vectors: a link for each target, in order (equation 17.1)."""

    links: dict[int, Any]
    layout: Layout

    @cached_property
    def groups(self) -> list[Codes]:
        """The sets of linked targets, each in the chain's order. No set depends on another."""
        order, linked = np.array(list(self.links)), np.eye(len(self.links))
        for j, link in self.links.items():
            linked[j, link.common.earlier if getattr(link, "common", None) else [*link.parents]] = 1
        count, group = connected_components(linked, directed=False)
        return [order[group[order] == number] for number in range(count)]

    def informed(self, log_p: Matrix) -> Matrix:
        """Let each coarse target lend its view to its fine one, the coarsest first."""
        for link in reversed(self.links.values()):
            log_p = link.lend(log_p) if isinstance(link, Lookup) else log_p
        return np.ascontiguousarray(log_p)

    def step(self, j: int, log_p: Matrix, given: Codes, Y: Codes) -> Matrix:
        """Return link j's probabilities (n, w, K), with 0 for a class that `given` rules out."""
        p, known = self.links[j](log_p, Y), given[:, j, None, None]
        return p * ((known < 0) | (known == np.arange(p.shape[2]))) if known.max() >= 0 else p


def _nested(rows: Rows, log_p: Matrix, judged: Rows) -> Chain:
    """Order the targets, most classes first. Look up each that follows from an earlier one."""
    layout, links = rows.layout, dict[int, Any]()
    once = np.unique(number_rows(np.column_stack([rows.subjects, rows.Y])), return_index=True)[1]
    V = rows[once].V
    together = (V.T @ V).tocsr()
    for j in np.argsort(-layout.sizes, kind="stable").tolist():
        counts = together[layout.block(j)].toarray().astype(float)
        follows = layout.sums(counts.sum(axis=0) - counts.max(axis=0)) == 0
        repeats = layout.sums((counts - 1).clip(0))  # one of these could have broken the rule
        tested = repeats.sum(axis=0) - repeats.max(axis=0) >= 5
        reached = (layout.sums(counts) > 0).sum(axis=0)  # gaps must hide no class of j altogether
        fine = [a for a in links if follows[a] and tested[a] and reached[a] == reached[j]][-1:]
        parents = {a: (layout.block(a), counts[:, layout.block(a)].T) for a in fine}
        links[j] = (Lookup if fine else Tilt)(layout.block(j), parents)
    for j, link in reversed(links.items()):
        if isinstance(link, Lookup):
            tries = [replace(link, share=share) for share in (0, 0.25, 0.5, 0.75, 1)]
            links[j] = min(tries, key=lambda link: judged.losses(link.lend(log_p)).sum())
            log_p = links[j].lend(log_p)
    return Chain(links, layout)


def _parents(R: Matrix, layout: Layout, allowed: Any) -> Any:
    """Mark (q, q) up to ten parents for each target, whose surprises (n, s) go with its own."""
    lengths = layout.sums(R**2)
    shared = layout.sums(layout.sums((R.T @ R) ** 2).T) - lengths.T @ lengths
    by_luck = np.sqrt(2 * np.outer(shared.diagonal(), shared.diagonal()).clip(0)) / max(1, len(R))
    z = np.where(allowed, shared / (by_luck + 1e-9), 0)  # in standard errors
    return (z > 2) & (z >= np.sort(z, axis=0)[-10:][0])


def _tilts(chain: Chain, log_p: Matrix, judged: Rows, aside: Any, vectors: Codes) -> Any:
    """Set up the regressions of equation 17.3, on the judges that are not set aside."""
    layout, log_p = chain.layout, chain.informed(log_p)
    order = np.array([j for j, link in chain.links.items() if isinstance(link, Tilt)])
    opinion, common = np.zeros((len(log_p), layout.width)), {}
    for at, j in enumerate(order if len(vectors) else []):
        common[j], own = Prefixes(vectors, order[:at], j, layout.sizes[j]), layout.block(j)
        opinion[:, own] = _opinion(common[j], log_p, own, judged.Y[:, None])[:, 0]
    log_p = log_p[:, : layout.width]
    R = judged.V.toarray() - layout.spread(judged.Y >= 0) * np.exp(log_p)  # 0 for a gap
    allowed = np.zeros((len(chain.links), len(chain.links)), dtype=bool)
    allowed[np.ix_(order, order)] = np.tri(len(order), k=-1, dtype=bool).T
    allowed &= np.outer(layout.sizes, layout.sizes) <= 20 * len(R)  # or Theta is beyond learning
    linked = _parents((R * np.sqrt(judged.weights)[:, None])[~aside], layout, allowed)
    return Tilts(judged, aside, log_p, opinion, R, linked), common


def fit_chain(
    rows: Rows, folds: Sequence[Fold], log_p: Matrix, vectors: Codes
) -> tuple[Chain, Any]:
    """Fit a chain to the judges' held-out log_p, which has the columns of `common_vectors`' rows.

    Also return, for each third of the judges: its mask, a chain that never saw it, and its log_p.
    """
    log_p, judges = log_p.copy(), all_judges(folds)
    rows, T = rows.only(slice(vectors.shape[1])), len(vectors)
    if T:  # a vector is common for a judge only if its fold's training rows make it so
        which, bar = find_rows(rows.Y, vectors), _common(rows.Y, T)[2]
        for train, own in folds:
            rare = np.flatnonzero(np.bincount(which[train], minlength=T)[:T] <= bar)
            log_p[np.ix_(np.isin(judges, own), rows.layout.width + rare)] = -np.inf
    judged, everyone = rows[judges], np.arange(len(rows.Y))
    third = np.unique(judged.subjects, return_inverse=True)[1] % 3
    asides = [third == part for part in range(4)]  # the last sets nobody aside
    chains = [_nested(rows[np.delete(everyone, judges[a])], log_p[~a], judged[~a]) for a in asides]
    fits = [_tilts(c, log_p, judged, a, vectors) for c, a in zip(chains, asides, strict=True)]
    gains = fit_on_thirds([tilts for tilts, _ in fits], 100 / 5.0 ** np.arange(6))
    gain, error = total_and_error(gains, judged.subjects)
    for chain, (tilts, common) in zip(chains, fits, strict=True):
        for j, (parents, power, trust) in enumerate(tilts.links()):
            if isinstance(chain.links[j], Tilt) and gain[j] > 0.5 * error[j] + 1e-3:
                chain.links[j] = Tilt(rows.layout.block(j), parents, power, trust, common.get(j))
    return chains[3], [(a, c, log_p[a]) for a, c in zip(asides, chains, strict=True) if a.any()]


def _beam(chain: Chain, group: Codes, log_p: Matrix, given: Codes, rows: Codes, width: int) -> Any:
    """Walk along a group with the likeliest beginnings. Also return the best log left behind."""
    log_p, given, n = log_p[rows], given[rows], len(rows)
    Y, logs, lost = walks.start(given), np.zeros((n, 1)), np.full((n, 1), -np.inf)
    for j in group:
        with np.errstate(divide="ignore"):
            logs = (logs[..., None] + np.log(chain.step(j, log_p, given, Y))).reshape(n, -1)
        kept, dropped = walks.largest(logs, width, -np.inf)
        Y, lost = walks.extended(Y, j, chain.layout.sizes[j], kept), np.maximum(lost, dropped)
        logs = np.take_along_axis(logs, kept, axis=1)
    return Y[..., group], logs, lost


def likeliest(chain: Chain, log_p: Matrix, given: Codes, k: int) -> tuple[Codes, Matrix]:
    """Return the k likeliest vectors (n, k, q) that agree with `given` (n, q), and their logs."""
    log_p, rankings = chain.informed(log_p), []
    for group in chain.groups:
        beam = partial(_beam, chain, group, log_p, given)
        rankings.append((group, *walks.widen(beam, given[:, group], chain.layout.sizes[group], k)))
    return walks.merge_rankings(rankings, given.shape, k)


def _sums(chain: Chain, group: Codes, log_p: Matrix, given: Codes, width: int) -> Any:
    """Walk along a group with weighted beginnings: all of them, or a fair sample."""
    Y, weights = walks.start(given), np.ones((len(log_p), 1))
    found, log_total, sampled = {}, 0.0, np.zeros((1, 1), dtype=bool)
    for j in group:
        p = chain.step(j, log_p, given, Y)
        sums = (weights[:, None] @ p)[:, 0]
        found[j], log_total = normalised(sums), log_total + np.log(sums.sum(axis=1))
        weights = (weights[..., None] * p).reshape(len(p), -1)
        luck = 1 - np.random.default_rng(j).random(weights.shape[1])  # the same for every row
        kept, bar = walks.largest(weights / luck, width, 0.0)
        weights = normalised(np.maximum(np.take_along_axis(weights, kept, axis=1), bar))
        Y, sampled = walks.extended(Y, j, p.shape[2], kept), sampled | (bar > 0)
    for at, j in enumerate(group):  # a label that is given later changes what we believe about j
        if (later := (given[:, group[at + 1 :]] >= 0).any(axis=1)).any():
            counted = walks.tally(Y[..., j], weights, chain.layout.sizes[j])
            found[j][later] = normalised(counted + sampled * found[j] / width)[later]
    return found, log_total


def marginals(chain: Chain, log_p: Matrix, given: Codes) -> tuple[Matrix, Matrix]:
    """Return each class's probability (n, s) once `given` is known, and log P(given), (n,)."""
    log_p, layout = chain.informed(log_p), chain.layout
    p, log_total = np.zeros((len(given), layout.width)), np.zeros(len(given))
    for group in chain.groups:
        for rows, width in walks.by_width(given[:, group], layout.sizes[group]):
            found, logs = _sums(chain, group, log_p[rows], given[rows], width)
            log_total[rows] += logs
            for j in group:
                p[rows, layout.block(j)] = found[j]
    return p, log_total.clip(max=0)
