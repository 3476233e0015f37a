"""The head-to-head counts that every ranking is computed from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons, PairCounts, Positions, ScoreGrid
from dissensus.data.arrays import frozen
from dissensus.data.limits import check_pairs
from dissensus.data.names import Numbered
from dissensus.data.preferences import Preferences
from dissensus.data.weights import in_voters
from dissensus.errors import unknown
from dissensus.progress import track
from dissensus.ranking.counting import Counts, count_comparisons, count_scores, count_type
from dissensus.ranking.net_wins import net_wins
from dissensus.results import Displayed, Summary, frame
from dissensus.threads import spans
from dissensus.wording import counted, number

if TYPE_CHECKING:
    import polars as pl

_PAIRS_AT_ONCE = 2**20
_MOST_ITEMS_ALWAYS_DENSE = 2_000
_FEW_ITEMS = 20  # whose pairs are counted as quickly as their ballots are scored
_THIN = 20  # cells of the table to each answer about a pair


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
        elif len(items) > _MOST_ITEMS_ALWAYS_DENSE and (thin := ThinTally.counting(preferences)):
            return thin
        else:
            wins, answered = count_comparisons(answers, weights, len(items))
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
    def stored(self) -> tuple[Any, Any]:
        """`wins` and `answered`, as sparse arrays if that is how they are held."""
        return self.wins, self.answered

    def cells(self, first: Positions, second: Positions) -> tuple[Counts, Counts]:
        """`wins` and `answered` of some pairs, which never fills in a sparse tally."""
        first, second = np.broadcast_arrays(first, second)
        wins, answered = (
            counts[first.flatten(), second.flatten()].astype(np.int64).reshape(first.shape)
            for counts in self.stored
        )
        return wins, answered

    @property
    def net_wins(self) -> list[int]:
        """Per item, the pairwise preferences that it wins, minus those that it loses."""
        exact = np.int64 if self.total * len(self.items) < 2**63 else object
        net = self.wins.sum(axis=1, dtype=exact) - self.wins.sum(axis=0, dtype=exact)
        return list(net.tolist())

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
        (ahead, behind), (answered, _) = self.cells(np.array([i, j]), np.array([j, i]))
        counts = (ahead, behind, answered - ahead - behind, self.total - int(answered))
        return HeadToHead(first, second, *map(self.voters, counts))

    def pair_frames(self, matrices: Mapping[str, NDArray[Any]]) -> Iterator["pl.DataFrame"]:
        """A row for every ordered pair, with its votes and its cell of each of the `matrices`."""
        check_pairs(len(self.items))
        names, size = frame({"": self.items}).to_series(), len(self.items)
        order = np.argsort(self.items)
        unit = 1 if self.unit == 1 else float(self.unit)
        for rows in track(spans(size, _PAIRS_AT_ONCE // size), "Listing pairs"):
            i, j = np.repeat(order[rows], size), np.tile(order, rows.stop - rows.start)
            i, j = i[i != j], j[i != j]
            (ahead, answered), (behind, _) = self.cells(i, j), self.cells(j, i)
            counts = ahead, behind, answered - ahead - behind, self.total - answered
            columns = names.gather(i), names.gather(j), *((unit * n).round(9) for n in counts)
            own = dict(zip(HeadToHead.__match_args__, columns, strict=True))
            yield frame(own | {title: cells[i, j] for title, cells in matrices.items()})

    def _summary(self) -> Summary:
        total, weighted = self.voters(self.total), self.preferences.is_weighted
        whole = f"a weight of {number(total)}" if weighted else counted(total, "voter")
        title = f"Of {whole}, who prefers the row to the column"
        shown = self.items[:10]
        wins, _ = self.cells(np.arange(len(self.items))[:, None], np.arange(len(shown)))
        rows = ([name, *map(self.voters, row)] for name, row in zip(self.items, wins, strict=True))
        return Summary(title, ["", *shown], rows)


class ThinTally(Tally):
    """Of many items, where few pairs were answered and none by over half of the voters.

    No tier or exact claim can then hold. The counts are kept sparse, and `wins` and `answered` are
    filled in only for a caller who asks for them.
    """

    def __post_init__(self) -> None:
        vars(self)["_sparse"] = vars(self).pop("wins"), vars(self).pop("answered")

    @classmethod
    def counting(cls, preferences: Preferences) -> "ThinTally | None":
        from scipy.sparse import csr_array

        answers, weights, size = preferences.held, preferences.weights, len(preferences.items)
        if isinstance(answers, ScoreGrid | PairCounts):
            return None
        load = np.bincount(answers.voter)
        pairs = load.sum() if isinstance(answers, Comparisons) else load @ (load - 1) // 2
        if _THIN * pairs > size**2:
            return None
        total, nobody = int(weights.sum()), np.zeros(0, dtype=np.int32)
        batches = [
            (
                batch.first.astype(np.int32),
                batch.second.astype(np.int32),
                batch.outcome,
                weights[batch.voter].astype(count_type(0, total)),
            )
            for batch in answers.pairs()
        ]
        first, second, outcome, weight = map(
            np.concatenate, zip([nobody] * 4, *batches, strict=True)
        )
        del batches

        def counts(which: NDArray[np.bool_]) -> Any:
            return csr_array((weight[which], (first[which], second[which])), shape=(size, size))

        wins, ties = counts(outcome > 0) + counts(outcome < 0).T, counts(outcome == 0)
        answered = (either := wins + ties) + either.T
        if answered.max() > total // 2:
            return None
        return cls(preferences.items, total, wins, answered, preferences.unit, preferences)

    @property
    def stored(self) -> tuple[Any, Any]:
        wins, answered = vars(self)["_sparse"]
        return wins, answered

    @cached_property
    def wins(self) -> Counts:
        return self._filled_in(self.stored[0])

    @cached_property
    def answered(self) -> Counts:
        return self._filled_in(self.stored[1])

    def _filled_in(self, counts: Any) -> Counts:
        narrow = count_type(len(self.items), int(self.stored[1].max()))
        return frozen(np.asarray(counts.astype(narrow).toarray()))


class DeferredTally(Tally):
    """Of a grid of ballots, whose pairs are counted only once something asks for them."""

    source: Preferences

    def __init__(self, source: Preferences) -> None:
        total = int(source.weights.sum())
        vars(self).update(items=source.items, total=total, unit=source.unit, source=source)

    @classmethod
    def of(cls, preferences: Preferences | Tally) -> Tally:
        """Deferred if `net_wins` is quicker without the pairs, and fits in 64 bits."""
        if isinstance(preferences, Preferences) and isinstance(preferences.held, ScoreGrid):
            size = len(preferences.items)
            if size > _FEW_ITEMS and int(preferences.weights.sum()) * size < 2**63:
                return cls(preferences)
        return Tally.of(preferences)

    @cached_property
    def stored(self) -> tuple[Counts, Counts]:
        return Tally.of(self.source).stored

    @property
    def wins(self) -> Counts:
        return self.stored[0]

    @property
    def answered(self) -> Counts:
        return self.stored[1]

    @property
    def net_wins(self) -> list[int]:
        grid = cast(ScoreGrid, self.source.held)
        return list(net_wins(grid.scores, self.source.weights).tolist())
