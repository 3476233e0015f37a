"""Collecting ballots one at a time, for formats in which each lists only some items."""

from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np

from dissensus.data.answers import ScoreGrid, SparseScores, stored_scores
from dissensus.errors import InputError
from dissensus.hints import Shareable
from dissensus.wording import counted

Id = TypeVar("Id", bound=Hashable)


class BallotBox(Generic[Id]):
    """`positions` gives each item's id its place among the items.

    An item that a ballot lists twice is an error, unless the box is `lenient`, as it is for
    ballots that voters marked themselves. Then the first mark counts.
    """

    def __init__(self, file: str, positions: Mapping[Id, int], *, lenient: bool = False) -> None:
        self._file, self._positions, self._lenient = file, positions, lenient
        self._voter, self._item, self._score = array("i"), array("i"), array("d")
        self._ballots = self._repaired = 0

    def add(self, line: int, items: Sequence[Id], scores: Iterable[float]) -> None:
        if len(set(items)) < len(items):
            first: dict[Id, float] = {}
            for item, score in zip(items, scores, strict=True):
                if item in first and not self._lenient:
                    cause = f"{item!r} is listed twice"
                    raise InputError(cause, "List each item once", self._file, line)
                first.setdefault(item, score)
            items, scores = list(first), first.values()
            self._repaired += 1
        try:
            self._item.extend([self._positions[item] for item in items])
        except KeyError as stranger:
            cause = f"{stranger} is not among the items that the file declares"
            raise InputError(cause, "Correct it, or declare it", self._file, line) from None
        self._score.extend(scores)
        self._voter.extend([self._ballots] * len(items))
        self._ballots += 1

    def add_tiers(self, line: int, tiers: Sequence[Sequence[Id]]) -> None:
        """Best first, with tied items in one tier."""
        scores = [-place for place, tier in enumerate(tiers, 1) for _ in tier]
        self.add(line, [item for tier in tiers for item in tier], scores)

    def answers(self) -> ScoreGrid | SparseScores:
        voter, item, score = map(np.array, (self._voter, self._item, self._score))
        return stored_scores(voter, item, score, (self._ballots, len(self._positions)))

    @property
    def notes(self) -> list[str]:
        note = Shareable(
            f"An item is listed twice on {counted(self._repaired, 'ballot')}, and counts once."
        )
        return [note] if self._repaired else []
