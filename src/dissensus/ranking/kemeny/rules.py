"""Exact Kemeny and BioConsert, from a tally to a ranking."""

from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np

from dissensus import progress
from dissensus.errors import InputError
from dissensus.ranking.canonical import canonical
from dissensus.ranking.kemeny.budget import Budget
from dissensus.ranking.kemeny.moves import Ints
from dissensus.ranking.kemeny.problem import Problem
from dissensus.ranking.kemeny.result import KemenyRanking
from dissensus.ranking.kemeny.search import kicks_for, movable, search
from dissensus.ranking.rule_limits import check_size
from dissensus.ranking.tally import Tally

_QUICKER_TO_PROVE = 50  # up to this many items, shaking the first ranking takes longer than a proof


def bioconsert(tally: Tally, *, strict: bool = False) -> KemenyRanking:
    """A ranking of low cost that no move of a single item improves."""
    check_size(len(tally.items), "bioconsert")
    setting = _Setting(tally, strict)
    return setting.ranking("bioconsert", setting.searched(Budget()), bound=0)


def kemeny(tally: Tally, budget: Budget, *, strict: bool = False) -> KemenyRanking:
    """The ranking of least cost, or the best within the budget."""
    check_size(len(tally.items), "kemeny")
    setting = _Setting(tally, strict)
    if len(tally.items) <= _QUICKER_TO_PROVE:
        levels = search(setting.problem, 0, budget)
    else:
        levels = setting.searched(budget)
    levels, bound = _prove(setting.problem, levels, budget)
    found = setting.ranking("kemeny", levels, bound)
    return replace(found, timed_out=not budget.seconds_left)


def bioconsert_and_kemeny(tally: Tally, budget: Budget) -> tuple[KemenyRanking, KemenyRanking]:
    """Both, for the price of one search."""
    setting = _Setting(tally, strict=False)
    searched = setting.ranking("bioconsert", setting.searched(Budget()), bound=0)
    start = searched.tier_of[[tally.position(name) for name in setting.names]].astype(np.int64)
    levels, bound = _prove(setting.problem, start, budget)
    if setting.problem.value(levels) > setting.problem.value(start):
        return searched, setting.ranking("kemeny", levels, bound)
    return searched, replace(searched, method="kemeny", **setting.costs(start, bound))


def _prove(problem: Problem, levels: Ints, budget: Budget) -> tuple[Ints, int]:
    """The best ranking, and the least that any can lose. Parts take turns, so none is starved."""
    if not budget.work or problem.value(levels) == problem.ideal:
        return levels, 0
    from dissensus.ranking.kemeny.proof import Proof

    parts = problem.parts(levels)
    proofs = [Proof(problem.among(part), levels[part], budget) for part in parts]
    waiting = deque(sorted(proofs, key=lambda proof: len(proof.levels)))
    with progress.task("Proving the optimum"):
        while waiting:
            if (proof := waiting.popleft()).advance():
                waiting.append(proof)
    best = np.empty_like(levels)
    for position, (part, proof) in enumerate(zip(parts, proofs, strict=True)):
        best[part] = position * len(levels) + proof.levels
    return best, sum(proof.bound for proof in proofs)


class _Setting:
    """A tally as a `Problem`: in canonical order, and in the largest unit that keeps it whole."""

    def __init__(self, tally: Tally, strict: bool) -> None:
        if tally.total * len(tally.items) ** 2 >= 2**62:
            cause = "The weights are too large or too fine to add up over every pair"
            raise InputError(cause, "Scale them to about 1 a voter, and round them")
        ordered, self._classes = canonical(tally)
        gain = (ordered.wins - ordered.ties).astype(np.int64)
        self._tally, self.names = tally, ordered.items
        self._step = max(int(np.gcd.reduce(gain, axis=None)), 1)
        self.problem = Problem(gain // self._step, ties=not strict)

    def searched(self, budget: Budget) -> Ints:
        return search(self.problem, kicks_for(self.problem), budget)

    def costs(self, levels: Ints, bound: int) -> dict[str, Any]:
        all_tied = int(self._tally.wins.sum(dtype=np.int64))
        cost = all_tied - self._step * self.problem.value(levels)
        least = all_tied - self._step * (self.problem.ideal - bound)
        voters = self._tally.voters
        return {"cost": voters(cost), "lower_bound": voters(least), "optimal": cost == least}

    def ranking(self, method: str, levels: Ints, bound: int) -> KemenyRanking:
        problem, tally = self.problem, self._tally
        levels = np.unique(problem.merged(levels), return_inverse=True)[1]
        tiers: list[set[str]] = [set() for _ in range(levels.max() + 1)]
        for name, level in zip(self.names, levels.tolist(), strict=True):
            tiers[level].add(name)
        return KemenyRanking(
            tuple(map(frozenset, tiers)),
            method,
            tally,
            **self.costs(levels, bound),
            strict=not problem.ties,
            timed_out=False,
            movable=frozenset(self.names[item] for item in movable(problem, levels)),
            by_name=frozenset(self.names[item] for item in self._parted_twins(levels)),
        )

    def _parted_twins(self, levels: Ints) -> Ints:
        """The members of each class that lies in several tiers. Classes are runs of items."""
        parted = (np.diff(self._classes) == 0) & (np.diff(levels) != 0)
        return np.flatnonzero(np.isin(self._classes, self._classes[1:][parted]))
