"""The argument and options of every command that reads preferences."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from dissensus.cli.table_options import Columns, Ignore, Sheet, reading_option, settings_of
from dissensus.errors import InputError
from dissensus.readers.preferences.hints import Orientation, Overvote, Unranked, Values

if TYPE_CHECKING:
    from dissensus.data.preferences import Preferences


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

    def check_outputs(self, *outputs: Path | None) -> None:
        """Every file in a folder of shards is read, so an output there would come back as votes."""
        for output in filter(None, outputs):
            if output.resolve().parent == self.path.resolve():
                cause = f"would be read as a shard of {self.path} from then on"
                raise InputError(cause, "Write it outside that folder", str(output))

    def read(self, scheduler: str | None = None) -> "Preferences":
        if scheduler or self.path.is_dir():
            from dissensus.ranking.shards import read_shards

            return read_shards(self.path, scheduler=scheduler, **settings_of(self))
        from dissensus.readers.preferences.read import read_preferences

        return read_preferences(self.path, **settings_of(self))
