"""A ranking in tiers, whichever rule made it."""

from bisect import bisect, insort
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from dissensus.data.answers import Positions
from dissensus.data.arrays import frozen
from dissensus.ranking.tally import Tally
from dissensus.results import Result, Summary, Tables, frame
from dissensus.wording import counted, listing

if TYPE_CHECKING:
    import polars as pl

Tiers = tuple[frozenset[str], ...]


@dataclass(frozen=True, repr=False)
class Ranking(Result):
    """Tiers, best first, with no order inside a tier. Its tables are "items" and "pairs".

    Attributes:
        tiers: The sets of items, best first.
        method: The name of the rule that made them.
        tally: The head-to-head counts, and through them the `preferences`.
    """

    _report = "rules"

    tiers: Tiers
    method: str
    tally: Tally = field(compare=False)

    @cached_property
    def tier_of(self) -> Positions:
        """For each of the tally's items, the position of its tier."""
        tier = {name: position for position, names in enumerate(self.tiers) for name in names}
        return frozen(np.array([tier[name] for name in self.tally.items]))

    @cached_property
    def comparisons(self) -> int:
        """How many pairs of items are ordered."""
        return self.tally.pair_count - sum(len(tier) * (len(tier) - 1) // 2 for tier in self.tiers)

    @property
    def abstention(self) -> float | None:
        """The share of pairs that are left unordered. A single item has no pairs."""
        return share_of_pairs(self.tally, self.tally.pair_count - self.comparisons)

    @cached_property
    def disagreement(self) -> float | None:
        """The share of all voter-pairs that are ordered against the voter's strict preference."""
        order = np.argsort(self.tier_of, kind="stable")
        boundaries = accumulate(map(len, self.tiers[:-1]))
        opposed = sum(against for _, against in newly_ordered(self.tally, order, boundaries))
        return share_of_pairs(self.tally, opposed / self.tally.total)

    def evidence(self) -> dict[str, object]:
        """The JSON keys of whatever its rule rests on, such as scores or a cost."""
        return {}

    def _dict(self) -> dict[str, object]:
        return {
            **self.tally.preferences.overview,
            "method": self.method,
            "tiers": [sorted(tier) for tier in self.tiers],
            "abstention": self.abstention,
            "disagreement": self.disagreement,
            **self.evidence(),
        }

    def _tables(self) -> Tables:
        return {"items": self._items, "pairs": self._pairs}

    def _by_tier(self) -> dict[str, Sequence[object]]:
        """Further columns of the items' table, each with one value for a whole tier."""
        return {}

    def _items(self) -> "pl.DataFrame":
        names = [name for tier in self.tiers for name in sorted(tier)]
        tiers = frame({"tier": range(1, len(self.tiers) + 1), **self._by_tier()})
        of_item = np.repeat(np.arange(len(tiers)), [len(tier) for tier in self.tiers])
        return frame({"item": names}).hstack(tiers[of_item])

    def _pairs(self) -> Iterator["pl.DataFrame"]:
        return self.tally.pair_frames({})

    def _title(self) -> str:
        return f"{counted(len(self.tiers), 'tier')} by {self.method}"

    def _summary(self) -> Summary:
        rows = ([n, listing(sorted(tier), most=10)] for n, tier in enumerate(self.tiers, 1))
        return Summary(self._title(), ["Tier", "Items"], rows)


def share_of_pairs(tally: Tally, pairs: float) -> float | None:
    return pairs / tally.pair_count if tally.pair_count else None


def newly_ordered(
    tally: Tally, order: Positions, boundaries: Iterable[int]
) -> Iterator[tuple[int, int]]:
    """Cut `order` at one boundary after another, visiting every pair at most once.

    Each cut yields how many more pairs it orders, and how many preferences oppose them.
    """
    made = [0, len(order)]
    for boundary in boundaries:
        place = bisect(made, boundary)
        upper, lower = order[made[place - 1] : boundary], order[boundary : made[place]]
        insort(made, boundary)
        # In floats: exact up to 2**53, and beyond that a rate must not wrap round.
        yield len(upper) * len(lower), int(tally.wins[lower[:, None], upper].sum(dtype=float))
