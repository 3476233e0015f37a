"""How often predicted votes match real ones. Both the search for settings and the audit use it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus.inference.protocol import Indices

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]

CUT = 0.5
"""A probability at or above this counts as agreement."""


def mean_by(label: Indices, values: NDArray[Any], labels: int) -> Floats:
    """The mean of the values under each label, or NaN where there are none.

    >>> mean_by(np.array([0, 0, 2]), np.array([1, 0, 1]), 3).tolist()
    [0.5, nan, 1.0]
    """
    with np.errstate(invalid="ignore"):
        return np.bincount(label, values, labels) / np.bincount(label, minlength=labels)


def mean_of_known(values: NDArray[Any] | list[float]) -> float:
    """The mean of what is not NaN, or NaN if that is nothing."""
    known = np.asarray(values, float)[~np.isnan(values)]
    return float(known.mean()) if known.size else np.nan


def balanced_accuracy(agreed: Flags, predicted: Flags) -> float:
    """The share of agrees found and the share of disagrees found, averaged.

    >>> balanced_accuracy(np.array([True, True, True, False]), np.ones(4, bool))
    0.5
    """
    agrees, found = np.count_nonzero(agreed), np.count_nonzero(agreed & predicted)
    sides = (found, agrees), (np.count_nonzero(~(agreed | predicted)), len(agreed) - agrees)
    shares = [right / votes for right, votes in sides if votes]
    return float(sum(shares) / len(shares)) if shares else np.nan
