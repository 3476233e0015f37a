"""Ties and splits. Both describe the ratings, so they are the same for every method."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from dissensus.data.annotations import Annotations
from dissensus.data.answers import Positions
from dissensus.labels.error import first_positive

_CAMP = 1 / 3  # the share of raters that each side of a real split holds


def ties(annotations: Annotations) -> NDArray[np.bool_]:
    """Whether two labels share the most ratings. Continuous ratings have no ties."""
    shared = np.count_nonzero(annotations.commonest, axis=1) > 1
    return np.asarray(shared & (annotations.continuous is None))


def splits(annotations: Annotations) -> NDArray[np.bool_]:
    """Whether it is more likely than not that each side holds a third of such raters.

    The chance comes from a uniform prior, so 3 against 2 is a split and 2 against 1 is too few to
    say. Two thirds of the ratings must take a side.
    """
    one, other = _sides(annotations)
    sided = (one + other) >= 2 * _CAMP * annotations.item_sizes
    base = other.max() + 1
    tallies, of_item = np.unique(one * base + other, return_inverse=True)
    shape = [side + 1 for side in np.divmod(tallies, base)]
    chance = betainc(shape[0], shape[1], 1 - _CAMP) - betainc(shape[0], shape[1], _CAMP)
    return np.asarray(sided & (chance > 0.5)[of_item])


def _sides(annotations: Annotations) -> tuple[Positions, Positions]:
    """The ratings in the two halves of a scale, without its middle; or of two leading classes."""
    counts = annotations.item_counts
    if annotations.ordered:
        width = counts.shape[1]
        return counts[:, : width // 2].sum(axis=1), counts[:, first_positive(width) :].sum(axis=1)
    item, level = annotations.item, annotations.level
    leader, second = counts.argmax(axis=1), np.zeros(len(counts), np.int64)
    np.maximum.at(
        second, item, np.where(level == leader[item], 0, counts[item, level]).astype(np.int64)
    )
    return counts.max(axis=1).astype(np.int64), second
