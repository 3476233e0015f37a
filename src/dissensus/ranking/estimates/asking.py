"""Which reviews or comparisons would settle the most."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dissensus.ranking.estimates.pairs import Pairs
from dissensus.ranking.from_draws import Rates, ValueDraws, next_round, votes_to_shrink
from dissensus.ranking.graphs import Mask
from dissensus.ranking.standings import Ask, Standings


def with_asks(
    standings: Standings, draws: ValueDraws, pairs: Pairs, circling: Mask, *, in_pairs: bool
) -> Standings:
    """Add the most useful questions: single items to score, or pairs to compare."""
    urgency, factor = draws.needs(standings)
    if not urgency[~circling].any():  # more votes would only confirm the circle
        return replace(standings, votes_needed=0)
    needed = np.where(urgency > 0, votes_to_shrink(draws.votes, factor), 0)
    votes = next_round(needed, draws.votes)
    urgent = draws.most_urgent(urgency)
    if not in_pairs:
        asks = tuple(Ask(draws.items[item], int(votes[item])) for item in urgent)
        return replace(standings, asks=asks, votes_needed=int(needed.sum()))
    asks = tuple(_comparisons(draws, pairs, urgent, urgency, votes))
    # A comparison of two open items serves both.
    return replace(standings, asks=asks, votes_needed=int(max(needed.sum() / 2, needed.max())))


def _comparisons(
    draws: ValueDraws, pairs: Pairs, urgent: list[int], urgency: Rates, votes: Rates
) -> Iterator[Ask]:
    """Match each urgent item with a close rival that needs votes too and has seldom met it."""
    value = draws.typical
    appeal = urgency + urgency.max() / 100
    matched = {item: [item] for item in urgent}
    asked: dict[tuple[int, int], int] = {}
    for item in urgent:
        own = slice(*np.searchsorted(pairs.first, [item, item + 1]))
        met = np.bincount(pairs.second[own], pairs.asked[own], len(value))
        worth = appeal * (1 - np.abs(value - value[item])) ** 2 / (1 + met / max(met.mean(), 1))
        worth[matched[item]] = 0
        if not worth.any():
            continue
        rival = draws.descending(worth)[0]
        pair = item, rival
        if not urgency[rival]:  # meeting an open item again tells more than meeting a settled one
            pair = next((earlier for earlier in asked if earlier[1] == item), pair)
        if pair not in asked:
            matched.setdefault(rival, []).append(item)
            appeal[rival] /= 2
        asked[pair] = asked.get(pair, 0) + int(np.ceil(votes[item] / 2))
    for (item, rival), count in asked.items():
        yield Ask(draws.items[item], count, against=draws.items[rival])
