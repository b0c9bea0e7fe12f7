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
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from slem._core.codes import check_codes
from slem._core.labels import Targets, refuse_identifiers
from slem._core.memory import require_code_memory
from slem._core.options import ENCODER_RULES, check_options, generator
from slem._core.stamp import Stamped
from slem._core.types import Codes, Groups, Labels, Matrix, Seed
from slem.encoding import draw_matrix, encode
from slem.grouping import choose_groups, group_classes, to_groups
from slem.onehot import one_hot, split_groups
from slem.pursuit import lomp

# %%
from textwrap import fill

import pandas as pd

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

features, labels = load_penguins(return_X_y=True)
Y = Targets(labels).encode(labels)
groups = choose_groups("size", Y)
tables = group_classes(Y, groups)
sizes = [len(table) for table in tables]
V = one_hot(to_groups(Y, groups, tables), sizes)
assert np.array_equal(from_groups(from_one_hot(V, sizes), groups, tables), Y)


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


show_triangle(0.3)

# %% [markdown]
# Every point of the triangle is one mixture of the classes, and each shaded part is where one class
# has the largest share. A regression does not know about the triangle, though. What happens to the
# shares when its prediction crosses an edge?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_triangle, "first entry", [-1, -0.7, -0.3, 0, 0.3, 0.7, 1], start=0.3)

# %% [markdown]
# The opposite corner's share turns negative. So we call these numbers
# [**scores**](glossary.md#score): they estimate probabilities, but nothing keeps them between 0 and
# 1.
#
# What we found holds for any code. Fix the features $x$, and think of all the rows that have them.
# The mean of their codes is the [*conditional expectation*](glossary.md#conditional-expectation)
# $\mathrm{E}[z \mid x]$, or $\bar z$ for short. Write $h - z = (h - \bar z) + (\bar z - z)$,
# square, and average over those rows. The cross term vanishes, because $\bar z - z$ averages to
# zero:
#
# $$ \mathrm{E}\, \|h - z\|^2 = \|h - \bar z\|^2 + \mathrm{E}\, \|\bar z - z\|^2 . \tag{7.1} $$
#
# The last term does not involve $h$. So squared loss drives $h(x)$ towards the mean code. Encoding
# is linear, and by equation 3.4 a mean of one-hot vectors lists class probabilities:
#
# $$ \begin{gathered} h(x) \approx \mathrm{E}[z \mid x] = A\, \mathrm{E}[v \mid x] = A\, p(x) , \\ p(x)_{o_j + c} = P(u_j = c \mid x) . \end{gathered} \tag{7.2} $$
#
# **A predicted code is the code of a vector of probabilities.** That is why SLEM works. When the
# model is sure, $p$ is nearly one-hot, and [LOMP](glossary.md#lomp) finds it. When it is unsure,
# $p$ is not sparse, and LOMP is being asked a question that it was not made for.
#
# ## Solving for the probabilities
#
# Our pencil solved three equations in three unknowns. With a longer code there are more equations
# than unknowns, and a prediction may not satisfy them all. We then want the best fit to
# $Ap = \hat z$, while the sums stay *exactly* 1. It takes three moves, which we make on the same
# example.
#
# **Start from a point that has the right sum.** The simplest is the centre of the triangle,
# $p_\text{mid} = (\frac13, \frac13, \frac13)$.
#
# **Move only in directions that keep the sum.** Their entries must add up to zero. With three
# classes, two such directions reach everywhere: "from the second class to the first", $(1, -1, 0)$,
# and "from the third to the other two", $(1, 1, -2)$. Scale them to length 1, and make them the
# columns of a matrix $N$. SciPy lists such directions for any number of classes, as the rows of a
# *Helmert matrix*. Now $p = p_\text{mid} + N \xi$ sums to 1 whatever the two distances in $\xi$
# are.
#
# **Let least squares choose the distances.** Put that $p$ into $Ap = \hat z$, and it becomes
# $(AN)\, \xi = \hat z - A p_\text{mid}$. This is an ordinary least-squares problem, with no rule
# left to obey.

# %%
centre, N = np.full(3, 1 / 3), linalg.helmert(3).T
xi = np.linalg.lstsq(corners @ N, [0.3, 0.3] - corners @ centre)[0]
print("directions:", *N.T.round(2))
print("distances: ", xi.round(2))
print("scores:    ", (centre + N @ xi).round(2))
draw.walk_from_centre(N, xi)


# %% [markdown]
# This triangle holds all the probability vectors of three classes, and $A$ maps it onto the
# triangle of codes. From its centre we walk 0.14 along the first direction and 0.16 along the
# second, and arrive at the pencil's answer.
#
# With $k$ groups, each block gets its own centre and its own directions, one fewer than its
# classes. So $N$ has $s - k$ columns. The matrix that turns a right side into the least-squares
# solution is the [**pseudo-inverse**](glossary.md#pseudo-inverse), written with a $^+$. The three
# moves in one line are
#
# $$ \hat p = p_\text{mid} + N (AN)^{+} (\hat z - A p_\text{mid}) . \tag{7.3} $$
#
# For a Gaussian $A$ the solution is unique as soon as there are as many equations as distances,
# $s' \ge s - k$. The published length, $s - 1$, is always enough.


# %% tags=["export"]
def group_scores(Z: Matrix, A: Matrix, group_sizes: Sequence[int]) -> Matrix:
    """Solve Av = z by least squares, among the v whose groups each sum to 1 (equation 7.3).

    For predicted codes Z (n, s'), the result (n, s) estimates each group's class probabilities.
    """
    uniform = np.repeat(1 / np.asarray(group_sizes), group_sizes)
    N = linalg.block_diag(*(linalg.helmert(size).T for size in group_sizes))
    return uniform + (Z - A @ uniform) @ (N @ np.linalg.pinv(A @ N, rcond=1e-12)).T


# %% [markdown]
# Plant some probabilities in the penguins' two groups, hide them in a code, and get them back.

# %%
rng = np.random.default_rng(0)
A = draw_matrix("gaussian", 8, 9, rng)
planted = np.array([[0.5, 0.1, 0.0, 0.3, 0.1, 0.0, 0.2, 0.5, 0.3]])
assert np.allclose(group_scores(encode(planted, A), A, sizes), planted)

# %% [markdown]
# Now the whole claim, from data. One feature decides the probabilities of three classes. We draw a
# class for each row, and a flexible regression sees only the classes' *codes*, two numbers each.

# %%
from scipy.special import softmax
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

x = np.linspace(-2, 2, 3000)[:, None]
truth = softmax(x * [-2, 0, 2] + [0, 1, 0], axis=1)
drawn = rng.multinomial(1, truth)
A3 = draw_matrix("gaussian", 2, 3, rng)
flexible = make_pipeline(SplineTransformer(5), Ridge(0.1))
predicted = flexible.fit(x, encode(drawn, A3)).predict(x)
draw.probabilities(x[:, 0], predicted, group_scores(predicted, A3, [3]), truth)


# %% [markdown]
# The predicted code on the left looks like nothing in particular. Equation 7.3 turns it into the
# curves on the right, which follow the true probabilities.
#
# ## Two more decoders
#
# With probabilities in hand, chapter 1 tells us what to predict. For
# [exact match](glossary.md#exact-match), take each group's most probable class. We call this
# [**joint** decoding](glossary.md#joint-decoding):
#
# $$ \hat u_j = \arg\max_c \; \hat p_{\, o_j + c} \tag{7.4} $$
#
# That is the most probable class vector if the groups are independent given $x$, and otherwise an
# approximation to it.
#
# For the [Hamming score](glossary.md#hamming-score), take each *target's* most probable class. In a
# pair of targets $a$ and $b$, the score of a class of $a$ is the sum over its partner's classes.
# This is [**marginal** decoding](glossary.md#marginal-decoding):
#
# $$ \hat y_a = \arg\max_c \; \sum_{c'} \hat p(y_a = c,\; y_b = c') \tag{7.5} $$
#
# Neither is part of the published method.


# %% tags=["export"]
def marginal_scores(scores: Matrix, groups: Groups, tables: list[Codes]) -> list[Matrix]:
    """Sum group scores (n, s) over each target's partner (equation 7.5): one (n, K_j) a target."""
    by_target = {}
    blocks = split_groups(scores, [len(table) for table in tables])
    for block, group, table in zip(blocks, groups, tables, strict=True):
        for target, classes in zip(group, table.T, strict=True):
            by_target[target] = block @ (classes[:, None] == np.arange(classes.max() + 1))
    return [by_target[target] for target in sorted(by_target)]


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
names, pair = Targets(ten), [(0, 1)]
table = group_classes(names.encode(ten), pair)
A3 = draw_matrix("orthogonal", 3, 3, rng)
codes = encode(one_hot(to_groups(names.encode(ten), pair, table), [3]), A3)

for decoding in ("lomp", "joint", "marginal"):
    answer = decode(codes.mean(axis=0, keepdims=True), A3, pair, table, decoding)
    print(f"{decoding:9}", *names.decode(answer)[0])


# %% [markdown]
# Joint and marginal decoding give the two answers that we found by hand. Note that marginal
# decoding can name a pair that training never saw. With an orthogonal matrix LOMP agrees with joint
# decoding here. With a random one it need not, as we will see.
#
# ## An encoder that loses nothing
#
# Chapter 6 ended on a flaw: at the published length, LOMP can lose labels without any noise. But we
# can *test* for that before training. Encode each distinct training class vector and decode it
# again. If any comes back changed, draw another matrix, and after three failures make the code
# longer. Cross-talk fades as the code grows, so this ends.


# %% tags=["export"]
def count_lost(Y: Codes, A: Matrix, groups: Groups, tables: list[Codes], decoding: str) -> int:
    """Count the rows of Y (n, q) that come back changed from encoding and decoding."""
    V = one_hot(to_groups(Y, groups, tables), [len(table) for table in tables])
    return int((decode(encode(V, A), A, groups, tables, decoding) != Y).any(axis=1).sum())


def lengths_to_try(n_components: Any, encoding: str, s: int) -> Iterator[int]:
    """Yield the code length of each draw of A: one draw, or for "auto" ever longer ones."""
    published = max(1, s - 1)
    if n_components != "auto":
        yield published if n_components == "published" else n_components
        return
    length = s if encoding == "orthogonal" else published
    while True:
        yield from [length] * 3
        length += 1 + length // 10


# %% [markdown]
# The class below only strings together functions that you have met. Its `_fit_numbered` runs
# chapters 2, 3 and 4 and then the test. In the loop, Python runs the `else` branch only if no
# `break` happened, that is, if the lengths ran out while labels were still being lost.


# %% tags=["export"]
class SparseLabelEncoder(Stamped, BaseEstimator):
    """Turn class vectors into real-valued codes that any regressor can learn, and back.

    Parameters
    ----------
    grouping : {"size", "dependence", "none"} or list of lists, default="size"
        How to pair the targets: fewest classes with most, as published; by mutual information; not
        at all; or as listed, by name or position, with each target in one group.
    encoding : {"gaussian", "bernoulli", "orthogonal"}, default="gaussian"
        The kind of random matrix A.
    n_components : {"auto", "published"} or int, default="auto"
        The code length s'. "auto" starts from s - 1 (s if orthogonal), then redraws and lengthens A
        until every training label survives the round trip. "published" is one draw at s - 1.
        That, and a number, warn if labels are lost.
    decoding : {"lomp", "joint", "marginal"}, default="lomp"
        The paper's pursuit; each group's most probable class, which aims at exact match; or each
        target's most probable class, which aims at the Hamming score.
    random_state : int, random generator or None, default=None
        Seeds the draw of A.

    Attributes
    ----------
    groups_ : list of k tuples
        The positions of the targets in each group.
    group_sizes_ : list of k integers
        The number of classes of each group. They add up to s.
    matrix_ : array of shape (s', s)
        The encoding matrix A.

    Examples
    --------
    >>> encoder = SparseLabelEncoder(random_state=0).fit([["a", "x"], ["b", "x"], ["b", "y"]])
    >>> encoder.inverse_transform(encoder.transform([["b", "y"]])).tolist()
    [['b', 'y']]
    """

    def __init__(
        self,
        *,
        grouping: Any = "size",
        encoding: str = "gaussian",
        n_components: int | str = "auto",
        decoding: str = "lomp",
        random_state: Seed = None,
    ) -> None:
        self.grouping = grouping
        self.encoding = encoding
        self.n_components = n_components
        self.decoding = decoding
        self.random_state = random_state

    def fit(self, Y: Labels) -> Self:
        """Group the targets of Y (m, q) and draw the encoding matrix."""
        self.fit_transform(Y)
        return self

    def fit_transform(self, Y: Labels) -> Matrix:
        """Fit to Y (m, q) and return its codes Z (m, s')."""
        targets = Targets(Y)
        Y = targets.encode(Y)
        refuse_identifiers(targets, len(Y))
        return self._fit_numbered(Y, targets)

    def _fit_numbered(self, Y: Codes, targets: Targets) -> Matrix:
        """Do the work of `fit_transform`, for classes that `targets` has already numbered."""
        check_options(self, ENCODER_RULES)
        groups = choose_groups(self.grouping, Y, targets.columns)
        tables = group_classes(Y, groups)
        sizes = [len(table) for table in tables]
        distinct = np.unique(Y, axis=0)
        parts = np.array_split(distinct, 1 + len(distinct) // 200)  # to reject a bad A early

        rng = generator(self.random_state)
        for length in lengths_to_try(self.n_components, self.encoding, sum(sizes)):
            require_code_memory(len(Y), sum(sizes), length)
            A = draw_matrix(self.encoding, length, sum(sizes), rng)
            if not any(count_lost(part, A, groups, tables, self.decoding) for part in parts):
                break
        else:
            lost = count_lost(distinct, A, groups, tables, self.decoding)
            warnings.warn(
                f"With a code of length {length}, {lost} of the {len(distinct)} training class "
                "vectors are lost even without noise. n_components='auto' loses none.",
                stacklevel=3,
            )
        self._targets, self._tables = targets, tables
        self.groups_, self.group_sizes_, self.matrix_ = groups, sizes, A
        return encode(one_hot(to_groups(Y, groups, tables), sizes), A)

    def transform(self, Y: Labels) -> Matrix:
        """Return the codes Z (n, s') of Y (n, q), whose pairs of classes `fit` must have seen."""
        check_is_fitted(self)
        U = to_groups(self._targets.encode(Y), self.groups_, self._tables)
        return encode(one_hot(U, self.group_sizes_), self.matrix_)

    def inverse_transform(self, Z: ArrayLike) -> Labels:
        """Return the labels (n, q) of exact or predicted codes Z (n, s'), in the form `fit` saw."""
        check_is_fitted(self)
        Y = self._decode(check_codes(Z, len(self.matrix_)))
        return self._targets.decode(Y, like=Z)

    def _decode(self, Z: Matrix) -> Codes:
        return decode(Z, self.matrix_, self.groups_, self._tables, self.decoding)

    def _marginal_scores(self, Z: Matrix) -> list[Matrix]:
        scores = group_scores(Z, self.matrix_, self.group_sizes_)
        return marginal_scores(scores, self.groups_, self._tables)


# %%
encoder = SparseLabelEncoder(random_state=0).fit(labels)
print(f"group sizes {encoder.group_sizes_}, code length {len(encoder.matrix_)}")
assert encoder.inverse_transform(encoder.transform(labels)).equals(labels)

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    SparseLabelEncoder(n_components="published", random_state=0).fit(labels)
print(fill(f"published: {caught[0].message}", 80))

# %% [markdown]
# The default is our first safeguard on the published method. `n_components="published"` turns it
# off, and warns you of what that costs.
#
# ## Comparing the decoders
#
# With the encoder, any regressor becomes a multi-dimensional classifier in three lines. We use
# ridge regression on Adult, and try each decoder with 20 draws of the Gaussian matrix.

# %%
from sklearn.model_selection import train_test_split

adult = load_adult(return_X_y=True)
raw, raw_test, Y_train, Y_test = train_test_split(*adult, random_state=0)
prepare = make_preprocessor().fit(raw)
X_train, X_test = (prepare.transform(part).to_numpy() for part in (raw, raw_test))

rows = []
for seed in range(20):
    encoder = SparseLabelEncoder(random_state=seed)
    ridge = Ridge(alpha=0.25).fit(X_train, encoder.fit_transform(Y_train))
    for decoding in ("lomp", "joint", "marginal"):
        encoder.set_params(decoding=decoding)
        guess = encoder.inverse_transform(ridge.predict(X_test))
        metrics = hamming_score(Y_test, guess), exact_match(Y_test, guess)
        rows.append((decoding, *metrics))
results = pd.DataFrame(rows, columns=["decoding", "Hamming score", "exact match"])
draw.decoders(results)
results.groupby("decoding", sort=False).mean().round(3)

# %% [markdown]
# Marginal decoding wins on the Hamming score and joint decoding on exact match, as intended. LOMP
# aims at much the same answer as joint decoding, and falls short of it by an amount that changes
# with the draw.
#
# The other two decoders do not scatter at all: each is 20 dots in one place. Ridge regression is
# linear in what it fits, so regressing on $VA^\top$ gives $A$ times the regression on $V$, and
# equation 7.3 then removes $A$ exactly. Read this way, *the random matrix has no effect whatever*.
# (The $\hat V$ term is not linear, so with it a small effect returns.)
#
# ## Where it fails: doubt, and scores that are not probabilities
#
# Our round-trip test covers exact code words only. Give LOMP the code of an honest 60% to 40%
# doubt, with matrices that all pass the test, and see how often it sides with the 60%.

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
# There is no noise here and no regression, yet cross-talk often outweighs the margin in one group
# or the other.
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
#
# ## What you learned
#
# - Regression on codes estimates $A\,p(x)$, the code of the class probabilities.
# - The probabilities can be solved for. Joint decoding then aims at exact match, and marginal
#   decoding at the Hamming score.
# - LOMP depends on the draw of $A$. With ridge regression the other two do not.
# - `SparseLabelEncoder` lengthens the code until no training label is lost.
#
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
# **Wrong.** Classes have no between. The midpoint is an average over rows, and no row need lie
# there.
#
# </details>
#
# <details class="choice"><summary>The two labels are about equally likely</summary>
#
# **Right.** By equation 7.2 a prediction is the code words' mean, weighted by their probabilities.
#
# </details>
#
# **Q7.2** Nine probabilities in two groups are recovered from a code of length seven. Where do
# the other two equations come from?
#
# <details class="choice"><summary>Each group's probabilities sum to 1</summary>
#
# **Right.** That leaves seven free distances for the code to fix.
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
#
# ## Exercises
#
# **7.1** A pair of binary targets has the scores 0.35, 0.05, 0.30 and 0.30 for the classes (0, 0),
# (0, 1), (1, 0) and (1, 1). Decode it jointly and marginally, on paper.
#
# <details><summary>Answer</summary>
#
# Joint decoding gives (0, 0). The first target has 0.6 for class 1 and the second has 0.65 for
# class 0, so marginal decoding gives (1, 0).
#
# ```python
# both = [np.array([[0, 0], [0, 1], [1, 0], [1, 1]])]
# for decoding in ("joint", "marginal"):
#     print(decode(np.array([[0.35, 0.05, 0.3, 0.3]]), np.eye(4), [(0, 1)], both, decoding))
# ```
#
# </details>
#
# **7.2** With ridge regression and marginal decoding, does the choice of pairs change the
# predictions?
#
# <details><summary>Answer</summary>
#
# No. Summing a pair's one-hot columns over the partner gives the target's own one-hot columns, and
# ridge regression commutes with that sum. The result is one ridge classifier for each target,
# however they were paired. Pairing can only pay through joint decoding or LOMP.
#
# ```python
# guesses = []
# for grouping in ("size", "none"):
#     coder = SparseLabelEncoder(grouping=grouping, decoding="marginal", random_state=0)
#     fitted = Ridge(alpha=0.25).fit(X_train, coder.fit_transform(Y_train))
#     guesses.append(coder.inverse_transform(fitted.predict(X_test)))
# print(guesses[0].equals(guesses[1]))
# ```
#
# </details>
#
# **7.3** What is the shortest Gaussian code from which equation 7.3 recovers the `planted`
# probabilities? Predict, then try.
#
# <details><summary>Answer</summary>
#
# There are $s - k = 9 - 2 = 7$ unknowns, so seven entries are needed and enough.
#
# ```python
# for length in (6, 7):
#     A = draw_matrix("gaussian", length, 9, rng)
#     print(length, np.allclose(group_scores(encode(planted, A), A, sizes), planted))
# ```
#
# </details>
#
# [Assignment 4](00_start_here.ipynb#Assignments), *Pursuit and decoding*, follows this chapter.
#
# ## Further reading
#
# - K. Dembczyński, W. Waegeman, W. Cheng and E. Hüllermeier, "On Label Dependence and Loss
#   Minimization in Multi-Label Classification", *Machine Learning* 88, 2012. Why the two metrics
#   want different decoders.
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, second
#   edition, Springer, 2009. It derives the conditional expectation as the best answer under
#   squared loss.
#
# ## Next
#
# The decoder can be no better than the regression's estimate of $p(x)$, and probabilities are not
# straight lines. [Chapter 8](08_kernels.ipynb) lets them bend.
