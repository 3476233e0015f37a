"""Reviews that score several criteria."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dissensus.data.answers import Floats, Positions, ScoreGrid, SparseScores, stored_scores


@dataclass(frozen=True, eq=False)
class Criteria:
    """A row for each review.

    Attributes:
        names: As the file spells them.
        weights: How much each counts.
        voter: Who wrote each review.
        item: What it is about.
        given: Reviews × criteria, as in the file, with NaN for a blank.
        scores: The same on one scale, on which higher is better.
        shape: How many voters and items there are.
    """

    names: tuple[str, ...]
    weights: tuple[float, ...]
    voter: Positions
    item: Positions
    given: Floats
    scores: Floats
    shape: tuple[int, int]

    def answers(self, weights: ArrayLike) -> ScoreGrid | SparseScores:
        """Each review's weighted mean. A blank is as far from its criterion's average as the
        review's other scores are from theirs, so skipping a harsh criterion is no gain."""
        shares = np.asarray(weights, dtype=float) / np.sum(weights)
        usual = np.nanmean(self.scores, axis=0)
        present = ~np.isnan(self.scores) @ shares
        above = np.nan_to_num(self.scores - usual) @ shares / np.where(present, present, np.nan)
        return stored_scores(self.voter, self.item, (usual @ shares + above).round(9), self.shape)

    def only(self, kept: NDArray[np.bool_]) -> Self:
        """For some of the items."""
        rows, place = kept[self.item], np.cumsum(kept) - 1
        return replace(
            self,
            voter=self.voter[rows],
            item=place[self.item[rows]],
            given=self.given[rows],
            scores=self.scores[rows],
            shape=(self.shape[0], int(kept.sum())),
        )

    def columns(self) -> dict[str, NDArray[np.float64]]:
        """Each item's plain mean on each criterion, for a table of the items."""

        def mean(cells: Floats) -> NDArray[np.float64]:
            sums, count = (
                np.bincount(self.item, each, self.shape[1])
                for each in (np.nan_to_num(cells), ~np.isnan(cells))
            )
            return np.asarray(sums / np.where(count, count, np.nan)).round(4)

        return {f"mean_{n}": mean(cells) for n, cells in zip(self.names, self.given.T, strict=True)}
