"""How often a ranking overrules each voter."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.answers import Positions, ScoreGrid
from dissensus.data.preferences import Preferences
from dissensus.public import public
from dissensus.ranking.levels import Levels, levels_of
from dissensus.ranking.tiers import Ranking
from dissensus.threads import in_threads, spans

_CELLS_AT_ONCE = 2**20
_MOST_COMPARED = 255  # items, so that one item's count fits in a byte


@public
def overruled(preferences: Preferences, ranking: Ranking) -> NDArray[np.int64]:
    """Per ballot, the number of pairs that are ordered against its strict preference.

    Args:
        preferences: The ballots.
        ranking: Any ranking of the same items.

    >>> from dissensus import selective
    >>> ballots = Preferences.from_ranks([[1, 2, 3], [1, 2, 3], [3, 2, 1]])
    >>> overruled(ballots, selective(ballots).spamaj)
    array([0, 0, 3])
    """
    answers = preferences.answers
    tier = ranking.tier_of[[ranking.tally.position(name) for name in preferences.items]]
    counts = np.zeros(len(preferences.voters), dtype=np.int64)
    if len(ranking.tiers) == 1:
        return counts
    if not isinstance(answers, ScoreGrid):
        for batch in answers.pairs():
            against = np.sign(tier[batch.first] - tier[batch.second]) * batch.outcome > 0
            np.add.at(counts, batch.voter[against], 1)
        return counts
    order = np.argsort(tier, kind="stable")
    ends = np.searchsorted(tier[order], np.arange(len(ranking.tiers) + 1))

    def count(block: slice) -> None:
        scores = answers.scores[block]
        if len(tier) <= _MOST_COMPARED:
            counts[block] = _compared(levels_of(scores), order, ends)
        else:
            counts[block] = _inversions(levels_of(scores.take(order, axis=1)), ends)
        counting.done += block.stop - block.start

    with progress.task("Counting who is overruled", len(counts)) as counting:
        in_threads(count, spans(len(counts), _CELLS_AT_ONCE // len(tier)))
    return counts


def _compared(levels: Levels, order: Positions, ends: Positions) -> NDArray[np.int32]:
    """Each item against all of the tiers below, which for few items is quicker than sorting."""
    winning = levels.winning.T[order].copy(order="C")
    losing = winning if levels.losing is levels.winning else levels.losing.T[order].copy(order="C")
    counts = np.zeros(winning.shape[1], dtype=np.int32)
    for start, end in pairwise(ends[:-1]):
        for upper in losing[start:end]:
            counts += (winning[end:] > upper).view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts


def _inversions(levels: Levels, ends: Positions) -> NDArray[np.int64] | int:
    """Halve the tiers between `ends`, as merge sort does, and count across the halves."""
    if len(ends) < 3:
        return 0
    middle = len(ends) // 2
    upper = levels.losing[:, ends[0] : ends[middle]].astype(np.int32)
    lower = levels.winning[:, ends[middle] : ends[-1]].astype(np.int32)
    # The low bit marks the upper half, and sorts it after its equals: a tie is no inversion.
    is_upper = np.sort(np.hstack([2 * upper + 1, 2 * lower]), axis=1) & 1
    size, width = upper.shape[1], is_upper.shape[1]
    following_uppers = is_upper @ np.arange(width - 1, -1, -1, dtype=np.int32)
    across: NDArray[np.int64] = following_uppers.astype(np.int64) - size * (size - 1) // 2
    return across + _inversions(levels, ends[: middle + 1]) + _inversions(levels, ends[middle:])
