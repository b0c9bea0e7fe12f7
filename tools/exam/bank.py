"""Read the kinds of problem, and choose those of one paper."""

import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml

from tools.exam.draws import Numbers, suitable
from tools.exam.wording import fill


class Part(NamedTuple):
    """One question within a problem, and its worked answer."""

    marks: int
    ask: str
    key: str


class Problem(NamedTuple):
    """A kind of problem with its numbers filled in. The texts are Markdown."""

    title: str
    chapter: int
    given: str
    parts: list[Part]


@dataclass(frozen=True)
class Kind:
    """A function that draws numbers, with its entry in the YAML file."""

    draw: Callable[[np.random.Generator], Numbers]
    title: str
    week: int
    chapter: int
    given: str
    parts: list[dict[str, Any]]

    def numbers(self, seed: int) -> Numbers:
        """Draw from a stream of this kind's own, so that no other kind changes its numbers."""
        stream = zlib.crc32(self.draw.__name__.encode())
        return suitable(self.draw, np.random.default_rng([seed, stream]))

    def problem(self, numbers: Numbers) -> Problem:
        """Put the numbers into the wording."""
        parts = [
            Part(part["marks"], fill(part["ask"], numbers), fill(part["key"], numbers))
            for part in self.parts
        ]
        return Problem(self.title, self.chapter, fill(self.given, numbers), parts)


@cache
def read_kinds() -> list[Kind]:
    """Return every kind of problem, in the order of the course."""
    kinds = []
    for path in Path(__file__).with_name("problems").glob("*.yaml"):
        module = import_module(f"tools.exam.problems.{path.stem}")
        entries = yaml.safe_load(path.read_text(encoding="utf-8"))
        kinds += [Kind(getattr(module, name), **entry) for name, entry in entries.items()]
    return sorted(kinds, key=lambda kind: kind.chapter)


def choose(kinds: list[Kind], weeks: Collection[int], count: int, seed: int) -> list[Kind]:
    """Choose at most `count` different kinds, spread over the weeks as evenly as they allow."""
    rng = np.random.default_rng(seed)
    shuffled = [kinds[i] for i in rng.permutation(len(kinds))]
    by_week = [[k for k in shuffled if k.week == week] for week in rng.permutation(sorted(weeks))]
    in_turn = [kind for kind in chain.from_iterable(zip_longest(*by_week)) if kind]
    return sorted(in_turn[:count], key=kinds.index)
