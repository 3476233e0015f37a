"""Counting, for every pair of items, the voters who put one above the other."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus import progress
from dissensus.data.answers import Comparisons, Floats, SparseScores
from dissensus.ranking.levels import Levels, levels_of
from dissensus.threads import in_threads, spans, thread_count

Counts = NDArray[np.signedinteger[Any]]

_WORTH_LOADING_NUMBA = 1e9  # comparisons that NumPy makes in the time that Numba takes to load
_WORTH_A_THREAD = 4e6
_VOTERS_AT_ONCE = 2048  # with 16 items, a tile of levels that stays in the processor's cache
_ITEMS_AT_ONCE = 16
_FEW_ITEMS = 256
_MOST_ITEMS_ALWAYS_WIDE = 5_000
_CELLS_AT_ONCE = 2**18
_COMPARISONS_AT_ONCE = 2**20
_KERNEL = "dissensus.ranking.counting_kernel"


def count_type(items: int, most: int) -> np.dtype[np.signedinteger[Any]]:
    """For a table in which no pair has more than `most` answers.

    A large table is as narrow as can be: it holds the sums and differences of one pair's wins
    and ties, but its cells must be widened for any other arithmetic.
    """
    if items > _MOST_ITEMS_ALWAYS_WIDE:
        return np.min_scalar_type(-most - 1)
    return np.dtype(np.int32 if most < 2**30 else np.int64)


def _zero_counts(items: int, most: int) -> Counts:
    return np.zeros((items, items), dtype=count_type(items, most))


def count_comparisons(
    answers: Comparisons | SparseScores, weights: NDArray[np.int64], items: int
) -> tuple[Counts, Counts]:
    """The wins of each item over each other, and the voters who answered each pair."""
    most = int(weights.sum())
    if items > _MOST_ITEMS_ALWAYS_WIDE:  # no pair is answered more often than its items
        most = min(most, int(weight_per_item(answers, weights, items).max()))
    wins, answered = (_zero_counts(items, most) for _ in range(2))
    for batch in progress.track(answers.pairs(), "Counting preferences"):
        weight = weights[batch.voter].astype(wins.dtype)
        first, second = batch.first.astype(np.int64), batch.second.astype(np.int64)
        for cell, side in ((first * items + second, 1), (second * items + first, -1)):
            np.add.at(answered.reshape(-1), cell, weight)
            np.add.at(wins.reshape(-1), cell, weight * (batch.outcome == side))
    return wins, answered


def weight_per_item(
    answers: Comparisons | SparseScores, weights: NDArray[np.int64], items: int
) -> NDArray[np.float64]:
    """Of the scores or comparisons of each item."""
    sides = [answers.first, answers.second] if isinstance(answers, Comparisons) else [answers.item]
    each = [np.bincount(side, weights[answers.voter], items) for side in sides]
    return np.asarray(np.sum(each, axis=0), dtype=np.float64)


def count_scores(scores: Floats, weights: NDArray[np.int64]) -> tuple[Counts, Counts]:
    """The same counts from a grid. With no blanks, the second takes no memory."""
    total = int(weights.sum())
    if not np.isnan(scores.min()):
        wins = _count(scores, weights, total)
        return wins, np.broadcast_to(wins.dtype.type(total), wins.shape)
    answered = _count(scores, weights, total, presence=True)
    if len(answered) > _MOST_ITEMS_ALWAYS_WIDE:
        np.fill_diagonal(answered, 0)
        total = int(answered.max())
        answered = answered.astype(count_type(len(answered), total), copy=False)
    return _count(scores, weights, total), answered


def _count(
    scores: Floats, weights: NDArray[np.int64], most: int, *, presence: bool = False
) -> Counts:
    voters, items = scores.shape
    work = voters * items * items
    compiled = work > _WORTH_LOADING_NUMBA or (_KERNEL in sys.modules and work > _WORTH_A_THREAD)
    # Few items: each thread counts its own voters. Many: all threads share one table of counts.
    shares = thread_count() if items <= _FEW_ITEMS and work > _WORTH_A_THREAD else 1

    def count_share(share: slice) -> Counts:
        wins = _zero_counts(items, most)
        for block in spans(share.stop - share.start, _VOTERS_AT_ONCE):
            levels = levels_of(scores[share][block])
            if presence:
                # Every answer beats every answer, and blanks stay out as before.
                blank = np.isnan(scores[share][block]).astype(np.int16)
                levels = Levels(1 - blank, blank)
            _add_block(levels, weights[share][block], wins, compiled, counting)
        return wins

    with progress.task("Counting preferences", work) as counting:
        wins, *others = in_threads(count_share, spans(voters, -(-voters // shares)))
    for other in others:
        wins += other
    return wins


def _add_block(
    levels: Levels,
    weights: NDArray[np.int64],
    wins: Counts,
    compiled: bool,
    counting: progress.Task,
) -> None:
    voters, items = levels.winning.shape
    weights = weights.astype(np.promote_types(np.min_scalar_type(-weights.sum() - 1), np.int16))
    winning, losing = levels
    if compiled:
        from dissensus.ranking.counting_kernel import add_wins as add

        # The kernel reads item by item, and pads the voters to whole vectors with no weight.
        padding = -voters % 64
        weights = np.pad(weights, (0, padding))
        winning = _item_major(levels.winning, padding)
        losing = winning if levels.losing is levels.winning else _item_major(levels.losing, padding)
        rows = _ITEMS_AT_ONCE
    else:
        add, winning, losing, rows = _add_wins_plainly, winning.T, losing.T, _CELLS_AT_ONCE // items

    def add_rows(span: slice) -> None:
        add(winning[span], losing, weights, wins[span])
        counting.done += (span.stop - span.start) * items * voters

    if items > _FEW_ITEMS and voters * items * items > _WORTH_A_THREAD:
        in_threads(add_rows, spans(items, rows))
    else:
        for span in spans(items, rows):
            add_rows(span)


def _item_major(levels: NDArray[np.int16], padding: int) -> NDArray[np.int16]:
    rows = np.zeros((levels.shape[1], len(levels) + padding), dtype=np.int16)
    rows[:, : len(levels)] = levels.T
    return rows


def _add_wins_plainly(
    winning: NDArray[np.int16], losing: NDArray[np.int16], weights: NDArray[Any], wins: Counts
) -> None:
    """What the kernel does, in NumPy, along whichever of voters and items is longer."""
    weighted = not (weights == 1).all()
    if len(weights) > len(losing):
        padding = -len(weights) % 64  # whole words of bits; equal levels add no wins
        winning, losing = _item_major(winning.T, padding), _item_major(losing.T, padding)
        for rows in spans(len(wins), _COMPARISONS_AT_ONCE // losing.size):
            above = winning[rows, None] > losing
            if weighted:
                wins[rows] += np.einsum("ijv,v->ij", above[..., : len(weights)], weights)
            else:
                words = np.packbits(above).view(np.uint64).reshape(*above.shape[:2], -1)
                wins[rows] += np.einsum("ijw->ij", np.bitwise_count(words), dtype=np.int32)
        return
    block = np.zeros(wins.shape, dtype=weights.dtype)
    for ours, theirs, weight in zip(winning.T, losing.T, weights, strict=True):
        above = ours[:, None] > theirs
        block += above * weight if weighted else above
    wins += block
