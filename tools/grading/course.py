"""Read the assignments that `make assignments` built, and recognise a notebook as one of them."""

import re
from dataclasses import dataclass
from pathlib import Path

from tools.common import ROOT
from tools.grading.cells import Cell, digest, read_cells
from tools.grading.files import read_record
from tools.grading.scope import isolate

COURSE = ROOT / "build" / "assignments"
RECORD = "handed_out.json"


@dataclass(eq=False)
class Assignment:
    """One assignment, with its master's named cells in order. For `handed_out`, see below."""

    name: str
    title: str
    cells: dict[str, Cell]
    handed_out: dict[str, str]

    def is_called(self, word: str) -> bool:
        """Tell whether a word is this assignment's name or number."""
        return word.removesuffix(".ipynb") in (self.name, self.name.partition("_")[0])

    def points(self, role: str) -> dict[str, float]:
        """Return the marks on offer in each "check" or each "written" cell."""
        return {name: cell.points for name, cell in self.cells.items() if cell.role == role}

    @property
    def out_of(self) -> float:
        return sum(cell.points for cell in self.cells.values())

    def functions(self) -> dict[str, str]:
        """Map each function that a student must write to the name of its cell."""
        answers = [cell for cell in self.cells.values() if cell.role == "answer"]
        return {name: cell.name for cell in answers for name in cell.functions}

    def evidence(self, text: str) -> tuple[int, bool, int]:
        """Count the signs of this assignment in a notebook's file, which may be cut short."""
        named = set(re.findall(r'"grade_id":\s*"([^"]*)"', text))
        defined = set(re.findall(r"def (\w+)\(", text))
        tasks = {name for name, cell in self.cells.items() if cell.role != "given"}
        return len(tasks & named), self.title in text, len(tasks & defined)


def _read(path: Path) -> list[Cell]:
    try:
        return read_cells(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} {error}. Run `make assignments` again.") from None


def fingerprints(released: list[Cell]) -> dict[str, str]:
    """Map cells' digests to their names. Blank written answers are all alike, and get none."""
    return {cell.digest: "" if cell.role == "written" else cell.name for cell in released}


def handed_out(course: Path) -> dict[str, str]:
    """Return the fingerprints of every cell that students may have received.

    A student's words can then be told from an earlier wording of ours. The record beside this file
    covers the project's releases, and the one in `course` covers that folder's earlier builds.
    """
    cells = read_record(Path(__file__).with_name(RECORD)) | read_record(course / RECORD)
    for name, as_built in read_record(course / "built.json").items():
        path = course / name
        # Work done in a built notebook was not handed out, and must count as work.
        if name.startswith("release/") and path.exists() and digest(path.read_bytes()) == as_built:
            cells.update(fingerprints(_read(path)))
    return cells


def read_course(course: Path) -> list[Assignment]:
    """Read every assignment under `course`."""
    assignments, known = [], handed_out(course)
    for path in sorted(course.glob("source/*/*.ipynb")):
        release = course / "release" / path.relative_to(course / "source")
        if not release.exists():
            raise ValueError(f"{release} is missing. Run `make assignments` again.")
        cells = _read(path)
        title = cells[0].source.splitlines()[0].lstrip("# ")
        try:
            cells = isolate(cells)
        except ValueError as error:
            raise ValueError(f"{path}: {error}.") from None
        named = {cell.name: cell for cell in cells if cell.name}
        assignments.append(Assignment(path.stem, title, named, known))
    if not assignments:
        raise ValueError(f"There are no assignments in {course}. Run `make assignments` first.")
    return assignments


def select(assignments: list[Assignment], wanted: str) -> list[Assignment]:
    """Return the assignments that `wanted` lists by number or name."""
    chosen = set()
    for word in wanted.replace(",", " ").split():
        found = [assignment for assignment in assignments if assignment.is_called(word)]
        if not found:
            names = ", ".join(a.name for a in assignments)
            raise ValueError(f"There is no assignment {word}. Give the number or name of: {names}.")
        chosen.update(found)
    return [assignment for assignment in assignments if assignment in chosen]
