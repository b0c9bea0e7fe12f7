"""A kernel for each target, with feature weights of its own (automatic relevance determination)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import geometric_mean

import numpy as np
from scipy import linalg, optimize

from slem._core.types import Codes, Features, Matrix
from slem.kernels import Kernel
from slem.tuning._folds import Fold
from slem.tuning._learners.base import Model, Task
from slem.tuning._learners.each_target import OnColumns, PerTargetLearner
from slem.tuning._learners.kernel_ridge import KernelSetting, fit_kernel_ridge
from slem.tuning._learners.shared_forest import feature_importances
from slem.tuning._learners.shared_kernel import tune_kernel
from slem.tuning._rows import Rows

# On a larger table this learner is slow, and the others catch up.
_MOST_ROWS = 1500
_MOST_TARGETS = 12

_MOST_FEATURES = 24
_LEAST_START = 0.01  # of a feature's weight, whose logarithm is searched
_SEARCH_ROWS = 200  # each step takes the cube of their number
_SEARCH_STEPS = 5
_SEARCH_RANGE = (-6, 5)  # how far each logarithm may move
_RIDGE = 0.5  # a prior with standard deviation √2 on each logarithm
_JITTER = 1e-3  # a ridge that lets two rows be equal, in single precision
_LEAST_MISFIT = 1e-9  # for a target with one class


class OwnKernels(PerTargetLearner):
    """On a small table, they find the few features on which a target depends smoothly.

    Each fold searches for its setting on a sample of its rows. The final fit takes their mean,
    which rests on more rows than one search could afford.
    """

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.shared_setting = task.shared(tune_kernel)
        self.found: dict[int, list[KernelSetting]] = defaultdict(list)
        if len(task.rows) > _MOST_ROWS or len(task.classes) > _MOST_TARGETS:
            self.targets = self.targets[:0]

    def fit_target(
        self, X: Features, rows: Rows, target: int, fold: Fold | None, rng: np.random.Generator
    ) -> Model:
        found = self.found[target]
        if fold or not found:
            found.append(self._search(X[:_SEARCH_ROWS], rows[:_SEARCH_ROWS], fold))
        setting = _mean(found) if fold is None else found[-1]
        columns = _heaviest(setting.feature_weights)
        setting = replace(setting, feature_weights=setting.feature_weights[columns])
        model, _ = fit_kernel_ridge(X[:, columns], rows, setting)
        return OnColumns(columns, model)

    def _search(self, X: Matrix, rows: Rows, fold: Fold | None) -> KernelSetting:
        """Tune the weights of the features that the trees used most. The others get 0."""
        importance = feature_importances(self.task, fold)
        columns = _heaviest(importance)
        first_weights = (importance[columns] + _LEAST_START) / self.shared_setting.kernel.bandwidth
        start = KernelSetting(Kernel("laplacian"), self.shared_setting.alpha, first_weights)
        best = likeliest_setting(X[:, columns], rows, start)
        feature_weights = np.zeros(X.shape[1])
        feature_weights[columns] = best.feature_weights
        return replace(best, feature_weights=feature_weights)


def _heaviest(weights: Matrix) -> Codes:
    return np.argsort(-weights, kind="stable")[:_MOST_FEATURES]


def _mean(settings: Sequence[KernelSetting]) -> KernelSetting:
    alpha = geometric_mean(setting.alpha for setting in settings)
    feature_weights = np.mean([setting.feature_weights for setting in settings], axis=0)
    return KernelSetting(settings[0].kernel, alpha, feature_weights)


def likeliest_setting(X: Matrix, rows: Rows, start: KernelSetting) -> KernelSetting:
    """Move the feature weights and the ridge weight to raise one target's marginal likelihood.

    Kernel ridge is the mean of a Gaussian process, whose covariance is C = K + alpha I times a
    scale. With the best scale, the likelihood of the centred labels V has the negative logarithm
    (m log(VᵀC⁻¹V) + log det C) / 2 for each class but one.
    """
    m, d = X.shape
    differences = np.abs(X[:, None] - X).reshape(m * m, d)
    V = rows.residuals(rows.prior).astype(X.dtype)
    half_classes = max(1, V.shape[1] - 1) / 2
    first_logs = np.log(np.append(start.feature_weights, start.alpha))

    def objective(logs: Matrix) -> tuple[float, Matrix]:
        feature_weights = np.exp(logs[:-1])
        noise = np.exp(logs[-1]) / rows.weights
        K = np.exp(differences @ -feature_weights.astype(X.dtype)).reshape(m, m)
        inverse, log_det = _inverse_and_log_det(K + np.diag((noise + _JITTER).astype(X.dtype)))
        B = inverse @ V
        misfit = float(np.vdot(B, V)) + _LEAST_MISFIT
        value = half_classes * (m * np.log(misfit) + log_det)

        by_entry = half_classes * (inverse - m * B @ B.T / misfit)  # the gradient in C
        by_feature = -feature_weights * ((by_entry * K).ravel() @ differences)
        by_alpha = noise @ by_entry.diagonal()
        shrinkage = _RIDGE * (logs - first_logs)
        gradient = np.append(by_feature, by_alpha) + shrinkage
        return value + shrinkage @ shrinkage / (2 * _RIDGE), gradient

    found = optimize.minimize(
        objective,
        first_logs,
        jac=True,
        method="L-BFGS-B",
        bounds=optimize.Bounds(*(first_logs + reach for reach in _SEARCH_RANGE)),
        options={"maxiter": _SEARCH_STEPS},
    )
    best = np.exp(found.x)
    return KernelSetting(start.kernel, best[-1], best[:-1])


def _inverse_and_log_det(A: Matrix) -> tuple[Matrix, float]:
    """Return the inverse of a positive definite matrix, and the logarithm of its determinant."""
    lower = linalg.cholesky(A, lower=True, check_finite=False)
    root, _ = linalg.get_lapack_funcs("trtri", [lower])(lower, lower=True)
    return root.T @ root, 2 * float(np.log(lower.diagonal(), dtype=float).sum())
