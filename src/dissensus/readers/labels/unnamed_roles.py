"""Telling the items, raters and labels of a long table whose headers do not name them all."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from dissensus.data.names import key
from dissensus.readers.labels.not_raters import is_expert
from dissensus.readers.tables.contents import is_prose, is_time
from dissensus.readers.tables.status import is_status
from dissensus.readers.tables.table import Table, words

_OF_THE_RECORD = frozenset({"annotationid", "leadtime", "time", "timespent", "timetaken"})
_DURATIONS = frozenset({"seconds", "secs", "ms", "milliseconds", "minutes", "duration", "elapsed"})
_MOST_COLUMNS = 12
_MOST_DISTINCT = 0.8  # of the rows; a wide table has a name for nearly each
_FEWEST_PAIRS = 0.8  # of the rows; a rater seldom rates an item twice


class Roles(NamedTuple):
    """Columns."""

    item: int
    rater: int
    label: int


def is_bookkeeping(table: Table, column: int) -> bool:
    """Whether a column is about the act of rating, as when it was done and how long it took."""
    title = table.header[column]
    is_duration = not _DURATIONS.isdisjoint(words(title))
    return key(title) in _OF_THE_RECORD or is_duration or is_time(table, column)


def may_be_labels(table: Table, column: int) -> bool:
    cells = table.text(column)
    is_remark = any(word in table.header[column].lower() for word in ("comment", "feedback"))
    return cells.count() > 0 and not (is_remark or is_prose(cells) or is_bookkeeping(table, column))


def possible_roles(table: Table, free: Sequence[int], named: Mapping[str, int]) -> list[Roles]:
    """Each way to read a table as long, the likeliest first. `named` roles keep their columns.

    Items recur and so do raters, but hardly any pair of the two does.
    """
    others = [
        column
        for column in free[:_MOST_COLUMNS]
        if column not in named.values()
        and not (is_status(table.header[column]) or is_expert(table.header[column]))
        and not is_bookkeeping(table, column)
    ]
    count = {column: table.text(column).n_unique() for column in [*others, *named.values()]}
    recurring = [c for c in others if 1 < count[c] < len(table) and not table.text(c).has_nulls()]
    items, raters = ([named[role]] if role in named else recurring for role in ("item", "rater"))
    ids = {column for column in others if words(table.header[column])[-1:] == ("id",)}
    labels = [c for c in others if c not in ids and may_be_labels(table, c)]
    found = [
        Roles(item, rater, label)
        for item, rater in permutations({*items, *raters}, 2)
        if item in items
        and rater in raters
        and table.cells[:, [item, rater]].n_unique() >= _FEWEST_PAIRS * len(table)
        for label in ([named["label"]] if "label" in named else labels)
        if label not in (item, rater)
    ]
    return sorted(found, key=lambda roles: (count[roles.label], -count[roles.item], roles))


def rows_recur(table: Table, names: int) -> bool:
    """Whether the column that would name a wide table's rows repeats itself too often for that."""
    cells = table.text(names).drop_nulls()
    return cells.n_unique() < _MOST_DISTINCT * len(cells)
