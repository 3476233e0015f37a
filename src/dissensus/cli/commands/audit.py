"""`dissensus audit`."""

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


@expanded
def audit(
    export: Export,
    outputs: Outputs,
    model: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="bayes, mean, cf-user, cf-prop, nn, fm, stump, sbgcl or llm. Repeat for more. "
            "Without it: those that need no PyTorch.",
        ),
    ] = None,
    test: Annotated[
        Path | None,
        Option(metavar="FILE", help="Held-out votes: a table of participant,statement,vote."),
    ] = None,
    predictions: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Another model's answers: participant,statement and probability or vote.",
        ),
    ] = None,
    splits: Annotated[
        int | None, Option(metavar="N", help="How many random splits. Without it: 3.")
    ] = None,
    test_only: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Ask this slow model about the test votes alone."),
    ] = None,
    encoder: Encoder = None,
    llm: Llm = None,
    device: Device = None,
    seed: options.Seed = 0,
    scheduler: options.Scheduler = None,
) -> None:
    """Measure how far inferring the missing votes distorts the collective picture."""
    call = partial(
        ds.audit,
        export.path,
        model or None,
        test=test,
        predictions=predictions,
        splits=splits,
        seed=seed,
        test_only=test_only or (),
        encoder=encoder,
        llm=llm,
        device=device,
        scheduler=scheduler,
        **settings_of(export),
    )
    outputs.emit(call)
