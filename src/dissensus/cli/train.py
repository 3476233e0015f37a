"""`dissensus train`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from dissensus.cli import options
from dissensus.cli.groups import expanded
from dissensus.cli.label_file import METHOD_NAMES, LabelFile
from dissensus.cli.model_options import Device
from dissensus.cli.publishing import Publishing
from dissensus.errors import InputError, located
from dissensus.labels.recipe import Recipe, Target

_USUAL = Recipe()


def _setting(help: str, metavar: str | None = None) -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel="Fine-tuning")


@dataclass(frozen=True)
class RecipeOptions:
    encoder: Annotated[str, _setting("A Hugging Face name or folder.", "NAME")] = _USUAL.encoder
    target: Annotated[Target, _setting("What the model learns to give.")] = _USUAL.target
    folds: Annotated[int, _setting("Folds of the cross-validation.")] = _USUAL.folds
    learning_rate: Annotated[float, _setting("For AdamW.")] = _USUAL.learning_rate
    batch_size: Annotated[int, _setting("Texts in each step.")] = _USUAL.batch_size
    epochs: Annotated[int, _setting("The most passes over the texts.")] = _USUAL.epochs
    patience: Annotated[int, _setting("Stop after this many with no gain.")] = _USUAL.patience
    max_length: Annotated[int, _setting("Tokens kept of each text.")] = _USUAL.max_length


@expanded
def train(
    file: LabelFile,
    recipe: RecipeOptions,
    publishing: Publishing,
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
    json: options.Json = False,
    csv: options.Csv = None,
) -> None:
    """Fine-tune a text classifier on raters' labels, and measure it out of fold."""
    from dissensus.labels.classifier import check_new_folder
    from dissensus.labels.training import train_each
    from dissensus.views.labels import training_data, training_terminal
    from dissensus.views.outputs import Outputs
    from dissensus.views.progress import show_progress

    publishing.check([csv], file.inputs)
    if out:
        check_new_folder(out)
        others = filter(None, [csv, publishing.html, publishing.figures])
        if out.resolve() in [path.resolve() for path in others]:
            raise InputError("is named for two outputs", "Choose another path", str(out))
    settings = Recipe(**asdict(recipe))
    with show_progress(), located(str(file.path)):
        methods = method or ["balanced"]
        study = train_each(
            file.read(), methods, recipe=settings, panel=panel, seed=seed, device=device
        )
        if out:
            study.first.classifier.save(out)
        publishing.write(study)
        outputs = Outputs(
            summary=lambda: training_terminal.summary(study, out),
            document=lambda: training_data.document(study, out),
            table=lambda: training_data.csv_table(study),
        )
        show = outputs.prepare(json=json, csv=csv)
    show()
