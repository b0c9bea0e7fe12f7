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
# vector by a random matrix. That sounds like a good way to destroy the labels. What is it for,
# and when can they still be read?
#
# **After this chapter you can**
#
# - encode a one-hot vector, and decode it by brute force;
# - say when a short code saves time and memory, and when it costs accuracy;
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

from slem._core.types import Matrix

# %%
from itertools import product

from exercises import check
from figures import encoding as draw
from figures.slider import slider
from slem.onehot import one_hot


# %% [markdown]
# ## A code is a sum of columns
#
# Choose a matrix $A$ with $s$ columns $a_1, \dots, a_s$ and any number $s'$ of rows. The
# [**code**](glossary.md#code) of $v$ is
#
# $$ z = A v = \sum_{j=1}^{k} a_{o_j + u_j} . \tag{4.1} $$
#
# So every class owns a column, and a code is the sum of $k$ columns, one from each group. We call
# $s'$ the *code length*. Our matrices hold one example in each row, so for all rows at once the
# equation reads $Z = V A^\top$.


# %% tags=["export"]
def encode(V: Matrix, A: Matrix) -> Matrix:
    """Turn one-hot vectors V (n, s) into codes Z (n, s') with a matrix A (s', s) (equation 4.1)."""
    return V @ A.T


# %% [markdown]
# For pencil and paper, take two groups of two classes and a code of length two. There are four
# class vectors. Their codes are the [*code words*](glossary.md#code-word). Add up the columns to
# find them.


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
from scipy.spatial.distance import pdist
from sklearn.metrics import pairwise_distances_argmin


def nearest(Z, A, sizes):
    candidates = all_vectors(sizes)
    return candidates[pairwise_distances_argmin(Z, encode(candidates, A))]


print("(1.2, 0.5) decodes to", nearest([[1.2, 0.5]], small, [2, 2])[0].astype(int))

crowded = np.array([[1.0, 0.0, 0.96, 0.28],
                    [0.0, 1.0, 0.28, 0.96]])  # fmt: skip
examples = {"Columns spread out": small, "Columns alike": crowded}
draw.code_words(examples, all_vectors([2, 2]))


# %% [markdown]
# The arrows are the columns, coloured by group, and the dots are the code words. Each shaded region
# holds the points nearest to one dot, and decodes to that dot. It is called a *Voronoi cell*.
#
# On the left a prediction can be well off and still decode correctly.
# On the right the second group's columns nearly copy the first group's. Two code words lie close
# together, and a small error swaps them, which gets *both* groups wrong.
#
# So a good matrix keeps different vectors apart. But the identity matrix does that perfectly. Why
# use any other?
#
# ## Why encode at all?
#
# Every entry of the code is a number that a model must learn and store. If the classes are many and
# a short code will do, we save much of that work. Here is a real case. Python carries Unicode's
# table of characters, and from the words in a character's name we will predict four things: its
# kind, its direction of writing, how it combines with a letter, and its width. We leave out the
# ideographs and syllables whose names follow a formula.

# %%
from unicodedata import ucd_3_2_0 as unicode

import pandas as pd

names = {c: unicode.name(c) for c in map(chr, range(2**16)) if unicode.name(c, "")}
names = {c: name for c, name in names.items() if not name.startswith(("CJK UNI", "HANGUL SYL"))}
facts = ("category", "bidirectional", "combining", "east_asian_width")
properties = pd.DataFrame({fact: map(getattr(unicode, fact), names) for fact in facts})
properties.index = list(names.values())
print(f"{len(properties):,} characters; classes: {properties.nunique().tolist()}")
properties.loc[["DIGIT SEVEN", "HEBREW LETTER ALEF", "COMBINING CEDILLA"]]

# %% [markdown]
# The classes are Unicode's abbreviations. The first row says that a seven is a decimal digit (Nd), is
# written as a European number (EN), combines with no letter (0), and is narrow (Na).
#
# A [random forest](glossary.md#random-forest) learns the codes. Every node of its trees stores a
# whole code, so its size grows with $s'$. The function below makes $V$ as chapter 3 did. It tries
# one matrix of random numbers at each length, and last the identity, which is no code at all.

# %%
import pickle
from time import process_time

from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import train_test_split

from slem._core.labels import Targets
from slem.grouping import choose_groups, group_classes, to_groups


def try_lengths(X, labels, lengths, rng):
    Y = Targets(labels).encode(labels)
    groups = choose_groups("size", Y)
    tables = group_classes(Y, groups)
    sizes = [len(table) for table in tables]
    V = one_hot(to_groups(Y, groups, tables), sizes)
    X_train, X_test, V_train, V_test = train_test_split(X, V, random_state=0)
    results = {}
    for A in [rng.standard_normal((n, sum(sizes))) for n in lengths] + [np.eye(sum(sizes))]:
        forest = RandomForestRegressor(10, max_features="sqrt", random_state=0)
        start = process_time()
        forest.fit(X_train, encode(V_train, A))
        seconds = process_time() - start
        right = (nearest(forest.predict(X_test), A, sizes) == V_test).all(axis=1)
        results[len(A)] = right.mean(), len(pickle.dumps(forest)) / 1e6, seconds
    return pd.DataFrame(results, ["exact match", "megabytes", "seconds"]).T


# %% [markdown]
# We try it on the characters and on Adult. Your timings will differ from those stored here.

# %% tags=["nbval-ignore-output"]
from sklearn.feature_extraction.text import CountVectorizer

from slem import make_preprocessor
from slem.datasets import load_adult

rng = np.random.default_rng(0)
words = CountVectorizer(min_df=5).fit_transform(properties.index)
adult = load_adult()
people = make_preprocessor().fit_transform(adult.data)
tried = {
    "Unicode": try_lengths(words, properties, [2, 4, 8, 16, 32], rng),
    "Adult": try_lengths(people, adult.target, [2, 4, 8, 16, 32], rng),
}
draw.short_codes(tried)
tried["Unicode"].rename_axis("code length").round(2)

# %% [markdown]
# On the characters the idea works. A code of 32 numbers scores as well as all 121, from a forest
# about a third of the size, which is quicker to grow. Only two of a row's 121 entries are
# non-zero, and it does not take 121 numbers to say which two. This is
# [**compressed sensing**](glossary.md#compressed-sensing), and it is the case for a random matrix.
#
# On Adult every code loses accuracy. We drew only one matrix at each length, so do not read much into
# the order of neighbouring points. Our explanation is that the forest is unsure there. Its predictions
# fall between the code words, and a random matrix, which stretches some distances and shrinks others,
# then changes which one is nearest. So a short code helps when the classes are many and the predictions
# good. It gives a smaller model, and not a better one.
#
# Is it smaller than what you would have tried first, a forest for each target?

# %% tags=["nbval-ignore-output"]
from sklearn.ensemble import RandomForestClassifier
from sklearn.multioutput import MultiOutputClassifier

X_train, X_test, Y_train, Y_test = train_test_split(words, properties.astype(str), random_state=0)
separate = MultiOutputClassifier(RandomForestClassifier(10, random_state=0)).fit(X_train, Y_train)
megabytes = len(pickle.dumps(separate)) / 1e6
print(f"exact match {separate.score(X_test, Y_test):.2f} from {megabytes:.1f} megabytes")

# %% [markdown]
# A little. Four forests, each with one target's classes to store, do as well in not much more room.
# The large saving is against one model of all the classes together.
#
# ## The restricted isometry property
#
# We need a measure of "keeps vectors apart". The distance between two codes is
# $\|Av - Av'\| = \|A(v - v')\|$, the *norm* of the code of their difference. So a matrix keeps distances
# if it keeps norms. One that keeps all norms, $\|Av\| = \|v\|$, is called an *isometry*.
#
# With fewer rows than columns that is impossible. The columns are then linearly dependent, so some
# $v \ne 0$ has $Av = 0$. But we ask for less in two ways: we care only about sparse vectors, and their
# norms need be kept only roughly. $A$ has the
# [**restricted isometry property**](glossary.md#restricted-isometry-property) of order $k$, the
# $k$-RIP, if for some $\delta_k < 1$
#
# $$ (1 - \delta_k)\, \|v\|^2 \le \|A v\|^2 \le (1 + \delta_k)\, \|v\|^2 \tag{4.3} $$
#
# for every $k$-sparse $v$. In words, the *ratio* $\|Av\|^2 / \|v\|^2$ stays within $\delta_k$ of 1. The
# smallest number that satisfies the inequalities is the *restricted isometry constant*, and from now
# on $\delta_k$ means that one. Zero is perfect. Below 1, no $k$-sparse vector is shrunk to nothing.
#
# ## Computing the constant
#
# There are infinitely many sparse vectors, yet we can find the worst. Begin with those that use
# only two columns of `small`, $a_1 = (1, 0)$ and $a_3 = (0.6, 0.8)$. Their positions are the
# vector's [*support*](glossary.md#support). Encode two such vectors, both of squared norm 2:
#
# - $(1, 1)$ gives $a_1 + a_3 = (1.6, 0.8)$, of squared norm 3.2. That is a ratio of 1.6.
# - $(1, -1)$ gives $a_1 - a_3 = (0.4, -0.8)$, of squared norm 0.8. That is a ratio of 0.4.
#
# Can another vector on this support do worse? Encode the whole circle of them.

# %%
pair = small[:, [0, 2]]
draw.stretched_circle(pair)
print("eigenvalues:", np.linalg.eigvalsh(pair.T @ pair).round(2))


# %% [markdown]
# No. The circle becomes an ellipse, and our two codes lie along its longest and shortest axes.
# Their ratios are the eigenvalues that the cell printed. Here is why.
#
# Call the support $J$, its columns $A_J$ and the entries there $v_J$. The code's squared norm is
# $v_J^\top (A_J^\top A_J)\, v_J$, and in our case
#
# $$ A_J^\top A_J = \begin{pmatrix} 1 & 0.6 \\ 0.6 & 1 \end{pmatrix} . $$
#
# This matrix multiplies $(1, 1)$ by 1.6 and $(1, -1)$ by 0.4, without turning them. They are its
# [eigenvectors](glossary.md#eigenvector), and the two factors are its eigenvalues.
#
# The eigenvectors are at right angles, so any other vector can be written as
# $v_J = \xi_1 (1, 1) + \xi_2 (1, -1)$. Put that into the two squared norms. The cross terms vanish
# because of the right angle, and what remains is
#
# $$ \frac{\|A_J v_J\|^2}{\|v_J\|^2} = \frac{1.6\, \xi_1^2 + 0.4\, \xi_2^2}{\xi_1^2 + \xi_2^2} . $$
#
# This ratio is called the *Rayleigh quotient*. It is a weighted mean of the eigenvalues, so it lies
# between them. For example $(1, 0)$ has $\xi_1 = \xi_2$, and the ratio 1.
#
# The same holds on any support, since a symmetric matrix always has a full set of eigenvectors at right
# angles. So we need not search among vectors. We try each support, and $\delta_k$ is the furthest that
# any eigenvalue strays from 1:
#
# $$ \delta_k = \max_{|J| = k} \; \max_j \; \big|\, \mathrm{eig}_j(A_J^\top A_J) - 1 \,\big| \tag{4.4} $$
#
# The matrix $G = A^\top A$ of all inner products between columns is the
# [*Gram matrix*](glossary.md#gram-matrix), and each $A_J^\top A_J$ is a piece of it.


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
# Our pair's inner product was 0.6, and its eigenvalues $1 \pm 0.6$. So for columns of norm 1,
# $\delta_2$ is the size of the largest inner product between two columns. That number is also called
# the matrix's [mutual coherence](glossary.md#mutual-coherence). In `crowded` it is 0.96.

# %%
print(f"δ₂ = {rip_constant(pair, 2):.2f} for the pair, {rip_constant(crowded, 2):.2f} for crowded")


# %% [markdown]
# ## Three kinds of matrix
#
# Finding a good matrix by design is hard, but random vectors with many entries are nearly
# orthogonal by themselves.
# To see why, give two columns $s'$ entries of $\pm 1 / \sqrt{s'}$ with random signs, so that each has
# norm 1. Their inner product is a sum of $s'$ independent terms, each $\pm 1/s'$. The terms have mean 0
# and variance $1/s'^2$, and variances add, so the sum has variance $1/s'$. A typical inner product is
# therefore about $1 / \sqrt{s'}$. To halve it, the code must be four times as long.
#
# Such entries are called **Bernoulli**. The slides suggest those, or **Gaussian** ones, for which the
# variance is the same. Like the authors' program, we scale each column to norm 1.
#
# We add a third kind for comparison. An **orthogonal** matrix has
# [orthonormal](glossary.md#orthonormal) columns, so that $A^\top A = I$ exactly, which needs $s' \ge s$.
# We get one by drawing a Gaussian matrix, and turning its columns apart, as little as possible, until
# they are at right angles. SciPy calls the result the *polar factor*. With $s' < s$ there is no room for
# that, and the same routine puts the *rows* at right angles instead.


# %% tags=["export"]
def draw_matrix(encoding: str, code_length: int, s: int, rng: np.random.Generator) -> Matrix:
    """Draw a "gaussian", "bernoulli" or "orthogonal" matrix A (s', s) with columns of norm 1.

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
order_2 = {kind: rip_constant(A, 2) for kind, A in matrices.items()}
draw.gram_matrices(matrices, order_2)

# %% [markdown]
# These are Gram matrices for the penguins' nine classes, with $s' = 9$. The strongest colour off
# the diagonal is $\delta_2$. All colour there is [cross-talk](glossary.md#cross-talk): one
# class's column looks a little like another's.
#
# ## What the RIP guarantees
#
# We care about the distance between *two* code words, $\|A(v - v')\|$. The difference of two
# $k$-sparse vectors has up to $2k$ non-zero entries, so the constant that matters is $\delta_{2k}$.
# By equation 3.3, $\|v - v'\|^2 \ge 2$, and so
#
# $$ \|Av - Av'\|^2 \ge 2\,(1 - \delta_{2k}) . \tag{4.5} $$
#
# If $\delta_{2k} < 1$, the right side is positive, so no two code words coincide. Take the square root:
# any two are at least $\sqrt{2 (1 - \delta_{2k})}$ apart. Coding theory calls the smallest such gap the
# code's *minimum distance*.
#
# Now draw a ball around each code word, with half of that distance as its radius. The balls cannot
# overlap. So a prediction that lands in its own code word's ball is nearer to that word than to any
# other, and equation 4.2 decodes it correctly. With $\delta_{2k} = \frac12$, code words are at least 1
# apart, and any error shorter than $\frac12$ is corrected.
#
# The slides ask only for the $k$-RIP. That does not even promise that the code words differ, as
# exercise 4.1 shows.
#
# Now vary the code length. The picture shows one Gaussian matrix's Gram matrix, and the distances
# between all pairs of the penguins' code words.


# %%
def show_length(code_length):
    A = draw_matrix("gaussian", code_length, s, np.random.default_rng(1))
    V = all_vectors(sizes)
    draw.one_length(A, pdist(V), pdist(encode(V, A)), rip_constant(A, 2 * k))


show_length(8)

# %% [markdown]
# Before encoding there are only two distances, $\sqrt2$ and 2. Encoding smears them out, and the
# leftmost bar is the pair of labels that is most easily confused. How long must the code be
# before $\delta_4$ drops below 1?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_length, "code length", [2, 4, 8, 16, 32, 64, 128], start=8)

# %% [markdown]
# It first does at length 32, for a vector of nine entries. Was that an unlucky draw?
#
# ## Where it fails: small random matrices miss the guarantee
#
# The authors' program takes $s' = s - 1$. How good is a typical matrix of that length? We draw many
# at each length.

# %%
lengths = [4, 6, 8, 9, 12, 16, 24, 32, 48, 64, 96, 128]


def draw_constants(kind, length):
    return [rip_constant(draw_matrix(kind, length, s, rng), 2 * k) for _ in range(100)]


constants = {kind: [draw_constants(kind, n) for n in lengths] for kind in kinds}
draw.constant_against_length(lengths, constants, published=s - 1)
for n in (8, 32):
    share = np.mean(np.less(constants["gaussian"][lengths.index(n)], 1))
    print(f"length {n:2}: {share:.0%} of Gaussian matrices have δ₄ < 1")

# %% [markdown]
# At the published length the guarantee did not apply to a single Gaussian draw. For most draws it
# takes a code over twice as *long* as the vector that it encodes. (The green curve goes on below
# $s' = s$, where that matrix has orthogonal *rows*. Even that helps.)
#
# Compressed sensing is about vectors with many entries of which a few are non-zero, like the
# characters'. Its main theorem, which we quote from Candès and Wakin without proof, is that a random
# matrix very probably has the RIP once $s'$ is some constant times $k \log(s/k)$. That grows very slowly
# with $s$, so for a large $s$ the saving is great. With nine entries there is nothing to save, and at any
# size $s - 1$ saves just one number. So SLEM, as its authors ran it, has the drawback of a random code,
# the cross-talk, without its benefit.
#
# A guarantee that fails is not yet a code that fails. $\delta_{2k}$ can pass 1 because some vectors
# are stretched, and it covers sparse vectors that are not labels. So we measure directly: add noise
# to the code words, and decode.

# %%
V = np.tile(all_vectors(sizes), (20, 1))
for kind, n in (("gaussian", s - 1), ("bernoulli", s - 1), ("orthogonal", s)):
    recovered = {0.0: [], 0.3: []}
    for _ in range(200):
        A = draw_matrix(kind, n, s, rng)
        for noise, shares in recovered.items():
            Z = encode(V, A) + rng.normal(scale=noise, size=(len(V), n))
            shares.append((nearest(Z, A, sizes) == V).all(axis=1).mean())
    clean, noisy = np.mean(recovered[0.0]), np.mean(recovered[0.3])
    print(f"{kind:11} no noise: {clean:6.1%}   noise 0.3: {noisy:.1%}")

# %% [markdown]
# Without noise, brute force always decodes a Gaussian code. (The paper's faster decoder, LOMP, does
# not, as chapter 6 shows.) A short Bernoulli matrix sometimes has
# two equal columns, and then labels are lost outright. With noise, both random kinds trail the
# orthogonal matrix, which needs just one more row. Chapters 5 and 7 meet the same gap with real
# predictions.
#
# ## What you learned
#
# - A code is a sum of $k$ columns of $A$, one from each group.
# - A short code makes one model of all the classes smaller, if they are many and easy to predict.
# - $\delta_k$ is the worst eigenvalue error over all sets of $k$ columns.
# - Telling labels apart calls for $\delta_{2k} < 1$, and small random matrices seldom achieve that.
# - An orthogonal matrix with $s' = s$ has $\delta_k = 0$ for every $k$.
#
# ## Quick questions
#
# **Q4.1** What can a code much shorter than the one-hot vector gain?
#
# <details class="choice"><summary>Accuracy, since mixing the groups models their dependence</summary>
#
# **Wrong.** The matrix is drawn without looking at the labels, so it knows nothing of their
# dependence.
#
# </details>
#
# <details class="choice"><summary>Fewer numbers to predict and to store</summary>
#
# **Right.** That is a saving in work, and it loses no accuracy only while the predictions are good.
#
# </details>
#
# <details class="choice"><summary>Nothing, since a matrix with fewer rows than columns always loses labels</summary>
#
# **Wrong.** It sends *some* different vectors to the same code, but they need not be among the few
# that are labels.
#
# </details>
#
# **Q4.2** One-hot vectors have $k$ ones. Why does telling them apart call for the RIP of order
# $2k$?
#
# <details class="choice"><summary>The difference of two of them can have twice as many non-zero entries</summary>
#
# **Right.** The distance between two code words is the norm of the code of that difference.
#
# </details>
#
# <details class="choice"><summary>Each group holds two targets</summary>
#
# **Wrong.** A group has a single 1, however many targets it holds.
#
# </details>
#
# <details class="choice"><summary>The factor of two is a safety margin for noise</summary>
#
# **Wrong.** It is needed with no noise at all: see exercise 4.1.
#
# </details>
#
# **Q4.3** Two columns of norm 1 point almost the same way. Which vector on their support has its
# squared norm shrunk the most?
#
# <details class="choice"><summary>(1, 1)</summary>
#
# **Wrong.** The two columns add up, so this one is stretched, with a ratio of nearly 2.
#
# </details>
#
# <details class="choice"><summary>(1, 0)</summary>
#
# **Wrong.** Its code is the first column, so its norm is kept exactly.
#
# </details>
#
# <details class="choice"><summary>(1, −1)</summary>
#
# **Right.** The columns nearly cancel. That is why two classes with such columns are confused.
#
# </details>
#
# ## Exercises
#
# **4.1** Find four columns of norm 1, in two groups of two, with $\delta_2 < 1$ but two equal code
# words.

# %% tags=["exercise"]
counterexample = ...  # a matrix with four columns, and as many rows as you like

check("4.1", counterexample)

# %% [markdown]
# <details><summary>Hint</summary>
#
# You need $a_1 + a_3 = a_2 + a_4$, with no two columns parallel. Three rows are enough: picture four
# tent poles.
#
# </details>
#
# <details><summary>Answer</summary>
#
# Take four unit vectors that lean equally to the east, north, west and south of the vertical. East plus
# west equals north plus south, yet no two are parallel.
#
# ```python
# counterexample = np.array([[1, 0, -1, 0], [0, 1, 0, -1], [1, 1, 1, 1]]) / np.sqrt(2)
# closest = pdist(encode(all_vectors([2, 2]), counterexample)).min()
# print(f"δ₂ = {rip_constant(counterexample, 2):.2f}, closest code words {closest:.2f} apart")
# ```
#
# </details>
#
# **4.2** Write the mutual coherence of a matrix whose columns have norm 1, without `rip_constant`.
# The matrix `small` looked good in the first picture. What is its coherence, and why does it work all
# the same?


# %% tags=["exercise"]
def coherence(A):
    """Return the largest inner product, in absolute value, between two different columns."""
    raise NotImplementedError


check("4.2", coherence)

# %% [markdown]
# <details><summary>Hint</summary>
#
# All the inner products are in the Gram matrix. Its diagonal compares each column with itself.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def coherence(A):
#     return np.abs(A.T @ A - np.eye(A.shape[1])).max()
#
#
# print(f"{coherence(small):.2f}")
# ```
#
# That is the worst possible, because $a_1 = -a_2$: the sparse vector $(1, 1, 0, 0)$ has the code 0. But
# that vector is not a label, nor a difference of labels. The RIP of order $2k$ is sufficient for a good
# code, and not necessary.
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
# [Assignment 2](my_assignments/2_encoding_and_the_rip.ipynb), *Encoding and the RIP*, follows this chapter.
#
# ## Further reading
#
# - E. Candès and M. Wakin, "An Introduction to Compressive Sampling", *IEEE Signal Processing
#   Magazine* 25(2), 2008. The place to start.
# - E. Candès and T. Tao, "Decoding by Linear Programming", *IEEE Transactions on Information
#   Theory* 51(12), 2005. The source of the restricted isometry constant.
# - D. Hsu, S. Kakade, J. Langford and T. Zhang, "Multi-Label Prediction via Compressed Sensing",
#   NIPS 2009. Short random codes for very many labels.
#
# ## Next
#
# Every training row now has a code. [Chapter 5](05_joint_objective.ipynb) learns to predict it.
