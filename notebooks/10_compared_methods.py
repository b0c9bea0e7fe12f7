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
# SLEM is finished. Was the detour through codes worth it? To know, we need the methods that it claims
# to beat, its [baselines](glossary.md#baseline). Each answers one question: how much of the dependence
# between targets should a model capture? The classic answers are none, all, and one link at a time.
#
# **After this chapter you can**
#
# - derive binary relevance, the class powerset and the classifier chain, and say what each assumes;
# - work out by hand where they disagree, and which metric each one aims at;
# - plant a dependence in synthetic data, and test whether a method finds it.
#
# The slides give one line for each method. That is enough for the first two, but **the chain is our
# reconstruction**, and may be weaker than the original.
#
# We begin `slem.baselines`:

# %% [markdown] tags=["synopsis"]
# The methods that the paper compares SLEM with, as scikit-learn estimators that take the same
# features and labels as `SLEMClassifier`. First come binary relevance, the class powerset, a
# reconstruction of the Bayesian classifier chain, and an ensemble of chains, which the paper lacks.

# %% tags=["export"]
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from sklearn.utils.metaestimators import available_if

from slem._core.base import MultiTargetClassifier
from slem._core.members import (
    Member,
    append_columns,
    fit_group_member,
    fit_member,
    members_have_proba,
    refuse_many_classes,
    refuse_unknown_weights,
)
from slem._core.options import COUNT, MEMBER_RULES, NONE, generator
from slem._core.types import Codes, Features, Groups, Matrix, Seed
from slem.decoding import from_groups, from_one_hot
from slem.grouping import group_classes, pairwise_information, to_groups
from slem.onehot import one_hot

# %% tags=["export"]
__all__ = [
    "GMML",
    "BayesianChain",
    "BinaryRelevance",
    "ChainEnsemble",
    "ClassPowerset",
    "PerGroupSLEM",
    "SuperClassEnsemble",
]

# %%
import pandas as pd
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from figures import baselines as draw
from slem import exact_match, hamming_score
from slem.datasets import make_mdc

# %% [markdown]
# ## Twenty birds that look alike
#
# Take the features out of the problem. Twenty imaginary birds have identical measurements, and two
# targets: where they nest and what they eat. Another bird turns up that looks just like them. What do
# you predict?

# %%
counts = pd.DataFrame(
    [[0, 5, 4], [6, 0, 0], [3, 1, 1]],
    index=pd.Index(["beach", "cliff", "hill"], name="nest"),
    columns=pd.Index(["fish", "krill", "squid"], name="diet"),
)
cells = counts.stack()
birds = cells.index.repeat(cells).to_frame(index=False)
looks = np.zeros((len(birds), 1))
draw.bird_counts(counts)


# %% [markdown]
# Divided by 20, this table is $P(y \mid x)$, the probability of each class vector given the features.
# Here are three sensible ways to read it. Do each with a pencil.
#
# 1. Take the most common nest, and separately the most common diet.
# 2. Take the most common cell.
# 3. Take the most common nest, and then the most common diet of the birds that nest there.
#
# You should get three different birds. These are the first three methods.
#
# ## BR: every target by itself
#
# [Binary relevance](glossary.md#binary-relevance) fits one classifier for each target, and classifier
# $j$ aims at
#
# $$ \hat y_j = \arg\max_{c} \; P(y_j = c \mid x) . \tag{10.1} $$
#
# This is not naive. The expected [Hamming score](glossary.md#hamming-score) of a prediction is
# $\frac1q \sum_j P(y_j = \hat y_j \mid x)$, a sum with one term for each target, and equation 10.1
# makes every term as large as it can be. However much the targets depend on each other, *no method
# has a better Hamming score than BR with perfect classifiers*.
#
# We call each classifier a *member*, and BR takes two lines. Our members are decision trees: with
# nothing to split on, a tree predicts the most common class, just as your pencil did.

# %%
tree = DecisionTreeClassifier()
members = [clone(tree).fit(looks, birds[target]) for target in birds]
print([member.predict(looks)[0] for member in members])

# %% [markdown]
# A beach bird that eats fish. Each half is the best guess, and none of the twenty birds is like that.
#
# Inside the package, classes are numbers, as in chapter 9. But a member must see their names, or an
# option such as `class_weight={"squid": 3}` would mean nothing to it. So `fit_member` is that same
# `clone(tree).fit`, with a translation on the way in and on the way out. Follow the diet through it.

# %%
rng = np.random.default_rng(0)  # seeds the copy of the tree
names, numbers = np.unique(birds["diet"], return_inverse=True)
member = fit_member(tree, looks, numbers, rng, names)
print("we pass in:      ", np.unique(numbers))
print("the tree learns: ", member.estimator.classes_)
print("the tree answers:", member.estimator.predict(looks[:1]))
print("we get back:     ", member.predict(looks[:1]))


# %% [markdown]
# Now the class is our two lines again, in `_fit` and `_predict`. Its default member is a linear
# [support vector machine](glossary.md#support-vector-machine) (SVM), which gives each class a linear
# score and predicts the highest.


# %% tags=["export"]
class BinaryRelevance(MultiTargetClassifier):
    """BR: one classifier for each target, none of which knows of the others.

    Parameters
    ----------
    estimator : classifier or None, default=None
        Copied for each target. None is a linear SVM, `LinearSVC(dual=False, tol=0.01)`.
    random_state : int, random generator or None, default=None
        Seeds an `estimator` that has no seed of its own.

    Attributes
    ----------
    estimators_ : list of q classifiers
        They predict the classes themselves, or their positions in `classes_` if they refuse those.
    """

    _rules = MEMBER_RULES

    def __init__(self, estimator: Any = None, *, random_state: Seed = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def _fit(self, X: Features, Y: Codes) -> None:
        rng = generator(self.random_state)
        targets = zip(Y.T, self._targets.classes, strict=True)
        self._members = [fit_member(self.estimator, X, y, rng, classes) for y, classes in targets]
        self.estimators_ = [member.estimator for member in self._members]

    def _predict(self, X: Features) -> Codes:
        return np.column_stack([member.predict(X) for member in self._members])

    @available_if(members_have_proba)
    def predict_proba(self, X: Features) -> Any:
        """Return a list of q arrays (n, K_j) that follow `classes_`; for a 1-D y, the one array."""
        X = self._checked(X)
        return self._targets.per_target([member.predict_proba(X) for member in self.estimators_])


# %%
def ask_about_birds(model):
    predicted = model.fit(looks, birds).predict(looks)
    print("prediction:   ", *predicted.iloc[0])
    print(f"Hamming score: {hamming_score(birds, predicted):.3f}")
    print(f"exact match:   {exact_match(birds, predicted):.2f}")


ask_about_birds(BinaryRelevance(tree))

# %% [markdown]
# scikit-learn has BR under the name `MultiOutputClassifier`, which gives us a check.

# %%
from sklearn.multioutput import MultiOutputClassifier
from sklearn.svm import LinearSVC

X, Y = make_mdc(500, random_state=0)
theirs = MultiOutputClassifier(LinearSVC(dual=False, tol=0.01)).fit(X, Y).predict(X)
assert np.array_equal(BinaryRelevance().fit(X, Y).predict(X), theirs)


# %% [markdown]
# ## CP: all targets as one
#
# The expected [exact match](glossary.md#exact-match) of a prediction is simply $P(y = \hat y \mid x)$.
# So for that metric the best answer is the most probable cell:
#
# $$ \hat y = \arg\max_{y} \; P(y \mid x) . \tag{10.2} $$
#
# The [class powerset](glossary.md#class-powerset) gets there by making every class vector seen in
# training a class of its own. That is chapter 2's grouping with a single group. We write it for any
# groups, which the next chapter needs. `fit_group_member` is `fit_member` for a group's classes.


# %% tags=["export"]
class GroupedClassifier:
    """One classifier for each group of targets, over the combinations of classes seen in Y.

    `classes` lists what each target's numbers stand for. With it, a `class_weight` dict gives a
    combination the product of its classes' weights.
    """

    def __init__(
        self,
        estimator: Any,
        X: Features,
        Y: Codes,
        groups: Groups,
        max_classes: int | None,
        rng: np.random.Generator,
        classes: Sequence[Any] | None = None,
    ) -> None:
        self.groups, self.tables = groups, group_classes(Y, groups)
        refuse_many_classes(max(map(len, self.tables)), max_classes)
        U = to_groups(Y, groups, self.tables)
        self.members = [
            fit_group_member(estimator, X, u, rng, table, classes and [classes[j] for j in group])
            for u, group, table in zip(U.T, groups, self.tables, strict=True)
        ]

    def predict(self, X: Features) -> Codes:
        """Predict each group's class, and read the class vectors (n, q) from the tables."""
        U = np.column_stack([member.predict(X) for member in self.members])
        return from_groups(U, self.groups, self.tables)


# %% tags=["export"]
class ClassPowerset(MultiTargetClassifier):
    """CP: one classifier whose classes are the class vectors seen in training.

    Parameters
    ----------
    estimator : classifier or None, default=None
        None is a linear SVM, as in `BinaryRelevance`. In its `class_weight` dict, a class vector
        weighs the product of its classes' weights.
    max_classes : int or None, default=1000
        `fit` refuses more distinct class vectors than this, since each costs a binary SVM.
    random_state : int, random generator or None, default=None
        Seeds an `estimator` that has no seed of its own.

    Attributes
    ----------
    n_class_vectors_ : int
        The number of distinct class vectors in training. No other is ever predicted.
    """

    _rules: ClassVar = {**MEMBER_RULES, "max_classes": NONE | COUNT}

    def __init__(
        self, estimator: Any = None, *, max_classes: int | None = 1000, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.max_classes = max_classes
        self.random_state = random_state

    def _fit(self, X: Features, Y: Codes) -> None:
        everything, rng = [tuple(range(Y.shape[1]))], generator(self.random_state)
        refuse_unknown_weights(self.estimator, self._targets.classes)
        self._model = GroupedClassifier(
            self.estimator, X, Y, everything, self.max_classes, rng, self._targets.classes
        )
        self.n_class_vectors_ = len(self._model.tables[0])

    def _predict(self, X: Features) -> Codes:
        return self._model.predict(X)


# %%
ask_about_birds(ClassPowerset(tree))


# %% [markdown]
# Exact match is up and the Hamming score is down. The two methods answer different questions.
#
# Now let the features back in. In `make_mdc`, the option `dependence` sets how much of their noise the
# targets share. At 0 they are independent once $x$ is known, so equations 10.1 and 10.2 agree. We turn
# it up, train on 1,000 rows and test on the rest.


# %%
def scores(model, X, Y):
    predicted = model.fit(X[:1000], Y[:1000]).predict(X[1000:])
    true = Y[1000:]
    return {
        "Hamming score": hamming_score(true, predicted),
        "exact match": exact_match(true, predicted),
    }


def shared_noise(dependence):
    shape = {"n_features": 5, "n_classes": [3] * 4}
    return make_mdc(4000, **shape, dependence=dependence, noise=2, random_state=0)


def sweep(model):
    levels = np.linspace(0, 1, 6)
    return pd.DataFrame([scores(model, *shared_noise(level)) for level in levels], levels)


curves = {"BR": sweep(BinaryRelevance()), "CP": sweep(ClassPowerset())}
draw.curves(curves, "dependence between the targets")


# %% [markdown]
# BR has the better Hamming score everywhere, as equation 10.1 suggests. On exact match the curves
# cross. With little dependence CP loses, because it cuts the same rows into many more classes and
# learns each one worse. With much dependence it wins by a wide margin. Is there a place in between?
#
# ## BCC: one parent for each target
#
# The chain rule of probability splits a joint distribution into one factor for each target:
#
# $$ P(y \mid x) = P(y_1 \mid x)\; P(y_2 \mid x, y_1) \cdots P(y_q \mid x, y_1, \dots, y_{q-1}) . \tag{10.3} $$
#
# Each factor is an ordinary classifier that has earlier targets among its features: together they are
# a [classifier chain](glossary.md#classifier-chain). The *Bayesian classifier chain*
# (Zaragoza and others, IJCAI 2011) keeps only one of them for each target, its
# *parent* $\mathrm{pa}(j)$. The links from parents to children form a tree, whose root has no parent:
#
# $$ P(y \mid x) \approx \prod_{j=1}^{q} P(y_j \mid x, y_{\mathrm{pa}(j)}) . \tag{10.4} $$
#
# Which tree? We can keep only $q - 1$ links, so keep those along which a parent says most about its
# child. In terms of chapter 2's [mutual information](glossary.md#mutual-information), we maximise
#
# $$ \sum_j \mathrm{MI}(y_j, y_{\mathrm{pa}(j)}) . \tag{10.5} $$
#
# That is the [maximum spanning tree](glossary.md#maximum-spanning-tree), and a simple rule finds it:
# start with one target, and keep adding the heaviest edge that reaches a new one.


# %% tags=["export"]
def spanning_tree(weights: Matrix) -> dict[int, int | None]:
    """Grow the heaviest tree from node 0, by Prim's algorithm, for symmetric weights (q, q).

    The result maps each node to its parent, and lists every parent before its children.
    """
    parents: dict[int, int | None] = {0: None}
    while outside := [node for node in range(len(weights)) if node not in parents]:
        edges = [(parent, child) for parent in parents for child in outside]
        parent, child = max(edges, key=lambda edge: weights[edge])
        parents[child] = parent
    return parents


# %% [markdown]
# To test it, plant a tree. Target 0 depends on the features. Every other target copies its parent in
# most rows, and is random in the rest.

# %%
planted = {0: None, 3: 0, 1: 3, 4: 3, 2: 0, 5: 2}
X, root = make_mdc(1000, n_classes=[3], random_state=0)
Y = np.repeat(root, 6, axis=1)
for child, parent in planted.items():
    if parent is not None:
        copies = rng.random(1000) < 0.7
        Y[:, child] = np.where(copies, Y[:, parent], rng.integers(3, size=1000))

information = pairwise_information(Y)
found = spanning_tree(information)
assert found == planted
draw.tree(information, found)


# %% [markdown]
# Targets 1 and 4 share information too, through their common parent. But information fades along a
# path, so each true edge is heavier than any shortcut around it, and the planted tree comes back.
#
# In training, each classifier sees its parent's true class, in one-hot form. In prediction the truth
# is unknown, so it sees the parent's *predicted* class.


# %% tags=["export"]
class BayesianChain(MultiTargetClassifier):
    """BCC: a tree of classifiers, each of which sees the features and its parent's class.

    The tree maximises the mutual information along its edges (equation 10.5), and its root is the
    first target. A reconstruction of the method of Zaragoza et al. (IJCAI 2011), not their program.

    Parameters
    ----------
    estimator : classifier or None, default=None
        Copied for each target. None is a linear SVM, as in `BinaryRelevance`.
    random_state : int, random generator or None, default=None
        Seeds an `estimator` that has no seed of its own.

    Attributes
    ----------
    parents_ : dict
        From each target's position to its parent's, in the order of prediction. None for the root.
    """

    _rules = MEMBER_RULES

    def __init__(self, estimator: Any = None, *, random_state: Seed = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def _inputs(self, X: Features, Y: Codes, target: int) -> Features:
        if (parent := self.parents_[target]) is None:
            return X
        return append_columns(X, one_hot(Y[:, [parent]], [self._targets.class_counts[parent]]))

    def _fit(self, X: Features, Y: Codes) -> None:
        rng = generator(self.random_state)
        self.parents_ = spanning_tree(pairwise_information(Y))
        self._members = {}
        for j in self.parents_:
            inputs, classes = self._inputs(X, Y, j), self._targets.classes[j]  # the true parent
            self._members[j] = fit_member(self.estimator, inputs, Y[:, j], rng, classes)

    def _predict(self, X: Features) -> Codes:
        Y = np.zeros((X.shape[0], len(self.parents_)), dtype=np.intp)
        for j, member in self._members.items():
            Y[:, j] = member.predict(self._inputs(X, Y, j))  # the predicted parent
        return Y


# %%
ask_about_birds(BayesianChain(tree))


# %% [markdown]
# This bird exists, unlike BR's. But it is not the most common one. The chain settled on the beach
# before it thought about diet, and never went back. It is [greedy](glossary.md#greedy-algorithm): it
# maximises each factor of equation 10.4 in turn, and not their product.
#
# ## ECC: many chains, and a vote
#
# No order of the targets is the right one, so why choose? The *ensemble of classifier chains* is not
# among the paper's rivals, but it is a standard one. An [ensemble](glossary.md#ensemble) fits several
# models and lets them vote. Here each is a full chain, equation 10.3, in a random order. Each gets its
# own sample of the rows, drawn with replacement, so that they make different mistakes.


# %% tags=["export"]
class ChainEnsemble(MultiTargetClassifier):
    """ECC: a vote on each target among classifier chains in random orders.

    After Read, Pfahringer, Holmes and Frank (Machine Learning, 2011). Each chain follows equation
    10.3 on a bootstrap sample. A tied vote goes to the class that comes first in `classes_`.

    Parameters
    ----------
    estimator : classifier or None, default=None
        Copied for each target of each chain. None is a linear SVM, as in `BinaryRelevance`.
    n_estimators : int, default=10
        The number of chains.
    random_state : int, random generator or None, default=None
        Seeds the orders, the samples, and an `estimator` that has no seed of its own.

    Attributes
    ----------
    orders_ : list of lists
        For each chain, the positions of the targets in the order of prediction.
    """

    _rules: ClassVar = {**MEMBER_RULES, "n_estimators": COUNT}

    def __init__(
        self, estimator: Any = None, *, n_estimators: int = 10, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.random_state = random_state

    def _extend(self, X: Features, y: Codes, target: int) -> Features:
        return append_columns(X, one_hot(y[:, None], [self._targets.class_counts[target]]))

    def _fit_chain(self, X: Features, Y: Codes, rng: np.random.Generator) -> dict[int, Member]:
        chain = {}
        for j in rng.permutation(Y.shape[1]).tolist():
            chain[j] = fit_member(self.estimator, X, Y[:, j], rng, self._targets.classes[j])
            X = self._extend(X, Y[:, j], j)  # the true class
        return chain

    def _fit(self, X: Features, Y: Codes) -> None:
        rng = generator(self.random_state)
        samples = (rng.integers(len(Y), size=len(Y)) for _ in range(self.n_estimators))
        self._chains = [self._fit_chain(X[rows], Y[rows], rng) for rows in samples]
        self.orders_ = [list(chain) for chain in self._chains]

    def _follow(self, chain: dict[int, Member], X: Features) -> Codes:
        Y = np.empty((X.shape[0], len(chain)), dtype=np.intp)
        for j, member in chain.items():
            Y[:, j] = member.predict(X)
            X = self._extend(X, Y[:, j], j)  # the predicted class
        return Y

    def _predict(self, X: Features) -> Codes:
        counts = self._targets.class_counts
        votes = sum(one_hot(self._follow(chain, X), counts) for chain in self._chains)
        return from_one_hot(np.asarray(votes), counts)


# %% [markdown]
# Here are all four methods on the targets that share all their noise.

# %%
models = {"BR": BinaryRelevance(), "CP": ClassPowerset(), "BCC": BayesianChain()}
all_four = models | {"ECC": ChainEnsemble(random_state=0)}
X, Y = shared_noise(dependence=1)
pd.DataFrame({name: scores(model, X, Y) for name, model in all_four.items()}).round(3)

# %% [markdown]
# Both chains get most of CP's gain in exact match, and the ensemble gives up less of the Hamming score
# for it: a vote on each target pulls back towards BR.
#
# ## Where it fails: many targets
#
# Take an easier problem, in which the features say more than the noise. Keep the training rows at
# 1,000, and add targets.

# %%
import warnings

sizes = [2, 4, 6, 8, 10]
problems = [make_mdc(4000, n_classes=[3] * q, noise=0.3, random_state=0) for q in sizes]
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "The number of unique classes")  # the point here
    curves = {
        name: pd.DataFrame([scores(model, *problem) for problem in problems], sizes)
        for name, model in models.items()
    }
_, Y = problems[-1]
seen = set(map(tuple, Y[:1000]))
new = np.mean([tuple(y) not in seen for y in Y[1000:]])
print(
    f"ten targets: {len(seen)} class vectors in training; {new:.0%} of the test rows have a new one"
)
draw.curves(curves, "number of targets")

# %% [markdown]
# BR and BCC, whose lines lie on top of each other, keep their Hamming score: each member still has
# all the rows for three classes. CP falls far behind on both metrics. By ten targets it has nearly as
# many classes as rows, and most test rows have a class vector that it cannot predict. Each class also
# costs it one more linear SVM, so past `max_classes` it refuses to start.
#
# ## What you learned
#
# | Method | Dependence that it models | Its weakness |
# |---|---|---|
# | BR | none | can predict a class vector that does not exist |
# | CP | all of it | too many classes, with too few rows each |
# | BCC | one parent for each target | greedy, and passes errors down the tree |
# | ECC | every earlier target, in many orders | many fits, and a vote can mix class vectors |
#
# - BR aims at the Hamming score and CP at exact match. Modelling dependence usually trades one for
#   the other.
# - The more dependence a method models, the more rows it needs.
#
# ## Quick questions
#
# **Q10.1** The targets depend strongly on each other, and only the Hamming score matters. Given
# perfect classifiers, which method is best?
#
# <details class="choice"><summary>CP, because only it sees the dependence</summary>
#
# **Wrong.** CP picks the most probable class vector, whose classes need not each be the most probable.
# On the birds it has the lower Hamming score.
#
# </details>
#
# <details class="choice"><summary>BR</summary>
#
# **Right.** The expected Hamming score is a sum with one term a target, and equation 10.1 makes each
# term as large as it can be.
#
# </details>
#
# <details class="choice"><summary>A chain, because later targets get more information</summary>
#
# **Wrong.** At prediction a chain sees only its own guesses, which are made from $x$. They add nothing
# to $x$.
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
# **10.1** Give the chain the birds with diet as the first target, and so as the root. What does it
# predict? Work it out from the table first.
#
# <details><summary>Answer</summary>
#
# The most common diet is fish, and most fish eaters nest on the cliff. This time the chain finds the
# most common cell. The two orders describe the same distribution, but a greedy search through them
# ends in different places.
#
# ```python
# print(BayesianChain(tree).fit(looks, birds[["diet", "nest"]]).predict(looks[:1]))
# ```
#
# </details>
#
# **10.2** Show that if one class vector has probability above one half, then BR, CP and a chain in any
# order all predict it, given perfect classifiers.
#
# <details><summary>Answer</summary>
#
# CP predicts it by definition. Each of its classes has a probability at least as large as the whole
# vector's, so above one half, and BR picks them all. In the chain, conditioning on a parent's correct
# class throws away only other vectors, so the share stays above one half at every step.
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
# - Zaragoza, Sucar, Morales, Bielza and Larrañaga, "Bayesian chain classifiers for multidimensional
#   classification", IJCAI 2011. The source of BCC.
# - Read, Pfahringer, Holmes and Frank, "Classifier chains for multi-label classification", *Machine
#   Learning*, 2011. The source of ECC.
#
# ## Next
#
# BR merges no targets and CP merges them all. [Chapter 11](11_super_classes_and_distances.ipynb) lets
# the data say which to merge, and meets SLEM's nearest relatives.
