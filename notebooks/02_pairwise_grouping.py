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
# # 2. Pairwise grouping
#
# Separate classifiers can predict a combination of classes that does not exist. The obvious remedy is
# to make each combination a class of its own. That is called the
# [class powerset](glossary.md#class-powerset), or label powerset. But the combinations multiply, and
# the training rows do not. How many targets can we afford to merge?
#
# **After this chapter you can**
#
# - pair targets by the paper's rule, and prove what that rule achieves;
# - turn class vectors $Y$ into group classes $U$;
# - measure dependence by mutual information, and pair by that instead.
#
# We build `slem.grouping`:

# %% [markdown] tags=["synopsis"]
# Pairwise grouping, the first stage of SLEM: put the targets in pairs, and treat each pair of
# classes seen in training as one class of its group. This turns the class vectors Y into shorter
# ones, U, and loses nothing.

# %% tags=["export"]
from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.preprocessing import OneHotEncoder

from slem._core.matrices import occupied_cells
from slem._core.options import resolve_groups
from slem._core.types import Codes, Groups, Matrix

# %%
import pandas as pd

from exercises import check
from figures import grouping as draw
from figures.slider import slider
from slem.datasets import load_penguins, make_mdc

# %% [markdown]
# ## Between one and all
#
# Take a synthetic problem with eight [targets](glossary.md#target) of four classes each. Merge the
# targets in groups of one, two, four or eight, and count the classes that 1,000 training rows show.
# Then ask how many new rows have a combination that training never saw. A model that picks among
# the known classes must get those rows wrong.

# %%
_, many = make_mdc(2000, n_classes=[4] * 8, dependence=0.3, random_state=0)
old, new = many[:1000], many[1000:]

for size in (1, 2, 4, 8):
    n_classes, unseen = 0, np.zeros(len(new), dtype=bool)
    for group in np.arange(8).reshape(-1, size):
        seen = set(map(tuple, old[:, group]))
        n_classes += len(seen)
        unseen |= [tuple(row) not in seen for row in new[:, group]]
    print(f"groups of {size}: {n_classes:4} classes, {unseen.mean():4.0%} unseen rows")

# %% [markdown]
# With everything in one group, nearly every row is its own class and nothing can be learnt. Pairs
# are the smallest step away from separate targets, and here they leave no row unseen. SLEM takes
# that step: it makes $k = \lceil q/2 \rceil$ [groups](glossary.md#group), all of them pairs except
# for one single target when $q$ is odd.
#
# ## Pairing by size
#
# A pair of targets with $K_a$ and $K_b$ classes makes a group with up to $K_a K_b$ classes. Writing
# $s_j$ for the number of classes of group $j$, the total is
#
# $$ s = \sum_{j=1}^{k} s_j \le \sum_{\text{pairs } (a, b)} K_a K_b , \tag{2.1} $$
#
# where a single target counts as paired with a dummy that has one class. We will predict about $s$
# numbers for each row, so a small $s$ is welcome.
#
# The slides' example has five targets $C_1, \dots, C_5$ with 4, 3, 5, 6 and 2 classes. Take a
# pencil and look for the pairing with the smallest total. Then let the computer try them all.

# %%
from itertools import permutations

K = [4, 3, 5, 6, 2]


def total_classes(groups):
    return sum(int(np.prod([K[target] for target in group])) for group in groups)


def spell(groups):
    return ", ".join("×".join(f"C{target + 1}" for target in group) for group in groups)


# The condition counts each pairing once, whatever the order of its pairs and partners.
orders = (p for p in permutations(range(5)) if p[0] < p[1] and p[0] < p[2] < p[3])
pairings = {(p[:2], p[2:4], p[4:]) for p in orders}
totals = {spell(groups): total_classes(groups) for groups in sorted(pairings)}
draw.all_pairings(totals)


# %% [markdown]
# The winner leaves the largest target alone, and pairs the smallest with the largest of the rest. The
# idea is to multiply each large number by a small one, and never by another large one.
#
# ### Why that rule is the best
#
# Begin with four targets, numbered so that $K_1 \le K_2 \le K_3 \le K_4$. There are three pairings.
# For the counts 2, 3, 4 and 5 their totals are
#
# $$ 2 \cdot 3 + 4 \cdot 5 = 26 , \qquad 2 \cdot 4 + 3 \cdot 5 = 23 , \qquad 2 \cdot 5 + 3 \cdot 4 = 22 . $$
#
# The last, smallest with largest, wins for any counts. Subtract its total from each of the others,
# and the difference factors into two terms that cannot be negative:
#
# $$ \begin{aligned} (K_1 K_2 + K_3 K_4) - (K_1 K_4 + K_2 K_3) &= (K_3 - K_1)(K_4 - K_2) \ge 0 \\ (K_1 K_3 + K_2 K_4) - (K_1 K_4 + K_2 K_3) &= (K_2 - K_1)(K_4 - K_3) \ge 0 \end{aligned} \tag{2.2} $$
#
# For more targets we use an *exchange argument*: we show that any pairing can be turned into ours by
# swaps that never raise the total. Suppose that the smallest and the largest target are not partners.
# Together with their two partners they are four targets, so equation 2.2 applies. Pair the smallest
# with the largest, and the two former partners with each other, and the total does not rise. Now set
# that first pair aside, and do the same with the targets that remain.
#
# An odd number of targets needs no new argument. The dummy, with its one class, is the smallest of
# all. It takes the largest target, which therefore stays alone.


# %% tags=["export"]
def pair_by_size(class_counts: Sequence[int]) -> Groups:
    """Pair the target with the fewest classes with the one with the most, and so on inwards.

    Of an odd number of targets, the one with the most classes stays alone and comes last.
    """
    order = np.argsort(class_counts, kind="stable").tolist()
    alone = [(order.pop(),)] if len(order) % 2 else []
    return [(order[i], order[-1 - i]) for i in range(len(order) // 2)] + alone


# %%
groups = pair_by_size(K)
assert total_classes(groups) == min(totals.values())
print(groups, "is", spell(groups), "with", total_classes(groups), "classes")

# %% [markdown]
# These are the three groups on the authors' slides. (If you read those, note that one formula there
# counts $\lfloor q/2 \rfloor$ groups, forgetting the single target.) The sort is *stable*, meaning that targets with equally
# many classes keep their order, so the same table always gives the same pairs.
#
# ## From class vectors to group classes
#
# From here on the stages work on class *numbers*: each target's classes are sorted and numbered
# from 0. The package's helper `Targets` does that, and can undo it.

# %%
from slem._core.labels import Targets

labels = load_penguins().target
targets = Targets(labels)
Y = targets.encode(labels)
names = list(labels.columns)


def named(groups):
    return [[names[target] for target in group] for group in groups]


groups = pair_by_size(targets.class_counts)
print(dict(zip(names, targets.class_counts, strict=True)), "gives", named(groups))


# %% [markdown]
# Each group now needs a list of its classes. Following the authors' program, we list only the
# combinations that occur in training. A group's class is then just a row number in that list.


# %% tags=["export"]
def group_classes(Y: Codes, groups: Groups) -> list[Codes]:
    """List the combinations of classes that occur in Y, as one sorted table a group.

    Row u of a group's table is the meaning of that group's class u.
    """
    return [np.unique(Y[:, group], axis=0) for group in groups]


def to_groups(Y: Codes, groups: Groups, tables: list[Codes]) -> Codes:
    """Turn class vectors Y (n, q) into group classes U (n, k): look each pair up in its table."""
    U = np.empty((len(Y), len(groups)), dtype=np.intp)
    for j, (group, table) in enumerate(zip(groups, tables, strict=True)):
        row_of = {tuple(pair): u for u, pair in enumerate(table.tolist())}
        U[:, j] = [row_of.get(tuple(pair), -1) for pair in Y[:, group].tolist()]
        if U[:, j].min() < 0:
            raise ValueError(
                f"Row {U[:, j].argmin()} combines classes of the targets at positions {group} "
                "that never occurred together in training, so it has no code."
            )
    return U


# %%
tables = group_classes(Y, groups)
sex, species = targets.classes[2], targets.classes[0]
meanings = {"sex": sex[tables[0][:, 0]], "species": species[tables[0][:, 1]]}
pd.DataFrame(meanings).rename_axis("u")

# %% [markdown]
# Use this table to work out the first group's class for a male Gentoo. The islands are numbered in
# alphabetical order: Biscoe, Dream, Torgersen.

# %%
U = to_groups(Y, groups, tables)
shown = labels.assign(u1=U[:, 0], u2=U[:, 1])
shown.drop_duplicates(["species", "sex"])

# %% [markdown]
# Nothing has been lost: two penguins have the same $u$ exactly when they have the same $y$.

# %%
n_vectors = len(np.unique(Y, axis=0))
assert len(np.unique(U, axis=0)) == n_vectors == len(shown.drop_duplicates())


# %% [markdown]
# ## Size is blind to dependence
#
# Look again at the penguins' pair: sex with species. Chapter 1 found those two to be independent.
# The two targets that do depend on each other, species and island, are in different groups, so
# nothing rules out a Gentoo from Dream. The rule looked at class counts and never at the data.
#
# ## Mutual information
#
# To do better we need a number for dependence. A correlation will not do, since classes have no order.
# Let $P(c, c')$ be the share of rows with class $c$ of one target and class $c'$ of another, and let
# $P(c)$ and $P(c')$ be the separate shares. If the targets were independent, the share of the pair
# would be $P(c)\,P(c')$. So the ratio of the two says how much more often the pair occurs than chance
# would have it.
#
# The logarithm of that ratio is 0 for a pair that occurs as often as expected, positive for a commoner
# one, and negative for a rarer one. Its average over the rows is the
# [**mutual information**](glossary.md#mutual-information):
#
# $$ \mathrm{MI} = \sum_{c, c'} P(c, c') \log_2 \frac{P(c, c')}{P(c)\, P(c')} \tag{2.3} $$
#
# With logarithms to base 2, its unit is the bit. Work two cases by hand:
#
# - Two independent targets have the ratio 1 in every cell, so $\mathrm{MI} = 0$. It can be shown
#   that MI is never negative; the result is called Gibbs' inequality.
# - Two copies of one fair coin have two occupied cells. Each has $P(c, c') = \frac12$, where chance
#   would give $\frac14$. The ratio is 2, so $\mathrm{MI} = \frac12 \cdot 1 + \frac12 \cdot 1 = 1$.
#
# The uncertainty of one target is measured by its [entropy](glossary.md#entropy),
# $-\sum_c P(c) \log_2 P(c)$. For a fair coin that is one bit, and seeing the copy removes all of it. In
# general, mutual information is the entropy that one target loses when we learn the other.


# %%
def information_by_hand(first, second):
    p = pd.crosstab(first, second, normalize=True).to_numpy()
    independent = np.outer(p.sum(axis=1), p.sum(axis=0))
    occupied = p > 0  # an empty cell adds nothing
    return np.sum(p[occupied] * np.log2(p[occupied] / independent[occupied]))


print(f"species and island share {information_by_hand(Y[:, 0], Y[:, 1]):.2f} bits")


# %% [markdown]
# Is that a lot? For a sense of scale, toss two coins 100 times, and rig them to agree more often
# than chance. If they agree in 80 tosses, over halfway from chance to certainty, do they share half
# a bit?


# %%
def show_coins(agreements):
    first = np.arange(100) % 2
    second = np.where(np.arange(100) < agreements, first, 1 - first)
    draw.two_coins(pd.crosstab(first, second), information_by_hand(first, second))


show_coins(80)

# %% [markdown]
# Much less. Move the slider to find how often they must agree for half a bit. What happens when
# they nearly always *disagree*?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_coins, "agreements", [0, 10, 30, 50, 60, 70, 80, 90, 100], start=80)

# %% [markdown]
# Half a bit, which is half of a coin's entropy, takes about 90 agreements. Island removes about the
# same share of the entropy of species (exercise 2.4), so that is a strong dependence.
#
# Reliable disagreement tells you as much as reliable agreement. Mutual information asks only whether one
# target predicts the other, and never what the classes are called.
#
# ## The information of every pair
#
# We need the information of every pair of targets. The plain way is a loop.


# %%
def information_by_loop(Y):
    information = np.zeros((Y.shape[1], Y.shape[1]))
    for a, b in combinations(range(Y.shape[1]), 2):
        information[a, b] = information[b, a] = information_by_hand(Y[:, a], Y[:, b])
    return information


# %% [markdown]
# ### A faster count (optional)
#
# A first reading can run the next three cells, and go on at the picture.
#
# The loop reads the rows once for every pair, and hundreds of targets make tens of thousands of pairs.
# One matrix product can count them all. Give every class an *indicator* column, with 1 in the rows
# that have the class and 0 in the rest. Multiply two such columns entry by entry, and a 1 survives
# only where a row has both classes. So their inner product is the count that we need.

# %%
indicators = OneHotEncoder(sparse_output=False, dtype=int).fit_transform(Y)
every_class = np.concatenate(targets.classes)
pd.DataFrame(indicators.T @ indicators, every_class, every_class).iloc[:3]


# %% [markdown]
# These are the product's first three rows. They hold chapter 1's tables of species against island
# and against sex, side by side. Each occupied cell gives one term of equation 2.3, which we add to
# the total of its two targets. The helper `occupied_cells` forms the product a few rows
# at a time, so that it never has to fit in memory whole.


# %% tags=["export"]
def pairwise_information(Y: Codes) -> Matrix:
    """Return the mutual information of each two targets in bits (equation 2.3), as (q, q)."""
    m, q = Y.shape
    encoder = OneHotEncoder().set_output(transform="default")  # sparse, whatever the configuration
    indicators = encoder.fit_transform(Y)
    target_of = np.repeat(np.arange(q), [len(classes) for classes in encoder.categories_])
    totals = np.ravel(indicators.sum(axis=0))
    information = np.zeros((q, q))
    for first, second, counts in occupied_cells(indicators):
        terms = counts / m * np.log2(m * counts / (totals[first] * totals[second]))
        np.add.at(information, (target_of[first], target_of[second]), terms)
    above = np.triu(information, 1).clip(min=0)  # rounding can leave a sum just below 0
    return above + above.T


# %% [markdown]
# It must agree with the loop, and with scikit-learn, which uses natural logarithms.

# %%
from sklearn.metrics import mutual_info_score

assert np.allclose(pairwise_information(many), information_by_loop(many))
information = pairwise_information(Y)
assert np.isclose(information[0, 1], mutual_info_score(Y[:, 0], Y[:, 1]) / np.log(2))
draw.information_and_pairs(information, names, groups)


# %% [markdown]
# All the dependence is in one pair, and the paper's rule, outlined in blue, misses it.
#
# ## Pairing by dependence
#
# Our own alternative is a [greedy algorithm](glossary.md#greedy-algorithm): take the pair with the
# most information, then the best pair among the remaining targets, and so on.
#
# Do not expect too much of it. We have measured dependence among the labels alone, which is called
# *marginal* dependence. What helps a prediction is *conditional* dependence, the part that is left once
# the features are known (exercise 1.3). If the measurements already give the species away, pairing it
# with island adds little. We use the marginal kind because it can be counted without fitting a model.


# %% tags=["export"]
def pair_by_dependence(Y: Codes) -> Groups:
    """Pair the two targets that share the most information, then the best two of the rest, ..."""
    information = pairwise_information(Y)
    free = set(range(Y.shape[1]))
    groups: Groups = []
    for pair in sorted(combinations(sorted(free), 2), key=lambda pair: -information[pair]):
        if free.issuperset(pair):
            groups.append(pair)
            free.difference_update(pair)
    return groups + [(column,) for column in free]


# %% [markdown]
# One function offers every choice: by size, by dependence, no pairs at all, or groups that you list
# yourself, which may be of any size.


# %% tags=["export"]
def choose_groups(grouping: Any, Y: Codes, names: Sequence[Hashable] | None = None) -> Groups:
    """Group the targets by "size", by "dependence", not at all ("none"), or as listed.

    A list of groups may give each target by its position or by its entry in `names`.
    """
    q = Y.shape[1]
    if not isinstance(grouping, str):
        return resolve_groups(grouping, range(q) if names is None else names)
    if grouping == "size":
        return pair_by_size([len(np.unique(column)) for column in Y.T])
    if grouping == "dependence":
        return pair_by_dependence(Y)
    if grouping == "none":
        return [(column,) for column in range(q)]
    raise ValueError(f"Unknown grouping {grouping!r}: use 'size', 'dependence', 'none' or a list.")


# %%
for grouping in ("size", "dependence", "none", [["species", "island", "sex"]]):
    groups = choose_groups(grouping, Y, names)
    sizes = [len(table) for table in group_classes(Y, groups)]
    print(f"{named(groups)!s:36} group sizes {sizes}")

# %% [markdown]
# Pairing by dependence puts species with island. That group has 5 classes and not 9, because the
# four empty cells never became classes. It even gives a smaller $s$ than the rule that was meant to
# minimise it: equation 2.1 is only a bound.
#
# ## Where it fails: a combination that training never saw
#
# Leaving out the empty cells keeps the paper's decoder from ever predicting them. But a cell
# may be empty only because the sample is small. If a Gentoo does turn up on Dream, it has no class.

# %%
from textwrap import fill

groups = choose_groups("dependence", Y)
stray = targets.encode([["Gentoo", "Dream", "male"]])
try:
    to_groups(stray, groups, group_classes(Y, groups))
except ValueError as error:
    print(fill(str(error), 80))

# %% [markdown]
# The error arises only when such labels are encoded. At prediction time nothing complains: the
# decoder picks one of the known combinations, and is wrong.
#
# ## What you learned
#
# - Merging targets captures their dependence but multiplies the classes. SLEM merges only pairs.
# - Pairing fewest classes with most minimises the bound on $s$, and ignores the data.
# - Mutual information finds the pairs that depend on each other.
# - A group's classes are the combinations seen in training. Any other has no code.
#
# ## Quick questions
#
# **Q2.1** Why does SLEM not merge all the targets into one group?
#
# <details class="choice"><summary>The merged class would lose the dependence between targets</summary>
#
# **Wrong.** One group keeps all of the dependence. That is its attraction.
#
# </details>
#
# <details class="choice"><summary>Most combinations would have few training rows, or none</summary>
#
# **Right.** The combinations multiply with every target, and the rows do not.
#
# </details>
#
# <details class="choice"><summary>The original targets could not be read back</summary>
#
# **Wrong.** A group's table says what each of its classes means, however large the group.
#
# </details>
#
# **Q2.2** Two targets have 3 and 4 classes, and 9 of their combinations occur in training. How
# many classes has their group?
#
# <details class="choice"><summary>9</summary>
#
# **Right.** Only the combinations seen in training become classes.
#
# </details>
#
# <details class="choice"><summary>12</summary>
#
# **Wrong.** The product is the bound of equation 2.1. It is reached only if every combination
# occurs.
#
# </details>
#
# <details class="choice"><summary>7</summary>
#
# **Wrong.** The sum counts the two targets' classes apart. A group's class names one of each.
#
# </details>
#
# **Q2.3** You swap the names of two classes of one target. What happens to its mutual information
# with another target?
#
# <details class="choice"><summary>It changes sign</summary>
#
# **Wrong.** A correlation can do that. Mutual information is never negative.
#
# </details>
#
# <details class="choice"><summary>It falls, since the two targets now agree less often</summary>
#
# **Wrong.** Equation 2.3 never asks whether two classes are equal. Two coins that always disagree
# share a whole bit.
#
# </details>
#
# <details class="choice"><summary>Nothing</summary>
#
# **Right.** The same terms are summed in another order.
#
# </details>
#
# ## Exercises
#
# **2.1** Adult's four targets have 7, 7, 5 and 2 classes. Pair them by size on paper. What is the
# bound on $s$ in equation 2.1, and what would the worst pairing give?

# %% tags=["exercise"]
by_size = ...
worst = ...

check("2.1", by_size, worst)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Multiply within a pair, and add the pairs. There are only two different pairings to try.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The 2 goes with one 7, and the 5 with the other. The worst pairing puts the two largest together.
#
# ```python
# by_size = 2 * 7 + 5 * 7
# worst = 7 * 7 + 2 * 5
# print(by_size, worst)
# ```
#
# </details>
#
# **2.2** Build three targets of two classes each, such that no two share any information, and yet any
# two together fix the third. What does that say about pairing?

# %% tags=["exercise"]
three_targets = ...  # an array of zeros and ones, with three columns; four rows are enough

check("2.2", three_targets)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Toss two fair coins, and let the third target say something about both.
#
# </details>
#
# <details><summary>Answer</summary>
#
# Let the third target say whether two coins differ. This is their *exclusive or*.
#
# ```python
# three_targets = np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
# print(pairwise_information(three_targets).round(3))
# ```
#
# Dependence can hide among three or more targets, where no pair shows it and no pairing captures it.
#
# </details>
#
# **2.3** Four targets form a chain: A and B share 0.4 bits, B and C 0.5, C and D 0.4, and the other
# pairs next to nothing. Which pairs does `pair_by_dependence` choose? Is that the best choice?
#
# <details><summary>Answer</summary>
#
# It takes B with C, which leaves A with D, for about 0.5 bits in all. A with B and C with D would
# capture 0.8. The best choice is a *maximum-weight matching*. The greedy rule always gets at least
# half of its total, because each greedy pair blocks at most two of the best pairs, and neither of
# those is heavier.
#
# </details>
#
# **2.4** Write the entropy of one target, $-\sum_c P(c) \log_2 P(c)$. Then compare it with the
# information that a target shares with a copy of itself.


# %% tags=["exercise"]
def entropy(column):
    """Return the entropy, in bits, of an array of classes."""
    raise NotImplementedError


check("2.4", entropy)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `np.unique(column, return_counts=True)` counts the classes that occur. Turn the counts into shares.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def entropy(column):
#     shares = np.unique(column, return_counts=True)[1] / len(column)
#     return -np.sum(shares * np.log2(shares))
#
#
# print(f"{entropy(Y[:, 0]):.2f} and {information_by_hand(Y[:, 0], Y[:, 0]):.2f} bits")
# ```
#
# They are equal. With a copy, only the cells with $c = c'$ are occupied, and the ratio in equation 2.3
# is $1 / P(c)$. So the entropy of species is the most that any target could tell us about it, and island
# tells us about half of that.
#
# </details>
#
# ## Further reading
#
# - D. MacKay, *Information Theory, Inference, and Learning Algorithms*, Cambridge University
#   Press, 2003. Entropy and mutual information from the beginning.
# - G. Tsoumakas, I. Katakis and I. Vlahavas, "Random k-Labelsets for Multilabel Classification",
#   *IEEE Transactions on Knowledge and Data Engineering* 23(7), 2011. Another middle way: many
#   small groups, drawn at random.
#
# ## Next
#
# A group's class is a row number, and row 5 is not "more" than row 1. A regression would think so.
# [Chapter 3](03_one_hot.ipynb) turns classes into numbers that mean something.
