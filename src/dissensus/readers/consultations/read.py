"""Reading a consultation: find its format, then keep the votes that count."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import paired, sorted_with_order, unpaired
from dissensus.data.consultation import Consultation, Source
from dissensus.data.names import as_text
from dissensus.data.preferences import Weighting
from dissensus.data.votes import AGREE, DISAGREE, Ids, locate
from dissensus.errors import InputError, Undecided, unknown
from dissensus.hints import Answer, Option, Question
from dissensus.public import Tabular, When, public
from dissensus.readers.consultations import polis, polis_database, remesh
from dissensus.readers.consultations.chosen import ROLES, Parts, chosen_parts, only_participants
from dissensus.readers.consultations.export import (
    GIVE_THE_SIGN,
    Export,
    declared_sign,
    with_vote_words,
)
from dissensus.readers.consultations.export_files import export_tables
from dissensus.readers.consultations.participants import read_attributes
from dissensus.readers.consultations.plain_votes import STATEMENT, read_plain_votes
from dissensus.readers.consultations.statements import moderates, with_statements
from dissensus.readers.consultations.weights import read_weights
from dissensus.readers.options import Options, Texts
from dissensus.readers.reading import Reading, answerable
from dissensus.readers.tables.named_columns import check_roles
from dissensus.readers.tables.opening import opened
from dissensus.readers.tables.read import read_table
from dissensus.readers.tables.spelling import check_spelling
from dissensus.readers.tables.table import Table, distinct


@public
@answerable
def read_consultation(
    export: Tabular,
    *,
    participants: Tabular = None,
    statements: Tabular = None,
    conversation: str | int | None = None,
    agree: int | None = None,
    all_statements: bool = False,
    exclude: str | Iterable[object] = (),
    order: str | None = None,
    keep: Texts = (),
    rename: Mapping[Any, Any] | None = None,
    keep_case: bool = False,
    where: Texts = (),
    sheet: str | None = None,
    encoding: str | None = None,
    no_header: bool = False,
    columns: Mapping[str, Any] | None = None,
    ignore: Texts = (),
    weights: Weighting | None = None,
    since: When | None = None,
) -> Consultation:
    """Read a Polis or Remesh export or a plain table: a folder, zip, file or data frame.

    The latest of repeated votes is kept. Statements that were rejected or that ask about the
    participant are left out; the result's `notes` and `source.counts` say how many.

    Args:
        export: A folder, zip or file ("-" is standard input), or a pandas or Polars frame.
        participants: A file or frame of participants, with a column per attribute.
        statements: A file or frame of statements and their texts.
        conversation: Which conversation, where the tables hold several.
        agree: The number that means agree, 1 or -1, if it is not the format's own.
        all_statements: Keep the rejected statements, and those about the participant.
        exclude: The ids of statements to leave out.
        order: The file's own words for the votes, as "yes > skip > no".
        keep: Columns, such as a status, all of whose rows count.
        rename: Other spellings of ids in the votes, as {"ann": "Ann"}.
        keep_case: Ids that differ only in letter case are different.
        where: Conditions on a column of the votes, the participants or the statements, as
            "age=young" or "timestamp>2026-01-31".
        sheet: Which sheet of a workbook.
        encoding: The text's encoding, where the detected one is wrong.
        no_header: The first row holds votes too. The columns are then called "#1", "#2" and on.
        columns: The header that plays each role, as {"participant": "User"}.
        ignore: Headers of columns to leave out.
        weights: Whether a column of weights holds "survey" weights or "counts" of people.
        since: A time such as "2026-01-31", or "7d" before the last vote. The votes as they stood
            then are kept too, so that `consult` can say what has changed.
    """
    reading = Reading(Options.among(locals()), ROLES)
    check_roles(reading.options.columns, ROLES)
    if agree not in (None, 1, -1):
        raise InputError(f"Agreement cannot be {agree!r}", GIVE_THE_SIGN)
    with reading.running():
        tables = export_tables(export, reading)
        own = tables.get("statements")
        for role, side in {"participants": participants, "statements": statements}.items():
            if side is not None:
                tables[role] = read_table(opened(side, reading, side=True))
        if own is not None and moderates(own) and not moderates(tables["statements"]):
            tables["comments"] = own  # or a file of themes would bring rejected statements back
        parts = chosen_parts(tables, reading)
        if order:
            reading.applies("order")
            parts.tables["votes"] = with_vote_words(parts.tables["votes"], order)
        read = from_tables(
            parts, reading, conversation, agree, all_statements, exclude, weights, since
        )
        reading.notes[:0] = read.source.notes
        found = reading.finish()
    return replace(read, source=replace(read.source, notes=found.notes, interpretation=found))


def from_tables(
    parts: Parts,
    reading: Reading,
    conversation: str | int | None = None,
    agree: int | None = None,
    all_statements: bool = False,
    exclude: str | Iterable[object] = (),
    weighting: Weighting | None = None,
    since: When | None = None,
) -> Consultation:
    """The consultation in an export's tables, which are given by their role."""
    tables = parts.tables
    if not len(tables["votes"]):
        raise tables["votes"].error("there are no votes", "Give a file with a row per vote")
    asked = None if conversation is None else str(conversation)
    chosen = polis_database.choose_conversation(tables["votes"], asked)
    tables = {role: polis_database.within(table, chosen) for role, table in tables.items()}
    read = _with_side_files(_read_votes(tables, agree), tables)
    if parts.participants is not None:
        read = only_participants(read, parts.participants, reading)
    if chosen is not None:
        read = replace(read, format=f"{read.format} (conversation {chosen})")
    if all_statements:
        read = replace(read, rejected=frozenset(), meta=frozenset())
    excluded: list[object] = [exclude] if isinstance(exclude, str) else [*exclude]
    if parts.statements is not None:
        excluded.extend({*read.votes["statement"].unique(), *read.details} - parts.statements)
    now = _settle(
        read, reading, frozenset(as_text(id_) or "" for id_ in excluded), tables, weighting
    )
    if since is None:
        return now
    from dissensus.readers.consultations.history import read_earlier

    def read_early(early: dict[str, Table]) -> Export:
        export = _read_votes(early, read.agree)
        pairs = early.get("pairwise")
        return export if pairs is None else remesh.with_pairwise_votes(export, pairs)

    return replace(now, earlier=read_earlier(since, tables, now, read_early))


def _read_votes(tables: dict[str, Table], agree: int | None) -> Export:
    votes = tables["votes"]
    title, declared = None, None
    if "summary" in tables:
        title, declared = polis.read_polis_summary(tables["summary"])
    stated = agree or declared_sign(votes.preamble, votes.name) or declared
    reader, usual = _format_of(votes)
    read = reader(votes, stated or usual)
    return replace(
        read, title=title or read.title, agree=stated or usual, sign_is_stated=bool(stated)
    )


def _format_of(votes: Table) -> tuple[Callable[[Table, int], Export], int]:
    """The reader for a table of votes, and the number that its format uses for agreement."""
    if polis.is_polis_log(votes):
        return polis.read_polis_log, 1
    if polis_database.is_polis_database(votes):
        return polis_database.read_polis_database, -1
    if remesh.is_remesh(votes):
        return remesh.read_remesh, 1
    if polis.is_polis_matrix(votes) and votes.find("vote") is None:
        return polis.read_polis_matrix, 1
    return read_plain_votes, 1


def holds_votes(table: Table) -> bool:
    """Whether a table holds a consultation's votes."""
    is_plain = table.find(*STATEMENT) is not None and table.find("vote") is not None
    return is_plain or _format_of(table)[0] is not read_plain_votes


def _with_side_files(read: Export, tables: dict[str, Table]) -> Export:
    if "comments" in tables:
        read = with_statements(read, tables["comments"])
    if "statements" in tables:
        read = with_statements(read, tables["statements"])
        read = remesh.name_questions(read, tables["statements"])
    if "topics" in tables:
        read = polis.with_topics(read, tables["topics"])
    if "matrix" in tables:
        read = polis.with_polis_groups(read, tables["matrix"])
    if "pairwise" in tables:
        read = remesh.with_pairwise_votes(read, tables["pairwise"])
    return read


def _settle(
    read: Export,
    reading: Reading,
    excluded: frozenset[str],
    tables: dict[str, Table],
    weighting: Weighting | None,
) -> Consultation:
    cast = read.votes.drop_nulls()
    voter, subject = (
        Ids(*distinct(cast[name])).in_natural_order() for name in ("participant", "statement")
    )
    check_spelling(tables["votes"], reading, *voter, subject.positions)
    if not read.details:  # a list of statements settles which ones there are
        check_spelling(tables["votes"], reading, *subject, voter.positions)
    voter, subject, value = _latest(voter, subject, cast["vote"].to_numpy())
    latest = len(value)
    _check_sign(read, voter, subject, value)
    known = {*subject.names, *read.details}
    for name in sorted(excluded - known):
        raise unknown("statement", name, sorted(known), read.file)
    unwanted = read.rejected | read.meta | excluded
    wanted = np.array([name not in unwanted for name in subject.names], dtype=bool)
    everyone = voter.names
    if not wanted.all():
        kept = wanted.take(subject.positions)
        voter, subject = (Ids(ids.names, ids.positions[kept]).used() for ids in (voter, subject))
        value = value[kept]
    if not len(value):
        cause = "every vote is on a statement that is left out" if latest else "all are blank"
        raise InputError(f"there are no votes: {cause}", file=read.file)
    details = {name: about for name, about in read.details.items() if name not in unwanted}
    pairs = {row[:3]: row for row in read.pairwise}
    pairwise = [row for row in pairs.values() if unwanted.isdisjoint(row[1:3])]
    voters = {*voter.names, *(row[0] for row in pairwise)}
    with_text = {name for name, about in details.items() if about.text}
    no_text = np.array([bool(with_text) and name not in with_text for name in subject.names])
    source = Source(read.format, read.title, left_out=unwanted, questions=read.questions)
    for count, noun, fate in [
        (len(cast) - latest, "repeated vote", "replaced"),
        (len(read.pairwise) - len(pairs), "repeated pairwise vote", "replaced"),
        (len(read.votes) - len(cast), "blank vote", "left out"),
        (read.inferred, "inferred vote", "left out"),
        (len(read.rejected), "rejected statement", "left out"),
        (len(read.meta - read.rejected), "meta statement", "left out"),
        (len(excluded - read.rejected - read.meta), "excluded statement", "left out"),
        (latest - len(value), "vote", "left out with those statements"),
        (
            len(everyone) - len(voters.intersection(everyone)),
            "participant",
            "left out with those votes",
        ),
        (
            int(no_text[subject.positions].sum()) if with_text else 0,
            "vote",
            "kept on statements without a text",
        ),
    ]:
        source = source.counting(count, noun, fate)
    people = tables.get("participants")
    if people is not None and remesh.is_remesh_participants(people):
        people = remesh.poll_columns(people)
    attributes, notes = ({}, []) if people is None else read_attributes(people, voters)
    weights = read_weights(tables, voters, weighting)
    return Consultation.from_columns(
        voter,
        subject,
        value,
        details=details,
        attributes=attributes,
        polis_groups=read.polis_groups,
        pairwise=pairwise,
        source=replace(source, notes=(*source.notes, *notes, *weights.notes)),
        weights=weights.by_id,
        weighting=weights.weighting,
    )


def _latest(voter: Ids, subject: Ids, value: NDArray[np.int8]) -> tuple[Ids, Ids, NDArray[np.int8]]:
    """The last row for each participant and statement, in the order of both."""
    cell, order = sorted_with_order(paired(voter.positions, subject.positions, len(subject.names)))
    if not (last := np.append(cell[1:] != cell[:-1], True)[: len(cell)]).all():
        cell, order = cell[last], order[last]
    who, what = unpaired(cell, len(subject.names))
    return Ids(voter.names, who), Ids(subject.names, what), value.take(order)


def _check_sign(read: Export, voter: Ids, subject: Ids, value: NDArray[np.int8]) -> None:
    """Authors agree with what they wrote, so their own votes show which number means agree."""
    authors = {name: about.author for name, about in read.details.items() if about.author}
    if read.sign_is_stated or not authors:
        return
    author = locate(map(authors.get, subject.names), voter.names)
    own = value[voter.positions == author[subject.positions]]
    supported, opposed = (int((own == vote).sum()) for vote in (AGREE, DISAGREE))
    if opposed > max(supported, 1):
        text = (
            f"Authors disagree with their own statement in {opposed:,} of {opposed + supported:,} "
            "cases, so the sign of the votes looks flipped. Which number means agree?"
        )
        signs = (-read.agree, read.agree)
        answers = tuple(Answer(f"{sign} means agree", (Option("agree", sign),)) for sign in signs)
        raise Undecided([Question(text, answers)], read.file)
