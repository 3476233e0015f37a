"""Hierarchical priors: what to expect of a participant or statement before seeing its votes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus.data.votes import NONE, Grouping
from dissensus.inference.gibbs.probit import Floats, over_relaxed
from dissensus.inference.protocol import Indices

_MOST_DIRECTIONS = 384
_CONSTANT = 1e-3  # a feature that varies less than this is left out
_EXPLAINED = np.geomspace(1e-3, 10, 24, dtype=np.float32)  # variances that covariates may explain


def draw_normal(
    score: Floats, precision: Floats, rng: np.random.Generator, previous: Floats | None = None
) -> Floats:
    """Draw from normal distributions whose means are ``score / precision``."""
    deviation = rng.standard_normal(score.shape, np.float32) / np.sqrt(precision)
    return over_relaxed(score / precision, deviation, previous)


def draw_variance(grid: Floats, evidence: Floats, rng: np.random.Generator) -> Floats:
    """Draw a point of a geometric grid for each column of log likelihoods.

    The prior is flat on the fourth root of the variance: open to large ones, but leaning to small.
    """
    log_weights = evidence.T + np.log(grid) / 4
    drawn: Floats = grid[np.argmax(log_weights + rng.gumbel(size=log_weights.shape), -1)]
    return drawn


class Covariates:
    """A ridge regression of the rows' coefficients on features that learns its own ridge."""

    def __init__(self, features: NDArray[Any], size: int) -> None:
        centred = features - features.mean(0, dtype=float)
        variances, directions = np.linalg.eigh(centred.T @ centred / len(centred))
        kept = np.flatnonzero(variances > _CONSTANT**2)[-_MOST_DIRECTIONS:]
        scaled = centred @ directions[:, kept] / variances[kept].sum() ** 0.5
        self._features: Floats = scaled.astype(np.float32)
        self._slopes: Floats = np.zeros((len(kept), size), np.float32)
        self.fitted: Floats = np.zeros((len(features), size), np.float32)
        self.reweigh(np.ones(len(features), np.float32))

    def reweigh(self, weight: Floats) -> None:
        """Turn the features until they are orthogonal under these weights of the rows."""
        self._strength, turn = np.linalg.eigh((self._features.T * weight) @ self._features)
        self._features, self._slopes = self._features @ turn, turn.T @ self._slopes
        self._weight = weight[:, None]

    def draw(self, target: Floats, precision: Floats, rng: np.random.Generator) -> None:
        """Draw the ridge with the slopes integrated out, which mixes well, and then the slopes."""
        information = self._strength[:, None] * precision
        score = self._features.T @ (target * self._weight) * precision
        grid = _EXPLAINED[:, None, None]
        gain = information * grid
        evidence = (score**2 * grid / (1 + gain) - np.log1p(gain)).sum(1) / 2
        certainty = information + 1 / draw_variance(_EXPLAINED, evidence, rng)
        self._slopes = draw_normal(score, certainty, rng, self._slopes)
        self.fitted = self._features @ self._slopes


class Population:
    """The normal distribution that the rows' factors and biases come from.

    Its mean depends on covariates. Its spread differs by factor, so that factors which the votes
    do not need fade away, and by group, since some groups are more of one mind than others.
    """

    _PRIOR_ROWS, _PRIOR_VARIANCE = 6, 0.12
    _GROUP_PRIOR = 10  # degrees of freedom: how firmly a group's spread is held to the common one

    def __init__(
        self,
        shape: tuple[int, int],
        features: Sequence[NDArray[Any]],
        groupings: Sequence[Grouping] = (),
    ) -> None:
        rows, size = shape
        self._centre = np.zeros(size, np.float32)
        self._precision = np.full(size, 2, np.float32)
        self._covariates = [
            Covariates(block, size) for block in features if np.any(block.std(0) > _CONSTANT)
        ]
        self._groups = [grouping.group - NONE for grouping in groupings]
        self._tightness = np.ones((len(groupings), rows), np.float32)
        self._weight = np.ones(rows, np.float32)
        self.mean = np.zeros(shape, np.float32)

    @property
    def precision(self) -> Floats:
        return self._weight[:, None] * self._precision

    def draw(self, coefficients: Floats, rng: np.random.Generator) -> None:
        """Draw the distribution's own parameters, given its rows."""
        residual = coefficients - self.mean
        squares = residual * residual
        if self._groups:
            self._draw_weights(squares @ self._precision, rng)
        rows, size = residual.shape
        spread = self._weight @ squares + self._PRIOR_ROWS * self._PRIOR_VARIANCE
        self._precision = (rng.chisquare(rows + self._PRIOR_ROWS, size) / spread).astype("f")
        residual += self._centre
        score = self._weight @ residual * self._precision
        self._centre = draw_normal(score, self._weight.sum() * self._precision + 1, rng)
        residual -= self._centre
        for covariates in self._covariates:
            residual += covariates.fitted
            covariates.draw(residual, self._precision, rng)
            residual -= covariates.fitted
        self.mean = coefficients - residual

    def _draw_weights(self, distance: Floats, rng: np.random.Generator) -> None:
        """Draw how tight the groups of one grouping are. A row's weight is the product."""
        chosen = rng.integers(len(self._groups))
        group = self._groups[chosen]
        others = self._weight / self._tightness[chosen]
        degrees = np.bincount(group) * len(self._precision) + self._GROUP_PRIOR
        spread = np.bincount(group, others * distance) + self._GROUP_PRIOR
        self._tightness[chosen] = (rng.chisquare(degrees) / spread)[group]
        self._weight = self._tightness.prod(0)
        for covariates in self._covariates:
            covariates.reweigh(self._weight)


class Authorship:
    """A statement leans the way its author does, by a share that is learnt for each factor."""

    _PRIOR_PRECISION = 4

    def __init__(self, authors: Indices, participants: int, size: int) -> None:
        self._signed = (authors != NONE).astype(np.float32)[:, None]
        self._authors = np.maximum(authors, 0)
        self._slots = (self._authors[:, None] * size + np.arange(size)).ravel()
        self._shape = participants, size
        self._share = np.zeros(size, np.float32)

    def shift(self, participants: Floats) -> Floats:
        """What each statement owes to its author."""
        shift: Floats = participants.take(self._authors, 0) * self._signed * self._share
        return shift

    def inform(
        self, prior: tuple[Floats, Floats], slant: Floats, certainty: Floats
    ) -> tuple[Floats, Floats]:
        """Update the participants' prior (mean, precision) by the slant of what they wrote."""
        mean, precision = prior
        weight = certainty * self._signed * self._share
        informed = precision + self._by_author(weight * self._share)
        return (precision * mean + self._by_author(weight * slant)) / informed, informed

    def draw(
        self, participants: Floats, slant: Floats, certainty: Floats, rng: np.random.Generator
    ) -> None:
        """Draw the shares. `slant` is how far each statement lies from its population's mean."""
        written = participants.take(self._authors, 0) * self._signed
        weighted = written * certainty
        precision = np.einsum("ij,ij->j", weighted, written) + self._PRIOR_PRECISION
        self._share = draw_normal(np.einsum("ij,ij->j", weighted, slant), precision, rng)

    def _by_author(self, values: Floats) -> Floats:
        totals = np.bincount(self._slots, values.ravel(), self._shape[0] * self._shape[1])
        return totals.astype(np.float32).reshape(self._shape)
