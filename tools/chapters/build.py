"""Rebuild chapters: bring each pair in step, export its module, run it and store the outputs."""

import argparse
import base64
import copy
import time
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from tools.chapters import BUILT_FROM, HOUR, fingerprint, lessons, read_edited_half, tags, tidy
from tools.chapters.answers import PRINTED
from tools.chapters.export import module_path, module_source, ruff
from tools.chapters.run import execute, keep_frames
from tools.common import ROOT, write_atomically

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
PAIRING = {
    "formats": "ipynb,py:percent",
    "notebook_metadata_filter": "-jupytext.text_representation.jupytext_version",
}


def store(notebook: NotebookNode, script: Path) -> None:
    """Write the `.ipynb` half of a pair, and record which cells it was built from.

    The cells keep the metadata that jupytext reads from the script, such as `lines_to_next_cell`.
    JupyterLab would otherwise add it on its first save.
    """
    notebook = copy.deepcopy(notebook)
    built = {BUILT_FROM: fingerprint(notebook), PRINTED: notebook.metadata.get(PRINTED, [])}
    notebook.metadata = nbformat.from_dict({"jupytext": PAIRING, "kernelspec": KERNEL, **built})
    written = jupytext.read(script).cells
    for number, (cell, source) in enumerate(zip(notebook.cells, written, strict=True)):
        cell.id, cell.metadata = f"cell-{number}", source.metadata
    tidy(notebook)
    write_atomically(script.with_suffix(".ipynb"), nbformat.writes(notebook) + "\n")
    script.touch()  # jupytext will not open a pair whose notebook is the newer file


def synchronise(script: Path) -> NotebookNode:
    """Write the edited half of a pair to the `.py`, formatted, and return it without outputs."""
    notebook = read_edited_half(script)
    notebook.metadata = nbformat.from_dict({"jupytext": PAIRING, "kernelspec": KERNEL})
    write_atomically(script, ruff(jupytext.writes(notebook, "py:percent"), script, "format"))
    notebook = jupytext.read(script)
    paired = script.with_suffix(".ipynb")
    last = jupytext.read(paired) if paired.exists() else nbformat.v4.new_notebook()
    if {fingerprint(last), last.metadata.get(BUILT_FROM)} != {fingerprint(notebook)}:
        store(notebook, script)  # keeps the halves in step if the run then fails
    return notebook


def save_readme_picture(notebook: NotebookNode) -> None:
    """Copy the figure of the cell tagged `readme-picture` to where the README looks for it."""
    for cell in notebook.cells:
        if "readme-picture" in tags(cell):
            picture = base64.b64decode(cell.outputs[0].data["image/png"])
            (ROOT / "docs" / "pipeline.png").write_bytes(picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", help="what to build: 04, hour, ... (default: all)")
    parser.add_argument("--export-only", action="store_true", help="write the modules, run nothing")
    options = parser.parse_args()
    found = {"hour" if script.name == HOUR else script.name[:2]: script for script in lessons()}
    if unknown := set(options.numbers) - set(found):
        parser.error(f"no chapter {', '.join(sorted(unknown))}; there are {', '.join(found)}")

    # Export everything first: chapter 00 already imports the finished package.
    notebooks = {found[number]: synchronise(found[number]) for number in options.numbers or found}
    for script in notebooks:
        if module := module_path(script):
            write_atomically(module, module_source(script))
    if options.export_only:
        return
    for script, notebook in notebooks.items():
        start = time.perf_counter()
        execute(notebook, script.parent)
        if fingerprint(read_edited_half(script)) != fingerprint(notebook):
            raise ValueError(f"{script.name} was edited while it ran. Build it again.")
        store(notebook, script)
        keep_frames(notebook, script.with_suffix(".ipynb"))
        save_readme_picture(notebook)
        print(f"{script.stem}: {time.perf_counter() - start:.0f} s", flush=True)
        if printed := "".join(notebook.metadata[PRINTED]):
            print(f"Its answers print:\n{printed}")
