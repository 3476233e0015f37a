"""The parts of an export that count: each column's role, and the rows that meet the conditions."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import polars as pl

from dissensus.data.names import key
from dissensus.hints import Shareable
from dissensus.readers.consultations import polis
from dissensus.readers.consultations.export import Export
from dissensus.readers.consultations.form import as_votes
from dissensus.readers.consultations.participants import about_participants
from dissensus.readers.consultations.plain_votes import PARTICIPANT, STATEMENT
from dissensus.readers.consultations.statements import STATEMENT_ID, STATEMENT_TEXT, THEME
from dissensus.readers.consultations.weights import weight_column
from dissensus.readers.reading import Reading
from dissensus.readers.tables.conditions import conditions, meeting
from dissensus.readers.tables.named_columns import check_columns, column_called, with_columns_it_has
from dissensus.readers.tables.opening import as_named, chosen_rows, describe
from dissensus.readers.tables.status import rows_that_count
from dissensus.readers.tables.table import Table
from dissensus.wording import counted

_HEADERS = {
    "participant": (*PARTICIPANT, "pid"),
    "statement": (*STATEMENT, "comment-id", "tid", "thought id"),
    "vote": ("vote",),
    "timestamp": ("timestamp", "time", "created", "modified"),
    "text": STATEMENT_TEXT,
    "language": ("language", "lang"),
    "author": ("author",),
    "question": ("question", "question text", "question id"),
    "theme": THEME,
}
ROLES = (*_HEADERS, "weight")
_STEERING = {"inferred": "status", "zid": "status", "conversation": "status", "groupid": "group"}


class Parts(NamedTuple):
    tables: dict[str, Table]
    participants: set[str] | None = None  # those who meet the conditions on them, if there are any
    statements: set[str] | None = None


def chosen_parts(tables: Mapping[str, Table], reading: Reading) -> Parts:
    options, votes = reading.options, tables["votes"]
    reading.applies("columns", "ignore", "where")
    describe(votes, reading)
    reading.account_for(votes)
    check_columns([*tables.values()], [*options.columns.values(), *options.ignore])
    named = {r: with_columns_it_has(t, options.columns, options.ignore) for r, t in tables.items()}
    roles = [role for role in ("votes", "participants", "statements") if role in tables]
    wanted = conditions(options.where, [tables[role] for role in roles])
    about = {role: [c for c in wanted if roles[c.table] == role] for role in roles}
    chosen = as_named(chosen_rows(votes, about["votes"], reading), reading)
    named["votes"], rows, who = as_votes(chosen, reading) or _accounted_for(chosen, reading)
    if "participants" not in named and who is not None:
        beside = about_participants(rows, who, reading)
        named |= {"participants": beside} if beside else {}
    met = partial(meeting, keep_case=options.keep_case)
    if pairs := named.get("pairwise"):
        shared = [
            c.text
            for c in about["votes"]
            if column_called(pairs, votes.header[c.column]) is not None
        ]
        named["pairwise"] = (
            pairs.where(met(pairs, conditions(shared, [pairs]))) if shared else pairs
        )

    def meet(role: str, *ids: str) -> set[str] | None:
        if not about.get(role):
            return None
        return set(
            named[role].text(named[role].require(*ids)).filter(met(tables[role], about[role]))
        )

    people, statements = (
        meet("participants", *PARTICIPANT, "pid", "id"),
        meet("statements", *STATEMENT_ID),
    )
    return Parts(named, people, statements)


def _accounted_for(votes: Table, reading: Reading) -> tuple[Table, Table, pl.Series | None]:
    """As from `as_votes`, without the rows that a status rules out."""
    for role, titles in _HEADERS.items():
        if (column := votes.find(*titles)) is not None:
            reading.assign(votes, column, role, "its header says so")
    if (column := weight_column(votes)) is not None:
        reading.assign(votes, column, "weight", "its header says so")
    for column in reading.free(votes):
        if part := _STEERING.get(key(votes.header[column])):
            reading.assign(votes, column, part, "its header says so")
    if polis.is_polis_matrix(votes) and votes.find("vote") is None:
        cells = [c for c in reading.free(votes) if polis.is_statement_column(votes.header[c])]
        reading.assign(votes, cells, "answers", "it holds one statement's votes")
    votes = rows_that_count(votes, reading, noun="vote", item=votes.find(*_HEADERS["statement"]))
    if votes.find(*STATEMENT) is None or votes.find("inferred") is not None:
        reading.assign(votes, reading.free(votes), "unused", "it is the format's own bookkeeping")
    who = votes.find(*PARTICIPANT)
    return votes, votes, None if who is None else votes.text(who)


def only_participants(export: Export, wanted: Collection[str], reading: Reading) -> Export:
    votes = export.votes.filter(pl.col("participant").is_in(list(wanted)))
    gone = export.votes["participant"].n_unique() - votes["participant"].n_unique()
    reading.notes.append(Shareable(f"Left out {counted(gone, 'participant')} by a condition."))
    return replace(
        export, votes=votes, pairwise=[row for row in export.pairwise if row[0] in wanted]
    )
