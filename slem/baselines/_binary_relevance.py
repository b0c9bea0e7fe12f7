"""Binary relevance: one classifier for each target."""

from typing import Any

import numpy as np
from sklearn.utils.metaestimators import available_if

from slem._core.base import MultiTargetClassifier
from slem._core.members import fit_member
from slem._core.options import MEMBER_RULES, generator
from slem._core.types import Codes, Features, Seed


class BinaryRelevance(MultiTargetClassifier):
    """BR: one classifier for each target, none of which knows of the others.

    Parameters
    ----------
    estimator : classifier or None, default=None
        Copied for each target. None is a linear SVM, `LinearSVC(dual=False, tol=0.01)`.
    random_state : int, random generator or None, default=None
        Seeds an `estimator` that has no seed of its own.

    Attributes
    ----------
    estimators_ : list of q classifiers
        They predict the classes themselves, or their positions in `classes_` if they refuse those.
    """

    _rules = MEMBER_RULES

    def __init__(self, estimator: Any = None, *, random_state: Seed = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def _fit(self, X: Features, Y: Codes) -> None:
        rng = generator(self.random_state)
        targets = zip(Y.T, self._targets.classes, strict=True)
        self._members = [fit_member(self.estimator, X, y, rng, classes) for y, classes in targets]
        self.estimators_ = [member.estimator for member in self._members]

    def _predict(self, X: Features) -> Codes:
        return np.column_stack([member.predict(X) for member in self._members])

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: Features) -> Any:
        """Return a list of q arrays (n, K_j) that follow `classes_`; for a 1-D y, the one array."""
        X = self._checked(X)
        return self._targets.per_target([member.predict_proba(X) for member in self.estimators_])
