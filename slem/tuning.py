"""`SLEMClassifierCV` needs no settings. It deals folds, blends the learners that earn a weight,
and joins their probabilities into one distribution over class vectors.

Exported from notebooks/18_beyond_the_paper.py: edit that chapter, then run `make chapters`.
"""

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
