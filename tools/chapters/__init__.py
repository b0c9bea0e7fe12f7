"""Find the chapters, and tell whether the two halves of a pair agree."""

import hashlib
import json
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from tools.common import ROOT

NOTEBOOKS = ROOT / "notebooks"
HOUR = "slem_in_an_hour.py"

# Notebook metadata: the fingerprint of the cells that the stored outputs came from.
BUILT_FROM = "slem_built_from"


def chapters(folder: Path = NOTEBOOKS) -> list[Path]:
    """List the chapters' `.py` paths in reading order, also where only the `.ipynb` exists."""
    halves = [*folder.glob("[0-9][0-9]_*.py"), *folder.glob("[0-9][0-9]_*.ipynb")]
    return sorted({path.with_suffix(".py") for path in halves})


def lessons(folder: Path = NOTEBOOKS) -> list[Path]:
    """List the hour's notebook, and then the chapters."""
    return [folder / HOUR, *chapters(folder)]


def tags(cell: NotebookNode) -> list[str]:
    """Return a cell's tags."""
    return list(cell.metadata.get("tags", []))


def fingerprint(notebook: NotebookNode) -> str:
    """Hash the type, source and tags of every cell, leaving outputs aside."""
    cells = [(cell.cell_type, cell.source.strip(), sorted(tags(cell))) for cell in notebook.cells]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:16]


def tidy(notebook: NotebookNode) -> None:
    """Take out of a chapter what differs from one run to the next, or dies with its kernel."""
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if "slider" in tags(cell) and cell.get("outputs"):
            note = {"text/plain": "Run the chapter to get a slider here."}
            cell.outputs = [nbformat.v4.new_output("display_data", note)]
        for output in cell.get("outputs", []):
            # A widget, such as a progress bar, would reopen as "model not found".
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def read_edited_half(script: Path) -> NotebookNode:
    """Read whichever half of a pair was edited since the last build.

    File times cannot tell, because git resets them. The fingerprint from the last build can.
    """
    paired = script.with_suffix(".ipynb")
    if not (script.exists() and paired.exists()):
        return jupytext.read(script if script.exists() else paired)
    text, notebook = jupytext.read(script), jupytext.read(paired)
    built_from = notebook.metadata.get(BUILT_FROM)
    if fingerprint(notebook) in (fingerprint(text), built_from):
        return text
    if fingerprint(text) == built_from:
        return notebook
    raise ValueError(
        f"{script.name} and {paired.name} were both edited, and differ. "
        "Merge the edits into one of them, delete the other, and build again."
    )
