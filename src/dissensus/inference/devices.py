"""Where PyTorch computes. Importing this loads PyTorch."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from dissensus.errors import InputError
from dissensus.hints import Option


def usable_device(name: str | None) -> str:
    """The device asked for, once it has proved to work; with none asked for, CUDA or the CPU."""
    if name is None:
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # each backend has its own
        cause = f"The device {name!r} cannot be used ({str(error).splitlines()[0]})"
        raise InputError(
            cause, ("Give ", Option("device", "cpu"), ", or a GPU such as cuda:0")
        ) from error
    return name


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads change the order of sums, and training magnifies that into another model."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
