"""Keep our cells' names apart from the students'.

Each check becomes a function, so what it binds is local. It is called with globals of its own:
Python's built-ins, a fresh run of the given cells that open the assignment, and only then the
student's names. A given cell among the tasks runs in the same way, and then offers the notebook
those of its names that are free. This is plain Python in the notebook, and holds wherever it runs.
"""

import ast
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from textwrap import indent

from tools.grading.cells import HIDDEN, Cell

HEADER = "@_slem_scope\ndef _slem_check():\n"
GIVEN_HEADER = "@_slem_scope\ndef _slem_cell():\n"
OPENING = """


# You need not read on. The rest of this cell gives our later cells a scope of their own, so that no
# name of yours can disturb them, and they cannot overwrite a name of yours.
def _slem_given():
{}
    return locals()


"""
SCOPE = '''def _slem_scope(cell, functions={}, ours={}):
    """Run one of our cells on your functions, and on its own copy of everything else."""
    import builtins
    from builtins import AssertionError, callable, hasattr, str
    from types import FunctionType

    notebook = cell.__globals__
    yours = {name: value for name, value in notebook.items() if not hasattr(builtins, name)}
    # A function is remembered, in case its name is later used for a result.
    functions.update({name: value for name, value in yours.items() if callable(value)})
    given = FunctionType(_slem_given.__code__, {"__builtins__": builtins})()
    try:
        offered = FunctionType(cell.__code__, {**yours, **functions, **ours, **given})() or {}
    except AssertionError as failure:
        if hint := str(failure):  # Jupyter shows these lines in place of the traceback
            failure._render_traceback_ = hint.splitlines
        raise
    for name, value in offered.items():
        if name not in notebook or (name in ours and notebook[name] is ours[name]):
            notebook[name] = value
    ours.update(offered)'''


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def _scoped_check(check: str) -> str:
    """Wrap a check. If all its code is hidden, then so is the wrapping."""
    lines = check.splitlines(keepends=True)
    if not any(map(_is_code, lines)):
        return check
    is_visible = any(map(_is_code, HIDDEN.sub("", check).splitlines()))
    start = 0 if is_visible else [*map(_is_code, lines)].index(True)
    return "".join(lines[:start]) + HEADER + indent("".join(lines[start:]), "    ")


def _split_off_display(source: str) -> tuple[str, str]:
    """Separate a cell's statements from the expression with which it ends, to show something."""
    with suppress(SyntaxError, IndexError):
        if isinstance(last := ast.parse(source).body[-1], ast.Expr):
            return "\n".join(source.splitlines()[: last.lineno - 1]).strip(), ast.unparse(last)
    return source.strip(), ""


def _scoped_given(source: str) -> str:
    body, shown = _split_off_display(source)
    if shown:
        body = f"from IPython.display import display\n\n{body}\ndisplay({shown})"
    return GIVEN_HEADER + indent(f"{body}\nreturn locals()", "    ")


def isolate(cells: list[Cell], helpers: str = "") -> list[Cell]:
    """Give a master's cells their scope, with `helpers` in it. An older scope is renewed."""
    code = [cell for cell in cells if cell.is_code]
    opening = list(takewhile(lambda cell: cell.role == "given", code))
    if not opening:
        raise ValueError("its first code cell must be a given one")
    if any(" import *" in cell.source for cell in code if cell.role in ("given", "check")):
        raise ValueError("its checks and given cells must name what they import, without *")

    def isolated(cell: Cell) -> str:
        if "def _slem_scope" in cell.source:
            return cell.source.partition("def _slem_scope")[0] + SCOPE
        if cell is opening[0]:
            parts = [_split_off_display(cell.source)[0] for cell in opening] + [helpers]
            copy = indent("\n\n".join(filter(None, parts)), "    ")
            return cell.source.rstrip() + OPENING.format(copy) + SCOPE
        if cell in opening or cell not in code or "@_slem_scope" in cell.source:
            return cell.source
        wrap = {"check": _scoped_check, "given": _scoped_given}.get(cell.role)
        return wrap(cell.source) if wrap else cell.source

    return [replace(cell, source=isolated(cell)) for cell in cells]


def keeping(names: set[str], cell: Cell) -> list[Cell]:
    """Put a cell that has no scope between two that keep the meaning of these names."""
    keep = f"_slem_kept = {{n: globals()[n] for n in {sorted(names)} if n in globals()}}"
    give_back = "globals().update(_slem_kept)"
    return [Cell(keep, True, role="given"), cell, Cell(give_back, True, role="given")]
