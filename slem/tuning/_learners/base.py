"""What a learner is handed, and what it must do."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from slem._core.types import Codes, Features, Mask, Matrix
from slem.tuning._folds import Fold
from slem.tuning._rows import Rows
from slem.tuning._scales import Columns, RankScale, Scale

# From scaled rows (n, d) to a score (n, s) for every class: about its probability, or NaN for no
# opinion. A model is pickled with the estimator, so it must not be a lambda or a local function.
Model = Callable[[Features], Matrix]
_Part = TypeVar("_Part")


@dataclass
class Task:
    """The training rows, and the folds that every learner is scored on."""

    X: Features
    rows: Rows  # the user's targets, then one for each list of `_chain/common_vectors`
    folds: list[Fold]
    classes: list[NDArray]  # the labels of the user's targets
    seed: int
    n_jobs: int | None = 1
    _parts: dict[object, object] = field(default_factory=dict)

    @cached_property
    def all_columns(self) -> Columns:
        """The columns of X that vary."""
        return Columns(self.X)

    @cached_property
    def columns(self) -> Columns:
        """The columns that trees and kernels see: of a sparse table, only the fullest."""
        return self.all_columns.fullest()

    @cached_property
    def rank_scale(self) -> RankScale:
        """The scale that suits trees and distances."""
        return RankScale(self.columns, self.X)

    @cached_property
    def ranked(self) -> Matrix:
        """X on that scale."""
        return self.rank_scale(self.X)

    def stream(self, name: str) -> np.random.Generator:
        """Return the random stream of that name, so that no learner's draws move another's."""
        return np.random.default_rng([self.seed, zlib.crc32(name.encode())])

    def shared(self, make: Callable[["Task"], _Part]) -> _Part:
        """Return `make(task)`, which is made only once however many learners ask for it."""
        if make not in self._parts:
            self._parts[make] = make(self)
        return cast(_Part, self._parts[make])


class Learner(ABC):
    """A way to score the classes. It is tried on the folds, and may then be fitted to all rows."""

    softness = 0.05  # about the size below which its scores are only noise; see `evidence`
    scale: Scale  # what new rows go through before its models see them
    X: Features  # the task's rows on that scale
    targets: Codes  # those on which it is still in the race
    weight = 1.0  # its mean weight in the blend, once that is known

    def __init__(self, task: Task) -> None:
        self.task = task
        self.rng = task.stream(type(self).__name__)
        self.scale, self.X = self.scaled_features()
        self.targets = np.arange(task.rows.Y.shape[1])

    def scaled_features(self) -> tuple[Scale, Features]:
        """Return the learner's scale, and the task's rows on it."""
        return self.task.rank_scale, self.task.ranked

    @abstractmethod
    def out_of_fold_scores(self, fold: Fold) -> Matrix:
        """Score a fold's validation rows (n, s) by a model that has not seen them."""

    @abstractmethod
    def fit_all(self) -> Model:
        """Learn from all the rows."""

    def drop(self, lost: Mask) -> None:
        """Hear on which targets it has lost. A model for all of them runs while any is left."""
        if lost.all():
            self.targets = self.targets[:0]
