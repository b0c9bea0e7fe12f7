"""The models of the experiments, by name. We tune none, and `compare` seeds them fold by fold."""

from typing import Any

from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline

from slem import SLEMClassifier
from slem.baselines import (
    GMML,
    BayesianChain,
    BinaryRelevance,
    ClassPowerset,
    PerGroupSLEM,
    SuperClassEnsemble,
)
from slem.evaluation import KernelFeatures
from slem.objective import ridge_weight
from slem.tuning import SLEMClassifierCV

# The controls share the ridge weight of SLEM without its V̂ term, so only the labels' form differs.
ALPHA = ridge_weight(lam=1.0, gamma1=0.0)

MODELS: dict[str, Any] = {
    "SLEM": SLEMClassifier(n_components="published"),
    "SLEM no V-hat": SLEMClassifier(n_components="published", gamma1=0.0),
    "SLEM linear": SLEMClassifier(n_components="published", kernel="linear"),
    "SLEM orthogonal": SLEMClassifier(encoding="orthogonal", decoding="joint", gamma1=0.0),
    # It differs from the last in the matrix alone, and from "SLEM no V-hat" in the decoder alone.
    "SLEM joint": SLEMClassifier(n_components="published", decoding="joint", gamma1=0.0),
    "DeV1": SLEMClassifier(n_components="published", grouping="none"),
    "DeV2": PerGroupSLEM(n_components="published"),
    "BR": BinaryRelevance(),
    "CP": ClassPowerset(),
    "BCC": BayesianChain(),
    "ESC": SuperClassEnsemble(),
    "gMML": GMML(),
    # Equal to BinaryRelevance(RidgeClassifier(ALPHA)) on KernelFeatures, as chapter 13 shows, with
    # one factorisation for all targets.
    "BR kernel": SLEMClassifier(
        grouping="none", encoding="orthogonal", decoding="marginal", gamma1=0.0
    ),
    "CP kernel": make_pipeline(KernelFeatures(), ClassPowerset(RidgeClassifier(ALPHA))),
    "Majority": DummyClassifier(strategy="most_frequent"),
    "Forest": RandomForestClassifier(),
    "Boosting": MultiOutputClassifier(HistGradientBoostingClassifier(max_iter=50)),
    "Logistic": MultiOutputClassifier(LogisticRegression(max_iter=1000)),
    "SLEM-CV exact": SLEMClassifierCV(scoring="exact_match", n_jobs=1),
    "SLEM-CV Hamming": SLEMClassifierCV(scoring="hamming_score", n_jobs=1),
}

# The same folds under ten seeds for A, on the sets so small that no landmarks are drawn.
DRAWS = {f"draw {n}": SLEMClassifier(n_components="published", random_state=n) for n in range(10)}
DRAW_ROWS = 2000

# The same models when whole blocks of rows are held out, on the large sets that are in time order.
BLOCKS = {name: MODELS[name] for name in ("SLEM", "BR", "Forest", "Majority")}
SERIES = ("Rf1", "Scm20d", "Scm1d")
