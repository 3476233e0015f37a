"""The method of equal shares (Peters, Pierczyński and Skowron, 2021).

Every voter holds an equal share of the budget. An item of cost c is bought at the least rate t with

    Σ min(balance[v], t · points[v]) = c

over its supporters v. Again and again, the item with the least t / c is bought; ties go to the
earlier in a given order. Amounts are floats, and two within `_CLOSE` of each other count as equal.
"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dissensus import progress
from dissensus.data.answers import Positions
from dissensus.ranking.support import Reals, Support

_CLOSE = 1e-11  # relative
_MOST_WORK = 5e8  # steps in a share, times the entries that each must visit


class Round(NamedTuple):
    """One purchase: the item, and the most that any supporter paid for it."""

    item: int
    payment: float


@dataclass(frozen=True, eq=False)
class Outcome:
    share: float  # what each voter held
    rounds: tuple[Round, ...]
    balances: Reals  # what each has left
    tied: tuple[tuple[int, int], ...]  # a purchase, and an item of the same price and points
    trace: int  # a hash of every step that was taken, and of who paid all that they had in it

    @property
    def bought(self) -> list[int]:
        return [one.item for one in self.rounds]


class _Backers(NamedTuple):
    voter: Positions
    weights: Reals
    points: Reals
    weighted: Reals


class EqualShares:
    """`order` lists the items that may be bought, from the one that wins any tie."""

    def __init__(self, support: Support, costs: Reals, order: Sequence[int]) -> None:
        self._support, self._costs, self._backers = support, costs, {}
        plain = support.given == "approvals"  # every point is then 1
        for item in order:
            entries = support.entries(item)
            voter, points = support.voter[entries], support.points[entries]
            if not plain and not (given := points > 0).all():
                voter, points = voter[given], points[given]
            if len(voter):
                weights = support.weights.take(voter)
                weighted = weights if plain else weights * points
                self._backers[item] = _Backers(voter, weights, points, weighted)
        # While nobody is short of money, t / c is one over the item's points.
        self._queue = sorted(
            (float(1 / backers.weighted.sum()) * bool(costs[item]), place, item)
            for place, (item, backers) in enumerate(self._backers.items())
        )

    def run(self, share: float) -> Outcome:
        """An item's price only rises, so only those that might be the cheapest are priced again."""
        balances, queue = np.full(len(self._support.weights), share), self._queue.copy()
        rounds, steps, tied, totals = [], [], [], self._support.totals
        while queue:
            priced, lowest = [], math.inf
            while queue and queue[0][0] <= lowest * (1 + _CLOSE):
                _, place, item = heapq.heappop(queue)
                rate, short = self._rate(item, balances)
                steps.append((item, short))
                if rate < math.inf:
                    price = rate and rate / self._costs[item]
                    priced.append((place, item, price, rate))
                    lowest = min(lowest, price)
            if not priced:
                break
            _, winner, _, rate = min(one for one in priced if one[2] <= lowest * (1 + _CLOSE))
            for place, item, price, _ in priced:
                if item != winner:
                    heapq.heappush(queue, (price, place, item))
                    if price <= lowest * (1 + _CLOSE) and totals[item] == totals[winner]:
                        tied.append((winner, item))
            backers = self._backers[winner]
            paid = np.minimum(held := balances.take(backers.voter), rate * backers.points)
            balances[backers.voter] = held - paid
            rounds.append(Round(winner, float(paid.max())))
            steps.append((winner, None))
        return Outcome(share, tuple(rounds), balances, tuple(tied), hash(tuple(steps)))

    def _rate(self, item: int, balances: Reals) -> tuple[float, bytes | None]:
        """Newton's method, which ends exactly. Also gives who would pay all that they have."""
        (voter, weights, points, weighted), cost = self._backers[item], self._costs[item]
        held = balances.take(voter)
        if (money := weights * held).sum() < cost * (1 - _CLOSE):
            return math.inf, None
        reach, rate, count = held / points, cost / weighted.sum(), 0
        while count < (count := int(np.count_nonzero(short := reach < rate * (1 - _CLOSE)))):
            if count == len(short):
                return float(reach.max()), b"all"
            rate = max(rate, (cost - money[short].sum()) / weighted[~short].sum())
        return float(rate), np.packbits(short).tobytes()

    def step(self, share: float, unit: float) -> float:
        """`unit`; or a power of ten of them, where single ones would take minutes."""
        work = share / unit * len(self._support.voter)
        return float(unit * 10 ** math.ceil(math.log10(max(work / _MOST_WORK, 1))))

    def completed(self, share: float, budget: float, step: float) -> Outcome:
        """Raise the share by steps, and keep the last outcome before the first that overspends.

        Where two shares have one trace, every amount is linear between them and every comparison
        comes out the same, so the steps between need not be run.
        """
        best, taken, stride = self.run(share), 0, 1
        with progress.task("Raising the shares"):
            while len(best.rounds) < len(self._backers):
                tried = self.run(share + (taken + stride) * step)
                if tried.trace == best.trace:
                    best, taken, stride = tried, taken + stride, 2 * stride
                elif stride > 1:
                    stride //= 2
                elif math.fsum(self._costs[tried.bought]) > budget * (1 + 1e-15):
                    break
                else:
                    best, taken = tried, taken + 1
        return best
