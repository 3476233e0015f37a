"""The argument and options of every command that reads preferences."""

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
from dissensus.readers.options import Orientation, Overvote, Twice, Unranked, Values


@dataclass(frozen=True)
class PreferenceFile:
    path: Annotated[
        Path, Argument(metavar="FILE", help="A file of votes, or - for standard input.")
    ]
    values: Annotated[
        Values | None, reading_option("In ranks lower is better; in ratings and labels, higher.")
    ] = None
    lower: Annotated[
        list[str] | None,
        reading_option(
            "A column or voter for which lower is better. Repeat for more.", metavar="HEADER"
        ),
    ] = None
    higher: Annotated[
        list[str] | None, reading_option("One for which higher is better.", metavar="HEADER")
    ] = None
    items: Annotated[
        Orientation | None, reading_option("Which side of a wide table holds the items.")
    ] = None
    unranked: Annotated[
        Unranked | None, reading_option("Whether a blank is missing, or tied in last place.")
    ] = None
    order: Annotated[
        str | None,
        reading_option(
            "Labels as 'good > fair > poor', or a log's codes as 'first > tie > second'.",
            metavar="LABELS",
        ),
    ] = None
    skip: Annotated[
        list[str] | None, reading_option("A label that counts as no answer.", metavar="LABEL")
    ] = None
    question: Annotated[
        str | None,
        reading_option(
            "Which question of a survey: its number, or part of its text.", metavar="TEXT"
        ),
    ] = None
    overvote: Annotated[
        Overvote | None, reading_option("What happens to a ballot at an overvote. Default: cut.")
    ] = None
    twice: Annotated[Twice | None, reading_option("What counts of a voter who answered twice.")] = (
        None
    )
    criteria: Annotated[
        str | None,
        reading_option("The weight of each score in a review.", metavar="'merit=2,budget=1'"),
    ] = None
    family: Annotated[
        list[str] | None,
        reading_option(
            "Benchmarks that have one say together. Repeat for more.", metavar="'mmlu*'"
        ),
    ] = None
    about: Annotated[
        Path | None,
        reading_option("A table or sheet of the items' titles, costs and groups.", metavar="FILE"),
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
