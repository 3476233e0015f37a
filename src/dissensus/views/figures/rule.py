"""The figures of a standard rule's ranking."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from dissensus.ranking.selective import selective, weakest_support
from dissensus.ranking.tiers import Ranking
from dissensus.views.figures import charts
from dissensus.views.figures.axes import Scale
from dissensus.views.figures.figure import Figure
from dissensus.views.figures.selective import figures as path_figures
from dissensus.wording import listing

LEADING_TIERS = 12


def figures(ranking: Ranking) -> dict[str, Figure]:
    own = {"overruled": overruled(ranking)} if len(ranking.tiers) > 1 else {}
    return own | path_figures(selective(ranking.tally))


def dissent_by_split(ranking: Ranking) -> list[int]:
    """Below each tier but the last, the most that any comparison across that line overrules."""
    support = weakest_support(ranking.tally.wins, np.argsort(ranking.tier_of, kind="stable"))
    afters = accumulate(map(len, ranking.tiers[:-1]))
    return [ranking.tally.total - int(support[after - 1]) for after in afters]


def overruled(ranking: Ranking) -> Figure:
    shares = [units / ranking.tally.total for units in dissent_by_split(ranking)[:LEADING_TIERS]]
    names = [listing(sorted(tier), most=1) for tier in ranking.tiers[: len(shares)]]
    panel = charts.bars(
        names, {"": shares}, Scale("Voters overruled", percent=True, high=1, gaps=4)
    )
    half = charts.guide([0.5, 0.5], [panel.y.start, panel.y.end])
    return Figure(
        "The price of a line below each tier",
        [replace(panel, marks=[*panel.marks, half])],
        "The most voters who oppose, tie or skip a pair across that line. "
        "From the dashes on, the line has no majority behind it.",
    )
