"""Warn of a fit that will take minutes, before it starts."""

import warnings
from typing import Any

import numpy as np

from slem._core.exceptions import SlowFitWarning
from slem._core.types import Codes, Groups

# Rough rates of one core, a second: matrix products run from the cache, and LOMP does not.
_PRODUCT_RATE, _PURSUIT_RATE = 2e10, 2e9
_USUAL_ROUNDS, _USUAL_DRAWS = 8, 40
_PATIENCE = 30  # seconds, by this estimate


def warn_if_slow(model: Any, Y: Codes, groups: Groups) -> None:
    """Estimate the two parts of SLEMClassifier's fit that grow quickly with the targets."""
    m, k = len(Y), len(groups)
    s = sum(len(np.unique(Y[:, group], axis=0)) for group in groups)
    causes = []
    if model.decoding == "lomp":
        n = len(np.unique(Y, axis=0))
        redrawn = model.n_components == "auto" and model.encoding != "orthogonal"
        rows = _USUAL_DRAWS * min(n, 200) + 3 * n if redrawn else n
        if rows * k**2 * s / 2 / _PURSUIT_RATE > _PATIENCE:
            causes.append(
                f"LOMP must pursue {k:,} groups for each of {n:,} class vectors; "
                "decoding='joint' needs no pursuit."
            )
    if model.regressor is None and model.gamma1 > 0:
        rounds = min(_USUAL_ROUNDS, model.max_iter)
        if rounds * (22 * m + 2 * s) * s**2 / _PRODUCT_RATE > _PATIENCE:
            unpaired = sum(len(np.unique(column)) for column in Y.T)
            fewer = f"grouping='none' leaves {unpaired:,}, and " if 2 * unpaired < s else ""
            causes.append(
                f"Each row's lasso has {s:,} unknowns, one a group class; {fewer}gamma1=0 skips it."
            )
    if causes:
        warnings.warn(
            f"This fit may take minutes. {' '.join(causes)} Or use SLEMClassifierCV.",
            SlowFitWarning,
            stacklevel=4,
        )
