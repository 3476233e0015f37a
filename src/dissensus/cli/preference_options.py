"""The options of every command that reads preferences."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dissensus.readers import hints

_PANEL = "Reading the file"

File = Annotated[
    Path, Argument(metavar="FILE", help="Ranks, ratings, labels or pairwise comparisons.")
]
Values = Annotated[
    hints.Values | None,
    Option(help="In ranks lower is better; in ratings and labels, higher.", rich_help_panel=_PANEL),
]
Items = Annotated[
    hints.Orientation | None,
    Option(help="Which side of a wide table holds the items.", rich_help_panel=_PANEL),
]
Unranked = Annotated[
    hints.Unranked | None,
    Option(help="A blank is missing (the default), or tied in last place.", rich_help_panel=_PANEL),
]
Order = Annotated[
    str | None,
    Option(help="The order of labels, as 'good > fair > poor'.", rich_help_panel=_PANEL),
]
