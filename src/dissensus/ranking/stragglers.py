"""Tiers that survive the few items which would glue them together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dissensus.ranking.claims import Claims, Reason
from dissensus.ranking.counting import Counts
from dissensus.ranking.graphs import Mask
from dissensus.ranking.selective import weakest_support
from dissensus.ranking.tiers import Tiers
from dissensus.results import Displayed, Summary
from dissensus.threads import spans
from dissensus.wording import counted, listing

Group = NDArray[np.intp]
Tallies = NDArray[np.int16]

_MOST_SET_ASIDE = 20
_CELLS_AT_ONCE = 2**20
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True, order=True)
class Straggler:
    """An item that was set aside. It might belong to any tier from `first` to `last`."""

    item: str
    first: int
    last: int
    reason: Reason


@dataclass(frozen=True, repr=False)
class CoreTiers(Displayed):
    """The tiers of all items but the stragglers. Every pair across two of them holds."""

    tiers: Tiers
    stragglers: tuple[Straggler, ...]

    def spans(self) -> dict[str, tuple[int, int]]:
        """The first and last tier that each item might belong to, counted from 1."""
        placed = {name: (at, at) for at, tier in enumerate(self.tiers, 1) for name in tier}
        return placed | {one.item: (one.first, one.last) for one in self.stragglers}

    def _summary(self) -> Summary:
        rows = [[str(at), listing(sorted(tier), most=10)] for at, tier in enumerate(self.tiers, 1)]
        rows += [[f"{one.first}–{one.last}", one.item] for one in self.stragglers]
        title = f"{counted(len(self.tiers), 'tier')}, {len(self.stragglers):,} set aside"
        return Summary(title, ["Tier", "Items"], rows)


def core_tiers(claims: Claims, reasons: Sequence[Reason], unknown: Mask | None = None) -> CoreTiers:
    """Set aside up to a tenth of the items, wherever that frees the most pairs for each.

    The search is greedy. Items marked `unknown` are set aside first, beyond that allowance.
    """
    holds, names = claims.holds, claims.items
    marks = _fingerprints(holds if claims.support is None else claims.support)
    everything = np.argsort(marks)
    known = everything if unknown is None else everything[~unknown[everything]]
    allowance = min(max(len(known) // 10, 1), _MOST_SET_ASIDE)
    kept = known
    while allowance and (glue := _best_glue(holds, kept, allowance, marks)) is not None:
        kept, allowance = kept[~np.isin(kept, glue)], allowance - len(glue)
    tiers = _tiers(holds, kept)
    for item in known[~np.isin(known, kept)]:
        first, last = _span(holds, tiers, item)
        if first >= last:  # later choices have made this one needless
            kept = np.append(kept, item)
            tiers = _tiers(holds, kept)
    if len(tiers) < 2:
        return CoreTiers((frozenset(names),), ())
    spans = {item: _span(holds, tiers, item) for item in everything[~np.isin(everything, kept)]}
    stragglers = (
        Straggler(names[item], min(span), max(span), reasons[item]) for item, span in spans.items()
    )
    named = tuple(frozenset(names[item] for item in tier) for tier in tiers)
    return CoreTiers(named, tuple(sorted(stragglers)))


def _fingerprints(votes: Mask | Counts) -> Group:
    """A number for each item's place in the votes, to break ties without regard to names."""
    marks = np.ones(len(votes), dtype=np.uint64)
    for _ in range(3):
        by_row, by_column = marks.copy(), np.zeros_like(marks)
        for rows in spans(len(votes), _CELLS_AT_ONCE // len(votes)):
            weights = votes[rows].astype(np.uint64)
            weights *= weights + _SCRAMBLE
            by_row[rows] += weights @ marks
            by_column += np.einsum("i,ij->j", marks[rows], weights)
        marks = by_row * _SCRAMBLE + by_column
        marks ^= marks >> 29
    # Small numbers, because `isin` overflows on large unsigned ones in NumPy 2.0.0.
    return np.unique(marks, return_inverse=True)[1]


def _tiers(holds: Mask, items: Group) -> list[Group]:
    """The finest tiers of some items, each in order of claims won less claims lost."""
    if len(items) < 2:
        return [items]
    among = holds[items][:, items]
    order = np.argsort(among.sum(axis=0) - among.sum(axis=1), kind="stable")
    cuts = np.flatnonzero(weakest_support(among.view(np.int8), order)) + 1
    return [items[order[start:stop]] for start, stop in pairwise([0, *cuts, len(items)])]


def _span(holds: Mask, tiers: list[Group], item: int) -> tuple[int, int]:
    not_above = (at for at, tier in enumerate(tiers, 1) if not holds[tier, item].all())
    not_below = (at for at, tier in enumerate(tiers, 1) if not holds[item, tier].all())
    return min(not_above, default=len(tiers)), max(not_below, default=1)


def _best_glue(holds: Mask, items: Group, allowance: int, marks: Group) -> Group | None:
    """The items whose absence splits a tier, ordering the most pairs for each one lost."""
    best, best_gain = None, 0.0
    for tier in (tier for tier in _tiers(holds, items) if len(tier) > 2):
        blocked = np.triu(~holds[tier][:, tier], k=1)
        blocked |= blocked.T
        for hope, cut, crossing in _promising_cuts(blocked, allowance):
            if hope <= best_gain:
                break
            if not (cover := _cover(blocked, crossing, cut, allowance)):
                continue
            upper = cut - sum(item < cut for item in cover)
            lower = len(tier) - len(cover) - upper
            if len(cover) > min(upper, lower) or upper * lower / len(cover) <= best_gain:
                continue
            # Among items that the votes treat alike, none may be singled out.
            if np.isin(marks[tier], marks[tier[cover]]).sum() == len(cover):
                best, best_gain = tier[cover], upper * lower / len(cover)
    return best


def _promising_cuts(blocked: Mask, allowance: int) -> Iterator[tuple[float, int, Tallies]]:
    """The most that each cut could gain, the cut, and every item's blocked pairs across it."""
    cuts = np.arange(1, len(blocked))
    crossing = np.cumsum(blocked, axis=0, dtype=np.int16)
    np.subtract(crossing[-1].copy(), crossing, out=crossing, where=np.tri(len(blocked), dtype=bool))
    fewest = np.ceil(crossing.sum(axis=1) / 2 / crossing.max(axis=1).clip(min=1))[:-1].clip(min=1)
    hope = cuts * cuts[::-1] / fewest * (fewest <= allowance)
    return ((hope[at], at + 1, crossing[at]) for at in np.argsort(-hope, kind="stable").tolist())


def _cover(blocked: Mask, crossing: Tallies, cut: int, most: int) -> list[int] | None:
    """At most `most` items that between them are in every blocked pair across a cut."""
    cover: list[int] = []
    size = len(crossing)
    while pairs := int(crossing[:cut].sum()):
        worst = np.flatnonzero(crossing == crossing.max())
        if pairs > int(crossing[worst[0]]) * (most - len(cover)):
            return None
        # Between equals, spare the smaller side, which would otherwise be emptied.
        item = int(worst[-1] if 2 * cut <= size else worst[0])
        opposite = slice(cut, size) if item < cut else slice(cut)
        crossing[opposite] -= blocked[item, opposite] & (crossing[opposite] > 0)
        crossing[item] = 0
        cover.append(item)
    return cover
