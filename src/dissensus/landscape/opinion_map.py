"""Placing participants on a map, so that people who vote alike lie close together.

The method is variational Bayesian PCA (Bishop, 1999) on the votes that were cast. Nothing is
filled in, someone with few votes stays near the middle, and an axis that the votes do not support
shrinks away. It draws no random numbers and ignores attributes, so a map depends on votes alone.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, sparray

from dissensus.data.votes import Votes
from dissensus.inference.propagation.regressions import invert
from dissensus.threads import spans

Floats = NDArray[Any]

AXES = 7  # enough to hold eight blocs apart
_ROUNDS = 12
_POWER_ROUNDS = 10
_ROWS_AT_ONCE = 4096
_CAUTION = 4
_PRIOR_VOTES = 10  # how many votes the typical spread counts for in a statement's own


class MapPositions(NamedTuple):
    """Participants by axes, the axis that explains most first."""

    likely: Floats
    # Pulled to the middle harder than the model asks, so that only many votes place one far out.
    cautious: Floats


class _Belief(NamedTuple):
    """A normal distribution for each participant or statement, who go on the last axis."""

    mean: Floats
    covariance: Floats

    def second_moments(self) -> Floats:
        return np.asarray(self.mean[:, None] * self.mean + self.covariance)


def fit_map(votes: Votes, shape: tuple[int, int]) -> MapPositions:
    """Place every participant. Passes say nothing about where."""
    votes = votes.without_passes()
    cells, statement = (votes.participant, votes.statement), votes.statement
    if not len(votes) or votes.value.min() == votes.value.max():
        return MapPositions(*np.zeros((2, shape[0], AXES)))
    cast = np.bincount(statement, minlength=shape[1])
    usual = (np.bincount(statement, votes.value, shape[1]) + 2 * votes.value.mean()) / (cast + 2)
    surprise = votes.value - usual[statement]
    squares = np.bincount(statement, surprise**2, shape[1])
    weight = (cast + _PRIOR_VOTES) / (squares + _PRIOR_VOTES * np.mean(surprise**2))
    positions, loadings = _factorise(
        csr_array((weight[statement].astype("f"), cells), shape=shape),
        csr_array(((weight[statement] * surprise).astype("f"), cells), shape=shape),
        total=float(weight @ squares),
    )
    # Measure distance by its effect on the votes, each statement counting as often as it was seen.
    spread, turn = np.linalg.eigh((loadings.T * cast) @ loadings / cast.sum())
    scale = turn * np.sqrt(spread.clip(0))
    return MapPositions(*(_principal_axes(points @ scale) for points in positions))


def _factorise(
    weights: csr_array, surprises: csr_array, total: float
) -> tuple[MapPositions, Floats]:
    """Positions and loadings. While fitting, a leading row carries each statement's offset."""
    count, width = weights.shape[1], AXES + 1
    start = np.c_[np.zeros(count), _leading_directions(surprises) * 0.2 * np.sqrt(count)]
    statements = _Belief(start.T.astype("f"), np.zeros((width, width, count), "f"))
    prior, noise = np.eye(width, dtype="f") * 10, 0.7
    by_statement = weights.T, surprises.T

    def equations() -> tuple[Floats, Floats]:
        moments = _summed(weights, statements.second_moments() / noise)
        evidence = (surprises @ statements.mean.T).T / noise - moments[0]
        return moments[1:, 1:], evidence[1:]

    for _ in range(_ROUNDS):
        people = _standardised(_solve(*equations(), np.eye(AXES, dtype="f")))
        evidence = (by_statement[1] @ people.mean.T).T
        moments = _summed(by_statement[0], people.second_moments())
        statements = _solve(moments / noise, evidence / noise, prior)
        prior[1:, 1:] = np.linalg.inv(statements.second_moments()[1:, 1:].mean(axis=-1))
        explained = float(np.sum(evidence * statements.mean, dtype=float))
        noise = max((total - explained) / weights.nnz, 0.05)
    final = equations()
    places = (_solve(*final, pull * np.eye(AXES, dtype="f")).mean.T for pull in (1, _CAUTION))
    return MapPositions(*places), statements.mean[1:].T


def _leading_directions(surprises: csr_array) -> Floats:
    count = surprises.shape[1]
    # Any start will do that is not orthogonal to the answer.
    directions = np.sin(np.outer(np.arange(1, max(count, AXES) + 1) ** 2, np.arange(1, AXES + 1)))
    for _ in range(_POWER_ROUNDS):
        directions[:count] = surprises.T @ (surprises @ directions[:count].astype("f"))
        directions = np.linalg.qr(directions).Q
    return np.asarray(directions[:count])


def _summed(weights: sparray, matrices: Floats) -> Floats:
    """Weighted sums of symmetric matrices, of which only one triangle is added up."""
    down, across = np.tril_indices(len(matrices))
    place = np.empty(matrices.shape[:2], np.intp)
    place[down, across] = place[across, down] = np.arange(len(down))
    sums: Floats = weights @ matrices[down, across].T
    return np.ascontiguousarray(sums.T)[place]


def _solve(information: Floats, evidence: Floats, prior: Floats) -> _Belief:
    covariance = information + prior[:, :, None]
    for span in spans(evidence.shape[1], _ROWS_AT_ONCE):
        invert(covariance[..., span])
    return _Belief(np.einsum("abn,bn->an", covariance, evidence), covariance)


def _standardised(people: _Belief) -> _Belief:
    """Rescale to the prior's mean and spread, which the plain updates reach only very slowly.

    The result has the leading 1 that goes with a statement's offset.
    """
    mean = people.mean - people.mean.mean(axis=1, keepdims=True)
    spread = mean @ mean.T / mean.shape[1] + people.covariance.mean(axis=-1)
    scale = np.pad(np.linalg.inv(np.linalg.cholesky(spread)), [(1, 0), (0, 0)])
    mean = scale @ mean
    mean[0] = 1
    covariance = np.kron(scale, scale) @ people.covariance.reshape(AXES**2, -1)
    return _Belief(mean, covariance.reshape(AXES + 1, AXES + 1, -1))


def _principal_axes(positions: Floats) -> Floats:
    positions = positions - positions.mean(axis=0)
    turn = np.linalg.eigh(np.einsum("na,nb->ab", positions, positions)).eigenvectors
    turned: Floats = positions @ turn[:, ::-1]
    # An axis has no direction of its own: let its long tail point to the right.
    return turned * np.where(np.sum(turned**2 * turned, axis=0) < 0, -1, 1)
