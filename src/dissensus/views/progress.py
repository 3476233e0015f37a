"""Progress and notices on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

from dissensus import progress
from dissensus.wording import percent, printable

_QUIET_SECONDS = 1.5
_SECONDS_BETWEEN_LOG_LINES = 5
_BAR_WIDTH = 24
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
    logged, last_label = -float("inf"), ""
    while True:
        tasks = list(progress.running)
        if live:
            sys.stderr.write(_ERASE_LINE + (_describe(tasks, bar=True) if tasks else ""))
        elif tasks:
            waited = monotonic() - logged
            if waited > (_SECONDS_BETWEEN_LOG_LINES if tasks[-1].label == last_label else 1):
                sys.stderr.write(_describe(tasks, bar=False) + "\n")
                logged, last_label = monotonic(), tasks[-1].label
        sys.stderr.flush()
        if finished.wait(0.1):
            break
    if live:
        sys.stderr.write(_ERASE_LINE)


def _describe(tasks: list[progress.Task], *, bar: bool) -> str:
    """The outermost task that knows its length, unless an inner one has been at work a while."""
    lasting = [task for task in tasks if monotonic() - task.started > 1]
    task = lasting[-1] if lasting else next((task for task in tasks if task.total), tasks[-1])
    label, seconds = printable(task.label)[:44], f"{monotonic() - task.started:.0f} s"
    if not task.total:
        return f"{label}… {seconds}"
    share = min(task.done / task.total, 1)
    drawn = ("━" * round(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, "·") + " " if bar else ""
    return f"{label} {drawn}{percent(share)}, {seconds}"
