"""`dissensus infer`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.export import Export
from dissensus.cli.groups import expanded
from dissensus.cli.options import Device, Encoder, Llm
from dissensus.cli.outputs import Outputs
from dissensus.cli.table_options import settings_of
from dissensus.errors import InputError


@expanded
def infer(
    export: Export,
    outputs: Outputs,
    model: Annotated[str, Option(metavar="NAME", help="The vote model.")] = "bayes",
    encoder: Encoder = None,
    llm: Llm = None,
    device: Device = None,
    pairs: Annotated[
        Path | None,
        Option(metavar="FILE", help="Only these cells: a table of participant,statement."),
    ] = None,
    complete: Annotated[
        bool,
        Option(
            "--complete",
            help="Write votes instead of probabilities, keeping each group's expected approval.",
        ),
    ] = False,
    by: Annotated[
        str | None,
        Option(metavar="ATTRIBUTE", help="The groups for --complete. Without it: opinion groups."),
    ] = None,
    seed: options.Seed = 0,
) -> None:
    """Infer the votes that were never cast, as probabilities of agreeing."""
    if complete and not outputs.csv:
        raise InputError("--complete writes the whole matrix", "Give --csv FILE")
    call = partial(
        ds.infer,
        export.path,
        model,
        pairs=pairs,
        complete=complete,
        by=by,
        all_cells=outputs.csv is not None and pairs is None,
        seed=seed,
        encoder=encoder,
        llm=llm,
        device=device,
        **settings_of(export),
    )
    outputs.emit(call)
