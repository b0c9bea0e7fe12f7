"""The sheet in which a person gives and corrects marks. Rows are appended, and never altered."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from tools.common import write_atomically
from tools.grading.course import Assignment
from tools.grading.files import as_csv, as_text, write_table
from tools.grading.keys import KEY, NOTHING, agrees, earlier_whats, what, who, work_for
from tools.grading.platforms import names_file_of
from tools.grading.results import ALL_CHECKS, Result
from tools.grading.students import Student
from tools.grading.tables import BOM, Record, Table

COLUMNS = ["student", "assignment", "question", "out_of", "mark", "comment", "key"]
MARK = re.compile(r"\d+[.,]?\d*|[.,]\d+")
UNTIED = "Line {} of the sheet is from a release that saw no change in added cells and other files."

Results = dict[Student, list[Result]]


class Row(NamedTuple):
    student: str
    assignment: str
    question: str
    out_of: str
    mark: str
    comment: str
    key: str
    line: int = 0

    @property
    def is_marked(self) -> bool:
        """Whether a person gave a mark here. The 0 for no answer is the marker's own."""
        return bool(self.mark) and (self.mark, self.key[-8:]) != ("0", NOTHING)


class Sheet:
    """`written.csv`. `unused` holds each row whose mark does not count, and the reason."""

    def __init__(self, path: Path) -> None:
        self.path, self.encoding, self.delimiter = path, "utf-8", ","
        self.text, self.columns = as_csv([COLUMNS]), COLUMNS
        self.rows: dict[str, list[Row]] = defaultdict(list)  # by the first half of their key
        self.corrections: list[Row] = []  # the rows that a person added, which have no key
        self.new_rows: list[Row] = []
        self.counted: dict[tuple[Result, str], Row] = {}
        self.unused: dict[Row, str] = {}
        # An earlier release's key is tied to all the work that stood beside it when first seen.
        self.ties_path = path.with_name("earlier_keys.json")
        self.ties = json.loads(self.ties_path.read_bytes()) if self.ties_path.exists() else {}
        if path.exists():
            self._read(Table(path, "out_of"))

    def _refusal(self, line: int, problem: str) -> ValueError:
        return ValueError(f"{self.path}, line {line}, {problem}")

    def _read(self, table: Table) -> None:
        self.text, self.encoding, self.delimiter = table.text, table.encoding, table.delimiter
        header = next((r for r in table.records if "out_of" in r.text.lower()), Record(0, (), ""))
        self.columns = [column.strip().lower() for column in header.cells]
        if unclear := [column for column in COLUMNS if self.columns.count(column) != 1]:
            raise ValueError(f"{self.path} needs exactly one column {', '.join(unclear)}.")
        for line, cells, _ in table.records:
            named = defaultdict(str, zip(self.columns, cells, strict=False))
            row = Row._make([*(named[column].strip() for column in COLUMNS), line])
            has_key = any(KEY.fullmatch(cell.strip()) for cell in cells)
            # Above the header stands a title, or rows that were sorted together with the header.
            if line <= header.line and not has_key and not MARK.fullmatch(row.mark):
                continue
            if KEY.fullmatch(row.key):
                self._take(row, named["student"])
            elif row.key or has_key:
                raise self._refusal(line, "has no key in its place. Put quotes round a comment.")
            elif row.mark or (row.student and row.comment):
                self.corrections.append(row)
            if row.mark:
                self.unused[row] = "its student or its assignment is not being marked"

    def _take(self, row: Row, label: str) -> None:
        rows = self.rows[row.key.partition("-")[0]]
        if any(row.key == other.key for other in rows):
            raise self._refusal(row.line, "repeats a key. In a row that you add, leave it empty.")
        if not agrees(row.key, label, row.assignment, row.question):
            raise self._refusal(
                row.line,
                f"has a key that was not made for {row.student}, {row.assignment}, {row.question}. "
                "Were the rows sorted without the column key, or did one of these cells change?",
            )
        rows.append(row)

    def _pass_over(self, row: Row, result: Result, reason: str) -> None:
        self.unused[row] = reason
        result.asides.append(f"The mark in line {row.line} of the sheet does not count: {reason}.")

    def _enter(self, row: Row, result: Result, part: str) -> None:
        if row.comment:
            result.comments[part] = row.comment
        if not row.mark:
            return
        out_of = result.parts[part]
        if not MARK.fullmatch(row.mark) or (mark := float(row.mark.replace(",", "."))) > out_of:
            raise self._refusal(
                row.line,
                f"gives {row.student} the mark {row.mark!r} for {part} in {row.assignment}. "
                f"It must be a number from 0 to {out_of:g}.",
            )
        if before := self.counted.get((result, part)):
            self._pass_over(before, result, f"line {row.line} takes its place")
        self.unused.pop(row, None)
        self.counted[result, part], result.marks[part] = row, mark

    def _rows_under(self, names: set[str], assignment: str, part: str) -> list[Row]:
        rows = [row for name in names for row in self.rows.get(who(name, assignment, part), [])]
        return sorted(rows, key=lambda row: row.line)

    def _fill_part(self, student: Student, names: set[str], result: Result, part: str) -> None:
        """Copy the mark of one part into a result, or add a row for it."""
        assignment, work = result.assignment.name, work_for(student, result, part)
        history = self._rows_under(names, assignment, part)
        others = [r for r in self._rows_under(student.aliases - names, assignment, part) if r.mark]
        earlier, now = earlier_whats(student, result, part), what(work)
        is_blank = now == NOTHING
        candidates = history if is_blank else others + history
        for row in candidates:
            if row.key[-8:] in earlier and row.key not in self.ties:
                self.ties[row.key] = now
                if row.mark and work[1:]:
                    result.asides.append(UNTIED.format(row.line))
        rows = [row for row in candidates if self.ties.get(row.key, row.key[-8:]) == now]
        stale = [row for row in history if row.mark and row not in rows]
        self.unused |= dict.fromkeys(stale, "the work has changed since")
        if is_blank:
            result.marks[part] = 0
        for row in rows:
            self._enter(row, result, part)
        if not rows and (part != ALL_CHECKS or result.in_doubt or result.fault):
            key = f"{who(student.key, assignment, part)}-{now}"
            out_of, mark = f"{result.parts[part]:g}", "0" * is_blank
            label = as_text(str(student))
            self.new_rows.append(Row(label, assignment, part, out_of, mark, "", key))
        if any(row.is_marked for row in stale) and not any(row.is_marked for row in rows):
            result.notes.append(f"The work for {part} has changed since it was marked.")

    def _correct(self, row: Row, results: Results, not_due: list[Assignment]) -> None:
        """Apply a row that a person added."""
        label = normalize("NFC", row.student.lstrip("'"))
        meant = [s for s in results if label in (str(s), s.name, s.id or None)]
        meant = meant or [s for s in results if label in s.aliases]
        theirs = [result for student in meant for result in results[student]]
        if any(assignment.is_called(row.assignment) for assignment in not_due):
            for result in theirs:
                self._pass_over(row, result, f"assignment {row.assignment} is not being marked")
            return
        if len(meant) != 1:
            count = "several students" if meant else "no student"
            raise self._refusal(row.line, f"names {count}. Copy the name from one of their rows.")
        named = next((r for r in theirs if r.assignment.is_called(row.assignment)), None)
        if named is None:
            raise self._refusal(row.line, f"names an assignment that {meant[0]} is not marked in.")
        if row.question not in named.parts:
            parts = ", ".join(named.parts)
            raise self._refusal(row.line, f"needs one of these as its question: {parts}.")
        self._enter(row, named, row.question)
        if row.mark:
            named.notes.append(f"The mark for {row.question} was set by hand.")

    def fill(self, results: Results, not_due: list[Assignment]) -> None:
        """Copy the marks given so far into the results, and add a row for each that is new."""
        labels = {row.student for rows in self.rows.values() for row in rows}
        for student, theirs in results.items():
            names = {student.key}
            if student.platform:
                names |= {n for n in labels if names_file_of(n, student.platform, student.id)}
            for result in theirs:
                for part in (*result.assignment.points("written"), ALL_CHECKS):
                    self._fill_part(student, names, result, part)
        for row in self.corrections:
            self._correct(row, results, not_due)
        for (result, part), row in self.counted.items():
            if part in result.earned and (whole := self.counted.get((result, ALL_CHECKS))):
                self._pass_over(row, result, f"line {whole.line} sets all the checks together")
                del result.marks[part]

    def save(self) -> None:
        """Append the new rows, if there are any."""
        if self.ties:
            write_atomically(self.ties_path, json.dumps(self.ties, indent=0))
        if self.new_rows:
            named = [dict(zip(COLUMNS, row, strict=False)) for row in self.new_rows]
            rows = [[row.get(column, "") for column in self.columns] for row in named]
            ending = "" if self.text.endswith(("\n", "\r")) else "\r\n"
            text = BOM + self.text.removeprefix(BOM) + ending + as_csv(rows, self.delimiter)
            write_table(self.path, text.encode(self.encoding, "replace"))
