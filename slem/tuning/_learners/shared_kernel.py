"""One Laplacian kernel ridge regression for all the targets, tuned by leave-one-out error."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import linalg

from slem._core.types import Codes, Matrix
from slem.kernels import Kernel, default_bandwidth
from slem.tuning._folds import Fold
from slem.tuning._learners.base import Learner, Model, Task
from slem.tuning._learners.kernel_ridge import KernelSetting, fit_kernel_ridge
from slem.tuning._learners.shared_forest import feature_importances
from slem.tuning._rows import Rows
from slem.tuning._threads import in_threads

_MOST_ROWS = 40_000  # bounds the memory of rows times landmarks

# The search takes the cube of its rows. They come from the first fold.
_TRAINING_ROWS = 400
_VALIDATION_ROWS = 100
_BANDWIDTHS = 2.0 ** np.arange(-2, 3)  # as multiples of the median distance
_ALPHAS = np.logspace(-3, 2, 11)


class SharedKernel(Learner):
    """It finds smooth curved boundaries. A feature weighs as much as the trees used it."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.setting = task.shared(tune_kernel)
        self.shuffled = self.rng.permutation(len(task.rows))

    def fit_fold(self, fold: Fold) -> Model:
        return self._fit(self.shuffled[np.isin(self.shuffled, fold.train)], fold)

    def fit_all(self) -> Model:
        return self._fit(self.shuffled, None)

    def _fit(self, train: Codes, fold: Fold | None) -> Model:
        train = train[:_MOST_ROWS]
        setting = replace(self.setting, feature_weights=feature_importances(self.task, fold))
        return fit_kernel_ridge(self.X[train], self.task.rows[train], setting, self.task.n_jobs)


def tune_kernel(task: Task) -> KernelSetting:
    """Weigh the features as the trees do, then search a grid of bandwidths and ridge weights."""
    feature_weights = feature_importances(task, task.folds[0])
    rng = task.stream("kernel setting")
    train = rng.permutation(task.folds[0].train)[:_TRAINING_ROWS]
    validation = rng.permutation(task.folds[0].validation)[:_VALIDATION_ROWS]
    sample = np.append(train, validation)
    X = task.ranked[sample] * feature_weights
    rows = task.rows[sample].only(slice(len(task.classes)))
    V = rows.residuals(rows.prior)
    median = default_bandwidth("laplacian", X)
    K = Kernel("laplacian", median)(X, X)

    def errors_at(multiple: float) -> Matrix:
        return leave_out_errors(K ** (1 / multiple), V, _ALPHAS, rows)

    errors = np.array(in_threads(errors_at, _BANDWIDTHS, task.n_jobs, len(K)))
    best_bandwidth, best_alpha = np.unravel_index(errors.argmin(), errors.shape)
    kernel = Kernel("laplacian", float(_BANDWIDTHS[best_bandwidth] * median))
    return KernelSetting(kernel, float(_ALPHAS[best_alpha]), feature_weights)


def leave_out_errors(K: Matrix, V: Matrix, alphas: Matrix, rows: Rows) -> Matrix:
    """Return kernel ridge's mean squared error on each subject left out in turn, for each alpha.

    With G = (K + alpha I)⁻¹ and g = G1, the dual weights of a fit with an intercept are B = CV,
    where C = G - ggᵀ / 1ᵀg. Left out, the rows S of a subject would have the residuals
    (C[S, S])⁻¹ B[S]. One eigendecomposition of K (m, m) gives G for every alpha.
    """
    root = np.sqrt(rows.weights)  # a weighted fit is a plain one on rows scaled by this
    eigenvalues, Q = linalg.eigh(root[:, None] * K * root, driver="evd")
    subjects = [(S, Q[S]) for S in _subjects_by_size(rows.subjects)]
    V = root[:, None] * V
    Qt_V = Q.T @ V
    Qt_ones = Q.T @ root
    errors = np.zeros(len(alphas))
    for at, alpha in enumerate(alphas):
        shrink = 1 / (eigenvalues + alpha)
        g = Q @ (shrink * Qt_ones)
        g_total = g @ root
        B = Q @ (shrink[:, None] * Qt_V) - np.outer(g, g @ V) / g_total
        for S, Q_S in subjects:
            G_SS = (Q_S * shrink) @ Q_S.mT
            C_SS = G_SS - g[S][:, :, None] * g[S][:, None, :] / g_total
            errors[at] += np.sum((np.linalg.inv(C_SS) @ B[S]) ** 2)
    return errors / rows.weights.sum()


def _subjects_by_size(subjects: Codes) -> Iterator[Codes]:
    """For each size of subject, yield the rows of all such subjects, as (how many, size)."""
    order = np.argsort(subjects, kind="stable")
    _, starts, sizes = np.unique(subjects[order], return_index=True, return_counts=True)
    for size in np.unique(sizes):
        yield order[starts[sizes == size, None] + np.arange(size)]
