"""Mark a class's submissions: write a table of marks, and a feedback page for each student."""

import argparse
import os
from collections import Counter
from itertools import count
from pathlib import Path

from tools.common import ROOT, write_atomically
from tools.grading.console import command, some_of
from tools.grading.course import COURSE, Assignment, read_course, select
from tools.grading.feedback import feedback_page
from tools.grading.files import as_csv, as_text, set_aside, write_table
from tools.grading.hand_back import hand_back, open_book, withdraw
from tools.grading.marking import mark_class, what_is_due
from tools.grading.masters import SOURCES
from tools.grading.results import Result
from tools.grading.sandbox import KINDS, open_sandbox
from tools.grading.sheet import Sheet
from tools.grading.students import Student, find_students
from tools.grading.uploads import read_uploads

MARKS = ["checks", "written", "total", "out_of"]
COLUMNS = ["student", "assignment", *MARKS, "status", "notes", "id", "page"]


def _origin(submissions: Path) -> Path:
    """Name a zip like the folder that it unpacks to, so that the two share their marks."""
    path = submissions.resolve()
    return path.with_suffix("") if path.suffix.lower() == ".zip" else path


def default_output(submissions: Path, grades: Path = ROOT / "build" / "grades") -> Path:
    """Name the output after the submissions, keeping those of one name apart."""
    origin = _origin(submissions)
    for number in count(1):
        output = grades / (origin.name + (f"-{number}" if number > 1 else ""))
        record = output / "origin.txt"
        if not output.exists() or (record.exists() and record.read_bytes() == os.fsencode(origin)):
            break
    return output


def _roll_call(submissions: Path, assignments: list[Assignment]) -> list[Student]:
    """Find the students, and print who they are."""
    uploads = read_uploads(submissions, assignments)
    students, nobodys = find_students(uploads, [assignment.name for assignment in assignments])
    if not any(student.uploads for student in students):
        raise ValueError(f"There are no submissions in {submissions}.")
    origins = Counter(student.platform or "folders and file names" for student in students)
    print(f"Students found: {', '.join(f'{n} from {origin}' for origin, n in origins.items())}.")
    for student in students:
        print(f"  {student}: {some_of([u.path.name for u in student.uploads], 3) or 'no file'}")
    if nobodys:
        print(f"Nobody's, and left aside: {some_of([*map(str, nobodys)])}.")
    return students


def _row(student: Student, result: Result) -> list[object]:
    marks = ["" if (mark := getattr(result, name)) is None else round(mark, 6) for name in MARKS]
    words = [result.status, " ".join(result.notes + result.asides), student.id, student.page]
    return [as_text(student.name), result.assignment.name, *marks, *map(as_text, words)]


def _write_pages(results: dict[Student, list[Result]], output: Path) -> None:
    pages = {student.page for student in results}
    for page in sorted((output / "feedback").glob("*.html")):
        if page.name not in pages:
            print(
                f"{page.name} is nobody's now. It is kept as {set_aside(page, output / 'earlier')}."
            )
    for student, theirs in results.items():
        page_text = feedback_page(student, theirs).encode("utf-8", "replace")
        write_atomically(output / "feedback" / student.page, page_text)


def _write_marks(results: dict[Student, list[Result]], output: Path) -> None:
    rows = [_row(student, result) for student, theirs in results.items() for result in theirs]
    # Excel needs the byte order mark.
    write_table(output / "marks.csv", as_csv([COLUMNS, *rows]).encode("utf-8-sig", "replace"))


def _report(results: list[Result], sheet: Sheet, output: Path) -> None:
    for row, reason in sorted(sheet.unused.items(), key=lambda item: item[0].line):
        mark = f"The mark for {row.student} in {row.question}"
        print(f"{sheet.path.name}, line {row.line}: {mark} does not count: {reason}.")
    statuses = Counter(result.status for result in results)
    print(f"Marks: {output / 'marks.csv'}\nFeedback: {output / 'feedback'}")
    print(f"Rows: {', '.join(f'{n} {status}' for status, n in statuses.most_common())}.")
    if noted := sum(bool(result.notes or result.asides) for result in results):
        print(f"Rows with a note to read: {noted} of {len(results)}.")
    if statuses["not run"] and not any(result.outcomes for result in results):
        raise ValueError(next(r.notes[0] for r in results if r.status == "not run"))
    if statuses.keys() - {"marked"}:
        print(f"Fill in the empty marks in {output / 'written.csv'}, then run this again.")


def _settle_due(students: list[Student], named: list[Assignment]) -> list[Assignment]:
    """Return what is due, and print it."""
    uploads = [upload for student in students for upload in student.uploads]
    due = named or what_is_due(students)
    if not due:
        files = some_of([f"{upload} {upload.fault}".strip() for upload in uploads])
        raise ValueError(f"No file is recognised as an assignment: {files}. Set ASSIGNMENT=number.")
    found = {upload.assignment.name for upload in uploads if upload.assignment}
    if found and not found & {a.name for a in due}:
        numbers = ", ".join(a.name.partition("_")[0] for a in due)
        raise ValueError(f"Nobody handed in {numbers}, but there is {', '.join(sorted(found))}.")
    how = "" if named else " (going by what most handed in; ASSIGNMENT=number overrides this)"
    print(f"Due: {', '.join(sorted(a.name for a in due))}{how}.")
    return due


def grade(
    submissions: Path,
    course: Path,
    output: Path,
    timeout: float = 60,
    assignment: str = "",
    gradebook: Path | None = None,
    column: str = "",
    sandbox: str = "bubblewrap",
) -> None:
    """Mark a folder or a zip, which is only read. `assignment` lists what is due.

    A platform's `gradebook` is copied to the output, with the final totals in its `column`.
    """
    if column and not gradebook:
        raise ValueError("COLUMN names a column of the grade book. Set GRADEBOOK=file too.")
    if output.resolve().is_relative_to(submissions.resolve()):
        raise ValueError(f"The output, {output}, may not lie inside the submissions' folder.")
    if not timeout > 0:
        raise ValueError(f"The time limit must be a positive number of seconds, not {timeout}.")
    box = open_sandbox(sandbox, [submissions, course, output, gradebook or output, SOURCES])
    assignments = read_course(course)
    named = select(assignments, assignment)
    students = _roll_call(submissions, assignments)
    due = _settle_due(students, named)
    book = open_book(gradebook, column, due, students, output) if gradebook else None

    Sheet(output / "written.csv")  # a damaged sheet is reported now, not after the long part
    write_atomically(output / "origin.txt", os.fsencode(_origin(submissions)))
    results = mark_class(students, due, bool(named), timeout, box, output / "runs")
    sheet = Sheet(output / "written.csv")  # read again: somebody may have been marking meanwhile
    marked = {result.assignment for theirs in results.values() for result in theirs}
    sheet.fill(results, not_due=[a for a in assignments if a not in marked])
    sheet.save()
    _write_pages(results, output)
    _write_marks(results, output)
    _report([result for theirs in results.values() for result in theirs], sheet, output)
    if book:
        final = {s: r for s, theirs in results.items() for r in theirs if r.assignment in due}
        hand_back(book, final, output)
    else:
        withdraw(output)


@command
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("submissions", help="a zip or a folder, such as a platform's export")
    parser.add_argument("--assignment", default="", help="what is due, by number or name: 1 or 1,2")
    parser.add_argument("--course", type=Path, default=COURSE, help="the built assignments")
    parser.add_argument("--output", type=Path, help="default: build/grades/ and the folder's name")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each cell")
    parser.add_argument("--gradebook", type=Path, help="the platform's file, to copy with marks in")
    parser.add_argument("--column", default="", help="the grade book's column, by title or number")
    parser.add_argument("--sandbox", default=KINDS[0], help=" or ".join(KINDS))
    options = parser.parse_args()
    if not options.submissions:
        raise ValueError("Name the zip or folder to mark: make grade SUBMISSIONS=week1.zip")
    submissions = Path(options.submissions).expanduser()
    output = options.output.expanduser() if options.output else default_output(submissions)
    book = options.gradebook and options.gradebook.expanduser()
    due, column, sandbox = options.assignment, options.column, options.sandbox
    grade(submissions, options.course, output, options.timeout, due, book, column, sandbox)
