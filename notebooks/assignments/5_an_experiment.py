# %% [markdown]
# # Assignment 5. An experiment of your own
#
# *After chapters 8 to 12. About two hours, 20 marks.*
#
# So far we have asked the questions. Now you choose one, design a fair experiment on real data, and
# report what it shows. First you build two tools: one that scores models on the same folds, and one
# that says how far a difference between them can be trusted. A careful "I cannot tell them apart"
# earns as many marks as a discovery.
#
# Replace each `raise NotImplementedError()` with your code, and each "YOUR ANSWER HERE" with your
# words. A visible check follows each of the first two tasks and says what it finds wrong. Hidden
# checks then try your functions on other inputs. Add cells if you like. Before you hand in the
# notebook, restart the kernel and run it from the top.

# %% given="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from checks import expect, same
from scipy import stats
from sklearn.base import clone
from sklearn.model_selection import KFold, RepeatedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import slem

# %% [markdown]
# ## Task 1. The same folds for all (3 marks)
#
# Some folds are harder than others. If every model meets the same folds, a fold's difficulty
# cancels when we subtract their scores. This is a *paired* comparison.
# For each fold of `splitter.split(X)`, fit a fresh `clone` of each model on
# the training rows and score it on the test rows with `metric(Y_true, Y_pred)`.
#
# There are two traps. A splitter that shuffles without a fixed seed gives other folds each time it is
# asked, so ask it once. And folds are *positions*, which differ from the index of a sampled
# DataFrame.


# %% answer="paired_scores"
def paired_scores(models, X, Y, splitter, metric):
    """Score a dict of named models on DataFrames X and Y.

    Return a DataFrame with a row for each fold and a column for each name.
    """
    # BEGIN SOLUTION
    rows = []
    for train, test in splitter.split(X):
        row = {}
        for name, model in models.items():
            fitted = clone(model).fit(X.iloc[train], Y.iloc[train])
            row[name] = metric(Y.iloc[test], fitted.predict(X.iloc[test]))
        rows.append(row)
    return pd.DataFrame(rows)
    # END SOLUTION


# %% check="paired_scores-visible" points=1
X_small = pd.DataFrame({"x": [0.0, 1.0, 5.0, 0.1, 1.1, 5.1]})
Y_small = pd.DataFrame({"a": [0, 1, 1, 0, 1, 0], "b": [0, 0, 1, 0, 0, 1]})
nearest = KNeighborsClassifier(1)
got = paired_scores({"nearest": nearest}, X_small, Y_small, KFold(2), slem.exact_match)
assert isinstance(got, pd.DataFrame), f"Return a DataFrame, not {type(got).__name__}."
assert list(got) == ["nearest"], f"The columns should be the models' names, but are {list(got)}."
expect(
    "The nearest neighbour's exact match on two folds",
    got["nearest"].to_numpy(),
    [2 / 3, 2 / 3],
    "Fit on the first array of positions that the splitter gives, and score on the second.",
    [
        ([1, 1], "The model has seen the rows that it is scored on."),
        ([5 / 6, 5 / 6], "This is the Hamming score. Use the metric that is passed in."),
    ],
)
assert not hasattr(nearest, "classes_"), "The caller's model was fitted. Fit a clone of it."

# %% check="paired_scores-hidden" points=2
# Hidden checks: a shuffled index, a splitter that never repeats its folds, and a lopsided metric.
# BEGIN HIDDEN TESTS
from sklearn.model_selection import cross_val_score

rng = np.random.default_rng(seed=0)
features = pd.DataFrame(rng.normal(size=(90, 3)), index=rng.permutation(90))
labels = pd.DataFrame(rng.integers(3, size=(90, 2)), index=features.index)
rivals = {"one": KNeighborsClassifier(1), "five": KNeighborsClassifier(5)}
state = int(rng.integers(2**31))
restless = KFold(5, shuffle=True, random_state=np.random.RandomState(state))
got = paired_scores(rivals, features, labels, restless, slem.hamming_score)
folds, scorer = KFold(5, shuffle=True, random_state=state), slem.SCORERS["hamming_score"]
for name, rival in rivals.items():
    assert same(got[name], cross_val_score(rival, features, labels, cv=folds, scoring=scorer)), (
        "The scores differ from scikit-learn's. Ask for the folds once, and use them as positions."
    )
got = paired_scores(rivals, features, labels, KFold(3), lambda truth, _: np.asarray(truth).mean())
assert same(got["five"], labels.to_numpy().reshape(3, -1).mean(axis=1)), (
    "The metric does not get the true labels first, and the predictions second."
)
# END HIDDEN TESTS

# %% [markdown]
# ## Task 2. A corrected confidence interval (3 marks)
#
# Two models give $n_\text{folds}$ differences in score, with mean $\overline{\mathrm{diff}}$ and sample
# variance $\sigma_\text{diff}^2$ (which divides by $n_\text{folds} - 1$). The textbook interval takes
# $\sigma_\text{diff}^2 / n_\text{folds}$ as the variance of the mean.
# But the folds share most of their training rows, so the differences are correlated, and that interval is too narrow:
# by repeating the cross-validation you could shrink it to nothing without any new data. Nadeau and
# Bengio's correction, which chapter 12 applies to a test, adds a term that does not shrink:
#
# $$ \overline{\mathrm{diff}} \;\pm\; t_\text{level}
#    \sqrt{\Big( \frac{1}{n_\text{folds}} + \text{ratio} \Big) \sigma_\text{diff}^2}, \qquad
#    \text{ratio} = \frac{\text{test rows of a fold}}{\text{training rows of a fold}}. $$
#
# Student's distribution with $n_\text{folds} - 1$ degrees of freedom has probability `level` between
# $-t_\text{level}$ and $t_\text{level}$. `stats.t.ppf` gives that distribution's quantiles.


# %% answer="corrected_interval"
def corrected_interval(differences, ratio, level=0.95):
    """Return the lower and the upper end of the interval for the mean difference."""
    # BEGIN SOLUTION
    n_folds = len(differences)
    t = stats.t.ppf((1 + level) / 2, n_folds - 1)
    half = t * np.sqrt((1 / n_folds + ratio) * np.var(differences, ddof=1))
    return np.mean(differences) - half, np.mean(differences) + half
    # END SOLUTION


# %% check="corrected_interval-visible" points=1
expect(
    "For the differences (1, 2, 3) and ratio = 0, the interval, rounded,",
    np.round(corrected_interval(np.array([1.0, 2.0, 3.0]), 0), 2),
    [-0.48, 4.48],
    "The mean is 2, the variance 1, and t is 4.303.",
    [
        ([-0.03, 4.03], "np.var divides by the number of folds unless you pass ddof=1."),
        ([0.31, 3.69], "Leave half of the remaining probability in each tail."),
        ([0.16, 3.84], "There is one degree of freedom fewer than folds."),
        ([0.87, 3.13], "This uses the normal distribution. Use Student's."),
    ],
)
expect(
    "With ratio = 0.5, the interval, rounded,",
    np.round(corrected_interval(np.array([1.0, 2.0, 3.0]), 0.5), 2),
    [-1.93, 5.93],
    "ratio is added to 1 / n_folds, under the square root.",
)

# %% check="corrected_interval-hidden" points=2
# Hidden checks: other numbers of folds, other ratios and other levels.
# BEGIN HIDDEN TESTS
rng = np.random.default_rng(seed=0)
for n_folds, level in [(5, 0.95), (10, 0.8), (30, 0.99)]:
    gaps, ratio = rng.normal(0.01, 0.03, n_folds), rng.uniform(0.1, 0.5)
    plain = np.array(stats.ttest_1samp(gaps, 0).confidence_interval(level))
    wanted = gaps.mean() + (plain - gaps.mean()) * np.sqrt(1 + n_folds * ratio)
    assert same(corrected_interval(gaps, ratio, level), wanted), (
        "The interval is wrong for some level or number of folds."
    )
# END HIDDEN TESTS

# %% [markdown]
# ## Your experiment (14 marks)
#
# Use the penguins, or a sample of 1,000 to 2,000 rows of `slem.datasets.load_adult()`. (Its targets
# race and sex come from the benchmark. Predicting them about real people is not a use that we
# recommend.) Take one of these questions, or one of your own of the same size:
#
# - Does it matter *which* targets are paired, when the decoder is `"joint"`?
# - How short can the code be before the scores fall?
# - Does the kernel still help when there are only 50 training rows?
# - Does SLEM's standing against binary relevance (one classifier for each target) change when some training labels are wrong?
#
# The notebook is run again when it is marked, with no other file beside it. Keep each cell under
# 30 seconds, and fix every seed, so that the marker sees the numbers that you wrote about.
#
# | Part | Marks | One mark for each of |
# |---|---|---|
# | Plan | 3 | a question that a measurement can answer; a prediction with a reason from the course; a metric chosen in advance, and why |
# | Experiment | 5 | models that differ in one thing only; a simple baseline; preprocessing fitted inside the folds; the same seeded folds for all, with the interval of task 2; a figure with labelled axes |
# | Findings | 4 | an answer in the first sentence; the size of the effect with its interval; a claim no stronger than that interval; an explanation set against your prediction |
# | Limits | 2 | a specific reason why the result might not carry over; the experiment that would test it |
#
# ### Plan
#
# Write this before you run anything, in at most 100 words. A prediction that turns out wrong costs
# nothing.

# %% [markdown] written="plan" points=3
# BEGIN SOLUTION
#
# *One possible study.* Does a kernel help SLEM on the penguins when only a fifth of them are used?
# A kernel adds flexibility, which needs data, and the species are almost linearly separable, so I
# predict no gain. I use exact match, since it is what joint decoding aims at.
#
# END SOLUTION

# %% [markdown]
# ### Experiment

# %% written="study" points=5
# BEGIN SOLUTION
X, Y = slem.datasets.load_penguins(return_X_y=True)
X = X.sample(frac=0.2, random_state=0)
Y = Y.loc[X.index]
options = {"encoding": "orthogonal", "decoding": "joint", "random_state": 0}
models = {
    "linear": slem.SLEMClassifier(kernel="linear", **options),
    "linear+rbf": slem.SLEMClassifier(kernel="linear+rbf", **options),
    "nearest neighbour": KNeighborsClassifier(1),
}
models = {name: make_pipeline(slem.make_preprocessor(), model) for name, model in models.items()}
folds = RepeatedKFold(n_splits=5, n_repeats=3, random_state=0)
scores = paired_scores(models, X, Y, folds, slem.exact_match)
gain = scores["linear+rbf"] - scores["linear"]
low, high = corrected_interval(gain, ratio=1 / 4)
print(scores.mean().round(3).to_string())
print(f"Gain from the kernel: {gain.mean():.3f}, 95% interval {low:.3f} to {high:.3f}")
scores.plot.box(xlabel="model", ylabel="exact match on a fold", figsize=(6, 3))
plt.show()
# END SOLUTION

# %% [markdown]
# ### Findings
#
# At most 200 words.

# %% [markdown] written="findings" points=4
# BEGIN SOLUTION
#
# The kernel helps even on this small sample: exact match rises by about 0.19. The interval, about
# 0.03 to 0.34, excludes 0 but says little about the size of the gain. My prediction was wrong. I
# thought of the species alone, but the regression must learn *pairs* of classes, and a pair that lies
# between others is hard to single out with a linear score. I have not tested that explanation. The
# nearest neighbour does about as well as the kernel, so this is no evidence in favour of SLEM.
#
# *Marking: the student should quote the numbers. Where an interval includes 0, withhold the
# third mark for "there is no difference".*
#
# END SOLUTION

# %% [markdown]
# ### Limits
#
# At most 100 words.

# %% [markdown] written="limits" points=2
# BEGIN SOLUTION
#
# Both models had the default `lam`, which may shrink the linear one too much on so few rows, and I
# drew only one sample. I would tune `lam` for each model inside the training folds, and repeat the
# comparison on several samples.
#
# END SOLUTION
