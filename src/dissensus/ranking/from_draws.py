"""Standings from draws of every item's value, such as its approval or its share of wins."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from dissensus.data.answers import Positions
from dissensus.ranking.claims import Claims, Reason, jointly
from dissensus.ranking.graphs import Mask
from dissensus.ranking.ranges import rank_ranges
from dissensus.ranking.standings import MOST_ASKS, Ranks, Standings

Rates = NDArray[np.floating[Any]]

NEAR_TIE = 0.05
"""An item that is surely this close to the line of the top K is in a near tie."""

_LEAST_VOTES = 2
_WELL_VOTED = 30


class Parts(NamedTuple):
    """Groups of items that no votes connect, so that only the order within each is known."""

    of_item: Positions
    strengths: Rates  # draws × items; a part that is far ahead would have all its values tie at 1

    def ranks(self) -> tuple[Ranks, Ranks]:
        """Each item's rank in each draw, were the other parts all below it, or all above."""
        part, sizes = self.of_item, np.bincount(self.of_item)
        best, worst = _ranks(self.strengths - part * (np.ptp(self.strengths) + 1))  # part by part
        through = np.cumsum(sizes)[part]
        return best - through + sizes[part], worst + len(part) - through


@dataclass(frozen=True, eq=False)
class ValueDraws:
    """What a model believes about values that run from 0 to 1, higher being better."""

    items: tuple[str, ...]
    values: Rates  # draws × items
    votes: Rates  # how many each item has had
    divided: Mask  # items on which people demonstrably disagree
    unknown: Mask  # items with too few votes to be placed at all
    p_value: float  # of the hypothesis that the items do not differ
    confidence: float
    parts: Parts | None = None

    @property
    def differ(self) -> bool:
        """A model ranks even noise, so nothing is claimed unless noise is a poor explanation."""
        return self.p_value < (1 - self.confidence) / 5

    @cached_property
    def ranks(self) -> tuple[Ranks, Ranks]:
        """Each item's best and worst rank in each draw; they differ where values tie."""
        return _ranks(self.parts.strengths if self.parts else self.values)

    def gaps(self, top: int) -> Rates:
        """How far each item is, in each draw, above the rival that it must beat for a place."""
        last_in, first_out = np.split(-np.sort(-self.values, axis=1)[:, top - 1 : top + 1], 2, 1)
        return self.values - np.where(self.values >= last_in, first_out, last_in)

    def standings(self, claims: Claims | None, top: int | None) -> Standings:
        size, (best, worst) = len(self.items), self.ranks
        blank = self.unknown | (not self.differ)
        well_voted = self.votes >= _WELL_VOTED
        supported = self.parts.ranks() if self.parts else self.ranks
        low, high = rank_ranges(*supported, ~blank, well_voted, top, self.confidence)
        low, high = np.where(blank, 1, low), np.where(blank, size, high)
        chance = all_hold = None
        if top is not None and self.differ:
            places = ((top + 1 - best) / (worst + 1 - best)).clip(0, 1)
            chance = np.where(blank, np.nan, places.mean(axis=0).round(3))
            wrong = (worst > top) & (high <= top) | (best <= top) & (low > top)
            all_hold = round(1 - float(wrong.any(axis=1).mean()), 3)
        order = self.descending(np.where(blank, -1, self._typical))
        return Standings(
            items=self.items,
            low=low,
            high=high,
            order=order,
            reasons=tuple(self._reasons(top)),
            claims=claims,
            top=top,
            confidence=self.confidence,
            chance=chance,
            all_verdicts_hold=all_hold,
            unknown=self.unknown,
        )

    @property
    def _typical(self) -> Rates:
        return np.asarray(self.values.mean(axis=0, dtype=float).round(6))

    def descending(self, merit: Rates) -> Ranks:
        """The positions of the items, from the most merit down, and then by name."""
        return np.lexsort((np.array(self.items), -merit))

    def most_urgent(self, urgency: Rates) -> list[int]:
        return [at for at in self.descending(urgency)[:MOST_ASKS].tolist() if urgency[at] > 0]

    def _reasons(self, top: int | None) -> Iterator[Reason]:
        gaps = self.values - self.values.mean(axis=0) if top is None else self.gaps(top)
        close = (np.abs(gaps) <= NEAR_TIE).mean(axis=0) >= self.confidence
        # Values that cannot be told apart are all drawn to their mean, however few the votes.
        enough = self.differ | (self.votes >= (self._z / 2 / NEAR_TIE) ** 2)
        for unknown, divided, tied in zip(self.unknown, self.divided, close & enough, strict=True):
            if unknown or not (divided or tied):
                yield "too_few_votes"
            else:
                yield "near_tie" if tied else "disagreement"

    @property
    def _z(self) -> float:
        return float(ndtri((1 + self.confidence) / 2))

    def higher_values(self) -> Claims:
        """The pairs in which one value is higher, all of them together with the confidence."""
        mean = self._typical
        with np.errstate(divide="ignore", invalid="ignore"):
            doubt = ndtr((mean - mean[:, None]) / np.sqrt(difference_variance(self.values)))
        return self.claims(np.nan_to_num(doubt, nan=1))

    def claims(self, doubt: Rates) -> Claims:
        """The surest pairs, given each one's chance of being wrong."""
        known = ~self.unknown & self.differ
        comparable = known[:, None] & known & ~np.eye(len(known), dtype=bool)
        if self.parts:
            comparable &= self.parts.of_item[:, None] == self.parts.of_item
        return Claims(self.items, jointly(np.where(comparable, doubt, 1), self.confidence))

    def needs(self, standings: Standings) -> tuple[Rates, Rates]:
        """How urgently each item needs votes, and by what factor its variance must fall.

        With a top K the aim is a verdict or else a near tie; without, a range half as wide.
        """
        size, top = len(self.items), standings.top
        waiting = np.array([reason != "near_tie" for reason in standings.reasons])
        if top is None or standings.chance is None:
            width = np.log(standings.high / standings.low)  # a place matters more near the top
            return (waiting * width / (1 + self.votes)).round(9), np.full(size, 4.0)
        gaps = self.gaps(top)
        distance = np.abs(gaps.mean(axis=0, dtype=float))
        room = np.maximum(distance, NEAR_TIE - distance)
        factor = (self._z * gaps.std(axis=0, dtype=float) / room) ** 2
        waiting &= (standings.low <= top) & (standings.high > top)
        chance = np.nan_to_num(standings.chance, nan=top / size)
        per_vote = self.values.std(axis=0, dtype=float) / np.sqrt(1 + self.votes)
        urgency = (chance * (1 - chance) + 0.01) * per_vote
        # An open item with many votes is held up by its rivals' doubt rather than by its own.
        rivals = ~waiting & (chance * (1 - chance) * per_vote > urgency[waiting].max(initial=0))
        rivals &= waiting.any()
        return ((waiting | rivals) * urgency).round(9), np.where(rivals, 2, factor.clip(min=1.1))


def _ranks(draws: Rates) -> tuple[Ranks, Ranks]:
    best, worst = (np.empty(draws.shape, dtype=np.intp) for _ in range(2))
    for draw, values in enumerate(-draws):
        order = np.argsort(values)
        ascending = values[order]
        best[draw, order] = np.searchsorted(ascending, ascending, side="left") + 1
        worst[draw, order] = np.searchsorted(ascending, ascending, side="right")
    return best, worst


def next_round(needed: Rates, votes: Rates) -> Rates:
    """At most double an item's votes before looking again: they may settle it sooner."""
    return np.ceil(np.minimum(needed, np.maximum(votes, _LEAST_VOTES)))


def votes_to_shrink(votes: Rates, factor: Rates, population: Rates | float = np.inf) -> Rates:
    """How many more votes divide a variance by `factor`, if only `population` can vote.

    >>> votes_to_shrink(np.array([10.0, 10.0]), np.array([4, 4]), np.array([np.inf, 20])).tolist()
    [30.0, 6.0]
    """
    start = np.maximum(votes, _LEAST_VOTES)
    precision = (1 / start - 1 / population) / factor + 1 / population
    return np.ceil((np.minimum(1 / precision, population) - votes).round(6)).clip(min=0)


def difference_variance(draws: Rates) -> Rates:
    """[i, j]: the variance of the difference between two columns."""
    covariance = np.cov(draws, rowvar=False)
    own = covariance.diagonal()
    return np.asarray(own[:, None] + own - 2 * covariance).clip(min=0)
