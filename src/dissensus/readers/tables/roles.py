"""The columns that name voters and items or weigh ballots, in a table of any layout."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Positions
from dissensus.data.names import bad_name_message, first_bad_name, key
from dissensus.data.pair_rows import voter_weights
from dissensus.data.preferences import Weighting
from dissensus.hints import Answer, Option
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of, is_yes_or_no
from dissensus.readers.tables.numbers import number_column
from dissensus.readers.tables.table import Table
from dissensus.wording import listing

WEIGHT_WORDS = frozenset(
    kind + noun
    for kind in ("", "ballot", "voter", "survey", "sample", "sampling", "respondent")
    for noun in ("weight", "weights")
)
COUNT_WORDS = frozenset(
    {"count", "counts", "frequency", "freq", "votes", "ballots", "multiplicity"}
    | {
        prefix + noun
        for prefix in ("numberof", "num", "n")
        for noun in ("votes", "ballots", "voters")
    }
)


class Weights(NamedTuple):
    values: NDArray[np.float64] | None = None  # per voter
    kind: Weighting | None = None


def column_for(table: Table, words: Collection[str], role: str) -> int | None:
    """The one column that is headed by any of `words`.

    Beside `item` or `item_id`, a column called `item_name` or `name` only describes it.
    """
    found = [place for place, title in enumerate(table.header) if key(title) in words]
    found = [place for place in found if key(table.header[place]) in table.roles] or [
        place for place in found if role != "voter" or not is_yes_or_no(table, place)
    ]
    if len(found) > 1:
        found = [place for place in found if not key(table.header[place]).endswith("name")] or found
    if len(found) > 1:
        titles = [table.title(place) for place in found]
        raise table.ask(
            f"{listing(map(repr, titles))} could each be the {role}. Which is it?",
            *(
                Answer(f"{title!r} is the {role}", (Option("columns", {role: title}),))
                for title in titles
            ),
        )
    return found[0] if found else None


def row_names(table: Table, noun: str, column: int = 0) -> list[str]:
    """A column in which every row has a name of its own."""
    names = table.text(column).fill_null("").to_list()
    if (row := first_bad_name(names)) is not None:
        raise table.error(*bad_name_message(names[row], noun), row)
    return names


def column_names(table: Table, noun: str, start: int = 1) -> list[str]:
    """The headers from `start` on, each a name of its own."""
    names = list(table.header[start:])
    if (column := first_bad_name(names)) is not None:
        raise table.error(*bad_name_message(names[column], noun))
    return names


def weight_column(table: Table, reading: Reading) -> int | None:
    """The free column that says how many times each row counts."""
    free = reading.free(table)
    rest = table.columns(free)
    for words, role in ((WEIGHT_WORDS, "weight"), (COUNT_WORDS, "count")):
        if role in table.roles or not table.roles & {"weight", "count"}:
            column = column_for(rest, words, role)
            if column is not None and (role == "weight" or content_of(rest, column) == "numbers"):
                reading.assign(rest, column, role, "its header says so")
                return free[column]
    return None


def ballot_weights(table: Table, column: int | None, voter: Positions | None = None) -> Weights:
    """Each voter's weight, from a column that repeats it on all their rows."""
    if column is None:
        return Weights()
    weights = per_row = number_column(table, column)
    if voter is not None:
        weights, clash = voter_weights(voter, per_row)
        if clash is not None:
            remedy = ("Give each voter one, or add ", Option("ignore", [table.title(column)]))
            raise table.error("this voter has another weight above", remedy, clash)
    if (per_row < 0).any():
        raise table.error("a weight is negative", "Give zero or more", int(np.argmin(per_row)))
    return Weights(weights, "counts" if key(table.header[column]) in COUNT_WORDS else "survey")
