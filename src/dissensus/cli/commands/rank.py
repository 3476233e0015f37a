"""`dissensus rank`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.outputs import Outputs
from dissensus.cli.preference_file import PreferenceFile
from dissensus.cli.round_options import NextRound
from dissensus.cli.table_options import settings_of
from dissensus.ranking.method_names import TIME_LIMIT, Estimating, Method


def _leaderboard(help: str, metavar: str) -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel="Leaderboards")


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
    control: Annotated[
        list[str] | None,
        _leaderboard("Hold NAME_a and NAME_b equal, such as length. Repeat for more.", "NAME"),
    ] = None,
    judge: Annotated[
        list[Path] | None,
        _leaderboard("A machine judge's verdicts, to sharpen people's. Repeat for more.", "FILE"),
    ] = None,
    by: Annotated[
        str | None, _leaderboard("A leaderboard for each value of this column.", "COLUMN")
    ] = None,
    fragility_csv: Annotated[
        Path | None, _leaderboard("Write the rows whose removal changes the top to FILE.", "FILE")
    ] = None,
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
        control=control or (),
        judge=judge or None,
        by=by,
        strict=strict,
        time_limit=time_limit,
        all_pairs=pairs_csv is not None,
        seed=seed,
        scheduler=scheduler,
        **next_round.settings(),
        **settings_of(file),
    )
    tables = {"pairs": pairs_csv, "fragility": fragility_csv, **next_round.tables()}
    outputs.emit(call, tables=tables, shards=True)
