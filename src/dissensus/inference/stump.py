"""`stump`: Remesh's factorisation, in which a statement is a projection of its text's vector."""

from functools import partial

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Votes
from dissensus.inference.encoders import Encoder, embed
from dissensus.inference.factorisation import factor_epochs
from dissensus.inference.nn import LABSE
from dissensus.inference.tuning import Checkpoint, search

GRID = {"factors": (4, 16), "learning_rate": (0.03, 0.15), "penalty": (0.1, 0.5, 2)}


def stump(
    seen: Consultation,
    /,
    *,
    rng: np.random.Generator,
    validation: Votes | None = None,
    encoder: str | Encoder = LABSE,
    device: str | None = None,
) -> Checkpoint:
    """P(agree) = sigmoid(u · Wᵀe), with e fixed and u and W learned (Konya et al., 2022)."""
    vectors = embed(seen, encoder, device)
    return search(lambda votes: partial(factor_epochs, votes, vectors), GRID, seen, validation, rng)
