"""Run students' code under bubblewrap, where it sees Python and slem but nothing of the marker's.

The sandbox starts empty and is shown a short list of folders, read-only. Nothing needs hiding, so
it does not matter where the checkout, the submissions and the marks are kept.
"""

import os
import shutil
import site
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from tools.common import ROOT

KINDS = ("bubblewrap", "none")
# What programs need of an installation: the system's, Python's or a virtual environment's
INSTALLED = ("bin", "lib", "lib64", "libexec", "share/zoneinfo", "pyvenv.cfg")
SYSTEM_SETTINGS = ("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache")
ISOLATION = (
    *("--unshare-all", "--new-session", "--die-with-parent"),
    *("--cap-drop", "ALL"),  # or root could mount a folder again, writable
    *("--unsetenv", "JPY_PARENT_PID"),  # a kernel exits if it cannot see this process
    *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"),
)
ADVICE = (
    "On Linux, install bubblewrap: `apt install bubblewrap`, or from conda-forge. Otherwise mark "
    "in a virtual machine that holds nothing else, with SANDBOX=none. See docs/marking.md."
)
USER_PACKAGES = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []


@dataclass
class Sandbox:
    """bubblewrap's command line. Without one, code runs with the marker's own permissions."""

    options: tuple[str, ...] = ()

    def wrap(self, command: list[str], folder: str) -> list[str]:
        """Return a command that runs `command`, which may write in `folder`."""
        if not self.options:
            return command
        return [*self.options, "--bind", folder, folder, "--chdir", folder, "--", *command]

    def environment(self, folder: str) -> dict[str, str]:
        if not self.options:
            return dict(os.environ)
        return {
            "HOME": folder,
            "LANG": "C.UTF-8",
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
            "PYTHONPATH": ":".join([str(ROOT), *USER_PACKAGES]),
            "TMPDIR": folder,
            "USER": "student",
        }


def _shown() -> list[Path]:
    """List what a notebook may read. Of `data/`, that is the files that slem's wheel carries."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    data = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    prefixes = ("/", "/usr", sys.base_prefix, sys.prefix)
    paths = {Path(prefix, part) for prefix in prefixes for part in INSTALLED}
    paths |= {ROOT / name for name in ("slem", *data)}
    paths |= {Path(name) for name in (*SYSTEM_SETTINGS, *USER_PACKAGES)}
    paths |= {path.resolve() for path in paths}
    return sorted(path for path in paths if path.exists() and paths.isdisjoint(path.parents))


def _mounts(shown: list[Path]) -> list[str]:
    mounts = [word for path in shown for word in ("--ro-bind", str(path), str(path))]
    # A virtual environment may reach its Python by way of a link elsewhere, as in ~/.local/bin.
    link = Path(sys.executable)
    while link.is_symlink():
        link = Path(os.path.normpath(link.parent.resolve() / link.readlink()))
        if not any(map(link.is_relative_to, shown)):
            mounts += ["--symlink", str(link.resolve()), str(link)]
    return mounts


def open_sandbox(kind: str, private: list[Path]) -> Sandbox:
    """Return a sandbox that is known to start, and in which no `private` path can be seen."""
    if kind not in KINDS:
        raise ValueError(f"SANDBOX must be {' or '.join(KINDS)}, not {kind}.")
    if kind == "none":
        return Sandbox()
    if (program := shutil.which("bwrap")) is None:
        raise ValueError(f"There is no sandbox for the students' code, so nothing ran. {ADVICE}")
    shown = _shown()
    for path in private:
        if around := [folder for folder in shown if path.resolve().is_relative_to(folder)]:
            raise ValueError(f"The students' code can read {around[0]}. Move {path} out of it.")
    sandbox = Sandbox((program, *ISOLATION, *_mounts(shown)))
    with tempfile.TemporaryDirectory() as folder:
        command = sandbox.wrap([sys.executable, "-c", ""], folder)
        trial = subprocess.run(command, env=sandbox.environment(folder), capture_output=True)
    if trial.returncode:
        cause = trial.stderr.decode(errors="replace").strip()
        raise ValueError(f"The sandbox does not start, so nothing ran.\n{cause}\n{ADVICE}")
    return sandbox
