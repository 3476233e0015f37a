"""Rules that give each item a score: Borda, Copeland and MC4. Equal scores share a tier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.ranking.rule_limits import check_size
from dissensus.ranking.tally import Tally
from dissensus.ranking.tiers import Ranking, Tiers
from dissensus.results import FrozenDict, Summary
from dissensus.wording import listing, number

TELEPORT = Fraction(15, 100)
_BITS_PER_ROUND = 32  # few enough that every product in a round is exact in floats
_ROUNDS = 8


@dataclass(frozen=True, repr=False)
class ScoredRanking(Ranking):
    """Tiers of items with equal scores.

    Attributes:
        tier_scores: The score of each tier's items.
    """

    tier_scores: tuple[int | float, ...] = field(compare=False)

    @property
    def scores(self) -> Mapping[str, int | float]:
        """Each item's score, best first."""
        scored = zip(self.tiers, self.tier_scores, strict=True)
        return FrozenDict({name: score for tier, score in scored for name in sorted(tier)})

    def evidence(self) -> dict[str, object]:
        return {"scores": self.scores}

    def _by_tier(self) -> dict[str, Sequence[object]]:
        return {"score": self.tier_scores}

    def _summary(self) -> Summary:
        rows = (
            [place, listing(sorted(tier), most=10), number(score)]
            for place, (tier, score) in enumerate(zip(self.tiers, self.tier_scores, strict=True), 1)
        )
        return Summary(self._title(), ["Tier", "Items", "Score"], rows)


def borda(tally: Tally) -> ScoredRanking:
    """Order items by the pairwise preferences that they win, minus those that they lose."""
    tiers, scores = _by_score(tally, tally.net_wins)
    return ScoredRanking(tiers, "borda", tally, tuple(map(tally.voters, scores)))


def copeland(tally: Tally) -> ScoredRanking:
    """Order items by head-to-head victories minus defeats."""
    beats = _beats(tally)
    tiers, scores = _by_score(tally, (beats.sum(axis=1) - beats.sum(axis=0)).tolist())
    return ScoredRanking(tiers, "copeland", tally, tuple(scores))


def mc4(tally: Tally) -> ScoredRanking:
    """Order items by the time that a random walk spends on them (Dwork et al., 2001).

    The walk draws an item at random, and goes there if it beats the current one head to head.
    With probability `TELEPORT` it goes there regardless.
    """
    size = len(tally.items)
    check_size(size, "mc4")
    beats = _beats(tally)
    jump, step = TELEPORT.numerator, TELEPORT.denominator - TELEPORT.numerator
    # What flows out of an item equals what flows in; multiplied up to whole numbers.
    balance = beats.astype(np.float64) * -step
    np.fill_diagonal(balance, jump * size + step * beats.sum(axis=0))
    with progress.task("Solving the random walk"):
        scaled = _solve_precisely(balance, np.full(size, float(jump)))
    tiers, scores = _by_score(tally, scaled, error=1)
    one = 2 ** (_BITS_PER_ROUND * _ROUNDS)
    return ScoredRanking(tiers, "mc4", tally, tuple(score / one for score in scores))


SCORING_RULES = {"borda": borda, "copeland": copeland, "mc4": mc4}


def _beats(tally: Tally) -> NDArray[np.bool_]:
    return tally.wins > tally.wins.T


def _solve_precisely(matrix: NDArray[np.float64], target: NDArray[np.float64]) -> list[int]:
    """The solution of a system of whole numbers, times 2**256 and correct to within 1.

    Floats would split exact ties and merge close scores. So each round takes the next bits from
    a floating-point solve, and carries the exact remainder into the next, as long division does.
    """
    inverse = np.linalg.inv(matrix)
    solution = np.zeros(len(target), dtype=object)
    for _ in range(_ROUNDS):
        target = target * 2**_BITS_PER_ROUND
        digits = np.rint(inverse @ target)
        target -= matrix @ digits
        solution = (solution << _BITS_PER_ROUND) + digits.astype(np.int64).astype(object)
    return list(solution)


def _by_score(tally: Tally, scores: Sequence[int], error: int = 0) -> tuple[Tiers, list[int]]:
    """The tiers and their scores, given scores that may each be off by `error`."""
    order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
    gaps = (scores[upper] - scores[lower] for upper, lower in pairwise(order))
    starts = [0, *(place for place, gap in enumerate(gaps, 1) if gap > 2 * error)]
    names = [tally.items[item] for item in order]
    tiers = tuple(frozenset(names[start:stop]) for start, stop in pairwise([*starts, len(names)]))
    return tiers, [scores[order[start]] for start in starts]
