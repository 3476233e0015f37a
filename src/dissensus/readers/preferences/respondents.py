"""A table with a row per ballot: which rows count, whose they are, and what they weigh."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from dissensus.data.names import VOTER_WORDS, Numbered, key
from dissensus.hints import Answer, Option
from dissensus.readers.preferences.answer_columns import MAYBE_WEIGHTS, is_about_people
from dissensus.readers.reading import Reading
from dissensus.readers.tables.contents import content_of, is_time, is_yes_or_no
from dissensus.readers.tables.numbers import rough_numbers
from dissensus.readers.tables.repeats import one_row_each
from dissensus.readers.tables.roles import Weights, ballot_weights, weight_column
from dissensus.readers.tables.status import rows_that_count
from dissensus.readers.tables.table import Table, words
from dissensus.wording import listing

_IDS = (VOTER_WORDS - {"ballot", "ballots", "voters", "ballotid"}) | {"responseid", "token"}
_NAMES = frozenset({"name", "yourname", "fullname"})
_OWN_ADDRESS = frozenset(
    {"e", "mail", "email", "address", "your", "user", "username", "name", "recipient", "respondent"}
)
_NUMBERS = frozenset({"id", "number", "nr", "nummer", "numéro", "número"})
_OF_A_RECORD = _NUMBERS - {"number"} | {"no", "batch", "precinct", "record", "style", "tabulator"}
_MOST_BESIDE = 20  # columns
_SUBMITTED = ("submitdate", "Date submitted")


class Respondents(NamedTuple):
    table: Table
    names: Sequence[str]
    weights: Weights


def respondents(
    table: Table, reading: Reading, answers: Sequence[int], *, who: int | None = None
) -> Respondents:
    """`answers` are the columns that hold the votes, and `who` one that is known to name voters."""
    reading.assign(table, answers, "answers", "they hold the votes")
    weight = weight_column(table, reading)
    table, who = each_once(table, reading, who)
    if weight is None:
        _doubt_counts(table, reading, answers, anonymous=who is None)
    return Respondents(table, voter_names(table, who), ballot_weights(table, weight))


def _doubt_counts(
    table: Table, reading: Reading, answers: Sequence[int], *, anonymous: bool
) -> None:
    """Numbers beside ballots may say how much each counts, above all where no two are alike."""
    free = [] if table.tool else reading.free(table)[:_MOST_BESIDE]
    for column in (column for column in free if content_of(table, column) == "numbers"):
        title, said = table.title(column), {*words(table.header[column])}
        own = rough_numbers(table, [column])[:, 0]
        if not ((own >= 0).all() and np.ptp(own)) or (np.diff(np.sort(own)) == 1).all():
            continue
        is_other = is_about_people(title) or is_time(table, column) or said & _OF_A_RECORD
        if table.places[column] in reading.filters or not (
            said & MAYBE_WEIGHTS
            or (anonymous and not is_other and table.cells[:, list(answers)].is_unique().all())
        ):
            continue
        reading.doubt(
            f"The column {title!r} holds numbers. Does it say how much each ballot counts?",
            Answer("It is the number of voters", (Option("columns", {"count": title}),)),
            Answer("It is each voter's weight", (Option("columns", {"weight": title}),)),
            Answer("Every row counts once", (Option("ignore", [title]),)),
        )


def each_once(
    table: Table, reading: Reading, who: int | None, answers: Collection[int] = ()
) -> tuple[Table, int | None]:
    """The rows that count, one for each voter; and the column that names the voters, if any.

    `answers` are columns that have no role yet, but will not say who answered or which rows count.
    """
    free = [column for column in reading.free(table) if column not in answers]
    if who is None:
        who = _headed(table, free, _IDS)
    addresses = [column for column in free if column != who and _is_own_address(table, column)][:1]
    # Two people may share a name, but not an address.
    name = None if addresses or who is not None else _likely_name(table, free)
    for column in (who, name, *addresses):
        if column is not None:
            reading.assign(table, column, "voter", "it says who answered")
    table = _submitted(rows_that_count(table, reading, noun="response", among=free), reading)
    table = _timed(table, reading)
    if are_responses(table):
        named = [who, name, _headed(table, free, _NAMES), *addresses]
        table = _without_trials(table, reading, [c for c in named if c is not None])
    once = partial(one_row_each, reading=reading, noun="voter", among=free)
    for column in addresses:
        cells = table.text(column)
        table = once(table, names=cells.set(~cells.str.contains("@"), None))
    if who is not None:
        table = once(table, names=table.text(who), column=who if answers else None)
    if name is not None:
        table = once(table, names=table.text(name), sure=False)
    return table, who


def voter_names(table: Table, who: int | None) -> Sequence[str]:
    names = pl.Series([None]) if who is None else table.text(who)
    if names.has_nulls() or names.n_unique() < len(names):
        return Numbered(len(table), 1)
    return names.to_list()


def _headed(table: Table, columns: Sequence[int], keys: frozenset[str]) -> int | None:
    found = [column for column in columns if key(table.header[column]) in keys]
    found = [column for column in found if table.header[column] in table.roles] or [
        column for column in found if not is_yes_or_no(table, column)
    ]
    return max(found, key=lambda column: table.text(column).n_unique(), default=None)


def _likely_name(table: Table, columns: Sequence[int]) -> int | None:
    """What may tell who answered: a name, the only column of addresses, or a form's number."""
    if (name := _headed(table, columns, _NAMES)) is not None:
        return name
    found = [c for c in columns[:50] if content_of(table, c) == "emails"]
    if not found and not table.tool and is_time(table, 0):
        found = [c for c in columns[:50] if _NUMBERS.intersection(words(table.header[c])[-1:])]
    if len(found) != 1:
        return None
    cells = table.text(found[0]).drop_nulls()
    return found[0] if 2 * cells.n_unique() >= len(cells) else None


def _is_own_address(table: Table, column: int) -> bool:
    """Forms put the respondent's after the time, under a header in any language."""
    if not table.text(column).head(1000).str.contains("@", literal=True).any():
        return False
    is_plain = set(words(table.header[column])) <= _OWN_ADDRESS
    return is_plain or (
        column > 0 and is_time(table, column - 1) and content_of(table, column) == "emails"
    )


def _timed(table: Table, reading: Reading) -> Table:
    """A form stamps every response, so a row without a time was added later: a total, say."""
    if table.places[0] or table.find(*_SUBMITTED) == 0 or content_of(table, 0) != "times":
        return table
    cells = table.text(0)
    untimed = ~cells.str.contains(r"\d").fill_null(False)
    if not untimed.any() or reading.kept(table.title(0)):
        return table
    title, row = table.title(0), int(untimed.arg_true()[0])
    others = [f"{title}!={cell or ''}" for cell in cells.filter(untimed).unique().sort()]
    reading.doubt(
        f"This row has no time under {title!r}, unlike the others. Is it a response?",
        Answer("Leave out the rows without a time", (Option("where", others),)),
        Answer("Count the rows without a time", (Option("keep", [title]),)),
        line=int(table.lines[row]),
    )
    return table.where(~untimed)


def _without_trials(table: Table, reading: Reading, columns: Sequence[int]) -> Table:
    """Whoever makes a form tries it out, under a name such as "Test 2"."""
    for column in columns:
        if table.places[column] in reading.filters:
            break
        cells, title = table.text(column), table.title(column)
        trials = cells.str.contains(r"(?i)^(test|testing|dummy)(\b|\d)").fill_null(False)
        if 0 < trials.sum() < len(table) / 2:
            if reading.kept(title):
                break
            names = cells.filter(trials).unique().sort().to_list()
            others = Option("where", [f"{title}!={name}" for name in names])
            reading.doubt(
                f"Some rows are from {listing(map(repr, names))}. Are they trials of the form?",
                Answer("Leave the trials out", (others,)),
                Answer("They are real responses", (Option("keep", [title]),)),
                line=int(table.lines[trials.arg_true()[0]]),
            )
            return table.where(~trials)
    return table


def _submitted(table: Table, reading: Reading) -> Table:
    """LimeSurvey leaves the date blank in a response that was never finished."""
    column = table.find(*_SUBMITTED)
    if column is None or reading.settles(table, column) or not table.text(column).count():
        return table
    unfinished = table.text(column).is_null()
    return reading.leave_rows(table, unfinished, "that were never submitted", noun="response")


def are_responses(table: Table) -> bool:
    """Whether the rows are answers to a form, which begins with when each was given."""
    if table.tool or table.find(*_SUBMITTED) is not None:
        return True
    first = range(min(3, len(table.header)))
    return is_time(table, 0) or (
        key(table.header[0]) in ("id", "responseid", "#") and any(is_time(table, c) for c in first)
    )


def has_addresses(table: Table) -> bool:
    return any(_is_own_address(table, column) for column in range(min(5, len(table.header))))
