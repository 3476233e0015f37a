"""Which reviews or comparisons would settle the most."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dissensus.data.answers import Comparisons
from dissensus.data.battles import Judge
from dissensus.ranking.estimates.pairs import Pairs
from dissensus.ranking.from_draws import Rates, ValueDraws, next_round, votes_to_shrink
from dissensus.ranking.graphs import Mask
from dissensus.ranking.standings import Ask, Standings

_MOST_BATTLES = 200  # for one pair


def with_asks(
    standings: Standings,
    draws: ValueDraws,
    pairs: Pairs,
    worth: Rates,
    circling: Mask,
    *,
    in_pairs: bool,
) -> Standings:
    """Add the most useful questions: single items to score, or pairs to compare.

    `worth` is each item's evidence, as a number of votes.
    """
    urgency, factor = draws.needs(standings, worth)
    if not urgency[~circling].any():  # more votes would only confirm the circle
        return replace(standings, votes_needed=0)
    needed = np.where(urgency > 0, votes_to_shrink(worth, factor), 0)
    votes = next_round(needed, worth)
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


def unseen_battles(standings: Standings, judges: Sequence[Judge]) -> tuple[tuple[str, ...], ...]:
    """For each ask, battles of its pair that a judge has seen and no person.

    They are spread evenly over the judge's log. Choosing by its verdicts would bias the votes.
    """
    size, position = len(standings.items), {name: at for at, name in enumerate(standings.items)}
    found: list[list[str]] = [[] for _ in standings.asks]
    for judge in judges:
        rows, battles = judge.verdicts.answers, judge.verdicts.battles
        if not isinstance(rows, Comparisons) or battles is None or battles.ids is None:
            continue
        _, once = np.unique(judge.battle, return_index=True)
        once = np.sort(once[~np.isin(judge.battle[once], judge.shared)])
        low, high = np.sort([rows.first[once], rows.second[once]], axis=0)
        pair = low * np.int64(size) + high
        for ids, ask in zip(found, standings.asks, strict=True):
            one, other = sorted((position[ask.item], position[ask.against or ask.item]))
            if not ids and len(own := once[pair == one * size + other]):
                count = min(ask.votes, len(own), _MOST_BATTLES)
                ids.extend(
                    battles.ids.gather(own[np.arange(count) * len(own) // count]).drop_nulls()
                )
    return tuple(map(tuple, found))
