"""`dissensus labels`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.label_file import METHOD_NAMES, LabelFile
from dissensus.cli.outputs import Outputs
from dissensus.cli.table_options import settings_of
from dissensus.errors import InputError


@expanded
def labels(
    file: LabelFile,
    outputs: Outputs,
    method: Annotated[str | None, Option(metavar="NAME", help=f"{METHOD_NAMES}.")] = None,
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
        int | None, Option(metavar="N", help="Evaluate on N random panels. Without it: 8 to 30.")
    ] = None,
    raters_csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write each rater's accuracy and flag to FILE.")
    ] = None,
    ask_next_csv: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the items to label next, by the truth method."),
    ] = None,
    seed: options.Seed = 0,
) -> None:
    """Turn raters' conflicting labels into one label for each item, and assess the raters."""
    if ask_next_csv and (method := method or "truth") != "truth":
        cause = "--ask-next-csv needs the probabilities of the truth method"
        raise InputError(cause, "Leave out --method")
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
    outputs.emit(call, tables={"raters": raters_csv, "ask_next": ask_next_csv})
