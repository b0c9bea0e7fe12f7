"""Share work among threads, and keep BLAS from starting its own."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from threadpoolctl import ThreadpoolController  # scikit-learn requires it

from slem._core.blocks import row_blocks

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds
_lock, _limit, _holders = Lock(), ExitStack(), list[None]()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread, until the last caller that is inside has left.

    NumPy and SciPy each have a pool whose idle threads spin. On many small products, or beside
    threads of ours, the pools slow each other down more than they help.
    """
    with _lock:
        if not _holders:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _holders.append(None)
    try:
        yield
    finally:
        with _lock:
            _holders.pop()
            if not _holders:
                _limit.close()


def in_threads(
    function: Callable[[Any], Any], items: Iterable[Any], n_jobs: int | None, n_rows: int
) -> list[Any]:
    """Call a function on each item. Work on few rows is quicker in one thread, and stays there."""
    items = list(items)
    if n_rows < 500 or len(items) < 2 or (n_threads := effective_n_jobs(n_jobs)) == 1:
        return list(map(function, items))
    with ThreadPoolExecutor(n_threads) as pool:
        return list(pool.map(function, items))


@one_blas_thread()
def in_row_blocks(
    function: Callable[..., Any], X: Any, Y: Any, *options: Any, n_jobs: int | None
) -> list[Any]:
    """Call `function(X, Y, *options)` on blocks of rows, and join each of the arrays it returns."""
    blocks = row_blocks(len(Y), min(max(X.shape[1], 256), 2048), entries=2**20)
    parts = in_threads(lambda rows: function(X[rows], Y[rows], *options), blocks, n_jobs, len(Y))
    return [np.concatenate(pieces) for pieces in zip(*parts, strict=True)]
