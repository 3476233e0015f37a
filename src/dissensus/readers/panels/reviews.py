"""Reviews that stand side by side, or on a sheet for each reviewer, as one row for each review."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl

from dissensus.data.names import VOTER_WORDS, key
from dissensus.errors import Undecided
from dissensus.hints import Answer, Option, Shareable
from dissensus.public import Tabular
from dissensus.readers.panels.sheets import sheets_of
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of
from dissensus.readers.tables.opening import headed_table
from dissensus.readers.tables.sides import names_column, side_of
from dissensus.readers.tables.table import Table
from dissensus.wording import counted, listing

Part = tuple[Table, Mapping[str, pl.Series]]
"""Some reviews: the table whose rows they stand in, and their cells by header."""

EVERY_SHEET = "all"
_REVIEWER = "reviewer"
_NUMBERED = re.compile(r"(\D{1,40}?)[ _#]*(\d{1,2})[ _:'’s-]*?(\b\D{0,60}|)")
_MOST_COLUMNS = 500


def table_of_votes(origin: Tabular, reading: Reading) -> Table:
    options = reading.options
    if key(options.sheet or "") == EVERY_SHEET and _alike(book := sheets_of(origin)):
        return _from_sheets(book, reading)
    try:
        table = headed_table(origin, reading)
    except Undecided as undecided:
        if options.sheet is None and (sheets := _alike(sheets_of(origin))):
            answer = Answer(f"All of {listing(map(repr, sheets))}", (Option("sheet", EVERY_SHEET),))
            first, *rest = undecided.questions
            questions = [replace(first, answers=(answer, *first.answers)), *rest]
            raise Undecided(questions, undecided.file) from None
        raise
    return one_row_per_review(table, reading)


def one_row_per_review(table: Table, reading: Reading) -> Table:
    """A table without reviews side by side is left as it is."""
    options = reading.options
    if options.items or len(table.header) > _MOST_COLUMNS or table.tool or not len(table):
        return table
    if side_of(table.header[names_column(table)]) == "columns":
        return table
    if not (parts := _numbered_reviews(table) or _headed_reviews(table)):
        return table
    reviews = _one_below_another(parts)
    if any(reviews.find(name) is None for name in (*options.columns.values(), *options.ignore)):
        return table
    reading.notes.append(Shareable(f"Read each row as up to {len(parts)} reviews side by side."))
    return reviews


def _alike(sheets: Mapping[str, Table]) -> dict[str, Table]:
    """The sheets that have the commonest header, or more columns besides."""
    if EVERY_SHEET in map(key, sheets):  # the option then names that sheet
        return {}
    headers = {name: frozenset(map(key, table.header)) for name, table in sheets.items()}
    for usual, count in Counter(headers.values()).most_common(1):
        if count > 1:
            return {name: sheets[name] for name, header in headers.items() if header >= usual}
    return {}


def _from_sheets(book: Mapping[str, Table], reading: Reading) -> Table:
    """Sheets that score the same items are each a reviewer's. Others each hold a part."""
    reading.applies("sheet")
    sheets = _alike(book)
    first = next(iter(sheets.values()))
    names = [{*table.text(names_column(table))} for table in sheets.values()]
    overlap = any(not one.isdisjoint(other) for one, other in combinations(names, 2))
    named = not VOTER_WORDS.isdisjoint(map(key, first.header))
    title = _REVIEWER if overlap and not named else "sheet"
    parts = [
        (table, {**_cells(table, range(len(table.header))), title: _repeated(name, table)})
        for name, table in sheets.items()
    ]
    said = f"Read {counted(len(sheets), 'sheet')} as one table"
    said += ", each as one reviewer's." if title == _REVIEWER else "."
    others = [repr(name) for name in book if name not in sheets]
    rest = f" No votes came from {listing(others)}." if others else ""
    reading.notes.append(Shareable(said + rest, shared=said))
    return replace(_one_below_another(parts), format="the sheets of a workbook")


def _numbered_reviews(table: Table) -> list[Part]:
    """Under "Reviewer 1, Score 1, Reviewer 2, Score 2"."""
    slots: dict[str, dict[str, int]] = {}
    for column, title in enumerate(table.header):
        if found := _NUMBERED.fullmatch(title):
            before, number, after = found.groups()
            after = after.strip(" _:-")
            is_own = key(before) in VOTER_WORDS and key(before + after) not in VOTER_WORDS
            slots.setdefault(number, {})[after if is_own else f"{before} {after}".strip()] = column
    blocks = list(slots.values())
    if len(blocks) < 2 or len(blocks[0]) < 2 or any(b.keys() != blocks[0].keys() for b in blocks):
        return []
    who = [title for title in blocks[0] if key(title) in VOTER_WORDS]
    if len(who) != 1:
        return []
    # Under "Judge 1", beside "Comment 1", numbers are that judge's marks and no ids.
    is_answered = not {"label", "score", "rating"}.isdisjoint(map(key, blocks[0]))
    if not is_answered and content_of(table, blocks[0][who[0]]) not in ("text", "emails"):
        return []
    return _side_by_side(table, blocks, [{}] * len(blocks))


def _headed_reviews(table: Table) -> list[Part]:
    """Under two header rows: each reviewer's name, over the same criteria."""
    upper = [table.above[at] if at < len(table.above) else "" for at in table.places]
    lower = list(table.header)
    if "" in lower[1:] and len(table) > 1:  # the upper row was taken for the header
        upper, lower = lower, [cell or "" for cell in table.cells.row(0)]
        titles = tuple(own or top for top, own in zip(upper, lower, strict=True))
        table = table.where(np.arange(len(table)) > 0)
        table = replace(table, header=titles, titles=titles, places=tuple(range(len(titles))))
    starts = [
        at for at, name in enumerate(upper) if name and lower.count(lower[at]) > 1 and lower[at]
    ]
    width = starts[1] - starts[0] if starts[1:] else 0
    blocks = [{lower[c]: c for c in range(at, min(at + width, len(lower)))} for at in starts]
    if width < 2 or any(block.keys() != blocks[0].keys() for block in blocks):
        return []
    if len(blocks[0]) < width or not all(any(map(str.isalpha, title)) for title in blocks[0]):
        return []
    return _side_by_side(table, blocks, [{_REVIEWER: _repeated(upper[at], table)} for at in starts])


def _side_by_side(
    table: Table, blocks: Sequence[Mapping[str, int]], names: Sequence[Mapping[str, pl.Series]]
) -> list[Part]:
    taken = {column for block in blocks for column in block.values()}
    shared = _cells(table, [column for column in range(len(table.header)) if column not in taken])
    if not shared or not {*map(key, shared)}.isdisjoint(map(key, blocks[0])):
        return []
    parts: list[Part] = []
    for block, name in zip(blocks, names, strict=True):
        own = {title: table.text(column) for title, column in block.items()}
        written = pl.select(pl.any_horizontal(c.is_not_null() for c in own.values())).to_series()
        cells = {
            title: column.filter(written) for title, column in {**shared, **name, **own}.items()
        }
        parts.append((table.where(written), cells))
    return parts


def _cells(table: Table, columns: Sequence[int]) -> dict[str, pl.Series]:
    return {table.title(column): table.text(column) for column in columns}


def _repeated(name: str, table: Table) -> pl.Series:
    return pl.repeat(name, len(table), eager=True)


def _one_below_another(parts: Sequence[Part]) -> Table:
    spelled: dict[str, str] = {}
    frames = [
        pl.DataFrame({spelled.setdefault(key(title), title): c for title, c in cells.items()})
        for _, cells in parts
    ]
    cells = pl.concat(frames, how="diagonal")
    lines = np.concatenate([table.lines for table, _ in parts])
    return parts[0][0].rearranged(cells.columns, cells, lines)
