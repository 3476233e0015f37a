"""A strict selective ranking in words, as a terminal summary and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import zip_longest

from rich.console import RenderableType

from dissensus.data.preferences import Preferences
from dissensus.ranking.strict import StrictRanking
from dissensus.views.ranking.rank_data import ranking_document, reading_document
from dissensus.views.ranking.rank_terminal import MOST_TIERS, reading, tier_names
from dissensus.views.terminal import heading, line, table
from dissensus.wording import counted, number

MEANING = (
    "Here τ is a share of only the voters who prefer either item of a pair. Ties and blanks do "
    "not dissent, so a split can rest on a single voter, and may not survive filling the blanks."
)
HEADER = ("Tier", "Items", "Closest pair across the line below")


def finding(ranking: StrictRanking) -> str:
    return (
        f"{counted(len(ranking.tiers), 'strict selective tier')} at τ = {float(ranking.tau):.3g}."
    )


def tier_rows(ranking: StrictRanking) -> list[Sequence[object]]:
    splits = (f"{number(cut.dissenters)} of {number(cut.decided)} dissent" for cut in ranking.cuts)
    places = range(1, len(ranking.tiers) + 1)
    return list(zip_longest(places, map(tier_names, ranking.tiers), splits, fillvalue=""))


def summary(preferences: Preferences, ranking: StrictRanking) -> Iterator[RenderableType]:
    yield from reading(preferences)
    yield heading(finding(ranking))
    yield line(MEANING)
    yield line()
    yield table(HEADER, tier_rows(ranking)[:MOST_TIERS], right=[0, 2])
    if len(ranking.tiers) > MOST_TIERS:
        yield line(f"… and {len(ranking.tiers) - MOST_TIERS:,} more tiers; --csv lists them all.")


def document(preferences: Preferences, ranking: StrictRanking) -> dict[str, object]:
    return {
        **reading_document(preferences),
        **ranking_document(ranking),
        "tau": ranking.tau,
        "tau_meaning": MEANING,
        "order": ranking.path.order,
        "cuts": [asdict(cut) for cut in ranking.path.cuts],
    }
