"""The figures of an audit, among them the second paper's Figures 2 and 4."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from dissensus.auditing.result import Audit, ModelAudit
from dissensus.auditing.scores import Scores
from dissensus.inference.accuracy import mean_of_known
from dissensus.reports import plots
from dissensus.reports.chart import Chart, Dots, Mark, Panel, Scale
from dissensus.reports.palette import SHAPES
from dissensus.reports.plots import Points, placed_labels
from dissensus.wording import percent

_BY_ATTRIBUTE = {
    "consensus_distortion": "Worst group's approval error (CD) ↓",
    "min_balanced_accuracy": "Worst group's balanced accuracy ↑",
    "equalized_odds_ratio": "Equalized odds ratio ↑",
}
_ARROWS = "The arrow says which way is better."
_MOST_STATEMENTS = 800
_FEWEST_IN_A_BAND = 10
_MOST_GROUPS = 30


def distortion(audit: Audit) -> Chart | None:
    """`None` where there is only accuracy: no whole matrix, and no group that is large enough."""

    def over_attributes(metric: str) -> Callable[[Scores], float]:
        return lambda scores: mean_of_known([getattr(by, metric) for by in scores.by.values()])

    metrics = {
        "Approval kept plausible (ARHR) ↑": lambda scores: scores.arhr,
        "Community stability (CS) ↑": lambda scores: scores.community_stability,
        **{
            title: over_attributes(metric)
            for metric, title in _BY_ATTRIBUTE.items()
            if audit.divisions
        },
    }
    panels = [
        _against_accuracy(audit, title, metric)
        for title, metric in metrics.items()
        if any(np.isfinite(metric(model.scores)) for model in audit.models.values())
    ]
    caption = f"Further right, a model gets more single votes right. {_ARROWS}"
    return Chart("Accuracy against distortion", panels, caption, columns=3) if panels else None


def _against_accuracy(audit: Audit, title: str, metric: Callable[[Scores], float]) -> Panel:
    def point(name: str, scores: Scores) -> Points:
        return Points([scores.balanced_accuracy], [metric(scores)], [name])

    marks: list[Dots] = [
        plots.dots(point(name, model.scores), number, name)
        for number, (name, model) in enumerate(audit.models.items())
    ]
    for shape, (name, scores) in enumerate(_references(audit).items()):
        reference = plots.dots(point(name, scores), shape, name)
        marks.append(replace(reference, colour="muted", hollow=True))
    x = Scale("Balanced accuracy", percent=True, gaps=4).axis(*(mark.x for mark in marks))
    y = Scale(gaps=4).axis(*(mark.y for mark in marks))
    return Panel(x, y, [*marks, *placed_labels(marks, x, y, height=210)], title, height=210)


def _references(audit: Audit) -> dict[str, Scores]:
    return {"baseline": audit.baseline.scores, "ceiling": audit.ceiling}


def approval(audit: Audit) -> Chart:
    panels = [_approval(name, model) for name, model in audit.models.items()]
    caption = "Each mark is a statement. On the dashes, inference leaves its approval as counted."
    if audit.splits > 1:
        caption += " These are from the first split."
    if len(audit.consultation.statements) > _MOST_STATEMENTS:
        caption += f" A random {_MOST_STATEMENTS} at most are drawn."
    return Chart("Counted against inferred approval", panels, caption, columns=3)


def _approval(name: str, model: ModelAudit) -> Panel:
    rates = model.approval
    known = np.flatnonzero(np.isfinite(rates.miss))
    drawn = known[plots.sample(len(known), _MOST_STATEMENTS)]
    size = float(np.interp(len(drawn), [30, 400], [7, 4]))
    marks: list[Mark] = [plots.guide([0, 1], [0, 1])]
    for missed, label in enumerate(["within what the real votes allow", "outside it"]):
        at = drawn[(rates.miss[drawn] > 0) == missed]
        x, y, colour = rates.observed[at], rates.inferred[at], ("accent", "dissent")[missed]
        marks.append(Dots(x, y, size, SHAPES[2 * missed], colour=colour, opacity=0.6, name=label))
    x_axis, y_axis = (
        Scale(label, percent=True, gaps=4).axis([0, 1]) for label in ("Counted", "Inferred")
    )
    title = name if model.whole_matrix else f"{name}, on the test votes alone"
    return Panel(x_axis, y_axis, marks, title, height=210)


def calibration(audit: Audit) -> Chart | None:
    """`None` where no model gives probabilities."""
    rates = [
        Scale(label, percent=True, low=0, high=1, gaps=4)
        for label in ("Predicted chance of agreeing", "Really agreed")
    ]
    panels = []
    for name, model in audit.models.items():
        if bands := model.calibration:
            full = bands.votes >= _FEWEST_IN_A_BAND
            curve = {"": Points(bands.predicted[full], bands.observed[full])}
            title = f"{name}: off by {percent(bands.error, 1)}"
            panel = plots.lines(curve, rates[0], rates[1], title, diagonal=True)
            panels.append(replace(panel, height=210))
    caption = (
        "Held-out votes in ten bands of predicted chance. On the dashes, the chances can be taken "
        f"at face value. Bands of under {_FEWEST_IN_A_BAND} votes are not drawn."
    )
    return Chart("Calibration", panels, caption, columns=3) if panels else None


def fairness(audit: Audit, attribute: str) -> Chart:
    scores = {name: model.scores for name, model in audit.models.items()} | _references(audit)
    panels = []
    for metric, title in _BY_ATTRIBUTE.items():
        values = [getattr(one.by[attribute], metric) for one in scores.values()]
        panel = plots.bars(list(scores), {"": values}, Scale(gaps=2), title)
        of_models = np.isfinite(values[: len(audit.models)]).sum()
        references = (replace(bar, colour="quiet") for bar in panel.marks[of_models:])
        marks = [*panel.marks[:of_models], *references]
        panels.append(replace(panel, marks=marks))
    return Chart(f"How evenly the models serve: {attribute}", panels, _ARROWS, columns=3)


def by_group(audit: Audit, attribute: str) -> Chart:
    names = audit.groupings[attribute].names[:_MOST_GROUPS]
    scored = {name: model.scores.by[attribute].groups for name, model in audit.models.items()}
    metrics = {"balanced_accuracy": "Balanced accuracy", "bias": "Agreement overstated by"}
    panels = []
    for metric, title in metrics.items():
        series = {
            model: [getattr(groups[name], metric) for name in names]
            for model, groups in scored.items()
        }
        scale = Scale(percent=True, gaps=4, low=0 if metric == "bias" else None)
        panels.append(plots.dot_rows(names, series, scale, title))
    caption = "On each group's held-out votes. Below zero, a model understates its agreement."
    if len(names) < len(audit.groupings[attribute].names):
        caption += f" Only the first {len(names)} groups are drawn."
    return Chart(f"Group by group: {attribute}", panels, caption, columns=2)
