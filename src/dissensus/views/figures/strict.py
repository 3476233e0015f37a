"""The figure of a strict selective path."""

from dissensus.ranking.strict import StrictRanking
from dissensus.views.figures import charts
from dissensus.views.figures.axes import Scale
from dissensus.views.figures.figure import Figure


def figures(ranking: StrictRanking) -> dict[str, Figure]:
    path = ranking.path
    tiers = [1 + sum(cut.tau <= tau for cut in path.cuts) for tau in path.taus]
    panel = charts.scatter(
        {"": charts.Points([float(tau) for tau in path.taus], tiers)},
        Scale("τ, of those who prefer either item", percent=True, low=0, high=0.5),
        Scale("Tiers", low=0, high=5),
    )
    return {"path": Figure("Tiers as more dissent is allowed", [panel])}
