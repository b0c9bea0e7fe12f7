"""Keep what earlier releases stored and exported working.

This is the only part of slem that knows about the past. A pickle without a stamp is format 1.
"""

import importlib
import sys
from functools import singledispatch
from typing import Any

FORMAT = 2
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
    "slem._scaling": "slem._released.tuning.scaling",
    "slem._trees": "slem._released.tuning.trees",
    "slem._copies": "slem._released.tuning.copies",
}
# The modules that register migrations with `from_format_1` and `from_format_2`.
_MIGRATIONS: tuple[str, ...] = ("baselines", "preprocessor", "tuning.estimator")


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


def install() -> None:
    """Make old module paths importable and register the migrations. `import slem` does this."""
    for old, new in _MOVED.items():
        sys.modules[old] = importlib.import_module(new)
    for name in _MIGRATIONS:
        importlib.import_module(f"{__name__}.{name}")
