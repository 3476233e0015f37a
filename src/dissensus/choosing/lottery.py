"""The chances of a partial lottery (Heyard et al., 2022): sure items in, hopeless ones out."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from dissensus.choosing.best import Knapsack, cheapest
from dissensus.choosing.draw import (
    Chances,
    Level,
    Lottery,
    Stretch,
    end_to_end,
    levelled,
    lottery_of,
    topped_up,
)
from dissensus.choosing.greedy import greedy
from dissensus.choosing.limits import Limits, quoted
from dissensus.data.answers import Floats, Positions
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.ranking.graphs import Mask
from dissensus.ranking.support import Reals

_TICKETS = 10_000  # chances are found to one part in this many
_KEPT = 1 - np.linspace(0, 1, 31) ** 2  # of the chances, as they are lowered to keep the budget
_MOST_LEVELLED = 100  # in a larger pool, one item more or less is little of the budget


def lottery(
    merit: Reals, draws: Floats, order: Sequence[int], limits: Limits, confidence: float
) -> Lottery:
    """An item's chance is that of its deserving a place, evened out so that it rises with merit.

    To deserve a place is to be reached when going down the list by a draw of the merits. Quotas
    let a worse item have the greater chance, so they are used only where a draw would break one.
    """
    if limits.quotas:
        free = lottery(merit, draws, order, limits.only([]), confidence)
        if free.keeps(limits):
            return free
    solver, reference, strata = Knapsack(limits), greedy(order, limits).chosen, limits.strata
    # Merit per unit of cost is then the merit itself, so the relaxation goes down the list.
    worth = (draws - draws.min() + 1) * (limits.costs / limits.costs.max(initial=1)).clip(min=1e-6)
    sure, too_dear = np.zeros_like(reference), limits.costs > limits.budget
    while True:
        allowed = limits.eligible & ~too_dear
        shares = _rising(solver.relaxed(worth, sure, allowed), merit, strata, allowed & ~sure)
        sure = _unbroken((shares >= confidence) & reference | sure, merit, strata, allowed)
        if not limits.places and (dear := _unaffordable(limits, sure, allowed & ~sure)).any():
            too_dear |= dear
            continue
        pool = allowed & ~sure & ~_hopeless(shares, 1 - confidence)
        pool = _reaching(pool, merit, strata, allowed & ~sure, reference, limits, sure)
        shares = solver.relaxed(worth, sure, pool | sure)
        needed = _needed(order, reference & pool, sure, limits)
        for chances, groups in _plans(shares, merit, pool, needed, reference, limits):
            tried = (lottery_of(sure, line, too_dear) for line in _lines(sure, chances, limits))
            if found := next((one for one in tried if one.keeps(limits)), None):
                if limits.places or pool.sum() > _MOST_LEVELLED:
                    return found
                among = [item for item in order if pool[item]]
                return topped_up(found, limits, _levels(among, merit, groups))
        # A quota can then be met only by passing over better items that are too dear.
        passed = _down_to(needed, merit, strata) & pool & ~needed
        if limits.places or not passed.any():
            cause = f"No lottery keeps {limits} and {quoted(limits.quotas)} in every draw"
            raise InputError(cause, ("Loosen a quota, or use ", Option("rule", "best")))
        too_dear |= passed & (limits.costs >= np.quantile(limits.costs[passed], 0.75))


def _unaffordable(limits: Limits, sure: Mask, among: Mask) -> Mask:
    """The items that cost more than the sure ones and the quotas leave."""
    least = cheapest(limits, sure)
    assert least is not None  # going down the list makes one
    dear = among & ~least & (limits.costs > limits.budget - limits.costs @ least)
    for item in np.flatnonzero(dear & (limits.costs <= limits.budget - limits.costs @ sure)):
        dear[item] = cheapest(limits, sure | (np.arange(len(sure)) == item)) is None
    return dear


def _needed(order: Sequence[int], listed: Mask, sure: Mask, limits: Limits) -> Mask:
    """Those of a list that its quotas need, once the others are dropped from the worst up."""
    needed, spare = listed.copy(), limits.rows @ (listed | sure) - limits.low
    for item in (item for item in reversed(order) if listed[item]):
        if (limits.rows[:, item] <= spare).all():
            needed[item], spare = False, spare - limits.rows[:, item]
    return needed


def _levels(order: Sequence[int], merit: Reals, groups: Positions) -> Iterator[Level]:
    """From the best down, the equals of one group, each time with the item before them in it."""
    levels: dict[tuple[int, float], list[int]] = {}
    for item in order:
        levels.setdefault((groups[item], merit[item]), []).append(item)
    last: dict[int, int] = {}
    for (group, _), equals in levels.items():
        yield equals, last.get(group)
        last[group] = equals[0]


def _lines(sure: Mask, chances: Chances, limits: Limits) -> Iterator[Iterable[Stretch]]:
    """Ways to give items these chances, from the plainest."""
    mean = limits.costs @ sure + sum(float(p) * limits.costs[item] for item, p in chances.items())
    if mean > limits.budget + 0.5:
        return
    yield end_to_end(dict(sorted(chances.items(), key=lambda pair: pair[1] < 1)))
    if not limits.places and len(chances) <= _MOST_LEVELLED:
        for evenly in (False, True) if limits.quotas else (False,):
            yield levelled(sure, chances, limits, evenly=evenly)


def _rising(shares: Reals, merit: Reals, strata: Positions, among: Mask) -> Reals:
    """The nearest shares that never fall as merit rises, and are equal where it is equal."""
    from scipy.optimize import isotonic_regression

    evened = shares.copy()
    for stratum in np.unique(strata[among]):
        items = np.flatnonzero(among & (strata == stratum))
        _, level, counts = np.unique(merit[items], return_inverse=True, return_counts=True)
        means = np.bincount(level, shares[items]) / counts
        evened[items] = isotonic_regression(means, weights=counts).x[level]
    return evened


def _unbroken(sure: Mask, merit: Reals, strata: Positions, allowed: Mask) -> Mask:
    """Without any that an equal or better item of its stratum is not sure beside."""
    line = np.full(strata.max() + 1, -np.inf)
    np.maximum.at(line, strata[allowed & ~sure], merit[allowed & ~sure])
    return np.asarray(sure & (merit > line[strata]))


def _hopeless(shares: Reals, risk: float) -> Mask:
    """Each is below the `risk`, and so is their part of all the chances together."""
    levels, level = np.unique(shares.round(9), return_inverse=True)
    through = np.cumsum(np.bincount(level, shares))
    return np.asarray(((levels < risk) & (through <= risk * through[-1]))[level])


def _reaching(
    pool: Mask,
    merit: Reals,
    strata: Positions,
    open_: Mask,
    reference: Mask,
    limits: Limits,
    sure: Mask,
) -> Mask:
    """The pool, reaching down far enough to fill the places and the quotas."""
    needed = reference & open_
    if limits.kept_by(sure | needed & pool):
        return pool
    return pool | open_ & _down_to(needed, merit, strata)


def _down_to(items: Mask, merit: Reals, strata: Positions) -> Mask:
    """In each stratum, all that are as good as the worst of some items."""
    line = np.full(strata.max() + 1, np.inf)
    np.minimum.at(line, strata[items], merit[items])
    return np.asarray(merit >= line[strata])


def _plans(
    shares: Reals, merit: Reals, pool: Mask, needed: Mask, reference: Mask, limits: Limits
) -> Iterator[tuple[Chances, Positions]]:
    """Chances to try, each with the groups in which they rise with merit.

    They go from the most generous and the least divided by quotas, down to the `needed` items
    alone. Those of like cost come together, so that end to end all outcomes cost about the same.
    """
    strata = limits.strata
    line = [at for at in np.lexsort((-merit, -limits.costs, strata)).tolist() if pool[at]]
    one, size = np.zeros_like(strata), strata.max() + 1
    least, filled = (np.bincount(strata, items & pool, size) for items in (needed, reference))
    for kept in _KEPT[: 1 if limits.places else -1] if line else ():
        lowered = (kept * shares + (1 - kept) * needed) * pool
        sums = np.bincount(strata, lowered, size).astype(float)
        yield _spread(_rising(lowered, merit, one, pool), line, one, sums.sum(keepdims=True)), one
        if limits.quotas:
            apart = _rising(lowered, merit, strata, pool)
            yield _spread(apart, line, strata, sums), strata
            # Tight or overlapping quotas are kept by a whole number of places for each stratum.
            yield _spread(apart, line, strata, np.maximum(np.rint(filled * kept), least)), strata
    if not (_down_to(needed, merit, strata) & pool & ~needed).any():
        yield dict.fromkeys(np.flatnonzero(needed).tolist(), Fraction(1)), strata


def _spread(shares: Reals, line: list[int], strata: Positions, sums: Floats) -> dict[int, Fraction]:
    """Exact chances in proportion to the shares, none above 1, with each stratum's given sum."""
    ends = np.rint(np.cumsum(np.r_[0, sums]) * _TICKETS).astype(int).tolist()
    tickets, chances = np.rint(shares * _TICKETS).astype(int).clip(min=1).tolist(), {}
    for stratum, (start, stop) in enumerate(pairwise(ends)):
        items = sorted((at for at in line if strata[at] == stratum), key=lambda at: -tickets[at])
        left, held = Fraction(stop - start, _TICKETS), sum(tickets[at] for at in items)
        for at in items:
            chances[at] = min(left * tickets[at] / held, Fraction(1))
            left, held = left - chances[at], held - tickets[at]
    return {at: chances[at] for at in line if chances[at]}
