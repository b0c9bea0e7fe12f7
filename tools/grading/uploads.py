"""Read the files in a folder or a zip, and tell which assignment each notebook answers.

A zip counts as a folder. It is read where it is, and nothing is unpacked to the disk.
"""

import io
import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from tools.grading.cells import Cell, digest, read_cells
from tools.grading.course import Assignment

MAX_BYTES, MAX_NESTING = 200 * 2**20, 3
PICTURES = {f".{kind}": kind for kind in ("png", "jpeg", "gif", "webp")}
PICTURES |= {".jpg": "jpeg", ".svg": "svg+xml"}
EMPTY = "(empty folder)"
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError)


@dataclass(eq=False)
class Upload:
    """One file that was handed in. `fault` says why it cannot be read, if it cannot."""

    path: PurePosixPath
    content: bytes = b""
    fault: str = ""
    digest: str = ""
    cells: list[Cell] = field(default_factory=list)
    assignment: Assignment | None = None
    by_name_only: bool = False
    # From a learning platform: the file's place in time, whether a later attempt followed, the
    # name that the student gave it, and text that was typed into a form.
    order: int = 0
    is_earlier: bool = False
    given_name: str = ""
    typed: str = ""

    @property
    def name(self) -> str:
        return self.given_name or self.path.name

    def came_with(self, other: "Upload") -> bool:
        """Tell whether two files belong to one attempt."""
        return self.order == other.order or not (self.is_earlier or other.is_earlier)

    @property
    def is_notebook(self) -> bool:
        # Some browsers save a notebook as name.ipynb.json or name.ipynb.txt.
        return self.path.name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))

    @property
    def may_be_work(self) -> bool:
        """Whether this is a notebook, or a damaged zip that may hold one."""
        return self.is_notebook or (self.path.suffix.lower() == ".zip" and bool(self.fault))

    def __str__(self) -> str:
        return unicodedata.normalize("NFC", self.path.as_posix())


def _is_clutter(name: str) -> bool:
    """Tell whether Jupyter, Python, nbgrader or an operating system made this file or folder."""
    made = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "timestamp.txt")
    return name.startswith((".", "~$")) or name in made


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:  # many programs write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _in_zip(archive: zipfile.ZipFile, place: PurePosixPath, nesting: int) -> Iterator[Upload]:
    for member in archive.infolist():
        name = _member_name(member)
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if not parts or any(map(_is_clutter, parts)):
            continue
        path = place.joinpath(*parts)
        if name.endswith("/"):
            yield Upload(path / EMPTY)
        elif member.file_size > MAX_BYTES:
            yield Upload(path, fault="is too large to read")
        else:
            try:
                content = archive.read(member)
            except ZIP_FAULTS:
                yield Upload(path, fault="is damaged or needs a password")
            else:
                yield from _file(path, content, nesting)


def _file(path: PurePosixPath, content: bytes, nesting: int) -> Iterator[Upload]:
    upload = Upload(path, content, digest=digest(content))
    if path.suffix.lower() == ".zip" and nesting < MAX_NESTING:
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from [*_in_zip(archive, path, nesting + 1)] or [Upload(path / EMPTY)]
                return
        except (*ZIP_FAULTS, ValueError):
            upload.fault = "is a damaged zip"
    if not upload.is_notebook and path.suffix.lower() not in (*PICTURES, ".txt", ".html"):
        upload.content = b""
    yield upload


def _in_folder(folder: Path, place: PurePosixPath) -> Iterator[Upload]:
    entries = [entry for entry in sorted(folder.iterdir()) if not _is_clutter(entry.name)]
    if not entries:
        yield Upload(place / EMPTY)
    for entry in entries:
        # A name from an old archive may hold bytes that are not text.
        path = place / entry.name.encode("utf-8", "backslashreplace").decode()
        try:
            if entry.is_symlink() and place.parts:
                yield Upload(path, fault="is a link, which is not followed")
            elif entry.is_dir():
                yield from _in_folder(entry, path)
            elif entry.stat().st_size > MAX_BYTES:
                yield Upload(path, fault="is too large to read")
            else:
                yield from _file(path, entry.read_bytes(), 0)
        except OSError as error:
            yield Upload(path, fault=f"cannot be opened ({error.strerror})")


def _identify(upload: Upload, assignments: list[Assignment]) -> None:
    """Recognise a notebook by what it holds, else by its name or its folder's."""
    text = upload.content.replace(b"\0", b"").decode(errors="replace")  # UTF-16 too
    evidence = {assignment: assignment.evidence(text) for assignment in assignments}
    best = max(assignments, key=evidence.__getitem__)
    if any(evidence[best]):
        upload.assignment = best
        return
    named = [a for a in assignments if a.name in upload.path.name]
    filed = [a for a in assignments if a.name == upload.path.parent.name]
    upload.assignment, upload.by_name_only = next(iter(named + filed), None), True


def read_uploads(submissions: Path, assignments: list[Assignment]) -> list[Upload]:
    """Read everything in a folder or a zip. An empty folder stands as a file called `EMPTY`."""
    if submissions.is_dir():
        uploads = list(_in_folder(submissions, PurePosixPath()))
    elif not submissions.exists():
        raise ValueError(f"{submissions} does not exist.")
    else:
        try:
            with zipfile.ZipFile(submissions) as archive:
                uploads = list(_in_zip(archive, PurePosixPath(), 1))
        except zipfile.BadZipFile:
            raise ValueError(f"{submissions} is not a folder, nor a complete zip.") from None
    for upload in uploads:
        if upload.is_notebook and not upload.fault:
            try:
                upload.cells = read_cells(upload.content)
            except ValueError as error:
                upload.fault = str(error)
        if upload.may_be_work:
            _identify(upload, assignments)
            upload.content = b""
    return sorted(uploads, key=str)
