"""`dissensus rank`."""

from typing import Annotated

from typer import Option

from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.preference_file import PreferenceFile
from dissensus.errors import located
from dissensus.ranking.tau import exact_tau


@expanded
def rank(
    file: PreferenceFile,
    tau: Annotated[
        str | None,
        Option(
            metavar="T",
            help="The share of voters that a comparison may overrule, as 0.3, 30% or 2/7. "
            "Without it: anything below one half.",
        ),
    ] = None,
    top: Annotated[
        int | None, Option(metavar="K", help="Find the least dissent that sets K items apart.")
    ] = None,
    why: Annotated[
        tuple[str, str] | None, Option(metavar="A B", help="Say why two items share a tier.")
    ] = None,
    json: options.Json = False,
    csv: options.Csv = None,
) -> None:
    """Rank items in tiers, and show how many voters each claim overrules."""
    from dissensus.ranking.report import selective_report
    from dissensus.views import files, rank_data, rank_terminal, terminal
    from dissensus.views.progress import show_progress

    options.check_outputs([csv], [file.path])
    with show_progress(), located(str(file.path)):
        limit = None if tau is None else exact_tau(tau)
        report = selective_report(file.read(), tau=limit, top=top, explain=why)
        if csv:
            files.write_csv(csv, rank_data.CSV_HEADER, rank_data.csv_rows(report))
        document = files.json_text(rank_data.document(report)) if json else None
        summary = [] if json else list(rank_terminal.summary(report))
    if document:
        print(document)
    terminal.show(summary)
