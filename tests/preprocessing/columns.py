"""Ways to try the preprocessor on one column."""

import pandas as pd
from sklearn.pipeline import make_pipeline

from slem import make_preprocessor
from tests.classifiers import logistic


def prepared(train, new=None):
    """Fit to one column, called c, and transform another or the same."""
    prepare = make_preprocessor().fit(pd.DataFrame({"c": train}))
    return prepare.transform(pd.DataFrame({"c": train if new is None else new}))


def line_learns(column, y):
    model = make_pipeline(make_preprocessor(), logistic(1e-3, max_iter=1000))
    X, half = pd.DataFrame({"c": column}), len(y) // 2
    return model.fit(X[:half], y[:half]).score(X[half:], y[half:]) > 0.95
