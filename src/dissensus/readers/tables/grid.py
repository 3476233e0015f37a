"""From a raw grid of cells to a `Table`: find the header, and clear away what is empty."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.names import composed, key
from dissensus.errors import InputError
from dissensus.readers.tables.table import ShortRow, Table, plain

MAX_TABLE_CELLS = 100_000_000
_HEAD_ROWS = 60
_UNHEADED_ROWS = 100_000  # in which to find the longest
_CELLS_AT_ONCE = 2**20
FOOTER = re.compile(
    r"(sources?|notes?|totals?( \w+)?|legend|key) ?:|(signed|exported|generated) |[*#]|```"
)
_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")


class Record(NamedTuple):
    line: int
    cells: Sequence[str]


class Body(NamedTuple):
    cells: pl.DataFrame
    lines: NDArray[np.int64]
    short: ShortRow | None = None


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
    name: str, records: Iterable[Record], headed: bool = True
) -> tuple[list[Record], Record, Iterator[Record]]:
    """Of the records that hold something: those above the header, the header, and the rest."""
    filled = (record for record in records if any(map(str.strip, record.cells)))
    head = list(islice(filled, _HEAD_ROWS))
    if not head:
        raise InputError("the file is empty", "Give a table with a header and rows", name, 1)
    if not headed:  # the columns are then called "#1", "#2" and on
        head += islice(filled, _UNHEADED_ROWS)
        start = next((n for n, row in enumerate(head) if not row.cells[0].startswith("#")), 0)
        titles = [f"#{n + 1}" for n in range(max(reach(row.cells) for row in head[start:]))]
        return head[:start], Record(head[start].line - 1, titles), chain(head[start:], filled)
    position = _header_position(head)
    return head[:position], head[position], chain(head[position + 1 :], filled)


def _header_position(head: Sequence[Record]) -> int:
    """Titles, comments and `key,value` lines are narrower than the table below them."""
    widest = max(reach(record.cells) for record in head)
    filled = [len(list(filter(str.strip, record.cells))) for record in head]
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
    """The records as columns. A longer one than the header is an error; a shorter one is padded."""
    width, named = len(header.cells), reach(header.cells)
    lines, short = array("q"), None
    rows: list[Sequence[str]] = []
    parts: list[pl.DataFrame] = []
    for line, cells in records:
        if len(cells) != width:
            if reach(cells) > width:
                raise uneven_row(name, named, ShortRow(line, len(cells)))
            # A lone cell may be a remark below the table, and must not hide a real short row.
            lone = short is not None and len(cells) == 1 and FOOTER.match(plain(cells[0]))
            if len(cells) < (short.cells if short else named) and not lone:
                short = ShortRow(line, len(cells))
            check_table_size(name, len(lines), width)
            cells = [*cells, *[""] * width][:width]
        lines.append(line)
        rows.append(cells)
        if len(rows) * width > _CELLS_AT_ONCE:  # Python's strings take several times the room
            parts.append(pl.DataFrame(rows, text_schema(width), orient="row"))
            rows = []
    parts.append(pl.DataFrame(rows, text_schema(width), orient="row"))
    return Body(pl.concat(parts), np.array(lines, dtype=np.int64), short)


def uneven_row(name: str, width: int, row: ShortRow) -> InputError:
    return InputError(
        f"the header has {width} cells but this row has {row.cells}",
        "Give every row one cell per column, empty where there is no answer, "
        "and put quotes around text that holds the separator",
        name,
        row.line,
    )


def even(table: Table) -> Table:
    """For a reader that has no way to tell whether a short row is harmless."""
    if table.short:
        raise uneven_row(table.name, reach(table.titles), table.short)
    return table


def table_of(name: str, records: Iterable[Record], headed: bool = True) -> Table:
    above, header, rest = split_head(name, records, headed)
    return tidy_table(name, header, body_of(name, header, rest), above)


def _stripped(cells: pl.DataFrame) -> pl.DataFrame:
    if cells.width > max(100, rows := cells.height):  # where a step for each column takes long
        flat = _stripped(pl.concat(cells.get_columns(), rechunk=True).to_frame()).to_series()
        return pl.DataFrame(
            {name: flat.slice(n * rows, rows) for n, name in enumerate(cells.columns)}
        )
    cells = cells.select(pl.all().str.strip_chars().replace("", None))
    text = pl.all().str
    accented = cells.select(text.len_bytes().sum() > text.len_chars().sum())
    text = pl.col([column.name for column in accented if column.item()]).str
    return cells.with_columns(text.normalize("NFC").str.replace_all("\u00a0", " "))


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
    cells = body.cells if stripped else _stripped(body.cells)
    titles = tuple(composed(title.strip()) for title in header.cells)
    preamble = tuple(separator.join(row[: reach(row)]) for _, row in above)
    table = Table(
        *(name, titles, cells, body.lines, titles, tuple(range(len(titles)))),
        header_line=header.line,
        preamble=preamble,
        above=tuple(composed(cell.strip()) for row in above[-1:] for cell in row.cells),
        separator=separator,
        short=body.short,
    )
    if not titles:
        raise table.error("the file is empty", "Give a table with a header and rows")
    blanks = cells.null_count().row(0)
    if all(blanks):
        table = table.where(cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series())
        table = replace(table, positions=None)
    used = [column for column, title in enumerate(titles) if title or blanks[column] < len(cells)]
    return table if len(used) == len(titles) else table.columns(used)
