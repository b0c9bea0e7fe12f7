"""Find the students' files, read them, and tell which assignment each one answers."""

import json
import os
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.grading.course import Assignment
from tools.grading.masters import cell_name, role


def is_clutter(name: str) -> bool:
    """Tell whether Jupyter, Python or an operating system made this file or folder."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


def files_under(folder: Path) -> list[Path]:
    """List the files in a folder at any depth, without the clutter."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        found += [Path(parent, name) for name in names if not is_clutter(name)]
    return sorted(found)


def find_students(folder: Path, assignments: list[Assignment]) -> dict[str, list[Path]]:
    """List each student's files. A folder is a student, and so is a file beside the folders."""
    names = "|".join(re.escape(assignment.name) for assignment in assignments)
    students: dict[str, list[Path]] = {}
    for entry in sorted(folder.iterdir()):
        if is_clutter(entry.name):
            continue
        if entry.is_dir():
            student, files = entry.name, files_under(entry)
        else:
            student, files = re.sub(rf"[-_ ]+({names}).*", "", entry.stem) or entry.stem, [entry]
        # A name from an old archive may hold bytes that are not text.
        student = student.encode("utf-8", "backslashreplace").decode()
        students.setdefault(student, []).extend(files)
    return students


def read_cells(path: Path) -> list[NotebookNode]:
    """Read a notebook's cells. Outputs, and all metadata but the cells' names, are left behind."""
    try:
        cells = []
        for stored in json.loads(path.read_bytes())["cells"]:
            source = "".join(stored["source"]).encode("utf-8", "replace").decode()
            if stored["cell_type"] == "code":
                cell = nbformat.v4.new_code_cell(source)
            else:
                cell = nbformat.v4.new_markdown_cell(source)
            if name := cell_name(nbformat.from_dict({"metadata": stored.get("metadata") or {}})):
                cell.metadata["nbgrader"] = {"grade_id": name}
            cells.append(cell)
    except OSError as error:
        raise ValueError(f"cannot be opened: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("is not a complete Jupyter notebook") from None
    return cells


def identify(
    path: Path, cells: list[NotebookNode], assignments: list[Assignment]
) -> Assignment | None:
    """Recognise an assignment by its checks' names, else by its title, else by the file's path."""
    names = {cell_name(cell) for cell in cells}

    def evidence(assignment: Assignment) -> tuple[int, bool, bool, bool]:
        tasks = {name for name, cell in assignment.cells.items() if role(cell) != "given"}
        titled = any(assignment.title in cell.source for cell in cells)
        filed = assignment.name == path.parent.name
        return len(tasks & names), titled, assignment.name in path.name, filed

    best = max(assignments, key=evidence)
    return best if any(evidence(best)) else None
