"""`dissensus consult`."""

from typing import Annotated, Any

from typer import Option

from dissensus.cli import options
from dissensus.cli.export import Export
from dissensus.cli.groups import expanded
from dissensus.cli.model_options import Device, Encoder
from dissensus.cli.publishing import Publishing
from dissensus.errors import located


@expanded
def consult(
    export: Export,
    publishing: Publishing,
    top: Annotated[
        int | None, Option(metavar="K", help="Say which statements are among the K most approved.")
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
    encoder: Encoder = None,
    device: Device = None,
    show: Annotated[int, Option(metavar="N", min=1, help="Statements to show in each list.")] = 5,
    json: options.Json = False,
    csv: options.Csv = None,
    seed: options.Seed = 0,
) -> None:
    """Report what a consultation's participants support, and where their groups meet."""
    from dissensus.landscape.consult import consult as find
    from dissensus.ranking.standings import CONFIDENCE
    from dissensus.views.consultations import consult_data, consult_terminal
    from dissensus.views.outputs import Outputs
    from dissensus.views.progress import show_progress

    publishing.check([csv], export.inputs)
    export.check_output(csv)
    wanted: Any = groups and (int(groups) if groups.isdecimal() else groups.lower())
    with show_progress(), located(str(export.path)):
        landscape = find(
            export.read(),
            top=top,
            confidence=CONFIDENCE if confidence is None else confidence,
            groups=wanted,
            min_group_size=min_group_size,
            without_yea_sayers=without_yea_sayers,
            encoder=encoder,
            device=device,
            seed=seed,
        )
        publishing.write(landscape)
        show_result = Outputs(
            summary=lambda: consult_terminal.summary(landscape, show),
            document=lambda: consult_data.document(landscape),
            table=lambda: (consult_data.csv_header(landscape), consult_data.csv_rows(landscape)),
        ).prepare(json=json, csv=csv)
    show_result()
