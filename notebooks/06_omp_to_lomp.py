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
# # 6. From OMP to LOMP
#
# A predicted code is roughly the sum of $k$ columns of $A$. Which ones? So far we have tried every
# combination, and their number grows exponentially with $k$. Can we find the columns one at a time?
#
# **After this chapter you can**
#
# - run orthogonal matching pursuit (OMP) by hand;
# - follow the paper's local variant, LOMP, line by line;
# - say at which code lengths and noise levels it can be trusted.
#
# The two sections headed *Optional* make LOMP fast, and a first reading may skip them.
#
# We build `slem.pursuit`:

# %% [markdown] tags=["synopsis"]
# Local orthogonal matching pursuit (LOMP), the paper's Algorithm 2: recover a one-hot vector from a
# noisy code by picking one column of A at a time, and never two from the same group.

# %% tags=["export"]
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from slem._core.matrices import row_blocks
from slem._core.published import check_pursuit
from slem._core.types import Codes, Matrix

# %%
from itertools import product

from exercises import check
from figures import pursuit as draw
from figures.slider import slider
from slem.encoding import draw_matrix, encode
from slem.onehot import one_hot


# %% [markdown]
# ## Orthogonal matching pursuit
#
# Finding the few columns that add up to a vector is called *sparse recovery*, and it is the
# decoding half of [compressed sensing](glossary.md#compressed-sensing). Start with the easiest
# case, where we may use only one column to explain $z$.
#
# The best multiple of a column $a_j$ of length 1 is the *projection* of $z$ on it,
# $(a_j^\top z)\, a_j$. By Pythagoras, that leaves a squared error of $\|z\|^2 - (a_j^\top z)^2$. So
# the best column is the one with the largest $|a_j^\top z|$. In this field such inner products are
# called *correlations*, though no mean is subtracted as it would be in statistics.

# %% [markdown]
# [**Orthogonal matching pursuit**](glossary.md#orthogonal-matching-pursuit) (OMP) repeats that
# choice on whatever is still unexplained, the [*residual*](glossary.md#residual) $r$. It starts
# from $r = z$ and picks
#
# $$ j_* = \arg\max_j \; |a_j^\top r| . \tag{6.1} $$

# %% [markdown]
# It adds $j_*$ to the set $J$ of picks. Then it fits $z$ by least squares on *all* the picked
# columns $A_J$. By the normal equations, which are equation 5.4 with $\alpha = 0$, their
# coefficients are $(A_J^\top A_J)^{-1} A_J^\top z$. The fit is $A_J$ times those, and the new
# residual is what the fit leaves:
#
# $$ r = z - A_J (A_J^\top A_J)^{-1} A_J^\top z \tag{6.2} $$


# %% tags=["export"]
def residual(z: Matrix, A: Matrix, picks: list[int]) -> Matrix:
    """Return what is left of z (s',) after least squares on some columns of A (equation 6.2)."""
    coefficients = np.linalg.lstsq(A[:, picks], z, rcond=None)[0]
    return z - A[:, picks] @ coefficients


# %% [markdown]
# A least-squares residual is orthogonal to the columns that were fitted, which gives the method its
# name. Their correlations are now zero, so they are not picked again. OMP is a
# [**greedy algorithm**](glossary.md#greedy-algorithm): it takes what looks best now, and never
# takes a pick back.


# %%
def omp(z, A, k):
    picks, r = [], z
    for _ in range(k):
        picks.append(int(np.abs(A.T @ r).argmax()))  # equation 6.1
        r = residual(z, A, picks)
    return picks


# %% [markdown]
# ## A case for pencil and paper
#
# There are two groups of two columns, and $z$ is the sum of the first column and the third:
#
# $$ A = \begin{pmatrix} 1 & 0 & 0.6 & 0 \\ 0 & 1 & 0.8 & 0.6 \\ 0 & 0 & 0 & 0.8 \end{pmatrix} , \qquad z = \begin{pmatrix} 1.6 \\ 0.8 \\ 0 \end{pmatrix} . $$
#
# The correlations with $z$ are 1.6, 0.8, 1.6 and 0.48. The first column wins the tie, which leaves
# the residual $(0, 0.8, 0)$. Which column is picked next?

# %%
tiny = np.array([[1.0, 0.0, 0.6, 0.0],
                 [0.0, 1.0, 0.8, 0.6],
                 [0.0, 0.0, 0.0, 0.8]])  # fmt: skip
z_tiny = np.array([1.6, 0.8, 0.0])
print("first correlations: ", tiny.T @ z_tiny)
print("second correlations:", (tiny.T @ residual(z_tiny, tiny, [0])).round(2) + 0)
print("OMP picks columns", omp(z_tiny, tiny, 2), "(counting from 0)")

# %% [markdown]
# It picks the second column, and has then taken **both columns of the first group** and none of the
# second. That is a perfect fit to $z$, and no class vector at all: one group has two classes and
# the other has none.
#
# Is that a bug of ours, or a freak of the example? Compare with scikit-learn's OMP on noisy codes
# with the slides' group sizes, and count the answers that are not
# [locally sparse](glossary.md#local-sparsity).

# %%
from sklearn.linear_model import orthogonal_mp


def noisy_codes(A, sizes, n, noise, rng):
    V = one_hot(rng.integers(sizes, size=(n, len(sizes))), sizes)
    return V, encode(V, A) + rng.normal(scale=noise, size=(n, len(A)))


sizes = [4, 6, 3]
s, k = sum(sizes), len(sizes)
group_of = np.repeat(range(k), sizes)
rng = np.random.default_rng(0)
A = draw_matrix("gaussian", s - 1, s, rng)
V, Z = noisy_codes(A, sizes, 500, 0.1, rng)

omp_picks = np.sort([omp(z, A, k) for z in Z])
theirs = orthogonal_mp(A, Z.T, n_nonzero_coefs=k).T
assert np.array_equal(omp_picks, [np.flatnonzero(row) for row in theirs])
invalid = (group_of[omp_picks] != range(k)).any(axis=1)
print(f"OMP picks twice from one group in {invalid.mean():.0%} of the rows")


# %% [markdown]
# Neither. scikit-learn makes the very same picks, and a third of the answers are no label at all.

# %% [markdown]
# ## Algorithm 2, line by line
#
# OMP knows that $v$ is sparse but not that it is *locally* sparse. The paper's remedy, *local* OMP
# or [**LOMP**](glossary.md#lomp), is one extra rule: once a column is picked, its whole group is
# *retired*, and cannot be picked from again. After $k$ steps each group has been used exactly once.
#
# Here is the paper's Algorithm 2 in Python. The comments give its line numbers, for readers who
# have the authors' slides at hand (15 to 17 only close the loops). Lines 4, 6 and 7 are OMP. Lines
# 8 to 14 look long, but only find the pick's group and retire it.


# %% tags=["export"]
def algorithm_2(z: Matrix, A: Matrix, group_sizes: Sequence[int]) -> tuple[Matrix, list[int]]:
    """Run LOMP on one code z (s',), line by line as the paper does. `lomp` is the fast form.

    Returns the one-hot vector v (s,), and the columns J in the order of their picking. The paper
    retires a column by setting it to zero, which fails for a zero residual, so we mark it instead.
    """
    v = np.zeros(A.shape[1])  # 1: start from the zero vector
    r, J, retired = z, [], np.zeros(len(v), dtype=bool)  # 2: nothing is explained or picked yet
    for _ in group_sizes:  # 3: one step for each group
        j = int(np.where(retired, -1, np.abs(A.T @ r)).argmax())  # 4: equation 6.1
        v[j] = 1  # 5: a 1, whatever the coefficient
        J.append(j)  # 6
        r = residual(z, A, J)  # 7: equation 6.2
        for group, size in enumerate(group_sizes):  # 8: look for j's group
            end = sum(group_sizes[: group + 1])  # 9
            if j < end:  # 10
                retired[end - size : end] = True  # 11 to 13
                break  # 14
    return v, J  # 18


# %%
v, J = algorithm_2(z_tiny, tiny, [2, 2])
print(f"LOMP picks columns {J}, so v = {v}")

# %% [markdown]
# On the pencil case the second pick must now come from the second group, and it is the right one.
# And on the 500 noisy codes?

# %%
slow = np.array([algorithm_2(z, A, sizes)[0] for z in Z])
for name, found in (("OMP", theirs != 0), ("LOMP", slow)):
    print(f"{name:4} has {(found == V).all(axis=1).mean():.0%} of the rows right")

# %% [markdown]
# Every answer is now a valid label, but the gain in right answers is modest. The rule only helps
# where OMP's *first* mistake is to pick from a group that it has used. If an earlier pick was
# already wrong, LOMP has made it too.
#
# We depart from the paper in one detail. It retires a group by setting its columns to zero, in a
# copy of $A$, so that their correlations are zero. But if the residual is zero then so is *every*
# correlation, and `argmax` takes the first column even though it is retired. We give retired
# columns the value $-1$, which cannot tie with an absolute value.

# %% [markdown]
# ## Watching it work
#
# Here is one of the codes that OMP got wrong and LOMP gets right. Each line of the picture is a
# step. It shows the residual on the left, and its correlation with every column on the right. Faded
# bars belong to retired groups.

# %%
row = np.flatnonzero(invalid & (slow == V).all(axis=1))[0]
print("true columns", np.flatnonzero(V[row]), "and OMP's", omp_picks[row])


def show_steps(z):
    _, J = algorithm_2(z, A, sizes)
    residuals = [z] + [residual(z, A, J[:step]) for step in range(1, k)]
    draw.pursuit_steps(A, residuals, J, sizes, truth=V[row])


# %%
show_steps(Z[row])


# %% [markdown]
# The residual shrinks at every step, and the correlation of a picked column drops to zero. At step
# 2 the longest bar is a faded one, and that is where OMP goes astray. How much noise can LOMP take
# on this code? The slider stretches its noise, which so far had the level 0.1. Find the first wrong
# pick.


# %% tags=["slider", "nbval-ignore-output"]
def show_noise(level):
    exact = encode(V[row], A)
    show_steps(exact + level / 0.1 * (Z[row] - exact))


slider(show_noise, "noise level", [0, 0.1, 0.2, 0.3, 0.5, 0.8], start=0.1)

# %% [markdown]
# At 0.3, shown below, two groups go wrong at once, for a wrong pick does double harm. It retires
# the group that held the true column, and it leaves a wrong residual to mislead the later steps.

# %%
show_noise(0.3)

# %% [markdown]
# ## When does it recover the labels?
#
# Two things decide: how long the code is, and how noisy the prediction. We vary both, for four
# groups of twelve classes. The noise level is the standard deviation added to each entry of $z$,
# and each setting is tried with ten matrices.
#
# That makes hundreds of thousands of codes. So we borrow the package's `lomp`, which makes the same
# picks as `algorithm_2` for many rows at once. The optional sections build it.

# %%
import slem

assert np.array_equal(slem.lomp(Z, A, sizes), slow)


def recovery(kind, length, noise, sizes, n_draws=10):
    shares = []
    for _ in range(n_draws):
        A = draw_matrix(kind, length, sum(sizes), rng)
        V, Z = noisy_codes(A, sizes, 100, noise, rng)
        shares.append((slem.lomp(Z, A, sizes) == V).all(axis=1).mean())
    return np.mean(shares)


lengths, noises = np.arange(8, 97, 8), np.linspace(0, 0.4, 9)
diagrams = {
    kind: [[recovery(kind, n, noise, [12] * 4) for n in lengths] for noise in noises]
    for kind in ("gaussian", "orthogonal")
}

# %%
draw.phase_diagrams(lengths, noises, diagrams, s=48)

# %% [markdown]
# Such a picture is called a *phase diagram*: a region of near-certain success, a region of failure,
# and a border between them. Very short codes fail even without noise. High noise defeats any
# length. In between, a longer code tolerates more noise.
#
# The orthogonal matrix stops improving at $s' = s$, where its columns have no
# [cross-talk](glossary.md#cross-talk) left. The Gaussian matrix has not caught up with it at twice
# that length.

# %% [markdown]
# ## Where it fails: with no noise at all
#
# Brute force decoded every exact Gaussian code in chapter 4. A greedy algorithm need not. A true
# column's correlation with $z$ is 1, plus its cross-talk with the other true columns. A wrong
# column's correlation is cross-talk alone. If the cross-talk is large, the wrong column can come
# out on top, and that pick is never undone. The absolute value in equation 6.1 makes this worse. A
# column that points *away* from $z$ counts as much as one that points towards it, though no label
# ever has a coefficient of $-1$.
#
# The theory says how small is small enough, in terms of chapter 4's
# [restricted isometry constant](glossary.md#restricted-isometry-property). Different labels have
# different codes if $\delta_{2k} < 1$. OMP is sure to *find* the label if
# $\delta_{k+1} < 1/\sqrt{k+1}$. For two groups that is $\delta_3 < 0.58$, so no three columns may
# change a squared length by as much as 58%. Small random matrices usually meet neither condition,
# so we have no guarantee, and must measure. Send exact codes through LOMP, at the published length
# $s - 1$.

# %%
for example in ([2], [6, 3], [4, 6, 3], [12] * 4):
    every = one_hot(np.array(list(product(*map(range, example)))), example)
    every = every[:: 1 + len(every) // 500]  # at most 500, evenly spread
    shares = []
    for _ in range(300):
        A_new = draw_matrix("gaussian", sum(example) - 1, sum(example), rng)
        back = slem.lomp(encode(every, A_new), A_new, example)
        shares.append((back == every).all(axis=1).mean())
    print(f"group sizes {example!s:17} {np.mean(shares):4.0%} come back")

# %% [markdown]
# For the large problem the loss has all but gone. Random columns have a cross-talk of about
# $1/\sqrt{s'}$, so it is the length itself that helps, and there $s'$ is 47. For the penguins, with
# sizes (6, 3), nearly a third of the class vectors would be decoded wrongly *even if the regression
# were perfect*.
#
# A single binary target is the extreme case. The code has length 1, both columns are $\pm 1$, and
# so their correlations are equal in size. The tie always goes to the first class. The next chapter
# guards against all of this.
#
# **A first reading can now go to [What you learned](#What-you-learned).**

# %% [markdown]
# ## Optional: the same picks without least squares
#
# Algorithm 2 solves a least-squares problem at each step of each row, only to find the residual.
# And it wants the residual only for its correlations, $\rho = A^\top r$. Can we update those
# directly? Follow the pencil case, which starts from $\rho = (1.6, 0.8, 1.6, 0.48)$.
#
# **Step 1** takes $1.6\, a_1$ off the residual. The third column overlaps $a_1$ by 0.6, so its
# correlation falls by $1.6 \times 0.6$, from 1.6 to 0.64. Every correlation falls in the same way,
# by 1.6 times its column's overlap with $a_1$. Those overlaps, $(1, 0, 0.6, 0)$, are the first row
# $G_1$ of the [Gram matrix](glossary.md#gram-matrix) $G = A^\top A$.

# %%
draw.subtraction(tiny.T @ z_tiny, 1.6 * (tiny.T @ tiny)[0], [2, 2])


# %% [markdown]
# What is left are the "second correlations" that we printed at the start, found with no residual.
#
# **Step 2** may not take the 0.8, whose group is retired, so it picks $a_3 = (0.6, 0.8, 0)$. Part
# of that column lies along $a_1$, and has been taken off already. Only the rest is new:
#
# $$ a_3 - 0.6\, a_1 = (0, 0.8, 0) , \quad \text{of squared length } 1 - 0.6^2 = 0.64 . $$
#
# This direction's overlaps with the columns are the same combination of rows of $G$:
# $G_3 - 0.6\, G_1 = (0, 0.8, 0.64, 0.48)$. Least squares takes off the pick's correlation over the
# squared length, which is $0.64 / 0.64 = 1$ times the direction. That leaves $\rho = 0$: the code
# is explained.

# %% [markdown]
# **In general**, step $t$ takes the picked column $a_j$ and subtracts its projections on the
# earlier directions. This is the [**Gram–Schmidt**](glossary.md#gram-schmidt) process. It leaves a
# new direction $\tilde a_t$, orthogonal to them all, and the residual loses its projection on that:
#
# $$ \begin{aligned} \tilde a_t &= a_j - \sum_{i < t} \frac{a_j^\top \tilde a_i}{\|\tilde a_i\|^2}\, \tilde a_i , \\ r &\leftarrow r - \frac{\tilde a_t^\top r}{\|\tilde a_t\|^2}\, \tilde a_t . \end{aligned} \tag{6.3} $$

# %% [markdown]
# We want all this in terms of correlations. Multiplying by $A^\top$ turns each vector into its
# overlaps with the columns, so we only need a name for each result:
#
# | Vector | Times $A^\top$ | In step 2 of the pencil case |
# |---|---|---|
# | the picked column, $a_j$ | $G_j$ | $(0.6, 0.8, 1, 0.48)$ |
# | the new direction, $\tilde a_t$ | $\tilde G_t$ | $(0, 0.8, 0.64, 0.48)$ |
# | the residual, $r$ | $\rho$ | $(0, 0.8, 0.64, 0.48)$, and then zero |

# %% [markdown]
# The number $a_j^\top \tilde a_i$, our 0.6, is entry $j$ of $\tilde G_i$. So the first line of
# equation 6.3, with Pythagoras for the length, reads
#
# $$ \begin{aligned} \tilde G_t &= G_j - \sum_{i < t} \frac{\tilde G_{ij}}{\|\tilde a_i\|^2}\, \tilde G_i , \\ \|\tilde a_t\|^2 &= G_{jj} - \sum_{i < t} \frac{\tilde G_{ij}^2}{\|\tilde a_i\|^2} . \end{aligned} \tag{6.4} $$

# %% [markdown]
# The residual has nothing along the earlier directions, so
# $\tilde a_t^\top r = a_j^\top r = \rho_j$. The second line is then the subtraction in the picture:
#
# $$ \rho \leftarrow \rho - \frac{\rho_j}{\|\tilde a_t\|^2}\, \tilde G_t . \tag{6.5} $$


# %%
def pursue_one(z, A, sizes, trace=False):
    G, rho = A.T @ A, A.T @ z
    group_of = np.repeat(range(len(sizes)), sizes)
    retired, earlier, picks = np.zeros(len(G), dtype=bool), [], []
    for _ in sizes:
        j = int(np.where(retired, -1, np.abs(rho)).argmax())
        picks.append(j)
        retired |= group_of == group_of[j]
        G_new, squared = G[j], G[j, j]
        for G_old, squared_old in earlier:  # equation 6.4
            G_new = G_new - G_old[j] / squared_old * G_old
            squared = squared - G_old[j] ** 2 / squared_old
        earlier.append((G_new, squared))
        rho = rho - rho[j] / squared * G_new  # equation 6.5
        if trace:
            print(f"pick a{j + 1}: new row", G_new.round(2) + 0, end=", ")
            print(f"squared length {squared:.2f}, ρ =", rho.round(2) + 0)
    return picks


pursue_one(z_tiny, tiny, [2, 2], trace=True)
assert all(v[pursue_one(z, A, sizes)].all() for z, v in zip(Z, slow, strict=True))


# %% [markdown]
# The trace matches the pencil, and on the 500 noisy codes the picks match Algorithm 2's.

# %% [markdown]
# ## Optional: all rows at once
#
# This section is for readers who want to see how the package gets its speed. No new mathematics is
# left, only *vectorisation*: replacing a Python loop by operations on whole arrays. Every row takes
# exactly $k$ steps, so all the rows can take them together if each variable gains an axis for the
# rows.
#
# | In `pursue_one` | In `pursue` |
# |---|---|
# | `rho` | `C`, with a row for each code |
# | `G_new` and `squared` at step $t$ | `P[t]` and `squared_lengths[t]` |
# | entry `j` of a vector | `take(at_j)`, which reads each row's own entry `j` |
# | the loop over `earlier` | `einsum`, a weighted sum over the steps |
# | `retired` | NaN, "not a number" |
#
# The last line needs a word. We put NaN in row $j$ of the Gram matrix, at the entries of $j$'s own
# group. Any sum with a NaN in it is NaN, so picking $j$ wipes out that group's correlations for
# good. In the pencil case, step 1 leaves $(\text{NaN}, \text{NaN}, 0.64, 0.48)$. And wherever you
# see `out=`, an array is reused in place of making a new one.


# %% tags=["export"]
def pursue(C: Matrix, gram: Matrix, group_sizes: Sequence[int]) -> Codes:
    """Run LOMP on all rows of C = ZA (n, s) together, given gram = AᵀA; return the picks (n, k).

    C is overwritten.
    """
    (n, s), k = C.shape, len(group_sizes)
    group_of = np.repeat(np.arange(k), group_sizes)
    masked_gram = np.where(group_of[:, None] == group_of, np.nan, gram)
    floor, scratch, row_starts = np.full((n, s), -1.0), np.empty((n, s)), np.arange(n) * s
    picks = np.empty((n, k), dtype=np.intp)
    P = np.empty((k - 1, n, s))  # Aᵀã for each step's direction ã, in every row
    squared_lengths = np.empty((k - 1, n))  # ‖ã‖²
    for t in range(k):
        strength = np.fmax(np.abs(C, out=scratch), floor, out=scratch)  # fmax turns NaN into -1
        picks[:, t] = j = strength.argmax(axis=1)
        if t == k - 1:
            break
        at_j, G_jj = row_starts + j, gram.diagonal()[j]
        overlaps = P[:t].reshape(t, n * s).take(at_j, axis=1)
        weights = overlaps / squared_lengths[:t]
        masked_gram.take(j, axis=0, out=P[t], mode="clip")  # equation 6.4, here and below
        if t > 0:
            P[t] -= np.einsum("tn,tns->ns", weights, P[:t], out=scratch)
        squared = G_jj - (weights * overlaps).sum(axis=0)
        # A column that the earlier picks already span adds no direction, so it must change nothing.
        squared_lengths[t] = np.where(squared > 1e-12 * G_jj, squared, np.inf)
        C -= np.multiply((C.take(at_j) / squared_lengths[t])[:, None], P[t], out=scratch)  # 6.5
    return picks


# %% [markdown]
# The public function checks its arguments, and feeds `pursue` blocks of rows small enough to stay
# in the processor's cache.


# %% tags=["export"]
def lomp(Z: ArrayLike, A: ArrayLike, group_sizes: Sequence[int]) -> Matrix:
    """Recover one-hot vectors from their codes by local orthogonal matching pursuit.

    Parameters
    ----------
    Z : array of shape (n, s')
        One code in each row, exact or predicted.
    A : array of shape (s', s)
        The encoding matrix. Columns are compared as they are, so give them equal lengths.
    group_sizes : sequence of k integers
        The number of columns of A in each group. They add up to s.

    Returns
    -------
    V : array of shape (n, s)
        Zeros and ones, with exactly one 1 in each group of each row.

    Examples
    --------
    >>> lomp([[0.9, 0.8, 0.1, 0.3]], np.eye(4), [2, 2])
    array([[1., 0., 0., 1.]])
    """
    Z, A = check_pursuit(Z, A, group_sizes)
    gram = A.T @ A
    V = np.zeros((len(Z), len(gram)))
    for rows in row_blocks(len(Z), len(gram), entries=2**15):
        np.put_along_axis(V[rows], pursue(Z[rows] @ A, gram, group_sizes), 1.0, axis=1)
    return V


# %% [markdown]
# Code as clever as this needs a plain version to answer to. The package keeps both, and its tests
# compare them on many random problems. Here we compare them on our 500 codes, and time them. Your
# timings will differ from those stored here.

# %%
assert np.array_equal(lomp(Z, A, sizes), slow)

# %% tags=["nbval-ignore-output"]
from timeit import repeat

contestants = {
    "Algorithm 2": lambda: [algorithm_2(z, A, sizes) for z in Z],
    "scikit-learn's OMP": lambda: orthogonal_mp(A, Z.T, n_nonzero_coefs=k, precompute=True),
    "lomp": lambda: lomp(Z, A, sizes),
}
for name, run in contestants.items():
    seconds = min(repeat(run, number=1, repeat=3))
    print(f"{name:19} {len(Z) / seconds:>12,.0f} rows a second")

# %% [markdown]
# ## What you learned
#
# - OMP is a greedy algorithm. It picks the column most correlated with the residual, and refits. It
#   can pick twice from a group.
# - LOMP retires a group after each pick, so its answer is always a valid label.
# - A longer code tolerates more noise, and an orthogonal one more than a Gaussian one.
# - At the published length, small problems lose labels without any noise.

# %% [markdown]
# ## Quick questions
#
# **Q6.1** What does LOMP guarantee that OMP does not?
#
# <details class="choice"><summary>That it finds the nearest code word</summary>
#
# **Wrong.** It is greedy too, and never undoes a pick.
#
# </details>
#
# <details class="choice"><summary>That an exact code is decoded correctly</summary>
#
# **Wrong.** Cross-talk can mislead it without any noise, as *Where it fails* showed.
#
# </details>
#
# <details class="choice"><summary>That its answer is a valid label</summary>
#
# **Right.** It has exactly one column from each group, right or wrong.
#
# </details>
#
# **Q6.2** Why compute a residual between picks, and not just take each group's strongest
# correlation with the code?
#
# <details class="choice"><summary>A picked column also adds to the correlations of columns that resemble it</summary>
#
# **Right.** Subtracting it removes its cross-talk. With orthogonal columns there is none, and the
# residual is not needed.
#
# </details>
#
# <details class="choice"><summary>To remove the noise from the code</summary>
#
# **Wrong.** Most of the noise stays in the residual. It is the picked columns that leave.
#
# </details>
#
# <details class="choice"><summary>To keep a group from being picked twice</summary>
#
# **Wrong.** OMP has the residual too, and does pick twice. Retiring the group prevents that.
#
# </details>
#
# **Q6.3** After a pick, what is the picked column's correlation with the new residual?
#
# <details class="choice"><summary>One</summary>
#
# **Wrong.** That would be its coefficient in an exact code. The residual is what is left once that
# is taken out.
#
# </details>
#
# <details class="choice"><summary>Zero</summary>
#
# **Right.** A least-squares residual is orthogonal to the fitted columns. In the pencil case, it is
# the 0 that begins the "second correlations".
#
# </details>
#
# <details class="choice"><summary>Zero only if the pick was right</summary>
#
# **Wrong.** Least squares makes it zero either way, so a wrong pick gives no sign there.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **6.1** Let $A = I$, with one group of three classes, and $z = (0.5,\ 0.4,\ -0.6)$. Which column
# does LOMP pick, and which is the nearest code word? Work on paper, and count from 0.

# %% tags=["exercise"]
lomp_picks = ...
nearest = ...

check("6.1", lomp_picks, nearest)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Read equation 6.1 closely. The three code words are $(1, 0, 0)$, $(0, 1, 0)$ and $(0, 0, 1)$.
#
# </details>
#
# <details><summary>Answer</summary>
#
# LOMP picks the last class, which is the *least* plausible one. The absolute value comes from OMP,
# where a column's coefficient may be negative. Ours never is.
#
# ```python
# z = np.array([0.5, 0.4, -0.6])
# (lomp_picks,) = algorithm_2(z, np.eye(3), [3])[1]
# nearest = np.linalg.norm(z - np.eye(3), axis=1).argmin()
# print(lomp_picks, nearest)
# ```
#
# </details>
#
# **6.2** So LOMP does not use all that we know: every coefficient is exactly 1. Write a pursuit
# that does. It picks the largest correlation *with its sign*, among the groups that are not
# retired, and subtracts that column once, with no least squares. Does it beat LOMP on our 500
# codes?


# %% tags=["exercise"]
def signed_pursuit(z, A, group_sizes):
    """Return the list of the columns picked for one code z, in order."""
    raise NotImplementedError


check("6.2", signed_pursuit)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Start from `omp`. `np.repeat(range(len(group_sizes)), group_sizes)` gives each column's group. A
# signed correlation can be below $-1$, so mark retired columns with `-np.inf`.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def signed_pursuit(z, A, group_sizes):
#     group_of = np.repeat(range(len(group_sizes)), group_sizes)
#     r, picks = z, []
#     for _ in group_sizes:
#         retired = np.isin(group_of, group_of[picks])
#         picks.append(int(np.where(retired, -np.inf, A.T @ r).argmax()))
#         r = r - A[:, picks[-1]]
#     return picks
#
#
# right = [v[signed_pursuit(z, A, sizes)].all() for z, v in zip(Z, V, strict=True)]
# print(f"signed {np.mean(right):.0%}, LOMP {(slow == V).all(axis=1).mean():.0%}")
# ```
#
# It does. But these codes are exact ones plus noise. A regression's predictions are also shrunk
# towards the mean, so their coefficients are below 1, and chapter 7 finds a better way to read
# those.
#
# </details>
#
# **6.3** Does LOMP's answer change if $z$ is multiplied by 0.1? By $-1$? Does the nearest code
# word?
#
# <details><summary>Answer</summary>
#
# LOMP's does not. Every residual is multiplied by the same factor, and equation 6.1 ignores both
# size and sign. The nearest code word can change in both cases. Ignoring size is a virtue, because
# ridge regression shrinks its predictions. Ignoring sign is the flaw of exercise 6.1.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Y. Pati, R. Rezaiifar and P. Krishnaprasad, "Orthogonal Matching Pursuit: Recursive Function
#   Approximation with Applications to Wavelet Decomposition", 27th Asilomar Conference on Signals,
#   Systems and Computers, 1993.
# - J. Tropp and A. Gilbert, "Signal Recovery from Random Measurements via Orthogonal Matching
#   Pursuit", *IEEE Transactions on Information Theory* 53(12), 2007. How long a random code must
#   be.
# - J. Wen, Z. Zhou, J. Wang, X. Tang and Q. Mo, "A Sharp Condition for Exact Support Recovery of
#   Sparse Signals with Orthogonal Matching Pursuit", arXiv:1807.04643. The condition on the
#   restricted isometry constant that we quoted.

# %% [markdown]
# ## Next
#
# LOMP returns a one-hot vector. [Chapter 7](07_decoding.ipynb) turns it back into labels, stops the
# loss that we have just found, and explains why regression on codes works at all.
