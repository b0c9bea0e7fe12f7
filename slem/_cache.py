"""Keep finished folds on disk, under a key for all that they depend on. Hand-written plumbing.

`joblib.Memory` would key on a model's class name and parameters, and so return an old score after
the class's code had changed. It would also write from the workers, which on a cluster need not
share a disk with the caller.
"""

import ast
import json
import os
import sys
import uuid
from functools import cache, partial
from importlib.metadata import packages_distributions
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import joblib
import numpy as np
import pandas as pd
import scipy
import sklearn


@cache
def package_fingerprint() -> str:
    """Hash slem's own code, leaving comments and docstrings aside, and its libraries' versions."""
    code = []
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value.value = ""
        code.append(ast.unparse(tree))
    return str(joblib.hash([code, [library.__version__ for library in (np, pd, scipy, sklearn)]]))


def fingerprint(*values: Any) -> str:
    """Hash data and models by content. A class or function of the user's own counts by its code."""
    return str(joblib.hash(_describe(values, set())))


@cache
def _installed() -> frozenset[str]:
    return frozenset(packages_distributions()) | sys.stdlib_module_names | {"slem"}


def _describe(value: Any, seen: set[int]) -> Any:
    if isinstance(value, type | FunctionType):
        return _describe_definition(value, seen)
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _describe(value.co_consts, seen)
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, partial):
        return _describe((value.func, value.args, value.keywords), seen)
    if isinstance(value, list | tuple):
        return type(value).__name__, [_describe(item, seen) for item in value]
    if isinstance(value, dict):
        return [(key, _describe(item, seen)) for key, item in value.items()]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, pd.DataFrame):  # a pickle would also reflect how pandas stores it
        return [_describe(column, seen) for _, column in value.items()], value.index.to_numpy()
    if isinstance(value, pd.Series):
        categories = list(getattr(value.dtype, "categories", ()))
        return value.name, str(value.dtype), categories, value.to_numpy()
    if hasattr(value, "get_params"):
        return _describe((type(value), vars(value)), seen)
    return value


def _describe_definition(value: type | FunctionType, seen: set[int]) -> Any:
    package = str(value.__module__).partition(".")[0]
    name = value.__module__, value.__qualname__
    if package in _installed():
        return name, str(getattr(sys.modules.get(package), "__version__", ""))
    if id(value) in seen:
        return name
    seen.add(id(value))
    if isinstance(value, type):
        members = {key: _unwrap(member) for key, member in vars(value).items()}
        return name, _describe([value.__bases__, _plain(members)], seen)
    used = {key: value.__globals__.get(key) for key in _names(value.__code__)}
    closure = [cell.cell_contents for cell in value.__closure__ or ()]
    parts = [value.__code__, value.__defaults__, value.__kwdefaults__, closure, _plain(used)]
    return name, _describe(parts, seen)


def _unwrap(member: Any) -> Any:
    return member.fget if isinstance(member, property) else getattr(member, "__func__", member)


def _names(code: CodeType) -> list[str]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for constant in inner for name in _names(constant))]


def _plain(members: dict[str, Any]) -> dict[str, Any]:
    """Keep the functions, classes and constants. Other objects may change with every call."""
    kinds = type | FunctionType | int | float | str | tuple | np.ndarray
    return {key: member for key, member in members.items() if isinstance(member, kinds)}


class FoldCache:
    """A folder with one JSON file for each finished fold. Without a folder, nothing is kept."""

    def __init__(self, folder: str | os.PathLike[str] | None) -> None:
        self.folder = None if folder is None else Path(folder).expanduser()
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)

    def key(self, *values: Any) -> str:
        """Return a key that changes with any of `values`, with slem and with its libraries."""
        return fingerprint(package_fingerprint(), *values) if self.folder else ""

    def read(self, key: str) -> dict[str, Any] | None:
        """Return what was written under `key`, or None if it is absent or damaged."""
        if not self.folder:
            return None
        try:
            return dict(json.loads((self.folder / f"{key}.json").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def write(self, key: str, scores: dict[str, Any]) -> None:
        """Store `scores` in one step, so that an interruption leaves no half of a file."""
        if self.folder:
            draft = self.folder / f"{uuid.uuid4().hex}.draft"
            draft.write_text(json.dumps(scores), encoding="utf-8")
            draft.replace(self.folder / f"{key}.json")
