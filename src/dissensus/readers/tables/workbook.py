"""Spreadsheets: .xlsx, .xls and .ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from dissensus.data.names import as_text, key
from dissensus.errors import Undecided, unknown
from dissensus.hints import Answer, Option, Question
from dissensus.readers.tables.grid import Record, check_table_size, table_of
from dissensus.readers.tables.source import Source
from dissensus.readers.tables.table import Table

MAX_SHEET_CELLS = 20_000_000


def read_workbook(source: Source, sheet: str | None, headed: bool = True) -> Table:
    with _opened(source) as book:
        chosen = _choose(source, book, sheet)
        rows = [[_text(cell) for cell in row] for row in chosen.to_python(preserve_errors=True)]
    first_row = (chosen.start or (0, 0))[0] + 1
    table = table_of(source.name, map(Record, count(first_row), rows), headed)
    return replace(table, format=f"the sheet {chosen.name!r} of a workbook")


def sheet_names(source: Source) -> list[str]:
    with _opened(source, loading=False) as book:
        return book.sheet_names


@contextmanager
def _opened(source: Source, *, loading: bool = True) -> Iterator[CalamineWorkbook]:
    try:
        if loading and source.data.startswith(b"PK"):
            _check_extent(source)
        yield CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        cause = f"is not a spreadsheet that can be read ({error})"
        raise source.error(cause, "Save it again as .xlsx or CSV, without a password") from error


def _text(cell: object) -> str:
    return cell.value if isinstance(cell, CellError) else as_text(cell) or ""


def _choose(source: Source, book: CalamineWorkbook, name: str | None) -> CalamineSheet:
    names, sheet = book.sheet_names, partial(book.get_sheet_by_name, load_merged_cells=False)
    if name is not None:
        numbered = {str(number): each for number, each in enumerate(names, 1)}
        match = (numbered | {key(each): each for each in names}).get(key(name))
        if match is None:
            raise unknown("sheet", name, names, source.name)
        return sheet(match)
    # A sheet with one row or one column is a note, not a table.
    used = [each for each in names for found in [sheet(each)] if min(found.height, found.width) > 1]
    if len(used) > 1:
        answers = tuple(Answer(f"The sheet {each!r}", (Option("sheet", each),)) for each in used)
        raise Undecided([Question("Which sheet holds the votes?", answers)], source.name)
    return sheet((used or [each for each in names if sheet(each).height] or names)[0])


def _check_extent(source: Source) -> None:
    """A sheet is loaded as a full rectangle, so one stray far cell could take all the memory."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        source.check_size(sum(entry.file_size for entry in archive.infolist()))
        for part in filter(re.compile(r".*worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            xml = archive.read(part)
            # Only cells that hold something count: the others end in "/>".
            holding = rb'c r="%b"[^>]*(?<!/)>'
            letters = set(re.findall(holding % rb"([A-Z]{1,3})\d+", xml))
            rows = max(map(int, set(re.findall(holding % rb"[A-Z]+(\d{1,9})", xml))), default=0)
            columns = max(map(_column_number, letters), default=0)
            check_table_size(source.name, rows, columns, MAX_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    """
    >>> _column_number(b"A"), _column_number(b"XFD")
    (1, 16384)
    """
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
