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
# # 15. Held-out scores
#
# Chapter 13 left the published method behind a random forest that took one line to write. The next
# four chapters build an estimator that does better, and that has no settings for you to choose. It
# must then choose them itself, and it may not touch the test rows. So which rows may judge a
# choice?
#
# **After this chapter you can**
#
# - spot a score that a row has helped to give itself;
# - deal folds that keep copies and repeated subjects together;
# - get every leave-one-out prediction of a ridge regression from a single fit;
# - turn a regression's scores into probabilities that mean what they say.
#
# We build `slem.heldout`:

# %% [markdown] tags=["synopsis"]
# Which rows may judge a choice: folds of whole subjects, leave-one-out in closed form, and the
# calibration of held-out scores. Rows may have weights, and their labels may have gaps.

# %% tags=["export"]
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, optimize

from slem._core.types import Codes, Features, Matrix
from slem._numerics.layout import Layout
from slem._numerics.repeats import by_size, number_rows, pairs_by_chance

# %% [markdown]
# ## A score that is too good
#
# Here are eight targets that are tossed coins, in 60 rows. There are no features, and nothing to
# learn. A hopeful modeller reasons: of the 256 possible class vectors only a few occur, so let us
# list them. Then, told seven of a row's labels, we can look up the eighth.

# %%
rng = np.random.default_rng(0)
coins, new_coins = rng.integers(2, size=(60, 8)), rng.integers(2, size=(2000, 8))


def look_up(row, listed):
    """Guess the last label from the listed vectors that share the other seven."""
    matches = listed[(listed[:, :7] == row[:7]).all(axis=1)]
    return int(2 * matches[:, 7].sum() > len(matches))


for name, judged in [("the 60 rows", coins), ("new rows", new_coins)]:
    print(f"{name}: {np.mean([look_up(row, coins) == row[7] for row in judged]):.2f} right")

# %% [markdown]
# Nothing was "trained", and yet the 60 rows flatter the method: each one found *itself* in the
# list. A path by which a row's label reaches its own prediction is a [leak](glossary.md#leak). This
# one is easy to see. It is harder to see when the list is one step of ten, and the regression after
# it is cross-validated with great care. An estimator with such a leak trusts its worst idea most,
# and reports a fine score while it does.
#
# The cure is one rule, kept everywhere. **Whatever predicts a row was made without that row.** That
# covers the model, but also lists, class frequencies and the choice of features.

# %%
right = [look_up(row, np.delete(coins, i, axis=0)) == row[7] for i, row in enumerate(coins)]
print(f"each row left out of its own list: {np.mean(right):.2f} right")

# %% [markdown]
# ## Rows, subjects and folds
#
# First, a container for the labels. Beside `Y` it holds each row's weight $w_i$, and its
# [subject](glossary.md#subject): the person, animal or machine that it describes. A label may be a
# gap, written $-1$. Chapter 19 uses all three; for now every row is complete, weighs 1, and is its
# own subject. Uneven weights are scaled down, because a hundred rows of which one has all the
# weight tell us no more than one row does.
#
# From here on we do not pair the targets. $V$ has one block for each target, and a `Layout` knows
# where each block lies. You can skip the methods from `losses` on until we reach equation 15.4.


# %% tags=["export"]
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


# %% [markdown]
# To keep the rule, deal the subjects into piles, like cards. For each [fold](glossary.md#fold), one
# pile becomes the *judges*, and a model is built from the other piles alone. Its predictions for
# the judges are [held-out scores](glossary.md#held-out-score). We sort the subjects by their labels
# before we deal, so that a rare class is spread over the piles.


# %% tags=["export"]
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


# %% [markdown]
# Here is the whole plan of a fit, for a table in which five subjects have several rows each.

# %%
from figures import heldout as figures

subjects = np.repeat(np.arange(5), [3, 2, 4, 2, 3])
small = Rows.of(coins[:14], subjects=subjects)
figures.who_sees_what(deal_folds(small, rng), subjects)

# %% [markdown]
# Read down a column. Each training row is judged once, by a model that saw no row of its subject.
# Every choice of the next chapters is made from those orange cells: which learner to trust, how
# bold to be, which targets to link. Only then is the final model fitted, to all the training rows.
#
# A large table does not need every row as a judge. `deal_folds` stops once it has 3,000, so a large
# table pays for one trial fit and not five.
#
# ## Copies
#
# Rows that were pasted in twice, by oversampling or a careless join, are one subject. Leave one
# out, and its copy still tells the answer. Nobody declares such subjects, so we look for them.
#
# But equal rows are not always copies. If the only feature is a postcode, rows repeat by nature,
# new rows will repeat them too, and remembering is the right thing to do. We call equal rows copies
# only when three signs agree:
#
# - equal features nearly always come with equal labels;
# - equal rows are far more common than chance would make them;
# - the table does not look like many random draws from a short catalogue.


# %% tags=["export"]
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


# %%
X_noise, drawn = rng.random((60, 5)), rng.integers(60, size=600)
cases = {"pasted in twice": np.tile(np.arange(60), 2), "drawn 600 times": drawn}
for name, at in cases.items():
    with warnings.catch_warnings(record=True) as said:
        found = find_copies(X_noise[at], coins[at])
    print(f"{name}: {len(at)} rows, {len(set(found))} subjects, warnings: {len(said)}")

# %% [markdown]
# The second table looks like a catalogue, so each row stands for itself. But a join that repeats
# each of 60 patients ten times or so looks just the same, and nothing in the rows can tell the two
# apart. Hence the warning, which asks you to name the subjects if they are subjects.
#
# ## Leave-one-out for the price of one fit
#
# The smallest pile is one row. That is [leave-one-out](glossary.md#leave-one-out): it wastes almost
# no data, but seems to need $m$ fits. For ridge regression it needs one.
#
# Take a pencil and the simplest regression there is, which predicts the mean. Three rows have the
# values 0, 0 and 1. The fit is $\frac13$, so the last row's residual is $\frac23$. Without that row
# the fit is 0, and the residual is 1. The row had pulled the fit towards itself with a weight of
# $\frac13$, and $\frac23 / (1 - \frac13) = 1$. Dividing by one less the row's own weight undid the
# pull.
#
# In any ridge regression, row $i$'s fitted value $h_i$ is a weighted sum of all the rows' targets.
# The weight of its own target is its [leverage](glossary.md#leverage) $\ell_i$. Let $\tilde v_i$ be
# the prediction of the fit that left row $i$ out. Now put the row back, but with $\tilde v_i$ as
# its target. That same fit is still the best: it was best on the other rows, and it has no error on
# this one. So moving the target from $v_i$ to $\tilde v_i$ moves the prediction from $h_i$ to
# $\tilde v_i$, and that must be $\ell_i$ times as far:
#
# $$ \tilde v_i - h_i = \ell_i\, (\tilde v_i - v_i) \quad\Longrightarrow\quad v_i - \tilde v_i = \frac{v_i - h_i}{1 - \ell_i} \tag{15.1} $$
#
# For the second form, write the left side as $(\tilde v_i - v_i) + (v_i - h_i)$ and collect terms.
#
# Now for kernel ridge. Equation 8.3 gave the intercept $b = V^\top g / \mathbf 1^\top g$ and the
# dual weights $B = (\mathbf K + \alpha I)^{-1} (V - \mathbf 1 b^\top)$. Put the first into the
# second, and $V$ comes out as a factor: $B = \mathbf C V$, with the $\mathbf C$ below. By equation
# 8.1 the residuals are $V - H = \alpha B$, so $H = (I - \alpha \mathbf C)\, V$ and
# $1 - \ell_i = \alpha \mathbf C_{ii}$. Row $i$'s residual is $\alpha \beta_i$, and the $\alpha$
# cancels in equation 15.1:
#
# $$ v_i - \tilde v_i = \frac{\beta_i}{\mathbf C_{ii}}, \qquad \mathbf C = (\mathbf K + \alpha I)^{-1} - \frac{g g^\top}{\mathbf 1^\top g}, \qquad g = (\mathbf K + \alpha I)^{-1} \mathbf 1 \tag{15.2} $$
#
# The same argument leaves out all the rows of a subject at once. Their small square block of
# $\mathbf C$ takes the place of $\mathbf C_{ii}$, and its inverse the place of the division.
#
# Each $\alpha$ still seems to need an inverse of its own. But write $\mathbf K = Q \Lambda Q^\top$
# by its eigenvectors. Adding $\alpha I$ only shifts the eigenvalues:
#
# $$ (\mathbf K + \alpha I)^{-1} = Q\, (\Lambda + \alpha I)^{-1} Q^\top \tag{15.3} $$


# %% tags=["export"]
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


# %% [markdown]
# The plain version really does leave each row out. On 60 rows of Adult we can afford it.

# %%
import pandas as pd

from slem import make_preprocessor
from slem.datasets import load_adult
from slem.kernels import Kernel, default_bandwidth, kernel_ridge

X, Y = (part.sample(4000, random_state=0) for part in load_adult(return_X_y=True))
X = np.asarray(make_preprocessor().fit(X[:600]).transform(X))
adult = Rows.of(np.column_stack([pd.factorize(Y[name], sort=True)[0] for name in Y]))
V, kernel = (
    adult.V.toarray().astype(float),
    Kernel("laplacian", default_bandwidth("laplacian", X[:600])),
)


def predict(train, new, alpha):
    """Fit kernel ridge to the rows numbered `train`, and score those numbered `new`."""
    fit = kernel_ridge(kernel(X[train], X[train]), alpha)(V[train])
    return kernel(X[new], X[train]) @ fit.weights + fit.intercept


few = np.arange(60)
slow = np.mean([np.sum((predict(few[few != i], [i], 0.1) - V[i]) ** 2) for i in few])
fast = leave_out_errors(kernel(X[few], X[few]), V[few], [0.1], adult[few])[0]
print(f"60 fits: {slow:.6f}   one fit: {fast:.6f}")

# %% [markdown]
# Is it a good guide to new rows? Try it on 300 rows, and again with each of them pasted in twice.

# %%
alphas, once, new = np.logspace(-3, 2, 11), np.arange(300), np.arange(600, 1600)
twice = np.tile(once, 2)


def error_on(train, judged):
    return [np.sum((predict(train, judged, a) - V[judged]) ** 2) / len(judged) for a in alphas]


def left_out(at, subjects):
    return leave_out_errors(
        kernel(X[at], X[at]), V[at], alphas, Rows.of(adult.Y[at], None, subjects)
    )


curves = {
    "each row once": {
        "new rows": error_on(once, new),
        "leave one out": left_out(once, once),
        "the rows of the fit": error_on(once, once),
    },
    "each row twice": {
        "new rows": error_on(twice, new),
        "leave out with its copy": left_out(twice, find_copies(X[twice], adult.Y[twice])),
        "leave one out": left_out(twice, np.arange(600)),
    },
}
figures.error_curves(alphas, curves)

# %% [markdown]
# The rings mark the minima. On the left, the rows of the fit ask for the smallest $\alpha$, at
# which the model recites them. Leave-one-out is computed from those same rows, yet it follows the
# curve for new rows. On the right, copies break it: it promises no error at all, at a ridge weight
# that is bad for new rows. Leaving each row out with its copy makes it honest again.
#
# ## From scores to probabilities
#
# Chapter 7 warned that scores are not probabilities. We are going to multiply probabilities
# together, so they had better be right. What does "right" mean? Suppose that the true class was
# given probability $\frac12$, $\frac1{10}$ or 0. Charge $-\log$ of that: 0.69, 2.30, or infinity.
# This is the [log loss](glossary.md#log-loss). On average it is least when the probabilities are
# the true ones, and it never forgives "impossible" for something that then happens. For one target,
#
# $$ \text{loss} = -\sum_i w_i \log p(y_i \mid x_i) . \tag{15.4} $$
#
# So cutting negative scores off at 0 will not do. We want a smooth map that keeps every class
# possible. Here are three, for a target with two equally common classes.

# %%
from scipy.special import softmax

from figures.slider import slider

grid = np.linspace(-0.3, 1.3, 161)


def mapped(softness, sharpness):
    push = np.arcsinh(np.array([grid, 1 - grid]) / softness)
    return softmax(sharpness * push, axis=0)[0]


settings = [(0.02, 1), (0.3, 1), (0.3, 2.5)]
figures.calibration_map(grid, {f"softness {e}, sharpness {t}": mapped(e, t) for e, t in settings})

# %% [markdown]
# The *softness* says how much of a score near 0 is mere noise. The *sharpness* makes the model
# bolder or more modest. What happens at sharpness 0?

# %% tags=["slider", "nbval-ignore-output"]
slider(
    lambda t: figures.calibration_map(grid, {"softness 0.3": mapped(0.3, t)}),
    "sharpness",
    [0, 0.5, 1, 1.5, 2.5, 4],
    start=1,
)

# %% [markdown]
# The scores are then ignored, and each class gets its usual share. That is what we want from a
# model that knows nothing.
#
# Now the formula. A [softmax](glossary.md#softmax) makes probabilities of any numbers: take the
# exponential of each, and divide by their sum. The obvious inputs are the logarithms of the scores,
# but those fail at 0 and below. The function
# $\operatorname{arcsinh} \xi = \log(\xi + \sqrt{\xi^2 + 1})$ acts like a logarithm for large $\xi$
# and like a straight line near 0. Let $\bar v_c$ be the share of class $c$ in training, its
# [prior](glossary.md#prior). The *evidence* for $c$ is how far its score $\hat p_c$ stands above
# that share, on this scale:
#
# $$ \mathrm{ev}_c = \operatorname{arcsinh} \frac{\hat p_c}{\epsilon \sqrt{K_j \bar v_c}} - \operatorname{arcsinh} \frac{\bar v_c}{\epsilon \sqrt{K_j \bar v_c}} \tag{15.5} $$
#
# Here $\epsilon$ is the softness. The square root is 1 when all $K_j$ classes are equally common,
# and allows less noise for a rare class. With the sharpness $\tau$,
#
# $$ p(c \mid x) \;\propto\; \bar v_c \, \exp(\tau\, \mathrm{ev}_c) . \tag{15.6} $$
#
# Try two classes with prior 0.5, scores 0.8 and 0.2, and softness 0.3. The evidences are $+0.42$
# and $-0.66$, so at sharpness 1 the first class gets 0.75: the orange curve at a score of 0.8.
#
# For a tiny $\epsilon$ the evidence is $\log(\hat p_c / \bar v_c)$, so $\tau = 1$ leaves good
# probabilities as they are. Choosing $\epsilon$ and $\tau$ to give held-out scores the least log
# loss is [calibration](glossary.md#calibration).


# %% tags=["export"]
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


# %% [markdown]
# Among all the cases in which a calibrated model says 0.8, the class should be the true one 80% of
# the time. We spoil a kernel with too much ridge, calibrate it on its folds, and check on new rows.

# %%
train, new = np.arange(600), np.arange(600, 4000)
folds, layout = deal_folds(adult[train], rng), adult.layout
held_out = np.vstack([predict(fold.train, fold.judges, 5.0) for fold in folds])
found = calibrate(held_out, held_out_prior(adult[train], folds), adult[all_judges(folds)])

scores, prior = predict(train, new, 5.0), adult[train].prior
push = found.sharpness * evidence(scores, prior, found.softness, layout)
claims = {"scores": scores, "calibrated": np.exp(layout.log_softmax(np.log(prior) + push))}
figures.reliability(V[new], claims)
print(f"softness {found.softness}, sharpness {found.sharpness:.1f}")
for name, claim in claims.items():
    print(f"{name}: true classes called impossible: {np.sum(claim[V[new] == 1] <= 0)}")

# %% [markdown]
# The diagonal is the ideal. The raw scores are too timid, and a red cross marks claims below 0 or
# above 1. Calibration straightens the curve, and no longer calls any true class impossible.
#
# ## Where it fails: too many choices
#
# The judges are spent a little by every choice that they make. Let 100 useless models guess the
# first coin, and pick the one with the best held-out score.

# %%
guesses = rng.integers(2, size=(100, 60))
print(f"the winner's held-out score: {(guesses == coins[:, 0]).mean(axis=1).max():.2f}")

# %% [markdown]
# On new rows it would get half right. So the estimator makes few choices from the judges, and it
# makes a change only if the gain is large beside its standard error. That error must be counted in
# subjects, since ten rows of one subject are not ten witnesses.


# %% tags=["export"]
def total_and_error(gains: Matrix, subjects: Codes) -> tuple[Matrix, Matrix]:
    """Add up each column of the rows' gains (n, ...): return the totals and standard errors."""
    _, subjects = np.unique(subjects, return_inverse=True)
    each = np.zeros((subjects.max() + 1, *gains.shape[1:]))
    np.add.at(each, subjects, gains)
    return each.sum(axis=0), each.std(axis=0) * np.sqrt(len(each))


# %% [markdown]
# Its own report of its score can still be a little high. For a figure to publish, cross-validate
# the whole estimator, as in chapter 12. And `find_copies` sees only *exact* copies. Two visits of
# one patient differ a little, so only you can say that they belong together.
#
# ## What you learned
#
# - A score is honest only if the row's label has no way into its own prediction, whether through a
#   model, a list or a copy.
# - Folds are dealt by subject. Their held-out scores feed every later choice.
# - One ridge fit holds all its leave-one-out errors, and one eigendecomposition serves every ridge
#   weight.
# - Two numbers, fitted by log loss, turn scores into probabilities.
#
# ## Quick questions
#
# **Q15.1** You keep the 20 features that correlate best with the target over all rows, then
# cross-validate a model on them. Is the score honest?
#
# <details class="choice"><summary>It is honest, since each row was held out of the model's fit</summary>
#
# **Wrong.** It was not held out of the choice of features, which used its label.
#
# </details>
#
# <details class="choice"><summary>It is too high</summary>
#
# **Right.** Each row helped to pick features that suit it. Choose them again inside each fold.
#
# </details>
#
# <details class="choice"><summary>It is too low</summary>
#
# **Wrong.** Dropping features can cost accuracy, but new rows pay that too. The leak only adds.
#
# </details>
#
# **Q15.2** A row has leverage 0.9 and residual 0.05. What is its leave-one-out residual?
#
# <details class="choice"><summary>0.005</summary>
#
# **Wrong.** That multiplies by 0.1. Leaving a row out cannot improve the fit to it.
#
# </details>
#
# <details class="choice"><summary>0.056</summary>
#
# **Wrong.** That divides by the leverage, and equation 15.1 divides by one less the leverage.
#
# </details>
#
# <details class="choice"><summary>0.5</summary>
#
# **Right.** The residual was small only because the row pulled the fit towards itself.
#
# </details>
#
# **Q15.3** Calibration finds a sharpness near 0. What does that say?
#
# <details class="choice"><summary>The held-out scores carry almost no information</summary>
#
# **Right.** So equation 15.6 returns the classes' usual shares.
#
# </details>
#
# <details class="choice"><summary>The scores were already good probabilities</summary>
#
# **Wrong.** That would give a sharpness near 1.
#
# </details>
#
# <details class="choice"><summary>The scores were too timid</summary>
#
# **Wrong.** Timid scores are stretched, by a sharpness above 1.
#
# </details>
#
# ## Exercises
#
# **15.1** Take a bandwidth so narrow that $\mathbf K = I$. The model then recites its training
# rows. Use equation 15.2 to show that leave-one-out is not fooled.
#
# <details><summary>Answer</summary>
#
# Now $\mathbf C = (I - \mathbf 1 \mathbf 1^\top / m) / (1 + \alpha)$, so the held-out residual is
# $\frac{m}{m - 1} (v_i - \bar v)$. That is the error of the other rows' mean, whatever $\alpha$ is.
# For the values 0, 0 and 1 the squared errors are $\frac14$, $\frac14$ and 1.
#
# ```python
# three = np.array([[0], [0], [1]])
# print(leave_out_errors(np.eye(3), three, [0.001, 1, 100], Rows.of(three)).round(3))
# ```
#
# </details>
#
# **15.2** A class is true 70% of the time. Show that claiming 0.7 gives the least expected log
# loss. What does claiming 0.99 cost?
#
# <details><summary>Answer</summary>
#
# The expected loss of the claim $p$ is $-0.7 \log p - 0.3 \log(1 - p)$. Its derivative,
# $-0.7 / p + 0.3 / (1 - p)$, is zero at $p = 0.7$. Claiming 0.99 more than doubles the loss, though
# it predicts the same class.
#
# ```python
# print([round(float(-0.7 * np.log(p) - 0.3 * np.log(1 - p)), 2) for p in (0.5, 0.7, 0.99)])
# ```
#
# </details>
#
# ## Further reading
#
# - Kaufman, Rosset, Perlich and Stitelman, "Leakage in data mining: formulation, detection, and
#   avoidance", *ACM Transactions on Knowledge Discovery from Data*, 2012.
# - Rifkin and Lippert, "Notes on regularized least squares", MIT technical report, 2007.
#   Leave-one-out in closed form.
# - Niculescu-Mizil and Caruana, "Predicting good probabilities with supervised learning", ICML
#   2005.
# - Cawley and Talbot, "On over-fitting in model selection and subsequent selection bias in
#   performance evaluation", *Journal of Machine Learning Research*, 2010.
#
# ## Next
#
# We can now judge any model on the training rows alone.
# [Chapter 16](16_learners_and_blending.ipynb) lets several compete, and then keeps more than one.
