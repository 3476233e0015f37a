"""`dissensus train`."""

from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.label_file import METHOD_NAMES, LabelFile
from dissensus.cli.options import Device
from dissensus.cli.outputs import Outputs
from dissensus.cli.table_options import settings_of
from dissensus.labels.recipe import Recipe, Target

_USUAL = Recipe()


def _setting(help: str, metavar: str | None = "N") -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel="Fine-tuning")


@dataclass(frozen=True)
class RecipeOptions:
    encoder: Annotated[str, _setting("A Hugging Face name or folder.", "NAME")] = _USUAL.encoder
    target: Annotated[Target, _setting("What the model learns to give.", None)] = _USUAL.target
    folds: Annotated[int, _setting("Folds of the cross-validation.")] = _USUAL.folds
    learning_rate: Annotated[float, _setting("For AdamW.", "RATE")] = _USUAL.learning_rate
    batch_size: Annotated[int, _setting("Texts in each step.")] = _USUAL.batch_size
    epochs: Annotated[int, _setting("The most passes over the texts.")] = _USUAL.epochs
    patience: Annotated[int, _setting("Stop after this many with no gain.")] = _USUAL.patience
    max_length: Annotated[int, _setting("Tokens kept of each text.")] = _USUAL.max_length


@expanded
def train(
    file: LabelFile,
    outputs: Outputs,
    recipe: RecipeOptions,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="Save the first method's classifier there.")
    ] = None,
    method: Annotated[
        list[str] | None, Option(metavar="NAME", help=f"{METHOD_NAMES}. Repeat to compare.")
    ] = None,
    panel: Annotated[
        int | None, Option(metavar="N", help="Learn from N random raters, and test on the rest.")
    ] = None,
    device: Device = None,
    seed: options.Seed = 0,
) -> None:
    """Fine-tune a text classifier on raters' labels, and measure it out of fold."""
    call = partial(
        ds.train,
        file.path,
        method,
        recipe=Recipe(**asdict(recipe)),
        panel=panel,
        out=out,
        seed=seed,
        device=device,
        **settings_of(file),
    )
    outputs.emit(call, folders=[out])
