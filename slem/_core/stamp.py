"""Stamp each pickle with its format, and call on `slem._released` when an older one is opened."""

import sys
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

FORMAT = 5
_STAMP = "_slem_format"
_MIGRATIONS = "slem._released"


class Stamped:
    """Mixin for estimators, before BaseEstimator. A pickle without a stamp is format 1."""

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
        if stamp < FORMAT:
            import_module(_MIGRATIONS).migrate(self, stamp)


class _MovedModules(MetaPathFinder, Loader):
    """Stand in for a module that an old pickle names, and that has since moved.

    pickle imports a class's module before it reads any stamp, so only an import hook can help it.
    This one comes last, and is asked only about modules that do not exist.
    """

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.startswith("slem.") and import_module(_MIGRATIONS).moved_to(name):
            return ModuleSpec(name, self, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        today = import_module(import_module(_MIGRATIONS).moved_to(module.__name__))
        vars(module)["__getattr__"] = partial(getattr, today)


sys.meta_path.append(_MovedModules())
