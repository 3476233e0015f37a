"""The route without a model: each pair is judged on its own votes, one for each voter."""

from dataclasses import replace

import numpy as np
from scipy.special import betaincinv, ndtri

from dissensus.ranking.estimates.shares import Pairs
from dissensus.ranking.estimates.strengths import Reals
from dissensus.ranking.graphs import Mask
from dissensus.ranking.standings import MOST_ASKS, Ask, Standings, from_claims
from dissensus.ranking.tally import Tally


def bounds(pairs: Pairs, size: int, error: float) -> tuple[Reals, Reals]:
    """Clopper and Pearson's bounds on the share who prefer i to j, each wrong at most so often."""
    # Most pairs have the same few counts, and inverting the beta function is slow.
    counts, at = np.unique(
        pairs.asked + 1j * (pairs.won * pairs.asked).round(6), return_inverse=True
    )
    won, rest = counts.imag, (counts.real - counts.imag).round(6)
    low, high = np.zeros((size, size)), np.ones((size, size))
    low[pairs.first, pairs.second] = np.where(won > 0, betaincinv(won, rest + 1, error), 0)[at]
    high[pairs.first, pairs.second] = np.where(rest > 0, betaincinv(won + 1, rest, 1 - error), 1)[
        at
    ]
    return low, high


def sure_majorities(pairs: Pairs, size: int, confidence: float) -> Mask:
    """[i, j]: more prefer i than j, for all the pairs together with the confidence."""
    decided = pairs.won + pairs.lost
    sides = replace(pairs, asked=pairs.asked * decided, won=pairs.won / decided.clip(min=1e-12))
    return bounds(sides, size, (1 - confidence) / len(decided))[0] > 0.5


def own_standings(
    tally: Tally, pairs: Pairs, needed: float, top: int | None, confidence: float
) -> Standings:
    """Claims whose lower bounds pass `needed`, with Bonferroni's correction over all of them."""
    error = (1 - confidence) / max(len(pairs.asked), 2)
    low, high = bounds(pairs, len(tally.items), error)
    holds = low > needed
    found = from_claims(tally, holds, could_hold=high > needed, top=top, confidence=confidence)
    waiting = np.array([found.at(at).shortlist in (None, "undecided") for at in range(len(low))])
    share = (pairs.won * pairs.asked + 1) / (pairs.asked + 2)
    promising = (share > needed + 0.01) & ~holds[pairs.first, pairs.second]
    promising &= waiting[pairs.first] | waiting[pairs.second]
    enough = ndtri(error) ** 2 * needed * (1 - needed) / (share[promising] - needed) ** 2
    votes = np.ceil(enough - pairs.asked[promising]).clip(min=1)
    first, second, names = pairs.first[promising], pairs.second[promising], np.array(tally.items)
    asks = (
        Ask(tally.items[first[at]], int(votes[at]), against=tally.items[second[at]])
        for at in np.lexsort((names[second], names[first], votes))[:MOST_ASKS]
    )
    return replace(found, asks=tuple(asks))
