"""Borda's scores straight from a grid of ballots, with no table of pairs."""

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Floats
from dissensus.ranking.levels import levels_of
from dissensus.threads import spans

_CELLS_AT_ONCE = 2**15  # stays in the processor's cache


def net_wins(scores: Floats, weights: NDArray[np.int64]) -> NDArray[np.int64]:
    """Per item, the sum over voters of the items that they put below it, minus those above it.

    A counting sort of each ballot gives both, so the time is O(voters × items) on ranks and
    short scales. Other scores are sorted first.

    >>> net_wins(np.array([[3, 1, 1], [1, 2, np.nan]]), np.array([1, 10]))
    array([-8,  9, -1])
    """
    voters, items = scores.shape
    net = np.zeros(items, dtype=np.int64)
    for block in spans(voters, _CELLS_AT_ONCE // items):
        winning, losing = levels_of(scores[block], reach=2 * items)
        lowest = min(int(losing.min()), 0)
        width = max(int(winning.max()), 0) - lowest + 2  # a ballot's first bin holds its blanks
        bins = winning.clip(min=lowest - 1).astype(np.intp)
        bins += np.arange(len(bins))[:, None] * width + 1 - lowest
        tied = np.bincount(bins.ravel(), minlength=len(bins) * width).reshape(-1, width)
        tied[:, 0] = 0
        up_to = tied.cumsum(axis=1)
        lead = (up_to - tied) - (up_to[:, -1:] - up_to)
        lead[:, 0] = 0
        net += np.einsum("v,vi->i", weights[block], lead.take(bins))
    return net
