"""`fm`: a factorisation machine, with free vectors for participants and for statements."""

from functools import partial

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Votes
from dissensus.inference.factorisation import factor_epochs
from dissensus.inference.tuning import Checkpoint, search

GRID = {"factors": (4, 16), "learning_rate": (0.03, 0.15), "penalty": (0.5, 2, 6)}


def fm(
    seen: Consultation, /, *, rng: np.random.Generator, validation: Votes | None = None
) -> Checkpoint:
    """P(agree) = sigmoid(u · t), with both vectors learned from the votes alone."""
    return search(lambda votes: partial(factor_epochs, votes, None), GRID, seen, validation, rng)
