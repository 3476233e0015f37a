"""The argument and options of every command that reads a consultation."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument

from dissensus.cli.table_options import (
    Columns,
    Encoding,
    Ignore,
    Keep,
    KeepCase,
    NoHeader,
    Rename,
    Sheet,
    Where,
    reading_option,
)

Conversation = Annotated[
    str | None, reading_option("Which conversation, if the tables hold several.", metavar="ID")
]
Agree = Annotated[
    int | None,
    reading_option("The number that means agree, if not the format's own.", metavar="1|-1"),
]


@dataclass(frozen=True)
class Export:
    path: Annotated[
        Path,
        Argument(
            metavar="EXPORT",
            help="A Polis or Remesh export (folder, zip or file), or a table of "
            "participant,statement,vote.",
        ),
    ]
    participants: Annotated[
        Path | None,
        reading_option("A table of participant and one column per attribute.", metavar="FILE"),
    ] = None
    statements: Annotated[
        Path | None,
        reading_option("A table of statement and text, and optionally language.", metavar="FILE"),
    ] = None
    conversation: Conversation = None
    agree: Agree = None
    all_statements: Annotated[
        bool, reading_option("Keep rejected and meta statements.", "--all-statements")
    ] = False
    exclude: Annotated[
        list[str] | None, reading_option("Leave out this statement. Repeat for more.", metavar="ID")
    ] = None
    order: Annotated[
        str | None,
        reading_option(
            "The file's own words for the votes, as 'yes > skip > no'.", metavar="WORDS"
        ),
    ] = None
    keep: Keep = None
    rename: Rename = None
    keep_case: KeepCase = False
    where: Where = None
    sheet: Sheet = None
    encoding: Encoding = None
    no_header: NoHeader = False
    columns: Columns = None
    ignore: Ignore = None
