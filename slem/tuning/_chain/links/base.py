"""What a link must do."""

from abc import ABC, abstractmethod

from slem._core.types import Codes, Matrix


class Link(ABC):
    """One target's probabilities, given the blend's and the classes of earlier targets."""

    @property
    @abstractmethod
    def parents(self) -> list[int]:
        """The earlier targets whose classes it reads."""

    @abstractmethod
    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        """Return the probabilities (n, w, K) after each of w prefixes Y (n, w, q).

        `log_p` (n, s) is the blend's. If all the rows have the same prefixes, Y may be (1, w, q).
        """

    def inform_parents(self, log_p: Matrix) -> Matrix:
        """Return `log_p` with whatever this target's own probabilities say about its parents."""
        return log_p
