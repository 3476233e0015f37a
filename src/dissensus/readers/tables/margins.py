"""What people add around a table's answers, and which must neither vote nor win."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from dissensus.data.answers import Floats
from dissensus.data.names import key
from dissensus.readers.tables.numbers import numbers
from dissensus.readers.tables.table import Table, plain
from dissensus.wording import counted

_REMARK = re.compile(r"(note|remark|comment)s?|title|description|email|timestamp|date")
_STATISTIC = re.compile(
    r"id|nr|#|(final|overall|total)?(rank|ranking|position|place)|median|minimum|maximum"
    r"|sd|std(dev)?|stdev|standarddeviation|variance"
)
_OUTCOME = re.compile(
    r"(majority|consensus|aggregated?)(vote|label|answer|rating)?|agreement|finallabel"
    r"|(n|num|count|pct|share)(yes|no|true|false|pos(itive)?|neg(ative)?|votes|raters|ratings)"
    r"|(yes|no)(count|votes|share)"
)
_DISTINCT_BY_CHANCE = 7  # rows of votes that might all differ
_TOTAL = (
    r"^(grand ?)?(totals?|sum|average|avg|mean)"
    r"([\s_.:\-]*(score|rating|rank|point|mark|vote)s?)?:?$"
)
_FOOTER = re.compile(
    r"(sources?|notes?|totals?( \w+)?|legend|key) ?:|(signed|exported|generated) |[*#]"
)


def without_footer(table: Table) -> tuple[Table, list[str]]:
    """Without the last rows that hold only a remark such as "Source: ..." in their first cell."""
    end = len(table)
    while end > 1 and len(table.header) > 1:
        first, *rest = table.cells.row(end - 1)
        if any(rest) or not _FOOTER.match(plain(first)):
            break
        end -= 1
    if end == len(table):
        return table, []
    note = f"Skipped {counted(len(table) - end, 'line')} below the table."
    return table.where(np.arange(len(table)) < end), [note]


def without(table: Table, rows: Sequence[int] = (), columns: Sequence[int] = ()) -> Table:
    kept = [column for column in range(len(table.header)) if column not in columns]
    return table.where(~np.isin(np.arange(len(table)), rows)).columns(kept)


def without_index(table: Table) -> Table:
    """Without the untitled row numbers that pandas and R write before a column of names."""
    if table.header[0] or len(table.header) < 3 or table.text(1).cast(float, strict=False).count():
        return table
    numbering = table.text(0).cast(int, strict=False) - pl.int_range(len(table), eager=True)
    return without(table, columns=[0]) if numbering.unique().to_list() in ([0], [1]) else table


def without_extras(table: Table, *, columns_are_voters: bool) -> tuple[Table, list[str]]:
    """A wide table without its remarks, statistics and totals, and a note on each."""

    def is_extra(column: int) -> bool:
        title = key(table.header[column])
        if _REMARK.fullmatch(title):
            return not table.text(column).cast(float, strict=False).count()
        if not columns_are_voters:
            return title == "id"
        if title == "no":
            return _numbers_rows(table.text(column))
        if title in ("min", "max"):  # alone, either is somebody's name
            return {"min", "max"} <= set(map(key, table.header))
        return bool(_STATISTIC.fullmatch(title)) or is_outcome(title)

    extras = list(filter(is_extra, range(1, len(table.header))))
    if len(extras) == len(table.header) - 1:
        extras = []
    notes = [f"Left out the column {table.header[column]!r}." for column in extras]
    table, about_totals = _without_totals(without(table, columns=extras))
    return table, notes + about_totals


def is_outcome(name: str) -> bool:
    """Whether a supposed voter is named like something worked out from the real ones."""
    return bool(_OUTCOME.fullmatch(key(name)))


def _numbers_rows(cells: pl.Series) -> bool:
    """Whole numbers that count up, or did before the rows were sorted."""
    values = cells.drop_nulls().cast(float, strict=False).to_numpy()
    steps = np.diff(np.sort(values))
    if not (values % 1 == 0).all() or not steps.all():
        return False
    return (
        bool((np.diff(values) > 0).all() or (steps == 1).all()) or len(values) > _DISTINCT_BY_CHANCE
    )


def _without_totals(table: Table) -> tuple[Table, list[str]]:
    """What is called a sum or an average must be one. A last column that is a sum needs no name."""
    rows = table.text(0).str.contains(f"(?i){_TOTAL}").arg_true().to_list()
    columns = [n for n, title in enumerate(table.header) if n and re.match(_TOTAL, title.lower())]
    if not columns and _ends_in_sums(table):
        columns = [len(table.header) - 1]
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
    return without(table, rows, columns), notes


def _ends_in_sums(table: Table) -> bool:
    if len(table) < 3 or len(table.header) < 5:
        return False
    head = table.cells[:50, 1:].cast(pl.Float64, strict=False)
    *parts, last = head.to_numpy().T
    return bool(
        np.allclose(np.nansum(parts, axis=0), last) and (last > np.fmax.reduce(parts)).any()
    )


def far_item(values: Floats) -> int | None:
    """A column of voters × items that is on another scale than the rest, such as an age."""
    lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.count_nonzero(~np.isnan(highs)) < 3:
        return None
    highest = int(np.nanargmax(highs))
    low, high = np.nanmin(np.delete(lows, highest)), np.nanmax(np.delete(highs, highest))
    return highest if low < high and lows[highest] > high + max(high - low, abs(high)) else None
