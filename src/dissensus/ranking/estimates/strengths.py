"""From the evidence about items' strengths to draws of them, whatever kind of vote it came from.

Every model here has the form

    s = e + U g,    e ~ N(0, spread² I),    g ~ N(level, variance I),

with a normal likelihood of the strengths s and of any covariates' effects β. Shrinking e towards 0
assumes that items are exchangeable. The columns of U are the directions in which that cannot be
assumed, such as one committee's pile against another's, and there the votes alone decide.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri, fdtrc, stdtr

from dissensus.data.answers import Positions
from dissensus.ranking.estimates.communities import Communities
from dissensus.ranking.estimates.likelihood import (
    Likelihood,
    Reals,
    antithetic,
    posterior,
    posterior_mean,
    totals,
)
from dissensus.ranking.graphs import Mask

_PRIOR_VOTERS = 8  # at this many, an item's own dispersion counts as much as the common one
_DIVIDED = 1.3  # times the common variance


class Terms(NamedTuple):
    """The part of a normal log-density that concerns parameters other than the strengths."""

    cross: Reals  # terms × items: their information with the strengths
    precision: Reals  # terms × terms, their prior's included
    score: Reals

    @classmethod
    def none(cls, size: int) -> "Terms":
        return cls(np.zeros((0, size)), np.zeros((0, 0)), np.zeros(0))

    def whitened(self) -> tuple[Reals, Reals, Reals]:
        """A matrix R for which `R.T @ R` is their covariance; `R @ cross`; and `R @ score`."""
        root = np.linalg.inv(np.linalg.cholesky(self.precision))
        return root, root @ self.cross, root @ self.score


@dataclass(frozen=True, eq=False)
class Model:
    """The likelihood of s and β with the prior of g. Variances are in units of one vote's."""

    likelihood: Likelihood
    effects: Terms
    directions: Reals  # U: items × directions
    variance: float
    level: Reals | float = 0

    @classmethod
    def plain(cls, likelihood: Likelihood, effects: Terms) -> "Model":
        """With no directions, so that `marginal` is the likelihood of s."""
        return cls(likelihood, effects, np.zeros((len(likelihood.score), 0)), 1)

    @cached_property
    def _terms(self) -> tuple[Reals, Reals, Reals]:
        """g and then β, whitened."""
        directions, effects = self.directions, self.effects
        cross, between = self.likelihood.times(directions).T, effects.cross @ directions
        own = cross @ directions + np.eye(len(cross)) / self.variance
        score = self.likelihood.score @ directions + self.level / self.variance
        precision = np.block([[own, between.T], [between, effects.precision]])
        return Terms(np.r_[cross, effects.cross], precision, np.r_[score, effects.score]).whitened()

    @cached_property
    def marginal(self) -> Likelihood:
        """The likelihood of e alone."""
        _, cross, score = self._terms
        return self.likelihood.integrating(cross, score) if len(score) else self.likelihood

    def complete(self, own: Reals, normal: Reals | float = 0) -> tuple[Reals, Reals]:
        """s and β, given e and normal numbers for the terms: each a vector, or a row per draw."""
        root, cross, score = self._terms
        levels, effects = np.split(
            (score - own @ cross.T + normal) @ root, [self.directions.shape[1]], -1
        )
        strengths = own + levels @ self.directions.T
        return strengths - strengths.mean(axis=-1, keepdims=True), effects


@dataclass(frozen=True, eq=False)
class Dispersion:
    """How much each item's voters differ from each other, as a multiple of what is common."""

    ratio: Reals
    freedom: Reals
    design: Reals | float = 1  # what repeated answers add, beyond the likelihood's count of them

    @classmethod
    def of(cls, item: Positions, squares: Reals, freedom: Reals, size: int) -> "Dispersion":
        """From each voter's squared residual on an item, and its degrees of freedom."""
        squares, freedom = (totals(item, column, size) for column in (squares, freedom))
        common = squares.sum() / max(freedom.sum(), 1e-9)
        ratio = np.divide(squares, common * freedom, np.ones(size), where=common * freedom > 1e-9)
        return cls(ratio, freedom)

    @property
    def inflation(self) -> Reals:
        """By how much to multiply the variance of each strength."""
        shrunken = (self.ratio * self.freedom + _PRIOR_VOTERS) / (self.freedom + _PRIOR_VOTERS)
        return shrunken * self.design

    @property
    def widening(self) -> Reals:
        """The same for its error. The dispersion is unsure too, which adds as in Student's t."""
        return np.sqrt(self.inflation * (1 + 2 / (self.freedom + _PRIOR_VOTERS - 2)))

    def widened(self, draws: Reals, mean: Reals) -> Reals:
        """Draws around a `mean` that sums to 0."""
        return np.asarray(mean + (draws - draws.mean(axis=1, keepdims=True) - mean) * self.widening)

    def divided(self, confidence: float) -> Mask:
        surprise = chdtrc(self.freedom.clip(min=1e-9), self.ratio * self.freedom)
        return np.asarray(
            (self.ratio > _DIVIDED) & (self.freedom > 0.5) & (surprise < 1 - confidence)
        )


class Posterior(NamedTuple):
    mean: Reals  # of the strengths, which sum to 0
    strengths: Reals  # draws × items, in single precision
    mean_effects: Reals
    effects: Reals  # draws × covariates


@dataclass(frozen=True, eq=False)
class Evidence:
    model: Model
    if_equal: Likelihood  # for testing: around the peak of a lopsided record, it is too flat
    noise: float  # the variance of one vote
    freedom: float  # the degrees of freedom behind `noise`
    dispersion: Dispersion
    votes: Reals  # per item
    communities: Communities
    # By how much to multiply the variances of g and of each β, as `Dispersion.design` does for e.
    direction_design: float = 1
    effect_design: Reals = field(default_factory=lambda: np.ones(0))

    @property
    def p_value(self) -> float:
        """Of equal strengths, tested both for many small differences and for one large one."""
        likelihood, contrasts = self.if_equal, self.communities.contrasts
        if self.freedom < 1 or not contrasts:
            return 1.0
        inflation = self.dispersion.inflation
        # Satterthwaite's rule: unequal variances leave fewer degrees of freedom.
        directions = contrasts * inflation.mean() ** 2 / np.mean(inflation**2)
        explained = max(float(likelihood.score @ likelihood.mode()), 0)
        many = fdtrc(
            directions, self.freedom, explained / contrasts / self.noise / inflation.mean()
        )
        variance = likelihood.diagonal * self.noise * inflation.clip(min=1)
        largest = np.max(np.abs(likelihood.score) / np.sqrt(variance + 1e-9))
        return float(2 * min(many, 2 * len(variance) * stdtr(self.freedom, -largest), 0.5))

    def mean(self) -> tuple[Reals, Reals]:
        """The strengths and effects, as `draw` gives them."""
        return self.model.complete(posterior_mean(self.model.marginal, self.noise))

    def draw(self, normal: Reals, rng: np.random.Generator) -> Posterior:
        """Turn standard normal numbers, draws × items, into draws of strengths and effects."""
        count, model, freedom = len(normal), self.model, max(self.freedom, 1)
        mean, pieces = posterior(model.marginal, self.noise, normal, rng)
        levels = (rng.permutation(count)[:, None] + 0.5) / count
        noise = np.sqrt(self.noise * freedom / chdtri(freedom, levels))
        widening = self.dispersion.widening
        directions, covariates = model.directions.shape[1], len(model.effects.score)
        half = rng.standard_normal((count, directions + covariates))[::2]
        half *= np.sqrt(np.r_[self.direction_design * np.ones(directions), self.effect_design])
        for_terms = antithetic(half, count) * noise
        strengths, effects = np.empty_like(normal), np.empty((count, covariates))
        for span, centre, deviation in pieces:
            # What no vote speaks of, all strengths moving together, must not be widened unevenly.
            deviation -= deviation.mean(axis=1, keepdims=True)
            own = centre + deviation * noise[span] * widening
            strengths[span], effects[span] = model.complete(own, for_terms[span])
        mean, mean_effects = model.complete(mean)
        return Posterior(mean, strengths, mean_effects, effects)
