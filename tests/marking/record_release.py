"""Have earlier releases hand out and mark a class, and keep what an instructor would still have.

Run `python -m tests.marking.record_release NAME COMMIT...` in a full clone. The first commit builds
the course and marks the class, and any later one marks it again.
"""

import copy
import io
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.marking.classroom import cell_named, read_rows, solved, write_files, write_rows
from tools.common import ROOT

RELEASED = Path(__file__).with_name("released")
FIRST, FORMAT_1 = "1_metrics_and_grouping", "0ce7e2f"
KEPT = ["course/*.json", "course/*/*/*.ipynb", "in/**/*.*", "out/*.csv", "out/*.json", "out/runs/*"]
CORRECTIONS = [("1003", "deal_groups-hidden", 1), ("gus", "checks", 9), ("gus", "triples", 3)]


def first_class(course):
    ada, ben, cleo = (solved(course, FIRST) for _ in range(3))
    # Then, a student's code could use what the checks had defined.
    cell_named(ada, "tolerance_curve").source += "\nassert same(1, 1)"
    cell_named(ben, "triples").source = "YOUR ANSWER HERE"
    cleo.cells.insert(4, new_code_cell("same = truth == guess"))
    return {
        "Ada/hw.ipynb": ada,
        f"ben_1003_50003_{FIRST}.ipynb": ben,
        "Cleo_2001_assignsubmission_file_/hw.ipynb": cleo,
        "dev_1004_50004_hw.ipynb": ada,
    }


def later_class(course):
    """Return files that lead to every kind of row that the later releases wrote."""
    right, blank, pointing, copied = (solved(course, FIRST) for _ in range(4))
    cell_named(blank, "triples").source = "YOUR ANSWER HERE"
    cell_named(pointing, "triples").source = "See below, and the PDF."
    pointing.cells.append(new_markdown_cell("My answer."))
    copied.cells.append(copy.deepcopy(cell_named(pointing, "triples")))
    doubted = solved(course, FIRST, ["deal_groups"])
    doubted.cells.insert(4, new_code_cell("import my_helpers"))
    return {
        "ada_1003_50003_hw.ipynb": right,
        "ben_1004_50004_hw.ipynb": blank,
        "cleo_1005_50005_hw.ipynb": blank,
        "cleo_1005_50006_proof.pdf": "%PDF",
        "dev_1006_50007_hw.ipynb": pointing,
        "dev_1006_50008_proof.pdf": "%PDF",
        "eve_1007_50009_hw.ipynb": doubted,
        "fay_1008_50010_hw.ipynb": "{",
        "gus_1009_50011_all.pdf": "%PDF",
        "hal_1010_57_hw.ipynb": copied,
        "Ida_2001_assignsubmission_file_/hw.ipynb": right,
        "Ida_2001_assignsubmission_file_/hw (1).ipynb": pointing,
        "Week 1_jo1_attempt_2026-10-01-11-00-00_hw.ipynb": right,
        "team_1_1011_50012_hw.ipynb": right,
    }


def run(commit, folder, command):
    """Run one of a commit's own tools in `folder`."""
    git = ["git", "archive", "--format=zip", commit]
    zipfile.ZipFile(io.BytesIO(subprocess.check_output(git, cwd=ROOT))).extractall(folder / commit)
    environment = {**os.environ, "PYTHONPATH": str(folder / commit)}
    subprocess.run(
        [sys.executable, "-m", *command.split()], cwd=folder, env=environment, check=True
    )


def record(name, first, *later):
    mark = "tools.grade in --course course --output out --timeout 300"
    with tempfile.TemporaryDirectory() as scratch:
        folder, is_first = Path(scratch), first == FORMAT_1
        run(first, folder, "tools.assignments --course course --seed 1")
        write_files(folder / "in", (first_class if is_first else later_class)(folder / "course"))
        run(first, folder, mark)
        sheet = folder / "out" / "written.csv"
        rows = [row | {"mark": "1.5", "comment": "From before."} for row in read_rows(sheet)]
        for student, question, value in [] if is_first else CORRECTIONS:
            rows.append({"student": student, "assignment": 1, "question": question, "mark": value})
        write_rows(sheet, rows)
        for commit in (first, *later):
            run(commit, folder, mark)
        with zipfile.ZipFile(RELEASED / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(path for pattern in KEPT for path in folder.glob(pattern)):
                archive.write(path, path.relative_to(folder))


if __name__ == "__main__":
    record(*sys.argv[1:])
