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
# # 18. The tuned estimator
#
# You have built out-of-fold predictions, a stack and a chain. `SLEMClassifierCV` is those three in
# a row. What can it tell us about a real table? Which of its parts earn their keep? And does it beat
# the random forest at last, and at what price?
#
# **After this chapter you can**
#
# - ask the estimator for best bets, probabilities, short lists and the labels that fit known ones;
# - run an ablation, and tell its effects from noise;
# - report its results fairly, and under the right name.

# %%
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

from figures import tuning as draw
from slem import SLEMClassifier, SLEMClassifierCV, exact_match, hamming_score, make_preprocessor
from slem.datasets import load_adult
from slem.evaluation import win_tie_loss

# %% [markdown]
# ## One call
#
# `fit` takes four steps, and you know them all.
#
# 1. It deals the rows into folds, and collects each learner's
#    [out-of-fold predictions](glossary.md#out-of-fold-prediction) (chapter 15).
# 2. It [stacks](glossary.md#stacking) them, target by target (chapter 16).
# 3. It fits the learners that earned a weight again, to all the rows.
# 4. It links the targets in a [chain](glossary.md#classifier-chain), from the same out-of-fold
#    predictions (chapter 17).
#
# So it tunes itself, and the `CV` in its name is for that cross-validation. Here it is on 1,500
# people from Adult, beside the paper's method and a forest.

# %%
raw, raw_test, Y, Y_test = train_test_split(
    *load_adult(return_X_y=True), train_size=1500, test_size=4000, random_state=0
)
prepare = make_preprocessor().fit(raw)
X, X_test = prepare.transform(raw), prepare.transform(raw_test)

model = SLEMClassifierCV(random_state=0)
for one in (SLEMClassifier(random_state=0), RandomForestClassifier(random_state=0), model):
    guess = one.fit(X, Y).predict(X_test)
    hamming, exact = hamming_score(Y_test, guess), exact_match(Y_test, guess)
    print(f"{type(one).__name__:22} Hamming score {hamming:.2f}, exact match {exact:.2f}")

# %% [markdown]
# ## Asking the distribution
#
# The fitted model is one [joint distribution](glossary.md#joint-distribution), and each method puts
# a different question to it.
#
# | Question | Method |
# |---|---|
# | What is the best bet? | `predict` |
# | How likely is each class of each target? | `predict_proba` |
# | Which class vectors are likeliest? | `predict_top` |
# | What might the labels be, drawn at random? | `sample` |
# | How likely are these very labels? | `log_likelihood` |
#
# Most of the best bets above were wrong somewhere, so a short list says more. Here is one person's.

# %%
answers, p = model.predict_top(X_test, k=10)
print("truly:", *Y_test.iloc[0])
short_list = pd.DataFrame([answer.iloc[0] for answer in answers[:4]], index=[1, 2, 3, 4])
short_list.assign(probability=p[0, :4].round(2))

# %% [markdown]
# Can such probabilities be believed? The first $k$ of them add up to a claim: the chance that the
# list holds the truth. Compare it with how often the list does.

# %%
hits = np.column_stack([(answer == Y_test).all(axis=1) for answer in answers])
draw.short_lists(p.cumsum(axis=1).mean(axis=0), hits.cumsum(axis=1).mean(axis=0))

# %% [markdown]
# The two curves run close together, so on average the model's claims come true.
#
# The best bet depends on the metric, as in chapter 7. By default `predict` takes the likeliest
# vector, for exact match. With `scoring="hamming_score"` it takes each target's likeliest class.
# We can make that second bet ourselves from `predict_proba`. Then we hide one target at a time, and
# pass the other three as `given`.

# %%
each_alone, told = Y_test.copy(), Y_test.copy()
for target, classes, P in zip(Y, model.classes_, model.predict_proba(X_test), strict=True):
    each_alone[target] = classes[P.argmax(axis=1)]
    told[target] = model.predict(X_test, given=Y_test.drop(columns=target))[target]

bets = {"likeliest vector": answers[0], "each target's likeliest class": each_alone}
for name, guess in bets.items():
    hamming, exact = hamming_score(Y_test, guess), exact_match(Y_test, guess)
    print(f"{name:29} Hamming score {hamming:.2f}, exact match {exact:.2f}")
print(f"{'given the other three':29} Hamming score {hamming_score(Y_test, told):.2f}")


# %% [markdown]
# Each of the two bets wins on its own metric. Known labels raise the Hamming score much further,
# which makes the model useful for filling gaps in a table.
#
# ## What is each part worth?
#
# An [ablation](glossary.md#ablation) takes one part away, fits again, and measures the harm. The
# option `learners` lets us do that to each kind of learner. To do without the chain, multiply the
# targets' own probabilities. We measure by the [log loss](glossary.md#log-loss) of the whole class
# vector, which is less noisy than a count of right answers.
#
# Given one target's labels alone, `log_likelihood` uses that target's own probabilities.
#
# A change of seed removes nothing, so it shows how large a harm can be by luck alone.


# %%
def loss_after(**change):
    changed = SLEMClassifierCV(random_state=0).set_params(**change).fit(X, Y)
    return -changed.log_likelihood(X_test, Y_test).mean()


whole = -model.log_likelihood(X_test, Y_test).mean()
reseeded = {f"seed {seed}": loss_after(random_state=seed) for seed in (1, 2, 3)}
without = {
    "no linear learner": loss_after(learners=["kernel", "trees"]),
    "no kernels": loss_after(learners=["linear", "trees"]),
    "no trees": loss_after(learners=["linear", "kernel"]),
    "no chain": -sum(model.log_likelihood(X_test, Y_test[[target]]).mean() for target in Y),
}
draw.harms(pd.Series(reseeded) - whole, pd.Series(without) - whole)

# %% [markdown]
# Read each blue bar against the grey ones. The chain and the linear learner stand far beyond luck.
# The kernels stand only a little beyond it, and the trees not at all. That does not make them
# useless. An ablation measures what a part adds *to all the others*, on *one table*. Adult is noisy
# and mostly one-hot columns, which suits a linear model. On chapter 16's disc and tiles, it was the
# linear learner that added nothing. The manual has [an ablation over thirteen
# tables](../docs/tuning.md).
#
# ## On eleven data sets
#
# So one table proves little. Here are the recorded ten-fold results on every data set of chapter
# 13, with the estimator told which metric is wanted. Beside the forest stand two more peers, each
# with one model for each target: [boosting](glossary.md#gradient-boosting) and logistic regression.

# %%
recorded = pd.read_csv("../data/results/folds.csv")
aimed_at = {"hamming_score": "SLEM-CV Hamming", "exact_match": "SLEM-CV exact"}
peers = ["Forest", "Boosting", "Logistic"]

leads = {}
for metric, ours in aimed_at.items():
    means = recorded.pivot_table(metric, index="dataset", columns="model")
    leads[metric] = means[peers].rsub(means[ours], axis=0)
    peer = leads[metric].min().idxmin()
    worst = leads[metric][peer].idxmin()
    print(f"worst {metric}: {leads[metric].loc[worst, peer]:+.3f} against {peer} on {worst}")
draw.leads(leads)

# %% [markdown]
# A mark to the right of the dashed line is a lead for the estimator. Most marks are there, and its
# largest leads are much larger than its worst deficits, which the cell prints. Which of these
# differences are more than luck? Chapter 12 showed that the plain t-test on folds finds too many,
# so we count wins, ties and losses by the corrected one.

# %%
ten_folds = recorded.assign(n_train=9, n_test=1)  # the correction needs only their ratio
pd.concat(
    win_tie_loss(ten_folds, ours, [*peers, "SLEM"], corrected=True).loc[[metric]]
    for metric, ours in aimed_at.items()
)

# %% [markdown]
# Against the forest and boosting, many of the comparisons are ties. The fair summary is that here
# the estimator is never clearly behind, and often clearly ahead. Remember too that we designed it
# with these very sets in view. Your own data are the harder test.
#
# Now the price. A learner in the stack has been fitted once for each fold, and once more.

# %%
seconds = recorded.pivot_table("cpu_seconds", index="dataset", columns="model")
ratio = seconds["SLEM-CV exact"] / seconds["Forest"]
print(f"times the forest's time: {ratio.median():.1f} in the median, {ratio.max():.1f} at most")
draw.times(seconds[[*peers, "SLEM-CV exact"]])

# %% [markdown]
# The axis is logarithmic. The estimator usually costs several forests, and logistic regression is
# usually far cheaper than either. Boosting pays for each class of each target, so on some tables it
# is the dearest of all. These runs were made on different processors, so the ratios are rough. The
# manual has [timings side by side](../docs/performance.md).
#
# ## What is left of SLEM
#
# | In the paper | In `SLEMClassifierCV` |
# |---|---|
# | Pairs of targets, chosen by size | A chain over the targets that depend on each other |
# | Regression on one-hot blocks | **The same**, in the kernels and the forests |
# | A random code, $z = Av$ | Gone: the one-hot vector is predicted directly |
# | The $\hat V$ term | Gone |
# | One kernel, in the authors' program | A stack of learners |
# | LOMP | Beam search |
#
# Chapter 7's insight survives: regression on one-hot vectors estimates probabilities. The
# [compressed sensing](glossary.md#compressed-sensing), which is the paper's own idea, does not. If
# you report a result of `SLEMClassifierCV`, do not call it the method of Jia and Zhang.
#
# ## Where it fails: new rows unlike the old
#
# The estimator forecasts its own score from its validation rows, as `best_score_`. Those rows also
# chose its weights, so it is a guide, and no figure to report. That forecast, like every
# probability here, assumes that new rows resemble the training rows. Train it on people under 35,
# and ask it about people over 60.

# %%
import warnings
from textwrap import fill

young, old = raw["age"] < 35, raw_test["age"] > 60
narrow = SLEMClassifierCV(random_state=0).fit(X[young], Y[young])
print(f"forecast: exact match {narrow.best_score_:.2f}")
with warnings.catch_warnings(record=True) as caught:
    for name, rows in [("under 35", raw_test["age"] < 35), ("over 60", old)]:
        print(f"{name}: exact match {narrow.score(X_test[rows], Y_test[rows]):.2f}")
for warning in caught:
    print(fill(str(warning.message), 80))

# %% [markdown]
# The forecast is about right for the young, and too high for the old. No fold held such
# people, so no fold could tell. Here the estimator warns, because the ages are out of range. Next
# year's customers, or another hospital's patients, may differ in ways that no range shows. Test on
# rows that differ from the training rows as your future rows will.
#
# Small tables are the other weak spot. With under a hundred rows, as in Bridges, the weights and
# the links are chosen on little evidence, and a plain forest may do as well or better.
#
# ## What you learned
#
# - The estimator is out-of-fold predictions, a stack and a chain. Every method asks the one
#   distribution that they make.
# - An ablation shows what a part adds to the rest, on the tables that were tried.
# - On our eleven sets it is level with a forest and boosting, or ahead. It takes longer than a forest.
# - It keeps the paper's one-hot regression, and none of its sparse recovery.
#
# ## Quick questions
#
# **Q18.1** You fit twice with one seed, changing only `scoring`. What can differ?
#
# <details class="choice"><summary>The answers of predict</summary>
#
# **Right.** The metric only picks how to bet on the distribution.
#
# </details>
#
# <details class="choice"><summary>The answers of predict_proba</summary>
#
# **Wrong.** The distribution is fitted by log loss, whatever the metric.
#
# </details>
#
# **Q18.2** Removing the kernels does little harm, and so does removing the trees. May you remove both?
#
# <details class="choice"><summary>Yes, the two harms add up to little</summary>
#
# **Wrong.** Harms do not add. Each may have stood in for the other.
#
# </details>
#
# <details class="choice"><summary>That takes another experiment</summary>
#
# **Right.** Each was removed while the other was still there.
#
# </details>
#
# **Q18.3** The estimator beats a forest on your data. What have you shown about sparse label
# encoding?
#
# <details class="choice"><summary>That it works</summary>
#
# **Wrong.** The estimator does not decode a sparse code.
#
# </details>
#
# <details class="choice"><summary>Nothing</summary>
#
# **Right.** For that, compare `SLEMClassifier` with the controls of chapter 13.
#
# </details>
#
# ## Exercises
#
# **18.1** Run the experiment that question 18.2 asks for, on Adult.
#
# <details><summary>Answer</summary>
#
# Removing both costs more than their two bars together, so each had stood in for the other. The loss
# is still small, and the fit takes a fraction of the time.
#
# ```python
# print(f"all the learners {whole:.2f}, linear alone {loss_after(learners=['linear']):.2f}")
# ```
#
# </details>
#
# **18.2** A clerk has swapped the sex of the first 100 test rows. Use the model to choose 100 rows
# for checking. How many of the errors do you catch, and how many would a blind choice catch?
#
# <details><summary>Answer</summary>
#
# Take the rows whose recorded sex is least likely, given their other labels. A blind choice of 100
# among 4,000 catches 2.5 on average. The model catches many more, chiefly because the feature
# `relationship` says "Husband" or "Wife".
#
# ```python
# typed = Y_test.astype(str)
# typed.iloc[:100, -1] = np.where(typed["sex"].iloc[:100] == "Male", "Female", "Male")
# logs = model.log_likelihood(X_test, typed) - model.log_likelihood(X_test, typed.drop(columns="sex"))
# print(np.sum(np.argsort(logs)[:100] < 100))
# ```
#
# </details>
#
# ## Further reading
#
# - L. Grinsztajn, E. Oyallon and G. Varoquaux, "Why Do Tree-Based Models Still Outperform Deep
#   Learning on Typical Tabular Data?", NeurIPS 2022. Why the forest is so hard to beat.
# - G. Cawley and N. Talbot, "On Over-fitting in Model Selection and Subsequent Selection Bias in
#   Performance Evaluation", *Journal of Machine Learning Research* 11, 2010. Why `best_score_` is no
#   figure to report.
#
# ## Next
#
# Our tables have been tidy. [Chapter 19](19_real_tables.ipynb) meets gaps, weights, repeated
# subjects and text.
