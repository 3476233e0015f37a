"""The terminal summary of a comparison of methods."""

from collections.abc import Iterator
from dataclasses import astuple

from rich.console import RenderableType

from dissensus.ranking.comparison import RULES, TITLES, Comparison, MethodFigures
from dissensus.ranking.kemeny.result import KemenyRanking
from dissensus.views import rule_sentences as say
from dissensus.views.rank_terminal import reading
from dissensus.views.terminal import heading, line, table
from dissensus.wording import listing, percent

_LEGEND = (
    "SPA0, SPAmin, SPAmaj: the selective tiers at no dissent, the least that splits, and any "
    "minority.",
    "Disagreement: the share of answers about pairs that are contradicted, in all and for the "
    "median voter.",
    "Abstention: pairs left open. Dissent: the most voters who oppose, tie or skip a ranked pair.",
)
_FRAGILITY_LEGEND = (
    "Each cell: the median after drops / the worst after flips, as a share of all pairs.",
    "Specified: left open before, ordered after. New top: the share of repeats with another top "
    "tier.",
)


def summary(comparison: Comparison) -> Iterator[RenderableType]:
    methods = comparison.methods
    yield from reading(comparison.preferences)
    yield line()
    yield line(say.top_places(comparison), "bold")
    yield line()
    yield _places(comparison)

    yield heading("What each method claims, and whom it overrules")
    header = ["Method", "Tiers", "Top", "Disagreement", "Median", "Abstention", "Dissent"]
    rows = ([TITLES[name], *_claims(method)] for name, method in methods.items())
    yield table(header, rows, right=range(1, 7))
    yield line()
    if isinstance(exact := methods["kemeny"].ranking, KemenyRanking):
        yield line(f"Kemeny: {say.proof(exact)}")
        yield from map(line, say.tie_break(exact))
    yield from (line(text, "dim") for text in _LEGEND)

    yield heading("How fragile each ranking is")
    header = ["Method", "Inverted", "Specified", "Abstained", "New top"]
    rows = ([TITLES[name], *_fragility(method)] for name, method in methods.items())
    yield table(header, rows, right=range(1, 5))
    yield line()
    yield line(say.perturbation(comparison))
    yield line(say.proofs(comparison))
    yield from (line(text, "dim") for text in _FRAGILITY_LEGEND)


def _places(comparison: Comparison) -> RenderableType:
    rows = (
        [
            f"{'≠ ' * place.depends_on_rule}{place.place}",
            *(listing(sorted(place.holders[rule]), most=2) for rule in RULES),
        ]
        for place in comparison.places
    )
    return table(["Place", *(TITLES[rule] for rule in RULES)], rows, right=[0])


def _claims(method: MethodFigures) -> list[str]:
    rates = method.disagreement, method.median_disagreement, method.abstention, method.dissent
    return [f"{method.tiers:,}", f"{method.top_items:,}", *(percent(rate, 1) for rate in rates)]


def _fragility(method: MethodFigures) -> list[str]:
    both = zip(astuple(method.drop), astuple(method.flip), (1, 1, 1, 0), strict=True)
    return [f"{percent(drop, digits)} / {percent(flip, digits):>5}" for drop, flip, digits in both]
