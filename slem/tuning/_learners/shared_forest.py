"""One forest of extremely randomised trees for all the targets."""

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from slem._core.types import Codes, Matrix
from slem.tuning._folds import Fold
from slem.tuning._learners.base import Learner, Model, Task
from slem.tuning._learners.each_target import SEEDS
from slem.tuning._learners.forest import Forest, Tree, by_column, fit_tree, importances, short_code
from slem.tuning._threads import in_threads

_FOLD_TREES = 24  # enough to tell what the forest is worth
_FINAL_TREES = 100  # at most
_TREES_A_WEIGHT = 150  # the less the forest weighs in the blend, the less its noise matters
_FEWER_ON_SPARSE = 3  # on words, trees are slow and weak
_MOST_ROWS = 100_000  # that one tree sees
_MOST_LEAVES = 10_000  # roughly; bounds a tree's memory
_FEWEST_FEATURES_TRIED = 32  # at a split: each gets only one random threshold


class SharedForest(Learner):
    """It finds interactions, and lets the targets help each other to choose splits."""

    def fit_fold(self, fold: Fold) -> Model:
        return Forest(_fold_trees(self.task)[fold.number], self.task.rows.layout)

    def fit_all(self) -> Model:
        rows = self.task.rows
        n_trees = int(np.clip(_TREES_A_WEIGHT * self.weight, _FOLD_TREES, _FINAL_TREES))
        return Forest(_grow(self.task, np.arange(len(rows)), n_trees, self.rng), rows.layout)


def feature_importances(task: Task, fold: Fold | None) -> Matrix:
    """Say how much the trees used each feature: only `fold`'s have not seen its validation rows."""
    folds = [fold] if fold else task.folds
    return importances(tree for each in folds for tree in _fold_trees(task)[each.number])


def _fold_trees(task: Task) -> list[list[Tree]]:
    return task.shared(_grow_for_folds)


def _grow_for_folds(task: Task) -> list[list[Tree]]:
    rng = task.stream("fold trees")
    return [_grow(task, fold.train, _FOLD_TREES, rng) for fold in task.folds]


def _grow(task: Task, train: Codes, n_trees: int, rng: np.random.Generator) -> list[Tree]:
    train = rng.permutation(train)[:_MOST_ROWS]
    X = task.ranked[train] if task.columns.sparse else by_column(task.ranked[train])
    rows = task.rows[train]
    n_user_classes = sum(map(len, task.classes))
    d = X.shape[1]
    n_tried = min(d, max(_FEWEST_FEATURES_TRIED, int(2 * d**0.5)))
    smallest_leaf = len(train) // _MOST_LEAVES + 1

    def grow_one(seed: int) -> Tree:
        splits = ExtraTreeRegressor(
            max_features=n_tried, min_samples_leaf=smallest_leaf, random_state=seed
        )
        Z = short_code(rows, n_user_classes, np.random.default_rng(seed))
        return fit_tree(splits, X, Z, rows.V, rows.weights)

    if task.columns.sparse:
        n_trees //= _FEWER_ON_SPARSE
    return in_threads(grow_one, rng.integers(SEEDS, size=n_trees), task.n_jobs, len(train))
