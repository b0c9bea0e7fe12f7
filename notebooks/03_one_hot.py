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
# # 3. One-hot conversion and local sparsity
#
# Each penguin is now a short list of group classes. We want to predict them by regression, but
# their numbers are arbitrary: halfway between a female Adelie (class 0) and a female Gentoo (class
# 2) is not a female Chinstrap (class 1). How can classes become vectors that may be averaged?
#
# **After this chapter you can**
#
# - write down the one-hot vector of a row, and read one back;
# - say what distances and averages of such vectors mean;
# - explain local sparsity, and why pairing makes the vectors sparser.
#
# We build `slem.onehot`:

# %% [markdown] tags=["synopsis"]
# One-hot conversion, the second stage of SLEM: write each group's class as a block of zeros with a
# single 1. The resulting vectors V are locally sparse, with exactly one 1 in every block.

# %% tags=["export"]
from collections.abc import Sequence

import numpy as np

from slem._core.types import Codes, Matrix

# %%
from exercises import check
from figures import onehot as draw
from figures.slider import slider
from slem._core.labels import Targets
from slem.datasets import load_adult, load_penguins
from slem.grouping import choose_groups, group_classes, to_groups


# %% [markdown]
# ## The slides' example
#
# Begin with one target. Write Biscoe as $(1, 0, 0)$, Dream as $(0, 1, 0)$ and Torgersen as $(0, 0, 1)$.
# No island now lies between the other two. This is [one-hot encoding](glossary.md#one-hot), and for
# several groups we put such blocks end to end.
#
# The example on the authors' slides has three [groups](glossary.md#group), with the classes $\{a, b, c, d\}$,
# $\{\mathrm{I}, \dots, \mathrm{VI}\}$ and $\{\alpha, \beta, \gamma\}$. Give every class an entry of
# its own, in one long vector $v$ of length $s = 4 + 6 + 3 = 13$. Put a 1 in the entries of a row's
# classes and 0 elsewhere. Where are the ones for $u = (b, \mathrm{III}, \gamma)$?
#
# Group $j$'s block begins after all the earlier blocks, at the offset
#
# $$ o_j = s_1 + \dots + s_{j-1} , \tag{3.1} $$
#
# and its 1 is $u_j$ places further on. With chapter 1's brackets, which are 1 for a true statement
# and 0 for a false one, the entry for class $c$ of group $j$ is
#
# $$ v_{o_j + c} = [\![\, u_j = c \,]\!] . \tag{3.2} $$
#
# Formulas count from 1, so here $u = (2, 3, 3)$. In Python it is (1, 2, 2).


# %% tags=["export"]
def group_starts(group_sizes: Sequence[int]) -> Codes:
    """Return the position at which each group's block begins (equation 3.1)."""
    return np.cumsum([0, *group_sizes[:-1]])


def one_hot(U: Codes, group_sizes: Sequence[int]) -> Matrix:
    """Turn group classes U (n, k) into vectors V (n, s) with one 1 a group (equation 3.2)."""
    V = np.zeros((len(U), sum(group_sizes)))
    np.put_along_axis(V, group_starts(group_sizes) + U, 1.0, axis=1)
    return V


# %%
classes = [list("abcd"), ["I", "II", "III", "IV", "V", "VI"], list("αβγ")]
u = [group.index(name) for group, name in zip(classes, ["b", "III", "γ"], strict=True)]
v = one_hot(np.array([u]), [4, 6, 3])[0]
print("ones at", np.flatnonzero(v) + 1, "of", len(v), "entries, counting from 1")
draw.one_vector(v, classes)

# %% [markdown]
# If you compare this with the slides, you will find 14 entries on the slide that introduces the
# example. One zero too many was printed there; the later slide that inverts it has 13.
#
# ## The penguins
#
# The same two steps, grouping and then [one-hot conversion](glossary.md#one-hot-vector), turn the
# whole table of labels into a matrix $V$. Statisticians call its columns *indicator* or *dummy*
# variables. scikit-learn's `OneHotEncoder` must agree with us.

# %%
from sklearn.preprocessing import OneHotEncoder


def one_hot_labels(labels, grouping):
    Y = Targets(labels).encode(labels)
    groups = choose_groups(grouping, Y)
    tables = group_classes(Y, groups)
    U, sizes = to_groups(Y, groups, tables), [len(table) for table in tables]
    V = one_hot(U, sizes)
    assert np.array_equal(V, OneHotEncoder(sparse_output=False).fit_transform(U))
    return V, sizes


penguins = load_penguins().target
V, sizes = one_hot_labels(penguins, "size")
print(f"V has shape {V.shape}, and the group sizes are {sizes}")
unpaired = one_hot_labels(penguins, "none")
draw.paired_and_unpaired(unpaired, (V, sizes), rows=slice(0, None, 24))


# %% [markdown]
# The picture shows a sample of the penguins, without pairing on the left and with it on the right.
# Each colour is a group, and every row has exactly one filled cell of each colour.
#
# A vector with at most $k$ entries that are not zero is called
# [**$k$-sparse**](glossary.md#sparse-vector). Ours obey a stricter
# rule, which the paper calls [**local sparsity**](glossary.md#local-sparsity): there is exactly one
# 1 *in each block*. We will often need the blocks back.


# %% tags=["export"]
def split_groups(V: Matrix, group_sizes: Sequence[int]) -> list[Matrix]:
    """Cut V (n, s) into its k blocks, of shapes (n, s_1), ..., (n, s_k)."""
    return np.split(V, group_starts(group_sizes)[1:], axis=1)


# %%
assert all((block.sum(axis=1) == 1).all() for block in split_groups(V, sizes))

# %% [markdown]
# The stricter rule is worth having. There are $\binom{s}{k}$ ways to place $k$ ones anywhere, but
# only $s_1 s_2 \cdots s_k$ ways to place one in each block. A decoder that knows the rule has far
# fewer wrong answers to choose from.

# %%
from math import comb, prod

for example in ([6, 3], [4, 6, 3], [16] * 8):
    share = prod(example) / comb(sum(example), len(example))
    print(f"group sizes {example!s:33} {share:5.1%} are locally sparse")

# %% [markdown]
# ## Distances and averages
#
# If two rows differ in a group, their blocks differ in two entries: one has a 1 where the other has
# a 0, and the reverse. If they agree, the blocks are equal. So
#
# $$ \|v - v'\|^2 = 2 \times (\text{number of groups in which the rows differ}) . \tag{3.3} $$
#
# All the classes of a group are equally far apart. The false order of the class numbers has gone.
#
# Averages mean something too. A column of $V$ is 1 for the rows of one class and 0 for the rest, so
# its mean is that class's share:
#
# $$ \frac1m \sum_{i=1}^{m} v_{i,\, o_j + c} = \text{share of rows with } u_j = c \tag{3.4} $$

# %%
print("means of the island block:", split_groups(V, sizes)[1].mean(axis=0).round(2))
shares = penguins["island"].value_counts(normalize=True).sort_index()
print("shares of the islands:    ", shares.round(2).to_numpy())

# %% [markdown]
# The mean of a block has no negative entry, and its entries sum to 1. The set of all such vectors is
# the [probability simplex](glossary.md#simplex). For the three islands it is a triangle, whose corners
# are the three one-hot vectors. Here is the mean for each species.

# %%
islands = split_groups(V, sizes)[1]
species = penguins["species"]
means = {name: islands[species == name].mean(axis=0) for name in sorted(set(species))}
draw.simplex(means, corners=shares.index)

# %% [markdown]
# Gentoos and Chinstraps each live on one island, so their means are corners. The Adelies' mean is near
# the middle. It is not a class, but it is the right answer to "where does an Adelie live?": on each
# island about a third of the time.
#
# Remember this picture. A regression predicts the mean of rows that are alike, so a regression on
# one-hot vectors estimates class probabilities. Chapter 7 turns that remark into the reason why SLEM
# works.
#
# ## Why pairing makes the vectors sparser
#
# The slides give sparsity as the reason for pairing. Call the share of ones, $k/s$, the *density*. Two
# separate targets put two ones among $K_a + K_b$ entries. As a pair they put a single one among
# $K_a K_b$ entries, if every combination occurs. With three classes each, that is 2 ones in 6 entries
# against 1 in 9.
#
# If every combination occurs, the vector never gets shorter. Each target has at least two classes, so $(K_a - 1)(K_b - 1) \ge 1$,
# and multiplying out gives $K_a K_b \ge K_a + K_b$. If all $q$ targets have $K_1$ classes, the density is
#
# $$ \underbrace{\frac{q}{q K_1} = \frac{1}{K_1}}_{\text{without pairing}} \qquad \underbrace{\frac{q/2}{(q/2) K_1^2} = \frac{1}{K_1^2}}_{\text{with pairing}} \tag{3.5} $$
#
# Here are ten rows of two random targets with three classes each, both ways.


# %%
def show_density(n_classes):
    first, second = np.random.default_rng(1).integers(n_classes, size=(2, 10))
    apart, together = [n_classes, n_classes], [n_classes**2]
    draw.densities(
        (one_hot(np.column_stack([first, second]), apart), apart),
        (one_hot((first * n_classes + second)[:, None], together), together),
    )


show_density(3)

# %% [markdown]
# Pairing has halved the ones and lengthened the rows. How many classes does it take for the paired
# vector to be three times as long as the unpaired one? Work it out, then move the slider.

# %% tags=["slider", "nbval-ignore-output"]
slider(show_density, "classes of each target", range(2, 9), start=3)

# %% [markdown]
# Six classes: 36 entries against 12. Real targets do not show every combination, so they gain less
# than equation 3.5 says.

# %%
adult = load_adult().target
for name, labels in (("penguins", penguins), ("Adult", adult)):
    for grouping in ("none", "size", "dependence"):
        matrix, group_sizes = one_hot_labels(labels, grouping)
        k, s = len(group_sizes), sum(group_sizes)
        print(f"{name:9} {grouping:11} k = {k}, s = {s:2}, density {matrix.mean():.2f}")

# %% [markdown]
# Pairing lowers the density on both data sets, and by a much larger factor on Adult, whose targets
# have more classes. (Paired by dependence, the penguins' vector does get shorter, because four
# combinations of species and island never occur.)
#
# Why should we care? The next chapter blends the entries of $v$ together, and
# the fewer ones there are, the easier they are to find again.
#
# ## Where it fails: sparse means rare
#
# A sparser $V$ has fewer ones in each *column* too, and those ones are all the examples that the
# regression has of that class. Count them on Adult.

# %%
rows_per_class = {
    title: one_hot_labels(adult, grouping)[0].sum(axis=0)
    for title, grouping in (("separate targets", "none"), ("paired by size", "size"))
}
for title, rows in rows_per_class.items():
    print(f"{title:17} {(rows < 50).sum():2} of {len(rows)} classes have under 50 rows")
draw.class_sizes(rows_per_class)

# %% [markdown]
# Note the logarithmic axis. Even among thousands of people, pairing leaves a long tail of classes
# with a handful of examples. They are seldom the best guess, yet each takes up an entry of $v$ and
# gives the decoder another way to go wrong.
#
# ## What you learned
#
# - One-hot conversion gives each group a block with a single 1. That is local sparsity.
# - Squared distance counts the groups that differ, and an average lists class shares.
# - Pairing takes the density from $1/K_1$ down towards $1/K_1^2$, and makes each class rarer.
#
# ## Quick questions
#
# **Q3.1** The group sizes are (2, 3). Which of these vectors is locally sparse?
#
# <details class="choice"><summary>(1, 1, 0, 0, 0)</summary>
#
# **Wrong.** It is 2-sparse, but both ones are in the first block and the second has none.
#
# </details>
#
# <details class="choice"><summary>(0, 0, 0, 1, 0)</summary>
#
# **Wrong.** Sparser is not better: the first group has no class.
#
# </details>
#
# <details class="choice"><summary>(0, 1, 1, 0, 0)</summary>
#
# **Right.** The first block ends after two entries, so each block has one 1.
#
# </details>
#
# **Q3.2** Over many rows, one block of the one-hot vectors has the mean (0.5, 0, 0.5). What does
# that say?
#
# <details class="choice"><summary>Half of the rows have the first class, and half the third</summary>
#
# **Right.** A mean of one-hot vectors lists shares (equation 3.4).
#
# </details>
#
# <details class="choice"><summary>The typical row has the middle class</summary>
#
# **Wrong.** That is what averaging class *numbers* would suggest. No row has the middle class.
#
# </details>
#
# <details class="choice"><summary>Nothing, since it is not a one-hot vector</summary>
#
# **Wrong.** It stands for no one class, but it is a distribution over classes, and that is what a regression
# will predict.
#
# </details>
#
# **Q3.3** What does pairing do to the one-hot vector, if every combination occurs?
#
# <details class="choice"><summary>It shortens it, since there are fewer groups</summary>
#
# **Wrong.** There are fewer blocks, but a block's length is now a product and not a sum.
#
# </details>
#
# <details class="choice"><summary>It leaves fewer ones, in a vector that is at least as long</summary>
#
# **Right.** So the vector is sparser, and each entry has fewer examples.
#
# </details>
#
# <details class="choice"><summary>It drops the classes that are rare</summary>
#
# **Wrong.** Every combination seen gets an entry, even one that is seen once.
#
# </details>
#
# ## Exercises
#
# **3.1** With group sizes (4, 6, 3), where are the ones of $v$ for $u = (d, \mathrm{I}, \alpha)$?
# What is its squared distance from the slides' example? Work on paper, and count from 1.

# %% tags=["exercise"]
ones_at = ...  # a list of three positions
squared_distance = ...

check("3.1", ones_at, squared_distance)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Equation 3.1 gives the three offsets, and equation 3.3 the distance.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The offsets are 0, 4 and 10, and the classes are the fourth, first and first of their groups. All
# three groups differ from the slides' example, and each difference changes two entries.
#
# ```python
# ones_at = [0 + 4, 4 + 1, 10 + 1]
# squared_distance = 2 * 3
# ```
#
# </details>
#
# **3.2** Write the way back, from $V$ to $U$. A regression will not predict exact zeros and ones,
# so take the largest entry of each block.


# %% tags=["exercise"]
def read_back(V, group_sizes):
    """Turn V (n, s) into group classes U (n, k), which count from 0 in each group."""
    raise NotImplementedError


check("3.2", read_back)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `split_groups` gives the blocks, and `argmax(axis=1)` the place of each row's largest entry.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def read_back(V, group_sizes):
#     return np.column_stack([block.argmax(axis=1) for block in split_groups(V, group_sizes)])
#
#
# print(read_back(v[None], [4, 6, 3]))
# ```
#
# That is the slides' example again. Chapter 7 uses this rule, under the name *joint decoding*.
#
# </details>
#
# **3.3** A matrix $V$ has four groups of six classes, and a row for every combination of them. What
# is its rank? Find a formula in $s$ and $k$ first.

# %% tags=["exercise"]
rank = ...

check("3.3", rank)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Add up the columns of one block. Then add up the columns of another.
#
# </details>
#
# <details><summary>Answer</summary>
#
# Each block's columns add up to a column of ones. Setting the $k$ sums equal to each other gives
# $k - 1$ independent relations among the columns, so the rank is $s - k + 1$. Put another way, only
# $s - k$ entries of a vector are free, since each block must sum to 1. That number returns in
# chapter 7.
#
# ```python
# every_combination = np.array(list(np.ndindex(6, 6, 6, 6)))
# rank = np.linalg.matrix_rank(one_hot(every_combination, [6] * 4))
# print(rank)
# ```
#
# </details>
#
# **3.4** One prediction has a penguin's sex wrong. Another has both sex and species wrong. With the
# pairs chosen by size, which is closer to the true $v$? Which metric does that resemble?
#
# <details><summary>Answer</summary>
#
# They are equally far, by equation 3.3, since both miss the same group. Inside a pair, distance
# behaves like exact match, with no credit for half an answer. Across groups it behaves like the
# Hamming score.
#
# </details>
#
# [Assignment 1](my_assignments/1_metrics_and_grouping.ipynb), *Metrics and grouping*, follows this chapter.
#
# ## Further reading
#
# - T. Hastie, R. Tibshirani and J. Friedman, *The Elements of Statistical Learning*, second
#   edition, Springer, 2009. Its chapter on linear classification begins with regression on
#   one-hot vectors.
# - T. Dietterich and G. Bakiri, "Solving Multiclass Learning Problems via Error-Correcting Output
#   Codes", *Journal of Artificial Intelligence Research* 2, 1995. One-hot is only one way to give
#   each class a vector.
#
# ## Next
#
# We could regress on $V$ as it stands. SLEM first multiplies it by a random matrix.
# [Chapter 4](04_sparse_encoding.ipynb) asks when the labels survive that.
