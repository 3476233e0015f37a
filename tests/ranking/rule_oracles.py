"""The standard rules worked out slowly from raw ballots, sharing no code with the product."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np

from tests.ranking.oracles import tiered_rankings
from tests.ranking.profiles import PairProfile


def answers(profile):
    """How many voters gave each answer: (a, b, 1) prefers a, (a, b, -1) b, (a, b, 0) neither."""
    if isinstance(profile, PairProfile):
        return Counter(row[1:] for row in profile.rows)
    counts = Counter()
    for ballot, weight in zip(profile.ballots, profile.weights, strict=True):
        given = [
            (a, rank) for a, rank in zip(profile.items, ballot, strict=True) if rank is not None
        ]
        for (a, rank_a), (b, rank_b) in combinations(given, 2):
            counts[a, b, sign(rank_b - rank_a)] += weight
    return counts


def sign(number):
    return (number > 0) - (number < 0)


def cost(tiers, given):
    place = {item: number for number, tier in enumerate(tiers) for item in tier}
    return sum(n for (a, b, side), n in given.items() if sign(place[b] - place[a]) != side)


def least_cost(profile, strict=False):
    orders = permutations(profile.items) if strict else tiered_rankings(profile.items)
    given = answers(profile)
    return min(cost(order, given) for order in orders)


def least_cost_by_subsets(wins, ties):
    """For more items than can be enumerated: the best top tier of every subset, small to large."""
    size = len(wins)
    member = (np.arange(2**size)[:, None] >> np.arange(size)) & 1
    against = member @ (wins.T + ties)  # [set, j]: the cost of putting the set above j
    within = ((member @ wins) * member).sum(axis=1)
    subsets, best = np.arange(2**size), np.zeros(2**size, dtype=int)
    for whole in subsets[1:]:
        tops = subsets[1:][subsets[1:] & ~whole == 0]
        rests = whole ^ tops
        best[whole] = (within[tops] + (against[tops] * member[rests]).sum(1) + best[rests]).min()
    return best[-1]


def single_moves(tiers, item, strict=False):
    """Every other ranking that differs only in where `item` is."""
    rest = tuple(tier - {item} for tier in tiers if tier != {item})
    alone = [(*rest[:k], {item}, *rest[k:]) for k in range(len(rest) + 1)]
    joined = [(*rest[:k], rest[k] | {item}, *rest[k + 1 :]) for k in range(len(rest))]
    return [other for other in (alone if strict else alone + joined) if other != tiers]


def margins(profile):
    voters = profile.voters
    return {
        a: {
            b: sum(((a, b) in voter) - ((b, a) in voter) for voter in voters) for b in profile.items
        }
        for a in profile.items
    }


def borda(profile):
    return {item: sum(row.values()) for item, row in margins(profile).items()}


def copeland(profile):
    return {item: sum(map(sign, row.values())) for item, row in margins(profile).items()}


def mc4(profile):
    """The stationary probabilities as fractions, by removing one state after another."""
    items, margin, teleport = profile.items, margins(profile), Fraction(15, 100)
    step = {
        (a, b): (teleport + (1 - teleport) * (margin[b][a] > 0)) / len(items)
        for a, b in permutations(items, 2)
    }
    leaving = {}
    for count, gone in reversed(list(enumerate(items))[1:]):
        leaving[gone] = sum(step[gone, b] for b in items[:count])
        for a, b in permutations(items[:count], 2):
            step[a, b] += step[a, gone] * step[gone, b] / leaving[gone]
    weight = {items[0]: Fraction(1)}
    for item in items[1:]:
        weight[item] = sum(weight[a] * step[a, item] for a in weight) / leaving[item]
    return {item: share / sum(weight.values()) for item, share in weight.items()}


def tiers_by(scores):
    levels = sorted(set(scores.values()), reverse=True)
    return tuple({item for item in scores if scores[item] == level} for level in levels)
