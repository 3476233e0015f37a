"""Reading times well enough to tell which of two rows is the later."""

from datetime import UTC, datetime
from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.readers.tables.numbers import number_column
from dissensus.readers.tables.table import Table, first_true

_DAYS = ("%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d %B %Y", "%B %d, %Y")
_CLOCKS = ("", " %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S %p")
_WHY = "and decides which of two votes is the latest"


def moments(table: Table, column: int, rows: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Numbers in the order of the times in `rows`. Other rows only help to settle a spelling."""
    needed = table.where(rows)
    cells = needed.filled(column)
    if (rounded := cells.str.contains(r"^\d[.,]\d{1,5}E\+(09|1\d)$")).any():
        cause = f"a spreadsheet has rounded the time {cells[first_true(rounded)]!r}, {_WHY}"
        raise needed.error(cause, "Use the file as it was downloaded", first_true(rounded))
    if not cells.str.contains(r"\d[-/: ]|\..*\.").any():
        return number_column(needed, column)
    try:
        stamps = [datetime.fromisoformat(cell) for cell in cells]
        return np.array([each.replace(tzinfo=each.tzinfo or UTC).timestamp() for each in stamps])
    except ValueError:
        orders = _orders(table.text(column), cells)
    if len(orders) != 1:
        cause = f"the time {cells[0]!r} is unclear, {_WHY}"
        raise needed.error(cause, "Write times as 2025-06-30 14:05:00", 0)
    return np.array(orders.pop(), dtype=np.float64)


def _orders(every: pl.Series, cells: pl.Series) -> set[tuple[int, ...]]:
    """The order of `cells` under each spelling that fits the whole column."""
    orders = set()
    for spelling in map("".join, product(_DAYS, _CLOCKS)):
        samples = (cells.head(1), every.drop_nulls())
        if not any(part.str.to_datetime(spelling, strict=False).has_nulls() for part in samples):
            orders.add(tuple(cells.str.to_datetime(spelling).rank("dense")))
    return orders
