"""The one way in for every table, whatever holds it."""

from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from dissensus.readers.delimited import read_delimited
from dissensus.readers.grid import Record, tidy_table
from dissensus.readers.source import Source, source_of
from dissensus.readers.table import Table


def read_table(origin: Source | str | PathLike[str] | Any) -> Table:
    """Read a file, or a pandas or Polars frame, as a table of text."""
    if isinstance(origin, str | PathLike):
        origin = source_of(origin)
    if isinstance(origin, Source):
        return read_delimited(origin, origin.read_text())
    return _frame_table(origin)


def _frame_table(native: Any) -> Table:
    from dissensus.data.frames import text_columns

    titles, columns = text_columns(native)
    cells = pl.DataFrame({str(i): pl.Series(c, dtype=pl.String) for i, c in enumerate(columns)})
    return tidy_table("the frame", [], Record(0, titles), cells, np.arange(1, cells.height + 1))
