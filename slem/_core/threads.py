"""Share work among threads, and keep BLAS from starting its own."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import TypeVar

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from slem._core.matrices import row_blocks
from slem._core.types import Features

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_FEWEST_ROWS_FOR_THREADS = 500  # with fewer, threads mostly wait for Python's global lock
_BLOCK_ENTRIES = 2**20  # of X, in one block of rows to predict
_BLOCK_WIDTHS = (256, 2048)  # X counts as this narrow at least, and this wide at most

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds
_lock = Lock()
_limit = ExitStack()
_n_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread, until the last caller that is inside has left.

    NumPy and SciPy each have a pool whose idle threads spin. On many small products, or beside
    threads of ours, the pools slow each other down more than they help.
    """
    global _n_holders
    with _lock:
        if _n_holders == 0:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _n_holders += 1
    try:
        yield
    finally:
        with _lock:
            _n_holders -= 1
            if _n_holders == 0:
                _limit.close()


def in_threads(
    function: Callable[[_Item], _Result], items: Iterable[_Item], n_jobs: int | None, n_rows: int
) -> list[_Result]:
    """Call a function on each item, where a call works on about `n_rows` rows."""
    items = list(items)
    if n_rows < _FEWEST_ROWS_FOR_THREADS or len(items) < 2 or effective_n_jobs(n_jobs) == 1:
        return list(map(function, items))
    with ThreadPoolExecutor(effective_n_jobs(n_jobs)) as pool:
        return list(pool.map(function, items))


@one_blas_thread()
def in_row_blocks(
    function: Callable[..., tuple[NDArray, ...]], X: Features, *others: NDArray, n_jobs: int | None
) -> list[NDArray]:
    """Call `function(X, *others)` on blocks of their rows, and join each array that it returns."""

    def on_block(rows: slice) -> tuple[NDArray, ...]:
        return function(X[rows], *(other[rows] for other in others))

    n, d = X.shape
    blocks = row_blocks(n, int(np.clip(d, *_BLOCK_WIDTHS)), entries=_BLOCK_ENTRIES)
    parts = in_threads(on_block, blocks, n_jobs, n)
    return [np.concatenate(pieces) for pieces in zip(*parts, strict=True)]
