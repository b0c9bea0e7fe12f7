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
# # 16. Stacking
#
# A linear model, a kernel and a forest each suit a different kind of pattern. With several targets
# in one table, no single choice may suit them all. Can the rows tell us how far to trust each
# model, target by target?
#
# **After this chapter you can**
#
# - combine several models' probabilities into one set;
# - learn the weights from out-of-fold predictions, and say why no others will do;
# - choose the learners of `SLEMClassifierCV`, and add your own.

# %%
import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, softmax
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from exercises import check
from figures import stacking as draw
from slem import SLEMClassifierCV


# %% [markdown]
# ## Three targets, three learners
#
# We make up a table with two features, so that we can see all of it. Its three targets have two
# classes each, parted by a slope, a disc and some tiles. The labels are drawn at random from known
# probabilities, so even the truth has a [log loss](glossary.md#log-loss) above zero.


# %%
def true_probabilities(X):
    """Give the probability of class 1, with a column for each target."""
    a, b = X.T
    on_tile = (abs(a) < 0.5) ^ (abs(b) < 0.3)
    log_odds = {"slope": 3 * (a + b), "disc": 9 * (0.6 - a**2 - b**2), "tiles": 6 * on_tile - 3}
    return expit(pd.DataFrame(log_odds))


rng = np.random.default_rng(0)
X, X_test = rng.uniform(-1, 1, (500, 2)), rng.uniform(-1, 1, (5000, 2))
Y = (true_probabilities(X) > rng.random((len(X), 3))).astype(int)
Y_test = (true_probabilities(X_test) > rng.random((len(X_test), 3))).astype(int)

# %% [markdown]
# Several models that answer together are an [ensemble](glossary.md#ensemble), and its members are
# called [**learners**](glossary.md#learner), or *base learners*. Ours are logistic regression, the
# same on chapter 8's kernel [landmarks](glossary.md#landmark), and a
# [random forest](glossary.md#random-forest). A forest averages many decision trees, each grown on a
# random sample of the rows until it fits them perfectly. Which will suit which target?

# %%
learners = {
    "linear": LogisticRegression(),
    "kernel": make_pipeline(Nystroem(n_components=30, random_state=0), LogisticRegression(C=100)),
    "forest": RandomForestClassifier(50, random_state=0),
}
fitted = {
    target: {name: clone(learner).fit(X, Y[target]) for name, learner in learners.items()}
    for target in Y
}

# %%
draw.views(true_probabilities, fitted)


# %% [markdown]
# The linear learner draws the slope, and is blind to the rest. The kernel draws the disc, but
# cannot make corners. The forest finds the tiles, and turns noise into blotches everywhere.

# %% [markdown]
# ## Two opinions into one
#
# The *odds* of a class are its probability divided by that of the other class, so 0.8 is 4 to 1.
# Say that one learner gives odds of 4 to 1, and another 9 to 1. Let the two classes be equally
# common, so that the odds are 1 to 1 before any evidence. What should we believe?
#
# By Bayes' rule, a piece of evidence multiplies the odds by how much likelier it is under one class
# than under the other. The first learner's evidence has multiplied them by 4, and the second's
# by 9. If the two pieces are independent within each class, both factors apply, and we get 36 to 1.
# But if the learners looked at the same evidence, that would count it twice. It is then safer to
# meet in the middle, at $4^{1/2} \cdot 9^{1/2} = 6$ to 1. And if the second learner is useless, we
# want $4^1 \cdot 9^0 = 4$ to 1.

# %% [markdown]
# All three answers raise each opinion to a power, and multiply. That works for any number of
# classes. Let learner $l$ give class $c$ the probability $p_{lc}$, and let its power be $w_l$. Call
# the logarithm of that probability the learner's *score*, $f_{lc}$. Then the product for class $c$
# is
#
# $$ \prod_l p_{lc}^{\,w_l} = \exp\Big( \sum_l w_l \, f_{lc} \Big) . $$
#
# To get probabilities again, divide by the total over the classes. Taking exponentials and dividing
# by their total is just what chapter 15's softmax does. So the *blend* with the weights $w_l$ is
#
# $$ p = \operatorname{softmax}\Big( \sum_l w_l\, f_l \Big) . \tag{16.1} $$

# %% [markdown]
# Statisticians call this *logarithmic pooling*, and it is also known as a *product of experts*.
# With one learner it is equation 15.2, with $w = 1/T$. So the weights need not add up to 1. They
# choose among the learners and [calibrate](glossary.md#calibration) the result in one step.


# %%
def blend(weights, scores):
    """Turn scores (learners, rows, classes) into probabilities (rows, classes)."""
    return softmax(np.tensordot(weights, scores, axes=1), axis=1)


opinions = np.log([[[0.8, 0.2]], [[0.9, 0.1]]])
for weights in ([1, 1], [0.5, 0.5], [1, 0]):
    ((first, second),) = blend(weights, opinions)
    print(f"weights {weights}: {first / second:.0f} to 1")

# %% [markdown]
# ## Learning the weights
#
# Choose the weights as we chose the temperature: for the least log loss of the
# [out-of-fold predictions](glossary.md#out-of-fold-prediction). Fitting one model to the
# out-of-fold predictions of others is called [**stacking**](glossary.md#stacking), and that second
# model is the *meta-learner*. Ours is the blend.
#
# A forest can give a probability of exactly 0, whose logarithm would overrule every other learner.
# So we add a small floor first.

# %%
FLOOR = 0.01
folds = KFold(5, shuffle=True, random_state=0)


def out_of_fold_scores(y):
    P = [
        cross_val_predict(one, X, y, cv=folds, method="predict_proba") for one in learners.values()
    ]
    return np.log(np.array(P) + FLOOR)


def fitted_scores(target, X):
    P = [one.predict_proba(X) for one in fitted[target].values()]
    return np.log(np.array(P) + FLOOR)


out = {target: out_of_fold_scores(Y[target]) for target in Y}
test = {target: fitted_scores(target, X_test) for target in Y}
print("learners, rows, classes:", out["disc"].shape)


# %% [markdown]
# SciPy does the search. We forbid negative weights: betting against a learner is more often a fit
# to noise than a discovery.


# %%
def log_loss(y, P):
    return -np.log(P[np.arange(len(y)), y].clip(min=1e-15)).mean()  # as in chapter 15, but finite


def fit_weights(scores, y):
    even = np.full(len(scores), 1 / len(scores))
    bounds = [(0, None)] * len(scores)
    return minimize(lambda w: log_loss(y, blend(w, scores)), even, bounds=bounds).x


weights = {target: fit_weights(out[target], Y[target]) for target in Y}

# %% [markdown]
# We can check it. The logarithm of the odds is called the [*log odds*](glossary.md#log-odds), and
# with two classes it is the difference of the two scores. So equation 16.1 says that the blend's
# log odds are a weighted sum of the learners' log odds. A model whose log odds are a weighted sum
# of its features is a [logistic regression](glossary.md#logistic-regression), here with no
# intercept and no penalty. On the learners that got a weight, scikit-learn must find the same
# numbers.

# %%
for target in Y:
    used = weights[target] > 0
    log_odds = out[target][used, :, 1] - out[target][used, :, 0]
    theirs = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-8).fit(log_odds.T, Y[target])
    assert np.allclose(theirs.coef_, weights[target][used], atol=0.01)


# %% [markdown]
# ## Does the stack win?
#
# Now for the test rows. The stack does two things at once: it chooses among the learners, and it
# calibrates them. If we compared it with the raw learners, we could not tell which of the two had
# helped. So we give it three kinds of rival:
#
# - **Each learner alone**, with its own best temperature. This has the calibration, and no choice.
# - **Equal weights** of a third each, which is the plain average of the scores. This has neither.
# - **Equal weights, calibrated**: that average, with the best temperature for it. This uses all the
#   learners, but cannot prefer one.


# %%
def contenders(target):
    """Give each rival's weights for the three learners."""
    scores, y, equal = out[target], Y[target], np.full(3, 1 / 3)
    rivals = {}
    for name, own_scores, only_this in zip(learners, scores, np.eye(3), strict=True):
        rivals[name] = only_this * fit_weights(own_scores[None], y)
    rivals["equal weights"] = equal
    rivals["equal, calibrated"] = equal * fit_weights(scores.mean(axis=0)[None], y)
    return rivals | {"stacked": weights[target]}


losses = pd.DataFrame(columns=Y.columns, dtype=float)
for target in Y:
    for name, w in contenders(target).items():
        losses.loc[name, target] = log_loss(Y_test[target], blend(w, test[target]))
    p = true_probabilities(X_test)[target]
    losses.loc["the truth", target] = log_loss(Y_test[target], np.column_stack([1 - p, p]))

# %%
draw.contest(pd.DataFrame(weights, index=list(learners)), losses)

# %% [markdown]
# On the left, each target gives its largest weight to the learner that you would have picked from
# the pictures, and nobody had to look. On the right, no single learner is best on all three
# targets, and the stack is level with the best on each. Equal weights are not, though a temperature
# closes most of their gap. The last line is the loss of the true probabilities, which no model can
# expect to beat.
#
# So the stack does not beat its best learner here. Each of our targets suits one learner, and
# picking that one by cross-validation would have done as well. A blend gains more where the
# learners err on different rows. Chapter 18 meets such a table, on which taking away either of two
# learners does harm.

# %% [markdown]
# ## Why out of fold?
#
# The folds cost five more fits of every learner. Suppose that we save them, and fit the weights to
# the learners' predictions for their own training rows. Who gets the weight?

# %% tags=["nbval-ignore-output"]
for target in Y:
    hasty = fit_weights(fitted_scores(target, X), Y[target])
    loss = log_loss(Y_test[target], blend(hasty, test[target]))
    share = hasty[-1] / hasty.sum()
    print(f"{target:5}: the forest has {share:.0%} of the weight, test log loss {loss:.1f}")

# %% [markdown]
# The forest remembers its training rows, so it seems never to be wrong. It takes the weight even
# for the slope. And where no answer is wrong, a larger weight always lowers the loss, so the weight
# grows until the blend is all but certain of every row. Each mistake on a test row then costs a
# great deal. Tossing a coin would have a log loss of $\log 2 = 0.69$. The meta-learner has learnt
# to trust whichever learner overfits most. It must be trained on predictions like those that it
# will be given later, and those are predictions for rows that the learners have not seen.

# %% [markdown]
# ## The same in `SLEMClassifierCV`
#
# scikit-learn's `StackingClassifier` stacks one target, with a logistic regression on the learners'
# probabilities as its meta-learner. `SLEMClassifierCV` uses their logarithms, as we did. A learner
# whose probabilities are already right can then pass through unchanged, with the weight 1 for
# itself and 0 for the others.
#
# Its option `learners` takes any scikit-learn classifiers that have `predict_proba`. With our three
# it should land close to our stack. Then we let it use its own.

# %%
compared = losses.loc[["stacked"]].copy()
for name, listed in [("our learners", list(learners.values())), ("its own", "auto")]:
    model = SLEMClassifierCV(learners=listed, random_state=0).fit(X, Y)
    pairs = zip(Y, model.predict_proba(X_test), strict=True)
    compared.loc[f"SLEMClassifierCV, {name}"] = [log_loss(Y_test[target], P) for target, P in pairs]
compared.round(2)

# %% [markdown]
# We picked our learners to suit these three shapes, so they are hard to beat here. The estimator's
# own learners come close. They are of the same three kinds, and are meant for tables that nobody
# has looked at:
#
# | In `learners` | Learner | What it is |
# |---|---|---|
# | `"linear"` | linear | Logistic regression, with a penalty chosen for each target |
# | `"kernel"` | shared kernel | Chapter 8's kernel ridge regression on all the one-hot vectors at once, with a weight for each feature |
# | | own kernels | On small tables, a kernel with its own feature weights for each target |
# | `"trees"` | shared forest | One forest for all the targets |
# | | own forests | A small forest for each target, on the features that matter to it |
#
# A shared learner is fitted once for all the targets, which is called *multi-task learning*. It is
# quick, and lets targets with a common cause help each other. A target's own learner can ignore
# what matters only to the others. A kernel's feature weights multiply the features before distances
# are measured, so that a useless feature need not make like rows look far apart.
#
# To save time, the estimator drops a learner as soon as the folds show that it adds next to
# nothing.

# %% [markdown]
# ## Where it fails: few rows
#
# The weights are estimates too. Fit them to only a few of the out-of-fold predictions, for 30
# random choices of those rows, and compare with weights that were never fitted at all.

# %%
by_size = {size: [] for size in (20, 50, 150, 400)}
for size, found in by_size.items():
    for _ in range(30):
        rows = rng.choice(len(X), size, replace=False)
        w = fit_weights(out["disc"][:, rows], Y["disc"][rows])
        found.append(log_loss(Y_test["disc"], blend(w, test["disc"])))

# %%
draw.few_rows(by_size, losses.loc["equal weights", "disc"])

# %% [markdown]
# The vertical axis is logarithmic. With 20 rows, fitted weights often lose to equal ones, and some
# lose by far. A few rows may all be predicted rightly by luck, and then nothing stops the weights
# from growing. This is [overfitting](glossary.md#overfitting) again, one level up, and the cure is
# again [regularisation](glossary.md#regularisation). The estimator adds a penalty that pulls its
# weights towards equal ones. Exercise 16.3 builds it.
#
# Nor can a stack find a pattern that all its learners miss. On the tiles it stays well short of the
# truth, because its best learner does.

# %% [markdown]
# ## What you learned
#
# - A blend is a softmax of weighted scores. Each weight is an inverse temperature.
# - Stacking fits the weights to out-of-fold predictions. Training rows would pick the learner that
#   overfits most.
# - Expect a stack to match its best learner on each target, without your knowing which that is.
# - With few rows, the weights themselves overfit.

# %% [markdown]
# ## Quick questions
#
# **Q16.1** Two learners both say 3 to 1, and each has the weight 1. What does the blend say?
#
# <details class="choice"><summary>3 to 1</summary>
#
# **Wrong.** That takes weights that add up to 1.
#
# </details>
#
# <details class="choice"><summary>6 to 1</summary>
#
# **Wrong.** The logarithms add, and not the odds.
#
# </details>
#
# <details class="choice"><summary>9 to 1</summary>
#
# **Right.** Adding the logarithms multiplies the odds.
#
# </details>
#
# **Q16.2** A learner gets the weight 0. Is it a bad learner?
#
# <details class="choice"><summary>Yes, it is no better than guessing</summary>
#
# **Wrong.** The kernel draws the slope well, and gets no weight there.
#
# </details>
#
# <details class="choice"><summary>Not necessarily</summary>
#
# **Right.** It adds nothing to the others. Alone, it might do almost as well as they do.
#
# </details>
#
# **Q16.3** Is the stack's log loss on the out-of-fold predictions a fair figure to report?
#
# <details class="choice"><summary>Yes, no learner saw the row that it predicted</summary>
#
# **Wrong.** The learners did not, but the weights were fitted to those very rows.
#
# </details>
#
# <details class="choice"><summary>No, the weights were chosen to make it small</summary>
#
# **Right.** The fewer the rows and the more the learners, the more it flatters. Keep test rows.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **16.1** One learner gives a class the probability 0.8, and has the weight 1. Another gives it
# 0.1, and has the weight $\frac12$. There are two classes. What does the blend give it? Work on
# paper.

# %% tags=["exercise"]
blended = ...

check("16.1", blended)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Turn each probability into odds, raise the odds to their weights, and multiply. Then turn the
# result back.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The odds are 4 and $\frac19$, so the blend's are $4 \cdot \frac13 = \frac43$. That is a
# probability of $\frac47$.
#
# ```python
# blended = 4 / 7
# print(blend([1, 0.5], np.log([[[0.8, 0.2]], [[0.1, 0.9]]])).round(2))
# ```
#
# </details>
#
# **16.2** Suppose that we list the forest twice. What happens to the weights for the tiles, and to
# the blend?
#
# <details><summary>Answer</summary>
#
# The two copies share the forest's weight, and the blend stays as it was, since equation 16.1
# depends only on the sum of their weights. A vote, or equal weights, would have counted the forest
# twice.
#
# </details>
#
# **16.3** Regularise the weights. For $L$ learners and $n$ rows, add the penalty
# $\frac{\alpha}{n} \sum_l (w_l - 1/L)^2$ to the log loss. Dividing by $n$ lets the penalty fade as
# the evidence grows. Does $\alpha = 2$ cure the failure with 20 rows?


# %% tags=["exercise"]
def fit_regularised(scores, y, alpha):
    """Return the weights, none negative, for scores (learners, rows, classes) and y (rows,)."""
    raise NotImplementedError


check("16.3", fit_regularised)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Copy `fit_weights`, and change only the function that it minimises. Its `even` is the vector of
# $1/L$.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def fit_regularised(scores, y, alpha):
#     even = np.full(len(scores), 1 / len(scores))
#
#     def objective(w):
#         return log_loss(y, blend(w, scores)) + alpha / len(y) * np.sum((w - even) ** 2)
#
#     return minimize(objective, even, bounds=[(0, None)] * len(scores)).x
#
#
# found = []
# for _ in range(30):
#     rows = rng.choice(len(X), 20, replace=False)
#     w = fit_regularised(out["disc"][:, rows], Y["disc"][rows], alpha=2)
#     found.append(log_loss(Y_test["disc"], blend(w, test["disc"])))
# equal = losses.loc["equal weights", "disc"]
# print(f"mean {np.mean(found):.2f}, worst {max(found):.2f}; equal weights {equal:.2f}")
# ```
#
# The disasters are gone, and on average even 20 rows now do about as well as equal weights.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - D. Wolpert, "Stacked Generalization", *Neural Networks* 5(2), 1992. The idea and its name.
# - L. Breiman, "Stacked Regressions", *Machine Learning* 24, 1996. Why the weights should not be
#   negative.

# %% [markdown]
# ## Next
#
# Each target now has good probabilities of its own, and nothing yet rules out a Gentoo from Dream.
# [Chapter 17](17_classifier_chains.ipynb) gives a probability to the whole class vector.
