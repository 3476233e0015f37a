"""A ranking in tiers, whichever rule made it."""

from bisect import bisect, insort
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import accumulate, islice
from typing import TYPE_CHECKING

import numpy as np

from dissensus.data.answers import Positions
from dissensus.data.arrays import frozen
from dissensus.data.preferences import Preferences
from dissensus.ranking.counts import Counts, counts_of
from dissensus.ranking.tally import HeadToHead, Tally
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
        asked: For a standard rule, the votes on two items whose order is to be explained.
    """

    _report = "rules"

    tiers: Tiers
    method: str
    tally: Tally = field(compare=False)
    asked: HeadToHead | None = field(default=None, kw_only=True, compare=False)

    @cached_property
    def tier_of(self) -> Positions:
        """For each of the tally's items, the position of its tier."""
        tier = {name: position for position, names in enumerate(self.tiers) for name in names}
        return frozen(np.array([tier[name] for name in self.tally.items]))

    @cached_property
    def counts(self) -> Counts:
        """The plain counts that suit these ballots, such as first choices or mean scores."""
        return counts_of(self.tally.preferences, self.tally)

    @cached_property
    def listed(self) -> Positions:
        """The positions of the items as reports list them: by tier, and then by their counts."""
        return np.lexsort((np.array(self.tally.items), -self.counts.strength, self.tier_of))

    @cached_property
    def listed_tiers(self) -> list[list[str]]:
        by_tier = self.listed[np.argsort(self.tier_of[self.listed], kind="stable")]
        names = iter([self.tally.items[at] for at in by_tier])
        return [list(islice(names, len(tier))) for tier in self.tiers]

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
            "leader": {"items": self.listed_tiers[0] * (len(self.tiers) > 1), "basis": self.method},
            "counts": self._count_rows(),
            "why": self.asked and {"counts": asdict(self.asked), "ahead": self.ahead},
            "tiers": [sorted(tier) for tier in self.tiers],
            "abstention": self.abstention,
            "disagreement": self.disagreement,
            **self.evidence(),
        }

    @property
    def ahead(self) -> str | None:
        """Of the two items that were asked about, the one in the higher tier."""
        pair = (self.asked.first, self.asked.second) if self.asked else ()
        tiers = {name: self.tier_of[self.tally.position(name)] for name in pair}
        return min(tiers, key=tiers.__getitem__) if len(set(tiers.values())) > 1 else None

    def _count_rows(self) -> list[dict[str, object]]:
        columns = {
            "item": self.tally.items,
            **described(self.tally.preferences),
            **self.counts.table(),
        }
        return [{name: cells[at] for name, cells in columns.items()} for at in self.listed.tolist()]

    def _tables(self) -> Tables:
        return {"items": self._items, "pairs": self._pairs}

    def _by_tier(self) -> dict[str, Sequence[object]]:
        """Further columns of the items' table, each with one value for a whole tier."""
        return {}

    def _items(self) -> "pl.DataFrame":
        names = [self.tally.items[at] for at in self.listed]
        tiers = frame({"tier": range(1, len(self.tiers) + 1), **self._by_tier()})
        table = frame({"item": names}).hstack(tiers[self.tier_of[self.listed]])
        more = {
            name: cells
            for name, cells in described(self.tally.preferences).items()
            if name not in table.columns
        }
        return table.hstack(frame(more)[self.listed]) if more else table

    def _pairs(self) -> Iterator["pl.DataFrame"]:
        return self.tally.pair_frames({})

    def _title(self) -> str:
        return f"{counted(len(self.tiers), 'tier')} by {self.method}"

    def _summary(self) -> Summary:
        rows = ([n, listing(tier, most=10)] for n, tier in enumerate(self.listed_tiers, 1))
        return Summary(self._title(), ["Tier", "Items"], rows)


def described(preferences: Preferences) -> dict[str, Sequence[object]]:
    """The items' titles, groups and costs, and their means on each criterion."""
    about, criteria = preferences.about, preferences.criteria
    columns = {**(about.columns() if about else {}), **(criteria.columns() if criteria else {})}
    return {name: list(cells) for name, cells in columns.items() if name != "item"}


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
