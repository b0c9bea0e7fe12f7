"""Run a student's cells in a kernel, so that no one cell can spoil the others.

nbgrader's own runner gives up on a notebook whose kernel dies, and keeps all output in memory until
a cell ends. This one limits time, memory and output. It is no sandbox.
"""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from queue import Empty
from typing import Any

from jupyter_client.manager import start_new_kernel

from tools.grading.restore import Cell

MAX_TEXT, MAX_PICTURES, MAX_MEMORY = 5_000, 4_000_000, 4 * 2**30
LIMIT_MEMORY = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, ({MAX_MEMORY}, {MAX_MEMORY}))
"""
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PIP_NO_INDEX": "1",  # a leftover `%pip install` must not change the marker's packages
}


@dataclass
class Outcome:
    """What came of one cell. `error` names the exception, or is "Stopped" if the kernel is lost."""

    error: str = ""
    message: str = ""
    text: str = ""
    pictures: list[str] = field(default_factory=list)

    def record(self, content: dict[str, Any]) -> None:
        """Keep the text or PNG picture of a kernel's message, as far as there is room."""
        data = content.get("data", {})
        if picture := data.get("image/png"):
            if sum(map(len, self.pictures)) + len(picture) <= MAX_PICTURES:
                self.pictures.append(picture)
                return
            data = {"text/plain": "[a picture is left out]"}
        if len(self.text) <= MAX_TEXT:
            self.text += (
                f"{data['text/plain']}\n" if "text/plain" in data else content.get("text", "")
            )
            if len(self.text) > MAX_TEXT:
                self.text = self.text[:MAX_TEXT] + "\n[the rest of the output is left out]"


class Kernel:
    """A Python kernel in a folder of its own."""

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.manager, self.client = start_new_kernel(
            startup_timeout=120,
            cwd=self.folder.name,
            env={**os.environ, **ENVIRONMENT},
            extra_arguments=["--HistoryManager.enabled=False"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.run(LIMIT_MEMORY, 120)  # Windows has no such limit, and there this fails harmlessly

    def run(self, code: str, timeout: float) -> Outcome:
        """Run one cell for at most `timeout` seconds."""
        outcome = Outcome()
        deadline = time.monotonic() + timeout
        request = self.client.execute(
            code, store_history=False, allow_stdin=False, stop_on_error=False
        )
        ended = "Python ended: it crashed, ran out of memory or was told to exit."
        receive = self.client.get_iopub_msg
        while time.monotonic() < deadline:
            try:
                message = receive(timeout=0.2)
            except Empty:
                if not self.manager.is_alive():
                    return Outcome("Stopped", ended, outcome.text)
                continue
            content = message["content"]
            if message["parent_header"].get("msg_id") != request:
                continue
            if message["msg_type"] == "execute_reply":
                if any(part["source"] == "ask_exit" for part in content.get("payload", [])):
                    return Outcome("Stopped", ended, outcome.text)
                if content["status"] != "ok":
                    outcome.error = content.get("ename", "Error")
                    outcome.message = content.get("evalue", "")[:MAX_TEXT]
                return outcome
            if content.get("execution_state") == "idle":
                receive = self.client.get_shell_msg  # the output is complete; now for the verdict
            outcome.record(content)
        return Outcome("Stopped", f"The cell was still running after {timeout:g} s.", outcome.text)

    def close(self) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)
        self.folder.cleanup()


def run_cells(cells: list[Cell], timeout: float) -> list[Outcome]:
    """Run the cells in order. When one takes the kernel with it, carry on in a new kernel."""
    outcomes: list[Outcome] = []
    kernel = Kernel()
    try:
        for cell in cells:
            # The set-up only imports, which on a cold disk is slow through no fault of a student.
            limit = max(timeout, 120) if cell.name == "setup" else timeout
            outcomes.append(kernel.run(cell.source, limit) if cell.is_code else Outcome())
            if outcomes[-1].error != "Stopped":
                continue
            kernel, lost = Kernel(), kernel
            lost.close()
            # Checks run again too: a student's own cell may use a name that one of them defines.
            for earlier, outcome in zip(cells, outcomes, strict=False):
                if earlier.is_code and outcome.error != "Stopped":
                    kernel.run(earlier.source, max(timeout, 120))
    finally:
        kernel.close()
    return outcomes
