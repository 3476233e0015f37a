"""From a raw grid of cells to a `Table`: find the header, and clear away what is empty."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.names import composed, key
from dissensus.errors import InputError
from dissensus.readers.tables.table import Table

MAX_TABLE_CELLS = 100_000_000
_HEAD_ROWS = 60
_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")


class Record(NamedTuple):
    line: int
    cells: Sequence[str]


class Body(NamedTuple):
    cells: pl.DataFrame
    lines: NDArray[np.int64]


def check_table_size(name: str, rows: int, columns: int, limit: int = MAX_TABLE_CELLS) -> None:
    if rows * columns > limit:
        cause = f"{rows:,} rows × {columns:,} columns are more than the limit of {limit:,} cells"
        raise InputError(cause, "Keep only the rows and columns that hold votes", name)


def text_schema(width: int) -> dict[str, type[pl.String]]:
    return dict.fromkeys(map(str, range(width)), pl.String)


def reach(cells: Sequence[str]) -> int:
    """How many cells there are up to the last one that holds something."""
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1].strip()), 0)


def split_head(
    name: str, records: Iterable[Record]
) -> tuple[list[Record], Record, Iterator[Record]]:
    """Of the records that hold something: those above the header, the header, and the rest."""
    filled = (record for record in records if any(map(str.strip, record.cells)))
    head = list(islice(filled, _HEAD_ROWS))
    if not head:
        raise InputError("the file is empty", "Give a table with a header and rows", name, 1)
    position = _header_position(head)
    return head[:position], head[position], chain(head[position + 1 :], filled)


def _header_position(head: Sequence[Record]) -> int:
    """Titles, comments and `key,value` lines are narrower than the table below them."""
    widest = max(reach(record.cells) for record in head)
    filled = [sum(bool(cell.strip()) for cell in record.cells) for record in head]
    position = next(
        position
        for position, (_, cells) in enumerate(head)
        if reach(cells) == widest
        or (filled[position] > max(2, widest / 2) and not cells[0].startswith("#"))
        or key(cells[0]) == "respondentid"  # SurveyMonkey's upper header row is mostly blank
    )
    # Numbers straight under a narrower row are a row that is too long, not a header.
    line, cells = head[position]
    if position and head[position - 1].line == line - 1 and any(map(_NUMBER.fullmatch, cells)):
        while position and filled[position - 1] > 1:
            position -= 1
    return position


def body_of(name: str, header: Record, records: Iterable[Record]) -> Body:
    """The records as columns. One that is shorter or longer than the header is an error."""
    width, named = len(header.cells), reach(header.cells)
    lines: list[int] = []
    rows: list[Sequence[str]] = []
    for line, cells in records:
        if len(cells) != width:
            if len(cells) < named or reach(cells) > width:
                raise InputError(
                    f"the header has {named} cells but this row has {len(cells)}",
                    "Give every row one cell per column, empty where there is no answer, "
                    "and put quotes around text that holds the separator",
                    name,
                    line,
                )
            check_table_size(name, len(rows), width)
            cells = [*cells, *[""] * width][:width]
        lines.append(line)
        rows.append(cells)
    frame = pl.DataFrame(rows, text_schema(width), orient="row")
    return Body(frame, np.array(lines, dtype=np.int64))


def table_of(name: str, records: Iterable[Record], separator: str = ",") -> Table:
    above, header, rest = split_head(name, records)
    return tidy_table(name, header, body_of(name, header, rest), above, separator)


def tidy_table(
    name: str,
    header: Record,
    body: Body,
    above: Sequence[Record] = (),
    separator: str = ",",
    *,
    stripped: bool = False,
) -> Table:
    """Strip and compose every cell; drop empty rows, and columns with no title or content."""
    cells = body.cells
    if not stripped:
        cells = cells.select(pl.all().str.strip_chars().replace("", None))
        text = pl.all().str
        accented = cells.select(text.len_bytes().sum() > text.len_chars().sum())
        text = pl.col([column.name for column in accented if column.item()]).str
        cells = cells.with_columns(text.normalize("NFC").str.replace_all("\u00a0", " "))
    titles = tuple(composed(title.strip()) for title in header.cells)
    preamble = tuple(separator.join(row[: reach(row)]) for _, row in above)
    table = Table(name, titles, cells, body.lines, header.line, preamble, separator)
    if not titles:
        raise table.error("the file is empty", "Give a table with a header and rows")
    blanks = cells.null_count().row(0)
    if all(blanks):
        table = table.where(cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series())
    used = [column for column, title in enumerate(titles) if title or blanks[column] < len(cells)]
    return table if len(used) == len(titles) else table.columns(used)
