# %% [markdown]
# # Assignment 2. Encoding and the RIP
#
# *After chapter 4. About two hours, 20 marks.*
#
# The restricted isometry constant $\delta_k$ says how well a matrix $A$ keeps sparse vectors apart,
# but computing it means trying every set of $k$ columns. Here you bound it with quantities that
# take one matrix product, adapt it to vectors with a single 1 in each group, and then optimise a
# random matrix so that it keeps them further apart.
#
# Replace each `raise NotImplementedError()` with your code, and each "YOUR ANSWER HERE" with your
# words. A visible check follows each task and says what it finds wrong. Hidden checks then try
# your functions on other inputs, so solve the task as stated. Add cells if you like. Before you
# hand in the notebook, restart the kernel and run it from the top.

# %% given="setup"
from itertools import combinations, product

import numpy as np
import pandas as pd
from checks import expect, same

import slem

# %% [markdown]
# Two functions are given. `unit_columns` scales each column to length 1, and `exact_delta` is
# chapter 4's enumeration. The matrix `small` has four columns of length 1, and the cell shows their
# inner products, the *Gram matrix* $G = A^\top A$. Keep it in sight: the visible checks use it.


# %% given="small"
def unit_columns(A):
    """Return A with each column scaled to length 1."""
    return A / np.linalg.norm(A, axis=0)


def exact_delta(A, k):
    """Return the restricted isometry constant of order k, by trying every set of k columns."""
    blocks = (A[:, support] for support in combinations(range(A.shape[1]), k))
    return max(np.abs(np.linalg.eigvalsh(B.T @ B) - 1).max() for B in blocks)


small = np.array([[1.0, -0.8, 0.0, 0.0], [0.0, 0.6, 0.6, 0.0], [0.0, 0.0, 0.8, 0.0], [0, 0, 0, 1]])
small.T @ small

# %% [markdown]
# ## Task 1. Mutual coherence (3 marks)
#
# Two columns that point along nearly the same line are easy to confuse. The *mutual coherence* is
# the cosine of the worst such pair:
#
# $$ \mu(A) = \max_{i \ne j} \frac{|a_i^\top a_j|}{\|a_i\| \, \|a_j\|}. $$
#
# In this task the columns may have any length but 0. In the later ones they have length 1.


# %% answer="coherence"
def coherence(A):
    """Return the mutual coherence of the columns of A, which has shape (s', s)."""
    # BEGIN SOLUTION
    cosines = np.abs(unit_columns(A).T @ unit_columns(A))
    np.fill_diagonal(cosines, 0)
    return float(cosines.max())
    # END SOLUTION


# %% check="coherence-visible" points=1
expect(
    "The coherence of `small`",
    coherence(small),
    0.8,
    "Compare the columns, not the rows: look for the worst entry of the Gram matrix above.",
    [
        (1, "Every column is parallel to itself. Leave out the diagonal."),
        (0.36, "A cosine of -0.8 is worse than one of 0.36. Take absolute values."),
    ],
)
expect(
    "The coherence of `3 * small`",
    coherence(3 * small),
    0.8,
    "Stretching a column changes no angle. Divide by the lengths.",
)

# %% check="coherence-hidden" points=2
# Hidden checks: wide and tall matrices whose columns differ in length.
# BEGIN HIDDEN TESTS
from scipy.spatial.distance import pdist

rng = np.random.default_rng(seed=0)
for shape in [(3, 9), (12, 5), (6, 2)] * 4:
    B = rng.normal(size=shape) * rng.uniform(0.2, 5, shape[1])
    wanted = np.abs(1 - pdist(B.T, "cosine")).max()
    assert same(coherence(B), wanted), "The result is wrong when the columns differ in length."
# END HIDDEN TESTS

# %% [markdown]
# ## Task 2. Cumulative coherence (3 marks)
#
# One close pair need not mean that a column is close to *many* others. The *cumulative coherence*
# $\mu_1(k)$ asks each column for the sum of its $k$ largest absolute inner products with other
# columns, and reports the largest answer:
#
# $$ \mu_1(k) = \max_i \; \max_{|J| = k,\; i \notin J} \; \sum_{j \in J} |a_i^\top a_j|. $$
#
# So $\mu_1(0) = 0$ and $\mu_1(1) = \mu$. Do not enumerate the sets $J$: sorting is enough, and the
# hidden checks use 200 columns.


# %% answer="cumulative_coherence"
def cumulative_coherence(A, k):
    """Return mu_1(k) for a matrix A with columns of length 1, and 0 <= k < s."""
    # BEGIN SOLUTION
    overlaps = np.abs(A.T @ A)
    np.fill_diagonal(overlaps, 0)
    largest_first = np.sort(overlaps, axis=1)[:, ::-1]
    return float(largest_first[:, :k].sum(axis=1).max())
    # END SOLUTION


# %% check="cumulative_coherence-visible" points=1
expect(
    "mu_1(2) of `small`",
    cumulative_coherence(small, 2),
    1.16,
    "Column 1 is the worst: it has 0.8 with column 0 and 0.36 with column 2.",
    [
        (1.8, "You counted a column's inner product with itself."),
        (1.6, "The k inner products must all belong to one column."),
        (0.36, "Take absolute values, and add up the largest entries, not the smallest."),
    ],
)
expect(
    "mu_1(0) of `small`",
    cumulative_coherence(small, 0),
    0,
    "A sum of no terms is 0. Beware: the slice [-0:] is the whole array.",
)

# %% check="cumulative_coherence-hidden" points=2
# Hidden checks: every k on small matrices, and one matrix with 200 columns.
# BEGIN HIDDEN TESTS
from heapq import nlargest

rng = np.random.default_rng(seed=0)
for shape, orders in [((4, 7), range(7)), ((9, 6), range(6)), ((40, 200), [12])]:
    B = unit_columns(rng.normal(size=shape))
    others = [np.delete(np.abs(B[:, i] @ B), i) for i in range(shape[1])]
    for k in orders:
        wanted = max(sum(nlargest(k, row)) for row in others)
        assert same(cumulative_coherence(B, k), wanted), "The result is wrong for some k."
# END HIDDEN TESTS

# %% [markdown]
# ## Task 3. Two bounds that are quick to compute (3 marks)
#
# Gershgorin's theorem says that every eigenvalue of a symmetric matrix $G$ lies within
# $\sum_{j \ne i} |G_{ij}|$ of some diagonal entry $G_{ii}$. Use it to prove, for columns of length 1,
#
# $$ \delta_k \le \mu_1(k-1) \le (k-1)\,\mu, $$
#
# and show that all three are equal when $k = 2$.

# %% [markdown] written="gershgorin" points=3
# BEGIN SOLUTION
#
# $\delta_k$ is the largest distance from 1 of an eigenvalue of $A_J^\top A_J$, over the sets $J$ of
# $k$ columns. That matrix has 1 on its diagonal, and the rest of a row is $k-1$ inner products of
# one column with others, whose absolute values add up to at most $\mu_1(k-1)$. Gershgorin gives the
# first inequality. Each term is at most $\mu$, which gives the second. For $k = 2$ and an inner
# product $\xi$, the eigenvalues are $1 \pm \xi$, so $\delta_2 = \max |\xi| = \mu$.
#
# *Marking: 1 for each inequality, 1 for the case of two columns.*
#
# END SOLUTION

# %% [markdown]
# ## Task 4. A constant for one-hot vectors (4 marks)
#
# $\delta_k$ covers every set of $k$ columns, yet a one-hot vector never uses two columns of the same
# group. Define the *local* constant like $\delta_k$, as the largest distance from 1 of an eigenvalue
# of $A_J^\top A_J$, but only over the sets $J$ that take exactly one column from each group.
# The groups are consecutive blocks of columns, as in chapter 3. `itertools.product` will help.


# %% answer="local_delta"
def local_delta(A, group_sizes):
    """Return the restricted isometry constant over the supports with one column a group."""
    # BEGIN SOLUTION
    groups = np.split(np.arange(A.shape[1]), np.cumsum(group_sizes)[:-1])
    blocks = (A[:, support] for support in product(*groups))
    return max(np.abs(np.linalg.eigvalsh(B.T @ B) - 1).max() for B in blocks)
    # END SOLUTION


# %% check="local_delta-visible" points=1
expect(
    "The local constant of `small` with groups of 2 and 2",
    local_delta(small, [2, 2]),
    0.36,
    "The supports are (0, 2), (0, 3), (1, 2) and (1, 3). The second group starts at column 2.",
    [
        (0.8, "Columns 0 and 1 share a group, so they never occur together."),
        (0.2, "Use the eigenvalues of the Gram matrix, not the singular values of the columns."),
        (1.36, "This is the largest eigenvalue. Return its distance from 1."),
    ],
)
star = np.array([[1, -0.5, -0.5], [0, 0.75**0.5, -(0.75**0.5)]])
expect(
    "The local constant of three columns in a plane, each a group",
    local_delta(star, [1, 1, 1]),
    1,
    "The eigenvalues are 0, 1.5 and 1.5. One below 1 counts as much as one above.",
)

# %% check="local_delta-hidden" points=3
# Hidden checks: one to four groups of unequal sizes.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for k in [1, 2, 3, 4] * 3:
    sizes = rng.integers(1, 4, k).tolist()
    B = unit_columns(rng.normal(size=(8, sum(sizes))))
    owner = np.repeat(np.arange(k), sizes)
    local = [S for S in combinations(range(sum(sizes)), k) if len(set(owner[list(S)])) == k]
    wanted = max(np.abs(np.linalg.svd(B[:, S])[1] ** 2 - 1).max() for S in local)
    assert same(local_delta(B, sizes), wanted), "The result is wrong for groups of unequal sizes."
# END HIDDEN TESTS

# %% [markdown]
# ## Task 5. Spread the columns out (4 marks)
#
# We can lower a random matrix's coherence by *alternating projections*. Move its Gram matrix to the
# nearest one with small entries off the diagonal, and then to the nearest one that a matrix of the
# right shape can have. One step goes:
#
# 1. Clip the entries of $G = A^\top A$ to $[-\text{limit}, \text{limit}]$, but keep 1 on the diagonal.
# 2. The clipped matrix need not be the Gram matrix of any $s$ vectors of length $s'$. Take its $s'$
#    largest eigenvalues, with any negative one replaced by 0, as the diagonal of $\Lambda$, and their
#    eigenvectors as the columns of $Q$. The matrix $\Lambda^{1/2} Q^\top$ has the shape of $A$, and
#    its Gram matrix is the nearest possible.
# 3. Scale the columns of that matrix to length 1.
#
# `np.linalg.eigh` returns eigenvalues in *rising* order. The signs and order of your rows are free,
# since the checks look only at the Gram matrix of the result.


# %% answer="spread"
def spread(A, limit):
    """Take one step from A, of shape (s', s) with s' <= s, and return a new matrix of that shape."""
    # BEGIN SOLUTION
    wish = np.clip(A.T @ A, -limit, limit)
    np.fill_diagonal(wish, 1)
    values, vectors = np.linalg.eigh(wish)
    values, vectors = values[-len(A) :], vectors[:, -len(A) :]
    return unit_columns(np.sqrt(np.maximum(values, 0))[:, None] * vectors.T)
    # END SOLUTION


# %% check="spread-visible" points=1
fan = unit_columns(np.array([[1.0, 1.0, 0.0], [0.0, 0.5, 1.0]]))
B = spread(fan, 0.5)
expect("The shape of the result", np.shape(B), (2, 3), "Keep s' eigenvectors, as rows.")
expect("The columns' lengths", np.linalg.norm(B, axis=0), [1, 1, 1], "Step 3 is missing.")
B = spread(small, 0.5)
expect(
    "The Gram matrix of spread(small, 0.5)",
    B.T @ B,
    [[1, -0.5, 0, 0], [-0.5, 1, 0.36, 0], [0, 0.36, 1, 0], [0, 0, 0, 1]],
    "A square matrix gets its wish exactly. Clip on both sides, restore the diagonal, and take "
    "the square roots of the eigenvalues.",
)
B = fan
for _ in range(200):
    B = spread(B, 0.5)
expect(
    "After 200 steps, the absolute Gram matrix of three columns in a plane",
    np.abs(B.T @ B).round(2),
    [[1, 0.5, 0.5], [0.5, 1, 0.5], [0.5, 0.5, 1]],
    "The columns' lines should end 60 degrees apart. Did you keep the largest eigenvalues?",
)

# %% check="spread-hidden" points=3
# Hidden checks: other shapes and limits, negative eigenvalues, and that A is left as it was.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
cases = [(unit_columns(rng.normal(size=shape)), 0.3) for shape in [(4, 9), (10, 16), (6, 7)]]
# Columns near a plane have large inner products, and clipping those gives negative eigenvalues.
for rows in (12, 12, 11, 8):
    lowest = 0
    while lowest > -0.1:
        B = rng.normal(size=(rows, 2)) @ rng.normal(size=(2, 12))
        B = unit_columns(B + rng.normal(scale=0.05, size=B.shape))
        lowest = np.linalg.eigvalsh(np.where(np.eye(12), 1, (B.T @ B).clip(-0.7, 0.7)))[0]
    cases.append((B, 0.7))
for B, limit in cases:
    shape, before = B.shape, B.copy()
    got = spread(B, limit)
    assert same(B, before), "spread changes the matrix that it is given."
    assert np.isfinite(got).all(), "The result holds NaN. Replace negative eigenvalues by 0."
    assert np.shape(got) == shape, "The result does not have the shape of A."
    w, Q = np.linalg.eigh(np.where(np.eye(shape[1]), 1, (B.T @ B).clip(-limit, limit)))
    w[: shape[1] - shape[0]] = 0
    nearest = Q * w.clip(0) @ Q.T
    wanted = nearest / np.sqrt(np.outer(np.diag(nearest), np.diag(nearest)))
    assert same(got.T @ got, wanted), (
        "The Gram matrix of the result is not the one described. Is a negative eigenvalue set to 0?"
    )
# END HIDDEN TESTS

# %% [markdown]
# ## Task 6. Did it help? (3 marks)
#
# Three groups of five classes give $s = 15$ and 125 one-hot vectors. The next cell encodes them all
# in $s' = 10$ numbers, with a Gaussian matrix and with the same matrix after 100 of your steps. It
# decodes them without noise by `slem.lomp`, the fast decoder that chapter 6 derives, and averages
# over ten draws. No 15 columns of length 1 in 10 dimensions have a coherence below Welch's bound,
# $\sqrt{(s - s') / (s'(s - 1))} \approx 0.189$, so that is the limit we ask for.

# %% given="experiment"
V = np.array([np.concatenate(blocks) for blocks in product(np.eye(5), repeat=3)])
table = []
for draw in range(10):
    gaussian = improved = unit_columns(np.random.default_rng(draw).normal(size=(10, 15)))
    for _ in range(100):
        improved = spread(improved, 0.189)
    for name, A in [("Gaussian", gaussian), ("spread", improved)]:
        constants = local_delta(A, [5, 5, 5]), exact_delta(A, 3), cumulative_coherence(A, 2)
        recovered = slem.exact_match(V, slem.lomp(V @ A.T, A, [5, 5, 5]))
        table.append([name, coherence(A), *constants, recovered])
columns = ["matrix", "mu", "local delta", "delta_3", "mu_1(2)", "share recovered"]
pd.DataFrame(table, columns=columns).groupby("matrix").mean().round(3)

# %% [markdown]
# In at most 150 words, and with numbers from the table:
#
# 1. How tight are the two bounds of task 3 for each kind of matrix?
# 2. What did spreading improve, and why might the paper use random matrices all the same?
# 3. The local constant can never exceed $\delta_3$. Why not? Describe a matrix for which it is far
#    smaller, and say whether that matrix would make a good code.

# %% [markdown] written="spreading" points=3
# BEGIN SOLUTION
#
# For both kinds, $\mu_1(2)$ is a little above $\delta_3$ and $2\mu$ a little above that. For the
# Gaussian matrices all three exceed 1 and guarantee nothing; after spreading they are well below 1
# and close together. Spreading also lifts the share recovered from about a half to about nine
# tenths. A random matrix needs no optimisation and has guarantees when $s$ is large. The local
# constant is a maximum over fewer sets. If all columns of group $j$ equal column $j$ of $I$, it is
# 0 while $\delta_3 = 2$, yet every vector has the same code: classes of one group must differ too.
#
# *Marking: 1 for each point. The third needs the reason, an example and the verdict.*
#
# END SOLUTION
