"""From a participant's leaning towards a statement to a vote, and back.

A participant agrees when their leaning plus standard normal noise, the utility, is above zero
(Albert and Chib, 1993). The normal distribution is taken as the logistic of a cubic (Bowling
and others, 2009): never more than 0.0002 off, exactly invertible, and several times as quick.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dissensus.inference.protocol import Indices
from dissensus.threads import in_threads, spans

Floats = NDArray[Any]  # single precision throughout

CELLS_AT_ONCE = 32_768  # few enough to stay in the processor's cache

_LINEAR, _CUBIC = 1.5976, 0.07056
_FARTHEST = 8  # beyond this the odds would overflow single precision


def normal_cdf(leaning: Floats) -> Floats:
    """The probability of agreeing.

    >>> normal_cdf(np.float32([0, 1])).round(2)
    array([0.5 , 0.84], dtype=float32)
    """
    probability: Floats = 1 / (1 + _odds_against(leaning))
    return probability


def _odds_against(leaning: Floats) -> Floats:
    near = np.clip(leaning, -_FARTHEST, _FARTHEST)
    odds: Floats = np.exp(near * (-_LINEAR - _CUBIC * near * near))
    return odds


def _quantile(log_odds: Floats) -> Floats:
    """Solve the cubic, by Cardano's formula."""
    scale = (_LINEAR / (3 * _CUBIC)) ** 0.5
    half = log_odds * (1.5 / (_LINEAR * scale))
    root = np.exp(np.log(half + np.sqrt(half * half + 1)) / 3)
    quantile: Floats = scale * (root - 1 / root)
    return quantile


def positive_normal(mean: Floats, uniform: Floats) -> Floats:
    """Turn uniform numbers into draws from N(mean, 1), given that they are above zero."""
    uniform = np.maximum(uniform, 1e-7)
    odds = uniform / ((1 - uniform) + _odds_against(mean))
    positive: Floats = np.maximum(mean, -_FARTHEST) - _quantile(np.log(odds))
    return positive


def draw_utilities(leaning: Floats, sign: Floats, rng: np.random.Generator) -> Floats:
    """Draw the utilities behind votes: above zero where `sign` is 1, below where it is -1."""
    utility = rng.random(len(leaning), np.float32)

    def fill(span: slice) -> None:
        utility[span] = sign[span] * positive_normal(sign[span] * leaning[span], utility[span])

    in_threads(fill, spans(len(leaning), CELLS_AT_ONCE))
    return utility


def draw_ordered_utilities(winner: Floats, loser: Floats, rng: np.random.Generator) -> Floats:
    """Draw the utilities behind pairwise votes: all the winners', then all the losers'.

    Their sum and their difference are independent, and a choice says nothing about the sum.
    """
    root_half = 0.5**0.5
    gap = positive_normal((winner - loser) * root_half, rng.random(len(winner), np.float32))
    level = (winner + loser) * root_half + rng.standard_normal(len(winner), np.float32)
    utility: Floats = np.concatenate([level + gap, level - gap]) * root_half
    return utility


def leanings(left: Floats, right: Floats, participant: Indices, statement: Indices) -> Floats:
    """Single cells of ``left @ right.T``."""
    leaning = np.empty(len(participant), np.float32)

    def fill(span: slice) -> None:
        rows, columns = left.take(participant[span], 0), right.take(statement[span], 0)
        np.einsum("ij,ij->i", rows, columns, out=leaning[span])

    in_threads(fill, spans(len(leaning), CELLS_AT_ONCE))
    return leaning
