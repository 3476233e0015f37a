"""Optional dependencies, and what to tell a user who lacks them."""

from collections.abc import Iterator
from contextlib import contextmanager

from dissensus.errors import InputError


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs the extra."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{feature} needs the extra {extra!r} ({error})",
            f'Run pip install ".[{extra}]" in your copy of dissensus',
        ) from error
