"""Collaborative filtering by neighbours, for either side of the vote matrix.

A vote is expected to follow the usual rates of its participant and its statement. What is left,
its residual, is predicted as a weighted mean of the residuals of the most similar rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dissensus.data.consultation import Consultation
from dissensus.data.votes import AGREE
from dissensus.inference.accuracy import Floats
from dissensus.inference.cells import from_blocks
from dissensus.inference.protocol import Indices, Probabilities
from dissensus.inference.tuning import Training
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
    usual = of_participant, of_statement
    if between_statements:
        residuals, usual = residuals.T.tocsr(), usual[::-1]
    nearest, similarity = _most_similar(residuals, _MOST_NEIGHBOURS)

    def train(_: np.random.Generator, neighbours: int, damping: float) -> Iterator[Neighbours]:
        weights = _as_matrix(nearest[:, :neighbours], similarity[:, :neighbours])
        yield Neighbours(weights, residuals, *usual, damping, between_statements)

    return train


@dataclass(frozen=True, eq=False)
class Neighbours:
    weights: csr_array
    residuals: csr_array
    of_row: Floats
    of_column: Floats
    damping: float  # pulls toward the usual rates where the neighbours' evidence is thin
    between_statements: bool

    def __call__(self, participant: Indices, statement: Indices, /) -> Probabilities:
        if self.between_statements:
            return from_blocks(self._block, statement, participant)
        return from_blocks(self._block, participant, statement)

    def _block(self, rows: Indices, columns: Indices) -> Probabilities:
        weights, residuals = self.weights[rows], self.residuals[:, columns]
        evidence = _product(abs(weights), abs(residuals.sign()))
        shift = _product(weights, residuals) / (evidence + self.damping)
        estimate: Floats = self.of_row[rows, None] + self.of_column[columns] + shift
        return estimate.clip(_LEAST_DOUBT, 1 - _LEAST_DOUBT)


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
    return csr_array((similarity.ravel(), nearest.ravel(), starts), shape=(rows, rows))
