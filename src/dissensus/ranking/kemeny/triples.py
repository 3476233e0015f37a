"""Finding where a fractional ranking is not transitive."""

import numpy as np
from numpy.typing import NDArray

from dissensus.ranking.kemeny.moves import Ints
from dissensus.threads import spans

TOLERANCE = 1e-4
SIGNS = np.array([1, -1, -1])  # above[i, k] - above[i, j] - above[j, k] <= 0

_CELLS_AT_ONCE = 2**20
_MOST_CANDIDATES = 300_000
_ROWS_PER_PAIR = 4
_DRAWS = 10


def cells_of(triples: Ints, size: int) -> Ints:
    """For each column (i, j, k), the cells of a flattened matrix that `SIGNS` applies to."""
    first, middle, last = triples
    return np.stack([first * size + last, first * size + middle, middle * size + last])


def broken_triples(above: NDArray[np.float64], levels: Ints, ties: bool) -> Ints:
    """A spread of the broken rows, each as its three cells of the flattened `above`.

    A proof that the ranking `levels` is optimal rests on rows that it meets exactly, so those come
    first, and then the most broken.
    """
    size = len(levels)
    best = (levels[:, None] < levels).astype(np.float32)
    cells = cells_of(_candidates(above.astype(np.float32), best, ties), size)
    urgency = SIGNS @ (above + best).take(cells)
    urgency += np.random.default_rng(0).random(len(urgency)) / 100  # equals would bunch on one item
    cells = cells.take(np.argsort(-urgency), axis=1)
    numbers = np.arange(size * size).reshape(size, size)
    return cells[:, _spread(np.minimum(numbers, numbers.T).take(cells))].T


def _candidates(above: NDArray[np.float32], best: NDArray[np.float32], ties: bool) -> Ints:
    """`best` is transitive, so each broken triple has a cell that differs from it. Few do.

    Without ties a broken triple is a cycle, and any of its cells can be taken as the first.
    """
    below = np.ascontiguousarray(above.T)
    difference = np.abs(above - best) if ties else above - best
    differing = np.random.default_rng(0).permutation(np.argwhere(difference > TOLERANCE / 3))
    found = [np.empty((3, 0), dtype=np.int64)]
    for block in spans(len(differing), _CELLS_AT_ONCE // len(above)):
        a, b = differing[block].T
        raised = above[a, b] > best[a, b]
        i, k = a[raised], b[raised]
        hit, j = np.nonzero(above[i] + below[k] < above[i, k, None] - TOLERANCE)
        found.append(np.stack([i[hit], j, k[hit]]))
        a, b = a[~raised], b[~raised]
        hit, k = np.nonzero(above[a] - above[b] > above[a, b, None] + TOLERANCE)
        found.append(np.stack([a[hit], b[hit], k]))
        hit, i = np.nonzero(below[b] - below[a] > above[a, b, None] + TOLERANCE)
        found.append(np.stack([i, a[hit], b[hit]]))
        if sum(triples.shape[1] for triples in found) > _MOST_CANDIDATES:
            break
    return np.hstack(found)


def _spread(pairs: Ints) -> Ints:
    """Choose triples of pairs, earliest first, so that no pair is in more than a few of them."""
    uses = np.zeros(pairs.max(initial=0) + 1, dtype=np.int8)
    waiting, chosen = np.arange(pairs.shape[1]), []
    for _ in range(_DRAWS):
        earliest = np.full(len(uses), np.iinfo(np.int64).max)
        for side in pairs:
            np.minimum.at(earliest, side, waiting)
        wins = (earliest.take(pairs) == waiting).all(axis=0)
        chosen.append(waiting[wins])
        uses[pairs.compress(wins, axis=1)] += 1
        remain = ~wins & (uses.take(pairs) < _ROWS_PER_PAIR).all(axis=0)
        waiting, pairs = waiting[remain], pairs.compress(remain, axis=1)
    return np.concatenate(chosen)
