"""Mark right, wrong and untouched copies of every assignment."""

import subprocess
import sys

import pytest

from tests.marking.classroom import (
    MISTAKES,
    SANDBOX,
    SEED,
    built,
    grade_here,
    hand_in,
    page_of,
    read_rows,
    solved,
    write_rows,
)
from tools.common import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # from the planted mistakes


@pytest.fixture(scope="module")
def output(today, tmp_path_factory):
    """Mark the solutions in real kernels. Then add two students, and full marks for the writing."""
    inbox, output = (tmp_path_factory.mktemp(name) for name in ("in", "out"))
    for name in MISTAKES:
        hand_in(solved(today, name), inbox / "right" / name / f"{name}.ipynb")
    options = ["--course", today, "--output", output, "--timeout", "300", "--sandbox", SANDBOX]
    command = [sys.executable, "-m", "tools.grade", inbox, *options]
    subprocess.run(command, cwd=ROOT, check=True)
    rows = read_rows(output / "written.csv")
    write_rows(output / "written.csv", [row | {"mark": row["out_of"]} for row in rows])
    for name, tasks in MISTAKES.items():
        hand_in(solved(today, name, tasks), inbox / "wrong" / f"{name}.ipynb")
        hand_in(built(today, "release", name), inbox / f"blank_{name}.ipynb")
    grade_here(inbox, today, output, 300)
    return output


def marks(output, student):
    rows = [row for row in read_rows(output / "marks.csv") if row["student"] == student]
    assert [row["assignment"] for row in rows] == list(MISTAKES)
    return {(float(row["total"]), float(row["out_of"]), row["status"]) for row in rows}


def test_the_solutions_get_full_marks(output):
    assert marks(output, "right") == {(20, 20, "marked")}
    assert "Error" not in page_of(output, "right").get_text()  # the given experiments run too


def test_the_sixth_assignments_table_bears_out_its_model_answer(output):
    table = page_of(output, "right").select(".work table")[-1]
    rows = [[cell.text for cell in row("td")] for row in table.select("tbody tr")]
    holds, members = ({(r[0], r[1]): float(r[column]) for r in rows} for column in (2, 3))
    assert holds.pop(("cubed", "claimed")) < 0.75
    assert len(holds) == 5 and all(0.85 < share < 0.96 for share in holds.values())
    assert members["joint", "calibrated"] < 0.9 * members["product", "calibrated"]


def test_untouched_notebooks_get_nothing(output):
    assert marks(output, "blank") == {(0, 20, "marked")}


def test_a_mistake_loses_marks_in_every_task(output):
    failed = {
        heading.text.split(":")[0] for heading in page_of(output, "wrong").select(".failed b")
    }
    assert failed >= {f"{task}-hidden" for tasks in MISTAKES.values() for task in tasks}
    assert "to review" not in {status for _, _, status in marks(output, "wrong")}


def test_feedback_shows_advice_figures_and_formulas(output):
    wrong = page_of(output, "wrong")
    assert "The threshold is twice too large" in wrong.get_text()
    assert "The minimum is missed" in wrong.get_text() or "objective rises" in wrong.get_text()
    assert page_of(output, "right").select(".written img")
    assert page_of(output, "right").select(".written math")


def test_feedback_holds_neither_hidden_checks_nor_seed_nor_solutions(output):
    for student in ("right", "wrong", "blank"):
        text = page_of(output, student).get_text()
        assert str(SEED) not in text
        assert "default_rng" not in text
        assert "assert " not in text
    assert "Marking:" not in page_of(output, "blank").get_text()
    assert "SOLUTION" not in page_of(output, "blank").get_text()
