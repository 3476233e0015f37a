"""Work in other processes, which are warm before it comes and can be stopped at any moment.

They are spawned, not forked, so that every system behaves alike.
"""

import gc
import os
import shutil
import signal
import traceback
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import get_context, parent_process
from pathlib import Path
from threading import Lock, Thread
from time import monotonic
from typing import Any, NamedTuple

from dissensus import progress
from dissensus.app.trouble import Trouble, trouble_of
from dissensus.errors import InputError

AT_ONCE = 4
_PULSE = 0.2  # seconds between reports of progress
_LONG = 0.6  # seconds of work, after which another worker is made ready

STOPPED = Trouble("You stopped it. Your files and settings are still here")
_DIED = Trouble(
    "The work ended before it was done, perhaps for lack of memory",
    "Close other programs, and run it again",
)

WarmUp = Callable[[Path], Iterator[object]]


class Progress(NamedTuple):
    label: str = "Working"
    share: float | None = None


@dataclass(eq=False)
class Task:
    """Its `outcome` is what the work returns, or a `Trouble`."""

    work: Callable[[], Any]
    outcome: "Future[Any]" = field(default_factory=Future)
    progress: Progress = field(default_factory=lambda: Progress("Waiting for other work to end"))
    started: float = field(default_factory=monotonic)
    cancelled: bool = False


class Workers:
    """Each task is done once, and found again by its key."""

    def __init__(self, folder: Path, warm_up: WarmUp) -> None:
        self._arguments = folder, warm_up
        self._threads = ThreadPoolExecutor(AT_ONCE)
        self._lock = Lock()
        self._tasks: dict[Hashable, Task] = {}
        self._closed = False
        self._idle = [_Worker(*self._arguments)]

    def task(self, key: Hashable, work: Callable[[], Any]) -> Task:
        if key not in self._tasks:
            task = self._tasks[key] = Task(work, cancelled=self._closed)
            if self._closed:
                task.outcome.set_result(STOPPED)
            else:
                self._threads.submit(self._attend, task)
        return self._tasks[key]

    def cancel(self, task: Task) -> None:
        with self._lock:
            task.cancelled = True
            if not task.outcome.done():
                task.outcome.set_result(STOPPED)

    def forget(self, task: Task) -> None:
        """So that it is done again when it is next asked for."""
        self._tasks = {key: each for key, each in self._tasks.items() if each is not task}

    def close(self) -> None:
        self._closed = True
        for task in self._tasks.values():
            self.cancel(task)
        self._threads.shutdown()
        while self._idle:
            self._idle.pop().stop()

    def _attend(self, task: Task) -> None:
        if task.cancelled:
            return
        task.progress = Progress()
        try:
            outcome = self._perform(task)
        except Exception:  # as when no process can be started: nothing must wait for ever
            outcome = _fault()
        with self._lock:
            if not task.outcome.done():
                task.outcome.set_result(outcome)
        self._keep_one_ready()

    def _perform(self, task: Task) -> object:
        with self._lock:
            self._idle = [each for each in self._idle if each.process.is_alive()]
            worker = self._idle.pop() if self._idle else _Worker(*self._arguments)
        with suppress(EOFError, OSError):
            worker.pipe.send(task.work)
            while not task.cancelled:
                if worker.pipe.poll(_PULSE / 4):
                    if not isinstance(message := worker.pipe.recv(), Progress):
                        with self._lock:
                            self._idle.append(worker)
                        return message
                    task.progress = message
                if monotonic() - task.started > _LONG:
                    self._keep_one_ready()
        worker.stop()
        return _DIED

    def _keep_one_ready(self) -> None:
        with self._lock:
            if not self._idle and not self._closed:
                self._idle.append(_Worker(*self._arguments))


class _Worker:
    def __init__(self, folder: Path, warm_up: WarmUp) -> None:
        spawn = get_context("spawn")
        self.pipe, theirs = spawn.Pipe()
        self.process = spawn.Process(target=_serve, args=(theirs, folder, warm_up), daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Any, folder: Path, warm_up: WarmUp) -> None:
    """A worker's life. Ctrl-C reaches the whole group of processes, and is the app's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    busy, sending = Lock(), Lock()
    Thread(target=_watch, args=(pipe, folder, busy, sending), daemon=True).start()
    with suppress(EOFError, OSError):
        for _ in warm_up(folder):
            if pipe.poll():
                break
        gc.freeze()
        while True:
            work = pipe.recv()
            with busy:
                outcome = _outcome_of(work)
            with sending:
                pipe.send(outcome)
    _leave(folder)


def _outcome_of(work: Callable[[], object]) -> object:
    try:
        return work()
    except InputError as error:
        return trouble_of(error, ())
    except MemoryError:
        return Trouble("There is not enough memory for this", "Close other programs, and try again")
    except Exception:
        return _fault()


def _fault() -> Trouble:
    cause = "dissensus ran into a fault of its own"
    return Trouble(
        cause, "Please report it, with the details below", details=traceback.format_exc()
    )


def _watch(pipe: Any, folder: Path, busy: Lock, sending: Lock) -> None:
    """Report progress for as long as the app lives."""
    app = parent_process()
    while app and app.is_alive():
        app.join(_PULSE)
        with sending, suppress(OSError):
            if busy.locked() and (tasks := list(progress.running)):
                shown = next((task for task in tasks if task.total), tasks[-1])
                share = min(shown.done / shown.total, 1) if shown.total else None
                pipe.send(Progress(shown.label, share and float(share)))
    _leave(folder)


def _leave(folder: Path) -> None:
    """The app stops its workers before it ends. So it was killed, and has left the votes behind."""
    if (app := parent_process()) is not None:
        app.join()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)
