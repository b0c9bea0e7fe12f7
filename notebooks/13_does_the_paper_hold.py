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
# We have SLEM, its rivals and a fair way to compare them. The authors report that SLEM wins, and
# that each of its parts earns its place. Does that survive a rerun? And if SLEM does win, is it for
# the reason they give?
#
# **After this chapter you can**
#
# - design the control that separates a method's idea from its other ingredients;
# - work Wilcoxon's signed-rank test by hand, to compare two models over many data sets;
# - say what the evidence for SLEM does and does not show.
#
# These are the claims, as the authors' slides make them.
#
# 1. SLEM beats the five baselines, or ties with them, in nearly all comparisons.
# 2. That shows the merit of learning in a transformed label space.
# 3. Pairing the targets helps.
# 4. Blending the groups into one code helps.
# 5. The $\hat V$ term helps the labels to be recovered. The slides state this without a test.
#
# **Our evidence has limits.** We had the slides, not the full paper. We have six of its eleven data
# sets, three of them rebuilt, and our baselines are reconstructions.

# %%
import warnings

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

from exercises import check
from figures import evaluation as draw
from figures.baselines import three_matrices
from slem import SCORERS, SLEMClassifier
from slem.baselines import BinaryRelevance, PerGroupSLEM
from slem.datasets import load_penguins, make_mdc
from slem.evaluation import KernelFeatures, compare, t_tests, wilcoxon_tests, win_tie_loss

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
#
# A *rebuilt* set has the paper's rows, from their public source, but we had to choose the classes
# or the targets. We could not obtain the paper's other five sets. In their place we add the
# penguins and four more small benchmarks, which [the page of results](../docs/results.md) lists.

# %%
sets = pd.read_csv("../data/results/datasets.csv", index_col="dataset").sort_values("rows")
sets = sets.drop(sets.index + "-rebuilt", errors="ignore")  # originals replace stand-ins
papers_sets = [name for name in sets.index if name.removesuffix("-rebuilt") in draw.PAPERS_SETS]
order = papers_sets + [name for name in sets.index if name not in papers_sets]
sets.loc[order, ["rows", "features", "targets", "class_vectors"]]

# %% [markdown]
# The experiment takes hours, so we read **recorded** scores. They come from chapter 12's `compare`,
# with ten shuffled folds as in the paper. Before trusting the file, rerun a part of it.

# %%
recorded = pd.read_csv("../data/results/folds.csv").query("dataset in @order")
metrics, penguins = list(SCORERS), {"Penguins": load_penguins()}
means = recorded.groupby(["model", "dataset"])[metrics].mean()

live = compare({"SLEM": SLEMClassifier(n_components="published")}, penguins, progress=False)
assert np.allclose(live[metrics].mean(), means.loc["SLEM", "Penguins"], atol=0.005)

# %% [markdown]
# Is our SLEM really theirs? A public third-party copy of the authors' MATLAB program, run under GNU
# Octave with our matrix $A$, predicted exactly what ours does on every row of Jura. On the four
# large sets we depart from it, since our kernel goes through 2,000
# [landmarks](glossary.md#landmark).
#
# ## Claim 1: SLEM beats the baselines
#
# The baselines are those of chapters 10 and 11: binary relevance (BR), the class powerset (CP), the
# Bayesian chain (BCC), the ensemble of super-classes (ESC) and the learned distance (gMML). Here
# are SLEM's wins, ties and losses against each, added up over the three metrics. To be comparable
# with the paper's counts, this one table uses its plain t-test.

# %%
warnings.filterwarnings("ignore", "Left out of the counts: (CP|ESC)")  # too many classes on Scm20d
baselines = ["BR", "CP", "BCC", "ESC", "gMML"]
paper = pd.read_csv("../data/results/paper.csv", index_col="rival")


def totals(names, model, rivals, corrected=True):
    chosen = recorded[recorded["dataset"].isin(names)]
    return win_tie_loss(chosen, model, rivals, corrected=corrected).loc["total"]


counts = {
    "the paper, on its 11 sets": paper.loc[baselines, "total"],
    "ours, on 6 of those": totals(papers_sets, "SLEM", baselines, corrected=False),
    "ours, on Adult alone": totals(["Adult"], "SLEM", baselines, corrected=False),
}
pd.DataFrame(counts).T

# %% [markdown]
# Each entry reads wins/ties/losses. Six sets and three metrics make 18 tests, or 15 for CP and ESC,
# which cannot be fitted on Scm20d. We find far more losses than the paper does. But counts hide how
# large a difference is, and where it occurs. So here are the tests on two of the metrics, from now
# on with the corrected t-test.

# %%
tests = t_tests(recorded, "SLEM", baselines)
draw.leads(tests, order)

# %%
pd.crosstab(tests["dataset"], tests["outcome"]).loc[papers_sets, ["win", "tie", "loss"]]

# %% [markdown]
# A bar to the right favours SLEM. Some long bars on the small, shaded sets are ties, because there
# SLEM's score swings with the draw of $A$, as it did in chapter 12. The table counts the outcomes
# for all three metrics on each of the paper's sets.
#
# On Jura, Scm20d and Rf1, SLEM leads BR, BCC and gMML by a wide margin. On Oes10 and CoIL2000 it
# loses, but those are rebuilt, and may differ from the authors' versions.
#
# Adult has no such excuse. It is the authors' own file, with their own folds, and SLEM has 1 win, 2
# ties and 12 losses there. By the plain test it loses more often on Adult alone than the paper
# reports for all eleven sets. The margins are small, and our baselines or our landmarks may be the
# cause. But we reproduce the first claim only in part.
#
# ## Claim 2: the label space is the reason
#
# Where SLEM does win, why does it? It differs from the baselines in more than its label code. It
# also has a [kernel](glossary.md#kernel), which is in the authors' program but not on their slides.
# They name none for the baselines either, so ours are linear.
#
# A second difference that could explain a result is called a *confounder*. To rule it out we need a
# [**control**](glossary.md#control): a rival that shares everything but the one thing that we want
# to credit. So we give BR the same kernel. Chapter 8 showed that a kernel model is a linear model
# on the features of equation 8.8, and `KernelFeatures` makes those. For the base classifier we take
# a ridge regression, since SLEM too uses squared loss. Its ridge weight is the one that SLEM has
# without the $\hat V$ term, by equation 5.2.

# %%
control = make_pipeline(KernelFeatures(), BinaryRelevance(RidgeClassifier(alpha=0.5)))
live = compare({"BR kernel": control}, penguins, progress=False)
assert np.allclose(live[metrics].mean(), means.loc["BR kernel", "Penguins"], atol=0.005)

# %% [markdown]
# We can also remove the confounder the other way, by taking the kernel from SLEM. That makes four
# models: each of the two methods, without the kernel and with it.

# %%
draw.kernel_or_code(means["hamming_score"].unstack()[papers_sets])

# %%
fields = {
    "only SLEM has the kernel": ("SLEM", "BR"),
    "neither has it": ("SLEM linear", "BR"),
    "both have it": ("SLEM", "BR kernel"),
}
counts = {field: totals(papers_sets, slem, [br]).item() for field, (slem, br) in fields.items()}
pd.Series(counts).to_frame("SLEM against BR")

# %% [markdown]
# Each line in the figure runs from a linear model to its counterpart with the kernel. For SLEM
# nothing else changes, and the three sets on which it led BR are among those where the kernel helps
# most. BR's line also changes from an SVM to a ridge regression, which may be why it runs backwards
# on some sets. The comparison that counts is between the filled points. They have the same kernel
# and the same loss, and BR's is to the right every time. When both have the kernel, or neither has,
# SLEM wins just one test of 36. **The kernel did the work.**
#
# ## What shuffled folds mean for Rf1 and Scm20d
#
# Two of those three sets should worry a reader of chapter 12. A row of Rf1 is an hour, and a row of
# Scm20d is a day. Both files are in time order, and the paper's folds shuffle them. So a test row's
# neighbours in time are among the training rows, and a kernel, which compares a row with training
# rows, can look the answer up.
#
# To see how much that matters, we recorded these two sets again. This time each fold holds out a
# block of consecutive rows. We add two points of reference: a
# [random forest](glossary.md#random-forest), and the *majority* rule, which ignores the features
# and gives each target's most common class.

# %%
blocks = pd.read_csv("../data/results/blocks.csv").query("dataset in @order")
in_blocks = blocks.groupby(["model", "dataset"], sort=False)[metrics].mean()
draw.shuffled_and_blocks(means["hamming_score"], in_blocks["hamming_score"])

# %%
tests = t_tests(blocks, "SLEM", ["BR"])
tests.pivot(index="dataset", columns="metric", values="outcome")[metrics]

# %% [markdown]
# Every score falls, even the majority rule's, since the classes' shares drift over time. But the
# forest and SLEM, the two models that can remember rows, fall furthest.
#
# SLEM's Hamming score goes from 0.93 to 0.63 on Rf1, and from 0.82 to 0.42 on Scm20d. The table has
# its t-tests against linear BR on the blocks. Its wide lead has become a tie on one set, and a loss
# on the other. So of the three sets on which SLEM led BR, only Jura is left. Even there the
# features include a sample's place, so a test row may lie next to a training row. We have not
# measured that.
#
# The rest of this chapter keeps the shuffled folds, since it is about the paper's claims under the
# paper's rules. Read every score on these two sets as skill at filling gaps in a known series, and
# not as skill at forecasting.
#
# ## Wilcoxon's signed-rank test
#
# For its other claims the paper wants one verdict over all its data sets. There a t-test is a poor
# tool, since a single set with a huge difference would decide the mean. Wilcoxon's
# [**signed-rank test**](glossary.md#signed-rank-test) keeps only each difference's sign, and its
# place in the order of size. Take five sets:
#
# | Difference $d_i$ | 4 | 9 | −1 | 6 | 3 |
# |---|---|---|---|---|---|
# | Rank of its size | 3 | 5 | 1 | 4 | 2 |
#
# The statistic adds up the ranks of the negative differences. It is small if the model is seldom
# behind, and then only by a little:
#
# $$ W_- = \sum_{i:\; d_i < 0} \operatorname{rank} |d_i| . \tag{13.1} $$
#
# Here $W_- = 1$. The [null hypothesis](glossary.md#null-hypothesis) is that neither model is
# better, so that each sign is the toss of a coin. The five ranks can then carry $2^5 = 32$ patterns
# of signs, all equally likely. We can simply list them.

# %%
draw.sign_patterns(n=5, observed=1)


# %% [markdown]
# Only two patterns have $W_- \le 1$: no minus at all, or one on the smallest difference. Their
# mirror images, on the right, would favour the rival just as strongly. So the
# [p-value](glossary.md#p-value) is $4/32$.
#
# The figure is symmetric about 7.5, half of the sum of all the ranks. So the code can count both
# tails at once, as the patterns whose $W_-$ lies at least as far from that middle as ours does.


# %%
def signed_rank_test(d):
    d = np.array([value for value in d if value != 0])  # a dead heat favours neither model
    ranks = stats.rankdata(abs(d))
    patterns = np.array(list(np.ndindex(*[2] * len(d))))  # a 1 stands for a minus sign
    middle = ranks.sum() / 2
    return np.mean(abs(patterns @ ranks - middle) >= abs(ranks[d < 0].sum() - middle))


five = [4, 9, -1, 6, 3]
assert signed_rank_test(five) == 4 / 32 == stats.wilcoxon(five).pvalue

# %% [markdown]
# Even a clean sweep leaves two patterns, so the smallest possible p-value is
# $2 / 2^{n_\text{sets}}$. Five sets can never give a win at 0.05. To call that a tie would hide
# that the test had no chance, so the package's `wilcoxon_tests` says **no verdict**. Here it is on
# our eleven sets, beside our function.

# %%
leads = (means.loc["SLEM"] - means.loc["BR kernel"])["hamming_score"]
test = wilcoxon_tests(recorded, "SLEM", ["BR kernel"], metrics=["hamming_score"])
assert signed_rank_test(leads) == test["p"].item()
test.drop(columns="reason").round(3)

# %% [markdown]
# ## Claims 3 and 4: the paper's ablations
#
# An [**ablation**](glossary.md#ablation) removes one part of a method, to see what it was worth.
# The paper has two, which it calls degenerate versions.
#
# - **No pairs** (the paper's DeV1). Every target is a group of its own.
# - **No blending** (DeV2). The pairs stay, but each group gets its own matrix, regression and
#   decoder.
#
# Put those small matrices along a diagonal, and the three differ only in $A$. Here they are for
# four targets of three classes, with a coloured bar over each group.

# %%
X, Y = make_mdc(1000, n_classes=[3] * 4, noise=2, random_state=0)
options = {"n_components": "published", "kernel": "linear", "random_state": 0}
with warnings.catch_warnings(action="ignore"):  # that the published code loses labels
    whole = SLEMClassifier(**options).fit(X, Y)
    unpaired = SLEMClassifier(grouping="none", **options).fit(X, Y)
    apart = PerGroupSLEM(**options).fit(X, Y)
three_matrices(whole.encoder_, unpaired.encoder_, apart.encoders_)


# %% [markdown]
# In SLEM every entry of the code depends on every group. Without blending, the matrix is zero
# outside its blocks. Without pairs, LOMP has four groups to untangle in place of two.
#
# The paper reports that SLEM beats both, on every metric. Here are our tests on two metrics, with
# the numbers of sets on which SLEM is ahead and behind. Two of our sets have two targets, and so a
# single group. There is nothing to blend there, so the second test leaves them out.


# %%
def verdicts(model, rival, results=recorded):
    tests = wilcoxon_tests(results, model, [rival], metrics=["hamming_score", "exact_match"])
    return tests.set_index("metric")[["ahead", "behind", "p", "outcome"]].round(3)


several_groups = recorded[recorded["dataset"].isin(sets.query("targets > 2").index)]
ablations = {
    "SLEM against no pairs": verdicts("SLEM", "DeV1"),
    "SLEM against no blending": verdicts("SLEM", "DeV2", several_groups),
}
pd.concat(ablations)

# %% [markdown]
# The gain from blending is not reproduced. The gain from pairing is, with a clean sweep of all
# eleven sets.
#
# But that win deserves a second look. The version without pairs loses even on the Hamming score,
# which by equation 10.1 should not need pairs at all. It has up to twice as many groups, and so
# LOMP has more picks in which to go wrong. Perhaps pairing does not capture dependence here, but
# only spares LOMP some work.
#
# ## One change at a time
#
# To find out, we walk from SLEM to its control, BR with the kernel, in four steps. Each step
# changes one option, so we can see which option moves the score. (One option can have side effects:
# by equation 5.2, step 1 also doubles the ridge weight, and step 3 makes the code one entry
# longer.)
#
# | Step | The change | The options so far | Recorded as |
# |---|---|---|---|
# | 1 | Drop the $\hat V$ term | `gamma1=0` | `SLEM no V-hat` |
# | 2 | Replace LOMP by chapter 7's [joint decoding](glossary.md#joint-decoding) | and `decoding="joint"` | `SLEM joint` |
# | 3 | Replace the random matrix by an orthogonal one | and `encoding="orthogonal"` | `SLEM orthogonal` |
# | 4 | Drop the pairs | and `grouping="none"` | `BR kernel` |
#
# Before you look, guess which step matters most.

# %%
steps = {
    "SLEM": "as published",
    "SLEM no V-hat": "1. no V̂ term",
    "SLEM joint": "2. no LOMP",
    "SLEM orthogonal": "3. no random A",
    "BR kernel": "4. no pairs",
}
draw.ladder(means.loc[list(steps)].rename(steps, level="model"))

# %%
from itertools import pairwise

pd.concat({steps[after]: verdicts(after, before) for before, after in pairwise(steps)})

# %% [markdown]
# Each grey line is a data set. The table tests each step against the one before it, so a win means
# that the change *helped*.
#
# 1. **The $\hat V$ term** makes no difference that we can detect, as chapter 5 led us to expect.
# 2. **Replacing LOMP** helps on every set, in both metrics. This is the one step that matters.
# 3. **The matrix** then makes no difference at all: the scores are identical. Chapter 7 explains
#    why. The regression estimates $A$ times the class probabilities, and joint decoding undoes $A$
#    exactly, whichever matrix it was.
# 4. **The pairs** are now a tie. So their win in the ablation was indeed about LOMP. These pairs
#    were chosen by size, though, without a look at the data.
#
# Had we made steps 2 and 3 together, we would have credited the orthogonal matrix with the whole
# gain. The harm comes from a combination: LOMP's greedy picks, on columns that are not orthogonal.
# Exercise 13.2 takes the two steps in the other order.
#
# ## Should you use SLEM?
#
# A practitioner would try a random forest first. Here is exact match for the forest and the
# majority rule, beside the published method and two steps of our walk.

# %%
shown = ["SLEM", "SLEM joint", "BR kernel", "Forest", "Majority"]
means["exact_match"].unstack(0).loc[order, shown].round(3)

# %%
pd.DataFrame({name: totals(order, name, shown[2:]) for name in shown[:2]}).T

# %% [markdown]
# The second table counts wins, ties and losses over all eleven sets and three metrics. The
# published method beats the forest in one test of 33. With joint decoding it holds its own on the
# small sets, but stays far behind on Rf1 and CoIL2000. On Solar_flare, where flares are rare,
# nothing here beats the majority rule. Always run that baseline.
#
# One might hope that SLEM comes into its own when there are too many class vectors for CP. We have
# just one such set, Scm20d. There, even with joint decoding, its exact match is level with that of
# BR given the same kernel, and behind the forest. So we have no evidence for that either.
#
# ## Where it fails: how far to trust these tests
#
# Wilcoxon's test needs no correction for overlap, since different data sets share no rows. Its
# weakness is small numbers. With eleven sets it has little [power](glossary.md#statistical-power),
# so a tie may hide a small real effect. And our sets were chosen, not drawn at random: five of the
# eleven are small ones that the paper does not use, where its short code does worst. We have also
# run hundreds of t-tests, so some single outcomes are likely to be flukes. Trust the patterns, and
# not any one bar.
#
# ## What you learned
#
# These verdicts rest on **the slides, six of the paper's eleven sets and five others, and
# reconstructed baselines**. They say what we could reproduce, not that the paper's own numbers are
# wrong.
#
# | Claim | On our evidence | Because |
# |---|---|---|
# | 1. SLEM beats the baselines | **In part** | It leads on three of the paper's six sets, and on two of those only because a series was shuffled. On Adult it loses 12 tests of 15 |
# | 2. The label space is the reason | **Not borne out** | With the same kernel, BR has the better Hamming score on all six |
# | 3. Pairing helps | **Reproduced**, but only with LOMP | With joint decoding, pairing by size is a tie |
# | 4. Blending the groups helps | **Not reproduced** | A tie on the nine sets with several groups |
# | 5. The $\hat V$ term helps | **Not seen** | Leaving it out is a tie |
#
# - We found no kind of table on which SLEM is the method to choose. If you do use it, set
#   `decoding="joint"` for exact match, or `"marginal"` for the Hamming score.
# - When a new method wins, list everything in which it differs from its rivals, and hand those
#   things over one at a time.
#
# If you have the authors' files, `SLEM_DATA=their/folder make experiments` reruns everything on
# them.
#
# ## Quick questions
#
# **Q13.1** SLEM with its kernel beats linear BR on Rf1. What does that show about sparse label
# encoding?
#
# <details class="choice"><summary>That it helps, at least on Rf1</summary>
#
# **Wrong.** The two also differ in the kernel and the loss. Given the kernel, BR is ahead on Rf1
# too.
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
# **Q13.3** SLEM beats its version without pairs. Why do we doubt that the pairs are capturing
# dependence?
#
# <details class="choice"><summary>With another decoder the gain disappears</summary>
#
# **Right.** The dependence is still there, but LOMP's mistakes are gone, and so is the benefit of
# pairing.
#
# </details>
#
# <details class="choice"><summary>The win is not significant</summary>
#
# **Wrong.** SLEM was ahead on every set. The doubt is about its cause.
#
# </details>
#
# <details class="choice"><summary>Pairs cannot capture dependence</summary>
#
# **Wrong.** They can: in chapter 11, merging two dependent targets raised exact match.
#
# </details>
#
# ## Exercises
#
# **13.1** On six data sets, a model's leads are 5, −2, 7, 1, 4 and 8. Find $W_-$ and Wilcoxon's
# p-value with a pencil. Is it a win?

# %% tags=["exercise"]
w_minus = ...
p_value = ...

check("13.1", w_minus, p_value)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Which sets of ranks add up to your $W_-$ or less? The empty set is one. Remember the mirror
# images.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The one negative difference is the second smallest in size. Three of the 64 patterns have
# $W_- \le 2$: no minus, one on rank 1, or one on rank 2. With their mirror images that makes six.
# It is a tie. With six sets, only a clean sweep is a win.
#
# ```python
# w_minus, p_value = 2, 6 / 64
# print(signed_rank_test([5, -2, 7, 1, 4, 8]))
# ```
#
# </details>
#
# **13.2** Our walk replaced the decoder first, and then the matrix. Take the other road. Make the
# model that differs from `start` in the matrix alone, and predict its score on the penguins.

# %% tags=["exercise"]
start = SLEMClassifier(n_components="published", gamma1=0)
other_road = ...

check("13.2", other_road)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Keep LOMP, and keep the $\hat V$ term out. An orthogonal matrix is square, so it takes no
# `n_components`.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# other_road = SLEMClassifier(encoding="orthogonal", gamma1=0)
# joint = SLEMClassifier(n_components="published", decoding="joint", gamma1=0)
# roads = {"start": start, "new matrix": other_road, "new decoder": joint}
# scores = compare(roads, penguins, progress=False)
# print(scores.groupby("model", sort=False)["exact_match"].mean().round(2).to_string())
# ```
#
# On this road the matrix gets all the credit. Either change cures the fault, so whichever comes
# first seems to be the cause. This is called an *interaction*: the effect of one change depends on
# the other. A walk shows the effect of each step only given the steps before it.
#
# </details>
#
# **13.3** With joint decoding and no $\hat V$ term, can blending the groups into one code make any
# difference? Think of what a ridge regression does with each of its outputs.
#
# <details><summary>Answer</summary>
#
# No. A ridge regression fits each output by the same linear rule, so to regress on $Av$ is to
# regress on $v$ and multiply by $A$ afterwards. Joint decoding then undoes $A$. That holds for a
# full matrix and for separate blocks alike, so the two predict the same. Whatever separates SLEM
# from its version without blending must come from LOMP or from the $\hat V$ term.
#
# </details>
#
# ## Further reading
#
# - Jia and Zhang, "Multi-dimensional classification via sparse label encoding", ICML 2021. Read its
#   experiments again, now that you have run your own.
# - Lipton and Steinhardt, "Troubling trends in machine learning scholarship",
#   arXiv:1807.03341, 2018. One of the trends is a failure to find where a gain came from.
# - Spyromitros-Xioufis, Tsoumakas, Groves and Vlahavas, "Multi-target regression via input space
#   expansion: treating targets as inputs", *Machine Learning*, 2016. It describes Jura, Rf1, Oes10,
#   Scm20d and Edm.
#
# ## Next
#
# We have judged someone else's paper. [Chapter 14](14_results_for_a_paper.ipynb) makes the tables
# and the figure for your own.
