"""A small random forest for each target, on the features that matter to it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from slem._core.types import Codes, Matrix
from slem.tuning._folds import Fold
from slem.tuning._learners.base import Model, Task
from slem.tuning._learners.each_target import SEEDS, OnColumns, PerTargetLearner
from slem.tuning._learners.forest import Forest, Tree, fit_tree, importances, short_code
from slem.tuning._learners.screening import (
    follows_rules,
    most_important,
    paired_features,
)
from slem.tuning._learners.shared_forest import feature_importances
from slem.tuning._rows import Rows

_MOST_TARGETS = 12  # with more, only those that follow a simple rule get a forest
_TREES_A_FOLD = 24  # shared among the targets
_TREES_A_TARGET = (2, 6)  # at least, and at most

_MOST_CANDIDATES = 256  # the features that the shared forest used most
_PILOT_TREES = 2
_MOST_PILOT_ROWS = 2000
_PILOT_LEAVES = 64
_PILOT_CAUTION = (
    6  # a split must remove this many rows' worth of variance, which chance seldom does
)

_MOST_ROWS = 6000  # that one tree sees
_SMALLEST_LEAF = 2
_MOST_TRIED = 0.7  # the share of the features that a split may try, so that the trees differ


@dataclass(frozen=True)
class Mean:
    """The mean score of some models."""

    models: list[Model]

    def __call__(self, X: Matrix) -> Matrix:
        return np.asarray(np.mean([model(X) for model in self.models], axis=0))


class OwnForests(PerTargetLearner):
    """They find sharp thresholds among many useless features.

    A target's final model pools the folds' forests with one more, which has seen all the rows.
    """

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        if len(self.targets) > _MOST_TARGETS:
            has_rule = [
                follows_rules(self.X, task.rows.Y[:, j], task.folds[0]) for j in self.targets
            ]
            self.targets = self.targets[has_rule]
        self.n_trees = int(np.clip(_TREES_A_FOLD // max(1, len(self.targets)), *_TREES_A_TARGET))
        self.forests: dict[int, list[Model]] = defaultdict(list)

    def fit_target(
        self, X: Matrix, rows: Rows, target: int, fold: Fold | None, rng: np.random.Generator
    ) -> Model:
        Z = short_code(rows, rows.layout.width, rng)
        importance = feature_importances(self.task, fold)
        candidates = np.argsort(-importance, kind="stable")[:_MOST_CANDIDATES]
        picked = candidates[_pick_features(X[:, candidates], Z, rows, rng)]
        columns = np.union1d(picked, paired_features(X, Z))
        forests = self.forests[target]
        forests.append(OnColumns(columns, _grow(X[:, columns], Z, rows, self.n_trees, rng)))
        return forests[-1] if fold else Mean(forests)


def _grow(X: Matrix, Z: Matrix, rows: Rows, n_trees: int, rng: np.random.Generator) -> Forest:
    share_tried = min(_MOST_TRIED, 2 / X.shape[1] ** 0.5)
    trees = []
    for sample in rng.integers(len(rows), size=(n_trees, min(len(rows), _MOST_ROWS))):
        splits = DecisionTreeRegressor(min_samples_leaf=_SMALLEST_LEAF, max_features=share_tried)
        trees.append(_fit_to_sample(splits, X, Z, rows, sample, rng))
    return Forest(trees, rows.layout)


def _pick_features(X: Matrix, Z: Matrix, rows: Rows, rng: np.random.Generator) -> Codes:
    """List the features that a few cautious trees split on most, or nearly all if none splits."""
    n_sampled = min(_MOST_PILOT_ROWS, (2 * len(rows) + 2) // 3)
    least_gain = _PILOT_CAUTION * Z.var(axis=0).mean() / n_sampled
    pilots = []
    for _ in range(_PILOT_TREES):
        sample = rng.permutation(len(rows))[:n_sampled]
        splits = DecisionTreeRegressor(
            min_impurity_decrease=least_gain, max_leaf_nodes=_PILOT_LEAVES
        )
        pilots.append(_fit_to_sample(splits, X, Z, rows, sample, rng))
    return most_important(importances(pilots))


def _fit_to_sample(
    splits: DecisionTreeRegressor,
    X: Matrix,
    Z: Matrix,
    rows: Rows,
    sample: Codes,
    rng: np.random.Generator,
) -> Tree:
    """Fit a tree to some rows. A row that was drawn twice weighs twice as much."""
    drawn, times = np.unique(sample, return_counts=True)
    splits.random_state = int(rng.integers(SEEDS))
    return fit_tree(splits, X[drawn], Z[drawn], rows.V[drawn], times * rows.weights[drawn])
