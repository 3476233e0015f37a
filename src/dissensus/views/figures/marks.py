"""The four things that a figure is made of.

Places are in the data's units, sizes in CSS pixels, and colours are roles from `palette`.
A point that is not finite is left out, and breaks a line.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from dissensus.views.figures.palette import Shape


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
