"""The paper's modules say where they come from, and list what they offer."""

from importlib import import_module

import pytest

from tools.chapters import chapters
from tools.chapters.export import module_path, public_names

exporting = pytest.mark.parametrize(
    "script", list(filter(module_path, chapters())), ids=lambda path: path.stem
)


def test_public_names_are_those_defined_at_the_top_without_an_underscore():
    code = "import os\nA = 1\n_B = 2\nC: int = 3\ndef f():\n    g = 4\nclass D:\n    def h(): ..."
    assert public_names(code) == ["A", "C", "f", "D"]


@exporting
def test_the_first_line_names_the_chapter_and_all_lists_the_functions(script):
    path = module_path(script)
    first_line = path.read_text(encoding="utf-8").splitlines()[0]
    assert first_line.startswith(f"# Generated from notebooks/{script.name}")
    module = import_module(f"slem.{path.stem}")
    own = {n for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__}
    assert {name for name in own if name[0] != "_"} <= set(module.__all__) <= set(vars(module))
