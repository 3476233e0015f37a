"""`dissensus compare`."""

from typing import Annotated

from typer import Option

from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.preference_file import PreferenceFile
from dissensus.cli.publishing import Publishing
from dissensus.errors import located


@expanded
def compare(
    file: PreferenceFile,
    publishing: Publishing,
    repeats: Annotated[
        int, Option(metavar="N", help="How many times to drop, and to flip, 10% of the answers.")
    ] = 100,
    seed: options.Seed = 0,
    json: options.Json = False,
    csv: options.Csv = None,
) -> None:
    """Show every ranking method side by side, and how fragile each one is."""
    from dissensus.ranking.compare import compare
    from dissensus.views.outputs import Outputs
    from dissensus.views.progress import show_progress
    from dissensus.views.ranking import compare_data, compare_terminal

    publishing.check([csv], [file.path])
    with show_progress(), located(str(file.path)):
        comparison = compare(file.read(), repeats=repeats, seed=seed)
        publishing.write(comparison)
        show = Outputs(
            summary=lambda: compare_terminal.summary(comparison),
            document=lambda: compare_data.document(comparison),
            table=lambda: compare_data.csv_table(comparison),
        ).prepare(json=json, csv=csv)
    show()
