"""The everyday charts. Each gives a panel; a `Chart` puts a title over one or several.

>>> errors = bars(["majority", "borda"], {"": [0.28, 0.26]}, Scale("Error", percent=True))
>>> errors.notes
['28.0%', '26.0%']
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dissensus.reports import chart
from dissensus.reports.chart import Axis, Box, Dots, Label, Line, Mark, Panel, Scale
from dissensus.reports.palette import series_colour, series_shape

ROW = 26  # pixels
_MOST_DOTS = 2500
_CROWD = 60  # from here on, dots are small and see-through
_WIDTH = 250  # pixels on a phone; whatever fits there fits anywhere
_LETTER, _LINE, _GAP = 6.6, 14, 9
_MOST_LABELLED = 40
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


class Points(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    labels: Sequence[str] = ()  # written beside the points that have room


class Estimates(NamedTuple):
    estimate: ArrayLike
    low: ArrayLike
    high: ArrayLike


def scatter(
    series: Mapping[str, Points], x: Scale, y: Scale, title: str = "", *, diagonal: bool = False
) -> Panel:
    """A set of dots for each series. A series named "" stays out of the legend."""
    return _plane(series, x, y, title, diagonal, [])


def lines(
    series: Mapping[str, Points], x: Scale, y: Scale, title: str = "", *, diagonal: bool = False
) -> Panel:
    """As `scatter`, with each series' points joined in the order given."""
    joins = [
        Line(points.x, points.y, colour=series_colour(number))
        for number, points in enumerate(series.values())
    ]
    return _plane(series, x, y, title, diagonal, joins)


def bars(rows: Sequence[str], series: Mapping[str, ArrayLike], x: Scale, title: str = "") -> Panel:
    """Bars from zero: in each row, one for each series."""
    axis = x.axis(*series.values(), [0])
    base, half = axis.start if x.log else 0, 0.34 / len(series)
    marks = [
        Box((base, value), (place - half, place + half), colour=series_colour(number), name=name)
        for number, (name, values) in enumerate(series.items())
        for place, value in zip(_lanes(rows, number, len(series)), _floats(values), strict=True)
        if np.isfinite(value)
    ]
    return _in_rows(rows, axis, marks, title, _notes(list(series.values()), x), len(series))


def dot_rows(
    rows: Sequence[str], series: Mapping[str, ArrayLike], x: Scale, title: str = ""
) -> Panel:
    """In each row a dot for each series: for values that need no zero, or for many series."""
    marks = [
        dots(Points(values, _lanes(rows, number, len(series), 0.5)), number, name)
        for number, (name, values) in enumerate(series.items())
    ]
    notes = _notes(list(series.values()), x)
    return _in_rows(rows, x.axis(*series.values()), marks, title, notes, min(len(series), 3))


def intervals(
    rows: Sequence[str], series: Mapping[str, Estimates], x: Scale, title: str = ""
) -> Panel:
    """Estimates with their ranges: in each row, one for each series."""
    marks: list[Mark] = []
    for number, (name, estimates) in enumerate(series.items()):
        band, dot = interval(estimates, _lanes(rows, number, len(series)), series_colour(number))
        marks += [band, replace(dot, name=name, shape=series_shape(number))]
    axis = x.axis(*(part for estimates in series.values() for part in estimates))
    notes = _notes([estimates.estimate for estimates in series.values()], x)
    return _in_rows(rows, axis, marks, title, notes, len(series))


def interval(estimates: Estimates, y: ArrayLike, colour: str) -> tuple[Line, Dots]:
    """How every estimate looks, and no count does: a hollow dot on a soft band."""
    estimate, low, high = map(_floats, estimates)
    ends = np.column_stack([low, high, np.full_like(low, np.nan)]).ravel()
    band = Line(ends, np.repeat(y, 3), width=8, colour=colour, opacity=0.36)
    return band, Dots(estimate, y, hollow=True, colour=colour)


def dots(points: Points, number: int = 0, name: str = "") -> Dots:
    """One series in its colour and shape. Of a multitude, a `sample` is drawn."""
    kept = sample(np.size(points.x))
    x, y = _floats(points.x)[kept], _floats(points.y)[kept]
    tips = [points.labels[at] for at in kept] if points.labels else []
    size, opacity = (5, 0.5) if len(x) > _CROWD else (9, 1.0)
    colour, shape = series_colour(number), series_shape(number)
    return Dots(x, y, size, shape, tips=tips, colour=colour, opacity=opacity, name=name)


def sample(count: int, most: int = _MOST_DOTS) -> NDArray[np.int64]:
    """The positions of all of `count` points, or of as many as can be told apart on a screen."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))


def guide(x: ArrayLike, y: ArrayLike, name: str = "") -> Line:
    """A dashed line to read the marks against."""
    return Line(x, y, width=1, dashed=True, colour="muted", name=name)


def _plane(
    series: Mapping[str, Points], x: Scale, y: Scale, title: str, diagonal: bool, joins: list[Line]
) -> Panel:
    x_axis = x.axis(*(points.x for points in series.values()))
    y_axis = y.axis(*(points.y for points in series.values()))
    marks: list[Mark] = [*joins, *(dots(series[name], at, name) for at, name in enumerate(series))]
    if diagonal:
        ends = [max(x_axis.start, y_axis.start), min(x_axis.end, y_axis.end)]
        marks.insert(0, guide(ends, ends))
    return Panel(x_axis, y_axis, [*marks, *placed_labels(marks, x_axis, y_axis)], title)


def _floats(values: ArrayLike) -> NDArray[np.float64]:
    return np.atleast_1d(np.asarray(values, float))


def _lanes(
    rows: Sequence[str], number: int, count: int, spread: float = 0.72
) -> NDArray[np.float64]:
    """Where one of several series lies within each row."""
    return _floats(range(len(rows))) + spread * ((number + 0.5) / count - 0.5)


def _notes(series: list[ArrayLike], scale: Scale) -> list[str]:
    """The values in figures, unless there are too many to a row."""
    by_row = zip(*map(_floats, series), strict=True)
    return [" / ".join(map(scale.text, row)) for row in by_row] if len(series) <= 2 else []


def _in_rows(
    rows: Sequence[str], x: Axis, marks: Sequence[Mark], title: str, notes: list[str], lanes: int
) -> Panel:
    stripes = [
        Box((x.start, x.end), (row - 0.5, row + 0.5), colour="quiet", opacity=0.12)
        for row in range(1, len(rows), 2)
        if lanes > 1
    ]
    height = len(rows) * max(ROW, 10 + 13 * lanes)
    return Panel(x, chart.rows(rows), [*stripes, *marks], title, notes, height)


def placed_labels(marks: Sequence[Mark], x: Axis, y: Axis, height: float = 260) -> Iterator[Label]:
    """Each dot's tip, on the first side of it that is free. A dot with no such side has none."""
    points = [
        point
        for mark in marks
        if isinstance(mark, Dots) and mark.tips
        for point in zip(np.ravel(mark.x), np.ravel(mark.y), mark.tips, strict=True)
        if np.isfinite(point[:2]).all()
    ]
    if len(points) > _MOST_LABELLED:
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
