"""Run a student's cells in a kernel, so that no one cell can spoil the others.

nbgrader's own runner gives up on a notebook whose kernel dies, and keeps all output in memory until
a cell ends. This one limits time, memory and output.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass, field
from queue import Empty
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from jupyter_core.utils import ensure_event_loop

from tools.grading.cells import Cell
from tools.grading.sandbox import Sandbox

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
START_SECONDS = 120  # a cold disk makes imports slow, through no fault of a student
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


class SandboxedManager(KernelManager):
    """Starts this very Python's kernel, in a sandbox."""

    def __init__(self, sandbox: Sandbox, folder: str) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self.sandbox, self.folder = sandbox, folder
        self.connection_file = f"{folder}/.kernel.json"
        if sys.platform != "win32":  # the sandbox has no network, so the sockets are files
            self.transport, self.ip = "ipc", f"{folder}/.socket"

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        return self.sandbox.wrap(super().format_kernel_cmd(extra_arguments), self.folder)


class Kernel:
    """A kernel in a fresh folder of its own, and without the user's settings."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.folder = folder = tempfile.mkdtemp()
        self.manager = SandboxedManager(sandbox, folder)
        self.manager.start_kernel(
            cwd=folder,
            env={**sandbox.environment(folder), **ENVIRONMENT, "IPYTHONDIR": f"{folder}/.ipython"},
            extra_arguments=["--HistoryManager.enabled=False"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.client = self.manager.client()
        self.client.start_channels(stdin=False, hb=False, control=False)
        try:
            self.client.wait_for_ready(timeout=START_SECONDS)
        except RuntimeError:
            self.close()
            raise
        if sys.platform == "linux":
            self.run(LIMIT_MEMORY, START_SECONDS)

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
        shutil.rmtree(self.folder, ignore_errors=True)


def run_cells(cells: list[Cell], timeout: float, sandbox: Sandbox) -> list[Outcome]:
    """Run the code cells in order. When one takes the kernel with it, carry on in a new kernel."""
    outcomes: list[Outcome] = []
    patience = max(timeout, START_SECONDS)
    # jupyter_client opens an event loop in each thread, and never closes it.
    with closing(ensure_event_loop()):
        while len(outcomes) < len(cells):
            with closing(Kernel(sandbox)) as kernel:
                for earlier, outcome in zip(cells, outcomes, strict=False):
                    if earlier.is_code and outcome.error != "Stopped":
                        kernel.run(earlier.source, patience)
                for cell in cells[len(outcomes) :]:
                    limit = patience if cell.name == "setup" else timeout
                    last = kernel.run(cell.source, limit) if cell.is_code else Outcome()
                    outcomes.append(last)
                    if cell.name == "setup" and last.error:
                        raise RuntimeError(f"the set-up failed with {last.error}: {last.message}")
                    if last.error == "Stopped":
                        break
    return outcomes
