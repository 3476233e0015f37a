"""`dissensus predict`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import dissensus as ds
from dissensus.cli.groups import expanded
from dissensus.cli.label_file import TextColumns
from dissensus.cli.options import Device
from dissensus.cli.outputs import Outputs
from dissensus.cli.table_options import Encoding, Where
from dissensus.labels.recipe import Point


@expanded
def predict(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Written by train --out.")],
    texts: Annotated[Path, Argument(metavar="TEXTS", help="A table of new texts.")],
    outputs: Outputs,
    point: Annotated[
        Point, Option(help="The least balanced error, or 90% of the positives found.")
    ] = "balanced",
    text_columns: TextColumns = None,
    where: Where = None,
    encoding: Encoding = None,
    device: Device = None,
) -> None:
    """Label new texts with a classifier from `train`."""
    reading: dict[str, Any] = {
        "text_columns": text_columns or (),
        "where": where or (),
        "encoding": encoding,
    }
    outputs.emit(partial(ds.predict, folder, texts, point=point, device=device, **reading))
