"""Rank ranges from draws of the ranks. A verdict is a range that lies on one side of the line."""

import numpy as np

from dissensus.ranking.claims import Mask
from dissensus.ranking.standings import Ranks


def rank_ranges(
    best: Ranks, worst: Ranks, placed: Mask, well_voted: Mask, top: int | None, confidence: float
) -> tuple[Ranks, Ranks]:
    """Ranges of which a share `confidence` are expected to hold, among the `placed` items.

    `best` and `worst` are draws × items. The tails are equal, except that a range stops at the
    line of the `top` if its item is sure enough to be on one side. Only `well_voted` items, whose
    chances owe little to the prior, can be sure enough with less than the `confidence`.
    """
    best, worst, items = np.sort(best, axis=0), np.sort(worst, axis=0), np.arange(best.shape[1])
    # With this many draws left out, a fresh draw falls outside no more often than it may.
    spare = max(int((len(best) + 1) * (1 - confidence) + 1e-9) - 2, 0)
    above = np.full(len(items), spare // 2)
    low, high = best[above, items], worst[above - spare - 1, items]
    if top is None:
        return low, high
    inside, outside = (best <= top).sum(axis=0), (worst > top).sum(axis=0)
    above = np.where(
        inside < outside, np.maximum(above, inside), np.minimum(above, spare - outside)
    )
    below = np.maximum(spare - above, np.where(inside < outside, 0, outside))
    sided = (
        best[above.clip(0, len(best) - 1), items],
        worst[-1 - below.clip(0, len(best) - 1), items],
    )

    def misses(low: Ranks, high: Ranks) -> Ranks:
        return np.asarray(((best < low).sum(axis=0) + (worst > high).sum(axis=0)) * placed)

    doubt = np.where(placed, np.minimum(inside, outside), len(best))
    doubt[~well_voted & (doubt > spare)] = len(best)
    slack = spare * placed.sum() - misses(low, high).sum()
    allowed = (1 - confidence) * len(best)
    sure = (doubt <= spare) | _affordable(doubt, misses(*sided) - misses(low, high), slack, allowed)
    return np.where(sure, sided[0], low), np.where(sure, sided[1], high)


def _affordable(doubt: Ranks, cost: Ranks, slack: int, allowed: float) -> Mask:
    """Whole ranks make ranges safer than they need be. That slack may buy further verdicts.

    They are taken surest first, each with at most twice the `allowed` doubt, while the average
    doubt of all the verdicts stays within a fifth of it.
    """
    levels, level, count = np.unique(doubt, return_inverse=True, return_counts=True)
    fine = np.cumsum(np.bincount(level, cost)) <= slack
    fine &= np.cumsum(levels * count) <= np.cumsum(count) * allowed / 5
    return np.logical_and.accumulate(fine & (levels <= 2 * allowed))[level]
