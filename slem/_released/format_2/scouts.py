"""Quick looks at a table that say where trees are worth growing."""

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from slem._core.types import Codes, Matrix


def paired_features(X: Matrix, Z: Matrix) -> Codes:
    """List the features of up to three pairs whose products stand out in predicting Z (m, s').

    A pair stands out if it scores twice what the thirtieth does. Z is centred.
    """
    d = X.shape[1]
    if not 8 <= d <= 1000:
        return np.arange(d if d < 8 else 0)
    X, Z = X - X.mean(axis=0), Z.astype(X.dtype)
    scores = np.triu(sum(((X * z[:, None]).T @ X) ** 2 for z in Z.T)).ravel()
    best = np.argpartition(-scores, np.arange(30))[:30]
    return np.unique(np.divmod(best[:3][scores[best[:3]] > 2 * scores[best[-1]]], d))


def follows_rules(X: Matrix, y: Codes, train: Codes, judges: Codes) -> bool:
    """Tell whether a tree of depth 3 avoids 70% of the errors of guessing the commonest class."""
    train, judges = train[y[train] >= 0][:1000], judges[y[judges] >= 0][:1000]
    if len(train) == 0 or len(judges) == 0 or 2 * len(np.unique(y[train])) > len(train):
        return False
    with config_context(skip_parameter_validation=True):  # the checks take longer than this fit
        tree = DecisionTreeClassifier(max_depth=3, random_state=0)
        tree.fit(X[train], y[train], check_input=False)
    wrong = np.mean(tree.predict(X[judges], check_input=False) != y[judges])
    return bool(wrong < 0.3 * np.mean(y[judges] != np.bincount(y[train]).argmax()))
