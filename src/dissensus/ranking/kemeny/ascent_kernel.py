"""The compiled loops of `ascent`. Items are numbered from the top of the ranking.

Each ordered pair (a, b) stands for one rival to the outcome that the ranking gives the pair: a tie
if a is above b, and otherwise a above b. Its penalty is what the rival would gain, plus a shift.
"""

import numpy as np
from numpy.typing import NDArray

from dissensus.compiled import kernel
from dissensus.ranking.kemeny.moves import Ints

Reals = NDArray[np.float64]
Triples = NDArray[np.uint16]

_STEP = 1.6 / 3  # over-relaxed, and shared by a row's three cells
SWEEPS = 10
_NEGLIGIBLE = 1e-4


@kernel(forceinline=True)
def _penalty(gain: Reals, shift: Reals, levels: Ints, a: int, b: int) -> float:
    own, reverse = gain[a, b], gain[b, a]
    excess = -own if levels[a] < levels[b] else own - reverse if levels[a] > levels[b] else own
    return max(float(excess + shift[a, b]), 0.0)


@kernel(forceinline=True)
def _slope(gain: Reals, shift: Reals, levels: Ints, a: int, b: int) -> float:
    """Of half the sum of the squared penalties, as `gain[a, b]` rises."""
    own = _penalty(gain, shift, levels, a, b)
    return -own - _penalty(gain, shift, levels, b, a) if levels[a] < levels[b] else own


@kernel(forceinline=True)
def _step(gain: Reals, shift: Reals, levels: Ints, i: int, j: int, k: int) -> float:
    """How far to raise the multiplier of the row (i, j, k)."""
    receiving = _slope(gain, shift, levels, i, j) + _slope(gain, shift, levels, j, k)
    return _STEP * (_slope(gain, shift, levels, i, k) - receiving)


@kernel(forceinline=True)
def _transfer(gain: Reals, i: int, j: int, k: int, amount: float) -> None:
    gain[i, k] -= amount
    gain[i, j] += amount
    gain[j, k] += amount


@kernel(forceinline=True)
def _is_met_exactly(levels: Ints, i: int, j: int, k: int) -> bool:
    above = int(levels[i] < levels[k]) - int(levels[i] < levels[j]) - int(levels[j] < levels[k])
    return above == 0 and i != j and j != k and i != k


@kernel()
def add_rows(gain: Reals, shift: Reals, levels: Ints, cells: Ints) -> tuple[Triples, Reals]:
    """For each cell, step along the steepest of its rows that the ranking meets exactly."""
    triples, multipliers = np.zeros((len(cells), 3), np.uint16), np.zeros(len(cells))
    tier_start, tier_stop = np.searchsorted(levels, levels), np.searchsorted(levels, levels + 1)
    for row in range(len(cells)):
        a, b = cells[row, 0], cells[row, 1]
        most, best = 0.0, (a, a, b)
        for c in range(tier_start[min(a, b)], tier_stop[max(a, b)]):
            for i, j, k in ((a, c, b), (a, b, c), (c, a, b)):
                if _is_met_exactly(levels, i, j, k):
                    step = _step(gain, shift, levels, i, j, k)
                    if step > most:
                        most, best = step, (i, j, k)
        i, j, k = best
        triples[row, 0], triples[row, 1], triples[row, 2], multipliers[row] = i, j, k, most
        _transfer(gain, i, j, k, most)
    return triples, multipliers


@kernel()
def sweep(gain: Reals, shift: Reals, levels: Ints, triples: Triples, multipliers: Reals) -> None:
    """Coordinate descent on the multipliers, none of which may fall below 0."""
    for _ in range(SWEEPS):
        for row in range(len(triples)):
            i, j, k = triples[row, 0], triples[row, 1], triples[row, 2]
            step = max(_step(gain, shift, levels, i, j, k), -multipliers[row])
            multipliers[row] += step
            _transfer(gain, i, j, k, step)


@kernel()
def sloping_cells(gain: Reals, shift: Reals, levels: Ints, update: bool) -> Ints:
    """The cells that have a slope. To `update` is first to make each penalty the cell's shift."""
    cells, count = np.empty((gain.size, 2), np.int64), 0
    for a in range(len(gain)):
        for b in range(len(gain)):
            if update and shift[a, b] > -np.inf:
                shift[a, b] = _penalty(gain, shift, levels, a, b)
            if abs(_slope(gain, shift, levels, a, b)) > _NEGLIGIBLE:
                cells[count, 0], cells[count, 1] = a, b
                count += 1
    return cells[:count]


@kernel()
def bound(given: Ints, ties: bool, triples: Triples, multipliers: Reals) -> float:
    """Weak duality, reckoned afresh from the multipliers so that no rounding builds up."""
    moved = np.zeros(given.shape)
    for row in range(len(triples)):
        _transfer(moved, triples[row, 0], triples[row, 1], triples[row, 2], multipliers[row])
    total = 0.0
    for a in range(len(given)):
        for b in range(a):
            best = max(given[a, b], given[b, a])
            best = max(best, 0) if ties else best
            least = min(best - given[a, b] - moved[a, b], best - given[b, a] - moved[b, a])
            total += min(least, best) if ties else least
    return total
