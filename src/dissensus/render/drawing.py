"""A figure drawn with Matplotlib, in the light colours of the pages."""

import math
import warnings
from functools import cache
from io import BytesIO
from textwrap import fill
from typing import Any

import matplotlib.figure
import numpy as np
from matplotlib import font_manager, style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from dissensus.progress import notice
from dissensus.reports.chart import Box, Chart, Dots, Label, Line, Mark, Panel
from dissensus.reports.palette import COLOURS
from dissensus.wording import printable

_POINTS, _INCHES = 0.75, 1 / 96  # in a CSS pixel
_WIDTH = 10.5  # inches, as wide as a page
_LETTERS_ACROSS, _LETTERS_BESIDE_A_PANEL = 156, 14
_LINE = 17  # pixels
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}
_FONTS = (  # a letter comes from the first that has it
    "Helvetica Neue, Arial, Noto Sans, DejaVu Sans, Noto Sans CJK JP, Hiragino Sans, Yu Gothic, "
    "Microsoft YaHei, Malgun Gothic, Noto Sans Devanagari, Noto Sans Thai"
)
# Text stays text that can be searched and edited, and the same figure gives the same bytes.
_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "dissensus", "pdf.fonttype": 42}
_UNDATED = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}


def image(figure: Chart, kind: str, dpi: int = 220) -> bytes:
    drawn, buffer = drawing(figure), BytesIO()
    with style.context(_SETTINGS), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        drawn.savefig(buffer, format=kind, dpi=dpi, metadata=_UNDATED[kind])
    if kind != "svg" and any("missing from font" in str(warning.message) for warning in caught):
        notice(f"No installed font has all the letters in '{figure.title}'. Add Noto, or use SVG.")
    return buffer.getvalue()


@cache
def _style() -> dict[str, Any]:
    installed = font_manager.get_font_names()
    return {
        "font.family": [name for name in _FONTS.split(", ") if name in installed],
        "font.size": 9,
        "text.parse_math": False,  # a "$" in someone's statement is a dollar sign
        "text.color": COLOURS["ink"].light,
        "axes.labelcolor": COLOURS["muted"].light,
        "axes.axisbelow": True,
        "grid.color": COLOURS["rule"].light,
        "grid.linewidth": 0.6,
    }


def drawing(figure: Chart) -> matplotlib.figure.Figure:
    across = min(figure.columns, len(figure.panels))
    down = math.ceil(len(figure.panels) / across)
    titles = [_wrapped(panel.title, across) for panel in figure.panels]
    caption = _wrapped(figure.caption)
    heights, margins = np.zeros((2, down * across))
    for place, (panel, title) in enumerate(zip(figure.panels, titles, strict=True)):
        names = [_name(text, across) for _, text in panel.y.ticks]
        tallest = max((len(name.splitlines()) for name in names), default=0)
        heights[place] = max(panel.height, len(names) * tallest * _LINE)
        margins[place] = _LINE * (2.5 + len(title.splitlines()) + bool(panel.x.label))
    heights, margins = (part.reshape(down, across).max(axis=1) for part in (heights, margins))
    longest = max((len(mark.name) for mark in figure.legend), default=0)
    across_legend = max(_LETTERS_ACROSS // (longest + 12), 1)
    legend_rows = math.ceil(len(figure.legend) / across_legend)
    head, foot = 2 * _LINE + _LINE * legend_rows, _LINE * len(caption.splitlines()) + 4
    total = heights.sum() + margins.sum() + head + foot

    with style.context(["default", _style()]):
        sheet = matplotlib.figure.Figure((_WIDTH, total * _INCHES))
        sheet.set_layout_engine("constrained", rect=(0, foot / total, 1, 1 - (head + foot) / total))
        grid = sheet.add_gridspec(down, across, height_ratios=heights, wspace=0.06)
        legend: dict[str, Artist] = {}
        for place, (panel, title) in enumerate(zip(figure.panels, titles, strict=True)):
            axes = sheet.add_subplot(grid[place])
            _frame(axes, panel, title, across)
            legend |= {printable(mark.name): _draw(axes, mark) for mark in panel.marks}
        legend.pop("", None)
        sheet.text(0.01, 1 - 6 / total, printable(figure.title), va="top", size=11, weight="bold")
        sheet.text(0.01, 6 / total, caption, va="bottom", size=8, color=COLOURS["muted"].light)
        if legend:
            corner = (0, 1 - 1.3 * _LINE / total)
            layout: dict[str, Any] = {
                "loc": "upper left",
                "bbox_to_anchor": corner,
                "ncols": across_legend,
                "frameon": False,
            }
            sheet.legend(legend.values(), legend, **layout).set_in_layout(False)
    return sheet


def _wrapped(text: str, across: int = 1) -> str:
    letters = printable(text)
    # Japanese and Chinese letters are twice as wide as ours, and three times as long in UTF-8.
    breadth = (len(letters.encode()) + len(letters)) / (2 * len(letters) or 1) or 1
    room = _LETTERS_ACROSS / across - _LETTERS_BESIDE_A_PANEL
    return fill(letters, max(int(room / breadth), 10), max_lines=10, placeholder="…")


def _name(text: str, across: int) -> str:
    return fill(printable(text), 60 // across, max_lines=6, placeholder="…")


def _frame(axes: Axes, panel: Panel, title: str, across: int) -> None:
    axes.set_title(title, loc="left", size=9, pad=9)
    axes.set(xscale="log" if panel.x.log else "linear", xlim=(panel.x.start, panel.x.end))
    axes.set(yscale="log" if panel.y.log else "linear", ylim=(panel.y.start, panel.y.end))
    for drawn, axis in ((axes.xaxis, panel.x), (axes.yaxis, panel.y)):
        texts = [_name(text, across) for _, text in axis.ticks]
        drawn.set_ticks([place for place, _ in axis.ticks], texts, parse_math=False)
        drawn.set_label_text(printable(axis.label))
        drawn.set_tick_params(length=0, labelcolor=COLOURS["ink" if axis.named else "muted"].light)
        drawn.grid(not axis.named)
    if panel.x.named:
        axes.xaxis.tick_top()
        axes.xaxis.set_label_position("top")
    axes.minorticks_off()
    axes.spines[:].set_visible(False)
    for row, note in enumerate(panel.notes):
        beside = ("axes fraction", "data")
        axes.annotate(note, (1, row), (9, 0), beside, "offset points", va="center", size=8)


def _draw(axes: Axes, mark: Mark) -> Artist:
    colour = COLOURS[mark.colour].light
    paint: dict[str, Any] = {"color": colour, "alpha": mark.opacity, "zorder": 2}
    paint |= {"clip_on": False, "in_layout": False}  # a dot on the edge is drawn whole
    match mark:
        case Dots():
            outline = [(x, -y) for x, y in mark.shape * 2][: len(mark.shape) + 1]
            return axes.plot(
                np.asarray(mark.x, float),
                np.asarray(mark.y, float),
                linestyle="none",
                marker=Path(outline, closed=True) if outline else "o",
                markersize=mark.size * _POINTS * np.abs(outline or 1).max(),
                markerfacecolor="white" if mark.hollow else colour,
                markeredgewidth=2 * _POINTS * mark.hollow,
                **paint,
            )[0]
        case Line():
            return axes.plot(
                np.asarray(mark.x, float),
                np.asarray(mark.y, float),
                linewidth=mark.width * _POINTS,
                linestyle="--" if mark.dashed else "-",
                solid_capstyle="round",
                **paint,
            )[0]
        case Box(x=(left, right), y=(bottom, top)):
            box = Rectangle((left, bottom), right - left, top - bottom, linewidth=0, **paint)
            return axes.add_patch(box)
        case Label():
            return axes.annotate(
                printable(mark.text),
                (mark.x, mark.y),
                (mark.shift[0] * _POINTS, mark.shift[1] * _POINTS),
                textcoords="offset points",
                ha=_ALIGNMENTS[mark.anchor],
                va="center",
                size=mark.size * _POINTS,
                weight="bold" if mark.bold else "normal",
                path_effects=[withStroke(linewidth=2.5, foreground="white")] * mark.halo,
                **paint,
            )
