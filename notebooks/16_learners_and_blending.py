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
# # 16. Learners and blending
#
# In chapter 13 no model won on every data set, and a user cannot know beforehand which kind of
# table they have. Chapter 15 gave us judges. Can they find the right model for each target, or
# something better than any one model?
#
# **After this chapter you can**
#
# - say what a linear model, a forest and a kernel can each see;
# - put any classifier behind one interface, and judge it on held-out rows;
# - blend their probabilities, and drop those that add nothing.
#
# We build `slem.learners`. Its cells are longer than usual. On a first reading, follow the text and
# the pictures, and take each cell's docstring on trust.

# %% [markdown] tags=["synopsis"]
# Learners behind one interface: each is tried on held-out folds, and fitted to all the rows only if
# it earns a weight. There are linear, tree and kernel learners, and one for any scikit-learn
# classifier. Their evidence is blended into each target's probabilities.

# %% tags=["export"]
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor

from slem._core.factors import inverse_and_log_det
from slem._core.members import fit_member
from slem._core.types import Codes, Features, Matrix
from slem._numerics import models, scales
from slem._numerics.descent import minimise
from slem._numerics.dual import fit_dual
from slem._numerics.forests import Forest, Tree, fit_tree, importances
from slem._numerics.layout import Layout
from slem._numerics.models import Model
from slem._numerics.scouts import follows_rules, paired_features
from slem._numerics.softmax import fit_softmax
from slem._numerics.threads import in_threads
from slem.heldout import (
    Fold,
    Rows,
    all_judges,
    calibrate,
    evidence,
    held_out_prior,
    leave_out_errors,
    total_and_error,
)
from slem.kernels import Kernel, default_bandwidth, kernel_ridge

# %% [markdown]
# ## Three shapes
#
# Here are 400 rows with three targets. Two features decide them, and four more are noise.

# %%
import pandas as pd

from figures import learners as figures
from slem.heldout import deal_folds


def labels(X):
    a, b = X[:, 0], X[:, 1]
    ring = np.abs(np.hypot(a - 0.5, b - 0.5) - 0.3) < 0.11
    return np.column_stack([a + b > 1, ring, (a > 0.6) & (b > 0.4) | (b < 0.12)]).astype(int)


rng, names = np.random.default_rng(0), ["slant", "ring", "boxes"]
X = rng.random((400, 6))
figures.shapes(X, dict(zip(names, labels(X).T, strict=True)))

# %% [markdown]
# A [learner](glossary.md#learner) is a function. It takes a `Trial` and returns an `Audition`: its
# held-out scores, and a promise to fit all the rows if asked. We may never ask.


# %% tags=["export"]
@dataclass
class Trial:
    """What every learner is handed: the training rows, and the folds that will judge it."""

    X: Features
    rows: Rows
    folds: list[Fold]
    rng: np.random.Generator
    classes: Sequence[Any]  # the labels of each of the user's targets; `rows` may add one more
    n_jobs: int | None = 1

    def held_out(self, fitted: Iterable[Model], X: Features) -> Matrix:
        """Let each fold's model score that fold's judges, as (n, s)."""
        return np.vstack([model(X[f.judges]) for model, f in zip(fitted, self.folds, strict=True)])

    @cached_property
    def ranked(self) -> tuple[scales.RankScale, Features]:
        """The scale that trees and kernel share, and X on that scale."""
        scale = scales.RankScale(self.X)
        return scale, scale(self.X)

    @cached_property
    def trees(self) -> list[list[Tree]]:
        """Some extra trees for each fold. The kernel also asks them which features matter."""
        return [_extra_trees(self, fold.train, 24) for fold in self.folds]

    @cached_property
    def setting(self) -> tuple[Kernel, float, Matrix]:
        """The kernel, ridge weight and feature weights that suit all the targets together."""
        return _tune_kernel(self)


class Audition(NamedTuple):
    """A learner's held-out scores, and the way to its full fit, should it earn one."""

    scores: Matrix  # (n, s) for the judges; NaN where the learner has no opinion
    scale: Any  # what its models need done to new rows first, or None
    fit: Callable[[Matrix], Model]  # makes the final model, told its weight for each target


# %% [markdown]
# ## The linear learner
#
# *Softmax regression*, also called logistic regression, gives each class a linear score, and turns
# one target's scores into probabilities by a [softmax](glossary.md#softmax). It minimises the log
# loss of equation 15.4 plus chapter 5's ridge penalty:
#
# $$ p(c \mid x) = \frac{\exp(W^\top x + b)_c}{\sum_{c'} \exp(W^\top x + b)_{c'}}, \qquad \min_{W,\, b}\; -\sum_i w_i \log p(y_i \mid x_i) + \frac\alpha2 \lVert W \rVert_F^2 \tag{16.1} $$
#
# We start with a large $\alpha$ and divide it by four, again and again, for as long as the judges'
# loss falls. Each fit starts from the last one's answer, so the later ones are quick.


# %% tags=["export"]
def linear(trial: Trial) -> Audition:
    """Try softmax regression, lowering each target's ridge weight until its judges object."""
    scale, layout = scales.LinearScale(trial.X), trial.rows.layout
    X, judged = scale(trial.X).astype(np.float32), trial.rows[all_judges(trial.folds)]
    zeros = np.zeros((X.shape[1], layout.width))
    best = [np.vstack([zeros, np.log(trial.rows[train].prior)]) for train, _ in trial.folds]
    alphas, least = np.full(len(layout.sizes), 400.0), np.full(len(layout.sizes), np.inf)
    going = np.arange(len(alphas))  # the targets that are still gaining
    while len(going):
        rows, columns, tried = trial.rows.only(going), layout.columns(going), alphas[going] / 4
        pairs = zip(trial.folds, best, strict=True)
        found = [fit_softmax(X[f.train], rows[f.train], tried, W[:, columns]) for f, W in pairs]
        log_p = trial.held_out((models.Softmax(W, rows.layout).log_p for W in found), X)
        losses = judged.only(going).losses(log_p).sum(axis=0)
        won, clearly = losses < least[going], (losses < 0.995 * least[going]) | (tried > 5)
        for W, new in zip(best, found, strict=True):
            W[:, layout.columns(going[won])] = new[:, rows.layout.spread(won)]
        alphas[going[won]], least[going[won]] = tried[won], losses[won]
        going = going[won & clearly & (tried > 0.002)]

    def fit(omega: Matrix) -> Model:
        return models.Softmax(fit_softmax(X, trial.rows, alphas, best[0]), layout)

    return Audition(trial.held_out((models.Softmax(W, layout) for W in best), X), scale, fit)


# %%
rows = Rows.of(labels(X))
trial = Trial(X, rows, deal_folds(rows, rng), rng, classes=[np.arange(2)] * 3)
square = np.dstack(np.meshgrid(*[np.linspace(0, 1, 60)] * 2)).reshape(-1, 2)
square = np.column_stack([square, np.full((len(square), 4), 0.5)])
auditions = {}


def audition(learner):
    """Try a learner, then draw what its full fit makes of the square."""
    tried = auditions[learner.__name__] = learner(trial)
    scores = tried.fit(np.ones(3))(tried.scale(square))
    figures.views(learner.__name__, dict(zip(names, scores.T[1::2], strict=True)))


audition(linear)

# %% [markdown]
# It draws the slant perfectly, and is blind to the ring. It is also the learner for tables of a
# hundred weak features, or of words, where nothing else has rows enough.
#
# ## Trees
#
# A *regression tree* splits the rows in two by a threshold on one feature, splits each half again,
# and goes on until the rows in a *leaf* agree. It predicts the mean of $V$ in a leaf. An *extra
# tree* draws one random threshold for each feature that it tries, and keeps the one that lowers the
# squared error most. One such tree is rough, but the mean of many, a *forest*, is smooth.
#
# Judging a split takes time in proportion to the length of $v$, and here the paper's random matrix
# earns a place at last. Let $A$ have $s'$ rows of random signs, and let $e$ be an error: a row's
# $v$ less the mean in its leaf. In the square of an entry of $Ae$ the cross terms have random signs
# and average to zero, which leaves
#
# $$ \mathrm E\, \lVert Ae \rVert^2 = s'\, \lVert e \rVert^2 . \tag{16.2} $$
#
# So a code of eight numbers ranks the splits correctly on average. Each tree draws its own $A$, and
# nothing has to be decoded, because the leaves store means of $V$ itself. Our three shapes have
# only six columns, and so need no code.


# %% tags=["export"]
def _short_code(rows: Rows, width: int, rng: np.random.Generator) -> Matrix:
    """Return the first `width` one-hot columns, centred, in a random code of at most 8 numbers."""
    A = np.eye(width) if width <= 8 else rng.choice([-1.0, 1.0], (width, 8))
    A = np.pad(A, [(0, rows.layout.width - width), (0, 0)])
    means = np.round(4096 * rows.layout.sums(A.T * rows.prior).T) / 4096  # so that sums are exact
    return np.asarray(rows.V @ A - (rows.Y >= 0) @ means)


def _extra_trees(trial: Trial, train: Codes, n_trees: int) -> list[Tree]:
    (scale, X), train = trial.ranked, trial.rng.permutation(train)[:100_000]
    X, rows, width = X[train], trial.rows[train], sum(map(len, trial.classes))
    tried, smallest = min(X.shape[1], max(32, int(2 * X.shape[1] ** 0.5))), len(train) // 10_000 + 1

    def grow(seed: int) -> Tree:
        tree = ExtraTreeRegressor(max_features=tried, min_samples_leaf=smallest, random_state=seed)
        Z = _short_code(rows, width, np.random.default_rng(seed))
        return fit_tree(tree, X, Z, rows.V, rows.weights)

    n_trees //= 3 if scale.columns.sparse else 1  # on words, trees are slow and weak
    return in_threads(grow, trial.rng.integers(2**31, size=n_trees), trial.n_jobs, len(train))


def shared_trees(trial: Trial) -> Audition:
    """Try one forest of extra trees for all the targets."""
    (scale, X), layout = trial.ranked, trial.rows.layout

    def fit(omega: Matrix) -> Model:
        if X.shape[0] > 10_000 and omega.mean() < 0.3:  # a large forest is dear for so small a say
            return Forest([tree for trees in trial.trees for tree in trees], layout)
        return Forest(_extra_trees(trial, np.arange(X.shape[0]), 100), layout)

    return Audition(trial.held_out((Forest(t, layout) for t in trial.trees), X), scale, fit)


# %%
audition(shared_trees)

# %% [markdown]
# The forest sees all three shapes, but blurred. Its thresholds are random, and every split must
# serve all the targets. With hundreds of useless features, or a rare class behind a sharp edge,
# that is not good enough.
#
# So each target also gets a small forest of its own, whose trees search for the *best* threshold.
# First, three small trees, the *scouts*, pick its features. A feature's *importance* is the fall in
# squared error that came from splits on it, scaled so that the largest is 1. Scouts cannot see two
# features that matter only together, as a square's row and column do for its colour on a
# chessboard, so we also add any pair whose product stands out.


# %% tags=["export"]
def _own_forest(n_trees: int, X: Features, rows: Rows, _: int, rng: np.random.Generator) -> Model:
    """Let three cautious trees pick one target's features, then grow a forest on those alone."""

    def grow(X: Matrix, drawn: Codes, **options: Any) -> Tree:
        drawn, times = np.unique(drawn, return_counts=True)
        tree = DecisionTreeRegressor(random_state=int(rng.integers(2**31)), **options)
        return fit_tree(tree, X[drawn], Z[drawn], rows.V[drawn], times * rows.weights[drawn])

    m, Z = len(rows.Y), _short_code(rows, rows.layout.width, rng)
    (columns, X), n = scales.fullest_columns(X), min(2000, (2 * m + 2) // 3)
    caution = {"min_impurity_decrease": 6 * Z.var(axis=0).mean() / n, "max_leaf_nodes": 64}
    used = importances(grow(X, rng.permutation(m)[:n], **caution) for _ in range(3))
    best = np.argsort(-used, kind="stable")[:64]
    best = best[: max(3, 1 + np.sum(used[best].cumsum() < 0.98 * used.sum()))]
    best = np.union1d(best, paired_features(X[:3000], Z[:3000]))
    X, options = X.take(best, axis=1), {"max_features": min(0.7, 2 / len(best) ** 0.5)}
    samples = rng.integers(m, size=(n_trees, min(m, 6000)))
    trees = [grow(X, drawn, min_samples_leaf=2, **options) for drawn in samples]
    return models.OnColumns(columns[best], Forest(trees, rows.layout))


def own_trees(trial: Trial) -> Audition:
    """Try a small forest for each target, which finds sharp thresholds among useless features."""
    (scale, X), chosen = trial.ranked, np.arange(len(trial.classes))
    if len(chosen) > 12:  # too many to try them all
        _, dense = scales.fullest_columns(X)
        chosen = chosen[[follows_rules(dense, trial.rows.Y[:, j], *trial.folds[0]) for j in chosen]]
    few = int(np.clip(100 // max(1, len(chosen)), 2, 10))

    def fit(n_trees: int, train: Codes, targets: Codes) -> Model:
        forest, targets = partial(_own_forest, n_trees), np.intersect1d(targets, chosen)
        return models.fit_each(forest, X, trial.rows, train, targets, trial.rng, trial.n_jobs)

    scores = trial.held_out((fit(few, fold.train, chosen) for fold in trial.folds), X)
    return Audition(scores, scale, lambda w: fit(4 * few, np.arange(X.shape[0]), w.nonzero()[0]))


# %%
audition(own_trees)

# %% [markdown]
# Now the boxes have sharp edges. The slant has become a staircase.
#
# ## The kernel
#
# Chapter 8's Laplacian kernel draws curves. It has two weaknesses, and both lie in the distance. A
# feature with a long tail squeezes most rows into a corner, so `RankScale` replaces each value by
# the mean of its rank and its place in the range. And a useless feature counts as much as a useful
# one, so we multiply each by its importance in the shared trees.
#
# Mind the leak: importances are learned from labels. So each fold's kernel uses the trees of that
# same fold. The bandwidth and the ridge weight come from equation 15.2, on 500 rows at most. Those
# two numbers are shared by all the folds, and some judges help to pick them: a small case of
# chapter 15's too many choices.


# %% tags=["export"]
def _tune_kernel(trial: Trial) -> tuple[Kernel, float, Matrix]:
    """Weigh the features, then find the bandwidth and ridge weight of least leave-out error."""
    weights = importances(tree for trees in trial.trees for tree in trees)
    train, judges = map(trial.rng.permutation, trial.folds[0])
    pilots = np.append(train[:400], judges[:100])
    X = scales.weigh_columns(trial.ranked[1][pilots], weights)
    rows = trial.rows[pilots].only(slice(len(trial.classes)))
    V = rows.V.toarray() - rows.layout.spread(rows.Y >= 0) * rows.prior  # a gap becomes 0
    median, alphas = default_bandwidth("laplacian", X), np.logspace(-3, 2, 11)
    K, factors = Kernel("laplacian", median)(X, X).astype(float), 2.0 ** np.arange(-2, 3)
    search = partial(leave_out_errors, V=V, alphas=alphas, rows=rows)
    errors = np.array(in_threads(search, [K ** (1 / f) for f in factors], trial.n_jobs, len(K)))
    row, column = np.unravel_index(errors.argmin(), errors.shape)
    return Kernel("laplacian", float(factors[row] * median)), float(alphas[column]), weights


def shared_kernel(trial: Trial) -> Audition:
    """Try kernel ridge, with each feature weighted by how much the fold's trees used it."""
    (scale, X), (kernel, alpha, overall) = trial.ranked, trial.setting
    shuffle = trial.rng.permutation(X.shape[0])

    def fit(train: Codes, weights: Matrix) -> Model:
        at = shuffle[np.isin(shuffle, train)][:40_000]
        return fit_dual(kernel_ridge, X[at], trial.rows[at], kernel, alpha, weights, trial.n_jobs)

    pairs = zip(trial.folds, trial.trees, strict=True)
    scores = trial.held_out((fit(fold.train, importances(trees)) for fold, trees in pairs), X)
    return Audition(scores, scale, lambda _: fit(shuffle, overall))


# %%
audition(shared_kernel)
print("importances:", trial.setting[2].round(1))

# %% [markdown]
# The four useless features have faded, and the ring is round.
#
# **Optional: a kernel for each target.** One set of feature weights serves all the targets, though
# each may depend on other features. On a small table we can afford to search for each target's own.
# That is too many numbers for a grid, so we need a smooth measure of a setting.
#
# Imagine that the centred columns of $V$ were drawn at random, with two rows the more alike the
# larger their kernel: from a Gaussian whose covariance is a multiple of $\mathbf K + \alpha I$. We
# ask for the setting under which our labels are least surprising. With the best multiple put in,
# minus the logarithm of their density is, up to constants,
#
# $$ m \log \operatorname{tr}\big( V^\top (\mathbf K + \alpha I)^{-1} V \big) + \log \det (\mathbf K + \alpha I) . \tag{16.3} $$
#
# The first term rewards a kernel that finds rows with equal labels alike. The second charges for
# calling all rows different, which would explain any labels at all. We take eight gradient steps
# from the shared setting, on each fold's training rows.


# %% tags=["export"]
def _likeliest_setting(X: Matrix, rows: Rows, start: Matrix) -> Matrix:
    """Move the logs of d feature weights and of alpha from `start`, to lower equation 16.3."""
    gaps = np.abs(X[:, None] - X).reshape(-1, X.shape[1])  # one line for each pair of rows
    V, m = rows.V.toarray() - rows.prior, len(X)

    def objective(logs: Matrix) -> tuple[float, Matrix]:
        weights, noise = np.exp(logs[:-1]), np.exp(logs[-1]) / rows.weights
        K = np.exp(-gaps @ weights.astype(gaps.dtype), dtype=float).reshape(m, m)
        inverse, log_det = inverse_and_log_det(K + np.diag(noise + 1e-4))
        B = inverse @ V
        misfit, free = np.vdot(B, V) + 1e-9, max(1, V.shape[1] - 1) / 2
        slope = free * (inverse - m * B @ B.T / misfit)  # of the value, in each entry of K
        gradient = np.append(
            -weights * ((slope * K).ravel().astype(gaps.dtype) @ gaps), noise @ slope.diagonal()
        )
        pull = (logs - start) / 2
        return free * (m * np.log(misfit) + log_det) + pull @ pull, gradient + pull

    limits = {"bounds": optimize.Bounds(start - 6, start + 5), "options": {"maxiter": 8}}
    return np.exp(optimize.minimize(objective, start, jac=True, method="L-BFGS-B", **limits).x)


def own_kernels(trial: Trial) -> Audition:
    """On a small table, try a kernel for each target, with feature weights of its own."""
    (scale, X), (kernel, alpha, overall) = trial.ranked, trial.setting
    small = X.shape[0] <= 1500 and len(trial.classes) <= 12 and not scale.columns.sparse
    chosen = np.arange(len(trial.classes) if small else 0)

    def fit(train: Codes, used: Matrix, targets: Codes) -> Model:
        best = np.argsort(-used, kind="stable")[:24]
        start = np.log(np.append((used[best] + 0.01) / kernel.bandwidth, alpha))

        def one(X: Matrix, rows: Rows, _: int, rng: np.random.Generator) -> Model:
            found = _likeliest_setting(X[:300], rows[:300], start)
            return fit_dual(kernel_ridge, X, rows, Kernel("laplacian"), found[-1], found[:-1], 1)

        targets = np.intersect1d(targets, chosen)
        each = models.fit_each(one, X[:, best], trial.rows, train, targets, trial.rng, trial.n_jobs)
        return models.OnColumns(best, each)

    pairs = zip(trial.folds, trial.trees, strict=True)
    scores = trial.held_out((fit(f.train, importances(trees), chosen) for f, trees in pairs), X)
    return Audition(scores, scale, lambda w: fit(np.arange(X.shape[0]), overall, w.nonzero()[0]))


# %%
audition(own_kernels)

# %% [markdown]
# Here the targets all depend on the same two features, so little changes.
#
# ## Blending
#
# Suppose that two learners look at a penguin. The first rules out Gentoo, and the second rules out
# Adelie. Averaging their probabilities would keep both of those alive. *Multiplying* their evidence
# leaves the class that neither objects to.

# %%
from figures.slider import slider

prior, first, second = np.ones(3) / 3, np.array([0.6, 0.38, 0.02]), np.array([0.05, 0.4, 0.55])


def show_blend(omega):
    product = prior * (first / prior) ** 0.5 * (second / prior) ** omega
    figures.pooled(first, second, product / product.sum())


show_blend(0.5)

# %% [markdown]
# Each learner had the weight 0.5. How much weight does the second need before Adelie is out of the
# running? And before Gentoo wins?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_blend, "the second learner's weight", [0, 0.25, 0.5, 1, 2, 4, 6], start=0.5)

# %% [markdown]
# This [blend](glossary.md#blend) is equation 15.6 with several voices. Each learner $l$ has its own
# softness, and a weight $\omega_{lj} \ge 0$ for each target $j$:
#
# $$ p_j(c \mid x) \;\propto\; \bar v_c \, \exp\Big( \sum_l \omega_{lj}\, \mathrm{ev}_{lc} \Big) \tag{16.4} $$
#
# The weights need not sum to 1, so they also play the part of the sharpness. We choose them to
# minimise the judges' log loss. For softmax inputs $\xi$, one row's loss is
# $\log \sum_c \exp \xi_c - v^\top \xi$, whose gradient is just $p - v$. So the gradient in
# $\omega_{lj}$ is $p - v$ times the evidence, summed. A small table cannot pin down so many
# weights, so a penalty pulls each learner's weights towards their mean, and that mean gently
# towards 0.


# %% tags=["export"]
def blend_weights(opinions: Matrix, prior: Matrix, rows: Rows) -> tuple[Matrix, Matrix]:
    """Fit equation 16.4 to L learners' evidence (L, n, s): return omega (L, q) and log p (n, s)."""
    layout, start = rows.layout, np.log(prior)

    def log_p(omega: Matrix) -> Matrix:
        return layout.log_softmax(start + np.einsum("ls,lns->ns", layout.spread(omega), opinions))

    def objective(omega: Matrix) -> tuple[float, Matrix]:
        now, mean = log_p(omega), omega.mean(axis=1, keepdims=True)
        pull = 10 * (omega - mean) + 2 * mean / omega.shape[1]
        gradient = layout.sums(np.einsum("ns,lns->ls", rows.slopes(now), opinions)) + pull
        return rows.losses(now).sum() + np.vdot(pull, omega) / 2, gradient

    even = np.full((len(opinions), len(layout.sizes)), 1 / max(1, len(opinions)))
    doubt = np.exp(log_p(even)) * -np.expm1(log_p(even)) * rows.weights[:, None]
    curvature = layout.sums(np.einsum("ns,lns->ls", doubt, opinions**2)) / 2 + 10
    omega = minimise(objective, even, curvature, lowest=0, tol=1e-6)
    return omega, log_p(omega)


# %% [markdown]
# Last, a learner must pay its way. We take each out in turn, and leave it out if the loss rises by
# less than 0.3%, even after adding a standard error. Only those that remain are fitted to all the
# rows, and only they are run at prediction. On a large table, a shared forest with a small weight
# just keeps the trees that it grew for the folds.


# %% tags=["export"]
@dataclass(frozen=True)
class Blend:
    """The learners that earned a weight, fitted to all the rows. Call it for log p, (n, s)."""

    voices: list[tuple[Any, Model, float, Matrix]]  # each one's scale, model, softness and omega
    prior: Matrix
    layout: Layout

    def __call__(self, X: Features) -> Matrix:
        scaled = {scale: scale(X) if scale else X for scale in {voice[0] for voice in self.voices}}
        total = np.tile(np.log(self.prior), (X.shape[0], 1))
        for scale, model, softness, omega in self.voices:
            opinion = evidence(model(scaled[scale]), self.prior, softness, self.layout)
            total += self.layout.spread(omega) * opinion
        return self.layout.log_softmax(total)


def blend(trial: Trial, auditions: Sequence[Audition]) -> tuple[Blend, Matrix, Matrix]:
    """Weigh the learners, drop those that add next to nothing, and fit the rest to all the rows.

    Return the blend, its weights (L, q), and the judges' held-out log probabilities (n, s).
    """
    rows, prior = trial.rows[all_judges(trial.folds)], held_out_prior(trial.rows, trial.folds)
    some = trial.rng.permutation(len(prior))[: max(200, 30_000 // rows.layout.width)]
    softness = [calibrate(a.scores[some], prior[some], rows[some]).softness for a in auditions]
    pairs = zip(auditions, softness, strict=True)
    opinions = np.array([evidence(a.scores, prior, soft, rows.layout) for a, soft in pairs])
    (omega, log_p), kept = blend_weights(opinions, prior, rows), np.ones(len(auditions), dtype=bool)
    with_all = rows.losses(log_p).sum(axis=1)
    for learner in np.argsort(omega.sum(axis=1), kind="stable"):
        rest = kept & (np.arange(len(kept)) != learner)
        others, without = blend_weights(opinions[rest], prior, rows)
        rise, error = total_and_error(rows.losses(without).sum(axis=1) - with_all, rows.subjects)
        if rise + error < 0.003 * with_all.sum():
            kept, log_p, omega[learner], omega[rest] = rest, without, 0, others
    parts = zip(auditions, softness, omega, strict=True)
    voices = [(a.scale, a.fit(w), soft, w) for a, soft, w in parts if w.any()]
    return Blend(voices, trial.rows.prior, rows.layout), omega, log_p


# %%
X_new = rng.random((4000, 6))
new, learners = Rows.of(labels(X_new)), list(auditions.values())
alone = {name: blend(trial, [tried])[0] for name, tried in auditions.items()}
together, omega, _ = blend(trial, learners)
losses = {
    name: new.losses(one(X_new)).mean(axis=0) for name, one in (alone | {"blend": together}).items()
}
figures.contest(pd.DataFrame(losses, names).T, pd.DataFrame(omega, list(auditions), names))

# %% [markdown]
# No learner is best in every column, and the blend is at or near the best in each. Without seeing a
# new row, the judges gave the linear learner its largest weight on the slant, and the own trees
# theirs on the boxes. The linear learner keeps some weight on the ring, but that is harmless: it
# has no evidence there to weigh.
#
# ## A learner of your own
#
# Anything with `predict_proba` can audition: it gets a copy for each target and fold.


# %% tags=["export"]
def classifier(estimator: Any, trial: Trial) -> Audition:
    """Try a copy of any scikit-learn classifier for each target, on the features as they came."""
    own = np.arange(len(trial.classes))

    def copy(X: Features, rows: Rows, j: int, rng: np.random.Generator) -> Model:
        w = rows.weights / rows.weights.mean() if np.ptp(trial.rows.weights) else None
        return models.Classifier(fit_member(estimator, X, rows.Y[:, 0], rng, trial.classes[j], w))

    def fit(train: Codes, targets: Codes) -> Model:
        return models.fit_each(
            copy, trial.X, trial.rows, train, np.intersect1d(targets, own), trial.rng
        )

    scores = trial.held_out((fit(fold.train, own) for fold in trial.folds), trial.X)
    return Audition(scores, None, lambda w: fit(np.arange(trial.X.shape[0]), w.nonzero()[0]))


# %% [markdown]
# Here [gradient boosting](glossary.md#gradient-boosting) joins the linear learner, and so does a
# model that guesses at random.

# %%
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier

boosting, guessing = (
    HistGradientBoostingClassifier(max_iter=30),
    DummyClassifier(strategy="stratified"),
)
listed = [auditions["linear"], classifier(boosting, trial), classifier(guessing, trial)]
_, omega, _ = blend(trial, listed)
print(pd.Series(omega.mean(axis=1), ["linear", "boosting", "guessing"]).round(1).to_string())

# %% [markdown]
# The guesser gets next to no weight. A poor learner costs time, but does little harm.
#
# ## Where it fails
#
# The blend can only choose among its learners' mistakes. None of them extrapolates: a value beyond
# the training range counts as the end of that range. With more than twelve targets, only those that
# follow a simple rule get a forest of their own. And on a few dozen rows the weights are mostly
# luck, so one well-chosen learner can beat the blend.
#
# Above all, every target is still predicted alone. We know that a penguin is probably an Adelie,
# and probably from Dream, but not how probably it is *both*.
#
# ## What you learned
#
# - A linear model, trees and a kernel each see shapes that the others miss.
# - Adding weighted evidence blends and calibrates in one step, target by target.
# - A learner is fitted in full only if the judges would miss it.
#
# ## Quick questions
#
# **Q16.1** Two learners make exactly the same predictions. Alone, each would get the weight 1. What
# do they get together?
#
# <details class="choice"><summary>1 each</summary>
#
# **Wrong.** That would count the same evidence twice, and the judges would find it too bold.
#
# </details>
#
# <details class="choice"><summary>Weights that sum to about 1</summary>
#
# **Right.** So one of them adds nothing, and can be dropped.
#
# </details>
#
# <details class="choice"><summary>0 each</summary>
#
# **Wrong.** Their evidence is as good as before. Only the second copy is useless.
#
# </details>
#
# **Q16.2** Why does each fold's kernel take its importances from that fold's own trees?
#
# <details class="choice"><summary>Other trees have seen the judges' labels</summary>
#
# **Right.** Features that fit those labels by luck would be stressed, and the kernel would look
# better than it is.
#
# </details>
#
# <details class="choice"><summary>It is faster</summary>
#
# **Wrong.** It is no faster. One set of importances would do for all folds, if it were honest.
#
# </details>
#
# <details class="choice"><summary>The final model needs several sets</summary>
#
# **Wrong.** The final model uses one set, averaged over all the trees.
#
# </details>
#
# **Q16.3** Every weight for some target comes out as 0. What does the blend predict for it?
#
# <details class="choice"><summary>Equal probabilities</summary>
#
# **Wrong.** Only if its classes are equally common.
#
# </details>
#
# <details class="choice"><summary>Each class's share in training</summary>
#
# **Right.** Equation 16.4 is then left with the prior.
#
# </details>
#
# <details class="choice"><summary>Nothing, since it has no learner</summary>
#
# **Wrong.** The prior is always there.
#
# </details>
#
# ## Exercises
#
# **16.1** In the penguin example, give both learners the weight 1. Work out the blend by hand.
#
# <details><summary>Answer</summary>
#
# The prior is even, so multiply: 0.030, 0.152 and 0.011, which scale to 0.16, 0.79 and 0.06. That
# is right only if the two saw independent evidence. Real learners see the same features, so their
# weights are smaller.
#
# ```python
# print((first * second / (first @ second)).round(2))
# ```
#
# </details>
#
# **16.2** Check `fit_softmax` against scikit-learn's `LogisticRegression`, whose `C` is
# $1 / \alpha$, on a target with three classes.
#
# <details><summary>Answer</summary>
#
# The probabilities agree to about two decimals. Our solver stops early, as more would not change a
# prediction.
#
# ```python
# from sklearn.linear_model import LogisticRegression
#
# three = Rows.of(labels(X)[:, [0]] + labels(X)[:, [2]])
# W = fit_softmax(X, three, np.array([2.0]), np.zeros((7, 3)))
# theirs = LogisticRegression(C=0.5).fit(X, three.Y[:, 0]).predict_proba(X)
# print(np.abs(models.Softmax(W, three.layout)(X) - theirs).mean().round(3))
# ```
#
# </details>
#
# ## Further reading
#
# - Geurts, Ernst and Wehenkel, "Extremely randomized trees", *Machine Learning*, 2006.
# - Wolpert, "Stacked generalization", *Neural Networks*, 1992. Learning to combine models from
#   their held-out predictions.
#
# ## Next
#
# [Chapter 17](17_the_joint_distribution.ipynb) joins the targets' probabilities into one
# distribution over class vectors.
