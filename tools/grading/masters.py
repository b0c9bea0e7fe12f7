"""Turn an assignment's jupytext source into its master: an nbgrader notebook with the answers."""

import re
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

from tools.chapters import NOTEBOOKS

SOURCES = NOTEBOOKS / "assignments"
HIDDEN = re.compile(r"# BEGIN HIDDEN TESTS\n.*?# END HIDDEN TESTS", re.DOTALL)
UNSEEDED = "default_rng(seed=0)"
SHARED_IMPORT = "from checks import expect, same\n"

# A source names a cell's role in one word. nbgrader spells it as three flags.
ROLES = {
    "given": {"grade": False, "solution": False, "locked": True},
    "answer": {"grade": False, "solution": True, "locked": False},
    "check": {"grade": True, "solution": False, "locked": True},
    "written": {"grade": True, "solution": True, "locked": False},
}


def role(cell: NotebookNode) -> str | None:
    """Return the role of a master's cell, or None for its prose."""
    flags = cell.metadata.get("nbgrader", {})
    return next((name for name, wanted in ROLES.items() if wanted.items() <= flags.items()), None)


def cell_name(cell: NotebookNode) -> str | None:
    """Return the name under which nbgrader knows a cell, if it has one."""
    flags = cell.metadata.get("nbgrader")
    name = flags.get("grade_id") if isinstance(flags, dict) else None
    return name if isinstance(name, str) else None


def nbgrader_flags(cell: NotebookNode, where: str) -> dict[str, Any] | None:
    """Translate a source cell's role, and refuse a cell that would give its answer away."""
    roles = [name for name in ROLES if name in cell.metadata]
    if not roles and cell.cell_type == "markdown" and "BEGIN SOLUTION" not in cell.source:
        return None
    if len(roles) != 1:
        raise ValueError(f"{where} needs exactly one of the roles {', '.join(ROLES)}.")
    flags = {**ROLES[roles[0]], "grade_id": cell.metadata[roles[0]]}
    if flags["solution"] != ("BEGIN SOLUTION" in cell.source):
        raise ValueError(f"{where}: answer and written cells, and only those, need BEGIN SOLUTION.")
    if flags["grade"]:
        if "points" not in cell.metadata:
            raise ValueError(f"{where} needs its marks, such as points=2.")
        flags["points"] = cell.metadata["points"]
    if any(UNSEEDED not in block for block in HIDDEN.findall(cell.source)):
        raise ValueError(f"{where}: hidden checks must draw from np.random.{UNSEEDED}.")
    return {**flags, "task": False, "schema_version": 3}


def make_master(source: Path, seed: int) -> NotebookNode:
    """Read a source, seed its hidden checks, and copy in `checks.py` so that it stands alone."""
    shared = (source.parent / "checks.py").read_text(encoding="utf-8")
    cells = jupytext.read(source).cells
    for number, cell in enumerate(cells):
        flags = nbgrader_flags(cell, f"Cell {number + 1} of {source.name}")
        cell.id = f"cell-{number}"
        cell.metadata = nbformat.from_dict({"nbgrader": flags} if flags else {})
        for block in HIDDEN.findall(cell.source):
            seeded = block.replace(UNSEEDED, f"default_rng([{seed}, {number}])")
            cell.source = cell.source.replace(block, seeded)
        if SHARED_IMPORT in cell.source:
            functions = shared[shared.index("\ndef ") :].strip()
            cell.source = f"{cell.source.replace(SHARED_IMPORT, '')}\n\n\n{functions}"
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
