"""Find the code in a chapter's folded answers, and the checks that it must pass."""

import ast
import re

import nbformat
from nbformat import NotebookNode

from tools.chapters import tags

# Notebook metadata: what each block of Python in the answers printed, in order.
PRINTED = "slem_answers_print"

ANSWER = re.compile(r"<details><summary>Answer</summary>.*?</details>", re.DOTALL)
PYTHON = re.compile(r"```python\n(.*?)```", re.DOTALL)


def printing(source: str, text: str, *cell_tags: str) -> NotebookNode:
    """Make a code cell that is expected to print `text`."""
    outputs = [nbformat.v4.new_output("stream", text=text)] if text else []
    metadata = {"tags": list(cell_tags)}
    return nbformat.v4.new_code_cell(source, outputs=outputs, metadata=metadata, execution_count=1)


def printed(cell: NotebookNode) -> str:
    """Return what a code cell printed."""
    return "".join(output.text for output in cell.outputs if output.get("name") == "stdout")


def check_cell(starter: NotebookNode) -> NotebookNode:
    """Make a cell of the check that ends a starter, with the output that accepts an answer."""
    match ast.parse(starter.source).body[-1]:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(name), *_])) as call:
            return printing(ast.unparse(call), f"Exercise {name!s}: right.\n", "check")
    raise ValueError(f"A cell tagged exercise must end by calling check:\n{starter.source}")


def answer_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """List each answer's code, followed by its starter's check, with what they should print."""
    stored = iter(notebook.metadata.get(PRINTED, []))
    cells, checks = [], []
    for cell in notebook.cells:
        if "exercise" in tags(cell):
            checks.append(check_cell(cell))
        elif cell.cell_type == "markdown":
            for answer in ANSWER.findall(cell.source):
                blocks = PYTHON.findall(answer)
                cells += [printing(code, next(stored, ""), *tags(cell)) for code in blocks] + checks
                checks = []
    return cells + checks


def show_what_answers_print(notebook: NotebookNode) -> None:
    """Write under each block of Python in the answers what it printed."""
    stored = iter(notebook.metadata.get(PRINTED, []))

    def with_output(block: re.Match[str]) -> str:
        text = next(stored, "").rstrip()
        return f"{block[0]}\n\nThis prints:\n\n```text\n{text}\n```" if text else block[0]

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = ANSWER.sub(lambda fold: PYTHON.sub(with_output, fold[0]), cell.source)
