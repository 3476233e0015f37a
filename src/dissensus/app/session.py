"""What the app knows while it runs, and how far the work for each screen has come."""

import asyncio
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path
from time import monotonic

from dissensus.app.call import PAGE, Call
from dissensus.app.downloads import Download, compute, downloads_of, write
from dissensus.app.examples import EXAMPLES
from dissensus.app.jobs import JOBS, TITLE
from dissensus.app.plan import Plan
from dissensus.app.trouble import Trouble
from dissensus.app.understanding import Understanding, understand
from dissensus.app.uploads import Upload
from dissensus.app.workers import Task, Workers


@dataclass(frozen=True)
class State:
    """Files are read, a job is run, and a file is written. `task` is the last of them to start."""

    task: Task
    found: Understanding | None = None
    call: Call | None = None
    downloads: Mapping[str, Download] = field(default_factory=dict)
    file: Path | None = None

    @property
    def working(self) -> bool:
        return not self.task.outcome.done()

    @property
    def trouble(self) -> Trouble | None:
        outcome = None if self.working else self.task.outcome.result()
        return outcome if isinstance(outcome, Trouble) else None


class Session:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.workers = Workers(folder, _warm_up)
        self.plans: dict[str, Plan] = {}
        self.drops: dict[int, tuple[Upload, ...]] = {}
        self.numbers = count(1)
        self.recent: dict[Path, tuple[str, Plan]] = {}  # by first file, the last screen shown

    def address(self, plan: Plan) -> str:
        self.plans[key := _digest(plan)] = plan
        return key

    async def state(self, plan: Plan, name: str = PAGE, patience: float = 0) -> State:
        """Start what is next for the file `name`, and wait so many seconds for it all to end."""
        deadline = monotonic() + patience
        for state in self._stages(plan, name):
            if state.working:
                ending = asyncio.wrap_future(state.task.outcome)
                if not (await asyncio.wait([ending], timeout=max(deadline - monotonic(), 0)))[0]:
                    break
            if state.trouble:
                break
        return state

    def _stages(self, plan: Plan, name: str) -> Iterator[State]:
        """Each is taken once the task of the one before has ended well."""
        task = self.workers.task(_digest(plan.reading), partial(understand, plan.reading))
        yield State(task)
        found: Understanding = task.outcome.result()
        if not (plan.job and found.settled):
            yield State(task, found)
            return
        call = Call.of(plan, found)
        kept = self.folder / f"result-{_digest(plan.reading, plan.job, call.python(None))}"
        task = self.workers.task(kept, partial(compute, call, kept))
        yield (state := State(task, found, call, downloads_of(call.job)))
        state = replace(state, downloads=downloads_of(call.job, task.outcome.result()))
        if name not in state.downloads:
            yield state
            return
        path = self.folder / f"file-{_digest(kept, name, title_of(plan))}"
        task = self.workers.task(path, partial(write, call.job, kept, name, title_of(plan), path))
        yield replace(state, task=task)
        yield replace(state, task=task, file=path)


def title_of(plan: Plan) -> str | None:
    title = TITLE.value(plan.entered, {})
    return str(title) if title else None


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:16]


def _warm_up(folder: Path) -> Iterator[None]:
    """Run the examples, which loads what small jobs need and no more. It pauses after each step."""
    kept, page = (folder / f"warm-{os.getpid()}-{part}" for part in ("result", "page"))
    for example in EXAMPLES:
        with suppress(Exception):
            found = understand(plan := example.plan())
            yield
            key = next(key for key, job in JOBS.items() if job.kind == found.kind)
            if found.settled:
                compute(Call.of(replace(plan, job=key), found), kept)
                yield
                write(JOBS[key], kept, PAGE, None, page)
        yield
