"""A figure's content, which knows nothing of what will draw it: axes, marks and panels.

Places are in the data's units, sizes in CSS pixels, and colours are roles from `palette`.
A point that is not finite is left out, and breaks a line.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dissensus.reports.palette import Shape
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


@dataclass(frozen=True, kw_only=True, eq=False)
class _Styled:
    colour: str = "accent"
    opacity: float = 1
    name: str = ""  # its entry in the legend
    key: str = ""  # by which a page's script finds it


@dataclass(frozen=True, eq=False)
class Dots(_Styled):
    x: ArrayLike
    y: ArrayLike
    size: float = 9
    shape: Shape = ()
    hollow: bool = False
    tips: Sequence[str] = ()  # shown on pointing at each dot


@dataclass(frozen=True, eq=False)
class Line(_Styled):
    x: ArrayLike
    y: ArrayLike
    width: float = 2
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Box(_Styled):
    x: tuple[float, float]
    y: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Label(_Styled):
    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "middle"
    shift: tuple[float, float] = (0, 0)  # to the right, and upwards
    size: float = 12
    bold: bool = False
    halo: bool = False  # keeps it legible on top of other marks


Mark = Dots | Line | Box | Label


@dataclass(frozen=True, eq=False)
class Panel:
    """Marks on one pair of axes. `notes` stand to the right of named rows, one for each."""

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    title: str = ""
    notes: Sequence[str] = ()
    height: float = 260  # in CSS pixels


@dataclass(frozen=True, eq=False)
class Chart:
    """Panels under one title, `columns` of them abreast where there is room."""

    title: str
    panels: Sequence[Panel]
    caption: str = ""
    columns: int = 1

    @property
    def legend(self) -> list[Mark]:
        """One mark for each name that the marks bear."""
        named = {mark.name: mark for panel in self.panels for mark in panel.marks if mark.name}
        return list(named.values())
