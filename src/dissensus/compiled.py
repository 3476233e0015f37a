"""Compiling hot loops. Importing this loads Numba, so import kernels only where they pay."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from dissensus import progress

F = TypeVar("F", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached on disk and free of the GIL so that `threads.in_threads` can run it."""

    def compiled(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, nogil=True, **options)(function))
        except RuntimeError:
            # No folder is writable. A shared temporary one will not do: the cache is unpickled.
            _compilation.label = "Compiling for this machine (set NUMBA_CACHE_DIR to do so once)"
            return cast(F, numba.njit(nogil=True, **options)(function))

    return compiled


class _CompilationProgress(event.Listener):  # type: ignore[misc]
    """Shows one task from the start of the outermost compilation to its end."""

    def __init__(self) -> None:
        self.label = "Compiling for this machine (first run only)"
        self._depth = 0
        self._tasks = ExitStack()

    def on_start(self, _: object) -> None:
        if self._depth == 0:
            self._tasks.enter_context(progress.task(self.label))
        self._depth += 1

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._tasks.close()


_compilation = _CompilationProgress()
event.register("numba:compile", _compilation)
