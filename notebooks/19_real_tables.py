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
# - correct a skewed sample with weights, and hold out a repeated subject's rows together;
# - find the classes that a model never predicts, and decide whether to change that;
# - turn free text, dates and empty cells into features.
#
# Run every cell, and read the sections that your table needs. We add to `slem.evaluation`:

# %% [markdown] tags=["synopsis"]
# `report` and `plot_confusion` show how each class of each target fares, which a single score
# hides.

# %% tags=["export"]
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slem._core.labels import class_index
from slem._core.types import Labels
from slem._protocol.confusion import confusion_tables
from slem._protocol.latex import PaperTable

# %% [markdown]
# Our model is chapter 18's `SLEMClassifierCV`. We mostly give it just its linear learner, which is quick.

# %%
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from figures import real_tables as draw
from figures.notices import printed_warnings
from figures.slider import slider
from slem import SLEMClassifierCV, hamming_score, make_preprocessor
from slem.datasets import load_adult, load_penguins


def pipeline(learners=("linear",), **options):
    classifier = SLEMClassifierCV(learners=learners, random_state=0, **options)
    return make_pipeline(make_preprocessor(), classifier)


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

# %% [markdown]
# Each strip of eight squares is one person, and so one row of the table. It is complete only if all eight
# answers are there, which has probability $0.95^8 = 0.66$. So a few [gaps](glossary.md#gap) take a third
# of the table with them. Every grey square is a good label thrown away. How many gaps does it take to
# lose nearly everybody?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_gaps, "chance of a gap", [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4], start=0.05)

# %% [markdown]
# There is no need to lose them. A target can learn from every row in which *it* is known, and
# `missing_targets="keep"` asks for that. To see what it is worth, we hide half of the labels of 100
# training penguins, and test on the others.

# %%
X, Y = load_penguins(return_X_y=True)
X_train, X_test, Y_train, Y_test = train_test_split(X, Y, train_size=100, random_state=0)
holed = Y_train.mask(np.random.default_rng(0).random(Y_train.shape) < 0.5)
ways = {"drop rows with a gap": holed.dropna(), "keep them": holed, "nothing hidden": Y_train}
for way, labels in ways.items():
    model = pipeline(missing_targets="keep").fit(X.loc[labels.index], labels)
    score = hamming_score(Y_test, model.predict(X_test))
    print(f"{way:21} {labels.count().sum():3} labels, Hamming score {score:.2f}")

# %% [markdown]
# Keeping the rows wins back most or all of what dropping them lost. This rests on an assumption about *why*
# labels are missing, which we break in "Where it fails". Chapter 20 fills the gaps in.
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
weights = {"slemclassifiercv__sample_weight": np.where(sex[caught] == "male", 5, 1)}

models = {
    "all the birds": pipeline().fit(mass, sex),
    "one male in five": pipeline().fit(mass[caught], sex[caught]),
    "one male in five, weighted": pipeline().fit(mass[caught], sex[caught], **weights),
}
grams = pd.DataFrame({"body_mass_g": np.linspace(2900, 4700, 60)})
draw.chance_of_male(grams, {name: m.predict_proba(grams)[:, 1] for name, m in models.items()})

# %% [markdown]
# The skewed sample drags the curve down, so birds of middling mass are called female. The weights put it
# back, though not exactly: five copies of one male say less than five different males.
#
# A pipeline passes `step__argument` to the step of that name, hence `slemclassifiercv__sample_weight`.
# Only the ratios of the weights matter, and a weight of 0 is the same as dropping the row.
#
# ## Repeated subjects
#
# Now suppose that each bird is measured on four visits, so that it has four rows. We want to know how
# the model will do on *new birds*. Which rows should be held out to tell us?

# %%
draw.two_ways_to_hold_out()

# %% [markdown]
# On the left, every held-out row has the same bird among the training rows. A model can pass that test by
# recognising the bird, which is a [leak](glossary.md#leakage). On the right, a bird's rows stay together,
# as one *group* of rows. (These have nothing to do with chapter 2's groups of targets.)
#
# `SLEMClassifierCV` holds out rows inside `fit`, so it needs to know the groups. We make up four visits for
# each training bird by adding a little noise, and use trees, which can remember a bird. Then we compare
# the score that the model claims with what it gets on other birds.

# %%
bird = X_train.index.repeat(4)
noise = np.random.default_rng(0).normal(size=(len(bird), 4)) * 0.05 * X.std().to_numpy()
X_visits, Y_visits = X.loc[bird] + noise, Y.loc[bird]

for name, groups in (("without groups", None), ("with groups", bird)):
    with printed_warnings():
        model = pipeline(["trees"]).fit(X_visits, Y_visits, slemclassifiercv__groups=groups)
    claimed, true = model[-1].best_score_, model.score(X_test, Y_test)
    print(f"{name:15} claims an exact match of {claimed:.2f}, and gets {true:.2f}")

# %% [markdown]
# Without `groups` the claim is fantasy. With them the answers are much the same, but the claim is near
# the truth. The warning came only because each bird's rows stand together, so do not wait for one. Your own
# cross-validation needs the groups too: use `GroupKFold`, and see
# [Model selection](../docs/api.md#model-selection) for how to pass them to both.
#
# ## Rare classes
#
# Ten people: eight are married, and two are widowed. A model gets one of each kind wrong. Its
# [confusion matrix](glossary.md#confusion-matrix) counts the rows of true class $c$ that were given class
# $c'$:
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
# so it is high only if both shares are. Below, `confusion_tables` counts equation 19.2 for each target.


# %% tags=["export"]
def report(
    Y_true: Labels, Y_pred: Labels, *, sample_weight: ArrayLike | None = None
) -> pd.DataFrame:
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
        An ordered categorical's classes keep their order, and others are sorted.
        A share of nothing, such as the precision of a class never predicted, is 0.
    """
    parts = {}
    for target, counts in confusion_tables(Y_true, Y_pred, sample_weight).items():
        right, support, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
        parts[target] = pd.DataFrame(
            {
                "precision": right / called,
                "recall": right / support,
                "f1": 2 * right / (support + called),
                "support": support.astype(int) if sample_weight is None else support,
            }
        ).fillna(0.0)
    index = class_index({target: part.index for target, part in parts.items()})
    return PaperTable(pd.concat(parts.values()).set_axis(index))


# %% tags=["export"]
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
    return confusion_figure(confusion_tables(Y_true, Y_pred))


# %% [markdown]
# By hand, the married have a recall and a precision of $7/8$, and the widowed of $1/2$. scikit-learn,
# which handles one target at a time, agrees.

# %%
from sklearn.metrics import precision_recall_fscore_support

true = pd.Series(["married"] * 8 + ["widowed"] * 2, name="status")
called = ["married"] * 7 + ["widowed", "married", "widowed"]
theirs = precision_recall_fscore_support(true, called, average=None)
assert np.allclose(report(true, called).T, theirs)
report(true, called)

# %% [markdown]
# Now a real target: the marital status of people in Adult. We give the model this one target, so that
# its answer is simply the likeliest class.

# %%
import matplotlib.pyplot as plt

from figures.style import describe

adult = load_adult()
people, new_people, status, new_status = train_test_split(
    adult.data, adult.target["marital-status"], train_size=1500, random_state=0
)
likeliest = pipeline().fit(people, status).predict(new_people)

figure = plot_confusion(new_status, likeliest)
describe(figure, "A confusion matrix. The rarest classes' rows are darkest off the diagonal.")
plt.show()

# %% [markdown]
# Read along a row. Most of the separated are called something commoner. That need be no fault in
# the model. If a person has a 30% chance of being separated and a 40% chance of being divorced, "divorced"
# is the answer most often right, even if 30% is far above the usual chance of being separated.
#
# If every class matters equally to you, however small it is, ask another question: which class is
# likeliest *compared with how common it is*? For one target, that is
#
# $$ \hat y_j = \arg\max_c \frac{p_j(c \mid x)}{P(y_j = c)} . \tag{19.4} $$
#
# With 10% of people separated and 20% divorced, our example becomes 3 against 2, and the answer
# changes. With true probabilities this rule gives the best mean recall (exercise 19.2).
# `class_weight="balanced"` applies it to `predict`, and leaves the probabilities as they were.

# %%
balanced = pipeline(class_weight="balanced").fit(people, status).predict(new_people)
draw.rare_class_trade(report(new_status, likeliest), report(new_status, balanced))

for name, answers in (("default", likeliest), ("balanced", balanced)):
    accuracy, recall = np.mean(new_status == answers), report(new_status, answers)["recall"].mean()
    print(f"{name:9} accuracy {accuracy:.2f}, mean recall {recall:.2f}")

# %% [markdown]
# The rarest classes are found more often, the commonest less, and the accuracy falls. Look at the right
# panel too: most of those who are given one of the two rarest classes do not belong to it. Balancing moves
# the mistakes, and you must know which ones you can better afford.
#
# ## Text, dates and empty cells
#
# A column of sentences cannot be one-hot encoded. Nearly every sentence occurs once, so a new row would
# match no category and become all zeros. What sentences share is *words*, so give each word a column.
#
# Of the notes "nest on rock" and "nest on ice", only the last words tell the two apart. So
# [TF-IDF](glossary.md#tf-idf) gives a word more weight the fewer notes hold it. `make_preprocessor` applies it
# to any column whose values have several words and seldom repeat.
#
# The penguins come without notes, so we invent some. Each has three words of chatter, and usually one
# that hints at the island. Marking the column as categorical shows what one-hot encoding would do.

# %% tags=["nbval-ignore-output"]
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
log = pd.DataFrame({"seen": ["2007-12-31", "2008-07-01", "2009-01-01"], "mass": [3000, None, 5000]})
make_preprocessor().fit_transform(log).set_axis(log["seen"]).T.round(2)

# %% [markdown]
# Each column here is one row of the log, with every feature scaled to lie between 0 and 1. The date has become
# the time elapsed, and a point on a circle for the year and another for the week. So 31 December and 1 January
# have almost the same place in the year, though they are the furthest apart in time. The missing mass is
# filled in, and the last row remembers that it was.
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
print(f"In truth, {np.mean(sex == 'male'):.0%} are male.")
for name, lost in (("heavy birds", heavy), ("males", sex == "male")):
    holed = sex.mask(lost & unlucky)
    known = np.mean(holed.dropna() == "male")
    expected = pipeline(missing_targets="keep").fit(mass, holed).predict_proba(mass)[:, 1].mean()
    print(f"Gaps among {name}: {known:.0%} of the known labels; the model expects {expected:.0%}.")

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
# - Dropping rows with gaps wastes labels. `missing_targets="keep"` uses them all, and assumes that
#   a label is not missing because of its own value.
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
# **19.2** Show that equation 19.4 gives the largest expected sum of the classes' recalls.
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
#
# ## Next
#
# `class_weight` was our first answer that is not the likeliest one. [Chapter 20](20_decisions.ipynb) asks
# what else a person may want from the probabilities.
