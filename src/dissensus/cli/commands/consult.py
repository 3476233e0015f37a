"""`dissensus consult`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.export import Export
from dissensus.cli.groups import expanded
from dissensus.cli.options import Device, Encoder
from dissensus.cli.outputs import Outputs
from dissensus.cli.table_options import reading_option, settings_of


@expanded
def consult(
    export: Export,
    outputs: Outputs,
    top: Annotated[
        int | None, Option(metavar="K", help="Say which statements are among the K most approved.")
    ] = None,
    slate: Annotated[
        int | None,
        Option(metavar="K", help="Choose K statements that speak for everybody in proportion."),
    ] = None,
    population: Annotated[
        Path | None,
        Option(metavar="FILE", help="Reweight to a population: a table of attribute,group,share."),
    ] = None,
    since: Annotated[
        str | None,
        Option(metavar="WHEN", help="Say what has changed since a time, such as 2026-01-31 or 7d."),
    ] = None,
    confidence: options.Confidence = None,
    groups: Annotated[
        str | None,
        Option(metavar="N|polis", help="Form N opinion groups, or use those that Polis found."),
    ] = None,
    min_group_size: Annotated[
        int, Option(metavar="N", min=2, help="The fewest members that make an opinion group.")
    ] = 10,
    without_yea_sayers: Annotated[
        bool, Option("--without-yea-sayers", help="Leave out those who agreed with everything.")
    ] = False,
    weights: Annotated[
        Literal["survey", "counts"] | None,
        reading_option("Whether the weights are a say in a survey, or numbers of people."),
    ] = None,
    encoder: Encoder = None,
    device: Device = None,
    show: Annotated[int, Option(metavar="N", min=1, help="Statements to show in each list.")] = 5,
    seed: Annotated[int, Option(min=0, help="Has no effect: nothing here is random.")] = 0,
) -> None:
    """Report what a consultation's participants support, and where their groups meet."""
    wanted: Any = groups and (int(groups) if groups.isdecimal() else groups.lower())
    sure = {} if confidence is None else {"confidence": confidence}
    call = partial(
        ds.consult,
        export.path,
        top=top,
        slate=slate,
        population=population,
        since=since,
        groups=wanted,
        min_group_size=min_group_size,
        without_yea_sayers=without_yea_sayers,
        encoder=encoder,
        device=device,
        seed=seed,
        weights=weights,
        **settings_of(export) | sure,
    )
    outputs.emit(call, show=show)
