"""`dissensus rank`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.preference_file import PreferenceFile
from dissensus.cli.publishing import Publishing
from dissensus.errors import located
from dissensus.ranking.method_names import TIME_LIMIT, Estimating, Method, check_options
from dissensus.ranking.tau import exact_tau


@expanded
def rank(
    file: PreferenceFile,
    publishing: Publishing,
    tau: Annotated[
        str | None,
        Option(
            metavar="T",
            help="The share of voters that a comparison may overrule, as 0.3, 30% or 2/7. "
            "Without it: anything below one half.",
        ),
    ] = None,
    top: Annotated[
        int | None, Option(metavar="K", help="Set K items apart, or say which are undecided.")
    ] = None,
    why: Annotated[
        tuple[str, str] | None, Option(metavar="A B", help="Say why two items share a tier.")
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
    json: options.Json = False,
    csv: options.Csv = None,
    pairs_csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write every pair's votes and claims to FILE.")
    ] = None,
    seed: options.Seed = 0,
    scheduler: options.Scheduler = None,
) -> None:
    """Rank items in tiers, and show how many voters each claim overrules."""
    from dissensus.ranking.report import selective_report
    from dissensus.views import files
    from dissensus.views.outputs import Outputs
    from dissensus.views.progress import show_progress
    from dissensus.views.ranking import estimate_data, rank_data, rank_terminal

    check_options(
        method,
        tau=tau,
        top=top,
        why=why,
        strict=strict,
        time_limit=time_limit,
        ranges=ranges,
        estimate=estimate,
        confidence=confidence,
        pairs_csv=pairs_csv,
    )
    publishing.check([csv, pairs_csv], [file.path])
    file.check_outputs(csv, pairs_csv, publishing.html)
    with show_progress(), located(str(file.path)):
        limit = None if tau is None else exact_tau(tau)
        preferences = file.read(scheduler)
        if method == "selective":
            report = selective_report(
                preferences,
                tau=limit,
                top=top,
                explain=why,
                ranges=ranges,
                estimating=estimate,
                confidence=confidence,
                seed=seed,
            )
            if pairs_csv:
                files.write_csv(pairs_csv, *estimate_data.pairs_table(report))
            publishing.write(report)
            outputs = Outputs(
                summary=lambda: rank_terminal.summary(report),
                document=lambda: rank_data.document(report),
                table=lambda: rank_data.csv_table(report),
            )
        elif method == "strict-selective":
            from dissensus.ranking.strict import strict_selective
            from dissensus.views.ranking import rule_data
            from dissensus.views.ranking import strict as strict_views

            tiers = strict_selective(preferences).at(limit)
            publishing.write(tiers, notes=[preferences.reading, *preferences.notes])
            outputs = Outputs(
                summary=lambda: strict_views.summary(preferences, tiers),
                document=lambda: strict_views.document(preferences, tiers),
                table=lambda: rule_data.csv_table(tiers),
            )
        else:
            from dissensus.ranking import methods
            from dissensus.views.ranking import rule_data, rule_terminal

            ranking = methods.rank(preferences, method, strict=strict, time_limit=time_limit)
            publishing.write(ranking, notes=[preferences.reading, *preferences.notes])
            outputs = Outputs(
                summary=lambda: rule_terminal.summary(preferences, ranking),
                document=lambda: rule_data.document(preferences, ranking),
                table=lambda: rule_data.csv_table(ranking),
            )
        show = outputs.prepare(json=json, csv=csv)
    show()
