"""Wide tables: names down the first column and across the header, and an answer in each cell."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from dissensus.data.answers import Floats, ScoreGrid
from dissensus.data.limits import check_cells
from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, key
from dissensus.data.preferences import Preferences
from dissensus.errors import Undecided
from dissensus.hints import Answer, Option
from dissensus.readers.preferences.hints import Hints, Orientation
from dissensus.readers.preferences.values import (
    COLUMN_MEANINGS,
    Cells,
    direction,
    form_rankings,
    read_cells,
)
from dissensus.readers.tables.margins import far_item, without, without_extras
from dissensus.readers.tables.numbers import numbers
from dissensus.readers.tables.roles import WEIGHT_WORDS, column_names, row_names
from dissensus.readers.tables.scales import closest_scale
from dissensus.readers.tables.table import Table, plain
from dissensus.threads import spans

_NUMBERING = re.compile(r"|#|.*(id|no|nr|number|index|code)")


def read_wide(table: Table, hints: Hints) -> Preferences:
    if len(table.header) < 2:
        remedy = "Separate the columns with commas, semicolons or tabs"
        raise table.error("the table has only one column", remedy)
    if hints.items == "cells":
        remedy = "Head the columns 'rank 1', 'rank 2' and so on"
        raise table.error((Option("items", "cells"), " needs columns headed by ranks"), remedy)
    _check_not_long(table)
    table = names_first(table)
    corner = table.header[0]
    side = hints.items or _side_of(corner)
    if side:
        check_cells(*(len(table), len(table.header) - 1)[:: -1 if side == "rows" else 1])
    if side and not _side_of(corner):
        table = _with_names(table, side)
    table, notes = without_extras(table, columns_are_voters=side == "rows")
    table, weights = _take_weights(table, side, hints)
    cells = read_cells(table, range(1, len(table.header)), hints)
    if side is None:
        raise which_side(
            table, f"The first header, {corner!r}, does not say which side holds the items"
        )
    if side == "rows":
        items, voters = row_names(table, "item"), column_names(table, "voter")
        cells = cells._replace(values=cells.values.T)
    else:
        items, voters = column_names(table, "item"), row_names(table, "voter")
    if not (hints.items or cells.meaning or hints.values == "ratings") and _run_across(
        cells.values
    ):
        raise which_side(
            table, f"The first header is {corner!r}, but the rankings run the other way"
        )
    if not hints.items and side == "columns" and (far := far_item(cells.values)) is not None:
        raise table.ask(
            f"The numbers under {items[far]!r} are far above all the others. Is it an item?",
            Answer("No, leave it out", (Option("ignore", [items[far]]),)),
            Answer("Yes", (Option("items", "columns"),)),
        )
    if weights is not None:
        notes.append("Took 'weight' as the weight of each ballot.")
    why = "as was given" if hints.items else f"because its first header is {corner!r}"
    preferences = grid_preferences(table, hints, cells, items=items, voters=voters, weights=weights)
    return preferences.noting(*notes).because(f"It is a wide table with items in {side}, {why}.")


def grid_preferences(
    table: Table,
    hints: Hints,
    cells: Cells,
    *,
    items: Sequence[str],
    voters: Sequence[str],
    weights: Floats | None = None,
    title: str = "",
) -> Preferences:
    """From cells that stand as voters × items."""
    kind, reason = direction(table, hints, cells, title, _rows_are_rankings)
    return Preferences.of(
        ScoreGrid(np.multiply(cells.values, -1 if kind == "ranks" else 1, order="C")),
        kind,
        items=items,
        voters=voters,
        weights=weights,
        meaning=cells.meaning,
        notes=cells.notes,
    ).because(reason)


def items_in_rows(table: Table, hints: Hints) -> bool:
    """Whether that is plain. "Name" heads respondents as often as items, so it does not count."""
    return hints.items == "rows" if hints.items else key(table.header[0]) in ITEM_WORDS - {"name"}


def _check_not_long(table: Table) -> None:
    answers = [title for title in table.header[2:] if key(title) in COLUMN_MEANINGS]
    if answers and table.text(0).n_unique() < len(table):
        who, what = table.header[:2]
        raise table.error(
            f"the table has a column {answers[0]!r}, but none of voters or none of items",
            ("Name them, as in ", Option("columns", {"voter": who, "item": what})),
        )


def _side_of(title: str) -> Orientation | None:
    return "rows" if key(title) in ITEM_WORDS else "columns" if key(title) in VOTER_WORDS else None


def names_first(table: Table) -> Table:
    """Bring the column of names to the front, if it was named or is the only one of its kind."""
    found = [column for column, title in enumerate(table.header) if _side_of(title)]
    found = [column for column in found if key(table.header[column]) in table.roles] or found
    if len(found) != 1 or not found[0]:
        return table
    if not table.roles and table.text(found[0]).cast(float, strict=False).count():
        return table  # a voter who is called "expert", say
    return table.columns(sorted(range(len(table.header)), key=lambda column: column != found[0]))


def _with_names(table: Table, side: Orientation) -> Table:
    """Under an unknown first header, make sure that answers do not pass for names."""
    corner, names = table.header[0], table.text(0)
    if _NUMBERING.fullmatch(key(corner)):
        return table
    if not pl.Series(table.header[1:]).cast(float, strict=False).has_nulls():
        cause = "the first row looks like answers, not a header"
        raise table.error(cause, "Add a header row, or start this one with 'item' or 'voter'")
    numbers_ = names.cast(float, strict=False)
    words = set(map(plain, names.unique().drop_nulls().head(30)))
    are_words = words <= closest_scale(words).keys()
    if not are_words and numbers_.count() < names.count():
        return table
    if side == "rows" or not (are_words or names.has_nulls() or names.n_unique() < len(names)):
        cause = f"the first column, {corner!r}, could hold names or answers"
        remedy = "Head it 'item' or 'voter' if it holds names, or else add a column of names"
        raise table.error(cause, remedy)
    numbered = pl.int_range(1, len(table) + 1, eager=True).cast(pl.String).alias("names")
    return replace(
        table, header=("voter", *table.header), cells=table.cells.select(numbered, pl.all())
    )


def which_side(table: Table, cause: str) -> Undecided:
    return table.ask(
        f"{cause}. What is each row?",
        Answer("Each row is an item", (Option("items", "rows"),)),
        Answer("Each row is a voter", (Option("items", "columns"),)),
    )


def _run_across(values: Floats) -> bool:
    """A header such as "Name" can head voters too, and then the numbers give it away."""
    return min(values.shape) > 1 and _rows_are_rankings(values.T) and not _rows_are_rankings(values)


def _rows_are_rankings(values: Floats) -> bool:
    blocks = (values[rows] for rows in spans(len(values), 2**16 // values.shape[1]))
    return all(form_rankings(np.arange(b.size) // b.shape[1], b.ravel()) for b in blocks)


def _take_weights(
    table: Table, side: Orientation | None, hints: Hints
) -> tuple[Table, Floats | None]:
    """Split off the row or column called "weight" that stands among the items."""
    names = table.text(0).fill_null("") if side == "rows" else table.header
    found = [place for place, name in enumerate(names) if key(name) in WEIGHT_WORDS][:1]
    rows, columns = (found, []) if side == "rows" else ([], found if side else [])
    every = range(1, len(table.header))
    if rows:
        weights = numbers(table.where(np.arange(len(table)) == rows[0]), *every)[0]
    elif columns:
        weights = numbers(table, *columns)[:, 0]
    else:
        return table, None
    rest = without(table, rows, columns)
    if not len(rest) or len(rest.header) < 2:
        raise table.error("the table holds only weights", "Add the votes")
    # People also rank things called "weight", beside "price" and "size".
    cells = read_cells(rest, range(1, len(rest.header)), hints)
    if not cells.meaning and "weight" not in table.roles:
        ballots = cells.values.T if rows else cells.values
        if _rows_are_rankings(np.c_[ballots, weights]) and not _rows_are_rankings(ballots):
            return table, None
    if (bad := ~(weights >= 0)).any():
        row = rows[0] if rows else int(np.argmax(bad))
        raise table.error("a weight is negative or blank", "Give each voter zero or more", row)
    return rest, weights
