"""Benchmark of the chapters on one core, against half of Binder's 2 GB: Jupyter needs some too."""

import inspect
import time
from collections.abc import Iterator

import jupytext
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from tools.bench.measure import Figure
from tools.chapters import NOTEBOOKS, chapters
from tools.common import peak_gigabytes

# Runs before NumPy is imported, so its BLAS starts a single thread.
ONE_CORE = """
import os
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
"""
PEAK = f"""
import sys
from pathlib import Path
{inspect.getsource(peak_gigabytes)}
print(peak_gigabytes())
"""


def course() -> Iterator[Figure]:
    """Run each chapter in a kernel that is held to one core."""
    for script in chapters():
        notebook = jupytext.read(script)
        notebook.cells = [new_code_cell(ONE_CORE), *notebook.cells, new_code_cell(PEAK)]
        start = time.perf_counter()
        NotebookClient(notebook, resources={"metadata": {"path": NOTEBOOKS}}).execute()
        yield Figure(f"{script.stem}: time", time.perf_counter() - start, "s", at_most=75)
        peak = float(notebook.cells[-1].outputs[0].text)
        yield Figure(f"{script.stem}: peak memory", peak, "GB", at_most=1)
