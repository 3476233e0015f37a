"""Votes of every kind as signs of leanings."""

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import PASS, Choice
from dissensus.inference.propagation.probit import Floats


class Observations:
    """The cells of a matrix that has a column per statement and, if anybody passed, a second.

    The first column holds agree against disagree, and the second taking a side against passing.
    The cells are those of the votes, then the winners of pairwise votes, then their losers.
    A pairwise vote is one observation of two cells, whose difference is positive.
    """

    def __init__(self, seen: Consultation) -> None:
        sides, statements = seen.votes.without_passes(), len(seen.statements)
        self.stages = 1 if len(sides) == len(seen.votes) else 2
        shown = seen.votes[: len(seen.votes) * (self.stages - 1)]
        pairs = seen.pairwise[np.isin(seen.pairwise.choice, (Choice.FIRST, Choice.SECOND))]
        first_won = pairs.choice == Choice.FIRST
        winner = np.where(first_won, pairs.first, pairs.second)
        loser = np.where(first_won, pairs.second, pairs.first)

        self.shape = len(seen.participants), statements * self.stages
        people = sides.participant, shown.participant, pairs.participant, pairs.participant
        self.participant = np.concatenate(people, dtype=np.intp)
        columns = sides.statement, shown.statement + statements, winner, loser
        self.column = np.concatenate(columns, dtype=np.intp)
        took_a_side = np.where(shown.value == PASS, -1, 1)
        signs = sides.value, took_a_side, np.repeat([1, -1], len(pairs))
        self.sign = np.concatenate(signs, dtype=np.float32)
        single = len(sides) + len(shown)
        self.pairs, self.count = len(pairs), single + len(pairs)
        self.winners, self.losers = slice(single, self.count), slice(self.count, None)

    def joined(self, of_cells: Floats, loser: int) -> Floats:
        """A figure per observation: its cell's, or its winner's plus `loser` times its loser's."""
        if not self.pairs:
            return of_cells
        joined = of_cells[: self.count].copy()
        joined[self.winners] += loser * of_cells[self.losers]
        return joined

    def spread(self, of_observations: Floats, loser: int = 1) -> Floats:
        """A figure per cell: its observation's, times `loser` for the loser of a pairwise vote."""
        if not self.pairs:
            return of_observations
        return np.concatenate([of_observations, loser * of_observations[self.winners]])
