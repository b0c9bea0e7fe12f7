"""Collect a fold's warnings and time it, while others run on other threads.

`warnings.catch_warnings` acts on the whole process. So the first fold to start enters it, the last
to finish leaves it, and in between each warning goes to the fold on the thread that raised it.
"""

import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any


@dataclass
class _Fold:
    messages: list[str] = field(default_factory=list)
    alone: bool = True


_lock = threading.Lock()
_running: list[tuple[int, _Fold]] = []  # with their threads, in the order in which they began
_catcher = ExitStack()


def _deliver(show: Any, message: Any, *where: Any) -> None:
    running = list(_running)
    folds = [fold for thread, fold in running if thread == threading.get_ident()]
    if not folds and len(running) == 1:  # raised on a thread that the one model started
        folds = [running[0][1]]
    if folds:
        folds[-1].messages.append(str(message))
    else:
        show(message, *where)


@contextmanager
def watch() -> Iterator[dict[str, Any]]:
    """Yield a dict, which on leaving gets the `seconds`, `cpu_seconds` and `warning` within."""
    fold, seen = _Fold(), dict[str, Any]()
    with _lock:
        if not _running:
            _catcher.enter_context(warnings.catch_warnings())
            warnings.showwarning = partial(_deliver, warnings.showwarning)
        warnings.simplefilter("always")
        _running.append((threading.get_ident(), fold))
        for _, other in _running:
            other.alone &= len(_running) == 1
    start, process, thread = time.perf_counter(), time.process_time(), time.thread_time()
    try:
        yield seen
    finally:
        seen["seconds"] = time.perf_counter() - start
        seen["cpu_seconds"] = (
            time.process_time() - process if fold.alone else time.thread_time() - thread
        )
        seen["warning"] = " | ".join(dict.fromkeys(fold.messages))
        with _lock:
            _running[:] = [entry for entry in _running if entry[1] is not fold]
            if not _running:
                _catcher.close()
