"""Pairwise answers: Bradley-Terry strengths with covariates, a voter's answers being correlated.

    logit P(first is preferred to second) = s[first] - s[second] + x @ β

A tie is half a win for each. x is the answer's row of `Covariates`, and β has a flat prior. The
likelihood is replaced by a normal one around its peak (Laplace's approximation).
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from dissensus.data.answers import Comparisons, Positions
from dissensus.ranking.estimates.communities import communities
from dissensus.ranking.estimates.covariates import Covariates
from dissensus.ranking.estimates.likelihood import Likelihood, Reals, totals
from dissensus.ranking.estimates.sample import Sample
from dissensus.ranking.estimates.strengths import Dispersion, Evidence, Model, Terms

LEAST_COMPARISONS = 3  # an item with fewer would be placed by the prior alone

_LEAST_CORRELATION = 0.02  # so that no voter counts for more than fifty on one item
_MOST_STEPS = 100
_MOST_VARIANCE = 1  # of a strength, when averaging over it: without a cap, a sweep would diverge
_LEVEL_VARIANCE, _EFFECT_VARIANCE = 2.0**2, 30.0**2  # priors, in squared log-odds


def comparison_evidence(sample: Sample[Comparisons], covariates: Covariates) -> Evidence:
    """Fit once to learn how alike a voter's answers on one item are, then discount them by it."""
    log, answers, size = _Log(sample, covariates), sample.rows, sample.size
    count = sample.count[answers.voter]
    say = sample.say[answers.voter]
    say = say * log.harmonic(sample.kish(log.sides.ravel(), np.tile(answers.voter, 2))[log.sides])
    found = communities(log.first, log.second, totals(log.group, count), sample.place)
    directions = np.c_[found.indicators(), log.confounded(count * say)]
    noise = max(1 - float(np.average(answers.outcome == 0, weights=count * say)), 0.05)
    model, lead = log.fit(count * say, noise, directions)
    correlation = 0.0
    if log.repeats.max() > 1:
        correlation = log.correlation(lead)
        # The harmonic mean: meeting an item that is shown all the time still informs a rare one.
        say = say / (1 + correlation * (log.harmonic(log.repeats[log.cell]) - 1))
        model, lead = log.fit(count * say, noise, directions)
    dispersion, ratio = log.dispersion(lead, say, correlation)
    noise = max(noise, ratio)
    voted = np.bincount(answers.voter, minlength=len(sample.count)) > 0
    freedom = (
        (log.count.sum() - sample.count @ voted) * sample.effective_voters / sample.count.sum()
    )
    return Evidence(
        model=model,
        if_equal=log.around_equality(count * say),
        noise=noise,
        freedom=float(freedom) - found.contrasts,
        dispersion=dispersion,
        votes=totals(log.item, log.count * log.repeats, size),
        communities=found,
        effect_design=(log.effect_dispersion(sample, lead, say) / noise).clip(min=1),
    )


class _Log:
    """Answers in groups that share a pair and covariates, and in cells: one voter on one item."""

    def __init__(self, sample: Sample[Comparisons], covariates: Covariates) -> None:
        answers, size = sample.rows, sample.size
        self.size, self.won = size, (answers.outcome + 1) / 2
        self.sides = np.stack([answers.first, answers.second]).astype(np.int64)
        if (covariates.values == covariates.values[0]).all():
            pairs, self.group = np.unique(self.sides[0] * size + self.sides[1], return_inverse=True)
            self.first, self.second = np.divmod(pairs, size)
        else:
            self.group, (self.first, self.second) = np.arange(len(self.won)), self.sides
        self.design = covariates.values[: len(self.first)]
        cells, cell, self.repeats = np.unique(
            answers.voter.astype(np.int64) * size + self.sides,
            return_inverse=True,
            return_counts=True,
        )
        self.cell = cell.reshape(self.sides.shape)
        self.item, self.count = cells % size, sample.count[cells // size]

    @staticmethod
    def harmonic(both_sides: Reals | Positions) -> Reals:
        return np.asarray(2 / (1 / both_sides).sum(axis=0))

    def per_cell(self, column: Reals, second_sign: int = 1) -> Reals:
        return totals(self.cell.ravel(), np.r_[column, second_sign * column])

    def residuals(self, lead: Reals) -> tuple[Reals, Reals]:
        chance = expit(lead)[self.group]
        return self.won - chance, chance * (1 - chance)

    def correlation(self, lead: Reals) -> float:
        """Between two answers of one voter on one item: the estimate plus its standard error."""
        residual, _ = self.residuals(lead)
        repeats, answers = self.repeats, totals(self.item, self.repeats)[self.item]
        products = (self.per_cell(residual, -1) ** 2 - self.per_cell(residual**2)) / repeats
        # The fit has absorbed a voter's taste in proportion to their share of an item's answers.
        pairs = self.count @ ((repeats - 1) * (1 - repeats / answers))
        if pairs < 1:
            return 1.0
        absorbed = self.count @ ((repeats - 1) / answers)
        estimate = (self.count @ products / (np.mean(residual**2) + 1e-9) + absorbed) / pairs
        error = np.sqrt(2 * self.count @ (1 - 1 / repeats)) / pairs
        return float(np.clip(estimate + error, _LEAST_CORRELATION, 1))

    def dispersion(self, lead: Reals, say: Reals, alike: float) -> tuple[Dispersion, float]:
        """Each item's squared scores by voter, against what is expected; and the common ratio."""
        residual, variance = self.residuals(lead)
        squares = self.count * self.per_cell(say * residual, -1) ** 2
        counted = self.per_cell(say * variance)
        expected = (1 - alike) * self.per_cell(say**2 * variance)
        expected += alike * self.per_cell(say * np.sqrt(variance)) ** 2
        information = self._per_item(self.count * counted)
        design = self._per_item(self.count * expected) / information
        expected *= self.count * (1 - counted / information[self.item]).clip(min=0)
        # Voters who weigh unequally tell less about the dispersion than their number suggests.
        equal = (self._per_item(expected) / self._per_item(expected**2 / self.count))[self.item]
        dispersion = Dispersion.of(self.item, squares * equal, expected * equal, self.size)
        # A lopsided record has little dispersion by nature, which must not narrow its interval.
        dispersion = replace(dispersion, ratio=dispersion.ratio.clip(min=1), design=design)
        return dispersion, squares.sum() / expected.sum() if expected.sum() > 1e-9 else 0

    def effect_dispersion(self, sample: Sample[Comparisons], lead: Reals, say: Reals) -> Reals:
        """Each effect's cluster-robust variance over the model's: a voter may have a pet side."""
        (residual, variance), voter = self.residuals(lead), sample.rows.voter
        columns, ballots = self.design[self.group].T, len(sample.count)
        robust = [sample.count @ totals(voter, say * residual * x, ballots) ** 2 for x in columns]
        return np.asarray(robust / (columns**2 @ (sample.count[voter] * say * variance) + 1e-12))

    def _per_item(self, column: Reals) -> Reals:
        return totals(self.item, column, self.size).clip(min=1e-12)

    def confounded(self, weight: Reals) -> Reals:
        """Items × covariates: the strengths that would best pass for one unit of each effect.

        An item that is always listed first has a lead that nothing tells from a favoured side.
        """
        asked = totals(self.group, weight)
        likelihood, effects = self._expand(asked, asked / 2, np.zeros(len(asked)))
        return np.reshape([likelihood.regressing(row) for row in effects.cross], (-1, self.size)).T

    def fit(self, weight: Reals, noise: float, directions: Reals) -> tuple[Model, Reals]:
        """The model and each group's lead, by Newton's method. The prior's width is learnt too."""
        asked, won = totals(self.group, weight), totals(self.group, weight * self.won)
        # After Firth, about one imagined tie per item: it keeps an unbeaten item's strength finite.
        met = self._by_item(asked, 1)
        imagined = asked * (1 / met[self.first] + 1 / met[self.second]) / 2
        asked, won = asked + imagined, won + imagined / 2
        shrinkage, variance, lead = noise, np.zeros(self.size), np.zeros(len(asked))
        for steps in range(_MOST_STEPS):
            # Averaged over the strengths' uncertainty; at their mode, thin evidence looks too firm.
            damping = 1 / np.sqrt(1 + np.pi / 8 * (variance[self.first] + variance[self.second]))
            likelihood, terms = self._expand(asked, won, lead, damping)
            model = Model(likelihood, terms, directions, _LEVEL_VARIANCE / noise)
            own = model.marginal.mode(shrinkage)
            strengths, effects = model.complete(own)
            step = strengths[self.first] - strengths[self.second] + self.design @ effects - lead
            lead = lead + step / max(1, np.abs(step).max() / 4)
            if steps and np.abs(step).max() < 0.02:
                break
            shrinkage = model.marginal.shrinkage(own, shrinkage, noise)
            variance = (noise / (likelihood.diagonal + shrinkage)).clip(max=_MOST_VARIANCE)
        return model, lead

    def around_equality(self, weight: Reals) -> Likelihood:
        """The likelihood for a score test of equal strengths, with the effects fitted under it."""
        asked, won = totals(self.group, weight), totals(self.group, weight * self.won)
        lead = np.zeros(len(asked))
        for _ in range(5 if self.design.size else 0):
            effects = self._effects(*self._working(asked, won, lead, 1))
            lead = self.design @ np.linalg.solve(effects.precision, effects.score)
        likelihood, effects = self._expand(asked, won, lead)
        return likelihood.integrating(*effects.whitened()[1:])

    def _by_item(self, column: Reals, second_sign: int = -1) -> Reals:
        first, second = (totals(side, column, self.size) for side in (self.first, self.second))
        return first + second_sign * second

    @staticmethod
    def _working(
        asked: Reals, won: Reals, lead: Reals, damping: Reals | float
    ) -> tuple[Reals, Reals]:
        """The weights of iteratively reweighted least squares, and the weighted responses."""
        chance = expit(damping * lead)
        weight = asked * damping * chance * (1 - chance)
        return weight, won - asked * chance + weight * lead

    def _effects(self, weight: Reals, response: Reals) -> Terms:
        weighted = self.design.T * weight
        cross = np.reshape([self._by_item(row) for row in weighted], (-1, self.size))
        precision = weighted @ self.design + np.eye(len(cross)) / _EFFECT_VARIANCE
        return Terms(cross, precision, response @ self.design)

    def _expand(
        self, asked: Reals, won: Reals, lead: Reals, damping: Reals | float = 1
    ) -> tuple[Likelihood, Terms]:
        weight, response = self._working(asked, won, lead, damping)
        links = csr_array((weight, (self.first, self.second)), shape=(self.size, self.size))
        likelihood = Likelihood.of(self._by_item(weight, 1), self._by_item(response), links)
        return likelihood, self._effects(weight, response)
