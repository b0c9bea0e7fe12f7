"""Follow an outline's pointers, such as `@figure 6 pursuit_steps`, into the stored notebooks.

A pointer names a chapter and quotes a piece of what it wants. It must match exactly one thing, so
it survives rewording and reordering, and fails rather than show something else.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.exam.bank import read_kinds

CLICK = "\n\n. . .\n\n"
DISPLAY = re.compile(r"\$\$(.+?)\$\$", re.DOTALL)
TAG = re.compile(r"[.,]?\s*\\tag\{(.+?)\}")
TABLE = re.compile(r"(?:^\|.*\n?)+", re.MULTILINE)
HTML_TABLE = re.compile("<table.*</table>", re.DOTALL)
SERIES_FOOTER = re.compile(r"^(Name: .*)?dtype: \w+$", re.MULTILINE)
CHOICE = re.compile(r'<details class="choice"><summary>(.+?)</summary>(.+?)</details>', re.DOTALL)
PRACTICE_SEED = 0

Candidates = Iterable[tuple[str, str]]  # the text in which a quotation is sought, and what is shown


class Stale(ValueError):
    """A pointer does not match exactly one thing."""


def only(candidates: Candidates, quotation: str) -> str:
    """Return the candidate that holds the quotation. A final `#2` picks the second of several."""
    quotation, _, place = quotation.partition(" #")
    found = [shown for text, shown in candidates if quotation in " ".join(text.split())]
    if place.isdigit() and 1 <= int(place) <= len(found):
        return found[int(place) - 1]
    if place or len(found) != 1:
        raise Stale(f"it matches {len(found)} things in the chapter")
    return found[0]


def listing(text: str) -> str:
    """Show code or printed text, in letters as large as its longest line allows."""
    width = max(map(len, text.split("\n")))
    return f'<pre style="--width: {width}"><code>{escape(text.rstrip())}</code></pre>'


class Chapter:
    """What slides can show of one notebook. Each public method returns Markdown."""

    def __init__(self, path: Path) -> None:
        cells = nbformat.read(path, 4).cells
        self._cells = [cell for cell in cells if cell.cell_type == "code"]
        prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        self._prose = re.sub(r"\[([^\[\]]+)\]\([^)\s]+\)", r"\1", prose)  # links would be dead

    def _outputs(self) -> Iterator[tuple[str, NotebookNode]]:
        for cell in self._cells:
            for output in cell.outputs:
                if not output.get("metadata", {}).get("repeats_alt"):
                    yield cell.source, output

    def figure(self, quotation: str) -> str:
        """A stored picture, by a piece of its cell's code, such as the drawing function's name."""
        pictures = []
        for code, output in self._outputs():
            if png := output.get("data", {}).get("image/png"):
                alt = escape(output.metadata.get("image/png", {}).get("alt", ""))
                address = f"data:image/png;base64,{png.strip()}"
                pictures.append((code, f'<figure><img src="{address}" alt="{alt}"></figure>'))
        return only(pictures, quotation)

    def output(self, quotation: str) -> str:
        """The last table or text that a cell showed, by a piece of its code."""
        shown: dict[str, str] = {}
        for code, output in self._outputs():
            data = output.get("data", {})
            if table := HTML_TABLE.search(data.get("text/html", "")):
                shown[code] = table[0]
            elif output.get("name") == "stdout" or output.output_type == "execute_result":
                text = SERIES_FOOTER.sub("", output.get("text") or data["text/plain"])
                shown[code] = listing(text)
        return only(shown.items(), quotation)

    def code(self, name: str) -> str:
        """A function's source, by its name."""
        sources = [
            (f"def {node.name}(", listing(ast.get_source_segment(cell.source, node) or ""))
            for cell in self._cells
            if f"def {name}(" in cell.source
            for node in ast.parse(cell.source).body
            if isinstance(node, ast.FunctionDef)
        ]
        return only(sources, f"def {name}(")

    def equation(self, quotation: str, number: str | None = None) -> str:
        """A displayed formula, by its number if it has one, and by a piece of its LaTeX."""
        formulas = []
        for tex in DISPLAY.findall(self._prose):
            tag = TAG.search(tex)
            if number == (tag and tag[1]):
                label = f"({number})" if number else ""
                bare = escape(" ".join(TAG.sub("", tex).split()).rstrip("., "))
                formulas.append((tex, rf'<div class="math" data-number="{label}">\[{bare}\]</div>'))
        return only(formulas, quotation)

    def table(self, quotation: str) -> str:
        """A table in the prose, by a piece of it."""
        return only(((table, table) for table in TABLE.findall(self._prose)), quotation)

    def text(self, quotation: str) -> str:
        """A paragraph or a list, by a piece of it."""
        return only(((block, block) for block in self._prose.split("\n\n")), quotation)

    def _list_after(self, heading: str) -> str:
        lists = re.findall(rf"{heading}\W*?\n\n(- .+?)(?:\n\n|\Z)", self._prose, re.DOTALL)
        return only(((heading, items) for items in lists), heading)

    def goals(self, _: str) -> str:
        """The list of what the reader will be able to do."""
        return "You will be able to\n\n" + self._list_after("After this chapter you can")

    def recap(self, _: str) -> str:
        """The list of what the reader has learned."""
        return self._list_after("What you learned")

    def question(self, number: str) -> tuple[str, str]:
        """A quick question whose answer comes on a click, and the wrong choices' replies."""
        blocks = re.split(r"^(?=\*\*Q\d|## )", self._prose, flags=re.MULTILINE)
        block = only(((block, block) for block in blocks), f"**Q{number}**")
        shown, replies, answer = [block.partition("<details")[0], '<ol class="choices">'], [], ""
        for letter, (choice, reply) in zip("ABCDEF", CHOICE.findall(block), strict=False):
            verdict, _, reason = reply.strip().partition(".**")
            if verdict == "**Right":
                answer = f"**{letter}.** {reason}"
            else:
                replies.append(f"**Not {letter}.** {reason}")
            shown.append(f"<li>\n\n{choice}\n\n</li>")
        return "\n".join([*shown, "</ol>"]) + CLICK + answer, "\n\n".join(replies)


@cache
def chapter(notebooks: Path, name: str) -> Chapter:
    """Open a chapter by its number, or the hour's notebook by H, the letter of its equations."""
    pattern = "*hour.ipynb" if name == "H" else f"{name:0>2}_*.ipynb"
    if len(paths := list(notebooks.glob(pattern))) != 1:
        raise Stale(f"{len(paths)} notebooks are named {pattern}")
    return Chapter(paths[0])


def practice(name: str, letter: str) -> str:
    """One part of an exam problem, with its worked answer on a click."""
    kind = next((kind for kind in read_kinds() if kind.draw.__name__ == name), None)
    parts = dict(zip("abcd", range(len(kind.parts)), strict=False)) if kind else {}
    if kind is None or letter not in parts:
        raise Stale("the exam has no such problem or part")
    problem = kind.problem(kind.numbers(PRACTICE_SEED))
    part = problem.parts[parts[letter]]
    return f"{problem.given}\n\n{part.ask}{CLICK}{part.key}"


def follow(pointer: str, notebooks: Path) -> tuple[str, str]:
    """Return what a pointer puts on the slide, and what it adds to the notes."""
    what, where, quotation = [*pointer.removeprefix("@").split(maxsplit=2), "", ""][:3]
    if what == "problem":
        return practice(where, quotation), ""
    source = chapter(notebooks, where.partition(".")[0])
    if what == "question":
        return source.question(where)
    if what == "equation":
        return source.equation(quotation, where if "." in where else None), ""
    if what not in ("figure", "output", "code", "table", "text", "goals", "recap"):
        raise Stale(f"there is no pointer @{what}")
    return getattr(source, what)(quotation), ""
