"""The methods that the paper compares SLEM with, one a file. Chapters 10 and 11 explain them.

Each is a scikit-learn estimator that takes the same features and labels as `SLEMClassifier`.
"""

from slem.baselines._bayesian_chain import BayesianChain, spanning_tree  # noqa: F401
from slem.baselines._binary_relevance import BinaryRelevance
from slem.baselines._chain_ensemble import ChainEnsemble
from slem.baselines._class_powerset import ClassPowerset, GroupedClassifier  # noqa: F401
from slem.baselines._gmml import GMML, geodesic  # noqa: F401
from slem.baselines._per_group_slem import PerGroupSLEM
from slem.baselines._super_classes import SuperClassEnsemble

# Of the other names above, the exam uses two, and old pickles look for GroupedClassifier here.
__all__ = [
    "GMML",
    "BayesianChain",
    "BinaryRelevance",
    "ChainEnsemble",
    "ClassPowerset",
    "PerGroupSLEM",
    "SuperClassEnsemble",
]
