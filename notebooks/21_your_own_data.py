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
# labels that a person can use, and to an honest figure for how often they are right?
#
# **After this chapter you can**
#
# - load an untidy table, and check that it was read as you meant it;
# - cross-validate a model on it, and see which classes it confuses and which features it uses;
# - write a file with the missing labels filled in, and the unsure ones marked for checking;
# - recognise a score that is too good to be true.
#
# The chapter is also a template, and needs none of the derivations. To run it on your own table:
#
# 1. Save this notebook as `my_table.ipynb`, and work in that copy. A notebook keeps whatever it shows,
#    your rows included, and git ignores the names in this folder that begin with `my_`.
# 2. Drag your file into JupyterLab's file list, as `my_table.csv`, or give its path. It may be CSV, TSV,
#    ARFF or `.mat`; save a workbook as CSV first. Rows to be labelled go in the same file, with their
#    targets empty.
# 3. Change the three lines below, and run all cells. `IDENTIFIERS` lists the columns that name a row,
#    spelt as in the file, and may be `[]`. The text will still describe our example.

# %%
PATH = "../data/penguins_messy.csv"
TARGETS = ["species", "island", "sex"]
IDENTIFIERS = ["Bird"]

# %% [markdown]
# ## Look at the file
#
# Before any program interprets a file, look at what is in it.

# %%
from figures import own_data as draw

draw.first_lines(PATH)

# %% [markdown]
# These are the Palmer penguins again, with more columns and with the gaps that the field study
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
# `load` looks for the row that names your targets, and works out the rest from the cells. Where a file can
# be read in two ways, it stops and names the argument to add.
#
# We keep the rows with [gaps](glossary.md#gap), and read the identifiers as text, so that `007` stays as it
# is. If your file marks a gap with a word or a dash, add `missing_values=["unknown", "-"]`. And ask why
# the labels are missing (chapter 19): if the hard cases are the unlabelled ones, every score below will be
# too kind.

# %%
from slem.datasets import load

table = load(PATH, targets=TARGETS, missing_targets="keep", categorical=IDENTIFIERS)
identifiers = table.data[IDENTIFIERS]
X_all, Y_all = table.data.drop(columns=IDENTIFIERS), table.target

labelled = Y_all.notna().any(axis=1)
X, Y = X_all[labelled], Y_all[labelled]
print(f"{len(X_all)} rows, {len(X)} with a label, {Y_all.isna().any(axis=1).sum()} with a gap")

# %% [markdown]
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
# The masses run from 2700 to 6300 grams, as a penguin's should. Look here for two things that no program
# can judge for you. A code that looks like a number, such as a postcode, belongs in `categorical`. And
# anything recorded after the targets were known must be dropped. Next, the targets.

# %%
draw.class_counts(Y)

# %% [markdown]
# There are three islands, so the padded `Torgersen` has joined the others. A misspelt label would show
# here as a very short bar. `load` warns of `Male` beside `male`, but leaves the choice to you: mend it in
# the file, and run the cells again.
#
# ## Cross-validate
#
# `make_preprocessor` turns every column into numbers. Its medians, ranges and words are learned from data,
# just as the model is. Putting both steps in one [pipeline](glossary.md#pipeline) makes each fold of a
# [cross-validation](glossary.md#cross-validation) learn them from its own training rows.
#
# The model is chapter 18's `SLEMClassifierCV`. We aim it at the [Hamming score](glossary.md#hamming-score),
# because each label will be used by itself. If several rows belong to one subject, or the rows have weights,
# chapter 19 shows what to add. Beside the model we put a [baseline](glossary.md#baseline) that ignores the
# features, and always answers with each target's commonest class.

# %% tags=["nbval-ignore-output"]
from sklearn.model_selection import KFold, cross_validate
from sklearn.pipeline import make_pipeline

from slem import SCORERS, SLEMClassifierCV, make_preprocessor

classifier = SLEMClassifierCV(scoring="hamming_score", missing_targets="keep", random_state=0)
model = make_pipeline(make_preprocessor(), classifier)
folds = KFold(5, shuffle=True, random_state=0)  # a bare cv=5 fails on targets of mixed types

keep = {"return_estimator": True, "return_indices": True, "error_score": "raise"}
results = cross_validate(model, X, Y, cv=folds, scoring=SCORERS, **keep)
scores = pd.DataFrame({name: results[f"test_{name}"] for name in SCORERS})

guess = pd.DataFrame({name: Y[name].value_counts().idxmax() for name in Y}, index=Y.index)
baseline = pd.Series({name: scorer.metric(Y, guess) for name, scorer in SCORERS.items()})
draw.fold_scores(scores, baseline)
pd.DataFrame({"model": scores.mean(), "commonest class": baseline}).round(2)

# %% [markdown]
# The guess gets about half of the labels right, but seldom a whole bird, which the model manages more often
# than not. To judge a closer rival, do not go by how far the dots scatter. A hard fold is hard for both
# models, so test their differences fold by fold, as [chapter 12](12_a_fair_comparison.ipynb) does.
#
# ## Which mistakes does it make?
#
# We kept each fold's model, so every row can be predicted by the one that did not train on it. A
# [confusion matrix](glossary.md#confusion-matrix) has a row for each true class and a column for each
# predicted one. Right answers lie on the diagonal, and a cell is shaded by its share of its row.

# %%
import matplotlib.pyplot as plt

from figures.style import describe
from slem.evaluation import plot_confusion

held_out = zip(results["estimator"], results["indices"]["test"], strict=True)
predicted = pd.concat(fitted.predict(X.iloc[rows]) for fitted, rows in held_out).loc[X.index]
describe(plot_confusion(Y, predicted), "One confusion matrix for each target.")
plt.show()

# %% [markdown]
# Species is almost always right, and sex mostly. The island is the weak target: most of Torgersen's birds
# are placed elsewhere. Only Adelie penguins were sampled there, and an Adelie looks much the same on any
# island. That calls for a new kind of feature more than for a new model.
#
# ## Which features does it use?
#
# Cross-validation scored a recipe. Now we fit the model that we will use, on half of the rows, and keep the
# other half to check it with. Of a large table, a few thousand checked rows are plenty.
#
# Shuffle one column among the checked rows, so that it tells nothing, and see how far each target's accuracy
# falls. That fall is the column's [permutation importance](glossary.md#permutation-importance).

# %%
from sklearn.inspection import permutation_importance
from sklearn.model_selection import train_test_split

from slem import hamming_score

X_train, X_checked, Y_train, Y_checked = train_test_split(X, Y, test_size=0.5, random_state=0)
model.fit(X_train, Y_train)


def accuracies(fitted, X, Y):
    answer = fitted.predict(X)
    return {name: hamming_score(Y[name], answer[name]) for name in Y if Y[name].count()}


found = permutation_importance(model, X_checked, Y_checked, scoring=accuracies, random_state=0)
draw.importances(pd.DataFrame({name: found[name].importances_mean for name in found}, X.columns))

# %% [markdown]
# The targets lean on different measurements: species most on the length of the bill, and sex on its depth
# and on the mass. This describes the model, and says nothing of causes. Two columns that carry the same news
# can also cover for each other, so that both look idle.
#
# ## Which answers can go unchecked?
#
# Set `error` to the share of wrong labels that you can live with. From the checked rows, chapter 20's
# `Triage` finds how probable an answer must be to keep within it. Where no threshold will do, it accepts
# nothing, and says why.

# %% tags=["nbval-ignore-output"]
from figures.notices import printed_warnings
from slem.decisions import Triage

with printed_warnings():
    triage = Triage(model, error=0.1).fit(X_checked, Y_checked)
outcome = {"threshold": triage.thresholds_, "share accepted": triage.accepted_}
pd.DataFrame(outcome, TARGETS).round(2)

# %% [markdown]
# The easier the target, the more of it can go unchecked. The thresholds belong to this fitted model, so do
# not now fit it again on all the rows.
#
# ## A file to work from
#
# We fill each gap with its likeliest class, *given* the labels that the row already has. A filled label is
# to be checked unless `Triage`, which goes by the features alone, accepts that very label.
#
# Some birds were never measured. The preprocessor fills in the medians, and the model labels that imaginary
# bird. Its probability may be high, and means nothing. So we also mark each row that lacks most of its
# features.

# %% tags=["nbval-ignore-output"]
classes = dict(zip(TARGETS, model.classes_, strict=True))
given = Y_all.where(Y_all.isin(classes))  # a rare class may have missed the training half
likeliest = model.predict(X_all, given=given)
probabilities = model.predict_proba(X_all, given=given)
accepted = triage.predict(X_all).eq(likeliest).fillna(False)
unmeasured = X_all.isna().mean(axis=1) > 0.5

filled = identifiers.copy()
for name, p in zip(TARGETS, probabilities, strict=True):
    gap = Y_all[name].isna()
    filled[name] = Y_all[name].fillna(likeliest[name])
    filled[f"{name} probability"] = pd.Series(p.max(axis=1), gap.index).where(gap).round(3)
    filled[f"check {name}"] = gap & (unmeasured | ~accepted[name])

print("Rows that lack most of their features:", X_all.index[unmeasured].to_numpy())
filled[Y_all.isna().any(axis=1)].dropna(axis=1, how="all").head(12)

# %% [markdown]
# These are the rows with a gap. A label that was recorded stays as it was, and has no probability. Do not
# feed the filled ones back as training data or count them in a score: the model would only be agreeing with
# itself. If you want to analyse the filled table, use chapter 20's draws instead.

# %%
from pathlib import Path

import joblib

OUTPUT = Path("../build/your_own_data")
OUTPUT.mkdir(parents=True, exist_ok=True)
joblib.dump(triage, OUTPUT / "triage.joblib")
filled.to_csv(OUTPUT / "filled.csv", index_label="row", encoding="utf-8-sig")  # for Excel

# %% [markdown]
# The files are in `build/your_own_data`, beside the folder `notebooks`. On Binder, which keeps nothing,
# right-click them in the file list and choose Download. *Import* `filled.csv` into a spreadsheet, with its
# identifiers and labels as text: a double click would make `007` a number and `+ve` a formula. Then filter
# on the `check` columns.
#
# `triage.joblib` holds the thresholds and the whole pipeline, for next season's birds. It may also hold
# training rows, so guard it as you guard the table. The manual says how to read
# [a later file](../docs/data.md#a-later-file), and [how long a model lasts](../docs/data.md#keeping-a-model).
#
# ## Where it fails: a feature that gives the answer away
#
# Suppose that the clean penguins had a column of record numbers, and that we forgot to list it among the
# identifiers. It says nothing about a bird. Predict what it does to the score before you run the cell.

# %% tags=["nbval-ignore-output"]
from sklearn.model_selection import cross_val_score

from slem.datasets import load_penguins

birds, labels = load_penguins(return_X_y=True)
numbered = birds.assign(record=range(len(birds)))
halves = KFold(2, shuffle=True, random_state=0)
with printed_warnings():
    for name, features in (("without", birds), ("with", numbered)):
        score = cross_val_score(model, features, labels, cv=halves).mean()
        print(f"exact match {name} the record number: {score:.2f}")

# %% [markdown]
# Exact match leaps. The birds were entered species by species and colony by colony, so a record
# number points to both. This [leak](glossary.md#leakage) is plain enough to draw a warning, but a
# date of entry could do the same in silence. Neither cross-validation nor `Triage` can see the trick,
# because the held-out rows share it. Next season's birds will not, and the gain will vanish. Of every
# feature, ask whether you would know it, with the same meaning, at the moment you need the prediction.
#
# ## What you learned
#
# - `load` repairs what has one reading, and asks about the rest. You still check the kinds, the
#   ranges and the class counts.
# - Preprocessing belongs in the pipeline. A score needs a baseline, and confusion matrices show which
#   classes it comes from.
# - A filled label travels with its row's identifier, its probability, and whether to check it.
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
# **21.2** A model can also audit the labels that you have. List the birds whose held-out prediction gets
# the species wrong. What would you do with the list?
#
# <details><summary>Answer</summary>
#
# ```python
# first = TARGETS[0]
# doubted = Y[first].notna() & predicted[first].ne(Y[first])
# print(identifiers.join(Y[first], how="inner").assign(predicted=predicted[first])[doubted])
# ```
#
# Look them up in the field notes, since some may be slips of the pen. Do not overwrite or drop a label only
# because the model disagrees. That removes the hard cases, and flatters every later score.
#
# </details>
#
# ## Further reading
#
# - K. W. Broman and K. H. Woo, "Data organization in spreadsheets", *The American Statistician* 72, 2018.
#   How to keep a table that needs no repair.
# - S. Kaufman, S. Rosset, C. Perlich and O. Stitelman, "Leakage in data mining: formulation, detection,
#   and avoidance", *ACM Transactions on Knowledge Discovery from Data* 6, 2012. Features that give the
#   answer away.
#
# ## Next
#
# This is the last chapter. Put your own path and names in your copy's first cell. To see whether another
# method suits your table better, hand it to `compare`, as in
# [chapter 12](12_a_fair_comparison.ipynb).
