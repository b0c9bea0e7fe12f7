"""The paper's protocol.

Exported from notebooks/11_does_the_paper_hold.py: edit that chapter, then run `make chapters`.
"""

import os
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from slem._options import generator
from slem._preprocessing import make_preprocessor
from slem._protocol import as_problems, check_models, run_folds, take, with_seed
from slem._types import Features, Labels, Matrix, Seed
from slem.kernels import Kernel, default_bandwidth, inverse_root, kernel_product
from slem.metrics import SCORERS

__all__ = ["compare"]


def score_fold(
    model: Any, X: Features, Y: Labels, train: Any, test: Any, seed: int, preprocess: bool
) -> dict[str, float]:
    """Fit a copy of the model on the rows `train`, and return its three metrics on `test`."""
    X_train, X_test = take(X, train), take(X, test)
    if preprocess and not sparse.issparse(X):
        preprocessor = make_preprocessor().fit(X_train)  # the test rows have no say in it
        X_train, X_test = preprocessor.transform(X_train), preprocessor.transform(X_test)
    predicted = with_seed(model, seed).fit(X_train, take(Y, train)).predict(X_test)
    return {name: scorer.metric(take(Y, test), predicted) for name, scorer in SCORERS.items()}


def compare(
    models: Mapping[str, Any],
    datasets: Mapping[str, Any],
    *,
    n_folds: int = 10,
    preprocess: bool = True,
    random_state: int = 0,
    cache: str | os.PathLike[str] | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Cross-validate every model on every data set, with the same folds for all models.

    Parameters
    ----------
    models : dict
        From a name to any scikit-learn classifier of several targets. They are copied, not changed.
    datasets : dict
        From a name to a pair (X, Y), or to a Bunch as `slem.datasets` returns them.
    n_folds : int, default=10
        The number of shuffled folds for a data set that brings no `folds` of its own.
    preprocess : bool, default=True
        Fit `make_preprocessor` on each fold's training rows. A sparse X is never preprocessed.
    random_state : int, default=0
        Seeds the folds. In fold f, each seed that a model leaves unset is `random_state + f`.
    cache : folder or None, default=None
        Keep each finished fold there, and reuse it while the data, the folds, the model's
        parameters, slem's code and the libraries' versions stay the same. A class or function of
        your own counts by its code. Empty the folder if you change what a model reads from a file,
        a global list or dict, or another module, or edit an installed package in place.
    n_jobs : int or None, default=None
        The number of folds to run at once, through joblib. Inside
        `joblib.parallel_config(backend="dask")` they run on a Dask cluster.
    progress : bool, default=True
        Show a progress bar.

    Returns
    -------
    DataFrame
        One row for each `dataset`, `model` and `fold`, with its `seed`, `hamming_score`,
        `exact_match` and `sub_exact_match`, the `seconds` and `cpu_seconds` that it took, and the
        text of any `warning`. A fold that failed has NaN scores and its reason in `error`.

    Examples
    --------
    >>> from slem import SLEMClassifier
    >>> from slem.datasets import load_penguins
    >>> results = compare({"SLEM": SLEMClassifier()}, {"penguins": load_penguins()}, progress=False)
    >>> len(results), bool(results["hamming_score"].mean() > 0.8)
    (10, True)
    """
    check_models(models)
    jobs = []
    for dataset, (X, Y, folds) in as_problems(datasets, n_folds, random_state).items():
        for name, model in models.items():
            for fold, (train, test) in enumerate(folds):
                seed = random_state + fold
                labels = {"dataset": dataset, "model": name, "fold": fold, "seed": seed}
                jobs.append((labels, (model, X, Y, train, test, seed, preprocess)))
    return run_folds(score_fold, jobs, cache, n_jobs, progress)


class KernelFeatures(TransformerMixin, BaseEstimator):
    """Features on which a linear model has SLEM's kernel, and for one seed its landmarks too."""

    def __init__(self, n_landmarks: int = 2000, random_state: Seed = None) -> None:
        self.n_landmarks = n_landmarks
        self.random_state = random_state

    def fit(self, X: Features, y: Labels = None) -> Self:
        """Measure the bandwidth and choose the landmarks, for a dense X (m, d)."""
        X = np.array(X, dtype=float)
        self.kernel_ = Kernel("linear+rbf", default_bandwidth("linear+rbf", X))
        if len(X) > self.n_landmarks:
            X = X[generator(self.random_state).choice(len(X), self.n_landmarks, replace=False)]
        self.landmarks_, self.root_ = X, inverse_root(self.kernel_(X, X))
        return self

    def transform(self, X: Features) -> Matrix:
        """Return the Nyström features of chapter 08."""
        return kernel_product(self.kernel_, np.asarray(X, dtype=float), self.landmarks_, self.root_)
