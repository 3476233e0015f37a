"""Scores as small whole numbers, which compare several times faster than floats."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.data.answers import Floats

_TOP = np.iinfo(np.int16).max


class Levels(NamedTuple):
    """A voter strictly prefers i to j exactly when `winning[v, i] > losing[v, j]`.

    A blank is below everything in `winning` and above everything in `losing`, so it neither
    wins nor loses. With no blanks the two are one array.
    """

    winning: NDArray[np.int16]
    losing: NDArray[np.int16]


def levels_of(scores: Floats, reach: int = _TOP) -> Levels:
    """Levels in the same order as each row of `scores`: themselves, if whole and within `reach`."""
    blank = None
    if np.isnan(scores.min()):
        blank = np.isnan(scores)
        scores = np.where(blank, np.nanmin(scores, initial=0), scores)
    levels = _whole(scores, min(reach, _TOP))
    if levels is None:
        levels = _dense_ranks(scores)
    if blank is None:
        return Levels(levels, levels)
    return Levels(np.where(blank, -_TOP, levels), np.where(blank, _TOP, levels))


def _whole(scores: Floats, reach: int) -> NDArray[np.int16] | None:
    if max(-scores.min(), scores.max()) >= reach:
        return None
    levels = scores.astype(np.int16)
    return levels if (levels == scores).all() else None


def _dense_ranks(scores: Floats) -> NDArray[np.int16]:
    order = np.argsort(scores, axis=1)
    ascending = np.take_along_axis(scores, order, axis=1)
    places = np.zeros(scores.shape, dtype=np.int16)
    np.cumsum(ascending[:, 1:] > ascending[:, :-1], axis=1, out=places[:, 1:])
    levels = np.empty_like(places)
    np.put_along_axis(levels, order, places, axis=1)
    return levels
