"""Ward's (1963) agglomerative clustering, by chains of nearest neighbours (Murtagh, 1983).

Merging clusters of sizes m and n costs m n / (m + n) times the squared distance of their centres.
SciPy's keeps a table of every pair and holds the GIL, which made it half of a large audit.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from dissensus.compiled import kernel
from dissensus.inference.accuracy import Floats
from dissensus.inference.protocol import Indices


class Tree(NamedTuple):
    """For each merge, a point from either side, and its cost."""

    pairs: Indices
    costs: Floats

    def cut(self, count: int) -> Indices:
        """Labels from 1 for `count` clusters, or for fewer where merges cost the same.

        >>> ward(np.array([[0.0], [9], [1], [7]])).cut(2).tolist()
        [1, 2, 1, 2]
        """
        points = len(self.costs) + 1
        first, second = self.pairs[self.costs <= np.sort(self.costs)[points - count - 1]].T
        links = coo_array((np.ones(len(first)), (first, second)), shape=(points, points))
        return np.asarray(connected_components(links, directed=False)[1] + 1)


def ward(points: Floats) -> Tree:
    return Tree(*_merges(np.array(points.T, float, order="C")))


@kernel(error_model="numpy")
def _merges(centres: Floats) -> tuple[Indices, Floats]:
    """The clusters that are left stay at the front of `centres`, which is axes by points."""
    count = centres.shape[1]
    sizes, member, cost = np.ones(count), np.arange(count), np.empty(count)
    pairs, costs = np.empty((count - 1, 2), np.intp), np.empty(count - 1)
    chain, length = np.zeros(count + 1, np.intp), 0
    for left in range(count, 1, -1):
        if length == 0:
            chain[0], length = 0, 1
        while True:
            one, other = chain[length - 1], chain[max(length - 2, 0)]
            nearest = _nearest(centres, sizes, one, other, cost[:left])
            if nearest == other:
                break
            if (chain[:length] == nearest).any():  # only rounding can close a loop
                chain[0], length = one, 1
            chain[length], length = nearest, length + 1
        merge, last, length = count - left, left - 1, length - 2
        pairs[merge, 0], pairs[merge, 1], costs[merge] = member[one], member[other], cost[other]
        size = sizes[one]
        sizes[other] += size
        for axis in range(len(centres)):
            centres[axis, other] += (
                (centres[axis, one] - centres[axis, other]) * size / sizes[other]
            )
            centres[axis, one] = centres[axis, last]
        sizes[one], member[one] = sizes[last], member[last]
        for at in range(length):
            if chain[at] == last:
                chain[at] = one
    return pairs, costs


@kernel(error_model="numpy")
def _nearest(centres: Floats, sizes: Floats, one: int, previous: int, cost: Floats) -> int:
    """Fills in the `cost` of merging with each. The `previous` wins a tie, so that chains end."""
    cost[:] = 0
    for axis in range(len(centres)):
        places, own = centres[axis], centres[axis, one]
        for at in range(len(cost)):
            cost[at] += (places[at] - own) ** 2
    size = sizes[one]
    for at in range(len(cost)):
        cost[at] *= sizes[at] * size / (sizes[at] + size)
    cost[one] = np.inf
    nearest, least = previous, cost[previous]
    for at in range(len(cost)):
        if cost[at] < least:
            nearest, least = at, cost[at]
    return nearest
