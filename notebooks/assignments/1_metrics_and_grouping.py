# %% [markdown]
# # Assignment 1. Metrics and grouping
#
# *After chapters 1 to 3. About 90 minutes, 20 marks.*
#
# The course scores a prediction in three ways and groups targets in twos. Both were choices.
# Here you find the family that all three metrics belong to, build a metric that is sensitive to rare
# classes, and then ask: if pairs are good, are triples better?
#
# Replace each `raise NotImplementedError()` with your code, and each "YOUR ANSWER HERE" with your
# words. A visible check follows each task and says what it finds wrong. Hidden checks then try
# your functions on other inputs, so solve the task as stated. Add cells if you like. Before you
# hand in the notebook, restart the kernel and run it from the top.

# %% given="setup"
import numpy as np
import pandas as pd
from checks import expect, same

import slem

# %% [markdown]
# Four penguins serve as the pencil-and-paper case. The predictions have 0, 1, 1 and 3 targets wrong.

# %% given="penguins"
truth = np.array(
    [
        ["Adelie", "Dream", "male"],
        ["Adelie", "Biscoe", "female"],
        ["Adelie", "Dream", "female"],
        ["Gentoo", "Biscoe", "female"],
    ]
)
guess = np.array(
    [
        ["Adelie", "Dream", "male"],
        ["Adelie", "Dream", "female"],
        ["Chinstrap", "Dream", "female"],
        ["Adelie", "Dream", "male"],
    ]
)

# %% [markdown]
# ## Task 1. The tolerance curve (3 marks)
#
# Exact match forgives no wrong target and sub-exact match forgives one. We can forgive any number $t$.
# If row $i$ of $n$ has $r_i$ of its $q$ targets right (equation 1.1), the *tolerance curve* is
#
# $$ \mathrm{share}(t) = \frac{1}{n} \sum_{i=1}^{n} [\![\, q - r_i \le t \,]\!], \qquad t = 0, 1, \dots, q, $$
#
# where the double brackets are 1 if what they hold is true, and 0 otherwise. Work out the curve of
# the four penguins by hand, then write the function.


# %% answer="tolerance_curve"
def tolerance_curve(Y_true, Y_pred):
    """Return the array share(0), ..., share(q) for two arrays of labels of shape (n, q)."""
    # BEGIN SOLUTION
    wrong = (Y_true != Y_pred).sum(axis=1)
    return np.array([np.mean(wrong <= t) for t in range(Y_true.shape[1] + 1)])
    # END SOLUTION


# %% check="tolerance_curve-visible" points=1
expect(
    "The four penguins' curve",
    tolerance_curve(truth, guess),
    [0.25, 0.75, 0.75, 1],
    "Count the wrong targets of each row first: they are 0, 1, 1 and 3.",
    [
        ([0.25, 0.75, 0.75], "share(q) is missing: t runs from 0 to q inclusive."),
        ([0, 0.25, 0.75, 0.75], "A row with exactly t wrong targets counts too."),
        ([0.25, 0.5, 0, 0.25], "These are the shares with exactly t wrong, not at most t."),
        ([0.25, 0.25, 0.75, 1], "You counted the right targets, not the wrong ones."),
        ([1, 3, 3, 4], "These are counts. Divide by the number of rows."),
    ],
)
expect(
    "The curve of a perfect prediction",
    tolerance_curve(truth, truth),
    [1, 1, 1, 1],
    "The curve has q + 1 entries even when no row has q targets wrong.",
)

# %% check="tolerance_curve-hidden" points=2
# Hidden checks: other numbers of rows and targets, with numbers as classes.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for q in (1, 2, 5, 12):
    Y_a = rng.integers(4, size=(rng.integers(30, 60), q))
    Y_b = Y_a + (rng.random(Y_a.shape) < 0.25)
    curve = tolerance_curve(Y_a, Y_b)
    assert np.shape(curve) == (q + 1,), "The curve does not always have q + 1 entries."
    assert same(curve[0], slem.exact_match(Y_a, Y_b)), "share(0) is not the exact match."
    assert same(curve[1], slem.sub_exact_match(Y_a, Y_b)), "share(1) is not the sub-exact match."
    counts = np.bincount((Y_a != Y_b).sum(axis=1), minlength=q + 1)
    assert same(curve, counts.cumsum() / len(Y_a)), "The curve is wrong beyond share(1)."
# END HIDDEN TESTS

# %% [markdown]
# ## Task 2. Where is the Hamming score? (2 marks)
#
# The curve starts with the exact match and the sub-exact match. Prove that the Hamming score is on
# it as well, as the mean of $\mathrm{share}(0), \dots, \mathrm{share}(q-1)$. Deduce that exact match
# can never exceed the Hamming score.

# %% [markdown] written="hamming_proof" points=2
# BEGIN SOLUTION
#
# Row $i$ has $q - r_i \le t$ for exactly $r_i$ of the values $t = 0, \dots, q-1$. Swapping the two
# sums gives $\frac{1}{q} \sum_t \mathrm{share}(t) = \frac{1}{n} \sum_i \frac{r_i}{q}$, the Hamming score.
# The curve never falls, so its first value is at most that mean.
#
# *Marking: 1 for the identity, 1 for the inequality with its reason.*
#
# END SOLUTION

# %% [markdown]
# ## Task 3. Macro-averaged recall (4 marks)
#
# If nine people in ten share a class, always predicting it earns 0.9 on that target. The *recall*
# of a class is the share of the rows truly in it that are predicted to be in it. The *balanced
# Hamming score* averages twice: over the classes of each target that occur in `Y_true`, and then
# over the targets. (For one target this is the *macro-averaged recall*, or *balanced accuracy*.)
# Write it with NumPy alone: your function may not call scikit-learn, SciPy,
# pandas or `slem`.


# %% answer="balanced_hamming"
def balanced_hamming(Y_true, Y_pred):
    """Return the mean over targets of the mean recall, for two arrays of shape (n, q)."""
    # BEGIN SOLUTION
    by_target = []
    for true, predicted in zip(Y_true.T, Y_pred.T, strict=True):
        recalls = [np.mean(predicted[true == c] == c) for c in np.unique(true)]
        by_target.append(np.mean(recalls))
    return float(np.mean(by_target))
    # END SOLUTION


# %% check="balanced_hamming-visible" points=1
expect(
    "The score on the species alone",
    balanced_hamming(truth[:, :1], guess[:, :1]),
    1 / 3,
    "Adelie has recall 2/3 and Gentoo 0. Chinstrap is not in Y_true, so it has no recall.",
    [(1 / 2, "This is the plain share of right labels. Give each class the same weight.")],
)
expect(
    "The score on all three targets",
    balanced_hamming(truth, guess),
    5 / 9,
    "The three targets score 1/3, 1/2 and 5/6.",
    [(5 / 3, "You added the targets' scores. Take their mean.")],
)

# %% check="balanced_hamming-hidden" points=3
# Hidden checks: targets with different numbers of classes, some of them rare; NumPy alone.
# BEGIN HIDDEN TESTS
import sys

from sklearn.metrics import recall_score

rng = np.random.default_rng(seed=0)
for _ in range(4):
    Y_a = rng.geometric([0.8, 0.5, 0.2], size=(80, 3))
    Y_b = np.where(rng.random(Y_a.shape) < 0.6, Y_a, rng.integers(1, 9, Y_a.shape))
    wanted = [
        recall_score(a, b, labels=np.unique(a), average="macro")
        for a, b in zip(Y_a.T, Y_b.T, strict=True)
    ]
    assert same(balanced_hamming(Y_a, Y_b), np.mean(wanted)), (
        "The score is wrong when the targets have different numbers of classes."
    )


def packages_called():
    called, profiler = set(), sys.getprofile()
    sys.setprofile(lambda frame, *_: called.add(frame.f_globals.get("__name__")))
    try:
        balanced_hamming(Y_a, Y_b)
    finally:
        sys.setprofile(profiler)
    return {str(module).partition(".")[0] for module in called}


# Twice, since one call may coincide with the clearing away of another package's objects.
assert not packages_called() & packages_called() & {"sklearn", "scipy", "pandas", "slem"}, (
    "The function calls scikit-learn, SciPy, pandas or slem. The task asks for NumPy alone."
)
# END HIDDEN TESTS

# %% [markdown]
# ## Task 4. Grouping in triples (4 marks)
#
# Chapter 2 pairs the largest target with the smallest, to keep the groups about equally large. To
# do the same with groups of up to `size` targets, deal them out like cards, to and fro:
#
# 1. Make $k = \lceil q / \text{size} \rceil$ empty groups.
# 2. Sort the targets from most classes to fewest. Of two with equally many, the one further left
#    in `Y` comes first.
# 3. Deal them to groups $0, 1, \dots, k-1$, then $k-1, \dots, 1, 0$, then forwards again, and so on.
#
# With class counts `[4, 3, 5, 6, 2]` and `size=3`, the sorted targets are 3, 2, 0, 1, 4. They go to
# groups 0, 1, 1, 0, 0, so the result is `[(3, 1, 4), (2, 0)]`.


# %% answer="deal_groups"
def deal_groups(class_counts, size):
    """Return k tuples of target positions, each in the order in which it was dealt."""
    # BEGIN SOLUTION
    k = -(-len(class_counts) // size)
    order = sorted(range(len(class_counts)), key=lambda j: -class_counts[j])
    seats = [*range(k), *reversed(range(k))]
    groups = [[] for _ in range(k)]
    for turn, target in enumerate(order):
        groups[seats[turn % (2 * k)]].append(target)
    return [tuple(group) for group in groups]
    # END SOLUTION


# %% check="deal_groups-visible" points=1
for counts, size, wanted, hint in [
    ([2, 5, 3], 3, [(1, 2, 0)], "A group holds positions, from most classes to fewest."),
    ([2, 2, 2], 3, [(0, 1, 2)], "Ties keep their order. Reversing a sorted list turns them round."),
    ([9, 8, 7, 6], 2, [(0, 3), (1, 2)], "The second round starts where the first one ended."),
    ([4, 3, 5, 6, 2], 3, [(3, 1, 4), (2, 0)], "Round k up, and deal the third round forwards."),
]:
    got = deal_groups(counts, size)
    assert got is not None, "deal_groups returns nothing. Is a `return` missing?"
    assert [tuple(group) for group in got] == wanted, (
        f"deal_groups({counts}, {size}) should be {wanted} but is {got}. {hint}"
    )

# %% check="deal_groups-hidden" points=3
# Hidden checks: up to 30 targets, many ties, and sizes from 1 to 5.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for size in [1, 2, 3, 4, 5] * 6:
    counts = rng.integers(2, 7, rng.integers(1, 31))
    k = int(np.ceil(len(counts) / size))
    got = [tuple(group) for group in deal_groups(counts.tolist(), size)]
    assert len(got) == k, "The number of groups is not always q / size, rounded up."
    lap, seat = np.divmod(np.arange(len(counts)), k)
    seat = np.where(lap % 2, k - 1 - seat, seat)
    order = np.argsort(-counts, kind="stable")
    assert got == [tuple(order[seat == g]) for g in range(k)], (
        "The deal goes wrong with many targets, many ties, or a size other than 3."
    )
# END HIDDEN TESTS

# %% [markdown]
# ## Task 5. What a grouping costs (4 marks)
#
# A group's classes are the combinations that occur in training. Larger groups therefore have two costs.
# The one-hot vector, whose length $s$ is the number of classes of all groups together, grows. And a
# test row that shows a new combination in *any* group has no one-hot vector, so a decoder that
# picks one class in each group cannot get that row exactly right. Compute both costs.


# %% answer="grouping_cost"
def grouping_cost(Y_train, Y_test, groups):
    """Return s, and the share of the rows of Y_test that have no one-hot vector."""
    # BEGIN SOLUTION
    s, lost = 0, np.zeros(len(Y_test), dtype=bool)
    for group in groups:
        seen = {tuple(row) for row in Y_train[:, list(group)]}
        s += len(seen)
        lost |= [tuple(row) not in seen for row in Y_test[:, list(group)]]
    return s, float(lost.mean())
    # END SOLUTION


# %% check="grouping_cost-visible" points=1
newcomers = np.array([["Gentoo", "Dream", "male"], ["Gentoo", "Biscoe", "male"]])
expect(
    "The cost of (species, island), (sex)",
    grouping_cost(truth, newcomers, [(0, 1), (2,)]),
    (5, 0.5),
    "Training shows 3 pairs and 2 sexes. Only the Gentoo on Dream is new.",
    [
        ((6, 0.5), "s adds up the combinations that occur in Y_train, not all that could."),
        ((5, 1), "Return a share of the rows, and look each group up on its own."),
    ],
)
expect(
    "The cost of one triple",
    grouping_cost(truth, newcomers, [(0, 1, 2)]),
    (4, 1),
    "Training shows 4 triples, and neither newcomer is among them.",
)

# %% check="grouping_cost-hidden" points=3
# Hidden checks: several groups, rows that are new in more than one, and labels that look alike.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for classes in [[0, 1, 2], [1, 11, 111], [0, 1, 10], ["a", "ab", "ba"]] * 3:
    Y_a, Y_b = rng.choice(classes, size=(30, 8)), rng.choice(classes, size=(50, 8))
    parts = [tuple(part.tolist()) for part in np.split(rng.permutation(8), [3, 6])]
    s, share = grouping_cost(Y_a, Y_b, parts)
    assert s == sum(len(np.unique(Y_a[:, part], axis=0)) for part in parts), (
        "s is wrong. Compare combinations label by label: (1, 11) is not (11, 1)."
    )
    known = [(Y_b[:, None, part] == Y_a[None, :, part]).all(axis=2).any(axis=1) for part in parts]
    assert same(share, 1 - np.all(known, axis=0).mean()), (
        "The share is wrong. A row counts once, however many of its groups are new."
    )
# END HIDDEN TESTS

# %% [markdown]
# ## Task 6. Are triples better? (3 marks)
#
# The next cell draws six targets with four classes each. It trains on 200 rows and then on 2,000,
# and uses your functions to measure groups of 1, 2, 3 and 6 targets on 2,000 further rows.

# %% given="experiment"
_, labels = slem.datasets.make_mdc(4000, n_classes=[4] * 6, dependence=0.5, random_state=0)
labels = np.asarray(labels)
table = []
for m in (200, 2000):
    for size in (1, 2, 3, 6):
        groups = deal_groups([4] * 6, size)
        s, lost = grouping_cost(labels[:m], labels[2000:], groups)
        table.append([m, size, s, len(groups) / s, m * len(groups) / s, lost])
columns = ["training rows", "size", "s", "k / s", "rows a class", "test rows lost"]
pd.DataFrame(table, columns=columns).round(3)

# %% [markdown]
# In at most 150 words, and with numbers from the table:
#
# 1. What do larger groups gain, and what do they lose?
# 2. What is the best exact match that one group of six could reach after 200 rows, however good
#    the classifier?
# 3. Would you choose pairs or triples with 200 rows? With 2,000? Name one thing that you would
#    need to know and that the table does not show.

# %% [markdown] written="triples" points=3
# BEGIN SOLUTION
#
# Larger groups make the vector sparser (k / s falls) and can rule out combinations that never
# occur. But s grows, each class has fewer rows to be learnt from, and more test rows are lost.
# The ceiling on exact match is 1 minus the share lost. With 200 rows, triples already lose test
# rows and have only a few rows a class, so pairs are safer. With 2,000 they lose almost none and
# are worth trying. The table uses no features, so it cannot say how well any class is predicted.
#
# *Marking: 1 for a gain and a loss, with numbers; 1 for the ceiling; 1 for a choice that follows
# from the table, with something that it leaves out.*
#
# END SOLUTION
