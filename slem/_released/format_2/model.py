"""Let a format 2 SLEMClassifierCV answer as it did."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from slem._core.types import Codes, Features, Matrix
from slem._released import from_format_2
from slem._released.format_2.joint import Chain, likeliest, marginals
from slem.tuning import SLEMClassifierCV
from slem.tuning._ranges import Ranges


def _decide(chain: Chain, log_p: Matrix, given: Codes, decoding: str, shares: Any) -> Codes:
    """Take the likeliest class vector, or each target's best for its share (equation 18.1)."""
    if decoding == "joint":
        return likeliest(chain, log_p, given, 1)[0][:, 0]
    merits = marginals(chain, log_p, given)[0] / shares
    return np.column_stack([block.argmax(axis=1) for block in chain.layout.split(merits)])


@dataclass(frozen=True)
class _Model:
    """A fitted blend and chain. Each question takes rows X, and the labels that are given."""

    blend: Callable[[Features], Matrix]
    chain: Chain
    shares: Any = 1.0

    def decide(self, X: Features, given: Codes, decoding: str) -> tuple[Codes]:
        return (_decide(self.chain, self.blend(X), given, decoding, self.shares),)

    def marginals(self, X: Features, given: Codes) -> tuple[Matrix, Matrix]:
        return marginals(self.chain, self.blend(X), given)

    def likeliest(self, X: Features, given: Codes, k: int) -> tuple[Codes, Matrix]:
        log_p = self.blend(X)
        Y, logs = likeliest(self.chain, log_p, given, k)
        if given.max() < 0:
            return Y, np.exp(logs)
        # P(given) may be an estimate, but it cannot be less than what we have already found.
        total = np.maximum(
            marginals(self.chain, log_p, given)[1], np.logaddexp.reduce(logs, axis=1)
        )
        return Y, np.exp(logs - total[:, None])

    def draw(self, X: Features, given: Codes, luck: Matrix) -> tuple[Codes]:
        """Draw one target at a time, given those before it. Today's models do it faster."""
        log_p = self.blend(X)
        Y = np.repeat(given[:, None], luck.shape[1], axis=1)
        for number in range(luck.shape[1]):
            for target in self.chain.links:
                p, _ = marginals(self.chain, log_p, Y[:, number])
                running_total = p[:, self.chain.layout.block(target)].cumsum(axis=1)
                mark = luck[:, number, [target]] * running_total[:, -1:]
                Y[:, number, target] = np.sum(running_total <= mark, axis=1)
        return (Y,)


@from_format_2.register
def watch_no_feature(model: SLEMClassifierCV) -> None:
    """It did not keep its features' ranges, so it warns of no row beyond them."""
    if hasattr(model, "classes_"):
        model._ranges = Ranges(np.zeros(0, np.intp), np.zeros(0), np.zeros(0))
