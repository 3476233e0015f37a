"""Polis exports, in the old layout and the current one: a vote log, a vote matrix, or both."""

import re
from dataclasses import replace
from math import log

import polars as pl

from dissensus.data.consultation import Statement
from dissensus.data.names import key
from dissensus.readers.consultations.export import (
    Export,
    check_ids_match,
    declared_sign,
    vote_log,
    vote_values,
)
from dissensus.readers.tables.table import Table

_ABOUT_THE_PARTICIPANT = ("participant", "xid", "group-id", "n-comments", "n-votes")
_NOT_STATEMENTS = {*map(key, _ABOUT_THE_PARTICIPANT), "nagree", "ndisagree"}
_LAYER = re.compile(r"layer\d+clusterid")


def is_polis_log(table: Table) -> bool:
    return table.find("voter-id") is not None and table.find("comment-id") is not None


def is_polis_matrix(table: Table) -> bool:
    return table.find("participant") is not None and table.find("group-id", "n-votes") is not None


def is_statement_column(title: str) -> bool:
    """Of the vote matrix."""
    return key(title) not in _NOT_STATEMENTS


def read_polis_log(table: Table, agree: int) -> Export:
    voter, comment = table.require("voter-id"), table.require("comment-id")
    votes = vote_log(table, voter, comment, table.find("timestamp"), agree)
    return Export("a Polis export", table.name, votes)


def read_polis_matrix(table: Table, agree: int) -> Export:
    if table.find("n-important") is not None or "importance" in table.name.lower()[-16:]:
        raise table.error("holds marks of importance, not votes", "Give participant-votes.csv")
    titles = {at: name for at, name in enumerate(table.header) if is_statement_column(name)}
    if not titles:
        raise table.error("there are no votes", "The matrix needs a column for each statement")
    if len(set(titles.values())) < len(titles) or "" in titles.values():
        raise table.error("a statement's column has no id of its own", "Download the file again")
    participants = table.filled(table.require("participant"))
    columns = pl.DataFrame({name: table.text(at) for at, name in titles.items()})
    cast = (
        columns.with_row_index(" row")
        .unpivot(index=" row", variable_name="statement", value_name="vote")
        .drop_nulls()
    )
    rows = cast[" row"].to_numpy()
    cells = replace(
        table, header=("a vote",), cells=cast[["vote"]], lines=table.lines[rows], positions=None
    )
    votes = pl.DataFrame(
        {
            "participant": participants.gather(rows),
            "statement": cast["statement"],
            "vote": vote_values(cells, 0, agree),
        }
    )
    return with_polis_groups(Export("a Polis vote matrix", table.name, votes), table)


def with_polis_groups(export: Export, matrix: Table) -> Export:
    """Add the group in which Polis placed each participant."""
    if (column := matrix.find("group-id")) is None:
        return export
    participants = matrix.filled(matrix.require("participant"))
    check_ids_match(matrix.error, participants, export.votes["participant"].unique(), "participant")
    groups = zip(participants, matrix.text(column), strict=True)
    return replace(export, polis_groups={who: group for who, group in groups if group})


def with_topics(export: Export, clusters: Table) -> Export:
    """Add Polis's topics as themes, unless the statements have their own.

    Of its layers, that with about √n topics for n statements is taken. Topic -1 is none.
    """
    columns = (at for at, title in enumerate(clusters.header) if _LAYER.fullmatch(key(title)))
    layers = [clusters.text(column).replace("-1", None) for column in columns]
    layers = [layer for layer in layers if layer.count()]
    if not layers or any(about.theme for about in export.details.values()):
        return export
    ids = clusters.filled(clusters.require("comment-id"))
    known = {*export.details, *export.votes["statement"].unique()}
    topics = min(layers, key=lambda it: abs(log(it.drop_nulls().n_unique() / len(it) ** 0.5)))
    themed = {
        id_: replace(export.details.get(id_, Statement()), theme=topic)
        for id_, topic in zip(ids, topics, strict=True)
        if id_ in known
    }
    return replace(export, details={**export.details, **themed})


def read_polis_summary(table: Table) -> tuple[str | None, int | None]:
    """The topic and the declared number for agreement, from rows of a key and a value."""
    rows = [table.header, *table.cells.rows()]
    topic = next((row[1] for row in rows if key(row[0] or "") == "topic" and row[1:]), None)
    lines = [*table.preamble, *(",".join(filter(None, row)) for row in rows)]
    conventions = (line for line in lines if key(line).startswith("voteconvention"))
    return topic, declared_sign(conventions, table.name)
