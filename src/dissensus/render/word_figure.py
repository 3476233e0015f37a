"""A figure's panel as DrawingML shapes, which Word draws in its own fonts and lets people edit."""

from collections.abc import Iterator, Sequence
from math import ceil, cos, pi, sin
from typing import NamedTuple

from dissensus.render import geometry
from dissensus.reports.chart import Box, Dots, Label, Line, Mark, Panel

Point = tuple[float, float]

_LETTER, _LINE, _FONT = 6.2, 14, 11  # pixels
_CIRCLE = [(cos(pi * step / 8), sin(pi * step / 8)) for step in range(16)]
_SHARE_FOR_NAMES = 0.4
_TALLEST = 760  # what a sheet holds under a heading


class Outline(NamedTuple):
    """Runs of joined points in pixels, closed where they have a `fill`."""

    runs: Sequence[Sequence[Point]]
    fill: str | None = None
    stroke: str | None = None
    width: float = 1
    opacity: float = 1
    dashed: bool = False


class Text(NamedTuple):
    text: str
    left: float
    top: float
    width: float
    height: float
    align: str = "center"
    colour: str = "muted"
    size: float = _FONT
    bold: bool = False


class Drawing(NamedTuple):
    width: float
    height: float
    shapes: list[Outline | Text]


class _Plot(NamedTuple):
    """The rectangle within the axes."""

    left: float
    top: float
    width: float
    height: float

    def at(self, across: float, down: float) -> Point:
        return self.left + self.width * across / 100, self.top + self.height * down / 100


def drawing(panel: Panel, width: float) -> Drawing:
    longest = _LETTER * max((len(text) for _, text in panel.y.ticks), default=0)
    left = min(longest + 12, _SHARE_FOR_NAMES * width)
    right = _LETTER * max(map(len, panel.notes), default=0) + 18
    lines = ceil(1.1 * longest / (left - 8)) if panel.y.named else 0
    height = min(max(panel.height, len(panel.y.ticks) * (lines * _LINE + 4)), _TALLEST)
    above = 8 + _LINE * (bool(panel.y.label) + panel.x.named * (1 + bool(panel.x.label)))
    below = 8 + _LINE * (not panel.x.named) * (1 + bool(panel.x.label))
    plot = _Plot(left, above, width - left - right, height)
    marks = (shape for mark in panel.marks for shape in _shapes(mark, panel, plot))
    return Drawing(
        width, above + height + below, [*_x(panel, plot), *_y(panel, plot, right), *marks]
    )


def _x(panel: Panel, plot: _Plot) -> Iterator[Outline | Text]:
    axis, bottom = panel.x, plot.top + plot.height
    room = min(plot.width / (len(axis.ticks) or 1), 90) if axis.named else 36
    top = plot.top - _LINE - 2 if axis.named else bottom + 3
    for value, text in axis.ticks:
        x, _ = plot.at(float(geometry.across(panel, value)), 0)
        size = min(_FONT, 1.55 * room / (len(text) or 1))
        yield Text(text, x - room / 2, top, room, _LINE, size=size)
        if not axis.named:
            yield Outline([[(x, plot.top), (x, bottom)]], stroke="rule")
    if axis.label:
        yield Text(
            axis.label, plot.left, top + (-_LINE if axis.named else _LINE), plot.width, _LINE
        )


def _y(panel: Panel, plot: _Plot, beside: float) -> Iterator[Outline | Text]:
    axis, right = panel.y, plot.left + plot.width
    room = plot.height / len(axis.ticks) if axis.named else _LINE
    for row, (value, text) in enumerate(axis.ticks):
        _, y = plot.at(0, float(geometry.down(panel, value)))
        colour = "ink" if axis.named else "muted"
        yield Text(text, 0, y - room / 2, plot.left - 6, room, "right", colour)
        if not axis.named:
            yield Outline([[(plot.left, y), (right, y)]], stroke="rule")
        if row < len(panel.notes):
            yield Text(panel.notes[row], right, y - room / 2, beside, room, "right", "ink")
    if axis.label:
        yield Text(axis.label, 0, 0, right, _LINE, "left")


def _shapes(mark: Mark, panel: Panel, plot: _Plot) -> Iterator[Outline | Text]:
    match mark:
        case Dots():
            corners = [(x * mark.size / 2, y * mark.size / 2) for x, y in mark.shape or _CIRCLE]
            centres = [plot.at(x, y) for x, y, _ in geometry.dots(panel, mark)]
            runs = [[(x + dx, y + dy) for dx, dy in corners] for x, y in centres]
            fill, stroke = ("card", mark.colour) if mark.hollow else (mark.colour, None)
            yield Outline(runs, fill, stroke, 2, mark.opacity)
        case Line():
            runs = [[plot.at(*point) for point in run] for run in geometry.runs(panel, mark)]
            yield Outline(runs, None, mark.colour, mark.width, mark.opacity, mark.dashed)
        case Box():
            (x0, x1), (y0, y1) = geometry.across(panel, mark.x), geometry.down(panel, mark.y)
            corners = [plot.at(x, y) for x, y in [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]]
            yield Outline([corners], mark.colour, opacity=mark.opacity)
        case Label():
            x, y = plot.at(
                float(geometry.across(panel, mark.x)), float(geometry.down(panel, mark.y))
            )
            width, height = 0.62 * mark.size * len(mark.text) + 6, 1.4 * mark.size
            share = ["start", "middle", "end"].index(mark.anchor) / 2
            corner = x + mark.shift[0] - share * width, y - mark.shift[1] - height / 2
            align = ["left", "center", "right"][int(2 * share)]
            yield Text(mark.text, *corner, width, height, align, mark.colour, mark.size, mark.bold)
