"""Turn an assignment's jupytext source into its master: an nbgrader notebook with the answers."""

import re
from functools import cache
from pathlib import Path

import jupytext
from nbformat import NotebookNode, v4, writes

from tools.common import ROOT
from tools.grading.cells import HIDDEN, ROLES, Cell
from tools.grading.scope import isolate

SOURCES = ROOT / "notebooks" / "assignments"
UNSEEDED = "default_rng(seed=0)"
SHARED_IMPORT = "from checks import expect, same\n"
SOLUTION = re.compile(r"(?ms)^( *)[# ]*BEGIN SOLUTION$.*?END SOLUTION$")
HIDDEN_LINES = re.compile(rf"(?s)(?:^|\n) *{HIDDEN.pattern}")
CODE_STUB, TEXT_STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()", "YOUR ANSWER HERE"


def _read_cell(cell: NotebookNode, seed: list[int], where: str) -> Cell:
    """Read a source's cell and seed it. Refuse one that would give its answer away."""
    source, is_code = cell.source.replace(SHARED_IMPORT, ""), cell.cell_type == "code"
    roles = [name for name in ROLES if name in cell.metadata]
    if not roles and not is_code and "BEGIN SOLUTION" not in source:
        return Cell(source, is_code)
    if len(roles) != 1:
        raise ValueError(f"{where} needs exactly one of the roles {', '.join(ROLES)}.")
    (role,) = roles
    if ROLES[role]["solution"] != ("BEGIN SOLUTION" in source):
        raise ValueError(f"{where}: answer and written cells, and only those, need BEGIN SOLUTION.")
    if ROLES[role]["grade"] and "points" not in cell.metadata:
        raise ValueError(f"{where} needs its marks, such as points=2.")
    for block in HIDDEN.findall(source):
        if UNSEEDED not in block:
            raise ValueError(f"{where}: hidden checks must draw from np.random.{UNSEEDED}.")
        source = source.replace(block, block.replace(UNSEEDED, f"default_rng({seed})"))
    return Cell(source, is_code, cell.metadata[role], role, cell.metadata.get("points", 0))


def _for_nbgrader(cell: Cell, number: int) -> NotebookNode:
    metadata = {}
    if cell.role:
        flags = {**ROLES[cell.role], "grade_id": cell.name, "task": False, "schema_version": 3}
        metadata["nbgrader"] = {**flags, "points": cell.points} if flags["grade"] else flags
    new_cell = v4.new_code_cell if cell.is_code else v4.new_markdown_cell
    return new_cell(cell.source, id=f"cell-{number}", metadata=metadata)


def make_master(source: Path, seed: int) -> NotebookNode:
    """Read a source, seed its hidden checks, and copy in `checks.py` so that it stands alone."""
    cells = [
        _read_cell(cell, [seed, number], f"Cell {number + 1} of {source.name}")
        for number, cell in enumerate(jupytext.read(source).cells)
    ]
    shared = (source.parent / "checks.py").read_text(encoding="utf-8")
    try:
        cells = isolate(cells, shared[shared.index("\ndef ") :].strip().replace("\n\n\n", "\n\n"))
    except ValueError as error:
        raise ValueError(f"{source.name}: {error}.") from None
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    return v4.new_notebook(
        cells=[_for_nbgrader(cell, number) for number, cell in enumerate(cells)],
        metadata={"kernelspec": kernel},
    )


@cache
def student_versions() -> dict[str, str]:
    """Return each student notebook by its file's name, for learners, who have no nbgrader."""
    versions = {}
    for source in sorted(SOURCES.glob("[0-9]*.py")):
        notebook = make_master(source, seed=0)
        for cell in notebook.cells:
            stub = CODE_STUB if cell.cell_type == "code" else TEXT_STUB
            cell.source = HIDDEN_LINES.sub("", SOLUTION.sub(stub, cell.source))
        versions[f"{source.stem}.ipynb"] = writes(notebook)
    return versions
