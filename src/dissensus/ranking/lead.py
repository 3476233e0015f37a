"""Who leads, on what basis, and the one order in which a report lists the items."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from dissensus.data.answers import Positions
from dissensus.ranking.counts import Counts
from dissensus.ranking.graphs import Mask
from dissensus.ranking.selective import Cut, SelectiveRanking, weakest_support
from dissensus.ranking.standings import MOST_ITEMS_UNASKED, Ranks
from dissensus.ranking.tally import HeadToHead, Tally

if TYPE_CHECKING:
    from dissensus.ranking.estimates.result import Estimate

Basis = Literal["majority", "head_to_head", "estimate", "count"]

MOST_LEADERS = 4


@dataclass(frozen=True, slots=True)
class Lead:
    """Some items, best first, and what puts them ahead of the rest.

    Attributes:
        items: Empty if nothing does.
        basis: A "majority" of all voters prefers each to every other item; each wins every
            "head_to_head" with another among those who chose between the two; an "estimate"; or
            only a plain "count".
        closest: The narrowest of those contests.
        tied: The items on both sides of the line that its count cannot tell apart.
    """

    items: tuple[str, ...]
    basis: Basis | None
    closest: HeadToHead | None = None
    tied: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Listing:
    """The items in order: by tier; then by the estimate, or by head-to-head wins and a count."""

    ranking: SelectiveRanking
    counts: Counts
    estimate: "Estimate | None"

    @property
    def _overridden(self) -> bool:
        return self.estimate is not None and self.estimate.overrides_tiers

    @property
    def cuts(self) -> tuple[Cut, ...]:
        """Those between tiers that bind the order."""
        return () if self._overridden else self.ranking.cuts

    @property
    def _tier_of(self) -> Positions:
        return self.ranking.tier_of * bool(self.cuts)

    @property
    def estimated(self) -> bool:
        """Whether the estimate decides the order, since no tiers do."""
        return self.estimate is not None and not self.cuts

    @cached_property
    def set_apart(self) -> Mask:
        """The thinly voted items, which come last. Guaranteed tiers place them like any other."""
        apart = self.counts.thin
        if self.estimate and self.estimate.standings.unknown is not None:
            apart = apart & (not self.estimate.judges) | self.estimate.standings.unknown
        return np.zeros_like(apart) if self.cuts or apart.all() else apart

    @cached_property
    def _placed(self) -> Ranks:
        return np.flatnonzero(~self.set_apart)

    @cached_property
    def _beats(self) -> Mask | None:
        """Among the placed items."""
        if len(self._placed) > MOST_ITEMS_UNASKED:
            return None
        wins, _ = self.ranking.tally.cells(*np.ix_(self._placed, self._placed))
        return np.asarray(wins > wins.T)

    @cached_property
    def _layers(self) -> Ranks:
        """Per item, its layer. Each beats every item of all later layers head to head."""
        layers = np.zeros(len(self.set_apart), dtype=np.intp)
        if self._beats is not None and len(self._beats) > 1:
            order = np.argsort(-self._beats.sum(axis=1), kind="stable")
            cuts = weakest_support(self._beats.view(np.int8), order)
            layers[self._placed[order[1:]]] = np.cumsum(cuts)
        return layers

    @cached_property
    def _keys(self) -> list[np.ndarray]:
        """What decides the order, the weightiest last. Lower comes first."""
        strength, votes = -self.counts.strength, self.counts.columns.get("votes", 0)
        tiers = [self._tier_of, -votes * self.set_apart, self.set_apart]
        if self.estimate is None:
            lost = np.zeros(len(strength), dtype=np.intp)
            if self._beats is not None:
                lost[self._placed] = self._beats.sum(axis=0) - self._beats.sum(axis=1)
            return [lost, strength, self._layers, *tiers]
        standings = self.estimate.standings
        if self.counts.main != "merit" and not (standings.says_nothing and self.counts.main):
            strength = np.argsort(standings.order).astype(float)
        top = standings.top or len(strength)
        return [strength, standings.high > top, standings.low > top, *tiers]

    @cached_property
    def order(self) -> Ranks:
        return np.lexsort([np.array(self.ranking.tally.items), *self._keys])

    @cached_property
    def places(self) -> Ranks:
        """Per item, from 1. Those that nothing tells apart share the best of their places."""
        keys = np.array([key[self.order] for key in self._keys], dtype=float)
        new = np.r_[True, (keys[:, 1:] != keys[:, :-1]).any(axis=0)]
        places = np.maximum.accumulate(np.where(new, np.arange(len(new)) + 1, 0))
        return places[np.argsort(self.order)]

    def leader(self, *, within_limit: bool) -> Lead:
        """The fewest items that stand above the rest. `within_limit` keeps to the ranking's τ."""
        cuts = self.cuts
        if len(self.order) == 1:
            return Lead(self._names(1), "majority")
        if cuts and (cuts[0].after == 1 or within_limit):
            return self.first(cuts[0].after)
        if self.estimate and not cuts:
            return self._estimated_leader(self.estimate)
        if self.contenders <= MOST_LEADERS and (found := self.first(self.contenders)).closest:
            return found
        if cuts:
            return self.first(cuts[0].after)
        size = int(np.count_nonzero(self.places == 1))
        if self.counts.main is None or size == len(self._placed):
            return Lead((), None)
        return Lead(self._names(size), "count")

    def _estimated_leader(self, estimate: "Estimate") -> Lead:
        """A few contests can be won by luck, so only the estimate's sole leader is said to win."""
        standings = estimate.standings
        if standings.says_nothing:
            return Lead((), None)
        possible = [at for at in self.order if standings.low[at] == 1 and not self.set_apart[at]]
        if possible == [self.order[0]] and (found := self.first(1)).closest:
            return found
        names = tuple(standings.items[at] for at in possible)
        return Lead(names or self._names(1), "estimate")

    def first(self, size: int) -> Lead:
        """The first `size` items, on the firmest basis that sets them above all the others."""
        tally, names = self.ranking.tally, self._names(size)
        if any(cut.after == size for cut in self.cuts):
            return Lead(names, "majority")
        upper, lower = np.split(self.order[: len(self._placed)], [size])
        few = 0 < len(lower) * size <= MOST_ITEMS_UNASKED**2 and not self._overridden
        if few and (closest := _closest(tally, upper, lower)):
            won = tally.cells(*np.ix_(upper, lower))[0].min()
            return Lead(
                names, "majority" if 2 * int(won) > tally.total else "head_to_head", closest
            )
        place = self.places[self.order[size - 1]]
        level = [tally.items[at] for at in self.order[self.places[self.order] == place]]
        tied = tuple(level) if place + len(level) - 1 > size else ()
        return Lead(names, "estimate" if self.estimate else "count", None, tied)

    def shortlist(self, size: int) -> Lead:
        """The first `size`. Beside an estimate, contests count only if it is sure of them too."""
        found = self.first(size)
        if not (self.estimate and self.estimated):
            return found if found.closest or self.places.max() > 1 else Lead((), None)
        if self.estimate.standings.says_nothing:
            counted = self.counts.main and self.places.max() > 1
            return Lead(found.items, "count", None, found.tied) if counted else Lead((), None)
        if set(self.estimate.standings.shortlist("in")) == set(found.items):
            return found
        return Lead(found.items, "estimate", None, found.tied)

    @cached_property
    def victories(self) -> Ranks | None:
        """How many items each beats head to head."""
        if self._beats is None or self.estimate:
            return None
        return np.bincount(self._placed, self._beats.sum(axis=1), len(self.order)).astype(int)

    def contested(self, inside: Mask) -> Mask:
        """The items of any pair across a line in which the one `inside` does not win."""
        found = np.full(len(inside), self.estimate is not None)
        if self._beats is not None and not self.estimate:
            within = inside[self._placed]
            failing = ~self._beats & within[:, None] & ~within
            found[self._placed] = failing.any(axis=0) | failing.any(axis=1)
        return found

    @property
    def contenders(self) -> int:
        """The fewest items that each beat all the rest head to head."""
        return int(np.count_nonzero(self._layers[self._placed] == 0))

    def in_order(self, *names: str) -> list[str]:
        return sorted(names, key=self._listed.__getitem__)

    @cached_property
    def _listed(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self._names(len(self.order)))}

    def basis_between(self, ahead: int, behind: int) -> Basis | Literal["set_apart"] | None:
        """What puts one item before another."""
        if self._tier_of[ahead] != self._tier_of[behind]:
            return "majority"
        if self.set_apart[behind]:
            return "set_apart"
        if self.places[ahead] == self.places[behind]:
            return None
        if self.estimate:
            return "estimate"
        return "head_to_head" if self._layers[ahead] != self._layers[behind] else "count"

    def _names(self, size: int) -> tuple[str, ...]:
        return tuple(self.ranking.tally.items[at] for at in self.order[:size])


def _closest(tally: Tally, upper: Ranks, lower: Ranks) -> HeadToHead | None:
    """The pair that the upper item wins by the smallest share, if it wins every one."""
    won, lost = tally.cells(upper[:, None], lower)[0], tally.cells(lower, upper[:, None])[0]
    if not (won > lost).all():
        return None
    first, second = np.unravel_index(np.argmax(lost / won), won.shape)
    return tally.between(tally.items[upper[first]], tally.items[lower[second]])
