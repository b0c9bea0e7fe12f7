"""Put the master's given cells and checks back into a student's notebook, and find the answers."""

from dataclasses import replace

from tools.grading.cells import HIDDEN, Cell
from tools.grading.course import Assignment
from tools.grading.scope import HEADER, keeping

LOCKED = ("given", "check")


def is_new_cell(cell: Cell, assignment: Assignment) -> bool:
    """Tell whether a cell holds anything that we did not write."""
    is_ours = not cell.source.strip() or cell.digest in assignment.handed_out
    return bool(cell.pictures) or not is_ours


def _put_back_deleted(cells: list[Cell], assignment: Assignment) -> None:
    # A deleted check goes as late as it can, behind any cells that the student added for the task.
    # A deleted given cell goes as early as it can, since those cells may need it.
    order = list(assignment.cells)
    for number, master in enumerate(assignment.cells.values()):
        names = [cell.name for cell in cells]
        if master.name in names or master.role not in LOCKED:
            continue
        place = max((i + 1 for i, name in enumerate(names) if name in order[:number]), default=0)
        while master.role == "check" and place < len(cells) and not names[place]:
            place += 1
        cells.insert(place, master)


def _keep_their_names(cells: list[Cell], assignment: Assignment) -> list[Cell]:
    """Stop a given cell, or a student's version of a locked one, from taking an earlier name."""
    locked = [cell for cell in assignment.cells.values() if cell.role in LOCKED]
    ours = {word for cell in locked for word in cell.words if not word.startswith("_slem")}
    ours -= assignment.functions().keys()
    kept: list[Cell] = []
    theirs: set[str] = set()
    for cell in cells:
        kept += keeping(theirs, cell) if theirs and cell.role in ("given", "edited") else [cell]
        if cell.is_code and cell.role not in LOCKED:
            theirs |= cell.words & ours
    return kept


def _sharing(cell: Cell) -> Cell:
    """Let the set-up or a visible check offer its names, as in the first release's notebooks."""
    if "def _slem_scope" in cell.source and cell.role == "given":
        return replace(cell, source=f"{cell.source}\nglobals().update(_slem_given() | globals())")
    if cell.role == "check" and HEADER in cell.source and not HIDDEN.search(cell.source):
        offer = "_slem_given.__globals__.update(locals() | _slem_given.__globals__)"
        return replace(cell, source=f"{cell.source}\n    {offer}")
    return cell


def restore(submitted: list[Cell], assignment: Assignment) -> list[Cell]:
    """Keep the student's work in the student's order, around the master's locked cells.

    The assignment's own prose is dropped. Of several copies of a check, the last one stays. As in
    Jupyter, a cell that the student turned into Markdown or Raw does not run.
    """
    # Some editors drop the cells' names. A cell that is as we wrote it gets its name back.
    names = [cell.name or assignment.handed_out.get(cell.digest, "") for cell in submitted]
    running = [name if cell.is_code else "" for name, cell in zip(names, submitted, strict=True)]
    cells = []
    for position, (name, cell) in enumerate(zip(names, submitted, strict=True)):
        master, is_new = assignment.cells.get(name), is_new_cell(cell, assignment)
        if master is None:
            if is_new:
                cells.append(replace(cell, name="", role="own"))
        elif master.role in LOCKED:
            # A student may have added an import or a helper here, so their version runs too.
            if is_new and cell.source != master.source and "BEGIN HIDDEN" not in cell.source:
                cells.append(replace(cell, name="", role="edited"))
            if cell.is_code and (master.role == "given" or name not in running[position + 1 :]):
                cells.append(master)
        else:
            cells.append(replace(cell, name=name, role=master.role))
    _put_back_deleted(cells, assignment)
    if not any("@_slem_scope" in cell.source for cell in submitted):
        cells = [_sharing(cell) for cell in cells]
    return _keep_their_names(cells, assignment)


def added_cells(cells: list[Cell], assignment: Assignment) -> list[Cell]:
    """Return the cells that a student added, and the locked ones that they wrote comments in."""
    ours = {line.strip() for cell in assignment.cells.values() for line in cell.source.splitlines()}

    def has_comment(cell: Cell) -> bool:
        lines = {line.strip() for line in cell.source.splitlines()}
        return any(line.startswith("#") for line in lines - ours)

    own = [cell for cell in cells if cell.role == "own"]
    return own + [cell for cell in cells if cell.role == "edited" and has_comment(cell)]


def copied_cells(cells: list[Cell], assignment: Assignment) -> list[Cell]:
    """Return the cells of ours that a student copied or turned into text, and wrote in."""
    written = [cell.name for cell in cells if cell.role == "written"]
    return [
        cell
        for cell in cells
        if written.count(cell.name) > 1 or (cell.role in ("answer", "edited") and not cell.is_code)
        if is_new_cell(cell, assignment)
    ]


def answer_cells(cells: list[Cell], assignment: Assignment, question: str) -> list[Cell]:
    """Return the cells that may hold a written answer: its own, or else those that were added."""
    is_code = assignment.cells[question].is_code
    return (
        [cell for cell in cells if cell.name == question and is_new_cell(cell, assignment)]
        or [cell for cell in cells if cell.role == "own" and cell.is_code == is_code]
        or added_cells(cells, assignment)
    )
