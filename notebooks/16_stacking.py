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
# The models that we will combine are called [**learners**](glossary.md#learner). Ours are logistic
# regression, the same on chapter 8's kernel [landmarks](glossary.md#landmark), and a
# [random forest](glossary.md#random-forest). Which will suit which target?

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
draw.views(true_probabilities, fitted)


# %% [markdown]
# The linear learner draws the slope, and is blind to the rest. The kernel draws the disc, but
# cannot make corners. The forest finds the tiles, and turns noise into blotches everywhere.
#
# ## Two opinions into one
#
# Say that one learner gives odds of 4 to 1 for a class, and another 9 to 1. If they looked at
# unrelated evidence, we should multiply, and get 36 to 1. If they looked at the same evidence, that
# would count it twice. It is then safer to meet in the middle, at $4^{1/2} \cdot 9^{1/2} = 6$ to 1.
# And if the second learner is useless, we want $4^1 \cdot 9^0 = 4$ to 1.
#
# All three answers raise each opinion to a power, and multiply. In logarithms that is a weighted
# sum. Let learner $l$ give class $c$ the score $f_{lc}$, the logarithm of its probability. The
# *blend* with weights $w_l$ is
#
# $$ p = \operatorname{softmax}\Big( \sum_l w_l\, f_l \Big) . \tag{16.1} $$
#
# With one learner this is equation 15.2, with $w = 1/T$. So the weights need not add up to 1. They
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
# out-of-fold predictions of others is called [**stacking**](glossary.md#stacking).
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
# We can check it. With two classes, equation 16.1 says that the blend's log odds are a weighted sum
# of the learners' log odds. That is a logistic regression with no intercept and no penalty. On the
# learners that got a weight, scikit-learn must find the same numbers.

# %%
for target in Y:
    used = weights[target] > 0
    log_odds = out[target][used, :, 1] - out[target][used, :, 0]
    check = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-8).fit(log_odds.T, Y[target])
    assert np.allclose(check.coef_, weights[target][used], atol=0.01)

# %% [markdown]
# Now for the test rows. To be fair to the single learners, each gets its own best temperature. We try
# equal weights with one and without.

# %%
losses = pd.DataFrame(columns=Y.columns, dtype=float)
for target in Y:
    for at, name in enumerate(learners):
        alone = fit_weights(out[target][[at]], Y[target])
        losses.loc[name, target] = log_loss(Y_test[target], blend(alone, test[target][[at]]))
    equal = np.full(3, 1 / 3)
    calibrated = equal * fit_weights(out[target].mean(axis=0, keepdims=True), Y[target])
    blends = {"equal weights": equal, "equal, calibrated": calibrated, "stacked": weights[target]}
    for name, w in blends.items():
        losses.loc[name, target] = log_loss(Y_test[target], blend(w, test[target]))
    p = true_probabilities(X_test)[target]
    losses.loc["the truth", target] = log_loss(Y_test[target], np.column_stack([1 - p, p]))
draw.contest(pd.DataFrame(weights, index=list(learners)), losses)

# %% [markdown]
# Each target gives its largest weight to the learner that you would have picked from the pictures,
# and nobody had to look. No single learner is best on all three targets. The stack is level with
# the best on each. Equal weights are not, though a temperature closes most of their gap.
#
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
# for the slope, and the blend becomes absurdly sure. Tossing a coin would have a log loss of
# $\log 2 = 0.69$. Training rows reward the best memory, and validation rows the best prediction.
#
# ## The same in `SLEMClassifierCV`
#
# The option `learners` takes any scikit-learn classifiers that have `predict_proba`. With our three
# it should land close to our stack. Then we let it use its own.

# %%
compared = losses.loc[["stacked"]].copy()
for name, listed in [("our learners", list(learners.values())), ("its own", "auto")]:
    model = SLEMClassifierCV(learners=listed, random_state=0).fit(X, Y)
    pairs = zip(Y, model.predict_proba(X_test), strict=True)
    compared.loc[f"SLEMClassifierCV, {name}"] = [log_loss(Y_test[target], P) for target, P in pairs]
compared.round(2)

# %% [markdown]
# We picked our learners to suit these three shapes, so they are hard to beat here. Its own are of
# the same three kinds, and are meant for tables that nobody has looked at:
#
# | In `learners` | Learner | What it is |
# |---|---|---|
# | `"linear"` | linear | Logistic regression, with a penalty chosen for each target |
# | `"kernel"` | shared kernel | Chapter 8's kernel ridge regression on all the one-hot vectors at once, with a weight for each feature |
# | | own kernels | On small tables, a kernel with its own feature weights for each target |
# | `"trees"` | shared forest | One forest for all the targets |
# | | own forests | A small forest for each target, on the features that matter to it |
#
# A shared learner is cheap, and lets targets with a common cause help each other. A target's own
# learner can ignore what matters only to the others.
#
# To save time, the estimator drops a learner as soon as the folds show that it adds next to nothing.
#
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
draw.few_rows(by_size, losses.loc["equal weights", "disc"])

# %% [markdown]
# With 20 rows, fitted weights lose to equal ones about half the time, and some lose by far. A few
# rows may all be predicted rightly by luck, and then nothing stops the weights from growing. So
# the estimator adds a penalty, as ridge regression does, which pulls its weights towards equal ones.
#
# Nor can a stack find a pattern that all its learners miss. On the tiles it stays well short of the
# truth, because its best learner does.
#
# ## What you learned
#
# - A blend is a softmax of weighted scores. Each weight is an inverse temperature.
# - Stacking fits the weights to out-of-fold predictions. Training rows would pick the learner that
#   overfits most.
# - Expect a stack to match its best learner on each target, without your knowing which that is.
# - With few rows, the weights themselves overfit.
#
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
#
# ## Exercises
#
# **16.1** List the forest twice. What happens to the weights for the tiles, and to the blend?
#
# <details><summary>Answer</summary>
#
# The two copies share the forest's weight, and the blend stays as it was. A vote would have counted
# the forest twice.
#
# ```python
# print(weights["tiles"].round(2), fit_weights(out["tiles"][[0, 1, 2, 2]], Y["tiles"]).round(2))
# ```
#
# </details>
#
# **16.2** scikit-learn's `StackingClassifier` fits a logistic regression to the learners' out-of-fold
# *probabilities*, where we used their logarithms. Does that matter here?
#
# <details><summary>Answer</summary>
#
# Hardly: it is a little worse on the slope and the disc, and a little better on the tiles. The
# merit of logarithms is that a learner which is already right can pass through unchanged, with a
# weight of 1.
#
# ```python
# from sklearn.ensemble import StackingClassifier
#
# for target in Y:
#     theirs = StackingClassifier(list(learners.items()), cv=folds).fit(X, Y[target])
#     loss = log_loss(Y_test[target], theirs.predict_proba(X_test))
#     print(f"{target}: {loss:.2f}, ours {losses.loc['stacked', target]:.2f}")
# ```
#
# </details>
#
# ## Further reading
#
# - D. Wolpert, "Stacked Generalization", *Neural Networks* 5(2), 1992. The idea and its name.
# - L. Breiman, "Stacked Regressions", *Machine Learning* 24, 1996. Why the weights should not be
#   negative.
#
# ## Next
#
# Each target now has good probabilities of its own, and nothing yet rules out a Gentoo from Dream.
# [Chapter 17](17_classifier_chains.ipynb) gives a probability to the whole class vector.
