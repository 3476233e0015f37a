"""Standings from draws of every item's value, such as its approval or its share of wins."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from dissensus.data.answers import Positions
from dissensus.ranking.claims import Claims, Reason, jointly
from dissensus.ranking.graphs import Mask
from dissensus.ranking.ranges import rank_ranges
from dissensus.ranking.standings import MOST_ASKS, Ranks, Standings
from dissensus.threads import spans

Rates = NDArray[np.floating[Any]]
Figures = TypeVar("Figures", bound=NDArray[Any])

NEAR_TIE = 0.05
"""An item that is surely this close to the line of the top K is in a near tie."""

_LEAST_VOTES = 2
_WELL_VOTED = 30
_CELLS_AT_ONCE = 2**18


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
    strengths: Rates | None = None  # in the order of the values, but never tying at 0 or 1
    part: Positions | None = None  # per item, if no votes connect some groups of items
    alike: Positions | None = None  # per item, the one whose figures it takes: see `own`
    estimate: Rates | None = None  # per item, for listing them; by default the mean of the draws

    @property
    def differ(self) -> bool:
        """A model ranks even noise, so nothing is claimed unless noise is a poor explanation."""
        return self.p_value < (1 - self.confidence) / 5

    @cached_property
    def ranks(self) -> tuple[Ranks, Ranks]:
        """Each item's best and worst rank in each draw; they differ where values tie."""
        return _ranks(self.values if self.strengths is None else self.strengths)

    def _supported_ranks(self) -> tuple[Ranks, Ranks]:
        """The same, were the other parts all below the item, or all above."""
        if self.part is None:
            return self.ranks
        part, sizes = self.part, np.bincount(self.part)
        # Sorted by part and then by rank. Ranks are whole, so no rounding can mix the parts.
        best, worst = _ranks(-(part * (len(part) + 1) + self.ranks[0]))
        through = np.cumsum(sizes)[part]
        best -= through - sizes[part]
        return best, worst + (len(part) - through).astype(worst.dtype)

    def own(self, figures: Figures) -> Figures:
        """Items with identical records get identical figures, though their draws differ."""
        return figures if self.alike is None else cast(Figures, figures[..., self.alike])

    def gaps(self, top: int) -> Rates:
        """How far each item is, in each draw, above the rival that it must beat for a place."""
        line = len(self.items) - top
        first_out, last_in = np.split(np.sort(self.values, axis=1)[:, line - 1 : line + 1], 2, 1)
        return self.values - np.where(self.values >= last_in, first_out, last_in)

    def standings(self, claims: Claims | None, top: int | None) -> Standings:
        size, (best, worst) = len(self.items), self.ranks
        blank = self.unknown | (not self.differ)
        well_voted = self.votes >= _WELL_VOTED
        highest, lowest = map(self.own, self._supported_ranks())
        low, high = rank_ranges(highest, lowest, ~blank, well_voted, top, self.confidence)
        low, high = (np.where(blank, *ends).astype(np.intp) for ends in [(1, low), (size, high)])
        low[self._first_of_the_placed(highest)] = 1
        chance = all_hold = None
        if top is not None and self.differ:
            places = np.divide(top + 1 - best, worst + 1 - best, dtype=np.float32).clip(0, 1)
            chance = np.where(blank, np.nan, self.own(places.mean(axis=0, dtype=float)).round(3))
            wrong = (worst > top) & (high <= top) | (best <= top) & (low > top)
            all_hold = round(1 - float(wrong.any(axis=1).mean()), 3)
        order = self.descending(np.where(blank, -1, self.typical))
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

    def _first_of_the_placed(self, best: Ranks) -> Positions:
        """An item that cannot be placed must not be what keeps another from the first place."""
        placed = np.flatnonzero(~self.unknown)
        if len(placed) in (0, len(self.items)):
            return placed[:0]
        first = best[:, placed] == best[:, placed].min(axis=1, keepdims=True)
        return np.asarray(placed[first.mean(axis=0) > 1 - self.confidence])

    @cached_property
    def typical(self) -> Rates:
        mean = self.values.mean(axis=0, dtype=float) if self.estimate is None else self.estimate
        return self.own(np.asarray(mean).round(6))

    def descending(self, merit: Rates) -> Ranks:
        """The positions of the items, from the most merit down, and then by name."""
        return np.lexsort((np.array(self.items), -merit))

    def most_urgent(self, urgency: Rates) -> list[int]:
        return [at for at in self.descending(urgency)[:MOST_ASKS].tolist() if urgency[at] > 0]

    def _reasons(self, top: int | None) -> Iterator[Reason]:
        gaps = self.values - self.values.mean(axis=0) if top is None else self.gaps(top)
        close = self.own((np.abs(gaps) <= NEAR_TIE).mean(axis=0) >= self.confidence)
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
        mean = self.typical
        with np.errstate(divide="ignore", invalid="ignore"):
            doubt = ndtr((mean - mean[:, None]) / np.sqrt(difference_variance(self.values)))
        return self.claims(np.nan_to_num(doubt, nan=1))

    def claims(self, doubt: Rates) -> Claims:
        """The surest pairs, given each one's chance of being wrong."""
        known = ~self.unknown & self.differ
        comparable = known[:, None] & known & ~np.eye(len(known), dtype=bool)
        if self.part is not None:
            comparable &= self.part[:, None] == self.part
        return Claims(self.items, jointly(np.where(comparable, doubt, 1), self.confidence))

    def needs(self, standings: Standings, worth: Rates | None = None) -> tuple[Rates, Rates]:
        """How urgently each item needs votes, and by what factor its variance must fall.

        With a top K the aim is a verdict or else a near tie; without, a range half as wide. `worth`
        stands for the votes where more than those speaks of an item.
        """
        size, top, votes = len(self.items), standings.top, self.votes if worth is None else worth
        waiting = np.array([reason != "near_tie" for reason in standings.reasons])
        if top is None or standings.chance is None:
            width = np.log(standings.high / standings.low)  # a place matters more near the top
            return (waiting * width / (1 + votes)).round(9), np.full(size, 4.0)
        gaps = self.gaps(top)
        distance = self.own(np.abs(gaps.mean(axis=0, dtype=float)))
        room = np.maximum(distance, NEAR_TIE - distance)
        factor = (self._z * self.own(gaps.std(axis=0, dtype=float)) / room) ** 2
        waiting &= (standings.low <= top) & (standings.high > top)
        chance = np.nan_to_num(standings.chance, nan=top / size)
        per_vote = self.own(self.values.std(axis=0, dtype=float)) / np.sqrt(1 + votes)
        urgency = (chance * (1 - chance) + 0.01) * per_vote
        # An open item with many votes is held up by its rivals' doubt rather than by its own.
        rivals = ~waiting & (chance * (1 - chance) * per_vote > urgency[waiting].max(initial=0))
        rivals &= waiting.any()
        return ((waiting | rivals) * urgency).round(9), np.where(rivals, 2, factor.clip(min=1.1))


def _ranks(draws: NDArray[Any]) -> tuple[Ranks, Ranks]:
    size = draws.shape[1]
    places: Ranks = np.arange(1, size + 1, dtype=np.int16 if size < 2**15 - 1 else np.int32)
    best, worst = (np.empty(draws.shape, dtype=places.dtype) for _ in range(2))
    for span in spans(len(draws), _CELLS_AT_ONCE // size):
        order = np.argsort(draws[span], axis=1)[:, ::-1]
        descending = np.take_along_axis(draws[span], order, axis=1)
        falls = np.ones((len(order), size + 1), dtype=bool)
        falls[:, 1:-1] = descending[:, 1:] != descending[:, :-1]
        first = np.maximum.accumulate(places * falls[:, :-1], axis=1)
        last = np.minimum.accumulate(np.where(falls[:, 1:], places, size)[:, ::-1], axis=1)
        np.put_along_axis(best[span], order, first, axis=1)
        np.put_along_axis(worst[span], order, last[:, ::-1], axis=1)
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
