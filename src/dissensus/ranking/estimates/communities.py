"""Groups of items that few votes link to the rest, such as the piles of separate committees."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from dissensus.data.answers import Positions
from dissensus.ranking.estimates.likelihood import Reals, lanczos, totals
from dissensus.ranking.graphs import Mask

MOST_COMMUNITIES = 500
_WEAK = 0.15  # conductance. A needless split costs little: its many links fix its level anyway


@dataclass(frozen=True, eq=False)
class Communities:
    """A partition of a graph whose nodes are the items, followed by any voters."""

    part: Positions  # per item: the same for those that any chain of votes connects
    of_item: Positions  # numbered from the largest community down
    of_voter: Positions
    crossing: float  # the weight of the edges between communities

    @property
    def count(self) -> int:
        """Of the communities with at least two items."""
        return int(np.count_nonzero(np.bincount(self.of_item) > 1))

    @property
    def parts(self) -> int:
        """The same for the parts."""
        return int(np.count_nonzero(np.bincount(self.part) > 1))

    @property
    def contrasts(self) -> int:
        """How many independent differences between items the votes speak of."""
        return len(self.part) - len(np.unique(self.part))

    def indicators(self) -> Reals:
        """Items × the communities that need a level of their own."""
        count = min(self.count, MOST_COMMUNITIES) if self.count > 1 else 0
        return np.asarray(self.of_item[:, None] == np.arange(count), dtype=float)


def communities(one: Positions, other: Positions, weight: Reals, place: Positions) -> Communities:
    """Split a graph again and again where few edges cross (Shi and Malik, 2000).

    A split is made if its conductance, the weight of the crossing edges over that of all the edges
    at its smaller side, is below `_WEAK`. The first `len(place)` nodes are the items, and `place`
    orders them wherever something must be.
    """
    size = len(place)
    nodes = int(max(one.max(initial=0) + 1, other.max(initial=0) + 1, size))
    graph = csr_array((weight, (one, other)), shape=(nodes, nodes))
    graph = graph + graph.T
    part = connected_components(graph, directed=False)[1]
    start = np.zeros(nodes)
    start[:size] = np.random.default_rng(0).standard_normal(size)[place]
    label = _numbered(part, place)
    sizes = np.bincount(label[:size])
    waiting, made = deque(np.flatnonzero(sizes >= 4).tolist()), np.count_nonzero(sizes > 1)
    while waiting and made < MOST_COMMUNITIES:
        members = np.flatnonzero(label == (number := waiting.popleft()))
        within = graph if len(members) == nodes else graph[members][:, members]
        if (side := _weak_side(within, start[members], members < size)) is not None:
            label[members[side]] = new = label.max() + 1
            waiting, made = deque([*waiting, number, new]), made + 1
    label = _numbered(label, place)
    return Communities(
        part[:size], label[:size], label[size:], float(weight @ (label[one] != label[other]))
    )


def _numbered(label: Positions, place: Positions) -> Positions:
    """The same groups, numbered by falling count of items and then by their first item."""
    sizes = np.bincount(label[: len(place)], minlength=label.max() + 1)
    first = np.full(len(sizes), len(place))
    np.minimum.at(first, label[: len(place)], place)
    return np.argsort(np.lexsort((first, -sizes)))[label]


def _weak_side(graph: csr_array, start: Reals, is_item: Mask) -> Mask | None:
    """The best cut along the Fiedler vector that leaves two items on each side, if it is weak."""
    degree = graph.sum(axis=1)
    if np.count_nonzero(is_item & (degree > 0)) < 4:
        return None
    root = np.sqrt(degree.clip(min=1e-12))
    constant = root / np.linalg.norm(root)

    def walk(vector: Reals) -> Reals:
        return np.asarray(graph @ (vector / root) / root - constant * (constant @ vector))

    if lanczos(walk, start * root, steps=8)[0][-1] < 0.4:  # a weak cut would show by now
        return None
    values, fiedler = lanczos(walk, start * root)
    if 1 - values[-1] > 2 * _WEAK:  # by Cheeger's inequality, no cut is weak
        return None
    along = fiedler / root * np.sign(fiedler @ (start * root))
    levels, level = np.unique((along / np.abs(along).max()).round(7), return_inverse=True)
    edges = graph.tocoo()
    leaving = np.sign(level[edges.col] - level[edges.row]) * edges.data
    cut = np.cumsum(totals(level[edges.row], leaving, len(levels)))
    volume, items = np.cumsum(totals(level, degree)), np.cumsum(totals(level, is_item))
    conductance = cut / np.minimum(volume, volume[-1] - volume).clip(min=1e-12)
    conductance[np.minimum(items, items[-1] - items) < 2] = np.inf
    best = np.argmin(conductance.round(9))
    return level > best if conductance[best].round(9) < _WEAK else None
