"""Run a student's cells in a kernel, so that no one cell can spoil the others.

nbgrader's own runner gives up on a notebook whose kernel dies, and keeps all output in memory until
a cell ends. This one limits time, memory and output. It is no sandbox.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from queue import Empty
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from tools.grading.cells import Cell

MAX_TEXT, MAX_MARKUP, MAX_PICTURES, MAX_MEMORY = 5_000, 200_000, 4_000_000, 4 * 2**30
# The forms of an output that a page can show, best first, and the room that a cell has for each.
ROOM = {
    "text/html": MAX_MARKUP,
    "text/markdown": MAX_MARKUP,
    "text/latex": MAX_TEXT,
    "image/svg+xml": MAX_PICTURES,
    "image/png": MAX_PICTURES,
    "image/jpeg": MAX_PICTURES,
}
CUT = "\n[the rest of the output is left out]"
LIMIT_MEMORY = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, ({MAX_MEMORY}, {MAX_MEMORY}))
del resource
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
    """What came of one cell. `error` names the exception, or is "Stopped" if the kernel is lost.

    Each of `outputs` is a media type and its data.
    """

    error: str = ""
    message: str = ""
    outputs: list[list[str]] = field(default_factory=list)

    def _used(self, kind: str) -> int:
        return sum(len(data) for other, data in self.outputs if other == kind)

    def record(self, content: dict[str, Any]) -> None:
        """Keep the output in a kernel's message, in the best form for which there is room."""
        forms = {k: data for k, data in content.get("data", {}).items() if isinstance(data, str)}
        for kind, room in ROOM.items():
            if forms.get(kind) and self._used(kind) + len(forms[kind]) <= room:
                self.outputs.append([kind, forms[kind]])
                return
        text = f"{forms['text/plain']}\n" if "text/plain" in forms else content.get("text", "")
        if text and (room := MAX_TEXT - self._used("text/plain")) >= 0:
            if not self.outputs or self.outputs[-1][0] != "text/plain":
                self.outputs.append(["text/plain", ""])
            self.outputs[-1][1] += text[:room] + CUT if len(text) > room else text


class Kernel:
    """A kernel of this very Python, in a folder of its own and without the user's settings."""

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        settings = f"{self.folder.name}/.ipython"
        self.manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self.manager.start_kernel(
            cwd=self.folder.name,
            env={**os.environ, **ENVIRONMENT, "IPYTHONDIR": settings},
            extra_arguments=["--HistoryManager.enabled=False"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.client = self.manager.client()
        self.client.start_channels(stdin=False, hb=False, control=False)
        try:
            self.client.wait_for_ready(timeout=120)
        except RuntimeError:
            self.close()
            raise
        if sys.platform == "linux":
            self.run(LIMIT_MEMORY, 120)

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
                    return Outcome("Stopped", ended, outcome.outputs)
                continue
            content = message["content"]
            if message["parent_header"].get("msg_id") != request:
                continue
            if message["msg_type"] == "execute_reply":
                if any(part["source"] == "ask_exit" for part in content.get("payload", [])):
                    return Outcome("Stopped", ended, outcome.outputs)
                if content["status"] != "ok":
                    outcome.error = content.get("ename", "Error")
                    outcome.message = content.get("evalue", "")[:MAX_TEXT]
                return outcome
            if content.get("execution_state") == "idle":
                receive = self.client.get_shell_msg  # the output is complete; now for the verdict
            outcome.record(content)
        late = f"The cell was still running after {timeout:g} s."
        return Outcome("Stopped", late, outcome.outputs)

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
            if cell.name == "setup" and (fault := outcomes[-1]).error:
                raise RuntimeError(f"the set-up failed with {fault.error}: {fault.message}")
            if outcomes[-1].error != "Stopped":
                continue
            kernel, lost = Kernel(), kernel
            lost.close()
            for earlier, outcome in zip(cells, outcomes, strict=False):
                if earlier.is_code and outcome.error != "Stopped":
                    kernel.run(earlier.source, max(timeout, 120))
    finally:
        kernel.close()
    return outcomes
