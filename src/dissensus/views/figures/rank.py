"""The figures of `dissensus rank`."""

from typing import TYPE_CHECKING

from dissensus.ranking.report import SelectiveReport
from dissensus.views.figures import selective
from dissensus.views.figures.charts import Estimates
from dissensus.views.figures.figure import Figure
from dissensus.views.figures.standings import estimated_values
from dissensus.views.ranking.estimate_text import wording

if TYPE_CHECKING:
    from dissensus.ranking.estimates.estimate import Estimate


def figures(report: SelectiveReport) -> dict[str, Figure]:
    estimated = estimate_figures(report.estimate) if report.estimate else {}
    return selective.figures(report.path) | estimated


def estimate_figures(estimate: "Estimate") -> dict[str, Figure]:
    if estimate.win_share is None or estimate.standings.says_nothing:
        return {}
    values = Estimates(*estimate.win_share)
    return {"estimates": estimated_values(wording(estimate), values, "Share of wins")}
