"""A leaderboard for each category, drawn towards what the others predict as far as it is thin.

    s[c] = (1 + a[c]) s + e[c],    a[c] ~ N(0, 0.2²),    e[c] ~ N(0, spread² I),

where s is the whole. All the categories together say how large the spread is, and each may then
differ from that. Within one, an item may be an exception, as in `pooling`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import chdtrc, logsumexp, softmax

from dissensus import progress
from dissensus.ranking.estimates.likelihood import Likelihood, Reals
from dissensus.ranking.estimates.pooling import (
    SLAB,
    SPREADS,
    Factor,
    Pooled,
    Prediction,
    half_cauchy,
    root,
)

_STRETCH = 0.2  # the prior standard deviation of a
_SPREAD = 0.25  # the prior median of the spread, in log-odds
_OWN_SPREAD = 0.3  # how far the logarithm of one category's spread may be from the common one
_PASSES = 3


class Category(Protocol):
    @property
    def votes(self) -> Reals:
        """Per item."""

    def likelihood(self, strengths: Reals) -> Likelihood:
        """Around some strengths, in log-odds, for votes of unit variance."""


@dataclass(frozen=True, eq=False)
class Hierarchy:
    likelihoods: Sequence[Likelihood]
    pooled: Sequence[Pooled]
    whole: Reals
    spread: float

    @classmethod
    def of(
        cls, categories: Sequence[Category], start: Reals, prior: tuple[Reals, Reals]
    ) -> "Hierarchy":
        """`prior` is the mean and covariance of the whole."""
        precision = np.linalg.inv(prior[1])
        before, size = Likelihood(precision, precision @ prior[0]), len(start)
        strengths, slab = [start] * len(categories), np.full(size, 2 * SLAB)
        exceptions = [np.zeros(size, dtype=bool)] * len(categories)
        for _ in progress.track(range(_PASSES), "Pooling categories"):
            own = [one.likelihood(at) for one, at in zip(categories, strengths, strict=True)]
            usual = [_blurred(one, slab * odd) for one, odd in zip(own, exceptions, strict=True)]
            logs = _evidence(usual, before) + half_cauchy(_SPREAD)
            variance = softmax(logs) @ SPREADS**2
            apart = (np.log(SPREADS[:, None] / SPREADS) / _OWN_SPREAD) ** 2 / 2
            spreads = logsumexp(logs - apart, axis=1)
            blurred = [_blurred(one, np.full(size, variance)) for one in usual]
            whole, pooled = _sum([before, *blurred]), []
            for category, likelihood, part in zip(categories, own, blurred, strict=True):
                covariance = np.linalg.inv(whole.base - part.base)  # given the other categories
                mean = covariance @ (whole.score - part.score)
                factors = [
                    Factor(_STRETCH * (mean - mean.mean())[:, None]),
                    Factor(root(covariance), True),
                ]
                prediction = Prediction(mean, factors, spreads, slab, category.votes == 0)
                pooled.append(Pooled.of(likelihood, prediction))
            strengths = [one.mean.strengths for one in pooled]
            exceptions = [one.prediction.exceptions for one in pooled]
        return cls(own, pooled, whole.mode(), float(np.sqrt(variance)))

    def differences(self) -> tuple[Reals, Reals]:
        """Categories × items, how far each stands above its usual; and per item, a p-value.

        Cochran's Q tests each item's own votes against its opponents' strengths, so no prior makes
        the finding. A category that only spreads all the items further apart does not count.
        """
        weight = np.array([one.diagonal for one in self.likelihoods])
        centred, leads = self.whole - self.whole.mean(), []
        for likelihood, pooled in zip(self.likelihoods, self.pooled, strict=True):
            mean = pooled.mean.strengths
            lead = mean - (1 + _STRETCH * pooled.mean.numbers[0]) * centred
            unexplained = (likelihood.score - likelihood.times(mean)) / likelihood.diagonal.clip(
                1e-9
            )
            leads.append(lead - np.median(lead) + unexplained)
        above = leads - np.sum(weight * leads, axis=0) / weight.sum(axis=0).clip(1e-9)
        freedom = np.count_nonzero(weight > 1e-6, axis=0) - 1
        p_values = chdtrc(freedom.clip(1), np.sum(weight * above**2, axis=0))
        return above * np.sqrt(weight), np.where(freedom > 0, p_values, 1)


def _sum(likelihoods: Sequence[Likelihood]) -> Likelihood:
    return Likelihood(
        sum(one.base for one in likelihoods), np.sum([one.score for one in likelihoods], axis=0)
    )


def _blurred(likelihood: Likelihood, variances: Reals) -> Likelihood:
    """The likelihood of s, if the votes are about s plus independent deviations."""
    if not variances.any():
        return likelihood
    solved = np.linalg.solve(
        np.eye(len(variances)) + likelihood.base * variances,
        np.c_[likelihood.base, likelihood.score],
    )
    return Likelihood(solved[:, :-1], solved[:, -1])


def _evidence(likelihoods: Sequence[Likelihood], prior: Likelihood) -> Reals:
    """The log-likelihood of each of `SPREADS`, with the whole integrated out."""
    values, vectors = zip(*(np.linalg.eigh(one.base) for one in likelihoods), strict=True)
    information, directions = np.concatenate(values).clip(min=0), np.hstack(vectors)
    score = np.concatenate(
        [one.score @ each for one, each in zip(likelihoods, vectors, strict=True)]
    )
    logs = []
    for spread in SPREADS:
        kept = 1 / (1 + spread**2 * information)
        precision = prior.base + directions * (kept * information) @ directions.T
        total = prior.score + directions @ (kept * score)
        own = spread**2 * kept @ score**2 + np.log(kept).sum()
        logs.append(
            own + total @ np.linalg.solve(precision, total) - np.linalg.slogdet(precision)[1]
        )
    return np.asarray(np.divide(logs, 2))
