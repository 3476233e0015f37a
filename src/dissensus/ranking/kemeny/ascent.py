"""A quick lower bound for Kemeny, by Lagrangian dual ascent around the best ranking known.

Every ranking obeys `above[i, k] <= above[i, j] + above[j, k]`, so moving a multiplier λ >= 0 from
`gain[i, k]` onto both `gain[i, j]` and `gain[j, k]` lowers no ranking's value. If the known ranking
meets that row exactly, its own value stays. Once such moves leave every pair wanting the outcome
that it has there, the ranking is optimal.

The method of multipliers (Hestenes, 1969) looks for them: it minimises the squares of what pairs
would gain by another outcome, each shifted by what was left of it in the rounds before. Where it
falls short of a proof, it tells the simplex method which rows matter.
"""

from typing import NamedTuple

import numpy as np

from dissensus.ranking.kemeny import ascent_kernel as loops
from dissensus.ranking.kemeny.ascent_kernel import Reals, Triples
from dissensus.ranking.kemeny.budget import Budget
from dissensus.ranking.kemeny.moves import Ints
from dissensus.ranking.kemeny.problem import Problem

_ROUNDS = 12
_ROUNDS_UNSHIFTED = 3
_LEAST_MULTIPLIER = 0.5  # of the mean, for a row that is passed on
_SHARE_OF_WORK = 0.25
_STEPS_PER_WORK = 45  # as measured against the simplex method


class Ascent(NamedTuple):
    bound: float  # no ranking loses less, against `Problem.ideal`
    triples: Ints  # as columns: the rows that the bound leans on most, unless it is enough


def ascend(problem: Problem, levels: Ints, budget: Budget, enough: float) -> Ascent:
    """Stops once the bound has passed `enough`, or at its share of the budget."""
    ties, order = problem.ties_can_help, np.argsort(levels, kind="stable")
    given = problem.among(order).gain
    levels = levels[order] if ties else np.arange(len(order))
    gain = given.astype(float)
    shift = np.zeros(gain.shape) if ties else np.where(levels[:, None] < levels, -np.inf, 0)
    triples, multipliers = np.empty((0, 3), np.uint16), np.empty(0)
    bound, allowance = 0.0, _SHARE_OF_WORK * budget.work_left
    for turn in range(_ROUNDS):
        cells = loops.sloping_cells(gain, shift, levels, turn >= _ROUNDS_UNSHIFTED)
        steps = gain.size + np.abs(cells[:, 0] - cells[:, 1]).sum() + loops.SWEEPS * len(triples)
        allowance -= steps / _STEPS_PER_WORK
        if allowance < 0 or not budget.spend(steps / _STEPS_PER_WORK):
            break
        added, raised = loops.add_rows(gain, shift, levels, cells)
        triples, multipliers = np.vstack([triples, added]), np.append(multipliers, raised)
        loops.sweep(gain, shift, levels, triples, multipliers)
        triples, multipliers = triples.compress(multipliers > 0, 0), multipliers[multipliers > 0]
        bound = max(bound, loops.bound(given, ties, triples, multipliers))
        if bound > enough:
            return Ascent(bound, np.empty((3, 0), np.int64))
    return Ascent(bound, order[_heaviest(triples, multipliers, len(order))])


def _heaviest(triples: Triples, multipliers: Reals, size: int) -> Ints:
    """A row may have been added more than once."""
    cube = size, size, size
    rows, row_of = np.unique(np.ravel_multi_index(tuple(triples.T), cube), return_inverse=True)
    weight = np.bincount(row_of, multipliers)
    heavy = rows[weight * len(weight) > _LEAST_MULTIPLIER * weight.sum()]
    return np.array(np.unravel_index(heavy, cube))
