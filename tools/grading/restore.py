"""Put the master's given cells and checks back into a student's notebook."""

from dataclasses import dataclass

from nbformat import NotebookNode

from tools.grading.course import Assignment
from tools.grading.masters import cell_name, role


@dataclass
class Cell:
    """A cell as it is marked. Its role is one of the master's, or "own" if the student added it."""

    role: str
    name: str
    source: str
    is_code: bool


def restore(submitted: list[NotebookNode], assignment: Assignment) -> list[Cell]:
    """Keep the student's work in the student's order, around the master's locked cells.

    The assignment's own prose is dropped. Of several copies of a check, the last one stays.
    """
    prose = {cell.source.strip() for cell in assignment.released if cell_name(cell) is None}
    last = {cell_name(cell): position for position, cell in enumerate(submitted)}
    order = list(assignment.cells)
    cells = []
    for position, cell in enumerate(submitted):
        name, is_code = cell_name(cell) or "", cell.cell_type == "code"
        master = assignment.cells.get(name)
        if master is None:
            if cell.source.strip() and cell.source.strip() not in prose:
                cells.append(Cell("own", "", cell.source, is_code))
        elif role(master) == "answer":
            cells.append(Cell("answer", name, cell.source, True))
        elif role(master) == "written":
            cells.append(Cell("written", name, cell.source, is_code))
        elif role(master) == "given" or position == last[name]:
            cells.append(Cell(str(role(master)), name, master.source, True))

    # A deleted check goes as late as it can, behind any cells that the student added for the task.
    # A deleted given cell goes as early as it can, since those cells may need it.
    for number, (name, master) in enumerate(assignment.cells.items()):
        if name in last or role(master) not in ("given", "check"):
            continue
        names = [cell.name for cell in cells]
        earlier = [i + 1 for i, other in enumerate(names) if other in order[:number]]
        place = max(earlier, default=0)
        while role(master) == "check" and place < len(cells) and not names[place]:
            place += 1
        cells.insert(place, Cell(str(role(master)), name, master.source, True))
    return cells


def written_answers(cells: list[Cell], assignment: Assignment) -> dict[str, str]:
    """Return the text that stands for each written answer, or "" if there is none.

    An answer cell left as it was may have been answered in a new cell, which a person must judge.
    """
    blank = {cell.source.strip() for cell in assignment.released}
    fresh = [cell for cell in cells if cell.source.strip() and cell.source.strip() not in blank]
    answers = {}
    for name in assignment.points("written"):
        is_code = assignment.cells[name].cell_type == "code"
        in_place = [cell.source for cell in fresh if cell.name == name]
        added = [cell.source for cell in fresh if cell.role == "own" and cell.is_code == is_code]
        answers[name] = "\n\n".join(in_place or added)
    return answers
