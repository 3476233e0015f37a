"""Kemeny's objective in whole numbers.

A ranking is an array of `levels`: i is above j when `levels[i] < levels[j]`.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from dissensus.data.answers import Positions
from dissensus.ranking.kemeny.moves import Ints
from dissensus.ranking.selective import weakest_support


@dataclass(frozen=True, eq=False)
class Problem:
    """Find the ranking that gains most over putting every item in one tier."""

    gain: Ints  # [i, j]: those who prefer i to j, minus those who tie them
    ties: bool  # whether items may share a tier

    def __len__(self) -> int:
        return len(self.gain)

    @cached_property
    def mirror(self) -> Ints:
        return np.ascontiguousarray(self.gain.T)

    def among(self, items: Positions) -> "Problem":
        return Problem(self.gain[np.ix_(items, items)], self.ties)

    def value(self, levels: Ints) -> int:
        return int((self.gain * (levels[:, None] < levels)).sum())

    def _best_per_pair(self) -> Ints:
        best: Ints = np.maximum(self.gain, self.mirror)
        return best.clip(min=0) if self.ties else best

    @cached_property
    def ideal(self) -> int:
        """The gain if every pair could have its own way. No ranking gains more."""
        return int(self._best_per_pair().sum()) // 2

    @property
    def ties_can_help(self) -> bool:
        """If not, any tier can be ordered, one way or its reverse, at no loss."""
        return self.ties and bool((self.gain + self.mirror < 0).any())

    def parts(self, levels: Ints) -> list[Positions]:
        """Cut a ranking wherever every pair across the cut has its own way.

        The parts' own optima, one after another, are then an optimum of the whole.
        """
        order = np.argsort(levels, kind="stable")
        cuts = np.flatnonzero(weakest_support(self.gain - self._best_per_pair(), order) == 0) + 1
        return [order[start:stop] for start, stop in pairwise([0, *cuts, len(order)])]

    def merged(self, levels: Ints) -> Ints:
        """Join neighbouring tiers wherever that costs nothing, so as to claim less."""
        if not self.ties:
            return levels
        order = np.argsort(levels, kind="stable")
        starts: list[int] = []
        ends = [*(np.flatnonzero(np.diff(levels[order])) + 1).tolist(), len(order)]
        for start, stop in pairwise([0, *ends]):
            while starts and self._between(order[starts[-1] : start], order[start:stop]) <= 0:
                start = starts.pop()
            starts.append(start)
        return np.searchsorted(starts, np.argsort(order), side="right") - 1

    def _between(self, upper: Positions, lower: Positions) -> int:
        return int(self.gain[upper[:, None], lower].sum())
