"""Wide tables: names down the first column and across the header, and an answer in each cell."""

from collections.abc import Sequence

import numpy as np

from dissensus.data.answers import Floats, ScoreGrid
from dissensus.data.limits import check_cells
from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, key
from dissensus.data.preferences import Preferences
from dissensus.errors import Undecided
from dissensus.readers.hints import Hints, Orientation
from dissensus.readers.numbers import numbers
from dissensus.readers.roles import WEIGHT_WORDS, column_names, row_names
from dissensus.readers.table import Table
from dissensus.readers.values import Cells, direction, form_rankings, read_cells

_REMARK_WORDS = frozenset(
    {
        "note",
        "notes",
        "remark",
        "remarks",
        "comment",
        "comments",
        "title",
        "description",
        "email",
        "timestamp",
        "date",
    }
)
_SUMMARY_WORDS = frozenset({"total", "totals", "grandtotal", "sum", "average", "avg", "mean"})


def read_wide(table: Table, hints: Hints) -> Preferences:
    if len(table.header) < 2:
        remedy = "Separate the columns with commas, semicolons or tabs"
        raise table.error("the table has only one column", remedy)
    if hints.items == "cells":
        remedy = "Head the columns 'rank 1', 'rank 2' and so on"
        raise table.error("no columns are headed by ranks, as --items cells needs", remedy)
    table = _names_first(table)
    corner = table.header[0]
    side = hints.items or _side_of(corner)
    if side:
        check_cells(*(len(table), len(table.header) - 1)[:: -1 if side == "rows" else 1])
    table, notes = without_extras(table)
    table, weights = _take_weights(table, side, hints)
    cells = read_cells(table, range(1, len(table.header)), hints)
    if side is None:
        raise which_side(
            table, f"the first header, {corner!r}, does not say which side holds the items"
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
            table, f"the first header is {corner!r}, but the rankings run the other way"
        )
    if weights is not None:
        notes.append("Took 'weight' as the weight of each ballot.")
    why = "as --items says" if hints.items else f"because its first header is {corner!r}"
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
    kind, reason = direction(table, hints, cells, title, lambda: _rows_are_rankings(cells.values))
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


def _side_of(title: str) -> Orientation | None:
    return "rows" if key(title) in ITEM_WORDS else "columns" if key(title) in VOTER_WORDS else None


def _names_first(table: Table) -> Table:
    """Bring the column of names to the front, if it was named or is the only one of its kind."""
    found = [column for column, title in enumerate(table.header) if _side_of(title)]
    found = [column for column in found if key(table.header[column]) in table.roles] or found
    if len(found) != 1 or not found[0]:
        return table
    if not table.roles and table.text(found[0]).cast(float, strict=False).count():
        return table  # a voter who is called "expert", say
    return table.columns(sorted(range(len(table.header)), key=lambda column: column != found[0]))


def which_side(table: Table, cause: str) -> Undecided:
    remedy = "Add --items rows if each row is an item, or --items columns if each row is a voter"
    return Undecided.between(
        "--items", ["rows", "columns"], cause, remedy, table.name, table.header_line
    )


def _run_across(values: Floats) -> bool:
    """A header such as "Name" can head voters too, and then the numbers give it away."""
    return min(values.shape) > 1 and _rows_are_rankings(values.T) and not _rows_are_rankings(values)


def _rows_are_rankings(values: Floats) -> bool:
    # The first row alone settles most tables that are not rankings.
    return all(
        form_rankings(np.arange(rows.size) // rows.shape[1], rows.ravel())
        for rows in (values[:1], values)
    )


def _rows_called(table: Table, words: frozenset[str]) -> list[int]:
    keys = table.text(0).str.to_lowercase().str.replace_all(r"[\s_.:\-]", "")
    return keys.is_in(list(words)).arg_true().to_list()


def _columns_called(table: Table, words: frozenset[str]) -> list[int]:
    return [place for place, title in enumerate(table.header) if place and key(title) in words]


def _without(table: Table, rows: Sequence[int] = (), columns: Sequence[int] = ()) -> Table:
    kept = [column for column in range(len(table.header)) if column not in columns]
    return table.where(~np.isin(np.arange(len(table)), rows)).columns(kept)


def without_extras(table: Table) -> tuple[Table, list[str]]:
    """A wide table without its columns of remarks and its totals, and a note on each."""
    remarks = [
        column
        for column in _columns_called(table, _REMARK_WORDS)
        if not table.text(column).cast(float, strict=False).count()
    ]
    if len(remarks) == len(table.header) - 1:
        remarks = []
    notes = [f"Left out the column {table.header[column]!r}." for column in remarks]
    table, about_totals = _without_totals(_without(table, columns=remarks))
    return table, notes + about_totals


def _without_totals(table: Table) -> tuple[Table, list[str]]:
    """Leave out sums and averages, which would otherwise vote or win. They must add up."""
    rows, columns = _rows_called(table, _SUMMARY_WORDS), _columns_called(table, _SUMMARY_WORDS)
    if not (rows or columns):
        return table, []
    if len(rows) == len(table) or len(columns) == len(table.header) - 1:
        raise table.error("the table holds only totals", "Add the votes that they sum up")
    values = numbers(table, *range(1, len(table.header)))
    places = [column - 1 for column in columns]
    without_rows, without_columns = np.delete(values, rows, 0), np.delete(values, places, 1)
    body = np.delete(without_rows, places, 1)
    summaries = [
        *((table.text(0)[row], row, without_columns[row], body) for row in rows),
        *((table.header[place + 1], None, without_rows[:, place], body.T) for place in places),
    ]
    for name, row, stated, parts in summaries:
        total, count = np.nansum(parts, axis=0), np.count_nonzero(~np.isnan(parts), axis=0)
        computed = (total, total / np.maximum(count, 1))
        if not any((np.abs(stated - each) <= 0.051)[~np.isnan(stated)].all() for each in computed):
            cause = f"{name!r} looks like a summary, but is not the sum or mean of the rest"
            raise table.error(cause, "Delete it, or rename it if it is an item or a voter", row)
    notes = [f"Left out {name!r}, which sums up the other cells." for name, *_ in summaries]
    return _without(table, rows, columns), notes


def _take_weights(
    table: Table, side: Orientation | None, hints: Hints
) -> tuple[Table, Floats | None]:
    """Split off the row or column called "weight" that stands among the items."""
    rows = _rows_called(table, WEIGHT_WORDS)[:1] if side == "rows" else []
    columns = _columns_called(table, WEIGHT_WORDS)[:1] if side == "columns" else []
    every = range(1, len(table.header))
    if rows:
        weights = numbers(table.where(np.arange(len(table)) == rows[0]), *every)[0]
    elif columns:
        weights = numbers(table, *columns)[:, 0]
    else:
        return table, None
    rest = _without(table, rows, columns)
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
