"""Build a learner's model from one model for each target."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from slem._core.types import Codes, Features, Matrix
from slem.tuning._layout import Layout
from slem.tuning._learners.base import Model
from slem.tuning._rows import Rows
from slem.tuning._scales import dense_columns
from slem.tuning._threads import in_threads

SEEDS = 2**31  # scikit-learn takes a seed below this
# From shuffled features, their labels of one target, that target's number and a random stream.
FitOne = Callable[[Features, Rows, int, np.random.Generator], Model]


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


@dataclass(frozen=True)
class OnColumns:
    """A model that looks at a few features."""

    columns: Codes
    model: Model

    def __call__(self, X: Features) -> Matrix:
        return self.model(dense_columns(X, self.columns))


def fit_each(
    fit_one: FitOne,
    X: Features,
    rows: Rows,
    train: Codes,
    targets: Codes,
    rng: np.random.Generator,
    n_jobs: int | None = 1,
) -> EachTarget:
    """Fit a model to each of `targets`, on those rows of `train` that know it."""
    known = {j: train[rows.Y[train, j] >= 0] for j in targets}
    learnable = [j for j in targets if len(known[j])]
    seeds = rng.integers(SEEDS, size=rows.Y.shape[1])

    def fit(j: int) -> Model:
        own_rng = np.random.default_rng(seeds[j])
        shuffled = own_rng.permutation(known[j])
        return fit_one(X[shuffled], rows.only([j])[shuffled], j, own_rng)

    models = in_threads(fit, map(int, learnable), n_jobs, len(train))
    return EachTarget(dict(zip(learnable, models, strict=True)), rows.layout)
