# %% [markdown]
# # Assignment 3. The objective
#
# *After chapter 5. About two hours, 20 marks.*
#
# Chapter 5 solves the $\hat V$ step by proximal gradient, which moves all entries a little at a
# time. Here you solve it by *coordinate descent*, which moves one entry at a time, but all the way.
# You then write a test that tells when the minimum is reached, and train a model with your solver.
# The objective is convex, so your solver must reach the same minimum as the package's.
#
# Replace each `raise NotImplementedError()` with your code, and each "YOUR ANSWER HERE" with your
# words. A visible check follows each task and says what it finds wrong. Hidden checks then try
# your functions on other inputs, so solve the task as stated. Add cells if you like. Before you
# hand in the notebook, restart the kernel and run it from the top.

# %% given="setup"
import numpy as np
import pandas as pd
from checks import expect, same
from sklearn.linear_model import Ridge

import slem

# %% [markdown]
# Recall the step. For one row, $e = h(x) - z$ is the regression's error and $\Delta = \hat v - v$ is
# the change to the one-hot vector. We want the $\Delta$ that minimises the lasso
#
# $$ \mathrm{cost}(\Delta) = \|e - A\Delta\|^2 + \gamma_2 \|\Delta\|_1. $$
#
# In code the rows are stacked: `E` has shape $(m, s')$, `Delta` has shape $(m, s)$, and the residuals
# $e - A\Delta$ are the rows of `E - Delta @ A.T`. In this assignment the columns $a_j$ of $A$ may
# have any length but 0.
#
# ## Task 1. One coordinate, on paper (3 marks)
#
# Freeze every entry of $\Delta$ but $\Delta_j = \xi$, and let $r = e - \sum_{j' \ne j} a_{j'} \Delta_{j'}$ be
# what the frozen entries leave unexplained. Up to a constant, the cost is now
#
# $$ \|r - a_j \xi\|^2 + \gamma_2 |\xi|. $$
#
# Derive the $\xi$ that minimises it. Treat $\xi > 0$, $\xi < 0$ and $\xi = 0$ in turn.

# %% [markdown] written="derivation" points=3
# BEGIN SOLUTION
#
# Let $\rho_j = a_j^\top r$. For $\xi > 0$, the slope $2\|a_j\|^2 \xi - 2\rho_j + \gamma_2$ vanishes at
# $\xi = (\rho_j - \gamma_2/2) / \|a_j\|^2$, which is positive only if $\rho_j > \gamma_2/2$. For $\xi < 0$
# the same steps give $(\rho_j + \gamma_2/2) / \|a_j\|^2$, if $\rho_j < -\gamma_2/2$. Otherwise the cost
# rises on both sides of 0, and the minimum is there. Together,
# $\xi = \mathrm{soft}(\rho_j, \gamma_2/2) / \|a_j\|^2$.
#
# *Marking: 1 for the two smooth cases, 1 for the argument at 0, 1 for both constants.*
#
# END SOLUTION

# %% [markdown]
# ## Task 2. One coordinate, in code (3 marks)
#
# Turn your formula into a function that handles all rows at once.


# %% answer="best_coordinate"
def best_coordinate(R, a, gamma2):
    """For each row r of R (m, s'), find the ξ that minimises ‖r - a ξ‖² + gamma2 |ξ|: shape (m,)."""
    # BEGIN SOLUTION
    c = R @ a
    return np.sign(c) * np.maximum(np.abs(c) - gamma2 / 2, 0) / (a @ a)
    # END SOLUTION


# %% check="best_coordinate-visible" points=1
R_small = np.array([[3.0, 1.0], [-2.0, 5.0], [0.25, 9.0]])
expect(
    "With a = (1, 0) and gamma2 = 1, the three minima",
    best_coordinate(R_small, np.array([1.0, 0.0]), 1.0),
    [2.5, -1.5, 0],
    "The first row minimises (3 - ξ)² + |ξ|. Differentiate that for ξ > 0.",
    [
        ([2, -1, 0], "The threshold is twice too large: the square's derivative has a factor 2."),
        ([3, -2, 0.25], "This is plain least squares. The penalty is missing."),
        ([2.5, 0, 0], "The minimum may be negative."),
        ([2.5, -1.5, -0.25], "The penalty pulls ξ towards 0, but never past it."),
    ],
)
expect(
    "With a = (2, 0) and gamma2 = 1, the three minima",
    best_coordinate(R_small, np.array([2.0, 0.0]), 1.0),
    [1.375, -0.875, 0],
    "Threshold first, then divide by the squared length of a.",
)

# %% check="best_coordinate-hidden" points=2
# Hidden checks: other columns and penalties, against a numerical search.
# BEGIN HIDDEN TESTS
from scipy.optimize import minimize_scalar

rng = np.random.default_rng(seed=0)
for penalty in (0.0, 0.7, 6.0):
    rows, column = rng.normal(size=(8, 5)), rng.normal(size=5)
    got = best_coordinate(rows, column, penalty)
    assert np.shape(got) == (8,), "The result does not have one entry a row."
    for r, t in zip(rows, got, strict=True):
        search = minimize_scalar(
            lambda t, r, a, g: np.sum((r - a * t) ** 2) + g * abs(t), args=(r, column, penalty)
        )
        assert abs(t - search.x) < 1e-5, "A numerical search finds another minimum."
# END HIDDEN TESTS

# %% [markdown]
# ## Task 3. A sweep (4 marks)
#
# A *sweep* visits $j = 0, 1, \dots, s-1$ in that order and sets $\Delta_j$ to its best value. Each
# update sees the ones before it. None can raise the cost, and there is no step size to choose.
#
# Loop over the columns, but not over the rows. It is quickest to keep the residuals up to date:
# add column $j$'s contribution back, find the new $\Delta_j$, and subtract its contribution again.


# %% answer="sweep"
def sweep(E, A, gamma2, Delta):
    """Return Delta (m, s) after one sweep, as a new array. Leave the arguments unchanged."""
    # BEGIN SOLUTION
    Delta = Delta.copy()
    R = E - Delta @ A.T
    for j, a in enumerate(A.T):
        R += np.outer(Delta[:, j], a)
        Delta[:, j] = best_coordinate(R, a, gamma2)
        R -= np.outer(Delta[:, j], a)
    return Delta
    # END SOLUTION


# %% check="sweep-visible" points=1
A_small, E_small = np.array([[1.0, 0.6], [0.0, 0.8]]), np.array([[2.5, 1.0]])
start = np.zeros((1, 2))
expect(
    "One sweep from 0",
    sweep(E_small, A_small, 1.0, start),
    [[2, 0.6]],
    "Column 0 takes 2, which leaves the residual (0.5, 1) for column 1.",
    [
        ([[2, 1.8]], "Column 1 saw the old residual. Update it after every column."),
        ([[0.92, 1.8]], "Visit the columns from first to last."),
    ],
)
expect("`Delta` after the call", start, [[0, 0]], "Work on a copy of Delta.")
expect("`E` after the call", E_small, [[2.5, 1]], "Keep the residuals in an array of their own.")
expect(
    "A second sweep",
    sweep(E_small, A_small, 1.0, np.array([[2, 0.6]])),
    [[1.64, 0.816]],
    "Start from the given Delta. The r of column j leaves out that column's own contribution.",
)

# %% check="sweep-hidden" points=3
# Hidden checks: many rows, more columns than entries in a code, and any starting point.
# BEGIN HIDDEN TESTS
from sklearn.linear_model import Lasso

rng = np.random.default_rng(seed=0)
errors, B, start = rng.normal(size=(6, 5)), rng.normal(size=(5, 7)), rng.normal(size=(6, 7))
wanted, lasso = start.copy(), Lasso(1.5 / (2 * 5), fit_intercept=False, tol=1e-13)
for j in range(7):
    rest = errors - np.delete(wanted, j, axis=1) @ np.delete(B, j, axis=1).T
    wanted[:, j] = lasso.fit(B[:, [j]], rest.T).coef_.ravel()
before = start.copy()
got = sweep(errors, B, 1.5, start)
assert same(start, before), "sweep changes the Delta that it is given."
assert same(got, wanted), "A sweep over several rows, from a start other than 0, is wrong."
# END HIDDEN TESTS

# %% [markdown]
# ## Task 4. The optimality conditions (3 marks)
#
# A small change in the cost may mean that we have converged, or only that progress is slow. A
# better test uses the lasso's *optimality conditions*, also called its Karush–Kuhn–Tucker (KKT)
# conditions. Let $g = 2A^\top(e - A\Delta)$ be the negative gradient of the squared error, which is
# chapter 5's $-\nabla f$. At the minimum, and only there, the penalty's slope cancels it in every
# entry. At 0 the penalty has a corner, where any slope from $-\gamma_2$ to $\gamma_2$ will do:
#
# $$ g_j = \gamma_2 \operatorname{sign}(\Delta_j) \;\text{ if } \Delta_j \ne 0, \qquad
#    |g_j| \le \gamma_2 \;\text{ if } \Delta_j = 0. $$
#
# An entry's *violation* is the distance from $g_j$ to the nearest value that its condition allows.
# Return the largest violation in each row.


# %% answer="violation"
def violation(E, A, gamma2, Delta):
    """Return the largest violation of the conditions in each row, as an array of shape (m,)."""
    # BEGIN SOLUTION
    P = 2 * (E - Delta @ A.T) @ A
    at_zero = np.maximum(np.abs(P) - gamma2, 0)
    return np.where(Delta == 0, at_zero, np.abs(P - gamma2 * np.sign(Delta))).max(axis=1)
    # END SOLUTION


# %% check="violation-visible" points=1
for e, delta, wanted, hint in [
    ([3, 0], [0, 0], 5, "Here g = (6, 0), and an entry at 0 allows at most gamma2 = 1."),
    ([0.25, -0.25], [0, 0], 0, "An entry at 0 whose g is within ±gamma2 violates nothing."),
    ([-3, 0], [-2.5, 0], 0, "This is the minimum: a negative entry's g is -gamma2."),
    ([1, 0], [1, 0], 1, "An entry away from 0 needs a g of exactly ±gamma2, not less."),
    ([3, -2], [0, 0], 5, "The two entries' violations are 5 and 3. Return the larger."),
]:
    got = violation(np.array([e], dtype=float), np.eye(2), 1.0, np.array([delta], dtype=float))
    expect(f"With A = I, gamma2 = 1, e = {e} and Delta = {delta}, the result", got, [wanted], hint)

# %% check="violation-hidden" points=2
# Hidden checks: several rows, a matrix that is not square, and entries of both signs and 0.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for penalty in (0.5, 8.0):
    errors, B = rng.normal(size=(40, 4)), rng.normal(size=(4, 6))
    point = rng.normal(size=(40, 6)) * (rng.random((40, 6)) < 0.4)
    g = 2 * (errors @ B - point @ B.T @ B)
    allowed = g.clip(np.where(point > 0, penalty, -penalty), np.where(point < 0, -penalty, penalty))
    assert same(violation(errors, B, penalty, point), np.abs(g - allowed).max(axis=1)), (
        "The result is wrong for several rows and a matrix other than the identity."
    )
# END HIDDEN TESTS

# %% [markdown]
# ## Task 5. Train with it (4 marks)
#
# With the predictions $H = XW + b$ and the errors $E = H - Z$, the whole objective is
#
# $$ \mathcal L = \tfrac12 \|W\|^2 + \lambda \Big[ \|E\|^2
#    + \gamma_1 \big( \|E - \Delta A^\top\|^2 + \gamma_2 \|\Delta\|_1 \big) \Big], $$
#
# where $\Delta$ now holds all rows, and each norm runs over all entries of its matrix.
# Start from $\Delta = 0$. In each round:
#
# 1. Minimise $\mathcal L$ over $W$ and $b$ with scikit-learn's `Ridge`. Chapter 5 derives the targets and the
#    weight `alpha` that make this a ridge regression.
# 2. Make *one* sweep, from the $\Delta$ of the round before.
# 3. Record $\mathcal L$, with the new $\Delta$.


# %% answer="train"
def train(X, Z, A, lam, gamma1, gamma2, n_rounds):
    """Return a list of the objective after each of the rounds."""
    # BEGIN SOLUTION
    Delta = np.zeros((len(Z), A.shape[1]))
    ridge = Ridge(alpha=1 / (2 * lam * (1 + gamma1)))
    history = []
    for _ in range(n_rounds):
        ridge.fit(X, Z + gamma1 / (1 + gamma1) * Delta @ A.T)
        E = ridge.predict(X) - Z
        Delta = sweep(E, A, gamma2, Delta)
        lasso = np.sum((E - Delta @ A.T) ** 2) + gamma2 * np.abs(Delta).sum()
        history.append(np.sum(ridge.coef_**2) / 2 + lam * (np.sum(E**2) + gamma1 * lasso))
    return history
    # END SOLUTION


# %% check="train-visible" points=1
X, Y = slem.datasets.load_penguins(return_X_y=True)
X = np.asarray(slem.make_preprocessor().fit_transform(X))
for gamma1, hint in [
    (0.0, "This is plain ridge regression. Check alpha, and the ½ before ‖W‖²."),
    (1.0, "Check how gamma1 enters alpha and the targets, and that Delta is carried over."),
]:
    package = slem.SLEMClassifier(
        kernel="linear", gamma1=gamma1, gamma2=0.5, tol=1e-9, max_iter=500, random_state=0
    ).fit(X, Y)
    Z, A = package.encoder_.transform(Y), package.encoder_.matrix_
    history = train(X, Z, A, 1.0, gamma1, 0.5, 100)
    expect("The shape of the history", np.shape(history), (100,), "Record one number a round.")
    assert abs(history[-1] / package.objective_[-1] - 1) < 1e-5, (
        f"With gamma1 = {gamma1} the penguins' objective should fall to "
        f"{package.objective_[-1]:.3f}, but yours ends at {history[-1]:.3f}. {hint}"
    )

# %% check="train-hidden" points=3
# Hidden checks: other data, weights other than 1, and the first rounds as well as the last.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
features, labels = rng.normal(scale=0.2, size=(40, 3)), rng.integers(3, size=(40, 2))
weights = {
    "lam": rng.uniform(0.1, 0.4),
    "gamma1": rng.uniform(2, 3),
    "gamma2": rng.uniform(0.3, 0.6),
}
oracle = slem.SLEMClassifier(
    kernel="linear", n_components=30, tol=1e-11, max_iter=2000, random_state=rng, **weights
).fit(features, labels)
codes, B = oracle.encoder_.transform(labels), oracle.encoder_.matrix_
got = train(features, codes, B, *weights.values(), 150)
assert np.diff(got).max() < 1e-8, "The objective rises in some round."
assert abs(got[-1] / oracle.objective_[-1] - 1) < 1e-5, (
    "The minimum is missed when lam and gamma1 are not 1."
)
lam, gamma1, gamma2 = weights.values()
centred, change = features - features.mean(axis=0), np.zeros((40, B.shape[1]))
for recorded in got[:3]:
    aim = codes + change @ B.T * gamma1 / (1 + gamma1)
    W = np.linalg.solve(centred.T @ centred + np.eye(3) / (2 * lam * (1 + gamma1)), centred.T @ aim)
    errors = centred @ W + aim.mean(axis=0) - codes
    change = sweep(errors.copy(), B, gamma2, change)
    second = np.sum((errors - change @ B.T) ** 2) + gamma2 * np.abs(change).sum()
    assert same(recorded, np.sum(W**2) / 2 + lam * (np.sum(errors**2) + gamma1 * second)), (
        "The first rounds are wrong. Fit, make one sweep, and only then record the objective."
    )
# END HIDDEN TESTS

# %% [markdown]
# ## Task 6. When is coordinate descent fast? (3 marks)
#
# The next cell solves 200 lassos with $s' = s = 12$, for three kinds of matrix and three penalties.
# It counts the sweeps until no row's violation exceeds $10^{-6}$, and gives up at 2,000. The
# "aligned" matrix is the Gaussian one with a common vector added to every column.

# %% given="experiment"
draw = np.random.default_rng(1)
errors, gaussian = draw.normal(scale=0.3, size=(200, 12)), draw.normal(size=(12, 12))
kinds = {"orthogonal": np.linalg.qr(gaussian)[0], "Gaussian": gaussian, "aligned": gaussian + 2}
table = []
for kind, matrix in kinds.items():
    matrix = matrix / np.linalg.norm(matrix, axis=0)
    for gamma2 in (0.05, 0.5, 5.0):
        Delta, sweeps = np.zeros((200, 12)), 0
        while sweeps < 2000 and violation(errors, matrix, gamma2, Delta).max() > 1e-6:
            Delta, sweeps = sweep(errors, matrix, gamma2, Delta), sweeps + 1
        table.append([kind, gamma2, sweeps, np.mean(Delta != 0)])
pd.DataFrame(table, columns=["matrix", "gamma2", "sweeps", "share not 0"]).round(2)

# %% [markdown]
# In at most 150 words:
#
# 1. Why does the orthogonal matrix never need more than one sweep?
# 2. Why is the aligned matrix the slowest?
# 3. Why does a larger penalty need fewer sweeps, and the largest none at all? The last column and
#    the conditions of task 4 will help.

# %% [markdown] written="speed" points=3
# BEGIN SOLUTION
#
# With orthogonal columns, $a_j^\top r$ does not depend on the other entries, so the lasso is $s$
# separate problems and each is solved at its first visit. Aligned columns explain nearly the same
# thing: each update disturbs the others, and weight passes between them in small steps. Only the
# entries that are not 0 disturb each other, and a larger penalty leaves fewer of them. Once
# $\gamma_2 \ge \|2A^\top e\|_\infty$, the start $\Delta = 0$ already meets the conditions.
#
# *Marking: 1 for each point.*
#
# END SOLUTION
