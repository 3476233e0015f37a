"""The columns that name voters and items or weigh ballots, in a table of any layout."""

import unicodedata
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Positions
from dissensus.data.names import bad_name_message, first_bad_name, key
from dissensus.data.pair_rows import voter_weights
from dissensus.readers.numbers import number_column
from dissensus.readers.table import Table
from dissensus.wording import listing

WEIGHT_WORDS = frozenset({"weight", "weights", "ballotweight", "voterweight"})


def column_for(table: Table, words: Collection[str], role: str) -> int | None:
    """The one column that is headed by any of `words`.

    Beside `item` or `item_id`, a column called `item_name` or `name` only describes it.
    """
    found = [place for place, title in enumerate(table.header) if key(title) in words]
    found = [place for place in found if key(table.header[place]) in table.roles] or found
    if len(found) > 1:
        found = [place for place in found if not key(table.header[place]).endswith("name")] or found
    if len(found) > 1:
        titles = listing(repr(table.header[place]) for place in found)
        remedy = (
            "Name the right one with --column ROLE=HEADER, or leave the others out with --ignore"
        )
        raise table.error(f"{titles} could each be the {role}", remedy)
    return found[0] if found else None


def row_names(table: Table, noun: str, column: int = 0) -> list[str]:
    """A column in which every row has a name of its own."""
    names = [unicodedata.normalize("NFC", name or "") for name in table.text(column)]
    if (row := first_bad_name(names)) is not None:
        raise table.error(*bad_name_message(names[row], noun), row)
    return names


def column_names(table: Table, noun: str, start: int = 1) -> list[str]:
    """The headers from `start` on, each a name of its own."""
    names = list(table.header[start:])
    if (column := first_bad_name(names)) is not None:
        raise table.error(*bad_name_message(names[column], noun))
    return names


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


def check_spelling(
    table: Table,
    names: Sequence[str],
    who: Positions,
    partner: Positions,
    *,
    rows: Positions | None = None,
) -> None:
    """Stop at names such as "Ann" and "ann", unless the file shows that they are two.

    It does if two such names ever meet the same partner: one voter scored both, say.
    `rows` gives the row of each entry of `who`, where that is not its own position.
    """
    folded = [name.casefold() for name in names]
    if len(set(folded)) == len(names) or not len(who):
        return
    family = np.unique(folded, return_inverse=True)[1]
    meetings = np.unique(who * np.int64(partner.max() + 1) + partner)
    name, met = np.divmod(meetings, partner.max() + 1)
    if len(np.unique(family[name] * (partner.max() + 1) + met)) < len(meetings):
        return
    twins = np.flatnonzero(family == np.argmax(np.bincount(family))).tolist()
    rarest = min(twins, key=lambda twin: np.count_nonzero(who == twin))
    entry = np.argmax(who == rarest)
    raise table.error(
        f"{listing(repr(names[twin]) for twin in twins)} differ only in letter case",
        "Spell the name one way, or make the two names clearly different",
        int(entry if rows is None else rows[entry]),
    )
