"""Run a class's notebooks, several at a time, and none that has been run before."""

import json
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path

from joblib import cpu_count

from tools.common import write_atomically
from tools.grading.cells import digest
from tools.grading.results import Result
from tools.grading.runner import Outcome, run_cells
from tools.grading.sandbox import Sandbox

MAX_KERNELS = 8


def _run(result: Result, timeout: float, sandbox: Sandbox, file: Path) -> None:
    outcomes = run_cells(result.cells, timeout, sandbox)
    write_atomically(file, json.dumps([asdict(outcome) for outcome in outcomes]))


def _load(results: list[Result], file: Path) -> None:
    for result in results:
        result.outcomes = [Outcome(**outcome) for outcome in json.loads(file.read_bytes())]


def run_all(results: list[Result], timeout: float, sandbox: Sandbox, runs: Path) -> None:
    """Fill in each result's outcomes, or say why it could not be run."""
    waiting: dict[Path, list[Result]] = {}
    for result in results:
        code = [cell.source if cell.is_code else None for cell in result.cells]
        file = runs / f"{digest(json.dumps([code, float(timeout)]))[:24]}.json"
        if file.exists():
            _load([result], file)
        else:
            waiting.setdefault(file, []).append(result)
    kernels, start = min(cpu_count(), MAX_KERNELS), time.monotonic()
    print(f"Notebooks to run: {len(waiting)}, up to {kernels} at a time.")
    pool = ThreadPoolExecutor(kernels)
    try:
        jobs = {
            pool.submit(_run, waiting[file][0], timeout, sandbox, file): file for file in waiting
        }
        for done, job in enumerate(as_completed(jobs), 1):
            same = waiting[jobs[job]]
            if error := job.exception():  # whatever one notebook does, the others must be marked
                for result in same:
                    result.fault = "not run"
                    result.notes.append(f"{result.upload} could not be run: {error}")
            else:
                _load(same, jobs[job])
            minutes = (time.monotonic() - start) / done * (len(jobs) - done) / 60
            left = f" (about {minutes:.0f} min left)" if minutes >= 1 and done > kernels else ""
            print(f"[{done}/{len(jobs)}] {same[0].upload}{left}")
    finally:
        pool.shutdown(cancel_futures=True)
