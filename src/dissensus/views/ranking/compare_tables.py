"""The tables of a comparison of methods, for the terminal and for pages."""

from dataclasses import astuple

from dissensus.ranking.comparison import RULES, TITLES, Comparison, MethodFigures
from dissensus.wording import listing, percent

Cells = tuple[list[str], list[list[str]]]  # header and rows

CLAIMS_LEGEND = (
    "SPA0, SPAmin, SPAmaj: the selective tiers at no dissent, the least that splits, and any "
    "minority.",
    "Disagreement: the share of answers about pairs that are contradicted, in all and for the "
    "median voter.",
    "Abstention: pairs left open. Dissent: the most voters who oppose, tie or skip a ranked pair.",
)
FRAGILITY_LEGEND = (
    "Each cell: the median after drops / the worst after flips, as a share of all pairs.",
    "Specified: left open before, ordered after. New top: the share of repeats with another top "
    "tier.",
)


def places(comparison: Comparison) -> Cells:
    rows = [
        [
            f"{'≠ ' * place.depends_on_rule}{place.place}",
            *(listing(sorted(place.holders[rule]), most=2) for rule in RULES),
        ]
        for place in comparison.places
    ]
    return ["Place", *(TITLES[rule] for rule in RULES)], rows


def claims(comparison: Comparison) -> Cells:
    header = ["Method", "Tiers", "Top", "Disagreement", "Median", "Abstention", "Dissent"]
    return header, [[TITLES[name], *_claims(it)] for name, it in comparison.methods.items()]


def fragility(comparison: Comparison) -> Cells:
    header = ["Method", "Inverted", "Specified", "Abstained", "New top"]
    return header, [[TITLES[name], *_fragility(it)] for name, it in comparison.methods.items()]


def _claims(method: MethodFigures) -> list[str]:
    rates = method.disagreement, method.median_disagreement, method.abstention, method.dissent
    return [f"{method.tiers:,}", f"{method.top_items:,}", *(percent(rate, 1) for rate in rates)]


def _fragility(method: MethodFigures) -> list[str]:
    both = zip(astuple(method.drop), astuple(method.flip), (1, 1, 1, 0), strict=True)
    return [f"{percent(drop, digits)} / {percent(flip, digits):>5}" for drop, flip, digits in both]
