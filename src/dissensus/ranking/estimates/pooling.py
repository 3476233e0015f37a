"""Strengths drawn towards a prediction, as far as the votes show that it can be trusted.

    s = mean + Σ F z + e,    z ~ N(0, I),    e[i] ~ N(0, spread² + slab[i] if i is an exception).

The factors F are what is unsure about the prediction. The spread is integrated out on a grid. An
exception is an item that the prediction gets wrong: those that probably are one are taken for one,
and the chance of one more is averaged over, which is a rank-one update for each item.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.ranking.estimates.likelihood import MOST_DENSE, Likelihood, Reals, antithetic
from dissensus.ranking.estimates.sample import AnySample
from dissensus.ranking.graphs import Mask

SPREADS = np.geomspace(0.01, 4, 48)  # in log-odds
SLAB = 0.5**2  # about 90 rating points

_EXCEPTION_ODDS = 0.02
_MOST_EXCEPTIONS = 10


def check_size(size: int, option: str) -> None:
    if size > MOST_DENSE:
        cause = f"{size:,} items are more than the limit of {MOST_DENSE:,} for ", Option(option)
        raise InputError(cause, ("Choose some of the rows with ", Option("where")))


def half_cauchy(scale: float) -> Reals:
    """A log prior on `SPREADS`."""
    return np.log(SPREADS / (1 + (SPREADS / scale) ** 2))


def root(covariance: Reals) -> Reals:
    """The symmetric square root, so that reordering the items only reorders the draws."""
    values, vectors = np.linalg.eigh(covariance)
    return np.asarray(vectors * np.sqrt(values.clip(min=0)) @ vectors.T)


class Factor(NamedTuple):
    loadings: Reals  # items × normal numbers
    per_item: bool = False  # whether there is one number for each item
    error: Reals | float = 0  # what it adds to the strengths as the votes measure them


@dataclass(frozen=True, eq=False)
class Prediction:
    mean: Reals
    factors: Sequence[Factor]
    spreads: Reals  # the log prior of each of `SPREADS`
    slab: Reals
    exceptions: Mask


class Drawn(NamedTuple):
    """Draws, a row each; or means."""

    strengths: Reals
    deviations: Reals  # e
    numbers: list[Reals]  # z, for each factor


class Pooled:
    """The posterior. `likelihood` is dense, and of votes whose weights give them unit variance."""

    def __init__(self, likelihood: Likelihood, prediction: Prediction) -> None:
        self.prediction = prediction
        information, directions = np.linalg.eigh(likelihood.base)
        seen = information > 1e-9 * max(information[-1], 1)
        self._seen, scale = directions[:, seen], np.sqrt(information[seen])
        self._measured = [factor.loadings + factor.error for factor in prediction.factors]
        self._known = prediction.slab * prediction.exceptions
        # The votes as `design @ s` plus standard normal noise, turned so that the prior's share of
        # their covariance is diagonal at every spread.
        design = (self._seen * scale).T
        loadings = design @ np.hstack(self._measured)
        fixed = np.eye(len(scale)) + loadings @ loadings.T + design * self._known @ design.T
        whitening = np.linalg.inv(np.linalg.cholesky(fixed))
        values, vectors = np.linalg.eigh((turned := whitening @ design) @ turned.T)
        self._turn, self._design = vectors.T @ whitening, vectors.T @ turned
        observed = likelihood.score @ self._seen / scale - design @ prediction.mean
        self._observed = self._turn @ observed
        self._weights = 1 / (1 + SPREADS[:, None] ** 2 * values.clip(min=0))
        self._pull = self._weights * self._observed @ self._design  # spreads × items
        slab = prediction.slab * ~prediction.exceptions
        self._gain = slab / (1 + slab * (self._weights @ self._design**2))
        usual = (np.log(self._weights).sum(axis=1) - self._weights @ self._observed**2) / 2
        with np.errstate(divide="ignore"):
            odds = np.log(_EXCEPTION_ODDS**2 * self._gain / prediction.slab) / 2
        odds += self._gain * self._pull**2 / 2
        # Spreads × which further item is an exception, the last column being none.
        self._logs = (usual + prediction.spreads)[:, None] + np.c_[odds, np.zeros(len(SPREADS))]
        self._chances = np.exp(self._logs - logsumexp(self._logs))

    @classmethod
    def of(cls, likelihood: Likelihood, prediction: Prediction) -> "Pooled":
        """With every item that probably is an exception taken for one."""
        pooled = cls(likelihood, prediction)
        for _ in range(_MOST_EXCEPTIONS):
            found = pooled._chances[:, :-1].sum(axis=0)
            if found.max() < 0.5:
                break
            exceptions = pooled.prediction.exceptions | (found == found.max())
            pooled = cls(likelihood, replace(prediction, exceptions=exceptions))
        return pooled

    @property
    def spread(self) -> float:
        return float(np.sqrt(self._chances.sum(axis=1) @ SPREADS**2))

    @cached_property
    def mean(self) -> Drawn:
        extra = self._chances[:, :-1] * self._gain * self._pull
        pull = self._chances.sum(axis=1)[:, None] * self._pull
        pull -= extra @ self._design.T * self._weights @ self._design
        return self._moved(pull.sum(axis=0), SPREADS**2 @ pull + extra.sum(axis=0))

    def draw(self, sample: AnySample, count: int, rng: np.random.Generator) -> Drawn:
        """By Matheron's rule: draw the prior and its votes, then correct for the real votes."""
        size, each, factors = sample.size, np.arange(count), self.prediction.factors
        by_place = np.r_[np.argsort(sample.place), size]
        levels = np.repeat((rng.permutation(half := -(-count // 2)) + 0.5) / half, 2)[:count]
        drawn = np.searchsorted(np.cumsum(self._chances[:, by_place]), levels)
        spread, extra = drawn // (size + 1), by_place[drawn % (size + 1)]
        has, extra, squared = extra < size, extra % size, SPREADS[spread, None] ** 2
        variance = squared + self._known
        variance[each, extra] += has * self.prediction.slab[extra]
        deviations = sample.normals(count, rng) * np.sqrt(variance)
        numbers = [
            sample.normals(count, rng) if one.per_item else _antithetic(count, one, rng)
            for one in factors
        ]
        measured = deviations + sum(z @ f.T for z, f in zip(numbers, self._measured, strict=True))
        noise = sample.normals(count, rng) @ self._seen @ self._turn.T
        missed = (self._observed - measured @ self._design.T - noise) * self._weights[spread]
        column = self._design.T[extra]
        own = has * self._gain[spread, extra] * np.sum(missed * column, axis=1)
        pull = (missed - own[:, None] * column * self._weights[spread]) @ self._design
        deviations += squared * pull
        deviations[each, extra] += own
        return self._moved(pull, deviations, numbers)

    def _moved(self, pull: Reals, deviations: Reals, start: Sequence[Reals] = ()) -> Drawn:
        numbers = [pull @ measured for measured in self._measured]
        numbers = [z + z0 for z, z0 in zip(numbers, start, strict=True)] if start else numbers
        deviations = deviations + self._known * pull
        strengths = self.prediction.mean + deviations
        for z, factor in zip(numbers, self.prediction.factors, strict=True):
            strengths = strengths + z @ factor.loadings.T
        return Drawn(strengths, deviations, numbers)


def _antithetic(count: int, factor: Factor, rng: np.random.Generator) -> Reals:
    return antithetic(rng.standard_normal((-(-count // 2), factor.loadings.shape[1])), count)
