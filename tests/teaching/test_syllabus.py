"""The syllabus fits the chapters, and the exam follows the syllabus."""

import re

import nbformat
import pytest

from tools.common import ROOT
from tools.exam.bank import read_kinds

WORDS_PER_MINUTE, MINUTES_PER_EQUATION = 40, 5  # as docs/teaching.md says
ROW = re.compile(r"^\| \[(\d+)\]\S+ \| (\d+)\D+?(\d*) ?\| ([\d.]+) h \|", re.MULTILINE)
SYLLABUS = {
    int(week): (range(int(first), int(last or first) + 1), float(hours))
    for week, first, last, hours in ROW.findall((ROOT / "docs/teaching.md").read_text("utf-8"))
}
NOTEBOOKS = {int(path.name[:2]): path for path in (ROOT / "notebooks").glob("[0-9]*.ipynb")}


def reading_hours(chapter):
    """The time for a chapter, without its optional sections and its exercises."""
    cells = nbformat.read(NOTEBOOKS[chapter], 4).cells
    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    sections = re.split(r"^(?=##+ )", prose.partition("## Exercises")[0], flags=re.MULTILINE)
    text = "".join(s for s in sections if "optional" not in s.partition("\n")[0].lower())
    words, n_equations = re.subn(r"\$\$.*?\$\$", "", text, flags=re.DOTALL)
    return (len(words.split()) / WORDS_PER_MINUTE + n_equations * MINUTES_PER_EQUATION) / 60


def test_the_weeks_take_every_chapter_once_and_in_order():
    assert [n for chapters, _ in SYLLABUS.values() for n in chapters] == sorted(NOTEBOOKS)


def test_each_week_allows_the_time_that_its_chapters_need():
    allowed = {week: hours for week, (_, hours) in SYLLABUS.items()}
    needed = {week: sum(map(reading_hours, chapters)) for week, (chapters, _) in SYLLABUS.items()}
    assert allowed == pytest.approx(needed, abs=0.5)


def test_an_exam_problem_belongs_to_the_week_of_its_chapter():
    assert [kind.title for kind in read_kinds() if kind.chapter not in SYLLABUS[kind.week][0]] == []
