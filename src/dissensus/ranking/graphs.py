"""Searches over dense directed graphs, in which `arcs[i, j]` leads from i to j."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Positions

Mask = NDArray[np.bool_]


def distances(arcs: Mask, start: int) -> NDArray[np.int64]:
    """Breadth-first search; -1 where there is no path."""
    distance = np.full(len(arcs), -1)
    frontier, steps = np.array([start]), 0
    while len(frontier):
        distance[frontier] = steps
        frontier, steps = np.flatnonzero(arcs[frontier].any(axis=0) & (distance < 0)), steps + 1
    return distance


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
