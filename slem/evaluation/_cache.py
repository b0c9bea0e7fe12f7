"""Keep finished folds on disk, under a key for all that they depend on.

The key is a hash of a pickle, in which a library's code counts by its name and version, and any
other code by its instructions and every global that it reads. What cannot be pickled has no key,
and runs again. `joblib.Memory` would not notice a change to a model's class. It would also write
from the workers, which on a cluster need not share a disk with the caller.
"""

import dis
import hashlib
import io
import json
import os
import pickle
import sys
import warnings
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd
import scipy
import sklearn

from slem._core.exceptions import ComparisonWarning

_PROTOCOL = 4  # of pickle


@cache
def package_fingerprint() -> str:
    """Hash slem's own code, and its libraries' versions."""
    code = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    return _hash([code, [library.__version__ for library in (np, pd, scipy, sklearn)]])


def _version(module: str) -> str | None:
    """Return the version of the library that a module is part of, or None for the user's code."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names or package == "slem":
        return ""
    try:
        spec = find_spec(package) if package not in ("", "__main__") else None
    except ValueError:  # a module that was made in memory
        return None
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    if not any("site-packages" in place or "dist-packages" in place for place in places):
        return None
    return str(getattr(sys.modules.get(package), "__version__", ""))


def _globals_read(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif step.opname == "IMPORT_NAME" and _version(step.argval) is None:
            raise pickle.PicklingError(f"{code.co_name} imports {step.argval} as it runs")
        elif isinstance(step.argval, CodeType):
            yield from _globals_read(step.argval)


def _contents(value: Any) -> Any:
    """Return what stands for something that pickle would store by name, badly, or not at all."""
    if isinstance(value, type | FunctionType | ModuleType):
        module = value.__name__ if isinstance(value, ModuleType) else str(value.__module__)
        name = getattr(value, "__qualname__", "")
        if (version := _version(module)) is not None and "<" not in name:
            return module, name, version
    match value:
        case FunctionType():
            read = {name: value.__globals__.get(name) for name in _globals_read(value.__code__)}
            closure = [cell.cell_contents for cell in value.__closure__ or ()]
            defaults = value.__defaults__, value.__kwdefaults__
            return value.__code__, defaults, closure, read, vars(value)
        case type() | ModuleType():
            members = {
                name: member
                for name, member in vars(value).items()
                if name != "_abc_impl" and (not name.endswith("__") or callable(member))
            }
            return value.__name__, getattr(value, "__bases__", ()), members
        case CodeType():
            return value.co_code, value.co_names, value.co_varnames, value.co_consts
        case property():
            return value.fget, value.fset
        case cached_property():
            return [value.func]
        case staticmethod() | classmethod():
            return [value.__func__]
        case _ if hasattr(type(value), "cache_info"):  # from functools.cache
            return [value.__wrapped__]
        case pd.DataFrame():
            columns = value.reset_index(drop=True).items()  # the index counts once
            return [column for _, column in columns], value.index.to_numpy()
        case pd.Series():
            categories = list(getattr(value.dtype, "categories", ()))
            ordered = getattr(value.dtype, "ordered", None)
            cells = value.index.to_numpy(), value.to_numpy()
            return value.name, str(value.dtype), categories, ordered, cells
    return None


def _digest(data: bytes | memoryview) -> int:
    return int.from_bytes(hashlib.sha256(data).digest())


class _ByValue(pickle.Pickler):
    """A pickler that writes equal bytes for equal values, in any process. They cannot be loaded."""

    def persistent_id(self, value: Any) -> Any:
        """Replace what pickle would write by its identity, its order or its layout in memory."""
        kind = type(value)
        if kind in (str, bytes):
            return _digest(ascii(value).encode())
        if kind in (set, frozenset):
            return sorted(_hash(item) for item in value)
        if kind in (np.ndarray, np.memmap) and not value.dtype.hasobject:
            return value.dtype, list(value.shape), _digest(value.ravel().view(np.uint8).data)
        if isinstance(value, np.dtype):
            return _digest(repr(value).encode())
        return None

    def reducer_override(self, value: Any) -> Any:
        """Write code by what it does, and refuse a user's object that has only a name."""
        contents = None if value is object else _contents(value)
        if contents is not None:
            # Pickle stores a state after its object, so code that refers to itself is no trouble.
            return object, (), contents
        if _version(str(getattr(value, "__module__", "builtins"))) is not None:
            return NotImplemented
        reduced = value.__reduce_ex__(_PROTOCOL)
        if isinstance(reduced, str):
            raise pickle.PicklingError(f"{reduced} is pickled by its name alone")
        return reduced


def _hash(value: Any) -> str:
    written = io.BytesIO()
    _ByValue(written, _PROTOCOL).dump(value)
    return hashlib.sha256(written.getbuffer()).hexdigest()


class FoldCache:
    """A folder with one JSON file for each finished fold. Without a folder, nothing is kept."""

    def __init__(self, folder: str | os.PathLike[str] | None) -> None:
        self.folder = None if folder is None else Path(folder).expanduser()
        self._troubles: list[str] = []

    def files(self, jobs: Sequence[tuple[Any, ...]]) -> list[Path | None]:
        """Name each job's file by its key, or give None if it cannot be kept."""
        if self.folder is None:
            return [None] * len(jobs)
        # Many jobs share one large X, which is hashed once. `jobs` keeps it, so its id holds.
        distinct = {id(value): value for job in jobs for value in job}
        key_of = {identity: self._key(value) for identity, value in distinct.items()}
        parts = [[key_of[id(value)] for value in job] for job in jobs]
        return [None if None in keys else self.folder / f"{_hash(keys)}.json" for keys in parts]

    def _key(self, value: Any) -> str | None:
        try:
            return _hash((package_fingerprint(), value))
        except Exception as error:  # an object's own pickling may raise anything
            cause = error.args[0] if error.args else type(error).__name__
            self._troubles.append(
                f"it cannot tell whether {type(value).__name__} has changed ({cause})"
            )
            return None

    def read(self, file: Path | None) -> dict[str, Any]:
        """Return a file's scores, or nothing if it is absent, damaged or only half written."""
        try:
            return dict(json.loads(file.read_bytes())[file.stem]) if file else {}
        except (OSError, ValueError, TypeError, KeyError):
            return {}

    def write(self, file: Path, scores: dict[str, Any]) -> None:
        """Store a fold's scores, or note why that failed."""
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps({file.stem: scores}), encoding="utf-8")
        except OSError as error:
            self._troubles.append(f"it cannot write to {self.folder} ({error.strerror})")

    def warn(self) -> None:
        """Say why some folds were not kept, if any were not."""
        for trouble in dict.fromkeys(self._troubles):
            message = f"The cache did not keep every fold: {trouble}. The results are complete."
            warnings.warn(message, ComparisonWarning, stacklevel=3)
