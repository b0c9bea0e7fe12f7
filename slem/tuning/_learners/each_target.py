"""Build a learner's model from one model for each target."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from slem._core.threads import in_threads
from slem._core.types import Codes, Features, Mask, Matrix
from slem.tuning._folds import Fold
from slem.tuning._layout import Layout
from slem.tuning._learners.base import Learner, Model, Task
from slem.tuning._rows import Rows
from slem.tuning._scales import dense_columns

SEEDS = 2**31  # scikit-learn takes a seed below this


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


class PerTargetLearner(Learner):
    """A learner with a model for each of the user's targets, so it can give up any one of them."""

    in_parallel = True  # whether two of its models may be fitted at once

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.targets = np.arange(len(task.classes))

    @abstractmethod
    def fit_target(
        self, X: Features, rows: Rows, target: int, fold: Fold | None, rng: np.random.Generator
    ) -> Model:
        """Learn one target from shuffled rows that know it. `fold` is None in the final fit."""

    def drop(self, lost: Mask) -> None:
        self.targets = self.targets[~lost[self.targets]]

    def out_of_fold_scores(self, fold: Fold) -> Matrix:
        return self._fit_each(fold.train, fold)(self.X[fold.validation])

    def fit_all(self) -> Model:
        return self._fit_each(np.arange(len(self.task.rows)), None)

    def _fit_each(self, train: Codes, fold: Fold | None) -> EachTarget:
        rows = self.task.rows
        known = {int(j): train[rows.Y[train, j] >= 0] for j in self.targets}
        learnable = [j for j in known if len(known[j])]
        seeds = self.rng.integers(SEEDS, size=len(rows.layout.sizes))

        def fit(j: int) -> Model:
            rng = np.random.default_rng(seeds[j])
            shuffled = rng.permutation(known[j])
            return self.fit_target(self.X[shuffled], rows.only([j])[shuffled], j, fold, rng)

        models = in_threads(fit, learnable, self.task.n_jobs if self.in_parallel else 1, len(train))
        return EachTarget(dict(zip(learnable, models, strict=True)), rows.layout)
