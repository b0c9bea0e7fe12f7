"""Let scikit-learn pass sample weights to slem's scorers."""

from copy import copy
from typing import Self

from sklearn.utils.metadata_routing import MetadataRequest


class TakesWeights:
    """Mixin for a scorer that asks for `sample_weight` unless it is told not to."""

    _request: bool | str | None = True

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Return a copy that takes routed weights (True), ignores them, or takes an alias."""
        scorer = copy(self)  # the scorers in SCORERS are shared, and frozen
        object.__setattr__(scorer, "_request", sample_weight)
        return scorer

    def get_metadata_routing(self) -> MetadataRequest:
        """Tell scikit-learn's metadata routing what the scorer asks for."""
        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=self._request)
        return request

    def _accept_sample_weight(self) -> bool:
        """Say that the scorer takes weights.

        With routing off, scikit-learn's searches call this private method on each scorer in a dict,
        and fail if one lacks it. There is no public way. Should they stop, it is merely unused.
        """
        return True
