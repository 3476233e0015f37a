"""Reading times well enough to tell which of two is the later."""

from datetime import UTC, datetime
from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.readers.tables.numbers import number_column
from dissensus.readers.tables.table import Table, first_true

LEAST_SINCE_1970 = 1e8
"""A smaller number in a column of times is no count of seconds."""

_DAYS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%y", "%m/%d/%y", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"),
    *("%d-%m-%Y", "%d %B %Y", "%B %d, %Y"),
)
_CLOCKS = ("", " %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S %p")
_SPELLINGS = (*map("".join, product(_DAYS, _CLOCKS)), "%a %b %d %H:%M:%S %Y")
_ZONE = r" (?:GMT[+-]\d{1,2}(?::\d\d)?|UTC|GMT|[A-Z]{1,3}[SDE]?T)( \d{4})?$"
_REMESH = r" at (.*) \(GMT\)$"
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
    orders = {tuple(each.rank("dense")) for each in seconds(cells, table.text(column))}
    if len(orders) != 1:
        cause = f"the time {cells[0]!r} is unclear, {_WHY}"
        raise needed.error(cause, "Write times as 2025-06-30 14:05:00", 0)
    return np.array(orders.pop(), dtype=np.float64)


def in_seconds(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    """Times since 1970, which may be in milliseconds."""
    return numbers / (1000 if (numbers > 1000 * LEAST_SINCE_1970).any() else 1)


def seconds(cells: pl.Series, every: pl.Series) -> list[pl.Series]:
    """The seconds since 1970 of filled `cells`, under each spelling that fits `every` cell."""
    try:
        stamps = [datetime.fromisoformat(cell) for cell in cells]
        return [pl.Series([each.replace(tzinfo=each.tzinfo or UTC).timestamp() for each in stamps])]
    except (ValueError, OverflowError):
        cells, every = (
            part.str.replace(_REMESH, " $1").str.replace(_ZONE, "$1")
            for part in (cells, every.drop_nulls())
        )
    fitting = [
        spelling
        for spelling in _SPELLINGS
        if all(_fits(part, spelling) for part in (cells.head(1), every))
    ]
    return [cells.str.to_datetime(spelling).dt.epoch("us") / 1e6 for spelling in fitting]


def _fits(cells: pl.Series, spelling: str) -> bool:
    times = cells.str.to_datetime(spelling, strict=False)
    return not (times.has_nulls() or (times.dt.year() < 1000).any())
