# %% [markdown]
# # Assignment 6. Sets that hold the truth
#
# *After chapter 17. About two hours, 20 marks.*
#
# The most probable class vector is often wrong: with several targets, there are many ways to miss.
# A distribution over class vectors allows a more honest answer, "it is one of these", with a short
# list for an easy row and a long one for a hard row. Such a list is a *prediction set*, and the
# share of rows whose set holds the truth is its *coverage*. Here you build sets with a coverage of
# 90%. First you assume that the model's probabilities are right. Then you guarantee the coverage
# even when they are wrong.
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
# As in chapter 17, everything is read from a table. `vectors` lists the class vectors, with the
# classes numbered from 0. `P` has a row for each example and a column for each class vector, and
# holds $P(y \mid x)$. The small case has two binary targets, an easy row and a hard one. Its
# probabilities are sixteenths, so that they add up without rounding.

# %% given="small"
vectors_small = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
P_small = np.array([[1, 13, 0, 2], [4, 2, 6, 4]]) / 16
pd.DataFrame(P_small, index=["easy", "hard"], columns=map(str, vectors_small))

# %% [markdown]
# ## Task 1. The probability ranked ahead (3 marks)
#
# To make a short list, start with the most probable class vector and work downwards until you have
# collected enough probability. Whether $y$ gets in depends on one number, the probability that
# was collected before its turn:
#
# $$ \mathrm{ahead}(y \mid x) = \sum_{y' :\; P(y' \mid x) \,>\, P(y \mid x)} P(y' \mid x). $$
#
# The inequality is strict, so class vectors that tie have the same amount ahead of them, and get in
# together. Work out the hard row by hand, then write the function. You may loop over the rows.
# Sort each one, rather than compare all pairs: the hidden checks use thousands of class vectors.


# %% answer="mass_ahead"
def mass_ahead(P):
    """Return ahead(y | x) for every entry of P, as a new array of the same shape."""
    # BEGIN SOLUTION
    ahead = np.empty(P.shape)
    for i, row in enumerate(P):
        falling = np.sort(row)[::-1]
        collected = np.concatenate([[0], np.cumsum(falling)])
        ahead[i] = collected[np.searchsorted(-falling, -row, side="left")]
    return ahead
    # END SOLUTION


# %% check="mass_ahead-visible" points=1
expect(
    "In sixteenths, what is ahead in the easy row",
    16 * mass_ahead(P_small[:1]),
    [[15, 0, 16, 13]],
    "Nothing is ahead of the 13. The 13 is ahead of the 2, and both are ahead of the 1.",
    [
        ([[16, 13, 16, 15]], "A class vector is not ahead of itself."),
        ([[0, 13, 15, 16]], "These are in sorted order. Put each back in its own column."),
        ([[0, 3, 0, 1]], "You added up the less probable class vectors."),
    ],
)
expect(
    "In sixteenths, what is ahead in both rows",
    16 * mass_ahead(P_small),
    [[15, 0, 16, 13], [6, 14, 0, 6]],
    "Treat each row on its own. In the hard row two class vectors tie: only the 6 is ahead of them.",
)

# %% check="mass_ahead-hidden" points=2
# Hidden checks: many ties, many zeros, 3,000 class vectors, and that P is left as it was.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
tables = [rng.dirichlet(np.ones(size), 4) for size in (1, 7, 3000)]
tables.append(rng.multinomial(64, np.full(40, 1 / 40), size=6) / 64)
for table in tables:
    before = table.copy()
    got = mass_ahead(table)
    assert same(table, before), "mass_ahead changes the table that it is given."
    assert same(got, [[row[row > entry].sum() for entry in row] for row in table]), (
        "The result is wrong for some table. Do all class vectors that tie get the same number?"
    )
# END HIDDEN TESTS

# %% [markdown]
# ## Task 2. Sets from the model's own probabilities (3 marks)
#
# Call the class vectors with $\mathrm{ahead}(y \mid x) < 0.9$ the *claimed set* of a row.
#
# 1. Prove that the model gives the claimed set a probability of at least 0.9.
# 2. Prove that, if there are no ties, no set with fewer members has that much.
# 3. A simpler plan gives each target its own set of classes, with probability exactly 0.9, and
#    takes all their combinations. What probability has the result if the $q$ targets are
#    independent? Work it out for $q = 4$.

# %% [markdown] written="claimed_set" points=3
# BEGIN SOLUTION
#
# 1. If nothing is left out, the set has probability 1. Otherwise take the most probable $y$ that is
#    left out. The set is exactly what is ahead of it, and that is at least 0.9, or $y$ would be in.
# 2. Any smaller set has at most the probability of equally many most probable vectors. Those are
#    all ahead of the claimed set's last member, and less than 0.9 is ahead of a member.
# 3. All $q$ targets must be in their sets, which has probability $0.9^q$: about 0.66 for $q = 4$.
#
# *Marking: 1 for each point.*
#
# END SOLUTION

# %% [markdown]
# ## Task 3. A threshold that does not trust the model (3 marks)
#
# An overconfident model claims sets that are too short. Its *ranking* may still be good, so keep
# that, and let data choose where to stop. Take $n_\text{held}$ held-out rows, which the model
# has not learned from, and give each a *nonconformity score*: the probability ahead of its true class vector.
#
# A new row from the same source has such a score too. The rows are *exchangeable*, so among all $n_\text{held} + 1$
# scores it is as likely to take one place as any other. So, with probability at least `level`, it is no larger than
# the held-out score in place
#
# $$ \big\lceil (n_\text{held} + 1) \cdot \text{level} \big\rceil, $$
#
# counting from 1 and from the smallest. This is *split conformal prediction*. Return that score.
# If there is no such place, there are too few rows to rule anything out: return `np.inf`.


# %% answer="threshold"
def threshold(scores, level):
    """Return the threshold for an array of held-out scores, and a level between 0 and 1."""
    # BEGIN SOLUTION
    place = int(np.ceil((len(scores) + 1) * level))
    return np.sort(scores)[place - 1] if place <= len(scores) else np.inf
    # END SOLUTION


# %% check="threshold-visible" points=1
seven = np.array([0.5, 0.1, 0.7, 0.3, 0.2, 0.6, 0.4])
for level, wanted, hint in [
    (0.5, 0.4, "The place is 8 × 0.5 = 4. Sort the scores, and mind that NumPy counts from 0."),
    (0.8, 0.7, "8 × 0.8 = 6.4 is rounded up, to place 7. Add 1 to the count; do not interpolate."),
    (0.9, np.inf, "8 × 0.9 = 7.2 is rounded up to place 8, and there are only seven scores."),
]:
    expect(f"For seven scores and level {level}, the result", threshold(seven, level), wanted, hint)

# %% check="threshold-hidden" points=2
# Hidden checks: 1 to 200 scores, with and without ties, and that they are left in their order.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for n in (1, 2, 3, 7, 14, 15, 31, 200):
    for sixteenths in (1, 4, 8, 11, 14, 15):
        for scores in (rng.random(n), rng.integers(4, size=n) / 4):
            before = scores.copy()
            got = threshold(scores, sixteenths / 16)
            assert same(scores, before), "threshold reorders the scores that it is given."
            enough = [s for s in scores if 16 * np.sum(scores <= s) >= (n + 1) * sixteenths]
            assert same(got, min(enough, default=np.inf)), (
                "The threshold is wrong for some number of scores and some level."
            )
# END HIDDEN TESTS

# %% [markdown]
# ## Task 4. Sets with guaranteed coverage (4 marks)
#
# Put the two together. Score the held-out rows and find the threshold. A new row's *calibrated set*
# is every class vector that would score no more than the threshold, if it were the truth. The
# held-out rows' true class vectors are given as column numbers.


# %% answer="calibrated_sets"
def calibrated_sets(P_held, true_columns, P_new, level):
    """Return a Boolean array shaped like P_new, which is True for the members of each row's set."""
    # BEGIN SOLUTION
    scores = mass_ahead(P_held)[np.arange(len(P_held)), true_columns]
    return mass_ahead(P_new) <= threshold(scores, level)
    # END SOLUTION


# %% check="calibrated_sets-visible" points=1
P_three, columns_three = P_small[[0, 1, 0]], np.array([1, 0, 3])
expect(
    "With held-out scores of 0, 6 and 13 sixteenths and level 0.5, the sets",
    calibrated_sets(P_three, columns_three, P_small, 0.5),
    [[False, True, False, False], [True, False, True, True]],
    "The threshold is 6/16. Each held-out row gives one score, from its own true column.",
    [([[0, 1, 0, 0], [0, 0, 1, 0]], "A score that equals the threshold is in the set.")],
)
expect(
    "With level 0.75, the sets",
    calibrated_sets(P_three, columns_three, P_small, 0.75),
    [[False, True, False, True], [True, False, True, True]],
    "The threshold is now 13/16. Compare with it, not with the level.",
)

# %% check="calibrated_sets-hidden" points=3
# Hidden checks: each row in turn is the new one, for a right model with ties and a wrong one.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for power in (1, 3):
    right = rng.dirichlet(np.ones(12), 32)
    if power == 1:  # sixteenths add up exactly, so that scores tie
        right = rng.multinomial(16, right) / 16
    truths = np.array([rng.choice(12, p=row) for row in right])
    table = right**power / np.sum(right**power, axis=1, keepdims=True)
    ahead = np.array([[row[row > entry].sum() for entry in row] for row in table])
    for level in (0.625, 0.75, 0.875, 0.99):
        for new in range(32):
            held = np.arange(32) != new
            got = calibrated_sets(table[held], truths[held], table[[new]], level)
            assert np.asarray(got).dtype == bool, "The result is not a Boolean array."
            beaten = np.sum(ahead[held, truths[held]][:, None] < ahead[new], axis=0)
            assert same(got, [beaten < 32 * level]), "Some set has the wrong members."
# END HIDDEN TESTS

# %% [markdown]
# ## Task 5. What a set settles (3 marks)
#
# Nobody wants to read twenty class vectors. But if they all agree about a target, you can report
# that one class, and leave the other targets open. Whenever the set holds the truth, *everything*
# that you report about the row is right. Return each row's settled classes, and -1 for a target on
# which the members disagree. An empty set settles nothing.


# %% answer="settled"
def settled(sets, vectors):
    """Return integers of shape (n, q), given n sets as from task 4 and their class vectors."""
    # BEGIN SOLUTION
    classes = np.full((len(sets), vectors.shape[1]), -1)
    for i, members in enumerate(sets):
        if members.any():
            inside = vectors[members]
            classes[i] = np.where((inside == inside[0]).all(axis=0), inside[0], -1)
    return classes
    # END SOLUTION


# %% check="settled-visible" points=1
for members, wanted, hint in [
    ([0, 1, 0, 0], [0, 1], "A set of one class vector settles every target."),
    ([0, 1, 0, 1], [-1, 1], "(0, 1) and (1, 1) agree about the second target only."),
    ([1, 0, 1, 1], [-1, -1], "A majority is not enough. All members must agree."),
    ([0, 0, 0, 0], [-1, -1], "An empty set settles nothing."),
]:
    got = settled(np.array([members], dtype=bool), vectors_small)
    expect(f"For the set {members}, the result", got, [wanted], hint)

# %% check="settled-hidden" points=2
# Hidden checks: many rows, targets with up to four classes, and class vectors in any order.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for shape in [(3,), (4, 3), (2, 3, 4), (3, 1, 2, 3)]:
    listed = rng.permutation(list(np.ndindex(shape)))
    chosen = rng.random((200, len(listed))) < 2.5 / len(listed)
    seen = [[set(column[members]) for column in listed.T] for members in chosen]
    wanted = [[min(classes) if len(classes) == 1 else -1 for classes in row] for row in seen]
    assert same(settled(chosen, listed), wanted), (
        "The result is wrong for several rows, or for targets with more than two classes."
    )
# END HIDDEN TESTS

# %% [markdown]
# ## Task 6. What is a good model good for? (4 marks)
#
# The next cell draws four dependent targets with three classes each, which makes 81 class vectors.
# It trains `SLEMClassifierCV`, the estimator that chapter 18 builds around chapter 17's
# distribution, on 400 rows. Asking it for its top 81 gives the whole table. Two more tables stand
# beside that one: the product of the targets' own probabilities, from which chapter 17 started,
# and an overconfident one, with every probability cubed and the rows scaled to add up to 1 again.
# Then 1,000 rows choose the thresholds, and 1,000 others test the sets, all at level 0.9.

# %% given="experiment"
X, Y = slem.datasets.make_mdc(2400, n_classes=[3] * 4, noise=0.5, dependence=0.9, random_state=0)
model = slem.SLEMClassifierCV(random_state=0).fit(X[:400], Y[:400])
X, Y = X[400:], Y[400:]
vectors = np.array(list(np.ndindex(3, 3, 3, 3)))
true_columns = np.ravel_multi_index(Y.T, [3] * 4)

joint = np.zeros((2000, 81))
ranked, probabilities = model.predict_top(X, k=81)
for predicted, probability in zip(ranked, probabilities.T, strict=True):
    joint[np.arange(2000), np.ravel_multi_index(predicted.T, [3] * 4)] = probability
product = np.prod([p[:, vectors[:, j]] for j, p in enumerate(model.predict_proba(X))], axis=0)
cubed = joint**3 / np.sum(joint**3, axis=1, keepdims=True)

table = []
for name, P in {"joint": joint, "product": product, "cubed": cubed}.items():
    claimed = mass_ahead(P[1000:]) < 0.9
    calibrated = calibrated_sets(P[:1000], true_columns[:1000], P[1000:], 0.9)
    for kind, sets in {"claimed": claimed, "calibrated": calibrated}.items():
        holds = sets[np.arange(1000), true_columns[1000:]].mean()
        is_settled = settled(sets, vectors) >= 0
        table.append([name, kind, holds, sets.sum(axis=1).mean(), is_settled.mean()])
columns = ["table", "sets", "holds the truth", "members", "targets settled"]
pd.DataFrame(table, columns=columns).round(2)

# %% [markdown]
# In at most 200 words, and with numbers from the table:
#
# 1. Which claimed sets reach a coverage of 0.9? Explain the worst failure.
# 2. Calibration brings all three tables to about 0.9. What, then, does the better model gain?
# 3. Why must the thresholds not be chosen on the 400 training rows? Which way would the sets err?
# 4. A user reads "90%" as a promise about *their* row. Say what is really promised (*marginal* coverage), and describe
#    sets that keep that promise and are still useless to some users.

# %% [markdown] written="promises" points=4
# BEGIN SOLUTION
#
# 1. The cubed table ranks the class vectors as the joint one does, but puts nearly all its
#    probability on the first few. Its claimed sets stop early, and fall far short of 0.9. The other
#    two come close or overshoot, since a set's last member carries it past 0.9.
# 2. Shorter sets. The product wastes places on combinations that are rare together, so it needs
#    more members than the joint table for the same share of truths, and settles fewer targets.
# 3. The model has fitted those rows, so their true class vectors rank too well. They are no longer
#    like a new row. The threshold would be too low, and the sets too short.
# 4. The 90% is an average over rows, and over the draw of the held-out rows. Sets that always hold
#    the truth for nine tenths of the users, and never for a minority of one tenth, keep it too.
#
# *Marking: 1 for each point. The first two need numbers from the student's own table.*
#
# END SOLUTION
