"""`nn`: a participant votes as they did on the statement whose text is closest."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, DISAGREE, Votes
from dissensus.inference.accuracy import CUT
from dissensus.inference.encoders import Encoder, embed
from dissensus.inference.mean import StatementRates, mean
from dissensus.inference.protocol import Indices, Probabilities

LABSE = "sentence-transformers/LaBSE"
_LEAST_LEAN = 0.01


@dataclass(frozen=True, eq=False)
class NearestVote:
    similarity: NDArray[np.float32]
    votes: Votes
    starts: Indices  # where each participant's votes begin
    fallback: StatementRates  # for those who have no other vote
    after_agree: float = 1
    after_disagree: float = 0

    def nearest(self, participant: Indices, statement: Indices) -> NDArray[np.int8]:
        from dissensus.inference.vote_kernels import nearest_votes

        rows, columns = (
            axis.astype(np.int32) for axis in np.broadcast_arrays(participant, statement)
        )
        known = self.similarity, self.starts, self.votes.statement, self.votes.value
        return nearest_votes(*known, rows.ravel(), columns.ravel()).reshape(rows.shape)

    def __call__(self, participant: Indices, statement: Indices, /) -> Probabilities:
        nearest = self.nearest(participant, statement)
        return np.select(
            [nearest == AGREE, nearest == DISAGREE],
            [self.after_agree, self.after_disagree],
            self.fallback(participant, statement),
        )


def nn(
    seen: Consultation,
    /,
    *,
    rng: np.random.Generator,
    encoder: str | Encoder = LABSE,
    device: str | None = None,
) -> NearestVote:
    """The paper's rule gives a hard answer. Its probability is how often it holds in `seen`."""
    vectors, votes = embed(seen, encoder, device), seen.votes.without_passes()
    similarity = vectors @ vectors.T
    np.fill_diagonal(similarity, -np.inf)
    starts = np.searchsorted(votes.participant, np.arange(len(seen.participants) + 1))
    rule = NearestVote(similarity, votes, starts, mean(seen, rng=rng))
    nearest = rule.nearest(votes.participant, votes.statement)

    def reliability(vote: int) -> float:
        held = votes.value[nearest == vote] == vote
        return max(float(held.sum() + 1) / (len(held) + 2), CUT + _LEAST_LEAN)

    return replace(rule, after_agree=reliability(AGREE), after_disagree=1 - reliability(DISAGREE))
