"""From the evidence about items' strengths to draws of them, whatever kind of vote it came from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, fdtrc, softmax, stdtr

from dissensus.data.answers import Positions
from dissensus.ranking.graphs import Mask

Reals = NDArray[np.float64]

_SPREADS = np.geomspace(0.01, 100, 120)  # of strengths, in units of one vote's noise
_PRIOR_VOTERS = 8  # at this many, an item's own dispersion counts as much as the common one
_DIVIDED = 1.3  # times the common variance


def totals(group: Positions, values: NDArray[np.number], groups: int = 0) -> Reals:
    """The sum of the values in each group."""
    return np.bincount(group, values, groups).astype(float, copy=False)


@dataclass(frozen=True, eq=False)
class Likelihood:
    """A log-likelihood `score @ s - s @ information @ s / 2` for votes of unit variance."""

    information: Reals
    score: Reals

    @cached_property
    def axes(self) -> tuple[Reals, Reals, Reals]:
        """The independent directions: their information, their scores, and themselves."""
        information, directions = np.linalg.eigh(self.information)
        seen = information > 1e-9 * max(information[-1], 1e-9)
        return information * seen, self.score @ directions * seen, directions

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.axes[0]))

    @property
    def explained(self) -> float:
        """The sum of squares that unshrunken strengths account for."""
        information, score, _ = self.axes
        return float(np.sum(score[information > 0] ** 2 / information[information > 0]))

    def spreads(self, noise: float) -> Reals:
        """The posterior over `_SPREADS`, from a half-Cauchy prior."""
        information, score, _ = self.axes
        precision = information + _SPREADS[:, None] ** -2
        fit = score**2 / noise / precision - np.log(precision * _SPREADS[:, None] ** 2)
        return np.asarray(softmax(fit.sum(axis=1) / 2 + np.log(_SPREADS / (1 + _SPREADS**2))))

    def mean(self, shrinkage: float) -> Reals:
        information, score, directions = self.axes
        return directions @ (score / (information + shrinkage))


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

    def divided(self, confidence: float) -> Mask:
        surprise = chdtrc(self.freedom.clip(min=1e-9), self.ratio * self.freedom)
        return np.asarray(
            (self.ratio > _DIVIDED) & (self.freedom > 0.5) & (surprise < 1 - confidence)
        )


@dataclass(frozen=True, eq=False)
class Evidence:
    likelihood: Likelihood
    if_equal: Likelihood  # for testing: around the peak of a lopsided record, it is too flat
    noise: float  # the variance of one vote
    freedom: float  # the degrees of freedom behind `noise`
    dispersion: Dispersion
    votes: Reals  # per item
    part: Positions  # per item: the same for those that a chain of voters connects

    @cached_property
    def unlinked(self) -> list[Positions]:
        """The groups of items that no chain of votes connects, if there are several."""
        several = np.flatnonzero(np.bincount(self.part) > 1)
        groups: list[Positions] = [np.flatnonzero(self.part == part) for part in several]
        return groups if len(groups) > 1 else []

    @property
    def p_value(self) -> float:
        """Of equal strengths, tested both for many small differences and for one large one."""
        likelihood = self.if_equal
        if self.freedom < 1 or not likelihood.rank:
            return 1.0
        inflation = self.dispersion.inflation
        # Satterthwaite's rule: unequal variances leave fewer degrees of freedom.
        directions = likelihood.rank * inflation.mean() ** 2 / np.mean(inflation**2)
        ratio = likelihood.explained / likelihood.rank / self.noise / inflation.mean()
        many = fdtrc(directions, self.freedom, ratio)
        variance = likelihood.information.diagonal() * self.noise * inflation.clip(min=1)
        largest = np.max(np.abs(likelihood.score) / np.sqrt(variance + 1e-9))
        return float(2 * min(many, 2 * len(variance) * stdtr(self.freedom, -largest), 0.5))

    def drift(self, normal: Reals) -> Reals:
        """Standard normal numbers by which each unlinked group moves as one; 0 for the rest."""
        drift = np.zeros_like(normal)
        for group in self.unlinked:
            drift[:, group] = normal[:, group].sum(axis=1, keepdims=True) / np.sqrt(len(group))
        return drift

    def draw(self, normal: Reals, rng: np.random.Generator) -> Reals:
        """Turn standard normal numbers, draws × items, into centred draws of the strengths."""
        count = len(normal)
        information, score, directions = self.likelihood.axes
        spread = rng.choice(_SPREADS, (count, 1), p=self.likelihood.spreads(self.noise))
        precision = information + spread**-2
        # Rotating the random numbers makes the draws independent of the choice of eigenvectors.
        deviation = normal @ directions / np.sqrt(precision) @ directions.T
        for group in self.unlinked:  # their levels are left to `drift`
            deviation[:, group] -= deviation[:, group].mean(axis=1, keepdims=True)
        deviation -= deviation.mean(axis=1, keepdims=True)
        freedom = max(round(self.freedom), 1)
        noise = self.noise * freedom / rng.chisquare(freedom, (count, 1))
        # An item's own dispersion is uncertain too, which adds what it adds to Student's t.
        inflation = self.dispersion.inflation * (
            1 + 2 / (self.dispersion.freedom + _PRIOR_VOTERS - 2)
        )
        draws = score / precision @ directions.T + deviation * np.sqrt(noise * inflation)
        return np.asarray(draws - draws.mean(axis=1, keepdims=True))
