"""Open the models that earlier releases stored. Nothing here can fit.

Only `slem._core.stamp` loads this folder, when pickle meets an old stamp or an old module's name.
"""

from functools import singledispatch
from importlib import import_module
from typing import Any

_TUNED_1 = "slem._released.tuned_1"
_TUNED_2 = "slem._released.tuned_2"
_PREPROCESSOR = "slem._released.preprocessor"

# Each module that old pickles name and that no longer exists, and where its classes are now.
# `name.*` is a package with its modules.
MOVED = {
    # Formats 1 and 2
    "slem._labels": "slem._core.labels",
    "slem._members": "slem._core.members",
    "slem._scaling": _TUNED_1,
    "slem._trees": _TUNED_1,
    "slem.datasets._notation": _PREPROCESSOR,
    "slem.joint": _TUNED_2,
    "slem.learners": _TUNED_2,
    "slem._numerics.*": _TUNED_2,
    "slem._numerics.layout": "slem.tuning._layout",
    # Format 3
    "slem._cells.*": _PREPROCESSOR,
    "slem._checks.*": "slem._core.labels",
    "slem._protocol.*": "slem.evaluation._latex",
    "slem.tuning._chain.links.*": "slem.tuning._chain.regressions",
    "slem.tuning._chain.links.lookup": "slem._released.tuned_3",
    # A model that a release opened and stored again names that release's migrations.
    "slem._released.tuning.*": _TUNED_1,
    "slem._released.format_1.*": _TUNED_1,
    "slem._released.format_2.*": _TUNED_2,
}
for _module in ("categories", "dates", "numbers", "table", "text"):
    MOVED[f"slem._preprocessing.{_module}"] = _PREPROCESSOR


def moved_to(module: str) -> str | None:
    """Name the module that now holds an old one's classes, if there is one."""
    package = module.rpartition(".")[0]
    return MOVED.get(module) or MOVED.get(f"{module}.*") or MOVED.get(f"{package}.*")


@singledispatch
def from_format_1(estimator: Any) -> None:
    """Give an estimator of format 1 the fields of format 2, in place. Most have them already."""


@singledispatch
def from_format_2(estimator: Any) -> None:
    """Give an estimator of format 2 the fields of format 3."""


@singledispatch
def from_format_3(estimator: Any) -> None:
    """Give an estimator of format 3 the fields of format 4."""


@singledispatch
def from_format_4(estimator: Any) -> None:
    """Give an estimator of format 4 today's fields. The encoders' new ones have defaults."""


def migrate(estimator: Any, stamp: int) -> None:
    """Bring an estimator that was just unpickled up to date, one format at a time."""
    for step in (from_format_1, from_format_2, from_format_3, from_format_4)[stamp - 1 :]:
        step(estimator)


# These register the migrations, and put back the classes that are gone from modules that remain.
# That is in time, since a fitted model's pickle names the moved module of its `Targets` first.
for _module in ("preprocessor", "triage", "tuned_1", "tuned_2", "tuned_3"):
    import_module(f"{__name__}.{_module}")
