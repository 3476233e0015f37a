"""The columns that name voters and items or weigh ballots, in a table of any layout."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import Positions
from dissensus.data.names import bad_name_message, first_bad_name, key
from dissensus.data.pair_rows import voter_weights
from dissensus.hints import Option
from dissensus.readers.tables.numbers import number_column
from dissensus.readers.tables.table import Table, plain
from dissensus.wording import listing

_ROUNDED_ID = re.compile(r"\d[.,]\d{1,5}E\+1\d")
WEIGHT_WORDS = frozenset({"weight", "weights", "ballotweight", "voterweight"})
_COUNT_WORDS = frozenset(
    {
        "count",
        "counts",
        "frequency",
        "freq",
        "votes",
        "ballots",
        "numberofvotes",
        "numberofballots",
        "numberofvoters",
    }
)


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
            "Name the right one with ",
            Option("columns"),
            ", or ",
            Option("ignore"),
            " the rest",
        )
        raise table.error(f"{titles} could each be the {role}", remedy)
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


def weight_column(table: Table) -> int | None:
    """The column that says how many times each row counts."""
    column = column_for(table, WEIGHT_WORDS, "weight")
    if column is None and (column := column_for(table, _COUNT_WORDS, "weight")) is not None:
        return column if table.text(column).cast(float, strict=False).count() else None
    return column


def unused(table: Table, *used: int | None) -> list[str]:
    """A note on the columns that play no part, besides the weights."""
    others = set(range(len(table.header))) - {*used, weight_column(table)}
    titles = listing(repr(table.header[column]) for column in sorted(others))
    return [f"Did not use the column{'s' * (len(others) > 1)} {titles}."] if others else []


def ballot_weights(table: Table, voter: Positions) -> NDArray[np.float64] | None:
    """Each voter's weight, from a column that repeats it on all their rows."""
    column = weight_column(table)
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
    """Stop where the spelling may have split one name in two, or merged two into one.

    "Ann" and "ann" are two names only if they ever meet the same partner: one voter scored both,
    say. `who` and `partner` hold the two sides of each meeting.
    """
    folded = [plain(name) for name in names]
    for name in filter(_ROUNDED_ID.fullmatch, names):
        cause = f"{name!r} looks like a long id that a spreadsheet has rounded"
        raise table.error(cause, "Use the file as it was downloaded", _row_with(table, name))
    if len(set(folded)) == len(names) or not len(who):
        return
    family = np.unique(folded, return_inverse=True)[1]
    partners = np.int64(partner.max() + 1)
    if len(np.unique(family[who] * partners + partner)) < len(np.unique(who * partners + partner)):
        return
    twins = np.flatnonzero(family == np.argmax(np.bincount(family))).tolist()
    rarest = min(twins, key=lambda twin: np.count_nonzero(who == twin))
    spellings = listing(repr(names[twin]) for twin in twins)
    raise table.error(
        f"{spellings} differ only in letter case, spacing or a full stop",
        "Spell the name one way, or make the two names clearly different",
        _row_with(table, names[rarest]),
    )


def _row_with(table: Table, name: str) -> int | None:
    among_others = rf"(^|[>=]\s*){pl.escape_regex(name)}(\s*[>=]|$)"  # as in "A > B"
    holding = table.cells.select(pl.any_horizontal(pl.all().str.contains(among_others)))
    return next(iter(holding.to_series().arg_true()), None)
