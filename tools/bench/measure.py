"""Time a call, measure a process's peak memory, and report a figure against its target."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

from slem import make_preprocessor
from slem.datasets import load_adult
from tools.common import peak_gigabytes


class Figure(NamedTuple):
    """One measured figure and the bound that it should keep."""

    what: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        high_enough = self.at_least is None or self.value >= self.at_least
        return high_enough and (self.at_most is None or self.value <= self.at_most)

    def __str__(self) -> str:
        target = ""
        if self.at_least is not None:
            target = f"at least {self.at_least:g}"
        elif self.at_most is not None:
            target = f"at most {self.at_most:g}"
        verdict = "" if self.met else "  MISSED"
        return f"{self.what:<72}{self.value:>8.3g} {self.unit:<3}{target}{verdict}"


def best_seconds(
    *calls: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Time the calls in turn, several times over, and return each one's shortest time."""
    best = [float("inf")] * len(calls)
    for _ in range(repeats):
        for number, call in enumerate(calls):
            start = clock()
            call()
            best[number] = min(best[number], clock() - start)
    return best


def _with_peak(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    return function(*arguments), peak_gigabytes()


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """Call a top-level function in a new process; return its result and the peak memory in GB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, *arguments).result()


def adult_split() -> tuple[Any, Any, Any]:
    """Return Adult's training features and targets, and every tenth row's features to predict."""
    X, Y = load_adult(return_X_y=True)
    train = X.index % 10 != 0
    prepare = make_preprocessor().fit(X[train])
    return prepare.transform(X[train]), Y[train], prepare.transform(X[~train])
