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
#    an Excel workbook, ARFF or `.mat`. Rows to be labelled go in the same file, with their targets empty.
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
from exercises import check
from figures import own_data as draw

draw.first_lines(PATH)

# %% [markdown]
# These are the Palmer penguins again, with more columns and with the gaps that the field study
# really has. One new column, δ15N, is a measure of diet from a blood sample, and another says whether the nest
# had both its eggs. We saved them the way a spreadsheet does in much of Europe. Count the obstacles:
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
X_all, Y_all = table.data.drop(columns=IDENTIFIERS), table.target
identifiers = table.data.drop(columns=X_all.columns)

labelled, to_fill = Y_all.notna().any(axis=1), Y_all.isna().any(axis=1)
X, Y = X_all[labelled], Y_all[labelled]
print(f"{len(X_all)} rows, {labelled.sum()} with a label, {to_fill.sum()} with a label to fill")

# %% [markdown]
# A model needs numbers, and `make_preprocessor` makes them. It decides once, from the training rows, whether
# each column holds numbers, categories, dates or free text, and shows that in `kinds_`. Check its reading
# now, before any slow step. Is each column of the kind that you expect? Are the ranges possible? And do the
# rows to be filled have the same columns as the rows that the model will learn from?

# %%
import pandas as pd

from figures.notices import printed_warnings
from slem import make_preprocessor

with printed_warnings():
    prepare = make_preprocessor().fit(X)
    prepare.transform(X_all)  # stops here if a row to be filled cannot be read in the same way

numbers = X_all.select_dtypes("number")
reading = {
    "kind": prepare.kinds_,
    "smallest": numbers.min(),
    "largest": numbers.max(),
    "empty, of labelled rows": X.isna().mean(),
    "empty, of rows to fill": X_all[to_fill].isna().mean(),
}
pd.DataFrame(reading, X_all.columns).round(2)

# %% [markdown]
# The masses run from 2700 to 6300 grams, as a penguin's should. Look here for two things that no program can
# judge for you.
#
# - A code that looks like a number, such as a postcode, should be a category. Write
#   `make_preprocessor(kinds={"postcode": "category"})`.
# - A column that was recorded only after the targets were known must go, since new rows will not have it.
#   Give it the kind `"ignore"`. Such a column is typically filled in the labelled rows, and empty in the rows
#   to fill.
#
# δ15N is missing from nearly half of our rows to fill, so we ask why. The sex was found from a blood sample
# too, so a bird without a sample lacks both. The measurement does not depend on knowing the sex, and can
# stay. Its gaps will matter again when we fill in the labels.
#
# Next, the targets.

# %%
draw.class_counts(Y)

# %% [markdown]
# There are three islands, so the padded `Torgersen` has joined the others, as `Male` would join `male`. A
# misspelt label would show here as a very short bar. Mend it in the file, and run the cells again.
#
# ## Fit the model
#
# The model is chapter 18's `SLEMClassifierCV`. We aim it at the [Hamming score](glossary.md#hamming-score),
# because each label will be used by itself. The preprocessor's medians, ranges and words are learned from
# data, just as the model is. So both go in one [pipeline](glossary.md#pipeline), and each fold of a
# [cross-validation](glossary.md#cross-validation) learns them from its own training rows.
#
# Around the pipeline goes `Triage`, which sorts the model's answers into those that can go unread and those
# that a person should check. Set `error` to the share of wrong labels that you can live with among the unread
# ones.
#
# With `cv=5`, `Triage` predicts every labelled row from the other folds. From those predictions it finds a
# *threshold* for each target: how probable an answer must be to go unread, if we are to keep within that
# error with 90% confidence (chapter 20). Then it fits the pipeline to all the rows. Where no threshold will
# do, it accepts nothing, and says why.

# %% tags=["nbval-ignore-output"]
from sklearn.pipeline import make_pipeline

from slem import SLEMClassifierCV
from slem.decisions import Triage

classifier = SLEMClassifierCV(scoring="hamming_score", missing_targets="keep", random_state=0)
model = make_pipeline(prepare, classifier)
with printed_warnings():
    triage = Triage(model, error=0.1, cv=5).fit(X, Y)

print("Held out together:", triage.held_out_together_)
outcome = {"threshold": triage.thresholds_, "share accepted": triage.accepted_}
pd.DataFrame(outcome, Y.columns).round(2)

# %% [markdown]
# The easier the target, the more of it can go unchecked. The thresholds look low because the 10% is an average
# over all the accepted answers. Most of those are nearly certain, and the few near the threshold are far worse.
#
# The first line says whether any
# [rows depend on each other](12_a_fair_comparison.ipynb#Rows-that-depend-on-each-other), such as copies, or
# runs in time, and so were kept in one fold. If a column of yours names each row's subject, pass it to `fit`
# as `groups`.
#
# ## How good is it?
#
# We cross-validate on the same folds. Beside the model we put a [baseline](glossary.md#baseline) that
# ignores the features, and always answers with each target's commonest class.

# %% tags=["nbval-ignore-output"]
from sklearn.model_selection import cross_validate

from slem import SCORERS

keep = {"return_estimator": True, "error_score": "raise"}
with printed_warnings():
    results = cross_validate(model, X, Y, cv=triage.folds_, scoring=SCORERS, **keep)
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

folds = zip(results["estimator"], triage.folds_, strict=True)
held_out = [(fitted, X.iloc[rows], Y.iloc[rows]) for fitted, (_, rows) in folds]
predicted = pd.concat(fitted.predict(X_test) for fitted, X_test, _ in held_out).loc[X.index]
describe(plot_confusion(Y, predicted), "One confusion matrix for each target.")
plt.show()

# %% [markdown]
# Species is almost always right, and sex mostly. The island is the weak target: most of Torgersen's birds
# are placed elsewhere. Only Adelie penguins were sampled there, and an Adelie looks much the same on any
# island. That calls for a new kind of feature more than for a new model.
#
# ## Which features does it use?
#
# Shuffle one column among a fold's held-out rows, so that it tells nothing, and see how far each target's
# accuracy falls. That fall is the column's [permutation importance](glossary.md#permutation-importance). We
# take its mean over the folds.

# %%
from sklearn.inspection import permutation_importance

from slem import hamming_score


def accuracies(fitted, X, Y):
    answer = fitted.predict(X)
    return {name: hamming_score(Y[name], answer[name]) for name in Y if Y[name].count()}


falls = []
for fold in held_out:
    found = permutation_importance(*fold, scoring=accuracies, n_repeats=2, random_state=0)
    falls.append(pd.DataFrame({name: found[name].importances_mean for name in found}, X.columns))
draw.importances(pd.concat(falls).groupby(level=0).mean())

# %% [markdown]
# The targets lean on different measurements: species most on the length of the bill, and sex on its depth
# and on the mass. This describes the model, and says nothing of causes. Two columns that carry the same
# information can also stand in for each other, so that both look unimportant.
#
# ## A file to work from
#
# We fill each gap with its likeliest class, *given* the labels that the row already has. `Triage` was tested
# on answers from the features alone, and the known labels can change an answer. So a filled label goes
# unchecked only if `Triage` accepts its own answer for that row, and the two are the same.
#
# Two birds, in rows 3 and 271, were never measured. The preprocessor fills in the medians, and the model
# labels that imaginary bird. Its probability may be high, and means nothing. So `Triage` accepts no row that
# lacks a feature which the labelled rows nearly always have, or that is otherwise unlike them. That also
# marks the birds without δ15N, however probable their labels look. Go by the `check` columns, and not by the
# probabilities.

# %% tags=["nbval-ignore-output"]
likeliest = triage.model_.predict(X_all, given=Y_all)
probabilities = triage.model_.predict_proba(X_all, given=Y_all)
accepted = triage.predict(X_all).eq(likeliest).fillna(False)

filled = identifiers.copy()
for name, p in zip(Y_all, probabilities, strict=True):
    gap = Y_all[name].isna()
    filled[name] = likeliest[name]
    filled[f"{name} probability"] = pd.Series(p.max(axis=1), gap.index).where(gap).round(3)
    filled[f"check {name}"] = gap & ~accepted[name]

with_gaps = [name for name in Y_all if Y_all[name].hasnans]
shown = [form.format(name) for name in with_gaps for form in ("{}", "{} probability", "check {}")]
filled.loc[to_fill, [*identifiers, *shown]].head(12)

# %% [markdown]
# These are the rows and the targets with a gap. A label that was recorded stays as it was, and has no
# probability. Do not feed the filled ones back as training data or count them in a score: the model would
# only be agreeing with itself. If you want statistics from the filled table, use chapter 20's `impute`
# instead.
#
# Last, we save the table and the model. Each run gets a new folder, so that it never overwrites a file that
# you have worked on. A spreadsheet would run any text that begins with `=`, `+`, `-` or `@` as a formula, so
# such text gets an apostrophe in front.

# %% tags=["nbval-ignore-output"]
from datetime import datetime
from pathlib import Path

import joblib


def as_text(cell):
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


folder = Path("../build/your_own_data", f"{Path(PATH).stem} {datetime.now():%Y-%m-%d %H.%M.%S}")
folder.mkdir(parents=True)
joblib.dump(triage, folder / "triage.joblib")
sheet = filled.astype(object).map(as_text).rename(columns=as_text)
sheet.to_csv(folder / "filled.csv", index_label="row", encoding="utf-8-sig")  # for Excel

# %% [markdown]
# The new folder is in `build/your_own_data`, beside `notebooks`, and is named after your file. On Binder,
# which keeps nothing, right-click the files and choose Download. *Import* `filled.csv` into a spreadsheet,
# with its identifiers and labels as text, since a double click would make `007` a number. Then filter on the
# `check` columns.
#
# `triage.joblib` holds the thresholds and the whole pipeline, for next season's birds. It may also hold
# training rows and their labels, so guard it as you guard the table. The manual says how to read
# [a later file](../docs/data.md#a-later-file), and [how long a model lasts](../docs/data.md#keeping-a-model).
#
# ## Where it fails: a feature that gives the answer away
#
# Suppose that the clean penguins had one more column: the page of the field notebook on which each bird was
# written down, ten to a page. It says nothing about a bird. Predict what it does to the score before you run
# the cell.

# %% tags=["nbval-ignore-output"]
import numpy as np
from sklearn.model_selection import KFold, cross_val_score

from slem.datasets import load_penguins

birds, labels = load_penguins(return_X_y=True)
paged = birds.assign(page=np.arange(len(birds)) // 10)
quick = make_pipeline(make_preprocessor(), SLEMClassifierCV(learners=["trees"], random_state=0))
halves = KFold(2, shuffle=True, random_state=0)
for name, features in (("without", birds), ("with", paged)):
    score = cross_val_score(quick, features, labels, cv=halves).mean()
    print(f"exact match {name} the page: {score:.2f}")

# %% [markdown]
# Exact match rises. The birds were entered species by species and colony by colony, so a page points to
# both. This is [leakage](glossary.md#leakage). The preprocessor leaves out a plain record number, which
# differs in every row, but a page or a date of entry looks like any other feature. Shuffled folds cannot see
# the trick, because the held-out rows share it. Next season's birds will not, and the gain will vanish. Of
# every feature, ask whether you would know it, with the same meaning, at the moment you need the prediction.
#
# ## What you learned
#
# - `load` reads what has one reading, and asks about the rest. You still check the kinds, the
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
# <details class="choice"><summary>Nothing, because loading repairs labels</summary>
#
# **Wrong.** It ignores case and outer spaces, but it never guesses that two different words mean the same.
#
# </details>
#
# **Q21.2** Shuffling the flipper length changes no accuracy. What follows?
#
# <details class="choice"><summary>Flipper length is unrelated to the targets</summary>
#
# **Wrong.** Mass may carry the same information, and the model may have chosen to read it there.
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
# **21.1** A model can also audit the labels that you have. Write `doubted`, which marks the rows whose
# recorded label differs from the held-out prediction. A gap is no disagreement. What would you do with the
# list?


# %% tags=["exercise"]
def doubted(recorded, predicted):
    """Take two Series, of which the first may have gaps. Return a Series of True and False."""
    raise NotImplementedError


check("21.1", doubted)

# %% [markdown] tags=["nbval-ignore-output"]
# <details><summary>Hint</summary>
#
# A gap differs from everything, so `!=` is not enough. `notna` tells which labels are known.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def doubted(recorded, predicted):
#     return recorded.notna() & (recorded != predicted)
#
#
# first = Y.columns[0]
# audit = identifiers.join(Y[first], how="inner").assign(predicted=predicted[first])
# print(audit[doubted(Y[first], predicted[first])])
# ```
#
# Look them up in the field notes, since some may be slips of the pen. Do not overwrite or drop a label only
# because the model disagrees. That removes the hard cases, and flatters every later score.
#
# </details>
#
# **21.2** This exercise joins the chapters of part two. A colleague will know each bird's island, and wants
# its species and sex. She will take a row unread if the model gives that whole class vector a probability of
# at least `least`, *given* the island (chapter 17). Write the function that tells her what to expect. It
# must use out-of-fold predictions (chapter 15), and return the share of rows that she accepts, and the share
# of those that are wrong (chapter 20).


# %% tags=["exercise"]
def accepted_and_wrong(classifier, X, Y, folds, least):
    """Take an unfitted SLEMClassifierCV, two DataFrames, and a list of (train, test) positions."""
    raise NotImplementedError


check("21.2", accepted_and_wrong)

# %% [markdown] tags=["nbval-ignore-output"]
# <details><summary>Hint</summary>
#
# In each fold, fit to `X.iloc[train]`. Then `(best,), p = classifier.predict_top(X_test, k=1, given=...)`
# gives each row's likeliest class vector, and `p[:, 0]` its probability. Pass `Y_test[["island"]]` as `given`.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def accepted_and_wrong(classifier, X, Y, folds, least):
#     accepted, wrong = [], []
#     for train, test in folds:
#         classifier.fit(X.iloc[train], Y.iloc[train])
#         X_test, Y_test = X.iloc[test], Y.iloc[test]
#         (best,), p = classifier.predict_top(X_test, k=1, given=Y_test[["island"]])
#         accepted.extend(p[:, 0] >= least)
#         wrong.extend((best != Y_test).any(axis=1))
#     return np.mean(accepted), np.mean(wrong, where=accepted)
#
#
# linear = SLEMClassifierCV(learners=["linear"], random_state=0)
# outcome = accepted_and_wrong(linear, birds, labels, list(halves.split(birds)), 0.8)
# print("accepted {:.0%}, of which {:.0%} are wrong".format(*outcome))
# ```
#
# Far fewer than 20% of the accepted rows are wrong, because most of them are well above the threshold. This
# figure is honest for a threshold that was fixed beforehand. If she tried many and kept the best, she would
# need chapter 20's test.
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
