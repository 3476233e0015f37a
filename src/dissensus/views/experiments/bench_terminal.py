"""The terminal summaries of `dissensus bench`."""

from collections.abc import Iterator
from pathlib import Path

from rich.console import RenderableType

from dissensus.experiments.plan import Plan
from dissensus.experiments.result import Bench
from dissensus.views.experiments import bench_tables as tables
from dissensus.views.experiments.bench_data import PAGE
from dissensus.views.terminal import heading, line, table

_MOST_ROWS, _MOST_COLUMNS = 48, 8
_MOST_FAILURES = 10


def summary(bench: Bench) -> Iterator[RenderableType]:
    yield line(bench.description)
    yield from (line(note, "dim") for note in tables.missing(bench))
    for name, outcome in bench.outcomes.items():
        for summary in list(outcome.summaries.values())[:1]:
            first = summary[:, :_MOST_COLUMNS]
            yield heading(f"{name}. {outcome.experiment.about}".strip(". "))
            yield table(*tables.grid(first.head(_MOST_ROWS)), right=tables.figure_columns(first))
            if len(first) > _MOST_ROWS:
                yield line(f"… and {len(first) - _MOST_ROWS:,} more rows.", "dim")
    if bench.failures:
        yield heading("Failed cells, which the same command tries again")
        yield from map(line, map(tables.failure, bench.failures[:_MOST_FAILURES]))
    yield line()
    yield line(f"The tables are in {bench.folder}, and this run's page is {bench.folder / PAGE}.")


def listing(plan: Plan, data: Path | None) -> Iterator[RenderableType]:
    rows = (
        [name, sum(1 for _ in each.cells()), each.about] for name, each in plan.experiments.items()
    )
    yield table(["Experiment", "Cells", "What it reproduces"], rows, right=[1])
    yield line()
    yield table(*tables.catalogue_grid(plan.datasets, data))
    yield line()
    yield line("Run some by name, as in `dissensus bench table1 paths --download`, or `all`.")
