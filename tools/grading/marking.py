"""Decide what is due, and which of a student's notebooks counts for each assignment."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from tools.grading.console import some_of
from tools.grading.course import Assignment
from tools.grading.restore import is_new_cell, restore
from tools.grading.results import Result
from tools.grading.runs import run_all
from tools.grading.students import Student
from tools.grading.uploads import Upload

# These may mean that the work is right, but needs something that only the student's session had.
SURROUNDINGS = ("ImportError", "ModuleNotFoundError", "FileNotFoundError", "NameError")
# Files that are copied together get times this close, in any order.
SECONDS_APART = 60


def what_is_due(students: list[Student]) -> list[Assignment]:
    """Take what more than half of the class handed in, or else the commonest assignment."""
    work = [{u.assignment for u in student.uploads if u.assignment} for student in students]
    counts = Counter(a for each in work for a in sorted(each, key=lambda a: a.name))
    most = [a for a, count in counts.items() if 2 * count > sum(map(bool, work))]
    return most or [a for a, _ in counts.most_common(1)]


def _version(upload: Upload) -> tuple[int, int]:
    """Read from a file's name how late a version it is."""
    name = f"{upload.path.parent.name} {upload.path.stem}".lower()
    words = set(re.findall("[a-z]+", name))
    number = re.search(r"(?:\(|-|[ _]v)(\d)\)?$", name)
    stage = ("final" in words) - bool(words & {"draft", "old", "backup"})
    return stage, int(number[1]) if number else 0


def _choose(attempts: dict[Upload, Result]) -> Result:
    """Take the notebook with the most marks from checks, and of several the latest."""
    left = list(attempts)

    def keep_best(key: Callable[[Upload], tuple[float, ...]]) -> None:
        best = max(map(key, left))
        left[:] = [upload for upload in left if key(upload) == best]

    keep_best(lambda u: (not attempts[u].fault, attempts[u].checks or 0, not u.by_name_only))
    keep_best(lambda u: (u.order, *_version(u)))
    newest = max(upload.modified for upload in left)
    keep_best(lambda u: (u.modified > newest - SECONDS_APART,))
    questions = attempts[left[0]].assignment.points("written")
    chosen = max(left, key=lambda u: sum(bool(attempts[u].answer(q)) for q in questions))
    best = attempts[chosen]

    best.rivals = [result for result in attempts.values() if result is not best]
    if best.rivals:
        best.notes.append(f"Also handed in: {some_of([str(r.upload) for r in best.rivals])}.")
    for upload, rival in attempts.items():
        if rival is best:
            continue
        if rival.fault:
            best.doubt(" ".join(rival.notes))
        elif upload.order > chosen.order:
            best.notes.append(f"{upload} is later, but passes fewer checks.")
        if different := best.differs_from(rival):
            unknown = " Which of the two is later is not known." if upload in left else ""
            best.notes.append(
                f"The written answers differ in {upload}: {', '.join(different)}.{unknown}"
            )
    return best


def _has_untried_version(result: Result, function: str, failed: list[int]) -> bool:
    """Tell whether a check that failed might have passed with another version of a function."""
    cells = result.cells
    versions = [i for i, cell in enumerate(cells) for name in cell.functions if name == function]
    checks = [i for i, cell in enumerate(cells) if cell.role == "check" and function in cell.words]
    for place in failed:
        in_force = max((i for i in versions if i < place and cells[i].is_code), default=-1)
        untried = Counter(versions) - Counter([in_force])  # one cell may hold two
        # A version below its own checks can still fail the later tasks that call it.
        is_concerned = place in checks or in_force > min(checks, default=-1)
        if is_concerned and any(is_new_cell(cells[i], result.assignment) for i in untried):
            return True
    return False


def _remark_on_run(result: Result) -> None:
    ran = list(zip(result.cells, result.outcomes, strict=False))
    if stopped := [cell.name or "an added cell" for cell, o in ran if o.error == "Stopped"]:
        result.notes.append(f"Ran out of time or crashed in: {', '.join(stopped)}.")
    failed = [i for i, (cell, o) in enumerate(ran) if cell.role == "check" and o.error]
    errors = {o.error for _, o in ran[: max(failed, default=-1) + 1]}
    if causes := [error for error in SURROUNDINGS if error in errors]:
        result.doubt(
            f"Checks failed with or after {' and '.join(causes)}. The notebook may need a package "
            "or a file that is not here, or its cells in another order."
        )
    for function, task in result.assignment.functions().items():
        if _has_untried_version(result, function, failed):
            result.doubt(f"A check failed, and did not try every version of the cell {task}.")
    if result.upload and result.upload.by_name_only and not result.fault:
        result.doubt(f"Only the name of {result.upload} suggests this assignment.")


def _attempt(upload: Upload, assignment: Assignment) -> Result:
    if upload.fault:
        return Result(assignment, upload, "unreadable", notes=[f"{upload} {upload.fault}."])
    return Result(assignment, upload, cells=restore(upload.cells, assignment))


def _attempts(
    student: Student, due: list[Assignment], only_due: bool
) -> dict[Assignment, dict[Upload, Result]]:
    attempts: dict[Assignment, dict[Upload, Result]] = {assignment: {} for assignment in due}
    for upload in student.uploads:
        if (assignment := upload.assignment) and (assignment in due or not only_due):
            attempts.setdefault(assignment, {})[upload] = _attempt(upload, assignment)
    # A file too damaged to recognise may be whatever is lacking, or else a later version.
    lacking = [assignment for assignment in due if not attempts[assignment]]
    for upload in student.other_files:
        if upload.may_be_work and upload.fault:
            for assignment in lacking or due:
                attempts[assignment][upload] = _attempt(upload, assignment)
    return attempts


def _remarks(student: Student, due: list[Assignment]) -> list[str]:
    others = student.other_files
    kinds = {
        "Not an assignment": [u for u in others if u.is_notebook and not u.fault],
        "Not a notebook, and left for a person to read": [u for u in others if not u.may_be_work],
        "From an earlier attempt": [u for u in student.uploads if u.is_earlier],
    }
    notes = [f"{kind}: {some_of([*map(str, files)])}." for kind, files in kinds.items() if files]
    return notes + [
        f"{upload} is {upload.assignment.name}, which is not due."
        for upload in student.uploads
        if upload.assignment and upload.assignment not in due
    ]


def mark_class(
    students: list[Student], due: list[Assignment], only_due: bool, timeout: float, runs: Path
) -> dict[Student, list[Result]]:
    """Return everybody's results in what is due and, unless `only_due`, in what else they did."""
    attempts = {student: _attempts(student, due, only_due) for student in students}
    every = [r for work in attempts.values() for rivals in work.values() for r in rivals.values()]
    run_all([result for result in every if not result.fault], timeout, runs)
    results: dict[Student, list[Result]] = {student: [] for student in students}
    for student, work in attempts.items():
        for assignment in sorted(work, key=lambda a: a.name):
            rivals = work[assignment]
            result = _choose(rivals) if rivals else Result(assignment, fault="missing")
            _remark_on_run(result)
            if student.doubt:
                result.doubt(student.doubt)
            result.notes += student.notes + _remarks(student, due)
            results[student].append(result)
    return results
