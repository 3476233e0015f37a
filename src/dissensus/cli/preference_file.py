"""The argument and options of every command that reads preferences."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument

from dissensus.cli.table_options import Columns, Ignore, Sheet, reading_option
from dissensus.readers.preferences.hints import Orientation, Overvote, Unranked, Values


@dataclass(frozen=True)
class PreferenceFile:
    path: Annotated[
        Path, Argument(metavar="FILE", help="A file of votes, or - for standard input.")
    ]
    values: Annotated[
        Values | None, reading_option("In ranks lower is better; in ratings and labels, higher.")
    ] = None
    items: Annotated[
        Orientation | None, reading_option("Which side of a wide table holds the items.")
    ] = None
    unranked: Annotated[
        Unranked | None, reading_option("Whether a blank is missing, or tied in last place.")
    ] = None
    order: Annotated[
        str | None, reading_option("The order of labels, as 'good > fair > poor'.")
    ] = None
    skip: Annotated[
        list[str] | None, reading_option("A label that counts as no answer.", metavar="LABEL")
    ] = None
    question: Annotated[
        str | None, reading_option("Which question of a survey: its number, or part of its text.")
    ] = None
    overvote: Annotated[
        Overvote | None, reading_option("What happens to a ballot at an overvote. Default: cut.")
    ] = None
    sheet: Sheet = None
    columns: Columns = None
    ignore: Ignore = None
