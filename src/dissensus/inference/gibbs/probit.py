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
_OVER_RELAXATION, _JITTER = 0.9, 0.3
_FARTHEST = 8  # beyond this the odds would overflow single precision


def normal_cdf(leaning: Floats) -> Floats:
    """The probability of agreeing.

    >>> normal_cdf(np.float32([0, 1])).round(2)
    array([0.5 , 0.84], dtype=float32)
    """
    probability: Floats = 1 / (1 + _odds_against(leaning))
    return probability


def _odds_against(leaning: Floats) -> Floats:
    near = leaning.clip(-_FARTHEST, _FARTHEST)
    odds: Floats = np.exp(near * (-_LINEAR - _CUBIC * near * near))
    return odds


def _quantile(log_odds: Floats) -> Floats:
    """Solve the cubic, by Cardano's formula."""
    scale = (_LINEAR / (3 * _CUBIC)) ** 0.5
    half = log_odds * (1.5 / (_LINEAR * scale))
    root = np.exp(np.log(half + np.sqrt(half * half + 1)) / 3)
    quantile: Floats = scale * (root - 1 / root)
    return quantile


def positive_normal(mean: Floats, uniform: Floats, previous: Floats | None = None) -> Floats:
    """Turn uniform numbers into draws from N(mean, 1), given that they are above zero.

    With a `previous` draw, the new one lies near the opposite quantile: see `over_relaxed`.
    """
    mean = np.maximum(mean, -_FARTHEST)
    against = _odds_against(mean)
    if previous is not None:
        quantile = (1 + against) * normal_cdf(mean - previous)
        # A small random step that bounces off 0 and 1 keeps the quantile uniform.
        uniform = np.abs(1 - np.abs(quantile + _JITTER * (uniform - 0.5)))
    uniform = uniform.clip(1e-7, 1 - 1e-7)
    positive: Floats = mean - _quantile(np.log(uniform / ((1 - uniform) + against)))
    return positive


def over_relaxed(mean: Floats, deviation: Floats, previous: Floats | None) -> Floats:
    """The next draw from a normal distribution, given a fresh `deviation` from its mean.

    It tends to land across the mean from the previous one. That keeps the distribution, and
    gives the chain momentum in place of a random walk (Adler's over-relaxation, 1981).
    """
    if previous is not None:
        deviation = (
            _OVER_RELAXATION * (mean - previous) + (1 - _OVER_RELAXATION**2) ** 0.5 * deviation
        )
    drawn: Floats = mean + deviation
    return drawn


def leanings(left: Floats, right: Floats, participant: Indices, statement: Indices) -> Floats:
    """Single cells of ``left @ right.T``."""
    leaning = np.empty(len(participant), np.float32)

    def fill(span: slice) -> None:
        products = left.take(participant[span], 0)
        products *= right.take(statement[span], 0)
        np.matmul(products, np.ones(left.shape[1], np.float32), out=leaning[span])

    in_threads(fill, spans(len(leaning), CELLS_AT_ONCE))
    return leaning
