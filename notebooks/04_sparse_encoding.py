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
# # 4. Sparse linear encoding and the RIP
#
# A one-hot vector keeps each group in its own block. SLEM now blends the blocks, by multiplying the
# vector by a random matrix. That sounds like a good way to destroy the labels. When can they still
# be read?
#
# **After this chapter you can**
#
# - encode a one-hot vector, and decode it by brute force;
# - define the restricted isometry property (RIP), and compute its constant exactly;
# - say what the RIP guarantees, and whether SLEM's matrices have it.
#
# We build `slem.encoding`:

# %% [markdown] tags=["synopsis"]
# Sparse linear encoding, the third stage of SLEM: multiply each one-hot vector v by a random matrix
# A to get its code z = Av. The restricted isometry constant measures how well A keeps sparse
# vectors apart.

# %% tags=["export"]
from itertools import combinations

import numpy as np
from scipy import linalg

from slem._types import Matrix

# %%
from itertools import product

from figures import encoding as draw
from slem.onehot import one_hot


# %% [markdown]
# ## A code is a sum of columns
#
# Choose a matrix $A$ with $s$ columns $a_1, \dots, a_s$ and any number $s'$ of rows. The **code** of
# $v$ is
#
# $$ z = A v = \sum_{i \,:\, v_i = 1} a_i . \tag{4.1} $$
#
# So every class owns a column, and a code is the sum of $k$ columns, one from each group. We call $s'$
# the *code length*. Our matrices hold one example in each row, so for all rows at once the equation
# reads $Z = V A^\top$.


# %% tags=["export"]
def encode(V: Matrix, A: Matrix) -> Matrix:
    """Turn one-hot vectors V (n, s) into codes Z (n, s') with a matrix A (s', s) (equation 4.1)."""
    return V @ A.T


# %% [markdown]
# For pencil and paper, take two groups of two classes and a code of length two. There are four class
# vectors. Their codes are the *code words*. Add up the columns to find them.


# %%
def all_vectors(sizes):
    return one_hot(np.array(list(product(*map(range, sizes)))), sizes)


small = np.array([[1.0, -1.0, 0.6, 0.0],
                  [0.0, 0.0, 0.8, -1.0]])  # fmt: skip
for v in all_vectors([2, 2]):
    print(v.astype(int), "has the code", encode(v, small))

# %% [markdown]
# Four entries have become two, and the four codes are still different. That is possible because so
# few vectors are allowed. A regression will not predict a code word exactly, so we decode a
# prediction $\hat z$ as the allowed vector whose code is nearest:
#
# $$ \hat v = \arg\min_{v \text{ locally sparse}} \| \hat z - A v \| \tag{4.2} $$

# %%
from scipy.spatial.distance import cdist, pdist


def nearest(Z, A, sizes):
    candidates = all_vectors(sizes)
    return candidates[cdist(Z, encode(candidates, A)).argmin(axis=1)]


print("(1.2, 0.5) decodes to", nearest([[1.2, 0.5]], small, [2, 2])[0].astype(int))

crowded = np.array([[1.0, 0.0, 0.96, 0.28],
                    [0.0, 1.0, 0.28, 0.96]])  # fmt: skip
draw.code_words({"Columns spread out": small, "Columns alike": crowded}, all_vectors([2, 2]))


# %% [markdown]
# The arrows are the columns, coloured by group, and the dots are the code words. Each shaded region
# decodes to the dot inside it. On the left a prediction can be well off and still decode correctly.
# On the right the second group's columns nearly copy the first group's. Two code words lie close
# together, and a small error swaps them, which gets *both* groups wrong.
#
# A good matrix keeps different vectors apart.
#
# ## The restricted isometry property
#
# A matrix that keeps all lengths, $\|Av\| = \|v\|$, is an *isometry*. With fewer rows than columns
# that is impossible, for some $v \ne 0$ has $Av = 0$. But we only need to keep the lengths of sparse
# vectors, and only roughly. $A$ has the **restricted isometry property** of order $k$, the $k$-RIP, if
# for some $\delta < 1$
#
# $$ (1 - \delta)\, \|v\|^2 \le \|A v\|^2 \le (1 + \delta)\, \|v\|^2 \quad \text{for every } k\text{-sparse } v . \tag{4.3} $$
#
# The smallest $\delta$ that satisfies the inequalities is the *restricted isometry constant*
# $\delta_k$. Zero is perfect.
#
# There are infinitely many sparse vectors, but we can still compute $\delta_k$. Fix the set $S$ of $k$
# positions where $v$ may be non-zero, its *support*. Let $A_S$ be those columns and $w$ those entries.
# Then
#
# $$ \frac{\|Av\|^2}{\|v\|^2} = \frac{w^\top (A_S^\top A_S)\, w}{w^\top w} . $$
#
# As $w$ varies, this ratio runs from the smallest eigenvalue of $A_S^\top A_S$ to the largest. (Write
# $w$ in a basis of eigenvectors, and the ratio is a weighted mean of the eigenvalues.) So $\delta_k$
# is the furthest that any such eigenvalue strays from 1:
#
# $$ \delta_k = \max_{|S| = k} \; \max_i \; \big|\, \mathrm{eig}_i(A_S^\top A_S) - 1 \,\big| \tag{4.4} $$
#
# The matrix $A^\top A$ of all inner products between columns is the *Gram matrix*, and each
# $A_S^\top A_S$ is a piece of it.


# %% tags=["export"]
def rip_constant(A: Matrix, k: int) -> float:
    """Return the restricted isometry constant of order k exactly (equation 4.4).

    It tries every set of k columns, so it is for small matrices only.
    """
    supports = np.array(list(combinations(range(A.shape[1]), k)))
    gram = A.T @ A
    eigenvalues = np.linalg.eigvalsh(gram[supports[:, :, None], supports[:, None, :]])
    return float(np.abs(eigenvalues - 1).max())


# %% [markdown]
# For $k = 2$ we can check this by hand. Two columns of length 1 with inner product $c$ give the matrix
# $\begin{pmatrix} 1 & c \\ c & 1 \end{pmatrix}$, whose eigenvalues are $1 \pm c$. So $\delta_2$ is the
# largest $|c|$ between two columns. In `crowded`, the first and third columns have $c = 0.96$.

# %%
print(f"δ₂ = {rip_constant(crowded, 2):.2f}")


# %% [markdown]
# ## Three kinds of matrix
#
# Finding a good matrix by design is hard, but long random vectors are nearly orthogonal by
# themselves. The inner product of two random unit vectors with $s'$ entries has mean 0 and variance
# $1/s'$. The slides suggest **Gaussian** entries, or **Bernoulli** entries of $\pm 1$. Like the
# authors' program, we scale each column to length 1.
#
# We add a third kind for comparison. An **orthogonal** matrix has $A^\top A = I$ exactly, which needs
# $s' \ge s$. We get one by taking the nearest such matrix to a Gaussian one (its *polar factor*).


# %% tags=["export"]
def draw_matrix(encoding: str, code_length: int, s: int, rng: np.random.Generator) -> Matrix:
    """Draw a "gaussian", "bernoulli" or "orthogonal" matrix A (s', s) with columns of length 1.

    Orthogonal columns need s' >= s. Below that, the rows are orthogonal before the scaling.
    """
    if encoding == "gaussian":
        A = rng.standard_normal((code_length, s))
    elif encoding == "bernoulli":
        A = rng.choice([-1.0, 1.0], size=(code_length, s))
    elif encoding == "orthogonal":
        A = linalg.polar(rng.standard_normal((code_length, s)))[0]
    else:
        raise ValueError(
            f"Unknown encoding {encoding!r}: use 'gaussian', 'bernoulli' or 'orthogonal'."
        )
    return A / np.linalg.norm(A, axis=0)


# %%
sizes = [6, 3]  # the penguins, paired by size
s, k = sum(sizes), len(sizes)
rng = np.random.default_rng(0)
kinds = ("gaussian", "bernoulli", "orthogonal")
matrices = {kind: draw_matrix(kind, s, s, rng) for kind in kinds}
draw.gram_matrices(matrices, {kind: rip_constant(A, 2) for kind, A in matrices.items()})

# %% [markdown]
# These are Gram matrices for the penguins' nine classes, with $s' = 9$. The strongest colour off the
# diagonal is $\delta_2$. Each coloured cell is cross-talk: one class's column looks a little like
# another's.
#
# Equation 4.4 visits $\binom{s}{k}$ supports, which soon becomes too many. It is tempting to sample
# random sparse vectors instead, and take the worst distortion seen. Try both on one matrix.

# %%
A = draw_matrix("gaussian", 40, 20, rng)
samples = rng.permuted(np.pad(rng.standard_normal((5000, 4)), [(0, 0), (0, 16)]), axis=1)
ratios = np.sum(encode(samples, A) ** 2, axis=1) / np.sum(samples**2, axis=1)
sampled, exact = np.abs(ratios - 1).max(), rip_constant(A, 4)
assert sampled <= exact
print(f"δ₄ from 5,000 samples: {sampled:.2f}, exactly: {exact:.2f}")


# %% [markdown]
# Sampling rarely hits the worst case. It gives a lower bound, so it can show that a matrix is bad but
# never that it is good.
#
# ## What the RIP guarantees
#
# We care about the distance between *two* code words, $\|A(v - v')\|$. The difference of two
# $k$-sparse vectors has up to $2k$ non-zero entries, so the constant that matters is $\delta_{2k}$.
# By equation 3.3, $\|v - v'\|^2 \ge 2$, and so
#
# $$ \|Av - Av'\|^2 \ge 2\,(1 - \delta_{2k}) . \tag{4.5} $$
#
# If $\delta_{2k} < 1$, no two code words coincide, and any error shorter than half of that distance is
# decoded correctly. The slides ask only for the $k$-RIP, which does not promise this. (Exercise 4.1
# builds a counter-example.)
#
# Now vary the code length. The picture shows one Gaussian matrix's Gram matrix, and the distances
# between all pairs of the penguins' code words.


# %%
def show_length(code_length=8):
    A = draw_matrix("gaussian", code_length, s, np.random.default_rng(1))
    V = all_vectors(sizes)
    draw.one_length(A, pdist(V), pdist(encode(V, A)), rip_constant(A, 2 * k))


show_length()

# %% [markdown]
# Before encoding there are only two distances, $\sqrt2$ and 2. Encoding smears them out, and the
# leftmost bar is the pair of labels that is most easily confused. With a running kernel, use the
# slider to find the length at which $\delta_4$ first drops below 1.

# %% tags=["slider", "nbval-ignore-output"]
from ipywidgets import IntSlider, interact

_ = interact(show_length, code_length=IntSlider(8, min=2, max=100, continuous_update=False))

# %% [markdown]
# ## Where it fails: small random matrices miss the guarantee
#
# The authors' program takes $s' = s - 1$. How good is a typical matrix of that length? We draw many at
# each length.

# %%
lengths = [4, 6, 8, 9, 12, 16, 24, 32, 48, 64, 96, 128]
constants = {
    kind: np.array(
        [[rip_constant(draw_matrix(kind, n, s, rng), 2 * k) for _ in range(100)] for n in lengths]
    )
    for kind in kinds
}
draw.constant_against_length(lengths, constants, published=s - 1)
for n in (8, 32):
    share = np.mean(constants["gaussian"][lengths.index(n)] < 1)
    print(f"length {n:2}: {share:.0%} of Gaussian matrices have δ₄ < 1")

# %% [markdown]
# At the published length the guarantee did not apply to a single Gaussian draw. It takes a code several
# times *longer* than the vector that it encodes. (The green curve goes on below $s' = s$, where that matrix
# has orthogonal *rows*. Even that helps.)
#
# The theory of *compressed sensing*, from which the RIP comes, is
# about thousands of entries of which a few are non-zero. There a length proportional to $k \log(s/k)$
# is enough and is a great saving. With nine entries there is nothing to save, and $s - 1$ saves just
# one number.
#
# A guarantee that fails is not yet a code that fails. $\delta_{2k}$ can pass 1 because some vectors
# are stretched, and it covers sparse vectors that are not labels. So we measure directly: add noise to
# the code words, and decode.

# %%
V = np.tile(all_vectors(sizes), (20, 1))
for kind, n in (("gaussian", s - 1), ("bernoulli", s - 1), ("orthogonal", s)):
    recovered = {0.0: [], 0.3: []}
    for _ in range(200):
        A = draw_matrix(kind, n, s, rng)
        for noise, shares in recovered.items():
            Z = encode(V, A) + rng.normal(scale=noise, size=(len(V), n))
            shares.append((nearest(Z, A, sizes) == V).all(axis=1).mean())
    print(
        f"{kind:11} no noise: {np.mean(recovered[0.0]):.1%}   noise 0.3: {np.mean(recovered[0.3]):.1%}"
    )

# %% [markdown]
# Without noise, brute force always decodes a Gaussian code. A short Bernoulli matrix sometimes has two
# equal columns, and then labels are lost outright. With noise, both random kinds trail the orthogonal
# matrix, which costs one more row. Chapter 12 follows that lead.
#
# ## What you learned
#
# - A code is a sum of $k$ columns of $A$, one from each group.
# - $\delta_k$ is the worst eigenvalue error over all sets of $k$ columns. Sampling underestimates it.
# - Telling labels apart calls for $\delta_{2k} < 1$, and small random matrices seldom achieve that.
# - An orthogonal matrix with $s' = s$ has $\delta_k = 0$ for every $k$.
#
# ## Exercises
#
# **4.1** Find four columns of length 1, in two groups of two, with $\delta_2 < 1$ but two equal code
# words. Hint: you need $a_1 + a_3 = a_2 + a_4$.
#
# <details><summary>Answer</summary>
#
# Take four unit vectors that lean equally to the east, west, north and south of the vertical. East
# plus west equals north plus south, yet no two are parallel.
#
# ```python
# A = np.array([[1, 0, -1, 0], [0, 1, 0, -1], [1, 1, 1, 1]]) / np.sqrt(2)
# print(round(rip_constant(A, 2), 2), pdist(encode(all_vectors([2, 2]), A)).min())
# ```
#
# </details>
#
# **4.2** The matrix `small` looked good in the first picture. What is its $\delta_2$? Explain.
#
# <details><summary>Answer</summary>
#
# It is 1, because $a_1 = -a_2$: the sparse vector $(1, 1, 0, 0)$ has the code 0. But that vector is
# not a label, nor a difference of labels. The RIP of order $2k$ is sufficient for a good code, and not
# necessary.
#
# ```python
# print(rip_constant(small, 2))
# ```
#
# </details>
#
# **4.3** How many code words does `nearest` compare for 16 targets of four classes, all pairs seen?
#
# <details><summary>Answer</summary>
#
# Eight groups of 16 classes give $16^8$, over four thousand million, for every row to be predicted.
# Chapter 6 gets an answer in eight steps.
#
# </details>
#
# ## Next
#
# Every training row now has a code. [Chapter 5](05_joint_objective.ipynb) learns to predict it.
