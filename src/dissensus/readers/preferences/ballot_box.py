"""Collecting ballots one at a time, for formats in which each lists only some items."""

from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np

from dissensus.data.answers import ScoreGrid, SparseScores, stored_scores
from dissensus.errors import InputError

Id = TypeVar("Id", bound=Hashable)


class BallotBox(Generic[Id]):
    """`positions` gives each item's id its place among the items."""

    def __init__(self, file: str, positions: Mapping[Id, int]) -> None:
        self._file, self._positions = file, positions
        self._voter, self._item, self._score = array("i"), array("i"), array("d")
        self._ballots = 0

    def add(self, line: int, items: Sequence[Id], scores: Iterable[float]) -> None:
        if len(set(items)) < len(items):
            twice = next(item for place, item in enumerate(items) if item in items[:place])
            raise InputError(f"{twice!r} is listed twice", "List each item once", self._file, line)
        try:
            self._item.extend([self._positions[item] for item in items])
        except KeyError as stranger:
            cause = f"{stranger} is not among the items that the file declares"
            raise InputError(cause, "Correct it, or declare it", self._file, line) from None
        self._score.extend(scores)
        self._voter.extend([self._ballots] * len(items))
        self._ballots += 1

    def answers(self) -> ScoreGrid | SparseScores:
        voter, item, score = map(np.array, (self._voter, self._item, self._score))
        return stored_scores(voter, item, score, (self._ballots, len(self._positions)))
