"""Let a format 1 SLEMClassifierCV answer as it did."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from slem._core.types import Codes, Features, Groups, Matrix
from slem._released import from_format_1
from slem._released.format_1 import names, scaling, trees
from slem._released.format_2.joint import Chain, Tilt
from slem._released.format_2.model import _Model, watch_no_feature
from slem.decoding import from_groups, marginal_scores
from slem.onehot import split_groups
from slem.tuning import SLEMClassifierCV
from slem.tuning._layout import Layout


@dataclass(frozen=True)
class GroupScores:
    """A kernel and a forest that score the classes of groups. Call it for log probabilities."""

    groups: Groups
    joint_weights: Matrix
    kernel_weight: float
    feature_weights: Matrix
    tables: list[Codes]
    scale: scaling.RankScaler
    trees: list[trees.PackedTree]
    kernel: names.KernelModel
    calibrations: list[names.Calibration]

    def scores(self, X: Features) -> Matrix:
        X, share = self.scale(X), self.kernel_weight
        by_kernel = self.kernel.predict(scaling.weigh_columns(X, self.feature_weights))
        return share * by_kernel + (1 - share) * names.forest_scores(self.trees, X)

    def log_p(self, scores: Matrix) -> list[Matrix]:
        pairs = zip(
            self.calibrations, marginal_scores(scores, self.groups, self.tables), strict=True
        )
        return [calibration.log_proba(marginal) for calibration, marginal in pairs]

    def __call__(self, X: Features) -> Matrix:
        return np.hstack(self.log_p(self.scores(X)))

    def decode_jointly(self, X: Features) -> Codes:
        scores, U = self.scores(X), []
        p = list(map(np.exp, self.log_p(scores)))
        blocks = split_groups(scores, [len(table) for table in self.tables])
        for own, w, group, table in zip(
            blocks, self.joint_weights, self.groups, self.tables, strict=True
        ):
            U.append((w * own + (1 - w) * names.as_if_independent(p, group, table)).argmax(axis=1))
        return from_groups(np.column_stack(U), self.groups, self.tables)


class StoredModel(_Model):
    """It has no joint distribution, so to new questions its targets are independent."""

    blend: GroupScores

    def decide(self, X: Features, given: Codes, decoding: str) -> tuple[Codes]:
        if given.max() >= 0:
            _warn()
        elif decoding == "joint":
            return (self.blend.decode_jointly(X),)
        return super().decide(X, given, decoding)

    def marginals(self, X: Features, given: Codes) -> tuple[Matrix, Matrix]:
        if given.max() >= 0:
            _warn()
        return super().marginals(X, given)

    def likeliest(self, X: Features, given: Codes, k: int) -> tuple[Codes, Matrix]:
        _warn()
        return super().likeliest(X, given, k)

    def draw(self, X: Features, given: Codes, luck: Matrix) -> tuple[Codes]:
        _warn()
        return super().draw(X, given, luck)


def _warn() -> None:
    warnings.warn(
        "This SLEMClassifierCV was fitted by slem 0.1, which kept no joint distribution, so this "
        "answer treats the targets as independent. Fit it again.",
        stacklevel=2,
    )


@from_format_1.register
def _(model: SLEMClassifierCV) -> None:
    state: Any = vars(model)
    for name, default in SLEMClassifierCV().get_params().items():
        state.setdefault(name, default)
    if "classes_" in state:
        public = ("groups_", "joint_weights_", "kernel_weight_", "feature_weights_")
        private = ("_tables", "_scale", "_trees", "_kernel", "_calibrations")
        scores = GroupScores(*map(state.__getitem__, public), *map(state.pop, private))
        layout = Layout(model._targets.class_counts)
        links = {j: Tilt(layout.block(j), {}) for j in range(len(layout.sizes))}
        state["_model"] = StoredModel(scores, Chain(dict(links), layout))
    watch_no_feature(model)
