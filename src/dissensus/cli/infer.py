"""`dissensus infer`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from dissensus.cli import options
from dissensus.cli.export import Export
from dissensus.cli.groups import expanded
from dissensus.cli.model_options import Device, Encoder, Llm
from dissensus.errors import InputError, unknown

if TYPE_CHECKING:
    from dissensus.data.consultation import Consultation
    from dissensus.data.votes import Grouping


@expanded
def infer(
    export: Export,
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
    json: options.Json = False,
    csv: options.Csv = None,
) -> None:
    """Infer the votes that were never cast, as probabilities of agreeing."""
    from dissensus.inference import inferred
    from dissensus.readers.consultations.pairs import read_pairs
    from dissensus.views.consultations import infer_data, infer_terminal
    from dissensus.views.outputs import Outputs
    from dissensus.views.progress import show_progress

    if by and not complete:
        raise InputError("--by names the groups of a completion", "Add --complete")
    if complete and (pairs or not csv):
        raise InputError("--complete writes the whole matrix", "Give --csv FILE, and no --pairs")
    options.check_outputs([csv], [*export.inputs, pairs])
    export.check_output(csv)
    with show_progress():
        consultation = export.read()
        wanted = read_pairs(pairs, consultation) if pairs else None
        quotas, groups = _quota_groups(consultation, by, seed) if complete else (None, None)
        result = inferred.infer(
            consultation, model, seed=seed, encoder=encoder, llm=llm, device=device
        )
        cells = result.cells(*wanted) if wanted else None
        if csv and cells:
            infer_data.write_frames(csv, infer_data.cell_frames(cells))
        elif csv and complete:
            infer_data.write_frames(csv, infer_data.completion_frames(result, groups))
        elif csv:
            infer_data.write_frames(csv, infer_data.probability_frames(result))
        show = Outputs(
            summary=lambda: infer_terminal.summary(result, cells, csv, quotas),
            document=lambda: infer_data.document(result, cells),
        ).prepare(json=json)
    show()


def _quota_groups(
    consultation: "Consultation", attribute: str | None, seed: int
) -> "tuple[str, Grouping]":
    """The groups that a completion respects, and what to call them."""
    from dissensus.landscape.groups import find_groups

    if attribute is None:
        groups = find_groups(consultation, seed=seed).grouping
        return "each opinion group" if groups.names else "each statement", groups
    if not consultation.attributes:
        raise InputError("The participants have no attributes", "Give --participants FILE")
    if attribute not in consultation.attributes:
        raise unknown("attribute", attribute, consultation.attributes)
    return f"each group of {attribute!r}", consultation.attributes[attribute]
