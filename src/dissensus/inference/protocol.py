"""What every vote model looks like, ours and anyone's."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation

Indices = NDArray[np.integer[Any]]
Probabilities = NDArray[np.floating[Any]]


class Prediction(Protocol):
    """A fitted model."""

    def __call__(self, participant: Indices, statement: Indices, /) -> Probabilities:
        """Give the probability of agreeing, given no pass.

        The two arrays hold positions in the consultation and broadcast, as they would in
        ``matrix[participant, statement]``: equal lengths ask for single cells, and a column
        against a row asks for a block. Callers walk a large matrix block by block.
        """


class VoteModel(Protocol):
    """A way to learn from votes.

    >>> def approval_so_far(seen, *, rng):
    ...     votes = seen.votes.without_passes()
    ...     agrees = np.bincount(votes.statement, votes.value > 0, len(seen.statements))
    ...     rate = (agrees + 1) / (np.bincount(votes.statement, None, len(seen.statements)) + 2)
    ...     return lambda participant, statement: rate[statement] + np.zeros(participant.shape)
    """

    def __call__(self, seen: Consultation, /, *, rng: np.random.Generator) -> Prediction:
        """Fit to `seen`, in which some participants and statements may have no vote at all."""


def is_grid(participant: Indices, statement: Indices) -> bool:
    """Whether a column is asked against a row, which a model can answer as one product."""
    return participant.shape[1:] == (1,) and statement.ndim == 1
