"""Softmax regression, with a ridge weight for each target."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from slem._core.types import Codes, Features, Matrix
from slem.tuning._descent import minimise
from slem.tuning._folds import Fold, validation_rows
from slem.tuning._layout import Layout
from slem.tuning._learners.base import Learner, Model, Task
from slem.tuning._rows import Rows
from slem.tuning._scales import LinearScale, Scale, SparseScale, dense_columns

_ALPHAS = 100 / 4.0 ** np.arange(9)  # ridge weights, from one that lets next to nothing through
_SEARCH_ROWS = 400  # validation rows; the blend makes up for a ridge weight that is a step off
_CLEAR_GAIN = 0.995  # a step must lower the loss to this share, or the search stops
_HEAVY_ALPHA = 5  # above this even a real signal gains little a step, so any gain will do
_TOLERANCE = 1e-3  # of the loss; below its noise
_FULL = 0.1  # a column with this share filled is quicker to multiply as an array
_LEAST_VARIANCE = 1e-6  # for a target with one class


@dataclass(frozen=True)
class Softmax:
    """A linear model's probabilities. The last row of W (d + 1, s) is the intercept."""

    W: Matrix
    layout: Layout

    def log_p(self, X: Features) -> Matrix:
        """Return the logarithms of the probabilities."""
        return self.layout.log_softmax(X @ self.W[:-1] + self.W[-1])

    def __call__(self, X: Features) -> Matrix:
        return np.exp(self.log_p(X))


class Design:
    """X with a column of ones, for products with coefficients (d + 1, s) and their gradient.

    A sparse table may have some full columns, such as an embedding beside words. BLAS multiplies
    those several times faster than a sparse product would.
    """

    def __init__(self, X: Features) -> None:
        m, d = X.shape
        is_full = X.getnnz(axis=0) >= _FULL * m if sparse.issparse(X) else np.ones(d, dtype=bool)
        self.full = np.append(np.flatnonzero(is_full), d)
        self.array = np.column_stack([dense_columns(X, self.full[:-1]), np.ones(m, X.dtype)])
        self.rest = (
            None if is_full.all() else X @ sparse.diags(~is_full, 0, (d, d + 1), dtype=X.dtype)
        )

    def times(self, W: Matrix) -> Matrix:
        """Return the scores (m, s)."""
        scores = self.array @ W[self.full]
        return scores if self.rest is None else scores + self.rest @ W

    def transposed_times(self, G: Matrix) -> Matrix:
        """Carry a derivative in the scores (m, s) back to the coefficients."""
        if self.rest is None:
            return self.array.T @ G
        product = self.rest.T @ G
        product[self.full] = self.array.T @ G
        return np.asarray(product)


def fit_softmax(X: Features, rows: Rows, alphas: Matrix, start: Matrix) -> Matrix:
    """Minimise the log loss plus alpha ‖W‖² / 2, for all the targets as one problem.

    X is float32. The descent begins at `start` (d + 1, s). The intercept has no penalty.
    """
    design = Design(X)
    ridge = rows.layout.spread(alphas).astype(np.float32)

    def objective(W: Matrix) -> tuple[float, Matrix]:
        log_p = rows.layout.log_softmax(design.times(W))
        gradient = ridge * W
        gradient[-1] = 0
        value = rows.total_loss(log_p) + float(np.vdot(gradient, W)) / 2
        gradient += design.transposed_times(rows.loss_gradient(log_p))
        return value, gradient

    squares = (X.power(2) if sparse.issparse(X) else X**2).T @ rows.weights
    variance = rows.prior * (1 - rows.prior) / 2 + _LEAST_VARIANCE
    totals = np.append(squares, rows.weights.sum())
    curvature: Matrix = np.outer(totals, variance).astype(np.float32)
    curvature[:-1] += ridge
    return minimise(objective, np.ascontiguousarray(start, np.float32), curvature, tol=_TOLERANCE)


class Linear(Learner):
    """Lower each target's ridge weight for as long as its out-of-fold loss falls."""

    softness = 0.003  # a softmax means even its small probabilities

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.layout = task.rows.layout
        self.search_folds = task.folds[: math.ceil(_SEARCH_ROWS / len(task.folds[0].validation))]
        self.alphas = np.full(len(self.layout.sizes), _ALPHAS[0])
        self.fold_W = [self._prior_only(fold) for fold in self.search_folds]
        self._search()

    def scaled_features(self) -> tuple[Scale, Features]:
        columns = self.task.all_columns
        scale = (SparseScale if columns.sparse else LinearScale)(columns, self.task.X)
        return scale, scale(self.task.X).astype(np.float32)

    def out_of_fold_scores(self, fold: Fold) -> Matrix:
        if fold.number < len(self.search_folds):
            W = self.fold_W[fold.number]
        else:
            # The descent stops early, so a start from another fold's fit would leak these labels.
            start = self._prior_only(fold)
            W = fit_softmax(self.X[fold.train], self.task.rows[fold.train], self.alphas, start)
        return Softmax(W, self.layout)(self.X[fold.validation])

    def fit_all(self) -> Model:
        """Keep the folds' ridge weight for each row, as the blend is calibrated to their scores."""
        alphas = self.alphas * len(self.task.rows) / len(self.task.folds[0].train)
        W = fit_softmax(self.X, self.task.rows, alphas, start=self.fold_W[0])
        return Softmax(W, self.layout)

    def _prior_only(self, fold: Fold) -> Matrix:
        W: Matrix = np.zeros((self.X.shape[1] + 1, self.layout.width), np.float32)
        W[-1] = np.log(self.task.rows[fold.train].prior)
        return W

    def _search(self) -> None:
        """Keep each target's best ridge weight in `alphas`, and its fits in `fold_W`."""
        least_loss = np.full(len(self.alphas), np.inf)
        searching = np.arange(len(self.alphas))
        for alpha in _ALPHAS:
            tried_W, loss = self._try(alpha, searching)
            is_better = loss < least_loss[searching]
            is_clearly_better = loss < _CLEAR_GAIN * least_loss[searching]

            improved = searching[is_better]
            self.alphas[improved] = alpha
            least_loss[improved] = loss[is_better]
            improved_columns = np.repeat(is_better, self.layout.sizes[searching])
            for W, tried in zip(self.fold_W, tried_W, strict=True):
                W[:, self.layout.columns(improved)] = tried[:, improved_columns]

            searching = searching[is_better if alpha > _HEAVY_ALPHA else is_clearly_better]
            if len(searching) == 0:
                break

    def _try(self, alpha: float, targets: Codes) -> tuple[list[Matrix], Matrix]:
        """Fit some targets in some folds. Return the fits, and each target's out-of-fold loss."""
        rows = self.task.rows.only(targets)
        alphas = np.full(len(targets), alpha)
        fits, log_p = [], []
        for fold in self.search_folds:
            start = self.fold_W[fold.number][:, self.layout.columns(targets)]
            fits.append(fit_softmax(self.X[fold.train], rows[fold.train], alphas, start))
            log_p.append(Softmax(fits[-1], rows.layout).log_p(self.X[fold.validation]))
        validation = rows[validation_rows(self.search_folds)]
        return fits, validation.losses(np.vstack(log_p)).sum(axis=0)
