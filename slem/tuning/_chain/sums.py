"""Sum the chain over the labels that are not given: exactly, or over a fair sample of prefixes."""

from collections.abc import Iterator

import numpy as np

from slem._core.types import Codes, Matrix
from slem.tuning._chain import prefixes
from slem.tuning._chain.chain import Chain
from slem.tuning._layout import normalised

_SAMPLE = 256  # prefixes, where there are too many ways for an exact sum


def marginals(chain: Chain, log_p: Matrix, given: Codes) -> tuple[Matrix, Matrix]:
    """Return each class's probability (n, s) once `given` is known, and log P(given), (n,)."""
    log_p = chain.informed(log_p)
    p = np.zeros((len(given), chain.layout.width))
    log_given = np.zeros(len(given))
    for group in chain.groups:
        for rows, width in _by_width(given[:, group], chain.layout.sizes[group]):
            found, logs = _sum_group(chain, group, log_p[rows], given[rows], width)
            log_given[rows] += logs
            for target in group:
                p[rows, chain.layout.block(target)] = found[target]
    return p, log_given.clip(max=0)


def _by_width(given: Codes, sizes: Codes) -> Iterator[tuple[Codes, int]]:
    """Yield blocks of rows, each with the number of prefixes that its sums need."""
    ways = prefixes.count_ways(given, sizes)
    room_for_all = 2 ** np.ceil(np.log2(ways))
    widths = np.where(ways <= prefixes.MOST_EXACT_WAYS, room_for_all, _SAMPLE).astype(int)
    for width in np.unique(widths).tolist():
        for rows in prefixes.in_blocks(np.flatnonzero(widths == width), sizes, width):
            yield rows, width


def _sum_group(
    chain: Chain, group: Codes, log_p: Matrix, given: Codes, width: int
) -> tuple[dict[int, Matrix], Matrix]:
    """Walk along a group with weighted prefixes. Return each target's p, and log P(given)."""
    n, q = given.shape
    Y = prefixes.empty_prefix(q)
    weights = np.ones((n, 1))
    found = {}
    log_given = np.zeros(n)
    is_sampled = np.zeros((n, 1), dtype=bool)
    for target in group:
        p = chain.step(target, log_p, given, Y)
        by_class = (weights[:, None] @ p)[:, 0]
        found[target] = normalised(by_class)
        log_given += np.log(by_class.sum(axis=1))
        kept, weights, bar = _fair_sample((weights[..., None] * p).reshape(n, -1), width, target)
        Y = prefixes.extended(Y, target, p.shape[2], kept)
        is_sampled |= bar > 0
    for place, target in enumerate(group):
        # A label that is given later changes what we believe about this target.
        has_later_label = (given[:, group[place + 1 :]] >= 0).any(axis=1)
        if has_later_label.any():
            counted = _tally(Y[..., target], weights, chain.layout.sizes[target])
            one_more_prefix = is_sampled * found[target] / width  # leaves no class impossible
            found[target][has_later_label] = normalised(counted + one_more_prefix)[has_later_label]
    return found, log_given


def _fair_sample(weights: Matrix, width: int, seed: int) -> tuple[Codes, Matrix, Matrix]:
    """Keep `width` prefixes by priority sampling: return them, their new weights, and the bar.

    Each weight is divided by a random number up to 1, and the largest are kept. A light survivor
    stands in for those that were dropped, so its weight is raised to the bar that it had to clear.
    """
    luck = 1 - np.random.default_rng(seed).random(weights.shape[1])  # the same for every row
    kept, bar = prefixes.largest(weights / luck, width, nothing=0.0)
    raised = np.maximum(np.take_along_axis(weights, kept, axis=1), bar)
    return kept, normalised(raised), bar


def _tally(classes: Codes, weights: Matrix, n_classes: int) -> Matrix:
    """Add up each row's weights (n, w) by their classes (n, w), as (n, K)."""
    cells = classes + n_classes * np.arange(len(weights))[:, None]
    sums = np.bincount(cells.ravel(), weights.ravel(), n_classes * len(weights))
    return np.asarray(sums.reshape(-1, n_classes))
