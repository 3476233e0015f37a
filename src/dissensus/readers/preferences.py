"""One function that opens any file of preferences."""

from os import PathLike
from typing import Any

from dissensus import progress
from dissensus.data.preferences import Preferences
from dissensus.errors import located
from dissensus.readers import preflib
from dissensus.readers.hints import Hints, Orientation, Unranked, Values
from dissensus.readers.long import read_long
from dissensus.readers.pairwise import read_pairwise
from dissensus.readers.source import source_of
from dissensus.readers.table import Table
from dissensus.readers.tables import read_table
from dissensus.readers.wide import read_wide
from dissensus.wording import counted


def read_preferences(
    origin: str | PathLike[str] | Any,
    *,
    values: Values | None = None,
    items: Orientation | None = None,
    unranked: Unranked | None = None,
    order: str | None = None,
) -> Preferences:
    """Read a file, or a pandas or Polars frame laid out like one.

    `values` says whether numbers are ranks or ratings, `items` which side of a wide table holds
    the items, and `order` how labels rank ("good > fair > poor"). Each is needed only where the
    file gives no evidence. A blank is a missing answer unless `unranked` is "last".
    """
    hints = Hints(values, items, unranked, order)
    source = source_of(origin) if isinstance(origin, str | PathLike) else None
    with progress.task("Reading"), located(source.name if source else "the frame"):
        if source and source.filename.endswith(preflib.SUFFIXES):
            preferences = preflib.read_preflib(source)
        else:
            preferences = _from_table(read_table(source or origin), hints)
        return preferences.unranked_last() if unranked == "last" else preferences


def _from_table(table: Table, hints: Hints) -> Preferences:
    if not len(table):
        raise table.error("there is a header but no rows", "Add the votes below it")
    preferences = read_pairwise(table, hints) or read_long(table, hints) or read_wide(table, hints)
    if table.preamble:
        return preferences.noting(
            f"Skipped {counted(len(table.preamble), 'line')} above the header."
        )
    return preferences
