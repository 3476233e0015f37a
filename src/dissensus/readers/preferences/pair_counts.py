"""Logs given as counts: a row for each pair, with each side's wins and the ties."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Positions
from dissensus.data.names import key
from dissensus.hints import Option
from dissensus.readers.preferences.verdicts import Sides
from dissensus.readers.reading import Reading
from dissensus.readers.tables.numbers import numbers
from dissensus.readers.tables.table import Table

_TIES = frozenset(
    start + noun + end
    for noun in ("tie", "ties", "draw", "draws", "bothbad", "tiebothbad", "tiesbothbad")
    for start, end in [("", ""), ("n", ""), ("num", ""), ("", "count")]
)
_MOST_REPEATED = 20_000_000


def counted_votes(
    table: Table, reading: Reading, wins: Sides
) -> tuple[Table, NDArray[np.int8], NDArray[np.float64]]:
    """A row for each outcome that occurred, with that outcome and its count."""
    ties = [c for c in reading.free(table) if key(table.header[c]) in _TIES]
    reading.assign(table, [*wins, *ties], "count", "it counts the votes with one outcome")
    counts = np.column_stack([whole_counts(table, column) for column in (*wins, *ties)])
    row, column = np.nonzero(counts)
    return (
        taken(table, row),
        np.array([1, -1, *[0] * len(ties)], np.int8)[column],
        counts[row, column],
    )


def whole_counts(table: Table, column: int) -> NDArray[np.float64]:
    """A blank is none."""
    counts = np.nan_to_num(numbers(table, column)[:, 0]).astype(float)
    if (bad := (counts < 0) | (counts % 1 != 0)).any():
        row = int(np.argmax(bad))
        cause = f"{table.title(column)} is {table.text(column)[row]!r}"
        raise table.error(cause, "Give a whole number of votes", row)
    return counts


def each_vote(table: Table, count: NDArray[np.float64]) -> Positions:
    """Each row's position, as often as it counts."""
    if count.sum() > _MOST_REPEATED:
        cause = f"named voters cast {count.sum():,.0f} votes, over the limit of {_MOST_REPEATED:,}"
        raise table.error(cause, ("Leave out the column of voters with ", Option("ignore")))
    return np.repeat(np.arange(len(count)), count.astype(int))


def taken(table: Table, rows: Positions) -> Table:
    """Some rows, which may repeat, under their own numbers."""
    cells, positions = table.cells[rows], table.rows[rows] - 1
    return replace(table, cells=cells, lines=table.lines[rows], positions=positions)
