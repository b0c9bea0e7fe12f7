"""One student's result in one assignment, and how its marks add up."""

from dataclasses import dataclass, field

from tools.grading.cells import Cell
from tools.grading.course import Assignment
from tools.grading.restore import answer_cells, copied_cells
from tools.grading.runner import Outcome
from tools.grading.uploads import Upload

ALL_CHECKS = "checks"


@dataclass(eq=False)
class Result:
    """A notebook as it was marked, or else a `fault`: "missing", "unreadable" or "not run".

    `marks` and `comments` come from the sheet, by the name of a question or a check, or under
    `ALL_CHECKS`. While `in_doubt`, the checks' marks wait for a person to confirm them.
    `notes` go on the student's page, and `asides` are for the instructor alone.
    """

    assignment: Assignment
    upload: Upload | None = None
    fault: str = ""
    cells: list[Cell] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    rivals: list["Result"] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    in_doubt: bool = False
    marks: dict[str, float] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)

    def doubt(self, reason: str) -> None:
        self.in_doubt = True
        self.notes.append(reason)

    def answer(self, question: str) -> list[Cell]:
        return answer_cells(self.cells, self.assignment, question)

    @property
    def copies(self) -> list[Cell]:
        """Further cells in which the answer to any question may stand."""
        return copied_cells(self.cells, self.assignment)

    def answer_text(self, question: str) -> str:
        cells = self.answer(question)
        pictures = [picture for cell in cells for picture in cell.pictures.values()]
        return "\n\n".join([cell.source for cell in cells] + pictures)

    def differs_from(self, rival: "Result") -> list[str]:
        """List the questions that a rival answers otherwise."""
        questions = self.assignment.points("written")
        return [q for q in questions if rival.answer_text(q) not in ("", self.answer_text(q))]

    @property
    def parts(self) -> dict[str, float]:
        """Everything that can be given a mark, and the most that it can get."""
        checks = self.assignment.points("check")
        return {**self.assignment.points("written"), **checks, ALL_CHECKS: sum(checks.values())}

    @property
    def earned(self) -> dict[str, float]:
        """What each check awarded, before any correction."""
        ran = zip(self.cells, self.outcomes, strict=False)
        passed = {cell.name for cell, outcome in ran if not outcome.error}
        return {name: n * (name in passed) for name, n in self.assignment.points("check").items()}

    @property
    def checks(self) -> float | None:
        corrected = sum(self.marks.get(name, mark) for name, mark in self.earned.items())
        is_known = not self.fault or self.earned.keys() <= self.marks.keys()
        return self.marks.get(ALL_CHECKS, corrected if is_known else None)

    @property
    def written(self) -> float | None:
        marks = [self.marks[q] for q in self.assignment.points("written") if q in self.marks]
        return sum(marks) if marks or not self.fault else None

    @property
    def total(self) -> float | None:
        return None if self.checks is None else self.checks + (self.written or 0)

    @property
    def out_of(self) -> float:
        return self.assignment.out_of

    @property
    def status(self) -> str:
        if self.checks is None:
            return self.fault
        if self.in_doubt and not self.fault and ALL_CHECKS not in self.marks:
            return "to review"
        is_complete = self.assignment.points("written").keys() <= self.marks.keys()
        return "marked" if is_complete else "awaiting written marks"
