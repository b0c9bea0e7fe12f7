"""One Laplacian kernel ridge regression for all the targets, tuned by leave-one-out error."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from slem._core.types import Codes, Matrix
from slem.kernels import Kernel, default_bandwidth
from slem.tuning._folds import Fold, validation_rows
from slem.tuning._learners.base import Learner, Model, Task
from slem.tuning._learners.kernel_ridge import KernelSetting, fit_kernel_ridge
from slem.tuning._learners.shared_forest import feature_importances
from slem.tuning._rows import Rows

_MOST_ROWS = 40_000  # bounds the memory of rows times landmarks

_SEARCH_ROWS = 400  # the search takes the cube of their number
_ROWS_TO_TRUST = 200  # times the root of the number of features; see `_feature_weights`
_BANDWIDTHS = 2.0 ** np.arange(-2, 3)  # as multiples of the median distance
_ALPHAS = np.logspace(-2, 1.5, 8)


class SharedKernel(Learner):
    """It finds smooth curved boundaries. A feature weighs as much as the trees used it."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        validation = validation_rows(task.folds)
        others = self.rng.permutation(np.delete(np.arange(len(task.rows)), validation))
        train = np.append(others[: max(0, _MOST_ROWS - len(validation))], validation)
        sizes = [len(fold.validation) for fold in task.folds]
        self.model, scores = fit_kernel_ridge(
            self.X[train], task.rows[train], task.shared(tune_kernel), sizes, task.n_jobs
        )
        self.scores = np.split(scores, np.cumsum(sizes)[:-1])

    def out_of_fold_scores(self, fold: Fold) -> Matrix:
        return self.scores[fold.number]

    def fit_all(self) -> Model:
        return self.model


def _feature_weights(task: Task) -> Matrix:
    """Shrink the features' importances in the first fold's trees towards their mean.

    One kernel serves all the folds, and those trees saw the other folds' validation rows. On m
    rows and d features of noise, that lets the scores correlate with the labels, by a few times
    √d / m. The shrinkage holds that to about 0.03, and leaves a long table's weights alone.
    """
    importances = feature_importances(task, task.folds[0])
    trust = min(1, len(task.rows) / (_ROWS_TO_TRUST * len(importances) ** 0.5))
    return np.asarray(trust * importances + (1 - trust) * importances.mean())


def tune_kernel(task: Task) -> KernelSetting:
    """Weigh the features as the trees do, then search a grid of bandwidths and ridge weights."""
    feature_weights = _feature_weights(task)
    sample = task.stream("kernel setting").permutation(len(task.rows))[:_SEARCH_ROWS]
    X = task.ranked[sample] * feature_weights
    rows = task.rows[sample].only(slice(len(task.classes)))
    V = rows.residuals(rows.prior)
    median = default_bandwidth("laplacian", X)
    K = Kernel("laplacian", median)(X, X)
    errors = np.array([leave_out_errors(K ** (1 / b), V, _ALPHAS, rows) for b in _BANDWIDTHS])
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
    eigenvalues, Q = linalg.eigh((root[:, None] * K * root).astype(np.float32), driver="evd")
    Q = Q.astype(float)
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
