"""Turn the cells of a chapter that are tagged `export` into a module, without running them."""

import ast
import subprocess
import sys
import textwrap
from pathlib import Path

import jupytext

from tools.chapters import tags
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
DOCSTRING_WIDTH = 96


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


def public_names(code: str) -> list[str]:
    """List the functions, classes and constants that `code` defines without an underscore."""
    names = []
    for node in ast.parse(code).body:
        match node:
            case (
                ast.FunctionDef(name)
                | ast.ClassDef(name)
                | ast.Assign([ast.Name(name)])
                | ast.AnnAssign(ast.Name(name))
            ):
                names.append(name)
    return [name for name in names if not name.startswith("_")]


def module_source(script: Path) -> str:
    """Assemble a chapter's module. Its docstring is the cell tagged `synopsis`."""
    cells = jupytext.read(script).cells
    synopses = [cell.source for cell in cells if "synopsis" in tags(cell)]
    if len(synopses) != 1:
        raise ValueError(f"{script.name} needs one cell tagged synopsis, not {len(synopses)}.")
    paragraphs = [textwrap.fill(text, DOCSTRING_WIDTH) for text in synopses[0].split("\n\n")]
    docstring = "\n\n".join(paragraphs)

    parts = [split_imports(cell.source) for cell in cells if "export" in tags(cell)]
    imports = "\n".join(line for lines, _ in parts for line in lines)
    body = "\n\n".join(rest for _, rest in parts)
    code = (
        f"# Generated from notebooks/{script.name}: edit that, then run `make chapters`.\n"
        f'"""{docstring}\n"""\n\n{imports}\n\n__all__ = {public_names(body)}\n\n{body}\n'
    )

    # Sort the imports and `__all__`, drop the imports that only the chapter's demonstrations use,
    # and refuse a name that only they define.
    path = ROOT / "slem" / f"{MODULES[script.name[:2]]}.py"
    fixed = ruff(code, path, "check", "--fix", "--select", "I,RUF022,F401,F821")
    return ruff(fixed, path, "format")
