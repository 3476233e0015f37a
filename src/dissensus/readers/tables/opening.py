"""From an input and the options for any table, to the rows and columns that are left to read."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

import numpy as np
import polars as pl

from dissensus.errors import InputError
from dissensus.hints import Option, Shareable
from dissensus.public import Tabular
from dissensus.readers.reading import Reading
from dissensus.readers.tables.conditions import Condition, conditions, meeting
from dissensus.readers.tables.grid import FOOTER
from dissensus.readers.tables.named_columns import check_columns, with_columns_it_has
from dissensus.readers.tables.read import is_text, read_table
from dissensus.readers.tables.sides import header_question
from dissensus.readers.tables.source import Source, source_of
from dissensus.readers.tables.stacked import with_one_header
from dissensus.readers.tables.table import Table, plain
from dissensus.wording import counted, listing


def opened(origin: Tabular, reading: Reading, *, side: bool = False) -> Tabular:
    """A path as a `Source` in the encoding that was asked for; a frame as it is.

    The encoding holds for a `side` file only if that is not in Unicode.
    """
    if isinstance(origin, str | PathLike):
        origin = source_of(origin)
    if not isinstance(origin, Source) or not is_text(origin):
        return origin
    reading.name = reading.name or origin.name
    reading.applies("encoding")
    if (encoding := reading.options.encoding) and not (side and origin.is_unicode):
        return origin.read_as(encoding)
    if not origin.is_unicode:
        note = f"Read {origin.filename if side else 'the text'} as {origin.encoding}."
        shared = f"Read {'a side file' if side else 'the text'} as {origin.encoding}."
        hint = ("If names look wrong, give another ", Option("encoding"), ".")
        reading.notes.append(Shareable(note, *hint, shared=shared))
    return origin


def open_table(origin: Tabular, reading: Reading) -> Table:
    """The one table of an input that `opened` has passed, or that a reader has made of it."""
    reading.applies("columns", "ignore", "where")
    table = headed_table(origin, reading)
    if not len(table):
        raise table.error("there is a header but no rows", "Add the votes below it")
    describe(table, reading)
    if table.preamble:
        reading.notes.append(
            Shareable(f"Skipped {counted(len(table.preamble), 'line')} above the header.")
        )
    table = _without_footer(table, reading)
    reading.account_for(table)
    _check_header(table, reading)
    check_columns([table], [*reading.options.columns.values(), *reading.options.ignore])
    table = chosen_rows(table, conditions(reading.options.where, [table]), reading)
    return _without_index(as_named(table, reading), reading)


def headed_table(origin: Tabular, reading: Reading) -> Table:
    """Under one header, and before any option has chosen rows or columns."""
    return origin if isinstance(origin, Table) else with_one_header(main_table(origin, reading))


def main_table(origin: Tabular, reading: Reading) -> Table:
    options = reading.options
    table = read_table(origin, sheet=options.sheet, ragged=True, headed=not options.no_header)
    reading.applies("sheet", *["no_header"] * table.titles[0].startswith("#"))
    return table


def _check_header(table: Table, reading: Reading) -> None:
    """A first row that is just like the others would be lost as a header."""
    titles = [title for title in table.header[:50] if title]
    if (
        reading.options.no_header
        or not table.header_line
        or table.format == "JSON"
        or not titles[1:]
    ):
        return
    head = table.cells[:200, :50]
    are_numbers = not pl.Series(titles).cast(float, strict=False).has_nulls()
    down = [title in cells for title, cells in zip(table.header, head, strict=False) if title]
    cells = {cell for column in head for cell in column}
    are_ticks = all((own == title).all() for title, own in zip(table.header, head, strict=False))
    # Names come again in other columns of ballots, and numbers in their own.
    recur = (
        sum(down) > len(titles) / 2
        if are_numbers
        else cells.issuperset(titles) and any(down) and not are_ticks
    )
    counting = titles[-3:] == [str(n) for n in range(len(titles) - 2, len(titles) + 1)]
    if recur and not counting and not reading.kept(table.title(0)) and not reading.options.columns:
        raise header_question(table)


def describe(table: Table, reading: Reading) -> None:
    titles = listing(map(repr, table.header), most=4)
    reading.evidence.append(f"It is {table.format}: {counted(len(table), 'row')} under {titles}.")


def chosen_rows(table: Table, wanted: Sequence[Condition], reading: Reading) -> Table:
    """The rows that meet the conditions, whose columns no check will then ask about."""
    if not wanted:
        return table
    reading.filters.update(table.places[condition.column] for condition in wanted)
    texts = listing(repr(condition.text) for condition in wanted)
    # A condition may name a voter, so only the analyst sees it.
    hint = f"The condition{' is' if len(wanted) == 1 else 's are'} {texts}."
    met = meeting(table, wanted, keep_case=reading.options.keep_case)
    return reading.leave_rows(table, ~met, "by a condition", hint)


def as_named(table: Table, reading: Reading) -> Table:
    """With the roles and names that were given, and without the ignored columns."""
    options = reading.options
    named = with_columns_it_has(table, options.columns, options.ignore)
    gone = set(table.places) - set(named.places)
    ignored = [column for column, place in enumerate(table.places) if place in gone]
    reading.assign(table, ignored, "ignored", "as was given")
    return renamed(named, reading)


def renamed(table: Table, reading: Reading) -> Table:
    if not (names := dict(reading.options.rename)):
        return table
    if not all([*names, *names.values()]):
        raise InputError((Option("rename"), " needs two names"), "Write it as OLD=NEW")
    for old in names:
        if any(table.cells.select((pl.all() == old).any()).row(0)):
            reading.named("rename", old)
    return replace(table, cells=table.cells.select(pl.all().replace(names)))


def _without_footer(table: Table, reading: Reading) -> Table:
    """Without the last rows that hold only a remark such as "Source: ..." in their first cell."""
    end = len(table)
    while end > 1 and len(table.header) > 1:
        first, *rest = table.cells.row(end - 1)
        if any(rest) or not FOOTER.match(plain(first)):
            break
        end -= 1
    if end == len(table):
        return table
    reading.notes.append(Shareable(f"Skipped {counted(len(table) - end, 'line')} below the table."))
    short = table.short if table.short and table.short.line < table.lines[end] else None
    return replace(table.where(np.arange(len(table)) < end), short=short)


def _without_index(table: Table, reading: Reading) -> Table:
    """Without the untitled row numbers that pandas and R write before a column of names."""
    if table.header[0] not in ("", "Unnamed: 0") or len(table.header) < 3:
        return table
    numbering = table.text(0).cast(int, strict=False)
    if table.text(1).head(100).cast(float, strict=False).count() or numbering.has_nulls():
        return table
    if (numbering - pl.Series(table.rows)).unique().to_list() not in ([0], [-1]):
        return table
    reading.assign(table, 0, "unused", "it numbers the rows")
    return table.columns(range(1, len(table.header)))
