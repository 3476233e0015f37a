"""A comparison of methods as JSON and as CSV."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple, fields

from dissensus.ranking.comparison import Comparison, MethodFigures
from dissensus.ranking.robustness import SHARE, Robustness
from dissensus.views.rank_data import reading_document
from dissensus.views.rule_data import evidence

_METRICS = (
    "disagreement",
    "median_disagreement",
    "abstention",
    "tiers",
    "top_items",
    "dissent",
    "tau",
)
CSV_HEADER = (
    "method",
    *_METRICS,
    *(f"{way}_{figure.name}" for way in ("drop", "flip") for figure in fields(Robustness)),
)


def document(comparison: Comparison) -> dict[str, object]:
    return {
        **reading_document(comparison.preferences),
        "methods": {name: _method(method) for name, method in comparison.methods.items()},
        "places": [
            {
                "place": place.place,
                "depends_on_rule": place.depends_on_rule,
                "holders": {rule: sorted(names) for rule, names in place.holders.items()},
            }
            for place in comparison.places
        ],
        "perturbed_share": SHARE,
        "repeats": comparison.repeats,
        "seed": comparison.seed,
        "kemeny_proved": comparison.proved,
    }


def _method(method: MethodFigures) -> dict[str, object]:
    return {
        **{metric: getattr(method, metric) for metric in _METRICS},
        "drop": asdict(method.drop),
        "flip": asdict(method.flip),
        "ranking": [sorted(tier) for tier in method.ranking.tiers],
        **evidence(method.ranking),
    }


def csv_rows(comparison: Comparison) -> Iterator[Sequence[object]]:
    """A row per method."""
    for name, method in comparison.methods.items():
        metrics = (getattr(method, metric) for metric in _METRICS)
        yield name, *metrics, *astuple(method.drop), *astuple(method.flip)
