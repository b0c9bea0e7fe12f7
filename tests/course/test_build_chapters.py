"""The build never loses an edit, and the exporter reads without running."""

import os
import shutil

import jupytext
import nbformat
import pytest
from bs4 import BeautifulSoup

from tools.chapters import NOTEBOOKS, tidy
from tools.chapters.build import synchronise
from tools.chapters.export import module_source
from tools.chapters.run import slider_outputs

SOURCE = """\
# %% [markdown] tags=["synopsis"]
# Double things.

# %% tags=["export"]
import math

import numpy as np

# %%
demonstration = math.pi

# %% tags=["export"]
from fractions import Fraction

TWO = np.float64(Fraction(4, 2))
"""


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "01_example.py"
    path.write_text(SOURCE)
    synchronise(path)
    return path


def edit(path, word):
    path.write_text(path.read_text().replace("demonstration", word))
    os.utime(path, (0, 0))  # the edited half looks the older one, as it may after a checkout


@pytest.mark.parametrize("half", [".py", ".ipynb"])
def test_an_edit_to_either_half_reaches_both(script, half):
    edit(script.with_suffix(half), "edited")
    synchronise(script)
    for suffix in (".py", ".ipynb"):
        assert "edited = math.pi" in script.with_suffix(suffix).read_text()


def test_the_halves_may_be_edited_in_turn(script):
    edit(script.with_suffix(".ipynb"), "demonstration_1")
    synchronise(script)
    edit(script, "second")
    synchronise(script)
    assert "second_1 = " in script.with_suffix(".ipynb").read_text()


def test_edits_to_both_halves_stop_the_build(script):
    edit(script, "first")
    edit(script.with_suffix(".ipynb"), "second")
    with pytest.raises(ValueError, match="both edited"):
        synchronise(script)
    assert "first" in script.read_text()
    assert "second" in script.with_suffix(".ipynb").read_text()


def test_the_module_has_the_exported_cells_and_only_their_imports(script):
    script.write_text(script.read_text() + "\n# %%\nraise SystemExit\n")
    source = module_source(script)
    namespace = {}
    exec(source, namespace)
    assert namespace["TWO"] == 2
    assert namespace["__doc__"].startswith("Double things.")
    assert not {"math", "demonstration"} & set(namespace)


def test_an_export_that_leans_on_a_demonstration_is_refused(script):
    script.write_text(script.read_text() + '\n# %% tags=["export"]\nTAU = 2 * demonstration\n')
    with pytest.raises(ValueError, match="demonstration"):
        module_source(script)


SLIDING = """\
# %%
from figures.slider import slider
from figures.style import panels

def show(height):
    panels(alt=f'A "bar" of height {height}')[1].bar([0], [height])
    print(f"{height} < 9")

# %% tags=["slider"]
slider(show, "height", [1, 2.5, 3], start=2.5)

# %%
raise SystemExit("The book needs nothing after the last slider.")
"""


def test_a_sliders_frames_are_drawn_once_for_each_version_of_a_chapter(tmp_path, capsys):
    shutil.copytree(NOTEBOOKS / "figures", tmp_path / "figures")
    path, cache = tmp_path / "01_example.ipynb", tmp_path / "cache"
    jupytext.write(jupytext.reads(SLIDING, "py:percent"), path)
    ((output,),) = slider_outputs(path, cache)
    frames = BeautifulSoup(output.data["text/html"], "html.parser").select(".slem-frame")
    assert [f.img["alt"] for f in frames] == [f'A "bar" of height {h}' for h in (1, 2.5, 3)]
    assert [f.pre.text for f in frames if "none" not in f["style"]] == ["2.5 < 9\n"]

    assert slider_outputs(path, cache) == [[output]]
    assert capsys.readouterr().out.count("Drawing") == 1
    path.write_text(path.read_text().replace("1, 2.5, 3", "2.5, 4"))
    assert "height 4" in slider_outputs(path, cache)[0][0].data["text/html"]
    assert len(list(cache.iterdir())) == 1


def test_no_widget_is_stored_to_outlive_its_kernel():
    widget = {"model_id": "0", "version_major": 2, "version_minor": 0}
    data = {"application/vnd.jupyter.widget-view+json": widget, "text/plain": "100%"}
    cell = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", data)])
    tidy(nbformat.v4.new_notebook(cells=[cell]))
    assert cell.outputs[0].data == {"text/plain": "100%"}
