"""Guess which prefixes the labels that are given later will favour, so that a walk keeps them.

Messages pass backwards along the links, as in belief propagation. Each says how likely a link makes
what lies ahead, for every class of one parent, with the other parents at their likeliest. That is
rough, but it only chooses among prefixes, and changes no prefix's probability.
"""

import numpy as np

from slem._core.types import Codes, Matrix
from slem.tuning._chain.chain import Chain
from slem.tuning._layout import Layout

_TINY = 1e-300


class LookAhead:
    """Serves one walk along `targets`. Call `favour` once for each of them, in order."""

    def __init__(self, chain: Chain, targets: Codes, log_p: Matrix, given: Codes) -> None:
        self.layout = chain.layout
        self.ahead = np.zeros((len(given), self.layout.width))  # the sum of the pending messages
        self.messages: dict[int, tuple[Codes, Matrix]] = {}  # by sender: the columns, and the logs
        self.passed: list[int] = []
        if (given[:, targets] < 0).all():
            return
        likeliest = _greedy(chain, targets, log_p, given)
        for target in targets[::-1].tolist():
            ahead = self.ahead[:, self.layout.block(target)]
            has_news = (given[:, target] >= 0) | ahead.any(axis=1)
            parents = sorted(chain.links[target].parents)
            if parents and has_news.any():
                p = chain.step(target, log_p, given, _varied(likeliest, parents, self.layout))
                likelihood = np.einsum("nwk,nk->nw", p, _relative(ahead))
                message = has_news[:, None] * np.log(likelihood + _TINY)
                columns = self.layout.columns(parents)
                self.messages[target] = columns, message
                self.ahead[:, columns] += message

    def favour(self, target: int, Y: Codes, weights: Matrix) -> Matrix:
        """Return a factor for each prefix of Y with each class of `target`, like `weights`.

        It is (1 + guess / mean guess) / 2, so that a wrong guess at most halves a weight.
        """
        if target in self.messages:
            columns, message = self.messages.pop(target)
            self.ahead[:, columns] -= message
        if not self.messages:
            return np.ones((1, 1))
        n = len(weights)
        classes = Y[..., self.passed] + self.layout.starts[self.passed]
        row_starts = self.layout.width * np.arange(n)[:, None, None]
        by_prefix = self.ahead.take(row_starts + classes).sum(axis=2, keepdims=True)
        by_class = self.ahead[:, None, self.layout.block(target)]
        self.passed.append(target)
        logs = np.where(weights > 0, (by_prefix + by_class).reshape(n, -1), -np.inf)
        guess = _relative(logs)
        mean = np.average(guess, axis=1, weights=weights, keepdims=True)
        return np.asarray((1 + guess / (mean + _TINY)) / 2)


def _relative(logs: Matrix) -> Matrix:
    return np.asarray(np.exp(logs - logs.max(axis=1, keepdims=True)))


def _greedy(chain: Chain, targets: Codes, log_p: Matrix, given: Codes) -> Codes:
    """Take each target's likeliest class in turn: one vector a row, (n, 1, q)."""
    Y = np.zeros_like(given[:, None])
    for target in targets:
        Y[..., target] = chain.step(target, log_p, given, Y).argmax(axis=2)
    return Y


def _varied(Y: Codes, parents: list[int], layout: Layout) -> Codes:
    """Copy each row's vector once for every class of every parent, with that class put in."""
    sizes = layout.sizes[parents]
    varied = np.repeat(Y, sizes.sum(), axis=1)
    classes = np.concatenate([np.arange(size) for size in sizes])
    varied[:, np.arange(sizes.sum()), np.repeat(parents, sizes)] = classes
    return varied
