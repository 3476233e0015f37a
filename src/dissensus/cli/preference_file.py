"""The argument and options of every command that reads preferences."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from dissensus.readers.hints import Orientation, Unranked, Values

if TYPE_CHECKING:
    from dissensus.data.preferences import Preferences


def reading_option(help: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, help=help, metavar=metavar, rich_help_panel="Reading the file")


@dataclass(frozen=True)
class PreferenceFile:
    path: Annotated[
        Path, Argument(metavar="FILE", help="Ranks, ratings, labels or pairwise comparisons.")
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

    def read(self) -> "Preferences":
        from dissensus.readers.preferences import read_preferences

        settings = asdict(self)
        return read_preferences(settings.pop("path"), **settings)
