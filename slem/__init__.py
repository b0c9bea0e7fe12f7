"""Predict several multi-class targets at once by sparse label encoding (SLEM).

The files beside this one are the paper, and the folders are a toolkit. The public API is `__all__`,
here and in `slem.datasets`, `slem.baselines`, `slem.evaluation` and `slem.decisions`.
"""

from slem import baselines, datasets, decisions, evaluation
from slem._core.exceptions import (
    ComparisonWarning,
    DependenceWarning,
    ExtrapolationWarning,
    IdentifierWarning,
    LeftOutWarning,
    LostLabelsWarning,
    NoPromiseWarning,
    SLEMWarning,
    SlowFitWarning,
    StoredModelWarning,
)
from slem._preprocessing import make_preprocessor
from slem.decoding import SparseLabelEncoder
from slem.estimator import SLEMClassifier
from slem.metrics import SCORERS, exact_match, hamming_score, sub_exact_match
from slem.pursuit import lomp
from slem.tuning import SLEMClassifierCV

__version__ = "0.3.2"

__all__ = [
    "SCORERS",
    "ComparisonWarning",
    "DependenceWarning",
    "ExtrapolationWarning",
    "IdentifierWarning",
    "LeftOutWarning",
    "LostLabelsWarning",
    "NoPromiseWarning",
    "SLEMClassifier",
    "SLEMClassifierCV",
    "SLEMWarning",
    "SlowFitWarning",
    "SparseLabelEncoder",
    "StoredModelWarning",
    "baselines",
    "datasets",
    "decisions",
    "evaluation",
    "exact_match",
    "hamming_score",
    "lomp",
    "make_preprocessor",
    "sub_exact_match",
]
