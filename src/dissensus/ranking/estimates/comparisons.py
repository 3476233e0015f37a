"""The evidence of a pairwise log, once answers that are not independent have been discounted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from dissensus.data.answers import Comparisons
from dissensus.ranking.estimates.clusters import (
    Clusters,
    Correlations,
    merged,
    robust_variances,
)
from dissensus.ranking.estimates.communities import communities
from dissensus.ranking.estimates.covariates import Covariates
from dissensus.ranking.estimates.likelihood import Likelihood, Reals, totals
from dissensus.ranking.estimates.pairs import Pairs, compared
from dissensus.ranking.estimates.regression import LEVEL_VARIANCE, Log
from dissensus.ranking.estimates.sample import Sample
from dissensus.ranking.estimates.strengths import Evidence, Model

LEAST_COMPARISONS = 3  # an item with fewer would be placed by the prior alone


@dataclass(frozen=True, eq=False)
class Regression:
    """A fitted log. What only draws and reports need is worked out when they ask."""

    sample: Sample[Comparisons]
    covariates: Covariates
    correlations: Correlations
    say: Reals  # per answer, discounted
    pair_correlation: float
    _brief: Sample[Comparisons]  # the same votes, merged
    _evidence: Evidence

    @classmethod
    def of(cls, sample: Sample[Comparisons], covariates: Covariates) -> "Regression":
        """Fit once to learn how alike the answers in a cluster are, then discount them by it."""
        brief, row = merged(sample) if covariates.are_constant else (sample, slice(None))
        rows, size = brief.rows, sample.size
        log, clusters = Log(rows, covariates, size), Clusters(brief)
        count, alike = brief.count[rows.voter], Correlations()
        points = log.points(count * (say := clusters.say(alike)))
        found = communities(*log.edges(count), sample.place)
        directions = np.c_[found.indicators(), log.confounded(points)]
        noise = _untied(brief, count * say)
        model, lead = log.fit(points, noise, directions)
        if clusters.exist:
            alike = clusters.correlations(log.residuals(lead)[0])
            points = log.points(count * (say := clusters.say(alike)))
            model, lead = log.fit(points, noise, directions, lead)
        dispersion, ratio = clusters.dispersion(*log.residuals(lead), say, alike)
        cells = clusters.cells - sample.voters
        evidence = Evidence(
            model=model,
            if_equal=log.around_equality(points),
            noise=max(noise, ratio),
            freedom=float(cells * sample.effective_voters / sample.count.sum()) - found.contrasts,
            dispersion=dispersion,
            votes=totals(rows.first, count, size) + totals(rows.second, count, size),
            communities=found,
        )
        together = clusters.pair_correlation(alike)
        return cls(sample, covariates, alike, say[row], together, brief, evidence)

    @property
    def model(self) -> Model:
        return self._evidence.model

    @property
    def noise(self) -> float:
        return self._evidence.noise

    @property
    def votes(self) -> Reals:
        return self._evidence.votes

    @cached_property
    def untied(self) -> float:
        """The share of the answers that picked a side."""
        return _untied(self._brief, self._brief.count[self._brief.rows.voter])

    @property
    def independent(self) -> float:
        """How many votes there are, once those that share a voter are discounted."""
        say = Clusters(brief := self._brief).say(Correlations(self.correlations.voter))
        return float(brief.count[brief.rows.voter] @ say)

    @cached_property
    def mean(self) -> tuple[Reals, Reals]:
        """The strengths and the effects."""
        return self._evidence.mean()

    @cached_property
    def evidence(self) -> Evidence:
        """With each effect's cluster-robust variance over the model's."""
        sample, design = self.sample, self.covariates.values.T
        residual, variance = self.residuals(*self.mean)
        robust = robust_variances(sample, design * (self.say * residual))
        assumed = design**2 @ (sample.count[sample.rows.voter] * self.say * variance) + 1e-12
        ratio = (robust / assumed / self._evidence.noise).clip(min=1)
        return replace(self._evidence, effect_design=ratio)

    def residuals(self, strengths: Reals, effects: Reals) -> tuple[Reals, Reals]:
        """Per answer, as `Log.residuals`."""
        rows = self.sample.rows
        lead = strengths[rows.first] - strengths[rows.second] + self.covariates.values @ effects
        chance = expit(lead)
        return (rows.outcome + 1) / 2 - chance, chance * (1 - chance)

    @property
    def precision(self) -> Reals:
        """Weights for the answers, under which one has unit variance."""
        return self.sample.count[self.sample.rows.voter] * self.say / self.noise

    @cached_property
    def likelihood(self) -> Likelihood:
        """That of the strengths under those weights."""
        log = Log(self.sample.rows, self.covariates, self.sample.size)
        return Model.plain(*log.expand(log.points(self.precision), log.lead(*self.mean))).marginal

    def prior(self) -> Reals:
        """The strengths' covariance before the votes, with the spread that they suggest."""
        seen, directions, variance = self.votes > 0, self.model.directions, 1.0
        for _ in range(50):  # expectation-maximisation
            unsure = 1 / (self.likelihood.diagonal[seen] + 1 / variance)
            variance = float(np.mean(self.mean[0][seen] ** 2 + unsure))
        return variance * np.eye(len(seen)) + LEVEL_VARIANCE * directions @ directions.T

    def pairs(self) -> Pairs:
        return compared(self._brief, self.covariates, self.pair_correlation)


def _untied(sample: Sample[Comparisons], weight: Reals) -> float:
    return max(float(np.average(sample.rows.outcome != 0, weights=weight)), 0.05)
