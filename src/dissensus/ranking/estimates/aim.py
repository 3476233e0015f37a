"""What an estimate is asked for, and how many draws that takes."""

import math
from typing import NamedTuple

from dissensus.errors import InputError
from dissensus.hints import Option

_MOST_CELLS = 100_000_000  # draws × items


class Aim(NamedTuple):
    top: int | None
    needed: float  # the share of the population that a claim needs
    confidence: float
    draws: int

    @property
    def tails(self) -> tuple[float, float]:
        return (1 - self.confidence) / 2, (1 + self.confidence) / 2


def draws_for(size: int, confidence: float) -> int:
    """Enough to leave 20 outside a range, and more where they are cheap; or a refusal."""
    count = max(
        round(20 / (1 - confidence)), 1_000 if size > 2_000 else 2_000 if size > 100 else 4_000
    )
    if count * size > _MOST_CELLS:
        cause = (
            f"A confidence of {100 * confidence:g}% takes {count:,} draws of each of {size:,} items"
        )
        highest = math.floor(1000 * (1 - 20 * size / _MOST_CELLS)) / 1000
        raise InputError(
            f"{cause}, which is over the limit", ("Use ", Option("confidence", highest))
        )
    return count
