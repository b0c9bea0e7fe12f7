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
# You have built out-of-fold predictions, a stack and a chain, each on a table of its own. How do
# they fit together? Which of them earn their keep? And does the result beat the random forest at
# last?
#
# **After this chapter you can**
#
# - join the three into one model, and say what `SLEMClassifierCV` adds to it;
# - run an ablation, and tell its effects from noise;
# - ask the estimator for probabilities, short lists and the labels that fit known ones;
# - report its results fairly, and under the right name.

# %%
import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from exercises import check
from figures import tuning as draw
from slem import SLEMClassifier, SLEMClassifierCV, exact_match, hamming_score, make_preprocessor
from slem.datasets import load_adult
from slem.evaluation import win_tie_loss

# %% [markdown]
# ## One table for all three
#
# We build the whole model by hand first, on 1,500 people from Adult. Our plain code needs every
# class to occur in every fold, so we leave out the people whose class is rarer than one in 200. As
# chapter 9 said, this is a benchmark: predicting people's race or sex is not a use that we
# recommend.

# %%
features, labels = load_adult(return_X_y=True)
sizes = labels.apply(lambda target: target.groupby(target, observed=True).transform("size"))
common = (sizes > len(labels) / 200).all(axis=1)
raw, raw_test, Y, Y_test = train_test_split(
    features[common], labels[common], train_size=1500, test_size=4000, random_state=0
)
prepare = make_preprocessor().fit(raw)
X, X_test = prepare.transform(raw), prepare.transform(raw_test)

numbering = OrdinalEncoder(dtype=int).fit(Y)
classes, test_classes = numbering.transform(Y), numbering.transform(Y_test)
print(f"{np.sum(~common)} of {len(common):,} people left out; targets:", *Y.columns)

# %% [markdown]
# ## Step one: out-of-fold scores
#
# Each learner scores each target twice, as in chapter 15. It scores the training rows
# [out of fold](glossary.md#out-of-fold-prediction), and those scores will teach the next two steps.
# Then it is fitted to all the training rows, and scores the test rows. This is the slow step.

# %%
FLOOR = 0.001
folds = StratifiedKFold(5, shuffle=True, random_state=0)
learners = {
    "linear": LogisticRegression(max_iter=1000),
    "kernel": make_pipeline(
        Nystroem(gamma=0.1, random_state=0), LogisticRegression(C=10, max_iter=1000)
    ),
    "forest": RandomForestClassifier(30, min_samples_leaf=3, random_state=0),
}

out, test = {}, {}
for name, learner in learners.items():
    for j, y in enumerate(classes.T):
        P = cross_val_predict(learner, X, y, cv=folds, method="predict_proba")
        out[name, j] = np.log(P + FLOOR)
        test[name, j] = np.log(clone(learner).fit(X, y).predict_proba(X_test) + FLOOR)


# %% [markdown]
# ## Step two: a stack
#
# As in chapter 16, each target weighs the learners so that its out-of-fold
# [log loss](glossary.md#log-loss) is least. The same weights then blend the test rows' scores.


# %%
def blend(weights, scores):
    return softmax(np.tensordot(weights, scores, axes=1), axis=1)  # equation 16.1


def log_loss(y, P):
    return -np.log(P[np.arange(len(y)), y]).mean()  # equation 15.1


def fit_weights(scores, y):
    even = np.full(len(scores), 1 / len(scores))
    bounds = [(0, None)] * len(scores)
    return minimize(lambda w: log_loss(y, blend(w, scores)), even, bounds=bounds).x


def stack(names):
    """Blend some learners. Return each target's probabilities: out of fold, and for the test."""
    P_out, P_test = [], []
    for j, y in enumerate(classes.T):
        scores = [out[name, j] for name in names]
        weights = fit_weights(scores, y)
        P_out.append(blend(weights, scores))
        P_test.append(blend(weights, [test[name, j] for name in names]))
    return P_out, P_test


P_out, P_test = stack(learners)


# %% [markdown]
# ## Step three: a chain
#
# As in equation 17.2, a link never sees the features. Its inputs are the stack's log probabilities
# for its own target, and the residuals of the targets before it: each one's one-hot class, less the
# stack's probabilities. The first link has no prefix. The second, for marital status, gets one
# column for each of its own classes, and one for each class of `workclass`.
#
# We hand all these columns to an ordinary logistic regression. That differs a little from equation
# 17.2, which fixes the coefficient of the log probabilities at 1, where ours learns it.
#
# The links too must learn from the out-of-fold probabilities. On their own training rows the
# learners do too well, so the residuals there are smaller than those of new rows. A link that
# learnt from them would expect too few surprises.


# %%
def link_inputs(P, prefix):
    residuals = [np.eye(P[i].shape[1])[earlier] - P[i] for i, earlier in enumerate(prefix.T)]
    return np.hstack([np.log(P[prefix.shape[1]]), *residuals])


def fit_chain(P):
    link = LogisticRegression(max_iter=1000)
    return [clone(link).fit(link_inputs(P, classes[:, :j]), y) for j, y in enumerate(classes.T)]


def probability(links, P, vectors):
    """Give each row the probability of its row of `vectors` (equation 17.1)."""
    p = np.ones(len(vectors))
    for j, link in enumerate(links):
        p *= link.predict_proba(link_inputs(P, vectors[:, :j]))[np.arange(len(p)), vectors[:, j]]
    return p


links = fit_chain(P_out)

# %% [markdown]
# What has a link learnt? The last one predicts sex. Here are its coefficients for the residuals of
# marital status. A negative one lowers the odds of "Male" when that status turns up unforeseen.

# %%
inputs = [*numbering.categories_[-1], *np.concatenate(numbering.categories_[:-1])]
coefficients = pd.Series(links[-1].coef_[0], index=inputs)
print((coefficients[numbering.categories_[1]].round(1) + 0).to_string())

# %% [markdown]
# The one that stands out is for the widowed, and it is negative. Someone who unexpectedly proves to
# be widowed is likelier to be a woman than the features alone suggested.


# %% [markdown]
# ## Does it beat the forest?
#
# That is the whole model. To predict, we try each class vector that occurred in training, and take
# the likeliest. Here it is beside `SLEMClassifierCV`, the paper's method, and three baselines with
# scikit-learn's defaults: a forest, and [gradient boosting](glossary.md#gradient-boosting) and
# logistic regression for each target.


# %%
def report(name, guess):
    hamming, exact = hamming_score(Y_test, guess), exact_match(Y_test, guess)
    print(f"{name:29} Hamming score {hamming:.2f}, exact match {exact:.2f}")


seen = np.unique(classes, axis=0)
table = [probability(links, P_test, np.tile(vector, (len(X_test), 1))) for vector in seen]
report("our three steps", numbering.inverse_transform(seen[np.argmax(table, axis=0)]))

model = SLEMClassifierCV(random_state=0)
rivals = {
    "SLEMClassifierCV": model,
    "SLEMClassifier": SLEMClassifier(random_state=0),
    "random forest": RandomForestClassifier(random_state=0),
    "boosting": MultiOutputClassifier(HistGradientBoostingClassifier(random_state=0)),
    "logistic regression": MultiOutputClassifier(learners["linear"]),
}
for name, rival in rivals.items():
    report(name, rival.fit(X, Y).predict(X_test))


# %% [markdown]
# Our three steps are about level with the estimator, and on exact match both are ahead of the rest.
# Of the three baselines, the simplest does best: 1,500 noisy rows are few for trees.
#
# Logistic regression is level with us on the Hamming score, so we are no better at any one label.
# Why then do we lead on exact match? The baselines take each target's likeliest class, and as
# chapter 17's penguins showed, those need not make a likely vector. Further down we make the
# estimator answer in their way, and most of its lead goes.

# %% [markdown]
# ## What the estimator adds
#
# `SLEMClassifierCV` takes the same three steps. The `CV` in its name is for the cross-validation in
# the first. It is far longer than our version, and you have not seen the rest. Most of that
# replaces a choice that we made by hand for this one table.
#
# | We | The estimator |
# |---|---|
# | Fixed each learner's [hyperparameters](glossary.md#hyperparameter) | Chooses them from the training rows |
# | Ran every learner on every fold | Drops a learner that has clearly lost, to save time |
# | Fitted the weights freely | Regularises them, as exercise 16.3 does |
# | Gave every target a regression link | Chooses among chapter 17's kinds of link, or none |
# | Stacked each target by itself | Also learns the common class vectors as classes of their own, as the class powerset does |
# | Tried the class vectors seen in training | Tries them all, or uses [beam search](glossary.md#beam-search) if there are too many |
# | Left out rare classes, and shuffled the rows | Takes rare classes, missing labels, weights, and [rows that depend on each other](12_a_fair_comparison.ipynb#Rows-that-depend-on-each-other) |
#
# [The manual](../docs/tuning.md) describes each of these. Whatever the estimator answers, it reads
# from a table like chapter 17's, with a probability for each class vector.

# %% [markdown]
# ## What is each part worth?
#
# An [**ablation**](glossary.md#ablation) takes one part away, fits again, and measures the harm. We
# do it to our own version, where we can see what is removed. To do without a learner, leave it out
# of the stack. To do without the chain, leave the residuals out of the links, so that no target
# hears of another. We measure by the log loss of the whole class vector, which is less noisy than a
# count of right answers.


# %%
def row_losses(names):
    """Stack and chain some of the learners, and return each test row's log loss."""
    P_out, P_test = stack(names)
    return -np.log(probability(fit_chain(P_out), P_test, test_classes))


def unlinked_losses(j):
    """Return each test row's log loss for target j, from a link that has no prefix."""
    link = LogisticRegression(max_iter=1000).fit(np.log(P_out[j]), classes[:, j])
    P = link.predict_proba(np.log(P_test[j]))
    return -np.log(P[np.arange(len(P)), test_classes[:, j]])


without = {
    "no linear learner": row_losses(["kernel", "forest"]),
    "no kernel": row_losses(["linear", "forest"]),
    "no forest": row_losses(["linear", "kernel"]),
    "no chain": sum(unlinked_losses(j) for j in range(len(P_test))),
}
whole = row_losses(learners)
rises = pd.DataFrame(without).sub(whole, axis=0)
print(f"log loss: ours {whole.mean():.2f},", end=" ")
print(f"the estimator's {-model.log_likelihood(X_test, Y_test).mean():.2f}")

# %% [markdown]
# A small harm could be the luck of which test rows we drew. Every version is scored on the same
# rows, so we take the difference row by row, as chapter 12's paired test does fold by fold. The
# mean of those differences is the harm. Two [standard errors](glossary.md#standard-error) to each
# side of it make a rough 95% [confidence interval](glossary.md#confidence-interval).

# %%
draw.harms(rises.mean(), margins=2 * rises.sem())

# %% [markdown]
# The chain is worth far more than any learner, so these targets depend on each other in ways that
# the features leave open. The linear learner and the forest each add a little, and their intervals
# stay clear of zero. The kernel adds next to nothing.
#
# That does not make it useless. An ablation measures what a part adds *to all the others*, on *one
# table*. Adult is noisy and mostly one-hot columns, which suits a linear model. On chapter 16's
# disc and tiles, it was the linear learner that added nothing. Nor do the intervals say what other
# *training* rows would give. The manual has
# [an ablation of the estimator over many tables](../docs/tuning.md).

# %% [markdown]
# ## Asking the distribution
#
# The fitted estimator is one [joint distribution](glossary.md#joint-distribution), and each method
# puts a different question to it.
#
# | Question | Method |
# |---|---|
# | What is the best single answer? | `predict` |
# | How likely is each class of each target? | `predict_proba` |
# | Which class vectors are likeliest? | `predict_top` |
# | What might the labels be, drawn at random? | `sample` |
# | How likely are these very labels? | `log_likelihood` |
#
# Most of the predictions above were wrong somewhere, so a short list says more. Here is the list of
# the first person whose true class vector comes second.

# %%
answers, p = model.predict_top(X_test, k=10)
hits = np.column_stack([(answer == Y_test).all(axis=1) for answer in answers])
person = hits[:, 1].argmax()
short_list = pd.DataFrame([answer.iloc[person] for answer in answers[:4]], index=[1, 2, 3, 4])
short_list.assign(probability=p[person, :4].round(2), true=hits[person, :4])

# %% [markdown]
# Can such probabilities be believed? The first $k$ of them add up to a claim: the chance that the
# list holds the truth. How often it really does is the *top-$k$ accuracy*. If the model is
# [calibrated](glossary.md#calibration), the two agree.

# %%
draw.short_lists(p.cumsum(axis=1).mean(axis=0), hits.cumsum(axis=1).mean(axis=0))

# %% [markdown]
# The two curves run close together, so on average the model's claims come true.
#
# The best answer depends on the metric, as in chapter 7. By default `predict` aims at exact match,
# and on this table takes the likeliest vector. (With dozens of targets that vector is almost never
# right, and [it may answer target by target](../docs/tuning.md) instead.) With
# `scoring="hamming_score"` it takes each target's likeliest class. We can make that second
# prediction ourselves from `predict_proba`. Then we hide one target at a time, and pass the other
# three as `given`.

# %%
each_alone, told = Y_test.copy(), Y_test.copy()
for target, names, P in zip(Y, model.classes_, model.predict_proba(X_test), strict=True):
    each_alone[target] = names[P.argmax(axis=1)]
    told[target] = model.predict(X_test, given=Y_test.drop(columns=target))[target]

report("likeliest vector", answers[0])
report("each target's likeliest class", each_alone)
print(f"{'given the other three':29} Hamming score {hamming_score(Y_test, told):.2f}")

# %% [markdown]
# Each of the two predictions wins on its own metric. Known labels raise the Hamming score much
# further. That is the chain at work again.

# %% [markdown]
# ## On eleven data sets
#
# One table proves little. Here are the recorded ten-fold results on every data set of chapter 13,
# with the estimator told which metric is wanted. The baselines are the forest, and boosting and
# logistic regression for each target. To save computing time, the recorded boosting has 50 rounds,
# half the default that we used above. On the large sets more rounds may well help it, so read its
# marks with that in mind.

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

# %%
draw.leads(leads)

# %% [markdown]
# A mark to the right of the dashed line is a lead for the estimator. Most marks are there, and its
# largest leads are much larger than its worst deficits, which are printed above the figure.
#
# Do not make much of the very largest leads. These are the paper's shuffled folds, and chapter 13
# showed that they leak on the two time series, Rf1 and Scm20d. There a flexible model can copy a
# row's neighbours in time, and logistic regression cannot.
#
# Which of these differences are more than luck? Chapter 12 showed that the plain t-test on folds
# finds too many, so we count wins, ties and losses by the corrected one.

# %%
pd.concat(
    win_tie_loss(recorded, ours, [*peers, "SLEM"]).loc[[metric]]
    for metric, ours in aimed_at.items()
)

# %% [markdown]
# Each entry counts the data sets on which the estimator wins, ties and loses. It has no losses. Its
# largest deficits, on the small sets Edm and Bridges, are ties, because the folds of a small table
# differ so much. So a tie need not be a small difference.
#
# Many other comparisons with the trees are ties too, which only says that ten folds cannot tell the
# two apart. Remember too that we designed it with these very sets in view. Your own data are the
# harder test.

# %% [markdown]
# ## The time that it takes
#
# Most learners in the stack have been fitted once for each fold, and once more.

# %%
seconds = recorded.pivot_table("cpu_seconds", index="dataset", columns="model")
ratio = seconds["SLEM-CV exact"] / seconds["Forest"]
print(f"times the forest's time: {ratio.median():.1f} in the median, {ratio.max():.1f} at most")

# %%
draw.times(seconds[[*peers, "SLEM-CV exact"]])

# %% [markdown]
# The axis is logarithmic. The estimator usually costs several forests, and logistic regression is
# usually far cheaper than either. Boosting grows trees for each class of each target, so on some
# tables it is the slowest of all, even with half its rounds. These times were recorded in separate
# runs, so the ratios are rough. The manual has [timings side by side](../docs/performance.md).

# %% [markdown]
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

# %% [markdown]
# ## Where it fails: distribution shift
#
# The estimator forecasts its own score from its out-of-fold predictions, as `best_score_`. Those
# also chose its weights, so the forecast may flatter it, and is no figure to report. That forecast,
# like every probability here, assumes that new rows come from the same population as the training
# rows. When they do not, that is [**distribution shift**](glossary.md#distribution-shift). Train it
# on people over 45, and ask it about people under 25.

# %%
import warnings
from textwrap import fill

older = raw["age"] > 45
narrow = SLEMClassifierCV(random_state=0).fit(X[older], Y[older])
print(f"forecast: exact match {narrow.best_score_:.2f}")
with warnings.catch_warnings(record=True) as caught:
    for name, rows in [("over 45", raw_test["age"] > 45), ("under 25", raw_test["age"] < 25)]:
        print(f"{name}: exact match {narrow.score(X_test[rows], Y_test[rows]):.2f}")
for warning in caught:
    print(fill(str(warning.message), 80))

# %% [markdown]
# The forecast is about right for people like those that it learnt from, and far too high for the
# young. No fold held such people, so no fold could tell. Here the estimator warns, because the ages
# are out of range. Next year's customers, or another hospital's patients, may differ in ways that
# no range shows. Test on rows that differ from the training rows as your future rows will.
#
# Small tables are the other weak spot. With under a hundred rows, as in Bridges, the weights and
# the links are chosen on little evidence, and a plain forest may do as well or better.

# %% [markdown]
# ## What you learned
#
# - Out-of-fold scores teach both the stack and the chain. The estimator is those three steps, with
#   their choices made from the data.
# - An ablation shows what a part adds to the rest, on the tables that were tried.
# - On our eleven sets it is level with a forest or ahead of it, and it takes longer.
# - It keeps the paper's one-hot regression, and none of its sparse recovery.

# %% [markdown]
# ## Quick questions
#
# **Q18.1** You fit twice with one seed, changing only `scoring`. What can differ?
#
# <details class="choice"><summary>The answers of predict</summary>
#
# **Right.** The metric only decides how an answer is read from the distribution.
#
# </details>
#
# <details class="choice"><summary>The answers of predict_proba</summary>
#
# **Wrong.** The distribution is fitted by log loss, whatever the metric.
#
# </details>
#
# **Q18.2** Removing the kernel does little harm, and so does removing the linear learner. May you
# remove both?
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

# %% [markdown]
# ## Exercises
#
# **18.1** Run the experiment that question 18.2 asks for. By how much does the mean log loss rise
# with the forest alone, and what is the standard error of that rise?

# %% tags=["exercise"]
rise = ...
standard_error = ...

check("18.1", rise, standard_error, row_losses, whole)


# %% [markdown] tags=["nbval-ignore-output"]
# <details><summary>Hint</summary>
#
# Take the difference from `whole` row by row. The standard error of a mean is the standard
# deviation, over the root of the number of rows.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# differences = row_losses(["forest"]) - whole
# rise = differences.mean()
# standard_error = differences.std(ddof=1) / np.sqrt(len(differences))
# print(f"{rise:.3f} ± {2 * standard_error:.3f}")
# ```
#
# That is more than the two bars together, so each of the two learners had stood in for the other.
#
# </details>
#
# **18.2** A clerk has mistyped one target in a few rows. Write a function that ranks the rows for
# checking. If the sex of the first 100 test rows is swapped, how many of them are among your first
# 100? How many would a blind choice catch?


# %% tags=["exercise"]
def suspects(model, X, typed, target):
    """Return the positions of all the rows, the most suspect first.

    `typed` is a DataFrame of labels, and `target` names the column that may be wrong.
    """
    raise NotImplementedError


check("18.2", suspects)

# %% [markdown] tags=["nbval-ignore-output"]
# <details><summary>Hint</summary>
#
# A row is suspect if its typed class is unlikely, given its features *and its other labels*. That
# is $P(\text{all labels}) / P(\text{the others})$, and `log_likelihood` accepts a table that lacks
# a column.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def suspects(model, X, typed, target):
#     all_labels = model.log_likelihood(X, typed)
#     the_others = model.log_likelihood(X, typed.drop(columns=target))
#     return np.argsort(all_labels - the_others)
#
#
# typed = Y_test.astype(str)
# typed.iloc[:100, -1] = np.where(typed["sex"].iloc[:100] == "Male", "Female", "Male")
# caught = np.sum(suspects(model, X_test, typed, "sex")[:100] < 100)
# print(f"{caught} of the 100")
# ```
#
# A blind choice of 100 among 4,000 catches 2.5 on average. The model catches many more, chiefly
# because the feature `relationship` says "Husband" or "Wife".
#
# </details>
#
# **18.3** *This one joins chapters 15 to 18.* Take one penguin through the whole model, on paper.
# It is an Adelie or a Chinstrap. Two learners give odds of 2 to 1 and 8 to 1 for Adelie, and the
# stack gives each the weight $\frac12$. The link for the island says that an Adelie is from Dream
# with the probability 0.25, and a Chinstrap always.
#
# What probability does the stack give Adelie? What does the model give it, once told that the
# island is Dream? And the bird is in truth an Adelie from Dream: what is the log loss of that class
# vector?

# %% tags=["exercise"]
adelie = ...
adelie_given_dream = ...
loss = ...

check("18.3", adelie, adelie_given_dream, loss)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The three parts use equations 16.1, 17.1 and 15.1. For the second, find the probabilities of the
# two class vectors that have Dream.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The blend's odds are $\sqrt2 \cdot \sqrt8 = 4$ to 1, which is 0.8. So an Adelie from Dream has
# $0.8 \times 0.25 = 0.2$, and a Chinstrap from Dream $0.2 \times 1 = 0.2$. Given Dream, they are
# equally likely.
#
# ```python
# adelie = blend([0.5, 0.5], np.log([[[2, 1]], [[8, 1]]]))[0, 0]
# from_dream = np.array([adelie * 0.25, (1 - adelie) * 1])
# adelie_given_dream = from_dream[0] / from_dream.sum()
# loss = -np.log(from_dream[0])
# print(f"{adelie:.2f}, {adelie_given_dream:.2f}, {loss:.2f}")
# ```
#
# </details>

# %% [markdown]
# ## Further reading
#
# - L. Grinsztajn, E. Oyallon and G. Varoquaux, "Why Do Tree-Based Models Still Outperform Deep
#   Learning on Typical Tabular Data?", NeurIPS 2022. Why the forest is so hard to beat.
# - G. Cawley and N. Talbot, "On Over-fitting in Model Selection and Subsequent Selection Bias in
#   Performance Evaluation", *Journal of Machine Learning Research* 11, 2010. Why `best_score_` is
#   no figure to report.

# %% [markdown]
# ## Next
#
# Our tables have been tidy. [Chapter 19](19_real_tables.ipynb) meets gaps, weights and text.
