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
# # 1. Many class variables
#
# Chapter 0 predicted three things about each penguin, and often got two of them right. Is that a
# success? And why not simply train three separate classifiers?
#
# **After this chapter you can**
#
# - tell multi-class, multi-label and multi-dimensional classification apart;
# - see when targets depend on each other, and what ignoring that costs;
# - compute the paper's three metrics by hand, and say which prediction each one rewards.
#
# We build `slem.metrics`:

# %% [markdown] tags=["synopsis"]
# Three ways to score a prediction of several class variables: the Hamming score, exact match and
# sub-exact match. All three start from the number of targets that each row has right.

# %% tags=["export"]
from typing import Any

import numpy as np

from slem._core.labels import aligned_codes
from slem._core.types import Labels

# %%
import pandas as pd

from exercises import check
from figures import metrics as draw
from slem.datasets import load_adult, load_penguins

X, Y = load_penguins(return_X_y=True)
Y.sample(4, random_state=3)

# %% [markdown]
# ## Three kinds of problem
#
# Write each possible answer as a box, and tick the boxes that apply to one penguin.

# %%
draw.three_problems()

# %% [markdown]
# In **multi-class** classification there is one question, and exactly one box is ticked. In
# **[multi-label](glossary.md#multi-label-classification)** classification there is one list of
# tags, and any number of them may be ticked.
#
# In **[multi-dimensional](glossary.md#multi-dimensional-classification)** classification there are
# $q$ questions, the [targets](glossary.md#target). Each has its own set of classes $C_j$, and
# exactly one box is ticked in each set. The answer is a [class vector](glossary.md#class-vector)
#
# $$ y = (y_1, \dots, y_q) \in C_1 \times \dots \times C_q . $$
#
# One entry of a class vector, such as this penguin's island, is called a *label*.
#
# With $q = 1$ this is the multi-class problem. With two classes in every set, "yes" and "no", it
# has the form of the multi-label problem. What is new is that the sets mean different things. A
# score for the tag "ringed" can be ranked against one for "nesting", but there is no sense in
# asking whether a penguin is more "Biscoe" than "female". scikit-learn calls this setting
# *multiclass-multioutput*.
#
# ## The targets depend on each other
#
# Count the penguins that have each pair of classes.

# %%
draw.pair_counts(Y)

# %% [markdown]
# In the middle and right tables every row splits about half and half, so a species or an island tells
# you nothing about sex. In the left table the rows differ, and four of its nine cells are empty.
#
# Two targets are *independent* if the share of each pair is the product of the separate shares. Try
# that on Gentoo penguins from Dream island.

# %%
gentoo, dream = Y["species"] == "Gentoo", Y["island"] == "Dream"
print(f"expected if independent: {gentoo.mean() * dream.mean() * len(Y):.0f} penguins")
print(f"observed:                {(gentoo & dream).sum()}")

# %% [markdown]
# Training one classifier for each target is called [binary relevance](glossary.md#binary-relevance).
# Separate classifiers know nothing of the empty cells. Each gives its own best answer, and together
# they can describe a bird that does not exist. To catch them at it, we leave them in some doubt by
# showing them only the two bill measurements. Each penguin is predicted by models that were trained
# on the other four fifths of the table, which is called
# [cross-validation](glossary.md#cross-validation).

# %%
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multioutput import MultiOutputClassifier

folds = KFold(5, shuffle=True, random_state=0)
separate = MultiOutputClassifier(LinearDiscriminantAnalysis())
bills = X[["bill_length_mm", "bill_depth_mm"]]
guess = pd.DataFrame(cross_val_predict(separate, bills, Y, cv=folds), columns=Y.columns)
pd.crosstab(guess["species"], guess["island"])


# %% [markdown]
# Compare this table of *predictions* with the left table above. Some cells that were empty no
# longer are, and every penguin in them is certain to have a wrong label. Whether that matters
# depends on how we keep score.
#
# ## Three metrics
#
# All three metrics start from one count, the number of targets that row $i$ has right. The brackets
# $[\![\cdot]\!]$ are 1 if the statement inside is true and 0 if not.
#
# $$ r_i = \sum_{j=1}^{q} [\![\, y_{ij} = \hat y_{ij} \,]\!] \tag{1.1} $$
#
# In the code, `aligned_codes` checks that the two tables can be compared, and replaces their
# classes by numbers.


# %% tags=["export"]
def correct_per_row(Y_true: Labels, Y_pred: Labels) -> tuple[Any, int]:
    """Return the number of targets right in each row (equation 1.1), and the number of targets."""
    true, predicted = aligned_codes(Y_true, Y_pred)
    return (true == predicted).sum(axis=1), true.shape[1]


# %% [markdown]
# Here are four penguins and a prediction for each. Count $r_i$ for each row before you run the
# cell.

# %%
true = [
    ["Adelie", "Dream", "female"],
    ["Adelie", "Biscoe", "male"],
    ["Gentoo", "Biscoe", "male"],
    ["Chinstrap", "Dream", "female"],
]
predicted = [
    ["Adelie", "Dream", "female"],
    ["Adelie", "Torgersen", "male"],
    ["Gentoo", "Biscoe", "female"],
    ["Adelie", "Biscoe", "male"],
]
r, q = correct_per_row(true, predicted)
print(f"r = {r}, out of q = {q}")


# %% [markdown]
# The **[Hamming score](glossary.md#hamming-score)** gives partial credit. It is the share of all
# labels that are right, over the $n$ rows:
#
# $$ \mathrm{HS} = \frac{1}{n} \sum_{i=1}^{n} \frac{r_i}{q} \tag{1.2} $$
#
# **[Exact match](glossary.md#exact-match)** gives none. A row counts only if all of it is right:
#
# $$ \mathrm{EM} = \frac{1}{n} \sum_{i=1}^{n} [\![\, r_i = q \,]\!] \tag{1.3} $$
#
# **[Sub-exact match](glossary.md#sub-exact-match)** forgives one mistake in a row:
#
# $$ \mathrm{SEM} = \frac{1}{n} \sum_{i=1}^{n} [\![\, r_i \ge q - 1 \,]\!] \tag{1.4} $$
#
# By hand: $3 + 2 + 2 + 0 = 7$ of the 12 labels are right, one row of four is perfect, and three
# rows have at most one mistake.


# %%
def three_metrics(Y_true, Y_pred):
    r, q = correct_per_row(Y_true, Y_pred)
    return {
        "Hamming score": np.mean(r / q),
        "exact match": np.mean(r == q),
        "sub-exact match": np.mean(r >= q - 1),
    }


pd.Series(three_metrics(true, predicted)).round(3)

# %% [markdown]
# These are $7/12$, $1/4$ and $3/4$. In the literature on multi-label classification, exact match is
# also called *subset accuracy*, and 1 less the Hamming score is the *Hamming loss*.
#
# The Hamming score counts the right labels row by row. We may as well count them column by column:
#
# $$ \mathrm{HS} = \frac1q \sum_{j=1}^{q} \underbrace{\frac1n \sum_{i=1}^{n} [\![\, y_{ij} = \hat y_{ij} \,]\!]}_{\text{accuracy on target } j} . $$
#
# So it is the mean of the targets' ordinary accuracies. That gives us a check against scikit-learn, on
# the separate classifiers' predictions from above.

# %%
from sklearn.metrics import accuracy_score

accuracies = [accuracy_score(Y[target], guess[target]) for target in Y]
assert np.isclose(three_metrics(Y, guess)["Hamming score"], np.mean(accuracies))
print("accuracies:", np.round(accuracies, 3))
pd.Series(three_metrics(Y, guess)).round(3)

# %% [markdown]
# The same predictions have most of their labels right, and yet fewer than half of the penguins. A
# score means nothing until you know which metric it is.

# %% [markdown]
# ## The metrics want different answers
#
# Suppose that ten penguins have identical measurements, so any model must give all ten the same
# answer. Four are Chinstraps from Dream, three are Adelies from Biscoe, and three are Adelies from
# Torgersen. Which species and island would you predict?

# %%
lookalikes = (
    [["Chinstrap", "Dream"]] * 4 + [["Adelie", "Biscoe"]] * 3 + [["Adelie", "Torgersen"]] * 3
)

answers = (["Chinstrap", "Dream"], ["Adelie", "Biscoe"], ["Adelie", "Dream"])
scores = {" from ".join(answer): three_metrics(lookalikes, [answer] * 10) for answer in answers}
pd.DataFrame(scores).T[["Hamming score", "exact match"]]

# %% [markdown]
# The best answer for exact match is the most common *class vector*, Chinstrap from Dream. The best
# answer for the Hamming score is the most common species with the most common island, Adelie from
# Dream. It describes none of the ten.
#
# A table of the ten shows why. Exact match looks for the largest cell. The Hamming score looks for
# the largest row total and the largest column total, and those may cross in an empty cell.


# %%
def show_answers(n_chinstraps):
    birds = [["Chinstrap", "Dream"]] * n_chinstraps + lookalikes[4:]
    draw.best_answers(pd.DataFrame(birds, columns=["species", "island"]))


show_answers(4)

# %% [markdown]
# Keep the six Adelies, and change the number of Chinstraps. For which numbers do the two metrics
# agree?

# %% tags=["slider", "nbval-ignore-output"]
from figures.slider import slider

slider(show_answers, "Chinstraps", [1, 2, 4, 5, 7, 8], start=4)

# %% [markdown]
# They agree when the Chinstraps are too few to win anything, or so many that they win everything.
# In between, they disagree. (We skip three and six, which give ties.)
#
# ## The best answer for each metric
#
# This holds in general. Write $P(y \mid x)$ for the probability of the class vector $y$ among all
# penguins with the measurements $x$. It is called the
# **[joint distribution](glossary.md#joint-distribution)**, and for the lookalikes it is the cells of
# the table, divided by ten. The probabilities $P(y_j \mid x)$ of one target by itself are its
# **[marginal distribution](glossary.md#marginal-distribution)**. They are the totals in the table's
# margins, which is where the name comes from.
#
# Suppose that we answer $\hat y$. Exact match gives 1 if the whole answer is right and 0 if not, so
# its expected value is the probability of that one cell:
#
# $$ \mathrm E[\mathrm{EM} \mid x] = P(y = \hat y \mid x) . $$
#
# It is largest for the most probable class vector, which is the *joint* [mode](glossary.md#mode).
#
# The Hamming score gives $1/q$ for each label that is right. The expectation of a sum is the sum of
# the expectations, even if the terms depend on each other, so
#
# $$ \mathrm E[\mathrm{HS} \mid x] = \frac1q \sum_{j=1}^{q} P(y_j = \hat y_j \mid x) . $$
#
# For the Adelie from Dream that is $\frac12 (0.6 + 0.4) = 0.5$, as we found. Each term involves one
# target only, so we can make each as large as possible without regard to the others. The best answer
# is each target's most probable class, its *marginal mode*.
#
# The answer with the best expected score is called
# [Bayes-optimal](glossary.md#bayes-optimal-prediction). We have shown that it depends on the metric.
# Separate classifiers, if they are good enough, are all that the Hamming score can ask for. It is
# exact match that rewards modelling the targets together. Chapter 7 builds a decoder aimed at each.
#
# ## Where it fails: a score without a baseline
#
# Our second data set, Adult, is an extract of a US census with four targets: a person's kind of
# employer, marital status, race and sex. Here is a "model" that ignores the features, and gives
# everybody each target's most common class.

# %%
Y_adult = load_adult().target
lazy = Y_adult.mode().iloc[[0] * len(Y_adult)]
print("always:", ", ".join(lazy.iloc[0]))
pd.Series(three_metrics(Y_adult, lazy)).round(2)

# %% [markdown]
# It has about half of the labels right without having learnt anything. A score means little until
# you have seen this [baseline](glossary.md#baseline) beside it.
#
# Its exact match is zero, so nobody in the table has that class vector. That is no property of the
# census. The authors' version of Adult, which we use, [leaves out](../data/README.md#adult) the white,
# privately employed people of the three commonest marital statuses.
#
# Exact match misleads in the opposite direction: it can make a good model look bad.
# Take a model that gets each label right nine times
# in ten, with independent mistakes, and give it more and more targets.

# %%
rng = np.random.default_rng(0)
counts = range(1, 21)
curves = []
for q in counts:
    truth, mistakes = np.zeros((4000, q), dtype=bool), rng.random((4000, q)) < 0.1
    curves.append(three_metrics(truth, mistakes))
draw.metrics_against_targets(counts, pd.DataFrame(curves))

# %% [markdown]
# The model is equally good all along the axis, yet its exact match decays like $0.9^q$. Sub-exact
# match softens the decay, and says nothing at all when there is one target. Compare models on the
# same data; never compare scores across data sets.
#
# ## The package's metrics (optional)
#
# A first reading can skip to [the summary](#What-you-learned). This section writes `hamming_score`,
# `exact_match` and `sub_exact_match` as the package has them. They give the same numbers as
# `three_metrics`, and also allow for two things that come up with the real tables of chapter 19.
#
# First, a true label may be missing, because nobody recorded that penguin's sex. Such a
# [gap](glossary.md#gap) is neither right nor wrong, so row $i$ is judged on its $q_i$ known labels
# alone. Second, a row may stand for several, as one person in a survey stands for thousands. Its
# [sample weight](glossary.md#sample-weight) $w_i$ says how many times to count it:
#
# $$ \mathrm{HS} = \frac{\sum_i w_i \, r_i}{\sum_i w_i \, q_i}, \qquad \mathrm{EM} = \frac{\sum_i w_i \, [\![\, r_i = q_i \,]\!]}{\sum_i w_i} \tag{1.5} $$
#
# Sub-exact match changes in the same way, and a row with no known label is left out. With every
# $q_i = q$ and every $w_i = 1$, these are equations 1.2 and 1.3 again.

# %% tags=["export"]
from collections.abc import Callable
from dataclasses import dataclass

from slem._core.labels import GAP
from slem._core.routing import TakesWeights
from slem._core.rows import check_weights, refuse_other_order
from slem._core.types import Features


# %% tags=["export"]
def _judged_rows(Y_true: Labels, Y_pred: Labels, sample_weight: Any) -> tuple[Any, ...]:
    """Return r, q and w of equation 1.5, for the rows that have a known label."""
    refuse_other_order(Y_true=Y_true, Y_pred=Y_pred, sample_weight=sample_weight)
    true, predicted = aligned_codes(Y_true, Y_pred, gaps=True)
    r, q = (true == predicted).sum(axis=1), (true != GAP).sum(axis=1)
    w = check_weights(sample_weight, len(true))
    if not w[q > 0].any():
        raise ValueError("Y_true has no known label in any row that counts.")
    return r[q > 0], q[q > 0], w[q > 0]


def hamming_score(Y_true: Labels, Y_pred: Labels, *, sample_weight: Any = None) -> float:
    """Return the share of the known labels that are right (equations 1.2 and 1.5).

    Parameters
    ----------
    Y_true, Y_pred : array, list or DataFrame of shape (n, q) or (n,)
        Classes of any type. Two DataFrames' columns are matched by name. Rows are matched by
        position, so pandas indexes in different orders are refused. A gap (None, NaN, NA or blank
        text) in Y_true is not judged. Y_pred may have none.
    sample_weight : array of shape (n,) or None, default=None
        How much each row counts, in any unit.

    Examples
    --------
    >>> hamming_score([["a", 1], ["b", 2]], [["a", 1], ["b", 3]])
    0.75
    """
    r, q, w = _judged_rows(Y_true, Y_pred, sample_weight)
    return float(np.sum(w * r) / np.sum(w * q))


# %% tags=["export"]
def exact_match(Y_true: Labels, Y_pred: Labels, *, sample_weight: Any = None) -> float:
    """Return the share of rows with every known label right (equations 1.3 and 1.5).

    The arguments are those of `hamming_score`.
    """
    r, q, w = _judged_rows(Y_true, Y_pred, sample_weight)
    return float(np.average(r == q, weights=w))


def sub_exact_match(Y_true: Labels, Y_pred: Labels, *, sample_weight: Any = None) -> float:
    """Return the share of rows with at most one known label wrong (equation 1.4).

    The arguments are those of `hamming_score`. A single target always scores 1.
    """
    r, q, w = _judged_rows(Y_true, Y_pred, sample_weight)
    return float(np.average(r >= q - 1, weights=w))


# %% [markdown]
# Try them on the four penguins. Rub out the second one's island, which was its one mistake: now 7 of
# 11 known labels are right, and two rows are perfect. Or count the first penguin three times, which
# makes six rows in all.

# %%
from fractions import Fraction

cases = {
    "plain": (true, None),
    "with the gap": ([true[0], ["Adelie", None, "male"], true[2], true[3]], None),
    "weighted": (true, [3, 1, 1, 1]),
}
table = {
    metric.__name__: [metric(labels, predicted, sample_weight=w) for labels, w in cases.values()]
    for metric in (hamming_score, exact_match, sub_exact_match)
}
pd.DataFrame(table, list(cases)).map(lambda score: Fraction(score).limit_denominator(100))


# %% [markdown]
# scikit-learn's model selection wants a *scorer*, a function of a fitted model and some test rows.
# `SCORERS` holds one for each metric.


# %% tags=["export"]
@dataclass(frozen=True)
class Scorer(TakesWeights):
    """A metric in the form that scikit-learn's `scoring` arguments take."""

    metric: Callable[..., float]

    def __call__(self, estimator: Any, X: Features, y: Labels, sample_weight: Any = None) -> float:
        refuse_other_order(X=X, y=y)
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return self.metric(y, estimator.predict(X), **weights)


SCORERS = {
    metric.__name__: Scorer(metric) for metric in (hamming_score, exact_match, sub_exact_match)
}

# %%
from sklearn.model_selection import cross_validate

scores = pd.DataFrame(cross_validate(separate, bills, Y, cv=folds, scoring=SCORERS))
scores.filter(like="test_").mean().round(3)

# %% [markdown]
# ## What you learned
#
# - A multi-dimensional problem has $q$ targets, each with its own classes.
# - Targets can depend on each other, and separate classifiers can predict impossible combinations.
# - The Hamming score rewards each target's most probable class. Exact match rewards the most
#   probable class vector. The two can differ.
# - A score needs a baseline beside it, and exact match falls as the targets grow in number.
#
# ## Quick questions
#
# **Q1.1** A car has one of four body types and one of six colours. What kind of problem is
# predicting both?
#
# <details class="choice"><summary>Multi-label, with ten tags</summary>
#
# **Wrong.** Ten free tags would allow a car with two colours, or with no body.
#
# </details>
#
# <details class="choice"><summary>Multi-dimensional, with two targets</summary>
#
# **Right.** There are two sets of classes, and exactly one is ticked in each.
#
# </details>
#
# <details class="choice"><summary>Multi-class, with ten classes</summary>
#
# **Wrong.** That picks a body type *or* a colour. One class for each pair would need 24, an idea
# that chapter 2 tries.
#
# </details>
#
# **Q1.2** A model gets exactly two of three labels right in every row. What is its exact match?
#
# <details class="choice"><summary>Two thirds</summary>
#
# **Wrong.** That is its Hamming score, which gives partial credit.
#
# </details>
#
# <details class="choice"><summary>Two thirds, cubed</summary>
#
# **Wrong.** That would be right if each label failed independently, so that some rows had no
# mistake. Here every row has one.
#
# </details>
#
# <details class="choice"><summary>Zero</summary>
#
# **Right.** No row is wholly right. Its sub-exact match is 1.
#
# </details>
#
# **Q1.3** Can the best answer for the Hamming score be a class vector that never occurs?
#
# <details class="choice"><summary>Yes</summary>
#
# **Right.** It takes each target's most probable class by itself, as with the Adelie from Dream
# among the ten lookalikes.
#
# </details>
#
# <details class="choice"><summary>No, an answer that never occurs always scores zero</summary>
#
# **Wrong.** It scores zero on exact match. It can still get many single labels right.
#
# </details>
#
# <details class="choice"><summary>Only if the model is badly trained</summary>
#
# **Wrong.** We knew the lookalikes' distribution exactly, and it happened all the same.
#
# </details>
#
# **Q1.4** A model has an exact match of 0.6 on a data set with two targets, and of 0.2 on another with
# sixteen. What follows?
#
# <details class="choice"><summary>It predicts single labels better on the first</summary>
#
# **Wrong.** Sixteen labels that are each right nine times in ten already give an exact match near 0.2.
#
# </details>
#
# <details class="choice"><summary>It has learnt nothing on the second</summary>
#
# **Wrong.** A baseline may well score 0 there. Only a comparison on the same data can tell.
#
# </details>
#
# <details class="choice"><summary>Very little</summary>
#
# **Right.** Exact match falls with the number of targets, so it cannot be compared across data sets.
#
# </details>
#
# ## Exercises
#
# **1.1** Show that $\mathrm{EM} \le \mathrm{HS}$ and $\mathrm{EM} \le \mathrm{SEM}$ for any
# predictions. Can the Hamming score exceed sub-exact match?
#
# <details><summary>Answer</summary>
#
# Compare row by row. If $r_i = q$, the row adds 1 to all three sums. Otherwise it adds 0 to exact
# match and at least 0 to the others. The Hamming score can exceed sub-exact match: a row with one
# of three targets right adds $1/3$ to the first and 0 to the second.
#
# </details>
#
# **1.2** Two models both have a Hamming score of 0.75 on four rows of four targets. How far apart can
# their exact matches be? Every true class is 0, so write a 1 for each mistake.

# %% tags=["exercise"]
worst = ...  # a 4 × 4 array of predictions, with the lowest exact match
best = ...  # and one with the highest

check("1.2", worst, best)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Each model makes four mistakes. Exact match does not care how many of them a wrong row has.
#
# </details>
#
# <details><summary>Answer</summary>
#
# One model spreads its mistakes, one to a row, and has an exact match of 0. The other makes them all
# in one row and has 0.75, the most that exercise 1.1 allows.
#
# ```python
# worst = np.eye(4, dtype=int)
# best = np.outer([1, 0, 0, 0], [1, 1, 1, 1])
# for attempt in (worst, best):
#     print(pd.Series(three_metrics(np.zeros((4, 4), dtype=int), attempt)).to_dict())
# ```
#
# </details>
#
# **1.3** Show that the two metrics want the same answer when the targets are
# [conditionally independent](glossary.md#conditional-independence), that is, independent given $x$.
#
# <details><summary>Answer</summary>
#
# Then $P(y \mid x) = \prod_j P(y_j \mid x)$. A product of non-negative factors, each depending on
# its own $y_j$, is largest when every factor is. So the joint mode is the vector of marginal modes.
# What matters is dependence *given the features*: if the measurements settle the species, knowing
# the island adds nothing.
#
# </details>
#
# **1.4** Write the Bayes-optimal answers for two targets. `P[a, b]` is the probability of class `a` of
# the first target together with class `b` of the second.


# %% tags=["exercise"]
def best_answers(P):
    """Return the best pair (a, b) for exact match, and then the best for the Hamming score."""
    raise NotImplementedError


check("1.4", best_answers)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `np.unravel_index(P.argmax(), P.shape)` finds the largest cell. A marginal distribution is a sum over
# the *other* target's axis.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def best_answers(P):
#     joint_mode = np.unravel_index(P.argmax(), P.shape)
#     marginal_modes = P.sum(axis=1).argmax(), P.sum(axis=0).argmax()
#     return joint_mode, marginal_modes
#
#
# print(np.array(best_answers(np.array([[0.3, 0.0, 0.3], [0.0, 0.4, 0.0]]))))
# ```
#
# That is the table of the ten lookalikes: Chinstrap from Dream, and then Adelie from Dream.
#
# </details>
#
# ## Further reading
#
# - C. Bielza, G. Li and P. Larrañaga, "Multi-dimensional classification with Bayesian networks",
#   *International Journal of Approximate Reasoning* 52, 2011. An early account of the problem and
#   its metrics.
# - K. Dembczyński, W. Waegeman, W. Cheng and E. Hüllermeier, "On label dependence and loss
#   minimization in multi-label classification", *Machine Learning* 88, 2012. The joint mode against
#   the marginal modes, in full.
# - K. B. Gorman, T. D. Williams and W. R. Fraser, "Ecological sexual dimorphism and environmental
#   variability within a community of Antarctic penguins (genus *Pygoscelis*)", *PLoS ONE* 9, 2014.
#   The study that measured our penguins.
#
# ## Next
#
# Treating the targets separately ignores their dependence. Why not treat the whole class vector as
# one class? [Chapter 2](02_pairwise_grouping.ipynb) shows what goes wrong, and finds a middle way.
