"""Turn a learner's scores, which need not be probabilities, into evidence for each class."""

import numpy as np
from scipy import optimize

from slem._core.types import Matrix
from slem.tuning._folds import Fold
from slem.tuning._layout import Layout
from slem.tuning._rows import Rows

_SOFTNESSES = (1e-4, 0.003, 0.02, 0.08, 0.3)  # from true probabilities to very noisy scores
USUAL_SOFTNESS = 0.02
_SHARPNESS_RANGE = (0, 8)
_SHARPNESS_TOLERANCE = 0.05  # the blend fits it again


def with_shares_of_all_rows(scores: Matrix, rows: Rows, fold: Fold) -> Matrix:
    """Rescale a fold's scores (n, s) as if its training rows had the class shares of all the rows.

    A class that is rare among those rows is common among the fold's validation rows. Left in the
    scores, that mirror image would pass for skill. A class that the fold never saw scores 0.
    """
    train = rows[fold.train]
    is_seen = train.V.getnnz(axis=0) > 0
    return np.asarray(scores * (is_seen * rows.prior / train.prior))


def evidence(scores: Matrix, prior: Matrix, softness: float, layout: Layout) -> Matrix:
    """Say how far scores (n, s) favour each class over its prior share. NaN is no opinion.

    This is log(score / prior), but for scores so near 0, or below it, that they are only noise:
    arcsinh is a logarithm for large values, and a straight line for small ones. `softness` says
    where it bends. A rare class has less noise, so it bends sooner.
    """
    noise = softness * np.sqrt(layout.spread(layout.sizes) * prior)
    return np.nan_to_num(np.arcsinh(scores / noise) - np.arcsinh(prior / noise), copy=False)


def best_softness(scores: Matrix, prior: Matrix, rows: Rows) -> float:
    """Find the softness with which out-of-fold scores (n, s) can reach the least log loss."""

    def least_loss(softness: float) -> float:
        log_prior = np.log(prior)
        push = evidence(scores, prior, softness, rows.layout)

        def loss(sharpness: float) -> float:
            return rows.losses(rows.layout.log_softmax(log_prior + sharpness * push)).sum()

        options = {"xatol": _SHARPNESS_TOLERANCE}
        return float(optimize.minimize_scalar(loss, bounds=_SHARPNESS_RANGE, options=options).fun)

    return min(_SOFTNESSES, key=least_loss)
