"""The figures of each study."""

from collections.abc import Callable, Iterator

import polars as pl

from dissensus.experiments.result import Bench, Outcome
from dissensus.experiments.studies.audit import DISTORTIONS
from dissensus.ranking.selective import selective
from dissensus.views.figures import charts
from dissensus.views.figures import selective as path_figures
from dissensus.views.figures.axes import Scale
from dissensus.views.figures.figure import Figure

_Named = Iterator[tuple[str, Figure]]
_TITLES = {
    "balanced_accuracy": "Balanced accuracy",
    "arhr": "Approval Rate Hit Ratio",
    "community_stability": "Community Stability",
    "consensus_distortion": "Consensus Distortion",
    "min_balanced_accuracy": "Least group's balanced accuracy",
    "equalized_odds_ratio": "Equalized Odds Ratio",
}


def figures(bench: Bench) -> dict[str, Figure]:
    return {
        f"{name}-{title}": figure
        for name in bench.outcomes
        for title, figure in figures_of(bench, name)
    }


def figures_of(bench: Bench, name: str) -> _Named:
    outcome = bench.outcomes[name]
    if not outcome.summaries:
        return
    if outcome.experiment.study != "path":
        yield from _BY_STUDY[outcome.experiment.study](outcome)
        return
    for dataset in outcome.summaries["steps"]["dataset"].unique(maintain_order=True):
        for title, figure in path_figures.figures(selective(bench.loaded[dataset].content)).items():
            yield (
                f"{dataset}-{title}",
                Figure(f"{dataset}: {figure.title}", figure.panels, figure.caption),
            )


def _parts(table: pl.DataFrame, *by: str) -> dict[str, pl.DataFrame]:
    parts = table.partition_by(*by, as_dict=True, maintain_order=True)
    return {", ".join(map(str, key)): part for key, part in parts.items()}


def _series(table: pl.DataFrame, by: str, x: str, y: str) -> dict[str, charts.Points]:
    """In the table's own order, so that a series has one colour in every panel."""
    parts = {name: part.drop_nulls([x, y]).sort(x) for name, part in _parts(table, by).items()}
    return {name: charts.Points(*part.select(x, y).to_numpy().T) for name, part in parts.items()}


def _comparison(outcome: Outcome) -> _Named:
    panels = [
        charts.bars(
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
    yield "claims", Figure("What each method contradicts, and leaves open", panels, columns=2)


def _runtime(outcome: Outcome) -> _Named:
    panels = [
        charts.lines(
            _series(part, "algorithm", "items", "seconds"),
            Scale("Items", low=0),
            Scale("Seconds", log=True),
            f"{voters} voters",
        )
        for voters, part in _parts(outcome.summaries["seconds"], "voters").items()
    ]
    caption = "From the counts to every ranking. Algorithm 1 is run afresh at each dissent."
    yield "seconds", Figure("Time for the whole path", panels, caption)


def _labels(outcome: Outcome) -> _Named:
    table = outcome.summaries["means"]
    errors = {
        kind.capitalize(): f"{kind}_error_held_out"
        for kind in ("label", "prediction")
        if f"{kind}_error_held_out" in table.columns
    }
    panels = [
        charts.bars(
            part["method"].to_list(),
            {kind: part[column].to_numpy() for kind, column in errors.items()},
            Scale("Balanced error on held-out raters", percent=True),
            f"{title} training raters",
        )
        for title, part in _parts(table, "dataset", "panel").items()
    ]
    yield "errors", Figure("How well each kind of label serves other raters", panels, columns=2)


def _audit(outcome: Outcome) -> _Named:
    models, pairs = outcome.summaries["by-model"], outcome.summaries["by-dataset"]
    metrics = [name for name in DISTORTIONS if name in pairs.columns and pairs[name].count()]
    if "most_votes" in models.columns:
        limited = models.filter(pl.col("most_votes") > 0)
        panels = [
            charts.lines(
                _series(limited, "model", "most_votes", metric),
                Scale("Most training votes per participant", low=0),
                Scale(_TITLES[metric]),
            )
            for metric in ("balanced_accuracy", *metrics[:3])
        ]
        caption = "The table also has the figures with all votes, as 0."
        yield "votes", Figure("What fewer votes cost", panels, caption, columns=2)
    elif metrics:
        panels = [
            charts.scatter(
                _series(pairs, "model", "balanced_accuracy", metric),
                Scale(_TITLES["balanced_accuracy"]),
                Scale(_TITLES[metric]),
            )
            for metric in metrics
        ]
        caption = "A dot for each model and data set."
        yield "distortion", Figure("Accuracy against distortion", panels, caption, columns=2)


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
        panels.append(charts.lines(series, *scales, title))
    caption = "Each model's probabilities are summed, and the votes that are left are kept."
    yield "error", Figure("Error in approval against the known truth", panels, caption)


_BY_STUDY: dict[str, Callable[[Outcome], _Named]] = {
    "comparison": _comparison,
    "runtime": _runtime,
    "labels": _labels,
    "classifier": _labels,
    "audit": _audit,
    "truth": _truth,
}
