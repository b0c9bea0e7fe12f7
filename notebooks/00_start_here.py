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
# # 0. Start here
#
# You have a penguin's bill length, bill depth, flipper length and weight. What species is it, which
# island does it live on, and is it female or male?
#
# Those are three classification problems, and you could train three classifiers. But the answers
# hang together: in these data every Gentoo lives on Biscoe island. This course derives a method
# that answers all three questions at once. It is called SLEM, for *sparse label encoding*, and
# comes from Bin-Bin Jia and Min-Ling Zhang, [Multi-Dimensional Classification via Sparse Label
# Encoding](https://proceedings.mlr.press/v139/jia21c.html), ICML 2021.
#
# If you have only an hour, read [SLEM in an hour](slem_in_an_hour.ipynb) instead. It builds the whole
# method in one notebook.
#
# **After this chapter you can**
#
# - fit SLEM and read its predictions;
# - name its stages, and find the chapter that derives each;
# - choose a path through the course that fits your time.
#
# You need to have fitted a scikit-learn model, and three pieces of mathematics:
#
# - **linear algebra**: matrix products, least squares and eigenvalues;
# - **calculus**: the gradient of a function of several variables, and setting it to zero (from
#   chapter 5);
# - **probability**: conditional probability, and conditional expectation, the mean of one quantity
#   when another is known (chapters 1 and 7).
#
# Everything else is built here, ridge regression and kernels included. The [glossary](glossary.md)
# collects the terms, under the names that other books use.
#
# ## A result in ten lines
#
# In JupyterLab, press Shift+Enter to run a cell and move to the next. Binder forgets your variables
# after ten idle minutes; *Run All Above Selected Cell*, in the Run menu, brings them back.
#
# `make_preprocessor` scales each measurement to the range from 0 to 1, and `SLEMClassifier` is the
# method. The only unusual thing is `Y`, which is a table of three columns in place of one.

# %%
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from slem import SLEMClassifier, make_preprocessor
from slem.datasets import load_penguins

X, Y = load_penguins(return_X_y=True)
X_train, X_test, Y_train, Y_test = train_test_split(X, Y, test_size=100, random_state=0)
model = make_pipeline(make_preprocessor(), SLEMClassifier(random_state=0))
predicted = model.fit(X_train, Y_train).predict(X_test)
predicted.join(Y_test.add_prefix("true ")).head()

# %% [markdown]
# Each row is a penguin that the model has not seen, with three predictions on the left and the
# truth on the right. How often is each prediction right?

# %%
(predicted == Y_test).mean().round(2)

# %% [markdown]
# Species is right every time, and sex nearly so. Island is harder, and we will see why below.
#
# ## The idea
#
# A regression can predict many numbers at once, for little more work than one. This is called
# *multi-output regression*. So SLEM turns a penguin's
# classes into a vector of numbers, its [*code*](glossary.md#code), learns to predict the code, and
# turns the predicted code back into classes. Here is that journey for one penguin, with the numbers
# of the model that you have just fitted. Each of the three things to predict is a *target*.

# %% tags=["readme-picture"]
from figures import overview

overview.pipeline(model, X_test.iloc[[10]], Y_test.iloc[[10]])

# %% [markdown]
# Follow the top row from left to right. Two of the three targets are **paired** into one group,
# drawn in blue; island is a group by itself, in orange. Each group becomes a block of zeros with a
# single one, its [**one-hot**](glossary.md#one-hot-vector) form. A random matrix then **encodes**
# the blocks, blending them into one code. A **regression** learns to predict codes from
# measurements.
#
# The bottom row runs back from right to left. The predicted code is only roughly right: its bars
# miss the black marks, which repeat the true code. But we know that it should come from a vector
# with a single one in each block. That is enough for a search called [**LOMP**](glossary.md#lomp)
# (local orthogonal matching pursuit) to recover the vector. From there, the classes can be looked
# up.
#
# The code here has more entries than the one-hot vector. The paper's has one fewer, but the package
# lengthens it until LOMP can read every training class vector back. Chapters 4 to 7 explain why.
#
# ## Where it fails
#
# Why was island so much harder than species? Split its score by the penguin's true species.

# %%
island_right = predicted["island"] == Y_test["island"]
island_right.groupby(Y_test["species"]).agg(share_right="mean", penguins="size").round(2)

# %% [markdown]
# The mistakes are all on Adelie penguins. A blind guess among the three islands would get a third of
# them right. On this small sample the model does not even manage that. Is the model at fault, or the
# data? Look at the birds' bills.

# %%
from figures import hour

hour.penguins(X, Y)

# %% [markdown]
# The Adelies are the upper left cluster, and in the middle panel that cluster is an even mixture of all
# three islands. Their bills do not say where they live. The other two measurements hardly help either:
# no model in this course does much better on island.
#
# The error that even the best possible model would make is called the *Bayes error*, or irreducible
# error. Only better features can lower it. Keep this in mind whenever a score in this course stops
# well short of 1.
#
# ## Three paths
#
# **An hour to understand SLEM.** Go to [SLEM in an hour](slem_in_an_hour.ipynb). It writes every stage
# in plain NumPy, checks the result against the package, and says which parts of the method matter.
#
# **An hour to use the package.** Read [Three metrics](01_many_class_variables.ipynb#Three-metrics),
# then run [chapter 21](21_your_own_data.ipynb) on your own table.
#
# **The full course**, in about 40 hours with the exercises: 27 for part one and 13 for part two. Up
# to chapter 3 allow an hour each, then about two, and three for chapter 5. You can stop after part
# one, and skip any section marked *optional*. The times are estimates, and have not been
# measured with a class.
#
# ## Part one: the paper
#
# Chapters 1 to 9 build the model that you have just used. Chapters 10 to 14 put it to the test.
#
# | Chapter | Its question |
# |---|---|
# | [1. Many class variables](01_many_class_variables.ipynb) | What is the problem, and what counts as getting it right? |
# | [2. Pairwise grouping](02_pairwise_grouping.ipynb) | Which targets should be predicted together? |
# | [3. One-hot conversion](03_one_hot.ipynb) | How do classes become numbers? |
# | [4. Sparse linear encoding](04_sparse_encoding.ipynb) | What is a random matrix for, and when does it keep labels apart? |
# | [5. The joint objective](05_joint_objective.ipynb) | How is the regression trained? |
# | [6. From OMP to LOMP](06_omp_to_lomp.ipynb) | How is a sparse vector recovered from a noisy code? |
# | [7. Decoding](07_decoding.ipynb) | Why does any of this work? |
# | [8. Kernels and landmarks](08_kernels.ipynb) | What if the classes are not separated by straight lines? |
# | [9. The estimator](09_estimator.ipynb) | How do the stages become one scikit-learn model? |
# | [10. The compared methods](10_compared_methods.ipynb) | What else could we have done? |
# | [11. Super-classes and distances](11_super_classes_and_distances.ipynb) | Can the groups, or the distance, be learnt? |
# | [12. A fair comparison](12_a_fair_comparison.ipynb) | When is a difference between two models more than luck? |
# | [13. Does the paper hold?](13_does_the_paper_hold.ipynb) | Which of its claims survive a rerun? |
# | [14. Results for a paper](14_results_for_a_paper.ipynb) | How are many models on many data sets reported? |
#
# ## Part two: beyond the paper
#
# Chapters 15 to 18 build a stronger model, `SLEMClassifierCV`. The rest put it to work.
#
# | Chapter | Its question |
# |---|---|
# | [15. Out-of-fold predictions](15_out_of_fold_predictions.ipynb) | How can probabilities be calibrated without using the test rows? |
# | [16. Stacking](16_stacking.ipynb) | How far should each of several models be trusted? |
# | [17. Classifier chains](17_classifier_chains.ipynb) | How probable is a whole class vector? |
# | [18. The tuned estimator](18_the_tuned_estimator.ipynb) | Does it beat a random forest, and which of its parts matter? |
# | [19. Real tables](19_real_tables.ipynb) | What about gaps, text and rare classes? |
# | [20. From probabilities to decisions](20_decisions.ipynb) | Which answers can I accept unread? |
# | [21. Your own data](21_your_own_data.ipynb) | How do I run this on my spreadsheet? |
#
# In chapters 1 to 9, the very text of each cell that is tagged `export` becomes part of the package
# `slem`. So the code that you read for the paper's method is the code that has just run. Later
# chapters build a plain version of their idea, and check it against the package.
#
# ## Assignments
#
# Six assignments of about two hours each go further than the exercises. They are not in the 40 hours.
# When JupyterLab starts, it puts your own copies in the folder `my_assignments`, and never overwrites
# them. If you are in a class, use the copies that your instructor hands out.
#
# | After chapter | Assignment |
# |---|---|
# | 3 | [1. Metrics and grouping](my_assignments/1_metrics_and_grouping.ipynb) |
# | 4 | [2. Encoding and the RIP](my_assignments/2_encoding_and_the_rip.ipynb) |
# | 5 | [3. The objective](my_assignments/3_the_objective.ipynb) |
# | 7 | [4. Pursuit and decoding](my_assignments/4_pursuit_and_decoding.ipynb) |
# | 12 | [5. An experiment of your own](my_assignments/5_an_experiment.ipynb) |
# | 17 | [6. Sets that hold the truth](my_assignments/6_prediction_sets.ipynb) |
#
# ## Notation
#
# This table is for looking things up later. Letters are scarce, so some serve twice: $r$ counts right
# labels in chapter 1, and is a residual in chapter 6. A chapter defines each letter that it adds or
# uses anew, and the glossary [lists them](glossary.md#notation), with the common signs.
#
# Rows are examples. For the data matrices $X$, $Y$, $U$, $V$ and $Z$, the same letter in lower case
# is one row, written as a column vector. A hat marks an estimate, and a bar a mean. Python counts
# from 0; formulas count from 1.
#
# | Symbol | Meaning | For the penguins |
# |---|---|---|
# | $m$, $n$ | number of training rows, and of rows to predict | penguins |
# | $d$ | number of features | the measurements |
# | $q$ | number of [*targets*](glossary.md#target), which the paper calls *dimensions* | species, island, sex |
# | $C_j$, $K_j$ | the *classes* of target $j$, and their number | female and male make two |
# | $k$, $s_j$ | number of [*groups*](glossary.md#group) of targets, and of classes in group $j$ | blue and orange above |
# | $s$, $s'$ | length of a one-hot vector, and of a code | the boxes and the bars above |
# | $X \; (m \times d)$ | features | |
# | $Y \; (m \times q)$ | [*class vectors*](glossary.md#class-vector): one class for each target | (Gentoo, Biscoe, male) |
# | $U \; (m \times k)$ | one class for each group | (male Gentoo, Biscoe) |
# | $V \; (m \times s)$ | one-hot vectors | |
# | $A \; (s' \times s)$ | the encoding matrix | |
# | $Z \; (m \times s')$ | codes | |
# | $h$ | the regression from features to codes | |
#
# ## Our sources
#
# We worked from the authors' conference slides and not from the full paper. Where the slides leave
# a detail open, we follow a public third-party copy of the authors' MATLAB program. That program
# has been run under GNU Octave, with a few missing helper routines rewritten. Given the same matrix
# $A$, it predicted exactly what our version of the published method does, on every row of two
# benchmark data sets, Jura and Edm. The chapters say when they rely on it, and when they depart
# from either source.
#
# ## What you learned
#
# - SLEM encodes class vectors as codes, predicts codes by regression, and decodes the predictions.
# - It is used like any scikit-learn classifier, with a table of targets in place of one column.
# - Some targets are easier than others, so one accuracy will not describe a model.
#
# ## Quick questions
#
# Click a choice to see its verdict. In JupyterLab a double click opens the text's source, with all
# the answers in it. Press Shift+Enter to close it again.
#
# **Q0.1** What does SLEM's regression learn to predict?
#
# <details class="choice"><summary>Each target's class number</summary>
#
# **Wrong.** Class numbers are arbitrary, so a value between two of them would mean nothing.
#
# </details>
#
# <details class="choice"><summary>A vector of numbers that stands for all the classes at once</summary>
#
# **Right.** That is the code, and decoding turns it back into classes.
#
# </details>
#
# <details class="choice"><summary>The random matrix</summary>
#
# **Wrong.** The matrix is drawn before the regression is trained, and stays fixed.
#
# </details>
#
# **Q0.2** The predicted code is not exactly the true one. What follows for the predicted classes?
#
# <details class="choice"><summary>They may still be right, since the decoder chooses among few possible codes</summary>
#
# **Right.** It happened to the penguin in the picture.
#
# </details>
#
# <details class="choice"><summary>At least one of them is wrong</summary>
#
# **Wrong.** Decoding removes small errors, much as rounding does.
#
# </details>
#
# <details class="choice"><summary>They are right only if every entry of the code rounds to the true one</summary>
#
# **Wrong.** The entries are not rounded one by one. The decoder matches the code as a whole.
#
# </details>
#
# **Q0.3** Why is island predicted so much worse than species?
#
# <details class="choice"><summary>It has more classes</summary>
#
# **Wrong.** Both have three.
#
# </details>
#
# <details class="choice"><summary>It was left without a partner</summary>
#
# **Wrong.** Pairing cannot supply what the features lack.
#
# </details>
#
# <details class="choice"><summary>Adelies measure much the same on every island</summary>
#
# **Right.** The answer is not in the features, so another method would do little better.
#
# </details>
#
# ## Exercises
#
# Most exercises have a cell to fill in. Replace each `...` or `raise NotImplementedError` with your
# own work, and run the cell. Its last line checks your answer, and tries to name the mistake if there
# is one. Open the hint before you open the answer.
#
# **0.1** Invent a penguin with a bill 47 mm long and 15 mm deep, flippers of 215 mm and a weight of
# 4,700 g. What does the model say it is?

# %% tags=["exercise"]
from exercises import check

my_prediction = ...  # what model.predict returns for this penguin

check("0.1", my_prediction)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The model was fitted to a DataFrame, so give it one: a `pandas.DataFrame` of a single row,
# with `columns=X.columns`.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# import pandas as pd
#
# my_penguin = pd.DataFrame([[47, 15, 215, 4700]], columns=X.columns)
# my_prediction = model.predict(my_penguin)
# print(my_prediction)
# ```
#
# Long flippers with a shallow bill mean Gentoo, and every Gentoo lives on Biscoe. This one is light
# for its species, which suggests a female.
#
# </details>
#
# **0.2** For what share of the test penguins are all three predictions right? First use only the three
# accuracies above to say how small and how large that share could be. Then compute it.

# %% tags=["exercise"]
lowest = ...
highest = ...
actual = ...

check("0.2", lowest, highest, actual, predicted == Y_test)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Each accuracy tells you how many mistakes there are on one target. Deal those mistakes out to as many
# different penguins as you can, and then to as few.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The share cannot exceed the smallest accuracy, and reaches it if all the other mistakes fall on
# penguins that are wrong already. It is lowest when no penguin has two mistakes, and is then 1 less
# the sum of the three error rates.
#
# ```python
# right = predicted == Y_test
# lowest = 1 - (1 - right.mean()).sum()
# highest = right.mean().min()
# actual = right.all(axis=1).mean()
# print(f"{lowest:.2f} <= {actual:.2f} <= {highest:.2f}")
# ```
#
# Chapter 1 calls this share *exact match*.
#
# </details>
#
# ## Further reading
#
# - B.-B. Jia and M.-L. Zhang, ["Multi-Dimensional Classification via Sparse Label
#   Encoding"](https://proceedings.mlr.press/v139/jia21c.html), ICML 2021. The paper.
# - M. Deisenroth, A. Faisal and C. Ong, *Mathematics for Machine Learning*, Cambridge University
#   Press, 2020. The linear algebra, calculus and probability that this course assumes.
#
# ## Next
#
# One penguin has two of its three labels right. Is that a success?
# [Chapter 1](01_many_class_variables.ipynb) gives three different answers.
