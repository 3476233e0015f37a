"""Algorithms 1 and 2 of *Selective Preference Aggregation*, step by step as they were published.

They share nothing with `ranking.selective`. The runtime study times them, and the tests hold the
fast path to them.
"""

from collections.abc import Iterator
from fractions import Fraction
from graphlib import TopologicalSorter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

Integers = NDArray[np.integer[Any]]
Tiers = list[list[int]]


def arc_weights(preferences: Integers) -> Integers:
    """From voters × items × items of 1, 0 and -1: how many do not strictly prefer j to i."""
    weights: Integers = (preferences >= 0).sum(axis=0)
    return weights


def algorithm_1(weights: Integers, voters: int, tau: Fraction) -> Tiers:
    """Draw an arc where more than τ·p voters bar the reverse, and sort the components.

    >>> unanimous = np.array([[[0, -1], [1, 0]]] * 3)
    >>> algorithm_1(arc_weights(unanimous), 3, Fraction(0))
    [[1], [0]]
    """
    return _tiers(csr_array(weights * tau.denominator > tau.numerator * voters))


def algorithm_2(weights: Integers, voters: int) -> Iterator[tuple[Fraction, Tiers]]:
    """The ranking at every distinct dissent below one half, pruning one graph as τ rises."""
    graph = csr_array(weights)
    for tau in dissent_values(weights, voters):
        graph.data[graph.data <= int(tau * voters)] = 0
        graph.eliminate_zeros()
        yield tau, _tiers(graph)


def dissent_values(weights: Integers, voters: int) -> list[Fraction]:
    """The only values of τ at which the ranking can change (Proposition 3.1)."""
    below_half = np.union1d(weights[2 * weights < voters], [0])
    return [Fraction(int(weight), voters) for weight in below_half]


def _tiers(graph: "csr_array[Any, tuple[int, int]]") -> Tiers:
    count, component = connected_components(graph, connection="strong")
    joined = np.zeros((count, count), dtype=bool)
    tails, heads = graph.nonzero()
    joined[component[tails], component[heads]] = True
    np.fill_diagonal(joined, False)
    above = {tier: np.flatnonzero(joined[:, tier]).tolist() for tier in range(count)}
    order = TopologicalSorter(above).static_order()
    return [np.flatnonzero(component == tier).tolist() for tier in order]
