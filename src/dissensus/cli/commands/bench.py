"""`dissensus bench`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import dissensus as ds
from dissensus.cli import options
from dissensus.cli.outputs import Outputs
from dissensus.errors import InputError


def bench(
    experiments: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="Which experiments, or `all`. Without any: list them."),
    ] = None,
    plan: Annotated[
        Path | None, Option(metavar="FILE", help="A TOML file of your own experiments.")
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="FOLDER", help="Where data sets lie, besides the cache.")
    ] = None,
    download: Annotated[
        bool, Option("--download", help="Fetch and cache the public data sets that are missing.")
    ] = False,
    change: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=A,B", help="Replace a list of the grid. Repeat for more."),
    ] = None,
    out: Annotated[
        Path, Option(metavar="FOLDER", help="Where cells, tables, figures and the page go.")
    ] = Path("bench"),
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Rerun the papers' experiments or your own. A run that was cut short resumes."""
    if not (experiments or plan):
        Outputs(json).emit(partial(ds.list_experiments, data))
        return
    call = partial(
        ds.bench,
        experiments or (),
        plan=plan,
        out=out,
        data=data,
        download=download,
        settings=dict(map(_setting, change or ())),
        scheduler=scheduler,
    )
    if Outputs(json).emit(call, after=ds.write_bench).failures:
        raise Exit(1)


def _setting(text: str) -> tuple[str, list[str]]:
    name, equals, values = text.partition("=")
    if not equals:
        raise InputError(f"--set is {text!r}", "Write it as model=bayes,mean")
    return name.strip(), [value.strip() for value in values.split(",")]
