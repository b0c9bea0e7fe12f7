"""Lay out the paper and its key as web pages that print. They hold no script, and fetch nothing."""

import hashlib
import re
from pathlib import Path

from jinja2 import StrictUndefined, Template
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tools.exam.bank import Problem

MINUTES_PER_PROBLEM = 12


def mathml(tex: str, options: dict[str, bool]) -> str:
    """Convert one formula to MathML, which browsers typeset themselves."""
    return convert(tex, display="block" if options["display_mode"] else "inline")


MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=mathml)
FORMULA_AND_PUNCTUATION = re.compile(r'(<span class="math inline">.*?</math>)</span>([.,:;?]*)')


def html(text: str) -> str:
    """Render Markdown, keeping a comma or a full stop on the line of the formula before it."""
    return FORMULA_AND_PUNCTUATION.sub(r"\1\2</span>", MARKDOWN.render(text))


def paper_code(problems: list[Problem]) -> str:
    """Name a paper, so that it can be matched with its key without showing the seed."""
    return hashlib.sha256(repr(problems).encode()).hexdigest()[:6].upper()


def page(problems: list[Problem], command: str | None = None) -> str:
    """Return the paper. Given the command that made it, return its key, which records that."""
    layout = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return Template(layout, undefined=StrictUndefined).render(
        html=html,
        problems=problems,
        command=command,
        code=paper_code(problems),
        marks=sum(part.marks for problem in problems for part in problem.parts),
        minutes=MINUTES_PER_PROBLEM * len(problems),
    )
