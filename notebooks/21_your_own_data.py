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
# # 21. Your own data
#
# Every table so far arrived clean. Yours will come out of a spreadsheet, with a title on top, gaps
# in the middle and someone else's idea of a decimal point. How do you get from that file to
# predictions, and to an honest figure for how often they are right?
#
# **After this chapter you can**
#
# - load an untidy table, and check that it was read as you meant it;
# - cross-validate a model on it, and see which classes it confuses and which features it uses;
# - fill in missing labels, and hold back the unsure answers for a person to check;
# - save the predictions and the fitted model, and say how long a saved model lasts;
# - recognise a score that is too good to be true.
#
# The chapter is also a template, and needs none of the derivations. To run it on your own table,
# change the two lines below and run all cells. The numbers in the text are those of our example.
#
# The file may be CSV, TSV, ARFF or `.mat`; save a workbook as CSV first. The path starts from this
# notebook's folder, or from your home folder if it begins with `~/`. The easiest way, and the only
# one on Binder, is to drag the file into JupyterLab's file list beside this notebook, and give its
# bare name.

# %%
PATH = "../data/penguins_messy.csv"
TARGETS = ["species", "island", "sex"]

# %% [markdown]
# ## Look at the file
#
# Before any program interprets a file, look at what is in it.

# %%
from pathlib import Path

path = Path(PATH).expanduser()
with path.open(encoding="utf-8-sig", errors="replace") as file:
    for line in file.read(2000).splitlines()[:8]:
        print(line[:88] if line.replace("\t", "").isprintable() else "(not plain UTF-8 text)")

# %% [markdown]
# These are the Palmer penguins again, with two more columns and with the gaps that the field study
# really has. We saved them the way a spreadsheet does in much of Europe. Count the obstacles:
#
# - A title and an empty row stand above the column names.
# - Semicolons separate the cells, because the comma is the decimal mark: `39,1`.
# - So `3.750` is not a fraction. That bird weighs 3750 grams.
# - A measurement that was not taken is `NA`, and an unknown sex is an empty cell.
# - We asked for `species`, the file says `SPECIES`, and one `Torgersen` has a space after it.
#
# The last is the kind that does harm. It stops no program. It only makes two islands out of one.
#
# ## Load it
#
# `load` looks for the row that names your targets, which gives it the header and the separator.
# It then works out the rest from the cells. Where the choice is yours, it stops and asks.

# %%
from textwrap import fill

from slem.datasets import load

try:
    load(path, targets=TARGETS)
except ValueError as error:
    print(fill(str(error), 88))

# %% [markdown]
# "Unknown" is not a third sex. But these 11 birds still have a species and an island to learn from,
# so we keep them, with their [gaps](glossary.md#gap). In your own table, first ask why the labels are
# missing (chapter 19): if the hard cases are the unlabelled ones, every score below will be too kind.
# If your file marks a gap with a word or a dash, say so with `missing_values=["unknown", "-"]`.

# %%
table = load(path, targets=TARGETS, missing_targets="keep")
X, Y = table.data, table.target
print(f"{len(X)} rows, {X.shape[1]} features, {Y.shape[1]} targets")
Y.join(X).head()

# %% [markdown]
# The index counts the file's rows from 0. If your file raises another error here, the message gives
# the line and, where one would help, the argument to add.
#
# Now check the reading. Is each column of the kind that you expect? Are the ranges possible?

# %%
import pandas as pd

numbers = X.select_dtypes("number")
pd.DataFrame(
    {
        "kind": ["number" if name in numbers else "text" for name in X],
        "missing": X.isna().sum(),
        "different values": X.nunique(),
        "smallest": numbers.min().reindex(X.columns),
        "largest": numbers.max().reindex(X.columns),
    }
).round(2)

# %% [markdown]
# The masses run from 2700 to 6300 grams, as a penguin's should. The nitrogen ratio δ15N is a number
# in spite of its 14 gaps. This table is also where you catch two kinds of column that no program can
# judge for you:
#
# - A code that looks like a number, such as a postcode. Load it with `categorical=["postcode"]`.
# - A column that should not be a feature: an identifier, or anything recorded after the targets
#   were known. Remove it with `X = X.drop(columns=["id"])`.
#
# One slip is left for you to judge. `No` and `no` are probably one answer typed twice, but `M` and
# `m` might be two. The next cell merges spellings that differ only in their capitals into the
# commonest one, and says what it changed. We try it on four cells first. If capitals mean something in
# your table, delete the cell's last line.


# %%
def merge_spellings(column):
    """Respell each word as the commonest of those that differ only in capitals."""
    commonest, changes = {}, {}
    for word in column.value_counts().index:
        if isinstance(word, str) and commonest.setdefault(word.casefold(), word) != word:
            changes[word] = commonest[word.casefold()]
    if not changes:
        return column
    print(f"{column.name}: {len(changes)} respelt, such as {next(iter(changes.items()))}")
    return column.map(lambda word: changes.get(word, word)).astype(column.dtype)


print(merge_spellings(pd.Series(["No", "Yes", "no", "No"], name="example")).tolist())
X, Y = X.apply(merge_spellings), Y.apply(merge_spellings)

# %% [markdown]
# Our file needed no change. Now look at the targets.

# %%
from figures import own_data as draw

draw.class_counts(Y)

# %% [markdown]
# There are three islands, so the padded `Torgersen` has joined the others. It is the rarest class,
# with 52 birds. A misspelt label would show here as a very short bar. So would a class too rare to
# learn, which you may want to merge with a neighbour: `Y = Y.replace({"Torgersen": "Dream"})`.
#
# ## Cross-validate
#
# `make_preprocessor` turns every column into numbers in $[0, 1]$, whether it holds numbers with gaps,
# categories, dates or free text. Its medians, ranges and words are learned from data, just as the
# model is. Putting both steps in one [pipeline](glossary.md#pipeline) makes each fold of a
# [cross-validation](glossary.md#cross-validation) learn them from its own training rows.
#
# The model is chapter 18's `SLEMClassifierCV`. It chooses its settings inside `fit`, so the folds
# below judge those choices too. It aims at [exact match](glossary.md#exact-match); pass
# `scoring="hamming_score"` if each label matters to you on its own. If several rows belong to one
# subject, or the rows have weights, chapter 19 shows what to add.

# %%
from sklearn.model_selection import KFold, cross_validate
from sklearn.pipeline import make_pipeline

from slem import SCORERS, SLEMClassifierCV, make_preprocessor

classifier = SLEMClassifierCV(missing_targets="keep", random_state=0)
model = make_pipeline(make_preprocessor(), classifier)
folds = KFold(5, shuffle=True, random_state=0)

keep = {"return_estimator": True, "return_indices": True, "error_score": "raise"}
results = cross_validate(model, X, Y, cv=folds, scoring=SCORERS, **keep)
scores = pd.DataFrame({name: results[f"test_{name}"] for name in SCORERS})

# %% [markdown]
# A score means little until it stands beside a [baseline](glossary.md#baseline), the score for
# knowing nothing. The simplest such rival ignores the features, and always answers with each
# target's commonest class.

# %%
guess = pd.DataFrame({name: Y[name].value_counts().idxmax() for name in Y}, index=Y.index)
baseline = pd.Series({name: scorer.metric(Y, guess) for name, scorer in SCORERS.items()})

draw.fold_scores(scores, baseline)
summary = {"model": scores.mean(), "sd over folds": scores.std(), "commonest class": baseline}
pd.DataFrame(summary).round(2)

# %% [markdown]
# The model is well ahead on every metric. The guess gets about half of the labels right, but seldom
# a whole bird, which the model manages more often than not. Notice how far the folds lie apart:
# if you try a second model and it gains much less than that spread, you have not shown that it is
# better.
#
# ## Which mistakes does it make?
#
# We kept each fold's model, so every row can be predicted by the one that did not train on it. We also
# ask how probable the model finds its own answer. A pipeline does not pass on `log_likelihood`,
# so we call its two steps in turn.

# %%
import numpy as np

held_out = list(zip(results["estimator"], results["indices"]["test"], strict=True))

parts, confidence = [], pd.Series(0.0, X.index, name="probability")
for (prepare, fitted), rows in held_out:
    prepared = prepare.transform(X.iloc[rows])
    parts.append(fitted.predict(prepared))
    confidence.iloc[rows] = np.exp(fitted.log_likelihood(prepared, parts[-1]))
predicted = pd.concat(parts).loc[X.index]

# %% [markdown]
# A [confusion matrix](glossary.md#confusion-matrix) has a row for each true class and a column for each
# predicted one. Right answers lie on the diagonal, and a cell is shaded by its share of its row.

# %% tags=["nbval-ignore-output"]
import matplotlib.pyplot as plt

from figures.style import describe
from slem.evaluation import plot_confusion, report

describe(plot_confusion(Y, predicted), "One confusion matrix for each target.")
plt.show()
report(Y, predicted).round(2)

# %% [markdown]
# Species is almost always right, and sex mostly. The island is the weak target. The table says the same
# class by class: *recall* is the share of a class's birds that were found, and *precision* the share of
# the birds given that class that belong to it. Most of Torgersen's birds are placed elsewhere. Only
# Adelie penguins were sampled there, and an Adelie looks much the same on any island. That calls for a
# new kind of feature more than for a new model.
#
# ## Which features does it use?
#
# Shuffle one column among the held-out rows, so that it tells nothing, and see how far the accuracy
# falls. That fall is the column's [permutation importance](glossary.md#permutation-importance).
# scikit-learn measures it for any scorer, and ours gives one accuracy for each target.

# %%
from sklearn.inspection import permutation_importance

from slem import hamming_score


def accuracies(fitted, X, Y):
    answer = fitted.predict(X)
    return {name: hamming_score(Y[name], answer[name]) for name in Y if Y[name].count()}


falls = []
for fitted, rows in held_out:
    found = permutation_importance(
        fitted, X.iloc[rows], Y.iloc[rows], scoring=accuracies, n_repeats=2, random_state=0
    )
    falls.append(pd.DataFrame({t: found[t].importances_mean for t in found}, X.columns))
draw.importances(pd.concat(falls).groupby(level=0, sort=False).mean())

# %% [markdown]
# The targets lean on different measurements: species on the length of the bill, and sex on its depth and
# on the mass. This describes the model, and says nothing of causes. Two columns that carry the same news
# can also cover for each other, so that both look idle.
#
# ## Hold back the unsure answers
#
# A model need not answer every row. It can keep those whose probability passes a threshold, and hand the
# rest to a person. How much does that gain, and how much work does it leave?

# %%
wrong = predicted.astype(object) != Y.astype(object).fillna(predicted.astype(object))
errors = wrong.sum(axis=1).rename("errors")
judged = Y.notna().any(axis=1)


def show_threshold(threshold):
    draw.threshold(confidence[judged], errors[judged] == 0, threshold)


THRESHOLD = 0.7
show_threshold(THRESHOLD)

# %% [markdown]
# The answers come in two heaps. Those on the right are nearly all correct. Those on the left are mostly
# Adelies, whose island is a toss-up, and the model knows it. Move the line: what is the lowest threshold
# at which you would let the answers through unchecked?

# %% tags=["slider", "nbval-ignore-output"]
from figures.slider import slider

slider(show_threshold, "threshold", [0, 0.3, 0.4, 0.5, 0.7, 0.9, 0.95], start=0.7)

# %% [markdown]
# Set `THRESHOLD` by what a wrong answer costs you, against the cost of a check.
#
# ## Fill in the gaps
#
# Cross-validation scored a recipe. The model to use is fitted once more, on all the rows. For each row
# we ask for its three likeliest class vectors, *given* the labels that it already has. A row with one gap
# may have fewer than three to choose from, and a complete row has only one.

# %%
model.fit(X, Y)
k = int(min(3, Y.nunique().astype(float).prod()))
answers, chances = classifier.predict_top(model[0].transform(X), k=k, given=Y)

ranked = pd.concat(
    answer.assign(answer_rank=rank + 1, answer_probability=chances[:, rank])
    for rank, answer in enumerate(answers)
)
ranked = ranked[ranked["answer_probability"] > 0].sort_index(kind="stable")
ranked["to_check"] = pd.Series(chances[:, 0] < THRESHOLD, X.index)

gaps = Y.index[Y.isna().any(axis=1)]
filled = ranked.loc[gaps]
print(f"{len(gaps)} rows have a gap")
filled.head(6).round(1)

# %% [markdown]
# The known species and island come back unchanged, and `to_check` marks the rows for a person to look at.
# Do not feed filled labels back as training data or count them in a score. They are the model's own
# opinion, and it would only be agreeing with itself.
#
# ## Save the predictions
#
# `predictions.csv` has each row's held-out prediction beside its true classes and its features. Look at
# the rows that have `errors` in spite of a high `probability`: some may be mistakes in the *labels*.
# `filled.csv` has the ranked answers for the gaps. The encoding `utf-8-sig` lets Excel show accents and
# other scripts properly.

# %%
OUTPUT = Path("../build/your_own_data")
OUTPUT.mkdir(parents=True, exist_ok=True)

columns = [errors, confidence.round(3), Y, predicted.add_prefix("predicted "), X]
files = {"predictions.csv": pd.concat(columns, axis=1), "filled.csv": filled.round(3)}
for name, content in files.items():
    content.to_csv(OUTPUT / name, index_label="row", encoding="utf-8-sig")
    print(f"wrote {(OUTPUT / name).as_posix()}")

# %% [markdown]
# The files are in the folder `build`, which lies beside the folder `notebooks`. If JupyterLab's file list
# does not reach that far up, use the links below. On Binder, do so before you leave, since it keeps
# nothing.

# %% tags=["nbval-ignore-output"]
draw.download_links([OUTPUT / name for name in files])

# %% [markdown]
# ## Keep the model
#
# Save the whole pipeline, so that new rows are filled and scaled as the training rows were, and note
# the versions that made it.

# %%
import joblib
import scipy
import sklearn

import slem

joblib.dump(model, OUTPUT / "model.joblib")

with (OUTPUT / "versions.txt").open("w") as file:
    for package in (slem, sklearn, np, scipy, pd, joblib):
        print(package.__name__, package.__version__, file=file)

# %% [markdown]
# Later, in another program, you load the model and a file of new rows. They have no labels yet, so
# `targets=[]`. Here three of our own rows stand in for them. A short file has fewer clues, so we name
# its decimal mark.

# %%
X.head(3).to_csv(OUTPUT / "new_rows.csv", index=False)

restored = joblib.load(OUTPUT / "model.joblib")
new_rows = load(OUTPUT / "new_rows.csv", targets=[], decimal=".").data
restored.predict(new_rows[restored.feature_names_in_])

# %% [markdown]
# The final model trained on these three birds, so getting them right proves only that it came back
# intact. For its accuracy on new birds, quote the cross-validation.
#
# The file `model.joblib` is a *pickle*: the objects' attributes, and the names of the classes to
# rebuild them with. It holds none of their code. Three limits follow.
#
# | Limit | What to do |
# |---|---|
# | Later releases of slem open it. But it also holds objects of scikit-learn and pandas, which under other versions may fail to load, or behave differently. | Load it with the versions in `versions.txt`. After an upgrade, fit again. |
# | Loading a pickle can run any code that its author chose. | Load only files that you made, or whose maker you trust. |
# | The model may store training rows, in a scaled form that does not make them anonymous, and the words of your text. | Guard the file as you guard the table. |
#
# What lasts is the table, this notebook and the seed. Treat the pickle as a way to skip the wait.
#
# ## Where it fails
#
# These three cases use tables of their own, so they read the same whatever you loaded above.
#
# **A file that can be read in two ways.** In our example, `39,1` showed that the comma is the
# decimal mark, and that settled `3.750`. Without such a clue, the two readings differ by a factor
# of a thousand and neither is safe.

# %%
(OUTPUT / "unclear.csv").write_text("mass;sex\n3.750;male\n3.250;female\n")
try:
    load(OUTPUT / "unclear.csv", targets=["sex"])
except ValueError as error:
    print(fill(str(error), 88))

load(OUTPUT / "unclear.csv", targets=["sex"], decimal=",").data

# %% [markdown]
# **`cv=5` with targets of mixed types.** Given a bare number, scikit-learn inspects the targets to
# decide whether to stratify the folds. That means sorting all their values together, and text
# cannot be sorted with numbers. A `KFold` object skips the inspection. It is also the only one of
# the two forms that can shuffle.

# %% tags=["nbval-ignore-output"]
from sklearn.model_selection import cross_val_score

from slem.datasets import load_penguins

birds, labels = load_penguins(return_X_y=True)
mixed = labels.assign(sex=(labels["sex"] == "male").astype(int))

three_folds = KFold(3, shuffle=True, random_state=0)

for name, cv in (("cv=5", 5), ("a KFold", three_folds)):
    try:
        plain = cross_val_score(model, birds, mixed, cv=cv).mean()
        print(f"{name}: exact match {plain:.2f}")
    except (TypeError, ValueError):
        print(f"{name}: scikit-learn raises an error")

# %% [markdown]
# **A feature that gives the answer away.** Suppose that the table had a column of record numbers,
# and that we forgot to drop it. It says nothing about a bird. Predict what it does to the score
# before you run the cell.

# %% tags=["nbval-ignore-output"]
import warnings

numbered = birds.assign(record=range(len(birds)))
with warnings.catch_warnings(record=True) as caught:
    leaky = cross_val_score(model, numbered, mixed, cv=three_folds).mean()
print(f"exact match {plain:.2f} without the record number, {leaky:.2f} with it")
print(fill(str(caught[0].message), 88))

# %% [markdown]
# Exact match leaps. The birds were entered species by species and colony by colony, so a record
# number points to both. This [leak](glossary.md#leakage) is plain enough to draw a warning, but a
# date of entry would do the same in silence.
# Cross-validation cannot see the trick, because the held-out rows share it.
# Next season's birds will not, and the gain will vanish. Of every feature, ask whether you would
# know it, with the same meaning, at the moment you need the prediction.
#
# ## What you learned
#
# - `load` repairs what has one reading, and asks about the rest. You still check the kinds, the
#   ranges and the class counts.
# - Preprocessing belongs in the pipeline, and `cv=KFold(5, shuffle=True)` works for any targets.
#   A score needs a baseline, and confusion matrices show which classes it comes from.
# - The model's probabilities say which answers to trust, and `given=` fills gaps in the labels.
# - A saved model is tied to its versions. The table and the notebook are the lasting record.
# - Cross-validation is only as honest as the features that you give it.
#
# ## Quick questions
#
# **Q21.1** A target has a very short bar for `Torgerson`, beside a long one for `Torgersen`. What do you do?
#
# <details class="choice"><summary>Balance the classes, so that the rare one is found</summary>
#
# **Wrong.** That would teach the model to reproduce a typing mistake.
#
# </details>
#
# <details class="choice"><summary>Correct the spelling</summary>
#
# **Right.** Nothing in the model can tell that two classes are one island.
#
# </details>
#
# <details class="choice"><summary>Nothing, because the reader repairs labels</summary>
#
# **Wrong.** It strips spaces, but it never guesses that two different words mean the same.
#
# </details>
#
# **Q21.2** Shuffling the flipper length changes no accuracy. What follows?
#
# <details class="choice"><summary>Flipper length is unrelated to the targets</summary>
#
# **Wrong.** Mass may carry the same news, and the model may have chosen to read it there.
#
# </details>
#
# <details class="choice"><summary>Every such column can be dropped together</summary>
#
# **Wrong.** Two columns can cover for each other. Drop one, and measure again.
#
# </details>
#
# <details class="choice"><summary>This model does without it, given the other columns</summary>
#
# **Right.** Importance describes one fitted model, and no more.
#
# </details>
#
# **Q21.3** You keep only the answers with a probability above 0.9, and nearly all are right. What do you
# report?
#
# <details class="choice"><summary>That score, with the share of rows that were answered</summary>
#
# **Right.** Either number alone misleads, since any model looks good on its easiest rows.
#
# </details>
#
# <details class="choice"><summary>That score, as the model's exact match</summary>
#
# **Wrong.** It leaves out the hard rows, which someone still has to label.
#
# </details>
#
# <details class="choice"><summary>The final model's score on its training rows</summary>
#
# **Wrong.** It has seen their labels. Only held-out rows say how it will do on new ones.
#
# </details>
#
# ## Exercises
#
# **21.1** The penguins are listed by species. What do you expect from `KFold(3)`, without
# shuffling? Measure the exact match on `birds` and `labels`.
#
# <details><summary>Answer</summary>
#
# ```python
# print(cross_val_score(model, birds, labels, cv=KFold(3)).round(2))
# ```
#
# The first and last folds score far below the middle one. Each holds out most or all of one
# species, so the model is asked about birds unlike those that it has seen. Shuffle when new rows
# will resemble the old ones. When rows come in families (one patient, one nest) and you will
# predict for new families, use `GroupKFold`, which keeps a family on one side of the split.
#
# </details>
#
# **21.2** A probability does not say how much evidence was behind it. For which of the rows with a gap
# should you ignore the model's answer, whatever its probability?
#
# <details><summary>Answer</summary>
#
# Count the missing features of each.
#
# ```python
# best = filled[filled["answer_rank"] == 1].round(2)
# print(best.assign(missing_features=X.loc[gaps].isna().sum(axis=1)))
# ```
#
# Two birds lack 5 features: they were never measured. The preprocessor fills in the medians, and the
# model labels that imaginary bird. No bird of known sex had such gaps, so it could not learn what they
# mean. If your table has no gap in its labels, the result is empty.
#
# </details>
#
# **21.3** A colleague copies the rare Torgersen rows twice more "to balance the classes", and then
# cross-validates. Why is the result misleading? Count the held-out Torgersen rows whose copy is in
# the training fold.
#
# <details><summary>Answer</summary>
#
# ```python
# rare = labels[labels["island"] == "Torgersen"]
# padded = pd.concat([labels, rare, rare])
# seen = [
#     bird in padded.index[train]
#     for train, test in folds.split(padded)
#     for bird in padded.index[test]
#     if bird in rare.index
# ]
# print(f"{np.mean(seen):.0%}")
# ```
#
# For 94% of them the model has trained on the very same bird, so the test rewards memory. Any
# resampling has to happen inside the training fold, as the preprocessing does.
#
# </details>
#
# ## Further reading
#
# - K. W. Broman and K. H. Woo, "Data organization in spreadsheets", *The American Statistician* 72, 2018.
#   How to keep a table that needs no repair.
# - C. K. Chow, "On optimum recognition error and reject tradeoff", *IEEE Transactions on Information
#   Theory* 16, 1970. Why to hold back answers by their probability.
# - S. Kaufman, S. Rosset, C. Perlich and O. Stitelman, "Leakage in data mining: formulation, detection,
#   and avoidance", *ACM Transactions on Knowledge Discovery from Data* 6, 2012. Features that give the
#   answer away.
#
# ## Next
#
# This is the last chapter. Put your own path and names in the first cell. To see whether another
# method suits your table better, hand it to `compare`, as in
# [chapter 12](12_a_fair_comparison.ipynb).
