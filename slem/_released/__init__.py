"""Open the models that earlier releases stored. Nothing here can fit.

Only `slem._core.stamp` loads this folder, when pickle meets an old stamp or an old module's name.
"""

from functools import singledispatch
from importlib import import_module
from typing import Any

_TUNED_1 = "slem._released.tuned_1"
_TUNED_2 = "slem._released.tuned_2"
_PREPROCESSOR = "slem._released.preprocessor"
_NO_CLASS = __name__  # for a package that pickle only passes through

# Each module that old pickles name and that no longer exists, and where its classes are now.
MOVED = {
    # Formats 1 and 2
    "slem._labels": "slem._core.labels",
    "slem._members": "slem._core.members",
    "slem._scaling": _TUNED_1,
    "slem._trees": _TUNED_1,
    "slem.datasets._notation": _PREPROCESSOR,
    "slem.joint": _TUNED_2,
    "slem.learners": _TUNED_2,
    "slem._numerics": _NO_CLASS,
    "slem._numerics.forests": _TUNED_2,
    "slem._numerics.layout": "slem.tuning._layout",
    "slem._numerics.models": _TUNED_2,
    "slem._numerics.prefixes": _TUNED_2,
    "slem._numerics.scales": _TUNED_2,
    # Format 3
    "slem._cells": _NO_CLASS,
    "slem._cells.notation": _PREPROCESSOR,
    "slem._checks": _NO_CLASS,
    "slem._checks.labels": "slem._core.labels",
    "slem.tuning._chain.links": _NO_CLASS,
    "slem.tuning._chain.links.lookup": "slem._released.tuned_3",
    "slem.tuning._chain.links.regression": "slem.tuning._chain.regressions",
    "slem._protocol": _NO_CLASS,
    "slem._protocol.latex": "slem.evaluation._latex",
}
for _module in ("categories", "dates", "numbers", "table", "text"):
    MOVED[f"slem._preprocessing.{_module}"] = _PREPROCESSOR
# A model that a release opened and stored again names the modules of that release's migrations.
for _package, _modules, _today in (
    ("tuning", ("estimator", "names", "scaling", "trees"), _TUNED_1),
    ("format_1", ("estimator", "names", "scaling", "trees"), _TUNED_1),
    (
        "format_2",
        ("forests", "joint", "learners", "model", "models", "prefixes", "scales"),
        _TUNED_2,
    ),
):
    MOVED[f"{__name__}.{_package}"] = _NO_CLASS
    MOVED |= {f"{__name__}.{_package}.{module}": _today for module in _modules}


@singledispatch
def from_format_1(estimator: Any) -> None:
    """Give an estimator of format 1 the fields of format 3, in place. Most have them already."""


@singledispatch
def from_format_2(estimator: Any) -> None:
    """Give an estimator of format 2 the fields of format 3."""


@singledispatch
def from_format_3(estimator: Any) -> None:
    """Give an estimator of format 3 today's fields."""


def migrate(estimator: Any, stamp: int) -> None:
    """Bring an estimator that was just unpickled up to date."""
    if stamp == 1:
        from_format_1(estimator)
    if stamp == 2:
        from_format_2(estimator)
    from_format_3(estimator)


# These register the migrations, and put back the classes that are gone from modules that remain.
# That is in time, since a fitted model's pickle names the moved module of its `Targets` first.
for _module in ("preprocessor", "triage", "tuned_1", "tuned_2", "tuned_3"):
    import_module(f"{__name__}.{_module}")
