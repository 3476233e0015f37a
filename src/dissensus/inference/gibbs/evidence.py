"""Votes as evidence about utilities."""

import numpy as np

from dissensus.data.consultation import Consultation
from dissensus.data.votes import Choice
from dissensus.inference.gibbs.probit import CELLS_AT_ONCE, Floats, over_relaxed, positive_normal
from dissensus.threads import in_threads, spans

_ROOT_HALF = 0.5**0.5


class Evidence:
    """The cells that have a utility: votes, then winners of pairwise votes, then their losers.

    A vote gives the sign of one utility, and a pairwise vote the order of two.
    """

    def __init__(self, seen: Consultation) -> None:
        votes = seen.votes.without_passes()
        pairs = seen.pairwise[np.isin(seen.pairwise.choice, (Choice.FIRST, Choice.SECOND))]
        first_won = pairs.choice == Choice.FIRST
        winner = np.where(first_won, pairs.first, pairs.second)
        loser = np.where(first_won, pairs.second, pairs.first)
        self.participant = np.r_[votes.participant, np.tile(pairs.participant, 2)].astype(np.intp)
        self.statement = np.r_[votes.statement, winner, loser].astype(np.intp)
        self._sign = votes.value.astype(np.float32)

    def draw_utilities(
        self, leaning: Floats, previous: Floats | None, rng: np.random.Generator
    ) -> Floats:
        """Draw every cell's utility: afresh, or overshooting from the `previous` ones."""
        utility = rng.random(len(leaning), np.float32)

        def fill(span: slice) -> None:
            sign = self._sign[span]
            before = None if previous is None else sign * previous[span]
            utility[span] = sign * positive_normal(sign * leaning[span], utility[span], before)

        in_threads(fill, spans(len(self._sign), CELLS_AT_ONCE))
        if len(leaning) > len(self._sign):
            pairs = slice(len(self._sign), None)
            before = None if previous is None else previous[pairs]
            utility[pairs] = _draw_ordered(leaning[pairs], before, rng)
        return utility


def _draw_ordered(leaning: Floats, previous: Floats | None, rng: np.random.Generator) -> Floats:
    """The sum and the gap of two utilities are independent, and a choice bounds only the gap."""
    level, gap = _turned(*leaning.reshape(2, -1))
    old_level, old_gap = (None, None) if previous is None else _turned(*previous.reshape(2, -1))
    level = over_relaxed(level, rng.standard_normal(len(level), np.float32), old_level)
    gap = positive_normal(gap, rng.random(len(gap), np.float32), old_gap)
    return np.concatenate(_turned(level, gap))


def _turned(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Sum and difference, scaled so that doing it twice changes nothing."""
    return (first + second) * _ROOT_HALF, (first - second) * _ROOT_HALF
