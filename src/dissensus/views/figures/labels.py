"""Writing dots' names beside them, where they cover nothing."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dissensus.views.figures.axes import Axis
from dissensus.views.figures.marks import Dots, Label, Line, Mark

_WIDTH = 250  # pixels on a phone; whatever fits there fits anywhere
_LETTER, _LINE, _GAP = 6.6, 14, 9
_MOST_DOTS = 40
_SIDES: tuple[tuple[Literal["start", "middle", "end"], int, int], ...] = (
    ("start", 1, 0),
    ("end", -1, 0),
    ("middle", 0, 1),
    ("middle", 0, -1),
    ("end", -1, 1),
    ("start", 1, 1),
    ("start", 1, -1),
    ("end", -1, -1),
)


def placed_labels(marks: Sequence[Mark], x: Axis, y: Axis, height: float = 260) -> Iterator[Label]:
    """Each dot's tip, on the first side of it that is free. A dot with no such side has none."""
    points = [
        point
        for mark in marks
        if isinstance(mark, Dots) and mark.tips
        for point in zip(np.ravel(mark.x), np.ravel(mark.y), mark.tips, strict=True)
        if np.isfinite(point[:2]).all()
    ]
    if len(points) > _MOST_DOTS:
        return
    panel = np.array([_WIDTH, height])
    centres = [np.array([x.share(across), y.share(up)]) * panel for across, up, _ in points]
    taken = [(centre, np.array([4.0, 4.0])) for centre in centres]  # as centre and half the size
    joins = [
        _along(mark, x, y) * panel for mark in marks if isinstance(mark, Line) and not mark.dashed
    ]
    for centre, (across, up, text) in zip(centres, points, strict=True):
        half = np.array([_LETTER * len(text), _LINE]) / 2
        for anchor, right, above in _SIDES:
            shift = (right * _GAP, above * _LINE)
            middle = centre + shift + [right * half[0], 0]
            inside = half[0] <= middle[0] <= _WIDTH - half[0] and 0 < middle[1] - half[1] < height
            crossed = any((abs(middle - join) < half).all(axis=1).any() for join in joins)
            covered = any((abs(middle - at) < half + size).all() for at, size in taken)
            if inside and not crossed and not covered:
                taken.append((middle, half))
                yield Label(across, up, text, anchor, shift, halo=True, colour="ink")
                break


def _along(line: Line, x: Axis, y: Axis) -> NDArray[np.float64]:
    """Closely spaced points of a line, as shares of the axes."""
    corners = np.column_stack([x.share(line.x), y.share(line.y)])
    return np.linspace(corners[:-1], corners[1:], 40).reshape(-1, 2)
