"""Write what goes back to the platform: its grade book with the marks in, and Moodle's pages."""

import io
import re
import zipfile
from collections import defaultdict
from pathlib import Path

from tools.common import write_atomically
from tools.grading.course import Assignment
from tools.grading.files import read_record, set_aside, write_record, write_table
from tools.grading.gradebooks import NUMBER, Entry, GradeBook
from tools.grading.results import Result
from tools.grading.students import Student
from tools.grading.tables import BOM

STEM, PAGES, RECORD = "upload", "feedback.zip", "handed_back.json"
NOT_TO_BE_MARKED = ("EX", "N/A")  # in Canvas: excused, and not assigned
NO_MARK = ("", "Needs Grading", "In Progress")  # the words are Blackboard's


def open_book(
    path: Path, column: str, due: list[Assignment], students: list[Student], output: Path
) -> GradeBook:
    """Read a grade book, and refuse one that cannot take this class's marks."""
    if len(due) > 1:
        raise ValueError("A grade book takes one assignment at a time. Set ASSIGNMENT=number.")
    if path.resolve() == (output / f"{STEM}{path.suffix}").resolve():
        raise ValueError(f"{path} is where the copy goes. Give the file that you downloaded.")
    book = GradeBook(path, due[0], students, column)
    if not any(map(book.entries_of, students)):
        raise ValueError(
            f"None of these students is in {path}. The submissions and the file must both come "
            f"from the same assignment on {book.platform}."
        )
    return book


def _with_cell(text: str, place: int, value: str, delimiter: str) -> str:
    """Replace one cell in a record's text, and leave every other character as it is."""
    cell = rf'"(?:[^"]|"")*"|[^{delimiter}\r\n]*'
    body = text.rstrip("\r\n")
    cells = re.findall(rf"{delimiter}({cell})", delimiter + body)
    cells += [""] * (place + 1 - len(cells))
    cells[place] = f'"{value}"' if cells[place].startswith('"') or delimiter in value else value
    return delimiter.join(cells) + text.removeprefix(body)


def _filled_in(book: GradeBook, totals: dict[Entry, float]) -> bytes:
    table, point = book.table, "," if "," in book.column.out_of else "."
    texts = {record.line: record.text for record in table.records}
    for entry, total in totals.items():
        line, value = entry.record.line, f"{total:g}".replace(".", point)
        texts[line] = _with_cell(texts[line], book.column.place, value, table.delimiter)
    start = BOM if table.text.startswith(BOM) else ""
    return (start + "".join(texts.values())).encode(table.encoding)


def _pages_for_moodle(students: list[Student], feedback: Path) -> bytes:
    """Pack the pages as `mod/assign/feedback/file/importziplib.php` reads them.

    A folder has the number that it had in the download: a participant's, or else a team's.
    """
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in students:
            # Moodle takes what follows the first underscore for that number.
            folder = f"{student.name.replace('_', ' ')}_{student.id}_assignsubmission_file_"
            archive.write(feedback / student.page, f"{folder}/feedback.html")
    return packed.getvalue()


def hand_back(book: GradeBook, results: dict[Student, Result], output: Path) -> None:
    """Write the files to upload, with the final totals only, and list whom they leave out."""
    lists: dict[str, list[str]] = defaultdict(list)
    claims: dict[Entry, list[Student]] = {entry: [] for entry in book.entries}
    for student in results:
        if not (entries := book.entries_of(student)):
            lists["Handed in, but not on the register"].append(str(student))
        for entry in entries:
            claims[entry].append(student)

    totals, record = {}, read_record(output / RECORD)
    for entry, students in claims.items():
        before, left = book.mark_of(entry), lists["Left as they were"]
        number = float(before.replace(",", ".")) if NUMBER.fullmatch(before) else None
        ours = record.setdefault(f"{book.platform} {book.column.id} {entry.id}", [])
        if not students:
            lists["On the register, but handed in nothing"].append(entry.label)
        elif len(students) > 1:
            left.append(f"{entry.label}: could be {' or '.join(map(str, students))}")
        elif (result := results[students[0]]).status != "marked" or result.total is None:
            left.append(f"{entry.label}: {result.status}")
        elif before.upper() in NOT_TO_BE_MARKED:
            left.append(f"{entry.label}: {before} in the grade book")
        elif entry.is_locked:
            left.append(f"{entry.label}: Moodle does not let this grade be changed")
        elif before in NO_MARK or number in (*ours, round(result.total, 6)) or book.may_replace:
            totals[entry] = total = round(result.total, 6)
            ours[:] = sorted({*ours, total})
            if before not in NO_MARK and number != total:
                lists["Marks replaced"].append(f"{entry.label}: {before} by {total:g}")
        else:
            heading = f'Marks from elsewhere, kept. COLUMN="{book.column.title}" replaces them'
            lists[heading].append(f"{entry.label}: {before}, where the total is {result.total:g}")

    write_record(output / RECORD, record)
    copy = output / f"{STEM}{book.path.suffix}"
    write_table(copy, _filled_in(book, totals))
    print(f"For {book.platform}: {copy}, with {len(totals)} marks under {book.column.title}.")
    if book.platform == "Moodle":
        final = dict.fromkeys(claims[entry][0] for entry in totals)
        numbered = [student for student in final if student.id.isdecimal()]
        if unnumbered := [student.page for student in final if student not in numbered]:
            lists["Pages that Moodle cannot place, as they are for no team"] = unnumbered
        write_atomically(output / PAGES, _pages_for_moodle(numbered, output / "feedback"))
        print(f"Their pages: {output / PAGES}")
    for heading, names in lists.items():
        if names:
            print(f"{heading}:", *names, sep="\n  ")


def withdraw(output: Path) -> None:
    """Set aside the files to upload, which a run without the grade book does not renew."""
    for path in [*output.glob(f"{STEM}.*"), *output.glob(PAGES)]:
        print(
            f"{path.name} may be out of date. It is kept as {set_aside(path, output / 'earlier')}."
        )
