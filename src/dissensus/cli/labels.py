"""`dissensus labels`."""

from typing import Annotated

from typer import Option

from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.label_file import METHOD_NAMES, LabelFile
from dissensus.cli.publishing import Publishing
from dissensus.errors import located


@expanded
def labels(
    file: LabelFile,
    publishing: Publishing,
    method: Annotated[
        str, Option(metavar="NAME", help=f"One of {METHOD_NAMES}.", show_default=False)
    ] = "balanced",
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", help="Also embed the texts with this sentence-transformers model."),
    ] = None,
    evaluate: Annotated[
        bool, Option("--evaluate", help="Score every method on raters who are held out.")
    ] = False,
    panel: Annotated[
        int | None,
        Option(metavar="N", help="Evaluate labels made by N raters. Without it: half of them."),
    ] = None,
    panels: Annotated[
        int | None, Option(metavar="N", help="Evaluate on N random panels. Without it: 30.")
    ] = None,
    seed: options.Seed = 0,
    json: options.Json = False,
    csv: options.Csv = None,
) -> None:
    """Turn raters' conflicting labels into one label and one grade for each item."""
    from dissensus.labels.evaluation import PANELS, LabelReport, evaluate_labels
    from dissensus.labels.methods import label
    from dissensus.views.labels import label_data, label_terminal
    from dissensus.views.outputs import Outputs
    from dissensus.views.progress import show_progress

    publishing.check([csv], file.inputs)
    with show_progress(), located(str(file.path)):
        annotations = file.read()
        labelling, evaluation = label(annotations, method, encoder=encoder, seed=seed), None
        asked = evaluate or panel is not None or panels is not None
        drawn = (publishing.html or publishing.figures) and len(annotations.active_raters) > 1
        if asked or drawn:
            count = PANELS if panels is None else panels
            evaluation = evaluate_labels(
                annotations, panel=panel, panels=count, encoder=encoder, seed=seed
            )
        report = LabelReport(labelling, evaluation)
        publishing.write(report)
        outputs = Outputs(
            summary=lambda: label_terminal.summary(report),
            document=lambda: label_data.document(report),
            table=labelling.to_frame,
        )
        show = outputs.prepare(json=json, csv=csv)
    show()
