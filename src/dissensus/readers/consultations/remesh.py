"""Remesh exports: agree or disagree votes, pairwise votes and the participants' poll answers."""

from dataclasses import replace

import polars as pl

from dissensus.data.names import key
from dissensus.data.votes import Choice
from dissensus.readers.consultations.export import Export, check_ids_match, vote_log
from dissensus.readers.consultations.statements import describe
from dissensus.readers.tables.table import Table

_CHOICES = {
    "thought a": Choice.FIRST,
    "thought b": Choice.SECOND,
    "i agree with both": Choice.BOTH,
    "i disagree with both": Choice.NEITHER,
    "these are similar": Choice.UNDECIDED,
    "i'm not sure": Choice.UNDECIDED,
}
_BOOKKEEPING = {"sampleproviderid", "muted"}


def is_remesh(table: Table) -> bool:
    return table.find("thought id") is not None and table.find("participant id") is not None


def is_remesh_participants(table: Table) -> bool:
    return table.find("Sample Provider Id", "Muted") is not None


def read_remesh(table: Table, agree: int) -> Export:
    participant, thought = table.require("Participant ID"), table.require("Thought ID")
    # Its times stop at the minute, so the order of the rows says more.
    votes = vote_log(table, participant, thought, None, agree)
    about = dict(line.partition(table.separator)[::2] for line in table.preamble)
    details = describe(table, votes["statement"])
    asked = (details[name].question for name in votes["statement"] if name in details)
    return Export(
        "a Remesh export",
        table.name,
        votes,
        details,
        title=about.get("Title") or None,
        questions=tuple(filter(None, dict.fromkeys(asked))),
    )


def with_pairwise_votes(export: Export, table: Table) -> Export:
    if not len(table):
        return export
    who, first, second = (
        table.filled(table.require(name))
        for name in ("Participant ID", "Thought A ID", "Thought B ID")
    )
    check_ids_match(table.error, who, export.votes["participant"].unique(), "participant")
    remedy = "Expected 'Thought A', 'Thought B' or one of Remesh's four other answers"
    choices = map(Choice, table.coded(table.require("Vote"), dict(_CHOICES), remedy).tolist())
    return replace(export, pairwise=list(zip(who, first, second, choices, strict=True)))


def name_questions(export: Export, verbatim_map: Table) -> Export:
    """Give thoughts that the map leaves out the wording of their question in place of its id."""
    id_, text = verbatim_map.find("Question ID"), verbatim_map.find("Question Text")
    if id_ is None or text is None:
        return export
    wording = dict(verbatim_map.cells[:, [id_, text]].drop_nulls().iter_rows())
    details = {
        name: replace(thought, question=wording.get(thought.question, thought.question))
        for name, thought in export.details.items()
    }
    questions = tuple(wording.get(question, question) for question in export.questions)
    return replace(export, details=details, questions=questions)


def poll_columns(table: Table) -> Table:
    """The participants' file without free-text answers and the scores that follow each one."""
    keys = [key(title) for title in table.header]
    scores = [name in ("sentiment", "categories") or name.endswith("(%agree)") for name in keys]
    before_score = [*scores[1:], False]
    polls = table.columns(
        [
            column
            for column, name in enumerate(keys)
            if not (scores[column] or before_score[column] or name in _BOOKKEEPING)
        ]
    )
    return replace(polls, cells=polls.cells.select(pl.all().replace("--", None)))
