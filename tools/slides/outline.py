"""Read a deck's outline: Markdown in which each heading begins a slide."""

import re
from pathlib import Path
from typing import NamedTuple

HEADING = re.compile(r"^(#{1,2}) (.+)\n", re.MULTILINE)
NOTES = re.compile(r"^Notes \((\d+) min\):", re.MULTILINE)


class Slide(NamedTuple):
    """One slide of an outline. A heading with one `#` opens the deck, or a part of it."""

    headline: str
    opens_part: bool
    body: str
    notes: str
    start: int  # in minutes from the start of the class
    minutes: int


def read_outline(path: Path) -> list[Slide]:
    """Return the slides, each with its place in the class's time."""
    before, *pieces = HEADING.split(path.read_text(encoding="utf-8"))
    if before.strip() or not pieces:
        raise ValueError(f"{path.name} must begin with its title, as in '# Week 1'.")
    slides, start = [], 0
    for level, headline, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if len(parts := NOTES.split(text)) != 3:
            raise ValueError(
                f"{path.name}, slide {headline!r}: needs one line 'Notes (2 min): ...'."
            )
        body, minutes, notes = parts
        slides.append(Slide(headline, level == "#", body, notes, start, int(minutes)))
        start += int(minutes)
    return slides
