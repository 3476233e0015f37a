"""`dissensus inspect`."""

from functools import partial
from typing import Annotated, Any, Literal

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.export import Agree, Conversation
from dissensus.cli.groups import expanded
from dissensus.cli.label_file import Positive
from dissensus.cli.outputs import Outputs
from dissensus.cli.preference_file import PreferenceFile
from dissensus.cli.table_options import reading_option, settings_of


@expanded
def inspect(
    file: PreferenceFile,
    conversation: Conversation = None,
    agree: Agree = None,
    positive: Positive = None,
    kind: Annotated[
        Literal["preferences", "consultation", "labels"] | None,
        reading_option("What to read it as, if not as what its columns suggest."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Say what a file is taken for, why, what was left out, and the command to run next."""
    extra: dict[str, Any] = {"conversation": conversation, "agree": agree, "positive": positive}
    settings = settings_of(file) | {name: it for name, it in extra.items() if it is not None}
    Outputs(json).emit(partial(ds.inspect, file.path, kind=kind, **settings))
