"""Read the assignments that `make assignments` built."""

from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.grading.masters import cell_name, role


@dataclass
class Assignment:
    """One assignment: its master's named cells in order, and the cells that students received."""

    name: str
    cells: dict[str, NotebookNode]
    released: list[NotebookNode]

    @property
    def title(self) -> str:
        return self.released[0].source.splitlines()[0].lstrip("# ")

    def points(self, kind: str) -> dict[str, float]:
        """Return the marks on offer in each "check" or each "written" cell."""
        cells = self.cells.items()
        return {name: cell.metadata.nbgrader.points for name, cell in cells if role(cell) == kind}


def read_course(course: Path) -> list[Assignment]:
    """Read every assignment under `course`."""
    assignments = []
    for path in sorted(course.glob("source/*/*.ipynb")):
        release = course / "release" / path.relative_to(course / "source")
        if not release.exists():
            raise ValueError(f"{release} is missing. Run `make assignments` again.")
        cells = {name: cell for cell in nbformat.read(path, 4).cells if (name := cell_name(cell))}
        assignments.append(Assignment(path.stem, cells, nbformat.read(release, 4).cells))
    if not assignments:
        raise ValueError(f"There are no assignments in {course}. Run `make assignments` first.")
    return assignments
