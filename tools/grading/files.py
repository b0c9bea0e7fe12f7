"""Write the instructor's files without losing what was there."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path


def set_aside(path: Path, folder: Path) -> Path:
    """Move a file into `folder` under a name that is still free, and return where it went."""
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"{path.stem}-{number}{path.suffix}" for number in count(1))
    return path.replace(next(name for name in names if not name.exists()))


def as_text(value: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return f"'{value}" if risky else value


def write_table(
    path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]], delimiter: str = ","
) -> Path | None:
    """Write a CSV file. If that replaces a different one, return where the old one is kept."""
    text = io.StringIO()
    # Quotes keep a name with a semicolon in one cell, where spreadsheets split at semicolons.
    writer = csv.DictWriter(text, columns, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows(rows)
    content = text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the byte order mark
    if path.exists() and path.read_bytes() == content:
        return None
    kept = set_aside(path, path.parent / "earlier") if path.exists() else None
    path.write_bytes(content)
    return kept
