"""The ranking of a standard rule as JSON and as CSV."""

from collections.abc import Sequence

from dissensus.data.preferences import Preferences
from dissensus.ranking.kemeny.result import KemenyRanking
from dissensus.ranking.scoring import ScoredRanking
from dissensus.ranking.tiers import Ranking
from dissensus.views.ranking.rank_data import ranking_document, reading_document
from dissensus.views.ranking.rule_sentences import TIE_BREAK


def document(preferences: Preferences, ranking: Ranking) -> dict[str, object]:
    return {**reading_document(preferences), **ranking_document(ranking), **evidence(ranking)}


def evidence(ranking: Ranking) -> dict[str, object]:
    """The scores or the cost behind a ranking."""
    if isinstance(ranking, ScoredRanking):
        return {"scores": ranking.scores}
    if not isinstance(ranking, KemenyRanking):
        return {}
    return {
        "cost": ranking.cost,
        "lower_bound": ranking.lower_bound,
        "optimal": ranking.optimal,
        "gap": ranking.gap,
        "strict": ranking.strict,
        "timed_out": ranking.timed_out,
        "tie_break": {
            "rule": TIE_BREAK,
            "movable": sorted(ranking.movable),
            "by_name": sorted(ranking.by_name),
        },
    }


def csv_table(ranking: Ranking) -> tuple[Sequence[str], list[Sequence[object]]]:
    """A header, and a row per item."""
    placed = [(name, place) for place, tier in enumerate(ranking.tiers, 1) for name in sorted(tier)]
    if not isinstance(ranking, ScoredRanking):
        return ("item", "tier"), [*placed]
    scores = ranking.scores
    return ("item", "tier", "score"), [(name, place, scores[name]) for name, place in placed]
