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
# answer to one question: among all these models, which are really better than which?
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
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from slem._core.types import Matrix
from slem._protocol.latex import MEAN_RANK, PaperTable, with_best, with_marks
from slem._protocol.results import (
    NO_VERDICT,
    check_table,
    contests,
    direction,
    left_out,
    mean_scores,
    ranked_pairs,
    too_few_sets,
    warn_left_out,
)
from slem.evaluation import _sets_needed, compare, outcome, signed_rank_test, signed_ranks, t_tests

# %%
from itertools import combinations

import matplotlib.pyplot as plt

from figures import evaluation as draw
from figures.slider import slider
from figures.style import panels
from slem.baselines import BinaryRelevance, ChainEnsemble
from slem.datasets import load_penguins

# %% [markdown]
# ## Your models, your metric
#
# `compare` takes any scikit-learn classifier of several targets. One of a single target, such as
# LightGBM's, goes inside `BinaryRelevance`. A metric is any function of the true and the predicted
# labels for which more is better. This one is the accuracy on whichever target is hardest.

# %%
from sklearn.linear_model import LogisticRegression


def worst_target(Y_true, Y_pred):
    return (np.asarray(Y_true) == np.asarray(Y_pred)).mean(axis=0).min()


models = {"Logistic": BinaryRelevance(LogisticRegression()), "ECC": ChainEnsemble()}
scoring = {"worst_target": worst_target}
live = compare(models, {"Penguins": load_penguins()}, scoring=scoring, progress=False)
live.groupby("model", sort=False)[["hamming_score", "worst_target"]].mean().round(2)

# %% [markdown]
# The new column shows what the Hamming score averages away, and everything below works on it too. But
# one data set does not make a paper, so we turn to [chapter 13](13_does_the_paper_hold.ipynb)'s recorded
# scores, for six models that finished on every set.

# %%
sets = pd.read_csv("../data/results/datasets.csv", index_col="dataset").sort_values("rows")
sets = sets.drop(sets.index + "-rebuilt", errors="ignore")
six = ["SLEM orthogonal", "SLEM", "gMML", "BR", "Forest", "Majority"]
recorded = pd.read_csv("../data/results/folds.csv", index_col=["dataset", "model"])
results = recorded.loc[list(sets.index), six, :].reset_index().assign(n_train=9, n_test=1)

# %% [markdown]
# ## Ranks, not means
#
# It is tempting to average each model's scores over the data sets. Try it on three models and four sets.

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
# `summary` puts that [mean rank](glossary.md#mean-rank) under the usual table of scores. With `versus`,
# it also marks where one model, usually yours, wins or loses chapter 12's corrected t-test.


# %% tags=["export"]
def summary(results: pd.DataFrame, metric: str, *, versus: str | None = None) -> pd.DataFrame:
    """Make a paper's table: each model's mean ± standard deviation over the folds, and its rank.

    Parameters
    ----------
    results : DataFrame
        As `compare` returns it.
    metric : str
        A column of scores. More is better, except for `seconds` and `cpu_seconds`.
    versus : str or None, default=None
        A model to test against each other one, by the corrected t-test at 0.05. A cell gets • where
        this model is better and ◦ where it is worse, and a last row has its "win/tie/loss".

    Returns
    -------
    DataFrame of text
        One row a data set and one column a model, then a row "mean rank", where 1 is best. A model
        that lacks a fold's score has "no verdict" on that set, and a warning says why. The ranks
        leave out a model that finished no set, and then each set that another did not finish.
        Its `to_latex()` gives a booktabs table with names escaped and each row's best in bold.
    """
    check_table(results, [metric])
    models, rows = results["model"].unique().tolist(), []
    for contest in contests(results, models, metric):
        mean, spread = contest.scores.mean(), contest.scores.std()
        text = mean.map("{:.3f}".format) + spread.map(" ± {:.3f}".format).where(spread.notna(), "")
        rows.append(with_best(contest.dataset, text, direction(metric) * mean.round(3)))
    means, reason = mean_scores(results, metric)
    ranks = means.rank(axis=1, ascending=False).mean().reindex(models)
    rows.append(with_best(MEAN_RANK, ranks.map("{:.2f}".format), -ranks.round(2)))
    warn_left_out("the mean ranks", reason)
    table = PaperTable(rows, dtype=object).rename_axis(columns=None)
    if versus is None:
        return table
    tests = t_tests(results, versus, corrected=True, metrics=[metric])
    warn_left_out("the marks", left_out(tests["reason"]))
    return with_marks(table, tests, versus)


# %%
table = summary(results, "hamming_score", versus="SLEM orthogonal")
table

# %% [markdown]
# The number after ± is the scatter between folds, and a poor guide to a difference. On Oes10 the first
# model and BR overlap, yet BR is reliably ahead. On Solar_flare, SLEM is 0.2 behind, and that is a tie.
#
# `to_latex` prints any of these tables for a paper, or writes it to a path. It escapes the names and sets
# each row's best in bold, and needs only `\usepackage{booktabs}`. Here is a corner of ours.

# %%
print(table.iloc[[2, 3, -2, -1], :2].to_latex())

# %% [markdown]
# ## Is there any difference at all?
#
# Suppose that all six models were equally good. Then each set would hand out its ranks at random, and
# they would average 3.5. So keep a running total for each model, of its rank less that middle rank.

# %%
ranks = results.pivot_table("hamming_score", "dataset", "model", sort=False)
ranks = ranks.round(7).rank(axis=1, ascending=False)  # rounded, so that equal scores tie
rng = np.random.default_rng(0)
dealt = pd.DataFrame(rng.permuted(ranks.to_numpy(), axis=1), columns=ranks.columns)
draw.rank_totals({"ranks dealt at random": dealt, "the real ranks": ranks})


# %% [markdown]
# Random steps mostly cancel, while the steps of a model that is always ahead, or behind, pile up.
# [Friedman's test](glossary.md#friedman-test) measures how far the totals fan out. Here it is for the
# tiny case, whose middle rank is 2.
#
# | Model | Its ranks less 2 | Total | Square of the total | Total of the squares |
# |---|---|---|---|---|
# | first | −1, −1, −1, 0 | −3 | 9 | 3 |
# | second | 0, 1, 0, −1 | 0 | 0 | 2 |
# | third | 1, 0, 1, 1 | 3 | 9 | 3 |
# | all | | | **18** | **8** |
#
# For random steps the last two columns are equal on average, because the cross terms in the square of a
# total cancel. So their ratio should be about 1, and here it is 18/8. Friedman's statistic is that
# ratio times the number of models less one, which makes 4.5. With $\mathrm{step}_{ij}$ for model $j$'s
# rank on set $i$, less the middle rank,
#
# $$ \chi^2_\text{Friedman} = (n_\text{models} - 1) \,
#    \frac{\sum_j \big( \sum_i \mathrm{step}_{ij} \big)^2}{\sum_j \sum_i \mathrm{step}_{ij}^2} . \tag{14.1} $$
#
# By luck alone it roughly follows the $\chi^2$ distribution with $n_\text{models} - 1$ degrees of freedom,
# which gives the [p-value](glossary.md#p-value).


# %% tags=["export"]
def _friedman(ranks: Matrix) -> float:
    """Return the p-value of equation 14.1, for ranks with one row a data set."""
    freedom = ranks.shape[1] - 1
    steps = ranks - (ranks.shape[1] + 1) / 2
    if not steps.any():
        return 1.0  # every set is a dead heat
    statistic = freedom * np.sum(steps.sum(axis=0) ** 2) / np.sum(steps**2)
    return float(stats.chi2.sf(statistic, freedom))


# %%
theirs = stats.friedmanchisquare(*tiny.to_numpy().T)
assert np.isclose(_friedman(tiny_ranks.to_numpy()), theirs.pvalue)
print(f"tiny case: statistic {theirs.statistic:.1f}, p = {theirs.pvalue:.2f}")
print(f"at random: p = {_friedman(dealt.to_numpy()):.2f}")
print(f"real:      p = {_friedman(ranks.to_numpy()):.0e}")

# %% [markdown]
# The tiny case could be luck. Our six models are not all alike, but this test does not say which differ.
#
# ## Which pairs differ?
#
# Chapter 13's [signed-rank test](glossary.md#signed-rank-test) compares two models. But six models make
# fifteen pairs, and each test has its own chance of a false alarm. How often does at least one of them
# go off, when all six models are the same?

# %%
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
# The promise of at most 5% now holds for the whole study. `rank_tests` runs both steps. If even a clean
# sweep could not pass Holm's first bar, it gives no verdict.


# %% tags=["export"]
def _test_pairs(means: pd.DataFrame, pairs: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Run Friedman's test on all models' means, and Holm-corrected tests on the pairs."""
    friedman_p = _friedman(means.rank(axis=1).to_numpy())
    leads = [means[pair.model] - means[pair.rival] for pair in pairs.itertuples()]
    p = np.array([signed_rank_test(d) for d in leads])
    tests = pd.DataFrame({"friedman_p": friedman_p, "p": p, "holm_p": _holm(p)}, pairs.index)
    tests["outcome"] = [
        outcome(signed_ranks(d).sum(), max(friedman_p, holm_p), alpha)
        for d, holm_p in zip(leads, tests["holm_p"], strict=True)
    ]
    return tests


# %% tags=["export"]
def rank_tests(results: pd.DataFrame, metric: str, *, alpha: float = 0.05) -> pd.DataFrame:
    """Compare all models over the data sets: Friedman's test, then Holm-corrected pairs.

    Each pair gets Wilcoxon's signed-rank test on its means over the folds. `results`, `metric` and
    what is left out are as for `summary`. `alpha` is the level for all pairs together.

    Returns
    -------
    DataFrame
        One row for each pair, with the better-ranked as `model` and the other as `rival`: their
        mean `model_rank` and `rival_rank`, the `friedman_p` of all models, the pair's own `p`, its
        corrected `holm_p`, and the `outcome` for `model`. It is a "tie" unless both `friedman_p`
        and `holm_p` are below alpha. It is "no verdict" if a model was left out, or if there are
        too few data sets for any pair to differ. `reason` says why, and how many are needed.
    """
    check_table(results, [metric], alpha)
    means, reason = mean_scores(results, metric)
    pairs = ranked_pairs(results, means.rank(axis=1, ascending=False).mean())
    tests = _test_pairs(means, pairs.dropna(), alpha)
    first_bar = alpha / (len(tests) or len(pairs))
    too_few = too_few_sets(len(means), _sets_needed(first_bar))
    table = PaperTable(pairs.join(tests))
    table["outcome"] = NO_VERDICT if too_few else table["outcome"].fillna(NO_VERDICT)
    return table.assign(reason=left_out([too_few, reason]))


# %%
tests = rank_tests(results, "hamming_score")
draw.holm_steps(tests["p"], alpha=0.05)

# %% [markdown]
# The staircase is Holm's bar. The hollow points under the dashed line are wins that an uncorrected table
# would have claimed as well.
#
# ## The diagram
#
# The library scikit-posthocs draws a [critical-difference diagram](glossary.md#critical-difference-diagram)
# from a position for each model and a square table of p-values. The usual position is the mean rank. But
# models with tied ranks then hang from one line, and seem to share each other's results. Two of ours
# nearly do, so we space the models evenly, and put the mean ranks in the labels.

# %%
from scikit_posthocs import critical_difference_diagram


def diagram(tests):
    mirrored = tests.assign(model=tests["rival"], rival=tests["model"])
    both = pd.concat([tests, mirrored.assign(model_rank=tests["rival_rank"])])
    both["p"] = both[["friedman_p", "holm_p"]].max(axis=1)
    ranks = both.groupby("model")["model_rank"].first().sort_values()
    label = {name: f"{name} ({rank:.2f})" for name, rank in ranks.items()}
    p = both.replace(label).pivot(index="model", columns="rival", values="p").fillna(1)
    places = ranks.rank(method="first").rename(label)

    _, ax = panels(
        height=2.4, alt=f"Models by mean rank, with bars on ties: {', '.join(places.index)}."
    )
    critical_difference_diagram(places, p, ax=ax, **draw.diagram_style(places.index))
    ax.set_xticks([])
    plt.show()


diagram(tests)

# %% [markdown]
# The best is on the left. The dots on one blue bar mark models that the tests **cannot** tell apart, so
# two models differ if they share no bar. The first two beat SLEM, for example, and BR does not.
#
# ## Where it fails: too many models, too few sets
#
# The more pairs share the 5%, the less each can show. Here are just three of the six models.

# %%
among = {n: rank_tests(results.query(f"model in {six[:n]}"), "hamming_score") for n in range(3, 7)}
diagram(among[3])

# %% tags=["slider", "nbval-ignore-output"]
slider(lambda n_models: diagram(among[n_models]), "models", list(among), start=3)

# %% [markdown]
# Among three, `SLEM orthogonal` beats gMML. Among six they shared a bar, with the very same scores.
#
# In the end nothing can pass: the smallest possible p-value, $2 / 2^{n_\text{sets}}$, must be below Holm's
# first bar. So we know before running anything how many sets it takes for *any* pair to differ.

# %%
for n_models in (2, 3, 6, 10, 15):
    n_pairs = n_models * (n_models - 1) // 2
    print(f"{n_models:2} models need at least {_sets_needed(0.05 / n_pairs):2} data sets")

eight = results[results["dataset"].isin(sets.index[:8])]
print(*rank_tests(eight, "hamming_score").loc[0, ["outcome", "reason"]], sep=": ")

# %% [markdown]
# Choose the models and the metric before you look at the scores. Dropping rivals afterwards until a bar
# breaks is multiple testing again, only hidden. Ranks also forget sizes, so print the table beside the
# diagram.
#
# ## What you learned
#
# | To get | Call |
# |---|---|
# | scores on every fold, with your own metrics | `compare(models, datasets, scoring=...)` |
# | the table of means, marks and ranks | `summary(results, metric, versus=model).to_latex()` |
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
# - Benavoli, Corani and Mangili, "Should we really use post-hoc tests based on mean-ranks?", *Journal of
#   Machine Learning Research*, 2016. Why the pairs get the signed-rank test.
# - Holm, "A simple sequentially rejective multiple test procedure", *Scandinavian Journal of
#   Statistics*, 1979.
#
# ## Next
#
# The random matrix hurt, the kernel did the work, and a plain forest is still hard to beat. Each of
# those points to a change. [Chapter 15](15_out_of_fold_predictions.ipynb) begins on a better estimator.
