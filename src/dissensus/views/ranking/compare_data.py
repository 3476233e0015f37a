"""A comparison of methods as JSON and as CSV."""

from dataclasses import asdict

from dissensus.ranking.comparison import METRICS, Comparison, MethodFigures
from dissensus.ranking.robustness import SHARE
from dissensus.views.ranking.rank_data import reading_document
from dissensus.views.ranking.rule_data import evidence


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
        **{metric: getattr(method, metric) for metric in METRICS},
        "drop": asdict(method.drop),
        "flip": asdict(method.flip),
        "ranking": [sorted(tier) for tier in method.ranking.tiers],
        **evidence(method.ranking),
    }


def csv_table(comparison: Comparison) -> tuple[list[str], list[list[object]]]:
    """A row per method."""
    rows = [{"method": name, **method.flat} for name, method in comparison.methods.items()]
    return list(rows[0]), [list(row.values()) for row in rows]
