"""`dissensus inspect`."""

from functools import partial

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.export import Agree, Conversation
from dissensus.cli.groups import expanded
from dissensus.cli.outputs import Outputs
from dissensus.cli.preference_file import PreferenceFile
from dissensus.cli.table_options import settings_of


@expanded
def inspect(
    file: PreferenceFile,
    conversation: Conversation = None,
    agree: Agree = None,
    json: options.Json = False,
) -> None:
    """Say what a file is taken for, why, what was left out, and the command to run next."""
    extra = {"conversation": conversation, "agree": agree}
    settings = settings_of(file) | {name: it for name, it in extra.items() if it is not None}
    Outputs(json).emit(partial(ds.inspect, file.path, **settings))
