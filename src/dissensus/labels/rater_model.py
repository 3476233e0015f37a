"""How raters answer: a partial credit model (Muraki, 1992) with a learned spread of items.

Each item lies at an unknown point of a scale. At a point, a rater gives label k with probability
proportional to exp(leaning[k] + discernment × cue[point, k]). The leaning is how readily they
give the label, and a rater who answers at random has no discernment. Items are integrated out
over a grid, so a few ratings per item do not overfit, and a round of EM is two sparse products.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from dissensus import progress
from dissensus.data.annotations import Annotations
from dissensus.data.answers import Floats, Positions
from dissensus.threads import in_threads, spans

Indicators: TypeAlias = "sparse.csr_array[np.float32]"

_REACH = 2.5  # of the grid, in standard deviations of the first guess at the items' spread
_IMAGINED_ITEMS = 5  # keep a small file's spread of items near that guess
_IMAGINED_RATERS = 5  # likewise for the raters, around the two figures below
_TYPICAL_DISCERNMENT = 1.5
_RATER_VARIANCE = 1.0
_CUE_VARIANCE = 0.01
_ITEMS_AT_ONCE = 16_384
_LONGEST_STRIDE = 10
_MOST_ROUNDS = 500
_GAIN_PER_RATING = 1e-6  # in log-likelihood; a round that gains less is the last
_GAIN_PER_RATER = 1e-4  # raters with a rating or two each keep drifting, to no purpose


@dataclass(frozen=True, eq=False)
class RaterModel:
    points: Floats
    spread: Floats  # the share of items at each point
    posterior: Floats  # points × items: where each item lies, given its ratings
    chances: Floats  # points × raters × labels
    converged: bool


def fit_raters(annotations: Annotations) -> RaterModel:
    """Fit the model by EM. Raters are drawn toward their mean, as far as their spread warrants."""
    blocks = _indicators(annotations)
    points = _grid(annotations)
    guess = np.exp(-(points**2) / 2) / np.exp(-(points**2) / 2).sum()
    raters = _Raters.alike(annotations, points)
    unrated = np.count_nonzero(~annotations.rated)
    tolerance = max(_GAIN_PER_RATING * len(annotations.level), _GAIN_PER_RATER * len(raters.active))
    spread, previous, stride = guess, -np.inf, 1.0
    for _ in progress.track(iter(range(_MOST_ROUNDS)), "Fitting the raters"):
        chances = raters.chances()
        evidence = np.log(chances, dtype=np.float32).reshape(len(points), -1).T.copy()
        located = in_threads(partial(_locate, evidence, spread), blocks)
        likelihood = sum(block.likelihood for block in located)
        if converged := abs(likelihood - previous) < tolerance:
            break
        # EM moves the spread slowly, so its step is stretched for as long as that pays.
        stride = min(1.3 * stride, _LONGEST_STRIDE) if likelihood > previous else 1.0
        previous = likelihood
        found = sum(block.items for block in located) - unrated * spread + _IMAGINED_ITEMS * guess
        spread = spread * np.clip(found / found.sum() / spread, 0.1, 10) ** stride
        spread = np.maximum(spread / spread.sum(), 1e-12)
        counts = np.sum([block.counts for block in located], axis=0)
        raters.improve(counts.reshape(chances.shape), chances)
    posterior = np.hstack([block.posterior for block in located])
    return RaterModel(points, spread, posterior, chances, converged)


def _indicators(annotations: Annotations) -> list[Indicators]:
    """Items × (rater, label), with a one for each rating, in blocks that stay in the cache."""
    width = len(annotations.labels)
    starts = np.r_[0, np.cumsum(annotations.item_counts.sum(axis=1))].astype(np.int32)
    columns = (annotations.rater * width + annotations.level).astype(np.int32)
    shape = len(annotations.items), len(annotations.raters) * width
    whole = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=shape)
    return [whole[span] for span in spans(shape[0], max(_ITEMS_AT_ONCE, shape[1]))]


def _grid(annotations: Annotations) -> Floats:
    """As fine as the ratings can resolve, which grows with their number per item."""
    ratings = annotations.item_counts.sum(axis=1)
    information = ratings @ ratings / ratings.sum() * np.sqrt(len(annotations.labels) - 1)
    half = int(np.clip(2 * np.sqrt(information), 4, 40))
    return np.linspace(-_REACH, _REACH, 2 * half + 1)


class _Located(NamedTuple):
    """Where a block's items lie. Every array has a row for each point."""

    posterior: Floats
    items: Floats  # expected at each point
    counts: Floats  # expected ratings of each (rater, label)
    likelihood: float  # as a logarithm


def _locate(evidence: Floats, spread: Floats, ratings: Indicators) -> _Located:
    # Points come first, so that sums over the few of them run along the many items.
    weights = np.ascontiguousarray((ratings @ evidence).T)
    weights += np.log(spread, dtype=np.float32)[:, None]
    peak = weights.max(axis=0)
    weights -= peak
    np.exp(np.maximum(weights, -60, out=weights), out=weights)  # subnormal floats are slow
    total = weights.sum(axis=0)
    weights /= total
    likelihood = float((peak + np.log(total)).sum(dtype=np.float64))
    return _Located(weights, weights.sum(axis=1), weights @ ratings, likelihood)


@dataclass(eq=False)
class _Raters:
    """What is being fitted. A rater's traits are a leaning per label and, last, discernment."""

    traits: Floats  # raters × (labels + 1)
    active: Positions
    mean: Floats
    variance: Floats
    cues: Floats  # points × labels
    straight_cues: Floats  # the textbook model's: point × label, both centred

    @classmethod
    def alike(cls, annotations: Annotations, points: Floats) -> "_Raters":
        width = len(annotations.labels)
        cues = np.outer(points, np.linspace(-0.5, 0.5, width) * np.sqrt(width - 1))
        leaning = np.log(annotations.rater_counts.sum(axis=0) + 1)
        mean = np.r_[leaning - leaning.mean(), _TYPICAL_DISCERNMENT]
        traits = np.tile(mean, (len(annotations.raters), 1))
        variance = np.full(width + 1, _RATER_VARIANCE)
        return cls(traits, annotations.active_raters, mean, variance, cues, cues)

    @property
    def discernment(self) -> Floats:
        return self.traits[:, -1]

    def chances(self) -> Floats:
        logits = self.traits[:, :-1] + self.discernment[:, None] * self.cues[:, None, :]
        odds = np.exp(np.clip(logits, -30, 30))
        return np.asarray(odds / np.einsum("grk->gr", odds)[:, :, None])

    def improve(self, counts: Floats, chances: Floats) -> None:
        """One Newton step toward expected `counts`, which are points × raters × labels."""
        asked = np.einsum("grk->gr", counts)[:, :, None]
        self._improve_traits(counts, chances, asked)
        if self.cues.shape[1] > 2:  # with two labels, the spread of items does the same job
            self._improve_cues(counts, self.chances(), asked)

    def _improve_traits(self, counts: Floats, chances: Floats, asked: Floats) -> None:
        expected, cues = asked * chances, self.cues[:, None, :]
        offsets = cues - np.einsum("grk,gk->gr", chances, self.cues)[:, :, None]
        surprise, weighted = counts - expected, expected * offsets
        slope = np.c_[surprise.sum(axis=0), np.einsum("grk,gk->r", surprise, self.cues)]
        raters, size = self.traits.shape
        curvature = np.zeros((raters, size, size))
        curvature[:, :-1, :-1] = -expected.transpose(1, 2, 0) @ chances.transpose(1, 0, 2)
        curvature[:, -1, :-1] = curvature[:, :-1, -1] = weighted.sum(axis=0)
        diagonal = np.c_[expected.sum(axis=0), np.einsum("grk,grk->r", weighted, offsets)]
        curvature[:, range(size), range(size)] += diagonal + 1 / self.variance
        covariance = np.linalg.inv(curvature)
        step = np.einsum(
            "rij,rj->ri", covariance, slope - (self.traits - self.mean) / self.variance
        )
        self.traits = self.traits + _damped(step)
        self._pool(np.diagonal(covariance, axis1=1, axis2=2))

    def _pool(self, uncertainty: Floats) -> None:
        """Re-estimate the mean and the variance of the traits among raters (empirical Bayes)."""
        traits = self.traits[self.active]
        everyone = len(traits) + _IMAGINED_RATERS
        imagined = np.r_[np.zeros(len(self.mean) - 1), _TYPICAL_DISCERNMENT]
        self.mean = (traits.sum(axis=0) + _IMAGINED_RATERS * imagined) / everyone
        scatter = ((traits - self.mean) ** 2 + uncertainty[self.active]).sum(axis=0)
        self.variance = (scatter + _IMAGINED_RATERS * _RATER_VARIANCE) / everyone

    def _improve_cues(self, counts: Floats, chances: Floats, asked: Floats) -> None:
        """Let the cues bend, since raters who slip do not always slip to the next label."""
        expected = asked * chances
        slope = np.einsum("grk,r->gk", counts - expected, self.discernment)
        # Leaving out the covariance between labels overstates the curvature, which is safe.
        curvature = np.einsum("grk,r->gk", expected, self.discernment**2)
        pull = (self.cues - self.straight_cues) / _CUE_VARIANCE
        self.cues = self.cues + _damped((slope - pull) / (curvature + 1 / _CUE_VARIANCE))


def _damped(step: Floats) -> Floats:
    """Far from the optimum a full Newton step overshoots, so no row moves by more than one."""
    return np.asarray(step / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1))
