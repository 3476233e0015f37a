"""Ballots as what each voter gives to each item: an approval, or some points."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Comparisons, Positions, ScoreGrid, SparseScores
from dissensus.data.arrays import sorted_with_order, stable_order
from dissensus.data.filled import FilledGrid
from dissensus.data.preferences import Preferences
from dissensus.errors import InputError

Reals = NDArray[np.floating[Any]]
Given = Literal["approvals", "points"]


@dataclass(frozen=True, eq=False)
class Support:
    """An entry for each voter and item with points other than 0, sorted by item."""

    voter: Positions
    points: Reals
    starts: Positions  # of each item's entries, and then their end
    weights: Reals  # per ballot, in voters
    given: Given
    first_place: int | None = None  # the points for it, on ranked ballots

    @classmethod
    def of(cls, preferences: Preferences) -> Self:
        """An approval is one point, and points are as given; ratings count from the lowest.

        A first place is worth as many points as the longest ballot has places, and each further
        place one fewer (Borda). Tied items share their places' points, and unlisted ones get none.
        """
        rows, first_place = listed(preferences), None
        points, approvals = rows.score.astype(float, copy=False), is_approval(preferences)
        if approvals:
            points = np.ones(len(points))
        elif is_ranked(preferences):
            first_place = int(np.bincount(rows.voter).max(initial=0))
            points = first_place + 1 - _places(rows)
        elif preferences.ballot != "points":
            points = points - points.min(initial=np.inf) + (preferences.last_place is not None)
        items, order = sorted_with_order(rows.item)
        if not (points.all() and preferences.weights.all()):
            given = ((points != 0) & (preferences.weights[rows.voter] > 0))[order]
            items, order = items[given], order[given]
        starts = np.searchsorted(items, np.arange(len(preferences.items) + 1))
        weights = preferences.weights * float(preferences.unit)
        noun: Given = "approvals" if approvals else "points"
        voter = rows.voter.take(order).astype(np.intp, copy=False)  # which indexes fastest
        points = points[: len(order)] if approvals else points.take(order)
        return cls(voter, points, starts, weights, noun, first_place)

    def entries(self, item: int) -> slice:
        return slice(self.starts[item], self.starts[item + 1])

    @cached_property
    def item(self) -> Positions:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    @cached_property
    def totals(self) -> Reals:
        """Each item's approvals or points. Rounding keeps equal sums equal in any order."""
        return self._by_item(self.points)

    @cached_property
    def supporters(self) -> Reals:
        return self.totals if self.given == "approvals" else self._by_item(self.points > 0)

    def _by_item(self, column: NDArray[Any]) -> Reals:
        sums, some = np.zeros(len(self.starts) - 1), np.diff(self.starts) > 0
        sums[some] = np.add.reduceat(self.weights.take(self.voter) * column, self.starts[:-1][some])
        return sums.round(6)

    def backed(self, items: NDArray[np.bool_]) -> Positions:
        """Per ballot, how many of these items it supports."""
        return np.bincount(
            self.voter[items[self.item] & (self.points > 0)], None, len(self.weights)
        )

    def received(self, worth: Reals) -> Reals:
        """Per ballot, the sum over its items of their points times their `worth`."""
        sums = np.bincount(self.voter, self.points * worth[self.item], len(self.weights))
        return np.asarray(sums, dtype=float)


def is_approval(preferences: Preferences) -> bool:
    return preferences.ballot == "approval"


def is_cast(preferences: Preferences) -> bool:
    """Whether voters chose which items to name, as in an election, so a blank is no support."""
    return preferences.ballot in ("approval", "points", "top") or preferences.blanks == "last"


def is_ranked(preferences: Preferences) -> bool:
    """Whether the numbers are places, and not grades of which a lower one is better."""
    answers = preferences.answers
    if preferences.kind != "ranks" or isinstance(answers, Comparisons):
        return False
    if is_cast(preferences):
        return True
    some = ScoreGrid(answers.scores[:1000]).entries() if isinstance(answers, ScoreGrid) else answers
    if not len(some.score) or (some.score % 0.5).any():
        return False
    # Each voter's places reach to about the length of their list, and grades stop at the scale's.
    lengths, last = np.bincount(some.voter), np.zeros(some.voter.max() + 1)
    np.maximum.at(last, some.voter, -some.score)
    return bool(np.mean(np.abs(last - lengths) <= lengths / 2) > 0.9)


def listed(preferences: Preferences) -> SparseScores:
    """The answers that voters gave, without the blanks that were put last or counted as 0."""
    answers = preferences.answers
    if isinstance(answers, Comparisons):
        raise InputError("Comparisons of pairs give no item any points", "Give ballots")
    lowest = preferences.last_place
    if isinstance(answers, FilledGrid) and lowest == 0:
        answers = answers.given
    scores = answers.score if isinstance(answers, SparseScores) else answers.scores.ravel()
    if is_approval(preferences) and lowest != 0:
        given = scores >= _approving(preferences, scores)
    elif lowest is not None and (lowest == 0 or preferences.ballot != "points"):
        given = scores > lowest
    else:
        given = ~np.isnan(scores)
        if preferences.ballot == "points":
            given &= (scores != 0) & (scores != lowest)
    if isinstance(answers, SparseScores) and given.all():
        return answers
    at = np.flatnonzero(given)
    if isinstance(answers, SparseScores):
        return SparseScores(answers.voter[at], answers.item[at], scores[at])
    return SparseScores(*np.divmod(at, len(preferences.items)), scores[at])


def _approving(preferences: Preferences, scores: NDArray[np.floating]) -> float:
    """The score that stands for an approval. If all are blank or 0, there is none."""
    highest = float(np.fmax.reduce(scores, initial=-np.inf))
    nothing = highest == preferences.last_place or (highest == 0 and not (scores < 0).any())
    return np.inf if nothing else highest


def _places(rows: SparseScores) -> Reals:
    """Each entry's place on its ballot, from 1. Ties get the mean of their places."""
    levels, level = np.unique(-rows.score, return_inverse=True)
    order = stable_order(keys := rows.voter.astype(np.int64) * len(levels) + level)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    tied, lengths = np.diff(starts, append=len(order)), np.bincount(rows.voter)
    above = starts - (np.cumsum(lengths) - lengths)[rows.voter[order[starts]]]
    places = np.empty(len(order))
    places[order] = np.repeat(above + (tied + 1) / 2, tied)
    return places
