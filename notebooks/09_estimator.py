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
# that works in a pipeline, a cross-validation and a grid search? And which of its options matter?
#
# **After this chapter you can**
#
# - use `SLEMClassifier`, and write it again in ten lines from the earlier chapters;
# - say which of its options matter, and turn off our safeguards on the published method;
# - tune it without leaking test data, and run it on a real benchmark.
#
# We build `slem.estimator`:

# %% [markdown] tags=["synopsis"]
# `SLEMClassifier`, the whole method as a scikit-learn estimator: encode the labels, learn the
# codes, and decode the predictions.

# %% tags=["export"]
from typing import Any

import numpy as np

from slem._core.base import MultiTargetClassifier
from slem._core.effort import warn_if_slow
from slem._core.matrices import row_blocks
from slem._core.options import SLEM_RULES, check_regressor, fit_regressor, generator
from slem._core.types import Codes, Features, Matrix, Seed
from slem.decoding import SparseLabelEncoder
from slem.grouping import choose_groups
from slem.kernels import choose_ridge, kernel_for, kernel_product
from slem.objective import alternate, ridge_weight

# %% [markdown]
# ## The estimator at work
#
# SLEM expects features between about 0 and 1. `make_preprocessor` scales numbers to that range,
# fills in gaps, and [one-hot](glossary.md#one-hot) encodes categories. A
# [pipeline](glossary.md#pipeline) joins it to the model as one [estimator](glossary.md#estimator),
# so that it too is fitted on the training rows alone.

# %%
import pandas as pd
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import Pipeline

from figures import estimator as draw
from slem import SCORERS, SLEMClassifier, make_preprocessor
from slem.datasets import load_adult, load_penguins


def pipeline(model):
    return Pipeline([("prepare", make_preprocessor()), ("model", model)])


X, Y = load_penguins(return_X_y=True)
X_train, X_test, Y_train, Y_test = train_test_split(X, Y, test_size=100, random_state=1)
fitted = pipeline(SLEMClassifier(random_state=0)).fit(X_train, Y_train)
model = fitted["model"]
print("groups:     ", model.encoder_.groups_, "of sizes", model.encoder_.group_sizes_)
print("A:          ", model.encoder_.matrix_.shape)
print("objective:  ", model.objective_.round(1), "in", model.n_iter_, "rounds")
print("exact match:", fitted.score(X_test, Y_test))

# %% [markdown]
# Each stage has left its result in an attribute. `decision_function` gives chapter 7's marginal
# scores, one array for each target. Here are the first test penguin's.

# %%
for classes, scores in zip(model.classes_, fitted.decision_function(X_test), strict=True):
    print(", ".join(f"{name} {score:.2f}" for name, score in zip(classes, scores[0], strict=True)))

# %% [markdown]
# ## The whole method in ten lines
#
# Nothing inside is new. Here is the same model, with the chapter behind each line. It must make the
# very same predictions.

# %%
from slem.kernels import kernel_ridge


def plain_slem(X, Y, X_new):
    encoder = SparseLabelEncoder(random_state=0)
    Z = encoder.fit_transform(Y)  # chapters 2 to 4: pair, one-hot, encode
    A = encoder.matrix_
    kernel = kernel_for(X, "linear+rbf", bandwidth=None)  # chapter 8
    ridge = kernel_ridge(kernel(X, X), ridge_weight(lam=1, gamma1=1))
    prices = {"lam": 1, "gamma1": 1, "gamma2": 2 / A.shape[1]}
    fit, _ = alternate(ridge, Z, A, **prices, max_iter=50, tol=1e-3)  # chapter 5
    Z_new = kernel(X_new, X) @ fit.weights + fit.intercept
    return encoder.inverse_transform(Z_new)  # chapters 6 and 7: LOMP, and the way back


scaled, scaled_test = (fitted["prepare"].transform(part).to_numpy() for part in (X_train, X_test))
assert np.array_equal(plain_slem(scaled, Y_train, scaled_test), fitted.predict(X_test))

# %% [markdown]
# ## Which options matter?
#
# The estimator turns each choice in those lines into an option.
#
# | Stage | Options | Chapter |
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
# We try one change at a time, [cross-validated](glossary.md#cross-validation) on the same five
# folds. Each runs with five values of `random_state`, to tell an effect from the luck of the draw.

# %%
import warnings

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
by_change = {}
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "With a code of length")  # the published length loses labels
    for change in changes:
        name = ", ".join(f"{option}={value!r}" for option, value in change.items()) or "defaults"
        seeded = [pipeline(SLEMClassifier(**change, random_state=seed)) for seed in range(5)]
        by_change[name] = [cross_val_score(one, X, Y, cv=folds).mean() for one in seeded]
draw.options(by_change)

# %% [markdown]
# Most changes land in or near the grey band, within the luck of the draw. That includes `gamma1=0`,
# which drops the $\hat V$ term. The orthogonal code does best here, and does not depend on the seed
# at all.
#
# Four changes do real harm. The published code length loses labels (chapter 6). The linear
# [kernel](glossary.md#kernel) and a wide [bandwidth](glossary.md#bandwidth) make $h$ too stiff
# (chapter 8), and so does a small $\lambda$, which is a strong ridge penalty. A stiff $h$ gives
# unsure predictions, and LOMP reads those badly (chapter 7).
#
# What does "stiff" look like? Give the model only the two bill measurements, so that we can colour
# every point of the plane by the species and sex predicted there.

# %%
bills = ["bill_length_mm", "bill_depth_mm"]


def show_regions(lam):
    candidate = pipeline(SLEMClassifier(lam=lam, decoding="joint", random_state=0))
    labels = Y_train[["species", "sex"]]
    candidate.fit(X_train[bills], labels)
    seen = candidate.score(X_train[bills], labels)
    new = candidate.score(X_test[bills], Y_test[["species", "sex"]])
    title = f"lam = {lam:g}: exact match {seen:.2f} on training rows, {new:.2f} on test rows"
    draw.regions(candidate, X_train[bills], labels, title)


show_regions(1)

# %% [markdown]
# Each species has its part of the plane, with the males, who have the larger bills, up and to the
# right. Now move $\lambda$. Do the two scores in the title peak at the same value?

# %% tags=["slider", "nbval-ignore-output"]
from figures.slider import slider

slider(show_regions, "lam", [0.001, 0.01, 0.1, 1, 100, 10_000, 1_000_000], start=1)

# %% [markdown]
# They do not. With a tiny $\lambda$ the commonest answers swallow the rest. With a huge one the
# borders wriggle round single birds: the training score climbs and the test score falls, which is
# [overfitting](glossary.md#overfitting). So an option cannot be chosen by the training score.
#
# ## A grid search
#
# A [grid search](glossary.md#grid-search) cross-validates every combination of some options inside
# the training rows, and keeps the test rows for one last look. As `cv`, pass
# `KFold(5, shuffle=True)`. Shuffling matters when rows are sorted, as the penguins are by species.
# A `KFold` also works when some targets are text and others numbers, where scikit-learn cannot
# handle a plain `cv=5`.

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
draw.grid(pd.DataFrame(search.cv_results_))
print("best:", search.best_params_)
print(f"exact match in the search:    {search.best_score_:.2f}")
print(f"exact match on the test rows: {search.score(X_test, Y_test):.2f}")

# %% [markdown]
# With joint decoding the linear kernel trails by much less than before. Both non-linear kernels
# have a broad plateau, so the winning cell means little. Its score is the largest of twelve noisy
# numbers, and tends to flatter. The test score is the one to report, though with only 100 penguins
# it is noisy too.
#
# ## Adult
#
# Adult has the most rows of the paper's data sets, and an open licence. Its targets are a
# person's class of work, marital status, race and sex.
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
    "SLEM, marginal decoding": SLEMClassifier(decoding="marginal", random_state=0),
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
#
# ## Optional: the class itself
#
# What does the class add to the ten lines? It follows scikit-learn's three conventions. The
# constructor only stores its arguments, so that the estimator can be copied. `fit` stores what it
# learns in attributes that end in an underscore. And `predict` changes nothing.
#
# Its base class supplies the public `fit`, `predict` and `score`, which check the input and number
# the classes. Over half of the cell is documentation and options. Go straight to `_fit` and
# `_minimise_objective`, which hold the first seven of our lines, and `_predict`, which has the
# rest.


# %% tags=["export"]
class SLEMClassifier(MultiTargetClassifier):
    """Predict several multi-class targets by sparse label encoding (Jia and Zhang, ICML 2021).

    The defaults are the published method with two safeguards, a code that loses no training label
    and landmarks for large training sets. `n_components="published", n_landmarks=None` turns both
    off. Features should lie in about [0, 1], as `make_preprocessor` leaves them.

    Parameters
    ----------
    grouping, encoding, n_components, decoding
        How labels become codes and codes labels. See `SparseLabelEncoder`.
    kernel : {"linear+rbf", "linear", "rbf", "laplacian"}, default="linear+rbf"
        "linear" is the method of the authors' slides, "linear+rbf" that of their program.
    bandwidth : float or None, default=None
        The kernel's length scale. None measures one from the first 2,000 training rows.
    n_landmarks : int or None, default=2000
        A non-linear kernel is exact up to this many training rows. Above that it goes through this
        many random rows. None is always exact, and needs memory for 4 m² numbers.
    lam : float, default=1.0
        The weight of the loss against ‖W‖². Larger values fit the training rows more closely.
    gamma1 : float, default=1.0
        The weight of the sparse-recovery term. 0 leaves plain ridge regression.
    gamma2 : float or "auto", default="auto"
        The weight of the L1 penalty inside that term. "auto" is 2 / s.
    max_iter : int, default=50
        The most rounds of the alternation.
    tol : float, default=1e-3
        Stop when a round lowers the objective by at most this share of it.
    regressor : multi-output regressor or None, default=None
        Learns the codes in place of the joint objective. The options from `kernel` to `tol` must
        then keep their defaults.
    random_state : int, random generator or None, default=None
        Seeds A, the landmarks, and a `regressor` that has no seed of its own.

    Attributes
    ----------
    classes_ : list of q arrays, or one array for a 1-D y
        The sorted classes of each target.
    encoder_ : SparseLabelEncoder
        The fitted label code.
    objective_ : array of shape (n_iter_,)
        The objective after each round. Not with a `regressor`.
    n_iter_ : int
        The number of rounds. Not with a `regressor`.
    coef_, intercept_ : arrays of shapes (s', d) and (s',)
        The regression's Wᵀ and b. Only with the linear kernel.
    regressor_ : regressor
        The fitted copy of `regressor`, if there is one.

    Examples
    --------
    >>> X = [[0.0], [0.1], [0.9], [1.0]]
    >>> y = [["low", "no"], ["low", "no"], ["high", "yes"], ["high", "yes"]]
    >>> SLEMClassifier(random_state=0).fit(X, y).predict([[0.95]]).tolist()
    [['high', 'yes']]
    """

    _rules = SLEM_RULES

    def __init__(
        self,
        *,
        grouping: Any = "size",
        encoding: str = "gaussian",
        n_components: int | str = "auto",
        decoding: str = "lomp",
        kernel: str = "linear+rbf",
        bandwidth: float | None = None,
        n_landmarks: int | None = 2000,
        lam: float = 1.0,
        gamma1: float = 1.0,
        gamma2: float | str = "auto",
        max_iter: int = 50,
        tol: float = 1e-3,
        regressor: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.grouping = grouping
        self.encoding = encoding
        self.n_components = n_components
        self.decoding = decoding
        self.kernel = kernel
        self.bandwidth = bandwidth
        self.n_landmarks = n_landmarks
        self.lam = lam
        self.gamma1 = gamma1
        self.gamma2 = gamma2
        self.max_iter = max_iter
        self.tol = tol
        self.regressor = regressor
        self.random_state = random_state

    def _fit(self, X: Features, Y: Codes) -> None:
        if self.regressor is not None:
            check_regressor(self)
        warn_if_slow(self, Y, choose_groups(self.grouping, Y, self._targets.columns))
        self.encoder_ = SparseLabelEncoder(
            grouping=self.grouping,
            encoding=self.encoding,
            n_components=self.n_components,
            decoding=self.decoding,
            random_state=self.random_state,
        )
        Z = self.encoder_._fit_numbered(Y, self._targets)
        rng = generator(self.random_state)
        if self.regressor is None:
            self._minimise_objective(X, Z, rng)
        else:
            self.regressor_ = fit_regressor(self.regressor, X, Z, rng)

    def _minimise_objective(self, X: Features, Z: Matrix, rng: np.random.Generator) -> None:
        A = self.encoder_.matrix_
        self._kernel = kernel_for(X, self.kernel, self.bandwidth)
        alpha = ridge_weight(self.lam, self.gamma1)
        ridge, landmarks = choose_ridge(self._kernel, X, alpha, self.n_landmarks, rng)
        gamma2 = 2 / A.shape[1] if self.gamma2 == "auto" else float(self.gamma2)
        prices = {"lam": self.lam, "gamma1": self.gamma1, "gamma2": gamma2}
        fit, history = alternate(ridge, Z, A, **prices, max_iter=self.max_iter, tol=self.tol)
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

    def _predict(self, X: Features) -> Codes:
        blocks = row_blocks(X.shape[0], max(self.encoder_.matrix_.shape))
        return np.vstack([self.encoder_._decode(self._predict_codes(X[rows])) for rows in blocks])

    def decision_function(self, X: Features) -> Any:
        """Return each target's marginal scores, estimates of its class probabilities.

        A row of scores sums to 1 but may leave [0, 1]. `predict` follows the highest score only
        with `decoding="marginal"`.

        Returns
        -------
        list of q arrays of shape (n, K_j)
            Columns follow `classes_`. A 1-D y gets one array; if it has two classes, that array has
            shape (n,) and holds the second score less the first, as scikit-learn expects.
        """
        Z = self._predict_codes(self._checked(X))
        scores = self._targets.per_target(self.encoder_._marginal_scores(Z))
        if self._targets.flat and len(self.classes_) == 2:
            return scores[:, 1] - scores[:, 0]
        return scores


# %% [markdown]
# Check it with a pencil. Take two rows, $x = 0$ and $x = 1$, with the classes "no" and "yes". Use
# the linear kernel and $\gamma_1 = 0$, so that $\alpha = \frac12$. The score of "yes" is a ridge
# regression on 0 and 1. Both centred columns are $(-\frac12, \frac12)$, so equation 5.4 gives the
# slope $\frac12$, and equation 5.3 the intercept $\frac14$, whichever matrix is drawn.

# %%
pencil = SLEMClassifier(kernel="linear", gamma1=0).fit([[0], [1]], [["no"], ["yes"]])
print('scores of "yes":', pencil.decision_function([[0], [1]])[0][:, 1].round(3))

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
#
# ## What you learned
#
# - `SLEMClassifier` is a thin layer over the encoder, a ridge solver and the alternation.
# - Its defaults are the published method with two safeguards, and both can be turned off.
# - Put it in a pipeline with `make_preprocessor`, and give searches a `KFold` and one of `SCORERS`.
# - Vary `random_state` before you believe a small difference.
#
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
#
# ## Exercises
#
# **9.1** Which options make `SLEMClassifier` the same as one `RidgeClassifier` for each target?
# Check on the penguins.
#
# <details><summary>Answer</summary>
#
# The linear kernel, $\gamma_1 = 0$ and marginal decoding, by exercise 7.2. Equation 5.2 says that
# $\lambda = \frac12$ gives scikit-learn's default $\alpha = 1$.
#
# ```python
# from sklearn.linear_model import RidgeClassifier
#
# ours = pipeline(SLEMClassifier(kernel="linear", gamma1=0, lam=0.5, decoding="marginal"))
# theirs = pipeline(MultiOutputClassifier(RidgeClassifier()))
# print(np.array_equal(ours.fit(X, Y).predict(X), theirs.fit(X, Y).predict(X)))
# ```
#
# </details>
#
# **9.2** A linear model's `coef_` has one row for each entry of the code, which means nothing to a
# biologist. Use `decision_function` to find the measurement that most raises the score of "male".
#
# <details><summary>Answer</summary>
#
# The scores are linear in the scaled features, so subtract the score at the origin from the score
# at each unit vector. Body mass and bill depth lead.
#
# ```python
# linear = SLEMClassifier(kernel="linear", random_state=0)
# linear.fit(make_preprocessor().fit_transform(X.to_numpy()), Y)
# male = linear.decision_function(np.vstack([np.zeros(4), np.eye(4)]))[2][:, 1]
# print(pd.Series(male[1:] - male[0], X.columns).round(2))
# ```
#
# </details>
#
# **9.3** Why is `SLEMClassifier(regressor=KNeighborsRegressor(), lam=10)` an error, and not just
# allowed?
#
# <details><summary>Answer</summary>
#
# The regressor replaces the joint objective, so `lam` could have no effect. A grid search over it
# would run happily, find equal scores, and report a meaningless "best" value.
#
# </details>
#
# ## Further reading
#
# - L. Buitinck and others, "API design for machine learning software: experiences from the
#   scikit-learn project", ECML PKDD Workshop on Languages for Data Mining and Machine Learning,
#   2013. Why estimators follow the three conventions.
# - G. C. Cawley and N. L. C. Talbot, "On over-fitting in model selection and subsequent selection
#   bias in performance evaluation", *Journal of Machine Learning Research* 11, 2010. Why a search's
#   best score flatters.
# - F. Ding, M. Hardt, J. Miller and L. Schmidt, "Retiring Adult: new datasets for fair machine
#   learning", NeurIPS 2021. Where Adult came from, and its limits.
#
# ## Next
#
# SLEM works, but so did logistic regression. [Chapter 10](10_compared_methods.ipynb) begins to
# build the methods that the paper compares it with.
