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
# # 14. Results for a paper
#
# Now the method is yours, and the reader is the sceptic. They will want a table of scores, and an
# answer to one question: among all these models, which are really better than which? Our tests so
# far compared two models. With many, a new danger appears: run enough tests, and one will succeed
# by luck.
#
# **After this chapter you can**
#
# - rank many models over many data sets, and test the ranks with Friedman's test;
# - explain the family-wise error rate, and control it with Holm's method;
# - go from `compare` to a LaTeX table and a critical-difference diagram.

# %%
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.base import BaseEstimator

from exercises import check
from figures import evaluation as draw
from figures.slider import slider
from slem import SLEMClassifier
from slem.datasets import make_mdc
from slem.evaluation import rank_tests, summary

# %% [markdown]
# ## Ranks, not means
#
# It is tempting to average each model's scores over the data sets. Try it on three models and four
# sets.

# %%
tiny = pd.DataFrame(
    [[0.91, 0.90, 0.89], [0.82, 0.80, 0.81], [0.73, 0.72, 0.71], [0.30, 0.60, 0.20]],
    index=["set 1", "set 2", "set 3", "set 4"],
    columns=["A", "B", "C"],
)
pd.concat([tiny, tiny.mean().to_frame("mean").T]).round(2)


# %% [markdown]
# B has the best mean, although A beats it on three sets of four. One set with large differences has
# outvoted the rest. The trouble is that scores on different sets are not on one scale: a gain of
# 0.01 may be hard work on one set, and noise on another.
#
# So give each set the same weight. Rank the models on it from 1, the best, and average each model's
# ranks. That is its [**mean rank**](glossary.md#mean-rank). Equal scores share the mean of their
# ranks.


# %%
def ranks_of(scores):
    return scores.round(7).rank(axis=1, ascending=False)  # rounded, so that equal scores tie


print(ranks_of(tiny).mean().to_string())

# %% [markdown]
# Now A leads. For a real case we take [chapter 13](13_does_the_paper_hold.ipynb)'s recorded Hamming
# scores, for six models that finished on all eleven sets. `SLEM joint` is SLEM with joint decoding
# in place of LOMP, and without the $\hat V$ term. We will treat it as our new method. Having read
# chapter 13, we include the control that has the same kernel, `BR kernel`. A real paper would also
# have to say that the scores on Rf1 and Scm20d come from shuffled series.

# %%
sets = pd.read_csv("../data/results/datasets.csv", index_col="dataset").sort_values("rows")
sets = sets.drop(sets.index + "-rebuilt", errors="ignore")  # originals replace stand-ins
six = ["SLEM joint", "SLEM", "gMML", "BR kernel", "Forest", "Majority"]
recorded = pd.read_csv("../data/results/folds.csv", index_col=["dataset", "model"])
results = recorded.loc[list(sets.index), six, :].reset_index()

means = results.pivot_table("hamming_score", "dataset", "model", sort=False)
ranks = ranks_of(means)
print(ranks.mean().sort_values().round(2).to_string())

# %% [markdown]
# ## Friedman's test: is there any difference at all?
#
# Some model has to come first. Could mean ranks as far apart as these be luck? The
# [null hypothesis](glossary.md#null-hypothesis) is that all six models are equally good. Each set
# would then hand out the ranks 1 to 6 at random, and every model would average about 3.5, the
# middle rank.
#
# So subtract the middle rank from each, to get a *centred rank*. We can picture a model's centred
# ranks as the steps of a walk, one step for each set, which ends at their total. Here are the walks
# for our ranks, and for the same ranks dealt out at random.

# %%
rng = np.random.default_rng(0)
dealt = pd.DataFrame(rng.permuted(ranks.to_numpy(), axis=1), columns=ranks.columns)
draw.rank_totals({"ranks dealt at random": dealt, "the real ranks": ranks})


# %% [markdown]
# Random steps mostly cancel. The steps of a model that is always ahead, or always behind, pile up.
# [**Friedman's test**](glossary.md#friedman-test) measures how far the walks end from zero, against
# how far luck would take them.
#
# How far is that? Square the total of two steps: $(a + b)^2 = a^2 + b^2 + 2ab$. If the steps are
# random, $2ab$ is as often negative as positive, and averages to zero. The same goes for any number
# of steps. So under the null hypothesis, *the square of the total is on average the total of the
# squares*. If the steps tend to have one sign, it is larger. Here are both for the tiny case, whose
# middle rank is 2.
#
# | Model | Its steps | Total | Square of the total | Total of the squares |
# |---|---|---|---|---|
# | A | −1, −1, −1, 0 | −3 | 9 | 3 |
# | B | 0, 1, 0, −1 | 0 | 0 | 2 |
# | C | 1, 0, 1, 1 | 3 | 9 | 3 |
# | all | | | **18** | **8** |
#
# Luck would give a ratio of about 1, and we have 18/8. To say how rare that is, we match the ratio
# to a known curve. Chapter 11 met the *χ² distribution*, which describes a sum of squares of
# independent normal numbers, each with the variance 1. Their count is its *degrees of freedom*, and
# is also its mean, since each square averages 1.
#
# Our totals are sums of many small steps, so they are roughly normal. But they always add up to
# zero, so the last is fixed by the others, and three totals have only 2 degrees of freedom.
# Multiply the ratio by that number, and it has the mean that the curve has. This is Friedman's
# statistic, here $2 \cdot 18/8 = 4.5$. In general, with $\mathrm{step}_{ij}$ for the centred rank
# of model $j$ on set $i$,
#
# $$ \chi^2_\text{Friedman} = (n_\text{models} - 1) \,
#    \frac{\sum_j \big( \sum_i \mathrm{step}_{ij} \big)^2}{\sum_j \sum_i \mathrm{step}_{ij}^2} . \tag{14.1} $$
#
# Without ties the bottom of the fraction is a constant, and textbooks write the statistic with that
# worked out, in terms of the models' *rank sums*. Our form also allows for ties. The area of the χ²
# curve beyond our statistic is the [p-value](glossary.md#p-value).


# %%
def friedman(ranks):
    n_models = ranks.shape[1]
    steps = ranks.to_numpy() - (n_models + 1) / 2
    statistic = (n_models - 1) * np.sum(steps.sum(axis=0) ** 2) / np.sum(steps**2)
    return stats.chi2.sf(statistic, df=n_models - 1)


assert np.isclose(friedman(ranks_of(tiny)), stats.friedmanchisquare(*tiny.to_numpy().T).pvalue)
print(f"the tiny case:  p = {friedman(ranks_of(tiny)):.2f}")
print(f"random ranks:   p = {friedman(dealt):.2f}")
print(f"the real ranks: p = {friedman(ranks):.0e}")

# %% [markdown]
# The tiny case could be luck, and the random ranks are. Our six models are not all alike. But that
# is all that this test says, and one hopeless model would be enough to make it say so.
#
# ## Multiple testing: which pairs differ?
#
# Chapter 13's [signed-rank test](glossary.md#signed-rank-test) compares two models over the data
# sets. Six models make fifteen pairs, so we could run it fifteen times. Each test raises a false
# alarm at most one time in twenty. How often does *at least one* of them? Guess, and then let us
# simulate a thousand studies in which all six models are the same.

# %%
equal = rng.normal(size=(6, 1000, 11))  # model, study, data set
pair_tests = [stats.wilcoxon(a, b, axis=1, method="exact") for a, b in combinations(equal, 2)]
null_p = np.column_stack([test.pvalue for test in pair_tests])  # study, pair
print(f"one given pair has a false winner in {np.mean(null_p < 0.05):.0%} of the studies")
print(f"some pair has a false winner in {np.mean(null_p.min(axis=1) < 0.05):.0%}")

# %% [markdown]
# About a third of these studies would have something to announce. This is the problem of
# [**multiple testing**](glossary.md#multiple-testing). The chance of at least one false alarm in a
# whole family of tests is called the *family-wise error rate*, and that is what we want to keep at
# 5%.
#
# ## The corrections of Bonferroni and Holm
#
# The chance that at least one of several things happens is at most the sum of their chances. So
# with $n$ tests, demand a p-value below $0.05 / n$ of each, and the sum is 0.05. This is
# *Bonferroni's correction*. It is safe, but stricter than it needs to be.
#
# [**Holm's method**](glossary.md#holm-correction) holds only the *smallest* p-value to that
# threshold. Suppose that it passes. Then either we have already raised a false alarm, which has
# been allowed for, or that difference is real. In the second case at most $n - 1$ tests are left
# that could raise one. So the next smallest need only be below $0.05 / (n - 1)$. We go on until one
# fails, and stop there.
#
# Instead of lowering the threshold we can raise the p-values, so that a reader compares them with
# 0.05 as usual. Write $p_{(i)}$ for the $i$th smallest. Its *adjusted p-value* is
#
# $$ p^\text{Holm}_{(i)} = \min\Big( 1, \; \max_{j \le i} \; (n - j + 1) \; p_{(j)} \Big) . \tag{14.2} $$
#
# Try it on 0.01, 0.03 and 0.04. They are multiplied by 3, 2 and 1, which gives 0.03, 0.06 and 0.04.
# The second fails, so we must stop, and the third may not pass either. That is the job of the
# maximum: it lifts the last one to 0.06.


# %%
def holm(p):
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(np.sort(p) * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


print(holm([0.01, 0.03, 0.04]))
false_alarms = np.mean([holm(p).min() < 0.05 for p in null_p])
print(f"with Holm's method, some pair has a false winner in {false_alarms:.0%} of the studies")

# %% [markdown]
# The family-wise error rate is now under 5%. The package's `rank_tests` runs both steps: Friedman's
# test, then every pair with Holm's method. A pair has a winner only if both are below 0.05.

# %%
tests = rank_tests(results, "hamming_score")
assert np.allclose(tests["friedman_p"], friedman(ranks))
assert np.allclose(tests["holm_p"], holm(tests["p"]))
tests[["model", "rival", "p", "holm_p", "outcome"]].head().round(3)

# %%
draw.holm_steps(tests["p"], alpha=0.05)

# %% [markdown]
# The figure has all fifteen pairs, and the staircase is Holm's threshold. The hollow points under
# the dashed line are wins that a table without the correction would have claimed as well.
#
# ## The critical-difference diagram
#
# Fifteen outcomes are hard to take in, so papers draw them as a
# [**critical-difference diagram**](glossary.md#critical-difference-diagram). The models stand in
# the order of their mean ranks, and a bar joins those that the tests **cannot** tell apart. The
# name comes from an older test, in which two models differ if their mean ranks are more than one
# fixed distance apart. The library scikit-posthocs draws one, from a place for each model and a
# square table of p-values.

# %%
import matplotlib.pyplot as plt
from scikit_posthocs import critical_difference_diagram


def diagram(models):
    tests = rank_tests(results[results["model"].isin(models)], "hamming_score")
    p = pd.DataFrame(1.0, models, models)
    for t in tests.itertuples():
        p.loc[t.model, t.rival] = p.loc[t.rival, t.model] = max(t.friedman_p, t.holm_p)
    mean_ranks = ranks_of(means[models]).mean()
    places = mean_ranks.rank(method="first")  # evenly spaced, since near ties would overlap
    ax = draw.diagram_axes(places)
    critical_difference_diagram(places, p, ax=ax, **draw.diagram_style(models))
    draw.show_ranks(ax, mean_ranks)
    plt.show()


# %%
diagram(six)

# %% [markdown]
# The best is on the left, and the numbers are the mean ranks. Published diagrams put those on a
# true axis. We space the models evenly, because two of ours nearly tie and would overlap.
#
# Two models differ if no bar has a dot for both. So the first three beat SLEM, and gMML does not.
# Our new method shares a bar with its control and with the forest. We may claim that it improves on
# the published one, and no more than that.
#
# ## The table
#
# Ranks do not show how large a difference is, so a paper needs the scores too. `summary` gives each
# model's mean and standard deviation over the folds, with our mean ranks beneath. With `versus`, it
# also marks where one model, usually yours, wins or loses chapter 12's corrected t-test. A filled
# dot beside a rival's score means that your model wins there, and a hollow one that it loses.

# %%
table = summary(results, "hamming_score", versus="SLEM joint")
table

# %% [markdown]
# Do not judge a difference by the number after ±. On the penguins, `SLEM joint` and `BR kernel` are
# far closer than their scatter. But the two rise and fall together, so the paired test finds a
# winner. On Solar_flare SLEM is 0.2 behind, and that is a tie, because its score swings with the
# draw of $A$. The marks are tests on one set each, and are not corrected for their number. They
# show *where* a model is strong, and the diagram shows *whether* it is.
#
# `to_latex` prints the table for a paper, or writes it to a path. It sets each row's best in bold,
# and needs only `\usepackage{booktabs}`. Here is a corner of ours.

# %%
print(table.iloc[[3, 4, -2, -1], :2].to_latex())

# %% [markdown]
# ## Where it fails: too many models, too few sets
#
# The correction has a cost. The more pairs share the 5%, the less likely each is to show a
# difference that is really there. That chance is called the test's
# [power](glossary.md#statistical-power). Here is the diagram for just three of the six models.

# %%
diagram(six[:3])

# %% tags=["slider", "nbval-ignore-output"]
slider(lambda n_models: diagram(six[:n_models]), "models", [3, 4, 5, 6], start=3)

# %% [markdown]
# Among three, `SLEM joint` beats gMML. Among six they shared a bar, with the very same scores. The
# pair's own p-value has not changed. But there are now three pairs in place of fifteen, so Holm's
# thresholds start at $0.05 / 3$ in place of $0.05 / 15$.
#
# With enough models, nothing can pass. Even a model that is ahead on every set gets a signed-rank
# p-value of $2 / 2^{n_\text{sets}}$, and that must be below Holm's first threshold. So we know,
# before running anything, how many data sets it takes for *any* pair to differ.

# %%
for n_models in (2, 3, 6, 10, 15):
    threshold = 0.05 / (n_models * (n_models - 1) / 2)
    n_sets = next(n for n in range(1, 99) if 2 / 2**n < threshold)
    print(f"{n_models:2} models need at least {n_sets:2} data sets")

eight = results[results["dataset"].isin(sets.index[:8])]
print(*rank_tests(eight, "hamming_score").loc[0, ["outcome", "reason"]], sep=": ")

# %% [markdown]
# So choose the models and the metric before you look at the scores. To drop rivals afterwards,
# until a bar breaks, is multiple testing again, only hidden from the reader. That is known as
# *p-hacking*.
#
# ## What you learned
#
# | To get | Call |
# |---|---|
# | scores on every fold | `compare(models, datasets)` |
# | the table of means, marks and ranks | `summary(results, metric, versus=model).to_latex()` |
# | tests of all models over all sets | `rank_tests(results, metric)`, and the diagram |
#
# - Mean ranks give each data set the same weight. Friedman's test asks whether they differ at all.
# - Many tests give false winners. Holm's method keeps the family-wise error rate at 5%.
# - That costs power, so many models need many data sets.
#
# ## Quick questions
#
# **Q14.1** Friedman's test gives a tiny p-value, and your model has the best mean rank. What has
# been shown?
#
# <details class="choice"><summary>Your model is better than each of the others</summary>
#
# **Wrong.** One hopeless baseline is enough to make the p-value tiny. Only the pairs can say who
# beats whom.
#
# </details>
#
# <details class="choice"><summary>The models are not all equally good</summary>
#
# **Right.** That is all that it tests.
#
# </details>
#
# <details class="choice"><summary>Your model has the best mean score</summary>
#
# **Wrong.** Ranks and means can disagree, as in the tiny case.
#
# </details>
#
# **Q14.2** Two models have dots on one bar of the diagram. What does it mean?
#
# <details class="choice"><summary>These data sets cannot tell them apart</summary>
#
# **Right.** With few sets, even quite different models share a bar.
#
# </details>
#
# <details class="choice"><summary>They differ significantly</summary>
#
# **Wrong.** It is the other way round: models differ when they share no bar.
#
# </details>
#
# <details class="choice"><summary>They are equally good</summary>
#
# **Wrong.** One bar joins SLEM and the majority class, though SLEM is ahead on ten sets of eleven.
#
# </details>
#
# **Q14.3** You add five more baselines. What happens to the test of your model against the forest?
#
# <details class="choice"><summary>Nothing, since their scores are the same</summary>
#
# **Wrong.** The pair's own p-value stays, but the corrected one depends on how many pairs there
# are.
#
# </details>
#
# <details class="choice"><summary>It gets easier, since your rank improves</summary>
#
# **Wrong.** The pair is tested on its own scores, and not on its ranks.
#
# </details>
#
# <details class="choice"><summary>It usually gets harder to pass</summary>
#
# **Right.** More pairs share the same 5%.
#
# </details>
#
# ## Exercises
#
# **14.1** Four tests give the p-values 0.04, 0.001, 0.02 and 0.03. Find Holm's adjusted p-values
# with a pencil. Which pass at 0.05?

# %% tags=["exercise"]
adjusted = ...  # four numbers, in the order of the question

check("14.1", adjusted)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Sort them first, and multiply by 4, 3, 2 and 1. No adjusted p-value may be below the one before
# it.
#
# </details>
#
# <details><summary>Answer</summary>
#
# In order, the products are 0.004, 0.06, 0.06 and 0.04. The second fails, so we stop there, and the
# last is lifted to 0.06. Only 0.001 passes, although all four were below 0.05.
#
# ```python
# adjusted = [0.06, 0.004, 0.06, 0.06]
# print(holm([0.04, 0.001, 0.02, 0.03]))
# ```
#
# </details>
#
# **14.2** You add CP as a seventh model. It could not be fitted on Scm20d, which has too many class
# vectors. Would it be fair to rank the other six there, and average each model's ranks over the
# sets that it has?
#
# <details><summary>Answer</summary>
#
# No. Ranks among six average 3.5, and ranks among seven average 4, so the six would each get one
# easy set that CP lacks. `rank_tests` leaves that set out for *all* the models, and says so.
# Mention it in your caption: a set on which a rival fails is rarely a typical one.
#
# </details>
#
# ### Part one in one exercise
#
# **14.3** Chapter 13 suggests a simpler method than SLEM: keep the pairs, and drop the matrix.
# Build it, and put it through the whole protocol.
#
# 1. Finish the class `Pairs`. Merge targets 0 and 1 into one group, and 2 and 3 into another
#    ([chapter 2](02_pairwise_grouping.ipynb)). Write each group in one-hot form
#    ([chapter 3](03_one_hot.ipynb)), and fit a `Ridge(alpha=0.5)` to it
#    ([chapter 5](05_joint_objective.ipynb)). Predict each group's highest score
#    ([chapter 7](07_decoding.ipynb)).
# 2. Run `compare` ([chapter 12](12_a_fair_comparison.ipynb)) with three folds, on the eight sets
#    below. Take `Pairs`, the published SLEM, and a control that differs from `Pairs` only in having
#    no pairs ([chapters 10](10_compared_methods.ipynb) and [13](13_does_the_paper_hold.ipynb)).
# 3. Before you look, predict who wins on exact match, and who on the Hamming score
#    ([chapter 1](01_many_class_variables.ipynb)). Then ask `rank_tests`.


# %% tags=["exercise"]
class Pairs(BaseEstimator):
    def fit(self, X, Y):
        """Learn from Y (m, 4), whose classes are numbers."""
        raise NotImplementedError

    def predict(self, X):
        """Return the class vectors (n, 4)."""
        raise NotImplementedError


shape = {"n_features": 5, "n_classes": [3] * 4, "dependence": 1, "noise": 4}
eight_sets = {f"set {n}": make_mdc(2000, **shape, random_state=n) for n in range(8)}
published = SLEMClassifier(n_components="published", kernel="linear")
control = ...  # a model
study = ...  # the table from compare

check("14.3", Pairs, control, study)

# %% [markdown]
# <details><summary>Hint</summary>
#
# For one group, `np.unique(Y[:, :2], axis=0, return_inverse=True)` gives its classes and each row's
# number, and `np.eye` turns those numbers into one-hot vectors. `RidgeClassifier` is a ridge
# regression on the one-hot form of a single target. Both it and `Ridge` are in
# `sklearn.linear_model`.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# from sklearn.linear_model import Ridge, RidgeClassifier
#
# from slem.baselines import BinaryRelevance
# from slem.evaluation import compare
#
#
# class Pairs(BaseEstimator):
#     def fit(self, X, Y):
#         self.groups_ = []
#         for pair in (Y[:, :2], Y[:, 2:]):
#             classes, u = np.unique(pair, axis=0, return_inverse=True)
#             self.groups_.append((classes, Ridge(alpha=0.5).fit(X, np.eye(len(classes))[u])))
#         return self
#
#     def predict(self, X):
#         return np.hstack([classes[h.predict(X).argmax(axis=1)] for classes, h in self.groups_])
#
#
# control = BinaryRelevance(RidgeClassifier(alpha=0.5))
# models = {"Pairs": Pairs(), "SLEM": published, "BR": control}
# study = compare(models, eight_sets, n_folds=3, progress=False)
# for metric in ("exact_match", "hamming_score"):
#     print(metric, rank_tests(study, metric)[["model", "rival", "outcome"]], sep="\n")
# ```
#
# These targets share all their noise, so pairs are a small dose of the class powerset. They beat
# the control on exact match, and lose to it on the Hamming score, as equations 10.1 and 10.2
# predict. And a dozen lines without a matrix beat the published method on both.
#
# Before you write that paper, recall where the data came from. We made sets that suit pairs. On the
# real sets of chapter 13, the same comparison with the control was a tie.
#
# </details>
#
# ## Further reading
#
# - Demšar, "Statistical comparisons of classifiers over multiple data sets", *Journal of Machine
#   Learning Research*, 2006. It made Friedman's test and the diagram standard.
# - Benavoli, Corani and Mangili, "Should we really use post-hoc tests based on mean-ranks?",
#   *Journal of Machine Learning Research*, 2016. Why the pairs get the signed-rank test.
# - Holm, "A simple sequentially rejective multiple test procedure", *Scandinavian Journal of
#   Statistics*, 1979.
#
# ## Next
#
# That ends part one. The kernel did the work, LOMP on a random code did harm, and a plain forest is
# still hard to beat. Each of those points to a change.
# [Chapter 15](15_out_of_fold_predictions.ipynb) begins on a better estimator.
