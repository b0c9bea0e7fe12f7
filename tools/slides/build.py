"""Turn each outline into one HTML file that holds its pictures, reveal.js and MathJax."""

import re
from html import escape
from pathlib import Path

from jinja2 import StrictUndefined, Template
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tools.common import ROOT, write_atomically
from tools.npm import MATHJAX, REVEAL, fetch
from tools.slides.outline import Slide, read_outline
from tools.slides.pointers import Stale, follow

HERE = Path(__file__).parent
CLICK = re.compile(r"^\. \. \.$", re.MULTILINE)


def for_mathjax(tex: str, options: dict[str, bool]) -> str:
    """Put a formula between the delimiters that MathJax looks for."""
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=for_mathjax)
FORMULA_AND_PUNCTUATION = re.compile(r'(<span class="math inline">[^<]*)</span>([.,:;?)]*)')


def html(text: str) -> str:
    """Render Markdown, keeping a comma or a full stop on the line of the formula before it."""
    return FORMULA_AND_PUNCTUATION.sub(r"\1\2</span>", MARKDOWN.render(text))


def filled(outline: Path, notebooks: Path) -> list[Slide]:
    """Return an outline's slides with their pointers followed, or name every stale pointer."""
    slides, faults = [], []
    for slide in read_outline(outline):
        body, notes = [], [slide.notes]
        for line in slide.body.splitlines():
            try:
                shown, aside = follow(line, notebooks) if line.startswith("@") else (line, None)
            except Stale as fault:
                faults.append(
                    f"{outline.name}, slide {slide.headline!r}: `{line}` is stale: {fault}."
                )
                continue
            body.append(shown if aside is None else f"\n{shown}\n")
            notes.append(aside or "")
        slides.append(slide._replace(body="\n".join(body), notes="\n\n".join(notes)))
    if faults:
        raise ValueError("\n".join(faults))
    return slides


def text_of(path: Path) -> str:
    """Read a file that goes into every deck."""
    return path.read_text(encoding="utf-8")


def build(output: Path, root: Path = ROOT) -> list[Path]:
    """Write a deck for each outline. If any outline has a fault, name them all and write none."""
    decks, faults = {}, []
    for outline in sorted((root / "notebooks" / "slides").glob("*.md")):
        try:
            decks[output / f"{outline.stem}.html"] = filled(outline, root / "notebooks")
        except ValueError as fault:
            faults.append(str(fault))
    if faults:
        raise ValueError("\n".join([*faults, "Mend these in notebooks/slides/."]))
    reveal, mathjax = fetch(REVEAL), fetch(MATHJAX)
    layout = Template(text_of(HERE / "deck.html"), undefined=StrictUndefined)
    scripts = (
        reveal / "reveal.js",
        reveal / "notes.js",
        HERE / "deck.js",
        mathjax / "tex-svg-full.js",
    )
    shared = {
        "style": text_of(reveal / "reveal.css") + text_of(HERE / "deck.css"),
        "scripts": [text_of(path) for path in scripts],
        "licences": [text_of(folder / "LICENSE") for folder in (reveal, mathjax)],
        "html": html,
        "steps": CLICK.split,
    }
    for path, slides in decks.items():
        write_atomically(path, layout.render(slides=slides, **shared))
    return list(decks)
