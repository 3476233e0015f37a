"""Rank ranges from draws of the ranks. A verdict is a range that lies on one side of the line."""

import numpy as np

from dissensus.ranking.graphs import Mask
from dissensus.ranking.standings import Ranks


def rank_ranges(
    best: Ranks, worst: Ranks, placed: Mask, well_voted: Mask, top: int | None, confidence: float
) -> tuple[Ranks, Ranks]:
    """Ranges of which a share `confidence` are expected to hold, among the `placed` items.

    `best` and `worst` are draws × items. The tails are equal, except that a range stops at the
    line of the `top` if its item is sure enough to be on one side. Only `well_voted` items, whose
    chances owe little to the prior, can be sure enough with less than the `confidence`.
    """
    draws = len(best)
    best, worst = (np.sort(ranks.T.copy(), kind="stable").T for ranks in (best, worst))
    items = np.arange(best.shape[1])

    def without(best_few: Ranks, worst_few: Ranks) -> tuple[Ranks, Ranks]:
        return best[best_few, items], worst[draws - 1 - worst_few, items]

    def misses(low: Ranks, high: Ranks) -> Ranks:
        return np.asarray(((best < low).sum(axis=0) + (worst > high).sum(axis=0)) * placed)

    # With this many draws left out, a fresh draw falls outside no more often than it may.
    spare = max(int((draws + 1) * (1 - confidence) + 1e-9) - 2, 0)
    half = np.full(len(items), spare // 2)
    central = without(half, spare - half)
    if top is None:
        return central
    inside, outside = (best <= top).sum(axis=0), (worst > top).sum(axis=0)
    doubt = np.minimum(inside, outside)
    near = np.maximum(doubt, half).clip(max=draws - 1)  # left out on the side of the line
    far = (spare - near).clip(min=0)
    sided = without(*np.where(inside < outside, [near, far], [far, near]))
    doubt[~placed | (~well_voted & (doubt > spare))] = draws
    cost, slack = misses(*sided) - misses(*central), spare * placed.sum() - misses(*central).sum()
    sure = (doubt <= spare) | _affordable(doubt, cost, slack, (1 - confidence) * draws)
    return np.where(sure, sided[0], central[0]), np.where(sure, sided[1], central[1])


def _affordable(doubt: Ranks, cost: Ranks, slack: int, allowed: float) -> Mask:
    """Whole ranks make ranges safer than they need be. That slack may buy further verdicts.

    They are taken surest first, each with at most twice the `allowed` doubt, while the average
    doubt of all the verdicts stays within a fifth of it.
    """
    levels, level, count = np.unique(doubt, return_inverse=True, return_counts=True)
    fine = np.cumsum(np.bincount(level, cost)) <= slack
    fine &= np.cumsum(levels * count) <= np.cumsum(count) * allowed / 5
    return np.logical_and.accumulate(fine & (levels <= 2 * allowed))[level]
