"""A preference schedule: a row for each rank, and a column for each ballot or kind of ballot."""

import re

import numpy as np
import polars as pl

from dissensus.data.names import key
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import contents, share_names
from dissensus.readers.tables.places import rank_in
from dissensus.readers.tables.roles import COUNT_WORDS
from dissensus.readers.tables.table import Table

_PLACES = frozenset({"rank", "place", "position", "choice", "preference"})
_COUNT = re.compile(r"([0-9]{1,12})( ?(voters?|votes?|ballots?|x|×))?", re.IGNORECASE)
_MOST_RANKS, _MOST_BALLOTS = 200, 2_000


def with_ballots_in_rows(table: Table, reading: Reading) -> Table:
    """Any other table is left as it is."""
    ballots, options = range(1, len(table.header)), reading.options
    if not (1 < len(table) <= _MOST_RANKS and 1 < len(ballots) <= _MOST_BALLOTS):
        return table
    if options.items or options.columns or options.order or not _rows_are_ranks(table):
        return table
    if {*contents(table, ballots, options)} != {"text"}:
        return table
    if len(share_names(table, ballots)) < len(ballots):
        return table
    heads = [table.header[column] for column in ballots]
    counts = [found[1] for head in heads if (found := _COUNT.fullmatch(head))]
    are_numbered = heads == [str(n) for n in ballots] and key(table.header[0]) not in COUNT_WORDS
    are_counts = len(counts) == len(heads) and not are_numbered
    rows = [counts if are_counts else heads, *table.cells[:, 1:].rows()]
    header = ("count" if are_counts else "voter", *(f"Rank {n}" for n in range(1, len(rows))))
    each = "a ballot, under its number of voters" if are_counts else "one voter's ballot"
    reading.evidence.append(f"Each row is a rank, and each column {each}.")
    cells = pl.DataFrame([pl.Series(str(n), row, pl.String) for n, row in enumerate(rows)])
    return table.rearranged(header, cells, np.full(len(heads), table.header_line))


def _rows_are_ranks(table: Table) -> bool:
    is_so_headed = key(table.header[0]) in _PLACES
    return all(
        rank_in(cell or "") == place or (is_so_headed and cell == str(place))
        for place, cell in enumerate(table.text(0), 1)
    )
