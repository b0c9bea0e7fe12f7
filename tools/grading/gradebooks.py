"""Read a downloaded grade book: who is on the register, and which column takes the marks.

The layouts follow `lib/gradebook_exporter.rb` in Canvas and `mod/assign/gradingtable.php` in
Moodle. Blackboard's follows its help pages, and downloads that instructors have published.
"""

import re
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from tools.grading.course import Assignment
from tools.grading.students import Student
from tools.grading.tables import Record, Table

NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
CANVAS_COLUMN = re.compile(r"(?s)(?P<title>.+) \((?P<id>\d+)\)")
CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
BLACKBOARD_COLUMN = re.compile(
    rf"(?P<title>.+?)(?: \[[^]\d]*(?P<out_of>{NUMBER.pattern})[^]]*\])? ?\|(?P<id>\d+)"
)
BLACKBOARD_NO_SCORE = re.compile(r"\[Total Pts: (up to|\S+ (Percentage|Letter|Text|Complete))")
BLACKBOARD_USERNAME = 2  # after the two names, whatever the language
PARTICIPANT = re.compile(r"\D+\d+")
# Under "Grade can be changed", in Moodle's commoner languages
NO = re.compile("No|Nein|Non|Nee|Não|Nie|Ne|Nej|Nei|Ei|Nem|Nu|Hayır|Нет|Ні|否|いいえ|नहीं|না|لا")


class Column(NamedTuple):
    """A column that can take marks. `out_of` is as the file spells it, if the file gives it."""

    place: int
    title: str
    id: str
    out_of: str


class Entry(NamedTuple):
    """A person on the register. Moodle also gives their team, and may lock their grade."""

    record: Record
    id: str
    label: str
    team: str = ""
    is_locked: bool = False


def _cell(record: Record, place: int) -> str:
    return record.cells[place].strip() if place < len(record.cells) else ""


def _as_folder(name: str) -> str:
    """Spell a name without the signs that Moodle leaves out of a folder's."""
    kept = re.sub(r"""[&<>"`|':\\/]""", "", normalize("NFC", name))
    return " ".join(kept.replace("_", " ").split())


def _register(rows: list[Record], place: int) -> list[Entry]:
    """List the people in rows that give their names and then, in this place, their IDs."""
    people = [(row, _cell(row, place)) for row in rows]
    return [Entry(row, id, f"{', '.join(row.cells[:place])} ({id})") for row, id in people if id]


def _canvas(header: list[str], rows: list[Record]) -> tuple[list[Column], list[Entry]]:
    points = next((row for row in rows if "Points Possible" in _cell(row, 0)), Record(0, (), ""))
    columns = [
        Column(place, match["title"], match["id"], _cell(points, place))
        for place, heading in enumerate(header)
        if (match := CANVAS_COLUMN.fullmatch(heading)) and not CANVAS_TOTAL.search(heading)
    ]
    return columns, _register(rows, header.index("ID"))


def _blackboard(header: list[str], rows: list[Record]) -> tuple[list[Column], list[Entry]]:
    columns = [
        Column(place, match["title"], match["id"], match["out_of"] or "")
        for place, heading in enumerate(header)
        if (match := BLACKBOARD_COLUMN.fullmatch(heading))
        and not BLACKBOARD_NO_SCORE.search(heading)
    ]
    place = header.index("Username") if "Username" in header else BLACKBOARD_USERNAME
    return columns, _register(rows, place)


def _team_place(rows: list[Record], grade: int, students: list[Student]) -> int | None:
    """Return the column of the teams, if the folders that were handed in are teams' folders.

    It stands just before the grade, or before the marker. Its heading is translated, and a team's
    number looks like a participant's, so it is known by naming more folders than the people do.
    """
    folders = [(student.id, _as_folder(student.name)) for student in students]
    people = {(_participant(row), _as_folder(_cell(row, 1))) for row in rows}
    named: dict[int | None, int] = {None: sum(folder in people for folder in folders)}
    for place in range(max(2, grade - 2), grade):
        teams = {_as_folder(_cell(row, place)) for row in rows}
        named[place] = sum(name in teams for _, name in folders)
    return max(named, key=named.__getitem__)


def _participant(row: Record) -> str:
    return re.sub(r"\D", "", _cell(row, 0))


def _moodle(
    header: list[str], rows: list[Record], students: list[Student]
) -> tuple[list[Column], list[Entry]]:
    # The headings are translated. But the grade is followed by its maximum, the same in every row.
    def is_grade(place: int) -> bool:
        maxima = {_cell(row, place + 1) for row in rows}
        grades = {_cell(row, place) for row in rows} - {""}
        return len(maxima) == 1 and all(map(NUMBER.fullmatch, maxima | grades))

    place = max(filter(is_grade, range(1, len(header))), default=None)
    if place is None:
        return [], []
    entries, teams = [], _team_place(rows, place, students)
    for row in rows:
        label = f"{_cell(row, 1)} ({_cell(row, 0)})"
        team = "" if teams is None else _as_folder(_cell(row, teams))
        # After the maximum come the state of the marking, if that is in use, and then the lock.
        is_locked = any(map(NO.fullmatch, row.cells[place + 2 : place + 4]))
        entries.append(Entry(row, _participant(row), label, team, is_locked))
    return [Column(place, header[place], "", _cell(rows[0], place + 1))], entries


def _is_named_after(column: Column, assignment: Assignment) -> bool:
    """Tell whether a column's title is the assignment's name, title or topic, and no more."""

    def words(text: str) -> list[str]:
        return re.findall(r"[^\W_]+", text.casefold())

    topic = assignment.title.split(". ", 1)[-1]
    return words(column.title) in map(words, (assignment.name, assignment.title, topic))


class GradeBook:
    """Canvas's or Blackboard's grade book, or Moodle's worksheet, to take an assignment's marks."""

    def __init__(
        self, path: Path, assignment: Assignment, students: list[Student], column: str
    ) -> None:
        self.path, self.assignment, self.table = path, assignment, Table(path, "")
        records = [record for record in self.table.records if "".join(record.cells).strip()]
        if len(records) < 2:
            raise ValueError(f"{path} lists no students.")
        header, rows = [cell.strip() for cell in records[0].cells], records[1:]
        if header[0] in ("Student", "LastName") and "ID" in header:
            self.platform, (columns, self.entries) = "Canvas", _canvas(header, rows)
        elif any(map(BLACKBOARD_COLUMN.fullmatch, header)):
            self.platform, (columns, self.entries) = "Blackboard", _blackboard(header, rows)
        elif all(PARTICIPANT.fullmatch(_cell(row, 0)) for row in rows):
            self.platform, (columns, self.entries) = "Moodle", _moodle(header, rows, students)
        else:
            raise ValueError(
                f"{path} does not begin like a grade book of Canvas or Blackboard, or a grading "
                "worksheet of Moodle. Give the file as it was downloaded."
            )
        if long := [row.line for row in rows if any(row.cells[len(header) :])]:
            raise ValueError(f"{path}, line {long[0]}, has more cells than there are headings.")
        self.may_replace = bool(column.strip())
        self.column = self._choose(columns, column.strip(), header)
        self._check_maximum()

    def _choose(self, columns: list[Column], wanted: str, header: list[str]) -> Column:
        if not columns:
            raise ValueError(
                f"{self.path} has no column for marks in points. Set up the assignment on "
                f"{self.platform}, and download the file again."
            )
        if wanted:
            fitting = [c for c in columns if wanted in (c.id, c.title, header[c.place])]
        elif self.platform == "Moodle":  # a worksheet belongs to one assignment
            fitting = columns
        else:
            fitting = [c for c in columns if _is_named_after(c, self.assignment)]
        if len(fitting) != 1:
            raise ValueError(
                f"Which column of {self.path} is for {self.assignment.name}? Set COLUMN to the "
                f"title or the number of one of: {'; '.join(header[c.place] for c in columns)}."
            )
        return fitting[0]

    def _check_maximum(self) -> None:
        theirs, ours = self.column.out_of, self.assignment.out_of
        if theirs and not (NUMBER.fullmatch(theirs) and float(theirs.replace(",", ".")) == ours):
            raise ValueError(
                f"In {self.path}, {self.column.title} is out of {theirs}, but the marks are out "
                f"of {ours:g}. Change that on {self.platform}, and download the file again."
            )

    def entries_of(self, student: Student) -> list[Entry]:
        """Return the student's place on the register or, for a team in Moodle, its members'."""
        if student.platform != self.platform:
            return []
        if any(entry.team for entry in self.entries):
            return [entry for entry in self.entries if entry.team == _as_folder(student.name)]
        return [entry for entry in self.entries if entry.id.casefold() == student.id.casefold()]

    def mark_of(self, entry: Entry) -> str:
        return _cell(entry.record, self.column.place)
