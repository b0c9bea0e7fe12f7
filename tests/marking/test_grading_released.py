"""Classes that earlier releases handed out and marked are finished with today's code."""

import io
import shutil
import subprocess
import sys
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.marking.classroom import cell_named, page_of, read_rows, solved, write_files, write_rows
from tools.common import ROOT
from tools.grade import grade
from tools.grading.course import handed_out

FIRST, FOURTH = "1_metrics_and_grouping", "4_pursuit_and_decoding"
BUILDS = pytest.mark.parametrize("as_built_today", [False, True], ids=["old build", "new build"])


class Release:
    """A commit's own tools, which build `course` and mark `inbox` to `output`."""

    def __init__(self, commit, folder):
        self.folder = folder
        self.course, self.inbox, self.output = folder / "course", folder / "in", folder / "out"
        command = ["git", "archive", "--format=zip", commit, "tools", "notebooks/assignments"]
        archive = subprocess.run(command, cwd=ROOT, capture_output=True)
        if archive.returncode:
            pytest.skip(f"this copy of the project lacks commit {commit}")
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
        self.run("tools.assignments", "--course", "course", "--seed", "1")

    def run(self, *arguments):
        subprocess.run([sys.executable, "-m", *arguments], cwd=self.folder, check=True)

    def mark(self):
        self.run("tools.grade", "in", "--course", "course", "--output", "out", "--timeout", "300")

    def fill_in_sheet(self, *corrections):
        rows = read_rows(self.output / "written.csv")
        marked = [row | {"mark": "1.5", "comment": "From before."} for row in rows]
        write_rows(self.output / "written.csv", [*marked, *corrections])

    def finish(self, course, output, inbox=None):
        """Mark with today's code. The runs are kept, so that no test repeats another's."""
        grade(inbox or self.inbox, course, output, 300)
        shutil.copytree(output / "runs", self.output / "runs", dirs_exist_ok=True)


@pytest.fixture(scope="module")
def format_1(today, tmp_path_factory):
    then = Release("0ce7e2f", tmp_path_factory.mktemp("format_1"))
    ada = solved(then.course, FIRST)
    # Then, a student's code could use what the checks had defined.
    cell_named(ada, "tolerance_curve").source += "\nassert same(1, 1)"
    ben = solved(then.course, FIRST)
    cell_named(ben, "triples").source = "YOUR ANSWER HERE"
    cleo = solved(then.course, FIRST)
    cleo.cells.insert(4, new_code_cell("same = truth == guess"))
    files = {
        "Ada/hw.ipynb": ada,
        f"ben_1003_50003_{FIRST}.ipynb": ben,
        "Cleo_2001_assignsubmission_file_/hw.ipynb": cleo,
        "dev_1004_50004_hw.ipynb": ada,
    }
    write_files(then.inbox, files)
    then.mark()
    then.fill_in_sheet()
    return then


@pytest.fixture(scope="module")
def format_2(tmp_path_factory):
    """A class with every kind of row that the second release wrote or accepted."""
    then = Release("cc71773", tmp_path_factory.mktemp("format_2"))
    right, blank, pointing = (solved(then.course, FIRST) for _ in range(3))
    cell_named(blank, "triples").source = "YOUR ANSWER HERE"
    cell_named(pointing, "triples").source = "See below, and the PDF."
    pointing.cells.append(new_markdown_cell("My answer."))
    doubted = solved(then.course, FIRST, ["deal_groups"])
    doubted.cells.insert(4, new_code_cell("import my_helpers"))
    files = {
        "ada_1003_50003_hw.ipynb": right,
        "ben_1004_50004_hw.ipynb": blank,
        "cleo_1005_50005_hw.ipynb": blank,
        "cleo_1005_50006_proof.pdf": "%PDF",
        "dev_1006_50007_hw.ipynb": pointing,
        "dev_1006_50008_proof.pdf": "%PDF",
        "eve_1007_50009_hw.ipynb": doubted,
        "fay_1008_50010_hw.ipynb": "{",
        "gus_1009_50011_all.pdf": "%PDF",
        "hal_1010_57_hw.ipynb": right,
        "Ida_2001_assignsubmission_file_/hw.ipynb": right,
        "Week 1_jo1_attempt_2026-10-01-11-00-00_hw.ipynb": right,
        "team_1_1011_50012_hw.ipynb": right,
    }
    write_files(then.inbox, files)
    then.mark()
    corrections = [("1003", "deal_groups-hidden", 1), ("gus", "checks", 9), ("gus", "triples", 3)]
    then.fill_in_sheet(
        *[{"student": s, "assignment": 1, "question": q, "mark": m} for s, q, m in corrections]
    )
    then.mark()
    return then


def totals(output):
    return [(float(row["total"]), row["status"]) for row in read_rows(output / "marks.csv")]


@BUILDS
def test_a_class_of_format_1_keeps_its_marks(format_1, today, as_built_today, tmp_path):
    output = shutil.copytree(format_1.output, tmp_path / "out")
    format_1.finish(today if as_built_today else format_1.course, output)
    rows = read_rows(output / "marks.csv")
    assert [row["student"] for row in rows] == ["Ada", "ben", "Cleo", "dev"]
    assert totals(output) == [(total, "marked") for total in (18, 16.5, 18, 18)]
    assert {page.name for page in (output / "feedback").iterdir()} == {r["page"] for r in rows}
    assert "From before." in page_of(output, "ben_1003").get_text()


@BUILDS
def test_a_class_of_format_2_keeps_its_marks(format_2, today, as_built_today, tmp_path):
    output = shutil.copytree(format_2.output, tmp_path / "out")
    format_2.finish(today if as_built_today else format_2.course, output)
    wanted = [(total, "marked") for total in (16, 18, 18, 18, 4.5, 4.5, 12, 18, 18, 18, 18)]
    wanted[6] = (12, "awaiting written marks")
    assert totals(output) == totals(format_2.output) == wanted
    sheet = (output / "written.csv").read_text(encoding="utf-8-sig")
    assert sheet.startswith((format_2.output / "written.csv").read_text(encoding="utf-8-sig"))
    assert "From before." in page_of(output, "dev_1006").get_text()


@pytest.mark.parametrize("when", ["at once", "later"])
def test_a_mark_of_format_2_is_asked_for_again_if_its_pdf_changes(format_2, today, when, tmp_path):
    inbox = shutil.copytree(format_2.inbox, tmp_path / "in")
    output = shutil.copytree(format_2.output, tmp_path / "out")
    if when == "later":
        format_2.finish(today, output)
    format_2.finish(today, output, write_files(inbox, {"dev_1006_50008_proof.pdf": "%PDF, new"}))
    (row,) = [row for row in read_rows(output / "marks.csv") if row["student"] == "dev"]
    if when == "later":
        assert row["status"] == "awaiting written marks"
    else:  # the old key does not cover the PDF, so the marker can only say that
        assert "from a release that saw no change" in row["notes"]


@pytest.mark.parametrize("release", ["format_1", "format_2"])
def test_no_cell_of_a_release_takes_a_students_name(request, release, tmp_path):
    course = request.getfixturevalue(release).course
    notebook = solved(course, FOURTH)
    # The first name is also bound by the cell `small`, and the others by `experiment`.
    notebook.cells.insert(2, new_code_cell("def z_small(x): return x"))
    cell_named(notebook, "residual").source += "\ndef distances(x): return x\ntable = distances"
    answer = cell_named(notebook, "sub_exact_decode")
    answer.source = answer.source.replace(
        "expected.argmax()", "z_small(table(distances(expected))).argmax()"
    )
    cell_named(notebook, "experiment").source += "\ndistances.shape"
    notebook.cells.append(new_code_cell("print('Code words:', len(every_v))"))
    grade(write_files(tmp_path / "in", {"ada.ipynb": notebook}), course, tmp_path / "out", 300)
    assert read_rows(tmp_path / "out" / "marks.csv")[0]["checks"] == "15"
    assert "Code words: 625" in page_of(tmp_path / "out", "ada").get_text()


@pytest.mark.parametrize(("release", "n_assignments"), [("format_1", 5), ("format_2", 6)])
def test_no_word_of_a_release_is_taken_for_a_students(request, release, n_assignments, tmp_path):
    course = request.getfixturevalue(release).course
    assert len(list((course / "release").iterdir())) == n_assignments
    assert handed_out(course) == handed_out(tmp_path)
