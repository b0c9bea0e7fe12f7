"""Turn the parts of a format 2 SLEMClassifierCV into today's classes as they are unpickled.

The names here are the ones in its pickles. Two parts have no equal today, and keep their formulas.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from slem import tuning
from slem._core.types import Codes, Features, Matrix
from slem._released import from_format_2
from slem.tuning import _blend, _scales
from slem.tuning._chain import chain
from slem.tuning._chain.chain import Link
from slem.tuning._chain.regressions import Effect, Regression
from slem.tuning._layout import normalised
from slem.tuning._learners import classifier, each_target, forest, kernel_ridge, linear
from slem.tuning._model import JointModel
from slem.tuning._ranges import Ranges

Fields = dict[str, Any]

_VOTE_DOUBT = 0.02
_LOOKUP_DOUBT = 1e-4
_LEAST_LOG = -100
_TINY = 1e-300


def converted_to(today: type, convert: Callable[..., Fields]) -> type:
    """Make a class whose pickled objects wake up as `today`, with their fields converted."""

    def __setstate__(self: Any, state: Fields) -> None:
        vars(self).update(convert(**state))
        object.__setattr__(self, "__class__", today)

    return type(today.__name__, (today,), {"__setstate__": __setstate__})


def _columns(low: Matrix, high: Matrix, **same: Any) -> Fields:
    third = (high - low) / 3  # today's columns are clipped a whole range past either end
    return {**same, "low": low + third, "high": high - third}


def _rank_scale(maps: list[Any], **same: Any) -> Fields:
    return {**same, "lines": maps}


def _kernel_sum(kernel: Any, feature_weights: Matrix, b: Matrix, **same: Any) -> Fields:
    setting = kernel_ridge.KernelSetting(kernel, np.nan, feature_weights)
    return {**same, "setting": setting, "intercept": b}


class BareTree:
    """Format 2 stored a tree's nodes without the estimator around them."""

    def __init__(self, nodes: Any) -> None:
        self.nodes = nodes

    def apply(self, X: Features, check_input: bool) -> Codes:
        return np.asarray(self.nodes.apply(X))


def _forest(starts: Codes, splits: list[Any], **same: Any) -> Fields:
    return {**same, "first_nodes": starts, "splits": list(map(BareTree, splits))}


def _terms(voices: list[Any], **same: Any) -> Fields:
    terms = [_blend.Term(scale or _scales.unscaled, *rest) for scale, *rest in voices]
    return {**same, "terms": terms}


def _regression(own: slice, parents: dict[int, Any], common: Any, **same: Any) -> Fields:
    effects = tuple(Effect(parent, *pair) for parent, pair in parents.items())
    if common:
        common.columns = own
    return {**same, "columns": own, "effects": effects, "intercepts": 0.0, "vote": common}


Blend = converted_to(_blend.Blend, _terms)
Columns = converted_to(_scales.Columns, _columns)
Forest = converted_to(forest.Forest, _forest)
KernelSum = converted_to(kernel_ridge.KernelSum, _kernel_sum)
RankScale = converted_to(_scales.RankScale, _rank_scale)
Tilt = converted_to(Regression, _regression)

Chain = chain.Chain
Classifier = classifier.Probabilities
EachTarget = each_target.EachTarget
LinearScale = _scales.LinearScale
OnColumns = each_target.OnColumns
Softmax = linear.Softmax
_Model = JointModel


def _smoothed(counts: Matrix, log_p: Matrix, doubt: float) -> Matrix:
    return normalised(counts + doubt * np.exp(log_p.clip(_LEAST_LOG))[:, None])


class Prefixes:
    """The vote of the common class vectors, as `VectorVote` is today, but with a fixed doubt."""

    columns: slice
    earlier: Codes
    n_vectors: int
    salt: Codes
    keys: Codes
    members: Matrix
    cell_of: Codes

    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        keys = Y[..., self.earlier] @ self.salt
        nearest = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        cells = self.cell_of[np.where(self.keys[nearest] == keys, nearest, -1)]
        by_cell = np.exp(log_p[:, -self.n_vectors - 1 : -1]) @ self.members
        masses = by_cell.take(cells + by_cell.shape[1] * np.arange(len(log_p))[:, None, None])
        own = log_p[:, self.columns]
        return np.log(_smoothed(masses, own, _VOTE_DOUBT)) - own[:, None]


class Lookup(Link):
    """The link of a coarse target, whose class follows from that of one fine target."""

    own: slice
    fine: int
    fine_columns: slice
    counts: Matrix  # (the fine classes, the coarse ones)
    share: float

    def __setstate__(self, state: Fields) -> None:
        vars(self).update(state)
        for fine, (columns, counts) in vars(self).pop("parents", {}).items():
            self.fine, self.fine_columns, self.counts = fine, columns, counts

    @property
    def parents(self) -> list[int]:
        return [self.fine]

    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        return _smoothed(self.counts[Y[..., self.fine]], log_p[:, self.own], _LOOKUP_DOUBT)

    def inform_parents(self, log_p: Matrix) -> Matrix:
        log_p, met, fine = log_p.copy(), self.counts > 0, self.fine_columns
        differences = log_p[:, self.own] - np.log(np.exp(log_p[:, fine]) @ met + _TINY)
        moved = log_p[:, fine] + self.share * differences @ met.T
        log_p[:, fine] = special.log_softmax(moved, axis=1)
        return log_p


@from_format_2.register
def _watch_no_feature(model: tuning.SLEMClassifierCV) -> None:
    """It did not keep its features' ranges, so it warns of no row beyond them."""
    if hasattr(model, "classes_"):
        model._ranges = Ranges(np.zeros(0, np.intp), np.zeros(0), np.zeros(0))


vars(tuning).update(_Model=_Model)
