"""Turn scores, which need not be probabilities, into evidence, and evidence into probabilities."""

from collections.abc import Callable

import numpy as np

from slem._core.types import Matrix
from slem.tuning._descent import minimise
from slem.tuning._layout import Layout
from slem.tuning._rows import Rows

Penalty = Callable[[Matrix], tuple[float, Matrix]]  # from weights to its value and gradient

_TOLERANCE = 1e-4
_RIDGE = 20  # draws a calibration towards changing nothing
_LEAST_DOUBT = 1e-6  # 1 - p, below which single precision says nothing


def evidence(scores: Matrix, prior: Matrix, softness: float, layout: Layout) -> Matrix:
    """Say how far scores (n, s) favour each class over its prior share. NaN is no opinion.

    This is log(score / prior), but for scores so near 0, or below it, that they are only noise:
    arcsinh is a logarithm for large values, and a straight line for small ones. `softness` says
    where it bends. A rare class has less noise, so it bends sooner.
    """
    noise = softness * np.sqrt(layout.spread(layout.sizes) * prior)
    return np.nan_to_num(np.arcsinh(scores / noise) - np.arcsinh(prior / noise), copy=False)


def fit_logits(
    logits: Matrix, offset: Matrix, rows: Rows, start: Matrix, penalty: Penalty
) -> tuple[Matrix, Matrix]:
    """Fit softmax(offset + Σ weight × logits) to the labels, for L sets of logits (L, n, s).

    Each set has a weight for each target, which may not be negative. Return the weights (L, q)
    and the log probabilities (n, s).
    """
    layout = rows.layout
    offset = offset.astype(np.float32)
    # Single precision, with the rows along the fast axis as `log_softmax` likes them.
    logits = np.ascontiguousarray(logits.mT, offset.dtype).mT

    def log_p(weights: Matrix) -> Matrix:
        total = np.einsum("ls,lns->ns", layout.spread(weights).astype(np.float32), logits)
        return layout.log_softmax(offset + total)

    def objective(weights: Matrix) -> tuple[float, Matrix]:
        now = log_p(weights)
        value, gradient = penalty(weights)
        by_weight = layout.sums(np.einsum("ns,lns->ls", rows.loss_gradient(now), logits))
        return value + rows.total_loss(now), gradient + by_weight

    p = np.exp(log_p(start))
    variance = p * (1 - p) * rows.weights[:, None].astype(np.float32)
    curvature = layout.sums(np.einsum("ns,lns->ls", variance, logits**2)) / 2 + _RIDGE
    weights = minimise(objective, start, curvature, lowest=0, tol=_TOLERANCE)
    return weights, log_p(weights).astype(float)


def fit_beta(log_p: Matrix, rows: Rows) -> Matrix:
    """Find the weights (2, q) of `beta_calibrated` that suit out-of-fold log_p (n, s)."""
    neutral = np.outer([1.0, 0.0], np.ones(len(rows.layout.sizes)))

    def ridge(weights: Matrix) -> tuple[float, Matrix]:
        return _RIDGE * np.sum((weights - neutral) ** 2) / 2, _RIDGE * (weights - neutral)

    return fit_logits(_beta_terms(log_p), np.zeros(1), rows, neutral, ridge)[0]


def beta_calibrated(log_p: Matrix, weights: Matrix, layout: Layout) -> Matrix:
    """Make each class's probability proportional to pᵃ (p (1 - p))ᵇ, for weights a and b.

    This is beta calibration (Kull, Silva Filho and Flach, 2017), for several classes. It keeps
    their order. With many classes a softmax tends to be too sure of its favourite and too unsure
    among the rest, which no single temperature can mend.
    """
    return layout.log_softmax(np.einsum("ls,lns->ns", layout.spread(weights), _beta_terms(log_p)))


def _beta_terms(log_p: Matrix) -> Matrix:
    return np.array([log_p, log_p + np.log(_LEAST_DOUBT - np.expm1(log_p))])
