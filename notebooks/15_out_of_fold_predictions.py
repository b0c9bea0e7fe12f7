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
# # 15. Out-of-fold predictions
#
# Chapter 7 left us with scores that are not probabilities, and chapter 14 with a random forest that
# is hard to beat. The next four chapters build a model that answers both, one idea at a time. The
# first question is the simplest. A model says that it is 99% sure. How can we find out what that is
# worth, and correct it, without spending the test rows?
#
# **After this chapter you can**
#
# - score probabilities by their log loss, and read a reliability diagram;
# - get a prediction for every training row from a model that never saw it;
# - turn scores into honest probabilities by temperature scaling.

# %%
import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import KFold, cross_val_predict, train_test_split

from exercises import check
from figures import calibration as draw
from figures.slider import slider
from slem import SLEMClassifierCV, make_preprocessor
from slem.datasets import load_adult


# %% [markdown]
# ## Scoring a probability
#
# Ten penguins look alike, and eight of them are Adelies. One model gives each bird 80% for Adelie,
# and another 99%. Both predict Adelie, so both are right eight times. Accuracy cannot tell the
# honest model from the overconfident one.

# %% [markdown]
# The [**log loss**](glossary.md#log-loss) can. Write $p_{ic}$ for the probability that row $i$ gets
# for class $c$. Look only at the class that came true, and take minus its natural logarithm:
#
# $$ \text{log loss} = -\frac1n \sum_{i=1}^{n} \log p_{i, y_i} \tag{15.1} $$

# %% [markdown]
# Other books call this the *cross-entropy*, or the *negative log-likelihood*. It is zero for a sure
# answer that comes true, and grows without limit as the truth's probability nears zero. The honest
# model loses 0.22 on each Adelie and 1.61 on each of the other two. The overconfident one loses
# 0.01 and 4.61. Which loses less in all?


# %%
def log_loss(y, P):
    return -np.log(P[np.arange(len(y)), y]).mean()


ten = np.array([0] * 8 + [1] * 2)
for claim in (0.6, 0.8, 0.9, 0.99):
    print(f"claims {claim:.0%}: log loss {log_loss(ten, np.tile([claim, 1 - claim], (10, 1))):.2f}")

# %% [markdown]
# The true share has the least loss. It always does (exercise 15.1 proves it for two classes), and a
# loss with that property is called a [**proper scoring rule**](glossary.md#proper-scoring-rule). A
# model cannot improve it by boasting or by hedging, only by getting closer to the true
# probabilities.

# %% [markdown]
# ## A model that is too sure
#
# One target is enough for this chapter. We take Adult's marital status in three classes: married
# (0), never married (1) and formerly married (2).
# [Gradient boosting](glossary.md#gradient-boosting) learns it from 600 people. That model is a sum
# of many small decision trees, each fitted to the errors of those before it. We set aside 5,000
# more people as test rows, to judge the result and for nothing else.

# %%
features, labels = load_adult(return_X_y=True)
status = labels["marital-status"]
classes = np.select([status.str.startswith("Married"), status == "Never-married"], [0, 1], 2)
raw, raw_test, y, y_test = train_test_split(
    features, classes, train_size=600, test_size=5000, random_state=0
)
prepare = make_preprocessor().fit(raw)
X, X_test = (prepare.transform(part).to_numpy() for part in (raw, raw_test))


def report(name, y, P):
    claims, right = P.max(axis=1).mean(), np.mean(P.argmax(axis=1) == y)
    print(f"{name:18} claims {claims:.0%}, is right {right:4.0%}, log loss {log_loss(y, P):.2f}")


boosting = HistGradientBoostingClassifier(max_iter=50, random_state=0).fit(X, y)
P_train, P_test = boosting.predict_proba(X), boosting.predict_proba(X_test)
report("training rows", y, P_train)
report("test rows", y_test, P_test)

# %% [markdown]
# On new rows the model claims more than it delivers: it is *overconfident*. On its training rows it
# claims less than it delivers, because it has learnt their labels by heart. So the training rows
# would tell us to correct it in the wrong direction. The test rows would tell the truth, but once
# they have shaped the model they can no longer test it.

# %% [markdown]
# ## Every row takes a turn
#
# We need training rows that behave like new ones. Deal them into five [folds](glossary.md#fold), as
# for cross-validation. Fit a copy of the model to four folds, and let it predict the fifth, its
# *validation rows*. After five turns each row has one
# [**out-of-fold prediction**](glossary.md#out-of-fold-prediction), from a model that never saw it.

# %%
folds = KFold(5, shuffle=True, random_state=0)
draw.turns(list(folds.split(X[:20])))


# %% [markdown]
# Each of the 20 columns is a training row, with exactly one orange box. Cross-validation would
# reduce those boxes to a score. We keep the predictions themselves, as a table with a line for each
# training row.


# %%
def out_of_fold(model, X, y, splits):
    P = np.empty((len(y), y.max() + 1))
    for train, validation in splits:
        fitted = clone(model).fit(X[train], y[train])
        P[validation] = fitted.predict_proba(X[validation])
    return P


P_out = out_of_fold(boosting, X, y, folds.split(X))
assert np.allclose(P_out, cross_val_predict(boosting, X, y, cv=folds, method="predict_proba"))
report("out of fold", y, P_out)


# %% [markdown]
# That is the fault that the test rows showed, found without them. It looks somewhat worse here:
# each copy learnt from a fifth fewer rows, and 600 rows are a small sample. From now on we use
# scikit-learn's `cross_val_predict`, which is the same loop.
#
# All this needs a validation row to be *new* to the model. If one person has several rows, or the
# rows follow each other in time, deal the folds as
# [chapter 12](12_a_fair_comparison.ipynb#Rows-that-depend-on-each-other) does.

# %% [markdown]
# ## Temperature scaling
#
# Now for the cure. The [**softmax**](glossary.md#softmax) turns any scores $f_c$ into
# probabilities. It takes the exponential of each, which makes them positive, and divides by the
# sum, which makes them add up to 1. So its result always lies on chapter 7's
# [simplex](glossary.md#simplex). Scores that go into a softmax are often called *logits*. In
# [**temperature scaling**](glossary.md#temperature-scaling) we first divide the scores by one
# number, the temperature $T$:
#
# $$ p_c = \frac{\exp(f_c / T)}{\sum_{c'} \exp(f_{c'} / T)} \tag{15.2} $$

# %% [markdown]
# For a model that already gives probabilities, the scores are their logarithms. Then $T = 1$
# changes nothing, and $T = 2$ takes square roots. Try that on $(0.9, 0.1)$. The odds of 9 to 1
# become 3 to 1, so the answer is $(0.75, 0.25)$. A high temperature pulls every claim towards the
# centre of the simplex, where all classes are equal, and a low one pushes it towards a corner. The
# likeliest class stays the likeliest.


# %%
def scaled(scores, T):
    return softmax(scores / T, axis=1)


assert np.allclose(scaled(np.log([[0.9, 0.1]]), 2), [0.75, 0.25])


# %% [markdown]
# ## The reliability diagram
#
# A *reliability diagram*, or *calibration curve*, shows what a temperature does. Sort the test rows
# into bins by the probability of their predicted class. In each bin, plot how often the prediction
# was right. A model whose claims come true is [**calibrated**](glossary.md#calibration), and lies
# on the diagonal.


# %%
def show_temperatures(*temperatures):
    draw.reliability(y_test, {f"T = {T}": scaled(np.log(P_test), T) for T in temperatures})


# %%
show_temperatures(1, 2, 4)

# %% [markdown]
# At $T = 1$ the points lie below the diagonal, so the model is overconfident. At $T = 4$ they lie
# above it, and it is *underconfident*. Use the slider to find the best temperature by eye.

# %% tags=["slider", "nbval-ignore-output"]
slider(show_temperatures, "temperature", [0.5, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4], start=1)


# %% [markdown]
# ## Choosing the temperature
#
# The temperature is a [hyperparameter](glossary.md#hyperparameter), and you have just chosen it on
# the test rows, which a model may not do. It must take the temperature with the least log loss on
# rows of its own. Predict what it finds on the training rows, and what out of fold.


# %%
def best_temperature(scores, y):
    return minimize_scalar(lambda T: log_loss(y, scaled(scores, T)), bounds=(0.2, 10)).x


temperatures = np.geomspace(0.2, 10, 60)
cases = {"training rows": (P_train, y), "out of fold": (P_out, y), "test rows": (P_test, y_test)}
curves = {}
for name, (P, truth) in cases.items():
    curves[name] = [log_loss(truth, scaled(np.log(P), T)) for T in temperatures]

# %%
draw.loss_curves(temperatures, curves)

# %% [markdown]
# The training rows ask for the lowest temperature on offer, which would be a disaster on new rows.
# The out-of-fold curve has its minimum close to that of the test rows, though it never saw them.
# That is the temperature to use.

# %%
T = best_temperature(np.log(P_out), y)
ours = scaled(np.log(P_test), T)
report(f"test rows, T = {T:.1f}", y_test, ours)

# %% [markdown]
# With that temperature the model is right exactly as often as before. Its claims are now nearer to
# that, if a little low, and its log loss is lower.
#
# Notice who does what. The five copies only chose $T$, and are thrown away. The model that predicts
# is the one fitted to all the rows. scikit-learn has the whole recipe under one name:

# %%
from sklearn.calibration import CalibratedClassifierCV

theirs = CalibratedClassifierCV(boosting, method="temperature", cv=folds, ensemble=False)
assert np.allclose(theirs.fit(X, y).predict_proba(X_test), ours, atol=1e-4)

# %% [markdown]
# ## Scores that never were probabilities
#
# Equation 15.2 asks nothing of its scores. So it also suits chapter 7's ridge regression on one-hot
# vectors, whose [scores](glossary.md#score) can be negative, and so lie outside the simplex.

# %%
from sklearn.linear_model import Ridge

V = np.eye(3)[y]
T_ridge = best_temperature(cross_val_predict(Ridge(), X, V, cv=folds), y)
scores = Ridge().fit(X, V).predict(X_test)
print(f"the scores run from {scores.min():.2f} to {scores.max():.2f}")
report(f"ridge, T = {T_ridge:.2f}", y_test, scaled(scores, T_ridge))

# %% [markdown]
# A sure answer from ridge has scores near 1 and 0. The softmax makes that odds of $e$ to 1, or only
# 2.7 to 1, so these scores need a temperature below 1 to spread them. Once calibrated, the humble
# ridge regression has a lower log loss than boosting.

# %% [markdown]
# ## The same in `SLEMClassifierCV`
#
# `SLEMClassifierCV` is the estimator that these four chapters explain. Give it one model and one
# target, and little is left for it to do but what we did. It deals its own folds, so expect close
# agreement and not equality.

# %%
model = SLEMClassifierCV(learners=[boosting], random_state=0).fit(X, y)
P_slem = model.predict_proba(X_test)
report("SLEMClassifierCV", y_test, P_slem)

# %%
draw.agreement(P_slem, {"boosting as it came": P_test, "with our temperature": ours})

# %% [markdown]
# Each dot is one class of one test row. Against the raw probabilities the dots bend away from the
# diagonal, and against ours they follow it.
#
# The estimator refines our recipe. A high temperature takes our probabilities towards a third each.
# But a model that knows nothing should fall back on the classes' shares of the training rows, their
# [prior](glossary.md#prior) $\pi$. So the estimator scales only a score's departure from the prior:
#
# $$ p = \operatorname{softmax}\big( \log \pi + (f - \log \pi) / T \big) . $$
#
# At $T = 1$ this still changes nothing. As $T$ grows, the second term fades, and what is left is
# $\operatorname{softmax}(\log \pi) = \pi$.
#
# The estimator also guards against a probability of exactly 0, which has no logarithm. Chapter 16
# does that with a small floor.

# %% [markdown]
# ## Where it fails: calibrated on average
#
# One temperature moves every row's claim in the same direction, so it can only be right on average.
# Split the test rows in two. For some people the feature `relationship` says "Husband" or "Wife",
# which all but gives the answer away. For the others the model has to guess.

# %%
spouse = raw_test["relationship"].isin(["Husband", "Wife"]).to_numpy()
for name, rows in [("spouses", spouse), ("others", ~spouse)]:
    report(f"{name}, T = 1", y_test[rows], P_test[rows])
    report(f"{name}, T = {T:.1f}", y_test[rows], ours[rows])

# %% [markdown]
# The model was right to be sure of the spouses, and overconfident only about the others. The
# temperature cured the others, but made it underconfident about the spouses, whose log loss went
# *up*. A reliability diagram of all the rows is no promise about any one kind of row. If some kind
# matters to you, draw the diagram for those rows alone.

# %% [markdown]
# ## What you learned
#
# - The log loss is least for the true probabilities, and punishes a confident mistake.
# - Out-of-fold predictions err much as predictions for new rows do, and cost no test row.
# - One temperature, fitted to them, can calibrate a model without changing its answers.
# - A model that is calibrated on average can still be wrong about one kind of row.

# %% [markdown]
# ## Quick questions
#
# **Q15.1** You raise the temperature from 1 to 3. What happens to the accuracy?
#
# <details class="choice"><summary>It rises, if the model was too sure</summary>
#
# **Wrong.** The log loss may improve, but each row keeps its likeliest class.
#
# </details>
#
# <details class="choice"><summary>Nothing</summary>
#
# **Right.** Dividing all scores by one positive number keeps their order.
#
# </details>
#
# **Q15.2** After five-fold temperature scaling, which model predicts a new row?
#
# <details class="choice"><summary>The best of the five copies</summary>
#
# **Wrong.** It saw fewer rows, and may be the best only because its fold was easy.
#
# </details>
#
# <details class="choice"><summary>A sixth, fitted to all the training rows</summary>
#
# **Right.** The copies stand in for it while the temperature is chosen.
#
# </details>
#
# **Q15.3** A model gives every row the classes' overall shares. Is it calibrated?
#
# <details class="choice"><summary>Yes</summary>
#
# **Right.** Its claims come true as often as it says. It is also useless, which the log loss shows
# and a reliability diagram does not.
#
# </details>
#
# <details class="choice"><summary>No, since it ignores the features</summary>
#
# **Wrong.** Calibration asks only that claims be honest, and not that they be sharp.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **15.1** A share $a$ of the rows is of the first of two classes, and a model claims $p$ for it in
# every row. Show that the log loss is least at $p = a$.
#
# <details><summary>Answer</summary>
#
# The loss is $-a \log p - (1 - a) \log(1 - p)$. Its derivative is
# $-a/p + (1 - a)/(1 - p) = (p - a) / \big(p(1 - p)\big)$, which is negative below $a$ and positive
# above it.
#
# </details>
#
# **15.2** A model says $(0.8, 0.2)$. What does it say at the temperature $T = 2$? And at
# $T = \frac12$? Work on paper, and give the first class's probability.

# %% tags=["exercise"]
at_two = ...
at_a_half = ...

check("15.2", at_two, at_a_half)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Turn the probabilities into odds. Dividing a logarithm by $T$ raises the odds to the power $1/T$.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The odds of 4 to 1 become 2 to 1, and 16 to 1.
#
# ```python
# at_two, at_a_half = 2 / 3, 16 / 17
# print(scaled(np.log([[0.8, 0.2]]), 2).round(2), scaled(np.log([[0.8, 0.2]]), 0.5).round(2))
# ```
#
# </details>
#
# **15.3** The *Brier score* is another proper scoring rule: the squared distance from a row's
# probabilities to its true one-hot vector, averaged over the rows. Write it. Does it agree that our
# temperature helped?


# %% tags=["exercise"]
def brier_score(y, P):
    """Score probabilities P (n, classes) against the true classes y (n,)."""
    raise NotImplementedError


check("15.3", brier_score)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `np.eye(P.shape[1])[y]` gives the one-hot vectors. Sum over the classes, and then average over the
# rows.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def brier_score(y, P):
#     return ((P - np.eye(P.shape[1])[y]) ** 2).sum(axis=1).mean()
#
#
# print(f"T = 1: {brier_score(y_test, P_test):.2f}, our T: {brier_score(y_test, ours):.2f}")
# ```
#
# It agrees, though only just. It minds a confident mistake less: one row can cost it at most 2,
# where the log loss has no limit. You have met this score before. It is the squared error that
# SLEM's regression minimises, and equation 7.1 proved that it is proper.
#
# </details>
#
# **15.4** Suppose that the training labels were shuffled, so that there is nothing to learn. Which
# temperature would the out-of-fold predictions choose? Why would `SLEMClassifierCV` then do better?
#
# <details><summary>Answer</summary>
#
# A high one, which wipes the scores out. That leaves about a third for each class, and a loss near
# $\log 3 = 1.10$. The estimator falls back on the classes' shares instead. Those are not equal, and
# they are the true probabilities when the features say nothing.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - C. Guo, G. Pleiss, Y. Sun and K. Weinberger, "On Calibration of Modern Neural Networks",
#   ICML 2017. Temperature scaling and reliability diagrams.
# - A. Niculescu-Mizil and R. Caruana, "Predicting Good Probabilities with Supervised Learning",
#   ICML 2005. Which models are too sure, and which too timid.

# %% [markdown]
# ## Next
#
# Ridge regression beat boosting here, and on another table it would lose. Must we choose?
# [Chapter 16](16_stacking.ipynb) gives each model a temperature of its own, and uses them all.
