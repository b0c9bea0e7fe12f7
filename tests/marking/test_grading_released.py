"""A class that the first release handed out and half marked is finished with today's code."""

import io
import shutil
import subprocess
import sys
import zipfile

import pytest
from nbformat.v4 import new_code_cell

from tests.marking.classroom import cell_named, page_of, read_rows, solved, write_files, write_rows
from tools.assignments import build
from tools.common import ROOT
from tools.grade import grade
from tools.grading.course import handed_out

RELEASE = "0ce7e2f"
FIRST = "1_metrics_and_grouping"


@pytest.fixture(scope="module")
def then(tmp_path_factory):
    """Return a folder in which the release has built `course`, and marked `in` to `out`."""
    folder = tmp_path_factory.mktemp("release")
    command = ["git", "archive", "--format=zip", RELEASE, "tools", "notebooks/assignments"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy of the project lacks commit {RELEASE}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)

    def tool(*arguments):
        subprocess.run([sys.executable, "-m", *arguments], cwd=folder, check=True)

    build(folder / "fresh", 1)  # this also puts `alembic` on PATH, which the release needs
    tool("tools.assignments", "--course", "course")
    ada = solved(folder / "course", FIRST)
    # Then, a student's code could use what the checks had defined.
    cell_named(ada, "tolerance_curve").source += "\nassert same(1, 1)"
    ben = solved(folder / "course", FIRST)
    cell_named(ben, "triples").source = "YOUR ANSWER HERE"
    cleo = solved(folder / "course", FIRST)
    cleo.cells.insert(4, new_code_cell("same = truth == guess"))
    files = {"Ada/hw.ipynb": ada, f"ben_1003_50003_{FIRST}.ipynb": ben}
    write_files(folder / "in", files | {"Cleo_2001_assignsubmission_file_/hw.ipynb": cleo})
    write_files(folder / "in", {"dev_1004_50004_hw.ipynb": ada})
    tool("tools.grade", "in", "--course", "course", "--output", "out", "--timeout", "300")
    rows = read_rows(folder / "out" / "written.csv")
    marked = [row | {"mark": "1.5", "comment": "From before."} for row in rows]
    write_rows(folder / "out" / "written.csv", marked)
    return folder


@pytest.mark.parametrize("course", ["course", "fresh"], ids=["as built then", "as built today"])
def test_its_submissions_and_written_marks_still_count(then, course, tmp_path):
    output = shutil.copytree(then / "out", tmp_path / "out")
    grade(then / "in", then / course, output, 300)
    rows = read_rows(output / "marks.csv")
    assert [(row["student"], float(row["total"]), row["status"]) for row in rows] == [
        ("Ada", 18, "marked"),
        ("ben", 16.5, "marked"),
        ("Cleo", 18, "marked"),
        ("dev", 18, "marked"),
    ]
    assert {page.name for page in (output / "feedback").iterdir()} == {r["page"] for r in rows}
    assert "From before." in page_of(output, "ben_1003").get_text()


def test_none_of_its_words_is_taken_for_a_students(then, tmp_path):
    assert len(list((then / "course" / "release").iterdir())) == 5
    assert handed_out(then / "course") == handed_out(tmp_path)
