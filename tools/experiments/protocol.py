"""The paper's protocol: shuffled folds, and features scaled to [0, 1].

`compare`'s defaults are more careful on both points, so the experiments pass these to it.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder
from sklearn.utils import Bunch
from threadpoolctl import threadpool_limits

from slem import SCORERS, SLEMClassifierCV
from slem.evaluation import compare
from tools.experiments.models import MODELS

N_FOLDS = 10


def _as_text(categories: pd.DataFrame) -> pd.DataFrame:
    return categories.astype(object).fillna("<missing>").astype(str)


def with_scaling(model: Any) -> Pipeline:
    """Put min-max scaling of the numbers and one-hot encoding of the rest before a model."""
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), MinMaxScaler())
    categories = make_pipeline(
        FunctionTransformer(_as_text), OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    )
    scaling = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        (categories, make_column_selector(dtype_exclude="number")),
    )
    return make_pipeline(scaling, model)


def in_blocks(dataset: Bunch) -> Bunch:
    """Give a data set folds that each hold out a block of consecutive rows."""
    return Bunch(**{**dataset, "folds": list(KFold(N_FOLDS).split(dataset.target))})


def cross_validate(
    models: Mapping[str, Any], name: str, dataset: Bunch, **options: Any
) -> pd.DataFrame:
    """Call `compare` on one thread a fold, with the set's own folds or else shuffled ones."""
    shuffled = KFold(N_FOLDS, shuffle=True, random_state=0).split(dataset.target)
    # The paper takes the rows for independent. A model that tunes itself is told so too: its
    # validation rows must stand to its training rows as the test rows do.
    independent = np.arange(len(dataset.target))
    problem = {**dataset, "folds": dataset.folds or list(shuffled), "groups": independent}
    scaled = {label: with_scaling(model) for label, model in models.items()}
    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
        scores = compare(scaled, {name: problem}, preprocess=False, **options)
    return scores.drop(columns="held_out_together")


class _BothAnswers(SLEMClassifierCV):
    """Keeps, beside its last prediction, the one that scoring="hamming_score" would have made."""

    def predict(self, X: Any, given: Any = None) -> Any:
        pairs = zip(self.classes_, self.predict_proba(X, given), strict=True)
        self.by_marginals = np.column_stack([classes[p.argmax(axis=1)] for classes, p in pairs])
        return super().predict(X, given)


def _score_marginals(metric: str, model: Pipeline, X: pd.DataFrame, Y: Any) -> float:
    return float(SCORERS[metric].metric(Y, model[-1].by_marginals))


def tuned_scores(name: str, dataset: Bunch, **options: Any) -> pd.DataFrame:
    """Score both forms of `SLEMClassifierCV` from one fit a fold, which both rows' times count.

    `scoring` changes no probability, and "hamming_score" predicts each target's likeliest class.
    """
    scoring = {f"marginal {metric}": partial(_score_marginals, metric) for metric in SCORERS}
    model = {"SLEM-CV exact": _BothAnswers(**MODELS["SLEM-CV exact"].get_params())}
    exact = cross_validate(model, name, dataset, scoring=scoring, **options)
    marginal = {metric: exact[f"marginal {metric}"] for metric in SCORERS}
    hamming = exact.assign(model="SLEM-CV Hamming", **marginal)
    return pd.concat([exact, hamming]).drop(columns=list(scoring))
