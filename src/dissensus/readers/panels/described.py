"""Votes together with the table that describes their items."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike

from dissensus.data.names import key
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
from dissensus.readers.panels.withdrawn import withdrawn_in
from dissensus.readers.tables.named_columns import check_columns, with_columns_it_has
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
    unasked = about is None and len(describing) == 1
    if unasked and named_sheet(options.sheet, sheets) != describing[0]:
        about = describing[0]
    if about is None:
        return read(origin, options)
    table = side_table(about, origin, describes_items, options.encoding)
    roles = {role: title for role, title in options.columns.items() if role in ("title", "cost")}
    check_columns([table], roles.values())
    kept = [c for c in range(1, len(table.header)) if key(table.title(c)) in map(key, options.keep)]
    marks = {key(table.title(column)) for column in withdrawn_in(table, 0, kept)}
    of_the_votes = replace(
        options,
        columns={role: title for role, title in options.columns.items() if role not in roles},
        keep=tuple(title for title in options.keep if key(title) not in marks),
        # A workbook has no encoding, but the table about its items may.
        encoding=None if isinstance(origin, Source) and not is_text(origin) else options.encoding,
    )
    preferences = read(origin, of_the_votes)
    if unasked and not matched(table.text(0).drop_nulls().to_list(), preferences.items):
        return preferences
    described = with_about(preferences, with_columns_it_has(table, roles, ()), options.keep)
    if not unasked:
        return described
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


def described_by(preferences: Preferences, about: Tabular) -> Preferences:
    return with_about(preferences, side_table(about, None, describes_items))
