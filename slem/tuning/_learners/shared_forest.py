"""One forest of extremely randomised trees for all the targets."""

from threading import Lock

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from slem._core.threads import in_threads
from slem._core.types import Codes, Matrix
from slem.tuning._folds import Fold
from slem.tuning._learners.base import Learner, Model, Task
from slem.tuning._learners.each_target import SEEDS
from slem.tuning._learners.forest import Forest, Tree, fit_tree, importances, short_code

_FOLD_TREES = 16  # enough to tell what the forest is worth
_MOST_TREES = 100
_MOST_ROWS = 100_000  # that one tree sees
_MOST_LEAVES = 10_000  # roughly; bounds a tree's memory
_FEWEST_FEATURES_TRIED = 32  # at a split: each gets only one random threshold


class SharedForest(Learner):
    """It finds interactions, and lets the targets help each other to choose splits."""

    def out_of_fold_scores(self, fold: Fold) -> Matrix:
        trees = self.task.shared(FoldTrees).of(fold)
        return Forest(trees, self.task.rows)(self.X[fold.validation])

    def fit_all(self) -> Model:
        """Grow trees by its weight: the less it weighs in the blend, the less its noise matters."""
        rows = self.task.rows
        n_trees = int(np.clip(_MOST_TREES * self.weight, _FOLD_TREES, _MOST_TREES))
        return Forest(_grow(self.task, np.arange(len(rows)), n_trees, self.rng), rows)


class FoldTrees:
    """Each fold's trees, grown when a learner first asks for them."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.grown: dict[int, list[Tree]] = {}
        self.lock = Lock()  # the targets' own models ask from several threads

    def of(self, fold: Fold) -> list[Tree]:
        """Return the trees that learned from a fold's training rows."""
        with self.lock:
            if fold.number not in self.grown:
                rng = self.task.stream(f"trees of fold {fold.number}")
                self.grown[fold.number] = _grow(self.task, fold.train, _FOLD_TREES, rng)
        return self.grown[fold.number]

    def so_far(self) -> list[Tree]:
        """Return the trees of all the folds that were asked for."""
        return [tree for trees in self.grown.values() for tree in trees]


def feature_importances(task: Task, fold: Fold | None) -> Matrix:
    """Say how much the trees used each feature: only `fold`'s have not seen its validation rows."""
    trees = task.shared(FoldTrees)
    return importances(trees.of(fold) if fold else trees.so_far())


def _grow(task: Task, train: Codes, n_trees: int, rng: np.random.Generator) -> list[Tree]:
    train = rng.permutation(train)[:_MOST_ROWS]
    X = np.asfortranarray(task.ranked[train])  # a growing tree reads a column at a time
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
        return fit_tree(splits, X, Z, rows.weights, train)

    return in_threads(grow_one, rng.integers(SEEDS, size=n_trees), task.n_jobs, len(train))
