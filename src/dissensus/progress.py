"""Long work says how far it has come. Computing code only counts; `render.progress` shows it."""

import logging
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("dissensus")


@dataclass(eq=False, slots=True)
class Task:
    label: str
    total: float | None = None
    done: float = 0
    started: float = field(default_factory=monotonic)


running: list[Task] = []
_muted = ContextVar("muted", default=False)


@contextmanager
def task(label: str, total: float | None = None) -> Iterator[Task]:
    """Mark a stretch of work. The caller raises `done`, and may change `total` or `label`."""
    current = Task(label, total)
    running.append(current)
    try:
        yield current
    finally:
        running.remove(current)


def track(steps: Iterable[T], label: str, total: float | None = None) -> Iterator[T]:
    """Yield the steps of a loop, counting each as it ends."""
    with task(label, len(steps) if isinstance(steps, Sized) else total) as current:
        for step in steps:
            yield step
            current.done += 1


def notice(message: str) -> None:
    """Tell the user something now. The command prints it; the library logs it at INFO."""
    if not _muted.get():
        log.info("%s", message)


@contextmanager
def without_notices() -> Iterator[None]:
    """For work on the side, whose notices would seem to be about the user's result."""
    token = _muted.set(True)
    try:
        yield
    finally:
        _muted.reset(token)
