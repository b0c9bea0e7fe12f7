"""Sort the files that were handed in by student."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tools.grading.cells import digest
from tools.grading.console import some_of
from tools.grading.folders import Entries, by_owner, looks_like_a_class, unwrap
from tools.grading.platforms import CANVAS, Claim, claim
from tools.grading.uploads import EMPTY, Upload

SEVERAL = "This folder seems to hold the work of several students."
# What some file system refuses or hides, and what a spreadsheet would take for a formula
UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[-. =+@]')
RESERVED = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?")


@dataclass(eq=False)
class Student:
    """One student. `doubt` says why these files may not be the work of just one.

    `key` stands for the student in `written.csv`, and outlasts a resubmission. In a sheet from an
    earlier release, which read the files' names otherwise, one of `aliases` may.
    """

    name: str
    key: str
    platform: str = ""
    id: str = ""
    uploads: list[Upload] = field(default_factory=list)
    aliases: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    doubt: str = ""
    page: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id not in ("", self.name) else self.name

    @property
    def other_files(self) -> list[Upload]:
        """The files that are no assignment, in which an answer may stand all the same."""
        return [upload for upload in self.uploads if upload.assignment is None]

    def add(self, upload: Upload, assignments: list[str]) -> None:
        """Take a file, unless it is the copy of another. Then the later of the two stays."""
        names = "|".join(map(re.escape, assignments))
        for part in upload.path.parts:
            stem = PurePosixPath(part).stem
            self.aliases |= {part, re.sub(rf"[-_ ]+({names}).*", "", stem) or stem}
            if match := CANVAS.fullmatch(part):  # a group's number was once taken for the ID
                self.aliases |= {f"Canvas {match['id']}", f"Canvas {match['id']} {match['name']}"}
        for twin in self.uploads:
            is_same_file = twin.name == upload.name and twin.came_with(upload)
            are_notebooks = twin.is_notebook and upload.is_notebook
            if twin.digest and twin.digest == upload.digest and (is_same_file or are_notebooks):
                self.uploads[self.uploads.index(twin)] = max(twin, upload, key=lambda u: u.order)
                return
        if upload.path.name != EMPTY:
            self.uploads.append(upload)


def _composed(name: str) -> str:
    """Spell accents one way, whichever system wrote the name."""
    return unicodedata.normalize("NFC", name)


def _from_platforms(claims: dict[Upload, Claim], assignments: list[str]) -> list[Student]:
    names = defaultdict(set)
    for whose in claims.values():
        names[whose.platform, whose.id].add(_composed(whose.name))
    students: dict[str, Student] = {}
    for upload, whose in claims.items():
        name, key = _composed(whose.name), f"{whose.platform} {whose.id}"
        is_shared = len(names[whose.platform, whose.id]) > 1
        key += f" {name}" if is_shared else ""
        student = students.setdefault(key, Student(name, key, whose.platform, whose.id))
        student.doubt = student.doubt or whose.doubt
        if is_shared:
            student.doubt = f"The ID {whose.id} also stands with another name."
        if whose.is_late:
            student.notes = ["Canvas says that work was handed in late."]
        if not whose.is_paperwork:
            student.add(upload, assignments)
    for student in students.values():
        inner = {u: u.path.parts[claims[u].depth + 1 :] for u in student.uploads}
        if looks_like_a_class({u: parts for u, parts in inner.items() if parts}, assignments):
            student.doubt = SEVERAL
    return list(students.values())


def _from_folders(entries: Entries, assignments: list[str]) -> list[Student]:
    students: dict[str, Student] = {}
    for name, files in by_owner(entries, assignments).items():
        student = students.setdefault(_composed(name), Student(_composed(name), _composed(name)))
        for upload in files:
            student.add(upload, assignments)
        if looks_like_a_class(files, assignments):
            student.doubt = SEVERAL
    return list(students.values())


def _name_pages(students: list[Student]) -> None:
    """Name each student's page so that it is valid, and unique, on any file system."""
    wanted = {s: s.name if s.id in ("", s.name) else f"{s.name}_{s.id}" for s in students}
    safe = {s: UNSAFE.sub("_", name)[:55] for s, name in wanted.items()}
    uses = Counter(name.casefold() for name in safe.values())
    for student, name in safe.items():
        if name != wanted[student] or uses[name.casefold()] > 1 or RESERVED.fullmatch(name):
            name = f"{name.replace('.', '_')}-{digest(student.key)[:6]}"
        student.page = f"{name}.html"


def find_students(
    uploads: list[Upload], assignments: list[str]
) -> tuple[list[Student], list[Upload]]:
    """Return the students, and the files that belong to none of them."""
    claims = claim(uploads, assignments)
    exports = {upload.path.parts[: whose.depth] for upload, whose in claims.items()}
    around = {export[:depth] for export in exports for depth in range(len(export) + 1)}
    entries = {}
    for upload in uploads:
        parts = upload.path.parts
        parts = parts[max((len(a) for a in around if parts[: len(a)] == a), default=0) :]
        # Beside an export, only a notebook or a folder can be a further student.
        if upload not in claims and (not claims or upload.may_be_work or parts[1:]):
            entries[upload] = parts
    entries = unwrap(entries, assignments)
    students = _from_platforms(claims, assignments) + _from_folders(entries, assignments)
    if students and all(student.doubt == SEVERAL for student in students):
        raise ValueError(
            f"Each of {some_of([*map(str, students)])} seems to hold the work of several students. "
            "Mark these folders one at a time."
        )
    _name_pages(students)
    nobodys = [u for u in uploads if u not in claims and u not in entries and u.path.name != EMPTY]
    return sorted(students, key=lambda s: (s.name.casefold(), s.key)), nobodys
