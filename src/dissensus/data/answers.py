"""The three shapes that voters' answers are stored in. None of them grows as voters × pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus.data.arrays import frozen, stable_order
from dissensus.data.limits import check_cells
from dissensus.threads import spans

Positions = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]

_PAIRS_AT_ONCE = 1_000_000


class _ReadOnly:
    def __post_init__(self: Any) -> None:
        for field in fields(self):
            frozen(getattr(self, field.name))


@dataclass(frozen=True, eq=False)
class Comparisons(_ReadOnly):
    """Pairwise answers as given: they may repeat, and need not be transitive."""

    voter: Positions
    first: Positions
    second: Positions
    outcome: NDArray[np.int8]  # 1 prefers the first, -1 the second, 0 neither

    def pairs(self) -> Iterator["Comparisons"]:
        """One answer per voter and pair."""
        yield self.settled

    @property
    def repeats(self) -> int:
        """How many answers are about a pair that their voter has answered before."""
        questions = self._questions()
        questions.sort()
        return int(np.count_nonzero(questions[1:] == questions[:-1]))

    def _questions(self) -> Positions:
        """One number for each voter and unordered pair."""
        high = np.maximum(self.first, self.second)
        items = int(high.max(initial=0)) + 1
        is_small = (
            int(self.voter.max(initial=0)) + 1
        ) * items**2 < 2**31  # and sorts twice as fast
        questions = np.multiply(self.voter, items, dtype=np.int32 if is_small else np.int64)
        questions += np.minimum(self.first, self.second)
        questions *= items
        questions += high
        return questions

    @cached_property
    def settled(self) -> "Comparisons":
        """A voter asked again and again prefers an item if over half of their answers do."""
        low, high = np.minimum(self.first, self.second), np.maximum(self.first, self.second)
        outcome = np.where(low == self.first, self.outcome, -self.outcome)
        question = self._questions()
        order = stable_order(question)
        starts = np.flatnonzero(np.diff(question[order], prepend=-1))
        if len(starts) == len(order):
            return self
        asked = np.diff(starts, append=len(order))
        for_low, for_high = (
            2 * np.add.reduceat(outcome[order] == side, starts, dtype=np.int64) > asked
            for side in (1, -1)
        )
        once = order[starts]
        verdict = for_low.astype(np.int8) - for_high
        return Comparisons(self.voter[once], low[once], high[once], verdict)


@dataclass(frozen=True, eq=False)
class SparseScores(_ReadOnly):
    """Scores in long form, sorted by voter, one at most per voter and item. Higher is better."""

    voter: Positions
    item: Positions
    score: Floats

    def entries(self) -> "SparseScores":
        return self

    def pairs(self) -> Iterator[Comparisons]:
        """Every pair of items that one voter scored, a bounded batch at a time."""
        row = np.arange(len(self.voter))
        last = np.searchsorted(self.voter, self.voter, side="right") - 1
        for batch in spans(len(row), _PAIRS_AT_ONCE):
            left, distance = row[batch], 1
            while len(left := left[last[left] - left >= distance]):
                right = left + distance
                outcome = np.sign(self.score[left] - self.score[right]).astype(np.int8)
                yield Comparisons(self.voter[left], self.item[left], self.item[right], outcome)
                distance += 1

    def grid(self, voters: int, items: int, blank: float = np.nan) -> "ScoreGrid":
        check_cells(voters, items)
        scores = np.full((voters, items), blank, dtype=self.score.dtype)
        scores[self.voter, self.item] = self.score
        return ScoreGrid(scores)


@dataclass(frozen=True, eq=False)
class ScoreGrid(_ReadOnly):
    """Voters × items. Higher is better, so ranks are stored negated; NaN is a blank."""

    scores: Floats

    def entries(self) -> SparseScores:
        voter, item = np.nonzero(~np.isnan(self.scores))
        return SparseScores(voter, item, self.scores[voter, item])


Answers = ScoreGrid | SparseScores | Comparisons


@dataclass(frozen=True, eq=False)
class PairCounts(_ReadOnly):
    """All that is left of answers that were counted elsewhere: see `Tally`."""

    wins: NDArray[np.int64]
    answered: NDArray[np.int64]


def stored_scores(
    voter: Positions,
    item: Positions,
    score: Floats,
    shape: tuple[int, int],
    *,
    in_order: bool = False,
) -> ScoreGrid | SparseScores:
    """Long-form scores, NaN for blank, in whichever shape is quicker to count."""
    if not (given := ~np.isnan(score)).all():
        voter, item, score = voter[given], item[given], score[given]
    if 12 * len(score) > shape[0] * shape[1]:
        return SparseScores(voter, item, score).grid(*shape)
    if in_order:  # of voter and then of item
        return SparseScores(voter, item, score)
    order = stable_order(voter * np.int64(shape[1]) + item)
    return SparseScores(voter[order], item[order], score[order])
