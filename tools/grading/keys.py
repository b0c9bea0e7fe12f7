"""The key of a row in the sheet: `who-what`, a hash of whose mark it is and one of their work."""

import json
import re
from itertools import product
from unicodedata import normalize

from tools.grading.cells import Cell, digest
from tools.grading.restore import added_cells
from tools.grading.results import ALL_CHECKS, Result
from tools.grading.students import Student

KEY = re.compile(r"k[0-9a-f]{12}-[0-9a-f]{8}")  # no spreadsheet takes it for a number or a date
NOTHING = digest("")[:8]
MOST_DIGITS = 15  # that a spreadsheet keeps
# At the margin, a cell of helpers has only these.
DEFINITION = re.compile(r"def |import |from |[\s@)]|$")


def who(student: str, assignment: str, question: str) -> str:
    return f"k{digest(json.dumps([student, assignment, question]))[:12]}"


def what(work: list[str]) -> str:
    return digest(json.dumps(work))[:8] if any(work) else NOTHING


def agrees(key: str, label: str, assignment: str, question: str) -> bool:
    """Tell whether a key was made for the student, assignment and question that stand beside it."""
    bare = normalize("NFC", label.strip())
    match = re.fullmatch(r"'?(.*) \((.+)\)", bare)
    name, id = match.groups() if match else (bare, bare)
    ids = {id.zfill(n) for n in range(MOST_DIGITS + 1)}  # a spreadsheet turns 007 into 7
    students = {label, label.removeprefix("'"), bare, *ids}
    for platform, id in product(("Canvas", "Moodle", "Blackboard"), ids):
        students |= {f"{platform} {id}", f"{platform} {id} {name}"}
    return any(key.startswith(who(student, assignment, question)) for student in students)


def _is_helper(cell: Cell) -> bool:
    return cell.is_code and all(map(DEFINITION.match, cell.source.splitlines()))


def _code(result: Result) -> str:
    code = [cell.source for cell in result.cells if cell.role in ("answer", "own", "edited")]
    return json.dumps([result.fault, code, result.earned])


def _work_of_one(student: Student, result: Result, part: str, versions: list[Result]) -> list[str]:
    """Return the part of `work_for` that the keys of format 3 cover."""
    unread = [u for u in student.uploads if not (result.cells and u.assignment and u.cells)]
    more = {upload.typed or upload.digest or str(upload) for upload in unread}
    if part == ALL_CHECKS:
        return [_code(result), *sorted(more)]
    is_prose = not result.assignment.cells[part].is_code
    for version in versions:
        more.add(version.answer_text(part))
        for cell in added_cells(version.cells, result.assignment):
            if not (is_prose and _is_helper(cell)):
                more |= {cell.source, *cell.pictures.values()}
    answer = result.answer_text(part) if result.cells else result.fault
    return [answer, *sorted(more - {answer, ""})]


def work_for(student: Student, result: Result, part: str) -> list[str]:
    """Return what a mark is given for: the answer, then all else in which more of it may stand."""
    versions = [result, *result.rivals]
    work = _work_of_one(student, result, part, versions)
    if part == ALL_CHECKS:
        return work + sorted(_code(rival) for rival in result.rivals)
    copies = [cell for version in versions for cell in version.copies]
    return work + sorted(text for cell in copies for text in (cell.source, *cell.pictures.values()))


def earlier_whats(student: Student, result: Result, part: str) -> set[str]:
    """Return the hashes that earlier releases made of this work.

    They covered less of it, and may have chosen another of two equally good notebooks.
    """
    versions, hashes = [result, *result.rivals], set()
    for chosen in [version for version in versions if version.earned == result.earned]:
        hashes.add(what(_work_of_one(student, chosen, part, versions)))
        if part == ALL_CHECKS:
            code = [cell.source for cell in chosen.cells if cell.role in ("answer", "own")]
            texts = [json.dumps([chosen.fault, code, chosen.earned])]
        elif answer := chosen.answer_text(part):
            texts = [answer, "\n\n".join(cell.source for cell in chosen.answer(part))]
        else:
            files = {upload.digest or str(upload) for upload in student.other_files}
            rivals = [rival.answer_text(part) or rival.fault for rival in result.rivals]
            elsewhere = "".join(sorted([*files, *rivals])) + result.fault
            texts = [elsewhere, f"{elsewhere}?"]
        hashes |= {digest(text)[:8] for text in texts if text}
    return hashes
