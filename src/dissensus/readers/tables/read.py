"""The one way in for every table, whatever holds it."""

import re
from dataclasses import replace
from os import PathLike
from typing import Any

from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.readers.tables.delimited import read_delimited
from dissensus.readers.tables.frames import read_frame, read_parquet
from dissensus.readers.tables.grid import even
from dissensus.readers.tables.json_records import LINES_SUFFIXES, read_json
from dissensus.readers.tables.source import Source, source_of
from dissensus.readers.tables.table import Table

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')


def read_table(
    origin: Source | str | PathLike[str] | Any,
    *,
    sheet: str | None = None,
    ragged: bool = False,
    headed: bool = True,
) -> Table:
    """Read a file, or a pandas or Polars frame, as a table of text.

    A file's content decides its format, not its name. Rows that are shorter than the header are
    an error, unless the caller can take a `ragged` table.
    """
    if isinstance(origin, str | PathLike):
        origin = source_of(origin)
    if not isinstance(origin, Source) and sheet is not None:
        raise InputError("A frame has no sheets", ("Leave out ", Option("sheet")))
    table = _read_file(origin, sheet, headed) if isinstance(origin, Source) else read_frame(origin)
    return table if ragged else even(table)


def is_text(source: Source) -> bool:
    return not source.data.startswith((*_WORKBOOK_MARKS, b"PAR1"))


def is_workbook(source: Source) -> bool:
    return source.data.startswith(_WORKBOOK_MARKS)


def is_json(source: Source) -> bool:
    return source.suffix in (".json", *LINES_SUFFIXES) or bool(_JSON_START.match(source.head))


def _read_file(source: Source, sheet: str | None, headed: bool) -> Table:
    if is_workbook(source):
        from dissensus.readers.tables.workbook import read_workbook

        return read_workbook(source, sheet, headed)
    if sheet is not None:
        raise source.error(
            "is not a spreadsheet, so it has no sheets", ("Leave out ", Option("sheet"))
        )
    if not is_text(source):
        return replace(read_parquet(source), format="Parquet")
    if is_json(source):
        return replace(read_json(source), format="JSON")
    table = read_delimited(source, headed)
    return replace(table, format=f"text with {table.separator!r} between the cells")
