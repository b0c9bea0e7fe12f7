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
# # 10. The compared methods
#
# SLEM is finished. Was the detour through codes worth it? To know, we need the methods that it
# claims to beat, its [baselines](glossary.md#baseline). Each is an answer to one question: how much
# of the dependence between the targets should a model capture? The classic answers are none, all of
# it, and one link at a time.
#
# **After this chapter you can**
#
# - write binary relevance, the class powerset and a classifier chain, each in a few lines;
# - work out by hand where they disagree, and say which metric each one aims at;
# - find the best tree of links between targets, the Chow–Liu tree.
#
# The authors' slides give one line for each method. That is enough for the first two, but **the
# chain is our reconstruction**, and may be weaker than the one that they ran.

# %%
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from exercises import check
from figures import baselines as draw
from slem import exact_match, hamming_score
from slem.baselines import BayesianChain, BinaryRelevance, ChainEnsemble, ClassPowerset
from slem.datasets import make_mdc
from slem.grouping import pairwise_information

# %% [markdown]
# ## Twenty birds that look alike
#
# First take the features out of the problem. Twenty imaginary birds have identical measurements,
# and two targets: where they nest and what they eat. Another bird turns up that looks just like
# them. What do you predict?

# %%
nests, diets = ["beach", "cliff", "hill"], ["fish", "krill", "squid"]
counts = np.array([[0, 5, 4], [6, 0, 0], [3, 1, 1]])
draw.bird_counts(counts, nest=nests, diet=diets)

# %% [markdown]
# As in chapter 1, this table divided by 20 is the
# [joint distribution](glossary.md#joint-distribution) $P(y \mid x)$, and the totals in brackets
# give the two [marginals](glossary.md#marginal-distribution). Here are three sensible ways to read
# the table. Do each with a pencil.
#
# 1. Take the most common nest, and separately the most common diet.
# 2. Take the most common cell.
# 3. Take the most common nest, and then the most common diet of the birds that nest there.
#
# You should get three different birds. These are the chapter's three methods. To run them we need
# the table as training rows, with the classes numbered from 0.

# %%
birds = np.repeat(list(np.ndindex(3, 3)), counts.ravel(), axis=0)  # a (nest, diet) for each bird
looks = np.zeros((20, 1))  # one feature, the same for all


# %% [markdown]
# ## Binary relevance: every target by itself
#
# [**Binary relevance**](glossary.md#binary-relevance) (BR) fits one ordinary classifier for each
# target. The name comes from multi-label problems, where each label is relevant or not, but any
# number of classes will do. Classifier $j$ aims at its own target's most probable class:
#
# $$ \hat y_j = \arg\max_{c} \; P(y_j = c \mid x) . \tag{10.1} $$
#
# The ordinary classifier is called the *base classifier*, and every method in this chapter lets us
# choose it. `clone` makes a fresh copy of it to fit.


# %%
def binary_relevance(base, X, Y, X_new):
    return np.column_stack([clone(base).fit(X, y).predict(X_new) for y in Y.T])


# %% [markdown]
# For the birds we take a decision tree. With nothing to split on it predicts the most common class,
# just as your pencil did.


# %%
def ask_about_birds(method):
    predicted = method(DecisionTreeClassifier(), looks, birds, looks)
    nest, diet = predicted[0]
    print(f"prediction:    {nests[nest]}, {diets[diet]}")
    print(f"Hamming score: {hamming_score(birds, predicted):.3f}")
    print(f"exact match:   {exact_match(birds, predicted):.3f}")


ask_about_birds(binary_relevance)


# %% [markdown]
# A beach bird that eats fish. Each half is the best guess, and none of the twenty birds is like
# that.
#
# That looks naive, but chapter 1 showed that it is exactly right for one metric. The expected
# [Hamming score](glossary.md#hamming-score) is a sum with one term for each target, here
# $\frac12 (\frac{9}{20} + \frac{9}{20}) = 0.45$, and equation 10.1 makes each term as large as it
# can be. So however much the targets depend on each other, BR with perfect classifiers is
# [Bayes-optimal](glossary.md#bayes-optimal-prediction) for the Hamming score: no method can do
# better.
#
# ## The class powerset: all targets as one
#
# For [exact match](glossary.md#exact-match), the Bayes-optimal prediction is the most probable
# cell, the [mode](glossary.md#mode) of the joint distribution:
#
# $$ \hat y = \arg\max_{y} \; P(y \mid x) . \tag{10.2} $$
#
# The [**class powerset**](glossary.md#class-powerset) (CP), also known as the *label powerset*,
# gets there by making each class vector of the training rows a class of its own. That is chapter
# 2's grouping, with all the targets in one group. `np.unique` lists the distinct class vectors, and
# gives each row the number of its own.


# %%
def class_powerset(base, X, Y, X_new):
    vectors, numbers = np.unique(Y, axis=0, return_inverse=True)
    return vectors[clone(base).fit(X, numbers).predict(X_new)]


ask_about_birds(class_powerset)

# %% [markdown]
# Exact match is up and the Hamming score is down. Neither method is the better one: they answer
# different questions.
#
# Now let the features back in. The usual base classifier in this field is a linear
# [support vector machine](glossary.md#support-vector-machine) (SVM), which separates each class
# from all the rest by the flat boundary that leaves the widest margin, and predicts the class on
# whose side a row lies furthest. It is the default in `slem.baselines`, which has both methods as
# estimators. They should predict exactly what our functions do.

# %%
svm = LinearSVC(dual=False, tol=0.01)
X, Y = make_mdc(500, random_state=0)
assert np.array_equal(binary_relevance(svm, X, Y, X), BinaryRelevance().fit(X, Y).predict(X))
assert np.array_equal(class_powerset(svm, X, Y, X), ClassPowerset().fit(X, Y).predict(X))


# %% [markdown]
# ## When does dependence matter?
#
# Suppose that, once $x$ is known, one target tells us nothing more about another. This is
# [**conditional independence**](glossary.md#conditional-independence), and it means that
# $P(y \mid x)$ is the product of the marginals. A product is largest when each factor is, so
# equations 10.1 and 10.2 then give the same answer.
#
# `make_mdc` lets us move away from that case by degrees. Each of its targets follows the features
# plus some noise, and the option `dependence` sets how much of that noise the targets share. We
# turn it from 0 to 1, train on 1,000 rows and test on the rest. Which method do you expect to lead
# at each end?


# %%
def scores(method, X, Y):
    true, predicted = Y[1000:], method(svm, X[:1000], Y[:1000], X[1000:])
    return {
        "Hamming score": hamming_score(true, predicted),
        "exact match": exact_match(true, predicted),
    }


def shared_noise(dependence):
    shape = {"n_features": 5, "n_classes": [3] * 4}
    return make_mdc(4000, **shape, dependence=dependence, noise=2, random_state=0)


def sweep(method, problems):
    return pd.DataFrame({key: scores(method, *problem) for key, problem in problems.items()}).T


# %%
problems = {level: shared_noise(level) for level in np.linspace(0, 1, 6)}
curves = {"BR": sweep(binary_relevance, problems), "CP": sweep(class_powerset, problems)}
draw.curves(curves, "dependence between the targets")


# %% [markdown]
# BR has the better Hamming score everywhere, as we derived. On exact match the curves cross. With
# much dependence CP wins by a wide margin. With little it loses, although in theory it should tie.
# The theory assumed perfect classifiers, and a real one has two handicaps. It must cut the same
# 1,000 rows into many more classes, so it has few rows for each. And a class vector occupies a
# smaller region of the features than a single class does, hemmed in on several sides, which one
# flat boundary cannot cut out.
#
# The first handicap is the [bias–variance trade-off](glossary.md#bias-variance-trade-off). BR
# assumes much about the targets, which leaves little to estimate. CP assumes nothing about them, so
# its estimates are noisy. Is there a place in between?
#
# ## Classifier chains: one target after another
#
# The [chain rule](glossary.md#chain-rule) of probability splits any joint distribution into one
# factor for each target:
#
# $$ P(y \mid x) = P(y_1 \mid x)\; P(y_2 \mid x, y_1) \cdots P(y_q \mid x, y_1, \dots, y_{q-1}) . \tag{10.3} $$
#
# Try it on the beach birds that eat krill. Nine of twenty nest on the beach, and five of those nine
# eat krill: $\frac{9}{20} \cdot \frac59 = \frac{5}{20}$, as in the table.
#
# Each factor is an ordinary classification problem, with the earlier targets as extra features. The
# classifiers that learn them make a [**classifier chain**](glossary.md#classifier-chain), and the
# targets that one of them sees are its *parents*. In training it sees their true classes, in
# one-hot form. For a new row the truth is unknown, so it sees the classes that the chain has just
# *predicted*.


# %%
def chain(base, X, Y, X_new, parents):
    """Predict the targets in the order of `parents`, a dict from each to a list of earlier ones."""
    one_hot = np.eye(Y.max() + 1)
    predicted = np.zeros((len(X_new), Y.shape[1]), dtype=int)
    for j, earlier in parents.items():
        inputs = np.hstack([X, *(one_hot[Y[:, a]] for a in earlier)])
        new_inputs = np.hstack([X_new, *(one_hot[predicted[:, a]] for a in earlier)])
        predicted[:, j] = clone(base).fit(inputs, Y[:, j]).predict(new_inputs)
    return predicted


def nest_then_diet(base, X, Y, X_new):
    return chain(base, X, Y, X_new, parents={0: [], 1: [0]})


ask_about_birds(nest_then_diet)


# %% [markdown]
# This bird exists, unlike BR's. But it is not the most common one. The chain settled on the beach
# before it thought about diet, and never went back. It is a
# [greedy algorithm](glossary.md#greedy-algorithm): it maximises each factor of equation 10.3 in
# turn, which need not maximise their product. Exercise 10.2 mends that.
#
# ## The Chow–Liu tree: one parent for each target
#
# In a full chain the last classifier has $q - 1$ parents to learn about. The *Bayesian classifier
# chain* (BCC), which the paper compares with, allows each target just one, $\mathrm{pa}(j)$. The
# links from parents to children then form a tree, whose root has no parent. Such a graph of
# conditional probabilities is a small *Bayesian network*, which gives the method its name:
#
# $$ P(y \mid x) \approx \prod_{j=1}^{q} P(y_j \mid x, y_{\mathrm{pa}(j)}) . \tag{10.4} $$
#
# Which tree? We want the one under which the training labels are most probable. To keep that cheap,
# leave the features out for now, and take logarithms so that the product becomes a sum. A
# conditional probability is the joint one, divided by that of the condition. Multiply and divide it
# by $P(y_j)$ too, and each target's term splits in two:
#
# $$ \log P(y_j \mid y_{\mathrm{pa}(j)}) = \log P(y_j)
#    + \log \frac{P(y_j, y_{\mathrm{pa}(j)})}{P(y_j)\, P(y_{\mathrm{pa}(j)})} . $$
#
# The first part is the same whichever parent we choose. The second part, averaged over the rows, is
# the [mutual information](glossary.md#mutual-information) of equation 2.3. So the best tree is the
# one with the most mutual information along its links:
#
# $$ \max_{\text{trees}} \; \sum_{j \ne \text{root}} \mathrm{MI}(y_j, y_{\mathrm{pa}(j)}) . \tag{10.5} $$
#
# This is the [**Chow–Liu tree**](glossary.md#chow-liu-tree). Think of the targets as points, with
# an edge between each two that weighs their mutual information. We want the heaviest set of edges
# that joins all the points without a loop, the
# [maximum spanning tree](glossary.md#maximum-spanning-tree). *Prim's algorithm* finds it: start
# with one target, and keep adding the heaviest edge that reaches a new one.


# %%
def chow_liu_tree(Y):
    information = pairwise_information(Y)
    parents = {0: []}
    while len(parents) < Y.shape[1]:
        edges = [(a, b) for a in parents for b in range(Y.shape[1]) if b not in parents]
        parent, child = max(edges, key=lambda edge: information[edge])
        parents[child] = [parent]
    return parents


# %% [markdown]
# To test it, plant a tree and see whether it comes back. Target 0 depends on the features. Every
# other target copies its parent in most rows, and is random in the rest.

# %%
planted = {0: [], 3: [0], 1: [3], 4: [3], 2: [0], 5: [2]}
rng = np.random.default_rng(0)
X, root = make_mdc(1000, n_classes=[3], random_state=0)
Y = np.repeat(root, 6, axis=1)
for child, [parent] in list(planted.items())[1:]:
    copies = rng.random(1000) < 0.7
    Y[:, child] = np.where(copies, Y[:, parent], rng.integers(3, size=1000))

assert chow_liu_tree(Y) == planted

# %%
draw.tree(pairwise_information(Y), chow_liu_tree(Y))


# %% [markdown]
# The outlined cells on the left are the links on the right. Targets 1 and 4 share information too,
# through their common parent. But information fades along a path, so each true link is heavier than
# any shortcut around it.
#
# BCC is our chain with that tree's parents, and the package agrees.


# %%
def bayesian_chain(base, X, Y, X_new):
    return chain(base, X, Y, X_new, chow_liu_tree(Y))


assert np.array_equal(bayesian_chain(svm, X, Y, X), BayesianChain().fit(X, Y).predict(X))


# %% [markdown]
# ## An ensemble of chains
#
# No order of the targets is the right one, so why choose? An [ensemble](glossary.md#ensemble) fits
# several models and lets them vote. In the *ensemble of classifier chains* (ECC), each is a full
# chain in a random order. Each also gets its own [bootstrap](glossary.md#bootstrap) sample, that
# is, $m$ rows drawn with replacement from the $m$ training rows. The chains then make different
# mistakes, which the vote on each target can outweigh. ECC is not among the paper's rivals, but it
# is a standard one, so we take it from the package.
#
# Here are all four methods on the targets that share all their noise.


# %%
def chain_ensemble(base, X, Y, X_new):
    return ChainEnsemble(base, n_estimators=10, random_state=0).fit(X, Y).predict(X_new)


methods = {"BR": binary_relevance, "CP": class_powerset, "BCC": bayesian_chain}
all_four = methods | {"ECC": chain_ensemble}
pd.DataFrame({name: scores(method, *problems[1]) for name, method in all_four.items()}).round(3)

# %% [markdown]
# Both chains get most of CP's gain in exact match. The ensemble gives up less of the Hamming score
# for it. Its vote is taken target by target, like equation 10.1, and so pulls back towards BR.
#
# ## Where it fails: many targets
#
# With three classes a target, each new target triples the number of possible class vectors. Take an
# easier problem, in which the features say more than the noise, with `dependence` at its default of
# 0.5. Keep the training rows at 1,000, and add targets.

# %%
import warnings

problems = {
    q: make_mdc(4000, n_classes=[3] * q, noise=0.3, random_state=0) for q in range(2, 11, 2)
}
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "The number of unique classes")  # which is our point
    curves = {name: sweep(method, problems) for name, method in methods.items()}
draw.curves(curves, "number of targets")

# %%
_, Y = problems[10]
seen = set(map(tuple, Y[:1000]))
print(f"With ten targets, the 1,000 training rows have {len(seen)} class vectors.")
print(f"{np.mean([tuple(y) not in seen for y in Y[1000:]]):.0%} of the test rows have a new one.")

# %% [markdown]
# BR and BCC, whose lines lie on top of each other, keep their Hamming score. Each of their
# classifiers still has all the rows to learn three classes from. CP is already behind at two
# targets, where rows are plentiful, so that gap is due to the flat boundaries. Then it falls much
# further, for want of rows. By ten targets it has nearly as many classes as rows, and most test
# rows have a class vector that it cannot predict at all. Each class also costs one more linear SVM,
# so the package's `ClassPowerset` refuses to start beyond `max_classes`.
#
# ## What you learned
#
# | Method | Dependence that it models | Its weakness | In `slem.baselines` |
# |---|---|---|---|
# | BR | none | can predict a class vector that does not exist | `BinaryRelevance` |
# | CP | all of it | too many classes, with too few rows each | `ClassPowerset` |
# | BCC | one parent for each target | greedy, and passes errors down the tree | `BayesianChain` |
# | ECC | every earlier target, in many orders | many fits, and a vote can mix class vectors | `ChainEnsemble` |
#
# - Each target's most probable class is Bayes-optimal for the Hamming score, and the most probable
#   class vector for exact match. They agree if the targets are conditionally independent.
# - The Chow–Liu tree is the maximum spanning tree of the targets' mutual information.
# - The more dependence a method models, the more rows it needs.
#
# ## Quick questions
#
# **Q10.1** The targets depend strongly on each other, and only the Hamming score matters. Given
# perfect classifiers, which method is best?
#
# <details class="choice"><summary>CP, because only it sees the dependence</summary>
#
# **Wrong.** CP picks the most probable class vector, whose classes need not each be the most
# probable. On the birds it has the lower Hamming score.
#
# </details>
#
# <details class="choice"><summary>BR</summary>
#
# **Right.** The expected Hamming score is a sum with one term a target, and equation 10.1 makes
# each term as large as it can be.
#
# </details>
#
# <details class="choice"><summary>A chain, because later targets get more information</summary>
#
# **Wrong.** At prediction a chain sees only its own guesses, which are made from $x$. They add
# nothing to $x$.
#
# </details>
#
# **Q10.2** Which of these can CP never predict?
#
# <details class="choice"><summary>A class vector that no training row has</summary>
#
# **Right.** Its classes are the class vectors of the training rows, and nothing else.
#
# </details>
#
# <details class="choice"><summary>A class vector that only one training row has</summary>
#
# **Wrong.** That is a class like any other, although one that is hard to learn.
#
# </details>
#
# <details class="choice"><summary>The same class vector as BR</summary>
#
# **Wrong.** They agree whenever the features leave little doubt.
#
# </details>
#
# **Q10.3** A chain has perfect classifiers, and its tree is the true one. Does it predict the most
# probable class vector?
#
# <details class="choice"><summary>Yes, because the chain rule is exact</summary>
#
# **Wrong.** The product is exact, but the chain does not maximise the product. It commits to each
# factor's best class in turn.
#
# </details>
#
# <details class="choice"><summary>Yes, if its root is the most accurate target</summary>
#
# **Wrong.** No choice of root is safe. The root's most probable class need not be part of the most
# probable vector.
#
# </details>
#
# <details class="choice"><summary>Not always</summary>
#
# **Right.** On the birds it picks the beach, and so misses the most common bird, which nests on the
# cliff.
#
# </details>
#
# ## Exercises
#
# **10.1** Give the chain the birds with diet first, and nest second. What does it predict, and what
# is its exact match? Work it out from the table.

# %% tags=["exercise"]
nest, diet = ..., ...  # their names, such as "hill" and "squid"
its_exact_match = ...

check("10.1", nest, diet, its_exact_match)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Choose a column by its total. Then look only at that column.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The most common diet is fish, and six of the nine fish eaters nest on the cliff. This time the
# chain finds the most common cell. The two orders describe the same distribution, but a greedy
# search through them ends in different places.
#
# ```python
# nest, diet, its_exact_match = "cliff", "fish", 6 / 20
# ask_about_birds(lambda *data: chain(*data, parents={1: [], 0: [1]}))
# ```
#
# </details>
#
# **10.2** Cure the chain's greed, for two targets. You are given both factors of equation 10.3 for
# one row. Return the two classes whose *product* is largest.


# %% tags=["exercise"]
def most_probable(p_first, p_second):
    """Return the best (a, b), if P(y1 = a) is p_first[a] and P(y2 = b | y1 = a) is p_second[a, b]."""
    raise NotImplementedError


check("10.2", most_probable)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Multiply each *row* of `p_second` by its entry of `p_first`. `np.unravel_index` turns the result
# of `argmax` into a row and a column.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def most_probable(p_first, p_second):
#     joint = p_first[:, None] * p_second
#     return np.unravel_index(joint.argmax(), joint.shape)
#
#
# totals = counts.sum(axis=1)
# a, b = most_probable(totals / 20, counts / totals[:, None])
# print(nests[a], diets[b])
# ```
#
# This is a *probabilistic classifier chain*. It finds CP's answer, but it looks at every class
# vector. Chapter 17 searches more cheaply.
#
# </details>
#
# **10.3** Show that if one class vector has probability above one half, then BR, CP and a full
# chain in any order all predict it, given perfect classifiers.
#
# <details><summary>Hint</summary>
#
# Compare the probability of the whole vector with the probability of one of its classes.
#
# </details>
#
# <details><summary>Answer</summary>
#
# CP predicts it by definition. Each of its classes has a probability at least as large as the whole
# vector's, so above one half, and BR picks them all. In the chain, conditioning on the parents'
# classes throws away only other vectors, so its share stays above one half at every step.
#
# So the methods can differ only on rows where the features leave real doubt.
#
# </details>
#
# ## Further reading
#
# - Dembczyński, Waegeman, Cheng and Hüllermeier, "On label dependence and loss minimization in
#   multi-label classification", *Machine Learning*, 2012. Why the metric decides whether dependence
#   matters.
# - Chow and Liu, "Approximating discrete probability distributions with dependence trees", *IEEE
#   Transactions on Information Theory*, 1968. The source of equation 10.5.
# - Zaragoza, Sucar, Morales, Bielza and Larrañaga, "Bayesian chain classifiers for multidimensional
#   classification", IJCAI 2011. The source of BCC.
# - Read, Pfahringer, Holmes and Frank, "Classifier chains for multi-label classification", *Machine
#   Learning*, 2011. The source of ECC.
#
# ## Next
#
# The Chow–Liu tree looked at the labels alone, and so links targets even when the features already
# explain what they share. [Chapter 11](11_super_classes_and_distances.ipynb) looks for the
# dependence that is left over.
