"""The argument and options of every command that reads raters' labels."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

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

METHOD_NAMES = (
    "balanced (the default on a scale), truth (for classes), majority, borda, selective or expert"
)

Positive = Annotated[
    str | None, reading_option("Which of two labels a high grade stands for.", metavar="LABEL")
]
TextColumns = Annotated[
    list[str] | None,
    reading_option("A column of text. Repeat for more.", "--text-column", metavar="HEADER"),
]


@dataclass(frozen=True)
class LabelFile:
    path: Annotated[
        Path,
        Argument(
            metavar="FILE", help="A table of item, rater and label, or a Label Studio export."
        ),
    ]
    positive: Positive = None
    skip: Annotated[
        list[str] | None, reading_option("A label that counts as no rating.", metavar="LABEL")
    ] = None
    order: Annotated[
        str | None,
        reading_option("The order of the labels, as 'severe > mild > none'.", metavar="LABELS"),
    ] = None
    classes: Annotated[
        bool, reading_option("The labels have no order, even if they are numbers.", "--classes")
    ] = False
    scale: Annotated[
        bool, reading_option("The numbers are a scale, whatever raters confuse.", "--scale")
    ] = False
    gold: Annotated[
        Path | None, reading_option("A table of some items' known answers.", metavar="FILE")
    ] = None
    attributes: Annotated[
        Path | None, reading_option("A table of each rater's id and groups.", metavar="FILE")
    ] = None
    texts: Annotated[
        Path | None, reading_option("A table of each item's id and text.", metavar="FILE")
    ] = None
    text_columns: TextColumns = None
    expert: Annotated[
        str | None, reading_option("The texts' column of expert labels.", metavar="HEADER")
    ] = None
    items: Annotated[
        Literal["rows", "columns"] | None,
        reading_option("Which side of a wide table holds the items."),
    ] = None
    twice: Annotated[
        Literal["last", "first"] | None,
        reading_option("Which counts of a rater's answers for one item. Default: last."),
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
