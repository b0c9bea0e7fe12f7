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
# answer to one question: among all these models, which are really better than which? Testing every
# pair in turn will not do, and this chapter shows why.
#
# **After this chapter you can**
#
# - add a metric of your own to a comparison;
# - rank many models over many data sets, and test the ranks;
# - keep many tests from producing a false winner;
# - go from `compare` to a LaTeX table and a critical-difference diagram in a few lines.
#
# We add to `slem.evaluation`:

# %% [markdown] tags=["synopsis"]
# For a paper, `summary` makes the table of means and ranks, and `rank_tests` compares all models at
# once: Friedman's test, then every pair with Holm's correction.

# %% tags=["export"]
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from slem._core.types import Matrix
from slem._protocol.latex import MEAN_RANK, Best, PaperTable
from slem._protocol.results import (
    NO_VERDICT,
    check_rivals,
    check_table,
    contests,
    direction,
    left_out,
    mean_scores,
    warn_left_out,
)
from slem.evaluation import compare, outcome, signed_rank_test, signed_ranks

# %%
import matplotlib.pyplot as plt

from figures import evaluation as draw
from figures.slider import slider
from figures.style import BLUE, panels
from slem.baselines import BinaryRelevance, ChainEnsemble
from slem.datasets import load_penguins

# %% [markdown]
# ## Your models, your metric
#
# `compare` takes any scikit-learn classifier of several targets, so your own needs only `fit`,
# `predict` and `BaseEstimator` as its parent. A classifier of one target, such as LightGBM's or
# XGBoost's, goes inside `BinaryRelevance`.
#
# Your field may also have its own metric. Any function of the true and the predicted labels will do,
# as long as more is better. This one is the accuracy on whichever target is hardest.

# %%
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression


def worst_target(Y_true, Y_pred):
    return (np.asarray(Y_true) == np.asarray(Y_pred)).mean(axis=0).min()


models = {
    "Majority": DummyClassifier(),
    "Logistic": BinaryRelevance(LogisticRegression()),
    "ECC": ChainEnsemble(),
}
scoring = {"worst_target": worst_target}
live = compare(models, {"Penguins": load_penguins()}, scoring=scoring, progress=False)
live.groupby("model", sort=False)[["hamming_score", "worst_target"]].mean().round(2)

# %% [markdown]
# The new column shows what the Hamming score averages away: one of the three targets is much harder
# than the others. Everything below works on such a column too.
#
# One data set does not make a paper. From here on we use chapter 13's recorded scores, for six models
# that finished on every set. [Its key](13_does_the_paper_hold.ipynb) explains their names.

# %%
sets = pd.read_csv("../data/results/datasets.csv", index_col="dataset").sort_values("rows")
sets = sets.drop(sets.index + "-rebuilt", errors="ignore")
six = ["SLEM", "SLEM orthogonal", "BR", "gMML", "Forest", "Majority"]
recorded = pd.read_csv("../data/results/folds.csv", index_col=["dataset", "model"])
results = recorded.loc[list(sets.index), six, :].reset_index()

# %% [markdown]
# ## Ranks, not means
#
# It is tempting to average each model's scores over the data sets. Try it on three models and four
# sets.

# %%
tiny = pd.DataFrame(
    [[0.91, 0.90, 0.89], [0.82, 0.80, 0.81], [0.73, 0.72, 0.71], [0.30, 0.60, 0.20]],
    columns=["first", "second", "third"],
)
tiny_ranks = tiny.rank(axis=1, ascending=False)
pd.DataFrame({"mean score": tiny.mean(), "mean rank": tiny_ranks.mean()}).T.round(2)

# %% [markdown]
# The second model has the best mean score, although the first beats it on three sets of four. One set
# with large differences has outvoted the rest. So give each set the same voice: rank the models on it
# from 1, the best, and average the ranks. Equal scores share the mean of their ranks.
#
# `summary` puts that [mean rank](glossary.md#mean-rank) under the usual table of means and standard
# deviations.


# %% tags=["export"]
def summary(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Make a paper's table: each model's mean ± standard deviation over the folds, and its rank.

    Parameters
    ----------
    results : DataFrame
        As `compare` returns it.
    metric : str
        A column of scores. More is better, except for `seconds` and `cpu_seconds`.

    Returns
    -------
    DataFrame of text
        One row a data set and one column a model, then a row "mean rank", where 1 is best. A model
        that lacks a fold's score has "no verdict" on that set, and a warning says why. The ranks
        leave out a model that finished no set, and then each set that another did not finish.
        Its `to_latex()` gives a booktabs table with names escaped and each row's best in bold.
    """
    check_table(results, [metric])
    models, rows = results["model"].unique().tolist(), {}
    for contest in contests(results, models, metric):
        mean, spread = contest.scores.mean(), contest.scores.std()
        text = mean.map("{:.3f}".format) + spread.map(" ± {:.3f}".format).where(spread.notna(), "")
        rows[contest.dataset] = _mark(text, direction(metric) * mean.round(3))
    means, reason = mean_scores(results, metric)
    ranks = means.rank(axis=1, ascending=False).mean().reindex(models)
    rows[MEAN_RANK] = _mark(ranks.map("{:.2f}".format), -ranks.round(2))
    warn_left_out("the mean ranks", reason)
    return PaperTable(list(rows.values()), list(rows), models, dtype=object)


def _mark(text: pd.Series, merit: pd.Series) -> list[str]:
    """Mark the cells of a row that have the highest merit, and blank out those that have none."""
    return [
        NO_VERDICT if np.isnan(value) else Best(cell) if value == merit.max() else cell
        for cell, value in zip(text, merit, strict=True)
    ]


# %%
table = summary(results, "hamming_score")
table

# %% [markdown]
# The number after ± is the scatter between folds. It is not the error of the mean, and two entries that
# overlap can still differ reliably, because the folds are paired. For that we need tests.
#
# ## Is there any difference at all?
#
# Suppose that all $n_\text{models}$ models are equally good. Then each set hands out its ranks at random,
# and every mean rank should be near the middle one, $(n_\text{models} + 1) / 2$.
# [Friedman's test](glossary.md#friedman-test) measures how far they stray.
#
# Write $\mathrm{rank}_{ij}$ for model $j$'s rank on set $i$, less that middle rank. Add up each model's
# over the sets. By chance the terms mostly cancel; for a model that is always ahead they pile up. So
# compare the squares of the sums with the sum of the squares:
#
# $$ \chi^2_\text{Friedman} = (n_\text{models} - 1) \,
#    \frac{\sum_j \big( \sum_i \mathrm{rank}_{ij} \big)^2}{\sum_j \sum_i \mathrm{rank}_{ij}^2} . \tag{14.1} $$
#
# With random ranks the cross terms of each square average zero, so the fraction is about 1. The whole
# then roughly follows a $\chi^2$ distribution with $n_\text{models} - 1$ degrees of freedom, which gives
# the [p-value](glossary.md#p-value).
#
# In the tiny case the middle rank is 2. The three sums are −3, 0 and 3, and each of the four sets adds
# $1 + 0 + 1$ to the denominator. That makes $2 \cdot 18 / 8 = 4.5$.


# %% tags=["export"]
def _friedman(ranks: Matrix) -> float:
    """Return the p-value of equation 14.1, for ranks with one row a data set."""
    freedom = ranks.shape[1] - 1
    centred = ranks - (ranks.shape[1] + 1) / 2
    if not centred.any():
        return 1.0  # every set is a dead heat
    statistic = freedom * np.sum(centred.sum(axis=0) ** 2) / np.sum(centred**2)
    return float(stats.chi2.sf(statistic, freedom))


# %%
theirs = stats.friedmanchisquare(*tiny.to_numpy().T)
assert np.isclose(_friedman(tiny_ranks.to_numpy()), theirs.pvalue)
print(f"SciPy: statistic {theirs.statistic:.1f}, p = {theirs.pvalue:.2f}")

# %% [markdown]
# Four sets are too few to tell, so here we would stop. If the test does find a difference, it does not
# say between whom.
#
# ## Which pairs differ?
#
# Chapter 13's [signed-rank test](glossary.md#signed-rank-test) compares two models. But six models make
# fifteen pairs, and each test has its own chance of a false alarm. How often does at least one of them
# go off, when all six models are the same?

# %%
rng = np.random.default_rng(0)
equal = rng.normal(size=(6, 1000, 11))  # model, study, data set
pair_tests = [stats.wilcoxon(a, b, axis=1) for a, b in combinations(equal, 2)]
null_p = np.column_stack([test.pvalue for test in pair_tests])
print(f"one given pair has a false winner in {np.mean(null_p < 0.05):.0%} of the studies")
print(f"some pair has one in {np.mean(null_p.min(axis=1) < 0.05):.0%}")

# %% [markdown]
# About a third of such studies would have something to announce. This is the problem of
# [multiple testing](glossary.md#multiple-testing).
#
# The blunt cure is to share the 5% out. With $n_\text{tests}$ tests, demand a p-value below
# $0.05 / n_\text{tests}$ of each. [Holm's method](glossary.md#holm-correction) is as safe and finds more.
# Hold only the *smallest* p-value to that bar. If it passes, that pair is settled, and one test fewer is
# left to share the 5%. Go on until one fails, and stop there.
#
# Instead of lowering the bar we can raise the p-values, so that the reader compares them with 0.05 as
# usual. For the $i$th smallest:
#
# $$ p^\text{Holm}_{(i)} = \max_{j \le i} \; (n_\text{tests} - j + 1) \; p_{(j)} , \tag{14.2} $$
#
# and at most 1. The maximum is the rule to stop. By hand, 0.01, 0.03 and 0.04 are multiplied by 3, 2
# and 1. That gives 0.03, 0.06 and 0.04, and the last is lifted to 0.06.


# %% tags=["export"]
def _holm(p_values: ArrayLike) -> Matrix:
    """Return Holm's corrected p-values (equation 14.2), in the order given."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    raised = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(raised, 1)[np.argsort(order)]


# %%
print(_holm([0.01, 0.03, 0.04]).round(2))
false_alarms = np.mean([_holm(p).min() < 0.05 for p in null_p])
print(f"with Holm's correction, some pair has a false winner in {false_alarms:.0%}")

# %% [markdown]
# The promise of at most 5% now holds for the whole study. `rank_tests` runs both steps.


# %% tags=["export"]
def rank_tests(results: pd.DataFrame, metric: str, *, alpha: float = 0.05) -> pd.DataFrame:
    """Compare all models over the data sets: Friedman's test, then Holm-corrected pairs.

    Each pair gets Wilcoxon's signed-rank test on its means over the folds. The models and data sets
    are those that `summary` ranks.

    Parameters
    ----------
    results : DataFrame
        As `compare` returns it.
    metric : str
        A column of scores, as for `summary`.
    alpha : float, default=0.05
        The significance level, for all pairs together.

    Returns
    -------
    DataFrame
        One row for each pair, with the better-ranked as `model` and the other as `rival`: their
        mean `model_rank` and `rival_rank`, the `friedman_p` of all models, the pair's own `p`, its
        corrected `holm_p`, and the `outcome` for `model`. It is a "tie" unless both `friedman_p`
        and `holm_p` are below alpha. `reason` says what was left out and why. A pair with a model
        that was left out, or with fewer than two data sets, has "no verdict".
    """
    check_table(results, [metric], alpha)
    first = results["model"].iloc[0]
    models = [first, *check_rivals(results, first, None)]
    means, reason = mean_scores(results, metric)
    ranks = means.rank(axis=1, ascending=False)
    place = ranks.mean().reindex(models).sort_values(kind="stable")
    table = pd.DataFrame(combinations(place.index, 2), columns=["model", "rival"])
    table["model_rank"], table["rival_rank"] = table["model"].map(place), table["rival"].map(place)
    table[["friedman_p", "p", "holm_p"]], table["outcome"] = np.nan, NO_VERDICT
    if len(means) < 2:
        too_few = "ranks need at least two data sets that all models finished"
        return table.assign(reason=left_out([too_few, reason]))

    tested = table["rival_rank"].notna()
    pairs = zip(table["model"][tested], table["rival"][tested], strict=True)
    leads = [means[model] - means[rival] for model, rival in pairs]
    friedman_p, p = _friedman(ranks.to_numpy()), [signed_rank_test(d) for d in leads]
    table.loc[tested, "friedman_p"], table.loc[tested, "p"] = friedman_p, p
    table.loc[tested, "holm_p"] = _holm(p)
    table.loc[tested, "outcome"] = [
        outcome(signed_ranks(d).sum(), max(friedman_p, holm_p), alpha)
        for d, holm_p in zip(leads, _holm(p), strict=True)
    ]
    return table.assign(reason=reason)


# %%
tests = rank_tests(results, "hamming_score")
print(f"Friedman: p = {tests['friedman_p'].iloc[0]:.0e}")
print((tests["p"] < 0.05).sum(), "pairs differ by their own p-value,", end=" ")
print((tests["outcome"] != "tie").sum(), "after Holm's correction")
tests[["model", "rival", "p", "holm_p", "outcome"]].round(3)

# %%
draw.holm_steps(tests["p"], alpha=0.05)

# %% [markdown]
# The models are certainly not all alike. The staircase is Holm's bar, and the hollow points between it
# and the dashed line are the wins that an uncorrected table would have claimed as well.
#
# ## The table and the figure
#
# `to_latex` turns the summary into a table that you can paste into a paper, or write to a file by
# giving it a path. It escapes names such as `Solar_flare`, and sets each row's best in bold. Your
# document needs `\usepackage{booktabs}`. To fit this page we print two of the columns.

# %%
two = summary(results.query("model in ['SLEM', 'Forest']"), "hamming_score")
print(two.to_latex(caption="Hamming score over ten folds.", label="tab:hamming"))

# %% [markdown]
# The usual picture of the tests is a
# [critical-difference diagram](glossary.md#critical-difference-diagram). The library scikit-posthocs
# draws one from the mean ranks and a square table of p-values.

# %%
from scikit_posthocs import critical_difference_diagram


def diagram(tests):
    swapped = tests.assign(model=tests["rival"], rival=tests["model"])
    both = pd.concat([tests, swapped.assign(model_rank=tests["rival_rank"])])
    ranks = both.groupby("model")["model_rank"].first()
    both["p"] = both[["friedman_p", "holm_p"]].max(axis=1)
    p = both.pivot(index="model", columns="rival", values="p").fillna(1)

    order = ", ".join(ranks.sort_values().index)
    _, ax = panels(height=2.4, alt=f"Models on an axis of mean rank, best first: {order}.")
    bars = {"color": BLUE, "linewidth": 3, "marker": "o"}
    lines = dict.fromkeys(ranks.index, "black")
    critical_difference_diagram(
        ranks, p, ax=ax, color_palette=lines, crossbar_props=bars, elbow_props={"lw": 0.8}
    )
    plt.show()


diagram(tests)

# %% [markdown]
# Each model hangs from its mean rank, with the best on the left. The dots on one blue bar mark models that
# the tests **cannot** tell apart. Two models differ if they have dots on no common bar. A bar may pass a
# model by: SLEM ties with the majority class, while gMML, which lies between them, beats it.
#
# Each data set costs time. Would fewer have done? The slider keeps only the smallest ones.


# %% tags=["slider", "nbval-ignore-output"]
def show(n_sets):
    fewer = results[results["dataset"].isin(sets.index[:n_sets])]
    diagram(rank_tests(fewer, "hamming_score"))


slider(show, "data sets", [5, 7, 9, 10, 11], start=11)

# %% [markdown]
# Up to nine sets, one bar covers everything. Not even the majority class can be told from the best.
#
# ## Where it fails: too many models, too few sets
#
# That was no accident. The smallest p-value that the signed-rank test can give is $2 / 2^{n_\text{sets}}$,
# and Holm multiplies it by the number of pairs. So we can say, before running anything, how many data
# sets it takes for *any* pair to differ.

# %%
for n_models in (2, 3, 6, 10, 15):
    n_pairs = n_models * (n_models - 1) // 2
    needed = next(n for n in range(1, 30) if n_pairs * 2 / 2**n < 0.05)
    print(f"{n_models:2} models need at least {needed:2} data sets")

# %% [markdown]
# With ten more models in the table, our eleven sets could show nothing at all. Choose the models, and
# the metric, before you look at the scores. Dropping rivals afterwards until a bar breaks is multiple
# testing again, only hidden.
#
# Ranks also forget sizes: a lead of 0.001 counts as much as one of 0.1. So print the table beside the
# diagram. And a mean rank depends on who else took part, which is why the pairs are tested on their own
# scores and not on their ranks.
#
# ## What you learned
#
# | To get | Call |
# |---|---|
# | scores on every fold, with your own metrics | `compare(models, datasets, scoring=...)` |
# | the table of means and ranks | `summary(results, metric).to_latex()` |
# | your model against each rival, set by set | `win_tie_loss(results, model, corrected=True)` |
# | all models over all sets | `rank_tests(results, metric)`, and the diagram |
#
# - Mean ranks give each data set the same voice. Friedman's test asks whether they differ at all.
# - Many tests give false winners. Holm's correction keeps the risk at 5% for all of them together.
# - The price is that many models need many data sets.
#
# ## Quick questions
#
# **Q14.1** Friedman's test gives a tiny p-value, and your model has the best mean rank. What has
# been shown?
#
# <details class="choice"><summary>Your model is better than each of the others</summary>
#
# **Wrong.** One hopeless baseline is enough to make the p-value tiny. Only the pairs can say who beats
# whom.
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
# **Q14.2** A bar in the diagram joins two models. What does it mean?
#
# <details class="choice"><summary>These data sets cannot tell them apart</summary>
#
# **Right.** With few sets, even very different models share a bar.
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
# **Wrong.** With nine sets, one bar joined the forest and the majority class.
#
# </details>
#
# **Q14.3** You add five more baselines. What happens to the test of your model against the forest?
#
# <details class="choice"><summary>Nothing, since their scores are the same</summary>
#
# **Wrong.** The pair's own p-value stays, but the corrected one depends on how many pairs there are.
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
# **14.1** Four tests give the p-values 0.04, 0.001, 0.02 and 0.03. Which pass Holm's method at 0.05?
#
# <details><summary>Answer</summary>
#
# In order they are multiplied by 4, 3, 2 and 1, which gives 0.004, 0.06, 0.06 and 0.04. The second
# fails, so we stop there, and only 0.001 passes.
#
# ```python
# print(_holm([0.04, 0.001, 0.02, 0.03]).round(3))
# ```
#
# </details>
#
# **14.2** CP was infeasible on one set. What happens to the ranks if it joins the table?
#
# <details><summary>Answer</summary>
#
# Ranks among six models and among seven are not comparable, so that set is left out for *all* models,
# and `reason` says so. Mention it in your caption: a set on which a rival fails is rarely a typical one.
#
# ```python
# seven = recorded.loc[list(sets.index), [*six, "CP"], :].reset_index()
# print(rank_tests(seven, "hamming_score")["reason"].iloc[0])
# ```
#
# </details>
#
# ## Further reading
#
# - Demšar, "Statistical comparisons of classifiers over multiple data sets", *Journal of Machine
#   Learning Research*, 2006. It brought Friedman's test and the diagram to machine learning.
# - Benavoli, Corani and Mangili, "Should we really use post-hoc tests based on mean-ranks?", *Journal of
#   Machine Learning Research*, 2016. Why the pairs get the signed-rank test.
# - Holm, "A simple sequentially rejective multiple test procedure", *Scandinavian Journal of
#   Statistics*, 1979.
#
# ## Next
#
# The random matrix hurt, the kernel did the work, and a plain forest is still hard to beat. Each of
# those points to a change. [Chapter 15](15_held_out_scores.ipynb) begins on a better estimator.
