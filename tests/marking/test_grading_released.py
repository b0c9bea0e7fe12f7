"""Classes that earlier releases handed out and marked are finished with today's code.

`record_release.py` made the files in `released/`, with those releases' own tools.
"""

import shutil

import pytest
from nbformat.v4 import new_code_cell

from tests.marking.classroom import (
    cell_named,
    grade_here,
    page_of,
    read_rows,
    solved,
    write_files,
)
from tests.marking.record_release import FIRST, RELEASED
from tools.grading.cells import read_cells
from tools.grading.course import handed_out, read_course

FORMATS = ["format_1", "format_2", "format_3", "format_4"]
TIMEOUT = 300  # as when the runs were stored


@pytest.fixture
def then(release, tmp_path):
    shutil.unpack_archive(RELEASED / f"{release}.zip", tmp_path)
    return tmp_path


def finish(then, course, **options):
    grade_here(then / "in", course, then / "out", TIMEOUT, **options)
    return {row["student"]: row for row in read_rows(then / "out" / "marks.csv")}


def totals(then):
    return [(float(row["total"]), row["status"]) for row in read_rows(then / "out" / "marks.csv")]


@pytest.mark.parametrize("is_rebuilt", [False, True], ids=["old build", "new build"])
@pytest.mark.parametrize("release", [*FORMATS, "format_2_then_3"])
def test_a_class_keeps_its_marks(then, today, release, is_rebuilt):
    before, sheet = totals(then), read_rows(then / "out" / "written.csv")
    assert max(before) == (18, "marked")
    if release == "format_1":  # its checks failed Cleo's right answers, because she took a name
        before[before.index((7, "marked"))] = (18, "marked")
    for _ in range(2):
        rows = finish(then, today if is_rebuilt else then / "course")
        assert sorted(totals(then)) == sorted(before)
    assert read_rows(then / "out" / "written.csv")[: len(sheet)] == sheet
    assert "From before." in page_of(then / "out", rows["dev"]["page"].removesuffix(".html")).text


@pytest.mark.parametrize("release", ["format_3", "format_4"])
def test_stored_runs_are_not_run_again(then, capsys):
    finish(then, then / "course")
    assert "Notebooks to run: 0," in capsys.readouterr().out


@pytest.mark.parametrize("when", ["at once", "later"])
@pytest.mark.parametrize("release", ["format_2"])
def test_a_mark_of_format_2_is_asked_for_again_if_its_pdf_changes(then, when):
    if when == "later":
        finish(then, then / "course")
    write_files(then / "in", {"dev_1006_50008_proof.pdf": "%PDF, new"})
    row = finish(then, then / "course")["dev"]
    if when == "later":
        assert row["status"] == "awaiting written marks"
    else:  # the old key does not cover the PDF, so the marker can only say that
        assert "from a release that saw no change" in row["notes"]


@pytest.mark.parametrize("release", FORMATS)
def test_the_solutions_of_a_release_pass_todays_checks(then, today):
    shutil.rmtree(then / "in")
    shutil.rmtree(then / "out")
    for assignment in read_course(then / "course"):
        notebook = solved(then / "course", assignment.name)
        write_files(then / "in", {f"ada/{assignment.name}.ipynb": notebook})
    finish(then, today)
    checks = [int(row["checks"]) for row in read_rows(then / "out" / "marks.csv")]
    assert checks == [15, 14, 14, 15, 6, 13][: len(list((then / "course" / "source").iterdir()))]


@pytest.mark.parametrize("release", ["format_1", "format_2"])
def test_no_cell_of_a_release_takes_a_students_name(then):
    notebook = solved(then / "course", FIRST)
    # The first name is also bound by the cell `penguins`, and the second by `experiment`.
    notebook.cells.insert(2, new_code_cell("def truth(): return 1"))
    cell_named(notebook, "tolerance_curve").source += "\ndef table(): return 2"
    cell_named(notebook, "experiment").source += "\nlen(table)"
    notebook.cells.append(new_code_cell("assert (truth(), table(), len(guess)) == (1, 2, 4)"))
    shutil.rmtree(then / "in")
    shutil.rmtree(then / "out")
    write_files(then / "in", {"ada.ipynb": notebook})
    assert finish(then, then / "course", skip=())["ada"]["checks"] == "15"
    assert "Error" not in page_of(then / "out", "ada").get_text()


@pytest.mark.parametrize("release", FORMATS)
def test_no_word_of_a_release_is_taken_for_a_students(then, tmp_path):
    notebooks = list(then.glob("course/release/*/*.ipynb"))
    assert len(notebooks) >= 5
    cells = {cell.digest for path in notebooks for cell in read_cells(path.read_bytes())}
    assert cells <= handed_out(tmp_path / "never built").keys()


def test_todays_words_are_recorded_for_the_next_release(today, tmp_path):
    advice = "Run `make assignments`, and copy the build's handed_out.json to tools/grading/."
    assert handed_out(today) == handed_out(tmp_path), advice
