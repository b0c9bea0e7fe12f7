"""A kernel for each target, with feature weights of its own (automatic relevance determination)."""

import numpy as np
from scipy import optimize

from slem._core.matrices import inverse_and_log_det
from slem._core.types import Features, Matrix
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
_JITTER = 1e-4  # a ridge that lets two rows be equal
_LEAST_MISFIT = 1e-9  # for a target with one class


class OwnKernels(PerTargetLearner):
    """On a small table, they find the few features on which a target depends smoothly."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.shared_setting = task.shared(tune_kernel)
        if len(task.rows) > _MOST_ROWS or len(task.classes) > _MOST_TARGETS:
            self.targets = self.targets[:0]

    def fit_target(
        self, X: Features, rows: Rows, target: int, fold: Fold | None, rng: np.random.Generator
    ) -> Model:
        importance = feature_importances(self.task, fold)
        columns = np.argsort(-importance, kind="stable")[:_MOST_FEATURES]
        first_weights = (importance[columns] + _LEAST_START) / self.shared_setting.kernel.bandwidth
        start = KernelSetting(Kernel("laplacian"), self.shared_setting.alpha, first_weights)
        X = X[:, columns]
        setting = likeliest_setting(X[:_SEARCH_ROWS], rows[:_SEARCH_ROWS], start)
        return OnColumns(columns, fit_kernel_ridge(X, rows, setting))


def likeliest_setting(X: Matrix, rows: Rows, start: KernelSetting) -> KernelSetting:
    """Move the feature weights and the ridge weight to raise one target's marginal likelihood.

    Kernel ridge is the mean of a Gaussian process, whose covariance is C = K + alpha I times a
    scale. With the best scale, the likelihood of the centred labels V has the negative logarithm
    (m log(VᵀC⁻¹V) + log det C) / 2 for each class but one.
    """
    m, d = X.shape
    differences = np.abs(X[:, None] - X).reshape(m * m, d)
    V = rows.residuals(rows.prior)
    half_classes = max(1, V.shape[1] - 1) / 2
    first_logs = np.log(np.append(start.feature_weights, start.alpha))

    def objective(logs: Matrix) -> tuple[float, Matrix]:
        feature_weights = np.exp(logs[:-1])
        noise = np.exp(logs[-1]) / rows.weights
        K = np.exp(-differences @ feature_weights.astype(X.dtype), dtype=float).reshape(m, m)
        inverse, log_det = inverse_and_log_det(K + np.diag(noise + _JITTER))
        B = inverse @ V
        misfit = np.vdot(B, V) + _LEAST_MISFIT
        value = half_classes * (m * np.log(misfit) + log_det)

        by_entry = half_classes * (inverse - m * B @ B.T / misfit)  # the gradient in C
        by_feature = -feature_weights * ((by_entry * K).ravel().astype(X.dtype) @ differences)
        by_alpha = noise @ by_entry.diagonal()
        shrinkage = _RIDGE * (logs - first_logs)
        return value + shrinkage @ shrinkage / (2 * _RIDGE), np.append(
            by_feature, by_alpha
        ) + shrinkage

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
