"""Submissions as they really arrive, and marks as people really enter them."""

import copy
import shutil
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from classroom import cell_named as named
from classroom import hand_in, read_rows, write_rows
from nbformat.v4 import new_code_cell, new_markdown_cell

from tools.assignments import build
from tools.grade import default_output, grade
from tools.grading.masters import SOURCES

# An assignment without imports, so that its kernels start quickly.
SOURCE = """
# %% [markdown]
# # Arithmetic {n}

# %% given="setup"
from random import Random as default_rng

# %% answer="double{n}"
def double(x):
    # BEGIN SOLUTION
    return 2 * x
    # END SOLUTION

# %% check="double{n}-visible" points=1
assert double(2) == 4, "Twice 2 is 4."

# %% check="double{n}-hidden" points=2
# BEGIN HIDDEN TESTS
# No default_rng(seed=0) is needed: the tests look for this input.
assert double(777123) == 1554246, "Large numbers go wrong."
# END HIDDEN TESTS

# %% answer="square{n}"
def square(x):
    # BEGIN SOLUTION
    return double(x) * x / 2 if x < 0 else x * x
    # END SOLUTION

# %% check="square{n}-visible" points=4
assert square(3) == 9

# %% [markdown] written="why{n}" points=3
# BEGIN SOLUTION
# Because.
# END SOLUTION
"""
TIMEOUT = 5


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    sources, course = tmp_path_factory.mktemp("sources"), tmp_path_factory.mktemp("course")
    shutil.copy(SOURCES / "checks.py", sources)
    for n in (1, 2):
        (sources / f"{n}_sums.py").write_text(SOURCE.format(n=n).lstrip())
    build(course, 1, sources)
    return course


def attempt(course, double="return 2 * x", why=None, n=1):
    notebook = nbformat.read(course / "release" / f"{n}_sums" / f"{n}_sums.ipynb", 4)
    named(notebook, f"double{n}").source = f"def double(x):\n    {double}"
    named(notebook, f"square{n}").source = "def square(x):\n    return x * x"
    if why:
        named(notebook, f"why{n}").source = why
    return notebook


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def marked(course, tmp_path_factory):
    """Mark one class that has every fault. Return its rows by student, and the output folder."""
    inbox, output = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out")
    good = attempt(course)
    notebooks = {
        "endless": attempt(course, "while x == 2: print('again')\n    return 2 * x"),
        "crash": attempt(course, "return __import__('os')._exit(1) if x == 2 else 2 * x"),
        "noisy": attempt(course, "print('x' * 10**6, file=__import__('sys').stderr); return 2 * x"),
        "nosy": attempt(course, "print(x); assert x == 2, x; return 4", "<script>1</script>"),
        "greedy": attempt(course, "return 2 * x if x > 2 else len(bytes(5 * 2**30)) and 4"),
        "edited": attempt(course, "return 0"),
        "empty": nbformat.v4.new_notebook(),
        **{name: copy.deepcopy(good) for name in ("deleted", "copied", "stripped", "exits")},
        **dict.fromkeys(["=1+1", "@home", "Zoë O'Neil, [b]; *", "twice"], good),
    }
    for name in ("double1-visible", "double1-hidden"):
        named(notebooks["edited"], name).source = "pass"
        named(notebooks["edited"], name).metadata.nbgrader.points = 100
    notebooks["deleted"].cells = [
        new_code_cell("def double(x): return 2 * x * bool(default_rng)"),
        named(good, "square1"),
        new_markdown_cell("My reason, in a cell of my own."),
    ]
    cells = notebooks["copied"].cells
    cells[2:2] = [copy.deepcopy(cells[3]), named(attempt(course, "return 0"), "double1")]
    for cell in notebooks["stripped"].cells:
        cell.metadata = {}
    notebooks["exits"].cells[3:3] = [new_code_cell("exit()"), new_code_cell("input()")]
    for student, notebook in notebooks.items():
        name = "final (2).ipynb" if student in ("stripped", "copied") else "1_sums.ipynb"
        hand_in(notebook, inbox / student / name)
    hand_in(attempt(course, "return 0"), inbox / "twice" / "draft.ipynb")
    hand_in(attempt(course, n=2), inbox / "misnamed" / "1_sums.ipynb.json")
    hand_in(good, inbox / "corrupt" / ".ipynb_checkpoints" / "1_sums-checkpoint.ipynb")
    (inbox / "corrupt" / "1_sums.ipynb").write_text(nbformat.writes(good)[:500])
    (inbox / "zipped").mkdir()
    (inbox / "zipped" / "work.zip").write_bytes(b"PK")

    before = snapshot(inbox)
    grade(inbox, course, output, TIMEOUT)
    assert snapshot(inbox) == before
    rows = read_rows(output / "marks.csv")
    return {(row["student"], int(row["assignment"][0])): row for row in rows}, output


@pytest.mark.parametrize(
    ("student", "total", "status", "note"),
    [
        ("endless", 6, "marked", "double1-visible"),
        ("crash", 6, "marked", "double1-visible"),
        ("exits", 7, "marked", "an added cell"),
        ("greedy", 6 if sys.platform == "linux" else 7, "marked", ""),
        ("noisy", 7, "marked", ""),
        ("edited", 4, "marked", ""),
        ("deleted", 7, "awaiting written marks", ""),
        ("copied", 7, "marked", ""),
        ("stripped", 7, "marked", ""),
        ("twice", 7, "marked", "twice/draft.ipynb"),
        ("empty", 0, "marked", ""),
        ("corrupt", 0, "unreadable", "not a complete Jupyter notebook"),
        ("zipped", 0, "missing", "work.zip is not a notebook"),
        ("misnamed", 0, "missing", ""),
        ("'=1+1", 7, "marked", ""),
        ("'@home", 7, "marked", ""),
        ("Zoë O'Neil, [b]; *", 7, "marked", ""),
    ],
)
def test_a_fault_costs_only_its_own_marks(marked, student, total, status, note):
    row = marked[0][student, 1]
    assert (float(row["total"]), float(row["out_of"]), row["status"]) == (total, 10, status)
    assert note in row["notes"] and bool(note) == bool(row["notes"])


def test_a_notebook_is_known_by_its_cells_before_its_name(marked):
    assert float(marked[0]["misnamed", 2]["total"]) == 7


def test_every_student_has_a_small_page(marked):
    rows, output = marked
    pages = list((output / "feedback").iterdir())
    assert len(pages) == len({student for student, _ in rows})
    assert max(page.stat().st_size for page in pages) < 30_000


def test_feedback_hides_hidden_inputs_and_escapes_the_student(marked):
    text = (marked[1] / "feedback" / "nosy.html").read_text(encoding="utf-8")
    assert "double1-hidden: 0 / 2" in text
    assert "777123" not in text
    page = BeautifulSoup(text, "html.parser")
    assert page.script is None and "<script>1</script>" in page.get_text()
    assert "Large numbers go wrong." in (marked[1] / "feedback" / "edited.html").read_text("utf-8")


def test_written_marks_survive_whatever_comes_later(course, tmp_path, marked):
    inbox, output = tmp_path / "in", tmp_path / "out"
    shutil.copytree(marked[1] / "runs", output / "runs")
    sheet = output / "written.csv"

    def regrade():
        grade(inbox, course, output, TIMEOUT)
        return {row["student"]: row for row in read_rows(output / "marks.csv")}

    hand_in(attempt(course, why="One reason."), inbox / "007.ipynb")
    assert regrade()["007"]["status"] == "awaiting written marks"

    # A spreadsheet in a German locale: semicolons, a decimal comma, and 007 turned into 7.
    (row,) = read_rows(sheet)
    write_rows(sheet, [{**row, "student": "7", "mark": "2,5", "comment": "Schön", "by": "me"}], ";")
    hand_in(attempt(course, why="Late."), inbox / "late.ipynb")
    rows = regrade()
    assert (rows["007"]["total"], rows["007"]["status"]) == ("9.5", "marked")
    assert "Schön" in (output / "feedback" / "007.html").read_text(encoding="utf-8")

    hand_in(attempt(course, why="Another reason."), inbox / "007.ipynb")
    (output / "marks.csv").write_text("my own edits")
    row = regrade()["007"]
    assert float(row["total"]) == 7 and "changed since it was marked" in row["notes"]
    assert '"2,5";"Schön"' in sheet.read_text(encoding="utf-8")
    assert b"my own edits" in [path.read_bytes() for path in (output / "earlier").iterdir()]

    sheet.write_text(sheet.read_text("utf-8").replace('"3";""', '"3";"4"'), encoding="utf-8")
    with pytest.raises(ValueError, match=r"mark '4' for why1 .* from 0 to 3"):
        regrade()


def test_folders_of_one_name_get_separate_outputs(course, tmp_path):
    first, second, grades = tmp_path / "a" / "in", tmp_path / "b" / "in", tmp_path / "grades"
    first.mkdir(parents=True)
    (first / "ada_1_sums.ipynb").write_text("")
    grade(first, course, default_output(first, grades))
    assert default_output(first, grades) == grades / "in"
    assert default_output(second, grades) == grades / "in-2"


def test_bad_requests_are_refused_by_name(course, tmp_path):
    inbox, output = tmp_path / "in", tmp_path / "out"
    with pytest.raises(ValueError, match="is not a folder"):
        grade(inbox, course, output)
    inbox.mkdir()
    with pytest.raises(ValueError, match="no submissions"):
        grade(inbox, course, output)
    with pytest.raises(ValueError, match="inside the submissions"):
        grade(inbox, course, inbox / "out")
    with pytest.raises(ValueError, match="make assignments"):
        grade(inbox, tmp_path, output)
    (inbox / "essay.pdf").write_bytes(b"%PDF")
    with pytest.raises(ValueError, match=r"essay\.pdf is not a notebook"):
        grade(inbox, course, output)
