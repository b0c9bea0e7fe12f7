"""Check a reader's answer to an exercise, and name the likely mistake.

The checks of chapter 3 are in `chapter_03.py`, where `exercise_2` checks exercise 3.2.
"""

from collections.abc import Iterable
from importlib import import_module
from textwrap import fill
from typing import Any

import numpy as np

LINE_WIDTH = 88


class Mistake(Exception):
    """The answer is wrong. The message gives advice, and may go on to show values."""


def same(got: Any, wanted: Any, tolerance: float = 1e-8) -> bool:
    """Tell whether two numbers, strings or arrays have one shape and the same values."""
    try:
        got, wanted = np.asarray(got), np.asarray(wanted)
        if wanted.dtype.kind != "f":
            return np.array_equal(got, wanted)
        return got.shape == wanted.shape and np.allclose(got.astype(float), wanted, atol=tolerance)
    except (TypeError, ValueError):
        return False


def require(holds: Any, advice: str) -> None:
    """Reject the answer with `advice` unless a condition holds."""
    if not holds:
        raise Mistake(advice)


def expect(
    what: str,
    got: Any,
    wanted: Any,
    advice: str,
    mistakes: Iterable[tuple[Any, str]] = (),
    *,
    tolerance: float = 1e-8,
    reveal: bool = True,
) -> None:
    """Reject the answer unless `got` is `wanted`.

    `mistakes` pairs wrong results with their causes, and `advice` is for any other wrong result.
    Where the wanted value is itself the answer, `reveal=False` keeps it out of the message.
    """
    if same(got, wanted, tolerance):
        return
    if got is None:
        advice = "The result is None. Is a `return` missing?"
    advice = next((cause for wrong, cause in mistakes if same(got, wrong, tolerance)), advice)
    with np.printoptions(precision=4, suppress=True):
        values = f"should be\n{wanted}\nbut is\n{got}" if reveal else f"is not\n{got}"
    space = "" if what.endswith("\n") else " "
    raise Mistake(f"{advice}\n\n{what}{space}{values}")


def check(name: str, *answers: Any) -> None:
    """Print whether `answers` solve the exercise called `name`, such as "3.2".

    A wrong or missing answer raises no error, so that Run All goes on to the end.
    """
    chapter, number = name.split(".")
    module = "hour" if chapter == "H" else f"chapter_{int(chapter):02}"
    exercise = getattr(import_module(f"exercises.{module}"), f"exercise_{number}")
    try:
        if any(answer is ... for answer in answers):
            raise NotImplementedError
        exercise(*answers)
    except NotImplementedError:
        print(f"Exercise {name}: not done yet. Fill in this cell, and run it again.")
    except Mistake as mistake:
        advice, gap, values = str(mistake).partition("\n\n")
        print(fill(f"Exercise {name}: not right yet. {advice}", LINE_WIDTH) + gap + values)
    else:
        print(f"Exercise {name}: right.")
