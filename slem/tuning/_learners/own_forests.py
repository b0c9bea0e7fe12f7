"""A small random forest for each target, on the features that matter to it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from slem._core.types import Codes, Matrix
from slem.tuning._folds import Fold
from slem.tuning._learners.base import Model, Task
from slem.tuning._learners.each_target import SEEDS, OnColumns, PerTargetLearner
from slem.tuning._learners.forest import Forest, Tree, fit_tree, importances, short_code
from slem.tuning._learners.shared_forest import feature_importances
from slem.tuning._rows import Rows

_MOST_TARGETS = 12  # with more, only those that follow a simple rule get a forest
_TREES_A_FOLD = 24  # shared among the targets
_TREES_A_TARGET = (2, 6)  # at least, and at most

_MOST_CANDIDATES = 256  # the features that the shared forest used most
_PILOT_TREES = 2
_MOST_PILOT_ROWS = 2000
_PILOT_LEAVES = 64
_PILOT_CAUTION = 6  # rows' worth of variance that a split must remove, as chance seldom does
_FEWEST_FEATURES = 3
_COVERAGE = 0.98  # of the pilots' importance; the rest is taken for noise

_MOST_ROWS = 6000  # that one tree sees
_SMALLEST_LEAF = 2
_MOST_TRIED = 0.7  # the share of the features that a split may try, so that the trees differ

_TOO_FEW_TO_SCREEN = 8  # features: the pairs are too few to say what noise scores
_TOO_MANY_TO_PAIR = 1000  # features: the pairs grow with the square
_PAIRING_ROWS = 3000
_PAIRING_CODES = 2  # columns of Z; the last one follows from the others, and is left out
_MOST_PAIRS = 3
_RANK_OF_NOISE = 30  # the pair of this rank shows what chance can score
_STANDS_OUT = 2  # times that score

_RULE_DEPTH = 3
_RULE_ROWS = 1000
_ERRORS_LEFT = 0.3  # as a share of those made by guessing the commonest class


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
                _follows_rules(self.X, task.rows.Y[:, j], task.folds[0]) for j in self.targets
            ]
            self.targets = self.targets[has_rule]
        self.n_trees = int(np.clip(_TREES_A_FOLD // max(1, len(self.targets)), *_TREES_A_TARGET))
        self.forests: dict[int, list[Model]] = defaultdict(list)

    def fit_target(
        self, X: Matrix, rows: Rows, target: int, fold: Fold | None, rng: np.random.Generator
    ) -> Model:
        Z = short_code(rows, rows.layout.width, rng)
        columns = self._columns(X, Z, rows, fold, rng)
        forests = self.forests[target]
        forests.append(OnColumns(columns, _grow(X[:, columns], Z, rows, self.n_trees, rng)))
        return forests[-1] if fold else Mean(forests)

    def _columns(
        self, X: Matrix, Z: Matrix, rows: Rows, fold: Fold | None, rng: np.random.Generator
    ) -> Codes:
        """Choose the features that matter to one target, alone or in a pair."""
        if X.shape[1] < _TOO_FEW_TO_SCREEN:
            return np.arange(X.shape[1])
        importance = feature_importances(self.task, fold)
        candidates = np.argsort(-importance, kind="stable")[:_MOST_CANDIDATES]
        picked = candidates[_pick_features(X[:, candidates], Z, rows, rng)]
        return np.union1d(picked, _paired_features(X, Z))


def _grow(X: Matrix, Z: Matrix, rows: Rows, n_trees: int, rng: np.random.Generator) -> Forest:
    share_tried = min(_MOST_TRIED, 2 / X.shape[1] ** 0.5)
    trees = []
    for sample in rng.integers(len(rows), size=(n_trees, min(len(rows), _MOST_ROWS))):
        splits = DecisionTreeRegressor(min_samples_leaf=_SMALLEST_LEAF, max_features=share_tried)
        trees.append(_fit_to_sample(splits, X, Z, rows, sample, rng))
    return Forest(trees, rows)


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
    importance = importances(pilots)
    ranked = np.argsort(-importance, kind="stable")
    needed = 1 + np.sum(importance[ranked].cumsum() < _COVERAGE * importance.sum())
    return ranked[: max(_FEWEST_FEATURES, needed)]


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
    return fit_tree(splits, X[drawn], Z[drawn], times * rows.weights[drawn], drawn)


def _paired_features(X: Matrix, Z: Matrix) -> Codes:
    """List the features of a few pairs whose products stand out in predicting centred codes Z.

    A tree cannot find two features that say nothing apart, as in y = x₁x₂ > 0. A table that is too
    wide yields none.
    """
    d = X.shape[1]
    if d > _TOO_MANY_TO_PAIR:
        return np.arange(0)
    X = X[:_PAIRING_ROWS] - X[:_PAIRING_ROWS].mean(axis=0)
    Z = Z[:_PAIRING_ROWS, :-1][:, :_PAIRING_CODES].astype(X.dtype)
    scores = np.triu(sum((((X * z[:, None]).T @ X) ** 2 for z in Z.T), np.zeros((d, d)))).ravel()
    ranked = np.argpartition(-scores, np.arange(_RANK_OF_NOISE))[:_RANK_OF_NOISE]
    best = ranked[:_MOST_PAIRS]
    standing_out = best[scores[best] > _STANDS_OUT * scores[ranked[-1]]]
    return np.unique(np.unravel_index(standing_out, (d, d)))


def _follows_rules(X: Matrix, y: Codes, fold: Fold) -> bool:
    """Tell whether a shallow tree avoids most of the errors of guessing the commonest class."""
    train = fold.train[y[fold.train] >= 0][:_RULE_ROWS]
    validation = fold.validation[y[fold.validation] >= 0][:_RULE_ROWS]
    if len(train) == 0 or len(validation) == 0 or 2 * len(np.unique(y[train])) > len(train):
        return False
    with config_context(skip_parameter_validation=True):  # the checks take longer than this fit
        tree = DecisionTreeClassifier(max_depth=_RULE_DEPTH, random_state=0)
        tree.fit(X[train], y[train], check_input=False)
    tree_errors = np.mean(tree.predict(X[validation], check_input=False) != y[validation])
    guess_errors = np.mean(y[validation] != np.bincount(y[train]).argmax())
    return bool(tree_errors < _ERRORS_LEFT * guess_errors)
