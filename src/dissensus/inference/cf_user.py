"""`cf-user`: collaborative filtering between participants."""

from functools import partial

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Votes
from dissensus.inference.neighbours import GRID, neighbour_training
from dissensus.inference.tuning import Checkpoint, search


def cf_user(
    seen: Consultation, /, *, rng: np.random.Generator, validation: Votes | None = None
) -> Checkpoint:
    """Predict a vote from the people whose voting history correlates most with the voter's."""
    prepare = partial(neighbour_training, between_statements=False)
    return search(prepare, GRID, seen, validation, rng)
