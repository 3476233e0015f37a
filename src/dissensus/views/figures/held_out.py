"""Raters' errors, as in Figures 6 and 7 of the selective aggregation paper."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from dissensus.labels.evaluation import Errors, Evaluation, PanelErrors
from dissensus.views.figures import charts
from dissensus.views.figures.axes import Scale
from dissensus.views.figures.figure import Figure, Panel
from dissensus.views.figures.marks import Line
from dissensus.views.figures.palette import series_colour

SIDES = ("Training raters", "Held-out raters")
_SHARES = np.linspace(0, 1, 201)
_ERROR = Scale("Balanced error", percent=True, low=0)

ByMethod = Mapping[str, PanelErrors]


def figures(evaluation: Evaluation) -> dict[str, Figure]:
    return {
        "collective_error": collective_error({"": evaluation.methods}),
        "individual_error": individual_error(evaluation.methods, "labels"),
    }


def collective_error(kinds: Mapping[str, ByMethod]) -> Figure:
    """Figure 6. Each kind of error, of labels or of predictions, is a series of bars."""
    methods = next(iter(kinds.values()))
    means = {
        SIDES[side]: {kind: [e[side].mean for e in kinds[kind].values()] for kind in kinds}
        for side in _measured_sides(methods)
    }
    highest = max((np.nanmax([*bars.values()]) for bars in means.values()), default=1)
    scale = replace(_ERROR, high=highest)
    panels = [charts.bars(list(methods), bars, scale, title) for title, bars in means.items()]
    return Figure("Mean error over raters", panels, "Shorter is better.", columns=len(panels) or 1)


def individual_error(methods: ByMethod, source: str) -> Figure:
    """Figure 7: the cumulative distribution of raters' errors."""
    panels = [
        _cumulative({name: errors[side] for name, errors in methods.items()}, SIDES[side])
        for side in _measured_sides(methods)
    ]
    caption = (
        f"The share of raters for whom the {source} have at most that error. Higher is better."
    )
    return Figure("Error rater by rater", panels, caption, columns=len(panels) or 1)


def _measured_sides(methods: ByMethod) -> list[int]:
    return [side for side in (0, 1) if any(np.isfinite(e[side].mean) for e in methods.values())]


def _cumulative(methods: Mapping[str, Errors], title: str) -> Panel:
    # Each error holds from the share before it up to its own, which draws steps for a few raters.
    errors = {name: np.repeat(each.quantiles(_SHARES[1:]), 2) for name, each in methods.items()}
    shares = np.repeat(_SHARES, 2)[1:-1]
    marks = [
        Line(errors[name], shares, colour=series_colour(number), name=name)
        for number, name in enumerate(errors)
    ]
    raters = Scale("Share of raters", percent=True, low=0, high=1).axis()
    return Panel(_ERROR.axis(*errors.values()), raters, marks, title)
