"""Data sets: two bundled tables and a generator.

Hand-written plumbing, not exported from a chapter.
"""

from slem.datasets._bundled import load_adult, load_penguins
from slem.datasets._synthetic import make_mdc

__all__ = ["load_adult", "load_penguins", "make_mdc"]
