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
# # 13. Does the paper hold?
#
# We have SLEM, its rivals and a fair way to compare them. The authors report that SLEM wins, and that
# each of its parts earns its place. Does that survive a rerun? And if SLEM does win, is it for the
# reason they give?
#
# **After this chapter you can**
#
# - design the control that separates a method's idea from its other ingredients;
# - derive Wilcoxon's test over many data sets, and say what it can and cannot show;
# - say when to use SLEM, and when not to.
#
# These are the claims, as the authors' slides make them.
#
# 1. SLEM beats BR, CP, BCC, ESC and gMML, or ties with them, in nearly all comparisons.
# 2. That shows the merit of learning in a transformed label space.
# 3. Pairing helps: SLEM beats DeV1.
# 4. Blending the groups into one code helps: SLEM beats DeV2.
# 5. The $\hat V$ term helps the labels to be recovered. The slides state this without a test.
#
# The full experiment takes too long for a lesson, and most of its data may not be passed on. So we read
# **recorded** scores, unless a cell calls `compare`.
#
# We add to `slem.evaluation`:

# %% [markdown] tags=["synopsis"]
# Wilcoxon's signed-rank test compares two models across data sets, and `KernelFeatures` gives any
# baseline SLEM's kernel.

# %% tags=["export"]
from collections.abc import Sequence
from itertools import product
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_array

from slem._checks.options import generator
from slem._core.types import Features, Labels, Matrix, Seed
from slem._protocol.results import (
    METRICS,
    NO_VERDICT,
    check_rivals,
    check_table,
    contests,
    direction,
    left_out,
)
from slem._released import Stamped
from slem.evaluation import compare, outcome, t_tests, win_tie_loss
from slem.kernels import Kernel, default_bandwidth, inverse_root, kernel_product

# %%
import warnings

from figures import evaluation as draw
from slem import SLEMClassifier
from slem.baselines import GMML, BayesianChain, BinaryRelevance, ClassPowerset, SuperClassEnsemble
from slem.datasets import load_penguins

# %% [markdown]
# ## The data sets
#
# | Set | A row is | The targets are | In the paper? |
# |---|---|---|---|
# | Jura | a soil sample from the Swiss Jura: its place and its heavy metals | the land use and the type of rock | yes, this file |
# | Rf1 | an hour of river flows in the Mississippi network, with their recent past | the flow at eight sites two days later, in classes | yes, this file |
# | Adult | a person in a United States census | kind of employer, marital status, race and sex | yes, this file |
# | Oes10 | a city in an employment survey | the numbers employed in sixteen occupations, in classes | rebuilt |
# | Scm20d | a day in a simulated supply chain | sixteen products' future prices, in classes | rebuilt |
# | CoIL2000 | a customer of an insurer | five traits of the customer and the neighbourhood | rebuilt |
# | Edm | a moment in electrical discharge machining | how the operator moves two controls | no |
# | Bridges | a bridge in Pittsburgh | five choices of design, such as the material | no |
# | Solar_flare | an active region of the sun | its numbers of flares of three strengths | no |
# | Music | the sound of a piece of music | six moods, each present or not | no |
# | Penguins | a penguin's measurements | species, island and sex | no |
#
# A *rebuilt* set has the paper's rows, from their public source, but we had to choose the classes or
# the targets. The paper's Voice, Scm1d, Flickr, Disfa and Fera are **missing**: we could not obtain them.

# %%
sets = pd.read_csv("../data/results/datasets.csv", index_col="dataset").sort_values("rows")
sets = sets.drop(sets.index + "-rebuilt", errors="ignore")  # originals replace stand-ins
sets[["rows", "features", "targets", "class_vectors"]]

# %% [markdown]
# ## The models
#
# Come back to this key whenever a name escapes you.
#
# | Name | What it is | Its role |
# |---|---|---|
# | `SLEM` | the published method: pairs, a random code, the $\hat V$ term, a kernel, LOMP | on trial |
# | `BR`, `CP`, `BCC` | a linear SVM for each target, for all at once, or along a tree (chapter 10) | the paper's baselines |
# | `ESC`, `gMML` | groups found from errors; a learned distance (chapter 11) | the paper's baselines |
# | `DeV1`, `DeV2` | SLEM without pairs; with a separate code for each pair | the paper's ablations |
# | `SLEM linear` | SLEM without the kernel | our control |
# | `SLEM no V-hat` | SLEM without the $\hat V$ term | our control |
# | `SLEM orthogonal` | no $\hat V$ term, an orthogonal code and joint decoding | our control |
# | `BR kernel`, `CP kernel` | BR and CP with SLEM's kernel, and squared loss | our controls |
# | `Majority` | each target's most common class | no effort at all |
# | `Logistic` | a logistic regression for each target | today's simplest choice |
# | `Forest`, `Boosting` | scikit-learn's random forest and gradient boosting | today's defaults |
#
# Is our `SLEM` really theirs? A public third-party copy of the authors' MATLAB program has been run under
# GNU Octave, with our matrix $A$ in place of its own. On every test row of Jura and Edm it predicted
# exactly what ours does. We depart from it on the four large sets, where our kernel goes through 2,000
# [landmarks](glossary.md#landmark).
#
# `make experiments` recorded the scores, with chapter 12's `compare`. Before trusting the file, check a
# part of it against a run of our own.

# %%
recorded = pd.read_csv("../data/results/folds.csv").query("dataset in @sets.index")

penguins = {"Penguins": load_penguins()}
models = {"SLEM": SLEMClassifier(n_components="published"), "BR": BinaryRelevance()}
live = compare(models, penguins, progress=False)
both = live.merge(recorded, on=["dataset", "model", "fold"], suffixes=("", " recorded"))
assert len(both) == len(live)
assert abs(both["exact_match"] - both["exact_match recorded"]).mean() < 0.005

# %% [markdown]
# ## Claim 1: SLEM beats the baselines
#
# First, who did not finish?

# %%
baselines = ["BR", "CP", "BCC", "ESC", "gMML"]
tests = t_tests(recorded, "SLEM", baselines)
for reason in tests.query("outcome == 'no verdict'")["reason"].unique():
    print(reason.replace(" (", "\n    ("))
warnings.filterwarnings("ignore", "Left out of the counts")  # we have been told

# %% [markdown]
# So CP's and ESC's counts will add up to less than the others, as they do in the paper. Here is its
# table of SLEM's wins, ties and losses, with ours below it.

# %%
paper = pd.read_csv("../data/results/paper.csv", index_col="rival").T
paper = paper.rename_axis(columns=None)
papers_sets = [s for s in sets.index if s.removesuffix("-rebuilt") in draw.PAPERS_SETS]
on_papers_sets = recorded.query("dataset in @papers_sets")
tables = {"the paper, 11 sets": paper[baselines]}
for rows in (on_papers_sets, recorded):
    tables[f"ours, {rows['dataset'].nunique()} sets"] = win_tie_loss(rows, "SLEM", baselines)
pd.concat(tables)

# %% [markdown]
# Counts hide the size of a difference and where it occurs. So plot the tests for two of the metrics.

# %%
order = papers_sets + [name for name in sets.index if name not in papers_sets]
draw.leads(tests, order)

# %% [markdown]
# A bar to the right favours SLEM. On Jura, Scm20d and Rf1 it leads BR by a wide margin, as the paper
# would have us expect. But on Oes10 and CoIL2000 it trails the plain linear BR, and on Adult the answer
# depends on the metric. Against CP and ESC it loses more often than it wins. Only against gMML, our
# least certain reconstruction, is our count much like the paper's. On the shaded sets, which the paper
# does not use, SLEM mostly loses.
#
# So we reproduce the claim only in part. That does not show the paper's table to be wrong. Two of the
# sets on which SLEM trails are rebuilt, five sets are missing, and our SVM may be a stronger baseline
# than the authors' was. But the lead is not a general one.
#
# ## Claim 2: the label space is the reason
#
# SLEM differs from the baselines in three ways. It encodes the labels, which is the paper's subject. It
# has a [kernel](glossary.md#kernel), which is in the authors' program but not on their slides, while our baselines are
# linear. And it uses squared loss where they use an SVM. A comparison that changes several things
# cannot say which of them mattered. We need a [control](glossary.md#control): a rival that differs in
# one thing only.
#
# (The slides do not say what kernel, if any, the authors' baselines had. Linear is our reading.)
#
# There are two ways to level the field: take the kernel from SLEM, or give it to the baselines. For the
# second, chapter 8 showed that a kernel model is a linear model on the features of equation 8.8. So we
# put those features in front of any baseline, and use SLEM's squared loss in place of the SVM's.


# %% tags=["export"]
class KernelFeatures(Stamped, TransformerMixin, BaseEstimator):
    """Features on which a linear model has SLEM's kernel, and for one seed its landmarks too."""

    def __init__(self, n_landmarks: int = 2000, random_state: Seed = None) -> None:
        self.n_landmarks = n_landmarks
        self.random_state = random_state

    def fit(self, X: Features, y: Labels = None) -> Self:
        """Measure the bandwidth and choose the landmarks, for X (m, d), dense or sparse."""
        X = check_array(X, accept_sparse="csr", dtype=float, copy=True)
        self.kernel_ = Kernel("linear+rbf", default_bandwidth("linear+rbf", X))
        if (m := X.shape[0]) > self.n_landmarks:
            X = X[generator(self.random_state).choice(m, self.n_landmarks, replace=False)]
        self.landmarks_, self.root_ = X, inverse_root(self.kernel_(X, X))
        return self

    def transform(self, X: Features) -> Matrix:
        """Return the Nyström features of chapter 8."""
        X = check_array(X, accept_sparse="csr", dtype=float)
        return kernel_product(self.kernel_, X, self.landmarks_, self.root_)


# %% [markdown]
# This cell gives all five baselines the kernel, **live** on the penguins. It also checks a shortcut that
# the recorded run takes: by chapter 11, BR on these features is SLEM with no pairs, no $\hat V$ term and
# an orthogonal code.

# %%
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

ridge = RidgeClassifier(alpha=0.5)  # SLEM's ridge weight without the V̂ term
rivals = {
    "BR": BinaryRelevance(ridge),
    "CP": ClassPowerset(ridge),
    "BCC": BayesianChain(ridge),
    "ESC": SuperClassEnsemble(ridge),
    "gMML": GMML(alpha=0.5),
}
controls = {f"{name} kernel": make_pipeline(KernelFeatures(), rivals[name]) for name in rivals}
controls["shortcut"] = SLEMClassifier(
    grouping="none", encoding="orthogonal", decoding="marginal", gamma1=0
)
fair = compare(controls, penguins, progress=False).set_index("model")[METRICS]
assert np.allclose(fair.loc["BR kernel"], fair.loc["shortcut"])
fair.groupby("model", sort=False).mean().round(3)

# %% [markdown]
# The penguins need no kernel, so little has changed. For the real test we return to the recorded scores,
# on the paper's sets, where SLEM did best. The recorded run gives the kernel to BR and CP, the two ends
# of the range of baselines.

# %%
with_kernel = [f"{name} kernel" for name in ("BR", "CP")]
totals = {
    "only SLEM has the kernel": win_tie_loss(on_papers_sets, "SLEM", baselines),
    "neither has it": win_tie_loss(on_papers_sets, "SLEM linear", baselines),
    "both have it": win_tie_loss(on_papers_sets, "SLEM", with_kernel).rename(
        columns=lambda name: name.removesuffix(" kernel")
    ),
}
rows = [table.loc["total"] for table in totals.values()]
pd.DataFrame(rows, list(totals)).fillna("not run")

# %%
means = recorded.groupby(["model", "dataset"])[METRICS].mean(skipna=False)
draw.kernel_or_code(means["hamming_score"].unstack()[papers_sets])


# %% [markdown]
# Without its kernel SLEM loses nearly every test, except against gMML. With the kernel on both sides it
# loses to BR, and splits evenly with CP. (The change helps CP on some sets and hurts it on others. It
# gains the kernel but gives up the SVM for squared loss, which may suit hundreds of rare classes less
# well.)
#
# The figure shows where the wins came from. Each line runs from a linear model to its counterpart with
# the kernel. The three sets on which SLEM beat BR are the three on which the kernel helps most. BR's
# line also swaps the SVM for squared loss, and on the other sets it runs backwards. The filled points
# have the same kernel, and the orange one is to the right of the blue one every time.
#
# They do not quite have the same loss, though: SLEM has its $\hat V$ term as well. `SLEM no V-hat` has
# the same kernel, loss and ridge weight as `BR kernel`, so only the label code is left between them.

# %%
means["hamming_score"].unstack(0).loc[papers_sets, ["SLEM no V-hat", "BR kernel"]].round(3)


# %% [markdown]
# The kernel did the work. The label code, by itself, *cost* accuracy on every one of these sets.

# %% [markdown]
# ## Many data sets: Wilcoxon's test
#
# For its other claims the paper wants one verdict over all its sets. There a t-test is a poor tool. A
# gain of one point means more on some sets than on others, and a single huge difference would decide the
# mean. Wilcoxon's [signed-rank test](glossary.md#signed-rank-test) keeps only the order of the
# differences. Rank them by size from 1 to $n_\text{sets}$, and add up the ranks of the negative ones:
#
# $$ W_- = \sum_{i:\; \mathrm{diff}_i < 0} \operatorname{rank} |\mathrm{diff}_i| . \tag{13.1} $$
#
# If neither model is better, each sign is the toss of a coin, and all patterns of signs are equally
# likely. The [p-value](glossary.md#p-value) is the share of patterns with a $W_-$ as extreme as ours, in
# either direction.
#
# Try it on five differences: 4, 9, −1, 6 and 3. The negative one has rank 1, so $W_- = 1$. Only two of the
# 32 patterns have $W_- \le 1$: no negative sign, or one on the smallest difference. Their mirror images
# make two more, so $p = 4/32$.
#
# The function need not list the patterns. It takes one rank at a time: half of the chance stays where
# it is, and half moves up by that rank.


# %% tags=["export"]
def signed_ranks(differences: ArrayLike) -> Matrix:
    """Rank the differences that are not zero by size, from 1, and give each rank its sign."""
    d = np.asarray(differences, dtype=float)
    d = d[d != 0]
    return np.sign(d) * stats.rankdata(np.abs(d).round(12))  # equal sizes share their mean rank


def signed_rank_test(differences: ArrayLike) -> float:
    """Return the exact two-sided p-value of Wilcoxon's test (equation 13.1)."""
    doubled = np.rint(2 * signed_ranks(differences)).astype(int)  # a shared rank can end in .5
    chance = np.ones(1)  # of each doubled sum, when every sign is a coin's toss
    for rank in np.abs(doubled):
        chance = (np.pad(chance, (0, rank)) + np.pad(chance, (rank, 0))) / 2
    smaller = min(doubled[doubled > 0].sum(), -doubled[doubled < 0].sum())
    return float(min(1, 2 * chance[: smaller + 1].sum()))


# %%
five = [4, 9, -1, 6, 3]
assert np.isclose(signed_rank_test(five), stats.wilcoxon(five).pvalue)
print("signed ranks:", signed_ranks(five), " p =", signed_rank_test(five))
draw.sign_patterns(n=5, observed=1)

# %% [markdown]
# The four blue patterns are the p-value. Even a clean sweep would leave two of them, so five data sets
# can never give a win. The smallest possible p-value is $2 / 2^{n_\text{sets}}$.

# %%
for n in (5, 6, 9, 11):
    print(f"ahead on all of {n:2} sets: p = {signed_rank_test(np.arange(1, n + 1)):.2g}")

# %% [markdown]
# The last two are exactly the paper's p-values for DeV1 and DeV2, in reverse order. So SLEM was ahead
# of DeV1 on all eleven of its sets, and very likely ahead of DeV2 on nine: its other two have only two
# targets, and so one group, where DeV2 is SLEM. The p-values do not say by *how much* it was ahead.


# %% tags=["export"]
def fold_differences(
    results: pd.DataFrame, model: str, rival: str, metric: str
) -> dict[str, Matrix]:
    """Return the model's score less the rival's in each fold, for the sets that both finished."""
    return {
        contest.dataset: (contest.scores[model] - contest.scores[rival]).to_numpy()
        for contest in contests(results, [model, rival], metric)
        if not contest.reason
    }


def wilcoxon_tests(
    results: pd.DataFrame,
    model: str,
    rivals: Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    metrics: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Test a model against each rival over all data sets, by Wilcoxon's signed-rank test.

    Each data set that both finished gives one difference, of their means over the folds. The
    arguments are those of `t_tests`.

    Returns
    -------
    DataFrame
        One row for each `rival` and `metric`, with the number of data sets on which the model is
        `ahead` and `behind`, the exact `p`, and the `outcome`. Equal scores have p = 1. `reason`
        says which sets were left out and why. If all were, p is NaN and there is "no verdict".
    """
    metrics, rows = check_table(results, metrics, alpha), []
    for rival, metric in product(check_rivals(results, model, rivals), metrics):
        by_dataset = fold_differences(results, model, rival, metric)
        d = direction(metric) * np.array([folds.mean() for folds in by_dataset.values()])
        d[np.abs(d) < 1e-7] = 0  # gains and losses that cancel, but for rounding
        p = signed_rank_test(d) if len(d) else np.nan
        word = outcome(signed_ranks(d).sum(), p, alpha) if len(d) else NO_VERDICT
        reason = left_out(c.reason for c in contests(results, [model, rival], metric))
        rows.append((rival, metric, (d > 0).sum(), (d < 0).sum(), p, word, reason))
    columns = ["rival", "metric", "ahead", "behind", "p", "outcome", "reason"]
    return pd.DataFrame(rows, columns=columns)


# %% [markdown]
# ## Claims 3 to 5: the parts
#
# We test the paper's two [ablations](glossary.md#ablation) over all our sets, and add SLEM without the
# $\hat V$ term.


# %%
def wilcoxon_table(results, model, rivals):
    tests = wilcoxon_tests(results, model, rivals).set_index(["rival", "metric"])
    rows = tests.itertuples()
    text = [f"{t.outcome} (p = {t.p:.2g}), {t.ahead}:{t.behind}" for t in rows]
    return pd.Series(text, tests.index).unstack().loc[rivals, METRICS]


ablations = ["DeV1", "DeV2", "SLEM no V-hat"]
pd.concat(
    {
        "the paper": paper.T.loc[["DeV1", "DeV2"], METRICS],
        "ours": wilcoxon_table(recorded, "SLEM", ablations),
    }
)

# %% [markdown]
# After each of our outcomes come the numbers of sets on which SLEM is ahead and behind.

# %%
draw.leads(t_tests(recorded, "SLEM", ablations), order)

# %% [markdown]
# **Pairing.** The win over DeV1 is reproduced, with the paper's very p-value on two metrics.
#
# **Blending.** The win over DeV2 is not reproduced. On the paper's sets the two are close, with SLEM a
# little ahead on Rf1 and CoIL2000. Over all sets DeV2 has the better Hamming score. Jura and Edm have a
# single group, so there the two methods differ only in their draw of $A$: those bars are pure luck.
#
# **The $\hat V$ term** makes no difference that we can see, as chapter 5 led us to expect.
#
# The first result deserves a second look. DeV1 loses even on the Hamming score, which by equation 10.1
# should not need pairs at all. So is pairing capturing dependence, or doing something else? DeV1 has up to
# twice as many groups and usually a shorter code. Its columns interfere more, and LOMP has more picks
# in which to go wrong. Pairing may only be softening the harm that the random matrix does.
#
# The model `SLEM orthogonal` has no such interference. It keeps the pairs and the kernel, and has an
# orthogonal code, joint decoding and no $\hat V$ term. Its own DeV1 is `BR kernel`, so comparing those
# two isolates the pairing.

# %%
wilcoxon_table(recorded, "SLEM orthogonal", ["SLEM", "BR kernel"])

# %%
tests = t_tests(recorded, "SLEM orthogonal", ["SLEM", "BR kernel"])
draw.leads(tests, order, "SLEM orthogonal")

# %% [markdown]
# On the left, doing away with the random matrix and its decoder helps everywhere. On the right, on the
# same scale, is what pairing is worth once the matrix is gone: a small cost in Hamming score on most
# sets, and a gain in exact match on some, such as Adult, that is a loss on others. Over all sets it is a
# tie. These pairs were chosen by size, without a look at the data; the chapters beyond the paper
# learn the dependence from the data.
#
# ## The luck of the draw
#
# How much does the random matrix matter? Fix the folds, and repeat the whole cross-validation with ten
# seeds for $A$. On the small sets there are no landmarks, so nothing else changes.

# %%
draws = pd.read_csv("../data/results/draws.csv").query("dataset in @sets.index")
by_draw = draws.groupby(["dataset", "model"])["hamming_score"].mean().unstack()
by_draw = by_draw.loc[[name for name in order if name in by_draw.index]]
draw.draws(by_draw, means["hamming_score"])
by_draw.agg(["min", "max"], axis=1).round(2)

# %% [markdown]
# On Jura the seed alone moves the Hamming score from 0.68 to 0.72, which is more than the gap between many
# pairs of methods. On the shaded sets, whose few classes make for short codes, it matters far more:
# on most of them an unlucky draw does worse than ignoring the features. No draw is clearly better than
# the orthogonal code, which needs no luck.
#
# ## Against today's defaults
#
# A practitioner would reach for none of the paper's baselines, but for a
# [random forest](glossary.md#random-forest) or for [gradient boosting](glossary.md#gradient-boosting).
# (We give boosting 50 rounds, half of scikit-learn's default, to keep the run short.) The
# majority class, which ignores the features, shows where zero effort lands.

# %%
references = pd.Index(["Majority", "Logistic", "Forest", "Boosting"])
references = references.intersection(recorded["model"]).tolist()
pd.DataFrame(
    {
        name: win_tie_loss(recorded, name, references).loc["total"]
        for name in ("SLEM", "SLEM orthogonal")
    }
).T

# %%
shown = ["SLEM", "SLEM orthogonal", *references]
means["exact_match"].unstack(0).loc[order, shown].round(3)


# %% [markdown]
# The published method rarely beats the forest or boosting. With an orthogonal code it holds its own on the small
# sets, but stays far behind on Rf1 and CoIL2000. And on Solar_flare, where flares are rare, nothing here
# beats the majority class. Always run that baseline.
#
# ## Where it fails: how far to trust these tests
#
# We have used the paper's t-test, which chapter 12 caught finding too many winners. Does the corrected
# one change our story? It needs only the ratio of test rows to training rows, which is 1 to 9 here.

# %%
sized = on_papers_sets.assign(n_train=9, n_test=1)
totals = {
    f"{name}, {test}": win_tie_loss(sized, name, baselines, corrected=corrected)
    for name in ("SLEM", "SLEM linear")
    for test, corrected in [("as in the paper", False), ("corrected", True)]
}
pd.DataFrame({name: table.loc["total"] for name, table in totals.items()}).T

# %% [markdown]
# Some wins and losses become ties, and the pattern stays.
#
# Wilcoxon's test does not have the t-test's flaw, since different data sets share no rows. Its weakness is
# numbers. It has eleven observations, a few sets can tip it, and the sets were chosen and not drawn at
# random. We have also run hundreds of tests in this chapter, so some of the single outcomes are surely
# flukes. Trust the patterns, and not any one bar.
#
# ## What you learned
#
# | Claim | Verdict | Evidence |
# |---|---|---|
# | 1. SLEM beats the baselines | **Holds only with the kernel**, and only in part | It beats BR and BCC where a kernel helps, and mostly loses to CP and ESC. Linear SLEM nearly always loses to all four |
# | 2. The label space is the reason | **Does not hold** | With the same kernel, BR is ahead |
# | 3. Pairing helps | **Holds**, but mostly for another reason | It softens the harm of the random matrix. With an orthogonal code, pairing by size is a tie |
# | 4. Blending the groups helps | **Does not hold** | Over all sets, our DeV2 is no worse |
# | 5. The $\hat V$ term helps | **Does not hold** | Leaving it out changes next to nothing |
#
# These verdicts are about our implementation, on these sets, against reconstructed rivals. With the
# authors' files in the folder that the environment variable `SLEM_DATA` names, `make experiments`
# reruns everything on theirs.
#
# **When to use SLEM.**
#
# - Its frame is worth having when there are many targets with too many class vectors for CP, and you want
#   one regression for all of them, or, with joint decoding, must never predict an unseen combination of
#   two paired targets.
# - Then use `encoding="orthogonal"` and `gamma1=0`. Choose `decoding="joint"` for exact match, and
#   `"marginal"` for the Hamming score.
#
# **When not to.**
#
# - Do not use the published code length when there are few classes. It loses labels.
# - If only the Hamming score matters, one good classifier for each target is enough.
# - If you just want the best score without tuning, a forest beats the published method. So does the
#   estimator that chapters 15 to 18 build.
#
# The wider lesson is about controls. When a new method wins, list everything in which it differs from its
# rivals, and hand those things over one at a time.
#
# ## Quick questions
#
# **Q13.1** SLEM with its kernel beats linear BR on Rf1. What does that show about sparse label
# encoding?
#
# <details class="choice"><summary>That it helps, at least on Rf1</summary>
#
# **Wrong.** The two also differ in the kernel and the loss. Given the kernel, BR is ahead on Rf1 too.
#
# </details>
#
# <details class="choice"><summary>Nothing yet</summary>
#
# **Right.** Several things changed at once. Only a control that differs in the label code alone can
# credit it.
#
# </details>
#
# <details class="choice"><summary>That the targets of Rf1 depend on each other</summary>
#
# **Wrong.** They may, but a curved boundary between classes is enough to explain the win.
#
# </details>
#
# **Q13.2** A model is ahead on all of five data sets, by a wide margin. What does Wilcoxon's test
# say at the level 0.05?
#
# <details class="choice"><summary>A win, because the margins are wide</summary>
#
# **Wrong.** The test sees only ranks and signs. Wide margins and narrow ones give the same p-value.
#
# </details>
#
# <details class="choice"><summary>A win, because five heads in a row have the chance 1/32</summary>
#
# **Wrong.** Five tails would be just as extreme, so the p-value is 2/32.
#
# </details>
#
# <details class="choice"><summary>A tie</summary>
#
# **Right.** The smallest p-value that five sets can give is 0.0625.
#
# </details>
#
# **Q13.3** SLEM beats DeV1, which has no pairs. Why do we doubt that the pairs are capturing
# dependence?
#
# <details class="choice"><summary>With an orthogonal code the gain disappears</summary>
#
# **Right.** The dependence is still there, but the interference is gone, and so is the benefit of
# pairing.
#
# </details>
#
# <details class="choice"><summary>The win is not significant</summary>
#
# **Wrong.** It is as significant as eleven sets allow. The doubt is about its cause.
#
# </details>
#
# <details class="choice"><summary>Pairs cannot capture dependence</summary>
#
# **Wrong.** They can: in chapter 11 they raised exact match on targets with shared noise.
#
# </details>
#
# ## Exercises
#
# **13.1** A model is ahead on five of six data sets, and behind on the one where the difference is
# smallest. Find Wilcoxon's p-value with a pencil. Is it a win?
#
# <details><summary>Answer</summary>
#
# $W_- = 1$. Two of the 64 patterns have $W_- \le 1$, and with their mirror images that makes $4/64 = 0.0625$.
# It is a tie. With six sets, only a clean sweep is a win.
#
# ```python
# print(signed_rank_test([-1, 2, 3, 4, 5, 6]))
# ```
#
# </details>
#
# **13.2** `SLEM` and `BR kernel` differ in the $\hat V$ term as well as in the label code. Repeat
# Wilcoxon's test with the control that differs in the label code alone.
#
# <details><summary>Answer</summary>
#
# That is `SLEM no V-hat`. It loses on all three metrics.
#
# ```python
# print(wilcoxon_table(recorded, "SLEM no V-hat", ["BR kernel"]).T)
# ```
#
# </details>
#
# ## Further reading
#
# - Jia and Zhang, "Multi-dimensional classification via sparse label encoding", ICML 2021. Read its
#   experiments again, now that you have run your own.
# - Lipton and Steinhardt, "Troubling trends in machine learning scholarship", arXiv:1807.03341, 2018.
#   One of the trends is a failure to find where a gain came from.
# - Spyromitros-Xioufis, Tsoumakas, Groves and Vlahavas, "Multi-target regression via input space
#   expansion: treating targets as inputs", *Machine Learning*, 2016. It describes Jura, Rf1, Oes10,
#   Scm20d and Edm.
#
# ## Next
#
# We have judged someone else's paper. [Chapter 14](14_results_for_a_paper.ipynb) makes the tables and
# the figure for your own.
