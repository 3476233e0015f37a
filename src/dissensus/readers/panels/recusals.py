"""Conflicts of interest that the votes themselves declare, which no later round may undo."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from dissensus.data.answers import Floats
from dissensus.readers.tables.scales import RECUSED
from dissensus.readers.tables.status import conflicts_under
from dissensus.readers.tables.table import Table

_MARK = rf"(?i)^({'|'.join(sorted(RECUSED))})\.?$"


def recused_in_rows(
    whole: Table, counted: Table, values: Floats, who: int, what: int
) -> list[tuple[str, str]]:
    """The reviewers and items in a long table. The `counted` rows have these `values`."""
    scored = ~np.isnan(values).all(axis=1)
    if len(counted) == len(whole) and scored.all():
        return []
    rest = whole.where(~np.isin(whole.rows, counted.rows[scored]))
    marks = []
    for column, cells in enumerate(rest.cells):
        yes = [answer for answer, declares in conflicts_under(rest, column).items() if declares]
        marks.append(cells.str.contains(_MARK) | cells.is_in(yes))
    declared = pl.select(pl.any_horizontal(*marks)).to_series()
    return rest.where(declared).cells[:, [who, what]].drop_nulls().rows()


def recused_in_cells(
    table: Table, columns: Sequence[int], values: Floats
) -> Iterator[tuple[int, int]]:
    """The rows of a wide table, and the places among its `columns`, which have these `values`."""
    blanks = np.isnan(values).sum(axis=0)
    for place in np.flatnonzero(blanks).tolist():
        if blanks[place] > (cells := table.text(columns[place])).null_count():
            yield from ((row, place) for row in cells.str.contains(_MARK).arg_true())
