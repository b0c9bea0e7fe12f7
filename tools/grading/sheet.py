"""The sheet in which a person gives and corrects marks. Rows are appended, and never altered."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from tools.grading.course import Assignment
from tools.grading.files import as_csv, as_text, read_record, write_record, write_table
from tools.grading.keys import KEY, NOTHING, agrees, earlier_whats, what, who, work_for
from tools.grading.platforms import names_file_of
from tools.grading.results import ALL_CHECKS, Result
from tools.grading.students import Student
from tools.grading.tables import BOM, Record, Table

COLUMNS = ["student", "assignment", "question", "out_of", "mark", "comment", "key"]
MARK = re.compile(r"\d+[.,]?\d*|[.,]\d+")
UNTIED = "Line {} of the sheet is from a release that saw no change in some cells and files."
CHANGED = "the work has changed since"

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
        self.outdated: list[tuple[Result, str]] = []  # corrections of work that has changed
        self.now: dict[str, str] = {}
        # Neither a correction nor an earlier release's key says all that its mark was given for.
        # `ties` does, and `seen` has each part's work as it was in the last run.
        self.ties_path, self.seen_path = map(path.with_name, ("earlier_keys.json", "seen.json"))
        self.ties, self.seen = read_record(self.ties_path), read_record(self.seen_path)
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

    def _mark(self, row: Row, result: Result, part: str) -> float:
        out_of = result.parts[part]
        if not MARK.fullmatch(row.mark) or (mark := float(row.mark.replace(",", "."))) > out_of:
            raise self._refusal(
                row.line,
                f"gives {row.student} the mark {row.mark!r} for {part} in {row.assignment}. "
                f"It must be a number from 0 to {out_of:g}.",
            )
        return mark

    def _enter(self, row: Row, result: Result, part: str) -> None:
        if row.comment:
            result.comments[part] = row.comment
        if row.mark:
            if before := self.counted.get((result, part)):
                self._pass_over(before, result, f"line {row.line} takes its place")
            self.unused.pop(row, None)
            self.counted[result, part], result.marks[part] = row, self._mark(row, result, part)

    def _rows_under(self, names: set[str], assignment: str, part: str) -> list[Row]:
        rows = [row for name in names for row in self.rows.get(who(name, assignment, part), [])]
        return sorted(rows, key=lambda row: row.line)

    def _fill_part(
        self, student: Student, names: set[str], result: Result, part: str
    ) -> Row | None:
        """Copy the mark of one part into a result. If it has no row, return an empty one."""
        assignment, work = result.assignment.name, work_for(student, result, part)
        whose, now = who(student.key, assignment, part), what(work)
        history = self._rows_under(names, assignment, part)
        others = [r for r in self._rows_under(student.aliases - names, assignment, part) if r.mark]
        is_blank = now == NOTHING
        candidates = history if is_blank else others + history
        earlier = set() if whose in self.seen else earlier_whats(student, result, part) - {now}
        for row in candidates:
            if self._given_for(row) in earlier and (row.is_marked or not row.mark):
                self.ties[row.key] = now
                if row.mark and work[1:]:
                    result.asides.append(UNTIED.format(row.line))
        rows = [row for row in candidates if now in (self._given_for(row), row.key[-8:])]
        stale = [row for row in history if row.mark and row not in rows]
        self.unused |= dict.fromkeys(stale, CHANGED)
        if is_blank:
            result.marks[part] = 0
        for row in rows:
            self._enter(row, result, part)
        if any(row.is_marked for row in stale) and not any(row.is_marked for row in rows):
            result.notes.append(f"The work for {part} has changed since it was marked.")
        self.now[whose] = now
        label, out_of = as_text(str(student)), f"{result.parts[part]:g}"
        empty = Row(label, assignment, part, out_of, "0" * is_blank, "", f"{whose}-{now}")
        return None if rows else empty

    def _given_for(self, row: Row) -> str:
        return self.ties.get(row.key, row.key[-8:])

    def _correct(self, row: Row, results: Results, not_due: list[Assignment]) -> None:
        """Apply a row that a person added, unless the work has changed since they saw it."""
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
        if (part := row.question) not in named.parts:
            parts = ", ".join(named.parts)
            raise self._refusal(row.line, f"needs one of these as its question: {parts}.")
        whose = who(
            meant[0].key, named.assignment.name, ALL_CHECKS if part in named.earned else part
        )
        if row.mark:
            correction, now = f"{whose} {part} {self._mark(row, named, part):g}", self.now[whose]
            if self.ties.setdefault(correction, self.seen.get(whose, now)) != now:
                self._pass_over(row, named, CHANGED)
                self.outdated.append((named, part))
                return
        self._enter(row, named, part)

    def fill(self, results: Results, not_due: list[Assignment]) -> None:
        """Copy the marks given so far into the results, and add a row for each that is new."""
        labels = {row.student for rows in self.rows.values() for row in rows}
        empty = {}
        for student, theirs in results.items():
            names = {student.key}
            if student.platform:
                names |= {n for n in labels if names_file_of(n, student.platform, student.id)}
            for result in theirs:
                for part in (*result.assignment.points("written"), ALL_CHECKS):
                    empty[result, part] = self._fill_part(student, names, result, part)
        for row in self.corrections:
            self._correct(row, results, not_due)
        for result, part in dict.fromkeys(self.outdated):
            if part not in result.marks and part not in result.assignment.points("written"):
                result.doubt(f"The work has changed since {part} was marked by hand.")
        for (result, part), row in self.counted.items():
            if part in result.earned and (whole := self.counted.get((result, ALL_CHECKS))):
                self._pass_over(row, result, f"line {whole.line} sets all the checks together")
                del result.marks[part]
            elif not row.key or part == ALL_CHECKS:
                result.notes.append(f"The mark for {part} was set by hand.")
        for (result, part), new in empty.items():
            if new and (part != ALL_CHECKS or result.in_doubt or result.fault):
                self.new_rows.append(new)

    def save(self) -> None:
        """Append the new rows, and record which work the marks are for."""
        if self.new_rows:
            named = [dict(zip(COLUMNS, row, strict=False)) for row in self.new_rows]
            rows = [[row.get(column, "") for column in self.columns] for row in named]
            ending = "" if self.text.endswith(("\n", "\r")) else "\r\n"
            text = BOM + self.text.removeprefix(BOM) + ending + as_csv(rows, self.delimiter)
            write_table(self.path, text.encode(self.encoding, "replace"))
        write_record(self.ties_path, self.ties)
        write_record(self.seen_path, self.seen | self.now)
