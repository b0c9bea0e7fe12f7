"""Walk along a chain with weighted prefixes: all of them, or a fair sample."""

from collections.abc import Iterator

import numpy as np

from slem._core.types import Codes, Matrix
from slem.tuning._chain import prefixes
from slem.tuning._chain.chain import Chain
from slem.tuning._chain.look_ahead import LookAhead
from slem.tuning._layout import normalised

SAMPLE = 256  # prefixes, where there are too many ways for an exact sum
_GOLDEN_STEP = (5**0.5 - 1) / 2  # no other step spreads its multiples more evenly from 0 to 1


def by_width(
    given: Codes, sizes: Codes, sample: int | Codes, most_exact: int
) -> Iterator[tuple[Codes, int]]:
    """Yield blocks of rows, each with the number of prefixes that its walk needs."""
    ways = prefixes.count_ways(given, sizes)
    room_for_all = 2 ** np.ceil(np.log2(ways))
    widths = np.where(ways <= most_exact, room_for_all, sample).astype(int)
    for width in np.unique(widths).tolist():
        for rows in prefixes.in_blocks(np.flatnonzero(widths == width), sizes, width):
            yield rows, width


class Walk:
    """Up to `width` prefixes a row, whose weights are their probabilities once `given` is known.

    With `rng` every row gets a sample of its own. Without it the sample is fixed, so that a row
    gets the same answer in any batch.
    """

    def __init__(
        self,
        chain: Chain,
        targets: Codes,
        log_p: Matrix,
        given: Codes,
        width: int,
        rng: np.random.Generator | None = None,
    ) -> None:
        n, q = given.shape
        self.width = width
        self.rng = rng
        self.Y = prefixes.empty_prefix(q)
        self.weights = np.ones((n, 1))
        self.log_given = np.zeros(n)
        self.so_far = {}  # each target's probabilities, before later labels were known
        ways = prefixes.count_ways(given[:, targets], chain.layout.sizes[targets])
        self.is_sampled = (ways > width)[:, None]
        self.look_ahead = LookAhead(chain, targets, log_p, np.where(self.is_sampled, given, -1))
        for target in targets.tolist():
            p = chain.step(target, log_p, given, self.Y)
            by_class = (self.weights[:, None] @ p)[:, 0]
            self.so_far[target] = normalised(by_class)
            self.log_given += np.log(by_class.sum(axis=1))
            self._extend(target, p)

    def _extend(self, target: int, p: Matrix) -> None:
        """Give each prefix each class, and keep `width` of them by priority sampling.

        Each weight is divided by a random number up to 1, and the largest are kept. A light
        survivor stands in for those dropped, so its weight is raised to the bar that it cleared.
        """
        weights = (self.weights[..., None] * p).reshape(len(p), -1)
        favour = self.look_ahead.favour(target, self.Y, weights)
        favoured = weights * favour
        kept, bar = prefixes.largest(favoured / self._uniforms(target, weights), self.width, 0.0)
        favour = np.take_along_axis(np.broadcast_to(favour, weights.shape), kept, axis=1)
        weights = np.maximum(np.take_along_axis(weights, kept, axis=1), bar / favour)
        self.weights = normalised(weights)
        self.Y = prefixes.extended(self.Y, target, p.shape[2], kept)

    def _uniforms(self, target: int, weights: Matrix) -> Matrix:
        """Give neighbours unlike numbers, so that each early prefix keeps its share of places."""
        if self.rng is None:
            start = np.random.default_rng(target).random((1, 1))
        else:
            start = self.rng.random((len(weights), 1))
        return 1 - (start + _GOLDEN_STEP * np.arange(weights.shape[1])) % 1
