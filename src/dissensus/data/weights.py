"""Ballot weights as whole numbers of a common unit, so that every count stays exact."""

from fractions import Fraction
from math import lcm

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dissensus.errors import InputError

_FINEST = 10**6
_MOST_UNITS = 2**52  # sums stay exact in int64 and in float64


def whole_weights(weights: ArrayLike | None, ballots: int) -> tuple[NDArray[np.int64], Fraction]:
    """Each ballot's number of units, and the weight of one unit.

    Weights with no common denominator up to a million are rounded to six decimals.

    >>> whole_weights([0.5, 2, 1 / 3], 3)
    (array([ 3, 12,  2]), Fraction(1, 6))
    """
    if weights is None:
        return np.ones(ballots, dtype=np.int64), Fraction(1)
    try:
        given = np.asarray(weights, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("The weights are not numbers", "Give one number per voter") from error
    if given.shape != (ballots,):
        raise InputError(f"There are {given.size} weights for {ballots} voters", "Give one each")
    if not (np.isfinite(given) & (given >= 0)).all():
        raise InputError("A weight is negative or missing", "Give each voter zero or more")
    scale = 1
    for weight in np.unique(given[given != np.rint(given)]):
        fraction = Fraction(weight).limit_denominator(_FINEST)
        scale = lcm(scale, fraction.denominator)
        if scale > _FINEST or float(fraction) != weight:
            scale = _FINEST
            break
    units = np.rint(given * scale)
    if ((units == 0) & (given > 0)).any():
        raise InputError("A weight is below one millionth", "Multiply all the weights by 1,000")
    check_total(units.sum())
    return units.astype(np.int64), Fraction(1, scale)


def check_total(units: float) -> None:
    if not 0 < units <= _MOST_UNITS:
        raise InputError(f"The weights add up to {units:g} units", "Scale them to about 1 a voter")


def in_voters(units: int | np.integer, unit: Fraction) -> int | float:
    """A count of units as a number of voters: whole where it can be."""
    scaled = int(units) * unit.numerator
    return scaled / unit.denominator if scaled % unit.denominator else scaled // unit.denominator
