"""What somebody else's model predicts, for some cells of the vote matrix."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dissensus.data.votes import Positions


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry per cell. `participant` and `statement` are positions in the two tuples of ids."""

    participants: tuple[str, ...]
    statements: tuple[str, ...]
    participant: Positions
    statement: Positions
    probability: NDArray[np.float64]  # of agreeing
    are_votes: bool = False  # hard answers, held as 1 and 0, which claim nothing about chance
    file: str | None = None
