"""The figures of `dissensus rank`."""

from dissensus.ranking.report import SelectiveReport
from dissensus.views.figures import selective
from dissensus.views.figures.figure import Figure


def figures(report: SelectiveReport) -> dict[str, Figure]:
    return selective.figures(report.path)
