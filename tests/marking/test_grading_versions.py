"""A notebook with several versions of one answer."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.marking.classroom import attempt, built, cell_named, outcome

RIGHT, WRONG = "def double(x):\n    return 2 * x", "def double(x):\n    return 0"
ABOVE, BELOW, BELOW_THE_CHECKS = 2, 3, 5


@pytest.mark.parametrize(
    ("in_place", "copy", "place", "checks", "is_doubted"),
    [
        (None, new_code_cell(RIGHT), ABOVE, 4, True),
        (None, new_code_cell(RIGHT), BELOW_THE_CHECKS, 4, True),
        (None, new_markdown_cell(RIGHT), BELOW, 4, True),
        (WRONG, new_code_cell(RIGHT), ABOVE, 4, True),
        (f"{RIGHT}\n{WRONG}", new_markdown_cell("Both."), BELOW, 4, True),
        (None, new_code_cell(RIGHT), BELOW, 7, False),
        (None, new_code_cell(WRONG), BELOW, 4, False),
    ],
)
def test_a_version_that_a_failed_check_did_not_try_is_left_to_a_person(
    course, desk, in_place, copy, place, checks, is_doubted
):
    notebook = attempt(course, why="Because.")
    stub = cell_named(built(course, "release", "1_sums"), "double1").source
    cell_named(notebook, "double1").source = in_place or stub
    notebook.cells.insert(place, copy)
    row = desk.mark({"ada.ipynb": notebook})["ada"]
    assert outcome(row) == (checks, "to review" if is_doubted else "awaiting written marks")
    assert ("the cell double1" in row["notes"]) == is_doubted


@pytest.mark.parametrize(
    ("place", "square", "is_doubted"),
    [(BELOW_THE_CHECKS, "double(x) * x / 2", True), (ABOVE, "0", False)],
)
def test_a_version_below_its_checks_is_doubted_if_a_later_task_fails(
    course, desk, place, square, is_doubted
):
    notebook = attempt(course)
    cell_named(notebook, "square1").source = f"def square(x):\n    return {square}"
    notebook.cells.insert(place, new_code_cell(WRONG))
    row = desk.mark({"ada.ipynb": notebook})["ada"]
    assert outcome(row) == (3, "to review" if is_doubted else "awaiting written marks")
    assert ("the cell double1" in row["notes"]) == is_doubted
