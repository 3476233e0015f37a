"""`dissensus audit`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dissensus.cli import options
from dissensus.cli.export import Export
from dissensus.cli.groups import expanded
from dissensus.cli.model_options import Device, Encoder, Llm
from dissensus.cli.publishing import Publishing


@expanded
def audit(
    export: Export,
    publishing: Publishing,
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
    json: options.Json = False,
    csv: options.Csv = None,
) -> None:
    """Measure how far inferring the missing votes distorts the collective picture."""
    from dissensus.auditing import run
    from dissensus.readers.consultations.held_out import read_held_out
    from dissensus.readers.consultations.predictions import read_predictions
    from dissensus.views.consultations import audit_data, audit_terminal
    from dissensus.views.outputs import Outputs
    from dissensus.views.progress import show_progress

    publishing.check([csv], [*export.inputs, test, predictions])
    export.check_output(csv)
    with show_progress():
        consultation, spelling = export.read(), export.spelling
        result = run.audit(
            consultation,
            model or None,
            test=read_held_out(test, consultation, export.participants, spelling) if test else None,
            predictions=read_predictions(predictions, spelling) if predictions else None,
            splits=splits,
            seed=seed,
            test_only=test_only or (),
            encoder=encoder,
            llm=llm,
            device=device,
            scheduler=scheduler,
        )
        publishing.write(result)
        show = Outputs(
            summary=lambda: audit_terminal.summary(result),
            document=lambda: audit_data.document(result),
            table=lambda: audit_data.table(result),
        ).prepare(json=json, csv=csv)
    show()
