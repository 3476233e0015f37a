"""An order of the items that comes from the counts, so that names and rows decide nothing."""

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Positions
from dissensus.ranking.tally import Tally

_MOST_ROUNDS = 32


def canonical(tally: Tally) -> tuple[Tally, Positions]:
    """The same tally with its items in that order, and the class of each.

    Items of one class have records that cannot be told apart; only they are sorted by name.
    """
    classes = _classes(tally)
    order = np.array(sorted(range(len(classes)), key=lambda i: (classes[i], tally.items[i])))
    cells = np.ix_(order, order)
    items = tuple(tally.items[item] for item in order)
    reordered = Tally(items, tally.total, tally.wins[cells], tally.answered[cells], tally.unit)
    return reordered, classes[order]


def _classes(tally: Tally) -> Positions:
    """Colour refinement: split items by their own counts, then by whom they have them against."""
    records = np.zeros(tally.wins.shape, dtype=np.uint64)
    for counts in (tally.wins, tally.wins.T, tally.ties):
        records += counts.astype(np.uint64)
        _scramble(records)
    colours = np.ones(len(records), dtype=np.uint64)
    known = 1
    for _ in range(_MOST_ROUNDS):
        colours += records @ colours
        _scramble(colours)
        distinct, classes = np.unique(colours, return_inverse=True)
        if len(distinct) in (known, len(records)):
            break
        known = len(distinct)
    return classes


def _scramble(values: NDArray[np.uint64]) -> None:
    """Hash in place, so that sums of unlike records differ."""
    values *= np.uint64(0x9E3779B97F4A7C15)
    values ^= values >> np.uint64(29)
