# %% [markdown]
# # Assignment 4. Pursuit and decoding
#
# *After chapters 6 and 7. About two hours, 20 marks.*
#
# LOMP is greedy: it never takes a pick back, so one early mistake spoils a group for good. Trying every one-hot
# vector cannot make that mistake, but their number grows exponentially. Here you build what lies
# between the two, a *beam search* that keeps several candidates alive. Then you supply a decoder
# that chapter 7 lacks, one that aims at sub-exact match.
#
# Replace each `raise NotImplementedError()` with your code, and each "YOUR ANSWER HERE" with your
# words. A visible check follows each task and says what it finds wrong. Hidden checks then try
# your functions on other inputs, so solve the task as stated. Add cells if you like. Before you
# hand in the notebook, restart the kernel and run it from the top.

# %% given="setup"
from itertools import product

import numpy as np
import pandas as pd
from checks import expect, same

import slem

# %% [markdown]
# The small case has two groups of two columns. The code `z_small` is the sum of columns 0 and 2,
# without any noise. But column 1 happens to point almost along that sum, so LOMP picks it.

# %% given="small"
A_small = np.array([[1.0, 0.6, 0.0, 0.0], [0.0, 0.8, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]])
z_small = A_small[:, 0] + A_small[:, 2]
slem.lomp([z_small], A_small, [2, 2])

# %% [markdown]
# A *support* is the set of columns picked so far. We write it as a sorted tuple of their positions,
# such as `(0, 2)`, so that the same set always looks the same. The search starts from `()`.
#
# ## Task 1. The residual of a support (2 marks)
#
# Fit $z$ by least squares on the columns of the support, and return the residual: $z$ minus the fit.
# The columns may be linearly dependent, which `np.linalg.lstsq` copes with.


# %% answer="residual"
def residual(z, A, support):
    """Return the part of z (s',) that the columns of A (s', s) in `support` cannot explain."""
    # BEGIN SOLUTION
    columns = A[:, list(support)]
    return z - columns @ np.linalg.lstsq(columns, z)[0]
    # END SOLUTION


# %% check="residual-visible" points=1
expect("The residual of ()", residual(z_small, A_small, ()), [1, 1, 0], "No column, no fit.")
expect(
    "The residual of (1,)",
    residual(z_small, A_small, (1,)),
    [0.16, -0.12, 0],
    "The fit is 1.4 times column 1. Return z minus the fit, as a vector.",
    [([0.4, 0.2, 0], "You subtracted the column itself. Least squares chooses its multiple.")],
)
expect(
    "The residual of (1, 2)",
    residual(z_small, A_small, (1, 2)),
    [0, 0, 0],
    "These columns are not orthogonal, so fit them together, not one after the other.",
)

# %% check="residual-hidden" points=1
# Hidden checks: longer supports, one of them with dependent columns.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
B, code = rng.normal(size=(7, 9)), rng.normal(size=7)
B[:, 8] = B[:, 0]
for support in [(3,), (1, 4, 6), (0, 2, 5, 7), (0, 2, 8)]:
    wanted = code - B[:, support] @ np.linalg.pinv(B[:, support], rcond=1e-10) @ code
    assert same(residual(code, B, support), wanted), "The residual is wrong for some support."
# END HIDDEN TESTS

# %% [markdown]
# ## Task 2. The most promising next picks (4 marks)
#
# LOMP extends a support by one column: among the groups not yet used, the column with the largest
# $|a_j^\top r|$, where $r$ is the residual. Return the `width` best extensions instead, best first.
# If fewer columns are allowed, return them all. Break ties in favour of the earlier column.


# %% answer="extensions"
def extensions(z, A, group_sizes, support, width):
    """Return a list of up to `width` supports, each a sorted tuple with one more column."""
    # BEGIN SOLUTION
    group_of = np.repeat(np.arange(len(group_sizes)), group_sizes)
    allowed = np.flatnonzero(~np.isin(group_of, group_of[list(support)]))
    scores = np.abs(residual(z, A, support) @ A[:, allowed])
    best = allowed[np.argsort(-scores, kind="stable")[:width]]
    return [tuple(sorted([*support, j])) for j in best.tolist()]
    # END SOLUTION


# %% check="extensions-visible" points=1
for code, support, width, wanted, hint in [
    (z_small, (), 2, [(1,), (0,)], "The scores are 1, 1.4, 1 and 0. Best first; ties go left."),
    (-z_small, (), 1, [(1,)], "Compare the absolute values of the inner products."),
    (z_small, (1,), 9, [(1, 2), (1, 3)], "Column 0 shares a group with column 1: leave it out."),
    (z_small, (2,), 1, [(0, 2)], "Score against the residual, not z, and sort each tuple."),
]:
    got = extensions(code, A_small, [2, 2], support, width)
    expect(f"For z = {code}, the best {width} from {support}", got, wanted, hint)

# %% check="extensions-hidden" points=3
# Hidden checks: four groups of unequal sizes, with none to three of them used; many ties.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for used, width in product(range(4), (1, 3, 50)):
    sizes = rng.integers(2, 6, 4).tolist()
    B, code = rng.normal(size=(8, sum(sizes))), rng.normal(size=8)
    blocks = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
    order = rng.permutation(4)
    support = tuple(sorted(int(rng.choice(blocks[g])) for g in order[:used]))
    Q = np.linalg.qr(B[:, list(support)])[0]
    scores = np.abs((code - Q @ Q.T @ code) @ B)
    ranked = sorted((j for g in order[used:] for j in blocks[g]), key=lambda j: -scores[j])
    wanted = [sorted([*support, j]) for j in ranked[:width]]
    assert same(extensions(code, B, sizes, support, width), wanted), (
        "The extensions are wrong when there are more groups, of unequal sizes."
    )
# Whole numbers tie exactly. A sort that is not stable shows it only on longer lists.
for sizes, width in product(([5] * 4, [10] * 7), (4, 12, 100)):
    B, code = rng.integers(-1, 2, (3, sum(sizes))), rng.choice([-1, 1], 3)
    ranked = sorted(range(sum(sizes)), key=lambda j: (-abs(code @ B[:, j]), j))
    assert same(extensions(code * 1.0, B * 1.0, sizes, (), width), np.c_[ranked[:width]]), (
        "Among many columns, a tie does not go to the earlier one. Is your sort stable?"
    )
# END HIDDEN TESTS

# %% [markdown]
# ## Task 3. Beam search (5 marks)
#
# The *beam* is a list of supports, at first only `()`. Do this once for each of the $k$ groups:
#
# 1. Collect the `width` best extensions of every support in the beam.
# 2. Drop repeats. The same set can be reached in different orders, and must not take two places.
# 3. Keep the `width` supports with the shortest residuals.
#
# In the last round, replace step 3. A complete support stands for a one-hot vector $v$, whose
# entries are exactly 1, so there is nothing left to fit: return the $v$ with the smallest
# $\|z - Av\|$ among all that step 2 left.


# %% answer="beam_lomp"
def beam_lomp(z, A, group_sizes, width):
    """Return the one-hot vector v, of shape (s,), that a beam of this width finds for z."""
    # BEGIN SOLUTION
    beam = [()]
    for _ in group_sizes:
        found = {new for old in beam for new in extensions(z, A, group_sizes, old, width)}
        beam = sorted(found, key=lambda S: np.linalg.norm(residual(z, A, S)))[:width]
    best = min(found, key=lambda S: np.linalg.norm(z - A[:, list(S)].sum(axis=1)))
    v = np.zeros(A.shape[1])
    v[list(best)] = 1
    return v
    # END SOLUTION


# %% check="beam_lomp-visible" points=2
expect(
    "With width 1, the result",
    beam_lomp(z_small, A_small, [2, 2], 1),
    [0, 1, 1, 0],
    "A beam of one is LOMP, mistake included.",
    [([1, 2], "This is the support. Return the one-hot vector.")],
)
expect(
    "With width 2, the result",
    beam_lomp(z_small, A_small, [2, 2], 2),
    [1, 0, 1, 0],
    "The beam should hold (1,) and (0,) after one round, and find (0, 2) in the next.",
)
expect(
    "For z = (-2, 0.5) and one group whose columns are (1, 0) and (0, 1), the result",
    beam_lomp(np.array([-2, 0.5]), np.eye(2), [2], 2),
    [0, 1],
    "Column 0 fits well only with the weight -2. In the last round, compare ‖z - Av‖.",
)

# %% check="beam_lomp-hidden" points=3
# Hidden checks: width 1 is LOMP, a very wide beam tries everything, and the widths between.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
sizes = [3, 2, 4]
words = np.array([np.concatenate(blocks) for blocks in product(*map(np.eye, sizes))])
for _ in range(5):
    B, code = rng.normal(size=(6, 9)), rng.normal(size=6)
    assert same(beam_lomp(code, B, sizes, 1), slem.lomp([code], B, sizes)[0]), (
        "Width 1 does not agree with LOMP."
    )
    nearest = words[np.linalg.norm(words @ B.T - code, axis=1).argmin()]
    assert same(beam_lomp(code, B, sizes, 100), nearest), (
        "A very wide beam does not find the nearest code word."
    )
for width in [2, 3] * 40:
    B, code = rng.normal(size=(7, 15)), rng.normal(size=7)
    kept = [()]
    for _ in range(5):
        pool = {tuple(S) for old in kept for S in extensions(code, B, [3] * 5, old, width)}
        kept = sorted(pool, key=lambda S: np.sum(residual(code, B, S) ** 2))[:width]
    wanted = min(pool, key=lambda S: np.sum((code - B[:, S].sum(axis=1)) ** 2))
    assert same(np.flatnonzero(beam_lomp(code, B, [3] * 5, width)), wanted), (
        "Widths 2 and 3 go wrong. Are repeats dropped, and the last round left unpruned?"
    )
# END HIDDEN TESTS

# %% [markdown]
# ## Task 4. What does a wider beam gain? (3 marks)
#
# Four groups of five classes give 625 one-hot vectors. The next cell encodes 100 of them in 12
# numbers, adds noise, and reports the share that each decoder recovers exactly.

# %% given="experiment"
draw = np.random.default_rng(1)
A = draw.normal(size=(12, 20))
A /= np.linalg.norm(A, axis=0)
every_v = np.array([np.concatenate(blocks) for blocks in product(np.eye(5), repeat=4)])
V = draw.choice(every_v, 100)
table = {}
for noise in (0.0, 0.4):
    Z = V @ A.T + draw.normal(scale=noise, size=(100, 12))
    decoded = {f"width {w}": [beam_lomp(z, A, [5] * 4, w) for z in Z] for w in (1, 2, 4, 8)}
    distances = np.linalg.norm(Z[:, None] - every_v @ A.T, axis=2)
    decoded["all 625"] = every_v[distances.argmin(axis=1)]
    table[f"noise {noise}"] = {
        name: slem.exact_match(V, np.array(v)) for name, v in decoded.items()
    }
pd.DataFrame(table)

# %% [markdown]
# In at most 150 words, and with numbers from the table:
#
# 1. LOMP's failures have two causes, the search and the noise. How does the table separate them?
# 2. At most how many supports does a beam of a given width examine for $k$ groups? Compare that
#    with trying everything when there are ten groups of five and the width is 8.
# 3. A code predicted by a regression is far from exact. Would a wider beam be the first thing that
#    you tried to improve SLEM's predictions? Why, or why not?

# %% [markdown] written="width" points=3
# BEGIN SOLUTION
#
# The last row has no search error, so its distance from 1 is due to the noise, and its lead over a
# beam is due to the search. Without noise all of LOMP's loss is search, and width 8 wins most of
# it back. A beam examines at most $\mathrm{width} + (k-1)\,\mathrm{width}^2$ supports: 584,
# against $5^{10}$, nearly ten million.
# With strong noise even the full search fails often, and width cannot mend that. A better regression
# comes first, or an orthogonal $A$, with which the groups do not interfere and no search is needed.
#
# *Marking: 1 for each point. Accept $k \cdot \mathrm{width}^2$, and either verdict if the table supports it.*
#
# END SOLUTION

# %% [markdown]
# ## Task 5. A decoder for sub-exact match (4 marks)
#
# Chapter 7 matches decoders to metrics: the most probable class vector for exact match, and each
# target's most probable class for the Hamming score. Sub-exact match wants a third, the class vector
# that is most likely to be *at most one target away* from the truth.
#
# You are given one row's probabilities as an array `P` with one axis for each target: `P[a, b, c]` is the
# probability of the class vector $(a, b, c)$. Return the best prediction for any number of targets.
# It may be a class vector that has probability 0 itself.


# %% answer="sub_exact_decode"
def sub_exact_decode(P):
    """Return the class vector, a tuple of q integers, with the best expected sub-exact match."""
    # BEGIN SOLUTION
    # Each of the q lines through a cell holds the cell itself, which must count only once.
    lines = sum(P.sum(axis=j, keepdims=True) for j in range(P.ndim))
    expected = lines - (P.ndim - 1) * P
    return np.unravel_index(expected.argmax(), P.shape)
    # END SOLUTION


# %% check="sub_exact_decode-visible" points=1
P_small = np.zeros((2, 2, 2))
P_small[1, 1, 1], P_small[0, 0, 0], P_small[0, 0, 1], P_small[0, 1, 0] = 0.45, 0.2, 0.2, 0.15
expect(
    "With 0.45 on (1, 1, 1), 0.2 on (0, 0, 0) and (0, 0, 1), and 0.15 on (0, 1, 0), the best vector",
    sub_exact_decode(P_small),
    (0, 1, 1),
    "The best vector is within one target of three of the four, which gives it 0.8.",
    [
        (
            (1, 1, 1),
            "That is the most probable vector. Add its neighbours, and count it only once.",
        ),
        (3, "That is a position in the flattened array. See np.unravel_index."),
    ],
)
expect(
    "For one target with probabilities (0, 1, 0), the shape of the result",
    np.shape(sub_exact_decode(np.array([0.0, 1.0, 0.0]))),
    (1,),
    "The number of targets is P.ndim, and the result has one entry for each.",
)

# %% check="sub_exact_decode-hidden" points=3
# Hidden checks: two to four targets with different numbers of classes.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for q in [2, 3, 4] * 10:
    shape = tuple(rng.integers(2, 5, q))
    vectors = np.array(list(np.ndindex(shape)))
    chances = rng.dirichlet(np.full(len(vectors), 0.5))
    value = (((vectors[:, None] != vectors).sum(axis=2) <= 1) @ chances).reshape(shape)
    got = tuple(sub_exact_decode(chances.reshape(shape)))
    assert same(value[got], value.max()), "Another class vector has a better expected score."
# END HIDDEN TESTS

# %% [markdown]
# ## Task 6. Three decoders, three answers (2 marks)
#
# Two targets have three classes each. Give a $3 \times 3$ table of probabilities for which the most
# probable class vector differs from the one made of each target's most probable class, without any
# ties. For both predictions, work out the expected exact match, Hamming score and sub-exact match.
# What does your decoder of task 5 predict?

# %% [markdown] written="three_decoders" points=2
# BEGIN SOLUTION
#
# Put 0.4 on (0, 0), 0.35 on (1, 1), 0.25 on (1, 2), and 0 elsewhere. The most probable vector is
# (0, 0), which expects 0.4 under all three metrics. The targets' most probable classes give (1, 0),
# which is never exactly right, but expects a Hamming score of (0.6 + 0.4) / 2 = 0.5 and a sub-exact
# match of 1. Task 5's decoder predicts (1, 0) too.
#
# *Marking: 1 for a valid table, 1 for the six expectations and the third prediction.*
#
# END SOLUTION
