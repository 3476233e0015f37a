"""Somebody who answered twice."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dissensus.data.answers import Floats, Positions
from dissensus.data.arrays import sorted_with_order, stable_order
from dissensus.errors import InputError
from dissensus.hints import Answer, Option, Shareable
from dissensus.readers.options import Twice
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import is_time
from dissensus.readers.tables.status import by_value, splitting
from dissensus.readers.tables.table import Table, distinct, words
from dissensus.readers.tables.times import moments
from dissensus.wording import counted

_RULES: dict[Twice, str] = {
    "last": "The last answer counts",
    "first": "The first answer counts",
    "mean": "The mean of the answers counts",
    "all": "Those with one name are different people",
}
_OF_CRITERIA = [("criterion",), ("criteria",), ("dimension",), ("aspect",)]
_FEW_ROWS = 8  # in which any column might tell two rows apart
_FEW_VALUES = 2
_WIDESPREAD = 0.25  # of the rows


class Once(NamedTuple):
    """Each cell once, in order, with its value."""

    cells: Positions
    values: Floats


def one_answer_each(
    table: Table,
    reading: Reading,
    cell: Positions,
    values: Floats,
    rules: Sequence[Twice],
    *,
    noun: str = "row",
    default: Twice | None = None,
) -> Once:
    """For a table with a row per answer, in which `cell` numbers each voter and item.

    An answer that is only said again counts once, and a blank replaces no answer. Of answers that
    differ the latest counts, if the table has times; otherwise it takes a rule.
    """
    rule = _rule(reading, rules)
    ordered, order = sorted_with_order(cell)
    if (ordered[1:] != ordered[:-1]).all():
        return Once(ordered, values.take(order))
    order = order[~np.isnan(values[order])]
    again = np.flatnonzero(np.diff(cell[order]) == 0)
    clashes = again[values[order[again]] != values[order[again + 1]]]
    if same := len(again) - len(clashes):
        reading.notes.append(Shareable(f"Counted {counted(same, f'repeated {noun}')} only once."))
    starts = np.flatnonzero(np.diff(cell[order], prepend=-1))
    if not len(clashes):
        return Once(cell[order[starts]], values[order[starts]])
    first = clashes[np.argmin(order[clashes + 1])]
    earlier, later = table.lines[order[first]], int(order[first + 1])
    text = f"This voter answered differently for this item on line {earlier}."
    doubt = _Doubt(text, later, rules, default)
    kept = _settled(table, reading, cell, order, rule, doubt, counted(len(clashes), "answer"))
    if rule == "mean":
        return Once(
            cell[kept], np.add.reduceat(values[order], starts) / np.diff([*starts, len(order)])
        )
    return Once(cell[kept], values[kept])


def one_row_each(
    table: Table,
    reading: Reading,
    names: pl.Series,
    noun: str,
    *,
    sure: bool = True,
    among: Sequence[int] | None = None,
    column: int | None = None,
) -> Table:
    """For a table with a row per voter or item. Rows without a name are nobody's repeats.

    Unless it is `sure` that one name is one person, even a table with times takes a rule. `among`
    are the columns that may tell the rows apart, if not those without a role. If `names` are a
    `column`, such another may be the other side of a long table.
    """
    rules: list[Twice] = ["last", "first", "all"] if noun == "voter" else ["last", "first"]
    rule = _rule(reading, rules)
    spelled = names
    if noun == "voter" and not reading.options.keep_case:
        names = names.str.to_lowercase()
    if rule == "all" or (named := names.drop_nulls()).n_unique() == len(named):
        return table
    again = ~names.is_first_distinct() & names.is_not_null()
    known, cell = distinct(names.fill_null(""))
    cell = np.where(names.is_null(), len(known) + np.arange(len(table)), cell)
    row = int(again.arg_true()[0])
    text = f"The {noun} {spelled[row]!r} appears twice."
    doubt = _Doubt(text, row, rules, None, sure, among, column, noun)
    amount = counted(int(again.sum()), "row")
    kept = _settled(table, reading, cell, stable_order(cell), rule, doubt, amount)
    return table.where(np.isin(np.arange(len(table)), kept))


class _Doubt(NamedTuple):
    text: str
    row: int
    rules: Sequence[Twice]
    default: Twice | None
    sure: bool = True
    among: Sequence[int] | None = None
    column: int | None = None
    noun: str = ""  # for what that column names


def _rule(reading: Reading, rules: Sequence[Twice]) -> Twice | None:
    if (rule := reading.options.twice) in rules:
        reading.applies("twice")
        return rule
    return None


def _settled(
    table: Table,
    reading: Reading,
    cell: Positions,
    order: Positions,
    rule: Twice | None,
    doubt: _Doubt,
    amount: str,
) -> Positions:
    """One of `order`'s rows for each cell."""
    repeated = np.zeros(len(table), dtype=bool)
    again = np.flatnonzero(np.diff(cell[order]) == 0)
    repeated[order[again]] = repeated[order[again + 1]] = True
    time = _time_column(table, reading)
    if rule is None:
        _ask(table, reading, cell, doubt, len(again), doubt.sure and time is not None)
    when = None if time is None else _moments(table, time, repeated)
    if when is not None:
        order = order[np.lexsort((when[order], cell[order]))]
    if rule == "mean":
        reading.notes.append(
            Shareable(f"Averaged {amount} with others by the same voter for the same item.")
        )
    else:
        which = (("last row", "latest"), ("first row", "earliest"))[rule == "first"][
            when is not None
        ]
        note = f"Replaced {amount} that came twice: the {which} counts."
        reading.notes.append(Shareable(note, Option("twice"), " chooses another rule."))
    edges = np.diff(cell[order], prepend=-1) if rule == "first" else np.diff(cell[order], append=-1)
    return order[np.flatnonzero(edges)]


def _ask(
    table: Table, reading: Reading, cell: Positions, doubt: _Doubt, repeats: int, timed: bool
) -> None:
    """Twice all over the table are no slip: another column says what each row is about."""
    line = int(table.lines[doubt.row])
    answers = [Answer(_RULES[rule], (Option("twice", rule),)) for rule in doubt.rules]
    among = reading.free(table) if doubt.among is None else doubt.among
    among = [column for column in among if not is_time(table, column)]
    by = splitting(table, among, cell) if repeats >= _WIDESPREAD * len(table) else None
    if by is not None and not (timed and len(table) < _FEW_ROWS):
        text = f"{doubt.text} The rows differ in {table.title(by)!r}. Which count?"
        others = answers[2:] or answers[:1]
        if "mean" in doubt.rules and words(table.header[by])[:1] in _OF_CRITERIA:
            others = all_criteria(table.text(by).drop_nulls().unique().sort().to_list())
        if doubt.column is not None:
            who, what = (doubt.column, by) if doubt.noun == "voter" else (by, doubt.column)
            others = [*others, naming(table, who, what)]
        values = by_value(table, by)  # which, if they are many, would crowd the others out
        reading.doubt(text, *values[:_FEW_VALUES], *others, *values[_FEW_VALUES:], line=line)
    elif not (timed or doubt.default):
        reading.doubt(f"{doubt.text} Which row counts?", *answers, line=line)


def naming(table: Table, who: int, what: int) -> Answer:
    roles = {"voter": table.title(who), "item": table.title(what)}
    return Answer(
        "Each {voter!r} judges each {item!r}".format(**roles), (Option("columns", roles),)
    )


def all_criteria(names: Sequence[str]) -> list[Answer]:
    """The answer that several scores are criteria, if their names can be typed as a list."""
    weights = stated_weights(names)
    names = [n.partition("(")[0].strip() if weights or {*",="} & {*n} else n for n in names]
    if len({*names} - {""}) < len(names) or any({*",="} & {*name} for name in names):
        return []
    listed = ",".join(map("{}={:g}".format, names, weights or [1] * len(names)))
    return [
        Answer("Their weighted mean" if weights else "Their mean", (Option("criteria", listed),))
    ]


def stated_weights(names: Sequence[str]) -> list[float]:
    """
    >>> stated_weights(["Aim (60%)", "Plan (weight 40 %)"]), stated_weights(["a (5%)", "b (10%)"])
    ([60.0, 40.0], [])
    """
    found = [
        float(m[1]) for name in names if (m := re.search(r"\(\D*(\d+(\.\d+)?) ?%\D*\)", name[-60:]))
    ]
    return found if len(found) == len(names) > 1 and abs(sum(found) - 100) <= 1 else []


def _time_column(table: Table, reading: Reading) -> int | None:
    """When a row was handed in, rather than when it was begun."""
    times = [column for column in reading.free(table) if is_time(table, column)]
    begun = {"start", "startdate", "accept", "creation", "birth"}
    times.sort(key=lambda column: not begun.isdisjoint(words(table.header[column])))
    handed_in = [c for c in times if {"submit", "submitted"} & {*words(table.header[c])}]
    for column in (handed_in or times)[:1]:
        reading.assign(table, column, "time", "it says which of two answers is the later")
        return column
    return None


def _moments(table: Table, time: int, rows: NDArray[np.bool_]) -> NDArray[np.float64] | None:
    """`None` where the times are unclear: forms list their responses in order all the same."""
    when = np.zeros(len(table))
    try:
        when[rows] = moments(table, time, rows)
    except InputError:
        return None
    return when
