"""Refuse a request that cannot fit in memory before it allocates."""

import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from slem._checks.labels import Targets

_ASSUMED_BYTES = 16e9  # where the system does not say, as on Windows
_ROOT = Path("/")
_MANY_CLASSES = 1000


def memory_limit() -> float:
    """Return the bytes a fit may plan on: SLEM_MEMORY_GB, else the machine's or container's."""
    if setting := os.environ.get("SLEM_MEMORY_GB"):
        try:
            return float(setting) * 1e9
        except ValueError:
            raise ValueError(f"SLEM_MEMORY_GB must be a number, not {setting!r}.") from None
    limits = []
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    if sys.platform == "linux":
        import resource

        limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])  # -1 if there is none
    for path in _container_limit_files():
        with suppress(OSError, ValueError):  # no such file, or "max"
            limits.append(int(path.read_text()))
    return min((limit for limit in limits if limit > 0), default=_ASSUMED_BYTES)


def _container_limit_files() -> Iterator[Path]:
    """Yield the limit of this process's control group, and of each group that it is nested in."""
    mount = _ROOT / "sys/fs/cgroup"
    versions = {"": (mount, "memory.max"), "memory": (mount / "memory", "memory.limit_in_bytes")}
    groups = dict.fromkeys(versions, "/")
    with suppress(OSError, ValueError):
        for line in (_ROOT / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            groups |= dict.fromkeys(controllers.split(","), group)
    for controller, (folder, name) in versions.items():
        inner = PurePosixPath(groups[controller].lstrip("/"))
        yield from (folder / part / name for part in (inner, *inner.parents))


def require_memory(n_floats: float, what: str, way_out: str) -> None:
    """Raise a ValueError if `n_floats` float64 numbers would not fit."""
    needed, limit = 8 * n_floats, memory_limit()
    if needed > limit:
        raise ValueError(
            f"{what} needs about {needed / 1e9:,.1f} GB of memory, and the limit here is "
            f"{limit / 1e9:,.1f} GB. {way_out}"
        )


def refuse_identifiers(targets: Targets, n_rows: int) -> None:
    """Refuse a large target whose classes mostly occur once, and warn of a small one."""
    for name, count in zip(targets.columns, targets.class_counts, strict=True):
        if count > max(_MANY_CLASSES, n_rows / 2):
            raise ValueError(
                f"Target {name!r} has {count:,} classes in {n_rows:,} rows, so it looks like an ID "
                f"or a measurement; each copy of its one-hot form would take "
                f"{8 * count * n_rows / 1e9:,.2f} GB of memory. Drop it from the targets, or "
                "merge its values into fewer classes."
            )
        if count > max(30, 0.9 * n_rows):
            message = f"Target {name!r} has {count} classes in {n_rows} rows. Is it an ID?"
            warnings.warn(message, stacklevel=3)


def require_code_memory(n_rows: int, n_classes: int, code_length: int) -> None:
    """Refuse a label code whose one-hot vectors, matrix and working copies would not fit."""
    width = max(n_classes, code_length)
    require_memory(
        8 * n_rows * width + 5 * n_classes * width,
        f"A code of length {code_length:,} for {n_classes:,} group classes and {n_rows:,} rows",
        "Use grouping='none', merge rare classes, or drop the target with the most classes.",
    )


def require_tuning_memory(class_counts: Sequence[int], n_validation_rows: int) -> None:
    """Refuse targets whose out-of-fold scores, with their working copies, would not fit."""
    s = sum(class_counts)
    require_memory(
        (30 * n_validation_rows + 3 * s) * s,
        f"Scoring {s:,} classes on {n_validation_rows:,} held-out rows",
        "Merge rare classes, or drop the target with the most classes.",
    )
