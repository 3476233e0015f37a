"""The probit link: an outcome is positive when a leaning plus standard normal noise is."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dissensus.threads import in_threads, spans

Floats = NDArray[Any]  # single precision throughout

_CELLS_AT_ONCE = 1 << 16
_FARTHEST = 5  # standard deviations; the tail's relative error passes 0.2% beyond this
_STEP = 0.2316419
_COEFFICIENTS = (1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.319381530)


def normal(z: Floats) -> tuple[Floats, Floats]:
    """The distribution function Φ and the density φ (Abramowitz and Stegun, 26.2.17).

    It is several times as quick as SciPy's, which `infer` then need not import.

    >>> normal(np.float32([0, 1]))[0].round(2)
    array([0.5 , 0.84], dtype=float32)
    """
    distance = np.minimum(np.abs(z), _FARTHEST)
    density = np.exp(distance * distance * -0.5) * (2 * np.pi) ** -0.5
    step = 1 / (1 + _STEP * distance)
    tail = step * _COEFFICIENTS[0]
    for coefficient in _COEFFICIENTS[1:]:
        tail += coefficient
        tail *= step
    tail *= density
    return np.abs((z > 0) - tail), density


class Slope(NamedTuple):
    """The derivatives of each outcome's log probability by the mean of its leaning."""

    score: Floats
    information: Floats  # minus the second derivative

    @classmethod
    def at(cls, sign: Floats, mean: Floats, variance: Floats) -> "Slope":
        """`variance` is that of the noise and the leaning together."""
        slope = cls(*np.empty((2, len(mean)), np.float32))

        def fill(span: slice) -> None:
            scale = sign[span] / np.sqrt(variance[span])
            z = (mean[span] * scale).clip(-_FARTHEST, _FARTHEST)
            probability, density = normal(z)
            ratio = density / probability
            slope.score[span] = ratio * scale
            slope.information[span] = ratio * (ratio + z) / variance[span]

        in_threads(fill, spans(len(mean), _CELLS_AT_ONCE))
        return slope

    def site(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """The normal pseudo-observation that does to one term of the leaning what the outcome does.

        Gives its precision, and its precision times its value, from the term's cavity moments
        (Rasmussen and Williams, 2006, equation 3.59).
        """
        gain = 1 / (1 - self.information * variance)
        return self.information * gain, (self.score + self.information * mean) * gain
