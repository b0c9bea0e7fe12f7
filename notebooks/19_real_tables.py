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
# # 19. Real tables
#
# Our tables have been kind. Every row had every label, stood for one individual and counted once, and
# every feature was a number or a category. What goes wrong when a survey, a clinic or a field notebook
# breaks those rules, and what do you do about it?
#
# **After this chapter you can**
#
# - learn from rows that lack some labels, and say what that assumes;
# - correct a skewed sample with weights, and keep a repeated subject from judging itself;
# - find the classes that a model never predicts, and decide whether to change that;
# - turn free text, dates and empty cells into features.
#
# The sections stand alone, so read the ones that your table needs. We add to `slem.evaluation`:

# %% [markdown] tags=["synopsis"]
# `report` and `plot_confusion` show how each class of each target fares, which a single score
# hides.

# %% tags=["export"]
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from slem._checks.labels import GAP, aligned_targets, class_index
from slem._checks.rows import check_weights
from slem._core.types import Labels

# %%
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from figures import real_tables as draw
from slem import SLEMClassifierCV, exact_match, hamming_score, make_preprocessor
from slem.datasets import load_adult, load_penguins


def pipeline(**options):
    return make_pipeline(make_preprocessor(), SLEMClassifierCV(random_state=0, **options))


# %% [markdown]
# ## Gaps in the labels
#
# The usual answer to a missing label is to drop its row. Picture a survey of 50 people with eight
# questions, in which each answer has one chance in twenty of being skipped. Guess how many people are
# left before you look.

# %%
luck = np.random.default_rng(12).random((50, 8))


def show_gaps(share):
    draw.cost_of_gaps(luck < share)


show_gaps(0.05)
print(f"expected share of complete rows: {0.95**8:.2f}")

# %% [markdown]
# Each strip of eight squares is one person, and so one row of the table. It is complete only if all eight
# answers are there, which has probability $0.95^8$. So a few [gaps](glossary.md#gap) take a third of the
# table with them. Every grey square is a good label thrown away. How many gaps does it take to lose
# nearly everybody?

# %% tags=["slider", "nbval-ignore-output"]
from figures.slider import slider

slider(show_gaps, "chance of a gap", [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4], start=0.05)

# %% [markdown]
# There is no need to lose them. Chapter 16's learners estimate each target's probabilities, and a
# target can learn from every row in which *it* is known. `missing_targets="keep"` asks for that.
#
# To see what it is worth, we hide half of the labels of 100 training penguins, and test on the
# others with all their labels. We repeat this three times, and average.

# %%
X, Y = load_penguins(return_X_y=True)
runs = []
for seed in range(3):
    X_train, X_test, Y_train, Y_test = train_test_split(X, Y, train_size=100, random_state=seed)
    holed = Y_train.mask(np.random.default_rng(seed).random(Y_train.shape) < 0.5)
    complete = holed.notna().all(axis=1)
    ways = {
        "drop rows with a gap": (X_train[complete], holed[complete]),
        "keep them": (X_train, holed),
        "nothing hidden": (X_train, Y_train),
    }
    for way, (features, labels) in ways.items():
        predicted = pipeline(missing_targets="keep").fit(features, labels).predict(X_test)
        scores = hamming_score(Y_test, predicted), exact_match(Y_test, predicted)
        runs.append((way, labels.count().sum(), *scores))

runs = pd.DataFrame(runs, columns=["way", "labels used", "Hamming score", "exact match"])
runs.groupby("way", sort=False).mean().round(2).astype({"labels used": int})

# %% [markdown]
# Keeping the rows wins back much of what dropping them lost.
#
# The real study has gaps too. Until now `load_penguins` has left out the birds whose sex was not
# recorded. We bring them back, and let the model fill the gaps in. With `given=`, chapter 17's joint
# distribution answers for the unknown labels in the light of the known ones, which come back unchanged.

# %%
X_all, Y_all = load_penguins(return_X_y=True, missing_targets="keep")
unknown = Y_all["sex"].isna()
print(f"{unknown.sum()} of {len(Y_all)} birds have no recorded sex")

model = pipeline(missing_targets="keep").fit(X_all, Y_all)
filled = model.predict(X_all[unknown], given=Y_all[unknown])
sexes = model.predict_proba(X_all[unknown], given=Y_all[unknown])[2]
filled.assign(p_male=sexes[:, 1].round(1), mass=X_all["body_mass_g"])

# %% [markdown]
# A filled label is a prediction, so keep its probability beside it. Two of these birds have no mass,
# because they were never measured at all. Their sex is a guess, whatever number stands beside it: no
# training bird of known sex was like them.
#
# All of this rests on an assumption about *why* labels are missing. We break it in "Where it fails".
#
# ## Weights
#
# Suppose that ten males and ten females live in a colony, but the males are shy. We catch all the
# females and only two males. In our sample one bird in six is male, and a model will learn that.
#
# The cure is to count each male five times, once for himself and four times for those that got away:
# $5 \times 2 = 10$ males again. In general, a row's [weight](glossary.md#sample-weight) is the inverse
# of its chance of being sampled,
#
# $$ w_i = \frac{1}{P(\text{row } i \text{ is in the sample})} , \tag{19.1} $$
#
# and every sum over rows, in the losses and in the metrics (equation 1.5), becomes a weighted sum.
# Surveys come with such a column. Here is the shy colony, made of our Adelies, with body mass as the
# only feature.

# %%
adelie = Y["species"] == "Adelie"
mass, sex = X.loc[adelie, ["body_mass_g"]], Y.loc[adelie, "sex"]
caught = (sex == "female") | (sex.groupby(sex).cumcount() % 5 == 0)
weights = np.where(sex[caught] == "male", 5, 1)


def fit_weighted(w):
    return pipeline().fit(mass[caught], sex[caught], slemclassifiercv__sample_weight=w)


models = {
    "all the birds": pipeline().fit(mass, sex),
    "one male in five": pipeline().fit(mass[caught], sex[caught]),
    "one male in five, weighted": fit_weighted(weights),
}
for name, fitted in models.items():
    print(f"{name:27} expects {fitted.predict_proba(mass)[:, 1].mean():.0%} of them to be male")

grams = pd.DataFrame({"body_mass_g": np.linspace(2900, 4700, 60)})
draw.chance_of_male(grams, {name: m.predict_proba(grams)[:, 1] for name, m in models.items()})

# %% [markdown]
# The skewed sample drags the curve down, so birds of middling mass are called female. The weights put it
# back, though not exactly: five copies of one male say less than five different males.
#
# A pipeline passes `step__argument` to the step of that name, hence `slemclassifiercv__sample_weight`.
# Only the ratios of the weights matter, so their unit does not. And a weight of 0 is the same as dropping
# the row.


# %%
def same(first, second):
    return np.allclose(first.predict_proba(mass), second.predict_proba(mass))


assert same(fit_weighted(weights), fit_weighted(1000 * weights))
zeros = SLEMClassifierCV(random_state=0).fit(mass, sex, sample_weight=caught * 1.0)
assert same(zeros, SLEMClassifierCV(random_state=0).fit(mass[caught], sex[caught]))

# %% [markdown]
# ## Repeated subjects
#
# Now suppose that each bird is measured on four visits, so that it has four rows. We want to know how
# the model will do on *new birds*. Which rows should be held out to tell us?

# %%
draw.two_ways_to_hold_out()

# %% [markdown]
# On the left, every row that judges has the same bird among the rows that train. A model can pass that
# test by recognising the bird. This is a [leak](glossary.md#leakage), and leave-one-out has it too.
# On the right, a bird's rows stay together, as one *group* of rows. (These have nothing to do with
# chapter 2's groups of targets.)
#
# Chapter 15 removed the leak for exact copies of a row. Repeated measurements differ a little, so only
# you can say which belong together. We make up four visits for each of 100 birds by adding a little
# noise, and compare the score that the model claims with what it gets on other birds. We also ask how
# sure it is of its answers for those birds.

# %%
X_train, X_test, Y_train, Y_test = train_test_split(X, Y, train_size=100, random_state=0)
bird = X_train.index.repeat(4)
noise = np.random.default_rng(0).normal(size=(len(bird), 4)) * 0.05 * X.std().to_numpy()
X_visits, Y_visits = X.loc[bird] + noise, Y.loc[bird]

claims = {}
for name, groups in (("without groups", None), ("with groups", bird)):
    model = pipeline().fit(X_visits, Y_visits, slemclassifiercv__groups=groups)
    _, sure = model[-1].predict_top(model[0].transform(X_test), k=1)
    claims[name] = {
        "exact match claimed by best_score_": model[-1].best_score_,
        "exact match on new birds": model.score(X_test, Y_test),
        "mean probability of its answers": sure.mean(),
    }
pd.DataFrame(claims).round(2)

# %% [markdown]
# Without `groups` the claim is fantasy. The same leak guided every choice inside `fit`, so the model
# has learned to be far surer than it deserves. With `groups`, the three numbers lie much closer together.
# The answers themselves are no better on this table. What we have gained is a claim that can be believed.
#
# Your own cross-validation needs the groups as well, for its `GroupKFold`. scikit-learn's *metadata
# routing* sends one argument to every step that has asked for it. Weights travel the same way.

# %%
import sklearn
from sklearn.model_selection import GroupKFold, cross_val_score

with sklearn.config_context(enable_metadata_routing=True):
    model = pipeline()
    model[-1].set_fit_request(groups=True)
    scores = cross_val_score(model, X_visits, Y_visits, cv=GroupKFold(3), params={"groups": bird})
print(f"cross-validated by bird: {scores.mean():.2f}")


# %% [markdown]
# ## Rare classes
#
# Ten people: eight are married, and two are widowed. A model calls seven of the married ones married,
# and one of the widowed ones widowed. Its [confusion matrix](glossary.md#confusion-matrix) counts the
# rows of true class $c$ that were given class $c'$:
#
# | | called married | called widowed |
# |---|---|---|
# | **is married** | 7 | 1 |
# | **is widowed** | 1 | 1 |
#
# $$ \mathrm{count}_j(c, c') = \sum_i w_i \, [\![\, y_{ij} = c \,]\!] \; [\![\, \hat y_{ij} = c' \,]\!] \tag{19.2} $$
#
# Right answers lie on the diagonal. Divide one by its row's total, and you have the class's
# [recall](glossary.md#recall): of the widowed, what share did we find? Divide it by its column's total,
# and you have its [precision](glossary.md#precision): of those we called widowed, what share are?
#
# $$ \mathrm{recall}(c) = \frac{\mathrm{count}_j(c, c)}{\sum_{c'} \mathrm{count}_j(c, c')}, \qquad \mathrm{precision}(c) = \frac{\mathrm{count}_j(c, c)}{\sum_{c'} \mathrm{count}_j(c', c)} \tag{19.3} $$
#
# The row's total is called the class's *support*. The *F1 score* divides by the mean of the two totals,
# so it is high only if both shares are.


# %% tags=["export"]
def _confusion(Y_true: Labels, Y_pred: Labels, weights: Any = None) -> dict[Hashable, pd.DataFrame]:
    """Count each target's pairs of a true and a predicted class (equation 19.2)."""
    tables = {}
    for target, true, predicted, classes in aligned_targets(Y_true, Y_pred, gaps=True):
        w = check_weights(weights, len(true))
        if weights is not None:
            w = np.asarray(weights, dtype=float).ravel()  # a support is in the user's unit
        counts, known = np.zeros((len(classes), len(classes))), true != GAP
        np.add.at(counts, (true[known], predicted[known]), w[known])
        present = np.flatnonzero(counts.any(axis=0) | counts.any(axis=1))
        if order := sorted(present, key=classes.__getitem__):
            names = [classes[c] for c in order]
            tables[target] = pd.DataFrame(counts[np.ix_(order, order)], names, names)
    if not tables:
        raise ValueError("Y_true has no known label in any row that counts.")
    return tables


def report(Y_true: Labels, Y_pred: Labels, *, sample_weight: Any = None) -> pd.DataFrame:
    """Tabulate how well each class of each target is predicted (equation 19.3).

    Parameters
    ----------
    Y_true, Y_pred : array, list or DataFrame of shape (n, q) or (n,)
        As for `hamming_score`. A gap in Y_true is not judged.
    sample_weight : array of shape (n,) or None, default=None
        How much each row counts.

    Returns
    -------
    DataFrame
        Indexed by (target, class), with the columns precision, recall, f1 and support.
        A share of nothing, such as the precision of a class never predicted, is 0.
    """
    parts = {}
    for target, counts in _confusion(Y_true, Y_pred, sample_weight).items():
        right, support, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
        parts[target] = pd.DataFrame(
            {
                "precision": right / called,
                "recall": right / support,
                "f1": 2 * right / (support + called),
                "support": support.astype(int) if sample_weight is None else support,
            }
        ).fillna(0.0)
    return pd.concat(parts.values()).set_axis(class_index({t: p.index for t, p in parts.items()}))


def plot_confusion(Y_true: Labels, Y_pred: Labels) -> Any:
    """Draw each target's confusion matrix, and return the matplotlib Figure.

    The arguments are those of `report`. A cell is shaded by its share of its row.
    Beyond 20 classes the rarest are pooled, and mistakes among them get a column of
    their own, so only right answers lie on the diagonal.
    """
    try:
        from slem._protocol.plots import confusion_figure
    except ImportError as error:
        raise ImportError("plot_confusion needs matplotlib: pip install matplotlib") from error
    return confusion_figure(_confusion(Y_true, Y_pred))


# %% [markdown]
# By hand, the married have a recall and a precision of $7/8$, and the widowed of $1/2$. scikit-learn,
# which handles one target at a time, agrees.

# %%
from sklearn.metrics import precision_recall_fscore_support

true = pd.Series(["married"] * 8 + ["widowed"] * 2, name="status")
called = ["married"] * 7 + ["widowed", "married", "widowed"]
assert np.allclose(report(true, called).T, precision_recall_fscore_support(true, called))
report(true, called)

# %% [markdown]
# Now a real table: the class of work and the marital status of people in Adult.

# %%
adult = load_adult()
X_train, X_test, Y_train, Y_test = train_test_split(
    adult.data, adult.target[["workclass", "marital-status"]], train_size=1500, random_state=0
)
predicted = pipeline().fit(X_train, Y_train).predict(X_test)
plain = report(Y_test, predicted)
print(f"Hamming score {hamming_score(Y_test, predicted):.2f}")
plain.loc["marital-status"].round(1)

# %% [markdown]
# The Hamming score gave no hint that some classes are hardly ever found. Where do those people go?

# %%
import matplotlib.pyplot as plt

from figures.style import describe

figure = plot_confusion(Y_test[["marital-status"]], predicted[["marital-status"]])
describe(figure, "A confusion matrix. The rare classes' rows are darkest off the diagonal.")
plt.show()

# %% [markdown]
# Read along a row. The rare classes are absorbed by commoner ones that resemble them, and some columns
# are almost empty. This is no fault in the model. If a person has a 30% chance of being separated and a
# 40% chance of being divorced, "divorced" is the answer most often right, even if 30% is far above
# the usual chance of being separated.
#
# If every class matters equally to you, however small it is, ask another question: which class is
# likeliest *compared with how common it is*? For one target, that is
#
# $$ \hat y_j = \arg\max_c \frac{p_j(c \mid x)}{P(y_j = c)} . \tag{19.4} $$
#
# With 10% of people separated and 20% divorced, our example becomes 3 against 2, and the answer
# changes. This rule gives the best mean recall (exercise 19.3). `class_weight="balanced"` applies it. It
# changes what `predict` decides, and leaves the probabilities as they were.

# %%
rebalanced = pipeline(class_weight="balanced").fit(X_train, Y_train).predict(X_test)
balanced = report(Y_test, rebalanced)
draw.rare_class_trade(plain.loc["marital-status"], balanced.loc["marital-status"])

for name, answer, table in (("default", predicted, plain), ("balanced", rebalanced, balanced)):
    score, recall = hamming_score(Y_test, answer), table["recall"].mean()
    print(f"{name:9} Hamming score {score:.2f}, mean recall {recall:.2f}")

# %% [markdown]
# The rare classes are found more often, the common ones less, and the Hamming score falls. Look at the
# right panel too: most of those who are now given a rare class do not belong to it. Balancing moves
# the mistakes, and you must know which ones you can better afford.
#
# ## Text, dates and empty cells
#
# A column of sentences cannot be one-hot encoded. Nearly every sentence occurs once, so a new row would
# match no category and become all zeros. What sentences share is *words*, so give each word a column.
#
# Here are three notes: "nest on rock", "nest on ice", "nest by rock". The word "nest" is in all of them,
# and tells none apart. [TF-IDF](glossary.md#tf-idf) therefore multiplies a weight that grows with a
# word's count in this note, $\mathrm{tf}$, by one that shrinks with the number $\mathrm{df}$ of the $m$
# notes that hold it:
#
# $$ (1 + \ln \mathrm{tf}) \left(1 + \ln \frac{1 + m}{1 + \mathrm{df}}\right) . \tag{19.5} $$
#
# An absent word gets 0. Each row is then scaled to length 1, so that a long note does not outshout a
# short one. In the second note, "nest" gets 1, "on" gets $1 + \ln \frac43$, and "ice" gets $1 + \ln 2$.

# %%
from sklearn.feature_extraction.text import TfidfVectorizer

by_hand = np.array([1, 1 + np.log(4 / 3), 1 + np.log(2)])
print("nest, on, ice:", (by_hand / np.linalg.norm(by_hand)).round(2))

notes = ["nest on rock", "nest on ice", "nest by rock"]
words = TfidfVectorizer(sublinear_tf=True).fit(notes)
pd.DataFrame(words.transform(notes).toarray(), notes, words.get_feature_names_out()).round(2)

# %% [markdown]
# `make_preprocessor` does this to any column whose values have several words and seldom repeat. It adds
# pairs of neighbouring words, and leaves out whatever occurs in one note only.
#
# The penguins come without notes, so we invent some. Each has three words of chatter, and usually one
# that hints at the island. Marking the column as categorical shows what one-hot encoding would do.

# %%
rng = np.random.default_rng(0)
chatter = ["calm", "windy", "cold", "wet", "noisy", "asleep", "fed", "alone", "muddy"]
ground = {"Biscoe": "boulders", "Dream": "shingle", "Torgersen": "moss"}
hints = Y["island"].map(ground).where(rng.random(len(Y)) < 0.7, "nest")
notes = pd.Series([" ".join([*rng.choice(chatter, 3), hint]) for hint in hints], X.index)
print(*notes[:2], sep="\n", end="\n\n")

tables = {
    "no notes": X,
    "notes as categories": X.assign(note=notes.astype("category")),
    "notes as words": X.assign(note=notes),
}
for name, table in tables.items():
    X_train, X_test, Y_train, Y_test = train_test_split(table, Y, test_size=0.5, random_state=0)
    score = pipeline().fit(X_train, Y_train).score(X_test, Y_test)
    print(f"{name:20} exact match {score:.2f}")

# %% [markdown]
# Only as words do the notes help. A note holds few of all the words, so the preprocessor's result is
# then a [sparse matrix](glossary.md#sparse-matrix), which stores only the entries that are not 0.
#
# Two more kinds of column need care. A **date** is not a category either, since tomorrow has never been
# seen. And an **empty cell** can be news: perhaps the bird was too fierce to weigh. Filling it with the
# median would erase that.

# %%
log = pd.DataFrame(
    {
        "seen": ["2007-12-31", "2008-07-01", "2009-01-01"],
        "mass": [3000, None, 5000],
    }
)
make_preprocessor().fit_transform(log).set_axis(log["seen"]).T.round(2)

# %% [markdown]
# Each column here is one row of the log. The date has become the time elapsed, and a point on a circle
# for the year and another for the week. So 31 December and 1 January have almost the same place in the
# year, though they are the furthest apart in time. The missing mass is filled in, and the last row
# remembers that it was.
#
# ## Where it fails: why is the label missing?
#
# Learning a target from the rows where it is known assumes that they are like the rows where it is not,
# *among rows with the same features*. The usual name for this is
# [missing at random](glossary.md#missing-at-random). It misleads a little, because the gaps may depend
# on the features as much as they like. They must not depend on the hidden label itself.
#
# Take the Adelies' mass and sex again, and lose most of the labels of one half of the birds. First it is
# the heavy half, who are mostly male. Then it is the males.

# %%
heavy = mass["body_mass_g"] > mass["body_mass_g"].median()
unlucky = np.random.default_rng(0).random(len(sex)) < 0.8
shares = {}
for name, lost in (("heavy birds", heavy), ("males", sex == "male")):
    holed = sex.mask(lost & unlucky)
    believed = pipeline(missing_targets="keep").fit(mass, holed).predict_proba(mass)[:, 1]
    shares[f"gaps among {name}"] = {
        "males among the known labels": (holed.dropna() == "male").mean(),
        "males that the model expects": believed.mean(),
        "males in truth": (sex == "male").mean(),
    }
pd.DataFrame(shares).round(2)

# %% [markdown]
# Both times the known labels are short of males. When mass decides the gaps, the model is not fooled: the
# few heavy birds that kept their labels speak for the rest. When sex itself decides, it expects too few
# males, and it will fill the gaps with too many females.
#
# No score computed from the table can warn you, because the metrics judge known labels only, and those
# share the bias. You have to know how the gaps arose. If you know the chances, equation 19.1 repairs the
# damage. If you do not, finding the true labels of a few rows with gaps is worth more than any model.
#
# ## What you learned
#
# - Dropping rows with gaps wastes labels. `missing_targets="keep"` uses them all, and `given=` fills the
#   gaps in. Both assume that a label is not missing because of its own value.
# - `sample_weight` makes a skewed sample stand for its population.
# - When a subject has several rows, pass `groups`, to the model and to the cross-validation.
# - `report` and `plot_confusion` show the classes that a score hides. `class_weight="balanced"` finds
#   more of the rare ones, at the price of more mistakes.
# - `make_preprocessor` turns text into words and dates into cycles, and marks the gaps that it fills.
#
# ## Quick questions
#
# **Q19.1** Age is a feature and income band a target. Which gaps in income break our assumption?
#
# <details class="choice"><summary>Older people skip the question more often</summary>
#
# **Wrong.** The model sees age, so the older people who did answer speak for the rest.
#
# </details>
#
# <details class="choice"><summary>A page of the survey was lost for a random third of the people</summary>
#
# **Wrong.** That costs labels, but those that remain are a fair sample.
#
# </details>
#
# <details class="choice"><summary>At any age, the rich skip the question more often</summary>
#
# **Right.** The gap depends on the hidden label itself, so the model will expect too few rich
# people.
#
# </details>
#
# **Q19.2** Each patient has five rows, and the model is meant for new patients. What do you hold out?
#
# <details class="choice"><summary>All the rows of some patients</summary>
#
# **Right.** The held-out rows then stand to the training rows as new patients will.
#
# </details>
#
# <details class="choice"><summary>One row at a time, which leaves the most for training</summary>
#
# **Wrong.** Four rows of the same patient remain, and the model can recognise them.
#
# </details>
#
# <details class="choice"><summary>The last row of every patient</summary>
#
# **Wrong.** That tests the next visit of a known patient, which is another question.
#
# </details>
#
# **Q19.3** A class has a recall of 0.9 and a precision of 0.1. What does the model do?
#
# <details class="choice"><summary>It seldom predicts the class, and is then usually right</summary>
#
# **Wrong.** That would be a high precision and a low recall.
#
# </details>
#
# <details class="choice"><summary>It finds most of the class, among many false alarms</summary>
#
# **Right.** Nine in ten members are found, and nine in ten rows given that class are not members.
#
# </details>
#
# <details class="choice"><summary>It gets nine rows in ten right</summary>
#
# **Wrong.** Recall concerns the rows of this class alone. The others may all be wrong.
#
# </details>
#
# **Q19.4** What does `class_weight="balanced"` usually do to the Hamming score?
#
# <details class="choice"><summary>It raises it, since the rare classes are learned better</summary>
#
# **Wrong.** Nothing new is learned. The probabilities are the same, and only the decision moves.
#
# </details>
#
# <details class="choice"><summary>Nothing, since the probabilities do not change</summary>
#
# **Wrong.** The score judges the decisions, and those do change.
#
# </details>
#
# <details class="choice"><summary>It lowers it</summary>
#
# **Right.** It gives up the most probable class in some rows, to find more of the rare ones.
#
# </details>
#
# ## Exercises
#
# **19.1** A survey has 20 questions, and each answer is missing with probability 0.1, independently. What
# share of the rows is complete? What share of the known labels does dropping the others throw away?
#
# <details><summary>Answer</summary>
#
# A share $0.9^{20}$ is complete. A known label survives if the other 19 in its row are known too.
#
# ```python
# print(f"complete rows {0.9**20:.0%}, known labels lost {1 - 0.9**19:.0%}")
# ```
#
# So 12% of the rows are complete, and 86% of the known labels are lost.
#
# </details>
#
# **19.2** Why not use whole-number weights by copying each row that many times?
#
# <details><summary>Answer</summary>
#
# For a loss or a metric the two are the same. But copies look like more evidence than there is, and a
# cross-validation puts a row's copies on both sides of a split, which is the leak of repeated subjects.
# A weighted row is held out whole.
#
# </details>
#
# **19.3** Show that equation 19.4 gives the largest expected sum of the classes' recalls.
#
# <details><summary>Answer</summary>
#
# Of $n$ rows, about $n P(y_j = c)$ have class $c$. So one right answer of that class adds
# $1 / (n P(y_j = c))$ to the sum of recalls. Answering $c$ is right with probability $p_j(c \mid x)$, so
# its expected gain is $p_j(c \mid x) / (n P(y_j = c))$. Each row adds its own gain, so choose the largest
# in each.
#
# </details>
#
# ## Further reading
#
# - D. B. Rubin, "Inference and missing data", *Biometrika* 63, 1976. When the reason for a gap may be
#   ignored.
# - D. R. Roberts and others, "Cross-validation strategies for data with temporal, spatial, hierarchical,
#   or phylogenetic structure", *Ecography* 40, 2017. Repeated subjects, and the leaks that resemble them.
# - K. Spärck Jones, "A statistical interpretation of term specificity and its application in retrieval",
#   *Journal of Documentation* 28, 1972. Why a rare word should weigh more.
#
# ## Next
#
# You have every tool now. [Chapter 21](21_your_own_data.ipynb) takes an untidy file all the way to
# predictions, and is a template for a file of your own.
