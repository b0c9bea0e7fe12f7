"""Refuse a file that is too large before it fills the memory, and allow a cell of any length.

A small file can stand for a huge table, if it
is sparse or compressed, so each reader asks here before it allocates.
"""

import csv
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from slem._core.memory import memory_limit

DEFAULT_BUDGET = 4e9  # bytes

# The bytes that reading takes at its peak, working copies included.
PER_BYTE = 8
PER_NUMBER = 32
PER_TEXT_CELL = 120
PER_ROW = 250
PER_COLUMN = 4000

_CSV_LIMIT_LOCK = threading.RLock()


def budget() -> float:
    """Return the bytes that reading one file may take."""
    limit = memory_limit()
    return limit if os.environ.get("SLEM_MEMORY_GB") else min(limit, DEFAULT_BUDGET)


def largest_content() -> int:
    """Return the most bytes that a file may hold, once unpacked."""
    return int(min(budget() / PER_BYTE, 2**60))


def require_content(n_bytes: int, verb: str) -> None:
    """Refuse content that is too long. The verb says how its length is known."""
    if n_bytes > largest_content():
        raise _too_large(f"the file {verb} {n_bytes / 1e6:,.1f} MB", PER_BYTE * n_bytes)


def require_table(n_rows: int, n_columns: int, per_cell: int = PER_NUMBER) -> None:
    """Refuse a table that is too large once every cell is written out."""
    needed = per_cell * n_rows * n_columns + PER_ROW * n_rows + PER_COLUMN * n_columns
    if needed > budget():
        raise _too_large(f"the table is {n_rows:,} × {n_columns:,}", needed)


def _too_large(size: str, needed: float) -> ValueError:
    return ValueError(
        f"{size}. Reading that takes about {needed / 1e9:,.2f} GB of memory, and the limit is "
        f"{budget() / 1e9:,.2f} GB. Use fewer rows or columns, or set the environment variable "
        "SLEM_MEMORY_GB if the machine has more."
    )


@contextmanager
def long_cells() -> Iterator[None]:
    """Lift the csv module's limit of 131,072 characters, which the whole process shares."""
    with _CSV_LIMIT_LOCK:
        before = csv.field_size_limit(2**31 - 1)
        try:
            yield
        finally:
            csv.field_size_limit(before)
