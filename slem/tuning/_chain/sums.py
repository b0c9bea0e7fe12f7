"""Sum the chain over the labels that are not given."""

import numpy as np

from slem._core.types import Codes, Matrix
from slem.tuning._chain import prefixes
from slem.tuning._chain.chain import Chain
from slem.tuning._chain.walk import SAMPLE, Walk, by_width
from slem.tuning._layout import normalised

_SAMPLE_FOR_HINDSIGHT = 4 * SAMPLE  # counting prefixes is noisier than averaging probabilities


def marginals(chain: Chain, log_p: Matrix, given: Codes) -> tuple[Matrix, Matrix]:
    """Return each class's probability (n, s) once `given` is known, and log P(given), (n,)."""
    log_p = chain.informed(log_p)
    p = np.zeros((len(given), chain.layout.width))
    log_given = np.zeros(len(given))
    for group in chain.groups:
        sizes = chain.layout.sizes[group]
        samples = np.where((given[:, group] >= 0).any(axis=1), _SAMPLE_FOR_HINDSIGHT, SAMPLE)
        for rows, width in by_width(given[:, group], sizes, samples, prefixes.MOST_EXACT_WAYS):
            walk = Walk(chain, group, log_p[rows], given[rows], width)
            log_given[rows] += walk.log_given
            for place, target in enumerate(group):
                later = given[rows][:, group[place + 1 :]]
                p[rows, chain.layout.block(target)] = _in_hindsight(walk, target, later)
    return p, log_given.clip(max=0)


def _in_hindsight(walk: Walk, target: int, later: Codes) -> Matrix:
    """Return a target's probabilities, which the labels that are given `later` may have changed."""
    p = walk.so_far[target]
    has_later_label = (later >= 0).any(axis=1, keepdims=True)
    if not has_later_label.any():
        return p
    counted = _tally(walk.Y[..., target], walk.weights, p.shape[1])
    one_more_prefix = walk.is_sampled * p / walk.width  # leaves no class impossible
    return np.where(has_later_label, normalised(counted + one_more_prefix), p)


def _tally(classes: Codes, weights: Matrix, n_classes: int) -> Matrix:
    """Add up each row's weights (n, w) by their classes (n, w), as (n, K)."""
    cells = classes + n_classes * np.arange(len(weights))[:, None]
    sums = np.bincount(cells.ravel(), weights.ravel(), n_classes * len(weights))
    return np.asarray(sums.reshape(-1, n_classes))
