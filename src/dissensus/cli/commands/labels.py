"""`dissensus labels`."""

from functools import partial
from typing import Annotated

from typer import Option

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.label_file import METHOD_NAMES, LabelFile
from dissensus.cli.outputs import Outputs
from dissensus.cli.table_options import settings_of


@expanded
def labels(
    file: LabelFile,
    outputs: Outputs,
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
) -> None:
    """Turn raters' conflicting labels into one label and one grade for each item."""
    call = partial(
        ds.label,
        file.path,
        method,
        encoder=encoder,
        evaluate=bool(evaluate or outputs.reports or outputs.figures),
        panel=panel,
        panels=panels,
        seed=seed,
        **settings_of(file),
    )
    outputs.emit(call)
