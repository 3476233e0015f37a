"""How a group differs on a statement, beyond what its members' positions explain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dissensus.data.votes import NONE, Grouping
from dissensus.inference.propagation.priors import related_variances
from dissensus.inference.propagation.probit import Floats, Slope
from dissensus.inference.protocol import Indices

_FEWEST_MEMBERS = 5
_MOST_GROUPS = 40
_MOST_EFFECTS = 40  # per statement; the time of a fit grows with their square
_LEAST_LEFT = 0.2  # of the information on an effect, where the factors take up the rest
_LEAST_EVIDENCE = 0.5  # a log Bayes factor
_USUAL_VARIANCES = (np.geomspace(0.03, 1.5, 12) ** 2).astype(np.float32)
_EXCEPTION_RATE, _EXCEPTION_VARIANCE = 0.005, 1.0


def main_groups(grouping: Grouping) -> Grouping:
    """Keep the groups that are large enough to learn about; a postcode may have thousands.

    >>> main_groups(Grouping.from_labels(["a"] + 9 * ["b"])).names
    ('b',)
    """
    sizes = grouping.sizes
    largest = np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]
    kept = np.sort(largest[sizes[largest] >= _FEWEST_MEMBERS])
    position = np.full(len(sizes) + 1, NONE)
    position[kept] = np.arange(len(kept))
    return Grouping(tuple(grouping.names[group] for group in kept), position[grouping.group])


def indicators(grouping: Grouping) -> Floats:
    """A column of ones and zeros for each group."""
    return np.equal.outer(grouping.group, np.arange(len(grouping.names))).astype(np.float32)


class Residuals(NamedTuple):
    """What each cell says against the fit to all the others."""

    participant: Indices
    column: Indices
    slope: Slope
    regressors: Floats  # of each participant
    covariance: Floats  # of each column's coefficients

    def by_group(self, grouping: Grouping) -> tuple[Slope, Floats]:
        """What the cells say of an effect that the fit lacks, by column and group.

        Also gives the share of such an effect that the fit would leave unexplained.
        """
        width, columns = len(grouping.names) + 1, len(self.covariance)
        slot = self.column * width + (grouping.group - NONE).take(self.participant)
        score, information, squares = (
            np.bincount(slot, part, columns * width).astype("f").reshape(-1, width)[:, 1:]
            for part in (*self.slope, self.slope.information**2)
        )
        # A column's own coefficients take up part of an effect that several cells share.
        centres = indicators(grouping).T @ self.regressors / grouping.sizes.clip(1)[:, None]
        outer = np.einsum("ga,gb->abg", centres, centres).astype("f").reshape(-1, width - 1)
        taken = (information**2 - squares) * (self.covariance.reshape(columns, -1) @ outer)
        left = (1 - taken / information.clip(1e-9)).clip(_LEAST_LEFT, 1)
        return Slope(score, information * left), left


class Shrinkage(NamedTuple):
    """The normal priors that stand in for the effects' mixture prior."""

    variance: Floats  # by column and group
    evidence: float  # the log Bayes factor against there being no effects


def shrinkage(effects: Slope) -> Shrinkage:
    """Learn the prior of one grouping's effects, from the likelihood of each at zero.

    Most of a group's effects share a variance, which is integrated out. A few are exceptions with
    a wide prior, so a group that parts from the rest on one statement alone is not averaged away.
    """
    squares, information = effects.score**2, effects.information

    def log_likelihood(variance: Floats | float) -> Floats:
        gain = 1 + information * variance
        return np.asarray((squares * variance / gain - np.log(gain)) / 2)

    exceptional = log_likelihood(_EXCEPTION_VARIANCE) + float(np.log(_EXCEPTION_RATE))

    def mixture(variance: Floats | float) -> tuple[Floats, Floats]:
        """The log likelihood, and the probability of an exception."""
        usual = log_likelihood(variance) + float(np.log1p(-_EXCEPTION_RATE))
        both = np.maximum(usual, exceptional) + np.log1p(np.exp(-np.abs(usual - exceptional)))
        return both, np.exp(exceptional - both)

    curves = np.array([mixture(one)[0].sum(axis=0, dtype=float) for one in _USUAL_VARIANCES])
    weights, evidence = related_variances(_USUAL_VARIANCES, curves)
    usual = (_USUAL_VARIANCES @ weights).astype(np.float32)
    _, exception = mixture(usual)
    # The normal prior that gives the same posterior mean as the mixture does.
    narrow, wide = (1 / (1 / variance + information) for variance in (usual, _EXCEPTION_VARIANCE))
    kept = (1 - exception) * narrow / usual + exception * wide / _EXCEPTION_VARIANCE
    return Shrinkage((narrow + exception * (wide - narrow)) / kept, evidence)


def missed_effects(residuals: Residuals, grouping: Grouping) -> tuple[Floats, Floats]:
    """The mean and variance of what effects would add to the groups' leanings, by column."""
    effects, left = residuals.by_group(grouping)
    variance = 1 / (1 / shrinkage(effects).variance + effects.information)
    return left * variance * effects.score, left**2 * variance


def with_effects(groupings: Sequence[Grouping], residuals: Residuals) -> list[Grouping]:
    """The groupings whose effects the votes call for most, as far as there is room."""
    evidence = np.array([shrinkage(residuals.by_group(one)[0]).evidence for one in groupings])
    chosen, room = [], _MOST_EFFECTS
    for at in np.argsort(-evidence, kind="stable"):
        if evidence[at] > _LEAST_EVIDENCE and len(groupings[at].names) <= room:
            chosen.append(groupings[at])
            room -= len(groupings[at].names)
    return chosen
