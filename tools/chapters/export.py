"""Turn the cells of a chapter that are tagged `export` into a module, without running them."""

import ast
import subprocess
import sys
import textwrap
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from tools.chapters import chapters, tags
from tools.common import ROOT

MODULES = {
    "01": "metrics",
    "02": "grouping",
    "03": "onehot",
    "04": "encoding",
    "05": "objective",
    "06": "pursuit",
    "07": "decoding",
    "08": "kernels",
    "09": "estimator",
}


def module_path(script: Path) -> Path | None:
    """Return the module that a chapter exports, if it exports one."""
    name = MODULES.get(script.name[:2])
    return ROOT / "slem" / f"{name}.py" if name else None


def ruff(code: str, path: Path, *arguments: str) -> str:
    """Pass code through ruff, with the settings that apply at `path`."""
    command = [sys.executable, "-m", "ruff", *arguments, "--quiet", "--stdin-filename", str(path)]
    done = subprocess.run(command, input=code, capture_output=True, encoding="utf-8", cwd=ROOT)
    if done.returncode:
        raise ValueError(f"ruff rejects {path.name}:\n{done.stderr}")
    return done.stdout


def split_imports(source: str) -> tuple[list[str], str]:
    """Separate a cell's top-level imports from the rest of it."""
    lines = source.splitlines()
    imports = [n for n in ast.parse(source).body if isinstance(n, ast.Import | ast.ImportFrom)]
    for node in reversed(imports):
        del lines[node.lineno - 1 : node.end_lineno]
    return [ast.unparse(node) for node in imports], "\n".join(lines).strip()


def _synopsis(script: Path, cells: list[NotebookNode]) -> list[str]:
    synopses = [cell.source for cell in cells if "synopsis" in tags(cell)]
    if len(synopses) != 1:
        raise ValueError(f"{script.name} needs one cell tagged synopsis, not {len(synopses)}.")
    return synopses[0].split("\n\n")


def module_source(script: Path) -> str:
    """Assemble a chapter's module, from every chapter beside it that feeds the same one.

    The docstring is made of the cells tagged `synopsis`.
    """
    name = MODULES[script.name[:2]]
    scripts = [s for s in chapters(script.parent) if MODULES.get(s.name[:2]) == name]
    lessons = {s: jupytext.read(s).cells for s in scripts}
    lessons = {s: cells for s, cells in lessons.items() if any("export" in tags(c) for c in cells)}
    files = ", ".join(f"notebooks/{s.name}" for s in lessons)
    which = "that chapter" if len(lessons) == 1 else "those chapters"
    paragraphs = [text for lesson in lessons.items() for text in _synopsis(*lesson)]
    paragraphs.append(f"Exported from {files}: edit {which}, then run `make chapters`.")
    docstring = "\n\n".join(textwrap.fill(paragraph, 96) for paragraph in paragraphs)

    exported = [cell for cells in lessons.values() for cell in cells if "export" in tags(cell)]
    parts = [split_imports(cell.source) for cell in exported]
    own = f"from slem.{name} import"  # a later chapter's way to what an earlier one exported
    imports = dict.fromkeys(
        line for lines, _ in parts for line in lines if not line.startswith(own)
    )
    bodies = sorted((body for _, body in parts), key=lambda body: not body.startswith("__all__"))
    code = "\n\n".join([f'"""{docstring}\n"""', "\n".join(imports), *bodies]) + "\n"

    # A chapter's demonstrations share its imports; the module keeps only those that it uses.
    path = ROOT / "slem" / f"{name}.py"
    return ruff(ruff(code, path, "check", "--fix", "--select", "I,F401,F821"), path, "format")
