"""`dissensus bench`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from dissensus.cli import options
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
    from dissensus.experiments import run
    from dissensus.experiments.plan import named_plan
    from dissensus.views.experiments import bench_data, bench_terminal
    from dissensus.views.outputs import Outputs
    from dissensus.views.progress import show_progress

    if not (experiments or plan):
        named = named_plan()
        Outputs(
            summary=lambda: bench_terminal.listing(named, data),
            document=lambda: bench_data.plan_document(named),
        ).prepare(json=json)()
        return
    with show_progress():
        result = run.bench(
            experiments or (),
            plan=plan,
            out=out,
            data=data,
            download=download,
            settings=dict(map(_setting, change or ())),
            scheduler=scheduler,
        )
        bench_data.write_bench(result)
        show = Outputs(
            summary=lambda: bench_terminal.summary(result),
            document=lambda: bench_data.document(result),
        ).prepare(json=json)
    show()
    if result.failures:
        raise Exit(1)


def _setting(text: str) -> tuple[str, list[str]]:
    name, equals, values = text.partition("=")
    if not equals:
        raise InputError(f"--set is {text!r}", "Write it as model=bayes,mean")
    return name.strip(), [value.strip() for value in values.split(",")]
