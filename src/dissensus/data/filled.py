"""A grid that was filled in from a few entries, and still has them."""

from dataclasses import dataclass

import numpy as np

from dissensus.data.answers import ScoreGrid, SparseScores
from dissensus.data.arrays import frozen


@dataclass(frozen=True, eq=False)
class FilledGrid(ScoreGrid):
    """The cells that were not `given` all hold one score. Finding the others again would take
    longer than deciding a city's budget."""

    given: SparseScores

    def __post_init__(self) -> None:
        frozen(self.scores)


def filled(answers: ScoreGrid | SparseScores, shape: tuple[int, int], score: float) -> ScoreGrid:
    """With one score for every blank."""
    if isinstance(answers, ScoreGrid):
        return ScoreGrid(np.nan_to_num(answers.scores, nan=score))
    return FilledGrid(answers.grid(*shape, score).scores, answers)
