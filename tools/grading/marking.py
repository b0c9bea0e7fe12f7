"""Mark one student's files: choose a notebook for each assignment, and run its checks."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tools.grading.course import Assignment
from tools.grading.restore import Cell, restore, written_answers
from tools.grading.runner import Outcome, run_cells
from tools.grading.submissions import identify, read_cells


@dataclass
class Result:
    """One student's work on one assignment. A written mark is None until a person gives it."""

    assignment: Assignment
    status: str = "marked"
    file: str = ""
    notes: list[str] = field(default_factory=list)
    cells: list[tuple[Cell, Outcome]] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    written: dict[str, float | None] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)

    @property
    def checks(self) -> dict[str, float]:
        passed = {cell.name for cell, outcome in self.cells if not outcome.error}
        points = self.assignment.points("check")
        return {name: points[name] if name in passed else 0 for name in points}

    @property
    def total(self) -> float:
        return sum(self.checks.values()) + sum(mark or 0 for mark in self.written.values())

    @property
    def out_of(self) -> float:
        return sum(sum(self.assignment.points(kind).values()) for kind in ("check", "written"))


def run_once(cells: list[Cell], timeout: float, runs: Path) -> list[Outcome]:
    """Run the cells, unless the same code has been run before with the same time limit."""
    code = [cell.source if cell.is_code else None for cell in cells]
    file = runs / f"{hashlib.sha256(json.dumps([code, timeout]).encode()).hexdigest()[:24]}.json"
    if not file.exists():
        outcomes = [asdict(outcome) for outcome in run_cells(cells, timeout)]
        runs.mkdir(exist_ok=True)
        draft = file.with_suffix(".draft")
        draft.write_text(json.dumps(outcomes), encoding="utf-8")
        draft.replace(file)
    return [Outcome(**outcome) for outcome in json.loads(file.read_text(encoding="utf-8"))]


def mark_file(
    path: Path, shown: str, assignments: list[Assignment], timeout: float, runs: Path
) -> Result | str:
    """Mark one notebook. If it belongs to no assignment, say why instead."""
    try:
        submitted, fault = read_cells(path), ""
    except ValueError as error:
        submitted, fault = [], f"{shown} {error}."
    assignment = identify(path, submitted, assignments)
    if assignment is None:
        return fault or f"{shown} is none of the assignments."
    if fault:
        return Result(assignment, "unreadable", shown, [fault])
    cells = restore(submitted, assignment)
    result = Result(assignment, file=shown, answers=written_answers(cells, assignment))
    try:
        result.cells = list(zip(cells, run_once(cells, timeout, runs), strict=True))
    except Exception as error:  # whatever one submission does, the others must still be marked
        return Result(assignment, "not run", shown, [f"{shown} could not be run: {error!r}"])
    if stopped := [
        cell.name or "an added cell" for cell, o in result.cells if o.error == "Stopped"
    ]:
        result.notes.append(f"Ran out of time or crashed in: {', '.join(stopped)}.")
    return result


def mark_student(
    files: list[Path], folder: Path, assignments: list[Assignment], timeout: float, runs: Path
) -> tuple[dict[str, Result], list[str]]:
    """Return a student's result for each assignment handed in, and notes on the other files."""
    attempts: dict[str, list[Result]] = {}
    notes = []
    for path in files:
        shown = path.relative_to(folder).as_posix()
        # Some browsers save a notebook as name.ipynb.json or name.ipynb.txt.
        if ".ipynb" not in path.name.lower():
            if path.name != "timestamp.txt":  # written by `nbgrader collect`
                notes.append(f"{shown} is not a notebook, and was left aside.")
        elif isinstance(result := mark_file(path, shown, assignments, timeout, runs), str):
            notes.append(result)
        else:
            attempts.setdefault(result.assignment.name, []).append(result)

    results = {}
    for name, rivals in attempts.items():
        best = max(rivals, key=lambda r: (r.total, len("".join(r.answers.values())), bool(r.cells)))
        if others := [rival.file for rival in rivals if rival is not best]:
            best.notes.append(f"Also handed in, and passing no more checks: {', '.join(others)}.")
        results[name] = best
    return results, notes
