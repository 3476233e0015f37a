"""`cf-prop`: collaborative filtering between statements, which the paper calls propositions."""

from functools import partial

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Votes
from dissensus.inference.neighbours import GRID, neighbour_training
from dissensus.inference.tuning import Checkpoint, search


def cf_prop(
    seen: Consultation, /, *, rng: np.random.Generator, validation: Votes | None = None
) -> Checkpoint:
    """Predict a vote from the voter's own votes on the statements that correlate most with it."""
    prepare = partial(neighbour_training, between_statements=True)
    return search(prepare, GRID, seen, validation, rng)
