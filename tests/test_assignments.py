"""The student versions give nothing away, and the checks tell right from wrong."""

import re
import shutil
import subprocess
import sys

import matplotlib
import pytest
from classroom import MISTAKES, SEED, built, cell_named, hand_in, name_of, read_rows, solved

from tools.assignments import build
from tools.grading.masters import SOURCES, make_master

FIRST = "1_metrics_and_grouping"
TASKS = [(assignment, task) for assignment, tasks in MISTAKES.items() for task in tasks]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert build(folder, SEED) == list(MISTAKES)
    return folder


@pytest.fixture
def sources(tmp_path):
    """A copy of the first assignment's source, free to be edited."""
    (tmp_path / "sources").mkdir()
    for name in ("checks.py", f"{FIRST}.py"):
        shutil.copy(SOURCES / name, tmp_path / "sources")
    return tmp_path / "sources"


@pytest.mark.parametrize("assignment", MISTAKES)
def test_student_version_gives_nothing_away(course, assignment):
    release = built(course, "release", assignment)
    text = "\n".join(cell.source for cell in release.cells)
    source = (SOURCES / f"{assignment}.py").read_text(encoding="utf-8")
    secret = re.compile(r"# BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)# END", re.DOTALL)
    public = secret.sub("", source)
    lines = [line.strip("# ") for block in secret.findall(source) for line in block.splitlines()]
    telling = [line for line in lines if len(line) > 20 and line not in public]
    assert len(telling) > 30
    assert [line for line in telling if line in text] == []
    assert not any(cell.get("outputs") for cell in release.cells)
    files = list((course / "release" / assignment).iterdir())
    assert len(files) == 1
    assert str(SEED) not in files[0].read_text(encoding="utf-8")


@pytest.mark.parametrize("assignment", MISTAKES)
def test_the_stated_marks_are_the_real_ones(course, assignment):
    stated, real = [], []
    for cell in built(course, "release", assignment).cells:
        if heading := re.search(r"^## .*\((\d+) marks\)", cell.source, re.MULTILINE):
            stated.append(int(heading[1]))
            real.append(0)
        if points := cell.metadata.get("nbgrader", {}).get("points"):
            real[-1] += points
    assert stated == real
    assert sum(real) == 20


def test_every_coding_task_has_a_mistake_to_try(course):
    hidden = [
        (assignment, name.removesuffix("-hidden"))
        for assignment in MISTAKES
        for name in map(name_of, built(course, "source", assignment).cells)
        if name and name.endswith("-hidden")
    ]
    assert hidden == TASKS


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("assignment", "task"), TASKS)
def test_hidden_check_catches_a_lone_mistake(course, assignment, task):
    matplotlib.use("agg")
    namespace = {}
    for cell in solved(course, assignment, [task]).cells:
        if name_of(cell) in ("setup", "small", *MISTAKES[assignment]):
            exec(cell.source, namespace)
    with pytest.raises(AssertionError):
        exec(cell_named(built(course, "source", assignment), f"{task}-hidden").source, namespace)


@pytest.mark.parametrize("assignment", MISTAKES)
def test_the_solutions_pass_under_other_seeds(assignment):
    tasks = MISTAKES[assignment]
    needed = {"setup", "small", *tasks, *(f"{task}-hidden" for task in tasks)}
    for seed in range(3):
        namespace = {}
        for cell in make_master(SOURCES / f"{assignment}.py", seed).cells:
            if name_of(cell) in needed:
                exec(cell.source, namespace)


def test_visible_check_names_the_mistake(course):
    notebook, namespace = solved(course, FIRST), {}
    answer = cell_named(notebook, "tolerance_curve")
    answer.source = answer.source.replace("wrong <= t", "wrong == t")
    with pytest.raises(AssertionError, match="exactly t wrong, not at most t"):
        for name in ("setup", "penguins", "tolerance_curve", "tolerance_curve-visible"):
            exec(cell_named(notebook, name).source, namespace)


def test_the_seed_decides_the_hidden_inputs():
    def inputs(seed):
        master, namespace = make_master(SOURCES / f"{FIRST}.py", seed), {}
        for name in ("setup", "tolerance_curve", "tolerance_curve-hidden"):
            exec(cell_named(master, name).source, namespace)
        return namespace["Y_a"].tolist()

    assert inputs(1) == inputs(1) != inputs(2)


def test_rebuilding_keeps_the_seed_and_work_done_in_a_built_notebook(tmp_path, sources, capsys):
    course = tmp_path / "course"
    build(course, sources=sources)
    master = built(course, "source", FIRST)
    release = course / "release" / FIRST / f"{FIRST}.ipynb"
    hand_in(solved(course, FIRST), release)
    work = release.read_bytes()
    build(course, sources=sources)
    assert built(course, "source", FIRST) == master
    assert [path.read_bytes() for path in (course / "earlier").iterdir()] == [work]
    assert "was changed since the last build" in capsys.readouterr().out
    assert "BEGIN SOLUTION" not in release.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# BEGIN SOLUTION", "# BEGIN", "need BEGIN SOLUTION"),
        (' written="triples" points=3', "", "exactly one of the roles"),
        ('-visible" points=1', '-visible"', "needs its marks"),
        ("default_rng(seed=0)", "default_rng(7)", "must draw from"),
    ],
)
def test_a_faulty_source_is_refused(sources, old, new, message):
    path = sources / f"{FIRST}.py"
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        make_master(path, 1)


def test_nbgrader_itself_can_mark_the_built_course(course, tmp_path):
    copy = shutil.copytree(course, tmp_path / "course")
    notebook = solved(course, FIRST, ["deal_groups"])
    hand_in(notebook, copy / "submitted" / "ada" / FIRST / f"{FIRST}.ipynb")
    for arguments in (["autograde", FIRST, "--Execute.timeout=300"], ["export"]):
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=copy, check=True)
    (row,) = [row for row in read_rows(copy / "grades.csv") if row["assignment"] == FIRST]
    assert (row["score"], row["max_score"]) == ("11.0", "20.0")  # 15 for the checks, less 4
