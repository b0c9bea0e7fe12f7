"""Choose whether `predict` bets on the whole class vector, or on each target by itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from slem._core.labels import GAP
from slem._core.types import Codes
from slem.metrics import SCORERS
from slem.tuning._chain.common_vectors import VectorList
from slem.tuning._chain.fitting import Trial
from slem.tuning._legal import find_rules
from slem.tuning._model import JointModel
from slem.tuning._rows import Rows

_EXCHANGE_RATE = 5  # the Hamming score that a gain in exact match may cost, as a multiple of it
_LEAST_COST = 0.005  # in Hamming score; below it the two answers hardly differ


class Decoding:
    """Try decodings on the validation rows, each by learners and links fitted without it.

    The blend's weights, and each link's kind and ridge weight, were chosen on all of those rows.
    """

    def __init__(self, trials: Sequence[Trial], validation: Rows, scoring: str) -> None:
        self.trials = trials
        self.validation = validation
        self.scoring = scoring

    def choose(
        self, model: JointModel, rows: Rows, lists: Sequence[VectorList], *, balanced: bool
    ) -> tuple[float, str, JointModel]:
        """Return the held-out score, the decoding, and the model with any rules that it needs."""
        if balanced or self.scoring == "hamming_score":
            return self._score(self._answers(model, "marginal")), "marginal", model
        joint = self._answers(model, "joint")
        # The chain's marginals are slow to sum. The blend's are at hand, and nearly the same.
        if self.scoring == "sub_exact_match" or self._prefers(self._answers_of_blend(), joint):
            with_rules = replace(model, rules=find_rules(rows, lists))
            marginal = self._answers(with_rules, "marginal")
            if self._prefers(marginal, joint):
                return self._score(marginal), "marginal", with_rules
        return self._score(joint), "joint", model

    def _answers(self, model: JointModel, decoding: str) -> Codes:
        Y = np.full(self.validation.Y.shape, GAP)
        for aside, chain, log_p in self.trials:
            Y[aside] = replace(model, chain=chain).decode(log_p, Y[aside], decoding)
        return Y

    def _answers_of_blend(self) -> Codes:
        Y = np.full(self.validation.Y.shape, GAP)
        for aside, chain, log_p in self.trials:
            Y[aside] = np.column_stack([own.argmax(axis=1) for own in chain.layout.split(log_p)])
        return Y

    def _score(self, Y: Codes) -> float:
        truth = np.where(self.validation.Y == GAP, np.nan, self.validation.Y)
        return SCORERS[self.scoring].metric(truth, Y, sample_weight=self.validation.weights)

    def _prefers(self, marginal: Codes, joint: Codes) -> bool:
        """Tell whether the marginal answers suit `scoring` better.

        For exact match they do if the joint ones cost far more Hamming score than they gain.
        """
        if self.scoring == "sub_exact_match":
            return self._score(marginal) >= self._score(joint)
        rows = self.validation
        is_joint_right = (joint == rows.Y) | (rows.Y == GAP)
        is_marginal_right = (marginal == rows.Y) | (rows.Y == GAP)
        shares = rows.weights / rows.weights.sum()
        gains = is_joint_right.all(axis=1).astype(float) - is_marginal_right.all(axis=1)
        gain, error = rows.total_and_error(shares * gains)
        cost = shares @ (is_marginal_right.mean(axis=1) - is_joint_right.mean(axis=1))
        return bool(cost > max(_LEAST_COST, _EXCHANGE_RATE * np.maximum(gain, error)))
