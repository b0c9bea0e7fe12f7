"""Find the likeliest class vectors by beam search."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from slem._core.types import Codes, Matrix
from slem.tuning._chain import prefixes
from slem.tuning._chain.chain import Chain
from slem.tuning._chain.look_ahead import LookAhead

_WIDENING = 8  # the first beam's width, and the factor by which it grows
_WIDEST_INEXACT = 64  # where there are too many ways for an exact answer


class Ranking(NamedTuple):
    """The best ways to fill in one group of targets."""

    group: Codes
    Y: Codes  # (n, k, the group's targets)
    logs: Matrix  # (n, k), falling


def likeliest(chain: Chain, log_p: Matrix, given: Codes, k: int) -> tuple[Codes, Matrix]:
    """Return the k likeliest vectors (n, k, q) that agree with `given` (n, q), and their logs.

    If there are fewer than k, the best is repeated with probability 0.
    """
    log_p = chain.informed(log_p)
    rankings = (_rank(chain, group, log_p, given, k) for group in chain.groups)
    return _merged(rankings, len(given), given.shape[1], k)


def _rank(chain: Chain, group: Codes, log_p: Matrix, given: Codes, k: int) -> Ranking:
    """Widen the beam until it has dropped no prefix that could beat a row's k best vectors.

    A prefix only loses probability as it grows, so the best one dropped bounds all that was missed.
    """
    sizes = chain.layout.sizes[group]
    ways = prefixes.count_ways(given[:, group], sizes)
    k = int(min(k, ways.max()))
    best = np.zeros((len(given), k, len(group)), np.intp)
    best_logs = np.zeros((len(given), k))
    unsure = np.ones(len(given), dtype=bool)
    width = _WIDENING
    while width < k:
        width *= _WIDENING
    while unsure.any():
        for rows in prefixes.in_blocks(np.flatnonzero(unsure), sizes, width):
            Y, logs, best_dropped = _beam(chain, group, log_p[rows], given[rows], width)
            order = np.argsort(-logs, axis=1, kind="stable")[:, :k]
            best[rows] = Y[np.arange(len(Y))[:, None], order]
            best_logs[rows] = np.take_along_axis(logs, order, axis=1)
            unsure[rows] = best_logs[rows, -1] <= best_dropped[:, 0]
        may_widen = (ways <= prefixes.MOST_EXACT_WAYS) | (width < _WIDEST_INEXACT)
        unsure &= (width < ways) & may_widen
        width *= _WIDENING
    return Ranking(group, best, best_logs)


def _beam(
    chain: Chain, group: Codes, log_p: Matrix, given: Codes, width: int
) -> tuple[Codes, Matrix, Matrix]:
    """Walk along a group with the likeliest prefixes: return them, their logs, and a bound.

    No prefix that was dropped had a log probability above the bound.
    """
    n, q = given.shape
    Y = prefixes.empty_prefix(q)
    logs = np.zeros((n, 1))
    best_dropped = np.full((n, 1), -np.inf)
    ways = prefixes.count_ways(given[:, group], chain.layout.sizes[group])
    is_inexact = ways[:, None] > prefixes.MOST_EXACT_WAYS
    look_ahead = LookAhead(chain, group, log_p, np.where(is_inexact, given, -1))
    for target in group:
        with np.errstate(divide="ignore"):
            step_logs = np.log(chain.step(target, log_p, given, Y))
        logs = (logs[..., None] + step_logs).reshape(n, -1)
        favour = look_ahead.favour(target, Y, np.exp(logs - logs.max(axis=1, keepdims=True)))
        kept, bar = prefixes.largest(logs + np.log(favour), width, nothing=-np.inf)
        Y = prefixes.extended(Y, target, chain.layout.sizes[target], kept)
        logs = np.take_along_axis(logs, kept, axis=1)
        best_dropped = np.maximum(best_dropped, bar - np.log(favour.min(axis=1, keepdims=True)))
    return Y[..., group], logs, best_dropped


def _merged(rankings: Iterable[Ranking], n: int, q: int, k: int) -> tuple[Codes, Matrix]:
    """Combine the rankings of independent groups into the k best whole vectors."""
    Y = np.zeros((n, k, q), np.intp)
    logs = np.full((n, k), -np.inf)
    logs[:, 0] = 0
    rows = np.arange(n)[:, None]
    for group, own_Y, own_logs in rankings:
        # The a-th best so far, with this group's b-th best, has a b - 1 better pairs before it.
        pairs = [(a, b) for a in range(k) for b in range(min(own_Y.shape[1], k // (a + 1)))]
        earlier, own = np.transpose(pairs)
        sums = logs[:, earlier] + own_logs[:, own]
        best = np.argsort(-sums, axis=1, kind="stable")[:, :k]
        Y = Y[rows, earlier[best]]
        Y[..., group] = own_Y[rows, own[best]]
        logs = sums[rows, best]
    return np.where(np.isneginf(logs)[..., None], Y[:, :1], Y), logs
