"""The student versions give nothing away, and the checks tell right from wrong."""

import asyncio
import re
import shutil
import subprocess
import sys
from symtable import symtable

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from tests.marking.classroom import (
    MISTAKES,
    SEED,
    SMALL,
    built,
    cell_named,
    hand_in,
    name_of,
    read_rows,
    solved,
)
from tools.assignments import build
from tools.grading.masters import SOURCES, make_master
from tools.lab.learner import offer_assignments

FIRST = "1_metrics_and_grouping"
TASKS = [(assignment, task) for assignment, tasks in MISTAKES.items() for task in tasks]


@pytest.fixture(scope="module")
def course(today):
    return today


@pytest.fixture
def sources(tmp_path, today):
    """A copy of the first assignment's source, free to be edited and built in `course`."""
    (tmp_path / "course").mkdir()
    shutil.copy(today / "gradebook.db", tmp_path / "course")  # nbgrader is slow to make one
    (tmp_path / "sources").mkdir()
    for name in ("checks.py", f"{FIRST}.py"):
        shutil.copy(SOURCES / name, tmp_path / "sources")
    return tmp_path / "sources"


def session(notebook, assignment):
    """Run a notebook's opening cells and its answers, and return the names that they leave."""
    namespace = {}
    for cell in notebook.cells:
        if name_of(cell) in ("setup", "penguins", "small", *MISTAKES[assignment]):
            exec(cell.source, namespace)
    return namespace


def checks(course, assignment):
    cells = built(course, "source", assignment).cells
    return [cell.source for cell in cells if str(name_of(cell)).endswith(("-visible", "-hidden"))]


def names_in(sources):
    """Collect every name that some code binds or reads, at any depth."""
    tables, names = [symtable(source, "cell", "exec") for source in sources], set()
    for table in tables:
        tables += table.get_children()
        names |= {name for name in table.get_identifiers() if name.isidentifier()}
    return names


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
    namespace = session(solved(course, assignment, [task]), assignment)
    with pytest.raises(AssertionError):
        exec(cell_named(built(course, "source", assignment), f"{task}-hidden").source, namespace)


SWEEP = "        Delta = sweep(E, A, gamma2, Delta)\n"
RECORD = (
    "        history.append(np.sum(ridge.coef_**2) / 2 + lam * (np.sum(E**2) + gamma1 * lasso))\n"
)
RECALLS = "[np.mean(predicted[true == c] == c) for c in np.unique(true)]"
LIBRARY = "__import__('sklearn.metrics').metrics.balanced_accuracy_score(true, predicted)"
# Answers that are nearly right, as replacements in the solution.
NEAR_MISSES = {
    "balanced_hamming": {RECALLS: LIBRARY},
    "grouping_cost": {"tuple(row)": "''.join(map(str, row))"},
    "spread": {"np.maximum(values, 0)": "np.abs(values)"},
    "train": {SWEEP: "", RECORD: RECORD + SWEEP},
    "extensions": {'kind="stable"': 'kind="stable" if len(scores) < 20 else "quicksort"'},
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("task", NEAR_MISSES)
def test_hidden_check_catches_what_the_visible_one_lets_through(task):
    (assignment,) = [name for name, tasks in MISTAKES.items() if task in tasks]
    for seed in range(2):
        master = make_master(SOURCES / f"{assignment}.py", seed)
        answer = cell_named(master, task)
        for right, wrong in NEAR_MISSES[task].items():
            assert right in answer.source
            answer.source = answer.source.replace(right, wrong)
        namespace = session(master, assignment)
        exec(cell_named(master, f"{task}-visible").source, namespace)
        with pytest.raises(AssertionError):
            exec(cell_named(master, f"{task}-hidden").source, namespace)


@pytest.mark.parametrize("assignment", MISTAKES)
def test_the_solutions_pass_under_another_seed(assignment):
    master = make_master(SOURCES / f"{assignment}.py", 0)
    namespace = session(master, assignment)
    for task in MISTAKES[assignment]:
        exec(cell_named(master, f"{task}-hidden").source, namespace)


@pytest.mark.parametrize(
    ("assignment", "mine"),
    [*((name, lambda: None) for name in MISTAKES), (FIRST, np.array([True, False]))],
)
def test_a_student_may_take_every_name_that_a_check_binds_or_reads(course, assignment, mine):
    master, sources = built(course, "source", assignment), checks(course, assignment)
    taken = names_in(sources) - {*MISTAKES[assignment], "_slem_scope", "_slem_check"}
    assert {"np", "same", "expect", "rng"} <= taken
    # The solutions keep a session of their own, since they need `np` as much as the checks do.
    namespace = session(master, assignment).copy() | dict.fromkeys(taken, mine)
    before = namespace.copy()
    for source in sources:
        exec(source, namespace)
    assert [name for name in namespace if namespace[name] is not before.get(name)] == []


def test_a_student_may_take_every_name_of_an_experiment(course, capsys):
    assignment = FIRST
    master = built(course, "source", assignment)
    experiment = cell_named(master, "experiment").source
    taken = names_in([experiment]) - {*MISTAKES[assignment], "_slem_scope", "_slem_cell"}
    mine = dict.fromkeys(taken, object())
    namespace = session(master, assignment).copy() | mine
    exec(experiment, namespace)
    assert {name: namespace[name] for name in taken} == mine
    assert len(capsys.readouterr().out.splitlines()) > 3  # its table


def test_an_experiment_offers_its_free_names_and_renews_them(course):
    master = built(course, "source", FIRST)
    namespace = session(master, FIRST)
    exec(cell_named(master, "experiment").source, namespace)
    namespace["grouping_cost"] = lambda *_: (1, "changed")
    exec(cell_named(master, "experiment").source, namespace)
    assert namespace["table"][0][-1] == "changed"


def test_jupyter_shows_a_failed_checks_hint_first_and_a_crash_in_full(tmp_path):
    (tmp_path / "1_sums.py").write_text(SMALL.format(n=1).lstrip())
    shutil.copy(SOURCES / "checks.py", tmp_path)
    notebook = make_master(tmp_path / "1_sums.py", 0)
    cell_named(notebook, "double1").source = "def double(x):\n    return x"
    cell_named(notebook, "square1").source = "def square(x):\n    return 1 / 0"
    asyncio.run(NotebookClient(notebook, allow_errors=True, timeout=300).async_execute())
    (failure,) = cell_named(notebook, "double1-visible").outputs
    assert failure.traceback == ["Twice 2 is 4."]
    (crash,) = cell_named(notebook, "square1-visible").outputs
    assert "square" in "".join(crash.traceback)


def test_a_learner_gets_the_student_versions_and_keeps_their_work(course, tmp_path):
    (mine := tmp_path / f"{FIRST}.ipynb").write_text("My work, even if it is damaged.")
    offer_assignments(tmp_path)
    assert mine.read_text() == "My work, even if it is damaged."
    mine.unlink()
    offer_assignments(tmp_path)
    for name in MISTAKES:
        offered, release = (
            nbformat.read(tmp_path / f"{name}.ipynb", 4),
            built(course, "release", name),
        )
        assert [(name_of(c), c.source) for c in offered.cells] == [
            (name_of(c), c.source) for c in release.cells
        ]


def test_a_result_may_take_the_name_of_its_function_once_that_is_checked(course):
    master = built(course, "source", FIRST)
    namespace = session(master, FIRST)
    exec(cell_named(master, "tolerance_curve-visible").source, namespace)
    exec("tolerance_curve = tolerance_curve(truth, guess)", namespace)
    exec(cell_named(master, "tolerance_curve-hidden").source, namespace)
    assert namespace["tolerance_curve"].tolist() == [0.25, 0.75, 0.75, 1]


def test_visible_check_names_the_mistake(course):
    notebook, namespace = solved(course, FIRST), {}
    answer = cell_named(notebook, "tolerance_curve")
    answer.source = answer.source.replace("wrong <= t", "wrong == t")
    with pytest.raises(AssertionError, match="exactly t wrong, not at most t"):
        for name in ("setup", "penguins", "tolerance_curve", "tolerance_curve-visible"):
            exec(cell_named(notebook, name).source, namespace)


def test_the_seed_decides_the_hidden_inputs():
    def inputs(seed):
        master, seen = make_master(SOURCES / f"{FIRST}.py", seed), []
        namespace = session(master, FIRST)
        solution = namespace["tolerance_curve"]
        namespace["tolerance_curve"] = lambda Y, *rest: (
            seen.append(Y.tolist()) or solution(Y, *rest)
        )
        exec(cell_named(master, "tolerance_curve-hidden").source, namespace)
        return seen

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


def test_nbgrader_itself_marks_the_course_and_keeps_the_names_apart(course, tmp_path):
    copy = shutil.copytree(course, tmp_path / "course")
    notebook = solved(course, FIRST, ["deal_groups"])
    answers = [cell.source for cell in notebook.cells if name_of(cell) in MISTAKES[FIRST]]
    given = [cell_named(notebook, "experiment").source]
    free = names_in(checks(course, FIRST)) - names_in(answers + given) - {"_slem_scope"}
    assert {"same", "expect", "rng", "truth"} <= free
    place = notebook.cells.index(cell_named(notebook, "tolerance_curve"))
    notebook.cells.insert(place, new_code_cell(" = ".join([*sorted(free), "'mine'"])))
    hand_in(notebook, copy / "submitted" / "ada" / FIRST / f"{FIRST}.ipynb")
    for arguments in (["autograde", FIRST, "--Execute.timeout=300"], ["export"]):
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=copy, check=True)
    (row,) = [row for row in read_rows(copy / "grades.csv") if row["assignment"] == FIRST]
    assert (row["score"], row["max_score"]) == ("11.0", "20.0")  # 15 for the checks, less 4


def test_a_failure_of_nbgrader_shows_its_cause(tmp_path, sources):
    path = sources / f"{FIRST}.py"
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace("    # END SOLUTION\n", "", 1), encoding="utf-8")
    with pytest.raises(ValueError, match=r"(?s)nbgrader cannot build.*no end solution"):
        build(tmp_path / "course", 1, sources)
