"""The sheet in which a person marks the written answers. Rows are added, and never altered."""

import csv
import hashlib
import io
import json
from pathlib import Path

from tools.grading.files import as_text, write_table
from tools.grading.marking import Result

COLUMNS = ["student", "assignment", "question", "out_of", "mark", "comment", "key"]


def answer_key(student: str, assignment: str, question: str, answer: str) -> str:
    """Name an answer as `who-what`, in a form that no spreadsheet takes for a number or a date."""
    who = hashlib.sha256(json.dumps([student, assignment, question]).encode()).hexdigest()
    return f"k{who[:12]}-{hashlib.sha256(answer.encode()).hexdigest()[:8]}"


class Sheet:
    """`written.csv`, as a spreadsheet may have saved it."""

    def __init__(self, path: Path) -> None:
        self.path, self.columns, self.delimiter = path, COLUMNS, ","
        self.rows: dict[str, dict[str, str]] = {}
        self.new_rows: list[dict[str, str]] = []
        if path.exists():
            self._read()

    def _read(self) -> None:
        try:
            text = self.path.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise ValueError(f'{self.path} is not UTF-8. Save it as "CSV UTF-8".') from None
        self.delimiter = max(",;\t", key=text.partition("\n")[0].count)
        reader = csv.DictReader(io.StringIO(text, newline=""), delimiter=self.delimiter, restval="")
        self.columns = list(reader.fieldnames or [])
        if missing := [column for column in COLUMNS if column not in self.columns]:
            raise ValueError(f"{self.path} has lost its column {', '.join(missing)}.")
        for row in reader:
            where = f"{self.path}, line {reader.line_num},"
            if None in row:
                raise ValueError(f"{where} has too many cells. Put quotes round a comment.")
            if not any(row.values()):
                continue
            if not row["key"] or row["key"] in self.rows:
                raise ValueError(f"{where} has no key of its own. Do not add or copy rows.")
            self.rows[row["key"]] = row

    def _mark(self, row: dict[str, str], out_of: float) -> float | None:
        if not row["mark"].strip():
            return None
        try:
            if 0 <= (mark := float(row["mark"].replace(",", "."))) <= out_of:
                return mark
        except ValueError:
            pass
        raise ValueError(
            f"{self.path} gives {row['student']} the mark {row['mark']!r} for {row['question']} in "
            f"{row['assignment']}. It must be a number from 0 to {out_of:g}."
        )

    def fill(self, student: str, result: Result) -> None:
        """Copy the marks given so far into a result, and add a row for each new answer."""
        assignment = result.assignment
        for question, answer in result.answers.items():
            if not answer:
                result.written[question], result.comments[question] = 0, "No answer."
                continue
            out_of = assignment.points("written")[question]
            key = answer_key(student, assignment.name, question, answer)
            row = self.rows.get(key)
            if row is None:
                values = [as_text(student), assignment.name, question, f"{out_of:g}", "", "", key]
                self.new_rows.append(row := dict(zip(COLUMNS, values, strict=True)))
            result.written[question], result.comments[question] = (
                self._mark(row, out_of),
                row["comment"],
            )
            who = key.partition("-")[0]
            earlier = (old for k, old in self.rows.items() if k.partition("-")[0] == who)
            if result.written[question] is None and any(old["mark"].strip() for old in earlier):
                result.notes.append(f"The answer to {question} has changed since it was marked.")

    def save(self) -> None:
        """Add the new rows, if there are any."""
        if self.new_rows:
            rows = [*self.rows.values(), *self.new_rows]
            write_table(self.path, self.columns, rows, self.delimiter)
