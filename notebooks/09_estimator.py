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
# # 9. The estimator
#
# We have every stage, and have been wiring them together by hand. How do they become one object
# that works in a pipeline, a cross-validation and a grid search? And which of its hyperparameters
# matter?
#
# **After this chapter you can**
#
# - write SLEM as a scikit-learn estimator, in ten lines from the earlier chapters;
# - use `SLEMClassifier`, and say which of its hyperparameters matter;
# - tune it without leaking test data, and run it on a real benchmark.
#
# We build `slem.estimator`:

# %% [markdown] tags=["synopsis"]
# `SLEMClassifier`, the whole method as a scikit-learn estimator: encode the labels, learn the
# codes, and decode the predictions.

# %% tags=["export"]
from dataclasses import dataclass
from typing import Any

import numpy as np

from slem._core.base import MultiTargetClassifier
from slem._core.matrices import row_blocks
from slem._core.options import SLEM_RULES, generator
from slem._core.published import check_fit, fit_regressor
from slem._core.types import Codes, Features, Matrix, Seed
from slem.decoding import SparseLabelEncoder, group_scores, marginal_scores
from slem.grouping import choose_groups
from slem.kernels import choose_ridge, kernel_for, kernel_product
from slem.objective import alternate, ridge_weight

# %%
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import Pipeline

from exercises import check
from figures import estimator as draw
from figures.slider import slider
from slem import SCORERS, SLEMClassifier, exact_match, make_preprocessor
from slem.datasets import load_adult, load_penguins
from slem.kernels import kernel_ridge


# %% [markdown]
# ## The whole method in ten lines
#
# scikit-learn's tools work with any [**estimator**](glossary.md#estimator): an object that keeps
# three conventions. They exist because a cross-validation must make a fresh, unfitted copy of the
# model for each fold.
#
# 1. The constructor only stores the [hyperparameters](glossary.md#hyperparameter). A copy is made
#    by reading them, and calling the constructor again.
# 2. `fit` stores what it learns in attributes that end in an underscore, and returns the object.
#    That tells what was learnt from what was chosen.
# 3. `predict` changes nothing, so a row's answer does not depend on what was asked before.
#
# Here is SLEM in that form, with the chapter behind each line. Training is the first eight lines of
# the two methods, and predicting the last two.


# %%
class PlainSLEM(BaseEstimator):
    def __init__(self, lam=1.0):
        self.lam = lam

    def fit(self, X, Y):
        self.X_ = np.asarray(X)
        self.encoder_ = SparseLabelEncoder(random_state=0).fit(Y)  # chapters 2 to 4
        Z, A = self.encoder_.transform(Y), self.encoder_.matrix_
        self.kernel_ = kernel_for(self.X_, "linear+rbf", bandwidth=None)  # chapter 8
        ridge = kernel_ridge(self.kernel_(self.X_, self.X_), ridge_weight(self.lam, gamma1=1))
        published = {"gamma1": 1, "gamma2": 2 / A.shape[1], "max_iter": 50, "tol": 1e-3}
        self.fit_, _ = alternate(ridge, Z, A, lam=self.lam, **published)  # chapter 5
        return self

    def predict(self, X):
        Z = self.kernel_(np.asarray(X), self.X_) @ self.fit_.weights + self.fit_.intercept
        return self.encoder_.inverse_transform(Z)  # chapters 6 and 7


# %% [markdown]
# A kernel measures distances, so SLEM expects features of a similar size, between about 0 and 1.
# `make_preprocessor` scales numbers to that range, fills in gaps, and
# [one-hot](glossary.md#one-hot) encodes categories.
#
# The ranges are learnt from data too, and should not be learnt from the test rows. A
# [**pipeline**](glossary.md#pipeline) joins the preprocessor and the model as one estimator, so
# that both are fitted on the training rows alone.


# %%
def pipeline(model):
    return Pipeline([("prepare", make_preprocessor()), ("model", model)])


X, Y = load_penguins(return_X_y=True)
X_train, X_test, Y_train, Y_test = train_test_split(X, Y, test_size=100, random_state=1)
plain = pipeline(PlainSLEM()).fit(X_train, Y_train).predict(X_test)
print(f"exact match {exact_match(Y_test.to_numpy(), plain):.2f}")

# %% [markdown]
# ## The package's estimator
#
# `SLEMClassifier` is those ten lines, with a hyperparameter for each choice that they make, and
# with checks of its input. The optional section at the end shows it. With its defaults, it must
# make the very same predictions.

# %%
fitted = pipeline(SLEMClassifier(random_state=0)).fit(X_train, Y_train)
assert np.array_equal(fitted.predict(X_test), plain)

model = fitted["model"]
print("groups:   ", model.encoder_.groups_, "of sizes", model.encoder_.group_sizes_)
print("A:        ", model.encoder_.matrix_.shape)
print("objective:", model.objective_.round(1), "in", model.n_iter_, "rounds")

# %% [markdown]
# Each stage has left its result in an attribute. `decision_function` gives chapter 7's marginal
# scores, one array for each target. Here are the first test penguin's.

# %%
for classes, scores in zip(model.classes_, fitted.decision_function(X_test), strict=True):
    print(", ".join(f"{name} {score:.2f}" for name, score in zip(classes, scores[0], strict=True)))

# %% [markdown]
# Each target's scores sum to 1, and one is slightly negative, as chapter 7 warned.

# %% [markdown]
# ## Which hyperparameters matter?
#
# | Stage | Hyperparameters | Chapter |
# |---|---|---|
# | Grouping | `grouping` | 2 |
# | Encoding | `encoding`, `n_components` | 4, 7 |
# | Objective | `lam`, `gamma1`, `gamma2`, `max_iter`, `tol` | 5 |
# | Regression | `kernel`, `bandwidth`, `n_landmarks`; or any `regressor` in place of these and the objective | 8 |
# | Decoding | `decoding` | 6, 7 |
#
# The defaults are the published method with our two safeguards, a code that loses no label and
# landmarks for large data. `SLEMClassifier(n_components="published", n_landmarks=None)` turns both
# off.
#
# That is too many to tune at once. So we first make a *sensitivity analysis*: change one at a time,
# and see which changes move the score. All are [cross-validated](glossary.md#cross-validation) on
# the same five folds. The matrix $A$ is random, so each runs with five values of `random_state`, to
# tell an effect from the luck of the draw. Which changes do you expect to hurt?

# %%
changes = [
    {},
    {"grouping": "dependence"},
    {"grouping": "none"},
    {"encoding": "orthogonal"},
    {"n_components": "published"},
    {"decoding": "joint"},
    {"kernel": "linear"},
    {"kernel": "laplacian"},
    {"bandwidth": 1.0},
    {"n_landmarks": 20},
    {"lam": 0.01},
    {"gamma1": 0},
]
folds = KFold(5, shuffle=True, random_state=0)

# %%
import warnings

from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler


def mean_score(change, seed):
    # Four measurements without gaps need only scaling, which is quicker on its own.
    candidate = make_pipeline(MinMaxScaler(), SLEMClassifier(**change, random_state=seed))
    return cross_val_score(candidate, X.to_numpy(), Y.to_numpy(dtype=str), cv=folds).mean()


by_change = {}
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "With a code of length")  # the published length loses labels
    for change in changes:
        name = ", ".join(f"{option}={value!r}" for option, value in change.items()) or "defaults"
        by_change[name] = [mean_score(change, seed) for seed in range(5)]

# %%
draw.options(by_change)

# %% [markdown]
# The grey band is what the seed alone does to the defaults, and most changes land in it or near it.
# That includes `gamma1=0`, which drops the $\hat V$ term. Without pairing the mean is a little
# lower, but the seeds scatter too widely to be sure. The orthogonal code does best here, and does
# not depend on the seed at all.
#
# Three changes do clear harm. The published code length loses labels (chapter 6). The linear
# [kernel](glossary.md#kernel) makes $h$ [underfit](glossary.md#underfitting), and so does a small
# $\lambda$, which is strong [regularisation](glossary.md#regularisation). A wide
# [bandwidth](glossary.md#bandwidth) may be a milder case. Underfitting hurts twice. The
# probabilities are worse, and they are also less sure, which LOMP reads badly (chapter 7).

# %% [markdown]
# ## Underfitting and overfitting, in a picture
#
# Give the model only the two bill measurements, so that we can colour every point of the plane by
# the species and sex predicted there.

# %%
bills, two_targets = ["bill_length_mm", "bill_depth_mm"], ["species", "sex"]


def show_regions(lam):
    candidate = pipeline(SLEMClassifier(lam=lam, decoding="joint", random_state=0))
    candidate.fit(X_train[bills], Y_train[two_targets])
    seen = candidate.score(X_train[bills], Y_train[two_targets])
    new = candidate.score(X_test[bills], Y_test[two_targets])
    title = f"lam = {lam:g}: exact match {seen:.2f} on training rows, {new:.2f} on test rows"
    draw.regions(candidate, X_train[bills], Y_train[two_targets], title)


# %%
show_regions(1)

# %% [markdown]
# Each species has its part of the plane, with the males, who have the larger bills, up and to the
# right. (The test score is the higher by the luck of 100 birds.) Now move $\lambda$. Do the two
# scores in the title peak at the same value?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_regions, "lam", [0.001, 0.01, 0.1, 1, 100, 10_000, 1_000_000], start=1)

# %% [markdown]
# They do not. With a tiny $\lambda$ the model underfits, and the commonest answers swallow the
# rest. With a huge one it [overfits](glossary.md#overfitting): the borders wriggle round single
# birds, so the training score climbs while the test score falls.

# %%
show_regions(0.001)

# %%
show_regions(1_000_000)

# %% [markdown]
# So a hyperparameter cannot be chosen by the training score. Nor may we choose it as we just did,
# by the test score. Rows that have helped to choose a model can no longer test it fairly, which is
# a form of [leakage](glossary.md#leakage).

# %% [markdown]
# ## A grid search
#
# A [**grid search**](glossary.md#grid-search) avoids both faults. It cross-validates every
# combination of some hyperparameters *inside the training rows*, and fits the best one again to all
# of those. The test rows are kept for one last look.
#
# As `cv`, pass a shuffled `KFold`. Shuffling matters when rows are sorted, as the penguins are by
# species. In the grid, `model__lam` means the `lam` of the pipeline's step called `model`.

# %%
grid = {
    "model__kernel": ["linear", "linear+rbf", "laplacian"],
    "model__lam": [0.03, 0.3, 3.0, 30.0],
}
search = GridSearchCV(
    pipeline(SLEMClassifier(decoding="joint", random_state=0)),
    grid,
    scoring=SCORERS["exact_match"],
    cv=folds,
).fit(X_train, Y_train)
print("best:", search.best_params_)
print(f"exact match in the search:    {search.best_score_:.2f}")
print(f"exact match on the test rows: {search.score(X_test, Y_test):.2f}")

# %%
draw.grid(pd.DataFrame(search.cv_results_))

# %% [markdown]
# With joint decoding the linear kernel trails by much less than before, so most of its loss was
# LOMP's. Both non-linear kernels have a broad plateau, so the winning cell means little, and here
# the search gains nothing over the defaults.
#
# The winner's score is the largest of twelve noisy numbers. It won partly by luck, and luck does
# not repeat, so that score tends to be too high. This is *selection bias*. The test score is the
# one to report, though with only 100 penguins it is noisy too. Repeating the whole search inside
# each fold of an outer cross-validation would use every row for testing, and is called
# [nested cross-validation](glossary.md#nested-cross-validation).

# %% [markdown]
# ## Adult
#
# Adult has the most rows of the paper's data sets, and an open licence. Its targets are a person's
# class of work, marital status, race and sex.
#
# **This is a benchmark, not a use that we recommend.** We keep the race and sex targets so that our
# scores can be compared with the paper's. Inferring such attributes about people can do them real
# harm, and the categories are those of a US census survey of 1994.

# %%
X, Y = load_adult(return_X_y=True)
X_train, X_test, Y_train, Y_test = train_test_split(X, Y, test_size=0.1, random_state=0)
print(f"{len(X_train):,} training rows")
X_train.head(3)

# %% [markdown]
# Half of the features are categories, which the preprocessor handles. There are more than 2,000
# rows, so the kernel goes through [landmarks](glossary.md#landmark). This cell takes some seconds.

# %%
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import MultiOutputClassifier

contestants = {
    "most common classes": MultiOutputClassifier(DummyClassifier()),
    "one logistic regression a target": MultiOutputClassifier(LogisticRegression(max_iter=1000)),
    "SLEM, linear": SLEMClassifier(kernel="linear", random_state=0),
    "SLEM": SLEMClassifier(random_state=0),
}
table = {}
for name, contestant in contestants.items():
    predicted = pipeline(contestant).fit(X_train, Y_train).predict(X_test)
    table[name] = {metric: scorer.metric(Y_test, predicted) for metric, scorer in SCORERS.items()}
pd.DataFrame(table).T.round(2)

# %% [markdown]
# SLEM is far above the baseline. Against separate logistic regressions it is level on exact match
# and behind on the other two metrics, and the kernel adds little on this data set. One split of one
# data set settles nothing, but it is a reason to read the paper's claims with care. Chapter 13 does
# that.

# %% [markdown]
# ## Where it fails: unscaled features
#
# Leave out the preprocessor, and nothing complains. The penguins' weight is in grams, so its values
# dwarf the other measurements, and it alone decides every distance in the kernel.

# %%
X, Y = load_penguins(return_X_y=True)
for kernel in ("rbf", "linear+rbf"):
    bare = SLEMClassifier(kernel=kernel, random_state=0)
    for name, candidate in (("scaled", pipeline(bare)), ("unscaled", bare)):
        score = cross_val_score(candidate, X, Y, cv=folds).mean()
        print(f"{kernel:11} {name:9} exact match {score:.2f}")


# %% [markdown]
# The RBF kernel suffers badly. With `"linear+rbf"` the linear half hides most of the damage, which
# makes the mistake easy to miss.

# %% [markdown]
# ## Optional: the class itself
#
# The package splits our ten lines between two classes. The first learns the codes, and knows
# nothing of labels. It holds the hyperparameters of chapters 5 and 8, for which `@dataclass` writes
# the constructor. Beyond `PlainSLEM`, it lets `choose_ridge` pick the solver, and keeps a linear
# model as its weights $W$.


# %% tags=["export"]
@dataclass(kw_only=True, eq=False, repr=False)
class _CodeRegression:
    """The regression h from features to codes. `SLEMClassifier` documents the hyperparameters."""

    kernel: str = "linear+rbf"
    bandwidth: float | None = None
    n_landmarks: int | None = 2000
    lam: float = 1.0
    gamma1: float = 1.0
    gamma2: float | str = "auto"
    max_iter: int = 50
    tol: float = 1e-3
    regressor: Any = None

    def _fit_codes(self, X: Features, Z: Matrix, A: Matrix, rng: np.random.Generator) -> None:
        if self.regressor is not None:
            self.regressor_ = fit_regressor(self.regressor, X, Z, rng)
            return
        self._kernel = kernel_for(X, self.kernel, self.bandwidth)
        alpha = ridge_weight(self.lam, self.gamma1)
        ridge, landmarks = choose_ridge(self._kernel, X, alpha, self.n_landmarks, rng)
        gamma2 = 2 / A.shape[1] if self.gamma2 == "auto" else float(self.gamma2)
        strengths = {"lam": self.lam, "gamma1": self.gamma1, "gamma2": gamma2}
        fit, history = alternate(ridge, Z, A, **strengths, max_iter=self.max_iter, tol=self.tol)
        self.objective_, self.n_iter_ = np.array(history), len(history)
        if self.kernel == "linear":
            W = fit.weights if landmarks is None else X.T @ fit.weights  # equation 8.1
            self.coef_, self.intercept_ = W.T, fit.intercept
        else:
            self._landmarks, self._weights, self._intercept = landmarks, fit.weights, fit.intercept

    def _predict_codes(self, X: Features) -> Matrix:
        if hasattr(self, "regressor_"):
            return np.reshape(self.regressor_.predict(X), (X.shape[0], -1))
        if hasattr(self, "coef_"):
            return X @ self.coef_.T + self.intercept_
        return kernel_product(self._kernel, X, self._landmarks, self._weights) + self._intercept


# %% [markdown]
# The second puts the encoder around it: encode, regress, decode. It inherits the public `fit`,
# `predict` and `score` from `MultiTargetClassifier`, which checks the input and numbers the
# classes, and then calls `_fit` or `_predict`. The first half of the cell is the text that
# `help(SLEMClassifier)` shows.


# %% tags=["export"]
@dataclass(kw_only=True, eq=False, repr=False)
class SLEMClassifier(_CodeRegression, MultiTargetClassifier):
    """Predict several multi-class targets by sparse label encoding (Jia and Zhang, ICML 2021).

    The defaults are the published method with two safeguards, which `n_components="published",
    n_landmarks=None` turns off. Features should lie in about [0, 1]: see `make_preprocessor`.

    Parameters
    ----------
    grouping, encoding, n_components, decoding
        How labels become codes and codes labels. See `SparseLabelEncoder`.
    kernel : {"linear+rbf", "linear", "rbf", "laplacian"}, default="linear+rbf"
        "linear" is the method of the authors' slides, "linear+rbf" that of their program.
    bandwidth : float or None, default=None
        The kernel's length scale. None measures one from the first 2,000 training rows.
    n_landmarks : int or None, default=2000
        A kernel is exact up to this many rows, and uses this many landmarks above. None is exact.
    lam, gamma1, gamma2 : float, default=1.0, 1.0, "auto"
        The weights in equation 5.1. A smaller `lam` regularises more, `gamma1=0` leaves plain
        ridge regression, and "auto" is 2 / s.
    max_iter, tol : int and float, default=50, 1e-3
        Stop after this many rounds, or when one lowers the objective by at most this share.
    regressor : multi-output regressor or None, default=None
        Learns the codes in place of the joint objective. Leave `kernel` to `tol` unset with it.
    random_state : int, random generator or None, default=None
        Seeds A, the landmarks, and a `regressor` that has no seed of its own.

    Attributes
    ----------
    classes_, encoder_
        The sorted classes of each target, and the fitted `SparseLabelEncoder`.
    objective_, n_iter_
        The objective after each round, and their number. With a `regressor`, `regressor_` instead.
    coef_, intercept_ : arrays of shapes (s', d) and (s',)
        The regression's Wᵀ and b. Only with the linear kernel.

    Examples
    --------
    >>> X, y = [[0.0], [1.0]], [["low", "no"], ["high", "yes"]]
    >>> SLEMClassifier(random_state=0).fit(X, y).predict([[0.95]]).tolist()
    [['high', 'yes']]
    """

    grouping: Any = "size"
    encoding: str = "gaussian"
    n_components: int | str = "auto"
    decoding: str = "lomp"
    random_state: Seed = None

    _rules = SLEM_RULES

    def _fit(self, X: Features, Y: Codes) -> None:
        check_fit(self, Y, choose_groups(self.grouping, Y, self._targets.columns))
        options = {name: getattr(self, name) for name in SparseLabelEncoder().get_params()}
        self.encoder_ = SparseLabelEncoder(**options)._fit_numbered(Y, self._targets)
        Z = self.encoder_._encode(Y)
        self._fit_codes(X, Z, self.encoder_.matrix_, generator(self.random_state))

    def _predict(self, X: Features) -> Codes:
        blocks = row_blocks(X.shape[0], max(self.encoder_.matrix_.shape))
        return np.vstack([self.encoder_._decode(self._predict_codes(X[rows])) for rows in blocks])

    def decision_function(self, X: Features) -> Any:
        """Return each target's marginal scores (n, K_j), which estimate its class probabilities.

        Columns follow `classes_`. Scores may leave [0, 1], and `predict` follows the highest only
        with `decoding="marginal"`. A 1-D y gets one array, which for two classes has shape (n,)
        and holds the second score less the first, as scikit-learn expects.
        """
        Z, encoder = self._predict_codes(self._checked(X)), self.encoder_
        by_group = group_scores(Z, encoder.matrix_, encoder.group_sizes_)
        by_target = marginal_scores(by_group, encoder.groups_, encoder._tables)
        scores = self._targets.per_target(by_target)
        binary = self._targets.flat and len(self.classes_) == 2
        return scores[:, 1] - scores[:, 0] if binary else scores


# %% [markdown]
# Check it with a pencil. Take two rows, $x = 0$ and $x = 1$, with the classes "no" and "yes". Use
# the linear kernel and $\gamma_1 = 0$, so that $\alpha = \frac12$. The score of "yes" is a ridge
# regression on 0 and 1. Both centred columns are $(-\frac12, \frac12)$, so equation 5.4 gives the
# slope $\frac12$, and equation 5.3 the intercept $\frac14$, whichever matrix is drawn.

# %%
pencil = SLEMClassifier(kernel="linear", gamma1=0).fit([[0], [1]], [["no"], ["yes"]])
print('scores of "yes":', pencil.decision_function([[0], [1]])[0][:, 1].round(3))

# %% [markdown]
# ## What you learned
#
# - An estimator stores its hyperparameters, learns in `fit`, and changes nothing in `predict`. SLEM
#   is one in ten lines.
# - The defaults of `SLEMClassifier` are the published method with two safeguards, and both can be
#   turned off.
# - On the penguins, $\lambda$ and the code length matter, and the $\hat V$ term does not. The kernel
#   matters much with LOMP, and little with joint decoding.
# - Choose hyperparameters by cross-validation inside the training rows, with the preprocessor in
#   the pipeline.
# - Vary `random_state` before you believe a small difference.

# %% [markdown]
# ## Quick questions
#
# **Q9.1** Why does `make_preprocessor` go inside the pipeline, and not before the cross-validation?
#
# <details class="choice"><summary>It runs faster there</summary>
#
# **Wrong.** It runs once a fold there, which is slower.
#
# </details>
#
# <details class="choice"><summary>So that the test rows have no say in the ranges and medians</summary>
#
# **Right.** They are learnt from data, as the model is. Each fold must learn them from its own
# training rows.
#
# </details>
#
# <details class="choice"><summary>So that each test fold is scaled by its own range</summary>
#
# **Wrong.** Test rows are scaled by the training range. Otherwise 4,000 grams would mean one thing
# in training and another in testing.
#
# </details>
#
# **Q9.2** One option scores 0.01 more than another, with `random_state=0`. What should you do?
#
# <details class="choice"><summary>Take it, since the folds were the same</summary>
#
# **Wrong.** Equal folds remove one kind of luck. The random matrix is another.
#
# </details>
#
# <details class="choice"><summary>Look for the seed that scores best, and report that</summary>
#
# **Wrong.** That tunes the seed to the test rows, and the gain will not return on new ones.
#
# </details>
#
# <details class="choice"><summary>Repeat both with several seeds</summary>
#
# **Right.** The grey band in our figure is what the seed alone can do.
#
# </details>
#
# **Q9.3** Which number do you report after a grid search?
#
# <details class="choice"><summary>The best score in the search</summary>
#
# **Wrong.** It is the largest of many noisy numbers, and was chosen for being so.
#
# </details>
#
# <details class="choice"><summary>The chosen model's score on rows that the search never saw</summary>
#
# **Right.** Those rows had no part in any choice.
#
# </details>
#
# <details class="choice"><summary>The chosen model's score on its training rows</summary>
#
# **Wrong.** The slider showed that this can rise while the model gets worse.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **9.1** Which hyperparameters make `SLEMClassifier` the same as one `RidgeClassifier(alpha=1)` for
# each target? That model regresses on each class's indicator, and predicts the class with the
# highest score.

# %% tags=["exercise"]
as_ridge = ...  # SLEMClassifier(...)

check("9.1", as_ridge)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Four of them must change. Exercise 7.2 suggests the decoder, and equation 5.2 turns $\alpha$ into
# $\lambda$.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The linear kernel and $\gamma_1 = 0$ leave plain ridge regression, and $\lambda = \frac12$ then
# gives $\alpha = 1$. Marginal decoding undoes both the matrix and the pairing.
#
# ```python
# from sklearn.linear_model import RidgeClassifier
#
# as_ridge = SLEMClassifier(kernel="linear", gamma1=0, lam=0.5, decoding="marginal", random_state=0)
# ours, theirs = pipeline(as_ridge), pipeline(MultiOutputClassifier(RidgeClassifier()))
# print(np.array_equal(ours.fit(X, Y).predict(X), theirs.fit(X, Y).predict(X)))
# ```
#
# </details>
#
# **9.2** `SLEMClassifier(regressor=KNeighborsRegressor())` learns the codes by nearest neighbours.
# If you also pass `lam=10`, its `fit` raises an error. Why is that better than allowing it?
#
# <details><summary>Answer</summary>
#
# The regressor replaces the joint objective, so `lam` could have no effect. A grid search over it
# would run happily, find equal scores, and report a meaningless "best" value.
#
# </details>
#
# **9.3** *This one joins chapters 1 to 9.* Our ten lines left the labels to the encoder. Do without
# it, and write the method of the slides from its stages. Pair by size, and use the matrix that you
# are given. Take $\lambda = 1$ and $\gamma_1 = 0$, so that scikit-learn's `Ridge` can do the
# training, and decode by LOMP.


# %% tags=["exercise"]
def slem_from_stages(X, Y, X_new, A):
    """Learn from X (m, d) and numbered classes Y (m, q). Return the classes (n, q) of X_new."""
    raise NotImplementedError


check("9.3", slem_from_stages)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Follow the letters there and back. Equation 5.2 gives the regression's $\alpha$.
#
# | Step | Functions | Module |
# |---|---|---|
# | $Y \to U$ | `choose_groups`, `group_classes`, `to_groups` | `slem.grouping` |
# | $U \to V$ | `one_hot` | `slem.onehot` |
# | $V \to Z$ | `encode` | `slem.encoding` |
# | $Z \to V$ | `lomp` | `slem.pursuit` |
# | $V \to U \to Y$ | `from_one_hot`, `from_groups` | `slem.decoding` |
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# from sklearn.linear_model import Ridge
#
# from slem.decoding import from_groups, from_one_hot
# from slem.encoding import encode
# from slem.grouping import group_classes, to_groups
# from slem.onehot import one_hot
# from slem.pursuit import lomp
#
#
# def slem_from_stages(X, Y, X_new, A):
#     groups = choose_groups("size", Y)  # chapter 2
#     tables = group_classes(Y, groups)
#     sizes = [len(table) for table in tables]
#     V = one_hot(to_groups(Y, groups, tables), sizes)  # chapter 3
#     Z = encode(V, A)  # chapter 4
#     Z_new = Ridge(alpha=0.5).fit(X, Z).predict(X_new)  # chapter 5
#     V_new = lomp(Z_new, A, sizes)  # chapter 6
#     return from_groups(from_one_hot(V_new, sizes), groups, tables)  # chapter 7
#
#
# numbered = np.column_stack([np.unique(Y[target], return_inverse=True)[1] for target in Y])
# raw, raw_new, known, unknown = train_test_split(X, numbered, test_size=100, random_state=1)
# scale = MinMaxScaler().fit(raw)
# for name, A in [("the Gaussian code", model.encoder_.matrix_), ("no code, A = I", np.eye(9))]:
#     guess = slem_from_stages(scale.transform(raw), known, scale.transform(raw_new), A)
#     print(f"{name}: exact match {exact_match(unknown, guess):.2f}")  # chapter 1
# ```
#
# With $A = I$ the code is the one-hot vector itself, and there is no cross-talk. So your function
# can also ask what the random matrix is worth. Chapter 13 asks that on the paper's data sets.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - L. Buitinck and others, "API design for machine learning software: experiences from the
#   scikit-learn project", ECML PKDD Workshop on Languages for Data Mining and Machine
#   Learning, 2013. Why estimators follow the three conventions.
# - G. C. Cawley and N. L. C. Talbot, "On over-fitting in model selection and subsequent selection
#   bias in performance evaluation", *Journal of Machine Learning Research* 11, 2010. Why a search's
#   best score flatters.
# - F. Ding, M. Hardt, J. Miller and L. Schmidt, "Retiring Adult: new datasets for fair machine
#   learning", NeurIPS 2021. Where Adult came from, and its limits.

# %% [markdown]
# ## Next
#
# SLEM works, but so did logistic regression. [Chapter 10](10_compared_methods.ipynb) begins to
# build the methods that the paper compares it with.
