"""Draw class vectors from the chain."""

import numpy as np

from slem._core.types import Codes, Matrix
from slem.tuning._chain import prefixes
from slem.tuning._chain.chain import Chain
from slem.tuning._chain.walk import SAMPLE, Walk, by_width

_PREFIXES_A_DRAW = 4  # at least, so that many draws are not a few prefixes over again
_SEEDS = 2**32


def draw(
    chain: Chain, log_p: Matrix, given: Codes, uniforms: Matrix, most_prefixes: int | None = None
) -> Codes:
    """Turn random `uniforms` (n, w, q) into w vectors a row that agree with `given` (n, q).

    Up to the last given label, a draw is one of a walk's prefixes. After it, each link is drawn
    from in turn. `most_prefixes` makes the walk quick and rough.
    """
    log_p = chain.informed(log_p)
    Y = np.zeros(uniforms.shape, np.intp)
    for group in chain.groups:
        places_given = np.flatnonzero((given[:, group] >= 0).any(axis=0))
        head, tail = np.split(group, [places_given.max(initial=-1) + 1])
        if len(head):
            Y[..., head] = _draw_head(
                chain, head, log_p, given, uniforms[..., head[0]], most_prefixes
            )
        for target in tail:
            running_total = chain.step(target, log_p, given, Y).cumsum(axis=2)
            mark = uniforms[..., [target]] * running_total[..., -1:]
            Y[..., target] = np.sum(running_total <= mark, axis=2)
    return Y


def _draw_head(
    chain: Chain,
    head: Codes,
    log_p: Matrix,
    given: Codes,
    uniforms: Matrix,
    most_prefixes: int | None,
) -> Codes:
    """Pick one of a walk's prefixes for each number of `uniforms` (n, w), as (n, w, len(head))."""
    sample = most_prefixes or max(SAMPLE, _PREFIXES_A_DRAW * uniforms.shape[1])
    most_exact = most_prefixes or prefixes.MOST_EXACT_WAYS
    rng = np.random.default_rng(int(uniforms[0, 0] * _SEEDS))
    drawn = np.zeros((*uniforms.shape, len(head)), np.intp)
    for rows, width in by_width(given[:, head], chain.layout.sizes[head], sample, most_exact):
        walk = Walk(chain, head, log_p[rows], given[rows], width, rng)
        pairs = zip(walk.weights.cumsum(axis=1), uniforms[rows], strict=True)
        picked = np.array([totals.searchsorted(own * totals[-1], "right") for totals, own in pairs])
        drawn[rows] = walk.Y[np.arange(len(walk.Y))[:, None], picked][..., head]
    return drawn
