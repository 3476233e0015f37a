"""Parquet files, and the Polars frames that they become."""

import io

import numpy as np
import polars as pl

from dissensus.readers.tables.grid import Body, Record, check_table_size, tidy_table
from dissensus.readers.tables.source import Source
from dissensus.readers.tables.table import Table


def read_parquet(source: Source) -> Table:
    try:
        scan = pl.scan_parquet(io.BytesIO(source.data))
        rows = scan.select(pl.len()).collect().item()
        check_table_size(source.name, rows, len(scan.collect_schema()))
        # pandas stores its index as a last column, under a name of its own if it had none.
        index = pl.selectors.matches("^__index_level_0__$")
        frame = scan.select(index & pl.selectors.string(), ~index).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise source.error("is not a readable Parquet file", "Export it again") from error
    return polars_table(source.name, frame)


def polars_table(name: str, frame: pl.DataFrame) -> Table:
    """The frame's cells as text. Its rows are numbered from 1, in place of lines."""
    cells = pl.DataFrame({str(place): _text(column) for place, column in enumerate(frame)})
    return tidy_table(name, Record(0, frame.columns), Body(cells, np.arange(1, len(frame) + 1)))


def _text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object, pl.Duration):
        return pl.repeat("…", len(column), eager=True)
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)
