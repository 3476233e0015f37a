"""The rules as their definitions state them, in exact fractions, and cases to try them on."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, count
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

import dissensus as ds
from dissensus.data.about import About
from dissensus.results import FrozenDict


class Election(NamedTuple):
    points: list  # voters × items
    costs: list
    budget: int
    weights: list

    @property
    def preferences(self):
        read = ds.Preferences.from_ratings(
            self.points, names(len(self.costs)), weights=self.weights
        )
        return described(replace(read, ballot="points"), self.costs)

    def total(self, item):
        return sum(
            row[item] * weight for row, weight in zip(self.points, self.weights, strict=True)
        )

    @property
    def order(self):
        return sorted(range(len(self.costs)), key=lambda i: (-self.total(i), self.costs[i], i))


def names(size):
    return [f"p{number:02}" for number in range(size)]


def positions(choice):
    return {int(name[1:]) for name in choice.chosen}


def described(preferences, costs=None, **groups):
    columns = FrozenDict({header: tuple(cells) for header, cells in groups.items()})
    exact = costs and tuple(Fraction(str(cost)) for cost in costs)
    return replace(preferences, about=About(preferences.items, None, exact, columns))


@st.composite
def elections(draw, most_points=1, scale=1):
    items, voters = draw(st.integers(2, 7)), draw(st.integers(1, 9))
    ballot = st.lists(st.integers(0, most_points), min_size=items, max_size=items)
    points = draw(st.lists(ballot, min_size=voters, max_size=voters))
    weights = draw(st.lists(st.integers(1, 2), min_size=voters, max_size=voters))
    costs = draw(
        st.lists(st.sampled_from([0, 6, 6, 7, 12, 12, 18, 25]), min_size=items, max_size=items)
    )
    budget = max(draw(st.integers(1, 60)), min(costs), sum(weights))
    return Election(points, [cost * scale for cost in costs], budget * scale, weights)


def shares_buy(election, share):
    points, costs, _, weights = election
    balances, bought = [share] * len(points), []

    def rate(item):
        """The least t at which the supporters pay the cost, found by trying every kink."""
        backers = [v for v, row in enumerate(points) if row[item]]
        backers.sort(key=lambda v: balances[v] / points[v][item])
        for poor in range(len(backers)):
            owed = costs[item] - sum(weights[v] * balances[v] for v in backers[:poor])
            t = Fraction(owed) / sum(weights[v] * points[v][item] for v in backers[poor:])
            if t * points[backers[poor]][item] <= balances[backers[poor]]:
                return t
        return None

    while rates := {i: t for i in election.order if i not in bought and (t := rate(i)) is not None}:
        item = min(rates, key=lambda i: rates[i] and rates[i] / costs[i])
        balances = [
            max(b - rates[item] * row[item], 0 * b) for b, row in zip(balances, points, strict=True)
        ]
        bought.append(item)
    return set(bought)


def equal_shares(election, complete):
    share = Fraction(election.budget, sum(election.weights))
    fitting = [i for i, cost in enumerate(election.costs) if cost <= election.budget]
    last, wanted = shares_buy(election, share), {i for i in fitting if election.total(i)}
    # What costs more than the whole budget is no candidate.
    points = [[row[i] * (i in fitting) for i in range(len(row))] for row in election.points]
    for raised in count(1) if complete else ():
        bought = shares_buy(election._replace(points=points), share + raised)
        if last == wanted or sum(election.costs[i] for i in bought) > election.budget:
            break
        last = bought
    return last


def subsets(size):
    return (set(some) for many in range(size + 1) for some in combinations(range(size), many))


class Call(NamedTuple):
    """A call for proposals: reviews, and limits on the list."""

    scores: np.ndarray
    costs: list
    track: list
    early: list
    top: int | None
    budget: int | None
    quotas: list  # of (column, value, least, most)

    @property
    def preferences(self):
        read = ds.Preferences.from_ratings(self.scores, names(len(self.costs)))
        return described(read, self.costs, track=self.track, early=self.early)

    def choose(self, **options):
        quota = ["{}={}:{}..{}".format(*one) for one in self.quotas]
        return ds.choose(self.preferences, top=self.top, budget=self.budget, quota=quota, **options)

    def allows(self, chosen):
        if self.top is None and sum(self.costs[i] for i in chosen) > self.budget:
            return False
        return self.top in (None, len(chosen)) and all(
            least <= sum(getattr(self, column)[i] == value for i in chosen) <= most
            for column, value, least, most in self.quotas
        )

    @property
    def lists(self):
        return [chosen for chosen in subsets(len(self.costs)) if self.allows(chosen)]


def call(seed, *, size=8, quotas=None, money=None):
    rng = np.random.default_rng(seed)
    scores = np.rint(5.5 + 1.5 * rng.normal(size=size) + rng.normal(size=(4, size))).clip(1, 10)
    costs = (rng.integers(1, 9, size) * 1000 + rng.integers(0, 2, size)).tolist()
    track, early = (rng.permutation(np.resize(list(v), size)).tolist() for v in ("ABC", "yn"))
    groups = [("track", "A"), ("track", "B"), ("early", "y")]
    bounds = [(*group, low := int(rng.integers(3)), low + int(rng.integers(3))) for group in groups]
    top, budget = int(rng.integers(1, size)), int(rng.integers(9, 3 * size)) * 1000
    money = rng.random() < 0.5 if money is None else money
    limits = (None, budget) if money else (top, None)
    return Call(
        scores,
        costs,
        track,
        early,
        *limits,
        bounds[: rng.integers(4) if quotas is None else quotas],
    )
