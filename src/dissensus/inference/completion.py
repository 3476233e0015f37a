"""The whole matrix, as probabilities or as hard votes, for any model and a block at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE, DISAGREE, Grouping
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.inference.protocol import Indices, Prediction, Probabilities
from dissensus.threads import spans

UNSEEN = -128
"""Stands in `Block.observed` where no vote was cast."""

MOST_CELLS = 1_000_000_000  # as a table; about 30 GB of CSV
_CELLS_PER_BLOCK = 4_000_000
_TIE_BREAK = 1e-10


@dataclass(frozen=True, slots=True)
class Block:
    """Every participant by some consecutive statements."""

    statements: slice
    probability: Probabilities  # the model's, even where the vote is known
    observed: NDArray[np.int8]  # the vote that was cast, or UNSEEN


def predict(prediction: Prediction, participant: Indices, statement: Indices) -> Probabilities:
    """Call a model that may be anyone's, and check its answer."""
    shape = np.broadcast_shapes(participant.shape, statement.shape)
    probability = np.asarray(prediction(participant, statement))
    if probability.shape != shape:
        raise InputError(
            f"The model answered with shape {probability.shape}, where {shape} was asked for",
            "Broadcast the participants against the statements",
        )
    if probability.size and not 0 <= probability.min() <= probability.max() <= 1:
        raise InputError("The model gave a probability that is not between 0 and 1")
    return probability


def check_whole(seen: Consultation) -> None:
    """Refuse a table of every cell that would take hours and fill the disk."""
    participants, statements = seen.shape
    if (rows := participants * statements) > MOST_CELLS:
        raise InputError(
            f"{participants:,} participants × {statements:,} statements make a table of "
            f"{rows:,} rows, more than the limit of {MOST_CELLS:,}",
            ("List the cells that you need, and give them with ", Option("pairs")),
        )


def blocks(seen: Consultation, prediction: Prediction) -> Iterator[Block]:
    """Walk the whole matrix in bounded memory."""
    participants, statements = seen.shape
    votes = seen.votes[np.argsort(seen.votes.statement, kind="stable")]
    pieces = spans(statements, _CELLS_PER_BLOCK // participants)
    for span in progress.track(pieces, "Filling in the matrix"):
        columns = np.arange(span.start, span.stop)
        cast = votes[slice(*np.searchsorted(votes.statement, [span.start, span.stop]))]
        observed = np.full((participants, len(columns)), UNSEEN, np.int8)
        observed[cast.participant, cast.statement - span.start] = cast.value
        yield Block(span, predict(prediction, np.arange(participants)[:, None], columns), observed)


def by_quota(block: Block, groups: Grouping | None, rng: np.random.Generator) -> NDArray[np.int8]:
    """Complete a block so that each group agrees as often as the model expects it to.

    Within a statement and group, "agree" goes to the likeliest of those who did not vote, until
    their expected count is met. Cutting at one half would instead turn 60% support into 100%.
    Participants in no group form one more. Equal probabilities are settled by lot.

    >>> block = Block(slice(0, 1), np.array([[0.6], [0.7], [0.8]]), np.full((3, 1), UNSEEN))
    >>> by_quota(block, None, np.random.default_rng(0)).tolist()
    [[-1], [1], [1]]
    """
    completed = block.observed.copy()
    group = np.zeros(len(completed), int) if groups is None else groups.group
    # What one group loses to rounding is carried to the next, so the total is met as well.
    owed = np.zeros(completed.shape[1])
    for members in (np.flatnonzero(group == label) for label in np.unique(group)):
        observed = block.observed[members]
        unseen = observed == UNSEEN
        probability = block.probability[members] * unseen
        owed += probability.sum(axis=0, dtype=float)
        quota = np.clip(np.rint(owed), 0, unseen.sum(axis=0)).astype(int)
        owed -= quota
        priority = rng.random(unseen.shape)
        priority *= _TIE_BREAK
        priority += probability
        priority[~unseen] = -1
        inferred = as_votes(_highest(priority, quota))
        completed[members] = inferred * unseen + observed * ~unseen
    return completed


def as_votes(agrees: NDArray[np.bool_]) -> NDArray[np.int8]:
    """Several times as quick as `where`."""
    return np.asarray(agrees.view(np.int8) * np.int8(AGREE - DISAGREE) + np.int8(DISAGREE))


def _highest(priority: NDArray[np.float64], quota: Indices) -> NDArray[np.bool_]:
    """Mark the `quota` highest entries of each column."""
    ordered = priority.T.copy()
    ordered.sort()
    least = ordered[np.arange(len(quota)), -quota]
    chosen = priority >= np.where(quota > 0, least, np.inf)
    for column in np.flatnonzero(chosen.sum(axis=0) > quota):  # rarely, two lots are equal
        tied = np.flatnonzero(priority[:, column] == least[column])
        chosen[tied[: chosen[:, column].sum() - quota[column]], column] = False
    return np.asarray(chosen)
