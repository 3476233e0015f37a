"""The figures of a consultation: the opinion map, and approval group by group."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dissensus.data.votes import NONE
from dissensus.landscape.approval import Approval
from dissensus.landscape.findings import MIN_VOTES_IN_GROUP
from dissensus.landscape.result import Landscape
from dissensus.views.consultations import consult_sentences as say
from dissensus.views.figures import axes, charts
from dissensus.views.figures.axes import Axis, Scale
from dissensus.views.figures.figure import Figure, Panel
from dissensus.views.figures.marks import Label, Mark
from dissensus.views.figures.palette import series_colour

LISTS = {"agree": "Common ground", "disagree": "Rejected in common", "divisive": "Divisive"}
"""The titles of the lists in `Findings`."""

_LISTED, _LISTED_PER_QUESTION, _MOST_LISTED = 6, 2, 16
_ROW = 21  # pixels
_APPROVAL = Scale(percent=True, low=0, high=1, gaps=2).axis()


def figures(landscape: Landscape) -> dict[str, Figure]:
    drawn = {"opinion-map": opinion_map(landscape)} if landscape.groups.placed.any() else {}
    for kind, title in LISTS.items():
        if chosen := clearest(landscape, kind):
            panels = [approval_panel(landscape, at) for at in chosen]
            drawn[title.lower().replace(" ", "-")] = Figure(title, panels, say.APPROVAL, columns=2)
    return drawn


def positions(landscape: Landscape, ids: Sequence[str]) -> list[int]:
    position = {id_: at for at, id_ in enumerate(landscape.consultation.statements)}
    return [position[id_] for id_ in ids]


def clearest(landscape: Landscape, kind: str) -> list[int]:
    """The positions of the first statements in one of the `LISTS`, question by question."""
    lists = [getattr(landscape.findings.among(ids), kind) for ids in landscape.questions.values()]
    each = max(_LISTED // (sum(map(bool, lists)) or 1), _LISTED_PER_QUESTION)
    return positions(landscape, [id_ for ids in lists for id_ in ids[:each]][:_MOST_LISTED])


def wording_of(landscape: Landscape, at: int) -> str:
    return landscape.consultation.details[at].text or landscape.consultation.statements[at]


def heard(group: Approval) -> NDArray[np.bool_]:
    """The statements on which a group has a figure. The model alone never speaks for one."""
    return group.sides >= min(MIN_VOTES_IN_GROUP, group.size)


def with_interval(approval: Approval, at: int) -> str:
    low, high = 100 * approval.low[at], 100 * approval.high[at]
    return f"{approval.estimate[at]:.0%} ({low:.0f}–{high:.0f})"


def approval_panel(landscape: Landscape, at: int) -> Panel:
    """One statement's approval among everyone and in each opinion group."""
    groups = {f"Group {name}": group for name, group in landscape.by_group.items()}
    rows = {"Everyone": landscape.approval, **groups}
    marks: list[Mark] = []
    for row, group in enumerate(rows.values()):
        if heard(group)[at]:
            estimate = charts.Estimates(group.estimate[at], group.low[at], group.high[at])
            marks += charts.interval(estimate, [row], series_colour(row - 1) if row else "muted")
    notes = [with_interval(row, at) if heard(row)[at] else "few votes" for row in rows.values()]
    title = wording_of(landscape, at)
    return Panel(_APPROVAL, axes.rows(list(rows)), marks, title, notes, _ROW * len(rows))


def opinion_map(landscape: Landscape) -> Figure:
    groups = landscape.groups
    placed = np.flatnonzero(groups.placed)
    drawn = placed[charts.sample(len(placed))]
    # Drawn from left to right: in the order of their ids, the dots would say who is where.
    drawn = drawn[np.lexsort(groups.positions[drawn].T[::-1])]
    places, group = groups.positions[drawn], groups.grouping.group[drawn]
    size = float(np.interp(len(drawn), [150, 1500], [8, 4.5]))
    others = charts.dots(charts.Points(*places[group == NONE].T))
    marks: list[Mark] = [
        replace(others, colour="quiet" if groups.names else "accent", size=size, opacity=0.6)
    ]
    labels = []
    for number, name in enumerate(groups.names):
        points = charts.Points(*places[group == number].T)
        marks.append(replace(charts.dots(points, number, f"Group {name}"), size=size, opacity=0.6))
        x, y = np.nanmedian(groups.positions[groups.grouping.group == number], axis=0)
        labels.append(Label(x, y, name, size=24, bold=True, halo=True, colour="ink"))
    x_axis, y_axis = (Axis(low - 0.04 * span, low + 1.04 * span) for low, span in _extents(places))
    caption = (
        "Each mark is a participant, and those who voted alike are close together. "
        "Places are estimates, and the directions have no fixed meaning."
    )
    if len(drawn) < len(placed):
        caption += f" A random {len(drawn):,} of {len(placed):,} are drawn."
    return Figure("The opinion map", [Panel(x_axis, y_axis, marks + labels, height=340)], caption)


def _extents(places: NDArray[np.float64]) -> list[tuple[float, float]]:
    return [(column.min(), np.ptp(column) or 1) for column in places.T]
