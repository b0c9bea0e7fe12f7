"""One Laplacian kernel ridge regression for all the targets."""

from dataclasses import replace

import numpy as np

from slem._core.types import Codes
from slem.tuning._folds import Fold
from slem.tuning._learners.base import Learner, Model, Task
from slem.tuning._learners.kernel_ridge import fit_kernel_ridge
from slem.tuning._learners.kernel_setting import tune_kernel
from slem.tuning._learners.shared_forest import feature_importances

_MOST_ROWS = 40_000  # bounds the memory of rows times landmarks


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
