"""Hierarchical priors: what to expect of a participant or statement before seeing its votes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus.data.votes import NONE, Grouping
from dissensus.inference.gibbs.probit import Floats
from dissensus.inference.protocol import Indices

_MOST_DIRECTIONS = 384
_EXPLAINED = np.geomspace(1e-3, 10, 24)  # the variances that a set of covariates may explain


def draw_from_grid(
    grid: NDArray[Any], log_weights: NDArray[Any], rng: np.random.Generator
) -> NDArray[Any]:
    """Draw a point of the grid for each column of weights."""
    drawn: NDArray[Any] = grid[np.argmax(log_weights + rng.gumbel(size=log_weights.shape), 0)]
    return drawn


class Covariates:
    """A ridge regression of the rows' coefficients on features, that learns its own ridge."""

    def __init__(self, features: NDArray[Any]) -> None:
        centred = features - features.mean(0, dtype=float)
        variances, directions = np.linalg.eigh(centred.T @ centred / len(centred))
        kept = np.flatnonzero(variances > 1e-6)[-_MOST_DIRECTIONS:]
        self._features = (centred @ directions[:, kept] / variances[kept].sum() ** 0.5).astype("f")
        self._weight: Floats | None = None
        self.fitted: Floats | float = 0.0

    def draw(
        self, target: Floats, weight: Floats, precision: Floats, rng: np.random.Generator
    ) -> None:
        """Draw the ridge with the slopes integrated out, which mixes well, and then the slopes."""
        if weight is not self._weight:
            self._weight = weight
            self._strength, turn = np.linalg.eigh((self._features.T * weight) @ self._features)
            self._features = self._features @ turn
        information = self._strength[:, None] * precision
        score = self._features.T @ (target * weight[:, None]) * precision
        ratio = information * _EXPLAINED[:, None, None]
        evidence = (score**2 / information * ratio / (1 + ratio) - np.log1p(ratio)).sum(1) / 2
        explained = draw_from_grid(_EXPLAINED, evidence + np.log(_EXPLAINED)[:, None] / 4, rng)
        certainty = information + 1 / explained
        slopes = (score + rng.standard_normal(score.shape) * np.sqrt(certainty)) / certainty
        self.fitted = self._features @ slopes.astype(np.float32)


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
        self._covariates = [Covariates(block) for block in features if np.any(block != block[0])]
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
        certainty = self._weight.sum() * self._precision + 1
        noise = rng.standard_normal(size, np.float32) * np.sqrt(certainty)
        self._centre = (self._weight @ residual * self._precision + noise) / certainty
        residual -= self._centre
        for covariates in self._covariates:
            residual += covariates.fitted
            covariates.draw(residual, self._weight, self._precision, rng)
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
        written = participants.take(self._authors, 0) * self._signed
        weighted = written * certainty
        precision = np.einsum("ij,ij->j", weighted, written) + self._PRIOR_PRECISION
        noise = rng.standard_normal(len(precision), np.float32) * np.sqrt(precision)
        self._share = (np.einsum("ij,ij->j", weighted, slant) + noise) / precision

    def _by_author(self, values: Floats) -> Floats:
        totals = np.bincount(self._slots, values.ravel(), self._shape[0] * self._shape[1])
        return totals.astype(np.float32).reshape(self._shape)
