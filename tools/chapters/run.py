"""Run a chapter, and keep its sliders' frames, which are too large to commit, for the book."""

import asyncio
import hashlib
import json
import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from tools.chapters import tags
from tools.chapters.answers import PRINTED, answer_cells, check_cell, printed
from tools.common import ROOT, write_atomically

FRAMES = ROOT / ".cache" / "sliders"


def _run(notebook: NotebookNode, folder: Path) -> None:
    client = NotebookClient(
        notebook,
        timeout=600,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": folder}},
    )
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # `client.execute` would leave an event loop and its sockets open in each thread that calls it.
    asyncio.run(client.async_execute(env=environment))


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run a chapter on one core, then its folded answers, and record what those print.

    Raise an error unless each exercise's check rejects its starter and accepts its answer.
    """
    lesson, expected = len(notebook.cells), answer_cells(notebook)
    notebook.cells += answer_cells(notebook)
    _run(notebook, folder)
    notebook.cells, answers = notebook.cells[:lesson], notebook.cells[lesson:]
    for cell in notebook.cells:
        if "exercise" in tags(cell) and printed(check_cell(cell)) in printed(cell):
            raise ValueError(f"The check accepts this starter:\n{cell.source}")
    for cell, wanted in zip(answers, expected, strict=True):
        if "check" in tags(cell) and printed(cell) != printed(wanted):
            raise ValueError(f"{cell.source} rejects the folded answer:\n{printed(cell)}")
    notebook.metadata[PRINTED] = [printed(cell) for cell in answers if "check" not in tags(cell)]


def _kept_frames(path: Path, cache: Path) -> Path:
    """Name the frames after the stored notebook, so that they are as fresh as its pictures."""
    slider = (ROOT / "notebooks" / "figures" / "slider.py").read_bytes()
    return cache / f"{path.stem}.{hashlib.sha256(path.read_bytes() + slider).hexdigest()[:16]}.json"


def keep_frames(ran: NotebookNode, path: Path, cache: Path = FRAMES) -> None:
    """Keep the sliders' outputs from a run of the notebook that is stored at `path`."""
    for stale in cache.glob(f"{path.stem}.*.json"):
        stale.unlink(missing_ok=True)
    outputs = [cell.outputs for cell in ran.cells if "slider" in tags(cell)]
    write_atomically(_kept_frames(path, cache), json.dumps(outputs))


def slider_outputs(path: Path, cache: Path = FRAMES) -> list[list[NotebookNode]]:
    """Return the outputs of each slider cell. Unless they are kept, run the chapter that far."""
    notebook = nbformat.read(path, 4)
    sliders = [at for at, cell in enumerate(notebook.cells) if "slider" in tags(cell)]
    if not sliders:
        return []
    kept = _kept_frames(path, cache)
    if not kept.exists():
        print(f"Drawing the sliders of {path.stem}", flush=True)
        del notebook.cells[sliders[-1] + 1 :]
        _run(notebook, path.parent)
        keep_frames(notebook, path, cache)
    return nbformat.from_dict(json.loads(kept.read_bytes()))
