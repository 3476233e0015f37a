"""Which items to label next, and which need no more.

An item's priority is the doubt that is left about it over √(ratings + 1). Each further rating tells
less, and the divisor keeps an item on which raters will never agree from taking them all.
"""

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Floats, Positions

SURE = 0.98  # the probability at which a label needs no more ratings
PRECISE = 0.05  # of the range of continuous ratings, on either side of a value: likewise


def asking_order(doubt: Floats, settled: NDArray[np.bool_], ratings: Positions) -> Positions:
    """The items that are not `settled`, the most useful first. NaN is the most doubt."""
    priority = np.nan_to_num(doubt / np.sqrt(ratings + 1), nan=np.inf).round(6)
    order = np.argsort(-priority, kind="stable")
    return order[~settled[order]]
