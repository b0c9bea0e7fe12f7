"""Write an exam paper with fresh numbers, and its worked key."""

import argparse
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from tools.common import ROOT, write_atomically
from tools.exam.bank import choose, read_kinds
from tools.exam.pages import page, paper_code

N_WEEKS = 10
SEED_BITS = 48  # too many seeds for a student to try them all


def parse_weeks(text: str) -> set[int]:
    """Read a list of weeks such as 1-4,7."""
    weeks: set[int] = set()
    for item in text.split(","):
        match = re.fullmatch(r"\s*(\d+)(?:-(\d+))?\s*", item)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= N_WEEKS:
            raise ValueError(
                f"WEEKS must be like 3, 1-4 or 1-4,7, from 1 to {N_WEEKS}, not {text!r}."
            )
        weeks.update(range(first, last + 1))
    return weeks


def main(arguments: Sequence[str] | None = None) -> None:
    """Run `make exam`."""
    parser = argparse.ArgumentParser(prog="python -m tools.exam", description=__doc__)
    parser.add_argument("--seed", type=int, help="draws the problems; by default a random one")
    parser.add_argument("--weeks", default=f"1-{N_WEEKS}", help="such as 1-4,7; by default all")
    parser.add_argument("--problems", type=int, default=10, help="at most so many; by default 10")
    parser.add_argument("--output", type=Path, default=ROOT / "build" / "exam", help="a folder")
    options = parser.parse_args(arguments)
    seed = secrets.randbits(SEED_BITS) if options.seed is None else options.seed
    if seed < 0 or options.problems < 1:
        parser.error("SEED must be 0 or more, and PROBLEMS 1 or more.")
    try:
        weeks = parse_weeks(options.weeks)
    except ValueError as error:
        parser.error(str(error))

    kinds = choose(read_kinds(), weeks, options.problems, seed)
    problems = [kind.problem(kind.numbers(seed)) for kind in kinds]
    command = f"make exam SEED={seed} WEEKS={options.weeks.replace(' ', '')} PROBLEMS={len(kinds)}"
    # A browser may print a page's address, so the seed must stay out of the folder's name.
    folder = options.output / paper_code(problems)
    write_atomically(folder / "paper.html", page(problems))
    write_atomically(folder / "key.html", page(problems, command))
    print(f"{len(problems)} problems. To make them again: {command}")
    print(f"Print {folder / 'paper.html'} and {folder / 'key.html'} from a browser.")


if __name__ == "__main__":
    main()
