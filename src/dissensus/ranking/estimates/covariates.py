"""What may sway a comparison apart from the two items, such as which of them stood first."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, ndtri

from dissensus.data.answers import Comparisons
from dissensus.ranking.estimates.likelihood import Reals
from dissensus.ranking.estimates.sample import Sample
from dissensus.ranking.estimates.strengths import Evidence, Posterior

SIDE = "side"

_CONFOUNDED = 20  # times the variance that the effect would have if the strengths were known
_VAGUE = 0.2  # a standard deviation in log-odds: about 10 points either way


@dataclass(frozen=True, eq=False)
class Covariates:
    """The design matrix: answers × covariates, each about 1 in size and in favour of the first.

    A covariate changes sign when the two items trade places. The side is the column of ones.
    """

    names: tuple[str, ...]
    values: Reals

    @classmethod
    def of(cls, sample: Sample[Comparisons]) -> "Covariates":
        count = len(sample.rows.voter)
        columns = {SIDE: np.ones(count)} if has_sides(sample) else {}
        return cls(tuple(columns), np.reshape(list(columns.values()), (-1, count)).T)


def has_sides(sample: Sample[Comparisons]) -> bool:
    """Whether the log says which item stood first, rather than putting the winner there.

    It does the latter if the second never wins, though no one order of the items was listed.
    """
    rows, size = sample.rows, sample.size
    if not sample.preferences.sided or not len(rows.voter):
        return False
    if (rows.outcome < 0).any():
        return True
    won = rows.outcome > 0
    beats = csr_array((np.ones(won.sum()), (rows.first[won], rows.second[won])), (size, size))
    return bool(connected_components(beats, connection="strong")[0] == size)


@dataclass(frozen=True, slots=True)
class SideBias:
    """How far the side that an item stood on sways a comparison. The estimates leave it out.

    Attributes:
        estimate: The share that the first side would win between equal items, a tie counting
            half, so that 0.5 is no bias. It and its bounds are `None` unless it is `separable`.
        low: Its lower bound.
        high: Its upper bound.
        favoured: The side that is favoured beyond doubt, if either is.
        separable: Whether the log can tell it from merit. It cannot if, say, one item always
            stood first, and then nothing is claimed that a favoured side could explain.
        observed: The share of all comparisons that the first side won.
    """

    estimate: float | None
    low: float | None
    high: float | None
    favoured: Literal["first", "second"] | None
    separable: bool
    observed: float

    @classmethod
    def of(
        cls, sample: Sample[Comparisons], evidence: Evidence, found: Posterior, confidence: float
    ) -> "SideBias":
        """The side is the first covariate."""
        weight = (sample.count * sample.say)[sample.rows.voter]
        observed = round(float(np.average(sample.rows.outcome + 1, weights=weight)) / 2, 4)
        mean, error = found.mean_effects[0], found.effects[:, 0].std()
        alone = evidence.noise * evidence.effect_design[0] / evidence.model.effects.precision[0, 0]
        if error > _VAGUE and error**2 > _CONFOUNDED * alone:
            return cls(None, None, None, None, False, observed)
        margin = ndtri((1 + confidence) / 2) * error
        estimate, low, high = expit([mean, mean - margin, mean + margin]).round(4).tolist()
        # As for the items, a finding takes a two-sided test at a fifth of the allowed error.
        if abs(mean) <= ndtri(1 - (1 - confidence) / 10) * error:
            return cls(estimate, low, high, None, True, observed)
        return cls(estimate, low, high, "first" if mean > 0 else "second", True, observed)
