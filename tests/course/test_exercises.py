"""A check names the mistake, and neither the build nor the tests let a broken exercise through."""

import shutil
import subprocess
import sys

import jupytext
import nbformat
import numpy as np
import pytest

from tools.chapters import NOTEBOOKS
from tools.chapters.answers import PRINTED, show_what_answers_print
from tools.chapters.run import execute
from tools.common import ROOT

CHAPTER = """\
# %% tags=["exercise"]
from exercises import check

rank = {starter}
check("3.3", rank)

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# rank = {answer}
# print("rank", rank)
# ```
#
# </details>
"""


@pytest.fixture
def verdict(monkeypatch, capsys):
    monkeypatch.syspath_prepend(NOTEBOOKS)
    from exercises import check

    def verdict(*arguments):
        check(*arguments)
        return " ".join(capsys.readouterr().out.split())

    return verdict


@pytest.mark.parametrize(
    ("ones_at", "says"),
    [
        (..., "not done yet"),
        ([3, 4, 10], "count from 1"),
        ([4, 5], "three positions"),
        ([[4], [5, 11]], "three positions"),
        ("4, 5, 11", "three positions"),
        (None, "`return` missing"),
        (np.array([4.0, 5.0, 11.0]), ": right."),
    ],
)
def test_a_check_names_the_mistake_and_raises_nothing(verdict, ones_at, says):
    assert says in verdict("3.1", ones_at, 6)


def test_an_error_in_the_readers_own_code_keeps_its_traceback(verdict):
    with pytest.raises(ZeroDivisionError):
        verdict("3.2", lambda V, sizes: 1 / 0)


def built(folder, starter="...", answer="21"):
    shutil.copytree(NOTEBOOKS / "exercises", folder / "exercises")
    notebook = jupytext.reads(CHAPTER.format(starter=starter, answer=answer), "py:percent")
    execute(notebook, folder)
    return notebook


@pytest.mark.parametrize(
    ("broken", "says"), [({"starter": "21"}, "accepts this starter"), ({"answer": "24"}, "rejects")]
)
def test_the_build_refuses_a_broken_exercise(tmp_path, broken, says):
    with pytest.raises(ValueError, match=says):
        built(tmp_path, **broken)


def test_the_book_shows_what_an_answer_prints_and_nbval_checks_it_again(tmp_path):
    notebook = built(tmp_path)
    assert len(notebook.cells) == 2
    assert notebook.metadata[PRINTED] == ["rank 21\n"]
    nbformat.write(notebook, tmp_path / "chapter.ipynb")
    show_what_answers_print(notebook)
    assert "```text\nrank 21\n```\n\n</details>" in notebook.cells[1].source

    checks = tmp_path / "exercises" / "chapter_03.py"
    checks.write_text(checks.read_text().replace(" 21,", " 21 + 1,"))
    options = ["-p", "tools.chapters.nbval_answers", "--nbval", "--nbval-current-env"]
    command = [sys.executable, "-m", "pytest", *options, tmp_path / "chapter.ipynb"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert "1 failed, 2 passed" in done.stdout
    assert "not right yet" in done.stdout
