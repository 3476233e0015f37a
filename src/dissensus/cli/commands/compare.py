"""`dissensus compare`."""

from functools import partial
from typing import Annotated

from typer import Option

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.outputs import Outputs
from dissensus.cli.preference_file import PreferenceFile
from dissensus.cli.table_options import settings_of


@expanded
def compare(
    file: PreferenceFile,
    outputs: Outputs,
    repeats: Annotated[
        int, Option(metavar="N", help="How many times to drop, and to flip, 10% of the answers.")
    ] = 100,
    seed: options.Seed = 0,
) -> None:
    """Show every ranking method side by side, and how fragile each one is."""
    call = partial(ds.compare, file.path, repeats=repeats, seed=seed, **settings_of(file))
    outputs.emit(call, shards=True)
