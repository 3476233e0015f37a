"""What may sway a comparison apart from the two items: which stood first, or which was longer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, ndtri

from dissensus.data.answers import Comparisons, Floats
from dissensus.ranking.estimates.likelihood import Reals, totals
from dissensus.ranking.estimates.sample import Sample
from dissensus.ranking.estimates.strengths import Evidence, Posterior
from dissensus.ranking.graphs import Mask

Gap = Literal["double", "tenth", "any", "amount"]

_CONFOUNDED = 20  # times the variance that the effect would have if the strengths were known
_VAGUE = 0.2  # a standard deviation in log-odds: about 10 points either way
_SWEEPS = 10


class Contrast(NamedTuple):
    """A measure as a covariate, and the gap between two sides by which its effect is stated."""

    values: Reals
    gap: Gap
    at_gap: float  # the covariate's value there
    amount: float | None = None

    @classmethod
    def of(cls, first: Floats, second: Floats) -> "Contrast":
        """`(a - b) / (a + b)`; or `a - b` if values can be negative. A blank makes it 0."""
        difference = np.nan_to_num(first - second)
        if not (differs := difference != 0).any():
            return cls(difference, "any", 1)
        least = np.minimum(first, second)
        if np.nanmin(least) < 0:
            amount = float(f"{np.median(np.abs(difference[differs])):.1g}")
            size = 2 * np.sqrt(np.mean(difference**2))
            return cls(difference / size, "amount", amount / size, amount)
        values = np.divide(difference, first + second, np.zeros(len(first)), where=differs)
        size = 2 * np.sqrt(values @ values / len(values))
        if 2 * np.count_nonzero(differs & (least == 0)) > np.count_nonzero(differs):
            return cls(values / size, "any", 1 / size)
        if np.abs(values).max() < 1 / 3:
            return cls(values / size, "tenth", 1 / 21 / size)
        return cls(values / size, "double", 1 / 3 / size)


@dataclass(frozen=True, eq=False)
class Covariates:
    """The design matrix: answers × covariates, each about 1 in size and in favour of the first.

    A covariate changes sign when the two items trade places. The side, if the log has one, is the
    first column and all ones. The `controls` follow it.
    """

    sided: bool
    controls: tuple[str, ...]
    values: Reals

    @classmethod
    def of(cls, sample: Sample[Comparisons], controls: Sequence[str] | None = None) -> "Covariates":
        """Without `controls`, those that the log was read with."""
        battles, count, sided = (
            sample.preferences.battles,
            len(sample.rows.voter),
            has_sides(sample),
        )
        controls = (battles.controls if battles else ()) if controls is None else controls
        columns = [np.ones(count)] * sided + [contrast(sample, name).values for name in controls]
        return cls(sided, tuple(controls), np.reshape(columns, (-1, count)).T)

    @property
    def are_constant(self) -> bool:
        return not self.controls

    def only(self, answers: np.ndarray) -> "Covariates":
        return Covariates(self.sided, self.controls, self.values.T[:, answers].T)


def contrast(sample: Sample[Comparisons], name: str) -> Contrast:
    assert sample.preferences.battles
    first, second = (side[sample.kept] for side in sample.preferences.battles.measures[name])
    found = Contrast.of(first, second)
    if (blank := np.isnan(first - second)).any():
        found.values[blank] = _usual(sample.rows, found.values, ~blank, sample.size)[blank]
    return found


def _usual(rows: Comparisons, values: Reals, known: Mask, size: int) -> Reals:
    """Per answer, the value to expect of its two items, by least squares on those that are known.

    A 0 in place of a blank would leave a verbose item the votes that its length won there.
    """
    first, second, values, level = (
        rows.first[known],
        rows.second[known],
        values[known],
        np.zeros(size),
    )
    met = (np.bincount(first, minlength=size) + np.bincount(second, minlength=size)).clip(min=1)
    for _ in range(_SWEEPS):  # Jacobi's method, damped
        missed = values - level[first] + level[second]
        level += 0.7 * (totals(first, missed, size) - totals(second, missed, size)) / met
    return level[rows.first] - level[rows.second]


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


def is_confounded(variance: float, if_strengths_were_known: float) -> bool:
    """Whether the log cannot tell an effect from merit."""
    return bool(variance > max(_VAGUE**2, _CONFOUNDED * if_strengths_were_known))


class Sway(NamedTuple):
    """The share that a covariate wins between equal items, and its sign if that is beyond doubt."""

    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    sign: int = 0

    @classmethod
    def of(
        cls, column: int, value: float, evidence: Evidence, found: Posterior, confidence: float
    ) -> "Sway":
        """At one `value` of the covariate. It is empty if the effect is confounded."""
        mean, error = found.mean_effects[column], found.effects[:, column].std()
        precision = evidence.model.effects.precision[column, column]
        if is_confounded(error**2, evidence.noise * evidence.effect_design[column] / precision):
            return cls()
        margin = ndtri((1 + confidence) / 2) * error
        estimate, low, high = (
            expit(value * (mean + np.array([0, -margin, margin]))).round(4).tolist()
        )
        # As for the items, a finding takes a two-sided test at a fifth of the allowed error.
        is_sure = abs(mean) > ndtri(1 - (1 - confidence) / 10) * error
        return cls(estimate, low, high, int(np.sign(mean) * is_sure))


def share_won(sample: Sample[Comparisons], favoured: Reals | float) -> float:
    """By the side that is `favoured` in each answer: 1 for the first, -1 the second, 0 neither."""
    weight = (sample.count * sample.say)[sample.rows.voter] * np.abs(favoured)
    lead = weight @ (favoured * sample.rows.outcome) / max(weight.sum(), 1e-12)
    return round(float(lead + 1) / 2, 4)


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
        estimate, low, high, sign = Sway.of(0, 1, evidence, found, confidence)
        favoured: Literal["first", "second"] = "first" if sign > 0 else "second"
        separable, observed = estimate is not None, share_won(sample, 1)
        return cls(estimate, low, high, favoured if sign else None, separable, observed)
