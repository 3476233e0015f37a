"""How a ranking changes when a tenth of the voters' pairwise answers are dropped or flipped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import fsum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.preferences import Preferences
from dissensus.ranking.counting import Counts
from dissensus.ranking.tally import Tally
from dissensus.ranking.tiers import Ranking, share_of_pairs

SHARE = 0.1


@dataclass(frozen=True, slots=True)
class Robustness:
    """The first three are shares of all pairs of items."""

    inversions: float | None  # ordered one way, and then the other
    specifications: float | None  # left open, and then ordered
    abstentions: float | None  # ordered, and then left open
    top_changes: float  # the share of repeats with a different top tier


class Change(NamedTuple):
    """Counts of pairs, in one repeat."""

    inversions: int
    specifications: int
    abstentions: int
    top_changed: bool


def units_per_voter(preferences: Preferences) -> int:
    """How much weight is dropped or flipped as one.

    Whole weights count copies of a ballot. Fractional ones each belong to one voter, whom a tally
    no longer knows; lumps of this size vary as much in total as those voters would.
    """
    if preferences.unit == 1:
        return 1
    weights = preferences.weights.astype(float)
    return round(fsum(np.square(weights)) / fsum(weights))


def dropped(tally: Tally, lump: int, rng: np.random.Generator) -> Tally:
    """Each answer, ties included, becomes a blank with probability `SHARE`."""
    wins, ties = _chosen(tally.wins, lump, rng), _chosen(np.triu(tally.ties), lump, rng)
    lost = wins + ties
    return replace(tally, wins=tally.wins - wins, answered=tally.answered - lost - lost.T)


def flipped(tally: Tally, lump: int, rng: np.random.Generator) -> Tally:
    """Each strict preference is reversed with probability `SHARE`. The reverse of a tie is one."""
    turned = _chosen(tally.wins, lump, rng)
    return replace(tally, wins=tally.wins - turned + turned.T)


def _chosen(counts: Counts, lump: int, rng: np.random.Generator) -> Counts:
    if lump == 1:
        return rng.binomial(counts, SHARE).astype(counts.dtype)
    whole, rest = np.divmod(counts, np.int64(lump))
    chosen = rng.binomial(whole, SHARE) * lump + rest * rng.binomial(rest > 0, SHARE)
    return chosen.astype(counts.dtype)


def change(before: Ranking, after: Ranking) -> Change:
    """Both must rank the same items in the same positions."""
    old, new = (ranking.tier_of.astype(np.int16) for ranking in (before, after))
    ordered = old[:, None] < old
    inverted = np.count_nonzero(ordered & (new[:, None] > new))
    still_ordered = np.count_nonzero(ordered & (new[:, None] != new))
    return Change(
        int(inverted),
        int(after.comparisons - still_ordered),
        int(before.comparisons - still_ordered),
        before.tiers[0] != after.tiers[0],
    )


def summarised(
    tally: Tally, changes: Sequence[Change], statistic: Callable[[NDArray[np.int64]], np.number]
) -> Robustness:
    *pairs, top_changed = np.array(changes).T
    inverted, specified, opened = (share_of_pairs(tally, float(statistic(n))) for n in pairs)
    return Robustness(inverted, specified, opened, float(top_changed.mean()))
