"""A notebook's cells, reduced to what the marking needs."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

HIDDEN = re.compile(r"# BEGIN HIDDEN TESTS\n.*?# END HIDDEN TESTS", re.DOTALL)

# A source names a cell's role in one word. nbgrader spells it as three flags.
ROLES = {
    "given": {"grade": False, "solution": False, "locked": True},
    "answer": {"grade": False, "solution": True, "locked": False},
    "check": {"grade": True, "solution": False, "locked": True},
    "written": {"grade": True, "solution": True, "locked": False},
}


@dataclass(frozen=True)
class Cell:
    """One cell. `pictures` holds what was pasted into it, as data URLs by name.

    Besides `ROLES`, a student's cell is "own" if they added it, and "edited" if it is their
    version of a given cell or a check.
    """

    source: str
    is_code: bool
    name: str = ""
    role: str = ""
    points: float = 0
    pictures: dict[str, str] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        return digest(self.source.replace("\r\n", "\n").strip())[:12]

    @property
    def functions(self) -> list[str]:
        return re.findall(r"(?m)^def +(\w+)", self.source)

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.source))


def digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def _text(lines: str | list[str]) -> str:
    return "".join(lines).encode("utf-8", "replace").decode()


def _cell(stored: dict[str, Any]) -> Cell:
    flags = (stored.get("metadata") or {}).get("nbgrader")
    flags = flags if isinstance(flags, dict) else {}
    name = flags.get("grade_id")
    return Cell(
        _text(stored["source"]),
        stored["cell_type"] == "code",
        name if isinstance(name, str) else "",
        next((role for role, wanted in ROLES.items() if wanted.items() <= flags.items()), ""),
        flags.get("points", 0),
        {
            file: f"data:{kind};base64,{_text(data)}"
            for file, bundle in (stored.get("attachments") or {}).items()
            for kind, data in bundle.items()
            if kind.startswith("image/")
        },
    )


def read_cells(content: bytes) -> list[Cell]:
    """Read a notebook's cells, without their outputs. It need not be valid in other respects."""
    try:
        return [_cell(stored) for stored in json.loads(content)["cells"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("is not a complete Jupyter notebook") from None
