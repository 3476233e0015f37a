"""From a raw grid of cells to a `Table`: find the header, and clear away what is empty."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.errors import InputError
from dissensus.readers.table import Table

HEAD_ROWS = 60
_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")


class Record(NamedTuple):
    line: int
    cells: list[str]


def reach(cells: Sequence[str]) -> int:
    """How many cells there are up to the last one that holds something."""
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1].strip()), 0)


def find_header(name: str, head: Sequence[Record]) -> int:
    """The position of the header among the first records that are not empty.

    Titles, comments and `key,value` lines are narrower than the table below them.
    """
    if not head:
        raise InputError("the file is empty", "Give a table with a header and rows", name, 1)
    widest = max(reach(record.cells) for record in head)
    filled = [sum(bool(cell.strip()) for cell in record.cells) for record in head]
    position = next(
        position
        for position, record in enumerate(head)
        if reach(record.cells) == widest
        or (filled[position] > max(2, widest / 2) and not record.cells[0].startswith("#"))
    )
    # Numbers straight under a narrower row are a row that is too long, not a header.
    line, cells = head[position]
    if position and head[position - 1].line == line - 1 and any(map(_NUMBER.fullmatch, cells)):
        while position and filled[position - 1] > 1:
            position -= 1
    return position


def tidy_table(
    name: str,
    above: Sequence[Record],
    header: Record,
    cells: pl.DataFrame,
    lines: NDArray[np.int64],
    *,
    separator: str = ",",
) -> Table:
    """Strip every cell, and drop empty rows and columns that have neither title nor content."""
    cells = cells.select(pl.all().str.strip_chars().replace("", None))
    titles = tuple(unicodedata.normalize("NFC", title.strip()) for title in header.cells)
    preamble = tuple(separator.join(row[: reach(row)]) for _, row in above)
    table = Table(name, titles, cells, lines, header.line, preamble, separator)
    blanks = cells.null_count().row(0)
    if all(blanks):
        table = table.where(cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series())
    used = [column for column, title in enumerate(titles) if title or blanks[column] < len(cells)]
    return table if len(used) == len(titles) else table.columns(used)
