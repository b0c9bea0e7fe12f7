"""Data sets: two bundled tables, a generator, and a reader for your own files."""

from slem.datasets._bundled import load_adult, load_penguins
from slem.datasets._load import load
from slem.datasets._synthetic import make_mdc

__all__ = ["load", "load_adult", "load_penguins", "make_mdc"]
