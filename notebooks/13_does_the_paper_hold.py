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
# **Our evidence has limits.** We had the slides, not the full paper. We have six of its eleven data
# sets, three of them rebuilt, and our rivals are reconstructions. The experiment is too long for a
# lesson, so we read **recorded** scores, unless a cell calls `compare`.
#
# We add to `slem.evaluation`:

# %% [markdown] tags=["synopsis"]
# Wilcoxon's signed-rank test compares two models across data sets, and `KernelFeatures` gives any
# baseline SLEM's kernel.

# %% tags=["export"]
from collections.abc import Sequence
from itertools import count, product
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_array

from slem._core.options import generator
from slem._core.stamp import Stamped
from slem._core.types import Features, Labels, Matrix, Seed
from slem._protocol.latex import PaperTable
from slem._protocol.results import (
    METRICS,
    NO_VERDICT,
    check_rivals,
    check_table,
    contests,
    direction,
    left_out,
    too_few_sets,
)
from slem.evaluation import compare, outcome, t_tests, win_tie_loss
from slem.kernels import Kernel, default_bandwidth, inverse_root, kernel_product

# %%
import warnings

from figures import evaluation as draw
from slem import SLEMClassifier
from slem.baselines import BinaryRelevance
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
# | Name | What it is |
# |---|---|
# | `SLEM` | the published method: pairs, a random code, the $\hat V$ term, a kernel, LOMP |
# | `BR`, `CP`, `BCC`, `ESC`, `gMML` | the paper's baselines, from chapters 10 and 11 |
# | `DeV1`, `DeV2` | its ablations: SLEM without pairs; with a separate code for each pair |
# | `SLEM linear`, `SLEM no V-hat` | SLEM without the kernel; without the $\hat V$ term |
# | `SLEM orthogonal` | no $\hat V$ term, an orthogonal code and joint decoding |
# | `BR kernel`, `CP kernel` | BR and CP with SLEM's kernel, and squared loss |
# | `Majority` | each target's most common class |
# | `Logistic`, `Forest`, `Boosting` | scikit-learn's logistic regression, random forest and gradient boosting |
#
# Is our `SLEM` really theirs? A public third-party copy of the authors' MATLAB program, run under GNU
# Octave with our matrix $A$, predicted exactly what ours does on every row of Jura and Edm. On the four
# large sets we depart from it, since our kernel goes through 2,000 [landmarks](glossary.md#landmark).
#
# `make experiments` recorded the scores. Before trusting the file, check a part of it.

# %%
recorded = pd.read_csv("../data/results/folds.csv").query("dataset in @sets.index")
recorded = recorded.assign(n_train=9, n_test=1)  # the corrected test needs only their ratio

penguins = {"Penguins": load_penguins()}
live = compare({"SLEM": SLEMClassifier(n_components="published")}, penguins, progress=False)
on_file = recorded.query("dataset == 'Penguins' and model == 'SLEM'")
assert np.allclose(live[METRICS].mean(), on_file[METRICS].mean(), atol=0.005)

# %% [markdown]
# ## Claim 1: SLEM beats the baselines
#
# Here are SLEM's wins, ties and losses over the three metrics. One line uses the paper's plain t-test,
# to be comparable with its counts. Every other t-test in this chapter is the corrected one. CP and ESC
# have fewer tests, as in the paper: on Scm20d they need too many classes.

# %%
warnings.filterwarnings("ignore", "Left out of the counts: (CP|ESC)")
baselines = ["BR", "CP", "BCC", "ESC", "gMML"]
paper = pd.read_csv("../data/results/paper.csv", index_col="rival")
papers_sets = [s for s in sets.index if s.removesuffix("-rebuilt") in draw.PAPERS_SETS]
on_papers_sets = recorded.query("dataset in @papers_sets")


def totals(results, model, rivals, corrected=True):
    return win_tie_loss(results, model, rivals, corrected=corrected).loc["total"]


counts = {
    "the paper: its 11 sets, plain test": paper.loc[baselines, "total"],
    "ours: 6 of its sets, plain test": totals(on_papers_sets, "SLEM", baselines, corrected=False),
    "ours: 6 of its sets": totals(on_papers_sets, "SLEM", baselines),
    "ours: those and 5 more": totals(recorded, "SLEM", baselines),
}
pd.DataFrame(counts).T

# %% [markdown]
# Counts hide the size of a difference, and where it occurs.

# %%
order = papers_sets + [name for name in sets.index if name not in papers_sets]
draw.leads(t_tests(recorded, "SLEM", baselines, corrected=True), order)

# %% [markdown]
# A bar to the right favours SLEM. On Jura, Scm20d and Rf1 it leads BR, BCC and gMML by a wide margin.
# But on Oes10 and CoIL2000 it trails them, and against CP and ESC it loses more often than it wins. On
# the shaded sets, which the paper does not use, it is mostly behind, though many of those tests are ties.
#
# So we reproduce the claim only in part. That does not show the paper's table to be wrong: Oes10 and
# CoIL2000 are rebuilt, five sets are missing, and our baselines may be stronger than the authors' were.
#
# ## Claim 2: the label space is the reason
#
# SLEM differs from the baselines in three ways. It encodes the labels, which is the paper's subject. It
# has a [kernel](glossary.md#kernel), which is in the authors' program but not on their slides. (They name
# none for the baselines either, so ours are linear.) And it uses squared loss where most of them use an
# SVM. To say which of the three mattered we need a [control](glossary.md#control): a rival that differs
# in one thing only.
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
# The recorded `BR kernel` takes a shortcut: by chapter 11, it is SLEM with no pairs, no $\hat V$ term
# and an orthogonal code. We check that on the penguins, and then level the field on the paper's sets.

# %%
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

ridge = RidgeClassifier(alpha=0.5)  # SLEM's ridge weight without the V̂ term
control = make_pipeline(KernelFeatures(), BinaryRelevance(ridge))
shortcut = SLEMClassifier(grouping="none", encoding="orthogonal", decoding="marginal", gamma1=0)
both = compare({"control": control, "shortcut": shortcut}, penguins, progress=False)
assert np.allclose(both[METRICS][:10], both[METRICS][10:])

with_kernel = totals(on_papers_sets, "SLEM", ["BR kernel", "CP kernel"])
counts = {
    "only SLEM has the kernel": totals(on_papers_sets, "SLEM", baselines),
    "neither has it": totals(on_papers_sets, "SLEM linear", baselines),
    "both have it": with_kernel.set_axis(["BR", "CP"]),
}
pd.DataFrame(counts).loc[baselines].T.fillna("not run")

# %%
means = recorded.groupby(["model", "dataset"])[METRICS].mean(skipna=False)
draw.kernel_or_code(means["hamming_score"].unstack()[papers_sets])


# %% [markdown]
# Without its kernel SLEM wins no test. With the kernel on both sides it mostly loses to BR, and splits
# evenly with CP.
#
# In the figure, each line runs from a linear model to its counterpart with the kernel. The three sets
# on which SLEM led BR are the three on which the kernel helps most. The filled points have the same
# kernel, and BR's is to the right every time.
#
# So the kernel did the work. One difference is left besides the label code, the $\hat V$ term, and
# exercise 13.2 removes that too.
#
# ## Many data sets: Wilcoxon's test
#
# For its other claims the paper wants one verdict over all its sets. There a t-test is a poor tool,
# since a single huge difference would decide the mean. Wilcoxon's
# [signed-rank test](glossary.md#signed-rank-test) keeps only the differences' order. Take five sets, with the
# differences 4, 9, −1, 6 and 3. Rank them by size, and add up the ranks of the negative ones:
#
# $$ W_- = \sum_{i:\; \mathrm{diff}_i < 0} \operatorname{rank} |\mathrm{diff}_i| . \tag{13.1} $$
#
# Here $W_- = 1$. If neither model is better, each sign is the toss of a coin, and all 32 patterns of
# signs are equally likely. Only two have $W_- \le 1$: no negative sign, or one on the smallest
# difference. Their mirror images make two more, so the [p-value](glossary.md#p-value) is $4/32$.
#
# Our function need not list the patterns. It takes one rank at a time: half of the chance stays where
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
# The four blue patterns are the p-value. Even a clean sweep would leave two of them: the smallest
# possible p-value is $2 / 2^{n_\text{sets}}$. So five sets can never give a win. To call that a tie would
# hide that the test had no chance, and we say **no verdict**.


# %% tags=["export"]
def _sets_needed(alpha: float) -> int:
    """Return the fewest data sets on which a clean sweep has a p-value below alpha."""
    return next(n for n in count(1) if 2 / 2**n < alpha)


def fold_differences(
    results: pd.DataFrame, model: str, rival: str, metric: str
) -> dict[str, Matrix]:
    """Return the model's score less the rival's in each fold, for the sets that both finished."""
    return {
        contest.dataset: (contest.scores[model] - contest.scores[rival]).to_numpy()
        for contest in contests(results, [model, rival], metric)
        if not contest.reason
    }


# %% tags=["export"]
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
        says which sets were left out and why. If too few are left for any p below alpha, there is
        "no verdict", and `reason` says how many are needed.
    """
    metrics, rows = check_table(results, metrics, alpha), []
    for rival, metric in product(check_rivals(results, model, rivals), metrics):
        by_dataset = fold_differences(results, model, rival, metric)
        d = direction(metric) * np.array([folds.mean() for folds in by_dataset.values()])
        d[np.abs(d) < 1e-7] = 0  # gains and losses that cancel, but for rounding
        p = signed_rank_test(d) if len(d) else np.nan
        too_few = too_few_sets(len(d), _sets_needed(alpha))
        word = NO_VERDICT if too_few else outcome(signed_ranks(d).sum(), p, alpha)
        reason = left_out([too_few, *(c.reason for c in contests(results, [model, rival], metric))])
        rows.append((rival, metric, (d > 0).sum(), (d < 0).sum(), p, word, reason))
    columns = ["rival", "metric", "ahead", "behind", "p", "outcome", "reason"]
    return PaperTable(rows, columns=columns)


# %% [markdown]
# ## Claims 3 to 5: the parts
#
# We test the paper's two [ablations](glossary.md#ablation), and SLEM without the $\hat V$ term. After
# each of our outcomes come the numbers of sets on which SLEM is ahead and behind.
#
# Jura and Edm have two targets, and so a single group. There DeV2 *is* SLEM, with another draw of $A$,
# and any difference is luck. So we test DeV2 without them too.


# %%
def wilcoxon_table(results, model, rivals):
    tests = wilcoxon_tests(results, model, rivals).set_index(["rival", "metric"])
    text = [f"{t.outcome} (p = {t.p:.2g}), {t.ahead}:{t.behind}" for t in tests.itertuples()]
    return pd.Series(text, tests.index).unstack().loc[rivals, METRICS]


ablations = ["DeV1", "DeV2", "SLEM no V-hat"]
several_groups = recorded.query("dataset not in ['Jura', 'Edm']")
tables = {
    "the paper": paper.loc[["DeV1", "DeV2"], METRICS],
    "ours": wilcoxon_table(recorded, "SLEM", ablations),
    "without Jura, Edm": wilcoxon_table(several_groups, "SLEM", ["DeV2"]),
}
pd.concat(tables).rename_axis([None, None])

# %%
draw.leads(t_tests(recorded, "SLEM", ablations, corrected=True), order)

# %% [markdown]
# **Pairing.** The win over DeV1 is reproduced. The paper's p-value is $2 / 2^{11}$, a clean sweep of
# eleven sets, and so is ours on two metrics.
#
# **Blending.** The win over DeV2 is not reproduced, but neither is it reversed. SLEM's one loss needs
# the two sets that are pure luck: without them all three metrics are ties. On the paper's sets the bars
# are short, though the few significant ones favour SLEM.
#
# **The $\hat V$ term** makes no difference over all sets, as chapter 5 led us to expect.
#
# The first result deserves a second look. DeV1 loses even on the Hamming score, which by equation 10.1
# should not need pairs at all. But it has up to twice as many groups, and so LOMP has more picks in which
# to go wrong. Perhaps pairing only softens the harm that the random matrix does.
#
# `SLEM orthogonal` keeps the pairs and has no such harm. Its own DeV1 is `BR kernel`, so comparing those
# two isolates the pairing.

# %%
wilcoxon_table(recorded, "SLEM orthogonal", ["SLEM", "BR kernel"])

# %%
tests = t_tests(recorded, "SLEM orthogonal", ["SLEM", "BR kernel"], corrected=True)
draw.leads(tests, order, "SLEM orthogonal")

# %% [markdown]
# On the left, the orthogonal code is ahead on every set. On the right, on the same scale, is what
# pairing is worth once the random matrix is gone: a gain in exact match on Adult, a loss on CoIL2000,
# and a tie over all sets. But these pairs were chosen by size, without a look at the data.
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

# %% [markdown]
# On the paper's two sets the seed moves the score by a few points. On the shaded ones, whose few classes
# make for short codes, it matters far more: on four of the five, an unlucky draw does worse than
# ignoring the features. No draw is clearly better than the orthogonal code, which needs no luck.
#
# ## Against today's defaults
#
# A practitioner would reach for a [random forest](glossary.md#random-forest), or for
# [gradient boosting](glossary.md#gradient-boosting), to which we give 50 rounds, half of the default.

# %%
references = ["Majority", "Logistic", "Forest", "Boosting"]
pd.DataFrame({name: totals(recorded, name, references) for name in ("SLEM", "SLEM orthogonal")}).T

# %%
means["exact_match"].unstack(0).loc[order, ["SLEM", "SLEM orthogonal", *references]].round(3)

# %% [markdown]
# The published method almost never beats the forest or boosting. With an orthogonal code it holds its
# own on the small sets, but stays far behind on Rf1 and CoIL2000. And on Solar_flare, where flares are
# rare, nothing here beats the majority class. Always run that baseline.
#
# ## Where it fails: how far to trust these tests
#
# Wilcoxon's test needs no correction, since different data sets share no rows. Its weakness is small numbers.
# We saw two sets tip it, and our sets were chosen, not drawn at random. We have also run hundreds of
# t-tests, so some single outcomes are likely to be flukes. Trust the patterns, and not any one bar.
#
# ## What you learned
#
# These verdicts rest on **the slides, six of the paper's eleven sets and five others, and reconstructed
# rivals**. They say what we could reproduce, not that the paper's own numbers are wrong.
#
# | Claim | On our evidence | Because |
# |---|---|---|
# | 1. SLEM beats the baselines | **In part**, and only with the kernel | It leads BR, BCC and gMML on three of the paper's six sets, and mostly loses to CP and ESC |
# | 2. The label space is the reason | **Not borne out** | With the same kernel, BR has the better Hamming score on all six |
# | 3. Pairing helps | **Reproduced**, but only with the random matrix | With an orthogonal code, pairing by size is a tie |
# | 4. Blending the groups helps | **Not reproduced** | A tie on the nine sets with several groups, only five of which are the paper's |
# | 5. The $\hat V$ term helps | **Not seen** | Leaving it out is a tie |
#
# If you have the authors' files, `SLEM_DATA=their/folder make experiments` reruns everything on them.
#
# - **Use SLEM** when there are too many class vectors for CP, and you want one regression for all the
#   targets. Set `encoding="orthogonal"` and `gamma1=0`. Choose `decoding="joint"` for exact match, and
#   `"marginal"` for the Hamming score.
# - **Do not use it** as published when there are few classes, since its code then loses labels. And if
#   you only want a good score without tuning, try a forest first.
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
# <details class="choice"><summary>No verdict</summary>
#
# **Right.** The smallest p-value that five sets can give is 0.0625, so the test had no chance.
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
# **Wrong.** SLEM was ahead on nearly every set. The doubt is about its cause.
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
