"""Tables whose cells have types: pandas and Polars frames, and Parquet files."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from dissensus.data.names import as_text
from dissensus.readers.tables.arena_metadata import FIELD, lengths_in
from dissensus.readers.tables.grid import Body, Record, check_table_size, tidy_table
from dissensus.readers.tables.source import Source
from dissensus.readers.tables.table import Table

FRAME = "the frame"


def read_frame(native: Any) -> Table:
    if isinstance(native, pl.DataFrame):
        return _table(FRAME, native.columns, native.get_columns())
    from dissensus.data.frames import as_frame, index_columns

    frame = as_frame(native)
    if isinstance(native, pl.LazyFrame):
        return read_frame(frame.to_native())
    named = [(title, pl.Series(cells, dtype=pl.String)) for title, cells in index_columns(frame)]
    named += [(as_text(column.name) or "", _from_pandas(column)) for column in frame.iter_columns()]
    if FIELD in frame.columns:
        lengths = [lengths_in(cell, frame.columns) for cell in frame[FIELD].to_list()]
        for title in next(filter(None, lengths), ()):
            named.append((title, _of_objects(row.get(title) for row in lengths)))
    return _table(FRAME, [title for title, _ in named], [cells for _, cells in named])


def _from_pandas(column: Any) -> pl.Series:
    """Without PyArrow, which Polars's own conversion needs."""
    if column.dtype.is_numeric() and (values := column.to_numpy()).dtype.kind in "iuf":
        return pl.Series(values)
    return _of_objects(column.to_list())


def _of_objects(cells: Iterable[object]) -> pl.Series:
    def text(cell: object) -> str | None:
        if isinstance(cell, list | tuple | np.ndarray):
            return " > ".join(as_text(name) or "" for name in cell)  # a ranking, as in JSON
        return "…" if isinstance(cell, dict | bytes) else as_text(cell)

    return pl.Series([cell if type(cell) is str else text(cell) for cell in cells], dtype=pl.String)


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
    return _table(source.name, frame.columns, frame.get_columns())


def _table(name: str, titles: Sequence[str], columns: Sequence[pl.Series]) -> Table:
    """The cells as text. Rows are numbered from 1, in place of lines."""
    if FIELD in titles and (nested := columns[titles.index(FIELD)]).dtype == pl.Struct:
        lengths = lengths_in(nested.struct.unnest().to_dict(), titles)
        titles, columns = [*titles, *lengths], [*columns, *lengths.values()]
    cells = pl.DataFrame({str(place): _text(column) for place, column in enumerate(columns)})
    return tidy_table(name, Record(0, titles), Body(cells, np.arange(1, len(cells) + 1)))


def _text(column: pl.Series) -> pl.Series:
    """`as_text`, a column at a time."""
    is_list = isinstance(column.dtype, pl.List | pl.Array) and not column.dtype.inner.is_nested()
    if is_list or column.dtype == pl.Object:
        return _of_objects(column.to_list())
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
        return pl.repeat("…", len(column), eager=True)
    if column.dtype == pl.Boolean:
        return column.cast(pl.String).str.to_titlecase()
    if column.dtype.is_float():
        whole = column.cast(pl.Int64, strict=False)
        exact = (whole == column).fill_null(False)
        return whole.cast(pl.String).zip_with(exact, column.fill_nan(None).cast(pl.String))
    return column.cast(pl.String)
