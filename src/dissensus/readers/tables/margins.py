"""What people add around a wide table's answers, and which must neither vote nor win.

A name only raises the suspicion. Where the cells can show it, they decide: "Max" is left out if it
holds each row's maximum, and is otherwise somebody called Max.
"""

import re
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
import polars as pl

from dissensus.data.answers import Floats
from dissensus.data.names import key
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.reading import Reading
from dissensus.readers.tables.numbers import rough_numbers
from dissensus.readers.tables.table import Table, words

_REMARK = re.compile(r"(note|remark|comment)s?|title|description|email|timestamp|date|feedback")
_STATISTIC = re.compile(
    r"id|nr|#|index|row|(final|overall|total)?(rank|ranking|position|place)|median|minimum|maximum"
    r"|sd|std(dev)?|stdev|standarddeviation|variance"
    r"|(running|start(ing)?|performance|draw)?order|(start|entry|bib)(no|nr|number)"
)
_OUTCOME = re.compile(
    r"(majority|consensus|aggregated?)(vote|label|answer|rating)?|agreement|finallabel"
    r"|(n|num|count|pct|share)(yes|no|true|false|pos(itive)?|neg(ative)?|votes|raters|ratings)"
    r"|(yes|no)(count|votes|share)"
)
_TOTAL = re.compile(
    r"(grand ?|overall ?|weighted ?)?(totals?|sum|average|avg|mean)"
    r"( ?(score|rating|rank|point|mark|vote)s?)?"
)
_SCALE = re.compile(r"outof|maximum|max(imum)?(possible|(possible)?(score|points|marks?))")
_MAY_BE_TOTAL = re.compile("(?i)total|sum|average|avg|mean")
_EXTREMES = {"min": np.fmin, "max": np.fmax}
_ROUNDING = 0.051
_DISTINCT_BY_CHANCE = 7  # rows of votes that might all differ
_MOST_TYPED_ROWS = 10_000
_EQUAL_BY_CHANCE = 4  # rows in which somebody's marks might be the others' extreme or mean


def is_total(name: str) -> bool:
    return bool(
        _MAY_BE_TOTAL.search(name) and _TOTAL.fullmatch(" ".join(words(name.partition(" (")[0])))
    )


def is_outcome(name: str) -> bool:
    """Whether a supposed voter is named like something worked out from the real ones."""
    return bool(_OUTCOME.fullmatch(key(name)))


def is_remark(table: Table, column: int) -> bool:
    cells = table.text(column)
    return bool(_REMARK.fullmatch(key(table.header[column]))) and (
        not cells.count() or cells.cast(float, strict=False).count() < cells.count()
    )


def without_named_extras(
    table: Table, reading: Reading, columns: Sequence[int], *, are_voters: bool
) -> list[int]:
    """The columns that are not called remarks, ids, statistics or outcomes."""

    def is_extra(column: int) -> bool:
        title = key(table.header[column])
        if not are_voters:
            return title == "id"
        if title == "no":
            return _numbers_rows(table.text(column))
        return bool(_STATISTIC.fullmatch(title)) or is_outcome(title)

    suspects = [column for column in columns if not reading.insists_on(table, column)]
    remarks = [column for column in suspects if is_remark(table, column)]
    extras = [column for column in suspects if is_extra(column)]
    if len(remarks) + len(extras) == len(columns):
        return list(columns)
    rest = [column for column in columns if column not in (*remarks, *extras)]
    unsure = [column for column in extras if are_voters and _may_vote(table, column, rest)]
    reading.leave_columns(table, remarks, "details, not answers")
    sure = [column for column in extras if column not in unsure]
    reading.leave_columns(table, sure, "ids or statistics", "summary")
    text = (
        f"By name, {table.listed(unsure)} may be worked out from the rest, but the numbers are not."
    )
    reading.doubt_columns(table, unsure, f"{text} Do they count?")
    return rest


def _may_vote(table: Table, column: int, rest: Sequence[int]) -> bool:
    """Whether a supposed statistic is marks like the others', as those of a juror "SD" are."""
    own, *others = rough_numbers(table, [column, *rest]).T
    parts = np.array(others)
    if is_outcome(table.header[column]) or np.isnan(own).any() or np.isnan(parts).all(axis=0).any():
        return False
    if np.nansum(own % 1) or own.min() < np.nanmin(parts) or own.max() > np.nanmax(parts):
        return False
    by_own = _sum_and_mean(parts)[1][np.argsort(own, kind="stable")]
    is_a_place = (np.diff(by_own) >= 0).all() or (np.diff(by_own) <= 0).all()
    middles = (np.nanmedian(parts, axis=0), np.fmin.reduce(parts), np.fmax.reduce(parts))
    return not (is_a_place or (np.diff(own) > 0).all() or any(_matches(own, m) for m in middles))


def _numbers_rows(cells: pl.Series) -> bool:
    """Whole numbers that count up, or did before the rows were sorted."""
    values = cells.drop_nulls().cast(float, strict=False).to_numpy()
    steps = np.diff(np.sort(values))
    if not (values % 1 == 0).all() or not steps.all():
        return False
    return (
        bool((np.diff(values) > 0).all() or (steps == 1).all()) or len(values) > _DISTINCT_BY_CHANCE
    )


def without_summary_columns(table: Table, reading: Reading, columns: Sequence[int]) -> list[int]:
    """The columns that are no sum, mean, minimum or maximum of the others."""
    free = [column for column in columns if not reading.insists_on(table, column)]
    totals = [column for column in free if is_total(table.header[column])]
    extremes = [column for column in free if key(table.header[column]) in _EXTREMES]
    if totals and len(totals) == len(columns):
        raise table.error("the table holds only totals", "Add the votes that they sum up")
    if len(columns) < 2:
        return list(columns)
    values = dict(zip(columns, rough_numbers(table, columns).T, strict=True))

    def others(*without: int) -> Floats:
        rest = [values[c] for c in columns if c not in (*totals, *without)]
        return np.array(rest).reshape(len(rest), len(values[columns[0]]))

    body = others(*extremes)
    true = [c for c in extremes if _is_extreme(values[c], body, key(table.header[c]))]
    if len(true) < len(extremes) or (len(true) == 1 and body.shape[1] <= _EQUAL_BY_CHANCE):
        true = []
    body = others(*true)
    found = [*true, *(column for column in totals if _sums_up_most(values[column], body))]
    unproved = [column for column in totals if column not in found]
    if not totals:
        for at in sorted({0, *range(len(columns))[-3:]}):  # a place or a margin may follow it
            column, later = columns[at], columns[at + 1 :] if at else ()
            if column in free and column not in found:
                found += [column] * _plainly_sums_up(values[column], others(column, *later, *found))
    found += [
        column
        for before, column in pairwise(columns)
        if before in found and column in free and column not in (*found, *unproved)
        if before != columns[0] and _is_place(values[column], values[before])
    ]
    reading.leave_columns(table, found, "worked out from the other cells", "summary")
    if unproved:
        text = f"{table.title(unproved[0])!r} looks like a summary, but does not add up."
        reading.doubt_columns(table, unproved, f"{text} Does it count?")
    return [column for column in columns if column not in (*found, *unproved)]


def without_summary_rows(table: Table, reading: Reading, names: int, columns: list[int]) -> Table:
    """The same for rows, which are left out unasked only if they are called a sum or a mean."""
    table = _without_scale(table, reading, names, columns)
    named = table.text(names)
    suspects = named.str.contains(_MAY_BE_TOTAL.pattern).arg_true().to_list()
    rows = [row for row in suspects if is_total(named[row]) and not reading.kept(named[row])]
    if not rows:
        return _without_last_total(table, reading, names, columns)
    if len(rows) == len(table):
        raise table.error("the table holds only totals", "Add the votes that they sum up")
    values = rough_numbers(table, columns, len(table))
    for row in rows:
        if _sums_up(values[row], np.delete(values, rows, 0)):
            reading.notes.append(
                Shareable(
                    f"Left out {named[row]!r}, which sums up the other cells.",
                    shared="Left out a row of totals.",
                )
            )
            continue
        _doubt_row(table, reading, names, row, "looks like a summary, but does not add up")
    return table.where(~np.isin(np.arange(len(table)), rows))


def _without_scale(table: Table, reading: Reading, names: int, columns: list[int]) -> Table:
    """A row such as "Max points", first or last, that no other exceeds."""
    for row in sorted({0, len(table) - 1}, reverse=True) if columns and len(table) > 2 else ():
        name = table.text(names)[row] or ""
        if _SCALE.fullmatch(key(name)) and not reading.kept(name):
            values = rough_numbers(table, columns[:30], len(table))
            if not (values > values[row]).any():
                is_scale = np.arange(len(table)) == row
                keep = Option("keep", [name]), " counts it."
                table = reading.leave_rows(table, is_scale, "of the highest possible marks", *keep)
    return table


def _without_last_total(table: Table, reading: Reading, names: int, columns: list[int]) -> Table:
    """Under a name that we do not know, such as "Summe"."""
    last = len(table) - 1
    if not (columns and 1 < last < _MOST_TYPED_ROWS and (name := table.text(names)[last])):
        return table
    values = rough_numbers(table, columns[:30], len(table))
    if not _plainly_sums_up(values[-1], values[:-1]) or reading.kept(name):
        return table
    _doubt_row(table, reading, names, last, "holds the sum or the mean of the other rows")
    return table.where(np.arange(len(table)) < last)


def _doubt_row(table: Table, reading: Reading, names: int, row: int, why: str) -> None:
    name = table.text(names)[row]
    reading.doubt(
        f"{name!r} {why}. Does it count?",
        Answer(f"Leave out {name!r}", (Option("where", [f"{table.title(names)}!={name}"]),)),
        Answer(f"Count {name!r}", (Option("keep", [name]),)),
        line=int(table.lines[row]),
    )


def _is_place(stated: Floats, total: Floats) -> bool:
    """Whether a column is the rows' places by their total, from either end."""
    by_total = stated[np.argsort(total)]
    steps = np.diff(by_total)[np.diff(np.sort(total)) > 0]
    is_ordered = len(steps) > 1 and ((steps > 0).all() or (steps < 0).all())
    return bool(is_ordered and stated.min() == 1 and not (stated % 1).any())


def _matches(stated: Floats, computed: Floats, within: float = _ROUNDING) -> bool:
    return bool((np.abs(stated - computed) <= within)[~np.isnan(stated)].all())


def _sum_and_mean(parts: Floats) -> tuple[Floats, Floats]:
    total = np.nansum(parts, axis=0)
    return total, total / np.maximum(np.count_nonzero(~np.isnan(parts), axis=0), 1)


def _sums_up(stated: Floats, parts: Floats) -> bool:
    return any(_matches(stated, computed) for computed in _sum_and_mean(parts))


def _sums_up_most(stated: Floats, parts: Floats) -> bool:
    """A leaderboard's average leaves out a column or two, such as the speed."""
    many_rows = np.count_nonzero(~np.isnan(stated)) > _DISTINCT_BY_CHANCE
    sizes = range(min(3, len(parts) - 1) if many_rows and 1 < len(parts) <= 20 else 1)
    subsets = (each for size in sizes for each in combinations(range(len(parts)), size))
    return any(_sums_up(stated, np.delete(parts, list(each), 0)) for each in subsets)


def _is_extreme(stated: Floats, parts: Floats, which: str) -> bool:
    return len(parts) > 1 and _matches(stated, _EXTREMES[which].reduce(parts), 1e-9)


def _plainly_sums_up(stated: Floats, parts: Floats) -> bool:
    """So exactly, and in so many rows, that it takes no name to tell."""
    if len(parts) < 2 or np.count_nonzero(~np.isnan(stated)) < 3:
        return False
    total, mean = _sum_and_mean(parts)
    if len(parts) > 2 and _matches(stated, total, 1e-6) and (stated > np.fmax.reduce(parts)).any():
        return True
    decimals = next((n for n in range(4) if _matches(stated, stated.round(n), 1e-9)), 4)
    step = 10.0**-decimals
    # Only rows in which the mean is well apart from every part are evidence.
    telling = np.fmin.reduce(np.abs(parts - stated)) > step
    finer = decimals > 1 and not np.nansum(parts * 2 % 1)  # than any of the marks
    enough = np.count_nonzero(telling) >= (2 if finer else 3 if decimals else _DISTINCT_BY_CHANCE)
    return bool(enough) and _matches(stated, mean, 0.51 * step)
