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
# # 18. Beyond the paper
#
# We have judges, learners and a chain. This chapter wires them into one estimator with nothing to
# tune. Then it goes back to the published method, changes it step by step, and asks: which changes
# mattered, and what is left of SLEM?
#
# **After this chapter you can**
#
# - use `SLEMClassifierCV`, and ask its distribution four kinds of question;
# - say which steps lifted the published method above a random forest;
# - report its results under the right name.
#
# We build `slem.tuning`:

# %% [markdown] tags=["synopsis"]
# `SLEMClassifierCV` needs no settings. It deals folds, blends the learners that earn a weight, and
# joins their probabilities into one distribution over class vectors.

# %% tags=["export"]
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from tqdm.auto import tqdm

from slem import learners
from slem._checks.labels import GAP, UNSEEN
from slem._checks.memory import require_tuning_memory
from slem._checks.options import TUNING_RULES, generator
from slem._checks.top import check_top
from slem._core.base import MultiTargetClassifier
from slem._core.types import Codes, Features, Labels, Matrix, Seed
from slem._numerics.threads import in_row_blocks, one_blas_thread
from slem.heldout import Rows, all_judges, deal_folds, find_copies
from slem.joint import Chain, common_vectors, fit_chain, likeliest, marginals
from slem.metrics import SCORERS

# %% [markdown]
# ## From a distribution to a decision
#
# One distribution serves every metric. For exact match, the best bet is the likeliest class vector.
# For the Hamming score it is each target's likeliest class, as in chapter 7. And if a rare class
# should count as much as a common one, divide by its share $\bar v_c$ first:
#
# $$ \hat y_j = \arg\max_c \; P(y_j = c \mid x) \,/\, \bar v_c \tag{18.1} $$
#
# A fitted model is a [blend](glossary.md#blend) and a [chain](glossary.md#chain-rule), and each
# question passes through both.


# %% tags=["export"]
def _decide(chain: Chain, log_p: Matrix, given: Codes, decoding: str, shares: Any) -> Codes:
    """Take the likeliest class vector, or each target's best for its share (equation 18.1)."""
    if decoding == "joint":
        return likeliest(chain, log_p, given, 1)[0][:, 0]
    merits = marginals(chain, log_p, given)[0] / shares
    return np.column_stack([block.argmax(axis=1) for block in chain.layout.split(merits)])


@dataclass(frozen=True)
class _Model:
    """A fitted blend and chain. Each question takes rows X, and the labels that are given."""

    blend: Callable[[Features], Matrix]
    chain: Chain
    shares: Any = 1.0

    def decide(self, X: Features, given: Codes, decoding: str) -> tuple[Codes]:
        return (_decide(self.chain, self.blend(X), given, decoding, self.shares),)

    def marginals(self, X: Features, given: Codes) -> tuple[Matrix, Matrix]:
        return marginals(self.chain, self.blend(X), given)

    def likeliest(self, X: Features, given: Codes, k: int) -> tuple[Codes, Matrix]:
        log_p = self.blend(X)
        Y, logs = likeliest(self.chain, log_p, given, k)
        if given.max() < 0:
            return Y, np.exp(logs)
        # P(given) may be an estimate, but it cannot be less than what we have already found.
        total = np.maximum(
            marginals(self.chain, log_p, given)[1], np.logaddexp.reduce(logs, axis=1)
        )
        return Y, np.exp(logs - total[:, None])


# %% [markdown]
# ## The estimator
#
# Read the body of `fit`. It is chapters 15, 16 and 17 in order, and the rest of the class only
# checks input and hands back labels. `best_score_` comes from the thirds of chapter 17, each
# predicted by a chain that never saw it.

# %% tags=["export"]
_NAMED: dict[str, list[Any]] = {
    "linear": [learners.linear],
    "kernel": [learners.shared_kernel, learners.own_kernels],
    "trees": [learners.shared_trees, learners.own_trees],
}


def _candidates(listed: Any) -> Iterator[Callable[[learners.Trial], learners.Audition]]:
    for one in _NAMED if isinstance(listed, str) else listed:
        yield from _NAMED[one] if isinstance(one, str) else [partial(learners.classifier, one)]


class SLEMClassifierCV(MultiTargetClassifier):
    """Predict several multi-class targets, with every setting chosen on held-out training rows.

    Several learners are blended, and a chain joins their probabilities into one distribution over
    class vectors, from which every method answers. This is not the published method: that is
    `SLEMClassifier`.

    Parameters
    ----------
    scoring : {"exact_match", "hamming_score", "sub_exact_match"}, default="exact_match"
        The metric that `predict` aims at. It changes neither `predict_proba` nor `score`.
    n_jobs : int or None, default=-1
        The number of threads; -1 is one a core. It does not change the result.
    verbose : bool or int, default=False
        Whether `fit` shows a progress bar.
    random_state : int, random generator or None, default=None
        Seeds the folds and the learners.
    learners : "auto" or list, default="auto"
        Any of "linear", "kernel", "trees" (together "auto") and classifiers with `predict_proba`.
    class_weight : "balanced" or None, default=None
        With "balanced", `predict` decides each target as if its classes were equally common.
    missing_targets : {"error", "keep"}, default="error"
        Whether to refuse gaps in y, or to learn from the labels that are known.

    Attributes
    ----------
    classes_ : list of q arrays, or one array for a 1-D y
        The sorted classes of each target.
    best_score_ : float
        `scoring` on the held-out rows. A guide: those rows also chose a few settings.
    decoding_ : {"joint", "marginal"}
        Whether `predict` takes the likeliest class vector, or decides each target by itself.
    groups_ : list of k tuples
        The positions of the targets that the chain links. Groups are independent, given X.
    joint_weights_ : array of shape (k,)
        1 for a group of linked targets, and 0 for a target on its own.
    kernel_weight_ : float
        The kernel's share of the blend, from 0 to 1.
    feature_weights_ : array of shape (d,)
        The weight of each scaled feature in the kernel, from 0 to 1.
    bandwidth_, alpha_ : float
        The kernel's length scale and ridge weight. These three are NaN if it was not listed.

    Examples
    --------
    >>> X = [[grams] for grams in range(0, 4000, 100)]
    >>> y = [["light", "no"]] * 20 + [["heavy", "yes"]] * 20
    >>> SLEMClassifierCV(random_state=0).fit(X, y).predict([[3250]]).tolist()
    [['heavy', 'yes']]
    """

    _rules = TUNING_RULES

    def __init__(
        self,
        *,
        scoring: str = "exact_match",
        n_jobs: int | None = -1,
        verbose: bool | int = False,
        random_state: Seed = None,
        learners: Any = "auto",
        class_weight: str | None = None,
        missing_targets: str = "error",
    ) -> None:
        self.scoring = scoring
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.random_state = random_state
        self.learners = learners
        self.class_weight = class_weight
        self.missing_targets = missing_targets

    @one_blas_thread()
    def fit(self, X: Features, y: Labels, sample_weight: Any = None, groups: Any = None) -> Self:  # type: ignore[override]
        """Learn from features X (m, d) of any scale, and their targets y, (m, q) or (m,).

        `sample_weight` (m,) says how much each row counts, in any unit. Rows with one value of
        `groups` (m,), such as the visits of one patient, are held out together.
        """
        X, Y, weights, groups = self._training_set(
            X,
            y,
            keep_gaps=self.missing_targets == "keep",
            sample_weight=sample_weight,
            groups=groups,
        )
        if len(Y) == 1:  # holding out the only row would leave nothing
            X, Y, groups = X[[0, 0]], Y[[0, 0]], None
        require_tuning_memory(self._targets.class_counts, min(len(Y), 6000))
        rng = generator(self.random_state)
        rows = Rows.of(Y, weights, find_copies(X, Y) if groups is None else groups)
        folds = deal_folds(rows, rng)
        vectors, with_vectors = common_vectors(rows)
        trial = learners.Trial(X, with_vectors, folds, rng, self._targets.classes, self.n_jobs)
        candidates = list(_candidates(self.learners))
        with tqdm(total=len(candidates) + 2, desc="Fitting", disable=not self.verbose) as bar:
            auditions = []
            for candidate in candidates:
                auditions.append(candidate(trial))
                bar.update()
            blend, omega, log_p = learners.blend(trial, auditions)
            bar.update()
            chain, held_out = fit_chain(with_vectors, folds, log_p, vectors)
            self._model = _Model(blend, chain, rows.prior if self.class_weight else 1.0)
            self._choose_decoding(rows[all_judges(folds)], held_out)
            bar.update()
        self._describe(trial, candidates, omega[:, : Y.shape[1]].sum(axis=1))
        self.classes_ = self._targets.per_target(self._targets.classes)
        return self

    def _choose_decoding(self, judged: Rows, held_out: list[tuple[Codes, Chain, Matrix]]) -> None:
        def score(decoding: str) -> float:
            Y = np.full(judged.Y.shape, GAP)
            for at, chain, log_p in held_out:
                Y[at] = _decide(chain, log_p, Y[at], decoding, self._model.shares)
            truth = np.where(judged.Y == GAP, np.nan, judged.Y)
            return SCORERS[self.scoring].metric(truth, Y, sample_weight=judged.weights)

        suited = {"exact_match": ["joint"], "hamming_score": ["marginal"]}
        options = (
            ["marginal"] if self.class_weight else suited.get(self.scoring, ["marginal", "joint"])
        )
        self.best_score_, self.decoding_ = max((score(option), option) for option in options)

    def _describe(self, trial: learners.Trial, candidates: list[Any], weights: Matrix) -> None:
        self.groups_ = sorted(tuple(sorted(group.tolist())) for group in self._model.chain.groups)
        self.joint_weights_ = np.array([float(len(group) > 1) for group in self.groups_])
        self.kernel_weight_, self.bandwidth_, self.alpha_ = 0.0, np.nan, np.nan
        self.feature_weights_ = np.full(self.n_features_in_, np.nan)
        if kernels := [at for at, one in enumerate(candidates) if one in _NAMED["kernel"]]:
            kernel, self.alpha_, feature_weights = trial.setting
            self.kernel_weight_ = float(weights[kernels].sum() / (weights.sum() or 1))
            self.bandwidth_ = kernel.bandwidth
            self.feature_weights_ = trial.ranked[0].columns.widened(feature_weights)

    def _read(self, X: Features, given: Labels) -> tuple[Features, Codes]:
        X = self._checked(X)
        if given is None:
            return X, np.full((X.shape[0], len(self._targets.classes)), GAP)
        return X, self._targets.encode_partial(given, X.shape[0])

    def predict(self, X: Features, given: Labels = None) -> Labels:
        """Predict every target of X (n, d), in the form that y had in `fit`.

        `given` holds labels that are already known, and they come back unchanged. It is shaped like
        y, with None, NaN or NA for the others; a DataFrame may leave out columns.
        """
        rows, known = self._read(X, given)
        (Y,) = in_row_blocks(self._model.decide, rows, known, self.decoding_, n_jobs=self.n_jobs)
        return self._targets.decode(Y, like=X)

    def predict_proba(self, X: Features, given: Labels = None) -> Any:
        """Return each target's class probabilities: a list of q arrays (n, K), or one for a 1-D y.

        Columns follow `classes_`. `given` is as in `predict`.
        """
        X, known = self._read(X, given)
        p, _ = in_row_blocks(self._model.marginals, X, known, n_jobs=self.n_jobs)
        return self._targets.per_target(self._model.chain.layout.split(p))

    def predict_top(
        self, X: Features, k: int = 3, given: Labels = None
    ) -> tuple[list[Labels], Matrix]:
        """Return the k likeliest class vectors of each row, best first, and their probabilities.

        They are k predictions shaped like `predict`'s, and an array (n, k). Where fewer than k
        vectors are possible, the best is repeated with probability 0. `given` is as in `predict`.
        """
        rows, known = self._read(X, given)
        check_top(k, known.size)
        Y, p = in_row_blocks(self._model.likeliest, rows, known, int(k), n_jobs=self.n_jobs)
        return [self._targets.decode(Y[:, rank], like=X) for rank in range(k)], p

    def log_likelihood(self, X: Features, y: Labels) -> Matrix:
        """Return the log probability of each row's known labels, (n,); -inf for an unseen class."""
        X = self._checked(X)
        Y = self._targets.encode_partial(y, X.shape[0], what="y", allow_unseen=True)
        _, logs = in_row_blocks(self._model.marginals, X, Y, n_jobs=self.n_jobs)
        return np.where((Y == UNSEEN).any(axis=1), -np.inf, logs)


# %% [markdown]
# ## Two tables to climb on
#
# A change that helps on one table may be useless on another, so we measure each on two. Adult is
# real, noisy, and mostly one-hot columns. The second is made up, to have what Adult lacks: sharp
# edges, a feature with a long tail, and eight features that mean nothing. Its targets 1 and 2 share
# a hidden cause, so they stay dependent even when the features are known.

# %%
import pandas as pd

from figures import tuning as figures
from slem import SLEMClassifier, exact_match, hamming_score, make_preprocessor
from slem.datasets import load_adult

rng = np.random.default_rng(0)
x, hidden = rng.random((7500, 12)), rng.normal(scale=0.2, size=7500)
Y_board = np.column_stack(
    [
        (np.floor(3 * x[:, 0]) + np.floor(2 * x[:, 1])).astype(int) % 2,
        np.digitize(x[:, 2] + hidden, [0.35, 0.65]),
        np.digitize(x[:, 3] + hidden, [0.35, 0.65]),
        np.digitize(x[:, 0] * x[:, 3], [0.1, 0.25, 0.5]),
    ]
)
x[:, 2] = np.exp(12 * x[:, 2])
figures.chessboard(x[:1500], Y_board[:1500])

# %% [markdown]
# Target 0 is a chessboard in two features. Target 1 follows feature 2, whose few large values crowd
# the rest against the axis. The right panel shows two of the useless features.
#
# Each table gives 1,500 rows to train on and 6,000 to test on. The test rows only keep the score.


# %%
def split(X, Y):
    X = np.asarray(make_preprocessor().fit(X[:1500]).transform(X))
    return X[:1500], Y[:1500], X[1500:], Y[1500:]


X_adult, Y_adult = (part.sample(7500, random_state=0) for part in load_adult(return_X_y=True))
Y_adult = np.column_stack([pd.factorize(Y_adult[name], sort=True)[0] for name in Y_adult])
tables, steps = {"Adult": split(X_adult, Y_adult), "Chessboard": split(x, Y_board)}, {}


def measure(step, predict):
    """`predict(name, X, Y, X_test)` gives two predictions, one for each metric."""
    steps[step] = {}
    for name, (X, Y, X_test, Y_test) in tables.items():
        for_hamming, for_exact = predict(name, X, Y, X_test)
        steps[step][name, "Hamming score"] = hamming_score(Y_test, for_hamming)
        steps[step][name, "exact match"] = exact_match(Y_test, for_exact)


# %% [markdown]
# ## The climb
#
# The first four steps need only the options of `SLEMClassifier`.
#
# 1. **An orthonormal code.** LOMP starts from $A^\top \hat z$, which is about $A^\top A\, p$: the class probabilities, mixed up by a random matrix. With $A^\top A = I$ nothing is mixed.
# 2. **No $\hat V$ term.** Chapter 13 found that it changes little, and the alternation goes with it.
# 3. **Decoding to suit the metric**, as above.
# 4. **The Laplacian kernel**, whose sharp peak can follow an edge.

# %%
from sklearn.ensemble import RandomForestClassifier

forest, options = RandomForestClassifier(random_state=0), {"random_state": 0}
measure("random forest", lambda _, X, Y, X_test: [forest.fit(X, Y).predict(X_test)] * 2)


def published(decodings, _, X, Y, X_test):
    answers = {
        d: SLEMClassifier(**options, decoding=d).fit(X, Y).predict(X_test) for d in set(decodings)
    }
    return [answers[d] for d in decodings]


for step, change, decodings in [
    ("SLEMClassifier()", {}, ["lomp"] * 2),
    ("orthonormal code", {"encoding": "orthogonal"}, ["lomp"] * 2),
    ("no V̂ term", {"gamma1": 0}, ["lomp"] * 2),
    ("decode to the metric", {}, ["marginal", "joint"]),
    ("Laplacian kernel", {"kernel": "laplacian"}, ["marginal", "joint"]),
]:
    options |= change
    measure(step, partial(published, decodings))

# %% [markdown]
# The last three steps are this part of the course: a kernel that is tuned, weighted and calibrated
# on held-out rows; the other learners; and the likeliest vector of the chain. Until that last step,
# we take each target's likeliest class from `predict_proba`. Before you run the cell: which metric
# will that hurt?


# %%
def each_alone(model, X_test):
    return np.column_stack([p.argmax(axis=1) for p in model.predict_proba(X_test)])


def with_learners(listed, name, X, Y, X_test):
    fitted[name] = SLEMClassifierCV(learners=listed, random_state=0).fit(X, Y)
    return [each_alone(fitted[name], X_test)] * 2


def likeliest_vector(name, X, Y, X_test):
    return each_alone(fitted[name], X_test), fitted[name].predict(X_test)


fitted = {}
for step, listed in [("tuned kernel, no pairs", ["kernel"]), ("all the learners", "auto")]:
    measure(step, partial(with_learners, listed))
measure("the likeliest vector", likeliest_vector)
climb = pd.DataFrame(steps).T
figures.ladder(climb.drop("random forest"), climb.loc["random forest"])
print(f"standard error of a score near 0.5 on 6,000 rows: {np.sqrt(0.25 / 6000):.3f}")

# %% [markdown]
# Read each panel from the top. An arrow starts where the last one ended, and the dashed line is the
# forest. Steps smaller than the standard error may be luck.
#
# - The large gains came from the **regression**: the Laplacian kernel on both tables, and on the
#   chessboard its tuning and feature weights. The other learners help on Adult, and add little on
#   the chessboard.
# - The orthonormal code and marginal decoding only remove handicaps, and the $\hat V$ term was not
#   missed.
# - The tuned kernel's step changes several things, and among them it gives up joint decoding of
#   pairs. On Adult exact match falls there. The other learners and the likeliest vector together
#   more than win that back. The likeliest vector helps on the chessboard too.
#
# ## Asking the distribution
#
# | Question | Method |
# |---|---|
# | What is the best bet? | `predict` |
# | How likely is each class? | `predict_proba` |
# | Which class vectors are likeliest? | `predict_top` |
# | How likely are these labels? | `log_likelihood` |
#
# A ranked list is useful only if its probabilities can be believed. On Adult's test rows, compare
# what `predict_top` claims with how often it is right.

# %%
model, (_, _, X_test, Y_test) = fitted["Adult"], tables["Adult"]
answers, p = model.predict_top(X_test, k=5)
hits = np.column_stack([(answer == Y_test).all(axis=1) for answer in answers])
for k in (1, 5):
    print(
        f"top {k}: claims {p[:, :k].sum(axis=1).mean():.2f}, holds {hits[:, :k].any(axis=1).mean():.2f}"
    )

# %% [markdown]
# The claims are close, and if anything a little modest.
#
# `given` takes labels that are already known. Here we hide one target at a time, and tell the model
# the other three. `log_likelihood` scores labels as they stand, so a very low value points to a row
# worth checking.

# %%
told = [
    model.predict(X_test, given=np.where(np.arange(4) == j, np.nan, Y_test))[:, j] for j in range(4)
]
print(f"right from x alone: {hamming_score(Y_test, each_alone(model, X_test)):.2f}")
print(f"given the other three: {hamming_score(Y_test, np.column_stack(told)):.2f}")
for name, labels in [("their own", Y_test), ("the next row's", np.roll(Y_test, -1, axis=0))]:
    print(
        f"median log likelihood of {name} labels: {np.median(model.log_likelihood(X_test, labels)):.0f}"
    )

# %% [markdown]
# ## On eleven data sets
#
# Two tables, one of them built for the purpose, prove little. Here are the stored ten-fold results
# on every data set of chapter 13, read from a file. The estimator is told which metric is wanted.
# Beside it stand two more peers, each with one model a target: boosting with 50 rounds, and
# logistic regression.

# %%
from slem.evaluation import win_tie_loss

stored, gaps, counts = pd.read_csv("../data/results/folds.csv"), {}, {}
for title, metric, ours in [
    ("Hamming score", "hamming_score", "SLEM-CV Hamming"),
    ("exact match", "exact_match", "SLEM-CV exact"),
]:
    names = {ours: "SLEMClassifierCV", "Boosting": "boosting", "Logistic": "logistic regression"}
    counts[title] = win_tie_loss(stored, ours, ["Forest", "Boosting", "Logistic", "SLEM"]).loc[
        metric
    ]
    means = stored.pivot_table(metric, index="dataset", columns="model")
    gaps[title] = means[list(names)].sub(means["Forest"], axis=0).rename(columns=names)
figures.against_forest(gaps)
pd.DataFrame(counts)

# %% [markdown]
# A mark to the right of the dashed line beats the forest. Each peer has sets on which it falls far
# behind, and the estimator is at or near the front on most. The table counts its wins, ties and
# losses by chapter 12's paired t-test, which is optimistic. Its one loss is a narrow one, to the
# forest on Rf1. These sets were also among those on which we tried out the design, so your own data
# are the fairer test.
#
# ## What is left of SLEM
#
# | In the paper | At the top of the climb |
# |---|---|
# | Pairs, chosen by size | A chain over all the targets, and one group for the common class vectors |
# | One-hot blocks, learned by regression | **The same**, in the kernel and the trees |
# | A random code $z = Av$ | Gone from the model; a tree uses one to choose its splits |
# | The $\hat V$ term | Gone |
# | A kernel, in the authors' program | Another kernel, tuned, and blended with other learners |
# | LOMP | Gone: a search for the likeliest vector |
#
# Little is left but the one-hot blocks and the regression on them. The compressed sensing, which is
# the paper's own idea, is not there. Recovery from a short code pays when $s$ is too large to
# regress on, and none of our tables is like that. If you report a result of `SLEMClassifierCV`, do
# not call it the method of Jia and Zhang.
#
# ## Where it fails
#
# `best_score_` is a forecast, and can be wrong in both directions. The judges' models saw only part
# of the rows, which makes it low. The judges also made the choices, which makes it high, most of
# all on small tables. And it assumes that new rows are like the old: it knows nothing of next year,
# or of another hospital.
#
# The estimator also takes longer to fit than a forest. Its kernel and trees look at a limited
# number of rows, so on millions of rows boosting may do better. List it among the `learners`, and
# let the judges decide.
#
# ## What you learned
#
# - The estimator is a thin layer: deal folds, blend, chain, decide.
# - Most of the gain over the published method came from a better regression. The chain adds exact
#   match, and answers new questions.
# - The paper's one-hot frame stays; its sparse recovery does not.
#
# ## Quick questions
#
# **Q18.1** You fit twice with one seed, changing only `scoring`. What can differ?
#
# <details class="choice"><summary>The answers of predict</summary>
#
# **Right.** The metric only picks how to decide from the distribution.
#
# </details>
#
# <details class="choice"><summary>The answers of predict_proba</summary>
#
# **Wrong.** The distribution is fitted by log loss, whatever the metric.
#
# </details>
#
# <details class="choice"><summary>Which learners are kept</summary>
#
# **Wrong.** They too are chosen by log loss.
#
# </details>
#
# **Q18.2** Which figure belongs in a paper?
#
# <details class="choice"><summary>best_score_</summary>
#
# **Wrong.** Its rows also made the estimator's choices, and rivals have no such figure to compare.
#
# </details>
#
# <details class="choice"><summary>score on the training rows</summary>
#
# **Wrong.** The final model has seen those rows.
#
# </details>
#
# <details class="choice"><summary>The estimator's score under cross-validation</summary>
#
# **Right.** Then every choice is made again without the test rows.
#
# </details>
#
# **Q18.3** The estimator beats a forest on your data. What have you shown about sparse label
# encoding?
#
# <details class="choice"><summary>That it works</summary>
#
# **Wrong.** The estimator does not decode a sparse code.
#
# </details>
#
# <details class="choice"><summary>Nothing</summary>
#
# **Right.** For that, compare SLEMClassifier with the controls of chapter 13.
#
# </details>
#
# <details class="choice"><summary>That it does not work</summary>
#
# **Wrong.** This result says nothing either way.
#
# </details>
#
# ## Exercises
#
# **18.1** Calibrated probabilities let a model decline to answer. On Adult's test rows, predict the
# last target only where its top probability is at least 0.9. What accuracy do you expect there?
#
# <details><summary>Answer</summary>
#
# If the probabilities are honest, the accuracy is their mean over those rows, which is above 0.9.
#
# ```python
# p = model.predict_proba(X_test)[-1]
# sure, right = p.max(axis=1) >= 0.9, p.argmax(axis=1) == Y_test[:, -1]
# print(f"answers {sure.mean():.2f}, claims {p[sure].max(axis=1).mean():.2f}, gets {right[sure].mean():.2f}")
# ```
#
# </details>
#
# **18.2** You are told the chessboard's target 1. Which other target's probabilities should move
# the most? Check it.
#
# <details><summary>Answer</summary>
#
# Those of target 2, which shares the hidden cause. Targets 0 and 3 follow from the features alone,
# so a surprise in target 1 says nothing about them.
#
# ```python
# board, (_, _, X_new, Y_new) = fitted["Chessboard"], tables["Chessboard"]
# before, after = (board.predict_proba(X_new, g) for g in (None, np.where(np.arange(4) == 1, Y_new, np.nan)))
# print({j: round(float(np.abs(after[j] - before[j]).mean()), 2) for j in (0, 2, 3)})
# ```
#
# </details>
#
# ## Further reading
#
# - Grinsztajn, Oyallon and Varoquaux, "Why do tree-based models still outperform deep learning on
#   typical tabular data?", NeurIPS 2022. On useless features and sharp edges.
# - Dembczyński, Cheng and Hüllermeier, "Bayes optimal multilabel classification via probabilistic
#   classifier chains", ICML 2010. Why each metric wants its own decision.
#
# ## Next
#
# Our tables have been tidy. [Chapter 19](19_real_tables.ipynb) meets gaps, weights, repeated
# subjects and text.
