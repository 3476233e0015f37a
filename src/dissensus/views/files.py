"""CSV files, in which nothing is something that a spreadsheet would run."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from dissensus.data.names import spreadsheet_text
from dissensus.storage import atomic, jsonable


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write UTF-8 CSV. A figure that cannot be computed is an empty cell."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    return spreadsheet_text(value) if isinstance(value, str) else jsonable(value)
