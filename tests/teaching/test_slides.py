"""Pointers find the right thing or fail, and a real browser shows and prints every deck."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.chromium import browser_page, needs_chromium
from tools.common import ROOT
from tools.slides.build import build
from tools.slides.outline import read_outline
from tools.slides.pointers import Stale, follow

OUTLINES = sorted((ROOT / "notebooks" / "slides").glob("*.md"))
FAULTS = Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8")
PROSE = r"""
$$ a = b . \tag{3.1} $$ and $$ c < d , \tag{3.2} $$ and $$ c = e $$

See [the glossary](glossary.md#code).

**Q3.1** Which?

<details class="choice"><summary>This</summary>

**Wrong.** Too small.

</details>

<details class="choice"><summary>That</summary>

**Right.** Just so.

</details>

## Exercises
"""
needs_npm = pytest.mark.skipif(shutil.which("npm") is None, reason="npm is not on PATH")
each_outline = pytest.mark.parametrize("outline", OUTLINES, ids=lambda path: path.stem)


@pytest.fixture
def notebooks(tmp_path):
    """A course of one small chapter."""
    drawings = {"draw.bars(1)": "AAAA", "draw.bars(2)": "BBBB", "draw.line()": "CCCC"}
    cells = [
        new_code_cell(code, outputs=[new_output("display_data", {"image/png": png})])
        for code, png in drawings.items()
    ]
    folder = tmp_path / "notebooks"
    (folder / "slides").mkdir(parents=True)
    nbformat.write(new_notebook(cells=[*cells, new_markdown_cell(PROSE)]), folder / "03_x.ipynb")
    return folder


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    return {path.stem: path for path in build(tmp_path_factory.mktemp("slides"))}


@pytest.fixture(scope="module")
def page():
    with browser_page() as page:  # which has no network
        page.set_viewport_size({"width": 1280, "height": 720})
        yield page


def show(page, deck, query=""):
    page.goto(deck.as_uri() + query)
    page.wait_for_selector(".reveal.ready")


@pytest.mark.parametrize(
    ("pointer", "wanted"),
    [
        ("@figure 3 draw.line", "CCCC"),
        ("@figure 3 draw.bars #2", "BBBB"),
        ("@equation 3.2 c <", r'"(3.2)">\[c &lt; d\]'),
        ("@equation 3 c", r'"">\[c = e\]'),
        ("@text 3 the glossary", "See the glossary."),
    ],
)
def test_a_pointer_finds_what_it_quotes(notebooks, pointer, wanted):
    assert wanted in follow(pointer, notebooks)[0]


@pytest.mark.parametrize(
    "pointer",
    [
        "@figure 3 draw.renamed",
        "@figure 3 draw.bars",  # two figures
        "@figure 3 draw.bars #3",
        "@figure 4 draw.line",
        "@equation 3.1 c <",  # renumbered
        "@question 3.2",
        "@goals 3",
        "@picture 3 draw.line",
        "@problem three_metrics z",
    ],
)
def test_a_pointer_that_does_not_match_one_thing_is_stale(notebooks, pointer):
    with pytest.raises(Stale):
        follow(pointer, notebooks)


def test_a_question_keeps_its_answer_for_the_next_click_and_the_wrong_replies_for_the_notes(
    notebooks,
):
    shown, notes = follow("@question 3.1", notebooks)
    before, after = shown.split(". . .")
    assert "This" in before and "That" in before and "Just so" not in before
    assert after.split() == ["**B.**", "Just", "so."]
    assert notes.split() == ["**Not", "A.**", "Too", "small."]


def test_the_build_names_every_stale_pointer_and_writes_nothing(notebooks, tmp_path):
    outline = (
        "# Title\n@figure 3 gone\nNotes (1 min): a\n## Next\n@question 3.9\nNotes (1 min): b\n"
    )
    (notebooks / "slides" / "week_01.md").write_text(outline)
    with pytest.raises(
        ValueError, match=r"week_01.md, slide 'Title': `@figure 3 gone`.*\n.*'Next'"
    ):
        build(tmp_path / "built", tmp_path)
    assert not (tmp_path / "built").exists()


@each_outline
def test_the_timed_plan_fills_the_class(outline):
    minutes = sum(slide.minutes for slide in read_outline(outline))
    assert minutes == (60 if outline.stem == "hour" else 90)


@needs_chromium
@needs_npm
@each_outline
def test_no_slide_is_clipped_or_shows_raw_latex(page, decks, outline):
    show(page, decks[outline.stem])
    assert page.evaluate(FAULTS) == []


@needs_chromium
@needs_npm
def test_the_browser_check_sees_clipping_and_raw_latex(page, notebooks, tmp_path):
    bodies = {"Long": "line\n\n" * 30, "Raw": "$x", "Unknown": r"$\nonsense$", "Fine": "$x$"}
    outline = "".join(f"## {name}\n{body}\n\nNotes (1 min): a\n" for name, body in bodies.items())
    (notebooks / "slides" / "deck.md").write_text(outline)
    show(page, *build(tmp_path / "built", tmp_path))
    assert {fault.split()[1] for fault in page.evaluate(FAULTS)} == {"Long:", "Raw:", "Unknown:"}


@needs_chromium
@needs_npm
def test_a_lecturer_can_click_through_open_the_notes_and_print(page, decks):
    slides = read_outline(ROOT / "notebooks" / "slides" / "hour.md")
    asking = next(number for number, slide in enumerate(slides) if ". . ." in slide.body)
    show(page, decks["hour"], f"#/{asking}")
    answer = page.locator("section.present .fragment")
    assert not answer.is_visible()
    page.keyboard.press("Space")
    answer.wait_for()

    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.get_by_text(f"Minute {slides[asking].start} to").wait_for()
    opened.value.close()

    show(page, decks["hour"], "?print-pdf")
    page.wait_for_selector(".pdf-page")
    pages = re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))
    assert len(pages) == len(slides)
