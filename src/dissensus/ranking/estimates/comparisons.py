"""Pairwise answers: Bradley-Terry strengths, in which one voter's answers count as correlated."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from dissensus.data.answers import Comparisons
from dissensus.ranking.estimates.strengths import Dispersion, Evidence, Likelihood, Reals, totals
from dissensus.ranking.graphs import linked_parts

_LEAST_CORRELATION = 0.02  # so that no voter counts for more than fifty on one item
_MOST_STEPS = 100
_MOST_BLUR = 1  # a larger variance and a larger lead would feed each other without end


def comparison_evidence(answers: Comparisons, weights: Reals, size: int) -> Evidence:
    """Fit once to learn how alike a voter's answers on one item are, then discount them by it."""
    log = _Log(answers, weights, size)
    weight = weights[answers.voter]
    noise = max(1 - float(np.average(answers.outcome == 0, weights=weight)), 0.05)
    likelihood, strengths = log.fit(weight, noise, np.zeros(size))
    discount, correlation = np.ones(len(weight)), 0.0
    if log.repeats.max() > 1:
        correlation = log.correlation(strengths)
        # The harmonic mean: meeting an item that is shown all the time still informs a rare one.
        repeats = 2 / (1 / log.repeats[log.cell]).sum(axis=0)
        discount = 1 / (1 + correlation * (repeats - 1))
        likelihood, strengths = log.fit(weight * discount, noise, strengths)
    dispersion, found = log.dispersion(strengths, discount, correlation)
    freedom = log.weight.sum() - weights[np.unique(answers.voter)].sum() - likelihood.rank
    votes = totals(log.item, log.weight * log.repeats, size)
    if_equal = log.around_equality(weight * discount)
    part = linked_parts(if_equal.information != 0)
    return Evidence(
        likelihood, if_equal, max(noise, found), float(freedom), dispersion, votes, part
    )


class _Log:
    """Answers grouped by pair, and by cell: one voter on one item."""

    def __init__(self, answers: Comparisons, weights: Reals, size: int) -> None:
        self.size, self.won = size, (answers.outcome + 1) / 2
        self.sides = np.stack([answers.first, answers.second]).astype(np.int64)
        pairs, self.pair = np.unique(self.sides[0] * size + self.sides[1], return_inverse=True)
        self.first, self.second = np.divmod(pairs, size)
        cells, cell, self.repeats = np.unique(
            answers.voter.astype(np.int64) * size + self.sides,
            return_inverse=True,
            return_counts=True,
        )
        self.cell = cell.reshape(self.sides.shape)
        self.item, self.weight = cells % size, weights[cells // size]

    def per_cell(self, column: Reals, second_sign: int = 1) -> Reals:
        return totals(self.cell.ravel(), np.r_[column, second_sign * column])

    def residuals(self, strengths: Reals) -> tuple[Reals, Reals]:
        chance = expit(strengths[self.first] - strengths[self.second])[self.pair]
        return self.won - chance, chance * (1 - chance)

    def correlation(self, strengths: Reals) -> float:
        """Between two answers of one voter on one item: the estimate plus its standard error."""
        residual, _ = self.residuals(strengths)
        repeats, answers = self.repeats, totals(self.item, self.repeats)[self.item]
        products = (self.per_cell(residual, -1) ** 2 - self.per_cell(residual**2)) / repeats
        # The fit has absorbed a voter's taste in proportion to their share of an item's answers.
        pairs = self.weight @ ((repeats - 1) * (1 - repeats / answers))
        if pairs < 1:
            return 1.0
        absorbed = self.weight @ ((repeats - 1) / answers)
        estimate = (self.weight @ products / (np.mean(residual**2) + 1e-9) + absorbed) / pairs
        error = np.sqrt(2 * self.weight @ (1 - 1 / repeats)) / pairs
        return float(np.clip(estimate + error, _LEAST_CORRELATION, 1))

    def dispersion(
        self, strengths: Reals, discount: Reals, alike: float
    ) -> tuple[Dispersion, float]:
        """How hard voters pull each item, against what the model expects; and the common ratio."""
        residual, variance = self.residuals(strengths)
        squares = self.weight * self.per_cell(discount * residual, -1) ** 2
        counted = self.per_cell(discount * variance)
        expected = (1 - alike) * self.per_cell(discount**2 * variance)
        expected += alike * self.per_cell(discount * np.sqrt(variance)) ** 2
        information = self._per_item(self.weight * counted)
        design = self._per_item(self.weight * expected) / information
        expected *= self.weight * (1 - counted / information[self.item]).clip(min=0)
        # Voters who weigh unequally tell less about the dispersion than their number suggests.
        equal = (self._per_item(expected) / self._per_item(expected**2 / self.weight))[self.item]
        dispersion = Dispersion.of(self.item, squares * equal, expected * equal, self.size)
        # A lopsided record has little dispersion by nature, which must not narrow its interval.
        dispersion = replace(dispersion, ratio=dispersion.ratio.clip(min=1), design=design)
        return dispersion, squares.sum() / expected.sum() if expected.sum() > 1e-9 else 0

    def _per_item(self, column: Reals) -> Reals:
        return totals(self.item, column, self.size).clip(min=1e-12)

    def fit(self, weight: Reals, noise: float, strengths: Reals) -> tuple[Likelihood, Reals]:
        """Newton's method, under a prior whose width is learnt on the way by MacKay's rule."""
        asked, won = totals(self.pair, weight), totals(self.pair, weight * self.won)
        # After Firth, about one imagined tie per item: it keeps an unbeaten item's strength finite.
        met = totals(np.r_[self.first, self.second], np.r_[asked, asked], self.size)
        imagined = asked * (1 / met[self.first] + 1 / met[self.second]) / 2
        asked, won = asked + imagined, won + imagined / 2
        shrinkage, variance = noise, np.zeros(self.size)
        for steps in range(_MOST_STEPS):
            around = self._expand(asked, won, strengths, variance)
            precision = around.information + shrinkage * np.eye(self.size)
            step = np.linalg.solve(precision, around.score) - strengths
            strengths = strengths + step / max(1, np.abs(step).max() / 2)
            if steps and np.abs(step).max() < 0.01:
                break
            learnt = np.sum(1 - shrinkage / precision.diagonal())
            shrinkage = float(noise * (learnt + 1) / (strengths @ strengths + 1))
            variance = (noise / (around.information.diagonal() + shrinkage)).clip(max=_MOST_BLUR)
        return around, strengths

    def around_equality(self, weight: Reals) -> Likelihood:
        nothing = np.zeros(self.size)
        asked, won = totals(self.pair, weight), totals(self.pair, weight * self.won)
        return self._expand(asked, won, nothing, nothing)

    def _expand(self, asked: Reals, won: Reals, strengths: Reals, variance: Reals) -> Likelihood:
        """Averaged over the strengths' uncertainty; at their mode, thin evidence looks too firm."""
        blur = 1 / np.sqrt(1 + np.pi / 8 * (variance[self.first] + variance[self.second]))
        chance = expit(blur * (strengths[self.first] - strengths[self.second]))
        information = np.zeros((self.size, self.size))
        information[self.first, self.second] = -asked * blur * chance * (1 - chance)
        information += information.T
        np.fill_diagonal(information, -information.sum(axis=1))
        surplus = won - asked * chance
        slope = totals(self.first, surplus, self.size)
        slope -= totals(self.second, surplus, self.size)
        return Likelihood(information, slope + information @ strengths)
