"""Whom a list serves, and who would do better under another."""

from dataclasses import dataclass

import numpy as np

from dissensus.ranking.graphs import Mask
from dissensus.ranking.support import Support


@dataclass(frozen=True, slots=True)
class Served:
    """Among the voters who supported any item.

    Attributes:
        voters: How many they are.
        with_nothing: Those of whose items none is on the list.
        mean_chosen: How many of a voter's items are on it, on average.
    """

    voters: float
    with_nothing: float
    mean_chosen: float


def served(support: Support, picked: Mask) -> Served:
    weights = support.weights * (support.backed(np.ones_like(picked)) > 0)
    chosen, voters = support.backed(picked), float(weights.sum())
    nothing, mean = float(weights @ (chosen == 0)), float(weights @ chosen) / (voters or 1)
    return Served(round(voters, 6), round(nothing, 6), round(mean, 6))


def preferring(support: Support, one: Mask, other: Mask) -> float:
    """How many voters gave more approvals or points to the items of `one` list."""
    gain = support.received(one * 1.0 - other).round(9)
    return round(float(support.weights @ (gain > 0)), 6)
