"""Axes: their range, their ticks, and where a value falls along one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dissensus.wording import number


@dataclass(frozen=True)
class Axis:
    """`start` lies at the left or at the bottom. A `named` axis has a category at each tick."""

    start: float
    end: float
    ticks: tuple[tuple[float, str], ...] = ()
    label: str = ""
    log: bool = False
    named: bool = False

    def share(self, values: ArrayLike) -> NDArray[np.float64]:
        """How far along the axis each value lies, from 0 to 1."""
        at, ends = np.asarray(values, float), np.array([self.start, self.end])
        if self.log:
            at, ends = np.log(np.where(at > 0, at, np.nan)), np.log(ends)
        return np.asarray((at - ends[0]) / (ends[1] - ends[0]))


def columns(names: Sequence[str], label: str = "") -> Axis:
    """Categories at 0, 1, ... from the left."""
    return Axis(-0.5, len(names) - 0.5, tuple(enumerate(names)), label, named=True)


def rows(names: Sequence[str], label: str = "") -> Axis:
    """Categories at 0, 1, ... from the top."""
    return Axis(len(names) - 0.5, -0.5, tuple(enumerate(names)), label, named=True)


@dataclass(frozen=True)
class Scale:
    """What a numeric axis measures. An end that is left open is fitted to the data.

    >>> [text for _, text in Scale(percent=True, low=0).axis([0.02, 0.064]).ticks]
    ['0%', '2%', '4%', '6%', '8%']
    """

    label: str = ""
    percent: bool = False
    log: bool = False
    low: float | None = None
    high: float | None = None
    gaps: int = 5  # the most that there may be between ticks

    def axis(self, *values: ArrayLike) -> Axis:
        ends = [end for end in (self.low, self.high) if end is not None]
        known = np.concatenate([np.asarray(part, float).ravel() for part in (*values, ends)])
        known = known[np.isfinite(known) & ((known > 0) | (not self.log))]
        low, high = (known.min(), known.max()) if len(known) else (1, 1)
        ticks = (_powers_of_ten if self.log else _round_steps)(low, high, self.gaps)
        labelled = tuple((tick, self._tick_text(tick)) for tick in ticks)
        return Axis(ticks[0], ticks[-1], labelled, self.label, self.log)

    def _tick_text(self, value: float) -> str:
        return f"{number(100 * value)}%" if self.percent else number(value)

    def text(self, value: float) -> str:
        """A value as it is written beside a mark."""
        if not math.isfinite(value):
            return "–"
        if self.percent:
            return f"{value:z.1%}"
        return number(round(value)) if value == round(value) or abs(value) > 99 else f"{value:#.3g}"


def _round_steps(low: float, high: float, gaps: int) -> list[float]:
    span = (high - low) or abs(high) or 1
    unit = 10.0 ** math.floor(math.log10(span / gaps))
    for step in (unit * factor for factor in (1, 2, 2.5, 5, 10, 20)):
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if last - first <= gaps:
            break
    return [round(count * step, 12) for count in range(first, max(last, first + 1) + 1)]


def _powers_of_ten(low: float, high: float, gaps: int) -> list[float]:
    first = math.floor(math.log10(low))
    last = max(math.ceil(math.log10(high)), first + 1)
    stride = math.ceil((last - first) / gaps)
    return [10.0**power for power in range(first, last + stride, stride)]
