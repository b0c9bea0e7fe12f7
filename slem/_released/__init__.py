"""Keep what earlier releases stored and exported working.

This is the only part of slem that knows about the past. A pickle without a stamp is format 1.
"""

import importlib
import sys
from functools import singledispatch
from typing import Any

FORMAT = 3
_STAMP = "_slem_format"

# Where the modules are now that old pickles, and readers' copies of old chapters, name.
_MOVED = {
    "slem._labels": "slem._checks.labels",
    "slem._base": "slem._core.base",
    "slem._members": "slem._core.members",
    "slem._routing": "slem._core.routing",
    "slem._types": "slem._core.types",
    "slem._numerics.blocks": "slem._core.blocks",
    "slem._numerics.counts": "slem._core.counts",
    "slem._numerics.distances": "slem._core.distances",
    "slem._numerics.factors": "slem._core.factors",
    "slem.datasets._notation": "slem._cells.notation",
    "slem._scaling": "slem._released.format_1.scaling",
    "slem._trees": "slem._released.format_1.trees",
    "slem._copies": "slem._released.format_1.copies",
    "slem.heldout": "slem._released.format_2.heldout",
    "slem.learners": "slem._released.format_2.learners",
    "slem.joint": "slem._released.format_2.joint",
    "slem._numerics": "slem._released.format_2",
    "slem._numerics.dual": "slem._released.format_2.dual",
    "slem._numerics.forests": "slem._released.format_2.forests",
    "slem._numerics.models": "slem._released.format_2.models",
    "slem._numerics.prefixes": "slem._released.format_2.prefixes",
    "slem._numerics.repeats": "slem._released.format_2.repeats",
    "slem._numerics.scales": "slem._released.format_2.scales",
    "slem._numerics.scouts": "slem._released.format_2.scouts",
    "slem._numerics.softmax": "slem._released.format_2.softmax",
    "slem._numerics.tilts": "slem._released.format_2.tilts",
    "slem._numerics.walks": "slem._released.format_2.walks",
    "slem._numerics.descent": "slem.tuning._descent",
    "slem._numerics.layout": "slem.tuning._layout",
    "slem._numerics.threads": "slem.tuning._threads",
    "slem._released.tuning.estimator": "slem._released.format_1.estimator",
    "slem._released.tuning.names": "slem._released.format_1.names",
    "slem._released.tuning.scaling": "slem._released.format_1.scaling",
    "slem._released.tuning.trees": "slem._released.format_1.trees",
}
# The names that `slem.tuning` once had, by the module of this folder that has them now.
_TUNING_NAMES = {
    "format_1.names": (
        "ALPHAS",
        "BANDWIDTHS",
        "Calibration",
        "KernelModel",
        "N_FOLDS",
        "N_JUDGES",
        "N_LANDMARKS",
        "N_PILOTS",
        "N_TREES",
        "Setting",
        "TREE_CODE_LENGTH",
        "as_if_independent",
        "blend_weight",
        "calibrate",
        "fit_exact",
        "fit_landmarks",
        "forest_scores",
        "grow_forest",
        "grow_tree",
        "held_out",
        "held_out_by_trees",
        "held_out_when_weighted",
        "importances",
        "l1_distances",
        "laplacian",
        "leave_one_out_errors",
        "merge_by_dependence",
        "tune_kernel",
    ),
    "format_1.copies": ("find_originals", "pairs_by_chance"),
    "format_1.scaling": ("RankScaler", "stored_columns", "weigh_columns"),
    "format_1.trees": ("PackedTree", "sparse_one_hot"),
    "format_2.model": ("_Model",),
}
# The modules that register migrations with `from_format_1` and `from_format_2`.
_MIGRATIONS: tuple[str, ...] = ("baselines", "preprocessor", "format_1.estimator", "format_2.model")


@singledispatch
def from_format_1(estimator: Any) -> None:
    """Bring an estimator that was just unpickled up to date, in place. Most need nothing."""


@singledispatch
def from_format_2(estimator: Any) -> None:
    """Do the same for format 2."""


class Stamped:
    """Mixin for estimators, before BaseEstimator: stamp pickles, and migrate older ones."""

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), _STAMP: FORMAT}  # type: ignore[dict-item]

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        stamp = state.pop(_STAMP, 1)
        if stamp > FORMAT:
            raise ValueError(
                f"This {type(self).__name__} was stored in format {stamp}, and this release of "
                f"slem reads formats up to {FORMAT}. Upgrade slem."
            )
        super().__setstate__(state)  # type: ignore[misc]
        if stamp == 1:
            from_format_1(self)
        elif stamp == 2:
            from_format_2(self)


def old_tuning_name(name: str) -> Any:
    """Look up a name that `slem.tuning` once had. This is that package's `__getattr__`."""
    for module, names in _TUNING_NAMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module 'slem.tuning' has no attribute {name!r}")


def install() -> None:
    """Make old module paths importable and register the migrations. `import slem` does this."""
    for old, new in _MOVED.items():
        sys.modules[old] = importlib.import_module(new)
        package, _, name = old.rpartition(".")
        if package == "slem":  # as an import of the old module would have done
            setattr(sys.modules[package], name, sys.modules[old])
    for name in _MIGRATIONS:
        importlib.import_module(f"{__name__}.{name}")
