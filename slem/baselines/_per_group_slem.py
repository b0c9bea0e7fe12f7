"""DeV2, the paper's second ablation: SLEM with a separate code for each group."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from slem._core.base import MultiTargetClassifier
from slem._core.matrices import row_blocks
from slem._core.options import SLEM_RULES, generator
from slem._core.types import Codes, Features, Seed
from slem.decoding import SparseLabelEncoder
from slem.grouping import choose_groups
from slem.kernels import choose_ridge, kernel_for
from slem.objective import alternate, ridge_weight


@dataclass(kw_only=True, eq=False, repr=False)  # writes an __init__ that stores the options
class PerGroupSLEM(MultiTargetClassifier):
    """DeV2: SLEM with a separate matrix A, objective and decoder for each group.

    A reconstruction of the paper's second ablation. The first is `SLEMClassifier(grouping="none")`.

    Parameters
    ----------
    grouping, encoding, n_components, decoding, kernel, bandwidth, n_landmarks, lam, gamma1, \
gamma2, max_iter, tol, random_state
        As in `SLEMClassifier`. `n_components` and `gamma2` apply to each group by itself.

    Attributes
    ----------
    groups_ : list of k tuples
        The positions of the targets in each group.
    encoders_ : list of k SparseLabelEncoder
        The label code of each group.
    n_iter_ : int
        The most rounds that any group's alternation took.
    """

    _rules = SLEM_RULES

    grouping: Any = "size"
    encoding: str = "gaussian"
    n_components: int | str = "auto"
    decoding: str = "lomp"
    kernel: str = "linear+rbf"
    bandwidth: float | None = None
    n_landmarks: int | None = 2000
    lam: float = 1.0
    gamma1: float = 1.0
    gamma2: float | str = "auto"
    max_iter: int = 50
    tol: float = 1e-3
    random_state: Seed = None

    def _fit(self, X: Features, Y: Codes) -> None:
        self.groups_ = choose_groups(self.grouping, Y, list(self._targets.columns))
        self._kernel = kernel_for(X, self.kernel, self.bandwidth)
        rng = generator(self.random_state)
        # The ridge step's matrix depends on X alone, so one factorisation serves every group.
        alpha = ridge_weight(self.lam, self.gamma1)
        ridge, self._landmarks = choose_ridge(self._kernel, X, alpha, self.n_landmarks, rng)
        self.encoders_, self._fits, self.n_iter_ = [], [], 0
        for group in self.groups_:
            encoder = SparseLabelEncoder(
                grouping=[list(range(len(group)))],
                encoding=self.encoding,
                n_components=self.n_components,
                decoding=self.decoding,
                random_state=int(rng.integers(2**31 - 1)),
            )
            Z, A = encoder.fit_transform(Y[:, group]), encoder.matrix_
            fit, history = alternate(
                ridge,
                Z,
                A,
                lam=self.lam,
                gamma1=self.gamma1,
                gamma2=2 / A.shape[1] if self.gamma2 == "auto" else float(self.gamma2),
                max_iter=self.max_iter,
                tol=self.tol,
            )
            self.encoders_.append(encoder)
            self._fits.append((fit.weights, fit.intercept))
            self.n_iter_ = max(self.n_iter_, len(history))

    def _predict(self, X: Features) -> Codes:
        Y = np.empty((X.shape[0], len(self._targets.columns)), dtype=np.intp)
        width = X.shape[1] if self._landmarks is None else self._landmarks.shape[0]
        for rows in row_blocks(len(Y), width):
            inputs = X[rows] if self._landmarks is None else self._kernel(X[rows], self._landmarks)
            for group, encoder, (W, b) in zip(
                self.groups_, self.encoders_, self._fits, strict=True
            ):
                Y[rows, group] = encoder.inverse_transform(inputs @ W + b)
        return Y
