"""Notebooks as they really arrive, and the command as it is really run."""

import copy
import gc
import os
import subprocess
import sys
import warnings

import nbformat
import psutil
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.marking.classroom import SANDBOX, attempt, grade_here, hand_in, read_rows, write_files
from tests.marking.classroom import cell_named as named
from tools.common import ROOT
from tools.grade import default_output, grade

TIMEOUT = 5


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def marked(course, tmp_path_factory):
    """Mark one class that has every fault. Return its rows by student, and the output folder."""
    inbox, output = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out")
    good = attempt(course)
    notebooks = {
        "endless": attempt(
            course,
            "while x == 2: print('again'); __import__('time').sleep(0.001)\n    return 2 * x",
        ),
        "crash": attempt(course, "return __import__('os')._exit(1) if x == 2 else 2 * x"),
        "noisy": attempt(course, "print('x' * 10**6, file=__import__('sys').stderr); return 2 * x"),
        "nosy": attempt(course, "print(x); assert x == 2, x; return 4", "<script>1</script>"),
        "greedy": attempt(course, "return 2 * x if x > 2 else len(bytes(5 * 2**30)) and 4"),
        "edited": attempt(course, "return 0"),
        "imports": attempt(course, "import my_helpers; return 2 * x"),
        "asks": attempt(course, "input(); return 2 * x"),
        "empty": nbformat.v4.new_notebook(),
        **{
            name: copy.deepcopy(good)
            for name in ("deleted", "copied", "stripped", "exits", "commented")
        },
        **dict.fromkeys(
            ["=1+1", "@home", "Zoë O'Neil, [b]; *", "twice", "half saved", "on paper"], good
        ),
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
    notebooks["commented"].cells.append(new_code_cell("# My reason is\n# in these comments."))
    for student, notebook in notebooks.items():
        name = "final (2).ipynb" if student in ("stripped", "copied") else "1_sums.ipynb"
        hand_in(notebook, inbox / student / name)
    hand_in(attempt(course, "return 0"), inbox / "twice" / "draft.ipynb")
    hand_in(attempt(course, n=2), inbox / "misnamed" / "1_sums.ipynb.json")
    hand_in(good, inbox / "corrupt" / ".ipynb_checkpoints" / "1_sums-checkpoint.ipynb")
    (inbox / "corrupt" / "1_sums.ipynb").write_text(nbformat.writes(good)[:500])
    (inbox / "zipped").mkdir()
    (inbox / "zipped" / "work.zip").write_bytes(b"PK")
    cut = nbformat.writes(good)[:60]
    write_files(inbox, {"truncated/final.ipynb": cut, "half saved/final.ipynb": cut})
    write_files(inbox, {"zero bytes/final.ipynb": "", "on paper/proof.pdf": "%PDF"})

    before = snapshot(inbox)
    grade(inbox, course, output, TIMEOUT, sandbox=SANDBOX)
    assert snapshot(inbox) == before
    rows = read_rows(output / "marks.csv")
    return {(row["student"], int(row["assignment"][0])): row for row in rows}, output


@pytest.mark.parametrize(
    ("student", "total", "status", "note"),
    [
        ("endless", 6, "to review", "double1-visible"),
        ("crash", 6, "to review", "double1-visible"),
        ("exits", 7, "awaiting written marks", "an added cell"),
        (
            "greedy",
            *((6, "to review", "MemoryError") if sys.platform == "linux" else (7, "marked", "")),
        ),
        ("asks", 4, "to review", "StdinNotImplementedError"),
        ("noisy", 7, "marked", ""),
        ("edited", 4, "marked", ""),
        ("deleted", 7, "awaiting written marks", ""),
        ("copied", 7, "marked", ""),
        ("stripped", 7, "awaiting written marks", ""),
        ("twice", 7, "marked", "twice/draft.ipynb"),
        ("empty", 0, "to review", "Only the name"),
        ("corrupt", None, "unreadable", "not a complete Jupyter notebook"),
        ("zipped", None, "unreadable", "work.zip is a damaged zip"),
        ("misnamed", None, "missing", "is 2_sums, which is not due"),
        ("truncated", None, "unreadable", "final.ipynb is not a complete"),
        ("zero bytes", None, "unreadable", "final.ipynb is not a complete"),
        ("half saved", 7, "to review", "final.ipynb is not a complete"),
        ("imports", 4, "to review", "ModuleNotFoundError"),
        ("commented", 7, "awaiting written marks", ""),
        ("on paper", 7, "awaiting written marks", "proof.pdf"),
        ("'=1+1", 7, "marked", ""),
        ("'@home", 7, "marked", ""),
        ("Zoë O'Neil, [b]; *", 7, "marked", ""),
    ],
)
def test_a_fault_costs_only_its_own_marks(marked, student, total, status, note):
    row = marked[0][student, 1]
    assert (float(row["total"]) if row["total"] else None) == total
    assert (float(row["out_of"]), row["status"]) == (10, status)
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


@pytest.mark.parametrize("sandbox", sorted({SANDBOX, "none"}))
def test_marking_leaves_no_socket_event_loop_or_process(course, tmp_path, sandbox):
    notebook = attempt(course)
    notebook.cells.append(new_code_cell("import subprocess; subprocess.Popen(['sleep', '599'])"))
    gc.collect()
    with warnings.catch_warnings(record=True, action="always") as caught:
        grade(
            write_files(tmp_path / "in", {"a.ipynb": notebook}),
            course,
            tmp_path / "out",
            sandbox=sandbox,
        )
        gc.collect()
    assert [str(w.message) for w in caught if w.category is ResourceWarning] == []
    left = [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", "599"]]
    assert psutil.wait_procs(left, timeout=30)[1] == []


def test_folders_of_one_name_get_separate_outputs(course, tmp_path):
    first, second, grades = tmp_path / "a" / "in", tmp_path / "b" / "in", tmp_path / "grades"
    first.mkdir(parents=True)
    (first / "ada_1_sums.ipynb").write_text("")
    grade_here(first, course, default_output(first, grades))
    assert default_output(first, grades) == grades / "in"
    assert default_output(second, grades) == grades / "in-2"


def test_bad_requests_are_refused_by_name(course, tmp_path):
    inbox, output = tmp_path / "in", tmp_path / "out"
    with pytest.raises(ValueError, match="does not exist"):
        grade_here(inbox, course, output)
    inbox.mkdir()
    with pytest.raises(ValueError, match="no submissions"):
        grade_here(inbox, course, output)
    with pytest.raises(ValueError, match="inside the submissions"):
        grade_here(inbox, course, inbox / "out")
    with pytest.raises(ValueError, match="make assignments"):
        grade_here(inbox, tmp_path, output)
    (inbox / "essay.pdf").write_bytes(b"%PDF")
    with pytest.raises(ValueError, match=r"recognised as an assignment: essay\.pdf"):
        grade_here(inbox, course, output)
    with pytest.raises(ValueError, match="nor a complete zip"):
        grade_here(inbox / "essay.pdf", course, output)
    with pytest.raises(ValueError, match=r"no assignment 9\. .* 1_sums, 2_sums"):
        grade_here(inbox, course, output, assignment="9")
    hand_in(attempt(course), inbox / "ada.ipynb")
    with pytest.raises(ValueError, match="Nobody handed in 2, but there is 1_sums"):
        grade_here(inbox, course, output, assignment="2")
    assert not output.exists()


def test_a_windows_console_gets_the_roll_call_and_the_progress(course, tmp_path):
    inbox = write_files(tmp_path / "in", {f"{n}.ipynb": attempt(course) for n in ("Łucja", "Con")})
    arguments = [inbox, "--course", course, "--output", tmp_path / "out", "--sandbox", SANDBOX]
    printed = subprocess.run(
        [sys.executable, "-m", "tools.grade", *arguments],
        cwd=ROOT,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout.decode("cp1252")
    assert printed.index("ucja: ") < printed.index("Due: 1_sums") < printed.index("[1/1]")
    con, lucja = read_rows(tmp_path / "out" / "marks.csv")
    assert (lucja["student"], lucja["page"], lucja["checks"]) == ("Łucja", "Łucja.html", "7")
    assert con["page"].startswith("Con-")
    assert (tmp_path / "out" / "feedback" / con["page"]).exists()
