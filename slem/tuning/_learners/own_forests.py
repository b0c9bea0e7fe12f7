"""A small random forest for each target, on the features that matter to it."""

from functools import partial

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from slem._core.types import Codes, Features, Matrix
from slem.tuning._folds import Fold
from slem.tuning._learners.base import Learner, Model, Task
from slem.tuning._learners.each_target import SEEDS, OnColumns, fit_each
from slem.tuning._learners.forest import Forest, Tree, fit_tree, importances, short_code
from slem.tuning._learners.screening import (
    follows_rules,
    fullest_columns,
    most_important,
    paired_features,
)
from slem.tuning._rows import Rows
from slem.tuning._scales import dense_columns

_MOST_TARGETS = 12  # with more, only those that follow a simple rule get a forest
_TREES_A_FOLD = 100  # shared among the targets
_TREES_A_TARGET = (2, 10)  # at least, and at most
_FINAL_FACTOR = 4  # the final forests are this much larger than a fold's

_PILOT_TREES = 3
_MOST_PILOT_ROWS = 2000
_PILOT_LEAVES = 64
_PILOT_CAUTION = 6  # a split must remove this many rows' worth of variance, which luck seldom does

_MOST_ROWS = 6000  # that one tree sees
_SMALLEST_LEAF = 2
_MOST_TRIED = 0.7  # the share of the features that a split may try, so that the trees differ


class OwnForests(Learner):
    """They find sharp thresholds among many useless features."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.targets = np.arange(len(task.classes))
        if len(self.targets) > _MOST_TARGETS:
            X = dense_columns(self.X, fullest_columns(self.X))
            has_rule = [follows_rules(X, task.rows.Y[:, j], task.folds[0]) for j in self.targets]
            self.targets = self.targets[has_rule]
        self.n_trees = int(np.clip(_TREES_A_FOLD // max(1, len(self.targets)), *_TREES_A_TARGET))

    def fit_fold(self, fold: Fold) -> Model:
        return self._fit(fold.train, self.targets, self.n_trees)

    def fit_all(self, weights: Matrix) -> Model:
        targets = self.targets[weights[self.targets] > 0]
        return self._fit(np.arange(len(self.task.rows)), targets, _FINAL_FACTOR * self.n_trees)

    def _fit(self, train: Codes, targets: Codes, n_trees: int) -> Model:
        fit_one = partial(_fit_forest, n_trees)
        return fit_each(fit_one, self.X, self.task.rows, train, targets, self.rng, self.task.n_jobs)


def _fit_forest(n_trees: int, X: Features, rows: Rows, _: int, rng: np.random.Generator) -> Model:
    """Pick one target's features, then grow a forest on those alone."""
    Z = short_code(rows, rows.layout.width, rng)
    candidates = fullest_columns(X)
    columns = candidates[_pick_features(dense_columns(X, candidates), Z, rows, rng)]
    X = dense_columns(X, columns)
    share_tried = min(_MOST_TRIED, 2 / len(columns) ** 0.5)
    trees = []
    for sample in rng.integers(len(rows), size=(n_trees, min(len(rows), _MOST_ROWS))):
        splits = DecisionTreeRegressor(min_samples_leaf=_SMALLEST_LEAF, max_features=share_tried)
        trees.append(_fit_to_sample(splits, X, Z, rows, sample, rng))
    return OnColumns(columns, Forest(trees, rows.layout))


def _pick_features(X: Matrix, Z: Matrix, rows: Rows, rng: np.random.Generator) -> Codes:
    """List the features that a few cautious trees split on, and those that matter in pairs."""
    n_sampled = min(_MOST_PILOT_ROWS, (2 * len(rows) + 2) // 3)
    least_gain = _PILOT_CAUTION * Z.var(axis=0).mean() / n_sampled
    pilots = []
    for _ in range(_PILOT_TREES):
        sample = rng.permutation(len(rows))[:n_sampled]
        splits = DecisionTreeRegressor(
            min_impurity_decrease=least_gain, max_leaf_nodes=_PILOT_LEAVES
        )
        pilots.append(_fit_to_sample(splits, X, Z, rows, sample, rng))
    return np.union1d(most_important(importances(pilots)), paired_features(X, Z))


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
