"""CSV files, in which nothing is something that a spreadsheet would run."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from dissensus.data.names import spreadsheet_text
from dissensus.storage import atomic, jsonable


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write UTF-8 CSV. A figure that cannot be computed is an empty cell."""
    with atomic(path) as scratch, io.TextIOWrapper(scratch, "utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        writer.writerows(map(_cell, row) for row in rows)


def write_frame(path: Path, frame: pl.DataFrame) -> None:
    """The same for a frame whose headers are our own."""
    texts = (column for column in frame if column.dtype == pl.String)
    harmless = (column.map_elements(spreadsheet_text, pl.String) for column in texts)
    with atomic(path) as scratch:
        frame.with_columns(harmless).write_csv(scratch)


def _cell(value: object) -> object:
    return spreadsheet_text(value) if isinstance(value, str) else jsonable(value)
