"""Learners behind one interface: each is tried on held-out folds, and fitted to all the rows only
if it earns a weight. There are linear, tree and kernel learners, and one for any scikit-learn
classifier. Their evidence is blended into each target's probabilities.

Kept for the notebooks that import it and the stored models that name it. `fit` no longer runs it.
"""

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
from slem._released.format_2 import models, scales
from slem._released.format_2.dual import fit_dual
from slem._released.format_2.forests import Forest, Tree, fit_tree, importances
from slem._released.format_2.heldout import (
    Fold,
    Rows,
    all_judges,
    calibrate,
    evidence,
    held_out_prior,
    leave_out_errors,
    total_and_error,
)
from slem._released.format_2.models import Model
from slem._released.format_2.scouts import follows_rules, paired_features
from slem._released.format_2.softmax import fit_softmax
from slem.kernels import Kernel, default_bandwidth, kernel_ridge
from slem.tuning._descent import minimise
from slem.tuning._layout import Layout
from slem.tuning._threads import in_threads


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
