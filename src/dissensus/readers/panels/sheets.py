"""A side table: a file, a frame, or another sheet of the workbook that holds the votes."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from dissensus.data.names import VOTER_WORDS, key
from dissensus.errors import InputError
from dissensus.public import Tabular
from dissensus.readers.options import Options
from dissensus.readers.panels.about import ID_WORDS, cost_column, title_column
from dissensus.readers.reading import Reading
from dissensus.readers.tables.opening import open_table, opened
from dissensus.readers.tables.read import is_workbook, read_table
from dissensus.readers.tables.source import Source, source_of
from dissensus.readers.tables.table import Table, words
from dissensus.wording import listing

Test = Callable[[str, Table], bool]
"""Whether a sheet, with this name, is of some kind."""


def describes_items(name: str, table: Table) -> bool:
    """A row for each item, with a title or a cost, and no column of voters or scores."""
    others, keys = range(1, len(table.header)), {key(title) for title in table.header}
    described = title_column(table, others) is not None or cost_column(table, others) is not None
    once = table.text(0).drop_nulls().is_unique().all()
    of_items = key(table.header[0]) in ID_WORDS | {"name"}
    return (
        described and once and of_items and not keys & (VOTER_WORDS | {"score", "rating", "rank"})
    )


def lists_conflicts(name: str, table: Table) -> bool:
    return not {"conflict", "conflicts", "coi"}.isdisjoint(words(name))


def sheets_of(origin: Tabular) -> dict[str, Table]:
    """The tables of a workbook that has several; otherwise none."""
    if not isinstance(origin, Source) or not is_workbook(origin):
        return {}
    from dissensus.readers.tables.workbook import sheet_names

    names, tables = sheet_names(origin), {}
    for name in names if len(names) > 1 else ():
        try:
            tables[name] = read_table(origin, sheet=name, ragged=True)
        except InputError:
            continue  # notes or a chart; it is refused if it is asked for
    return {name: table for name, table in tables.items() if len(table) and table.header[1:]}


def book_of(votes: Tabular) -> Tabular:
    """The votes' own file, if it can be read again."""
    is_file = isinstance(votes, str | PathLike) and str(votes) != "-" and Path(votes).is_file()
    return source_of(votes) if is_file else votes


def named_sheet(given: Tabular, sheets: dict[str, Table]) -> str | None:
    """The sheet that is meant, unless a file has that name."""
    if not isinstance(given, str | PathLike) or Path(given).exists():
        return None
    return next((name for name in sheets if key(name) == key(str(given))), None)


def side_table(given: Tabular, votes: Tabular, suits: Test, encoding: str | None = None) -> Table:
    """In a workbook of several sheets, it is the one that `suits`."""
    source: Any = given
    sheet = None
    if isinstance(given, str | PathLike):
        book = book_of(votes)
        sheet = None if Path(given).exists() else named_sheet(given, sheets_of(book))
        source = book if sheet else source_of(given)
    if sheet is None and len(sheets := sheets_of(source)) > 1:
        suitable = [name for name, table in sheets.items() if suits(name, table)]
        if len(suitable) != 1:
            remedy = "Save that sheet as a file; or, if the votes are here too, give its name"
            raise source.error(
                f"any of the sheets {listing(map(repr, sheets))} could be meant", remedy
            )
        sheet = suitable[0]
    reading = Reading(Options(sheet=sheet, encoding=encoding))
    with reading.running():
        table = read_table(source := opened(source, reading, side=True), sheet=sheet, ragged=True)
        return open_table(source, reading) if len(table) else table
