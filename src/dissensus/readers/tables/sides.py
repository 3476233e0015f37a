"""In a wide table, the column of names and the side that holds the items."""

import re
from dataclasses import replace
from typing import Literal

import polars as pl

from dissensus.data.names import ITEM_WORDS, VOTER_WORDS, key
from dissensus.errors import Undecided
from dissensus.hints import Answer, Option
from dissensus.readers.tables.contents import is_yes_or_no
from dissensus.readers.tables.table import Table

Side = Literal["rows", "columns"]

MEASURE_WORDS = frozenset(
    noun + end
    for noun in ("benchmark", "dataset", "suite", "metric", "criterion", "eval")
    for end in ("", "s", "id", "name")
)
"""What votes without being a person."""

MORE_ITEM_WORDS = frozenset({"system", "method", "algorithm", "contestant"})
SIDES = (
    Answer("Each row is an item", (Option("items", "rows"),)),
    Answer("Each row is a voter", (Option("items", "columns"),)),
)


def side_of(title: str) -> Side | None:
    """Where the items are, if the column of names has this header."""
    name = key(title)
    if name in ITEM_WORDS or name in MORE_ITEM_WORDS:
        return "rows"
    is_voter = re.sub(r"(no|nr|number|#)$", "", name) in VOTER_WORDS
    return "columns" if is_voter or name in MEASURE_WORDS else None


def names_column(table: Table) -> int:
    """The one that was named, or else the first whose header says so, or else the very first."""
    found = [column for column, title in enumerate(table.header) if side_of(title)]
    if named := [column for column in found if table.header[column] in table.roles]:
        return named[0]
    # Past the first column, numbers under "expert" are a voter's marks.
    texts = [
        c for c in found if not (c and table.text(c).head(1000).cast(float, strict=False).count())
    ]
    return next((column for column in texts if not is_yes_or_no(table, column)), 0)


def check_width(table: Table) -> None:
    if len(table.header) < 2:
        remedy = "Separate the columns with commas, semicolons or tabs"
        raise table.error("the table has only one column", remedy)


def header_question(table: Table) -> Undecided:
    return table.ask(
        "The first row looks like answers, not a header. Which is it?",
        Answer("The first row holds votes", (Option("no_header", True),)),
        Answer("The first row is a header", (Option("keep", [table.title(0)]),)),
    )


def with_row_numbers(table: Table) -> Table:
    """For a table with no column of names: the rows' numbers, as a last column."""
    cells = table.cells.with_columns(row=pl.Series(table.rows).cast(pl.String))
    places, titles = (*table.places, len(table.titles)), (*table.titles, "row")
    return replace(table, header=(*table.header, "row"), cells=cells, places=places, titles=titles)
