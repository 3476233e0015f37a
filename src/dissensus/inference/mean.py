"""`mean`: Polis's rule, which gives everyone a statement's average vote."""

from dataclasses import dataclass

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE
from dissensus.inference.accuracy import Floats
from dissensus.inference.protocol import Indices, Probabilities


@dataclass(frozen=True, eq=False)
class StatementRates:
    rate: Floats

    def __call__(self, participant: Indices, statement: Indices, /) -> Probabilities:
        return self.rate[statement] + np.zeros(participant.shape)


def mean(seen: Consultation, /, *, rng: np.random.Generator) -> StatementRates:
    """Add one agree and one disagree, as Polis's own rates do. That moves none across one half."""
    votes, count = seen.votes.without_passes(), len(seen.statements)
    agrees = np.bincount(votes.statement, votes.value == AGREE, count)
    return StatementRates((agrees + 1) / (np.bincount(votes.statement, minlength=count) + 2))
