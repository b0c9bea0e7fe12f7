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
# # 17. Classifier chains
#
# Stacking gives each target its own probabilities. But [exact match](glossary.md#exact-match) pays
# for a whole class vector, and classes go together: Gentoos live on Biscoe. SLEM caught some of that
# by pairing targets. Can we catch it among all of them, without making a class of every combination?
#
# **After this chapter you can**
#
# - give every class vector a probability, with one classifier for each target;
# - use labels that you know to predict the ones that you do not;
# - find the likeliest class vector by beam search.

# %%
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression

from figures import chains as draw
from figures.slider import slider
from slem import SLEMClassifierCV, exact_match
from slem.datasets import make_mdc

# %% [markdown]
# ## Why not multiply?
#
# Recall chapter 1's ten lookalikes: four Chinstraps from Dream, three Adelies from Biscoe and three
# Adelies from Torgersen. A perfect model of species says 0.6 for Adelie. A perfect model of island
# says 0.4 for Dream. Multiply the two, and see which pair comes out on top.

# %%
species, islands = ["Adelie", "Chinstrap"], ["Biscoe", "Dream", "Torgersen"]
joint = np.array([[0.3, 0.0, 0.3],
                  [0.0, 0.4, 0.0]])  # fmt: skip
multiplied = np.outer(joint.sum(axis=1), joint.sum(axis=0))
draw.pair_tables({"the truth": joint, "the product": multiplied}, species, islands)

# %% [markdown]
# The product's favourite is an Adelie from Dream, and not one of the ten is that. Multiplying
# assumes that the targets are independent. We want the table on the left, the
# [**joint distribution**](glossary.md#joint-distribution).
#
# The repair is small. Ask for the species first. Then ask for the island *given that species*:
# among the Adelies it is half Biscoe and half Torgersen, and among the Chinstraps always Dream.

# %%
first = joint.sum(axis=1)
second = joint / first[:, None]
assert np.allclose(first[:, None] * second, joint)
draw.tree(first, second, species, islands)

# %% [markdown]
# Multiply along a path, and you have the true probability of its end. With more targets the tree
# just grows deeper. This is the [**chain rule**](glossary.md#chain-rule), and it assumes nothing:
#
# $$ P(y \mid x) = \prod_{j=1}^{q} P(y_j \mid x,\; y_1, \dots, y_{j-1}) \tag{17.1} $$
#
# We call each factor a *link*, and the classes before it, $y_1, \dots, y_{j-1}$, a *prefix*.
#
# ## One classifier for each link
#
# A link predicts one target from the features and a prefix. That is an ordinary classifier with
# some more columns. Together the links make a
# [**classifier chain**](glossary.md#classifier-chain). Chapter 10's chain kept one earlier target
# for each link, and passed on only its best guess. This one keeps them all, and their probabilities.
#
# We try it on five made-up targets with three classes each. They share a hidden cause, so they
# depend on each other even when the features are known.

# %%
q, K = 5, 3
X_all, Y_all = make_mdc(2500, n_classes=[K] * q, dependence=0.9, noise=1.5, random_state=0)
X, Y, X_test, Y_test = X_all[:1000], Y_all[:1000], X_all[1000:], Y_all[1000:]


def with_prefix(X, prefix):
    """Put the one-hot classes of the prefix beside the features."""
    return np.hstack([X, *(np.eye(K)[column] for column in prefix.T)])


def fit_chain(X, Y):
    return [LogisticRegression().fit(with_prefix(X, Y[:, :j]), Y[:, j]) for j in range(Y.shape[1])]


links = fit_chain(X, Y)
print("columns that each link sees:", [link.n_features_in_ for link in links])


# %% [markdown]
# Equation 17.1 now scores any class vector that we care to propose. There are only $3^5 = 243$, so
# propose them all. The result is a table with a line for each test row and a column for each
# vector. If the chain is a distribution, every line adds up to 1.


# %%
def probability(links, X, Y):
    """Give each row of X the probability of its row of Y (equation 17.1)."""
    p = np.ones(len(X))
    for j, link in enumerate(links):
        p *= link.predict_proba(with_prefix(X, Y[:, :j]))[np.arange(len(X)), Y[:, j]]
    return p


vectors = np.array(list(product(range(K), repeat=q)))
table = np.column_stack([probability(links, X_test, np.tile(y, (len(X_test), 1))) for y in vectors])
assert np.allclose(table.sum(axis=1), 1)

# %% [markdown]
# Did the prefixes help? The fair [control](glossary.md#control) is the same five classifiers
# without them, multiplied. We compare the exact match of each table's likeliest vector, and the
# [log loss](glossary.md#log-loss) of the true vector.

# %%
alone = [LogisticRegression().fit(X, y).predict_proba(X_test) for y in Y.T]
independent = np.prod([P[:, vectors[:, j]] for j, P in enumerate(alone)], axis=0)
true_column = np.ravel_multi_index(Y_test.T, [K] * q)  # each true vector's place in `vectors`


def report(name, table):
    match = exact_match(Y_test, vectors[table.argmax(axis=1)])
    loss = -np.log(table[np.arange(len(table)), true_column]).mean()
    print(f"{name:16} exact match {match:.2f}, log loss {loss:.1f}")


report("no prefixes", independent)
report("our chain", table)


# %% [markdown]
# The features and the classifier are the same, so the gain is the prefixes' doing.
#
# ## Asking the table
#
# Every other question is a sum. One target's own probabilities, its
# [marginal distribution](glossary.md#marginal-distribution), add up the columns that have each of
# its classes. And if some labels are *given*, strike out the columns that disagree with them, and
# scale the rest to add up to 1 again.
#
# The first link never sees the last target. Can the last target still tell us about the first?


# %%
def marginal(table, target):
    return table @ np.eye(K)[vectors[:, target]]


def given(table, target, classes):
    """Keep, in each line, the vectors whose `target` has that row's class."""
    kept = table * (vectors[:, target] == classes[:, None])
    return kept / kept.sum(axis=1, keepdims=True)


told = given(table, q - 1, Y_test[:, -1])
for name, known in [("from the features", table), ("given the last target", told)]:
    right = marginal(known, 0).argmax(axis=1) == Y_test[:, 0]
    print(f"the first target, {name}: {right.mean():.0%} right")


# %% [markdown]
# It can. A first class that would have made the given label unlikely loses its share. The links
# point one way, but evidence flows both ways.
#
# ## Beam search
#
# With 20 targets of three classes, the table would have over three billion columns. We need the
# likeliest vector without it. The [greedy](glossary.md#greedy-algorithm) way takes each link's best
# class in turn. Try that on the penguins' tree. It takes Adelie, at 0.6, and ends at 0.30. The best
# end, 0.40, lay behind the weaker first step.
#
# [**Beam search**](glossary.md#beam-search) hedges. It keeps the few likeliest prefixes, and their
# number is the beam's *width*. At each link it extends every prefix by every class, and again keeps
# the likeliest few.


# %%
def beam_search(links, x, width):
    """Return up to `width` class vectors for one row x, best first, and their probabilities."""
    prefixes, p = np.empty((1, 0), dtype=int), np.ones(1)
    for link in links:
        rows = with_prefix(np.tile(x, (len(prefixes), 1)), prefixes)
        extended = p[:, None] * link.predict_proba(rows)  # (prefixes, classes)
        best = np.argsort(-extended, axis=None)[:width]
        old, new = np.unravel_index(best, extended.shape)
        prefixes, p = np.column_stack([prefixes[old], new]), extended[old, new]
    return prefixes, p


_, p = beam_search(links, X_test[0], width=K**q)
assert np.allclose(p, np.sort(table[0])[::-1])

# %% [markdown]
# A beam that drops nothing gives the table's line, in order. A width of 1 is the greedy rule. Let
# us watch the first test row on which that goes wrong.

# %%
likeliest = vectors[table.argmax(axis=1)]


def finds_the_best(row, width):
    found, _ = beam_search(links, X_test[row], width)
    return np.array_equal(found[0], likeliest[row])


hard = next(row for row in range(len(X_test)) if not finds_the_best(row, width=1))


def show_beam(width):
    steps = [beam_search(links[: j + 1], X_test[hard], width) for j in range(q)]
    draw.beam(steps, likeliest[hard])


show_beam(3)

# %% [markdown]
# Each column lists the prefixes that the beam keeps, the likeliest on top. The blue path leads to
# the likeliest vector. It is not always on top, which is why the greedy rule loses it. How narrow
# can the beam be on this row?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_beam, "width", [1, 2, 3, 4, 5], start=3)

# %% [markdown]
# And how wide must it be in general? The table knows the right answers, so we can count.

# %%
for width in (1, 2, 4):
    share = np.mean([finds_the_best(row, width) for row in range(300)])
    print(f"width {width} finds the likeliest vector in {share:.0%} of 300 rows")

# %% [markdown]
# The greedy rule often misses, and a width of 4 hardly ever. A beam scores at most width × $K$
# prefixes at each link. So one more target adds one more step, where it would triple the table.
#
# ## The same in `SLEMClassifierCV`
#
# `predict_top` returns a row's likeliest vectors and their probabilities. Ask for all 243, and we
# have the estimator's table. We allow it only its linear learner, to match ours.

# %%
model = SLEMClassifierCV(learners=["linear"], random_state=0).fit(X, Y)
answers, p = model.predict_top(X_test, k=K**q)
theirs = np.zeros_like(table)
for answer, chance in zip(answers, p.T, strict=True):
    theirs[np.arange(len(X_test)), np.ravel_multi_index(answer.T, [K] * q)] += chance
report("SLEMClassifierCV", theirs)
draw.agreement(theirs[:300], {"no prefixes": independent[:300], "our chain": table[:300]})

# %% [markdown]
# Each dot is one class vector of one row. The estimator sides with our chain, and not with the
# product. Its `predict_proba` is our `marginal`, and its argument `given` is our `given`, with a gap
# for each label that is not known:

# %%
last_only = np.where(np.arange(q) == q - 1, Y_test, np.nan)
by_sums = marginal(given(theirs, q - 1, Y_test[:, -1]), 0)
assert np.allclose(model.predict_proba(X_test, given=last_only)[0], by_sums, atol=1e-3)

# %% [markdown]
# What the estimator adds is in the links. Ours each learnt the features anew, which would be slow
# with a whole stack in every link. It stacks once, as in chapter 16, and lets a prefix only *move*
# those probabilities.
#
# Its usual link is a small logistic regression on the earlier targets' out-of-fold
# [residuals](glossary.md#residual): their one-hot classes less their probabilities. Say that it has
# learnt the coefficient 2 from Gentoo to Biscoe, and that a prefix says Gentoo.
#
# | The stack gave Gentoo | Residual | The odds of Biscoe are multiplied by |
# |---|---|---|
# | 0.9 | 0.1 | $e^{2 \times 0.1} = 1.2$ |
# | 0.2 | 0.8 | $e^{2 \times 0.8} = 5.0$ |
#
# Only what the features did not foresee is news. For a strict rule, as when the town fixes the
# country, the link is instead a *lookup*: a table that counts how often each class has met those of
# one or two earlier targets. And where a few *common vectors* cover many rows, the stack predicts
# "which of them?" as one more target. The links then consult its answer.
#
# Where no earlier target helps, a link leaves the stack's probabilities alone. `groups_` lists the
# targets that ended up linked.
#
# ## Where it fails: a link too simple for its job
#
# The chain rule is exact, but each link is only a model. Take exercise 2.2's targets: two coins,
# and a third that says whether they agree. The features are noise. Four vectors can occur, so each
# deserves a probability of 0.25.

# %%
rng = np.random.default_rng(0)
noise, coins = rng.normal(size=(1000, 2)), rng.integers(2, size=(1000, 2))
agree = np.column_stack([coins, coins[:, 0] == coins[:, 1]])

simple = probability(fit_chain(noise[:500], agree[:500]), noise[500:], agree[500:])
model = SLEMClassifierCV(learners=["linear"], random_state=0).fit(noise[:500], agree[:500])
richer = np.exp(model.log_likelihood(noise[500:], agree[500:]))
print(
    f"a true vector gets {simple.mean():.2f} from our chain, {richer.mean():.2f} from the estimator"
)

# %% [markdown]
# Our chain spreads its belief over all eight vectors. A logistic regression adds one effect for
# each coin, and no such sum can say "the two agree". The estimator's regression links are no
# better at that. But a lookup on both coins can hold the rule, and so can a list of the four
# vectors that occur. A rule that needs three earlier targets is beyond a lookup. Among many targets,
# where no vector is common, the estimator can miss it.
#
# Because links are imperfect, the order of the targets matters in practice. And a beam can drop the
# prefix of the best vector. The manual says
# [when the estimator's answers are exact](../docs/tuning.md).
#
# ## What you learned
#
# - Multiplying the targets' probabilities assumes that they are independent. The chain rule does not.
# - A classifier chain fits each link as a classifier on the features and the earlier targets.
# - Marginals are sums over the joint distribution. Given labels strike out part of it.
# - Beam search keeps a few prefixes, and usually finds the likeliest vector.
#
# ## Quick questions
#
# **Q17.1** In the penguins' tree, you are told that the island is Dream. What is the probability of
# Chinstrap?
#
# <details class="choice"><summary>0.4, since species comes first in the chain</summary>
#
# **Wrong.** That was before you were told. Evidence flows backwards too.
#
# </details>
#
# <details class="choice"><summary>1</summary>
#
# **Right.** Only one path ends on Dream, so it gets all that is left.
#
# </details>
#
# **Q17.2** A prefix has the probability 0.1. Can a vector that starts with it have 0.2?
#
# <details class="choice"><summary>Yes, if the later links are sure</summary>
#
# **Wrong.** A sure link multiplies by 1, which leaves 0.1.
#
# </details>
#
# <details class="choice"><summary>No</summary>
#
# **Right.** So if the beam's best beats every dropped prefix, it is certainly the likeliest.
#
# </details>
#
# **Q17.3** Two targets go together only because both follow from the same feature, which the model
# has. What does a link between them gain?
#
# <details class="choice"><summary>Much, since the targets are strongly dependent</summary>
#
# **Wrong.** The link already sees the feature, and the earlier target only repeats it.
#
# </details>
#
# <details class="choice"><summary>Nothing, if the classifier uses the feature well</summary>
#
# **Right.** A chain gains from the dependence that is left once the features are known.
#
# </details>
#
# ## Exercises
#
# **17.1** Fit the chain in the reverse order. Would perfect links give the same probabilities? Do
# ours?
#
# <details><summary>Answer</summary>
#
# Perfect links would, since equation 17.1 holds in any order. Ours differ from row to row, though
# here the log loss is much the same.
#
# ```python
# forwards = probability(links, X_test, Y_test)
# backwards = probability(fit_chain(X, Y[:, ::-1]), X_test, Y_test[:, ::-1])
# print(f"log loss {-np.log(forwards).mean():.2f} and {-np.log(backwards).mean():.2f}")
# print(f"typical difference {np.median(abs(backwards / forwards - 1)):.0%}")
# ```
#
# </details>
#
# **17.2** Draw random class vectors for one row, without the table. Check your draws against it.
#
# <details><summary>Answer</summary>
#
# Walk down the tree, and let each link's probabilities choose the branch. This is *ancestral
# sampling*. The estimator's method for it is `sample`.
#
# ```python
# copies, drawn = np.tile(X_test[0], (5000, 1)), np.empty((5000, 0), dtype=int)
# for link in links:
#     one_hot = rng.multinomial(1, link.predict_proba(with_prefix(copies, drawn)))
#     drawn = np.column_stack([drawn, one_hot.argmax(axis=1)])
# print((drawn == likeliest[0]).all(axis=1).mean().round(2), table[0].max().round(2))
# ```
#
# </details>
#
# [Assignment 6](00_start_here.ipynb#Assignments), *Sets that hold the truth*, follows this chapter.
#
# ## Further reading
#
# - K. Dembczyński, W. Cheng and E. Hüllermeier, "Bayes Optimal Multilabel Classification via
#   Probabilistic Classifier Chains", ICML 2010. The chain as a distribution.
# - A. Kumar, S. Vembu, A. Menon and C. Elkan, "Beam Search Algorithms for Multilabel Learning",
#   *Machine Learning* 92, 2013.
#
# ## Next
#
# You have seen every stage. [Chapter 18](18_the_tuned_estimator.ipynb) puts the whole estimator to
# work, and asks what each part is worth.
