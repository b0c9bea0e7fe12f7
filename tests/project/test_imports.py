"""slem declares what it imports, keeps its layers, and imports nothing private or Unix-only."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tools.common import ROOT

OURS = {"slem", "tools", "figures"}
SOURCE = ["slem", "tools", "notebooks"]
UNIX_ONLY = {"fcntl", "grp", "pty", "pwd", "resource", "termios"}
# Each is imported only for a user who passes its tables, or asks for a picture.
OPTIONAL = {"matplotlib", "polars"}


def imports(folder, *, at_top_only=False):
    """Yield the file and the dotted name of each import from outside the project."""
    for path in (ROOT / folder).rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for node in tree.body if at_top_only else ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = [node.module] if isinstance(node, ast.ImportFrom) else []
                for alias in node.names:
                    parts = ".".join([*prefix, alias.name]).split(".")
                    if parts[0] not in OURS:
                        yield path.relative_to(ROOT), parts


def rooms_imported_by(path):
    """Name the files and folders at the top of slem that a module imports from."""
    dotted = re.findall(r"^\s*from (slem\S*) import (\w+)", path.read_text(encoding="utf-8"), re.M)
    return {f"{module}.{name}".split(".")[1] for module, name in dotted}


def test_the_paper_and_the_core_import_nothing_from_the_toolkit():
    paper = list((ROOT / "slem").glob("[a-z]*.py"))
    for path in [*paper, *(ROOT / "slem/_core").rglob("*.py")]:
        assert rooms_imported_by(path) <= {"_core", *(module.stem for module in paper)}, path


def test_no_live_module_imports_the_migrations():
    for path in (ROOT / "slem").rglob("*.py"):
        assert "_released" in path.parts or "_released" not in rooms_imported_by(path), path


def test_the_package_declares_each_library_that_it_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    modules = {parts[0] for _, parts in imports("slem")} - sys.stdlib_module_names
    providers = packages_distributions()
    imported = {canonicalize_name(providers[module][0]) for module in modules}
    assert imported - OPTIONAL == declared - {"jinja2"}  # which pandas imports for us


@pytest.mark.parametrize("folder", SOURCE)
def test_no_private_name_of_another_library_is_imported(folder):
    def private(part):
        return part.startswith("_") and not part.endswith("__")

    assert [(path, parts) for path, parts in imports(folder) if any(map(private, parts))] == []


@pytest.mark.parametrize("folder", SOURCE)
def test_no_module_needs_unix_in_order_to_be_imported(folder):
    at_top = imports(folder, at_top_only=True)
    assert [(path, parts) for path, parts in at_top if parts[0] in UNIX_ONLY] == []
