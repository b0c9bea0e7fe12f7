"""The marker runs what Jupyter's Run All would. Where that may be unfair, a person decides."""

import copy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from tests.marking.classroom import (
    attempt,
    built,
    cell_named,
    outcome,
    page_of,
    read_rows,
    write_rows,
)

RIGHT, WRONG = "def double(x):\n    return 2 * x", "def double(x):\n    return 0"
ABOVE, BELOW, BELOW_THE_CHECKS = 2, 3, 5


def copy_of(notebook, name, new_cell, source):
    """Copy a cell as Jupyter does, with its name, and change its type and its text."""
    return new_cell(source, metadata=copy.deepcopy(cell_named(notebook, name).metadata))


@pytest.mark.parametrize("new_cell", [new_raw_cell, new_markdown_cell])
@pytest.mark.parametrize("place", [ABOVE, BELOW, BELOW_THE_CHECKS])
@pytest.mark.parametrize("old", [WRONG, "def double(x) oops"])
def test_a_copy_that_is_not_code_does_not_run(course, desk, new_cell, place, old):
    notebook = attempt(course, why="Because.")
    notebook.cells.insert(place, copy_of(notebook, "double1", new_cell, old))
    desk.mark({"ada.ipynb": notebook})
    desk.enter(mark="3")
    assert outcome(desk.mark()["ada"]) == (10, "marked")
    assert "so it did not run" in page_of(desk.output, "ada").get_text()


def test_a_raw_copy_of_a_check_does_not_move_the_check(course, desk):
    notebook = attempt(course)
    check = cell_named(notebook, "double1-visible").source
    notebook.cells += [
        new_code_cell(WRONG),
        copy_of(notebook, "double1-visible", new_raw_cell, check),
    ]
    assert desk.mark({"ada.ipynb": notebook})["ada"]["checks"] == "7"


@pytest.mark.parametrize(
    ("in_place", "new_cell", "place", "checks"),
    [
        (None, new_code_cell, ABOVE, 4),
        (None, new_code_cell, BELOW_THE_CHECKS, 4),
        (None, new_markdown_cell, BELOW, 4),
        (WRONG, new_raw_cell, BELOW, 4),
        (WRONG, new_code_cell, ABOVE, 4),
        ("", new_raw_cell, BELOW, 4),
        (None, new_code_cell, BELOW, 7),
        (WRONG, new_code_cell, BELOW, 7),
    ],
)
def test_a_failed_check_beside_a_second_version_is_left_to_a_person(
    course, desk, in_place, new_cell, place, checks
):
    notebook = attempt(course, why="Because.")
    stub = cell_named(built(course, "release", "1_sums"), "double1").source
    cell_named(notebook, "double1").source = stub if in_place is None else in_place
    notebook.cells.insert(place, copy_of(notebook, "double1", new_cell, RIGHT))
    row = desk.mark({"ada.ipynb": notebook})["ada"]
    assert outcome(row) == (checks, "to review" if checks < 7 else "awaiting written marks")
    assert ("every version of double1" in row["notes"]) == (checks < 7)


@pytest.mark.parametrize(
    ("double", "status"),
    [
        ("return x", "marked"),
        ("return [][x]", "marked"),
        ("return x + 'x'", "marked"),
        ("return open('notes that stayed at home.txt')", "to review"),
        ("return __import__('math').from_another_version(x)", "to review"),
        ("return defined_in_a_deleted_cell", "to review"),
    ],
)
def test_only_an_error_that_the_student_would_have_seen_is_final(course, desk, double, status):
    assert desk.mark({"ada.ipynb": attempt(course, double)})["ada"]["status"] == status


@pytest.mark.parametrize(("first", "wanted"), [("0", (4, "to review")), ("2 * x", (7, "marked"))])
def test_a_second_notebook_that_could_not_run_may_deserve_more(course, desk, first, wanted):
    files = {
        "ada/hw.ipynb": attempt(course, f"return {first}"),
        "ada/hw_final.ipynb": attempt(course, "import my_helpers; return 2 * x"),
    }
    cell_named(files["ada/hw_final.ipynb"], "square1").source = "import my_helpers"
    assert outcome(desk.mark(files)["ada"]) == wanted


def test_a_review_is_asked_for_again_when_a_notebook_is_added(course, desk):
    files = {"ada/hw.ipynb": attempt(course, "import my_helpers")}
    desk.mark(files)
    desk.enter(mark="5")
    assert outcome(desk.mark()["ada"]) == (5, "marked")
    files["ada/another.ipynb"] = attempt(course, "import other_helpers")
    assert outcome(desk.mark(files)["ada"]) == (4, "to review")


@pytest.mark.parametrize("name", ["why3", "double3", "square3-visible"])
def test_an_answer_in_a_copy_of_any_cell_waits_for_a_mark(course, desk, name):
    notebook = attempt(course, n=3, why="The first answer.")
    desk.mark({"ada.ipynb": notebook})
    assert [row["mark"] for row in read_rows(desk.sheet)] == ["", "0"]
    notebook.cells.append(copy_of(notebook, name, new_markdown_cell, "The second answer."))
    desk.mark({"ada.ipynb": notebook})
    rows = read_rows(desk.sheet)
    write_rows(
        desk.sheet, [row | {"mark": "3"} if row["question"] == "why3" else row for row in rows]
    )
    assert outcome(desk.mark()["ada"]) == (10, "awaiting written marks")
    assert "The second answer." in page_of(desk.output, "ada").get_text()


@pytest.mark.parametrize("runs_between", [0, 1])
@pytest.mark.parametrize("correction", ["double1-hidden,,1", "checks,,5"])
def test_a_part_mark_does_not_outlast_the_work_it_was_for(course, desk, correction, runs_between):
    desk.mark({"ada.ipynb": attempt(course, "return 0")})
    desk.add(f"ada,1,{correction}")
    for _ in range(runs_between):
        assert outcome(desk.mark()["ada"]) == (5, "marked")
    for _ in range(2):
        row = desk.mark({"ada.ipynb": attempt(course)})["ada"]
        assert outcome(row) == (7, "to review")
        assert "line 3 of the sheet does not count: the work has changed" in row["notes"]
    desk.enter(mark="7")
    assert outcome(desk.mark()["ada"]) == (7, "marked")


def test_a_correction_of_a_written_mark_does_not_outlast_the_answer(course, desk):
    desk.mark({"ada.ipynb": attempt(course, why="One reason.")})
    desk.add("ada,1,why1,,1")
    assert outcome(desk.mark({"ada.ipynb": attempt(course, "return 0", "One reason.")})["ada"]) == (
        5,
        "marked",
    )
    row = desk.mark({"ada.ipynb": attempt(course, why="Another.")})["ada"]
    assert outcome(row) == (7, "awaiting written marks")


@pytest.mark.parametrize("has_key", [True, False])
def test_the_page_says_that_the_checks_mark_was_set_by_hand(course, desk, has_key):
    desk.mark({"ada.ipynb": attempt(course, "import my_helpers")})
    if has_key:
        desk.enter(mark="7")
    else:
        desk.add("ada,1,checks,,7")
    assert "set by hand" in desk.mark()["ada"]["notes"]
    assert "7 / 7, set by hand. The checks below gave 4." in page_of(desk.output, "ada").get_text()
