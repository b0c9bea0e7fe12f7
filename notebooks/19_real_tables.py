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
# Our tables have been kind. Every row had every label and counted once, no class was very rare, and
# every feature was a number or a category. What goes wrong when a survey, a clinic or a field notebook
# breaks those rules, and what do you do about it?
#
# **After this chapter you can**
#
# - learn from rows that lack some labels, and say what that assumes;
# - correct a skewed sample with weights;
# - find the classes that a model never predicts, and decide whether to change that;
# - turn free text, dates and empty cells into features.
#
# The first three have one remedy. A model is trained on a sum of terms, one for each label, and scored by
# another such sum. Gaps, skewed samples and rare classes all come down to how much each term should count.
# The last two sections turn from the labels to the features. One more trouble, several rows of one subject,
# was the matter of [chapter 12](12_a_fair_comparison.ipynb#Rows-that-depend-on-each-other).
#
# Our model is chapter 18's `SLEMClassifierCV`. We give it just its linear learner, which is quick.

# %%
import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from exercises import check
from figures import real_tables as draw
from figures.slider import slider
from slem import SLEMClassifierCV, hamming_score, make_preprocessor
from slem.datasets import load_adult, load_penguins
from slem.evaluation import plot_confusion, report


def pipeline(**options):
    classifier = SLEMClassifierCV(learners=["linear"], random_state=0, **options)
    return make_pipeline(make_preprocessor(), classifier)


# %% [markdown]
# ## Gaps in the labels
#
# The usual answer to a missing label is to drop its row, which statisticians call *listwise deletion*.
# Picture a survey of 50 people with eight questions, in which each answer has one chance in twenty of
# being skipped. Guess how many people are left before you look.

# %%
uniform = np.random.default_rng(12).random((50, 8))


def show_gaps(share):
    draw.cost_of_gaps(uniform < share)


show_gaps(0.05)

# %% [markdown]
# The table lies on its side: each upright strip of eight squares is one person, and so one row. A row is
# complete only if all eight answers are there, which has probability $0.95^8 = 0.66$. So a few
# [gaps](glossary.md#gap) take a third of the table with them. Every grey square is a good label thrown
# away. How many gaps does it take to lose nearly everybody?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_gaps, "chance of a gap", [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4], start=0.05)

# %% [markdown]
# There is no need to lose them. The [log loss](glossary.md#log-loss) is a sum with one term for each label.
# Multiply each term by 1 if the label is known, and by 0 if not, which is what the double brackets below
# do. With $i$ for the row and $j$ for the target, this *masked loss* is
#
# $$ L = -\sum_j \sum_i [\![\, y_{ij} \text{ is known} \,]\!] \; \log p_j(y_{ij} \mid x_i) . $$
#
# Each target $j$ has its own inner sum. So if each target also has its own model, we simply fit that model to
# the rows in which *its* label is known. We try it with half of the labels of 100 training penguins hidden.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

X, Y = load_penguins(return_X_y=True)
X_train, X_test, Y_train, Y_test = train_test_split(X, Y, train_size=100, random_state=0)
holed = Y_train.mask(np.random.default_rng(0).random(Y_train.shape) < 0.5)

answers = {}
for target, labels in holed.items():
    known = labels.notna()
    regression = make_pipeline(StandardScaler(), LogisticRegression())
    answers[target] = regression.fit(X_train[known], labels[known]).predict(X_test)
print(f"Hamming score {hamming_score(Y_test, pd.DataFrame(answers, X_test.index)):.2f}")

# %% [markdown]
# With `missing_targets="keep"`, `SLEMClassifierCV` masks all its losses in this way, and the metrics skip
# gaps too (equation 1.5). It should score about what the plain version does. Beside it are the two things to
# compare with: listwise deletion, and a table with no gaps.

# %%
ways = {"drop rows with a gap": holed.dropna(), "keep them": holed, "nothing hidden": Y_train}
for way, labels in ways.items():
    model = pipeline(missing_targets="keep").fit(X.loc[labels.index], labels)
    score = hamming_score(Y_test, model.predict(X_test))
    print(f"{way:21} {labels.count().sum():3} labels, Hamming score {score:.2f}")

# %% [markdown]
# Dropping the rows leaves only 33 of the 165 known labels, and the score falls. Keeping them wins all of
# that back here, since penguins are easy to learn from few labels. This rests on an assumption about *why*
# labels are missing, which we break in "Where it fails". Chapter 20 fills the gaps in.
#
# ## Weights
#
# Suppose that ten males and ten females live in a colony, but the males are shy. We catch all the
# females and only two males. In our sample one bird in six is male, and a model will learn that.
#
# The cure is to count each male five times, once for himself and four times for those that got away:
# $5 \times 2 = 10$ males again. This is *inverse probability weighting*. A row's
# [weight](glossary.md#sample-weight) is one over its chance of being sampled,
#
# $$ w_i = \frac{1}{P(\text{row } i \text{ is in the sample})} , \tag{19.1} $$
#
# and every sum over rows, in the losses and in the metrics, becomes a weighted sum. Why does that work? A
# bird that is caught one time in five counts 5 on that occasion, and 0 on the other four. On average it
# counts 1, and so does every other bird. So a weighted sum over the sample is, on average, the plain sum
# over the whole colony.
#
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
# ## Rare classes
#
# If one class is much commoner than the others, a model can score well by always naming it. This is the
# problem of [class imbalance](glossary.md#class-imbalance), and to see it we must score each class by itself.
#
# Take ten people: eight are married, and two are widowed. A model finds both of the widowed, but also calls
# two of the married widowed. Its [confusion matrix](glossary.md#confusion-matrix) has a row for each true
# class, and a column for each answer:
#
# | | called married | called widowed |
# |---|---|---|
# | **is married** | 6 | 2 |
# | **is widowed** | 0 | 2 |
#
# In general, each target $j$ has such a matrix. An entry counts the rows of true class $c$ that were given
# class $c'$, each with its weight $w_i$ if there are weights:
#
# $$ \mathrm{count}_j(c, c') = \sum_i w_i \, [\![\, y_{ij} = c \,]\!] \; [\![\, \hat y_{ij} = c' \,]\!] \tag{19.2} $$
#
# Right answers lie on the diagonal. Divide one by its row's total, and you have the class's
# [recall](glossary.md#recall): of the widowed, what share did we find? Divide it by its column's total,
# and you have its [precision](glossary.md#precision): of those we called widowed, what share are?
#
# $$ \mathrm{recall}(c) = \frac{\mathrm{count}_j(c, c)}{\sum_{c'} \mathrm{count}_j(c, c')}, \qquad \mathrm{precision}(c) = \frac{\mathrm{count}_j(c, c)}{\sum_{c'} \mathrm{count}_j(c', c)} \tag{19.3} $$
#
# By hand, the widowed have a recall of $2/2$ and a precision of $2/4$. The accuracy, $8/10$, gave no hint that
# half of those who are called widowed are not. The row's total is called the class's *support*.
#
# The *F1 score* joins a precision $P$ and a recall $R$ in one number, their harmonic mean $2PR / (P + R)$.
# That stays near the smaller of the two, so it is high only if both are. For the widowed it is $2/3$.


# %%
def class_scores(true, called):
    counts = pd.crosstab(true, called)  # equation 19.2, for one target and without weights
    recall = np.diag(counts) / counts.sum(axis=1)
    precision = np.diag(counts) / counts.sum(axis=0)
    f1 = 2 * precision * recall / (precision + recall)
    return pd.DataFrame({"precision": precision, "recall": recall, "f1": f1})


true = pd.Series(["married"] * 8 + ["widowed"] * 2, name="status")
called = pd.Series(["married"] * 6 + ["widowed"] * 4)
class_scores(true, called)

# %% [markdown]
# The package's `report` does the same for all the targets at once, with weights and gaps, and
# `plot_confusion` draws the matrices. scikit-learn, which takes one target at a time, agrees with both.

# %%
from sklearn.metrics import precision_recall_fscore_support

table = report(true, called)
assert np.allclose(table.drop(columns="support"), class_scores(true, called))
assert np.allclose(table.T, precision_recall_fscore_support(true, called))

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
# Read along a row: each cell is shaded by its share of its row, so that the rare classes show too. One
# column is all zeros: the model never answers `Married-AF-spouse`, a spouse in the armed forces. And most
# of the separated are called something commoner.
#
# That need be no fault in the model. If a person has a 30% chance of being separated and a 40% chance of
# being divorced, "divorced" is the answer most often right, even if 30% is far above the usual chance of
# being separated.
#
# Suppose that every class matters equally to you, however small it is. Then use weights again: count each
# row with one over its class's share of all the rows, $P(y_j = c)$, so that every class has the same total.
# The answer $c$ is right with the probability $p_j(c \mid x)$, and then earns that weight. So the best
# answer is the class that is likeliest *compared with how common it is*:
#
# $$ \hat y_j = \arg\max_c \frac{p_j(c \mid x)}{P(y_j = c)} . \tag{19.4} $$
#
# With 10% of people separated and 20% divorced, our example becomes $30 / 10 = 3$ against $40 / 20 = 2$,
# and the answer changes to "separated". With true probabilities this rule gives the best mean recall over
# the classes (exercise 19.4), which is also called *balanced accuracy*. `class_weight="balanced"` applies
# it to `predict`, and leaves the probabilities as they were. In scikit-learn's own classifiers the same
# option puts those weights on the training rows instead, which has the same aim but changes the
# probabilities.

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
# ## Free text
#
# A column of sentences cannot be one-hot encoded. Nearly every sentence occurs once, so a new row would
# match no category and become all zeros. What sentences share is *words*, so give each word a column and
# count it. This is called a *bag of words*, because their order is lost.
#
# Take three notes: "nest on rock", "nest on ice" and "egg on ice". The word "on" is in all of them, and
# cannot tell them apart. The word "rock" is in only one. So multiply each count by the word's *inverse
# document frequency*. If $m_t$ of the $m$ notes hold the word $t$, that is
#
# $$ \mathrm{idf}(t) = 1 + \log \frac{1 + m}{1 + m_t} . \tag{19.5} $$
#
# For "on" it is $1 + \log(4/4) = 1$, and for "rock" $1 + \log(4/2) = 1.69$. The logarithm keeps a word that
# occurs once in a million notes from drowning all the others, and the added 1s keep every weight finite and
# above 0. Last, scale each row to length 1, so that a long note does not outweigh a short one. The result
# is called [TF-IDF](glossary.md#tf-idf), for term frequency times inverse document frequency.

# %%
from sklearn.feature_extraction.text import TfidfVectorizer

three = pd.Series(["nest on rock", "nest on ice", "egg on ice"])
words = three.set_axis(three).str.split().explode()
counts = pd.crosstab(words.index, words.to_numpy(), rownames=[""], colnames=[""]).loc[three]
weighted = counts * (1 + np.log((1 + len(three)) / (1 + (counts > 0).sum())))  # equation 19.5
tf_idf = weighted.div(np.linalg.norm(weighted, axis=1), axis=0)

assert np.allclose(tf_idf, TfidfVectorizer().fit_transform(three).toarray())
tf_idf.round(2)

# %% [markdown]
# Check the first row. Its words have the weights 1.29, 1 and 1.69, and that vector has the length 2.35. So
# "rock" gets $1.69 / 2.35 = 0.72$, the most of the three.
#
# `make_preprocessor` does this for a column of free text. It also counts pairs of words, and fragments of
# four letters (*character n-grams*), so that "boulder" can stand in for "boulders".
#
# The penguins come without notes, so we invent some. Each has three words of chatter, and usually one
# that hints at the island. Marking the column as categorical shows what one-hot encoding
# would do.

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
# As categories the notes make next to no difference, and as words they help a good deal. A note holds few
# of all the words, so the preprocessor's result is then a [sparse matrix](glossary.md#sparse-matrix), which
# stores only the entries that are not 0.
#
# ## Dates and empty cells
#
# A date is not a category either, since tomorrow has never been seen. Nor is it just a number. As day 365
# and day 1, 31 December and 1 January would lie far apart, though they are in the same season. The remedy
# is *cyclic encoding*. Turn the day of the year into an angle $\theta$, and give the model two features,
#
# $$ \frac{1 + \sin \theta}{2} \quad \text{and} \quad \frac{1 + \cos \theta}{2} , \qquad \theta = 2 \pi \, \frac{\text{day}}{365} . $$
#
# Adding 1 and halving only moves them into the range from 0 to 1, like the other features.

# %%
draw.year_circle()

# %% [markdown]
# Days that are close in the year are now close on the circle, whichever year they are in. Either feature
# alone would not do: the sine is the same in January and July, and the cosine in April and October.
#
# An empty cell must be filled with some number, and the median is a safe one. But the gap itself may be
# evidence: perhaps the bird was too fierce to weigh. So we add a column that is 1 where the value was
# missing, called a *missing indicator*. Here are both, on a log of three rows.

# %%
log = pd.DataFrame({"seen": ["2007-12-31", "2008-07-01", "2009-01-01"], "mass": [3000, None, 5000]})
make_preprocessor().fit_transform(log).set_axis(log["seen"]).T.round(2)

# %% [markdown]
# Each column here is one row of the log, and every feature is scaled to lie between 0 and 1. The date has
# become the time elapsed, and a point on a circle for the year and another for the week. The first and last
# dates have almost the same place in the year, though they are the furthest apart in time. The missing mass
# is filled in, and the last line records that it was.
#
# ## Where it fails: why is the label missing?
#
# Learning a target from the rows where it is known assumes that they are like the rows where it is not,
# *among rows with the same features*. The usual name for this is
# [missing at random](glossary.md#missing-at-random). It misleads a little, because the gaps may depend on
# the features as much as they like. What they must not depend on is the hidden label itself. If they do,
# the labels are *missing not at random*.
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
# - `report` and `plot_confusion` show the classes that a score hides. `class_weight="balanced"` finds
#   more of the rare ones, and makes more mistakes in all.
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
# **Q19.2** A survey samples one town dweller in 1,000, and one villager in 200. Which weights restore the
# population?
#
# <details class="choice"><summary>Five for each villager, and one for each town dweller</summary>
#
# **Wrong.** Villagers are already sampled five times as often. This would make it twenty-five.
#
# </details>
#
# <details class="choice"><summary>Five for each town dweller, and one for each villager</summary>
#
# **Right.** Equation 19.1 gives 1,000 and 200, and only their ratio matters.
#
# </details>
#
# <details class="choice"><summary>Whichever make the two kinds equally common</summary>
#
# **Wrong.** That balances the two kinds, and the population need not be balanced.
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
# **19.1** A survey has $q$ questions, and each answer is missing with the same chance, independently. What
# share of the *known* labels does listwise deletion throw away? Try 20 questions and a chance of 0.1.


# %% tags=["exercise"]
def share_lost(q, chance):
    """Return the expected share of the known labels that are in a row with a gap."""
    raise NotImplementedError


check("19.1", share_lost)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Pick one label that is known. What must be true of the other labels in its row, for it to be kept?
#
# </details>
#
# <details><summary>Answer</summary>
#
# A known label survives if the other $q - 1$ in its row are known too. So 86% are lost.
#
# ```python
# def share_lost(q, chance):
#     return 1 - (1 - chance) ** (q - 1)
#
#
# print(f"{share_lost(20, 0.1):.0%}")
# ```
#
# </details>
#
# **19.2** In "Where it fails", a male lost his label with a chance of 0.8, and a female never did. Suppose
# that you know those chances. Use equation 19.1 to estimate the share of males from the labels that are left.


# %% tags=["exercise"]
def weighted_share(is_male, chance_known):
    """Take, for each bird with a label, its sex and the chance that it kept its label."""
    raise NotImplementedError


check("19.2", weighted_share)

# %% [markdown]
# <details><summary>Hint</summary>
#
# It is a weighted mean, so divide by the sum of the weights. `np.average` takes them as an argument.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def weighted_share(is_male, chance_known):
#     return np.average(is_male, weights=1 / chance_known)
#
#
# left = (holed.dropna() == "male").to_numpy()
# print(f"plain {left.mean():.0%}, weighted {weighted_share(left, np.where(left, 0.2, 1)):.0%}")
# ```
#
# The weights remove the bias. The estimate is still noisy, since it rests on the few males that are left.
#
# </details>
#
# **19.3** Write equation 19.4, and check that it changes the answer in the example beside it.


# %% tags=["exercise"]
def balanced_answer(P, shares):
    """Take probabilities (n, K) and each class's share of all rows (K,). Return n class numbers."""
    raise NotImplementedError


check("19.3", balanced_answer)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Dividing an array (n, K) by one of shape (K,) divides each column by its own number.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def balanced_answer(P, shares):
#     return (P / shares).argmax(axis=1)
#
#
# separated_divorced_other = np.array([[0.3, 0.4, 0.3]])
# print(balanced_answer(separated_divorced_other, np.array([0.1, 0.2, 0.7])))
# ```
#
# Class 0, separated, now wins.
#
# </details>
#
# **19.4** Show that equation 19.4 gives the largest expected sum of the classes' recalls.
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
# - C. D. Manning, P. Raghavan and H. Schütze, *Introduction to Information Retrieval*, Cambridge University
#   Press, 2008. TF-IDF and its variants, and precision and recall.
#
# ## Next
#
# `class_weight` was our first answer that is not the likeliest one. [Chapter 20](20_decisions.ipynb) asks
# what else a person may want from the probabilities.
