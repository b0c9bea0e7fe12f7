# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 17. The joint distribution
#
# Chapter 16 gives each target's probabilities. But exact match asks for the likeliest *class
# vector*, and a user who knows one label will ask what that says about the others. Both need a
# [joint distribution](glossary.md#joint-distribution): a probability for every class vector, even
# one that training never saw.
#
# **After this chapter you can**
#
# - build such a distribution as a chain, one target at a time;
# - learn how targets depend on each other from held-out surprises;
# - rank class vectors and fill in labels, without listing every vector.
#
# We build `slem.joint`. As in chapter 16, the text and pictures come first, and the long cells can
# wait for a second reading.

# %% [markdown] tags=["synopsis"]
# One distribution over class vectors: a chain in which each target's probabilities are moved by the
# classes of the targets before it. It ranks whole vectors, and sums over unknown labels.

# %% tags=["export"]
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import special
from scipy.sparse.csgraph import connected_components

from slem._core.types import Codes, Matrix
from slem._numerics import walks
from slem._numerics.layout import Layout, normalised
from slem._numerics.prefixes import Prefixes
from slem._numerics.repeats import find_rows, number_rows
from slem._numerics.tilts import Tilts, fit_on_thirds
from slem.heldout import Fold, Rows, all_judges, total_and_error

# %% [markdown]
# ## Why not multiply?
#
# Recall chapter 1's ten lookalikes. Four are Chinstraps from Dream, three are Adelies from Biscoe,
# and three are Adelies from Torgersen.

# %%
from figures import joint as figures

truth = np.array([[0.3, 0.0, 0.3], [0.0, 0.4, 0.0]])
product = np.outer(truth.sum(axis=1), truth.sum(axis=0))
islands = ["Biscoe", "Dream", "Torgersen"]
figures.pair_tables(
    {"the truth": truth, "the product of its margins": product}, ["Adelie", "Chinstrap"], islands
)

# %% [markdown]
# The right table multiplies each species' total by each island's, which treats the targets as
# independent. Its favourite, an Adelie from Dream, is not among the ten. The
# [chain rule](glossary.md#chain-rule) mends that exactly: choose a species, and then an island
# *given that species*. For $q$ targets,
#
# $$ P(y \mid x) = P(y_1 \mid x)\; P(y_2 \mid y_1, x) \cdots P(y_q \mid y_1, \dots, y_{q-1}, x) . \tag{17.1} $$
#
# We call each factor a *link*. If each link sums to 1, so does the whole, and if no link says
# "impossible", no class vector is. Chapter 10's chain trained a new classifier for each link. We
# keep chapter 16's probabilities $p_j$, and only *move* them.
#
# ## Moved by surprise
#
# If the measurements already say "Gentoo" for sure, hearing "Gentoo" should change nothing. Only
# the unexpected part of a label is news. For an earlier target $a$, with one-hot vector $v_a$, that
# is its *surprise*:
#
# $$ r_a = v_a - p_a(x) \tag{17.2} $$
#
# For a lookalike that proves to be a Chinstrap, $r = (0, 1) - (0.6, 0.4) = (-0.6, 0.6)$. A small
# matrix $\Theta_{aj}$ turns that into a push on target $j$'s log probabilities:
#
# $$ P(y_j \mid \text{earlier},\, x) = \operatorname{softmax}\Big( \tau_j \log p_j(x) + \sum_{a} \Theta_{aj}^\top\, r_a \Big) \tag{17.3} $$
#
# The sum is over the earlier targets that we choose as $j$'s *parents*, and $\tau_j$ is a sharpness
# near 1. With $\Theta = 0$ we are back at the product. This is a softmax regression, with surprises
# for features. Try it, with a $\Theta$ in which Adelie pushes away from Dream and Chinstrap towards
# it.

# %%
Theta, species, island = np.array([[1, -2, 1], [-1, 2, -1]]), truth.sum(axis=1), truth.sum(axis=0)
link = special.softmax(np.log(island) + (np.eye(2) - species) @ Theta, axis=1)
print((species[:, None] * link).round(2))

# %% [markdown]
# That is close to the true table. We call the labels chosen so far a *beginning* of a class vector.
# In the code below, a link answers for `w` beginnings at once.
#
# ## Two kinds of table that need more
#
# Equation 17.3 is all that most tables need. On a first reading, run this section's cells and go on
# to "Fitting the chain".
#
# **A few kinds of row.** Suppose that five targets merely describe 24 kinds of product. Which
# vector a row has is then far easier to learn than its labels one by one. So, when a short list of
# vectors covers many rows, we add one more target for the learners: *which of these, or another?*
# This is the paper's grouping, with a single group.


# %% tags=["export"]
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


# %% [markdown]
# A link can then ask for a second opinion: among the listed vectors that begin with the labels so
# far, add up the learners' probability for each class $c$. Where that $\mathrm{mass}_c$ is next to
# nothing, fall back on $p_j$:
#
# $$ \text{opinion}_c \;\propto\; \mathrm{mass}_c + \text{doubt} \times p_j(c \mid x) \tag{17.4} $$
#
# Say that the learners give 0.5 to the vector (Adelie, Biscoe), 0.1 to (Adelie, Dream) and 0.3 to
# (Chinstrap, Dream). Told Adelie, the masses of the two islands are 0.5 and 0.1. With
# $p_j = (0.5, 0.5)$ and a doubt of 0.02, the opinion is $(0.51, 0.11) / 0.62 = (0.82, 0.18)$.
#
# How far that opinion stands above $p_j$, in logarithms, joins the sum in equation 17.3, with a
# weight that we call *trust*.


# %% tags=["export"]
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


# %% [markdown]
# **A hierarchy.** A species fixes its genus. No regression is needed: put the fine target first,
# and look the coarse one up. That is equation 17.4 with counts for masses and almost no doubt, so a
# species can never be likelier than its genus. The genus may still be the easier to learn, so it
# first *lends* its view: the species of each genus are scaled, so that their sum moves part of the
# way to the genus's own probability. If lion and tiger have 0.2 each, but their genus has 0.9,
# going all the way makes them 0.45 each. The judges choose how far to go.


# %% tags=["export"]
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


# %% [markdown]
# ## Fitting the chain
#
# The surprises must be as large as they will be on new rows, so they come from the judges' held-out
# probabilities. The first step orders the targets and finds any hierarchy. The second picks
# parents: pairs whose surprises go together more than luck explains. If birds that are unexpectedly
# Chinstraps are also unexpectedly on Dream, then the table $\sum_i r_{ia} r_{ij}^\top$ has large
# entries. We add up their squares, less what each row gives by itself, and ask for two standard
# errors.


# %% tags=["export"]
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


# %% [markdown]
# Now the links are learned from the judges, so who judges the links? Chapter 15's rule applies once
# more. We set each third of the judges aside in turn, and fit on the rest. The thirds choose each
# link's ridge weight, and a link that does not help them stays a plain $p_j$. The list of common
# vectors obeys the rule too, or we would have rebuilt that chapter's opening leak.


# %% tags=["export"]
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


# %% [markdown]
# ## The likeliest vectors
#
# Here is the lookalikes' chain as a tree. A path's probability is the product along it.

# %%
figures.search_tree({"Adelie": 0.6, "Chinstrap": 0.4}, truth / species[:, None], islands)

# %% [markdown]
# Taking the likelier branch at each step leads to an orange end, and misses the best one.
# [Beam search](glossary.md#beam-search) keeps several beginnings at each step. It can also prove
# itself right: a path only loses probability as it grows, so if our answer beats every beginning
# that we dropped, nothing was missed. Otherwise we try again with eight times as many.


# %% tags=["export"]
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


# %% [markdown]
# ## Summing over what we do not know
#
# A class's [marginal](glossary.md#marginal) probability is the sum over all the vectors that have
# it. To condition on labels that are given, strike out the branches that disagree, and divide by
# what is left:
#
# $$ P(y_j = c \mid \text{given}) = \frac{\sum P(y) \text{ over the } y \text{ that agree, and have } y_j = c}{\sum P(y) \text{ over the } y \text{ that agree}} \tag{17.5} $$
#
# Told Dream, both of the lookalikes' Adelie ends are struck out, and Chinstrap has $0.4 / 0.4 = 1$.
# So a later target can inform an earlier one.
#
# Up to 32,768 vectors we walk them all. Beyond that, keeping only the likeliest would bias the
# sums, so we keep a fair sample of 256: divide each beginning's weight by a random number between 0
# and 1, and keep the largest. A light survivor stands in for those that were dropped, so its weight
# is raised to the bar that it had to clear. If the bar is 0.1, a beginning of weight 0.02 survives
# one time in five, and then counts 0.1. On average that is 0.02.


# %% tags=["export"]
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


# %% [markdown]
# ## The penguins
#
# Everything is in place. To leave some doubt, we allow the learners only two measurements.

# %%
import pandas as pd

from figures.slider import slider
from slem.datasets import load_penguins
from slem.heldout import deal_folds
from slem.learners import Trial, blend, linear

X, Y = load_penguins(return_X_y=True)
X = X[["flipper_length_mm", "body_mass_g"]].to_numpy(float)
codes, classes = zip(*(pd.factorize(Y[name], sort=True) for name in Y), strict=True)
rng, rows = np.random.default_rng(0), Rows.of(np.column_stack(codes))
folds, (vectors, with_vectors) = deal_folds(rows, rng), common_vectors(rows)
trial = Trial(X, with_vectors, folds, rng, classes)
blended, _, held_out = blend(trial, [linear(trial)])
chain, _ = fit_chain(with_vectors, folds, held_out, vectors)
print("linked:", [list(Y.columns[group]) for group in chain.groups])
print("the island's parents:", [Y.columns[a] for a in chain.links[1].parents])

# %% [markdown]
# The chain has found that a surprise in the species says something about the island. Now take one
# bird.

# %%
log_p, nothing = blended(np.array([[197.0, 3800]])), np.full((1, 3), -1)
best, logs = likeliest(chain, log_p, nothing, 3)
for vector, log in zip(best[0], logs[0], strict=True):
    print(f"{np.exp(log):.2f}", *(names[c] for names, c in zip(classes, vector, strict=True)))

# %% [markdown]
# Those are the three likeliest answers for a bird of 3,800 g with flippers of 197 mm. Now someone
# tells us where it was found.


# %%
def show_island(name):
    given = np.array([[-1, list(classes[1]).index(name), -1]])
    before, after = (rows.layout.split(marginals(chain, log_p, g)[0][0]) for g in (nothing, given))
    named = {Y.columns[j]: dict(zip(classes[j], before[j], strict=True)) for j in (0, 1)}
    figures.beliefs(named, after, f"told that it is from {name}")


show_island("Dream")

# %% [markdown]
# On Dream, Chinstrap takes the lead. In this survey Chinstraps live nowhere else. So what should
# Torgersen do?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_island, "island", islands, start="Dream")

# %% [markdown]
# The plain version of all this lists the 18 vectors, and multiplies along each. It must agree.

# %%
every = np.indices(rows.layout.sizes).reshape(3, -1).T
links = [chain.links[j](chain.informed(log_p), every[None])[0] for j in range(3)]
plain = np.prod([links[j][np.arange(18), every[:, j]] for j in range(3)], axis=0)
print("sums to 1:", np.isclose(plain.sum(), 1))
print("same top three:", np.allclose(np.sort(plain)[::-1][:3], np.exp(logs[0])))
print(
    "same marginals:",
    np.allclose(plain @ rows.layout.one_hot(every), marginals(chain, log_p, nothing)[0]),
)

# %% [markdown]
# ## Where it fails
#
# - $\Theta$ is the same for every row. A dependence that reverses with $x$ is caught only through
#   the common vectors.
# - Linked targets with more than 32,768 ways to fill them in get approximate answers. The beam
#   stops at 64 beginnings and may miss the best vector, and the sums are estimates. Unlinked groups
#   are handled apart, so only each group's own size counts.
# - The test for a link is lenient, since a needless link costs little and a missed one much. So two
#   targets can be linked by luck: a link is no proof of dependence.
# - A hierarchy must hold in every training row. With a few exceptions it is learned as a tendency.
#
# ## What you learned
#
# - A chain of links gives every class vector a probability.
# - A link moves a target's probabilities by the surprises of earlier targets, learned from held-out
#   rows.
# - Beam search ranks vectors, and sums over the same tree give marginals and fill in labels.
#
# ## Quick questions
#
# **Q17.1** Two targets are strongly correlated, but the features predict both perfectly. What does
# $\Theta$ learn?
#
# <details class="choice"><summary>A large push</summary>
#
# **Wrong.** The targets are correlated, but a push is driven by surprises, and there are none.
#
# </details>
#
# <details class="choice"><summary>Nothing</summary>
#
# **Right.** Dependence that the features explain is already in each target's own probabilities.
#
# </details>
#
# <details class="choice"><summary>A push with the wrong sign</summary>
#
# **Wrong.** Surprises of zero give no push of either sign.
#
# </details>
#
# **Q17.2** Species comes before island in the chain. Can a given island change the species?
#
# <details class="choice"><summary>It can</summary>
#
# **Right.** Equation 17.5 strikes out the other islands, and with them more of one species than of
# another.
#
# </details>
#
# <details class="choice"><summary>It cannot, since links only look backwards</summary>
#
# **Wrong.** The links do, but we condition on the whole tree.
#
# </details>
#
# <details class="choice"><summary>Only if the chain is fitted again in the other order</summary>
#
# **Wrong.** One chain answers every such question.
#
# </details>
#
# **Q17.3** A beam's best answer has probability 0.2. The best beginning that it dropped had 0.1. Is
# the answer the likeliest vector?
#
# <details class="choice"><summary>For certain</summary>
#
# **Right.** Whatever grows from a dropped beginning has at most 0.1.
#
# </details>
#
# <details class="choice"><summary>Only if the beam held every vector</summary>
#
# **Wrong.** The bound is enough, however many were dropped.
#
# </details>
#
# <details class="choice"><summary>Unknown, since the dropped ones may add up to more</summary>
#
# **Wrong.** They may, but we rank single vectors and not sums.
#
# </details>
#
# ## Exercises
#
# **17.1** Write the lookalikes as a chain in the other order, with the island first. Does taking
# the likelier branch at each step find the best vector now?
#
# <details><summary>Answer</summary>
#
# Yes. The islands have 0.3, 0.4 and 0.3, and each fixes the species. The distribution is the same
# in either order; only the search is easier.
#
# </details>
#
# **17.2** No penguin in the table is a Chinstrap from Torgersen. Find the probability that our bird
# is a male one. Why should it not be 0?
#
# <details><summary>Answer</summary>
#
# It is small but positive. A table of 333 birds cannot show that something never happens, and a
# probability of 0 would make the log loss infinite on the day that it did.
#
# ```python
# _, log = marginals(chain, log_p, np.array([[1, 2, 1]]))
# print(0 < np.exp(log[0]) < 0.02)
# ```
#
# </details>
#
# ## Further reading
#
# - Dembczyński, Cheng and Hüllermeier, "Bayes optimal multilabel classification via probabilistic
#   classifier chains", ICML 2010.
# - Duffield, Lund and Thorup, "Priority sampling for estimation of arbitrary subset sums", *Journal
#   of the ACM*, 2007. Our fair sample.
#
# ## Next
#
# [Chapter 18](18_beyond_the_paper.ipynb) puts the last three chapters into one estimator, and
# measures what each step has gained.
