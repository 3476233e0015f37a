"""A partial lottery (Heyard et al., 2022), drawn by systematic sampling (Madow, 1949).

The items of the pool lie end to end on a line, each as long as its chance. One number u from 0 to 1
picks those that cover u, u + 1, u + 2 and so on. So each is picked with exactly its chance, and
there are few enough outcomes to check every one against the limits.
"""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from dissensus.choosing.best import Knapsack
from dissensus.choosing.greedy import greedy
from dissensus.choosing.limits import Ints, Limits, quoted
from dissensus.data.answers import Floats, Positions
from dissensus.errors import InputError
from dissensus.hints import Option
from dissensus.ranking.graphs import Mask
from dissensus.ranking.support import Reals

_TICKETS = 10_000  # chances are found to one part in this many
_STEPS = 100  # in which chances are lowered until no draw overspends


@dataclass(frozen=True, eq=False)
class Lottery:
    """The chances, which no seed changes.

    Attributes:
        sure: Which items are chosen without a draw.
        pool: The positions of those that are drawn, in their order on the line.
        lengths: Their chances.
        too_dear: Which items cost more than the sure ones leave.
    """

    sure: Mask
    pool: tuple[int, ...]
    lengths: tuple[Fraction, ...]
    too_dear: Mask

    @property
    def chances(self) -> Reals:
        chances = self.sure.astype(float)
        chances[list(self.pool)] = [float(length) for length in self.lengths]
        return chances

    @property
    def ends(self) -> list[Fraction]:
        return list(accumulate(self.lengths, initial=Fraction(0)))

    def draw(self, seed: int) -> Mask:
        """Which items a seed chooses."""
        chosen, point = self.sure.copy(), drawn_number(seed)
        passed = [math.ceil(end - point) for end in self.ends]
        chosen[list(self.pool)] = np.diff(passed) > 0
        return chosen

    def keeps(self, limits: Limits) -> bool:
        """Whether every outcome does. As u passes an item's end, its successor takes its place."""
        rows, ends = limits.rows[:, list(self.pool)], self.ends
        first = np.diff([math.ceil(end) for end in ends]) > 0
        points = sorted({Fraction(0), *(end % 1 for end in ends)})
        turn = {point: at for at, point in enumerate(points)}
        at = np.array([turn[end % 1] for end in ends])
        changes = np.zeros((len(points), len(rows)), dtype=np.int64)
        np.add.at(changes, at[:-1], rows.T)
        np.subtract.at(changes, at[1:], rows.T)
        changes[0] = limits.rows @ self.sure + rows @ first
        used = changes.cumsum(axis=0)
        return bool(((limits.low <= used) & (used <= limits.high)).all())


def drawn_number(seed: int) -> Fraction:
    """The first eight hexadecimal digits of the seed's SHA-256, over 16⁸.

    >>> round(float(drawn_number(2026)), 6)
    0.08414
    """
    return Fraction(int(hashlib.sha256(str(seed).encode()).hexdigest()[:8], 16), 16**8)


def lottery(
    merit: Reals, draws: Floats, order: Sequence[int], limits: Limits, confidence: float
) -> Lottery:
    """An item's chance is that of its deserving a place, evened out so that it rises with merit.

    To deserve a place is to be reached when going down the list by a draw of the merits.
    """
    solver, reference = Knapsack(limits), greedy(order, limits).chosen
    # Merit per unit of cost is then the merit itself, so the relaxation goes down the list.
    worth = (draws - draws.min() + 1) * (limits.costs / limits.costs.max(initial=1)).clip(min=1e-6)
    sure, too_dear = np.zeros_like(reference), limits.costs > limits.budget
    while True:
        allowed = limits.eligible & ~too_dear
        shares = _rising(
            solver.relaxed(worth, sure, allowed), merit, limits.strata, allowed & ~sure
        )
        sure = _unbroken((shares >= confidence) & reference | sure, merit, limits.strata, allowed)
        dear = ~sure & (limits.costs > limits.budget - limits.costs @ sure)
        if limits.places or not (dear & allowed).any():
            break
        too_dear |= dear
    pool = allowed & ~sure & ~_hopeless(shares, 1 - confidence)
    pool = _reaching(pool, merit, limits.strata, allowed & ~sure, reference, limits, sure)
    shares = solver.relaxed(worth, sure, pool | sure)
    for plan in _plans(shares, merit, pool, sure, reference, limits):
        found = Lottery(sure, tuple(plan), tuple(plan.values()), too_dear)
        if found.keeps(limits):
            return found
    cause = f"No lottery keeps {limits} and {quoted(limits.quotas)} in every draw"
    raise InputError(cause, ("Loosen a quota, or use ", Option("rule", "best")))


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
    line = np.full(strata.max() + 1, np.inf)
    np.minimum.at(line, strata[needed], merit[needed])
    return np.asarray(pool | open_ & (merit >= line[strata]))


def _plans(
    shares: Reals, merit: Reals, pool: Mask, sure: Mask, reference: Mask, limits: Limits
) -> Iterator[dict[int, Fraction]]:
    """Chances to try, from the most generous and the least divided by quotas.

    Items of like cost lie together on the line, so that all outcomes cost about the same.
    """
    strata = limits.strata
    line = [at for at in np.lexsort((-merit, -limits.costs, strata)).tolist() if pool[at]]
    if not line:
        yield {}
        return
    one, size = np.zeros_like(strata), strata.max() + 1
    sums = np.bincount(strata, shares * pool, size)
    filled = np.bincount(strata, reference & pool, size)
    least = np.minimum(filled, _owed(limits, sure))
    together, apart = (_rising(shares, merit, groups, pool) for groups in (one, strata))
    for step in range(_STEPS, -1, -1) if not limits.places else [_STEPS]:
        scaled = sums * step / _STEPS
        yield _spread(together, line, one, scaled.sum(keepdims=True))
        if limits.quotas:
            yield _spread(apart, line, strata, np.maximum(scaled, least * (not limits.places)))
            # Overlapping quotas are kept by giving each stratum a whole number of places.
            yield _spread(apart, line, strata, np.maximum(filled * step // _STEPS, least))


def _owed(limits: Limits, sure: Mask) -> Ints:
    """Per stratum, the most places that any one of its quotas still needs."""
    missing = (limits.low - limits.rows @ sure)[1:, None] * limits.members
    owed = np.zeros(limits.strata.max() + 1, dtype=np.int64)
    np.maximum.at(owed, limits.strata, missing.max(axis=0, initial=0))
    return owed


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
