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
# # 5. The joint objective
#
# Every training row now has a code $z_i$, and we want a function $h$ with $h(x_i) \approx z_i$. Why
# not just make the errors as small as possible? And what does the paper ask for on top of that?
#
# **After this chapter you can**
#
# - recognise overfitting, and cure it by regularisation;
# - read the paper's objective term by term, and minimise it with a ridge regression and a lasso;
# - measure what its extra term is worth.
#
# **On a first reading**, stop after *Where it fails*, and go to
# [What you learned](#What-you-learned). The five sections between them are headed *Optional*. They
# explain the solvers, and no later chapter asks you to know how those work inside.
#
# We build `slem.objective`:

# %% [markdown] tags=["synopsis"]
# Training, the fourth stage of SLEM: learn a regression h from features to codes by minimising the
# paper's joint objective. Two steps alternate, a ridge regression for h and a small lasso for each
# row's recovered sparse vector.

# %% tags=["export"]
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import linalg
from sklearn.exceptions import ConvergenceWarning

from slem._core.matrices import centred_gram, column_means, factor_with_ridge, row_blocks
from slem._core.types import Features, Matrix

# %% [markdown]
# ## A fit that is too good
#
# Forget codes for a moment. Here are eight noisy measurements $t_i$ of a smooth curve. We fit them
# by least squares, on the seven features $x, x^2, \dots, x^7$. With the intercept that makes eight
# unknowns, so the fit can pass through every point. Should it?

# %%
import pandas as pd
from sklearn.linear_model import Lasso, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from exercises import check
from figures import objective as draw
from figures.slider import slider

rng = np.random.default_rng(2)
x, x_new = np.linspace(-1, 1, 8)[:, None], np.linspace(-1, 1, 300)[:, None]
t = np.sin(2 * x[:, 0]) + rng.normal(0, 0.25, len(x))
t_new = np.sin(2 * x_new[:, 0]) + rng.normal(0, 0.25, len(x_new))


def show_fit(alpha):  # alpha=0 is plain least squares
    powers = PolynomialFeatures(7, include_bias=False)
    model = make_pipeline(powers, Ridge(alpha)).fit(x, t)
    draw.curve_fit(model.predict, model[-1].coef_, (x, t), (x_new, t_new))


# %%
show_fit(alpha=0)

# %% [markdown]
# The error on the eight training points is zero, and on new points it is large. The fit has learnt
# the noise along with the curve: it [**overfits**](glossary.md#overfitting). The bars show how. To
# hit every point it needs huge weights that nearly cancel there, and between the points they do not
# cancel.

# %% [markdown]
# ## Regularisation
#
# Huge weights are the symptom, so we tell the fit to avoid them. Adding a *penalty* on the weights
# to the training error is called [**regularisation**](glossary.md#regularisation). The commonest
# penalty is the sum of their squares:
#
# $$ \sum_i (W^\top x_i + b - t_i)^2 + \alpha \|W\|_F^2 . $$
#
# Here $x_i$ holds point $i$'s features, $W$ their weights, and $\|W\|_F^2$ is the sum of the
# squares of $W$'s entries. This is [**ridge regression**](glossary.md#ridge-regression). Other
# books call the same penalty *L2 regularisation*, *Tikhonov regularisation* or *weight decay*. The
# intercept $b$ is not penalised, since it only lifts the curve and cannot bend it.
#
# The *regularisation strength* $\alpha$ says how much the penalty counts. The fit cannot choose it,
# for $\alpha = 0$ always gives the least training error. A setting that we fix before the fit is a
# [**hyperparameter**](glossary.md#hyperparameter), and we judge it on points that the fit did not
# see. Which $\alpha$ gives the smallest error on the new points?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_fit, "regularisation strength α", [0, 0.0001, 0.001, 0.01, 0.1, 1, 10, 100])

# %% [markdown]
# About 0.1, which the next picture shows. The training error only rises with $\alpha$. The error on
# new points falls and then rises, because a curve that is too stiff misses the pattern along with
# the noise: it [*underfits*](glossary.md#underfitting). This balance is known as the
# [*bias–variance trade-off*](glossary.md#bias-variance-trade-off).

# %%
show_fit(alpha=0.1)

# %% [markdown]
# You can see the mechanism with a pencil. For one feature and no intercept, the derivative
# $2 \sum_i x_i (W x_i - t_i) + 2 \alpha W$ is zero at
#
# $$ W = \frac{\sum_i x_i t_i}{\sum_i x_i^2 + \alpha} . $$
#
# Take two points with the values $t = -1$ and $t = 1$. If they lie far apart, at $x = \pm 1$, the
# slope is $2 / (2 + \alpha)$, and $\alpha = 0.1$ barely moves it, from 1 to 0.95. If they lie close
# together, at $x = \pm 0.1$, the slope is $0.2 / (0.02 + \alpha)$, and the same $\alpha$ takes it
# from 10 to 1.7. Two close points are poor evidence for a slope, since a little noise would tilt it
# a long way. So ridge regression shrinks a weight most where the data say least about it.

# %% [markdown]
# ## The objective, one term at a time
#
# Back to the penguins. We encode their labels with the stages that we have, and hold a third of the
# birds back as a test.

# %%
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler, OrdinalEncoder

from slem.datasets import load_penguins
from slem.encoding import draw_matrix, encode
from slem.grouping import choose_groups, group_classes, to_groups
from slem.onehot import one_hot

features, labels = load_penguins(return_X_y=True)
Y = OrdinalEncoder(dtype=int).fit_transform(labels)
groups = choose_groups("size", Y)
tables = group_classes(Y, groups)
sizes = [len(table) for table in tables]
s = sum(sizes)
every_V = one_hot(to_groups(Y, groups, tables), sizes)

raw, raw_test, V, V_test = train_test_split(features, every_V, test_size=1 / 3, random_state=0)
scale = MinMaxScaler().fit(raw)
X, X_test = scale.transform(raw), scale.transform(raw_test)
A = draw_matrix("gaussian", s - 1, s, np.random.default_rng(0))
Z = encode(V, A)
print(f"X is {X.shape}, V is {V.shape}, A is {A.shape}, Z is {Z.shape}")


# %% [markdown]
# An [*objective*](glossary.md#objective-function) is the function that training minimises. The
# paper builds its own in three moves.
#
# **First, ridge regression.** The model is $h(x) = W^\top x + b$, with one column of $W$ for each
# entry of the code. The paper puts its hyperparameter $\lambda$ on the errors and not on the
# penalty. So a large $\lambda$ means weak regularisation, like `C` in scikit-learn's
# `LogisticRegression`:
#
# $$ \tfrac12 \|W\|_F^2 + \lambda \sum_i \|h(x_i) - z_i\|^2 . $$
#
# **Second, think of the decoder.** A small error in the code is not what we really want. We want
# the decoder to find the right label, and it will look for a vector whose code is near $h(x_i)$. So
# give each training row a *stand-in* for the vector that the decoder would find. This *auxiliary
# variable* is $\hat v_i$, and we add the term $\|h(x_i) - A \hat v_i\|^2$. The stand-ins are new
# unknowns, the rows of $\hat V$, and may hold any real numbers. So far they achieve nothing, since
# each can move until its code is exactly $h(x_i)$.
#
# **Third, tie the stand-in to the truth.** Add the penalty $\|\hat v_i - v_i\|_1$. This
# [**L1 norm**](glossary.md#l1-norm) is a sum of absolute values. Why not squares? Take the changes
# $(2, 0, 0, 0)$ and $(1, 1, 1, 1)$. Their squares both sum to 4, but their L1 norms are 2 and 4. So
# an L1 penalty prefers a stand-in that is wrong in *few* entries, as a decoded vector with one
# wrong group would be.

# %% [markdown]
# Two more hyperparameters, $\gamma_1$ and $\gamma_2$, say how much the new terms count. That gives
# the paper's *joint objective*, so called because $h$ and $\hat V$ are learnt together:
#
# $$ \begin{aligned} \mathcal L = \tfrac12 \|W\|_F^2 &+ \lambda \sum_{i=1}^{m} \|h(x_i) - z_i\|^2 \\ &+ \lambda \gamma_1 \sum_{i=1}^{m} \Big( \|h(x_i) - A \hat v_i\|^2 + \gamma_2 \|\hat v_i - v_i\|_1 \Big) \end{aligned} \tag{5.1} $$

# %% [markdown]
# We call its second line, the extra term, the $\hat V$ *term*. The authors' program sets all three
# hyperparameters to 1, but measures $\gamma_2$ on a scale where its 1 is our $2/s$. (`lambda` is a
# reserved word in Python, so the code says `lam`.)


# %%
def objective(W, b, V_hat, A, lam, gamma1, gamma2):
    H = X @ W + b
    errors = np.sum((H - encode(V, A)) ** 2)
    extra = np.sum((H - encode(V_hat, A)) ** 2) + gamma2 * np.abs(V_hat - V).sum()
    return np.sum(W**2) / 2 + lam * (errors + gamma1 * extra)


gamma2 = 2 / s
published = {"lam": 1.0, "gamma1": 1.0, "gamma2": gamma2}


# %% [markdown]
# No formula gives all the unknowns at once. But if we knew $\hat V$, finding $W$ and $b$ would be a
# standard problem, and so would the reverse. So we take turns: hold $\hat V$ and find the best $W$
# and $b$, then hold those and find the best $\hat V$, and repeat. This is *alternating
# minimisation*, or [**block coordinate descent**](glossary.md#block-coordinate-descent). The next
# two sections work out one step each.

# %% [markdown]
# ## Step one: a ridge regression
#
# With $\hat V$ held, the prediction $h_i = h(x_i)$ is pulled towards two points, $z_i$ and
# $A \hat v_i$. Try it with single numbers. A pull towards 1 and an equal pull towards 3 give
#
# $$ (h - 1)^2 + (h - 3)^2 = 2\,(h - 2)^2 + 2 . $$
#
# That is one pull, twice as strong, towards their mean. The constant at the end does not move the
# minimum. The same holds for vectors, and for unequal pulls. Expand both squares, and collect the
# terms in $h_i$:
#
# $$ \begin{aligned} &\|h_i - z_i\|^2 + \gamma_1 \|h_i - A\hat v_i\|^2 \\ &= (1 + \gamma_1) \|h_i\|^2 - 2\, h_i^\top (z_i + \gamma_1 A \hat v_i) + \text{const} \\ &= (1 + \gamma_1)\, \|h_i - t_i\|^2 + \text{const} . \end{aligned} $$

# %% [markdown]
# Here $t_i$ is the weighted mean of the two points. Divide $\mathcal L$ by
# $\lambda (1 + \gamma_1)$, and what remains is ridge regression on the rows $t_i$ of a matrix $T$:
#
# $$ \begin{gathered} \min_{W, b} \; \sum_i \|W^\top x_i + b - t_i\|^2 + \alpha \|W\|_F^2 , \\ t_i = \frac{z_i + \gamma_1 A \hat v_i}{1 + \gamma_1} , \qquad \alpha = \frac{1}{2 \lambda (1 + \gamma_1)} . \end{gathered} \tag{5.2} $$


# %% tags=["export"]
def ridge_weight(lam: float, gamma1: float) -> float:
    """Return alpha, the regularisation strength of the ridge step (equation 5.2)."""
    return 1 / (2 * lam * (1 + gamma1))


# %% [markdown]
# To solve it, set the gradients to zero. The gradient in $b$ is twice the sum of the errors. It is
# zero when the fit passes through the means:
#
# $$ b = \bar t - W^\top \bar x . \tag{5.3} $$

# %% [markdown]
# Put that back in, and row $i$'s error becomes $W^\top (x_i - \bar x) - (t_i - \bar t)$. So all the
# errors are $X_c W - T_c$, where the subscript means *centred*: each column has had its mean
# subtracted.

# %% [markdown]
# With one feature, the derivative in $W$ was twice the sum of each row's feature times its error,
# plus $2 \alpha W$. The same holds for every weight, and multiplying the errors by $X_c^\top$ makes
# all those sums at once. So the gradient in $W$ is $2 X_c^\top (X_c W - T_c) + 2 \alpha W$. Setting
# it to zero gives the *normal equations*, which are our pencil formula again, with matrices:
#
# $$ (X_c^\top X_c + \alpha I)\, W = X_c^\top T_c . \tag{5.4} $$

# %% [markdown]
# The published hyperparameters give $\alpha = \frac14$. scikit-learn's `Ridge` must find the same
# fit as we do.


# %%
def ridge(X, T, alpha):
    X_c, T_c = X - X.mean(axis=0), T - T.mean(axis=0)
    W = np.linalg.solve(X_c.T @ X_c + alpha * np.eye(X.shape[1]), X_c.T @ T_c)  # equation 5.4
    return W, T.mean(axis=0) - X.mean(axis=0) @ W  # equation 5.3


W, b = ridge(X, Z, alpha=0.25)
theirs = Ridge(alpha=0.25).fit(X, Z)
assert np.allclose(W, theirs.coef_.T)
assert np.allclose(b, theirs.intercept_)


# %% [markdown]
# ## Step two: a lasso for each row
#
# With $h$ held, the rows have nothing to do with each other. Take one, and measure everything from
# the truth. Let $e = h(x) - z$ be the regression's error, and $\Delta = \hat v - v$ the change to
# the one-hot vector.

# %% [markdown]
# Since $z = Av$, we have $h(x) - A \hat v = e - A\Delta$, and the row's problem is
#
# $$ \min_\Delta \; \|e - A \Delta\|^2 + \gamma_2 \|\Delta\|_1 . \tag{5.5} $$

# %% [markdown]
# In words: explain the error by changing few entries of the label. Least squares with an L1 penalty
# is called the [**lasso**](glossary.md#lasso), and it is famous for setting many of its unknowns to
# *exactly* zero. Ridge regression only makes them small. To see where the zeros come from, take the
# smallest lasso there is. It has one unknown $\Delta$, which wants to be near some number
# $\tilde\Delta$, and a penalty of strength $\nu$:
#
# $$ \min_\Delta \; \tfrac12 (\Delta - \tilde\Delta)^2 + \nu |\Delta| . $$
#
# Let $\nu = 1$ and $\tilde\Delta = 2.2$. For a positive $\Delta$ the derivative is
# $\Delta - 2.2 + 1$, so the minimum is at 1.2. Now try $\tilde\Delta = 0.6$. To the right of zero
# the derivative is $\Delta - 0.6 + 1$, which is always positive. To the left it is
# $\Delta - 0.6 - 1$, which is always negative. The function slopes down towards zero from both
# sides, so the minimum is in the corner, at exactly 0. A squared penalty could not do that, because
# its slope fades away near zero.

# %% [markdown]
# The same reasoning works for any $\tilde\Delta$. The answer is called the
# [**soft threshold**](glossary.md#soft-threshold):
#
# $$ \operatorname{soft}(\tilde\Delta, \nu) = \begin{cases} \tilde\Delta - \nu & \tilde\Delta > \nu \\ 0 & |\tilde\Delta| \le \nu \\ \tilde\Delta + \nu & \tilde\Delta < -\nu \end{cases} \tag{5.6} $$


# %% tags=["export"]
def soft_threshold(values: Matrix, threshold: float) -> Matrix:
    """Move each value towards 0 by `threshold`, stopping at 0 (equation 5.6)."""
    return values - np.clip(values, -threshold, threshold)


# %%
draw.soft_thresholding(soft_threshold, threshold=1.0, examples=(0.6, 2.2))


# %% [markdown]
# On the left are our two examples, and on the right the answer for every $\tilde\Delta$. Small
# values become zero, and large ones shrink by $\nu$.
#
# The real lasso has no such formula, because $A$ ties the entries together. An optional section
# solves it by repeating the soft threshold. For now, scikit-learn can solve it for us. Its `Lasso`
# divides the squared term by $2s'$, so we divide the penalty too.


# %%
def lasso(E, A, gamma2):
    """Solve equation 5.5 for each row of E."""
    solver = Lasso(gamma2 / (2 * len(A)), fit_intercept=False, tol=1e-8, max_iter=100_000)
    return solver.fit(A, E.T).coef_


E = X @ W + b - Z
Delta = lasso(E, A, gamma2)
print("Δ of the first penguin:", Delta[0].round(2) + 0)
print(f"{np.mean(Delta == 0):.0%} of all the entries are exactly zero")


# %% [markdown]
# So the change is sparse, as intended. It is not much like a decoder's mistake, though, which would
# take a whole 1 from one class and give it to another. The stand-in imitates the decoder only
# loosely.

# %% [markdown]
# ## The two steps together
#
# Training is now a short loop. It starts from $\hat V = V$, and each *round* takes both steps. We
# record the objective after the first ridge step, and after each round.


# %%
def train(A, lam, gamma1, gamma2, n_rounds):
    Z, V_hat, history = encode(V, A), V, []
    for _ in range(n_rounds):
        T = (Z + gamma1 * encode(V_hat, A)) / (1 + gamma1)
        W, b = ridge(X, T, ridge_weight(lam, gamma1))  # step one
        V_hat = V + lasso(X @ W + b - Z, A, gamma2)  # step two
        history.append(objective(W, b, V_hat, A, lam, gamma1, gamma2))
    return W, b, history


W_joint, b_joint, history = train(A, **published, n_rounds=12)
start = objective(W, b, V, A, **published)
print(f"first ridge step {start:.1f}, first round {history[0]:.1f}, last round {history[-1]:.1f}")

# %%
draw.convergence([start, *history])

# %% [markdown]
# The objective never rises, since each step could have left its unknowns as they were. Three rounds
# bring it almost to rest. And it rests at the true minimum, wherever it starts, because
# $\mathcal L$ is [**convex**](glossary.md#convex): it is shaped like a bowl, with no second dip to
# get caught in. (The corners of the L1 norm need one more argument, which an optional section
# gives.)
#
# Notice that nearly all of the fall comes from the first lasso step, which leaves $W$ untouched.
# Only the small remainder comes with any change to $h$. So a much lower objective need not mean a
# different model.

# %% [markdown]
# ## Does the extra term help?
#
# $\hat V$ is thrown away after training, and only $h$ predicts. So the way to judge the $\hat V$
# term is to compare the predictions with those of plain ridge regression, which is $\gamma_1 = 0$.
# (By equation 5.2 that also takes $\alpha$ from $\frac14$ to $\frac12$.) We score the test penguins
# over ten draws of each kind of matrix. We decode as in chapter 4, by trying every class vector and
# taking the nearest code word.

# %%
from itertools import product

from sklearn.metrics import pairwise_distances_argmin

candidates = one_hot(np.array(list(np.ndindex(*sizes))), sizes)


def exact_match_of(W, b, A):
    nearest = pairwise_distances_argmin(X_test @ W + b, encode(candidates, A))
    return (candidates[nearest] == V_test).all(axis=1).mean()


runs = []
for (kind, length), seed in product([("gaussian", s - 1), ("orthogonal", s)], range(10)):
    drawn = draw_matrix(kind, length, s, np.random.default_rng(seed))
    joint = train(drawn, **published, n_rounds=3)[:2]
    plain = ridge(X, encode(V, drawn), ridge_weight(lam=1, gamma1=0))
    runs.append((kind, "joint objective", exact_match_of(*joint, drawn)))
    runs.append((kind, "plain ridge", exact_match_of(*plain, drawn)))
runs = pd.DataFrame(runs, columns=["A", "objective", "exact match"])
runs.groupby(["A", "objective"]).agg(["mean", "std"]).round(2)

# %% [markdown]
# The paper's most elaborate term gains nothing measurable with either matrix. With this decoder the
# matrix matters far more: chapter 4's [cross-talk](glossary.md#cross-talk) takes the exact match
# from 0.56 down to 0.43. (Chapter 7 finds a decoder that does not mind cross-talk.) This is one
# small table, so chapter 13 repeats the test on the paper's own data sets.
#
# Why so little? Look at what the lasso does with an error. For a small one it sets $\Delta = 0$.
# The stand-in is then the truth, so the same error is squared in both lines of equation 5.1, and
# counts twice. For a large one it moves the stand-in most of the way to the prediction. The second
# square is then small, and the error counts little more than once. So the $\hat V$ term only gives
# the worst rows somewhat less weight, and the fit stays close to ridge regression. The last
# optional section draws this loss.

# %% [markdown]
# ## Where it fails: a class in the middle
#
# A perfect minimiser cannot rescue a model that is too stiff. Give one target three classes that
# lie in a row along a single feature, with no overlap at all. Take $A = I$, so that the code is the
# one-hot vector itself, and predict the class with the largest entry.

# %%
along, u = np.linspace(0, 1, 90)[:, None], np.repeat([0, 1, 2], 30)
slopes, intercepts = ridge(along, one_hot(u[:, None], [3]), alpha=0.25)
lines = along @ slopes + intercepts
print("times each class is predicted:", np.bincount(lines.argmax(axis=1), minlength=3))

# %%
draw.masking(along[:, 0], u, lines)


# %% [markdown]
# The middle class's entry ought to rise and then fall, but a straight line cannot do both. It stays
# flat, and one of its neighbours always beats it. This is called [*masking*](glossary.md#masking),
# and pairing invites it, by making many classes for a few features to separate. Chapter 8 lets $h$
# bend.
#
# **A first reading can now go to [What you learned](#What-you-learned).**

# %% [markdown]
# ## Optional: why the start does not matter
#
# We said that $\mathcal L$ is convex. To see what that buys, take the smallest case: one row with
# $x = A = v = 1$, $\gamma_2 = 0.2$ and no intercept, which leaves two unknowns. Beside it is
# another function of two unknowns, for contrast. We alternate on both, from two starts.


# %%
def one_row(W, v_hat):
    return W**2 / 2 + (W - 1) ** 2 + (W - v_hat) ** 2 + 0.2 * abs(v_hat - 1)


def two_dips(W, v_hat):
    return np.sin(4 * W) / 2 + (W - 0.8) ** 2 / 2 + (W - v_hat) ** 2


draw.alternations({"Our objective": one_row, "Another function": two_dips}, starts=(-0.4, 2.2))


# %% [markdown]
# The curves are contours, as on a map. Each move goes to the lowest point along one axis. On the
# right, the two starts end in different dips, or *local minima*. On the left they meet, because
# there is only one.
#
# A function is convex if the straight line between two points of its graph never passes below the
# graph. The square is convex, for example. At $-1$ and 3 it is 1 and 9, so halfway along the line
# is at 5, and the graph is at $1^2 = 1$. A convex function cannot have two dips, since the line
# between them would pass under the hill that parts them.
#
# Squares and absolute values of linear expressions are convex, and so are their sums. So
# $\mathcal L$ is convex for any data.
#
# One danger remains. At a corner, it can happen that neither step goes down alone, though a move of
# both would. That takes a corner that runs diagonally, such as that of $|W - \hat v|$. Each of our
# corners involves one entry of $\hat V$ alone, so the alternation cannot stall on one.

# %% [markdown]
# ## Optional: solving the lasso
#
# We can solve a lasso of one unknown. The plan is to turn equation 5.5 into many of those. If a
# function is hard to minimise, minimise an easier one that lies above it and touches it at your
# current guess. This is called *majorisation–minimisation*. Here is the idea with one unknown. The
# black curve is the cost $(1 - \Delta/2)^2 + 0.2\, |\Delta|$, and the dashed one is such an *upper
# bound*.


# %%
def show_bound(step):
    grid = np.linspace(-1, 3, 801)
    cost, best = (1 - grid / 2) ** 2 + 0.2 * np.abs(grid), 0.0
    for _ in range(step):
        guess = best
        bound = cost + 0.75 * (grid - guess) ** 2  # the cost, curved more steeply
        best = grid[bound.argmin()]
    draw.upper_bound(grid, cost, bound, guess)


show_bound(step=1)

# %% [markdown]
# Slide down the bound to its lowest point, then drop to the cost below. Both moves go down, so the
# step cannot do harm. Now draw a new bound there, and repeat. Do the steps grow or shrink?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_bound, "step", [1, 2, 3, 4, 6, 10, 20])


# %% [markdown]
# They shrink as the cost flattens, and come to rest at its minimum. With many unknowns, the gain is
# that we can choose a bound in which the entries are not tied together. It takes three moves.
#
# **Expand around the guess.** Call the squared term $f(\Delta) = \|e - A\Delta\|^2$. At our guess
# $\Delta_0$ its gradient is $\nabla f = 2 A^\top (A\Delta_0 - e)$. Multiply out the square, for a
# move $\xi$ away from the guess:
#
# $$ f(\Delta_0 + \xi) = f(\Delta_0) + \nabla f^\top \xi + \|A \xi\|^2 . $$
#
# The first two parts are the tangent plane. The last is the curvature, and it alone ties the
# entries together.
#
# **Assume the steepest curvature.** $A$ stretches some directions more than others, but it
# multiplies no squared length by more than the largest eigenvalue of $A^\top A$ (chapter 4). Call
# that eigenvalue $1 / 2\eta$. (Books call $1/\eta$ the gradient's
# [Lipschitz constant](glossary.md#lipschitz-constant).) Then $\|A\xi\|^2 \le \|\xi\|^2 / 2\eta$,
# and both sides are zero at the guess. So putting the right side for the left gives an upper bound
# that touches.
#
# **Complete the square.** The parts of the bound that depend on $\xi$ are
#
# $$ \nabla f^\top \xi + \tfrac{1}{2\eta} \|\xi\|^2 = \tfrac{1}{2\eta} \|\xi + \eta \nabla f\|^2 + \text{const} . $$

# %% [markdown]
# Put $\xi = \Delta - \Delta_0$, add the L1 penalty, and multiply by $\eta$. Up to a constant, we
# have to minimise
#
# $$ \tfrac12 \|\Delta - \tilde\Delta\|^2 + \eta \gamma_2 \|\Delta\|_1 , \qquad \tilde\Delta = \Delta_0 - \eta \nabla f . \tag{5.7} $$

# %% [markdown]
# Look at what has appeared. $\tilde\Delta$ is an ordinary step of gradient descent, with the *step
# size* $\eta$. And both terms are now sums over the entries, so each entry is our smallest lasso,
# with $\nu = \eta \gamma_2$.

# %% [markdown]
# A gradient step followed by a soft threshold is one step of the
# [**proximal gradient**](glossary.md#proximal-gradient) method, which for the lasso is also called
# ISTA:
#
# $$ \Delta \leftarrow \operatorname{soft}\!\big( \Delta - 2 \eta A^\top (A \Delta - e) ,\; \eta \gamma_2 \big) \tag{5.8} $$

# %% [markdown]
# scikit-learn uses a different algorithm, so it makes a good check.


# %%
def plain_steps(e, A, gamma2, n_steps):
    eta = 1 / (2 * np.linalg.eigvalsh(A.T @ A).max())
    delta = np.zeros(A.shape[1])
    for _ in range(n_steps):
        delta = soft_threshold(delta - 2 * eta * A.T @ (A @ delta - e), eta * gamma2)
    return delta


assert np.allclose(plain_steps(E[0], A, gamma2, n_steps=2000), Delta[0], atol=1e-5)

# %% [markdown]
# ## Optional: the lasso, faster
#
# Two things make it faster. All rows share $A$, so one matrix product steps them all. And since the
# steps shrink while they keep their direction, we add [**momentum**](glossary.md#momentum): each
# step begins a little further along the last one.

# %% [markdown]
# This is *Nesterov's acceleration*, and for the lasso it is Beck and Teboulle's
# [FISTA](glossary.md#fista). We quote their rule for how much further to go. With $\theta_1 = 1$,
# step $t + 1$ begins at
#
# $$ \begin{gathered} \Delta^{(t)} + \frac{\theta_t - 1}{\theta_{t+1}} \big(\Delta^{(t)} - \Delta^{(t-1)}\big) , \\ \theta_{t+1} = \tfrac12 \Big(1 + \sqrt{1 + 4 \theta_t^2}\Big) . \end{gathered} \tag{5.9} $$

# %% [markdown]
# The fraction starts at 0 and grows towards 1. The function also multiplies out the gradient step
# of equation 5.8, as $(I - 2\eta A^\top A)\, \Delta + 2\eta A^\top e$. It computes the matrix,
# `keep`, and the last term, `pull`, only once.

# %% tags=["export"]
_CACHED_ENTRIES = 2**14  # a block of rows with this many numbers stays in the processor's cache


def lasso_steps(E: Matrix, A: Matrix, gamma2: float, start: Matrix, n_steps: int = 10) -> Matrix:
    """Lower ‖e - AΔ‖² + gamma2 ‖Δ‖₁ for each row e of E, by accelerated proximal gradient.

    `start` (m, s) holds the first Δ of each row. The result is never worse than it.
    """
    gram = A.T @ A
    eta = 1 / (2 * linalg.eigvalsh(gram)[-1])
    keep = np.eye(len(gram)) - 2 * eta * gram
    Delta = np.empty_like(start)
    for rows in row_blocks(len(E), len(gram), entries=_CACHED_ENTRIES):
        pull = E[rows] @ A * (2 * eta)
        current = ahead = start[rows]
        theta = 1.0
        for _ in range(n_steps):
            new = soft_threshold(ahead @ keep + pull, eta * gamma2)  # equation 5.8
            theta, old_theta = (1 + np.sqrt(1 + 4 * theta**2)) / 2, theta
            ahead = new + (old_theta - 1) / theta * (new - current)  # equation 5.9
            current = new
        Delta[rows] = current
    return Delta


# %% [markdown]
# It must agree with scikit-learn on every row. Then we race it against the plain steps.

# %%
zero = np.zeros_like(V)
assert np.allclose(lasso_steps(E, A, gamma2, zero, n_steps=3000), Delta, atol=1e-4)


def cost(delta):
    return np.sum((E[0] - A @ delta) ** 2) + gamma2 * np.abs(delta).sum()


slow = np.array([cost(plain_steps(E[0], A, gamma2, n)) for n in range(61)])
fast = np.array([cost(lasso_steps(E, A, gamma2, zero, n)[0]) for n in range(61)])

# %%
draw.lasso_race(slow, fast, minimum=cost(Delta[0]))


# %% [markdown]
# The vertical axis is logarithmic, so momentum is soon ahead by a factor of ten or more. But its
# curve has bumps, where a step made things *worse*. Momentum carries the guess through the minimum
# and up the far side, and it has to turn back.
#
# Could a run of steps end worse than it began? Think of a ball released in a bowl. It also
# overshoots, but it never climbs above the point of its release, because its height plus its energy
# of motion cannot grow. The same holds here for the cost plus
# $\|\Delta^{(t)} - \Delta^{(t-1)}\|^2 / 2\eta$, as follows from Lemma 2.3 of Beck and Teboulle's
# paper, since the fraction in equation 5.9 is below 1. The second part is zero at the start and
# never negative. So the cost stays at or below its first value, however early we stop.

# %% [markdown]
# ## Optional: the package's training loop
#
# The package runs our `train` with two savings.
#
# **It prepares the ridge step once.** Only $T$ changes from round to round, and the matrix on the
# left of equation 5.4 does not. Its [**Cholesky factor**](glossary.md#cholesky-factor) is a
# triangular matrix that, times its own transpose, gives it back: a kind of square root. Finding the
# factor is the slow part of solving. After that, each new right side takes only two quick passes of
# substitution.
#
# So `linear_ridge` finds the factor, and returns a *solver*: a function from $T$ to the fit. Its
# helper `centred_gram` computes $X_c^\top X_c$, `factor_with_ridge` adds $\alpha I$ and factors,
# and SciPy's `cho_solve` substitutes.


# %% tags=["export"]
class RidgeFit(NamedTuple):
    """One solved ridge regression."""

    weights: Matrix  # W
    intercept: Matrix  # b
    fitted: Matrix  # H, the predictions for the training rows
    squared_norm: float  # ‖W‖²


RidgeSolver = Callable[[Matrix], RidgeFit]


def linear_ridge(X: Features, alpha: float) -> RidgeSolver:
    """Factor the ridge problem for X (m, d) once, and return a function that solves it for any T.

    The function minimises ‖XW + b - T‖² + alpha ‖W‖² (equations 5.3 and 5.4).
    """
    x_mean = column_means(X)
    factor = factor_with_ridge(centred_gram(X), alpha)

    def solve(T: Matrix) -> RidgeFit:
        t_mean = T.mean(axis=0)
        centred = T - t_mean
        # The second term is zero on paper; it cancels rounding errors when X is far from 0.
        W = linalg.cho_solve(factor, X.T @ centred - np.outer(x_mean, centred.sum(axis=0)))
        b = t_mean - x_mean @ W
        return RidgeFit(W, b, X @ W + b, float(np.vdot(W, W)))

    return solve


# %% [markdown]
# **It does not finish each lasso.** The next ridge step will change the errors anyway. So each
# round takes only ten steps, from where the last round stopped, which is called a *warm start*.
#
# The function keeps $\Delta$ in place of $\hat V$, and in those terms equation 5.2 reads
# $t_i = z_i + \frac{\gamma_1}{1 + \gamma_1} A \Delta_i$. It never sees $X$. It is handed a ridge
# solver, so that chapter 8 can hand it another.


# %% tags=["export"]
def alternate(
    ridge: RidgeSolver,
    Z: Matrix,
    A: Matrix,
    *,
    lam: float,
    gamma1: float,
    gamma2: float,
    max_iter: int,
    tol: float,
) -> tuple[RidgeFit, list[float]]:
    """Minimise the joint objective (equation 5.1); return the fit and the objective of each round.

    `ridge` must use the weight `ridge_weight(lam, gamma1)`. The rounds stop when one lowers the
    objective by at most `tol` times its value.
    """
    Delta = np.zeros((len(Z), A.shape[1]))  # V̂ - V
    shift = np.zeros_like(Z)  # A(v̂ - v) for each row
    history: list[float] = []
    for _ in range(max_iter):
        fit = ridge(Z + gamma1 / (1 + gamma1) * shift)
        E = fit.fitted - Z
        if gamma1 > 0:
            Delta = lasso_steps(E, A, gamma2, start=Delta)
            shift = Delta @ A.T
        left = E - shift
        loss = np.vdot(E, E) + gamma1 * (np.vdot(left, left) + gamma2 * np.abs(Delta).sum())
        history.append(float(fit.squared_norm / 2 + lam * loss))
        if gamma1 == 0 or (len(history) > 1 and history[-2] - history[-1] <= tol * history[-1]):
            return fit, history
    message = f"The objective had not settled after {max_iter} rounds. Raise max_iter or tol."
    warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return fit, history


# %% [markdown]
# The two loops take different paths, and share no solver. They must still arrive at the same
# minimum.

# %%
solver = linear_ridge(X, ridge_weight(lam=1, gamma1=1))
fit, fast_history = alternate(solver, Z, A, **published, max_iter=500, tol=1e-7)
assert np.isclose(fast_history[-1], history[-1], rtol=1e-5)
assert np.allclose(fit.weights, W_joint, atol=0.01)


# %% [markdown]
# ## Optional: what the extra term really does
#
# Why did the $\hat V$ term change so little? For a given error $e$, the lasso picks the best
# $\Delta$, and some cost is left. That leftover is all that $h$ ever feels of the term. So the term
# is just a second [*loss function*](glossary.md#loss-function) of the error, and we can work out
# which.
#
# Let $A$ be square and orthogonal. Such a matrix keeps lengths, so
# $\|e - A\Delta\| = \|A^\top e - \Delta\|$, and equation 5.5 falls apart into entries at once. For
# an entry $\xi$ of $A^\top e$ we minimise $(\xi - \Delta)^2 + \gamma_2 |\Delta|$. Halve that, and
# it is our smallest lasso, so the best $\Delta$ is $\operatorname{soft}(\xi, \gamma_2/2)$.

# %% [markdown]
# A small $\xi$ gets $\Delta = 0$, and keeps its whole square. A large one gets a $\Delta$ that
# falls short of it by $\gamma_2 / 2$, which costs $(\gamma_2/2)^2 + \gamma_2 (|\xi| - \gamma_2/2)$.
# So what is left is
#
# $$ \min_\Delta \; (\xi - \Delta)^2 + \gamma_2 |\Delta| = \begin{cases} \xi^2 & |\xi| \le \gamma_2 / 2 \\ \gamma_2 |\xi| - \gamma_2^2 / 4 & \text{otherwise} \end{cases} \tag{5.10} $$

# %% [markdown]
# This is the [**Huber loss**](glossary.md#huber-loss) of robust statistics. It is quadratic for
# small errors and linear for large ones, so that an outlier cannot dominate a fit. With
# $\gamma_1 = 1$ we add it to the ridge's own $\xi^2$.


# %%
def show_loss(gamma2):
    errors = np.linspace(-1, 1, 201)
    delta = soft_threshold(errors, gamma2 / 2)
    draw.effective_loss(errors, errors**2 + (errors - delta) ** 2 + gamma2 * np.abs(delta))


show_loss(gamma2)

# %% [markdown]
# A small error counts twice, and a large one little more than once. So the term makes the fit care
# a little less about its worst rows. For which $\gamma_2$ is the loss a plain parabola again?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_loss, "γ₂", [0, 0.05, 0.22, 0.5, 1, 2], start=0.22)

# %% [markdown]
# At the two ends (exercise 5.3). And in between it never strays far from one, because the ridge's
# own squared error is always there. That is why the predictions hardly changed.

# %% [markdown]
# ## What you learned
#
# - Least squares can overfit. Regularisation curbs that with a penalty on the weights, whose
#   strength is a hyperparameter.
# - The joint objective is ridge regression on the codes, plus a term that imitates the decoder.
# - Alternating a ridge regression with a lasso reaches its minimum.
# - An L1 penalty makes exact zeros, by the soft threshold.
# - On the penguins, the $\hat V$ term gains nothing over plain ridge regression.
# - A linear $h$ can mask whole classes.

# %% [markdown]
# ## Quick questions
#
# **Q5.1** A model is perfect on its training rows and poor on new ones. Which change should help?
#
# <details class="choice"><summary>A larger λ</summary>
#
# **Wrong.** That gives the errors more weight, so the fit follows the noise more closely still.
#
# </details>
#
# <details class="choice"><summary>A smaller λ</summary>
#
# **Right.** By equation 5.2 that raises $\alpha$, and so regularises more strongly.
#
# </details>
#
# <details class="choice"><summary>More rounds of training</summary>
#
# **Wrong.** The minimum itself overfits. Finding it more exactly cannot help.
#
# </details>
#
# **Q5.2** Why does the start of the alternation not matter?
#
# <details class="choice"><summary>Every step goes downhill</summary>
#
# **Wrong.** Walking downhill only takes you to the nearest dip. With two dips, the start would
# decide which.
#
# </details>
#
# <details class="choice"><summary>The objective is convex</summary>
#
# **Right.** It has no second dip in which a path could end.
#
# </details>
#
# **Q5.3** Suppose that the penalty on $\hat v - v$ were a sum of squares, and not the L1 norm. What
# would change?
#
# <details class="choice"><summary>Nothing, since both are least at zero</summary>
#
# **Wrong.** They differ near zero. The slope of a square fades away there, and that of an absolute
# value does not.
#
# </details>
#
# <details class="choice"><summary>Nearly every entry would differ a little from the truth</summary>
#
# **Right.** A squared penalty shrinks entries, but has no corner to hold one at exactly zero.
#
# </details>
#
# <details class="choice"><summary>The objective would no longer be convex</summary>
#
# **Wrong.** A sum of squares is as much a bowl as before, and a smoother one.
#
# </details>
#
# **Q5.4** What part does $\hat V$ play in predicting a new row?
#
# <details class="choice"><summary>It is the decoder's first guess</summary>
#
# **Wrong.** It has one row for each *training* row, and none for a new one.
#
# </details>
#
# <details class="choice"><summary>None</summary>
#
# **Right.** It shapes the loss under which $W$ and $b$ are learnt, and is then discarded.
#
# </details>
#
# <details class="choice"><summary>It is the prediction, before rounding</summary>
#
# **Wrong.** The prediction is $h(x)$, decoded. A stand-in is tied to the true label, which a new
# row lacks.
#
# </details>

# %% [markdown]
# ## Exercises
#
# Only the last exercise needs an optional section.
#
# **5.1** With $A = I$, $e = (0.9, -0.1, -0.5)$ and $\gamma_2 = 0.4$, solve equation 5.5 on paper.

# %% tags=["exercise"]
delta = ...  # a list of three numbers

check("5.1", delta)


# %% [markdown]
# <details><summary>Hint</summary>
#
# With $A = I$, each entry is a problem of its own. Compare it with the smallest lasso, which has a
# $\frac12$ in front of its square.
#
# </details>
#
# <details><summary>Answer</summary>
#
# Each entry minimises $(e - \Delta)^2 + 0.4\, |\Delta|$. Halving that gives the smallest lasso with
# $\nu = 0.2$, so each entry moves 0.2 towards zero, and the second stops there.
#
# ```python
# delta = soft_threshold(np.array([0.9, -0.1, -0.5]), 0.2)
# print(delta.round(2))
# ```
#
# </details>
#
# **5.2** A linear model can bend if its features do. Write a function that gives the feature
# `along` one more column, so that ridge regression predicts the masked middle class too.


# %% tags=["exercise"]
def expand(x):
    """Turn one feature x (n, 1) into two (n, 2)."""
    raise NotImplementedError


check("5.2", expand)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The middle class's entry must rise and then fall. What is the simplest curve that does? Ridge
# regression shrinks the weight of a column that varies little, so do not make yours tiny.
#
# </details>
#
# <details><summary>Answer</summary>
#
# A parabola will do. We centre it, so that the new column is unlike the old one, and scale it to
# run from 0 to 1.
#
# ```python
# def expand(x):
#     return np.hstack([x, (2 * x - 1) ** 2])
#
#
# slopes, intercepts = ridge(expand(along), one_hot(u[:, None], [3]), alpha=0.25)
# print(np.bincount((expand(along) @ slopes + intercepts).argmax(axis=1)))
# ```
#
# We had to know which curve to add. Chapter 8 removes that need.
#
# </details>
#
# **5.3** At both extremes of $\gamma_2$, the joint objective is plain ridge regression. With
# $\lambda = \gamma_1 = 1$, what is that regression's $\alpha$ when $\gamma_2$ is huge, and when it
# is 0?

# %% tags=["exercise"]
alpha_if_huge = ...
alpha_if_zero = ...

check("5.3", alpha_if_huge, alpha_if_zero)


# %% [markdown]
# <details><summary>Hint</summary>
#
# In each case, ask what the stand-ins $\hat v_i$ do, and what is then left of the second line of
# equation 5.1.
#
# </details>
#
# <details><summary>Answer</summary>
#
# A huge $\gamma_2$ forces $\hat V = V$. Both squared terms are then the same, so the objective is
# $\frac12 \|W\|_F^2$ plus twice the squared errors, and $\alpha = \frac14$.
#
# With $\gamma_2 = 0$ the stand-ins move freely. The rows of a Gaussian $A$ are linearly
# independent, so some $\hat v_i$ has $A \hat v_i = h(x_i)$ exactly, and the second line vanishes.
# The squared errors count once, and $\alpha = \frac12$. We confirm both with the package's loop, so
# run the optional sections' cells before this code.
#
# ```python
# alpha_if_huge, alpha_if_zero = 1 / 4, 1 / 2
# for extreme, alpha in [(1e6, alpha_if_huge), (0, alpha_if_zero)]:
#     fit, _ = alternate(solver, Z, A, lam=1, gamma1=1, gamma2=extreme, max_iter=500, tol=1e-9)
#     print(np.allclose(fit.weights, ridge(X, Z, alpha)[0], atol=0.001))
# ```
#
# </details>
#
# **5.4** How large is "huge"? Write a function that gives the smallest $\gamma_2$ for which
# $\Delta = 0$ solves equation 5.5.


# %% tags=["exercise"]
def smallest_huge_gamma2(e, A):
    """Return the least gamma2 that makes Δ zero, for one error e (s',) and A (s', s)."""
    raise NotImplementedError


check("5.4", smallest_huge_gamma2)

# %% [markdown]
# <details><summary>Hint</summary>
#
# A minimiser is a point that equation 5.8 leaves in place. Take one step from $\Delta = 0$.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The step gives $\operatorname{soft}(2 \eta A^\top e,\ \eta \gamma_2)$. That is zero just when no
# entry of $2 A^\top e$ exceeds $\gamma_2$ in size.
#
# ```python
# def smallest_huge_gamma2(e, A):
#     return np.abs(2 * A.T @ e).max()
#
#
# for share in (0.99, 1.01):
#     delta = plain_steps(E[0], A, share * smallest_huge_gamma2(E[0], A), n_steps=100)
#     print(f"at {share:.0%} of it, entries that are not zero: {np.count_nonzero(delta)}")
# ```
#
# </details>
#
# [Assignment 3](my_assignments/3_the_objective.ipynb), *The objective*, follows this chapter. Read
# [Optional: solving the lasso](#Optional:-solving-the-lasso) before you start it.

# %% [markdown]
# ## Further reading
#
# - A. Hoerl and R. Kennard, "Ridge Regression: Biased Estimation for Nonorthogonal Problems",
#   *Technometrics* 12(1), 1970.
# - R. Tibshirani, "Regression Shrinkage and Selection via the Lasso", *Journal of the Royal
#   Statistical Society B* 58(1), 1996.
# - A. Beck and M. Teboulle, "A Fast Iterative Shrinkage-Thresholding Algorithm for Linear Inverse
#   Problems", *SIAM Journal on Imaging Sciences* 2(1), 2009.

# %% [markdown]
# ## Next
#
# We can predict codes, but we decode them by trying every class vector, and that will not scale.
# [Chapter 6](06_omp_to_lomp.ipynb) finds the columns one at a time.
