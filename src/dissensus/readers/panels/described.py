"""Votes together with the table that describes their items."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike

from dissensus.data.preferences import Preferences
from dissensus.hints import Shareable
from dissensus.public import Tabular
from dissensus.readers.options import Options
from dissensus.readers.panels.about import matched, with_about
from dissensus.readers.panels.sheets import (
    describes_items,
    lists_conflicts,
    named_sheet,
    sheets_of,
    side_table,
)
from dissensus.readers.tables.read import is_text
from dissensus.readers.tables.source import Source, source_of
from dissensus.readers.tables.table import Table


def read_described(
    origin: Tabular,
    options: Options,
    about: Tabular,
    read: Callable[[Tabular, Options], Preferences],
) -> Preferences:
    origin = source_of(origin) if isinstance(origin, str | PathLike) else origin
    sheets = sheets_of(origin)
    describing = [name for name, table in sheets.items() if describes_items(name, table)]
    if options.sheet is None:
        options = replace(options, sheet=sheet_of_votes(sheets, named_sheet(about, sheets)))
    # A workbook has no encoding, but the table about its items may.
    apart = about is not None and isinstance(origin, Source) and not is_text(origin)
    preferences = read(origin, replace(options, encoding=None) if apart else options)
    if about is not None:
        return described_by(preferences, about, origin, options.encoding)
    if len(describing) != 1 or named_sheet(options.sheet, sheets) == describing[0]:
        return preferences
    table = side_table(describing[0], origin, describes_items)
    if not matched(table.text(0).drop_nulls().to_list(), preferences.items):
        return preferences
    described = with_about(preferences, table)
    note = Shareable(
        f"The sheet {describing[0]!r} describes the items.", shared="A sheet describes the items."
    )
    return replace(described, notes=(note, *described.notes))


def sheet_of_votes(sheets: dict[str, Table], about: str | None = None) -> str | None:
    """Of several sheets, the only one that lists neither items nor conflicts."""
    rest = [
        name
        for name, table in sheets.items()
        if name != about and not (describes_items(name, table) or lists_conflicts(name, table))
    ]
    return rest[0] if len(rest) == 1 < len(sheets) else None


def described_by(
    preferences: Preferences, about: Tabular, origin: Tabular = None, encoding: str | None = None
) -> Preferences:
    return with_about(preferences, side_table(about, origin, describes_items, encoding))
