"""Pairwise claims: the partial order that is left when tiers ask too much."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Positions
from dissensus.data.arrays import frozen
from dissensus.errors import unknown
from dissensus.ranking.counting import Counts
from dissensus.ranking.graphs import Mask, strong_components
from dissensus.results import Displayed, Summary
from dissensus.wording import counted, listing

Reason = Literal["disagreement", "near_tie", "too_few_votes"]
"""Why something is left open."""

_MOST_UNTANGLED = 500  # items in one knot of cycles; the work is cubic


@dataclass(frozen=True, eq=False, repr=False)
class Claims(Displayed):
    """The pairs that are ordered. Test one with `("a", "b") in claims`, or iterate over them.

    Claims have no cycles, but need not be transitive: each pair stands on its own votes.
    """

    items: tuple[str, ...]
    holds: Mask  # [i, j]: "i above j" passes the test, even if it lies on a cycle
    support: Counts | None = None  # [i, j]: the voters behind it, where that is known

    def __post_init__(self) -> None:
        frozen(self.holds)

    @cached_property
    def _knots(self) -> list[Positions]:
        return [nodes for nodes in strong_components(self.holds) if len(nodes) > 1]

    @cached_property
    def above(self) -> Mask:
        """[i, j]: i is claimed to be above j. Every cycle loses its least supported claims."""
        above = self.holds.copy()
        for knot in self._knots:
            inside = np.ix_(knot, knot)
            if self.support is None or len(knot) > _MOST_UNTANGLED:
                above[inside] = False
            else:
                support = self.support[inside] * self.holds[inside]
                above[inside] = support > _strongest_paths(support).T
        return frozen(above)

    @property
    def cycles(self) -> tuple[frozenset[str], ...]:
        """The sets of items that beat each other in a circle."""
        named = (frozenset(self.items[at] for at in knot) for knot in self._knots)
        return tuple(sorted(named, key=min))

    @property
    def share(self) -> float | None:
        """The share of all pairs that are ordered."""
        pairs = len(self.items) * (len(self.items) - 1) // 2
        return len(self) / pairs if pairs else None

    def below(self, item: str) -> list[str]:
        """The items that this one is claimed to be above."""
        return sorted(self.items[at] for at in np.flatnonzero(self.above[self._position(item)]))

    def _position(self, item: str) -> int:
        if item not in self.items:
            raise unknown("item", item, self.items)
        return self.items.index(item)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.above))

    def __contains__(self, pair: tuple[str, str]) -> bool:
        return bool(self.above[self._position(pair[0]), self._position(pair[1])])

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return ((item, lower) for item in sorted(self.items) for lower in self.below(item))

    def _summary(self) -> Summary:
        order = np.lexsort((self.items, -self.above.sum(axis=1)))
        names = (self.items[at] for at in order if self.above[at].any())
        rows = ([name, listing(self.below(name))] for name in names)
        return Summary(counted(len(self), "pairwise claim"), ["Item", "Is above"], rows)


def jointly(doubt: NDArray[np.floating], confidence: float) -> Mask:
    """The surest statements, as many as keep their chances of error within `1 - confidence`.

    >>> jointly(np.array([0.03, 0.001, 0.04, 0.6]), 0.95).tolist()
    [True, True, False, False]
    """
    allowed = 1 - confidence
    ascending = np.sort(doubt[doubt <= allowed])
    refused = ascending[np.cumsum(ascending, dtype=float) > allowed]
    return np.asarray(doubt < refused[0] if len(refused) else doubt <= allowed)


def _strongest_paths(support: Counts) -> Counts:
    """[i, j]: the weakest link of the best chain of claims from i to j (Floyd and Warshall)."""
    paths = support.copy()
    for via in range(len(paths)):
        np.maximum(paths, np.minimum(paths[:, via, None], paths[via]), out=paths)
    return paths
