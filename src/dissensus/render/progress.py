"""Progress and notices on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from shutil import get_terminal_size
from threading import Event, Thread
from time import monotonic

from dissensus import progress
from dissensus.wording import percent, printable

_QUIET_SECONDS = 1.5
_SECONDS_BETWEEN_LOG_LINES = 4
_BAR_WIDTH = 16
_ERASE_LINE = "\r\x1b[2K"


@contextmanager
def show_progress() -> Iterator[None]:
    """Within this block, print notices and the progress of work that takes a while."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_NoticeFormatter())
    level = progress.log.level
    progress.log.addHandler(handler)
    progress.log.setLevel(logging.INFO)
    finished = Event()
    watcher = Thread(target=_watch, args=(finished,), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
        progress.log.removeHandler(handler)
        progress.log.setLevel(level)


class _NoticeFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return (_ERASE_LINE if sys.stderr.isatty() else "") + printable(record.getMessage())


def _watch(finished: Event) -> None:
    """Redraw one line on a terminal; elsewhere add a line now and then."""
    live = sys.stderr.isatty()
    if finished.wait(_QUIET_SECONDS):
        return
    logged = -float("inf")
    while True:
        tasks = list(progress.running)
        if live:
            sys.stderr.write(
                _ERASE_LINE + _line(tasks, bar=True)[: get_terminal_size().columns - 1]
            )
        elif tasks and monotonic() - logged > _SECONDS_BETWEEN_LOG_LINES:
            sys.stderr.write(_line(tasks, bar=False) + "\n")
            logged = monotonic()
        sys.stderr.flush()
        if finished.wait(0.1):
            break
    if live:
        sys.stderr.write(_ERASE_LINE)


def _line(tasks: list[progress.Task], *, bar: bool) -> str:
    """The outermost task that knows its length, and what is going on inside it."""
    if not tasks:
        return ""
    outer = next((task for task in tasks if task.total), tasks[-1])
    text = printable(outer.label)
    if outer.total:
        share = min(outer.done / outer.total, 1)
        drawn = ("━" * round(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, "·") + " " if bar else ""
        text += f" {drawn}{percent(share)}"
    inner = "" if tasks[-1] is outer else f" ({printable(tasks[-1].label)})"
    return f"{text}, {monotonic() - tasks[0].started:.0f} s{inner}"
