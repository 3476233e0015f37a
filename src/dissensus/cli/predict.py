"""`dissensus predict`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dissensus.cli import options
from dissensus.cli.label_file import TextColumns
from dissensus.cli.model_options import Device
from dissensus.labels.recipe import Point


def predict(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Written by train --out.")],
    texts: Annotated[Path, Argument(metavar="TEXTS", help="A table of new texts.")],
    point: Annotated[
        Point, Option(help="The least balanced error, or 90% of the positives found.")
    ] = "balanced",
    text_columns: TextColumns = None,
    device: Device = None,
    json: options.Json = False,
    csv: options.Csv = None,
) -> None:
    """Label new texts with a classifier from `train`."""
    from dissensus.labels.classifier import PredictedItem, load_classifier
    from dissensus.readers.labels.item_texts import read_texts
    from dissensus.views.labels import training_terminal
    from dissensus.views.outputs import Outputs
    from dissensus.views.progress import show_progress

    options.check_outputs([csv], [folder, texts])
    with show_progress():
        classifier = load_classifier(folder, device=device)
        new = read_texts(texts, text_columns or (), usual=classifier.manifest.fields)
        items = classifier.predict(new, point)
        outputs = Outputs(
            summary=lambda: training_terminal.predictions(new, items, point),
            document=lambda: {"point": point, "items": [item._asdict() for item in items]},
            table=lambda: (PredictedItem._fields, items),
        )
        show = outputs.prepare(json=json, csv=csv)
    show()
