"""A draw with exact chances, decided by one number from 0 to 1.

Each item of the pool holds stretches of that range, as long in all as its chance, and wins if the
number falls in one. There are then few enough outcomes to check every one against the limits.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import compress, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from dissensus.choosing.limits import Ints, Limits
from dissensus.ranking.graphs import Mask
from dissensus.ranking.support import Reals

Chances = Mapping[int, Fraction]
Level = tuple[Sequence[int], int | None]
"""Items of equal merit, and a better one whose chance they may not pass, if there is any."""

_MOST_HALVED = 6


class Stretch(NamedTuple):
    """The item wins if `start` ≤ the number < `end`."""

    item: int
    start: Fraction
    end: Fraction


@dataclass(frozen=True, eq=False)
class Lottery:
    """The chances, which no seed changes.

    Attributes:
        sure: Which items are chosen without a draw.
        line: The stretches of those that are drawn.
        too_dear: Which items have no chance, since what the others leave would not pay for them.
    """

    sure: Mask
    line: tuple[Stretch, ...]
    too_dear: Mask

    @cached_property
    def pool(self) -> tuple[int, ...]:
        """The positions of the items that are drawn."""
        return tuple(self.lengths)

    @cached_property
    def lengths(self) -> dict[int, Fraction]:
        """Their chances, exactly."""
        found: dict[int, Fraction] = {}
        for item, start, end in self.line:
            found[item] = found.get(item, 0) + end - start
        return found

    @property
    def chances(self) -> Reals:
        chances = self.sure.astype(float)
        chances[list(self.pool)] = [float(length) for length in self.lengths.values()]
        return chances

    def draw(self, seed: int) -> Mask:
        """Which items a seed chooses."""
        chosen, point = self.sure.copy(), drawn_number(seed)
        chosen[[item for item, start, end in self.line if start <= point < end]] = True
        return chosen

    @cached_property
    def turns(self) -> dict[Fraction, int]:
        """The points at which the outcome changes, from 0 to 1, each with its place among them."""
        points = {Fraction(0), Fraction(1), *(end for one in self.line for end in one[1:])}
        return {point: at for at, point in enumerate(sorted(points))}

    def keeps(self, limits: Limits) -> bool:
        """Whether every outcome does."""
        changes = np.zeros((len(self.turns), len(limits.rows)), dtype=np.int64)
        for item, start, end in self.line:
            changes[self.turns[start]] += limits.rows[:, item]
            changes[self.turns[end]] -= limits.rows[:, item]
        used = limits.rows @ self.sure + changes[:-1].cumsum(axis=0)
        return bool(((limits.low <= used) & (used <= limits.high)).all())


def lottery_of(sure: Mask, line: Iterable[Stretch], too_dear: Mask) -> Lottery:
    """An item that holds the whole line is sure too."""
    sure, line = sure.copy(), tuple(line)
    sure[[item for item, start, end in line if end - start == 1]] = True
    return Lottery(sure, tuple(one for one in line if not sure[one.item]), too_dear)


def drawn_number(seed: int) -> Fraction:
    """The first eight hexadecimal digits of the seed's SHA-256, over 16⁸.

    >>> round(float(drawn_number(2026)), 6)
    0.08414
    """
    return Fraction(int(hashlib.sha256(str(seed).encode()).hexdigest()[:8], 16), 16**8)


def end_to_end(chances: Chances) -> Iterator[Stretch]:
    """Systematic sampling (Madow, 1949): each stretch starts where the last one ended, and goes on
    from 0 when it reaches 1. Of any run of items, every draw picks as many, to within one."""
    start = Fraction(0)
    for item, chance in chances.items():
        if (end := start + chance) > 1:
            yield Stretch(item, Fraction(0), end - 1)
        yield Stretch(item, start, min(end, Fraction(1)))
        start = end % 1


class _Outcome(NamedTuple):
    """The items that are chosen if the number falls from `start` to `end`."""

    start: Fraction
    end: Fraction
    items: frozenset[int]
    used: Ints  # of the budget, and of each quota


def levelled(sure: Mask, chances: Chances, limits: Limits, *, evenly: bool) -> Iterator[Stretch]:
    """From the dearest down, each item joins the outcomes that cost least so far, as in Graham's
    (1969) scheduling rule, so that all cost about the same.

    `evenly`, it first joins those with the fewest items that count towards its quotas.
    """
    outcomes = [_Outcome(Fraction(0), Fraction(1), frozenset(), limits.rows @ sure)]
    for item in sorted(chances, key=lambda item: -limits.costs[item]):
        quotas = limits.members[:, item] * evenly
        outcomes.sort(key=lambda one: (one.used[1:] @ quotas, one.used[0]))
        outcomes = _joined(outcomes, item, chances[item], limits)
    yield from _stretches(outcomes)


def topped_up(lottery: Lottery, limits: Limits, levels: Iterable[Level]) -> Lottery:
    """Give what outcomes leave unspent to the items that it can buy, a level at a time."""
    outcomes = []
    for start, end in pairwise(lottery.turns):
        items = [item for item, first, last in lottery.line if first <= start < last]
        used = limits.rows @ lottery.sure + limits.rows[:, items].sum(axis=1)
        outcomes.append(_Outcome(start, end, frozenset(items), used))

    def chance(item: int | None) -> Fraction:
        certain = item is None or lottery.sure[item]
        return _length(one for one in outcomes if certain or item in one.items)

    for equals, better in levels:
        if (more := chance(better) - chance(equals[0])) > 0:
            outcomes = _raised(outcomes, equals, more, limits)
    return lottery_of(lottery.sure, _stretches(outcomes), lottery.too_dear)


def _raised(
    outcomes: list[_Outcome], equals: Sequence[int], most: Fraction, limits: Limits
) -> list[_Outcome]:
    """With as much more chance for each of some items as there is room for."""

    def room(among: list[_Outcome], item: int) -> list[bool]:
        free = limits.high - limits.rows[:, item]
        return [item not in one.items and bool((one.used <= free).all()) for one in among]

    more = min(most, *(_length(compress(outcomes, room(outcomes, item))) for item in equals))
    # Equals may want the same room, so they try for less and less of it.
    for each in (more / 2**halved for halved in range(_MOST_HALVED) if more):
        tried = outcomes
        for item in equals:
            free = list(compress(tried, fits := room(tried, item)))
            if _length(free) < each:
                break
            full = [one for one, fit in zip(tried, fits, strict=True) if not fit]
            tried = sorted([*_joined(free, item, each, limits), *full], key=attrgetter("start"))
        else:
            return tried
    return outcomes


def _joined(
    outcomes: Sequence[_Outcome], item: int, chance: Fraction, limits: Limits
) -> list[_Outcome]:
    """With an item in the first of the outcomes, of which the last is split to give its chance."""
    found = []
    for at, (start, end, items, used) in enumerate(outcomes):
        stop = min(start + chance, end)
        found.append(_Outcome(start, stop, items | {item}, used + limits.rows[:, item]))
        if not (chance := chance - (stop - start)):
            return [*found, *[_Outcome(stop, end, items, used)] * (stop < end), *outcomes[at + 1 :]]
    return found


def _length(outcomes: Iterable[_Outcome]) -> Fraction:
    return sum((one.end - one.start for one in outcomes), Fraction(0))


def _stretches(outcomes: Sequence[_Outcome]) -> Iterator[Stretch]:
    """An item's outcomes that touch make one stretch."""
    for item in sorted({item for one in outcomes for item in one.items}):
        own = [one for one in outcomes if item in one.items]
        starts, ends = {one.start for one in own}, {one.end for one in own}
        for start, end in zip(sorted(starts - ends), sorted(ends - starts), strict=True):
            yield Stretch(item, start, end)
