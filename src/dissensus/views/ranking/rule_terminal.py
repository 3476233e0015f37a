"""The terminal summary of a standard rule's ranking."""

from collections.abc import Iterator

from rich.console import RenderableType

from dissensus.data.preferences import Preferences
from dissensus.ranking.kemeny.result import KemenyRanking
from dissensus.ranking.scoring import ScoredRanking
from dissensus.ranking.tiers import Ranking
from dissensus.views.ranking import rule_sentences as say
from dissensus.views.ranking.rank_terminal import MOST_TIERS, reading, tier_names
from dissensus.views.terminal import line, table
from dissensus.wording import number


def summary(preferences: Preferences, ranking: Ranking) -> Iterator[RenderableType]:
    yield from reading(preferences)
    yield line()
    yield line(say.finding(ranking), "bold")
    if isinstance(ranking, KemenyRanking):
        yield line(say.proof(ranking))
        yield from map(line, say.tie_break(ranking))
    yield line()
    header = ["Tier", "Items"]
    rows = [[place, tier_names(tier)] for place, tier in enumerate(ranking.tiers[:MOST_TIERS], 1)]
    if isinstance(ranking, ScoredRanking):
        header.append("Score")
        for row, score in zip(rows, ranking.tier_scores, strict=False):
            row.append(number(score))
    yield table(header, rows, right=[0, 2])
    if len(ranking.tiers) > MOST_TIERS:
        yield line(f"… and {len(ranking.tiers) - MOST_TIERS:,} more tiers; --csv lists them all.")
    yield line()
    yield line(say.MEANINGS[ranking.method], "dim")
    yield line(
        "This rule orders items however close the vote; `compare` shows how fragile that is.", "dim"
    )
