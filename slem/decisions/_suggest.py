"""`suggest`: a short list of classes for each target, for a person to choose from."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from slem._core.frames import row_index
from slem._core.options import COUNT
from slem._core.types import Features, Labels
from slem.decisions._models import FittedModel


def suggest(model: BaseEstimator, X: Features, k: int = 3, *, given: Labels = None) -> pd.DataFrame:
    """List the k likeliest classes of each target, for each row of X.

    Parameters
    ----------
    model : fitted classifier or pipeline
        Its `predict_proba` gives one array a target.
    X : array, sparse matrix or DataFrame of shape (n, d)
    k : int, default=3
        The length of each list. A target with fewer classes lists them all.
    given : labels with gaps, optional
        As in `SLEMClassifierCV.predict`. A given label comes first, with probability 1.

    Returns
    -------
    DataFrame
        The columns are `label` and `probability`. The index has three levels: the row of X, the
        target, and the rank from 1.
    """
    COUNT.check("k", k)
    fitted = FittedModel(model)
    labels, probabilities, places = [], [], []
    for name, classes, p in zip(
        fitted.targets.columns, fitted.targets.classes, fitted.probabilities(X, given), strict=True
    ):
        best = np.argsort(-p, axis=1, kind="stable")[:, :k]
        labels.append(pd.Series(classes).to_numpy(object)[best])
        probabilities.append(np.take_along_axis(p, best, axis=1))
        places += [(name, rank + 1) for rank in range(best.shape[1])]

    n_rows = len(labels[0])
    rows = pd.RangeIndex(n_rows) if (index := row_index(X)) is None else index.to_flat_index()
    targets, ranks = zip(*places * n_rows, strict=True)
    return pd.DataFrame(
        {"label": np.hstack(labels).ravel(), "probability": np.hstack(probabilities).ravel()},
        pd.MultiIndex.from_arrays(
            [rows.repeat(len(places)), targets, ranks], names=[rows.name or "row", "target", "rank"]
        ),
    )
