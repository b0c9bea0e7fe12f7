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
# # 7. Decoding: the round trip
#
# We can go from labels to codes, and from a code to a one-hot vector. Two short steps lead back to
# the labels. Then a larger question is waiting. When the model is unsure, its prediction is near
# *no* code word. What does such a prediction mean, and what is the best way to read it?
#
# **After this chapter you can**
#
# - invert one-hot conversion and grouping;
# - show that regression on codes estimates class probabilities;
# - choose between LOMP, joint and marginal decoding;
# - use `SparseLabelEncoder` with any regressor.
#
# We build `slem.decoding`:

# %% [markdown] tags=["synopsis"]
# Decoding, the last stage of SLEM: turn codes back into class vectors, by LOMP or from the class
# probabilities that a predicted code holds. `SparseLabelEncoder` joins encoding and decoding, and
# checks that the round trip loses no training label.

# %% tags=["export"]
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from slem._core.labels import Targets
from slem._core.options import ENCODER_RULES, check_options, generator
from slem._core.published import (
    check_codes,
    check_labels,
    require_code_memory,
    warn_of_lost_labels,
)
from slem._core.stamp import Stamped
from slem._core.types import Codes, Groups, Labels, Matrix, Seed
from slem.encoding import draw_matrix, encode
from slem.grouping import choose_groups, group_classes, to_groups
from slem.onehot import one_hot, split_groups
from slem.pursuit import lomp

# %%
import pandas as pd
from sklearn.preprocessing import OrdinalEncoder

from exercises import check
from figures import decoding as draw
from figures.slider import slider
from slem import exact_match, hamming_score, make_preprocessor
from slem.datasets import load_adult, load_penguins


# %% [markdown]
# ## The way back
#
# To undo one-hot conversion, find the 1 in each block. To undo grouping, read that row of the
# group's table, and put its classes back in their own columns.


# %% tags=["export"]
def from_one_hot(V: Matrix, group_sizes: Sequence[int]) -> Codes:
    """Turn V (n, s) into group classes U (n, k): the position of each block's largest entry."""
    return np.column_stack([block.argmax(axis=1) for block in split_groups(V, group_sizes)])


def from_groups(U: Codes, groups: Groups, tables: list[Codes]) -> Codes:
    """Turn group classes U (n, k) into class vectors Y (n, q): read each from its group's table."""
    Y = np.empty((len(U), sum(map(len, groups))), dtype=np.intp)
    for u, group, table in zip(U.T, groups, tables, strict=True):
        Y[:, group] = table[u]
    return Y


# %% [markdown]
# The slides' vector should decode to $(b, \mathrm{III}, \gamma)$, which is (1, 2, 2) counting from
# 0. And the penguins should come back unchanged.

# %%
print(from_one_hot(np.array([[0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1]]), [4, 6, 3]))

labels = load_penguins().target
Y = OrdinalEncoder(dtype=int).fit_transform(labels)
groups = choose_groups("size", Y)
tables = group_classes(Y, groups)
sizes = [len(table) for table in tables]
V = one_hot(to_groups(Y, groups, tables), sizes)
assert np.array_equal(from_groups(from_one_hot(V, sizes), groups, tables), Y)

# %% [markdown]
# That completes the published method. The rest of the chapter asks what it has really computed.

# %% [markdown]
# ## What a predicted code means
#
# Take one group of three classes, and a code of length two:
#
# $$ A = \begin{pmatrix} 1 & 0 & -1 \\ 0 & 1 & 0 \end{pmatrix} . $$
#
# Its columns are the three [code words](glossary.md#code-word), and they make a triangle. Now
# suppose that ten rows have the very same features. Five are of the first class, three of the
# second and two of the third. The regression must give all ten one answer. The point with the least
# squared distance to ten points is their mean, so it answers
#
# $$ \hat z = 0.5\, a_1 + 0.3\, a_2 + 0.2\, a_3 = (0.3,\ 0.3) . $$
#
# That is no code word. It is where the triangle would balance, with the classes' shares as weights
# on its corners. Can you get the shares back from $(0.3, 0.3)$ alone? Call them $p_1$, $p_2$ and
# $p_3$. The two rows of $A$ say that $p_1 - p_3 = 0.3$ and $p_2 = 0.3$. That is one equation short,
# but shares also sum to 1. So $p_1 + p_3 = 0.7$, which gives $p_1 = 0.5$ and $p_3 = 0.2$.

# %%
corners = np.array([[1.0, 0.0, -1.0],
                    [0.0, 1.0, 0.0]])  # fmt: skip


def show_triangle(z_1):
    with_sum = np.vstack([corners, np.ones(3)])  # the third equation
    draw.triangle(corners, np.linalg.solve(with_sum, [z_1, 0.3, 1]))


# %%
show_triangle(0.3)

# %% [markdown]
# Every point of the triangle is one mixture, or *convex combination*, of the code words. Each
# shaded part is where one class has the largest share.
#
# The largest share need not belong to the nearest corner. The point $(0.2, 0.3)$ has the shares
# $(0.45, 0.3, 0.25)$, so the first class is the likeliest. Yet its squared distance is 0.73 from
# $a_1$, and only 0.53 from $a_2$. Distances depend on the shape that $A$ happens to give the
# triangle, and shares do not. That is why the nearest code word did badly with a Gaussian matrix in
# chapter 5.
#
# A regression does not know about the triangle, though. What happens to the shares when its
# prediction crosses an edge?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_triangle, "first entry", [-1, -0.7, -0.3, 0, 0.3, 0.7, 1], start=0.3)

# %% [markdown]
# The opposite corner's share turns negative. So we call these numbers
# [**scores**](glossary.md#score): they estimate probabilities, but nothing keeps them between 0 and
# 1.

# %% [markdown]
# ## Regression estimates probabilities
#
# What we found holds for any code. Fix the features $x$, and think of all the rows that have them.
# The mean of their codes is the [**conditional expectation**](glossary.md#conditional-expectation)
# $\mathrm{E}[z \mid x]$, or $\bar z$ for short. We claim that no prediction $h$ has a smaller mean
# squared error on those rows.
#
# To see why, split an error in two, $h - z = (h - \bar z) + (\bar z - z)$, and square it:
#
# $$ \|h - z\|^2 = \|h - \bar z\|^2 + 2\, (h - \bar z)^\top (\bar z - z) + \|\bar z - z\|^2 . $$

# %% [markdown]
# Now average over the rows. Only $z$ differs among them, and $\bar z - z$ averages to zero, so the
# middle term vanishes:
#
# $$ \mathrm{E}\, \|h - z\|^2 = \|h - \bar z\|^2 + \mathrm{E}\, \|\bar z - z\|^2 . \tag{7.1} $$

# %% [markdown]
# The last term is the scatter of the codes themselves. It is called the *irreducible error*, since
# no $h$ can change it. The first is zero at $h = \bar z$. So squared loss drives $h(x)$ towards the
# mean code, as far as the model is flexible enough to get there.

# %% [markdown]
# And what is the mean code? Encoding is linear, so it is $A$ times the mean one-hot vector. An
# entry of that vector averages ones and zeros, so it is the share of rows that have its class
# (equation 3.4). With $o_j$ for the start of group $j$'s block,
#
# $$ \begin{gathered} h(x) \approx \mathrm{E}[z \mid x] = A\, \mathrm{E}[v \mid x] = A\, p(x) , \\ p(x)_{o_j + c} = P(u_j = c \mid x) . \end{gathered} \tag{7.2} $$

# %% [markdown]
# **A predicted code is the code of a vector of probabilities.** That is why SLEM works.
#
# It also shows a mismatch. [LOMP](glossary.md#lomp) assumes that the code comes from a sparse
# vector. When the model is sure, $p$ is nearly one-hot, and the assumption holds. Even then LOMP
# may miss: at the penguins' sizes and the published length, chapter 6 lost nearly a third of the
# exact codes. When the model is unsure, $p$ is not sparse at all. We deal with both troubles, the
# second first.

# %% [markdown]
# ## Solving for the probabilities
#
# Why not solve $Ap = \hat z$ for $p$, as our pencil did? It had three equations in three unknowns.
# With a longer code there are more equations than unknowns, and a prediction may not satisfy them
# all. We then want the best fit to $Ap = \hat z$, while the sums stay *exactly* 1.
#
# This is *constrained least squares*. The standard trick is to describe $p$ in a way that cannot
# break the constraint, and then forget about it. It takes three moves, which we make on the same
# example.
#
# **Start from a point that has the right sum.** The simplest gives every class an equal share,
# $p_\text{mid} = (\frac13, \frac13, \frac13)$.
#
# **Move only in directions that keep the sum.** Their entries must add up to zero, so they are the
# *null space* of the constraint. With three classes, two such directions reach everywhere: "from
# the second class to the first", $(1, -1, 0)$, and "from the third to the other two", $(1, 1, -2)$.
# Scale them to length 1, and make them the columns of a matrix $N$. Now $p = p_\text{mid} + N \xi$
# sums to 1, whatever the two coordinates in $\xi$ are.
#
# **Let least squares choose the coordinates.** Put that $p$ into $Ap = \hat z$, and it becomes
# $(AN)\, \xi = \hat z - A p_\text{mid}$. This is an ordinary least-squares problem, with no
# constraint left to obey.
#
# SciPy lists such directions for any number of classes, as the rows of a *Helmert matrix*.

# %%
centre, N = np.full(3, 1 / 3), linalg.helmert(3).T
xi = np.linalg.lstsq(corners @ N, [0.3, 0.3] - corners @ centre)[0]
print("directions: ", *N.T.round(2))
print("coordinates:", xi.round(2))
print("scores:     ", (centre + N @ xi).round(2))

# %%
draw.walk_from_centre(N, xi)


# %% [markdown]
# The plane of this picture holds all the vectors that sum to 1. The triangle holds those with no
# negative entry, the true probability vectors, and is called the
# [**simplex**](glossary.md#simplex). $A$ maps it onto our first triangle, that of the codes. From
# its centre we walk 0.14 along the first direction and 0.16 along the second, and arrive at the
# pencil's answer.
#
# With $k$ groups, each block gets its own centre and its own directions, one fewer than its
# classes. So $N$ has $s - k$ columns.

# %% [markdown]
# The matrix that turns a right side into the least-squares solution is the
# [**pseudo-inverse**](glossary.md#pseudo-inverse), written with a $^+$. The three moves in one line
# are
#
# $$ \hat p = p_\text{mid} + N (AN)^{+} (\hat z - A p_\text{mid}) . \tag{7.3} $$

# %% [markdown]
# For a Gaussian $A$ the solution is unique as soon as there are as many equations as coordinates,
# $s' \ge s - k$. The published length, $s - 1$, is always enough.


# %% tags=["export"]
def group_scores(Z: Matrix, A: Matrix, group_sizes: Sequence[int]) -> Matrix:
    """Solve Av = z by least squares, among the v whose groups each sum to 1 (equation 7.3).

    For predicted codes Z (n, s'), the result (n, s) estimates each group's class probabilities.
    """
    p_mid = np.repeat(1 / np.asarray(group_sizes), group_sizes)
    N = linalg.block_diag(*(linalg.helmert(size).T for size in group_sizes))
    return p_mid + (Z - A @ p_mid) @ (N @ np.linalg.pinv(A @ N, rcond=1e-12)).T


# %% [markdown]
# Plant some probabilities in the penguins' two groups, hide them in a code, and get them back.

# %%
rng = np.random.default_rng(0)
A = draw_matrix("gaussian", 8, 9, rng)
planted = np.array([[0.5, 0.1, 0.0, 0.3, 0.1, 0.0, 0.2, 0.5, 0.3]])
assert np.allclose(group_scores(encode(planted, A), A, sizes), planted)

# %% [markdown]
# ## The probabilities, from data
#
# Now for the whole claim. One feature decides the probabilities of three classes. We draw a class
# for each row, and a flexible regression sees only the classes' *codes*, two numbers each. It is
# never shown a probability. (`softmax` makes three positive curves that sum to 1, and
# `SplineTransformer` expands the feature into smooth pieces, so that ridge regression can bend.)

# %%
from scipy.special import softmax
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

x = np.linspace(-2, 2, 3000)[:, None]
truth = softmax(x * [-2, 0, 2] + [0, 1, 0], axis=1)  # three smooth curves that sum to 1
drawn = rng.multinomial(1, truth)  # a one-hot vector for each row
A3 = draw_matrix("gaussian", 2, 3, rng)
flexible = make_pipeline(SplineTransformer(5), Ridge(0.1))
predicted = flexible.fit(x, encode(drawn, A3)).predict(x)

# %%
draw.probabilities(x[:, 0], predicted, group_scores(predicted, A3, [3]), truth)


# %% [markdown]
# The predicted code on the left looks like nothing in particular. Equation 7.3 turns it into the
# curves on the right, which follow the true probabilities.

# %% [markdown]
# ## Two more decoders
#
# Chapter 1 showed that the best answer depends on the metric. Given the true probabilities, that
# answer is called the [*Bayes-optimal prediction*](glossary.md#bayes-optimal-prediction). We have
# only estimates, and we use them in the same way.

# %% [markdown]
# For [exact match](glossary.md#exact-match), take each group's most probable class, its
# [*mode*](glossary.md#mode). We call this [**joint decoding**](glossary.md#joint-decoding), since
# it judges the two targets of a pair together. (It has nothing to do with the joint objective.)
#
# $$ \hat u_j = \arg\max_c \; \hat p_{\, o_j + c} \tag{7.4} $$

# %% [markdown]
# That is the most probable class vector if the groups are independent given $x$, and otherwise an
# approximation to it.

# %% [markdown]
# For the [Hamming score](glossary.md#hamming-score), take each *target's* most probable class. In a
# pair of targets $a$ and $b$, the score of a class of $a$ is the sum over its partner's classes,
# which estimates its [marginal distribution](glossary.md#marginal-distribution). So this is
# [**marginal decoding**](glossary.md#marginal-decoding):
#
# $$ \hat y_a = \arg\max_c \; \sum_{c'} \hat p(y_a = c,\; y_b = c') \tag{7.5} $$

# %% [markdown]
# Neither is part of the published method. In the code, that sum is a product with a matrix of zeros
# and ones, which says for each class of the pair which class of the target it holds.


# %% tags=["export"]
def marginal_scores(scores: Matrix, groups: Groups, tables: list[Codes]) -> list[Matrix]:
    """Sum group scores (n, s) over each target's partner (equation 7.5): one (n, K_j) a target."""
    by_target = {}
    blocks = split_groups(scores, [len(table) for table in tables])
    for block, group, table in zip(blocks, groups, tables, strict=True):
        for target, classes in zip(group, table.T, strict=True):
            holds = classes[:, None] == np.arange(classes.max() + 1)
            by_target[target] = block @ holds
    return [by_target[target] for target in sorted(by_target)]


# %% [markdown]
# One function offers all three decoders.


# %% tags=["export"]
def decode(Z: Matrix, A: Matrix, groups: Groups, tables: list[Codes], decoding: str) -> Codes:
    """Turn codes Z (n, s') into class vectors Y (n, q), by "lomp", "joint" or "marginal"."""
    group_sizes = [len(table) for table in tables]
    if decoding == "lomp":
        return from_groups(from_one_hot(lomp(Z, A, group_sizes), group_sizes), groups, tables)
    scores = group_scores(Z, A, group_sizes)
    if decoding == "joint":
        return from_groups(from_one_hot(scores, group_sizes), groups, tables)
    return np.column_stack([p.argmax(axis=1) for p in marginal_scores(scores, groups, tables)])


# %% [markdown]
# Recall chapter 1's ten lookalikes: four Chinstraps from Dream, three Adelies from Biscoe and three
# Adelies from Torgersen. A perfect regression predicts their mean code. What should each decoder
# say?

# %%
ten = [["Chinstrap", "Dream"]] * 4
ten += [["Adelie", "Biscoe"]] * 3 + [["Adelie", "Torgersen"]] * 3
names = OrdinalEncoder(dtype=int)
Y_ten, pair = names.fit_transform(ten), [(0, 1)]
table = group_classes(Y_ten, pair)
A3 = draw_matrix("orthogonal", 3, 3, rng)
codes = encode(one_hot(to_groups(Y_ten, pair, table), [3]), A3)

for decoding in ("lomp", "joint", "marginal"):
    answer = decode(codes.mean(axis=0, keepdims=True), A3, pair, table, decoding)
    print(f"{decoding:9}", *names.inverse_transform(answer)[0])


# %% [markdown]
# Joint and marginal decoding give the two answers that we found by hand. Note that marginal
# decoding can name a pair that training never saw. With an orthogonal matrix LOMP agrees with joint
# decoding here. With a random one it need not, as we will see.

# %% [markdown]
# ## A code that loses nothing
#
# Now for the other trouble: LOMP can lose labels without any noise. But we can *test* a matrix for
# that, before any training. Encode each distinct training class vector, decode it again, and count
# those that come back changed.


# %% tags=["export"]
def count_lost(Y: Codes, A: Matrix, groups: Groups, tables: list[Codes], decoding: str) -> int:
    """Count the rows of Y (n, q) that come back changed from encoding and decoding."""
    V = one_hot(to_groups(Y, groups, tables), [len(table) for table in tables])
    return int((decode(encode(V, A), A, groups, tables, decoding) != Y).any(axis=1).sum())


# %% [markdown]
# How often does a Gaussian matrix pass this test on the penguins?

# %%
distinct = np.unique(Y, axis=0)
for length in (8, 12, 16, 24):
    matrices = [draw_matrix("gaussian", length, 9, rng) for _ in range(200)]
    lost = np.array([count_lost(distinct, one, groups, tables, "lomp") for one in matrices])
    print(f"length {length:2}: {np.mean(lost == 0):4.0%} of the matrices lose no label")

# %% [markdown]
# At the published length, 8, few do. But drawing is cheap, and the chance grows with the length,
# because [cross-talk](glossary.md#cross-talk) fades. So we draw until one passes, and after every
# three failures we make the code about a tenth longer. That is the option `n_components="auto"`.
# The rest of this section and the next only put it into code, so a first reading may run their
# cells and go on to [the comparison](#Comparing-the-decoders).

# %% tags=["export"]
_DRAWS_A_LENGTH = 3


def lengths_to_try(n_components: Any, encoding: str, s: int) -> Iterator[int]:
    """Yield the code length of each draw of A: one draw, or for "auto" ever longer ones."""
    published = max(1, s - 1)
    if n_components != "auto":
        yield published if n_components == "published" else n_components
        return
    length = s if encoding == "orthogonal" else published
    while True:
        yield from [length] * _DRAWS_A_LENGTH
        length += 1 + length // 10


# %% [markdown]
# The search returns the first matrix that passes. If the length was fixed and its one draw fails,
# it warns and returns that draw, as the published method would.

# %% tags=["export"]
_TESTED_AT_ONCE = 200  # class vectors; most bad matrices fail on the first few


def choose_matrix(
    Y: Codes,
    groups: Groups,
    tables: list[Codes],
    encoding: str,
    n_components: int | str,
    decoding: str,
    rng: np.random.Generator,
) -> Matrix:
    """Draw matrices A (s', s) until every class vector of Y (m, q) survives the round trip."""
    s = sum(len(table) for table in tables)
    distinct = np.unique(Y, axis=0)
    parts = np.array_split(distinct, 1 + len(distinct) // _TESTED_AT_ONCE)
    for length in lengths_to_try(n_components, encoding, s):
        require_code_memory(len(Y), s, length)
        A = draw_matrix(encoding, length, s, rng)
        if not any(count_lost(part, A, groups, tables, decoding) for part in parts):
            return A
    warn_of_lost_labels(count_lost(distinct, A, groups, tables, decoding), len(distinct), length)
    return A


# %% [markdown]
# ## The encoder
#
# Going there and back needs the same groups, tables and matrix, so we keep them together in an
# object. It follows scikit-learn's `OneHotEncoder`: `fit` learns, `transform` encodes, and
# `inverse_transform` decodes.
#
# There is no new idea in it. `@dataclass` writes a constructor that stores the five options.
# `Targets` numbers the classes, as `OrdinalEncoder` did above, and remembers the table's column
# names.


# %% tags=["export"]
@dataclass(kw_only=True, eq=False, repr=False)
class SparseLabelEncoder(Stamped, BaseEstimator):
    """Turn class vectors into real-valued codes that any regressor can learn, and back.

    Parameters
    ----------
    grouping : {"size", "dependence", "none"} or list of lists, default="size"
        Pair the targets as published, by mutual information, not at all, or as listed by name or
        position.
    encoding : {"gaussian", "bernoulli", "orthogonal"}, default="gaussian"
        The kind of random matrix A.
    n_components : {"auto", "published"} or int, default="auto"
        The code length s'. "published" is s - 1. "auto" grows until no training label is lost.
    decoding : {"lomp", "joint", "marginal"}, default="lomp"
        The paper's pursuit, each group's most probable class, or each target's.
    random_state : int, random generator or None, default=None
        Seeds the draw of A.

    Attributes
    ----------
    groups_, group_sizes_ : lists of length k
        The positions of each group's targets, and its number of classes.
    matrix_ : array of shape (s', s)
        The encoding matrix A.

    Examples
    --------
    >>> encoder = SparseLabelEncoder(random_state=0).fit([["a", "x"], ["b", "x"], ["b", "y"]])
    >>> encoder.inverse_transform(encoder.transform([["b", "y"]])).tolist()
    [['b', 'y']]
    """

    grouping: Any = "size"
    encoding: str = "gaussian"
    n_components: int | str = "auto"
    decoding: str = "lomp"
    random_state: Seed = None

    def fit(self, Y: Labels) -> Self:
        """Group the targets of Y (m, q) and draw the encoding matrix."""
        return self._fit_numbered(*check_labels(Y))

    def fit_transform(self, Y: Labels) -> Matrix:
        """Fit to Y (m, q) and return its codes Z (m, s')."""
        return self.fit(Y).transform(Y)

    def transform(self, Y: Labels) -> Matrix:
        """Return the codes Z (n, s') of Y (n, q), whose pairs of classes `fit` must have seen."""
        check_is_fitted(self)
        return self._encode(self._targets.encode(Y))

    def inverse_transform(self, Z: ArrayLike) -> Labels:
        """Return the labels (n, q) of exact or predicted codes Z (n, s'), in the form `fit` saw."""
        check_is_fitted(self)
        return self._targets.decode(self._decode(check_codes(Z, len(self.matrix_))), like=Z)

    def _fit_numbered(self, Y: Codes, targets: Targets) -> Self:
        check_options(self, ENCODER_RULES)
        groups = choose_groups(self.grouping, Y, targets.columns)
        tables = group_classes(Y, groups)
        rng = generator(self.random_state)
        A = choose_matrix(Y, groups, tables, self.encoding, self.n_components, self.decoding, rng)
        self._targets, self._tables = targets, tables
        self.groups_, self.group_sizes_, self.matrix_ = groups, [len(t) for t in tables], A
        return self

    def _encode(self, Y: Codes) -> Matrix:
        U = to_groups(Y, self.groups_, self._tables)
        return encode(one_hot(U, self.group_sizes_), self.matrix_)

    def _decode(self, Z: Matrix) -> Codes:
        return decode(Z, self.matrix_, self.groups_, self._tables, self.decoding)


# %% [markdown]
# The penguins must come back unchanged, names and all.

# %%
encoder = SparseLabelEncoder(random_state=0).fit(labels)
print(f"group sizes {encoder.group_sizes_}, code length {len(encoder.matrix_)}")
assert encoder.inverse_transform(encoder.transform(labels)).equals(labels)

# %% [markdown]
# This default is our first safeguard on the published method. `n_components="published"` turns it
# off, and warns you of what is lost.

# %%
import warnings
from textwrap import fill

with warnings.catch_warnings(record=True) as caught:
    SparseLabelEncoder(n_components="published", random_state=0).fit(labels)
print(fill(str(caught[0].message), 80))

# %% [markdown]
# ## Comparing the decoders
#
# With the encoder, any regressor becomes a multi-dimensional classifier in three steps: encode the
# labels, regress, decode. We use ridge regression on Adult, a census table with four targets, and
# try each decoder with 20 draws of the Gaussian matrix.

# %%
from sklearn.model_selection import train_test_split

raw, raw_test, Y_train, Y_test = train_test_split(*load_adult(return_X_y=True), random_state=0)
prepare = make_preprocessor().fit(raw)  # scales the numbers, and one-hot encodes the categories
X_train, X_test = prepare.transform(raw).to_numpy(), prepare.transform(raw_test).to_numpy()

rows = []
for seed in range(20):
    encoder = SparseLabelEncoder(random_state=seed)
    Z_test = Ridge(alpha=0.25).fit(X_train, encoder.fit_transform(Y_train)).predict(X_test)
    for decoding in ("lomp", "joint", "marginal"):
        guess = encoder.set_params(decoding=decoding).inverse_transform(Z_test)
        rows.append((decoding, hamming_score(Y_test, guess), exact_match(Y_test, guess)))
results = pd.DataFrame(rows, columns=["decoding", "Hamming score", "exact match"])
results.groupby("decoding", sort=False).mean().round(3)

# %%
draw.decoders(results)

# %% [markdown]
# Marginal decoding wins on the Hamming score and joint decoding on exact match, as intended. LOMP
# aims at much the same answer as joint decoding, and falls short of it by an amount that changes
# with the draw.
#
# The other two decoders do not scatter at all: each is 20 dots in one place. Equation 5.4 explains
# it. Ridge regression is linear in whatever it fits. Its test predictions for a table $T$ are $QT$,
# for some matrix $Q$ that depends on the features alone. Our codes are $VA^\top$, and
#
# $$ Q\, (V A^\top) = (Q V)\, A^\top . $$
#
# So regressing on the codes gives the same as regressing on $V$, and encoding the predictions
# afterwards. Those predictions of $V$ already sum to 1 in each block, because a block's sum is the
# constant 1, which the intercept fits exactly. So they obey the constraint of equation 7.3, which
# undoes the encoding and gives them back. Read this way, *the random matrix has no effect
# whatever*. (The lasso step is not linear, so with the $\hat V$ term a small effect returns.)

# %% [markdown]
# ## Where it fails: doubt, and scores that are not probabilities
#
# Our round-trip test covers exact code words only. Suppose that a row has one label with the
# probability 60%, and another with 40%. Give LOMP the code that a perfect regression would predict
# for it, with matrices that all pass the test. How often does it pick the likelier label?

# %%
first, second = labels.iloc[[0]], labels.iloc[[-1]]
sides_with_first = {"lomp": [], "joint": []}
for seed in range(100):
    encoder = SparseLabelEncoder(random_state=seed).fit(labels)
    doubt = 0.6 * encoder.transform(first) + 0.4 * encoder.transform(second)
    for decoding, outcomes in sides_with_first.items():
        answer = encoder.set_params(decoding=decoding).inverse_transform(doubt)
        outcomes.append(exact_match(first, answer))
for decoding, outcomes in sides_with_first.items():
    print(f"{decoding:5} sides with the likelier label {np.mean(outcomes):4.0%}")

# %% [markdown]
# There is no noise here and no regression. The likelier label leads by only 0.2 in each group, and
# cross-talk often outweighs that margin in one group or the other. So passing the round trip makes
# LOMP right on exact codes, and promises nothing about predicted ones.
#
# The scores have a weakness of their own. Equation 7.2 says what the regression *aims* at, and a
# linear one cannot stay between 0 and 1.

# %%
encoder = SparseLabelEncoder(random_state=0)
ridge = Ridge(alpha=0.25).fit(X_train, encoder.fit_transform(Y_train))
scores = group_scores(ridge.predict(X_test), encoder.matrix_, encoder.group_sizes_)
print(f"on Adult the scores run from {scores.min():.2f} to {scores.max():.2f}")
print(f"{np.mean(scores < 0):.0%} of them are negative")

# %% [markdown]
# Use them to rank classes, but do not report them as probabilities. Chapter 15 calibrates them.

# %% [markdown]
# ## What you learned
#
# - Squared loss aims at the conditional expectation. For codes that is $A\,p(x)$, the code of the
#   class probabilities.
# - Constrained least squares solves for the probabilities. Joint decoding then aims at exact match,
#   and marginal decoding at the Hamming score.
# - LOMP depends on the draw of $A$. With ridge regression the other two do not.
# - `SparseLabelEncoder` redraws and lengthens the code until no training label is lost.

# %% [markdown]
# ## Quick questions
#
# **Q7.1** A predicted code lies exactly halfway between two code words. What is the best reading?
#
# <details class="choice"><summary>The regression has failed on this row</summary>
#
# **Wrong.** If the two labels are equally likely, this is the best prediction that there is.
#
# </details>
#
# <details class="choice"><summary>The true label is a third one, between the two</summary>
#
# **Wrong.** Classes have no order, so none lies between two others. The midpoint is an average over
# rows, and no row need lie there.
#
# </details>
#
# <details class="choice"><summary>The two labels are about equally likely</summary>
#
# **Right.** By equation 7.2 a prediction is the code words' mean, weighted by their probabilities.
#
# </details>
#
# **Q7.2** Nine probabilities in two groups are recovered from a code of length seven. Where do the
# other two equations come from?
#
# <details class="choice"><summary>Each group's probabilities sum to 1</summary>
#
# **Right.** That leaves seven free coordinates for the code to fix.
#
# </details>
#
# <details class="choice"><summary>From sparsity: most of the probabilities are zero</summary>
#
# **Wrong.** That is what LOMP assumes. Equation 7.3 works when none is zero.
#
# </details>
#
# <details class="choice"><summary>From the training labels</summary>
#
# **Wrong.** Equation 7.3 uses only the matrix and the group sizes.
#
# </details>
#
# **Q7.3** You will be judged by the Hamming score. Which decoder aims at it?
#
# <details class="choice"><summary>Joint, since it uses the dependence inside each pair</summary>
#
# **Wrong.** It aims at getting whole pairs right, which is what exact match pays for.
#
# </details>
#
# <details class="choice"><summary>Marginal</summary>
#
# **Right.** The Hamming score judges each target alone, so each should get its own likeliest class.
#
# </details>
#
# <details class="choice"><summary>LOMP, since the model was trained for it</summary>
#
# **Wrong.** Squared loss estimates probabilities, whichever decoder follows, and LOMP approximates
# joint decoding.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **7.1** A pair of binary targets has the scores 0.35, 0.05, 0.30 and 0.30 for the classes (0, 0),
# (0, 1), (1, 0) and (1, 1). Decode it jointly and marginally, on paper.

# %% tags=["exercise"]
jointly = ...  # a class vector, such as [0, 1]
marginally = ...

check("7.1", jointly, marginally)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Write the four scores as a table, with a row for each class of the first target. Then add up its
# rows, and its columns.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The largest single score belongs to (0, 0). But the first target has 0.6 for class 1, and the
# second has 0.65 for class 0, so marginal decoding gives (1, 0).
#
# ```python
# both = [np.array([[0, 0], [0, 1], [1, 0], [1, 1]])]
# code = np.array([[0.35, 0.05, 0.3, 0.3]])  # with A = I, the code is the scores
# (jointly,) = decode(code, np.eye(4), [(0, 1)], both, "joint")
# (marginally,) = decode(code, np.eye(4), [(0, 1)], both, "marginal")
# print(jointly, marginally)
# ```
#
# </details>
#
# **7.2** With ridge regression and marginal decoding, does the choice of pairs change the
# predictions?
#
# <details><summary>Answer</summary>
#
# No. Summing a pair's one-hot columns over the partner gives the target's own one-hot columns.
# Ridge regression is linear in what it fits, so it does not matter whether we sum before fitting or
# after. The result is one ridge classifier for each target, however they were paired. Pairing can
# only help through joint decoding or LOMP.
#
# </details>
#
# **7.3** Three groups have 4, 6 and 3 classes. What is the shortest Gaussian code from which
# equation 7.3 recovers any probabilities?

# %% tags=["exercise"]
shortest = ...

check("7.3", shortest)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Each entry of the code is one equation. Count the coordinates in $\xi$.
#
# </details>
#
# <details><summary>Answer</summary>
#
# There are $s - k = 13 - 3 = 10$ unknowns, so ten entries are needed, and enough.
#
# ```python
# shortest = 10
# p = np.concatenate([rng.dirichlet(np.ones(size)) for size in (4, 6, 3)])[None]
# for length in (shortest - 1, shortest):
#     A = draw_matrix("gaussian", length, 13, rng)
#     print(length, np.allclose(group_scores(encode(p, A), A, [4, 6, 3]), p))
# ```
#
# </details>
#
# **7.4** The quickest way to bring scores onto the simplex is to set the negative ones to zero, and
# scale each group to sum to 1 again. Write it. Can it change a joint decoding?


# %% tags=["exercise"]
def onto_simplex(scores, group_sizes):
    """Turn scores (n, s) into probabilities (n, s)."""
    raise NotImplementedError


check("7.4", onto_simplex)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `split_groups` cuts the scores into blocks, and `np.hstack` joins them again. Sum with
# `keepdims=True`.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def onto_simplex(scores, group_sizes):
#     blocks = split_groups(scores.clip(min=0), group_sizes)
#     return np.hstack([block / block.sum(axis=1, keepdims=True) for block in blocks])
#
#
# adult_sizes = encoder.group_sizes_
# P = onto_simplex(scores, adult_sizes)
# print(np.array_equal(from_one_hot(P, adult_sizes), from_one_hot(scores, adult_sizes)))
# ```
#
# It cannot. A group's largest score is positive, since they sum to 1, and it stays the largest. But
# a probability of exactly zero calls a class impossible, which is rash. Chapter 15 does better.
#
# </details>
#
# [Assignment 4](my_assignments/4_pursuit_and_decoding.ipynb), *Pursuit and decoding*, follows this
# chapter.

# %% [markdown]
# ## Further reading
#
# - K. Dembczyński, W. Waegeman, W. Cheng and E. Hüllermeier, "On Label Dependence and Loss
#   Minimization in Multi-Label Classification", *Machine Learning* 88, 2012. Why the two metrics
#   want different decoders.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, second
#   edition, Springer, 2009. It derives the conditional expectation as the best answer under squared
#   loss.

# %% [markdown]
# ## Next
#
# The decoder can be no better than the regression's estimate of $p(x)$, and probabilities are not
# straight lines. [Chapter 8](08_kernels.ipynb) lets them bend.
