"""BioConsert (Cohen-Boulakia, Denise and Hamel, 2011): local search over rankings with ties."""

import sys
from importlib import import_module
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.ranking.kemeny import moves
from dissensus.ranking.kemeny.budget import Budget
from dissensus.ranking.kemeny.moves import Flags, Ints, Order
from dissensus.ranking.kemeny.problem import Problem
from dissensus.threads import spans

_KERNEL = "dissensus.ranking.kemeny.moves_kernel"
_WORTH_LOADING_NUMBA = 100_000  # pairs that plain Python descends over while Numba would load
_SHORTEST_STRETCH = 8
_LONGEST_STRETCH = 128
_SWAPS_PER_KICK = 5
_MOST_KICKS = 10_000
_KICKS_AT_ONCE = 64  # compiled code cannot be interrupted


def loops_for(pairs: float) -> ModuleType:
    """The compiled loops if they are loaded or this many pairs repay it, else the plain ones."""
    compiled = pairs > _WORTH_LOADING_NUMBA or _KERNEL in sys.modules
    return import_module(_KERNEL) if compiled else moves


def kicks_for(problem: Problem) -> int:
    """More for more voters, as BioConsert has a start per ballot and the tally has no ballots."""
    voter_bits = int(np.abs(problem.gain).max()).bit_length()
    return min(len(problem) * min(max(voter_bits, 3), 12) // 2, _MOST_KICKS)


def search(problem: Problem, kicks: int, budget: Budget) -> Ints:
    """Descend from Borda's order, Copeland's and one single tier, and shake the best of them."""
    margin = problem.gain - problem.mirror
    starts = [-margin.sum(axis=1), -np.sign(margin).sum(axis=1), np.zeros(len(problem), np.int64)]
    if not problem.ties_can_help:
        starts.pop()
    with progress.task("Searching for the closest ranking"):
        best = max((improve(problem, start) for start in starts), key=problem.value)
        if not kicks or problem.value(best) == problem.ideal:
            return best
        return shaken(problem, best, kicks, budget)


def improve(problem: Problem, levels: NDArray[np.number]) -> Ints:
    """A ranking that no move of one item improves, reached from `levels`."""
    order, opens = _laid_out(problem, levels)
    descend = loops_for(3 * len(problem) ** 2).descend
    descend(problem.gain, problem.mirror, order, opens, problem.ties)
    return _levels(order, opens)


def shaken(problem: Problem, levels: Ints, count: int, budget: Budget, seed: int = 0) -> Ints:
    """A ranking at least as good, after `count` tries to kick it out of its local optimum."""
    kicks = _kicks(len(problem), count, np.random.default_rng(seed))
    shake = loops_for(np.square(kicks[:, 1] - kicks[:, 0]).sum()).shake
    order, opens = _laid_out(problem, levels)
    for batch in progress.track(spans(count, _KICKS_AT_ONCE), "Shaking the ranking"):
        if budget.seconds_left:
            shake(problem.gain, problem.mirror, order, opens, kicks[batch], problem.ties)
    return improve(problem, _levels(order, opens))


def movable(problem: Problem, levels: Ints) -> list[int]:
    """The items that could each go somewhere else at no loss."""
    best_move = loops_for(len(problem) ** 2).best_move
    order, opens = _laid_out(problem, levels)
    state = problem.gain, problem.mirror, order, opens
    return [
        item
        for place, item in enumerate(order.tolist())
        if best_move(*state, place, problem.ties)[0] >= 0
    ]


def _laid_out(problem: Problem, levels: NDArray[np.number]) -> tuple[Order, Flags]:
    order = np.argsort(levels, kind="stable").astype(np.uint32)
    opens = np.ones(len(order) + 1, dtype=np.bool_)
    if problem.ties:
        opens[1:-1] = np.diff(levels[order]) > 0
    return order, opens


def _levels(order: Order, opens: Flags) -> Ints:
    return np.cumsum(opens[:-1])[np.argsort(order)] - 1


def _kicks(size: int, count: int, rng: np.random.Generator) -> Ints:
    """Stretches of every length, short ones most often."""
    shortest, longest = min(size, _SHORTEST_STRETCH), min(size, _LONGEST_STRETCH)
    length = np.rint(shortest * (longest / shortest) ** rng.random((count, 1))).astype(np.int64)
    start = rng.integers(size - length + 1)
    places = start + rng.integers(length, size=(count, 2 * _SWAPS_PER_KICK))
    return np.hstack([start, start + length, places])
