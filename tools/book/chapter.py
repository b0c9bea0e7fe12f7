"""Prepare a chapter for a reader who has no kernel."""

import base64
import hashlib
import re
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.book.links import with_linked_files
from tools.book.repository import Repository
from tools.chapters import tags
from tools.chapters.answers import show_what_answers_print
from tools.common import write_atomically

INLINE_PICTURE = re.compile(r'<img src="data:image/png;base64,([^"]+)"([^>]*)>')
RIGHT_CHOICE = re.compile(r'<details class="choice">(?=<summary>.*</summary>\s+\*\*Right)')


def with_picture_files(html: str, stage: Path) -> str:
    """Move each inline picture to a file, and link it there so that it opens at full size."""

    def move(tag: re.Match[str]) -> str:
        picture = base64.b64decode(tag[1])
        name = f"figures/{hashlib.sha256(picture).hexdigest()[:16]}.png"
        write_atomically(stage / "static" / name, picture)
        address = f"../_static/{name}"
        return f'<a class="figure" href="{address}"><img src="{address}"{tag[2]}></a>'

    return INLINE_PICTURE.sub(move, html)


def book_outputs(outputs: list[NotebookNode], stage: Path) -> list[NotebookNode]:
    """Turn a cell's figures into HTML with their alt text, which myst-nb would drop."""
    outputs = [output for output in outputs if not output.get("metadata", {}).get("repeats_alt")]
    for output in outputs:
        data = output.get("data", {})
        if png := data.pop("image/png", None):
            alt = escape(output.metadata.get("image/png", {}).get("alt", ""))
            data["text/html"] = f'<img src="data:image/png;base64,{png}" alt="{alt}">'
        if "text/html" in data:
            data["text/html"] = with_picture_files(data["text/html"], stage)
    return outputs


def chapter_page(
    path: Path, root: Path, stage: Path, repository: Repository | None, sliders: list[list]
) -> NotebookNode:
    """Return the chapter at `path` as the book shows it. `sliders` has its sliders' outputs."""
    notebook = nbformat.read(path, 4)
    show_what_answers_print(notebook)
    slider_cells = [cell for cell in notebook.cells if "slider" in tags(cell)]
    for cell, outputs in zip(slider_cells, sliders, strict=False):
        cell.outputs = outputs
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            text = RIGHT_CHOICE.sub('<details class="choice right">', cell.source)
            cell.source = with_linked_files(text, path, root, stage)
        elif "exercise" in tags(cell):
            cell.outputs = []  # it asks the reader to run the cell
        elif cell.cell_type == "code":
            cell.outputs = book_outputs(cell.outputs, stage)
    if repository:
        binder = repository.binder_link(path.relative_to(root).as_posix())
        title, _, rest = notebook.cells[0].source.partition("\n")
        notebook.cells[0].source = f"{title}\n\n[Run this notebook on Binder]({binder})\n{rest}"
    return notebook
