"""Placing participants on a map, so that people who vote alike lie close together.

The method is variational Bayesian PCA (Bishop, 1999) on the votes that were cast. Nothing is
filled in, someone with few votes stays near the middle, and an axis that the votes do not support
shrinks away. It draws no random numbers and ignores attributes, so a map depends on votes alone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, sparray

from dissensus.data.votes import Votes

Floats = NDArray[np.float64]

AXES = 7  # enough to hold eight blocs apart
_ROUNDS = 12
_POWER_ROUNDS = 10
_CAUTION = 4
_PRIOR_VOTES = 10  # how many votes the typical spread counts for in a statement's own


class MapPositions(NamedTuple):
    """Participants by axes, the axis that explains most first."""

    likely: Floats
    # Pulled to the middle harder than the model asks, so that only many votes place one far out.
    cautious: Floats


class _Belief(NamedTuple):
    """A normal distribution for each participant or statement."""

    mean: Floats
    covariance: Floats

    def second_moments(self) -> Floats:
        return self.mean[:, :, None] * self.mean[:, None, :] + self.covariance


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
        csr_array((weight[statement], cells), shape=shape),
        csr_array((weight[statement] * surprise, cells), shape=shape),
        total=float(weight @ squares),
    )
    # Measure distance by its effect on the votes, each statement counting as often as it was seen.
    spread, turn = np.linalg.eigh((loadings.T * cast) @ loadings / cast.sum())
    scale = turn * np.sqrt(spread.clip(0))
    return MapPositions(*(_principal_axes(points @ scale) for points in positions))


def _factorise(
    weights: csr_array, surprises: csr_array, total: float
) -> tuple[MapPositions, Floats]:
    """Positions and loadings. While fitting, a leading column carries each statement's offset."""
    count, width = weights.shape[1], AXES + 1
    start = np.c_[np.zeros(count), _leading_directions(surprises) * 0.2 * np.sqrt(count)]
    statements = _Belief(start, np.zeros((count, width, width)))
    prior, noise = np.eye(width) * 10, 0.7

    def place(pull: float) -> _Belief:
        moments = _summed(weights, statements.second_moments() / noise)
        evidence = surprises @ statements.mean / noise - moments[:, 0]
        return _solve(moments[:, 1:, 1:] + pull * np.eye(AXES), evidence[:, 1:])

    for _ in range(_ROUNDS):
        mean, covariance = _standardised(place(pull=1))
        people = _Belief(
            np.c_[np.ones(len(mean)), mean], np.pad(covariance, [(0, 0), (1, 0), (1, 0)])
        )
        evidence = surprises.T @ people.mean
        moments = _summed(weights.T, people.second_moments())
        statements = _solve(moments / noise + prior, evidence / noise)
        prior[1:, 1:] = np.linalg.inv(statements.second_moments()[:, 1:, 1:].mean(axis=0))
        noise = max((total - float(np.sum(evidence * statements.mean))) / weights.nnz, 0.05)
    return MapPositions(place(pull=1).mean, place(pull=_CAUTION).mean), statements.mean[:, 1:]


def _leading_directions(surprises: csr_array) -> Floats:
    count = surprises.shape[1]
    # Any start will do that is not orthogonal to the answer.
    directions = np.sin(np.outer(np.arange(1, max(count, AXES) + 1) ** 2, np.arange(1, AXES + 1)))
    for _ in range(_POWER_ROUNDS):
        directions[:count] = surprises.T @ (surprises @ directions[:count])
        directions = np.linalg.qr(directions).Q
    return np.asarray(directions[:count])


def _summed(weights: sparray, matrices: Floats) -> Floats:
    flat: Floats = weights @ matrices.reshape(len(matrices), -1)  # type: ignore[operator]
    return flat.reshape(-1, *matrices.shape[1:])


def _solve(precision: Floats, evidence: Floats) -> _Belief:
    covariance = np.linalg.inv(precision).astype(float, copy=False)
    return _Belief(np.einsum("nab,nb->na", covariance, evidence), covariance)


def _standardised(people: _Belief) -> _Belief:
    """Rescale to the prior's mean and spread, which the plain updates reach only very slowly."""
    mean = people.mean - people.mean.mean(axis=0)
    spread = np.einsum("na,nb->ab", mean, mean) / len(mean) + people.covariance.mean(axis=0)
    scale = np.linalg.inv(np.linalg.cholesky(spread))
    return _Belief(mean @ scale.T, scale @ people.covariance @ scale.T)


def _principal_axes(positions: Floats) -> Floats:
    positions = positions - positions.mean(axis=0)
    turn = np.linalg.eigh(np.einsum("na,nb->ab", positions, positions)).eigenvectors
    turned: Floats = positions @ turn[:, ::-1]
    # An axis has no direction of its own: let its long tail point to the right.
    return turned * np.where(np.sum(turned**3, axis=0) < 0, -1, 1)
