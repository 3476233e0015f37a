"""Keeping things on disk: whole or not at all, as strict JSON, or in the cache."""

import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np

from dissensus.errors import InputError


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a scratch path beside `path`, which takes its place once the block has succeeded."""
    target = path.resolve()
    scratch = target.with_name(f".{target.stem}.{os.getpid()}.partial{target.suffix}")
    try:
        yield scratch
        scratch.replace(target)
    except OSError as error:
        raise InputError(
            f"cannot be written ({error.strerror})", "Choose another path", str(path)
        ) from error
    finally:
        scratch.unlink(missing_ok=True)


def json_text(document: object) -> str:
    """Strict JSON in ASCII, so that it survives any terminal and locale."""
    return json.dumps(jsonable(document), indent=2, allow_nan=False)


def jsonable(value: object) -> object:
    """Built-in types only, with `None` for a figure that is not finite."""
    match value:
        case str() | int() | None:
            return value
        case np.ndarray() | np.generic():
            return jsonable(value.tolist())
        case float() | Fraction():
            return float(value) if math.isfinite(value) else None
        case Mapping():
            return {str(key): jsonable(item) for key, item in value.items()}
        case Iterable():
            return [jsonable(item) for item in value]
    raise TypeError(f"{type(value).__name__} has no JSON form")


def cache_folder() -> Path:
    """`DISSENSUS_CACHE`, or else the user's own cache folder."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("DISSENSUS_CACHE") or user_cache_path("dissensus"))
