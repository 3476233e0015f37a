"""Options that every command spells the same way."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

from dissensus.errors import InputError

Json = Annotated[bool, Option("--json", help="Print the full result as JSON.")]
Csv = Annotated[Path | None, Option("--csv", metavar="FILE", help="Write a table to FILE.")]
Seed = Annotated[int, Option(min=0, help="The same input and seed give the same output.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Spread the work over this Dask scheduler.")
]


def _share(text: str) -> float:
    share = float(text.strip().removesuffix("%"))
    return share / 100 if "%" in text or share >= 50 else share


Confidence = Annotated[
    float | None,
    Option(metavar="C", parser=_share, help="How sure estimated ranks are. Without it: 95%."),
]


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, an output that cannot be written or would replace an input."""
    sources = [path for path in inputs if path and path.exists()]
    taken: set[Path] = set()
    for output in filter(None, outputs):
        target = output.resolve()
        if not target.parent.is_dir():
            cause = "its folder does not exist"
        elif target in taken:
            cause = "is named for two outputs"
        elif target.exists() and not target.is_file():
            cause = "is not a file"
        elif target.exists() and any(_holds(source, target) for source in sources):
            cause = "is part of the input, and would be overwritten"
        else:
            taken.add(target)
            continue
        raise InputError(cause, "Choose another path for the output", str(output))


def _holds(source: Path, target: Path) -> bool:
    return target.samefile(source) or target.is_relative_to(source.resolve())
