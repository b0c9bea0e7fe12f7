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
# - recognise overfitting, and cure it with ridge regression;
# - read the paper's objective term by term, and derive both steps that minimise it;
# - say what its extra term really does.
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
from sklearn.linear_model import Lasso, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from figures import objective as draw
from figures.slider import slider

rng = np.random.default_rng(2)
x, x_new = np.linspace(-1, 1, 8)[:, None], np.linspace(-1, 1, 300)[:, None]
t, t_new = (np.sin(2 * a[:, 0]) + rng.normal(0, 0.25, len(a)) for a in (x, x_new))


def show_fit(alpha):
    powers = PolynomialFeatures(7, include_bias=False)
    model = make_pipeline(powers, Ridge(alpha)).fit(x, t)
    draw.curve_fit(model.predict, model[-1].coef_, (x, t), (x_new, t_new))


show_fit(alpha=0)

# %% [markdown]
# The error on the eight training points is zero, and on new points it is large. The fit has learnt
# the noise along with the curve: it [**overfits**](glossary.md#overfitting). The bars show how. To
# hit every point it needs huge weights that nearly cancel there, and between the points they do not
# cancel.
#
# So make large weights cost something. [**Ridge regression**](glossary.md#ridge-regression) adds
# their squares to the squared errors, at a price $\alpha$ that we call the *ridge weight*:
#
# $$ \sum_i (W^\top x_i + b - t_i)^2 + \alpha \|W\|_F^2 . $$
#
# Here $x_i$ holds point $i$'s features, $W$ their weights, and $\|W\|_F^2$ is the sum of the
# squares of $W$'s entries. The intercept $b$ goes free, since it only lifts the curve and cannot
# bend it. Which price gives the smallest error on new points?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_fit, "ridge weight α", [0, 0.0001, 0.001, 0.01, 0.1, 1, 10, 100])

# %% [markdown]
# About 0.1. The training error only rises with $\alpha$. The error on new points falls and then
# rises, as the curve goes from too wild to too stiff. You can see the mechanism with a pencil. For
# one feature and no intercept, the derivative $2 \sum_i x_i (W x_i - t_i) + 2 \alpha W$ is zero at
#
# $$ W = \frac{\sum_i x_i t_i}{\sum_i x_i^2 + \alpha} . $$
#
# The penalty enlarges the denominator. That matters most where $\sum_i x_i^2$ is small, which is
# just where the data say little about the weight.
#
# ## The objective, one term at a time
#
# Back to the penguins. We encode them with the stages that we have, and hold a third back as a
# test.

# %%
from sklearn.model_selection import train_test_split

from slem import make_preprocessor
from slem._core.labels import Targets
from slem.datasets import load_penguins
from slem.encoding import draw_matrix, encode
from slem.grouping import choose_groups, group_classes, to_groups
from slem.onehot import one_hot

features, labels = load_penguins(return_X_y=True)
Y = Targets(labels).encode(labels)
groups = choose_groups("size", Y)
tables = group_classes(Y, groups)
sizes = [len(table) for table in tables]
s = sum(sizes)
every_V = one_hot(to_groups(Y, groups, tables), sizes)

raw, raw_test, V, V_test = train_test_split(
    features.to_numpy(), every_V, test_size=1 / 3, random_state=0
)
scale = make_preprocessor().fit(raw)
X, X_test = scale.transform(raw), scale.transform(raw_test)
A = draw_matrix("gaussian", s - 1, s, np.random.default_rng(0))
Z = encode(V, A)
print(f"X is {X.shape}, V is {V.shape}, A is {A.shape}, Z is {Z.shape}")


# %% [markdown]
# **First, ridge regression.** The model is $h(x) = W^\top x + b$, with one column of $W$ for each
# entry of the code. The paper puts its price $\lambda$ on the errors and not on the weights, so a
# large $\lambda$ acts like a small $\alpha$:
#
# $$ \tfrac12 \|W\|_F^2 + \lambda \sum_i \|h(x_i) - z_i\|^2 . $$
#
# **Second, think of the decoder.** It will look for a vector whose code is near $h(x_i)$. So give
# each training row a stand-in for that vector, $\hat v_i$, and charge for
# $\|h(x_i) - A \hat v_i\|^2$. The stand-ins are new unknowns, the rows of $\hat V$, and may hold
# any real numbers. So far they achieve nothing, since each can move until its code is exactly
# $h(x_i)$.
#
# **Third, tie the stand-in to the truth.** Charge for $\|\hat v_i - v_i\|_1$ too. This
# [*L1 norm*](glossary.md#l1-norm) is a sum of absolute values. Take the changes $(2, 0, 0, 0)$ and
# $(1, 1, 1, 1)$. Their squares both sum to 4, but their L1 norms are 2 and 4. So this charge
# prefers a stand-in that is wrong in *few* entries.
#
# Give the new charges the prices $\gamma_1$ and $\gamma_2$, and we have the paper's *joint
# objective*:
#
# $$ \begin{aligned} \mathcal L = \tfrac12 \|W\|_F^2 &+ \lambda \sum_{i=1}^{m} \|h(x_i) - z_i\|^2 \\ &+ \lambda \gamma_1 \sum_{i=1}^{m} \Big( \|h(x_i) - A \hat v_i\|^2 + \gamma_2 \|\hat v_i - v_i\|_1 \Big) \end{aligned} \tag{5.1} $$
#
# We call its second line the $\hat V$ *term*.


# %%
def objective(W, b, V_hat, lam, gamma1, gamma2):
    H = X @ W + b
    extra = np.sum((H - V_hat @ A.T) ** 2) + gamma2 * np.abs(V_hat - V).sum()
    return np.sum(W**2) / 2 + lam * (np.sum((H - Z) ** 2) + gamma1 * extra)


options = {"lam": 1.0, "gamma1": 1.0, "gamma2": 2 / s}


# %% [markdown]
# The authors' program sets all three prices to 1, but measures $\gamma_2$ on a scale where its 1 is
# our $2/s$.
#
# We minimise $\mathcal L$ by *alternating*: hold $\hat V$ and find the best $W$ and $b$, then hold
# those and improve $\hat V$. Does it matter where we start? Try the smallest case: one row with
# $x = A = v = 1$, $\gamma_2 = 0.2$ and no intercept, which leaves two unknowns. Beside it is
# another function of two unknowns, for contrast.


# %%
def one_row(W, v_hat):
    return W**2 / 2 + (W - 1) ** 2 + (W - v_hat) ** 2 + 0.2 * abs(v_hat - 1)


def two_dips(W, v_hat):
    return np.sin(4 * W) / 2 + (W - 0.8) ** 2 / 2 + (W - v_hat) ** 2


draw.alternations({"Our objective": one_row, "Another function": two_dips}, starts=(-0.4, 2.2))


# %% [markdown]
# The curves are contours, as on a map. Each move goes to the lowest point along one axis. On the
# right, the two starts end in different dips. On the left they meet, because there is only one.
#
# The left function is [**convex**](glossary.md#convex), or shaped like a bowl: the straight line
# between two points of its graph never passes below the graph. The square is convex, for example.
# At $-1$ and 3 it is 1 and 9, so halfway along the line is at 5, and the graph is at $1^2 = 1$. A
# convex function cannot have two dips, since the line between them would pass under the hill that
# parts them.
#
# Squares and absolute values of linear expressions are convex, and so are their sums. So
# $\mathcal L$ is convex for any data. (Alternating could still stall at a corner of $|\cdot|$, but
# not when, as here, each corner involves one unknown alone.)
#
# ## Step one: a ridge regression
#
# With $\hat V$ held, $h_i = h(x_i)$ is pulled towards two points, $z_i$ and $A \hat v_i$. Expand
# both squares and collect the terms in $h_i$:
#
# $$ \begin{aligned} &\|h_i - z_i\|^2 + \gamma_1 \|h_i - A\hat v_i\|^2 \\ &= (1 + \gamma_1) \|h_i\|^2 - 2\, h_i^\top (z_i + \gamma_1 A \hat v_i) + \text{const} \\ &= (1 + \gamma_1)\, \|h_i - t_i\|^2 + \text{const} . \end{aligned} $$
#
# Two pulls are one stronger pull, towards their weighted mean $t_i$. Divide $\mathcal L$ by
# $\lambda (1 + \gamma_1)$, and what remains is ridge regression on the rows $t_i$ of a matrix $T$:
#
# $$ \begin{gathered} \min_{W, b} \; \sum_i \|W^\top x_i + b - t_i\|^2 + \alpha \|W\|_F^2 , \\ t_i = \frac{z_i + \gamma_1 A \hat v_i}{1 + \gamma_1} , \qquad \alpha = \frac{1}{2 \lambda (1 + \gamma_1)} . \end{gathered} \tag{5.2} $$


# %% tags=["export"]
def ridge_weight(lam: float, gamma1: float) -> float:
    """Return the alpha of the ridge step (equation 5.2)."""
    return 1 / (2 * lam * (1 + gamma1))


# %% [markdown]
# The gradient in $b$ is twice the sum of the errors. It is zero when the fit passes through the
# means:
#
# $$ b = \bar t - W^\top \bar x . \tag{5.3} $$
#
# Put that back in, and the errors become $X_c W - T_c$, where the subscript means that each column
# has had its mean subtracted. The gradient in $W$ is $2 X_c^\top (X_c W - T_c) + 2 \alpha W$. Set
# it to zero:
#
# $$ (X_c^\top X_c + \alpha I)\, W = X_c^\top T_c . \tag{5.4} $$
#
# This is our pencil formula again, with matrices. Only $T$ changes from round to round, so we
# prepare the matrix on the left once. Its [**Cholesky factor**](glossary.md#cholesky-factor) is a
# triangular matrix that, times its own transpose, gives it back: a kind of square root. Finding the
# factor is the slow part. After that, each new right side takes only two quick passes of
# substitution. Below, `centred_gram` computes $X_c^\top X_c$, `factor_with_ridge` adds
# $\alpha I$ and factors, and `cho_solve` substitutes.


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
# The published prices give $\alpha = \frac14$. scikit-learn's `Ridge` must find the same fit.

# %%
ours, theirs = linear_ridge(X, 0.25)(Z), Ridge(alpha=0.25).fit(X, Z)
assert np.allclose(ours.weights, theirs.coef_.T)
assert np.allclose(ours.intercept, theirs.intercept_)


# %% [markdown]
# ## Step two: a lasso for each row
#
# With $h$ held, the rows have nothing to do with each other. Take one, and measure everything from
# the truth. Let $e = h(x) - z$ be the regression's error and $\Delta = \hat v - v$ the change to
# the one-hot vector. Since $z = Av$, we have $h(x) - A \hat v = e - A\Delta$, and the row's problem
# is
#
# $$ \min_\Delta \; \|e - A \Delta\|^2 + \gamma_2 \|\Delta\|_1 . \tag{5.5} $$
#
# Least squares with an L1 penalty is called the [**lasso**](glossary.md#lasso). It has no formula,
# because $A$ ties the entries together and $|\cdot|$ has a corner at 0. We deal with one difficulty
# at a time.
#
# **Untie the entries.** If a function is hard to minimise, minimise an easier one that lies above
# it and touches it at your current guess. Here is the idea with one unknown. The black curve is the
# cost $(1 - \Delta/2)^2 + 0.2\, |\Delta|$, and the dashed one is such a *bound*.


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
# that we can choose a bound without $A$ in it. Call the squared term $f(\Delta)$. At our guess
# $\Delta_0$ its gradient is $\nabla f = 2 A^\top (A\Delta_0 - e)$. Expanding the square, for a move
# $\xi$:
#
# $$ f(\Delta_0 + \xi) = f(\Delta_0) + \nabla f^\top \xi + \|A \xi\|^2 . $$
#
# The last part is the curvature, which differs from one direction to another. Replace it by the
# steepest, $\|\xi\|^2 / 2\eta$, where $1/\eta$ is twice the largest eigenvalue of $A^\top A$. That
# can only raise the value, and changes nothing at $\xi = 0$: it is our bound. Now complete the
# square:
#
# $$ \nabla f^\top \xi + \tfrac{1}{2\eta} \|\xi\|^2 = \tfrac{1}{2\eta} \|\xi + \eta \nabla f\|^2 + \text{const} . $$
#
# Put $\xi = \Delta - \Delta_0$, and add the penalty. Up to a constant, we have to minimise
#
# $$ \tfrac{1}{2\eta} \|\Delta - \tilde\Delta\|^2 + \gamma_2 \|\Delta\|_1 , \qquad \tilde\Delta = \Delta_0 - \eta \nabla f . \tag{5.6} $$
#
# So $\tilde\Delta$ is an ordinary step down the gradient, with step size $\eta$. And $A$ has gone:
# each entry of $\Delta$ is now a problem of its own.
#
# **Handle the corner.** Multiply by $\eta$, and each problem is to minimise
# $\frac12 (\Delta - \tilde\Delta)^2 + \nu |\Delta|$, with the *threshold* $\nu = \eta \gamma_2$.
# For $\Delta > 0$ the derivative is $\Delta - \tilde\Delta + \nu$. That is zero at
# $\tilde\Delta - \nu$, provided that $\tilde\Delta > \nu$. The negative side is its mirror image.
# If neither applies, the function slopes down to the corner from both sides, and the minimum is
# exactly 0:
#
# $$ \operatorname{soft}(\tilde\Delta, \nu) = \begin{cases} \tilde\Delta - \nu & \tilde\Delta > \nu \\ 0 & |\tilde\Delta| \le \nu \\ \tilde\Delta + \nu & \tilde\Delta < -\nu \end{cases} \tag{5.7} $$


# %% tags=["export"]
def soft_threshold(values: Matrix, threshold: float) -> Matrix:
    """Move each value towards 0 by `threshold`, stopping at 0 (equation 5.7)."""
    return values - np.clip(values, -threshold, threshold)


# %%
draw.soft_thresholding(soft_threshold, threshold=1.0, examples=(0.6, 2.2))


# %% [markdown]
# With $\nu = 1$, an entry at 2.2 moves to 1.2, and an entry at 0.6 lands in the corner. That is how
# the L1 penalty produces exact zeros.
#
# A gradient step followed by this [*soft threshold*](glossary.md#soft-threshold) is one step of the
# [**proximal gradient**](glossary.md#proximal-gradient) method:
#
# $$ \Delta \leftarrow \operatorname{soft}\!\big( \Delta - 2 \eta A^\top (A \Delta - e) ,\; \eta \gamma_2 \big) \tag{5.8} $$


# %%
def plain_steps(e, A, gamma2, n_steps):
    eta = 1 / (2 * np.linalg.eigvalsh(A.T @ A).max())
    delta = np.zeros(A.shape[1])
    for _ in range(n_steps):
        delta = soft_threshold(delta - 2 * eta * A.T @ (A @ delta - e), eta * gamma2)
    return delta


E, gamma2 = ours.fitted - Z, options["gamma2"]
print("Δ of the first penguin:", plain_steps(E[0], A, gamma2, 2000).round(2) + 0)


# %% [markdown]
# Most entries are exactly zero, as promised. You now know the method. The next section only makes
# it faster, so you may run its cells without reading them.
#
# ## Optional: the lasso, faster
#
# All rows share $A$, so one matrix product steps them all. And since the steps shrink while they
# keep their direction, we add [**momentum**](glossary.md#momentum): each step begins a little
# further along the last one. This is Beck and Teboulle's FISTA, whose weights we quote. With
# $\theta_1 = 1$, step $t + 1$ begins at
#
# $$ \begin{gathered} \Delta^{(t)} + \frac{\theta_t - 1}{\theta_{t+1}} \big(\Delta^{(t)} - \Delta^{(t-1)}\big) , \\ \theta_{t+1} = \tfrac12 \Big(1 + \sqrt{1 + 4 \theta_t^2}\Big) . \end{gathered} \tag{5.9} $$
#
# In the function, `step` is $\eta$, `keep` is $I - 2\eta A^\top A$ and `pull` is $2\eta A^\top e$.


# %% tags=["export"]
def lasso_steps(E: Matrix, A: Matrix, gamma2: float, start: Matrix, n_steps: int = 10) -> Matrix:
    """Lower ‖e - AΔ‖² + gamma2 ‖Δ‖₁ for each row e of E, by accelerated proximal gradient.

    `start` (m, s) holds the first Δ of each row. The result is never worse than it.
    """
    gram = A.T @ A
    step = 1 / (2 * linalg.eigvalsh(gram)[-1])
    keep = np.eye(len(gram)) - 2 * step * gram
    Delta = np.empty_like(start)
    for rows in row_blocks(len(E), len(gram), entries=2**14):  # blocks that fit the CPU cache
        pull = E[rows] @ A * (2 * step)
        current = ahead = start[rows]
        theta = 1.0
        for _ in range(n_steps):
            new = soft_threshold(ahead @ keep + pull, step * gamma2)  # equation 5.8
            theta, old_theta = (1 + np.sqrt(1 + 4 * theta**2)) / 2, theta
            ahead = new + (old_theta - 1) / theta * (new - current)  # equation 5.9
            current = new
        Delta[rows] = current
    return Delta


# %% [markdown]
# scikit-learn's `Lasso` solves the same problem by a different algorithm. It divides the squared
# term by $2s'$, so we divide the penalty too.

# %%
zero = np.zeros_like(V)
lasso = Lasso(gamma2 / (2 * len(A)), fit_intercept=False, tol=1e-12, max_iter=10**5)
exact = lasso.fit(A, E.T).coef_
assert np.allclose(lasso_steps(E, A, gamma2, zero, n_steps=3000), exact, atol=1e-5)


def cost(deltas):
    return np.sum((E[0] - deltas @ A.T) ** 2, axis=1) + gamma2 * abs(deltas).sum(axis=1)


slow = np.array([plain_steps(E[0], A, gamma2, n) for n in range(61)])
fast = np.array([lasso_steps(E, A, gamma2, zero, n)[0] for n in range(61)])
draw.lasso_race(cost(slow), cost(fast), minimum=cost(exact)[0])


# %% [markdown]
# Momentum gets close sooner, but it overshoots, like a ball that rolls through the bottom of a bowl
# and up the other side. Like a ball released at rest, it never ends higher than it began: its
# energy, the cost plus the last move's squared length over $2\eta$, cannot grow.
#
# ## Alternate
#
# Each round solves the ridge step and takes ten lasso steps from where the last round stopped. In
# terms of $\Delta$, the ridge step is fitted to
# $t_i = z_i + \frac{\gamma_1}{1 + \gamma_1} A \Delta_i$. The function is handed its ridge solver,
# so that chapter 8 can hand it another.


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
# We train on the penguins, and record the objective once more than `alternate` does: after the very
# first ridge step, while $\hat V$ is still $V$.


# %%
def train(lam, gamma1, gamma2, tol=1e-7, A=A):
    ridge = linear_ridge(X, ridge_weight(lam, gamma1))
    prices = {"lam": lam, "gamma1": gamma1, "gamma2": gamma2}
    return alternate(ridge, encode(V, A), A, **prices, max_iter=500, tol=tol)


fit, history = train(**options)
history = [objective(ours.weights, ours.intercept, V, **options), *history]
print(f"first ridge step {history[0]:.1f}, and ten lasso steps {history[1]:.1f}")
print(f"at the minimum   {history[-1]:.1f}")
draw.convergence(history, stop=len(train(**options, tol=1e-3)[1]))

# %% [markdown]
# Nearly all of the fall comes from the first ten lasso steps, which leave $W$ untouched. Only the
# small remainder comes with any change to $h$. So a much lower objective need not mean a different
# model.
#
# Is this the minimum? If so, neither step can improve on it, even when scikit-learn takes it.

# %%
V_hat = V + lasso.fit(A, (fit.fitted - Z).T).coef_
again = Ridge(alpha=0.25).fit(X, (Z + V_hat @ A.T) / 2)
lowest = objective(again.coef_.T, again.intercept_, V_hat, **options)
assert np.isclose(lowest, history[-1], rtol=1e-6)


# %% [markdown]
# ## What the extra term really does
#
# $\hat V$ is thrown away after training, so it can matter only through the loss that it leaves on
# the error $e$. We can find that loss when $A$ is square and orthogonal. Such a matrix only
# rotates, so $\|e - A\Delta\| = \|A^\top e - \Delta\|$, and equation 5.5 falls apart into entries
# at once. For an entry $\xi$ of $A^\top e$, the best $\Delta$ is
# $\operatorname{soft}(\xi, \gamma_2/2)$, which leaves
#
# $$ (\xi - \Delta)^2 + \gamma_2 |\Delta| = \begin{cases} \xi^2 & |\xi| \le \gamma_2 / 2 \\ \gamma_2 |\xi| - \gamma_2^2 / 4 & \text{otherwise} \end{cases} \tag{5.10} $$
#
# This is [**Huber's loss**](glossary.md#huber-loss): quadratic for small errors and linear for
# large ones. With $\gamma_1 = 1$ we add it to the ridge's own $\xi^2$.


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
# At the two ends (exercises 5.2 and 5.3). Does the shape in between improve the predictions? We
# score the test penguins over 20 draws of $A$, decoding to the nearest code word.

# %%
from itertools import product

import pandas as pd
from sklearn.metrics import pairwise_distances_argmin

candidates = one_hot(np.array(list(np.ndindex(*sizes))), sizes)
runs = []
for (kind, length), seed in product([("gaussian", s - 1), ("orthogonal", s)], range(20)):
    drawn = draw_matrix(kind, length, s, np.random.default_rng(seed))
    for name, gamma1 in (("joint objective", 1), ("plain ridge", 0)):
        model = train(1, gamma1, gamma2, tol=1e-3, A=drawn)[0]
        H = X_test @ model.weights + model.intercept
        decoded = candidates[pairwise_distances_argmin(H, encode(candidates, drawn))]
        runs.append((kind, name, (decoded == V_test).all(axis=1).mean()))
runs = pd.DataFrame(runs, columns=["A", "objective", "exact match"])
runs.groupby(["A", "objective"]).agg(["mean", "std"]).round(3)

# %% [markdown]
# The paper's most elaborate term gains nothing measurable with either matrix. The matrix matters
# far more: chapter 4's cross-talk takes the exact match from 0.559 down to 0.454. Chapter 13
# repeats the test on the paper's own data sets.
#
# ## Where it fails: a class in the middle
#
# A perfect minimiser cannot rescue a model that is too stiff. Give one target three classes that
# lie in a row along a single feature, with no overlap at all, and take $A = I$ so that the code is
# the one-hot vector itself.

# %%
x = np.linspace(0, 1, 90)[:, None]
u = np.repeat([0, 1, 2], 30)
line = linear_ridge(x, 0.25)(one_hot(u[:, None], [3])).fitted
print("times each class is predicted:", np.bincount(line.argmax(axis=1), minlength=3))
draw.masking(x[:, 0], u, line)

# %% [markdown]
# The middle class's entry ought to rise and then fall, but a straight line cannot do both. It stays
# flat, and one of its neighbours always beats it. This is called [*masking*](glossary.md#masking),
# and pairing invites it, by making many classes for a few features to separate. Chapter 8 lets $h$
# bend.
#
# ## What you learned
#
# - Least squares can overfit. Ridge regression curbs that by charging for large weights.
# - The objective is convex, and alternating a ridge step with lasso steps reaches its minimum.
# - A proximal gradient step is a gradient step followed by a soft threshold.
# - The $\hat V$ term adds a Huber-like loss, to no gain here.
# - A linear $h$ can mask whole classes.
#
# ## Quick questions
#
# **Q5.1** A model is perfect on its training rows and poor on new ones. Which change should help?
#
# <details class="choice"><summary>A larger λ</summary>
#
# **Wrong.** That makes the errors dearer, so the fit follows the noise more closely still.
#
# </details>
#
# <details class="choice"><summary>A smaller λ</summary>
#
# **Right.** By equation 5.2 that raises the ridge weight $\alpha$, which calms the fit.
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
# **Wrong.** So did every step on the function with two dips, and there the start did matter.
#
# </details>
#
# <details class="choice"><summary>The objective is convex</summary>
#
# **Right.** It has no second dip in which a path could end.
#
# </details>
#
# **Q5.3** Why is it safe to minimise the bound in place of the cost?
#
# <details class="choice"><summary>The two have the same minimum</summary>
#
# **Wrong.** In the picture they are far apart, which is why it takes many steps.
#
# </details>
#
# <details class="choice"><summary>The bound is a close approximation everywhere</summary>
#
# **Wrong.** It is close only near the guess. Being *above* the cost is what counts.
#
# </details>
#
# <details class="choice"><summary>It equals the cost at the guess, and is nowhere below it</summary>
#
# **Right.** So wherever the bound is lower than at the guess, the cost is too.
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
#
# ## Exercises
#
# **5.1** With $A = I$, $e = (0.9, -0.1, -0.5)$ and $\gamma_2 = 0.4$, solve equation 5.5 on paper.
# How many steps of equation 5.8 does it take?
#
# <details><summary>Answer</summary>
#
# Here $\eta = \frac12$, so the first step is $\operatorname{soft}(e, 0.2) = (0.7, 0, -0.3)$ from
# any start, and it is exact.
#
# ```python
# print(plain_steps(np.array([0.9, -0.1, -0.5]), np.eye(3), 0.4, n_steps=1))
# ```
#
# </details>
#
# **5.2** Show that $\Delta = 0$ solves equation 5.5 exactly when no entry of $2A^\top e$ exceeds
# $\gamma_2$ in size. What does the whole objective become when $\gamma_2$ is very large?
#
# <details><summary>Answer</summary>
#
# A minimiser is a point that equation 5.8 leaves in place. From $\Delta = 0$ the step gives
# $\operatorname{soft}(2 \eta A^\top e,\ \eta \gamma_2)$, which is 0 under just that condition. With
# a huge $\gamma_2$ it holds in every row, so $\hat V = V$, both squared terms are the same, and we
# have ridge regression with $\lambda(1 + \gamma_1)$ in place of $\lambda$.
#
# ```python
# print(np.allclose(train(1.0, 1.0, 1e6)[0].weights, train(2.0, 0.0, 0.0)[0].weights))
# ```
#
# </details>
#
# **5.3** And what does it become when $\gamma_2 = 0$?
#
# <details><summary>Answer</summary>
#
# If $A$ has full row rank, as a Gaussian matrix with $s' \le s$ does, some $\hat v_i$ has
# $A \hat v_i = h(x_i)$ exactly. The second term vanishes at no cost, which leaves ridge regression
# with $\lambda$.
#
# </details>
#
# [Assignment 3](00_start_here.ipynb#Assignments), *The objective*, follows this chapter.
#
# ## Further reading
#
# - A. Hoerl and R. Kennard, "Ridge Regression: Biased Estimation for Nonorthogonal Problems",
#   *Technometrics* 12(1), 1970.
# - R. Tibshirani, "Regression Shrinkage and Selection via the Lasso", *Journal of the Royal
#   Statistical Society B* 58(1), 1996.
# - A. Beck and M. Teboulle, "A Fast Iterative Shrinkage-Thresholding Algorithm for Linear Inverse
#   Problems", *SIAM Journal on Imaging Sciences* 2(1), 2009.
#
# ## Next
#
# We can predict codes, but we decode them by trying every class vector, and that will not scale.
# [Chapter 6](06_omp_to_lomp.ipynb) finds the columns one at a time.
