"""Tables that describe statements: Polis's comments, Remesh's verbatim map, or one's own."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from dissensus.data.consultation import Statement
from dissensus.readers.consultations.export import Export, check_ids_match, marked
from dissensus.readers.tables.named_columns import with_columns_it_has
from dissensus.readers.tables.status import TRUTH
from dissensus.readers.tables.table import Table

STATEMENT_ID = ("statement", "comment-id", "tid", "thought id", "statement-id", "id")
STATEMENT_TEXT = ("text", "comment-body", "txt", "thought text")
THEME = ("theme", "topic")
_MODERATION = {"-1": 1, "0": 0, "1": 0}


def with_statements(export: Export, table: Table) -> Export:
    """Add what a side file says of the statements. Its entries replace the export's own."""
    if table.find(*STATEMENT_TEXT) is None and None not in map(table.find, ("id", "statement")):
        table = with_columns_it_has(table, {"text": "statement"}, ())
    column = table.require(*STATEMENT_ID)
    if table.find(*STATEMENT_TEXT, "language", "question", "author", "moderated", *THEME) is None:
        table.require(*STATEMENT_TEXT)
    names = table.filled(column)
    check_ids_match(table.error, names, export.votes["statement"].unique(), "statement")
    # The verbatim map and the database list authors under the name that votes use for voters.
    authors = ("author", "author-id", "pid", "participant id")
    rejected = _marked(table, names, ("moderated", "mod"), _MODERATION, "Expected 1, 0 or -1")
    meta = _marked(table, names, ("is-meta",), TRUTH, "Expected true or false")
    return replace(
        export,
        details=describe(table, names, export.details, authors=authors),
        rejected=export.rejected | rejected,
        meta=export.meta | meta,
    )


def moderates(table: Table) -> bool:
    """Whether it says which statements were rejected."""
    return table.find("moderated", "mod") is not None


def describe(
    table: Table,
    names: pl.Series,
    known: Mapping[str, Statement] | None = None,
    *,
    authors: tuple[str, ...] = ("author",),
) -> dict[str, Statement]:
    """The details in a table's optional columns. A statement may fill several rows."""
    details = dict(known or {})
    headers = {
        "text": STATEMENT_TEXT,
        "language": ("language", "lang"),
        "question": ("question", "question text", "question id"),
        "author": authors,
        "theme": THEME,
    }
    for detail, titles in headers.items():
        if (column := table.find(*titles)) is None:
            continue
        cells = pl.DataFrame({"id": names, "value": table.text(column)}).with_row_index()
        stated = cells.drop_nulls().unique(["id", "value"], keep="first", maintain_order=True)
        for row, name, _ in stated.filter(~pl.col("id").is_first_distinct()).head(1).iter_rows():
            cause = f"statement {name!r} has a different {detail} here than further up"
            raise table.error(cause, f"Give each statement one {detail}", row)
        for _, name, value in stated.iter_rows():
            details[name] = replace(details.get(name, Statement()), **{detail: value})
    return details


def _marked(
    table: Table, names: pl.Series, titles: tuple[str, ...], codes: dict[str, int], remedy: str
) -> frozenset[str]:
    column = table.find(*titles)
    return frozenset(() if column is None else names.filter(marked(table, column, codes, remedy)))
