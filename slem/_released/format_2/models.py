"""Fitted learners, as maps from rows (n, d) to scores (n, s)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from slem._core.blocks import row_blocks
from slem._core.types import Codes, Features, Matrix
from slem._released.format_2.scales import weigh_columns
from slem.tuning._layout import Layout
from slem.tuning._threads import in_threads

Model = Callable[[Features], Matrix]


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


@dataclass(frozen=True)
class KernelSum:
    """A kernel regression on weighted features, computed a block of rows at a time."""

    kernel: Callable[[Features, Features], Matrix]
    feature_weights: Matrix
    landmarks: Features  # with the weights applied
    B: Matrix
    b: Matrix

    def __call__(self, X: Features) -> Matrix:
        X = weigh_columns(X, self.feature_weights)
        blocks = row_blocks(X.shape[0], len(self.B), entries=2**18)  # these stay in the CPU cache
        return np.vstack([self.kernel(X[r], self.landmarks) @ self.B for r in blocks]) + self.b


@dataclass(frozen=True)
class OnColumns:
    """A model that looks at a few features."""

    columns: Codes
    model: Model

    def __call__(self, X: Features) -> Matrix:
        sparse_input = sparse.issparse(X)
        return self.model(X[:, self.columns].toarray() if sparse_input else X.take(self.columns, 1))


@dataclass(frozen=True)
class Classifier:
    """A user's fitted classifier, with a column for every class, also one that it never saw."""

    member: Any

    def __call__(self, X: Features) -> Matrix:
        estimator, labels = self.member.estimator, list(self.member.labels)
        found = np.asarray(estimator.predict_proba(X))
        if not np.isfinite(found).all():
            raise ValueError(f"The learner {estimator!r} gave probabilities that are not numbers.")
        scores = np.zeros((X.shape[0], len(labels)))
        scores[:, [labels.index(label) for label in estimator.classes_]] = found
        return scores


@dataclass(frozen=True)
class EachTarget:
    """A model for each of some targets. The other targets' scores are NaN."""

    models: Mapping[int, Model]
    layout: Layout

    def __call__(self, X: Features) -> Matrix:
        scores = np.full((X.shape[0], self.layout.width), np.nan)
        for target, model in self.models.items():
            scores[:, self.layout.block(target)] = model(X)
        return scores


def fit_each(
    fit: Callable[..., Model],
    X: Features,
    rows: Any,
    train: Codes,
    targets: Codes,
    rng: np.random.Generator,
    n_jobs: int | None = 1,
) -> EachTarget:
    """Call `fit(X, rows, target, rng)` for each target, on those rows of `train` that know it."""
    known = {j: train[rows.Y[train, j] >= 0] for j in targets if (rows.Y[train, j] >= 0).any()}
    seeds = rng.integers(2**31, size=rows.Y.shape[1])

    def fit_one(j: int) -> Model:
        rng = np.random.default_rng(seeds[j])
        at = rng.permutation(known[j])
        return fit(X[at], rows.only([j])[at], j, rng)

    fitted = in_threads(fit_one, known, n_jobs, len(train))
    return EachTarget(dict(zip(known, fitted, strict=True)), rows.layout)
