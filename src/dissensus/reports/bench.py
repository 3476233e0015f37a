"""The report of a run of experiments, and the list of those that can be run."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from dissensus.experiments.listing import Listing
from dissensus.experiments.result import Bench, Failure, Outcome
from dissensus.experiments.studies.audit import DISTORTIONS
from dissensus.hints import Hinted, Option
from dissensus.ranking.selective import selective
from dissensus.reports import plots
from dissensus.reports.cells import NO_FIGURE, Cell, decimal
from dissensus.reports.chart import Chart, Scale
from dissensus.reports.document import (
    Block,
    Document,
    Folded,
    ForAnalyst,
    ForReaders,
    Note,
    Plot,
    Section,
    Table,
)
from dissensus.reports.path import curve, path_diagram
from dissensus.wording import listing

PAGE = "index.html"
_MOST_ROWS, _MOST_COLUMNS = 48, 8
_Named = Iterator[tuple[str, Chart]]
_TITLES = {
    "balanced_accuracy": "Balanced accuracy",
    "arhr": "Approval Rate Hit Ratio",
    "community_stability": "Community Stability",
    "consensus_distortion": "Consensus Distortion",
    "min_balanced_accuracy": "Least group's balanced accuracy",
    "equalized_odds_ratio": "Equalized Odds Ratio",
}


def report(bench: Bench | Listing) -> Document:
    if isinstance(bench, Listing):
        return _listing(bench)
    missing = listing(bench.missing, most=12)
    credits = [
        [name, each.source, each.licence, each.credit]
        for name, each in bench.datasets.items()
        if name in bench.loaded
    ]
    header = ["Data set", "Source", "Licence", "Credit"]
    incomplete = (
        "Some cells failed, so the means cover fewer of them. Another run tries them again."
    )
    where = f"The tables are in {bench.folder}, and this run's page is {bench.folder / PAGE}."
    blocks: list[Block] = [
        missing and Note(f"Not run, because these data sets are yours to supply: {missing}."),
        Note(incomplete, warning=True) if bench.failures else None,
        *(_experiment(bench, name) for name, each in bench.outcomes.items() if each.summaries),
        Section("Failed cells", [Note(_failure(failed)) for failed in bench.failures]),
        ForReaders(lambda: [Section("Data", [Table(header, credits)])]),
        ForAnalyst([where]),
    ]
    return Document("Experiments", bench.description, blocks)


def _listing(found: Listing) -> Document:
    fetch = Option("download", True), " fetches data sets; ", Option("data"), " names their folder."
    blocks: list[Block] = [
        _table(found.to_frame("experiments")),
        Section("Data sets", [_table(found.to_frame("datasets")), Note(Hinted("", *fetch))]),
    ]
    return Document("Experiments", "Run some of these by name, or `all`.", blocks)


def _experiment(bench: Bench, name: str) -> Section:
    outcome = bench.outcomes[name]
    (_, first), *others = outcome.summaries.items()

    def in_full() -> Iterator[Block]:
        for title, figure in _figures(bench, name):
            yield Plot(f"{name}-{title}", partial(replace, figure))
        yield _table(first)
        for title, summary in others:
            yield Folded(title.replace("-", " ").capitalize(), [_table(summary)])

    brief = _table(first[:, :_MOST_COLUMNS])._replace(limit=_MOST_ROWS, rest=Option("json"))
    return Section(name, [ForAnalyst([brief]), ForReaders(in_full)], outcome.experiment.about)


def _table(table: pl.DataFrame) -> Table:
    header = [name.replace("_", " ") for name in table.columns]
    return Table(header, list(zip(*map(_cells, table), strict=True)))


def _cells(column: pl.Series) -> list[Cell]:
    """All figures of a column get the same number of decimals."""
    if not column.dtype.is_numeric():
        return [NO_FIGURE if value is None else str(value) for value in column]
    decimals = 0 if (column == column.round()).all() else 4 if column.name == "seconds" else 3
    return [decimal(value, decimals) for value in column]


def _failure(failed: Failure) -> str:
    settings = ", ".join(f"{name} = {value}" for name, value in failed.settings.items())
    return f"{failed.experiment} ({settings}): {failed.message}"


def _figures(bench: Bench, name: str) -> _Named:
    outcome = bench.outcomes[name]
    if outcome.experiment.study != "path":
        yield from _BY_STUDY[outcome.experiment.study](outcome)
        return
    for dataset in outcome.summaries["steps"]["dataset"].unique(maintain_order=True):
        path = selective(bench.loaded[dataset].content)
        drawn = {"path": path_diagram(path), "trade-off": curve(path)} if path.cuts else {}
        for title, figure in drawn.items():
            yield f"{dataset}-{title}", replace(figure, title=f"{dataset}: {figure.title}")


def _parts(table: pl.DataFrame, *by: str) -> dict[str, pl.DataFrame]:
    parts = table.partition_by(*by, as_dict=True, maintain_order=True)
    return {", ".join(map(str, key)): part for key, part in parts.items()}


def _series(table: pl.DataFrame, by: str, x: str, y: str) -> dict[str, plots.Points]:
    """In the table's own order, so that a series has one colour in every panel."""
    parts = {name: part.drop_nulls([x, y]).sort(x) for name, part in _parts(table, by).items()}
    return {name: plots.Points(*part.select(x, y).to_numpy().T) for name, part in parts.items()}


def _comparison(outcome: Outcome) -> _Named:
    panels = [
        plots.bars(
            part["method"].to_list(),
            {
                "Disagreement": part["disagreement"].to_numpy(),
                "Abstention": part["abstention"].to_numpy(),
            },
            Scale("Share of pairs", percent=True),
            dataset,
        )
        for dataset, part in _parts(outcome.summaries["table"], "dataset").items()
    ]
    yield "claims", Chart("What each method contradicts, and leaves open", panels, columns=2)


def _runtime(outcome: Outcome) -> _Named:
    panels = [
        plots.lines(
            _series(part, "algorithm", "items", "seconds"),
            Scale("Items", low=0),
            Scale("Seconds", log=True),
            f"{voters} voters",
        )
        for voters, part in _parts(outcome.summaries["seconds"], "voters").items()
    ]
    caption = "From the counts to every ranking. Algorithm 1 is run afresh at each dissent."
    yield "seconds", Chart("Time for the whole path", panels, caption)


def _labels(outcome: Outcome) -> _Named:
    table = outcome.summaries["means"]
    errors = {
        kind.capitalize(): f"{kind}_error_held_out"
        for kind in ("label", "prediction")
        if f"{kind}_error_held_out" in table.columns
    }
    panels = [
        plots.bars(
            part["method"].to_list(),
            {kind: part[column].to_numpy() for kind, column in errors.items()},
            Scale("Balanced error on held-out raters", percent=True),
            f"{title} training raters",
        )
        for title, part in _parts(table, "dataset", "panel").items()
    ]
    yield "errors", Chart("How well each kind of label serves other raters", panels, columns=2)


def _audit(outcome: Outcome) -> _Named:
    models, pairs = outcome.summaries["by-model"], outcome.summaries["by-dataset"]
    metrics = [name for name in DISTORTIONS if name in pairs.columns and pairs[name].count()]
    if "most_votes" in models.columns:
        limited = models.filter(pl.col("most_votes") > 0)
        panels = [
            plots.lines(
                _series(limited, "model", "most_votes", metric),
                Scale("Most training votes per participant", low=0),
                Scale(_TITLES[metric]),
            )
            for metric in ("balanced_accuracy", *metrics[:3])
        ]
        caption = "The table also has the figures with all votes, as 0."
        yield "votes", Chart("What fewer votes cost", panels, caption, columns=2)
    elif metrics:
        panels = [
            plots.scatter(
                _series(pairs, "model", "balanced_accuracy", metric),
                Scale(_TITLES["balanced_accuracy"]),
                Scale(_TITLES[metric]),
            )
            for metric in metrics
        ]
        caption = "A dot for each model and data set."
        yield "distortion", Chart("Accuracy against distortion", panels, caption, columns=2)


def _truth(outcome: Outcome) -> _Named:
    panels = []
    for title, part in _parts(outcome.summaries["means"], "dataset", "attribute").items():
        counting = part.unique("hidden").with_columns(
            model=pl.lit("plain counting"), summed="counted"
        )
        series = _series(pl.concat([part, counting]), "model", "hidden", "summed")
        scales = (
            Scale("Votes hidden", percent=True),
            Scale("Worst group's error", percent=True, low=0),
        )
        panels.append(plots.lines(series, *scales, title))
    caption = "Each model's probabilities are summed, and the votes that are left are kept."
    yield "error", Chart("Error in approval against the known truth", panels, caption)


_BY_STUDY: dict[str, Callable[[Outcome], _Named]] = {
    "comparison": _comparison,
    "runtime": _runtime,
    "labels": _labels,
    "classifier": _labels,
    "audit": _audit,
    "truth": _truth,
}
