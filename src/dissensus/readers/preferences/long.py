"""Long tables: a row for each voter and item, with a rank, a rating or a label."""

from functools import partial

import numpy as np

from dissensus.data.answers import Floats, Positions, stored_scores
from dissensus.data.arrays import stable_order
from dissensus.data.limits import check_items
from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, key
from dissensus.data.preferences import Preferences
from dissensus.readers.preferences.hints import Hints
from dissensus.readers.preferences.values import (
    COLUMN_MEANINGS,
    direction,
    form_rankings,
    read_cells,
)
from dissensus.readers.tables.roles import (
    ballot_weights,
    check_spelling,
    column_for,
    unused,
    weight_column,
)
from dissensus.readers.tables.table import Table
from dissensus.wording import counted

VALUE_WORDS = frozenset({"label", "value", "answer", "vote", "grade", "points", "mark", "response"})


def read_long(table: Table, hints: Hints) -> Preferences | None:
    """`None` unless the table has a column of voters and a column of items."""
    keys = set(map(key, table.header))
    valued = len(keys) == 3 or keys & {*COLUMN_MEANINGS, *VALUE_WORDS}
    if not (valued and keys & VOTER_WORDS and keys & ITEM_WORDS):
        return None
    voter_column = column_for(table, VOTER_WORDS, "voter")
    item_column = column_for(table, ITEM_WORDS, "item")
    if voter_column is None or item_column is None:
        return None
    value_column = column_for(table, table.roles & {"label"} or COLUMN_MEANINGS, "answer")
    if value_column is None:
        value_column = column_for(table, VALUE_WORDS, "answer")
    if value_column is None:
        if table.text(0).n_unique() == len(table):
            return None  # "item,judge,expert" is a wide table with two voters
        value_column = 3 - voter_column - item_column
    (voters, voter), (items, item) = table.ids(voter_column), table.ids(item_column)
    check_items(len(items))
    check_spelling(table, items, item, voter)
    check_spelling(table, voters, voter, item)
    cells = read_cells(table, [value_column], hints)
    weights = None if value_column == weight_column(table) else ballot_weights(table, voter)
    values = cells.values[:, 0]
    if len(repeats := repeated_rows(table, voter * np.int64(len(items)) + item, values)):
        cells.notes.append(f"Counted {counted(len(repeats), 'repeated row')} only once.")
        once = np.delete(np.arange(len(table)), repeats)
        voter, item, values = voter[once], item[once], values[once]
    who, what, title = (table.header[c] for c in (voter_column, item_column, value_column))
    kind, reason = direction(
        table, hints, cells._replace(values=values), title, partial(form_rankings, voter)
    )
    scores = -values if kind == "ranks" else values
    return Preferences.of(
        stored_scores(voter, item, scores, (len(voters), len(items))),
        kind,
        items=items,
        voters=voters,
        weights=weights,
        meaning=cells.meaning,
        notes=cells.notes + unused(table, voter_column, item_column, value_column),
    ).because(
        f"Each row has a voter ({who!r}), an item ({what!r}) and an answer ({title!r}).", reason
    )


def repeated_rows(table: Table, cell: Positions, values: Floats) -> Positions:
    """Rows that only say again what an earlier one said. A contradiction is an error."""
    if np.diff(np.sort(cell)).all():
        return cell[:0]
    order = stable_order(cell)
    again = np.flatnonzero(np.diff(cell[order]) == 0)
    earlier, later = order[again], order[again + 1]
    clashes = ~np.isclose(values[earlier], values[later], rtol=0, atol=0, equal_nan=True)
    if clashes.any():
        first = np.flatnonzero(clashes)[np.argmin(later[clashes])]
        cause = (
            f"this voter answered differently for this item on line {table.lines[earlier[first]]}"
        )
        raise table.error(cause, "Keep one of the two rows", int(later[first]))
    return later
