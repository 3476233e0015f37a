"""Where a figure's marks fall, and their attributes in inline SVG.

Places are percentages of the panel, so a figure stretches to any screen and its text does not.
"""

from collections.abc import Iterator
from itertools import chain, groupby, repeat
from math import isfinite

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dissensus.reports.chart import Box, Dots, Line, Panel


def across(panel: Panel, x: ArrayLike) -> NDArray[np.float64]:
    return np.round(100 * panel.x.share(x), 2)


def down(panel: Panel, y: ArrayLike) -> NDArray[np.float64]:
    return np.round(100 - 100 * panel.y.share(y), 2)


def points(panel: Panel, mark: Dots | Line) -> list[tuple[float, float] | None]:
    """`None` stands for a point that cannot be drawn."""
    places = np.column_stack([across(panel, mark.x), down(panel, mark.y)])
    return [(x, y) if isfinite(x + y) else None for x, y in places.tolist()]


def dots(panel: Panel, mark: Dots) -> Iterator[tuple[float, float, str]]:
    for point, tip in zip(points(panel, mark), chain(mark.tips, repeat("")), strict=False):
        if point:
            yield *point, tip


def runs(panel: Panel, mark: Line) -> list[list[tuple[float, float]]]:
    """The unbroken stretches of a line."""
    stretches = groupby(points(panel, mark), bool)
    return [list(filter(None, run)) for drawn, run in stretches if drawn]


def path(panel: Panel, mark: Line) -> str:
    return "".join("M" + "L".join(f"{x:g} {y:g}" for x, y in run) for run in runs(panel, mark))


def rectangle(panel: Panel, mark: Box) -> dict[str, str]:
    (left, right), (top, bottom) = sorted(across(panel, mark.x)), sorted(down(panel, mark.y))
    sides = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    return {name: f"{share:.2f}%" for name, share in sides.items()}


def corners(mark: Dots) -> str:
    return " ".join(f"{x * mark.size / 2:.3g},{y * mark.size / 2:.3g}" for x, y in mark.shape)
