"""Columns that hold the same names, under headers that do not say what part they play."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from dissensus.data.names import ITEM_WORDS
from dissensus.hints import Answer, Option
from dissensus.readers.preferences.cast_votes import is_last_choice
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import contents, is_prose, is_time, run_of_names
from dissensus.readers.tables.scales import evident_orders
from dissensus.readers.tables.table import Table, words

Row = Sequence[str | None]

_PICKS = frozenset((word,) for word in (*ITEM_WORDS, "vote", "pick", "selection"))


def doubt_name_columns(table: Table, reading: Reading, columns: Sequence[int]) -> None:
    """They may be ranks, the two sides of a match, or a set with its best and its worst."""
    if reading.options.order or len(columns) > 100:
        return
    kinds = contents(table, columns, reading.options)
    texts = [c for c, kind in zip(columns, kinds, strict=True) if kind == "text"]
    texts = [column for column in texts if not is_prose(table.text(column))]
    linked = run_of_names(table, texts)
    marks = [c for c, kind in zip(columns, kinds, strict=True) if kind in ("numbers", "labels")]
    if (
        len(linked) == len(marks) == 2
        and not (table.text(linked[0]) == table.text(linked[1])).any()
    ):
        answers = [scored_sides(table, [*linked, *marks])]
    else:
        answers = list(_readings(table, linked)) if linked and len(marks) < 2 else []
    if answers:
        text = f"The same names stand in {table.listed(linked)}. What are these columns?"
        raise table.ask(text, *answers)


def scored_sides(table: Table, columns: Sequence[int]) -> Answer:
    roles = ("first", "second", "first_score", "second_score")
    return _roles(table, columns, "They are two sides of a match, with their scores", *roles)


def _roles(table: Table, columns: Sequence[int], label: str, *names: str) -> Answer:
    titles = map(table.title, columns[-len(names) :])
    return Answer(label, (Option("columns", dict(zip(names, titles, strict=True))),))


def _readings(table: Table, columns: Sequence[int]) -> Iterator[Answer]:
    roles = partial(_roles, table, columns)
    rows = table.cells[:200, columns].rows()
    names = {cell for row in rows for cell in row if cell}
    if len(columns) == 2 and is_last_choice(table.header[columns[1]]):
        yield roles("They are the best and the worst", "best", "worst")
    elif len(names) >= len(columns) and _mostly_differ(_without_filler(rows)):
        ranks = (f"rank{place}" for place in range(1, len(columns) + 1))
        yield (ranked := roles("The columns are the ranks, best first", *ranks))
        if all(words(table.header[column])[:1] in _PICKS for column in columns):
            approved = (*ranked.options, Option("values", "labels"))
            yield Answer("All that a row names are approved", approved)
        others = (column for column in range(len(table.header))[:50] if column not in columns)
        if len(columns) == 2 and any(_may_be_outcomes(table, column) for column in others):
            yield roles("They are the two sides of a match", "first", "second")
        yield from evident_orders(names)
    elif len(columns) == 3 and _end_in_picks(rows, 1):
        yield roles("They are two sides and the winner", "first", "second", "winner")
    elif len(columns) > 4 and _end_in_picks(rows, 2):
        yield roles("They are a set, then its best and its worst", "best", "worst")
        yield roles("They are a set, then its worst and its best", "worst", "best")


def _may_be_outcomes(table: Table, column: int) -> bool:
    cells = table.text(column)
    return 1 < cells.n_unique() <= 4 and not cells.has_nulls() and not is_time(table, column)


def _mostly_differ(rows: Sequence[Row]) -> bool:
    filled = ([cell for cell in row if cell] for row in rows)
    return sum(len(set(row)) < len(row) for row in filled) <= 0.1 * len(rows)


def _end_in_picks(rows: Sequence[Row], picks: int) -> bool:
    among = sum(all(row[:2]) and {*row[-picks:]} <= {*row[:-picks]} for row in rows)
    return among >= 0.6 * len(rows) and _mostly_differ([row[:-picks] for row in rows])


def _without_filler(rows: Sequence[Row]) -> list[Row]:
    """Without the texts that never open a row and that nothing else follows."""
    real = {row[0] for row in rows}
    real |= {cell for row in rows for cell, then in pairwise(row) if then not in (cell, None)}
    return [[cell for cell in row if cell in real] for row in rows]
