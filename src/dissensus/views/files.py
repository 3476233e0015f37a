"""Writing results: whole or not at all, and never as something a spreadsheet would run."""

import csv
import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np

from dissensus.errors import InputError

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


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


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula.

    >>> spreadsheet_text("=1+1"), spreadsheet_text("-1")
    ("'=1+1", '-1')
    """
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write UTF-8 CSV. A figure that cannot be computed is an empty cell."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    return spreadsheet_text(value) if isinstance(value, str) else jsonable(value)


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
