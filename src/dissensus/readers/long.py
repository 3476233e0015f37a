"""Long tables: a row for each voter and item, with a rank, a rating or a label."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Floats, Positions, stored_scores
from dissensus.data.limits import check_items
from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, key
from dissensus.data.pair_rows import voter_weights
from dissensus.data.preferences import Preferences
from dissensus.readers.hints import Hints
from dissensus.readers.numbers import number_column
from dissensus.readers.table import Table
from dissensus.readers.values import COLUMN_MEANINGS, direction, form_rankings, read_cells
from dissensus.wording import counted, listing

WEIGHT_WORDS = frozenset({"weight", "weights", "ballotweight", "voterweight"})
_VALUE_WORDS = frozenset(
    {"label", "value", "answer", "vote", "grade", "points", "mark", "response"}
)


def column_for(table: Table, words: Collection[str], role: str) -> int | None:
    """The one column that is headed by any of `words`.

    Beside `item` or `item_id`, a column called `item_name` or `name` only describes it.
    """
    found = [place for place, title in enumerate(table.header) if key(title) in words]
    if len(found) > 1:
        found = [place for place in found if not key(table.header[place]).endswith("name")] or found
    if len(found) > 1:
        titles = listing(repr(table.header[place]) for place in found)
        raise table.error(f"{titles} could each be the {role}", "Keep one, or rename the others")
    return found[0] if found else None


def read_long(table: Table, hints: Hints) -> Preferences | None:
    """`None` unless the table has a column of voters and a column of items."""
    keys = set(map(key, table.header))
    valued = len(keys) == 3 or keys & {*COLUMN_MEANINGS, *_VALUE_WORDS}
    if not (valued and keys & VOTER_WORDS and keys & ITEM_WORDS):
        return None
    voter_column = column_for(table, VOTER_WORDS, "voter")
    item_column = column_for(table, ITEM_WORDS, "item")
    if voter_column is None or item_column is None:
        return None
    value_column = column_for(table, COLUMN_MEANINGS, "answer")
    if value_column is None:
        value_column = column_for(table, _VALUE_WORDS, "answer")
    if value_column is None:
        if not np.any(table.text(voter_column).is_duplicated().to_numpy()):
            return None  # "item,judge,expert" is a wide table with two voters
        value_column = 3 - voter_column - item_column
    (voters, voter), (items, item) = table.ids(voter_column), table.ids(item_column)
    check_items(len(items))
    check_spelling(table, items, item, voter)
    check_spelling(table, voters, voter, item)
    cells = read_cells(table, [value_column], hints)
    weights = ballot_weights(table, voter)
    values = cells.values[:, 0]
    if len(repeats := _repeated_rows(table, voter * np.int64(len(items)) + item, values)):
        cells.notes.append(f"Counted {counted(len(repeats), 'repeated row')} only once.")
        once = np.delete(np.arange(len(table)), repeats)
        voter, item, values = voter[once], item[once], values[once]
    title = table.header[value_column]
    kind = direction(table, hints, cells, title, lambda: form_rankings(voter, values))
    scores = -values if kind == "ranks" else values
    return Preferences.of(
        stored_scores(voter, item, scores, (len(voters), len(items))),
        kind,
        items=items,
        voters=voters,
        weights=weights,
        meaning=cells.meaning,
        notes=cells.notes,
    )


def ballot_weights(table: Table, voter: Positions) -> NDArray[np.float64] | None:
    """Each voter's weight, from a column that repeats it on all their rows."""
    column = column_for(table, WEIGHT_WORDS, "weight")
    if column is None:
        return None
    per_row = number_column(table, column)
    weights, clash = voter_weights(voter, per_row)
    if clash is not None:
        raise table.error("this voter has another weight above", "Give each voter one", clash)
    if (per_row < 0).any():
        raise table.error("a weight is negative", "Give zero or more", int(np.argmin(per_row)))
    return weights


def check_spelling(table: Table, names: Sequence[str], who: Positions, partner: Positions) -> None:
    """Stop at names such as "Ann" and "ann", unless the file shows that they are two.

    It does if two such names ever meet the same partner: one voter scored both, say.
    """
    folded = [name.casefold() for name in names]
    if len(set(folded)) == len(names):
        return
    family = np.unique(folded, return_inverse=True)[1]
    meetings = np.unique(who * np.int64(partner.max() + 1) + partner)
    name, met = np.divmod(meetings, partner.max() + 1)
    if len(np.unique(family[name] * (partner.max() + 1) + met)) < len(meetings):
        return
    twins = np.flatnonzero(family == np.argmax(np.bincount(family))).tolist()
    rarest = min(twins, key=lambda twin: np.count_nonzero(who == twin))
    raise table.error(
        f"{listing(repr(names[twin]) for twin in twins)} differ only in letter case",
        "Spell the name one way, or make the two names clearly different",
        int(np.argmax(who == rarest)) % len(table),
    )


def _repeated_rows(table: Table, cell: Positions, values: Floats) -> Positions:
    """Rows that only say again what an earlier one said. A contradiction is an error."""
    if np.diff(np.sort(cell)).all():
        return cell[:0]
    order = np.argsort(cell, kind="stable")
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
