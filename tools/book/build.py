"""Gather the pages, run Sphinx on them, and put the site in place."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.book.mathjax import local_mathjax
from tools.book.pages import SliderSource, gather
from tools.book.reference import reference_page
from tools.book.repository import read_repository
from tools.chapters.run import slider_outputs
from tools.common import ROOT, write_atomically
from tools.slides.build import build as build_decks


def build(output: Path, root: Path = ROOT, sliders: SliderSource = slider_outputs) -> None:
    """Build the site and put it in place of `output`. On any warning, leave `output` as it was."""
    root = root.resolve()
    repository = read_repository(root / "pyproject.toml")
    with tempfile.TemporaryDirectory() as scratch:
        stage, site = Path(scratch, "pages"), Path(scratch, "site")
        shutil.copytree(root / "docs" / "book", stage)
        if mathjax := local_mathjax():
            shutil.copytree(mathjax, stage / "static" / "mathjax")
            build_decks(stage / "static" / "slides", root)
        gather(root, stage, repository, sliders)
        write_atomically(stage / "reference.rst", reference_page())
        sphinx = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning", "--doctree-dir"]
        command = [*sphinx, str(Path(scratch, "doctrees")), str(stage), str(site)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            warnings = dict.fromkeys(done.stderr.replace(str(stage), str(root)).splitlines())
            raise ValueError("\n".join([*warnings, "The book was not built."]))
        (site / ".nojekyll").touch()  # or GitHub Pages would hide the folders that begin with _
        if output.exists():
            shutil.rmtree(output)
        shutil.copytree(site, output)
