"""The methods that the paper compares SLEM with, one a file. Chapters 10 and 11 explain them.

Each is a scikit-learn estimator that takes the same features and labels as `SLEMClassifier`.
"""

# ruff: noqa: F401
from slem.baselines._bayesian_chain import BayesianChain, spanning_tree
from slem.baselines._binary_relevance import BinaryRelevance
from slem.baselines._chain_ensemble import ChainEnsemble
from slem.baselines._class_powerset import ClassPowerset, GroupedClassifier
from slem.baselines._gmml import GMML, geodesic, matrix_power, scatter_matrices
from slem.baselines._per_group_slem import PerGroupSLEM
from slem.baselines._super_classes import SuperClassEnsemble, anneal_partition, error_gains

# The other names above are steps of these methods.
__all__ = [
    "GMML",
    "BayesianChain",
    "BinaryRelevance",
    "ChainEnsemble",
    "ClassPowerset",
    "PerGroupSLEM",
    "SuperClassEnsemble",
]
