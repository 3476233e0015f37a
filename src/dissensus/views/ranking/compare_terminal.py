"""The terminal summary of a comparison of methods."""

from collections.abc import Iterator

from rich.console import RenderableType

from dissensus.ranking.comparison import Comparison
from dissensus.ranking.kemeny.result import KemenyRanking
from dissensus.views.ranking import compare_tables as tables
from dissensus.views.ranking import rule_sentences as say
from dissensus.views.ranking.rank_terminal import reading
from dissensus.views.terminal import heading, line, table


def summary(comparison: Comparison) -> Iterator[RenderableType]:
    yield from reading(comparison.preferences)
    yield line()
    yield line(say.top_places(comparison), "bold")
    yield line()
    yield table(*tables.places(comparison), right=[0])

    yield heading("What each method claims, and whom it overrules")
    yield table(*tables.claims(comparison), right=range(1, 7))
    yield line()
    if isinstance(exact := comparison.methods["kemeny"].ranking, KemenyRanking):
        yield line(f"Kemeny: {say.proof(exact)}")
        yield from map(line, say.tie_break(exact))
    yield from (line(text, "dim") for text in tables.CLAIMS_LEGEND)

    yield heading("How fragile each ranking is")
    yield table(*tables.fragility(comparison), right=range(1, 5))
    yield line()
    yield line(say.perturbation(comparison))
    yield line(say.proofs(comparison))
    yield from (line(text, "dim") for text in tables.FRAGILITY_LEGEND)
