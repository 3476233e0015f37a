"""Running independent pieces of work on every core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import current_thread
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_NAME = "dissensus-"


def thread_count() -> int:
    """The cores that this process may use, or `NUMBA_NUM_THREADS` where that is set."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1)


@cache
def _pool(workers: int, process: int) -> ThreadPoolExecutor:
    # Keyed by process because a forked child inherits the pool but none of its threads.
    return ThreadPoolExecutor(workers, thread_name_prefix=f"{_NAME}{process}")


def in_threads(work: Callable[[T], R], pieces: Iterable[T]) -> list[R]:
    """`work` on each piece, with results in order. Within `work`, a further call runs in line."""
    pieces = list(pieces)
    if len(pieces) < 2 or thread_count() < 2 or current_thread().name.startswith(_NAME):
        return [work(piece) for piece in pieces]
    return list(_pool(thread_count(), os.getpid()).map(work, pieces))


def spans(length: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `length`.

    >>> spans(5, 3)
    [slice(0, 3, None), slice(3, 5, None)]
    """
    size = max(size, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
