"""A notebook sees Python, slem and a folder of its own, and nothing of the instructor's."""

import json
import os
import socket

import pytest
from nbformat.v4 import new_code_cell

from tests.marking.classroom import HAS_SANDBOX, attempt, read_rows, write_files
from tools.common import ROOT
from tools.grade import grade
from tools.grading.masters import SOURCES

needs_sandbox = pytest.mark.skipif(not HAS_SANDBOX, reason="bubblewrap does not work here")

# Each is an expression that is true if the notebook could do the thing.
PRIVATE = {
    "another submission": "Path({inbox!r}, 'ben.ipynb').read_text()",
    "the masters": "Path({course!r}, 'source/1_sums/1_sums.ipynb').read_text()",
    "the seed": "Path({course!r}, 'seed.txt').read_text()",
    "the sources": "Path({sources!r}, 'checks.py').read_text()",
    "the marks": "Path({output!r}, 'mine.txt').read_text()",
    "overwriting the marks": "Path({output!r}, 'mine.txt').write_text('changed')",
    "a variable": "os.environ['INSTRUCTORS_NOTE']",
    "the marker's process": "os.getppid() == {pid}",
    "a server": "socket.create_connection(('127.0.0.1', {port}), 30).close() is None",
    "writing to Python": "os.access(sysconfig.get_path('purelib'), os.W_OK)",
    "writing to slem": "os.access({package!r}, os.W_OK)",
}
NEEDED = {
    "a fresh folder": "not list(Path().glob('[!.]*')) and Path('mine.txt').write_text('x')",
    "the course's data": "Path({package!r}).with_name('data').joinpath('penguins.csv').read_text()",
    "other programs": "os.system('ls | sort') == 0",
    "other processes": "multiprocessing.Lock()",
}
IMPORTS = "import multiprocessing, os, socket, sysconfig\nfrom pathlib import Path"


@pytest.mark.parametrize("sandbox", [pytest.param(None, marks=needs_sandbox), "none"])
def test_what_a_notebook_can_reach(course, tmp_path, monkeypatch, sandbox):
    """The run without a sandbox shows that each attempt would succeed."""
    monkeypatch.setenv("INSTRUCTORS_NOTE", "private")
    inbox, output = tmp_path / "in", write_files(tmp_path / "out", {"mine.txt": "marks"})
    paths = {"inbox": inbox, "output": output, "course": course, "sources": SOURCES}
    places = {name: str(path) for name, path in (paths | {"package": ROOT / "slem"}).items()}
    tries, notebook = PRIVATE | NEEDED, attempt(course)
    with socket.create_server(("127.0.0.1", 0)) as server:
        places |= {"port": server.getsockname()[1], "pid": os.getpid()}
        notebook.cells.append(new_code_cell(IMPORTS))
        notebook.cells += [new_code_cell(f"assert {c.format(**places)}") for c in tries.values()]
        write_files(inbox, {"ada.ipynb": notebook, "ben.ipynb": "{"})
        grade(inbox, course, output, **({"sandbox": sandbox} if sandbox else {}))
    (run,) = (output / "runs").iterdir()
    outcomes = json.loads(run.read_bytes())[-len(tries) :]
    done = {name for name, outcome in zip(tries, outcomes, strict=True) if not outcome["error"]}
    assert done == set(tries if sandbox == "none" else NEEDED)
    assert (output / "mine.txt").read_text() == ("changed" if sandbox == "none" else "marks")
    assert read_rows(output / "marks.csv")[0]["checks"] == "7"


@pytest.mark.parametrize(
    ("program", "message"),
    [(None, "no sandbox"), ("echo 'No namespaces.' >&2; exit 1", "does not start.*No namespaces")],
)
def test_without_a_sandbox_nothing_runs(course, tmp_path, monkeypatch, program, message):
    if program:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{program}\n")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    inbox = write_files(tmp_path / "in", {"ada.ipynb": attempt(course)})
    with pytest.raises(ValueError, match=f"(?s){message}.*install bubblewrap.*SANDBOX=none"):
        grade(inbox, course, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_misspelt_sandbox_is_not_taken_for_none(course, tmp_path):
    with pytest.raises(ValueError, match="must be bubblewrap or none, not off"):
        grade(tmp_path / "in", course, tmp_path / "out", sandbox="off")


@needs_sandbox
def test_marks_may_not_be_kept_where_notebooks_can_read(course, tmp_path):
    with pytest.raises(ValueError, match=r"can read .*slem\. Move"):
        grade(tmp_path / "in", course, ROOT / "slem" / "marks")
