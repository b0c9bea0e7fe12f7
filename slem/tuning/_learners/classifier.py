"""A scikit-learn classifier that the user listed, copied for each target."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator

from slem._core.members import Member, fit_member
from slem._core.types import Features, Matrix
from slem.tuning._folds import Fold
from slem.tuning._learners.base import Model, Task
from slem.tuning._learners.each_target import PerTargetLearner
from slem.tuning._rows import Rows
from slem.tuning._scales import Scale, unscaled

_SOFTNESS_RANGE = (1e-4, 0.02)  # from probabilities that are meant so, to shares of a few votes


@dataclass(frozen=True)
class Probabilities:
    """A fitted classifier's probabilities, with a column also for a class that it never saw."""

    member: Member

    def __call__(self, X: Features) -> Matrix:
        estimator = self.member.estimator
        found = np.asarray(estimator.predict_proba(X))
        if not np.isfinite(found).all():
            raise ValueError(f"The learner {estimator!r} gave probabilities that are not numbers.")
        labels = list(self.member.labels)
        scores = np.zeros((X.shape[0], len(labels)))
        scores[:, [labels.index(label) for label in estimator.classes_]] = found
        return scores


class ListedClassifier(PerTargetLearner):
    """Any classifier with `predict_proba`. It gets the features as they came."""

    in_parallel = False  # it may have threads of its own, or not be safe in ours

    def __init__(self, task: Task, estimator: BaseEstimator) -> None:
        super().__init__(task)
        self.estimator = estimator

    def scaled_features(self) -> tuple[Scale, Features]:
        return unscaled, self.task.X

    def out_of_fold_scores(self, fold: Fold) -> Matrix:
        """Take the first fold's least positive probability for the softness.

        A forest of 100 trees cannot tell 0 from 0.005, where boosting means its 0.0001.
        """
        scores = super().out_of_fold_scores(fold)
        if fold.number == 0:
            least = scores.min(where=scores > 0, initial=1)
            self.softness = float(np.clip(least, *_SOFTNESS_RANGE))
        return scores

    def fit_target(
        self, X: Features, rows: Rows, target: int, fold: Fold | None, rng: np.random.Generator
    ) -> Model:
        is_weighted = np.ptp(self.task.rows.weights) > 0
        weights = rows.weights / rows.weights.mean() if is_weighted else None
        classes = self.task.classes[target]
        return Probabilities(fit_member(self.estimator, X, rows.Y[:, 0], rng, classes, weights))
