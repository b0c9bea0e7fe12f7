"""Work on a few rows at a time, so that memory does not grow with them."""

from collections.abc import Iterator


def row_blocks(n_rows: int, width: int, entries: int = 2**21) -> Iterator[slice]:
    """Cut rows into blocks that hold about `entries` numbers each."""
    step = max(1, entries // max(1, width))
    return (slice(start, start + step) for start in range(0, n_rows, step))
