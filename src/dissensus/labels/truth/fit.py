"""What the models of the truth share: a fitted mixture, scored on ratings that it has not seen.

Each item is in one hidden state s, and given that its ratings y are taken as independent:

    P(s | ratings) ∝ P(s) · Π_j P(y_j | s, rater j) ^ β,    β = 1 / (1 + rho (n − 1))

Raters do err together, so n ratings are worth fewer independent ones. β is one over Kish's design
effect, with the correlation rho that best predicts held-out ratings. The counts behind each
P(y | s, rater) are of the rater's *other* items (zero-order collapsed variational Bayes, CVB0). So
nobody vouches for their own answer, and a rating can be held out, nearly, without a second fit.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dissensus.data.annotations import UNLABELLED, Annotations, Levels
from dissensus.data.answers import Floats, Positions

DAMPING = 0.3  # the share of a round's posterior that is kept, against oscillation

_CORRELATIONS = np.linspace(0, 0.8, 9) ** 2
_MOST_HELD_OUT = 200_000  # ratings × states; a larger sample moves no setting


@dataclass(frozen=True, eq=False)
class Fit:
    annotations: Annotations
    gold: Levels  # per item, or UNLABELLED
    log_prior: Floats  # per state
    evidence: Floats  # items × states: the log-likelihood of all the item's ratings
    log_likelihood: Callable[[Positions], Floats]  # of some ratings, as ratings × states
    naming: Floats | None = None  # states × labels: P(truth | state), unless states are labels
    correlation: float = 0.0

    def probabilities(self, items: Positions) -> Floats:
        """Items × labels, from the ratings alone."""
        sizes = self.annotations.item_sizes[items]
        return self._named(self._posterior(self.evidence[items], sizes))

    def held_out(self, ratings: Positions) -> Floats:
        """Ratings × labels: the probabilities for each rating's item, had it not been given."""
        return self._named(self._without(ratings, self.log_likelihood(ratings)))

    def calibrated(self) -> tuple[Self, float]:
        """With the best rho, and the mean log-probability that it gives a held-out rating."""
        ratings = held_out_sample(self.annotations, len(self.log_prior))
        own = self.log_likelihood(ratings)
        likelihood = np.exp(own)
        fits = [replace(self, correlation=float(each)) for each in _CORRELATIONS]
        scores = [mean_log(fit._without(ratings, own), likelihood) for fit in fits]
        return fits[int(np.argmax(scores))], max(scores)

    def gold_score(self) -> float:
        """The log-probability that the ratings give the known answers."""
        known = np.flatnonzero(self.gold != UNLABELLED)
        chances = self.probabilities(known)[np.arange(len(known)), self.gold[known]]
        return float(np.log(np.maximum(chances, 1e-4)).sum())

    def _without(self, ratings: Positions, own: Floats) -> Floats:
        items = self.annotations.item[ratings]
        return self._posterior(self.evidence[items] - own, self.annotations.item_sizes[items] - 1)

    def _posterior(self, evidence: Floats, sizes: Positions) -> Floats:
        design_effect = (1 + self.correlation * np.maximum(sizes - 1, 0)).astype(np.float32)
        return softmax(self.log_prior + evidence / design_effect[:, None])

    def _named(self, states: Floats) -> Floats:
        return states if self.naming is None else states @ self.naming


def checkable(annotations: Annotations) -> NDArray[np.bool_]:
    """Which items say anything about their raters: those rated twice, or with a known answer."""
    twice = annotations.item_sizes > 1
    return twice if annotations.gold is None else twice | (annotations.gold != UNLABELLED)


def held_out_sample(annotations: Annotations, states: int) -> Positions:
    """All the ratings, or as many as are needed to choose a setting."""
    ratings, most = len(annotations.level), _MOST_HELD_OUT // states
    if ratings <= most:
        return np.arange(ratings)
    return np.sort(np.random.default_rng(0).choice(ratings, most, replace=False))


def mean_log(posterior: Floats, likelihood: Floats) -> float:
    """The mean log-probability of ratings, from two arrays of ratings × states."""
    return float(np.log(np.einsum("ns,ns->n", posterior, likelihood)).mean(dtype=np.float64))


def best_concentration(score: Callable[[float], float], current: float, ratings: int) -> float:
    """One step toward the prior's weight, in imagined ratings, with the best held-out `score`.

    A log-normal hyperprior around 7 decides where the ratings are too few to.
    """
    choices = np.clip(current * np.array([0.5, 0.8, 1, 1.25, 2]), 1, 400)
    totals = [ratings * score(float(each)) - (np.log(each) - 2) ** 2 / 3 for each in choices]
    return float(choices[np.argmax(totals)])


def softmax(logits: Floats) -> Floats:
    """Along the rows of a matrix. No entry is quite zero, since subnormal floats are slow."""
    odds = np.array(logits.T, order="C")  # NumPy is slow to reduce a short last axis
    odds -= odds.max(axis=0)
    np.exp(np.maximum(odds, -40, out=odds), out=odds)
    odds /= odds.sum(axis=0)
    return np.ascontiguousarray(odds.T)
