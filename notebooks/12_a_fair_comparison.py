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
# # 12. A fair comparison
#
# We have built SLEM and its rivals. Score two of them on the same data, and one will come out ahead.
# Is it better, or was it lucky? This chapter builds the paper's way of deciding, and then catches it
# declaring winners where there are none.
#
# **After this chapter you can**
#
# - compare models on many data sets with one call, and leave it running;
# - keep the test rows truly unseen, also when one subject has several rows;
# - work a paired t-test by hand, and correct it for the overlap between folds.
#
# We begin `slem.evaluation`:

# %% [markdown] tags=["synopsis"]
# The paper's experimental protocol: cross-validate several models on several data sets, and count
# wins, ties and losses by paired t-tests.

# %% tags=["export"]
import os
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse, stats

from slem._core.types import Codes, Features, Labels
from slem._preprocessing import make_preprocessor
from slem._protocol.fitting import fit_and_predict, with_seed
from slem._protocol.latex import PaperTable
from slem._protocol.problems import as_problems, check_models, take
from slem._protocol.results import (
    METRICS,
    NO_VERDICT,
    check_rivals,
    check_table,
    contests,
    direction,
    left_out,
    tally,
    warn_left_out,
)
from slem._protocol.run import run_folds
from slem._protocol.scoring import Scoring, check_scoring, extra_scores
from slem.metrics import SCORERS

# %% tags=["export"]
__all__ = [
    "compare",
    "plot_confusion",
    "rank_tests",
    "report",
    "summary",
    "t_tests",
    "wilcoxon_tests",
    "win_tie_loss",
]

# %%
from sklearn.model_selection import KFold, RepeatedKFold

from figures import evaluation as draw
from figures.slider import slider
from slem import SLEMClassifier
from slem.baselines import GMML, BayesianChain, BinaryRelevance, ClassPowerset
from slem.datasets import load_penguins

# %% [markdown]
# ## The protocol
#
# [Cross-validation](glossary.md#cross-validation) deals the rows into parts, and each part is the test
# set once, for a model trained on all the others. Each such round is a [fold](glossary.md#fold). The
# paper has ten; here are five, on twenty rows.

# %%
draw.folds(list(KFold(5, shuffle=True, random_state=0).split(range(20))))

# %% [markdown]
# Every row is tested once. Notice too how much grey any two folds share. That will matter.
#
# Three rules keep a comparison honest.
#
# - **Every model gets the same folds**, so that an easy fold is easy for all.
# - **Nothing is learnt from the test rows**, not even the range of a feature. So the preprocessing is
#   fitted inside the fold. The authors' files come scaled to $[0, 1]$ over *all* rows. That is a small
#   [leak](glossary.md#leakage), and scaling again inside the fold undoes it.
# - **Each fold has its own seed.** Otherwise one lucky matrix $A$ would be counted ten times.


# %% tags=["export"]
def score_fold(
    model: Any,
    X: Features,
    Y: Labels,
    train: Any,
    test: Any,
    seed: int,
    preprocess: bool,
    groups: Codes | None = None,
    scoring: Scoring | None = None,
) -> dict[str, float]:
    """Fit a copy of the model on the rows `train`, and return its metrics on `test`."""
    X_train, X_test = take(X, train), take(X, test)
    Y_train, Y_test = take(Y, train), take(Y, test)
    if preprocess and not sparse.issparse(X):
        preprocessor = make_preprocessor().fit(X_train)  # the test rows have no say
        X_train, X_test = preprocessor.transform(X_train), preprocessor.transform(X_test)
    fitted, predicted = fit_and_predict(
        with_seed(model, seed), X_train, Y_train, take(groups, train), X_test, Y_test
    )
    scores = {name: SCORERS[name].metric(Y_test, predicted) for name in METRICS}
    return scores | extra_scores(scoring or {}, fitted, X_test, Y_test, predicted)


# %% [markdown]
# `compare` lists one such job for each data set, model and fold, and `run_folds` runs them. If a model
# fails, it records the reason: a score of zero would be a lie, and a missing row would hide the failure.


# %% tags=["export"]
def compare(
    models: Mapping[str, Any],
    datasets: Mapping[str, Any],
    *,
    n_folds: int = 10,
    scoring: Any = None,
    preprocess: bool = True,
    random_state: int = 0,
    cache: str | os.PathLike[str] | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Cross-validate every model on every data set, with the same folds for all models.

    Parameters
    ----------
    models : dict
        From a name to any scikit-learn classifier of several targets. They are copied, not changed.
        One that refuses the classes or the features' names gets numbers or plain names.
    datasets : dict
        From a name to a pair (X, Y), or to a Bunch or dict with `data`, `target`, and optionally
        `folds` (training and test positions) and `groups` (one value a row; a group stays on one
        side of each fold). Gaps in the targets go to the models, and are not judged.
    n_folds : int, default=10
        The number of shuffled folds for a data set that brings no `folds` of its own.
    scoring : dict, list or None, default=None
        More metrics: from a name to a `metric(Y_true, Y_pred)`, a `scorer(model, X, Y)` or the name
        of one of scikit-learn's scorers. More must be better, so negate a loss.
    preprocess : bool, default=True
        Fit `make_preprocessor` on each fold's training rows. A sparse X is never preprocessed.
    random_state : int, default=0
        Seeds the folds. In fold f, each seed that a model leaves unset is `random_state + f`.
    cache : folder or None, default=None
        Keep each finished fold there, and reuse it while the data, the model, the code and the
        libraries stay the same. Empty the folder if you change a file that a model reads.
    n_jobs : int or None, default=None
        The number of folds to run at once, through joblib.
    progress : bool, default=True
        Show a progress bar.

    Returns
    -------
    DataFrame
        One row for each `dataset`, `model` and `fold`: its `seed`, the metrics, `seconds` and
        `cpu_seconds`, `n_train` and `n_test`, and the text of any `warning`. A fold that failed has
        NaN scores and its reason in `error`.
    """
    check_models(models)
    scoring, jobs = check_scoring(scoring), []
    problems = as_problems(datasets, n_folds, random_state)
    for dataset, (X, Y, folds, groups) in problems.items():
        for name, model in models.items():
            for fold, (train, test) in enumerate(folds):
                seed = random_state + fold
                labels = {"dataset": dataset, "model": name, "fold": fold, "seed": seed}
                labels |= {"n_train": len(train), "n_test": len(test)}
                work = model, X, Y, train, test, seed, preprocess, groups, scoring
                jobs.append((labels, work))
    return run_folds(score_fold, jobs, list(scoring), cache, n_jobs, progress)


# %% [markdown]
# In this chapter and the next two, "SLEM" is the published method, whose code has length $s - 1$
# whether or not that loses labels.

# %%
models = {
    "SLEM": SLEMClassifier(n_components="published"),
    "BR": BinaryRelevance(),
    "CP": ClassPowerset(),
    "BCC": BayesianChain(),
    "gMML": GMML(),
}
penguins = {"Penguins": load_penguins()}
live = compare(models, penguins, progress=False)
live.groupby("model", sort=False)[METRICS].mean().round(3)

# %% [markdown]
# That is a poor start for SLEM. The column `warning` says why.

# %%
print(live["warning"].iloc[0].replace(". ", ".\n"))

# %% [markdown]
# This is the loss of labels from chapter 7. It is worst on small problems, so we should not judge by
# the penguins. For a long run, add `cache="some/folder"` and `n_jobs=-1`: an interrupted call then
# carries on from the finished folds. [The manual](../docs/evaluation.md) has the other options.
#
# ## When rows are not strangers
#
# A test row must be *new* to the model. Suppose that each penguin was caught three times, and measured
# a little differently each time. Shuffle those rows, and nearly every test row has a twin among the
# training rows. A model that only copies its nearest neighbour will look wonderful.
#
# The cure is to deal out whole birds. Give the data set `groups`, with one value for each row, and
# `compare` keeps each group on one side of every fold.

# %%
from sklearn.neighbors import KNeighborsClassifier

X, Y = load_penguins(return_X_y=True)
bird = np.repeat(np.arange(len(X)), 3)
slips = np.random.default_rng(0).normal(1, 0.005, size=(len(bird), 4))
thrice = {"data": X.iloc[bird] * slips, "target": Y.iloc[bird]}

ways = {"rows shuffled": thrice, "birds kept whole": {**thrice, "groups": bird}}
pair = {"nearest neighbour": KNeighborsClassifier(1), "BR": BinaryRelevance()}
leaky = compare(pair, ways, progress=False)
leaky.pivot_table("exact_match", "dataset", "model", sort=False).round(2)

# %% [markdown]
# With shuffled rows the nearest neighbour wins by a mile. On birds that it has never met, it is no
# better than BR. No statistical test would have saved us, since the leak is in every fold. Patients with
# several visits and customers with several orders need `groups` too.
#
# ## The paired t-test
#
# Back to the ordinary penguins. BR's mean Hamming score is above gMML's. Could that be luck in the
# choice of test rows? Look at the folds one by one.

# %%
by_fold = live.pivot(index="fold", columns="model", values="hamming_score")
draw.paired_folds(by_fold[["BR", "gMML"]])


# %% [markdown]
# The two lines rise and fall together, because some folds are harder than others. Subtracting one
# from the other removes what they share. That is the *paired* in the name of the
# [paired t-test](glossary.md#paired-t-test).
#
# When is a mean difference convincing? Take two studies of three folds each. Both have a mean of 2.
#
# | Differences | Standard deviation | Standard error | Mean / standard error |
# |---|---|---|---|
# | 1, 2, 3 | 1 | $1 / \sqrt 3 = 0.58$ | 3.46 |
# | −4, 2, 8 | 6 | $6 / \sqrt 3 = 3.46$ | 0.58 |
#
# The first is steady, and the second could be anything. The *standard error* says how much the mean
# itself would vary from study to study: the mean of three independent numbers has a third of their
# variance. The last column is the **t statistic**, the mean's distance from zero in standard errors.
#
# Is 3.46 far? Ask luck. We make up many studies in which neither model is better.

# %%
rng = np.random.default_rng(0)
luck = rng.normal(size=(100_000, 3))  # three differences a study, with a true mean of zero
t_by_luck = luck.mean(axis=1) / (luck.std(axis=1, ddof=1) / np.sqrt(3))
print(f"luck gets as far as 3.46 in {np.mean(abs(t_by_luck) >= 3.46):.1%} of the studies")
draw.lucky_t(t_by_luck, observed=3.46, freedom=2)


# %% [markdown]
# The blue share is the [p-value](glossary.md#p-value). The paper calls a p-value below 0.05 a **win** or
# a **loss**, and anything else a **tie**, so even the steady study is a tie. That does not say that two
# models are equal, only that these folds cannot tell them apart.
#
# In general, for $n_\text{folds}$ differences with mean $\overline{\mathrm{diff}}$ and sample variance
# $\hat\sigma_\text{diff}^2$,
#
# $$ t_\text{paired} = \frac{\overline{\mathrm{diff}}}{\sqrt{\hat\sigma_\text{diff}^2 / n_\text{folds}}} . \tag{12.1} $$
#
# We need not simulate: the curve in the figure is known, as Student's distribution with
# $n_\text{folds} - 1$ *degrees of freedom*. Ignore the argument `overlap` until the last section.


# %% tags=["export"]
def paired_t_test(differences: ArrayLike, overlap: float = 0.0) -> float:
    """Return the two-sided p-value for a mean difference of zero (equations 12.1 and 12.2).

    `overlap` is the ratio of test rows to training rows for the corrected test, else 0.
    """
    d = np.asarray(differences, dtype=float)
    if len(d) < 2 or not d.any():
        return 1.0  # no evidence of a difference
    error = np.sqrt((1 / len(d) + overlap) * d.var(ddof=1))
    return float(2 * stats.t.sf(abs(d.mean()) / error, df=len(d) - 1)) if error else 0.0


def outcome(lead: float, p: float, alpha: float) -> str:
    """Call a lead a win or a loss if it is significant, and a tie if not."""
    return "tie" if p >= alpha else "win" if lead > 0 else "loss"


# %%
print(f"1, 2 and 3:      p = {paired_t_test([1, 2, 3]):.3f}")
p = paired_t_test(by_fold["BR"] - by_fold["gMML"])
assert np.isclose(p, stats.ttest_rel(by_fold["BR"], by_fold["gMML"]).pvalue)
print(f"BR against gMML: p = {p:.3f}")


# %% [markdown]
# That is close to our simulation, and SciPy agrees. BR's lead over gMML counts as a win.
#
# ## Wins, ties and losses
#
# The paper's main table runs this test for each rival, metric and data set, and counts the outcomes.
# `contests` lines up two models' scores fold by fold. What if one of them failed? A tie would flatter
# it, and a loss would invent a score. So there is **no verdict**, and the table says why.


# %% tags=["export"]
def t_tests(
    results: pd.DataFrame,
    model: str,
    rivals: Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    corrected: bool = False,
    metrics: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Test a model against each rival on each data set, by a paired t-test over the folds.

    Parameters
    ----------
    results : DataFrame
        As `compare` returns it.
    model : str
        The name of the model whose wins and losses are counted.
    rivals : list of str or None, default=None
        None is every other model.
    alpha : float, default=0.05
        The significance level.
    corrected : bool, default=False
        Allow for the overlap of the folds' training rows (equation 12.2). The paper does not.
        Without `n_train` and `n_test`, this warns and assumes one round of cross-validation.
    metrics : list of str or None, default=None
        The columns to test. None is the paper's three.

    Returns
    -------
    DataFrame
        One row for each `rival`, `metric` and `dataset`, with the mean `difference` in the model's
        favour, its `p`, and the `outcome`: "win", "tie" or "loss". Equal scores have p = 1. If
        either model lacks a fold's score, or there is only one fold, the outcome is "no verdict",
        p is NaN, and `reason` says why.
    """
    metrics, rows = check_table(results, metrics, alpha), []
    for rival, metric in product(check_rivals(results, model, rivals), metrics):
        for contest in contests(results, [model, rival], metric):
            d = direction(metric) * (contest.scores[model] - contest.scores[rival])
            reason, p, word = contest.reason, np.nan, NO_VERDICT
            if len(d) == 1 and not reason:
                reason = f"{contest.dataset} has only one fold"
            if not reason:
                p = paired_t_test(d, contest.overlap() if corrected else 0)
                word = outcome(d.mean(), p, alpha)
            rows.append((rival, metric, contest.dataset, d.mean(), p, word, reason))
    columns = ["rival", "metric", "dataset", "difference", "p", "outcome", "reason"]
    return PaperTable(rows, columns=columns)


# %% tags=["export"]
def win_tie_loss(
    results: pd.DataFrame,
    model: str,
    rivals: Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    corrected: bool = False,
    metrics: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Count the outcomes of `t_tests` over the data sets. The arguments are the same.

    Returns
    -------
    DataFrame
        One column a rival, and one row a metric, then a row "total". A cell such as "9/1/1" counts
        the model's wins, ties and losses. A test without a verdict is not counted, and a warning
        says why. A cell with nothing to count is "no verdict".
    """
    tests = t_tests(results, model, rivals, alpha=alpha, corrected=corrected, metrics=metrics)
    warn_left_out("the counts", left_out(tests["reason"]))
    tests = pd.concat([tests, tests.assign(metric="total")])
    table = tests.pivot_table("outcome", "metric", "rival", aggfunc=tally, sort=False)
    return PaperTable(table.rename_axis(index=None, columns=None))


# %%
win_tie_loss(live, "SLEM")


# %% [markdown]
# Each cell is SLEM's wins, ties and losses, here over a single data set.
#
# ## Where it fails: the test is optimistic
#
# Equation 12.1 assumed independent differences. They are not: any two folds share most of their
# training rows. If those rows happen to suit one model, they suit it in all ten folds, and the test
# takes that for consistency.
#
# More folds cannot average away the luck that all of them share. Nadeau and Bengio (2003) therefore add
# a term to the variance that does not shrink. Nobody knows its true size, and their guess is the ratio
# of test rows to training rows. That gives the *corrected* test:
#
# $$ t_\text{corrected} = \frac{\overline{\mathrm{diff}}}
#    {\sqrt{\big(1 / n_\text{folds} + n_\text{test} / n_\text{train}\big)\, \hat\sigma_\text{diff}^2}} . \tag{12.2} $$
#
# With ten folds, 1/10 becomes 1/10 + 1/9, so the variance roughly doubles. That ratio is `overlap`.

# %%
print(f"BR against gMML: p = {paired_t_test(by_fold['BR'] - by_fold['gMML'], overlap=1 / 9):.3f}")

# %% [markdown]
# BR's win is now a tie. Which test is right? Take two classifiers that are equally good by construction:
# the same rule, nearest class mean, on two sets of features that are equally informative. Draw many data
# sets, and count how often each test declares a winner. It should do so one time in twenty.

# %%
y = np.tile([-1.0, 1.0], 50)
# The axes are classifier, data set, row and feature.
noisy = rng.normal(size=(2, 2000, 100, 10)) + 0.1 * y[:, None]

accuracy = np.empty((2, 2000, 10))
for fold in range(10):
    test = np.arange(100) // 10 == fold
    plus = noisy[:, :, ~test & (y > 0)].mean(axis=2, keepdims=True)
    minus = noisy[:, :, ~test & (y < 0)].mean(axis=2, keepdims=True)
    side = np.sum((noisy[:, :, test] - (plus + minus) / 2) * (plus - minus), axis=3)
    accuracy[:, :, fold] = np.mean(np.sign(side) == y[test], axis=2)

p_values = {
    name: np.array([paired_t_test(d, overlap) for d in accuracy[0] - accuracy[1]])
    for name, overlap in [("the paper's test", 0), ("the corrected test", 1 / 9)]
}
for name, p in p_values.items():
    print(f"{name} finds a winner in {np.mean(p < 0.05):.0%} of the data sets")
draw.false_alarms(p_values)


# %% [markdown]
# The paper's test raises twice the false alarms that it promises. The corrected one errs on the safe side.
#
# It gets worse if we shuffle and repeat, "for more evidence". Here are BR and CP on the penguins, over
# ten rounds of ten folds. A test finds a winner when its 95% interval for the mean misses zero.

# %%
rounds = RepeatedKFold(n_splits=10, n_repeats=10, random_state=0)
often = {"Penguins": {"data": X, "target": Y, "folds": list(rounds.split(X))}}
repeated = compare({"BR": BinaryRelevance(), "CP": ClassPowerset()}, often, progress=False)


def show(n_rounds):
    first = repeated[repeated["fold"] < 10 * n_rounds]
    scores = first.pivot(index="fold", columns="model", values="sub_exact_match")
    d = (scores["BR"] - scores["CP"]).to_numpy()
    intervals = {}
    for name, overlap in [("the paper's test", 0), ("the corrected test", 1 / 9)]:
        error = np.sqrt((1 / len(d) + overlap) * d.var(ddof=1))
        intervals[name] = stats.t.isf(0.025, len(d) - 1) * error, paired_t_test(d, overlap)
    draw.repeats(d, intervals)


show(10)

# %% [markdown]
# The paper's test is certain, and the corrected one is not. Watch them as the rounds are added.

# %% tags=["slider", "nbval-ignore-output"]
slider(show, "rounds of ten folds", [1, 2, 3, 5, 7, 10])

# %% [markdown]
# The paper's interval shrinks without end, so enough patience turns any difference into a win. But we
# have not met one new penguin. In equation 12.2 the term $n_\text{test} / n_\text{train}$ stays however
# many folds there are, and so the corrected interval stops shrinking.
#
# `t_tests(..., corrected=True)` reads the two sizes from the results. Use it in your own work: the
# plain test is the default only because it is the paper's.
#
# ## What you learned
#
# - A fair comparison gives all models the same folds, learns nothing from the test rows, and redraws
#   whatever is random.
# - Rows of one subject belong on one side of a fold.
# - The paired t-test asks whether the mean difference is large against its scatter. A tie is a lack of
#   evidence, and a failure is no verdict.
# - Folds share training rows, so the plain test finds too many winners. Repeating the folds makes
#   that worse, unless the test is corrected.
#
# ## Quick questions
#
# **Q12.1** Two models tie, with a p-value of 0.4. What does that tell you?
#
# <details class="choice"><summary>They are equally good</summary>
#
# **Wrong.** A real difference can hide in noisy folds. A tie is a lack of evidence.
#
# </details>
#
# <details class="choice"><summary>The chance that they are equal is 40%</summary>
#
# **Wrong.** The p-value assumes that they are equal, and gives the chance of a difference as large as
# ours.
#
# </details>
#
# <details class="choice"><summary>These folds cannot tell them apart</summary>
#
# **Right.** Equal models would show a difference this large four times in ten.
#
# </details>
#
# **Q12.2** You go from one round of ten folds to a hundred rounds, and the plain test's p-value
# falls from 0.2 to 0.000001. Why?
#
# <details class="choice"><summary>The test counts the same rows again as new evidence</summary>
#
# **Right.** It divides by the number of folds as if they were independent. The corrected test does
# not fall that way.
#
# </details>
#
# <details class="choice"><summary>The models were trained on more data</summary>
#
# **Wrong.** Every fold still trains on nine tenths of the same rows.
#
# </details>
#
# <details class="choice"><summary>The difference has been shown to hold for new data</summary>
#
# **Wrong.** We know the difference on *these* rows more exactly. Another sample of rows could still
# reverse it.
#
# </details>
#
# **Q12.3** Each patient has five rows, and you want to predict for new patients. What keeps the
# score honest?
#
# <details class="choice"><summary>Shuffling the rows well</summary>
#
# **Wrong.** Shuffling is what puts a patient on both sides of a fold.
#
# </details>
#
# <details class="choice"><summary>Giving the patients as groups</summary>
#
# **Right.** Then every test row belongs to a patient whom the model has never seen.
#
# </details>
#
# <details class="choice"><summary>Using the corrected test</summary>
#
# **Wrong.** It widens the interval around the mean, but the leak has moved the mean itself.
#
# </details>
#
# ## Exercises
#
# **12.1** How much of SLEM's poor start on the penguins was the loss of labels? Compare the published
# code length with our default, which lengthens the code until no label is lost, and with an orthogonal
# code.
#
# <details><summary>Answer</summary>
#
# ```python
# codes = {
#     "published": SLEMClassifier(n_components="published"),
#     "lossless": SLEMClassifier(),
#     "orthogonal": SLEMClassifier(encoding="orthogonal"),
# }
# scores = compare(codes, penguins, progress=False)
# print(scores.groupby("model", sort=False)[METRICS].mean().round(3))
# ```
#
# Nearly all of it. Either longer code brings SLEM about level with the baselines.
#
# </details>
#
# **12.2** Give SLEM a fixed seed, so that all ten folds share one $A$. Can a t-test make SLEM
# significantly better than itself?
#
# <details><summary>Answer</summary>
#
# ```python
# published = {"n_components": "published"}
# twins = {f"seed {n}": SLEMClassifier(**published, random_state=n) for n in range(5)}
# print(win_tie_loss(compare(twins, penguins, progress=False), "seed 0"))
# ```
#
# It can. The test is not wrong: one matrix really is better than another. But that is a fact about two
# matrices and not about two methods. A comparison of methods must redraw whatever is random in them.
#
# </details>
#
# [Assignment 5](00_start_here.ipynb#Assignments), *An experiment of your own*, follows this chapter.
#
# ## Further reading
#
# - Nadeau and Bengio, "Inference for the generalization error", *Machine Learning*, 2003. The source of
#   equation 12.2.
# - Demšar, "Statistical comparisons of classifiers over multiple data sets", *Journal of Machine
#   Learning Research*, 2006. What to do when there is more than one data set.
#
# ## Next
#
# We have the contestants and the rules. [Chapter 13](13_does_the_paper_hold.ipynb) runs the race on
# real data, and puts each of the paper's claims to the test.
