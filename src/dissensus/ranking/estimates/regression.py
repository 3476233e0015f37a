"""The Bradley-Terry likelihood of a log, with covariates.

    logit P(first is preferred to second) = s[first] - s[second] + x @ β

A tie is half a win for each. x is the answer's row of `Covariates`, and β has a flat prior. The
likelihood is replaced by a normal one around its peak (Laplace's approximation).
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtri, expit

from dissensus.data.answers import Comparisons, Positions
from dissensus.ranking.estimates.covariates import Covariates
from dissensus.ranking.estimates.likelihood import Likelihood, Reals, grouped, totals
from dissensus.ranking.estimates.strengths import Model, Terms

LEVEL_VARIANCE, _EFFECT_VARIANCE = 2.0**2, 30.0**2  # priors, in squared log-odds

_MOST_STEPS = 100
_ALWAYS_CONFOUNDED = 0.5  # the share of a covariate that the items explain
_MOST_VARIANCE = 1  # of a strength, when averaging over it: without a cap, a sweep would diverge


class Points(NamedTuple):
    """Per group of a `Log`, the weight of its answers and of those that the first item won."""

    asked: Reals
    won: Reals


class Log:
    """Answers in groups that share a pair and covariates: a pair's answers, or else each alone."""

    def __init__(self, rows: Comparisons, covariates: Covariates, size: int) -> None:
        self.size, self.won = size, (rows.outcome + 1) / 2
        pairs, self._pair = grouped(rows.first * np.int64(size) + rows.second)
        self._first, self._second = np.divmod(pairs, size)
        self._by_pair = covariates.are_constant
        self.design = covariates.values[: len(pairs) if self._by_pair else None]

    def points(self, weight: Reals, won: Reals | None = None) -> Points:
        """From a weight per answer, and outcomes that may stand in for the log's own."""
        columns = weight, weight * (self.won if won is None else won)
        return Points(*(totals(self._pair, each) if self._by_pair else each for each in columns))

    def edges(self, weight: Reals) -> tuple[Positions, Positions, Reals]:
        """The pairs that met, with the weight of their answers."""
        return self._first, self._second, totals(self._pair, weight)

    def lead(self, strengths: Reals, effects: Reals) -> Reals:
        """Per group, the log-odds that the first item wins."""
        ahead = self._per_group(strengths[self._first] - strengths[self._second])
        return np.asarray(ahead + self.design @ effects)

    def residuals(self, lead: Reals) -> tuple[Reals, Reals]:
        """Per answer, the points beyond those expected, and their variance if nobody tied."""
        chance = expit(lead)[self._pair if self._by_pair else slice(None)]
        return self.won - chance, chance * (1 - chance)

    def confounded(self, points: Points) -> Reals:
        """Items × directions: the strengths that would best pass for one unit of each effect.

        An item that is always listed first has a lead that nothing tells from a favoured side. A
        covariate has no direction if it goes with the items no more than chance would have it.
        """
        likelihood, effects = self._normal(points.asked / 4, np.zeros(len(points.asked)))
        mimics = np.reshape([likelihood.regressing(row) for row in effects.cross], (-1, self.size))
        explained = np.sum(mimics * effects.cross, axis=1) / effects.precision.diagonal()
        by_chance = chdtri(self.size - 1, 0.001) / points.asked.sum()
        return np.asarray(mimics[explained > min(by_chance, _ALWAYS_CONFOUNDED)].T)

    def fit(
        self, points: Points, noise: float, directions: Reals, start: Reals | None = None
    ) -> tuple[Model, Reals]:
        """The model and each group's lead, by Newton's method. The prior's width is learnt too."""
        # After Firth, about one imagined tie per item: it keeps an unbeaten item's strength finite.
        met = self._by_item(self._per_pair(points.asked), 1)
        imagined = points.asked * self._per_group(1 / met[self._first] + 1 / met[self._second]) / 2
        points = Points(points.asked + imagined, points.won + imagined / 2)
        shrinkage = noise
        variance: Reals | None = None
        lead: Reals = np.zeros(len(imagined)) if start is None else start
        for steps in range(_MOST_STEPS):
            likelihood, terms = self.expand(points, lead, variance)
            model = Model(likelihood, terms, directions, LEVEL_VARIANCE / noise)
            own = model.marginal.mode(shrinkage)
            step = self.lead(*model.complete(own)) - lead
            longest = max(step.max(), -step.min())
            lead = lead + step / max(1, longest / 4)
            if steps and longest < 0.02:
                break
            shrinkage = model.marginal.shrinkage(own, shrinkage, noise)
            variance = noise / (likelihood.diagonal + shrinkage)
        return model, lead

    def around_equality(self, points: Points) -> Likelihood:
        """The likelihood for a score test of equal strengths, with the effects fitted under it."""
        effects: Reals = np.zeros(self.design.shape[1])
        for _ in range(6):
            likelihood, terms = self.expand(points, self.design @ effects)
            before, effects = effects, np.linalg.solve(terms.precision, terms.score)
            if np.abs(effects - before).max(initial=0) < 0.01:
                break
        return likelihood.integrating(*terms.whitened()[1:])

    def expand(
        self, points: Points, lead: Reals, variance: Reals | None = None
    ) -> tuple[Likelihood, Terms]:
        """One step of iteratively reweighted least squares, from `lead`.

        It averages over the strengths' `variance`; at their mode, thin evidence looks too firm.
        """
        damping: Reals | float = 1
        if variance is not None:
            both = variance.clip(max=_MOST_VARIANCE)[[self._first, self._second]].sum(axis=0)
            damping = self._per_group(1 / np.sqrt(1 + np.pi / 8 * both))
        chance = expit(damping * lead)
        expected = points.asked * chance
        weight = expected * (1 - chance) * damping
        return self._normal(weight, points.won - expected + weight * lead)

    def information(self, weight: Reals) -> Likelihood:
        """That about the strengths alone, from a weight per answer that includes its variance."""
        return self._of_strengths(totals(self._pair, weight), np.zeros(len(self._first)))

    def _normal(self, weight: Reals, response: Reals) -> tuple[Likelihood, Terms]:
        weighted = self.design.T * weight
        cross = [self._by_item(self._per_pair(row)) for row in weighted]
        precision = weighted @ self.design + np.eye(len(cross)) / _EFFECT_VARIANCE
        terms = Terms(np.reshape(cross, (-1, self.size)), precision, response @ self.design)
        return self._of_strengths(self._per_pair(weight), self._per_pair(response)), terms

    def _of_strengths(self, weight: Reals, response: Reals) -> Likelihood:
        links = csr_array((weight, (self._first, self._second)), shape=(self.size, self.size))
        return Likelihood.of(self._by_item(weight, 1), self._by_item(response), links)

    def _per_pair(self, per_group: Reals) -> Reals:
        return per_group if self._by_pair else totals(self._pair, per_group)

    def _per_group(self, per_pair: Reals) -> Reals:
        return per_pair if self._by_pair else per_pair[self._pair]

    def _by_item(self, per_pair: Reals, second_sign: int = -1) -> Reals:
        first, second = (totals(side, per_pair, self.size) for side in (self._first, self._second))
        return first + second_sign * second
