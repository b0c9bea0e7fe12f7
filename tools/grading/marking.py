"""Decide what is due, and which of a student's notebooks counts for each assignment."""

from collections import Counter
from pathlib import Path

from tools.grading.console import some_of
from tools.grading.course import Assignment
from tools.grading.restore import is_new_cell, restore
from tools.grading.results import ALL_CHECKS, Result
from tools.grading.runs import run_all
from tools.grading.sandbox import Sandbox
from tools.grading.students import Student
from tools.grading.uploads import Upload

# Wrong or unfinished code raises these on the student's computer too. Any other error may come
# from how we ran it: with other packages, without their files, a keyboard or a network, or too
# briefly. The first stands for no error.
MISTAKES = {
    *("", "AssertionError", "NotImplementedError", "RecursionError", "UnboundLocalError"),
    *("IndexError", "KeyError", "TypeError", "ValueError", "ZeroDivisionError"),
    *("AxisError", "LinAlgError"),
}


def what_is_due(students: list[Student]) -> list[Assignment]:
    """Take what more than half of the class handed in, or else the commonest assignment."""
    work = [{u.assignment for u in student.uploads if u.assignment} for student in students]
    counts = Counter(a for each in work for a in sorted(each, key=lambda a: a.name))
    most = [a for a, count in counts.items() if 2 * count > sum(map(bool, work))]
    return most or [a for a, _ in counts.most_common(1)]


def _review(result: Result) -> None:
    """Leave a notebook's marks to a person if a check failed, and that may be unfair."""
    if result.upload and result.upload.by_name_only:
        result.doubt(f"Only the name of {result.upload} suggests this assignment.")
    ran = list(zip(result.cells, result.outcomes, strict=True))
    if stopped := [cell.name or "an added cell" for cell, o in ran if o.error == "Stopped"]:
        result.notes.append(f"Ran out of time or crashed in: {', '.join(stopped)}.")
    failed = [i for i, (cell, o) in enumerate(ran) if cell.role == "check" and o.error]
    if not failed:
        return
    if errors := {outcome.error for _, outcome in ran[: failed[-1] + 1]} - MISTAKES:
        causes = sorted("a lost kernel" if error == "Stopped" else error for error in errors)
        result.doubt(
            f"Checks failed with or after {' and '.join(causes)}. The notebook may need something "
            "that it did not have here, such as a package, a file, typed input or more time."
        )
    written = [cell for cell in result.cells if is_new_cell(cell, result.assignment)]
    for function, task in result.assignment.functions().items():
        versions = [cell for cell in result.cells for name in cell.functions if name == function]
        if any(v in written and (len(versions) > 1 or not v.is_code) for v in versions):
            result.doubt(f"A check failed, and may not have tried every version of {task}.")


def _choose(attempts: dict[Upload, Result]) -> Result:
    """Take the notebook with the most marks from checks, and of several the platform's latest."""

    def rank(upload: Upload) -> tuple[object, ...]:
        result = attempts[upload]
        answered = sum(bool(result.answer(q)) for q in result.assignment.points("written"))
        merit = not result.fault, result.checks or 0, not upload.by_name_only
        return *merit, upload.order, answered, str(upload)

    chosen = max(attempts, key=rank)
    best = attempts[chosen]
    others = {upload: result for upload, result in attempts.items() if result is not best}
    best.rivals = list(others.values())
    if others:
        best.notes.append(f"Also handed in: {some_of([*map(str, others)])}.")
    for upload, rival in others.items():
        if rival.fault:
            best.doubt(" ".join(rival.notes))
        elif rival.in_doubt and best.checks != best.parts[ALL_CHECKS]:
            best.doubt(f"{upload} may deserve more. {' '.join(rival.notes)}")
        elif upload.order > chosen.order:
            best.notes.append(f"{upload} is later, but passes fewer checks.")
        if different := best.differs_from(rival):
            best.notes.append(f"The written answers differ in {upload}: {', '.join(different)}.")
    return best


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
    students: list[Student],
    due: list[Assignment],
    only_due: bool,
    timeout: float,
    sandbox: Sandbox,
    runs: Path,
) -> dict[Student, list[Result]]:
    """Return everybody's results in what is due and, unless `only_due`, in what else they did."""
    attempts = {student: _attempts(student, due, only_due) for student in students}
    every = [r for work in attempts.values() for rivals in work.values() for r in rivals.values()]
    run_all([result for result in every if not result.fault], timeout, sandbox, runs)
    for result in every:
        if not result.fault:
            _review(result)
    results: dict[Student, list[Result]] = {student: [] for student in students}
    for student, work in attempts.items():
        for assignment in sorted(work, key=lambda a: a.name):
            rivals = work[assignment]
            result = _choose(rivals) if rivals else Result(assignment, fault="missing")
            if student.doubt:
                result.doubt(student.doubt)
            result.notes += student.notes + _remarks(student, due)
            results[student].append(result)
    return results
