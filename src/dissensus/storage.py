"""Keeping things on disk: whole or not at all, as strict JSON, or in the cache."""

import json
import math
import os
import shutil
import signal
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from threading import current_thread, main_thread
from typing import BinaryIO

import numpy as np

from dissensus.errors import InputError

_PLAIN = frozenset({str, int, bool, type(None)})
_encode = json.JSONEncoder(allow_nan=False).encode
_unfinished: set[Path] = set()


@contextmanager
def atomic(path: Path) -> Iterator[BinaryIO]:
    """Give a scratch file beside `path`, which takes its place once the block has succeeded."""
    with _replacing(path) as (scratch, target):
        # A private file must not be readable while its successor is being written.
        scratch.touch(0o600 if target.exists() else 0o666)
        with scratch.open("wb") as file:
            yield file


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """The same for a folder, which may exist if it is empty."""
    with _replacing(path) as (scratch, target):
        scratch.mkdir(0o700 if target.exists() else 0o777)
        yield scratch


@contextmanager
def _replacing(path: Path) -> Iterator[tuple[Path, Path]]:
    target = path.resolve()
    scratch = target.with_name(f".{target.name[:100]}.{os.getpid()}.partial")
    try:
        with _removed_at_the_end(scratch):
            yield scratch, target
            if target.exists():
                shutil.copymode(target, scratch)
            if target.is_dir() and scratch.is_dir():
                target.rmdir()  # Windows renames nothing onto a folder
            scratch.replace(target)
    except OSError as error:
        raise unwritable(path, error) from error


def unwritable(path: Path | str, error: OSError) -> InputError:
    cause = f"cannot be written ({error.strerror or error})"
    return InputError(cause, "Make room for it, or choose another path", str(path))


@contextmanager
def _removed_at_the_end(scratch: Path) -> Iterator[None]:
    """Also if the process is told to terminate, which would skip every `finally`."""
    ours = current_thread() is main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    if ours:
        signal.signal(signal.SIGTERM, _terminate)
    _unfinished.add(scratch)
    try:
        yield
    finally:
        _remove(scratch)
        _unfinished.discard(scratch)
        if ours:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _terminate(number: int, _: object) -> None:
    for scratch in list(_unfinished):
        _remove(scratch)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _remove(scratch: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(scratch) if scratch.is_dir() else scratch.unlink()


def json_text(document: object) -> str:
    """Strict JSON in ASCII, so that it survives any terminal and locale.

    It takes built-in types. A record in a list gets one line: indenting it too would take
    Python's slow encoder, and longer than many an analysis.

    >>> print(json_text({"top": ["a"], "items": [{"id": "a", "rank": 1}]}))
    {
      "top": ["a"],
      "items": [
        {"id": "a", "rank": 1}
      ]
    }
    """
    return _indented(document, "\n")


def _indented(value: object, margin: str) -> str:
    inner = margin + "  "
    if isinstance(value, dict) and value:
        lines = (f"{_encode(key)}: {_indented(item, inner)}" for key, item in value.items())
        return "{" + inner + f",{inner}".join(lines) + margin + "}"
    if isinstance(value, list) and value and isinstance(value[0], dict | list):
        return "[" + inner + f",{inner}".join(map(_encode, value)) + margin + "]"
    return _encode(value)


def jsonable(value: object) -> object:
    """Built-in types only, with `None` for a figure that is not finite."""
    match value:
        case dict() | Mapping():  # the first is quicker to tell
            return {
                str(key): item
                if (kind := type(item)) in _PLAIN or (kind is float and math.isfinite(item))
                else jsonable(item)
                for key, item in value.items()
            }
        case str():
            return str(value)
        case int() | None:
            return value
        case np.ndarray() | np.generic():
            return jsonable(value.tolist())
        case float() | Fraction():
            return float(value) if math.isfinite(value) else None
        case Iterable():
            return [item if type(item) in _PLAIN else jsonable(item) for item in value]
    raise TypeError(f"{type(value).__name__} has no JSON form")


def cache_folder() -> Path:
    """`DISSENSUS_CACHE`, or else the user's own cache folder."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("DISSENSUS_CACHE") or user_cache_path("dissensus"))
