"""Wide tables: names down the first column and across the header, and an answer in each cell."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from dissensus.data.answers import Floats, ScoreGrid
from dissensus.data.limits import check_cells
from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, bad_name_message, first_bad_name, key
from dissensus.data.preferences import Preferences
from dissensus.readers.hints import Hints, Orientation
from dissensus.readers.long import WEIGHT_WORDS
from dissensus.readers.numbers import numbers
from dissensus.readers.table import Table
from dissensus.readers.values import direction, form_rankings, read_cells

_NAME_THE_SIDE = "Add --items rows if each row is an item, or --items columns if each is a voter"
_SUMMARY_WORDS = frozenset({"total", "totals", "grandtotal", "sum", "average", "avg", "mean"})


def read_wide(table: Table, hints: Hints) -> Preferences:
    if len(table.header) < 2:
        remedy = "Separate the columns with commas, semicolons or tabs"
        raise table.error("the table has only one column", remedy)
    side = hints.items or _declared_side(table)
    if side:
        check_cells(*(len(table), len(table.header) - 1)[:: -1 if side == "rows" else 1])
    table, notes = _without_totals(table)
    table, weights = _take_weights(table, side, hints)
    cells = read_cells(table, range(1, len(table.header)), hints)
    if side is None:
        cause = f"the first header, {table.header[0]!r}, does not say which side holds the items"
        raise table.error(cause, _NAME_THE_SIDE)
    if side == "rows":
        items, voters, values = _row_names(table, "item"), _titles(table, "voter"), cells.values.T
    else:
        items, voters, values = _titles(table, "item"), _row_names(table, "voter"), cells.values
    if not (hints.items or cells.meaning or hints.values == "ratings"):
        _check_side(table, values)
    kind = direction(table, hints, cells, "", lambda: _rows_are_rankings(values))
    if weights is not None:
        notes.append("Took 'weight' as the weight of each ballot.")
    return Preferences.of(
        ScoreGrid(np.multiply(values, -1 if kind == "ranks" else 1, order="C")),
        kind,
        items=items,
        voters=voters,
        weights=weights,
        meaning=cells.meaning,
        notes=notes + cells.notes,
    )


def _declared_side(table: Table) -> Orientation | None:
    corner = key(table.header[0])
    return "rows" if corner in ITEM_WORDS else "columns" if corner in VOTER_WORDS else None


def _check_side(table: Table, values: Floats) -> None:
    """A header such as "Name" can head voters too, and then the numbers give it away."""
    if min(values.shape) > 1 and _rows_are_rankings(values.T) and not _rows_are_rankings(values):
        cause = f"the first header is {table.header[0]!r}, but the rankings run the other way"
        raise table.error(cause, _NAME_THE_SIDE)


def _rows_are_rankings(values: Floats) -> bool:
    # The first row alone settles most tables that are not rankings.
    return all(
        form_rankings(np.arange(rows.size) // rows.shape[1], rows.ravel())
        for rows in (values[:1], values)
    )


def _row_names(table: Table, noun: str) -> list[str]:
    names = [unicodedata.normalize("NFC", name or "") for name in table.text(0)]
    if (row := first_bad_name(names)) is not None:
        raise table.error(*bad_name_message(names[row], noun), row)
    return names


def _titles(table: Table, noun: str) -> list[str]:
    names = list(table.header[1:])
    if (column := first_bad_name(names)) is not None:
        raise table.error(*bad_name_message(names[column], noun))
    return names


def _rows_called(table: Table, words: frozenset[str]) -> list[int]:
    keys = table.text(0).str.to_lowercase().str.replace_all(r"[\s_.:\-]", "")
    return keys.is_in(list(words)).arg_true().to_list()


def _columns_called(table: Table, words: frozenset[str]) -> list[int]:
    return [place for place, title in enumerate(table.header) if place and key(title) in words]


def _without(table: Table, rows: Sequence[int] = (), columns: Sequence[int] = ()) -> Table:
    kept = [column for column in range(len(table.header)) if column not in columns]
    return table.where(~np.isin(np.arange(len(table)), rows)).columns(kept)


def _without_totals(table: Table) -> tuple[Table, list[str]]:
    """Leave out sums and averages, which would otherwise vote or win. They must add up."""
    rows, columns = _rows_called(table, _SUMMARY_WORDS), _columns_called(table, _SUMMARY_WORDS)
    if not (rows or columns):
        return table, []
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
    # People also rank things called "weight", beside "price" and "size".
    if not (cells := read_cells(rest, range(1, len(rest.header)), hints)).meaning:
        ballots = cells.values.T if rows else cells.values
        if _rows_are_rankings(np.c_[ballots, weights]) and not _rows_are_rankings(ballots):
            return table, None
    if (bad := ~(weights >= 0)).any():
        row = rows[0] if rows else int(np.argmax(bad))
        raise table.error("a weight is negative or blank", "Give each voter zero or more", row)
    return rest, weights
