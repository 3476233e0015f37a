"""The page of a comparison of methods."""

from dissensus.ranking.comparison import Comparison
from dissensus.ranking.kemeny.result import KemenyRanking
from dissensus.views.figures.compare import metrics, rankings
from dissensus.views.pages.blocks import Block, Folded, Note, Page, Section, Table
from dissensus.views.pages.rank import reading
from dissensus.views.ranking import compare_tables as tables
from dissensus.views.ranking import rule_sentences as say

_METHODS = (
    "Five standard rules order the items however close the vote. Three selective rankings (SPA) "
    "split them only where few enough voters dissent."
)


def page(comparison: Comparison) -> Page:
    lines: list[Block] = [
        rankings(comparison),
        Folded("The top places in words", [Table(*tables.places(comparison))]),
    ]
    if isinstance(exact := comparison.methods["kemeny"].ranking, KemenyRanking):
        lines.append(Note(" ".join(["Kemeny:", say.proof(exact), *say.tie_break(exact)])))
    claims: list[Block] = [
        metrics(comparison),
        Table(*tables.claims(comparison), right=range(1, 7)),
        *map(Note, tables.CLAIMS_LEGEND),
    ]
    fragility: list[Block] = [
        Table(*tables.fragility(comparison), right=range(1, 5)),
        *map(Note, [*tables.FRAGILITY_LEGEND, say.proofs(comparison)]),
    ]
    sections = [
        Section("The rankings", lines, _METHODS),
        Section("Claims and costs", claims, "What each method claims, and whom it overrules."),
        Section("Fragility", fragility, say.perturbation(comparison)),
    ]
    opening = [reading(comparison.preferences)]
    return Page("Methods compared", say.top_places(comparison), opening, sections)
