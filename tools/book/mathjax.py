"""Give the book its own MathJax, so that it typesets its formulas without a network."""

from pathlib import Path

from tools.common import ROOT
from tools.npm import MATHJAX, Unavailable, fetch


def local_mathjax(cache: Path = ROOT / ".cache") -> Path | None:
    """Return a folder with MathJax's script and licence, or say why there is none."""
    try:
        return fetch(MATHJAX, cache)
    except Unavailable as reason:
        print(f"{reason} The book will have no slides, and will load MathJax from the web.")
        return None
