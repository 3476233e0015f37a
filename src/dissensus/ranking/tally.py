"""The head-to-head counts that every ranking is computed from."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from dissensus.data.answers import PairCounts, ScoreGrid
from dissensus.data.arrays import frozen
from dissensus.data.preferences import Preferences
from dissensus.data.weights import in_voters
from dissensus.errors import unknown
from dissensus.ranking.counting import Counts, count_comparisons, count_scores
from dissensus.results import Displayed, Summary
from dissensus.wording import counted


@dataclass(frozen=True, slots=True)
class HeadToHead:
    """How the voters divide over one pair. The four counts add up to all of them."""

    first: str
    second: str
    prefer_first: int | float
    prefer_second: int | float
    tied: int | float
    blank: int | float


@dataclass(frozen=True, eq=False, repr=False)
class Tally(Displayed):
    """Counts per ordered pair, in whole `unit`s of ballot weight; a unit is usually one voter.

    >>> Tally.of(Preferences.from_ranks([[1, 2], [1, 2], [1, None]], "ab")).between("a", "b")
    HeadToHead(first='a', second='b', prefer_first=2, prefer_second=0, tied=0, blank=1)
    """

    items: tuple[str, ...]
    total: int  # all voters
    wins: Counts  # [i, j]: those who strictly prefer i to j
    answered: Counts  # [i, j]: those who prefer either or tie them; the diagonal means nothing
    unit: Fraction = Fraction(1)

    def __post_init__(self) -> None:
        frozen(self.wins)
        frozen(self.answered)

    @classmethod
    def of(cls, preferences: "Preferences | Tally") -> "Tally":
        """Count the preferences, unless that has been done."""
        if isinstance(preferences, Tally):
            return preferences
        answers, weights, items = preferences.held, preferences.weights, preferences.items
        wins: Counts
        answered: Counts
        if isinstance(answers, PairCounts):
            wins, answered = answers.wins, answers.answered
        elif isinstance(answers, ScoreGrid):
            wins, answered = count_scores(answers.scores, weights)
        else:
            wins, answered = count_comparisons(answers.pairs(), weights, len(items))
        return cls(items, int(weights.sum()), wins, answered, preferences.unit)

    @cached_property
    def ties(self) -> Counts:
        """[i, j]: those who answered and prefer neither."""
        ties: Counts = self.answered - self.wins - self.wins.T
        np.fill_diagonal(ties, 0)
        return frozen(ties)

    @property
    def pair_count(self) -> int:
        return len(self.items) * (len(self.items) - 1) // 2

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.items)}

    def position(self, name: str) -> int:
        if name not in self._positions:
            raise unknown("item", name, self.items)
        return self._positions[name]

    def voters(self, units: int | np.integer) -> int | float:
        """A count from this tally as a number of voters."""
        return in_voters(units, self.unit)

    def between(self, first: str, second: str) -> HeadToHead:
        i, j = self.position(first), self.position(second)
        ahead, behind, answered = self.wins[i, j], self.wins[j, i], self.answered[i, j]
        counts = (ahead, behind, answered - ahead - behind, self.total - int(answered))
        return HeadToHead(first, second, *map(self.voters, counts))

    def _summary(self) -> Summary:
        title = f"Of {counted(self.voters(self.total), 'voter')}, who prefers the row to the column"
        shown = self.items[:10]
        rows = (
            [name, *map(self.voters, wins[: len(shown)])]
            for name, wins in zip(self.items, self.wins, strict=True)
        )
        return Summary(title, ["", *shown], rows)
