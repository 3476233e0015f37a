"""Choosing rows by conditions such as `track=Health` or `date>2026-01-31`."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import reduce
from typing import Any, NamedTuple

import polars as pl

from dissensus.errors import InputError, unknown
from dissensus.hints import Option
from dissensus.readers.tables.named_columns import column_called
from dissensus.readers.tables.numbers import numbers
from dissensus.readers.tables.table import Table, spelled_as
from dissensus.readers.tables.times import LEAST_SINCE_1970, in_seconds, seconds

_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_SIGN = re.compile("|".join(_TESTS))
_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ].*)?")
_DAY = 86_400


class Condition(NamedTuple):
    text: str
    table: int  # which of the tables has its column
    column: int
    sign: str
    value: str


def conditions(texts: Iterable[str], tables: Sequence[Table]) -> list[Condition]:
    """Each is about the first table that has its column. A header may itself hold a sign."""

    def parsed(text: str) -> Condition:
        signs = list(_SIGN.finditer(text))
        if not signs:
            remedy = "Write it as COLUMN=VALUE, or with !=, <, >, <= or >="
            raise InputError((Option("where", text), " compares nothing"), remedy)
        for place, table in enumerate(tables):
            for sign in signs:
                if (column := column_called(table, text[: sign.start()].strip())) is not None:
                    return Condition(text, place, column, sign[0], text[sign.end() :].strip())
        titles = (title for table in tables for title in table.header)
        raise unknown("column", text[: signs[0].start()].strip(), titles, tables[0].name)

    return list(map(parsed, texts))


def meeting(table: Table, wanted: Sequence[Condition], *, keep_case: bool = False) -> pl.Series:
    """The rows that meet them all. Several values for one column are alternatives."""
    alternatives: dict[object, list[pl.Series]] = {}
    for condition in wanted:
        group = condition.column if _TESTS[condition.sign] is operator.eq else condition
        met = _meeting(table, condition, keep_case).fill_null(False)
        alternatives.setdefault(group, []).append(met)
    rows = reduce(operator.and_, (reduce(operator.or_, each) for each in alternatives.values()))
    if not rows.any():
        given = Option("where", [condition.text for condition in wanted])
        raise InputError(("no row meets ", given), "Loosen a condition", table.name)
    return rows


def _meeting(table: Table, condition: Condition, keep_case: bool) -> pl.Series:
    cells, value, test = table.text(condition.column), condition.value, _TESTS[condition.sign]
    if test in (operator.eq, operator.ne):
        same = cells == value if keep_case else cells.str.to_lowercase() == value.lower()
        same = same.fill_null(False) if value else cells.is_null()
        same = same if same.any() else spelled_as(cells, [value])
        if same.any():
            return same if test is operator.eq else ~same
        if not _DATE.fullmatch(value):
            known = cells.drop_nulls().unique(maintain_order=True).head(1000)
            raise unknown(f"{table.header[condition.column]!r} that is", value, known, table.name)
    try:
        if _DATE.fullmatch(value):
            return _by_time(table, condition)
        bound = float(value)
    except ValueError as error:
        if isinstance(error, InputError):
            raise
        cause = (Option("where", condition.text), " compares with neither a number nor a date")
        raise InputError(cause, "Write a number as 2.5, and a date as 2026-01-31") from None
    values = pl.Series(numbers(table, condition.column)[:, 0], nan_to_null=True)
    return pl.Series(test(values, bound))


def _by_time(table: Table, condition: Condition) -> pl.Series:
    """A date without a time stands for its whole day."""
    moment = datetime.fromisoformat(condition.value)
    bound = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    cells = table.text(condition.column)
    spellings = cells.drop_nulls().unique(maintain_order=True)
    since_1970 = spellings.cast(pl.Float64, strict=False)
    if since_1970.has_nulls() or not (since_1970 > LEAST_SINCE_1970).all():
        readings = seconds(spellings, spellings)
    else:
        readings = [pl.Series(in_seconds(since_1970.to_numpy()))]
    if len(condition.value) == len("2026-01-31"):
        readings = [each // _DAY * _DAY for each in readings]
    verdicts = {tuple(_TESTS[condition.sign](each, bound)) for each in readings}
    if len(verdicts) != 1:
        doubt = "could have the day or the month first" if verdicts else "is not a known date"
        cause = f"{spellings[0]!r} in column {table.header[condition.column]!r} {doubt}"
        raise table.error(cause, "Write dates as 2026-01-31")
    return cells.is_in(spellings.filter(pl.Series(verdicts.pop(), dtype=pl.Boolean)).to_list())
