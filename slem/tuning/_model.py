"""A fitted blend and chain, and the questions that they answer together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slem._core.types import Codes, Features, Matrix
from slem.tuning._blend import Blend
from slem.tuning._chain.chain import Chain
from slem.tuning._chain.draws import draw
from slem.tuning._chain.search import likeliest
from slem.tuning._chain.sums import marginals
from slem.tuning._legal import Rules, best_legal


@dataclass(frozen=True)
class JointModel:
    """Each question takes rows X and the labels that are given (n, q), and returns arrays."""

    blend: Blend
    chain: Chain
    shares: Matrix  # (s,) a decision for one target divides its probabilities by these
    rules: Sequence[Rules] = ()  # and breaks none of these

    def decide(self, X: Features, given: Codes, decoding: str) -> tuple[Codes]:
        """Return one class vector a row."""
        return (self.decode(self.blend(X), given, decoding),)

    def marginals(self, X: Features, given: Codes) -> tuple[Matrix, Matrix]:
        """Return each class's probability (n, s), and the log probability of `given`."""
        return marginals(self.chain, self.blend(X), given)

    def likeliest(self, X: Features, given: Codes, k: int) -> tuple[Codes, Matrix]:
        """Return the k likeliest vectors (n, k, q) and their probabilities."""
        log_p = self.blend(X)
        Y, logs = likeliest(self.chain, log_p, given, k)
        if given.max() < 0:
            return Y, np.exp(logs)
        # P(given) may be an estimate, but it cannot be less than what we have already found.
        _, log_given = marginals(self.chain, log_p, given)
        log_given = np.maximum(log_given, np.logaddexp.reduce(logs, axis=1))
        return Y, np.exp(logs - log_given[:, None])

    def draw(self, X: Features, given: Codes, uniforms: Matrix) -> tuple[Codes]:
        """Turn uniform numbers (n, w, q) into w random vectors a row."""
        return (draw(self.chain, self.blend(X), given, uniforms),)

    def decode(self, log_p: Matrix, given: Codes, decoding: str) -> Codes:
        """Take the likeliest class vector, or each target's likeliest class for its share."""
        if decoding == "joint":
            Y, _ = likeliest(self.chain, log_p, given, k=1)
            return Y[:, 0]
        p, _ = marginals(self.chain, log_p, given)
        return best_legal(p / self.shares, given, self.rules, self.chain.layout)
