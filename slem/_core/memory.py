"""Refuse a request that cannot fit in memory, before it allocates."""

import os

import psutil


def memory_limit() -> float:
    """Return the bytes that a fit may plan on: SLEM_MEMORY_GB, or else the machine's memory."""
    setting = os.environ.get("SLEM_MEMORY_GB")
    if not setting:
        return float(psutil.virtual_memory().total)
    try:
        return float(setting) * 1e9
    except ValueError:
        raise ValueError(f"SLEM_MEMORY_GB must be a number, not {setting!r}.") from None


def require_memory(n_floats: float, what: str, way_out: str) -> None:
    """Raise a ValueError if `n_floats` float64 numbers would not fit."""
    needed, limit = 8 * n_floats, memory_limit()
    if needed > limit:
        raise ValueError(
            f"{what} needs about {needed / 1e9:,.1f} GB of memory, and the limit here is "
            f"{limit / 1e9:,.1f} GB. {way_out}"
        )
