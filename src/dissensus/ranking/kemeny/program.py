"""A linear program on HiGHS that keeps its basis while rows come and go."""

from concurrent.futures import ThreadPoolExecutor
from math import inf

import highspy
import numpy as np
from numpy.typing import NDArray

from dissensus.ranking.kemeny.budget import Budget, simplex_step
from dissensus.ranking.kemeny.moves import Ints

Reals = NDArray[np.float64]

_LARGEST_COST = 2**16  # HiGHS's tolerances are absolute, so larger costs are scaled down
_SLACK = 0.1
_MOST_STEPS = 3_000  # at once, so that the local search has its turns


class Program:
    """Minimise `costs @ x` for x from 0 to 1, under rows `weights @ x[variables] <= limit`.

    No cost is negative, so a variable rests at 0, unknown to HiGHS, until a row mentions it.
    """

    def __init__(self, costs: Reals, row_length: int, budget: Budget) -> None:
        self._costs, self._budget = costs, budget
        self._scale = max(costs.max() / _LARGEST_COST, 1)
        self._column_of = np.full(len(costs), -1)
        self._variable_of = np.empty(0, dtype=np.int64)
        self._columns = np.empty((0, row_length), dtype=np.int64)
        self._weights, self._limits = np.empty((0, row_length)), np.empty(0)
        self._values, self._fixed = np.empty(0), np.empty(0, dtype=np.int64)
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs.silent()
        self._highs.setOptionValue("presolve", "off")

    @property
    def solution(self) -> Reals:
        solution = np.zeros(len(self._costs))
        solution[self._variable_of[: len(self._values)]] = self._values
        return solution

    @property
    def solved(self) -> bool:
        return self._highs.getModelStatus() == highspy.HighsModelStatus.kOptimal

    @property
    def paused(self) -> bool:
        """Whether solving again would carry on."""
        return self._highs.getModelStatus() == highspy.HighsModelStatus.kIterationLimit

    def add_rows(self, variables: Ints, weights: NDArray[np.integer], limits: Ints) -> None:
        used = weights != 0
        self._introduce(variables[used])
        columns = np.where(used, self._column_of[variables], 0)
        starts = used.sum(axis=1).cumsum() - used.sum(axis=1)
        lower, upper = np.full(len(limits), -inf), limits.astype(float)
        self._highs.addRows(
            len(limits), lower, upper, used.sum(), starts, columns[used], weights[used]
        )
        self._columns = np.vstack([self._columns, columns])
        self._weights = np.vstack([self._weights, weights])
        self._limits = np.append(self._limits, limits)

    def _introduce(self, variables: Ints) -> None:
        new = np.unique(variables[self._column_of[variables] < 0])
        columns = np.arange(len(new)) + len(self._variable_of)
        self._column_of[new] = columns
        self._variable_of = np.append(self._variable_of, new)
        self._highs.addVars(len(new), np.zeros(len(new)), np.ones(len(new)))
        self._highs.changeColsCost(len(new), columns, self._costs[new] / self._scale)

    def drop_slack_rows(self) -> None:
        """Forget the rows that the last solution does not lean on."""
        reached = (self._weights * self._values[self._columns]).sum(axis=1)
        slack = self._limits - reached > _SLACK
        self._highs.deleteRows(slack.sum(), np.flatnonzero(slack))
        self._columns, self._weights = self._columns[~slack], self._weights[~slack]
        self._limits = self._limits[~slack]

    def solve(self, fixed: dict[int, int], cutoff: float) -> float:
        """A lower bound with some variables fixed. Stops past `cutoff` or the budget, or pauses."""
        size, rows = len(self._variable_of), len(self._limits)
        lower, upper = np.zeros(size), np.ones(size)
        columns = self._column_of[list(fixed)]
        lower[columns] = upper[columns] = list(fixed.values())
        highs, budget = self._highs, self._budget
        changed = np.union1d(self._fixed, columns)
        highs.changeColsBounds(len(changed), changed, lower[changed], upper[changed])
        self._fixed = columns
        step = simplex_step(rows)
        steps = int(np.clip(budget.work_left / step + 1, 0, _MOST_STEPS))
        highs.setOptionValue("simplex_iteration_limit", steps)
        highs.setOptionValue("time_limit", highs.getRunTime() + budget.seconds_left)
        highs.setOptionValue("objective_bound", cutoff / self._scale)
        self._run()
        budget.spend(highs.getInfo().simplex_iteration_count * step + size + rows)
        if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            return inf
        solution = highs.getSolution()
        self._values = np.array(solution.col_value)
        return self._bound(np.array(solution.row_dual) * -self._scale, lower, upper)

    def _bound(self, duals: Reals, lower: Reals, upper: Reals) -> float:
        """Weak duality, which holds for any multipliers: the solver need not have finished."""
        duals = duals.clip(min=0)
        charges = (self._weights * duals[:, None]).ravel()
        reduced = self._costs[self._variable_of] + np.bincount(
            self._columns.ravel(), charges, minlength=len(lower)
        )
        cheapest = np.minimum(reduced * lower, reduced * upper)
        return float(cheapest.sum() - (duals * self._limits).sum())

    def _run(self) -> None:
        """Python sees Ctrl-C only between calls, so a long solve runs aside and is waited for."""
        highs = self._highs
        if self._budget.work < inf:
            highs.run()  # a budget of work is always a short one
            return
        highs.HandleUserInterrupt = True
        with ThreadPoolExecutor(1) as aside:
            try:
                aside.submit(highs.run).result()
            except KeyboardInterrupt:
                highs.cancelSolve()  # type: ignore[no-untyped-call]
                raise
