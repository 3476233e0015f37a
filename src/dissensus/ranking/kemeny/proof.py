"""Branch and cut: prove that a ranking is optimal, or find a better one."""

from heapq import heappop, heappush
from math import ceil, inf
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dissensus.ranking.kemeny.budget import Budget, simplex_step
from dissensus.ranking.kemeny.moves import Ints
from dissensus.ranking.kemeny.problem import Problem
from dissensus.ranking.kemeny.search import improve, shaken
from dissensus.ranking.kemeny.triples import TOLERANCE, cells_of

if TYPE_CHECKING:
    from dissensus.ranking.kemeny.relaxation import Relaxation

MOST_ITEMS = 1_000  # the relaxation has a variable or two for every pair
_FEW_ITEMS = 50  # whose relaxation is solved before the compiled ascent would have loaded
_STEPS_PER_ROW = 1.25  # about what solving a relaxation takes
_WORK_PER_KICK = 2_000  # gives the local search about a tenth of the effort
_FEWEST_KICKS = 250
_ROUNDING = 1e-13  # relative error allowed for in a bound


class Branch(NamedTuple):
    bound: float
    fixed: tuple[tuple[int, int], ...]  # variables, and the 0 or 1 that each is held at


class Proof:
    """The best ranking so far, and the branches that might still hold a better one.

    Losses are counted from `Problem.ideal`.
    """

    _relaxation: "Relaxation"

    def __init__(self, problem: Problem, levels: Ints, budget: Budget) -> None:
        self._problem, self._budget = problem, budget
        self._unshaken = 0.0  # work done since the local search last had a turn
        self._branches = [Branch(0, ())]
        self.levels, self.loss = levels, problem.ideal - problem.value(levels)

    @property
    def bound(self) -> int:
        """No ranking loses less than this."""
        return self._whole(self._branches[0].bound if self._branches else inf)

    def _whole(self, bound: float) -> int:
        return ceil(min(bound * (1 - _ROUNDING) - TOLERANCE, self.loss))

    def advance(self) -> bool:
        """Settle or split the branch with the lowest bound. Says whether to carry on."""
        size = len(self._problem)
        if self.bound == self.loss or size > MOST_ITEMS or not self._budget.spend(size**2):
            return False
        if not hasattr(self, "_relaxation") and not self._start():
            return False
        bound, fixed = heappop(self._branches)
        bound, solved = self._relax(bound, dict(fixed))
        if self._whole(bound) == self.loss:
            return True
        self._round()
        if not solved:
            heappush(self._branches, Branch(bound, fixed))
        elif (variable := self._most_doubtful()) is not None:
            for value in (0, 1):
                heappush(self._branches, Branch(bound, (*fixed, (variable, value))))
        return solved

    @property
    def _enough(self) -> float:
        """Losses are whole numbers, so a bound just above one less proves the ranking."""
        return self.loss * (1 + 2 * _ROUNDING) - 1 + 100 * TOLERANCE

    def _start(self) -> bool:
        """Try the dual ascent, and set up the relaxation if it is needed and can be paid for."""
        problem, triples = self._problem, np.empty((3, 0), np.int64)
        if len(problem) > _FEW_ITEMS:
            from dissensus.ranking.kemeny.ascent import ascend

            bound, triples = ascend(problem, self.levels, self._budget, self._enough)
            self._branches = [Branch(bound, ())]
            if self.bound == self.loss:
                return False
            rows = triples.shape[1]
            if _STEPS_PER_ROW * rows * simplex_step(rows) > self._budget.work_left:
                self._unshaken = self._budget.work_left  # the local search still has its share
                self._shake()
                return False
        from dissensus.ranking.kemeny.relaxation import Relaxation

        self._relaxation = Relaxation(problem, self._budget)
        if triples.size:
            self._relaxation.add_triples(cells_of(triples, len(problem)).T)
        else:
            self._relaxation.tighten(self.levels, prune=False)
        return True

    def _relax(self, bound: float, fixed: dict[int, int]) -> tuple[float, bool]:
        """Solve and add broken rows in turn. Gives the bound, and whether none were left."""
        program, last = self._relaxation.program, bound if fixed else 0.0
        while True:
            self._shake()
            spent = self._budget.spent
            reached = program.solve(fixed, self._enough)
            self._unshaken += self._budget.spent - spent
            bound = max(bound, reached)
            settled = self._whole(bound) == self.loss
            if program.paused and not settled and self._budget.spend(0):
                continue
            if settled or not program.solved or not self._budget.spend(len(self._problem) ** 2 / 4):
                return bound, False
            # Rows are dropped only while the bound rises, so that this loop cannot cycle.
            if not self._relaxation.tighten(self.levels, prune=reached > last + TOLERANCE):
                return bound, True
            last = max(last, reached)

    def _round(self) -> None:
        """Search locally from the relaxation's solution, which is kept as it is if whole."""
        above = self._relaxation.above()
        self._offer(improve(self._problem, np.round(above.sum(axis=0) - above.sum(axis=1), 2)))

    def _shake(self) -> None:
        """While a proof drags on, keep looking for a better ranking too."""
        if (kicks := int(self._unshaken / _WORK_PER_KICK)) >= _FEWEST_KICKS:
            self._unshaken, seed = 0, int(self._budget.spent)
            self._offer(shaken(self._problem, self.levels, kicks, self._budget, seed))

    def _offer(self, levels: Ints) -> None:
        if (loss := self._problem.ideal - self._problem.value(levels)) < self.loss:
            self.levels, self.loss = levels, loss

    def _most_doubtful(self) -> int | None:
        """The variable with the most at stake among those between 0 and 1."""
        solution = self._relaxation.program.solution
        doubt = np.minimum(solution, 1 - solution)
        stake = np.where(doubt > TOLERANCE, doubt * (self._relaxation.losses + 1), 0)
        return int(stake.argmax()) if stake.any() else None
