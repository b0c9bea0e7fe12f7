"""`SLEMClassifierCV`: its options and methods. It only wires the stages of a fit together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from tqdm.auto import tqdm

from slem._core.base import MultiTargetClassifier
from slem._core.dependence import find_dependence
from slem._core.labels import GAP, UNSEEN
from slem._core.options import SEED, generator
from slem._core.rows import refuse_other_order
from slem._core.threads import in_row_blocks, one_blas_thread
from slem._core.types import Codes, Features, Labels, Matrix, Seed
from slem.tuning._blend import fit_blend
from slem.tuning._chain.common_vectors import list_vectors, with_vector_targets
from slem.tuning._chain.fitting import fit_chain
from slem.tuning._decoding import Decoding
from slem.tuning._folds import (
    MOST_VALIDATION_ROWS,
    deal_folds,
    validation_rows,
    warn_of_single_episodes,
)
from slem.tuning._learners import BY_NAME, make_learners
from slem.tuning._learners.base import Learner, Task
from slem.tuning._learners.each_target import SEEDS
from slem.tuning._learners.shared_kernel import tune_kernel
from slem.tuning._model import JointModel
from slem.tuning._options import check_answers, require_tuning_memory, tuning_rules
from slem.tuning._race import race
from slem.tuning._ranges import Ranges
from slem.tuning._rows import Rows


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
    held_out_together_ : {"nothing", "copies", "near copies", "runs", "groups"}
        Which rows were kept in one fold: those found to depend on each other, or `fit`'s groups.
    decoding_ : {"joint", "marginal"}
        Whether `predict` takes the likeliest class vector, or decides each target by itself. For
        exact match it is "joint", unless that gained next to nothing on the held-out rows.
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

    _rules = tuning_rules(BY_NAME)
    # So that a Pipeline passes `given` on under metadata routing too.
    __metadata_request__predict: ClassVar = {"given": True}
    __metadata_request__predict_proba: ClassVar = {"given": True}

    def __init__(
        self,
        *,
        scoring: str = "exact_match",
        n_jobs: int | None = -1,
        verbose: bool | int = False,
        random_state: Seed = None,
        learners: str | Sequence[str | BaseEstimator] = "auto",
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
    def fit(  # type: ignore[override]
        self,
        X: Features,
        y: Labels,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Learn from features X (m, d) of any scale, and their targets y, (m, q) or (m,).

        `sample_weight` (m,) says how much each row counts, in any unit. Rows with one value of
        `groups` (m,), such as the visits of one patient, are held out together. Without it,
        copies, near copies and runs are found and held out together; `groups=range(m)` says that
        the rows are independent.
        """
        X, rows = self._check(X, y, sample_weight, groups)
        rng = generator(self.random_state)
        folds = deal_folds(rows, rng)
        warn_of_single_episodes(rows, folds, self._targets.columns)
        vectors = list_vectors(rows)
        classes = self._targets.classes
        seed = int(rng.integers(SEEDS))
        task = Task(X, with_vector_targets(rows, vectors), folds, classes, seed, self.n_jobs)

        entrants = make_learners(self.learners, task)
        learners, stacked = race(entrants, task, tqdm(folds, disable=not self.verbose))
        blend = fit_blend(learners, stacked, task.rows)
        chain, trials = fit_chain(rows, folds, stacked.log_p, vectors, rng)

        model = JointModel(blend, chain, shares=np.ones(rows.layout.width))
        if self.class_weight:
            model = replace(model, shares=self._filled(model, X, rows, rng).prior)
        decoding = Decoding(trials, rows[validation_rows(folds)], self.scoring)
        self.best_score_, self.decoding_, self._model = decoding.choose(
            model, rows, vectors, balanced=bool(self.class_weight)
        )
        self._ranges = Ranges.of(task.columns, len(rows))
        self._describe_chain()
        self._describe_kernel(task, learners, stacked.weights[:, : len(classes)].sum(axis=1))
        self.classes_ = self._targets.per_target(classes)
        return self

    def _check(
        self, X: Features, y: Labels, sample_weight: ArrayLike | None, groups: ArrayLike | None
    ) -> tuple[Features, Rows]:
        """Check the input, and give each row a subject."""
        keep_gaps = self.missing_targets == "keep"
        X, Y, weights, subjects = self._training_set(
            X, y, keep_gaps=keep_gaps, sample_weight=sample_weight, groups=groups
        )
        subjects, self.held_out_together_ = find_dependence(X, Y, subjects)
        if len(Y) == 1:  # holding out the only row would leave nothing
            return X[[0, 0]], Rows.of(Y[[0, 0]])
        require_tuning_memory(self._targets.class_counts, min(len(Y), MOST_VALIDATION_ROWS))
        return X, Rows.of(Y, weights, subjects)

    def _filled(self, model: JointModel, X: Features, rows: Rows, rng: np.random.Generator) -> Rows:
        """Fill the gaps by draws, since the known labels need not have the true class shares."""
        if (rows.Y != GAP).all():
            return rows
        uniforms = rng.random((len(rows), 1, rows.Y.shape[1]))
        (Y,) = in_row_blocks(model.draw, X, rows.Y, uniforms, n_jobs=self.n_jobs)
        return replace(rows, Y=Y[:, 0])

    def _describe_chain(self) -> None:
        self.groups_ = sorted(tuple(sorted(group.tolist())) for group in self._model.chain.groups)
        self.joint_weights_ = np.array([float(len(group) > 1) for group in self.groups_])

    def _describe_kernel(self, task: Task, learners: list[Learner], weights: Matrix) -> None:
        is_kernel = [type(learner) in BY_NAME["kernel"] for learner in learners]
        self.kernel_weight_ = float(weights[is_kernel].sum() / (weights.sum() or 1))
        self.bandwidth_ = self.alpha_ = np.nan
        self.feature_weights_ = np.full(self.n_features_in_, np.nan)
        if self.learners == "auto" or "kernel" in self.learners:
            setting = task.shared(tune_kernel)
            self.bandwidth_ = setting.kernel.bandwidth
            self.alpha_ = setting.alpha
            self.feature_weights_ = task.columns.widened(setting.feature_weights)

    def _read(self, X: Features, given: Labels) -> tuple[Features, Codes]:
        refuse_other_order(X=X, given=given)
        X = self._checked(X)
        self._ranges.warn_if_beyond(X, getattr(self, "feature_names_in_", None))
        if given is None:
            return X, np.full((X.shape[0], len(self._targets.classes)), GAP)
        return X, self._targets.encode_partial(given, X.shape[0])

    def predict(self, X: Features, given: Labels = None) -> Labels:
        """Predict every target of X (n, d), in the form that y had in `fit`.

        `given` holds labels that are already known, and they come back unchanged. It is shaped like
        y, with None, NaN or NA for the others; a DataFrame may leave out columns.
        """
        rows, known = self._read(X, given)
        decide = partial(self._model.decide, decoding=self.decoding_)
        (Y,) = in_row_blocks(decide, rows, known, n_jobs=self.n_jobs)
        return self._targets.decode(Y, like=X)

    def predict_proba(self, X: Features, given: Labels = None) -> Matrix | list[Matrix]:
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
        check_answers("k", k, known.size)
        rank = partial(self._model.likeliest, k=int(k))
        Y, p = in_row_blocks(rank, rows, known, n_jobs=self.n_jobs)
        return [self._targets.decode(Y[:, place], like=X) for place in range(k)], p

    def sample(
        self, X: Features, n: int = 1, given: Labels = None, random_state: Seed = None
    ) -> list[Labels]:
        """Return n random draws from the joint distribution, each shaped like `predict`'s answer.

        `given` is as in `predict`. `random_state` seeds these draws alone. For statistics with
        standard errors, fill gaps with `slem.decisions.impute`.
        """
        rows, known = self._read(X, given)
        check_answers("n", n, known.size)
        SEED.check("random_state", random_state)
        uniforms = generator(random_state).random((len(known), n, known.shape[1]))
        (Y,) = in_row_blocks(self._model.draw, rows, known, uniforms, n_jobs=self.n_jobs)
        return [self._targets.decode(Y[:, number], like=X) for number in range(n)]

    def log_likelihood(self, X: Features, y: Labels) -> Matrix:
        """Return the log probability of each row's known labels, (n,); -inf for an unseen class."""
        refuse_other_order(X=X, y=y)
        X, _ = self._read(X, None)
        Y = self._targets.encode_partial(y, X.shape[0], what="y", allow_unseen=True)
        _, logs = in_row_blocks(self._model.marginals, X, Y, n_jobs=self.n_jobs)
        return np.where((Y == UNSEEN).any(axis=1), -np.inf, logs)
