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
# # 20. From probabilities to decisions
#
# So far we have taken the likeliest answer and counted how often it is right. A person with a job to
# finish asks other things. Which answers may I accept unread? What if some mistakes are worse than
# others? And may I analyse a table whose gaps the model has filled?
#
# **After this chapter you can**
#
# - set a threshold that keeps a promise, such as "at most 10% of the accepted answers are wrong";
# - choose the answer of least expected cost;
# - fill gaps without making the targets agree too well.
#
# We build `slem.decisions`:

# %% [markdown] tags=["synopsis"]
# Act on any fitted classifier's probabilities. `Triage` accepts only the answers for which it can
# promise an error rate, and `least_cost` chooses the answers whose mistakes cost least.

# %% tags=["export"]
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from slem._core.options import check_options
from slem._core.stamp import Stamped
from slem._core.types import Codes, Features, Labels, Matrix
from slem._decisions.costs import Costs, cost_matrices
from slem._decisions.models import FittedModel
from slem._decisions.triage import TRIAGE_RULES, Candidates, mark, warn_of_refusals

__all__ = ["Triage", "least_cost"]

# %% [markdown]
# ## The obvious threshold
#
# A clerk has thousands of census forms on which to enter a marital status. She will accept the model's
# answer wherever it is sure enough, and do the rest by hand. She has promised that at most 10% of the
# accepted answers are wrong. Any model with probabilities will do, so we take a logistic regression. Call
# the probability of its answer its *sureness*. How sure is sure enough?

# %%
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from figures import decisions as draw
from figures.slider import slider
from slem import SLEMClassifierCV, make_preprocessor
from slem.datasets import load_adult

X, Y = load_adult(return_X_y=True)
X_train, X_new, y_train, y_new = train_test_split(
    X, Y["marital-status"], train_size=1500, random_state=0
)
model = make_pipeline(make_preprocessor(), LogisticRegression(max_iter=1000)).fit(X_train, y_train)
sureness = model.predict_proba(X_new).max(axis=1)
wrong = model.predict(X_new) != y_new.to_numpy()

# %% [markdown]
# She does not take the model's word for it. She checks 500 new forms by hand, sorts them by sureness, and
# goes down the list as far as she can with at most 10% wrong. We know the labels of all the other forms
# too, so we can see what she really gets.

# %%
ERROR = 0.1


def obvious_threshold(sureness, wrong):
    order = np.argsort(-sureness)
    error_so_far = wrong[order].cumsum() / np.arange(1, len(order) + 1)
    return sureness[order][error_so_far <= ERROR].min(initial=np.inf)


def pick_rows(seed, n_checked=500):
    return np.random.default_rng(seed).integers(len(wrong), size=n_checked)


def show_split(seed):
    checked = pick_rows(seed)
    threshold = obvious_threshold(sureness[checked], wrong[checked])
    draw.error_against_share(sureness, wrong, checked, threshold, ERROR)


show_split(0)

# %% [markdown]
# The surest answers are nearly all right, and the error climbs as she accepts more. She sees only the blue
# curve, and stops where it last lies under the dashed line. The black dot is what that threshold does to
# all the rows, and this time it is under the line too. Let her pick another 500 forms. How often is it above?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_split, "set of checked rows", range(8))


# %% [markdown]
# Eight tries are too few to say, so we make a thousand.


# %%
def outcomes(rule, n_checked=500):
    """Set a threshold from each of 1,000 sets of checked rows, and apply it to all the rows."""
    results = []
    for seed in range(1000):
        checked = pick_rows(seed, n_checked)
        passed = sureness >= rule(sureness[checked], wrong[checked])
        results.append((passed.mean(), wrong[passed].mean() if passed.any() else 0))
    return pd.DataFrame(results, columns=["share", "error"])


draw.true_errors(outcomes(obvious_threshold), ERROR)

# %% [markdown]
# About half of the time. She aims at the very edge, and luck puts her on either side of it. More checked
# rows would make the heap narrower, but it would still stand astride the line.
#
# ## A threshold that keeps its promise
#
# Suppose that a threshold accepts 50 checked rows, and 2 are wrong. That is 4%. Could the true error be 10%
# all the same? If it were, the number of mistakes would follow the binomial distribution. With an allowed
# error $\epsilon$, the chance of $e$ mistakes or fewer in $n$ rows is the [p-value](glossary.md#p-value)
#
# $$ P(\text{at most } e \text{ mistakes}) = \sum_{i=0}^{e} \binom{n}{i} \, \epsilon^i (1 - \epsilon)^{n - i} . \tag{20.1} $$

# %%
example = pd.DataFrame({"accepted": [50, 100, 150, 200], "mistakes": [2, 3, 8, 25]})
example.assign(p_value=binom.cdf(example["mistakes"], example["accepted"], ERROR)).round(3)

# %% [markdown]
# So 2 in 50 is weak evidence: a threshold that is only just too lax looks this good 11% of the time. No
# sample gives certainty, so the clerk names a risk $\delta$ that she will run, say 0.1. Her *confidence* is
# $1 - \delta$. If she passes a threshold only when its p-value is at most $\delta$, a bad one gets through
# with a chance of at most $\delta$.
#
# But she has several thresholds to try, such as the four in the table, and
# [each is another chance to be fooled](glossary.md#multiple-testing). So she treats $\delta$ as a budget,
# and deals it out beforehand: 0.025 to each. She tests them from the strictest down. One that passes hands
# all that it holds to the next, and one that fails loses it.
#
# | Accepted | p-value | Holds | Verdict |
# |---|---|---|---|
# | 50 | 0.112 | 0.025 | fails, and its 0.025 is lost |
# | 100 | 0.008 | 0.025 | passes |
# | 150 | 0.031 | 0.025 + 0.025 | passes, thanks to what it was handed |
# | 200 | 0.900 | 0.050 + 0.025 | fails |
#
# She takes the last that passed. Why is that safe? Until a bad threshold passes, each bad one fails and
# loses what it holds. So no part of the budget is staked on two of them, and their chances add up to at
# most $\delta$. This is called the *fallback procedure*.
#
# The code tries twenty thresholds. What one holds is all that was dealt so far, less what has been lost. One
# that accepts too few rows to pass, even with no mistake, is not tested, and so loses nothing.


# %% tags=["export"]
_N_CANDIDATES = 20  # more would step more finely, and leave each less of the budget


def _candidates(sureness: Matrix, wrong: NDArray[np.bool_]) -> Candidates:
    """Put a threshold under each twentieth of the checked rows, and count what it accepts."""
    bands = np.array_split(np.sort(sureness)[::-1], _N_CANDIDATES)
    thresholds = np.array([band[-1] for band in bands if len(band)])
    passed = sureness >= thresholds[:, None]
    return Candidates(thresholds, passed.sum(axis=1), (passed & wrong).sum(axis=1))


def _last_to_pass(candidates: Candidates, error: float, confidence: float) -> float:
    """Return the lowest threshold that the fallback procedure passes, or inf if there is none."""
    thresholds, accepted, mistakes = candidates
    p_values = binom.cdf(mistakes, accepted, error)  # equation 20.1
    dealt_so_far = (1 - confidence) * accepted / accepted.max(initial=1)
    could_pass = (1 - error) ** accepted <= dealt_so_far
    best, lost = np.inf, 0.0
    for at in np.flatnonzero(could_pass):
        if p_values[at] <= dealt_so_far[at] - lost:
            best = thresholds[at]
        else:
            lost = dealt_so_far[at]
    return best


# %%
def safe_threshold(sureness, wrong):
    return _last_to_pass(_candidates(sureness, wrong), ERROR, confidence=0.9)


draw.true_errors(outcomes(safe_threshold), ERROR)

# %% [markdown]
# The heap has moved to the safe side, and the promise is broken less often than the 10% that she allowed.
# The price is a few more forms to do by hand. Notice that we used the probabilities only to *rank* the
# rows. A badly [calibrated](glossary.md#calibration) model keeps the promise too.
#
# `Triage` does this for each target, or for the row as a whole.


# %% tags=["export"]
class Triage(Stamped, BaseEstimator):
    """Accept the answers for which an error rate can be promised, and leave the rest to a person.

    The promise is for new rows like those given to `fit`, and for each target by itself.

    Parameters
    ----------
    model : fitted classifier or pipeline
        Its `predict_proba` gives one array a target. It is never fitted again, nor cloned.
    error : float, default=0.05
        The largest share of the accepted answers that may be wrong.
    confidence : float, default=0.9
        The least chance that the threshold found keeps that promise.
    per : {"target", "row"}, default="target"
        Whether to accept single labels, or whole rows, which one wrong label makes wrong.

    Attributes
    ----------
    thresholds_ : array of shape (q,), or (1,) for the row
        The least probability that is accepted; for a row, the least product of its labels'
        probabilities. It is inf where nothing can be promised, and `fit` then warns.
    accepted_ : array of the same shape
        The share of the rows in `fit` that passed each threshold.
    """

    def __init__(
        self,
        model: BaseEstimator,
        *,
        error: float = 0.05,
        confidence: float = 0.9,
        per: str = "target",
    ) -> None:
        self.model = model
        self.error = error
        self.confidence = confidence
        self.per = per

    def fit(self, X: Features, y: Labels) -> Self:
        """Set the thresholds from checked rows that the model has never seen. y may have gaps."""
        check_options(self, TRIAGE_RULES)
        model = FittedModel(self.model)
        Y, sureness = self._likeliest(model.probabilities(X))
        known, wrong = mark(Y, y, model.targets, self.per)
        tried = [_candidates(sureness[rows, j], wrong[rows, j]) for j, rows in enumerate(known.T)]
        promise = self.error, self.confidence
        self.thresholds_ = np.array([_last_to_pass(candidates, *promise) for candidates in tried])
        self.accepted_ = (sureness >= self.thresholds_).mean(axis=0)
        warn_of_refusals(tried, model.targets, _last_to_pass, *promise)
        return self

    def predict(self, X: Features) -> Labels:
        """Return the likeliest classes in the model's form, with gaps where a person decides."""
        check_is_fitted(self)
        model = FittedModel(self.model)
        Y, sureness = self._likeliest(model.probabilities(X))
        return model.labels_where(sureness >= self.thresholds_, Y, X)

    def _likeliest(self, probabilities: list[Matrix]) -> tuple[Codes, Matrix]:
        Y = np.column_stack([p.argmax(axis=1) for p in probabilities])
        sureness = np.column_stack([p.max(axis=1) for p in probabilities])
        return Y, sureness.prod(axis=1, keepdims=True) if self.per == "row" else sureness

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params(deep=False))  # a clone of the model would be unfitted


# %% [markdown]
# The clerk fits it to her checked forms, and it answers for the rest.

# %% tags=["nbval-ignore-output"]
triage = Triage(model, error=ERROR).fit(X_new[:500], y_new[:500])
assert triage.thresholds_ == safe_threshold(sureness[:500], wrong[:500])

X_rest, wrong_rest = X_new[500:], wrong[500:]
answers = triage.predict(X_rest)
accepted = pd.notna(answers)
print(answers[:4])
print(f"accepted {accepted.mean():.0%}, of which {wrong_rest[accepted].mean():.0%} are wrong")

# %% [markdown]
# A `None` is a form for the clerk. Had she checked too few rows, `Triage` would accept nothing, and tell
# her how many it needs.
#
# ## What a mistake costs
#
# A survey asks "How often do you cycle?", and one person has skipped the question. The model gives her
# the probabilities on the left. What would you write down? We come to the two lines on the right shortly.

# %%
scale = ["never", "rarely", "sometimes", "often", "always"]
p = np.array([0.30, 0.10, 0.20, 0.25, 0.15])
draw.three_answers(p, scale, luck=0.74)

# %% [markdown]
# "Never" is right most often. But when it is wrong it can be four steps off, and on an ordered scale one
# step off is better than four. So write the cost of each mistake in a table $C$, with a row for each true
# class and a column for each answer. An answer's [expected cost](glossary.md#expected-cost) is its column,
# weighted by the probabilities, and we take the least:
#
# $$ \hat y = \arg\min_{c'} \; \sum_c p(c \mid x) \, C_{c c'} . \tag{20.2} $$
#
# Counting steps, "never" costs $0.10 \times 1 + 0.20 \times 2 + 0.25 \times 3 + 0.15 \times 4 = 1.85$.

# %%
steps = np.abs(np.arange(5)[:, None] - np.arange(5))
pd.DataFrame({"chance of a mistake": p @ (steps > 0), "expected steps off": p @ steps}, scale)

# %% [markdown]
# When all mistakes cost the same, equation 20.2 picks the likeliest class. When they cost their steps it
# picks "sometimes", the *median*: the class in which the probabilities, laid end to end, pass one half.
# That is no accident. A step up the scale brings you nearer to all the probability above, and takes you
# further from all the rest. So it pays for as long as more than half lies above.


# %% tags=["export"]
def least_cost(model: BaseEstimator, X: Features, costs: Costs, *, given: Labels = None) -> Labels:
    """Choose each target's class of least expected cost (equation 20.2).

    Parameters
    ----------
    model : fitted classifier or pipeline
        Its `predict_proba` gives one array a target.
    X : array, sparse matrix or DataFrame of shape (n, d)
    costs : "ordinal", DataFrame or dict
        "ordinal" counts the steps between two classes, which must be numbers or ordered categories.
        A DataFrame has a row for each true class and a column for each predicted one. A dict gives
        either for each target, by name or position; one that is left out gets its likeliest class.
    given : labels with gaps, optional
        As in `SLEMClassifierCV.predict`. They come back unchanged.

    Returns
    -------
    array or DataFrame of shape (n, q) or (n,)
        Labels in the form that the model's `predict` gives.
    """
    fitted = FittedModel(model)
    pairs = zip(cost_matrices(costs, fitted.targets), fitted.probabilities(X, given), strict=True)
    Y = np.column_stack([(p @ C).argmin(axis=1) for C, p in pairs])
    return fitted.labels(Y, X, given)


# %% [markdown]
# ## Filling gaps
#
# Let us make up the whole survey, so that we know the truth. Each of 2,000 people has a liking for
# exercise, which falls with age and drives three answers. `pd.cut` returns *ordered* categories, which is
# how `least_cost` knows the scale. Then we hide 40% of the answers.

# %%
rng = np.random.default_rng(0)
people = pd.DataFrame({"age": rng.uniform(20, 80, 2000)})
liking = (50 - people["age"]) / 30 + rng.normal(size=2000)
cuts = [-np.inf, -1, -0.3, 0.3, 1, np.inf]
items = ["cycle", "swim", "run"]
truth = pd.DataFrame(
    {item: pd.cut(liking + rng.normal(size=2000), cuts, labels=scale) for item in items}
)
hidden = rng.random(truth.shape) < 0.4
survey = truth.mask(hidden)
survey.head(3)

# %% [markdown]
# A model learns from the rest, and fills the gaps in three ways, each *given* the answers that the person
# did write. The third is the dashed line of the last figure: drop a point at random between 0 and 1, and
# take the class that it hits. `sample` makes such a [draw](glossary.md#draw) for all of a row's gaps
# together, from chapter 17's joint distribution. Which way will be right most often?

# %% tags=["nbval-ignore-output"]
imputer = SLEMClassifierCV(
    scoring="hamming_score", learners=["linear"], missing_targets="keep", random_state=0
).fit(people, survey)
filled = {
    "likeliest": imputer.predict(people, given=survey),
    "median": least_cost(imputer, people, "ordinal", given=survey),
    "a draw": imputer.sample(people, given=survey, random_state=0)[0],
}


def places(table):
    return table.apply(lambda item: item.cat.codes).to_numpy()


for name, table in filled.items():
    off = np.abs(places(table) - places(truth))[hidden]
    print(f"{name:9}  right {np.mean(off == 0):.0%}, mean steps off {off.mean():.2f}")

# %% [markdown]
# The likeliest class and the median each win at their own game, and the draw loses at both. But now ask
# what a researcher would: how closely does cycling go with swimming?

# %%
pairs = {name: table[["cycle", "swim"]] for name, table in {"the truth": truth, **filled}.items()}
draw.agreement(pairs)

# %% [markdown]
# Both best guesses invent agreement. A best guess is worked out from the person's other answers, so it
# echoes them, without the scatter that a real answer has. The draw puts the scatter back, and its
# correlation is close to the truth's. Use a best guess to act on one row, and draws to study the table.
#
# ## Where it fails
#
# **New rows that are unlike the checked ones.** The promise is about the average over rows like those
# that were checked. Suppose that the clerk's next batch comes from people who do not live with family.

# %% tags=["nbval-ignore-output"]
single = (X_rest["relationship"] == "Not-in-family").to_numpy()
print(f"of their accepted answers, {wrong_rest[accepted & single].mean():.0%} are wrong")

# %% [markdown]
# That is well over her 10%. Husbands and wives, who are easy, were paying for the others' mistakes. Check
# fresh rows whenever the mix changes. And the confidence holds for each target by itself: among twenty
# targets, do not be surprised if one misses.
#
# **Draws from one model are too sure of that model.** Ten people answer a question, and six say yes. Fill
# 990 gaps with draws that say yes 60% of the time, and every filled table will show very nearly 60%. Yet
# all that we know came from ten people. The draws hold the doubt about each answer, and leave out the doubt
# about the 60%, so standard errors come out too small. To put it back, fit the model again for each draw,
# on rows picked with replacement: a *bootstrap* sample (exercise 20.2).
#
# ## What you learned
#
# - A threshold that just meets the allowed error on checked rows breaks the promise half of the time.
#   `Triage` tests its thresholds, on a budget of risk.
# - `least_cost` weighs each mistake by its cost. On an ordered scale it gives the median.
# - Best guesses inflate correlations, and draws from `sample` keep them.
#
# ## Quick questions
#
# **Q20.1** `Triage(model, error=0.05, confidence=0.9)` has accepted an answer. What do you know?
#
# <details class="choice"><summary>This answer is right with a probability of at least 95%</summary>
#
# **Wrong.** The promise is about all the accepted answers together. Those near the threshold are worse.
#
# </details>
#
# <details class="choice"><summary>Unless the checked rows were unlucky, at most 5% of such answers are wrong</summary>
#
# **Right.** And checked rows are that unlucky at most one time in ten.
#
# </details>
#
# **Q20.2** To save labels, you fit `Triage` on the model's own training rows. What happens?
#
# <details class="choice"><summary>It accepts too much</summary>
#
# **Right.** The model makes fewer mistakes on rows that it has seen, so lax thresholds pass the test.
#
# </details>
#
# <details class="choice"><summary>Nothing bad, since the test does not trust the model</summary>
#
# **Wrong.** It does trust that the checked rows are like new ones, and training rows are not.
#
# </details>
#
# **Q20.3** A missed fault costs 9, and a false alarm 1. A part is faulty with probability 0.2. What do you
# call it?
#
# <details class="choice"><summary>Sound, which is four times as likely</summary>
#
# **Wrong.** That has an expected cost of $0.2 \times 9 = 1.8$.
#
# </details>
#
# <details class="choice"><summary>Faulty</summary>
#
# **Right.** That costs $0.8 \times 1 = 0.8$, against 1.8. Most such alarms are false, and still worth it.
#
# </details>
#
# ## Exercises
#
# **20.1** How many checked rows does it take, at the very least, to promise at most 1% wrong with 90%
# confidence?
#
# <details><summary>Answer</summary>
#
# With no mistake at all, equation 20.1 is $0.99^n$. That must be at most 0.1, which takes 230 rows.
#
# ```python
# print(np.ceil(np.log(0.1) / np.log(0.99)))
# ```
#
# </details>
#
# **20.2** Simulate the ten answers and 990 gaps. How much does the filled table's share of yes vary, with
# one model and with a new one for each draw?
#
# <details><summary>Answer</summary>
#
# ```python
# refitted = rng.binomial(10, 0.6, size=10_000) / 10
# for chance in (np.full(10_000, 0.6), refitted):
#     print(f"{np.std((6 + rng.binomial(990, chance)) / 1000):.2f}")
# ```
#
# The standard deviation is about 0.02 with one model, and 0.15 with the bootstrap. The second is the usual
# standard error of ten answers, $\sqrt{0.6 \times 0.4 / 10}$.
#
# </details>
#
# ## Further reading
#
# - A. N. Angelopoulos and others, "Learn then test: calibrating predictive algorithms to achieve risk
#   control", *The Annals of Applied Statistics* 19, 2025. Choosing a threshold by testing it.
# - B. L. Wiens, "A fixed sequence Bonferroni procedure for testing multiple endpoints", *Pharmaceutical
#   Statistics* 2, 2003. The fallback procedure.
# - S. van Buuren, *Flexible Imputation of Missing Data*, second edition, CRC Press, 2018. Why to fill gaps
#   with draws, and how to pool the results.
#
# ## Next
#
# You have every tool now. [Chapter 21](21_your_own_data.ipynb) takes an untidy file all the way to one that
# a person can work from, and is a template for a table of your own.
