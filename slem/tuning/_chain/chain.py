"""A link for each target, in order."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components

from slem._core.types import Codes, Matrix
from slem.tuning._layout import Layout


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


@dataclass(frozen=True)
class Chain:
    """A distribution over class vectors, for any row whose blended `log_p` it is handed."""

    links: dict[int, Link]  # by target, in the chain's order
    layout: Layout

    @cached_property
    def groups(self) -> list[Codes]:
        """The sets of linked targets, each in the chain's order. No set depends on another."""
        linked = np.eye(len(self.links))
        for target, link in self.links.items():
            linked[target, link.parents] = 1
        n_groups, group_of = connected_components(linked, directed=False)
        order = np.array(list(self.links))
        return [order[group_of[order] == number] for number in range(n_groups)]

    def informed(self, log_p: Matrix) -> Matrix:
        """Let each link inform its parents, the last first. Every walk begins with this."""
        for link in reversed(self.links.values()):
            log_p = link.inform_parents(log_p)
        return np.ascontiguousarray(log_p)

    def step(self, target: int, log_p: Matrix, given: Codes, Y: Codes) -> Matrix:
        """Return a link's probabilities (n, w, K), with 0 for a class that `given` rules out."""
        p = self.links[target](log_p, Y)
        label = given[:, target, None, None]
        if label.max() < 0:
            return p
        return p * ((label < 0) | (label == np.arange(p.shape[2])))
