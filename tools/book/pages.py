"""Gather the book's pages in a folder laid out like the checkout, so that their links hold."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import nbformat

from tools.book.chapter import chapter_page
from tools.book.links import with_linked_files
from tools.book.repository import Repository
from tools.chapters import lessons
from tools.common import write_atomically

# The parts of the course, by their first chapter.
PARTS = {"00": "Part one: the paper", "15": "Part two: beyond the paper"}
# The manual's pages in reading order. Any others follow by name, and contributing.md comes last.
MANUAL_ORDER = [
    "api",
    "data",
    "text",
    "tuning",
    "decisions",
    "imputation",
    "evaluation",
    "results",
    "performance",
    "teaching",
    "project",
    "marking",
    "book",
]
TITLES = {"README.md": "Installation and overview", "data/README.md": "Data credits"}

SliderSource = Callable[[Path], list[list]]


def manual_pages(root: Path) -> list[Path]:
    """List the manual's Markdown pages."""
    order = [*MANUAL_ORDER, None, "contributing"]
    docs = sorted(root.glob("docs/*.md"))
    docs.sort(key=lambda page: order.index(page.stem if page.stem in order else None))
    return [
        root / "README.md",
        *docs,
        *root.glob("CHANGELOG.md"),
        *sorted(root.glob("data/**/README.md")),
    ]


def contents(course: list[str], look_up: list[str], manual: list[str]) -> str:
    """Write the sidebar's tables of contents, from the pages' paths in the checkout."""
    hour, *chapters = course
    parts = {"The short way": [hour]}
    for name in chapters:
        first = max(number for number in PARTS if number <= Path(name).name)
        parts.setdefault(PARTS[first], []).append(name)
    parts["Look it up"] = [*look_up, "reference"]
    parts["The manual"] = [
        f"{TITLES[name]} <{name}>" if name in TITLES else name for name in manual
    ]
    return "\n\n".join(
        "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", "", *entries, "```"])
        for caption, entries in parts.items()
    )


def gather(root: Path, stage: Path, repository: Repository | None, sliders: SliderSource) -> None:
    """Write the chapters, the glossary, the manual and the front page to `stage`."""
    course = [script.with_suffix(".ipynb") for script in lessons(root / "notebooks")]
    for path in course:
        if not path.exists():
            raise ValueError(f"{path.name} is missing. Run `make chapters`.")
    with ThreadPoolExecutor(joblib.cpu_count()) as pool:  # each thread waits for a kernel
        for path, outputs in zip(course, pool.map(sliders, course), strict=True):
            page = chapter_page(path, root, stage, repository, outputs)
            write_atomically(stage / path.relative_to(root), nbformat.writes(page))

    look_up, manual = sorted(root.glob("notebooks/*.md")), manual_pages(root)
    for path in [*look_up, *manual]:
        text = with_linked_files(path.read_text(encoding="utf-8"), path, root, stage)
        write_atomically(stage / path.relative_to(root), text)

    names = ([p.relative_to(root).as_posix() for p in part] for part in (course, look_up, manual))
    front = (root / "docs" / "book" / "index.md").read_text(encoding="utf-8")
    parts = [
        with_linked_files(front, root / "index.md", root, stage),
        f"The course's source is at <{repository.address}>." if repository else "",
        contents(*names),
    ]
    write_atomically(stage / "index.md", "\n\n".join(parts))
