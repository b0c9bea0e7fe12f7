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


@dataclass(eq=False)
class _Fold:
    thread: int
    messages: list[str] = field(default_factory=list)
    alone: bool = True


_lock = threading.Lock()
_running: list[_Fold] = []  # in the order in which they began
_catcher = ExitStack()


def _deliver(show: Any, message: Any, *where: Any) -> None:
    running = list(_running)
    own = [fold for fold in running if fold.thread == threading.get_ident()]
    if own or len(running) == 1:  # a fold that runs alone also owns the threads that it starts
        (own or running)[-1].messages.append(str(message))
    else:
        show(message, *where)


@contextmanager
def watch() -> Iterator[dict[str, Any]]:
    """Yield a dict, which on leaving gets the `seconds`, `cpu_seconds` and `warning` within."""
    fold, seen = _Fold(threading.get_ident()), dict[str, Any]()
    with _lock:
        if not _running:
            _catcher.enter_context(warnings.catch_warnings())
            warnings.showwarning = partial(_deliver, warnings.showwarning)
        warnings.simplefilter("always")
        _running.append(fold)
        for other in _running:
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
            _running.remove(fold)
            if not _running:
                _catcher.close()
