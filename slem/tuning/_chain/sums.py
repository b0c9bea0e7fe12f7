"""Sum the chain over the labels that are not given."""

from collections.abc import Iterator

import numpy as np

from slem._core.dependence.equal_rows import hash_classes
from slem._core.matrices import row_blocks
from slem._core.types import Codes, Matrix
from slem.tuning._chain import prefixes
from slem.tuning._chain.chain import Chain
from slem.tuning._chain.walk import SAMPLE, Walk, by_width
from slem.tuning._layout import Layout, normalised

_SAMPLE_FOR_HINDSIGHT = 4 * SAMPLE  # counting prefixes is noisier than averaging probabilities


def marginals(chain: Chain, log_p: Matrix, given: Codes) -> tuple[Matrix, Matrix]:
    """Return each class's probability (n, s) once `given` is known, and log P(given), (n,)."""
    log_p = chain.informed(log_p)
    p = np.zeros((len(given), chain.layout.width))
    log_given = np.zeros(len(given))
    for group in chain.groups:
        sizes = chain.layout.sizes[group]
        labels = given[:, group]
        has_label = labels.max(axis=1) >= 0
        most_exact = prefixes.MOST_EXACT_WAYS
        is_plain = ~has_label & (prefixes.count_ways(labels, sizes) <= most_exact)
        for rows, target, own in _eliminate(chain, group, log_p, np.flatnonzero(is_plain)):
            p[rows, chain.layout.block(target)] = own

        others = np.flatnonzero(~is_plain)
        samples = np.where(has_label[others], _SAMPLE_FOR_HINDSIGHT, SAMPLE)
        for block, width in by_width(labels[others], sizes, samples, most_exact):
            rows = others[block]
            walk = Walk(chain, group, log_p[rows], given[rows], width)
            log_given[rows] += walk.log_given
            for place, target in enumerate(group):
                later = given[rows][:, group[place + 1 :]]
                p[rows, chain.layout.block(target)] = _in_hindsight(walk, target, later)
    return p, log_given.clip(max=0)


def _eliminate(
    chain: Chain, group: Codes, log_p: Matrix, rows: Codes
) -> Iterator[tuple[Codes, int, Matrix]]:
    """Yield each target's exact probabilities, for blocks of rows in which no label is given.

    This is variable elimination: prefixes merge once no later link can tell them apart. In a
    hierarchy, that leaves no more of them than the finest target has classes.
    """
    if len(rows) == 0:
        return
    steps = []
    Y = prefixes.empty_prefix(len(chain.links))
    for place, target in enumerate(group.tolist()):
        size = chain.layout.sizes[target]
        longer = prefixes.extended(Y, target, size, np.arange(Y.shape[1] * size)[None])
        read = sorted({parent for j in group[place + 1 :] for parent in chain.links[j].parents})
        keys = hash_classes(longer[0][:, read])
        _, first, merged = np.unique(keys, return_index=True, return_inverse=True)
        steps.append((target, Y, Layout([len(first)]).one_hot(merged[:, None])))
        Y = longer[:, first]

    most_ways = max(merger.shape[0] for _, _, merger in steps)
    for block in row_blocks(len(rows), most_ways, prefixes.CACHED_ENTRIES):
        own_log_p = log_p[rows[block]]
        weights = np.ones((len(own_log_p), 1))
        for target, Y, merger in steps:
            p = chain.links[target](own_log_p, Y)
            yield rows[block], target, (weights[:, None] @ p)[:, 0]
            weights = (weights[..., None] * p).reshape(len(p), -1) @ merger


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
