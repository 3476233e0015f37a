"""Running independent pieces of work: in this process, or on the workers of a Dask scheduler."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from dissensus.errors import InputError, needs_extra

T = TypeVar("T")
R = TypeVar("R")

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60


def as_finished(
    work: Callable[[T], R], pieces: Sequence[T], scheduler: str | None = None
) -> Iterator[tuple[int, R | Exception]]:
    """Each piece's position with its result or its failure, in whatever order they finish.

    Dask gives the work of a lost worker to another, so that alone is no failure.
    """
    if scheduler is not None:
        yield from _on_cluster(work, pieces, scheduler)
        return
    for position, piece in enumerate(pieces):
        try:
            outcome: R | Exception = work(piece)
        except Exception as failure:
            outcome = failure
        yield position, outcome


def results(
    work: Callable[[T], R], pieces: Sequence[T], scheduler: str | None = None
) -> Iterator[tuple[int, R]]:
    """As `as_finished`, but the first failure is raised."""
    for position, outcome in as_finished(work, pieces, scheduler):
        if isinstance(outcome, Exception):
            raise outcome
        yield position, outcome


def _on_cluster(
    work: Callable[[T], R], pieces: Sequence[T], scheduler: str
) -> Iterator[tuple[int, R | Exception]]:
    with needs_extra("cluster", "A scheduler"):
        from distributed import Client, as_completed

    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = f"No Dask scheduler answers at {scheduler}"
        raise InputError(cause, "Start one with `dask scheduler`, and give its address") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError as error:
            remedy = f"Start some with `dask worker {scheduler}`"
            raise InputError(f"The scheduler at {scheduler} has no workers", remedy) from error
        waiting = {client.submit(work, piece, pure=False): at for at, piece in enumerate(pieces)}
        for future in as_completed(waiting, loop=client.loop):
            try:
                outcome: R | Exception = future.result()
            except Exception as failure:
                outcome = failure
            future.release()
            yield waiting.pop(future), outcome
