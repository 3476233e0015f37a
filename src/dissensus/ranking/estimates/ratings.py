"""Estimates with their bounds, and the Elo scale."""

import math
from typing import Any, NamedTuple

from dissensus.data.arrays import frozen
from dissensus.ranking.estimates.likelihood import Reals

AVERAGE = 1000
POINTS = 400 / math.log(10)
"""To one unit of log-odds, so that a lead of 400 points is odds of ten to one."""


class Bounded(NamedTuple):
    estimate: float
    low: float
    high: float


class Interval(NamedTuple):
    """Arrays of estimates, each with bounds that hold one at a time."""

    estimate: Reals
    low: Reals
    high: Reals

    @classmethod
    def of(cls, *columns: Reals, digits: int = 4) -> "Interval":
        # Rounding removes what depends on the order of summation.
        return cls(*(frozen(column.round(digits)) for column in columns))

    def at(self, index: Any) -> dict[str, object]:
        return {name: column[index] for name, column in self._asdict().items()}
