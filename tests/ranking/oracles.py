"""Slow, obvious versions of the selective ranking. A voter is a set of (better, worse) pairs."""

from itertools import combinations, product


def dissenters(voters, upper, lower):
    return sum((upper, lower) not in voter for voter in voters)


def algorithm_1(items, voters, tau):
    """The paper's Algorithm 1: strongly connected components, in topological order."""
    reaches = {
        i: {j for j in items if i == j or dissenters(voters, j, i) > tau * len(voters)}
        for i in items
    }
    for via, i in product(items, items):
        if via in reaches[i]:
            reaches[i] |= reaches[via]
    components = {frozenset(j for j in reaches[i] if i in reaches[j]) for i in items}
    return tuple(sorted(components, key=lambda tier: -len(reaches[min(tier)])))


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
