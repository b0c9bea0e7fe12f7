"""What the tests of the assignments share: students' notebooks, and their mistakes."""

import csv
import io
import shutil
import subprocess
import zipfile
from functools import partial
from unittest.mock import patch

import nbformat
from bs4 import BeautifulSoup

from tools.assignments import build
from tools.grade import grade
from tools.grading.masters import SOURCES
from tools.grading.runner import Outcome

SEED = 86420135

# Whether bubblewrap works here is asked of bubblewrap itself, so that our faults skip no test.
TRIAL = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
HAS_SANDBOX = shutil.which("bwrap") and not subprocess.run(TRIAL, capture_output=True).returncode
SANDBOX = "bubblewrap" if HAS_SANDBOX else "none"

# For each coding task, one edit that turns the solution into a mistake that students make.
MISTAKES = {
    "1_metrics_and_grouping": {
        "tolerance_curve": ("Y_true.shape[1] + 1", "wrong.max() + 1"),
        "balanced_hamming": ("predicted[true == c]", "true[predicted == c]"),
        "deal_groups": ("*reversed(range(k))", "*range(k)"),
        "grouping_cost": ("lost |= [", "lost[:] = ["),
    },
    "2_encoding_and_the_rip": {
        "coherence": ("unit_columns(A).T @ unit_columns(A)", "A.T @ A"),
        "cumulative_coherence": ("[:, :k].sum(axis=1).max()", "[:, :k].max(axis=0).sum()"),
        "local_delta": ("product(*groups)", "combinations(range(A.shape[1]), len(groups))"),
        "spread": ("np.sqrt(np.maximum(values, 0))", "np.maximum(values, 0)"),
    },
    "3_the_objective": {
        "best_coordinate": ("gamma2 / 2", "gamma2"),
        "sweep": ("Delta = Delta.copy()", "pass"),
        "violation": ("np.abs(P - gamma2 * np.sign(Delta))", "at_zero"),
        "train": ("2 * lam * (1 + gamma1)", "2 * (1 + gamma1)"),
    },
    "4_pursuit_and_decoding": {
        "residual": ("np.linalg.lstsq(columns, z)[0]", "columns.T @ z"),
        "extensions": ("np.abs(residual(z, A, support) @", "np.abs(z @"),
        "beam_lomp": ("sorted(found,", "sorted([*found, *found],"),
        "sub_exact_decode": ("lines - (P.ndim - 1) * P", "lines"),
    },
    "5_an_experiment": {
        "paired_scores": ("Y.iloc[train]", "Y.loc[train]"),
        "corrected_interval": ("ddof=1", "ddof=0"),
    },
    "6_prediction_sets": {
        "mass_ahead": ('side="left"', 'side="right"'),
        "threshold": ("(len(scores) + 1) * level", "len(scores) * level"),
        "calibrated_sets": ("<= threshold", "< threshold"),
        "settled": ("(inside == inside[0]).all(axis=0)", "inside[-1] == inside[0]"),
    },
}


def name_of(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def cell_named(notebook, name):
    return next(cell for cell in notebook.cells if name_of(cell) == name)


def built(course, part, assignment):
    """Read an assignment from the course's "source" or "release" folder."""
    return nbformat.read(course / part / assignment / f"{assignment}.ipynb", 4)


def solved(course, assignment, mistakes=()):
    """Fill in the student version with the solutions, mistaken in the named tasks."""
    notebook, master = built(course, "release", assignment), built(course, "source", assignment)
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = cell_named(master, name_of(cell)).source
        if name_of(cell) in mistakes:
            right, wrong = MISTAKES[assignment][name_of(cell)]
            assert right in cell.source
            cell.source = cell.source.replace(right, wrong)
    return notebook


def hand_in(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


# An assignment without imports, so that its kernels start quickly.
SMALL = """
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

# %% given="experiment"
distances = [double(x) for x in (1, 2)]
sum(distances)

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


def small_course(folder):
    """Build assignments of 7 marks from checks and 3 for writing. The third has two questions."""
    sources = folder / "sources"
    sources.mkdir()
    shutil.copy(SOURCES / "checks.py", sources)
    for n in (1, 2):
        (sources / f"{n}_sums.py").write_text(SMALL.format(n=n).lstrip())
    second = SMALL[SMALL.rindex("\n# %%") :].replace("why{n}", "how3")
    (sources / "3_sums.py").write_text(SMALL.format(n=3).lstrip() + second)
    build(folder, 1, sources)
    return folder


def attempt(course, double="return 2 * x", why=None, n=1):
    """Answer an assignment of the small course."""
    notebook = built(course, "release", f"{n}_sums")
    cell_named(notebook, f"double{n}").source = f"def double(x):\n    {double}"
    cell_named(notebook, f"square{n}").source = "def square(x):\n    return x * x"
    if why:
        cell_named(notebook, f"why{n}").source = why
    return notebook


def with_stub_below(course):
    """Solve a copy of the first answer cell, and leave the original under it."""
    notebook = attempt(course)
    notebook.cells.insert(3, cell_named(built(course, "release", "1_sums"), "double1"))
    return notebook


def write_files(folder, files):
    """Write notebooks, text and bytes by their paths. A dict is a zip of such files."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def as_bytes(content):
    if isinstance(content, nbformat.NotebookNode):
        content = nbformat.v4.writes(content)
    if not isinstance(content, dict):
        return content.encode() if isinstance(content, str) else content
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, member in content.items():
            archive.writestr(name, as_bytes(member))
    return packed.getvalue()


def run_here(cells, *_, skip):
    """Stand in for a kernel, which takes a second to start, and run the cells in this process."""
    namespace, outcomes = {}, []
    for cell in cells:
        try:
            exec(cell.source if cell.is_code and cell.name not in skip else "", namespace)
        except Exception as error:
            outcomes.append(Outcome(type(error).__name__, str(error)))
        else:
            outcomes.append(Outcome())
    return outcomes


def grade_here(*arguments, skip=("experiment", "study"), **options):
    """Mark without kernels, and without the slow cells that no check depends on."""
    with patch("tools.grading.runs.run_cells", partial(run_here, skip=skip)):
        grade(*arguments, sandbox="none", **options)


class Desk:
    """An instructor's folders, for tests that need no real kernel."""

    def __init__(self, course, folder):
        self.course, self.inbox, self.output = course, folder / "in", folder / "out"
        self.sheet = self.output / "written.csv"

    def mark(self, files=None, **options):
        """Mark these files in place of any earlier ones. Return marks.csv by student."""
        if files:
            shutil.rmtree(self.inbox, ignore_errors=True)
            write_files(self.inbox, files)
        grade_here(self.inbox, self.course, self.output, skip=(), **options)
        return {row["student"]: row for row in read_rows(self.output / "marks.csv")}

    def enter(self, **cells):
        """Fill in the sheet's last row."""
        *rows, last = read_rows(self.sheet)
        write_rows(self.sheet, [*rows, last | cells])

    def add(self, line):
        self.sheet.write_bytes(self.sheet.read_bytes() + f"{line}\r\n".encode())


def outcome(row):
    return row["total"] and float(row["total"]), row["status"]


def page_of(output, name):
    text = (output / "feedback" / f"{name}.html").read_text(encoding="utf-8")
    return BeautifulSoup(text, "html.parser")
