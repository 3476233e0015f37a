"""Searches over dense directed graphs, in which `arcs[i, j]` leads from i to j."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Positions
from dissensus.threads import spans

Mask = NDArray[np.bool_]
Arcs = Callable[[Positions, Positions], Mask]
"""Gives the cells of a graph on demand, so that a large one is never held whole."""

_CELLS_AT_ONCE = 2**20


def distances(arcs: Arcs, size: int, start: int) -> NDArray[np.int64]:
    """Breadth-first search; -1 where there is no path."""
    distance = np.full(size, -1)
    distance[start] = steps = 0
    unreached = np.flatnonzero(distance)
    while len(unreached) and len(frontier := np.flatnonzero(distance == steps)):
        steps += 1
        for rows in spans(len(frontier), _CELLS_AT_ONCE // len(unreached)):
            reached = arcs(frontier[rows, None], unreached).any(axis=0)
            distance[unreached[reached]] = steps
            unreached = unreached[~reached]
    return distance


def strongly_connected(arcs: Arcs, size: int) -> bool:
    """Whether every node reaches every other."""
    ways: list[Arcs] = [arcs, lambda i, j: arcs(j, i)]
    return all(distances(way, size, 0).min() == 0 for way in ways)


def strong_components(arcs: Mask) -> list[Positions]:
    """The sets of nodes that reach each other.

    This is Kosaraju's algorithm on rows held as integers, which spares small jobs loading SciPy.
    """
    finished = [node for tree in _forest(arcs, range(len(arcs))) for node in tree]
    return [np.array(tree) for tree in _forest(arcs.T, finished[::-1])]


def _forest(arcs: Mask, roots: range | list[int]) -> Iterator[list[int]]:
    """Depth-first search: the nodes of each tree, in the order in which they finish."""
    packed = np.packbits(arcs, axis=1, bitorder="little")
    successors = [int.from_bytes(row.tobytes(), "little") for row in packed]
    unseen = (1 << len(arcs)) - 1
    for root in roots:
        if not unseen >> root & 1:
            continue
        unseen ^= 1 << root
        stack, tree = [root], []
        while stack:
            if onward := successors[stack[-1]] & unseen:
                stack.append(onward.bit_length() - 1)
                unseen ^= 1 << stack[-1]
            else:
                tree.append(stack.pop())
        yield tree
