"""`dissensus rank`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.outputs import Outputs
from dissensus.cli.preference_file import PreferenceFile
from dissensus.cli.round_options import NextRound
from dissensus.cli.table_options import settings_of
from dissensus.ranking.method_names import TIME_LIMIT, Estimating, Method


@expanded
def rank(
    file: PreferenceFile,
    outputs: Outputs,
    next_round: NextRound,
    tau: Annotated[
        str | None,
        Option(
            metavar="T",
            help="The share of voters that a comparison may overrule, as 0.3, 30% or 2/7. "
            "Without it: anything below one half.",
        ),
    ] = None,
    top: Annotated[
        int | None, Option(metavar="K", help="List the first K, and say which are undecided.")
    ] = None,
    why: Annotated[
        tuple[str, str] | None,
        Option(metavar="A B", help="Say why one of two items is ahead, or neither."),
    ] = None,
    ranges: Annotated[
        bool, Option("--ranges", help="List the ranks that every item could have.")
    ] = False,
    estimate: Annotated[
        Estimating | None,
        Option(
            help="Estimate from a model, or from each pair's own votes. "
            "Without it: a model, if blanks leave one tier."
        ),
    ] = None,
    confidence: options.Confidence = None,
    weights: options.Weights = None,
    method: Annotated[
        Method, Option(help="Tiers that limit dissent, or a standard rule.")
    ] = "selective",
    strict: Annotated[
        bool, Option("--strict", help="For kemeny and bioconsert: allow no ties.")
    ] = False,
    time_limit: Annotated[
        float | None,
        Option(
            metavar="SECONDS",
            help=f"For kemeny: when to settle for the best so far. Without it: {TIME_LIMIT:g}.",
        ),
    ] = None,
    pairs_csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write every pair's votes and claims to FILE.")
    ] = None,
    seed: options.Seed = 0,
    scheduler: options.Scheduler = None,
) -> None:
    """Say who leads and on what basis, with the counts and the tiers that a majority supports."""
    call = partial(
        ds.rank,
        file.path,
        method,
        tau=tau,
        top=top,
        why=why,
        ranges=ranges,
        estimate=estimate,
        confidence=confidence,
        weights=weights,
        strict=strict,
        time_limit=time_limit,
        all_pairs=pairs_csv is not None,
        seed=seed,
        scheduler=scheduler,
        **next_round.settings(),
        **settings_of(file),
    )
    outputs.emit(call, tables={"pairs": pairs_csv, **next_round.tables()}, shards=True)
