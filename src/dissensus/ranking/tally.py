"""The head-to-head counts that every ranking is computed from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import PairCounts, ScoreGrid
from dissensus.data.arrays import frozen
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.data.weights import in_voters
from dissensus.errors import unknown
from dissensus.progress import track
from dissensus.ranking.counting import Counts, count_comparisons, count_scores
from dissensus.results import Displayed, Summary, frame
from dissensus.threads import spans
from dissensus.wording import counted

if TYPE_CHECKING:
    import polars as pl

_PAIRS_AT_ONCE = 2**20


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
    source: Preferences | None = (
        None  # what was counted, unless the counts were made some other way
    )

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
        return cls(items, int(weights.sum()), wins, answered, preferences.unit, preferences)

    @cached_property
    def preferences(self) -> Preferences:
        """What was counted; failing that, the bare counts as preferences without ballots."""
        if self.source is not None:
            return self.source
        held = PairCounts(self.wins.astype(np.int64), self.answered.astype(np.int64))
        weight, meaning = np.array([self.total]), "head-to-head counts"
        return Preferences(self.items, Numbered(1), held, weight, self.unit, "pairs", meaning)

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

    def pair_frames(self, matrices: Mapping[str, NDArray[Any]]) -> Iterator["pl.DataFrame"]:
        """A row for every ordered pair, with its votes and its cell of each of the `matrices`."""
        names, size = frame({"": self.items}).to_series(), len(self.items)
        order = np.argsort(self.items)
        unit = 1 if self.unit == 1 else float(self.unit)
        for rows in track(spans(size, _PAIRS_AT_ONCE // size), "Listing pairs"):
            i, j = np.repeat(order[rows], size), np.tile(order, rows.stop - rows.start)
            i, j = i[i != j], j[i != j]
            ahead, behind = self.wins[i, j].astype(np.int64), self.wins[j, i].astype(np.int64)
            answered = self.answered[i, j].astype(np.int64)
            counts = ahead, behind, answered - ahead - behind, self.total - answered
            columns = names.gather(i), names.gather(j), *((unit * n).round(9) for n in counts)
            own = dict(zip(HeadToHead.__match_args__, columns, strict=True))
            yield frame(own | {title: cells[i, j] for title, cells in matrices.items()})

    def _summary(self) -> Summary:
        title = f"Of {counted(self.voters(self.total), 'voter')}, who prefers the row to the column"
        shown = self.items[:10]
        rows = (
            [name, *map(self.voters, wins[: len(shown)])]
            for name, wins in zip(self.items, self.wins, strict=True)
        )
        return Summary(title, ["", *shown], rows)
