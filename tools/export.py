"""Turn the cells of a chapter that are tagged `export` into a module, without running them."""

import ast
import subprocess
import sys
import textwrap
from pathlib import Path

import jupytext

from tools.chapters import ROOT, tags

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
    "10": "baselines",
    "11": "evaluation",
    "12": "tuning",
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


def module_source(script: Path) -> str:
    """Assemble a chapter's module. Its docstring is the cell tagged `synopsis`."""
    cells = jupytext.read(script).cells
    synopses = [cell.source for cell in cells if "synopsis" in tags(cell)]
    if len(synopses) != 1:
        raise ValueError(f"{script.name} needs one cell tagged synopsis, not {len(synopses)}.")
    origin = f"Exported from notebooks/{script.name}: edit that chapter, then run `make chapters`."
    paragraphs = [*synopses[0].split("\n\n"), origin]
    docstring = "\n\n".join(textwrap.fill(paragraph, 96) for paragraph in paragraphs)

    parts = [split_imports(cell.source) for cell in cells if "export" in tags(cell)]
    imports = dict.fromkeys(line for lines, _ in parts for line in lines)
    bodies = sorted((body for _, body in parts), key=lambda body: not body.startswith("__all__"))
    code = "\n\n".join([f'"""{docstring}\n"""', "\n".join(imports), *bodies]) + "\n"

    # A chapter's demonstrations share its imports; the module keeps only those that it uses.
    path = ROOT / "slem" / f"{MODULES[script.name[:2]]}.py"
    return ruff(ruff(code, path, "check", "--fix", "--select", "I,F401,F821"), path, "format")
