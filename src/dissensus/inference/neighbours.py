"""Collaborative filtering by neighbours, for either side of the vote matrix.

A vote is expected to follow the usual rates of its participant and its statement. What is left,
its residual, is predicted as a weighted mean of the residuals of the most similar rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dissensus.data.arrays import stable_order
from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE
from dissensus.inference.accuracy import Floats
from dissensus.inference.protocol import Indices, Probabilities, is_grid
from dissensus.inference.tuning import Training
from dissensus.inference.vote_kernels import Matrix, Rows, weighted_sums
from dissensus.progress import track
from dissensus.threads import spans

_MOST_NEIGHBOURS = 320
GRID = {"neighbours": (20, 80, _MOST_NEIGHBOURS), "damping": (0.01, 0.1, 0.5)}

_PRIOR_VOTES = 4  # how many typical votes a participant's or statement's own rate starts from
_LEAST_DOUBT = 0.02  # the formula is linear, and would otherwise leave the range from 0 to 1
_DENSE_ENOUGH = 0.05
_BLOCK_CELLS = 4_000_000


def neighbour_training(seen: Consultation, *, between_statements: bool) -> Training:
    votes = seen.votes.without_passes()
    agreed = votes.value == AGREE
    overall = (agreed.sum() + 1) / (len(votes) + 2)
    of_statement = overall + _offsets(votes.statement, agreed - overall, len(seen.statements))
    unexplained = agreed - of_statement[votes.statement]
    of_participant = _offsets(votes.participant, unexplained, len(seen.participants))
    residual = (unexplained - of_participant[votes.participant]).astype(np.float32)
    residuals = csr_array((residual, (votes.participant, votes.statement)), shape=seen.shape)
    by_statement = residuals.T.tocsr()
    compared = by_statement if between_statements else residuals
    nearest, similarity = _most_similar(compared, _MOST_NEIGHBOURS)

    @lru_cache(1)  # the search tries each damping in turn
    def sums(neighbours: int) -> _Sums:
        weights = _as_matrix(nearest[:, :neighbours], similarity[:, :neighbours])
        weights = weights if between_statements else weights.T.tocsr()
        likeness = Rows(weights.indptr, weights.indices, weights.data, abs(weights.data))
        starts, voters, data = by_statement.indptr, by_statement.indices, by_statement.data
        cast = Rows(starts, voters, data, abs(np.sign(data)))
        factors = (likeness, cast) if between_statements else (cast, likeness)
        return _Sums(*factors, len(seen.participants))

    def train(_: np.random.Generator, neighbours: int, damping: float) -> Iterator[Neighbours]:
        yield Neighbours(sums(neighbours), of_participant, of_statement, damping)

    return train


@dataclass(eq=False)
class _Sums:
    """The neighbours' weighted residuals and weights. The product is statements by participants."""

    left: Rows
    right: Rows
    participants: int
    # The search asks for the same cells under each damping.
    _last: tuple[Indices, Indices, Matrix] | None = None

    def __call__(self, participant: Indices, statement: Indices) -> Matrix:
        sums = partial(weighted_sums, self.left, self.right, self.participants)
        who, what = (np.array(side, np.intp) for side in (participant, statement))
        if is_grid(who, what):
            ends = np.tile([0, len(who)], (len(what), 1))
            return sums(what, ends, who.ravel()).reshape(2, len(what), len(who)).mT
        last = self._last
        if last is None or not all(map(np.array_equal, last[:2], (who, what))):
            people, statements = np.broadcast_arrays(who, what)
            order, found = stable_order(statements.ravel()), np.empty((2, people.size), "f")
            asked, starts, counts = np.unique(
                statements.take(order), return_index=True, return_counts=True
            )
            found[:, order] = sums(asked, np.c_[starts, starts + counts], people.take(order))
            last = self._last = who, what, found.reshape(2, *people.shape)
        return last[2]


@dataclass(frozen=True, eq=False)
class Neighbours:
    sums: _Sums
    of_participant: Floats
    of_statement: Floats
    damping: float  # pulls toward the usual rates where the neighbours' evidence is thin

    def __call__(self, participant: Indices, statement: Indices, /) -> Probabilities:
        chance = (
            self.of_participant.astype("f")[participant] + self.of_statement.astype("f")[statement]
        )
        shift, evidence = self.sums(participant, statement)
        chance += shift / (evidence + self.damping)
        return np.asarray(chance.clip(_LEAST_DOUBT, 1 - _LEAST_DOUBT))


def _offsets(label: Indices, values: Floats, labels: int) -> Floats:
    counts = np.bincount(label, minlength=labels)
    return np.bincount(label, values, labels) / (counts + _PRIOR_VOTES)


def _product(left: csr_array, right: csr_array) -> NDArray[np.float32]:
    dense = right.nnz > _DENSE_ENOUGH * right.shape[0] * right.shape[1]
    return np.asarray(left @ right.toarray() if dense else (left @ right).toarray())


def _most_similar(residuals: csr_array, count: int) -> tuple[Indices, NDArray[np.float32]]:
    """Each row's neighbours by correlation, strongest first. Opposites are neighbours too."""
    rows = residuals.shape[0]
    count = min(count, rows)
    # The added one keeps a row with very few votes from looking like anybody's twin.
    length = np.sqrt((residuals * residuals).sum(axis=1) + 1)
    unit = csr_array(residuals.multiply(1 / length[:, None]))
    others = unit.T.tocsr()
    nearest, similarity = np.empty((rows, count), np.int32), np.empty((rows, count), np.float32)
    for span in track(spans(rows, _BLOCK_CELLS // rows), "Finding neighbours"):
        block = _product(unit[span], others)
        np.fill_diagonal(block[:, span], 0)
        strongest = np.argpartition(-abs(block), count - 1, axis=1)[:, :count]
        values = np.take_along_axis(block, strongest, axis=1)
        order = np.argsort(-abs(values), axis=1)
        nearest[span] = np.take_along_axis(strongest, order, axis=1)
        similarity[span] = np.take_along_axis(values, order, axis=1)
    return nearest, similarity


def _as_matrix(nearest: Indices, similarity: NDArray[np.float32]) -> csr_array:
    rows, count = nearest.shape
    starts = np.arange(rows + 1, dtype=np.int32) * count
    weights = csr_array((similarity.flatten(), nearest.flatten(), starts), shape=(rows, rows))
    weights.eliminate_zeros()
    return weights
