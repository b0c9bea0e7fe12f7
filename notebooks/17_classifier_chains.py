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
# Stacking gives each target its own probabilities. But [exact match](glossary.md#exact-match) asks
# for a whole class vector, and classes go together: Gentoos live on Biscoe. SLEM caught some of
# that by pairing targets. Can we catch it among all of them, without making a class of every
# combination?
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

from exercises import check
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

# %%
draw.pair_tables({"the truth": joint, "the product": multiplied}, species, islands)

# %% [markdown]
# The product's favourite is an Adelie from Dream, and not one of the ten is that. Multiplying
# assumes that, among birds with the same features, one target says nothing about another. Recall
# that this is [conditional independence](glossary.md#conditional-independence), and here it is
# false. We want the table on the left, the
# [**joint distribution**](glossary.md#joint-distribution).
#
# The repair is small. Ask for the species first. Then ask for the island *given that species*:
# among the Adelies it is half Biscoe and half Torgersen, and among the Chinstraps always Dream.

# %%
first = joint.sum(axis=1)
second = joint / first[:, None]
assert np.allclose(first[:, None] * second, joint)

# %%
draw.tree(first, second, species, islands)

# %% [markdown]
# Multiply along a path, and you have the true probability of its end. With more targets the tree
# just grows deeper. This is the [**chain rule**](glossary.md#chain-rule), and it assumes nothing:
#
# $$ P(y \mid x) = \prod_{j=1}^{q} P(y_j \mid x,\; y_1, \dots, y_{j-1}) \tag{17.1} $$

# %% [markdown]
# Each factor is a *conditional distribution*. We call it, and the classifier that estimates it, a
# *link*, and the classes before it, $y_1, \dots, y_{j-1}$, a *prefix*.

# %% [markdown]
# ## One classifier for each link
#
# A link predicts one target from the features and a prefix. That is an ordinary classifier with
# some more columns. Together the links make a [**classifier chain**](glossary.md#classifier-chain).
# Chapter 10's chains passed on only each link's best guess. This one keeps the probabilities, so it
# is a *probabilistic* classifier chain. In training, each link is given the true prefix.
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

# %% [markdown]
# ## Asking the table
#
# Any other question about a row is answered by sums over its line. Try two on the ten penguins
# first.
#
# How likely is each island? Add up the class vectors that have it: 0.3 for Biscoe, 0.4 for Dream
# and 0.3 for Torgersen. Summing out the other targets is called *marginalising*, and the result is
# the island's [marginal distribution](glossary.md#marginal-distribution).
#
# Now you are told that the bird is not from Torgersen. How likely is Adelie? Strike out the class
# vectors that disagree with what you were told. That leaves the Adelie from Biscoe, with 0.3, and
# the Chinstrap from Dream, with 0.4. Divide by their total, so that they add up to 1 again, and
# Adelie has fallen from 0.6 to $0.3 / 0.7 = 0.43$. This is *conditioning*. For a label that is
# *given*, it reads
#
# $$ P(y_1 \mid x,\; y_q) = \frac{P(y_1, y_q \mid x)}{P(y_q \mid x)} , $$
#
# where the top and the bottom are both sums over the table.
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
# It can. Suppose that one class of the first target would have made the given label unlikely. Then
# most of that class's probability lay in the columns that we struck out, so it loses its share. The
# order of the links is only a way to write the joint distribution down. Once we have it, any target
# can inform any other.

# %% [markdown]
# ## Beam search
#
# With 20 targets of three classes, the table would have over three billion columns. We need the
# likeliest vector without it, a task that is known as *MAP inference*, for *maximum a posteriori*.
# The [greedy](glossary.md#greedy-algorithm) way takes each link's best class in turn. Try that on
# the penguins' tree. It takes Adelie, at 0.6, and ends at 0.30. The best end, 0.40, lay behind the
# weaker first step.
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


# %%
show_beam(3)

# %% [markdown]
# Each column lists the prefixes that the beam keeps, the likeliest on top. The blue path leads to
# the likeliest vector. After the second link it is only in second place, with 0.22 against 0.37.
# The greedy rule drops it there, and ends on a vector with 0.10. The beam keeps it, and ends on
# 0.16. How narrow can the beam be on this row?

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

# %% [markdown]
# ## The same in `SLEMClassifierCV`
#
# `predict_top` returns a row's likeliest vectors and their probabilities. Ask for all 243, and we
# have the estimator's table. We allow it only its linear learner, to match ours.

# %%
model = SLEMClassifierCV(learners=["linear"], random_state=0).fit(X, Y)
answers, p = model.predict_top(X_test, k=K**q)
theirs = np.zeros_like(table)  # each answer's probability goes to that vector's column
for answer, chance in zip(answers, p.T, strict=True):
    theirs[np.arange(len(X_test)), np.ravel_multi_index(answer.T, [K] * q)] += chance
report("SLEMClassifierCV", theirs)

# %%
draw.agreement(theirs[:300], {"no prefixes": independent[:300], "our chain": table[:300]})

# %% [markdown]
# Each dot is one class vector of one row. The estimator sides with our chain, and not with the
# product. Its `predict_proba` is our `marginal`, and its argument `given` is our `given`, with a
# gap for each label that is not known:

# %%
last_only = np.where(np.arange(q) == q - 1, Y_test, np.nan)
by_sums = marginal(given(theirs, q - 1, Y_test[:, -1]), 0)
assert np.allclose(model.predict_proba(X_test, given=last_only)[0], by_sums, atol=1e-3)

# %% [markdown]
# ## Links that start from the stack
#
# Each of our links learnt the features anew, which would be slow with a whole stack in every link.
# The estimator stacks once, as in chapter 16, and lets a prefix only *correct* those probabilities.
# Chapter 18 builds such a link, and here is the idea.
#
# The stack has already used the features. If it was sure that a bird is a Gentoo, then it has
# already raised the probability of Biscoe, and being told "Gentoo" should change nothing. So a
# prefix is informative only as far as it was not foreseen.
#
# The measure of that is a [residual](glossary.md#residual). Write $p_i$ for the stack's
# probabilities for an earlier target $i$, and $v_i$ for the one-hot form of the class that the
# prefix gives it. The residual is $v_i - p_i$. If the stack gave Adelie, Chinstrap and Gentoo
# $(0.5, 0.3, 0.2)$, and the prefix says Gentoo, it is $(-0.5, -0.3, 0.8)$. Had the stack been sure
# and right, it would be all zeros.
#
# The link for target $j$ is a small logistic regression on those residuals. Its coefficients form a
# matrix $C_{ji}$ for each earlier target, with a row for each class of $j$ and a column for each
# class of $i$. It adds its correction to the stack's own scores, $\log p_j$:
#
# $$ P(y_j \mid x,\; y_1, \dots, y_{j-1}) = \operatorname{softmax}\Big( \log p_j + \sum_{i < j} C_{ji}\, (v_i - p_i) \Big) \tag{17.2} $$

# %% [markdown]
# With no residual, this gives back the stack's $p_j$. Now say that one coefficient is 2, from
# Gentoo to Biscoe, that the rest are 0, and that a prefix says Gentoo. The score of Biscoe rises by
# twice Gentoo's residual. The softmax takes exponentials, so that multiplies its odds:
#
# | The stack gave Gentoo | Residual | The odds of Biscoe are multiplied by |
# |---|---|---|
# | 0.9 | 0.1 | $e^{2 \times 0.1} = 1.2$ |
# | 0.2 | 0.8 | $e^{2 \times 0.8} = 5.0$ |
#
# In the first line the bird already looked like a Gentoo, and the stack's probability of Biscoe
# allowed for that. In the second it did not, so learning the species changes much.
#
# A strict rule, as when the town fixes the country, is more than a small correction. For those the
# estimator has another kind of link, a *conditional probability table*. It counts how often each
# class occurred with each class of one or two earlier targets. [The manual](../docs/tuning.md) has
# the details.
#
# For each target the estimator keeps the kind of link that predicts held-out rows best, which may
# be none at all. `groups_` lists the targets that ended up linked.

# %% [markdown]
# ## Where it fails: a link too simple for its job
#
# The chain rule is exact, but each link is only a model. Take exercise 2.2's targets: two coins,
# and a third that says whether they agree. The features are noise. (This is the *XOR* problem, with
# the third label reversed.) Four vectors can occur, so each deserves a probability of 0.25.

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
# each coin to the log odds of "they agree". But turning the first coin to heads must raise those
# odds if the second shows heads, and lower them if it shows tails. No single coefficient can do
# both, so the link stays near a half. The effect of one coin depends on the other, which
# statisticians call an *interaction*. The estimator's regression links are no better at that, but a
# table for both coins can hold the rule. Its tables stop at two earlier targets, so it too can miss
# a rule that needs three.
#
# Because links are imperfect, the order of the targets matters in practice. And a beam can drop the
# prefix of the best vector. The manual says
# [when the estimator's answers are exact](../docs/tuning.md).

# %% [markdown]
# ## What you learned
#
# - Multiplying the targets' probabilities assumes conditional independence. The chain rule assumes
#   nothing.
# - A classifier chain fits each link as a classifier on the features and the earlier targets.
# - Marginalising sums over the joint distribution. Conditioning strikes out part of it.
# - Beam search keeps a few prefixes, and usually finds the likeliest vector.

# %% [markdown]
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
# has. What does the later one's link gain from seeing the earlier one?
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

# %% [markdown]
# ## Exercises
#
# **17.1** A chain has two targets, of two classes each. The first link gives its classes 0.6 and
# 0.4. After class 0, the second link gives 0.45 and 0.55. After class 1, it gives 0.9 and 0.1.
# Which class vector does the greedy rule find, and which is the likeliest? And what is the
# probability that the first target is 0, given that the second is 0? Work on paper.

# %% tags=["exercise"]
greedy = ...  # a class vector, such as [0, 0]
best = ...
first_is_0 = ...

check("17.1", greedy, best, first_is_0)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Draw the tree, and multiply along its four paths. For the last part, keep only the two paths that
# end in class 0.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The four vectors have 0.27, 0.33, 0.36 and 0.04. The greedy rule takes class 0 and then class 1,
# and misses (1, 0). The two vectors whose second class is 0 have 0.27 and 0.36, so the first has
# $0.27 / 0.63$ of what is left.
#
# ```python
# paths = np.array([[0.6], [0.4]]) * [[0.45, 0.55], [0.9, 0.1]]
# greedy, best, first_is_0 = [0, 1], [1, 0], paths[0, 0] / paths[:, 0].sum()
# print(paths.round(2).tolist(), first_is_0.round(2))
# ```
#
# </details>
#
# **17.2** Suppose that we fit the chain in the reverse order. Would perfect links give the same
# probabilities? Would ours?
#
# <details><summary>Answer</summary>
#
# Perfect links would, since equation 17.1 holds in any order. Ours would not. Each order asks the
# logistic regressions for other conditional distributions, and they approximate each with errors of
# its own. That is why chapter 10's ensemble averages several orders.
#
# </details>
#
# **17.3** Draw random class vectors for one row from the chain, without the table.


# %% tags=["exercise"]
def draw_vectors(links, x, n, rng):
    """Return n class vectors (n, q), drawn from the chain's distribution for one row x (d,)."""
    raise NotImplementedError


check("17.3", draw_vectors, links, X_test[0], vectors, table[0])

# %% [markdown]
# <details><summary>Hint</summary>
#
# Walk down the tree, and let each link's probabilities choose the branch. To make all the draws
# together, start from `n` copies of the row and `n` empty prefixes. `rng.multinomial(1, P)` draws a
# one-hot vector for each row of `P`.
#
# </details>
#
# <details><summary>Answer</summary>
#
# This is [ancestral sampling](glossary.md#ancestral-sampling). The estimator's method for it is
# `sample`.
#
# ```python
# def draw_vectors(links, x, n, rng):
#     copies, drawn = np.tile(x, (n, 1)), np.empty((n, 0), dtype=int)
#     for link in links:
#         one_hot = rng.multinomial(1, link.predict_proba(with_prefix(copies, drawn)))
#         drawn = np.column_stack([drawn, one_hot.argmax(axis=1)])
#     return drawn
#
#
# share = (draw_vectors(links, X_test[0], 5000, rng) == likeliest[0]).all(axis=1).mean()
# print(f"the likeliest vector: {share:.2f} of the draws, {table[0].max():.2f} in the table")
# ```
#
# </details>
#
# [Assignment 6](my_assignments/6_prediction_sets.ipynb), *Sets that hold the truth*, follows this
# chapter.

# %% [markdown]
# ## Further reading
#
# - K. Dembczyński, W. Cheng and E. Hüllermeier, "Bayes Optimal Multilabel Classification via
#   Probabilistic Classifier Chains", ICML 2010. The chain as a distribution.
# - A. Kumar, S. Vembu, A. Menon and C. Elkan, "Beam Search Algorithms for Multilabel Learning",
#   *Machine Learning* 92, 2013.

# %% [markdown]
# ## Next
#
# You have seen every stage. [Chapter 18](18_the_tuned_estimator.ipynb) joins them into one model,
# and asks what each part is worth.
