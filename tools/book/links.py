"""Make the links that were written for the checkout hold in the book."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote

from tools.common import write_atomically
from tools.grading.masters import student_versions

LINK = re.compile(r"\[([^\[\]]*)\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?[^)]*\)")


def _anchor(heading: str) -> str:
    """Name a heading as GitHub does, and so MyST: lower case, hyphens, and no punctuation."""
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def with_linked_files(text: str, page: Path, root: Path, stage: Path) -> str:
    """Copy the pictures and files that a page links to. A link to a folder becomes plain text.

    JupyterLab's names for headings, such as `#Where-it-fails`, become the book's. A link to
    the reader's copy of an assignment becomes a download of its student version, and one to a
    deck's outline opens the deck.
    """

    def follow(link: re.Match[str]) -> str:
        target = (page.parent / unquote(link[2])).resolve() if link[2] else page
        if not target.is_relative_to(root):
            return link[0]
        if target.parent.name == "my_assignments":
            write_atomically(stage / "static" / target.name, student_versions()[target.name])
            return f'<a href="../_static/{target.name}" download>{link[1]}</a>'
        if target.parent.name == "slides":
            deck = f'<a href="../_static/slides/{target.stem}.html">{link[1]}</a>'
            return deck if (stage / "static" / "slides").exists() else link[1]
        if target.is_dir():
            return link[1]
        if target.suffix in (".md", ".ipynb") and link[3]:
            return f"[{link[1]}]({link[2]}#{_anchor(unquote(link[3]))})"
        if target.is_file() and target.suffix not in (".md", ".ipynb"):
            copy = stage / target.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(target, copy)
        return link[0]

    return LINK.sub(follow, text)
