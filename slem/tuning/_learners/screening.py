"""Quick looks at a table that say which features, and which targets, are worth a forest."""

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from slem._core.types import Codes, Matrix
from slem.tuning._folds import Fold

_FEWEST_FEATURES = 3
_COVERAGE = 0.98  # of the importance; the rest is taken for noise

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


def most_important(importance: Matrix) -> Codes:
    """Return the fewest features that cover nearly all the importance."""
    ranked = np.argsort(-importance, kind="stable")
    running_total = importance[ranked].cumsum()
    needed = 1 + np.sum(running_total < _COVERAGE * importance.sum())
    return ranked[: max(_FEWEST_FEATURES, needed)]


def paired_features(X: Matrix, Z: Matrix) -> Codes:
    """List the features of a few pairs whose products stand out in predicting centred codes Z.

    A tree cannot find two features that say nothing apart, as in y = x₁x₂ > 0. A table that is too
    narrow to screen yields all its features, and one that is too wide yields none.
    """
    d = X.shape[1]
    if d < _TOO_FEW_TO_SCREEN:
        return np.arange(d)
    if d > _TOO_MANY_TO_PAIR:
        return np.arange(0)
    X = X[:_PAIRING_ROWS] - X[:_PAIRING_ROWS].mean(axis=0)
    Z = Z[:_PAIRING_ROWS, :-1][:, :_PAIRING_CODES].astype(X.dtype)
    scores = np.triu(sum((((X * z[:, None]).T @ X) ** 2 for z in Z.T), np.zeros((d, d)))).ravel()
    ranked = np.argpartition(-scores, np.arange(_RANK_OF_NOISE))[:_RANK_OF_NOISE]
    best = ranked[:_MOST_PAIRS]
    standing_out = best[scores[best] > _STANDS_OUT * scores[ranked[-1]]]
    return np.unique(np.unravel_index(standing_out, (d, d)))


def follows_rules(X: Matrix, y: Codes, fold: Fold) -> bool:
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
