"""Slow, obvious versions of the selective ranking. A voter is a set of (better, worse) pairs."""

from itertools import combinations, product

import numpy as np

from dissensus.experiments import published_algorithms as published


def dissenters(voters, upper, lower):
    return sum((upper, lower) not in voter for voter in voters)


def arc_weights(items, voters):
    signs = [[[((a, b) in v) - ((b, a) in v) for b in items] for a in items] for v in voters]
    return published.arc_weights(np.array(signs))


def named(items, tiers):
    return tuple(frozenset(items[at] for at in tier) for tier in tiers)


def algorithm_1(items, voters, tau):
    return named(items, published.algorithm_1(arc_weights(items, voters), len(voters), tau))


def tiered_rankings(items):
    if not items:
        yield ()
    for size in range(1, len(items) + 1):
        for tier in combinations(items, size):
            for rest in tiered_rankings([item for item in items if item not in tier]):
                yield (frozenset(tier), *rest)


def comparisons(tiers):
    return {pair for upper, lower in combinations(tiers, 2) for pair in product(upper, lower)}


def best_by_brute_force(items, voters, tau):
    """Every ranking that makes the most comparisons within the limit."""
    allowed = {
        pair for pair in product(items, items) if dissenters(voters, *pair) <= tau * len(voters)
    }
    feasible = [tiers for tiers in tiered_rankings(items) if comparisons(tiers) <= allowed]
    most = max(len(comparisons(tiers)) for tiers in feasible)
    return [tiers for tiers in feasible if len(comparisons(tiers)) == most]
