"""Write the instructor's files without losing what was there."""

import csv
import io
import json
import shutil
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from tools.common import write_atomically


def _free_name(path: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"{path.stem}-{number}{path.suffix}" for number in count(1))
    return next(name for name in names if not name.exists())


def set_aside(path: Path, folder: Path) -> Path:
    """Move a file into `folder` under a name that is still free, and return where it went."""
    return path.replace(_free_name(path, folder))


def as_text(value: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return f"'{value}" if risky else value


def as_csv(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    text = io.StringIO()
    # Quotes keep a name with a semicolon in one cell, where spreadsheets split at semicolons.
    csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def read_record(path: Path) -> dict[str, Any]:
    """Read what an earlier run left for this one, if anything."""
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError:
        raise ValueError(f"{path} is damaged. Put back a copy of it, or delete it.") from None


def write_record(path: Path, record: dict[str, Any]) -> None:
    write_atomically(path, json.dumps(record, indent=0))


def write_table(path: Path, content: bytes) -> None:
    """Write a table, and keep the one that it replaces."""
    if path.exists():
        if path.read_bytes() == content:
            return
        shutil.copyfile(path, _free_name(path, path.parent / "earlier"))
    try:
        write_atomically(path, content)
    except PermissionError:
        raise ValueError(f"{path} cannot be replaced. Is it open in a spreadsheet?") from None
