"""Kemeny's linear relaxation, with transitivity rows added as they are broken.

`above[i, j]` is the degree to which i is above j. A ranking is exactly a 0-1 matrix in which no
two items are each above the other, and `above[i, k] <= above[i, j] + above[j, k]` throughout.
Each pair starts from its own best outcome, and has a variable for each other one: there are two
orders, and a tie where that can help. The objective is the loss against `Problem.ideal`.
"""

import numpy as np

from dissensus.ranking.kemeny.budget import Budget
from dissensus.ranking.kemeny.moves import Ints
from dissensus.ranking.kemeny.problem import Problem
from dissensus.ranking.kemeny.program import Program, Reals
from dissensus.ranking.kemeny.triples import SIGNS, TOLERANCE, broken_triples

_OUTCOMES = np.array([[1, 0], [0, 1], [0, 0]])  # of a pair: (first is above, second is above)


class Relaxation:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        size, self._ties = len(problem), problem.ties_can_help
        pairs = np.triu_indices(size, 1)
        outcomes = _OUTCOMES if self._ties else _OUTCOMES[:2]
        gains = np.column_stack([problem.gain[pairs], problem.mirror[pairs]]) @ outcomes.T
        ranked = np.argsort(-gains, axis=1, kind="stable")
        gains = np.take_along_axis(gains, ranked, axis=1)
        self.losses = (gains[:, :1] - gains[:, 1:]).ravel().astype(float)
        self._of_pair = np.arange(len(self.losses)).reshape(len(gains), -1)
        self.program = Program(self.losses, 3 * self._of_pair.shape[1], budget)

        # Flattened, above[cell] = base[cell] + slope[cell] @ solution[variables[cell]].
        self._size = size
        self._base = np.zeros(size * size, dtype=np.int64)
        self._slope = np.zeros((size * size, self._of_pair.shape[1]), dtype=np.int8)
        self._variables = np.zeros(self._slope.shape, dtype=np.int64)
        for side, (row, column) in enumerate([pairs, pairs[::-1]]):
            cells, is_above = row * size + column, outcomes[ranked, side]
            self._base[cells] = is_above[:, 0]
            self._slope[cells] = is_above[:, 1:] - is_above[:, :1]
            self._variables[cells] = self._of_pair

    def above(self) -> Reals:
        """The last solution, as a matrix."""
        moved = np.einsum("cv,cv->c", self._slope, self.program.solution[self._variables])
        above: Reals = (self._base + moved).reshape(self._size, self._size)
        return above

    def tighten(self, levels: Ints, *, prune: bool) -> bool:
        """Add rows that the last solution breaks, if any. `levels` is the best ranking known."""
        cells = broken_triples(self.above(), levels, self._ties)
        doubled = self._of_pair[:0]
        if self._ties:
            taken = self.program.solution.reshape(self._of_pair.shape)
            doubled = self._of_pair[taken[:, 0] + taken[:, 1] > 1 + TOLERANCE]
        if not len(cells) and not len(doubled):
            return False
        if prune:
            self.program.drop_slack_rows()
        self.add_triples(cells)
        if len(doubled):  # a pair has one outcome
            weights = np.tile([1, 1, 0, 0, 0, 0], (len(doubled), 1))
            self.program.add_rows(np.tile(doubled, 3), weights, np.ones(len(doubled), np.int64))
        return True

    def add_triples(self, cells: Ints) -> None:
        """Add a transitivity row for each three cells of the flattened `above`."""
        weights = self._slope[cells] * SIGNS[:, None]
        shape = len(cells), 3 * self._of_pair.shape[1]
        limits = -self._base[cells] @ SIGNS
        self.program.add_rows(self._variables[cells].reshape(shape), weights.reshape(shape), limits)
