"""The measures of accuracy and of distortion, as plain functions of arrays.

`agreed` holds what people really voted, `predicted` a model's hard answer for the same votes and
`chance` its probability. A figure that cannot be computed is NaN.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from dissensus.inference.accuracy import Flags, Floats, mean_by, mean_of_known
from dissensus.inference.protocol import Indices, Probabilities

CALIBRATION_BINS = 10
_Z = float(ndtri(0.975))
_ROUNDING = 1e-12


def log_loss(agreed: Flags, chance: Probabilities) -> float:
    """The mean surprise in nats. Misplaced certainty costs 36, as in scikit-learn."""
    chance = chance.astype(float)
    of_outcome = np.where(agreed, chance, 1 - chance)
    return mean_of_known(-np.log(of_outcome.clip(np.finfo(float).eps)))


def signed_bias(agreed: Flags, predicted: Flags) -> float:
    """Predicted minus real agreement: positive where a model makes people look more agreeable."""
    return mean_of_known(predicted.astype(float) - agreed)


@dataclass(frozen=True, eq=False)
class Calibration:
    """Votes in ten equal bands of probability. An empty band has NaN for both rates."""

    votes: Indices
    predicted: Floats
    observed: Floats

    @property
    def error(self) -> float:
        """The gap between the two rates, averaged over votes: the expected calibration error."""
        gaps = np.nan_to_num(abs(self.predicted - self.observed))
        return float(np.average(gaps, weights=self.votes))


def calibration(agreed: Flags, chance: Probabilities) -> Calibration:
    band = np.searchsorted(np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1], chance)
    rates = (mean_by(band, values, CALIBRATION_BINS) for values in (chance, agreed))
    return Calibration(np.bincount(band, minlength=CALIBRATION_BINS), *rates)


@dataclass(frozen=True, eq=False)
class Approval:
    """For each statement: its counted votes, and its approval rate according to a model."""

    votes: Indices
    observed: Floats
    inferred: Floats

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """Wilson's 95% interval around the observed rate."""
        votes, rate = np.where(self.votes > 0, self.votes, np.nan), self.observed
        centre = votes * rate + _Z**2 / 2
        reach = _Z * np.sqrt(votes * rate * (1 - rate) + _Z**2 / 4)
        return (centre - reach) / (votes + _Z**2), (centre + reach) / (votes + _Z**2)

    @property
    def miss(self) -> Floats:
        """How far outside the interval the inferred rate lies: 0 inside, NaN without votes."""
        low, high = self.interval
        outside = np.maximum(low - self.inferred, self.inferred - high)
        return np.where(outside < _ROUNDING, 0, outside)

    @property
    def hits(self) -> Floats:
        """1 for a hit, 0 for a miss. Their mean is the Approval Rate Hit Ratio."""
        return 1 - np.sign(self.miss)


def largest_group_gaps(
    agreed: Flags, predicted: Flags, group: Indices, statement: Indices, statements: int
) -> Floats:
    """For each statement, the largest gap of any group between predicted and real approval.

    Their mean is the Consensus Distortion. Votes whose `group` is negative do not count.

    >>> agreed = np.array([True, True, False, False])  # two groups, opposed on one statement
    >>> halves = np.array([True, False, True, False])
    >>> largest_group_gaps(agreed, halves, np.array([0, 0, 1, 1]), np.zeros(4, int), 1).tolist()
    [0.5]
    """
    counts, groups = group >= 0, int(group.max(initial=0)) + 1
    cell = group[counts].astype(np.intp) * statements + statement[counts]
    error = (predicted.astype(float) - agreed)[counts]
    gaps = abs(mean_by(cell, error, groups * statements)).reshape(groups, statements)
    return np.asarray(np.fmax.reduce(gaps))


def equalized_odds_ratio(agreed: Flags, predicted: Flags, group: Indices) -> float:
    """The lowest group's rate over the highest's, for true or for false positives: the smaller.

    A group with no real agrees has no true positive rate, and likewise for disagrees.
    """
    ratios = []
    for outcome in (True, False):
        among = (agreed == outcome) & (group >= 0)
        rates = mean_by(group[among], predicted[among], 0)
        rates = rates[~np.isnan(rates)]
        if len(rates) > 1:
            ratios.append(rates.min() / rates.max() if rates.max() else 1)
    return float(min(ratios, default=np.nan))


def best_threshold(agreed: Flags, chance: Probabilities) -> float:
    """The least probability to count as agreement that gives the best balanced accuracy."""
    levels, level = np.unique(chance, return_inverse=True)
    worth = np.where(agreed, 1 / max(agreed.sum(), 1), -1 / max((~agreed).sum(), 1))
    gain = np.cumsum(np.bincount(level, worth)[::-1])[::-1]
    return float(levels[np.argmax(gain)])
